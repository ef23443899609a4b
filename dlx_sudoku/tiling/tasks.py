"""A tiling in numbers, and the exact-cover problems that are made from it.

The items are the cells and the pieces, and an option puts one piece on some cells.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from dlx_sudoku.dlx import Label, Problem
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.search.arguments import MAX_BOUND, Bounds
from dlx_sudoku.search.matrix import Matrix
from dlx_sudoku.tiling.arrangements import Placement
from dlx_sudoku.tiling.boards import Spot, in_time
from dlx_sudoku.tiling.grids import Cell

FEW_PIECES = 3  # With no more pieces than this, a search may as well try them on every spot.
COVERED = "covered cells"
GAP = object()  # The name of the piece, of one cell, that may stand for the gaps.


class Piece(NamedTuple):
    """The number of cells in a piece, and the bounds on its copies. `high` may be infinite."""

    size: int
    low: int
    high: float
    name: Hashable = GAP

    @property
    def bounds(self) -> Bounds:
        """The bounds as `Problem` takes them."""
        return self.low, None if self.high == math.inf else int(self.high)

    @property
    def item(self) -> Hashable:
        """The item that counts the copies, as people see it named."""
        return "gaps" if self.name is GAP else ("piece", self.name)

    def most(self, area: int) -> int:
        """Return the most copies that are allowed and have room on a board of this area."""
        return int(min(area // self.size, self.high))


class Task(NamedTuple):
    """What a search needs to know of a tiling. Cells and pieces are known by their positions."""

    cells: Sequence[Cell]
    spots: Sequence[Spot]
    pieces: Sequence[Piece]
    gaps: bool | int  # As for `Tiling`.

    def filled(self, *, for_count: bool) -> "Task":
        """Return the task with its gaps covered by one more piece, of one cell, where that helps.

        A search branches only on items that must be covered, and cells make the best branches.
        But if the pieces are few, or leave most of the board empty, placing them is quicker. For a
        count, it is so as soon as there can be as many gaps as pieces. An exact number of gaps
        needs the further piece, unless the area of the other pieces implies that number.
        """
        area = len(self.cells)
        least = sum(piece.size * piece.low for piece in self.pieces)
        most = sum(piece.size * piece.most(area) for piece in self.pieces)
        copies = sum(piece.most(area) for piece in self.pieces)
        is_loose = 2 * most < area or (for_count and area - least >= copies)
        if self.gaps and self.gaps is not True and least < most:
            filler = Piece(1, self.gaps, self.gaps)
        elif not self.gaps or copies <= FEW_PIECES or is_loose:
            return self
        elif 2 * least >= area:  # The filler's bounds are worth stating only if they are tight.
            filler = Piece(1, max(area - most, 0), area - least)
        else:
            filler = Piece(1, 0, math.inf)
        spots = [*self.spots, *((len(self.pieces), (cell,)) for cell in range(area))]
        spots.sort(key=lambda spot: spot[1][0])
        return Task(self.cells, spots, [*self.pieces, filler], gaps=False)

    def matrix(self, deadline: Deadline) -> Matrix:
        """Return the problem whose options are the spots. Checkpoints depend on its numbering."""
        area = len(self.cells)
        counted = {k: piece for k, piece in enumerate(self.pieces) if self._must_count(piece)}
        low = [piece.low for piece in counted.values()]
        high = [int(min(piece.high, MAX_BOUND)) for piece in counted.values()]
        if self.gaps:  # The cells are secondary, so they come last.
            first_cell, first_piece = len(counted), 0
        else:
            first_cell, first_piece, low, high = 0, area, [1] * area + low, [1] * area + high
        item_of = dict(zip(counted, count(first_piece)))
        starts, items = [0], list[int]()
        for piece, cells in in_time(self.spots, deadline):
            items += map(first_cell.__add__, cells) if first_cell else cells
            if piece in item_of:
                items.append(item_of[piece])
            starts.append(len(items))
        return Matrix(area + len(counted), starts, items, [], low, high)

    def named_problem(self, labels: Iterable[Label], deadline: Deadline) -> Problem[Label]:
        """Return the problem for people to read, with a label for each spot.

        For an exact number of gaps, one more item adds up the cells that the placements cover.
        """
        pieces, options = [piece.item for piece in self.pieces], dict[Label, list[Hashable]]()
        for label, (piece, cells) in in_time(zip(labels, self.spots, strict=True), deadline):
            options[label] = [pieces[piece], *sorted([self.cells[cell] for cell in cells])]
        bounds, weights = {piece.item: piece.bounds for piece in self.pieces}, None
        if self.gaps and self.gaps is not True:
            weights = {label: {COVERED: len(items) - 1} for label, items in options.items()}
            options = {label: [*items, COVERED] for label, items in options.items()}
            bounds[COVERED] = (len(self.cells) - self.gaps,) * 2
        primary, free = ([*bounds], self.cells) if self.gaps else ([*self.cells, *bounds], ())
        return Problem(options, primary=primary, secondary=free, bounds=bounds, weights=weights)

    def placement(self, spot: Spot) -> Placement:
        """Return a spot in the user's terms."""
        return Placement(self.pieces[spot[0]].name, [self.cells[cell] for cell in spot[1]])

    def _must_count(self, piece: Piece) -> bool:
        """Whether the copies of a piece need an item. Counting is much faster without one.

        They need none if any number will do, or if the piece is alone, so that the area decides.
        """
        free = piece.low == 0 and piece.most(len(self.cells)) == len(self.cells) // piece.size
        return bool(self.gaps) or not (free or len(self.pieces) == 1)


NO_TILING = Task([], [], [Piece(1, 1, 1)], gaps=True)  # It stands in if the areas do not add up.


def wrong_area(area: int, pieces: Sequence[Piece], *, gaps: bool) -> str | None:
    """Say why no allowed number of the pieces has the right area for a board, if that is so."""
    least = sum(piece.size * piece.low for piece in pieces)
    if least > area:
        return f"the pieces cover at least {least:,} cells, but the board has {area:,}"
    sums, mask = 1 << least, (2 << area) - 1  # Bit k says that the pieces can cover k cells.
    for piece in pieces:
        spare, step = piece.most(area) - piece.low, 1
        while spare:  # Steps of 1, 2, 4 and so on add up to every number of copies.
            step = min(step, spare)
            sums = (sums | sums << step * piece.size) & mask
            spare, step = spare - step, 2 * step
    if gaps or sums >> area:
        return None
    if sums == 1 << least:
        return f"the pieces cover {least:,} cells, but the board has {area:,}"
    return f"no allowed number of the pieces covers exactly {area:,} cells"
