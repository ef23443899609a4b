"""Reads a board on which some pieces already lie, as puzzle booklets print it.

Each piece is drawn with one mark, usually its letter. The free cells are "#" if the picture has
any, and otherwise ".", as in the text of an `Arrangement`.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.search.arguments import Bounds
from dlx_sudoku.tiling import shapes
from dlx_sudoku.tiling.arrangements import Placement
from dlx_sudoku.tiling.boards import Board
from dlx_sudoku.tiling.grids import Cell, Grid, Shape, parts
from dlx_sudoku.tiling.shapes import BLANKS, DOTS, HOLES, kinds_of_mark, mixed_marks, read_marks

FREE = "#"


def shows_pieces(picture: str, marks: dict[Cell, str]) -> bool:
    """Whether a picture has several kinds of mark, and is not just a line such as "6 by 10"."""
    is_line = all(cell[0] == 0 for cell in marks) and set(picture).isdisjoint(FREE + DOTS)
    return len(kinds_of_mark(marks)) > 1 and not is_line


def names_a_piece(marks: dict[Cell, str], names: Collection[Hashable]) -> bool:
    """Whether any mark of a picture is the name of a piece."""
    return any(_named(kind, names) for kind in kinds_of_mark(marks) - {FREE})


def read_board(
    given: Any, grid: Grid, needs: Mapping[Hashable, int] | None = None
) -> tuple[Shape, dict[Cell, str]]:
    """Return a board's cells, and the mark at each if pieces lie on it.

    A picture of dots and one piece's letter is a plain board, unless that is too small for the
    pieces. Then the caller gives the cells that each piece `needs`, and the dots may be free cells.
    """
    marks = read_marks(given, "the board", grid) if shapes.is_picture(given) else {}
    if marks and (shows_pieces(given, marks) or names_a_piece(marks, needs or ())):
        marks = read_marks(given, "the board", grid, HOLES if FREE in given else BLANKS)
        if not needs or sum(needs.values()) <= len(marks):
            return tuple(sorted(marks)), marks
    return shapes.read_shape(given, "the board", grid), {}


def read_placed(
    marks: dict[Cell, str],
    board: Board,
    orientations: Mapping[Hashable, Sequence[Shape]],
    copies: Mapping[Hashable, Bounds],
) -> tuple[Placement, ...]:
    """Return the pieces that the marks show.

    A mark that is a piece's name stands for that piece. Any other stands for whichever piece has
    its shape. Cells with the same mark are one piece if they can be, and else one for each part.
    """
    drawn: dict[str, list[Cell]] = {}
    for cell, mark in zip(board.grid.padded(list(marks)), marks.values(), strict=True):
        if mark not in DOTS + FREE:
            drawn.setdefault(mark, []).append(cell)

    def fitting(cells: Sequence[Cell], names: Sequence[Hashable]) -> list[Hashable]:
        names = [n for n in names if any(len(s) == len(cells) for s in orientations[n])]
        turned = [orientations[name] for name in names]
        spots = board.spots(board.in_search_order(cells), turned, Deadline(None))
        return [names[piece] for piece, _ in spots]

    placed, used = [], Counter[Hashable]()
    for mark in sorted(drawn, key=lambda mark: not _named(mark, orientations)):
        cells, named = drawn[mark], _named(mark, orientations)
        names = named or list(orientations)
        for part in [cells] if fitting(cells, names) else parts(cells, board.neighbors):
            where = f"the cells marked {mark!r} in row {part[0][0] + 1}"
            if not (fit := fitting(part, names)):
                raise InputError(
                    f"on the board, {where} do not form piece {named[0]!r}; "
                    "copies that touch need different marks, such as upper and lower case"
                    if named
                    else f"{mixed_marks(kinds_of_mark(marks) - set(DOTS), 'the board')}, "
                    f"and {where} form none of the pieces"
                )
            if not (left := [name for name in fit if used[name] != copies[name][1]]):
                raise InputError(f"on the board, {where} are one copy too many of {fit[0]!r}")
            used[left[0]] += 1
            placed.append(Placement(left[0], part))
    return tuple(placed)


def _named(mark: str, names: Collection[Hashable]) -> Sequence[Hashable]:
    """Return a list of the piece that has this name, in this case or the other, if there is one."""
    return [name for name in (mark, mark.swapcase()) if name in names][:1]
