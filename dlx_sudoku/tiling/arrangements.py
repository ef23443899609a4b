"""A solved tiling, and how it is shown."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import attrs

from dlx_sudoku.drawing import Picture, Square
from dlx_sudoku.tiling.shapes import Cell, Shape

PALETTE = (
    "#f4a6a0", "#9cc9f0", "#a8dba0", "#ffd97a", "#c9aee8", "#8fded6",
    "#f7b977", "#f2b5d9", "#d2e07f", "#b0b8f5", "#d9bf9f", "#c4d0d6",
)  # fmt: skip
MARKS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"


class Placement(NamedTuple):
    """A piece on the board: the label of an option in a tiling's problem.

    Attributes:
        piece: Its name.
        cells: The cells that it covers, in order.
    """

    piece: Hashable
    cells: Shape


@attrs.frozen
class Arrangement:
    """Pieces on a board. It draws itself in color in rich and in a notebook.

    Its `str` has a letter for each cell and "." for a gap, with layers side by side. The letters
    are the pieces' names if those are single characters and none is used twice.

    Attributes:
        board: The cells of the board.
        placements: The pieces on it.
    """

    board: Shape = attrs.field(repr=False)
    placements: tuple[Placement, ...]

    def __str__(self) -> str:
        places = self._places()
        marks = dict.fromkeys(places.values(), ".")
        for placement, mark in zip(self.placements, self._marks(), strict=True):
            marks.update((places[cell], mark) for cell in placement.cells)
        height, width = (1 + max(values) for values in zip(*marks, strict=True))
        rows = ("".join(marks.get((r, c), " ") for c in range(width)) for r in range(height))
        return "\n".join(row.rstrip() for row in rows)

    def __rich__(self) -> Any:
        return tiling_picture(self).colored()

    def _repr_svg_(self) -> str:
        return tiling_picture(self).svg()

    def _places(self) -> dict[Cell, tuple[int, int]]:
        """Where each cell is drawn."""
        cells = [(*cell, 0)[:3] for cell in self.board]
        top, left, front = (min(values) for values in zip(*cells, strict=True))
        stride = max(column for _, column, _ in cells) - left + 2
        places = ((r - top, c - left + (layer - front) * stride) for r, c, layer in cells)
        return dict(zip(self.board, places, strict=True))

    def _marks(self) -> list[str]:
        names = [name if isinstance(name, str) else "" for name, _ in self.placements]
        if len(set(names)) == len(names) and all(len(n) == 1 and n.isalnum() for n in names):
            return names
        return [MARKS[k] for k in self._told_apart(len(MARKS))]

    def _told_apart(self, kinds: int) -> list[int]:
        """A number below `kinds` for each placement, so that pieces that touch differ."""
        numbers, taken = [], dict[Cell, int]()
        for k, (_, cells) in enumerate(self.placements):
            near = {
                taken.get((*cell[:axis], cell[axis] + step, *cell[axis + 1 :]))
                for cell in cells
                for axis in range(len(cell))
                for step in (-1, 1)
            }
            in_turn = [(k + j) % kinds for j in range(kinds)]
            numbers.append(next((number for number in in_turn if number not in near), in_turn[0]))
            taken.update(dict.fromkeys(cells, numbers[-1]))
        return numbers


def tiling_picture(arrangement: Arrangement) -> Picture:
    """The picture of an arrangement."""
    places = arrangement._places()
    squares = dict.fromkeys(places.values(), Square(".", None))
    looks = zip(arrangement._marks(), arrangement._told_apart(len(PALETTE)), strict=True)
    for k, (mark, color) in enumerate(looks):
        square = Square(mark, k, PALETTE[color])
        squares.update((places[cell], square) for cell in arrangement.placements[k].cells)
    return Picture(squares)
