"""A solved tiling, and how it is shown."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from string import ascii_letters, ascii_uppercase
from typing import Any, NamedTuple, Self

import attrs

from dlx_sudoku.drawing import Picture, Tile
from dlx_sudoku.errors import InputError
from dlx_sudoku.tiling.boards import Board
from dlx_sudoku.tiling.grids import Cell, GridName, Shape
from dlx_sudoku.tiling.shapes import POINTS_DOWN

PALETTE = (
    "#f4a6a0", "#9cc9f0", "#a8dba0", "#ffd97a", "#c9aee8", "#8fded6",
    "#f7b977", "#f2b5d9", "#d2e07f", "#b0b8f5", "#d9bf9f", "#c4d0d6",
)  # fmt: skip
LETTERS, DIGITS, SIGNS = ascii_uppercase + ascii_letters[:26], "123456789", "*+=%@&$?!~"

_latest_board = lru_cache(maxsize=1)(Board)  # A listing draws many arrangements of one board.


class Placement(NamedTuple("Placement", [("piece", Hashable), ("cells", Shape)])):
    """A piece on the board: the label of an option in a tiling's problem.

    Attributes:
        piece: The name of the piece.
        cells: The cells that it covers. They may be given in any order, and are kept sorted.
    """

    __module__ = "dlx_sudoku"
    __slots__ = ()

    def __new__(cls, piece: Hashable, cells: Iterable[Iterable[int]]) -> Self:
        """Sort the cells, so that placements that cover the same ones are equal."""
        try:
            return tuple.__new__(cls, (piece, tuple(sorted(map(tuple, cells)))))
        except TypeError:
            raise InputError(f"a placement needs cells such as (0, 1), not {cells!r}") from None

    @classmethod
    def _make(cls, fields: Iterable[Any]) -> Self:  # type: ignore[override]
        return cls(*fields)  # `_replace` calls this, and would otherwise skip the sorting.


@attrs.frozen(slots=False)
class Arrangement:
    """Pieces on a board. It draws itself in color in rich and in a notebook.

    Its `str` has a mark for each cell and "." for a gap, with layers side by side. A piece whose
    name is one letter or digit is marked with that. Where copies of it touch, one takes the other
    case, or else a mark that is no piece's name.

    Attributes:
        board: The cells of the board.
        placements: The pieces on it.
        grid: The name of the board's grid.
        wrap: The axes along which the board wraps.
    """

    __module__ = "dlx_sudoku"
    board: Shape = attrs.field(repr=False)
    placements: tuple[Placement, ...]
    grid: GridName = attrs.field(default="square", repr=False, kw_only=True)
    wrap: tuple[int, ...] = attrs.field(default=(), repr=False, kw_only=True)

    def __str__(self) -> str:
        places = self._board().places
        marks = dict.fromkeys(places.values(), ".")
        for placement, mark in zip(self.placements, self._marks(), strict=True):
            marks.update((places[cell], mark) for cell in placement.cells)
        if self.grid == "triangle" and sum(first := min(marks)) % 2:
            marks[first[0], first[1] - 1] = POINTS_DOWN
        rows, columns = (range(min(v), max(v) + 1) for v in zip(*marks, strict=True))
        return "\n".join("".join([marks.get((r, c), " ") for c in columns]).rstrip() for r in rows)

    def __rich__(self) -> Any:
        return tiling_picture(self).colored()

    def _repr_svg_(self) -> str:
        return tiling_picture(self).svg()

    def __setstate__(self, state: dict[str, Any]) -> None:
        Arrangement.__init__(self, **state)  # The defaults fill in what a released pickle lacks.

    def _board(self) -> Board:
        return _latest_board(tuple(self.board), self.grid, self.wrap)

    def _marks(self) -> list[str]:
        """Return a character for each placement, such that pieces that touch differ."""
        names = [
            name if isinstance(name, str) and len(name) == 1 and name.isalnum() else ""
            for name, _ in self.placements
        ]
        if all(names) and len(set(names)) == len(names):
            return names
        # Beside pieces named by letters, a spare letter would suggest a piece; so would a digit.
        taken = set(names)
        spare = LETTERS * (not any(map(str.isalpha, taken)))
        spare += DIGITS * (not any(map(str.isdigit, taken))) + SIGNS
        own = {name: {name.swapcase()[0]} - taken for name in taken if name}
        return self._told_apart(
            chain(name, own[name], spare) if name else _starting_at(spare, k)
            for k, name in enumerate(names)
        )

    def _told_apart(self, choices: Iterable[Iterable[str]]) -> list[str]:
        """Give each placement the first of its choices that no neighbor has, or else its first."""
        neighbors, chosen, taken = self._board().neighbors, [], dict[Cell, str]()
        for (_, cells), (first, *others) in zip(self.placements, choices, strict=True):
            near = {taken.get(other) for cell in cells for other in neighbors(cell)}
            chosen.append(next((c for c in (first, *others) if c not in near), first))
            taken.update(dict.fromkeys(cells, chosen[-1]))
        return chosen


def tiling_picture(arrangement: Arrangement) -> Picture:
    """Return the picture of an arrangement."""
    placements = arrangement.placements
    colors = arrangement._told_apart(_starting_at(PALETTE, k) for k in range(len(placements)))
    tiles = dict.fromkeys(arrangement.board, Tile(".", None))
    for k, (mark, color) in enumerate(zip(arrangement._marks(), colors, strict=True)):
        tiles.update(dict.fromkeys(placements[k].cells, Tile(mark, k, color)))
    return board_picture(arrangement._board(), tiles)


def board_picture(board: Board, tiles: Mapping[Cell, Tile], legend: str = "") -> Picture:
    """Return the picture of a board, with the tile of each cell."""
    drawn = {board.places[cell]: tile for cell, tile in tiles.items()}
    return Picture(drawn, outline=board.grid.outline, stride=board.grid.stride, legend=legend)


def _starting_at(choices: Sequence[str], k: int) -> Iterator[str]:
    return chain(choices[k % len(choices) :], choices[: k % len(choices)])
