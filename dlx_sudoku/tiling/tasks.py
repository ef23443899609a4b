"""A tiling in numbers, and the exact-cover problems that are made from it.

The items are the cells and the pieces, and an option puts one piece on some cells.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from dlx_sudoku.dlx import Label, Problem
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.search.arguments import MAX_BOUND
from dlx_sudoku.search.matrix import Matrix
from dlx_sudoku.tiling.boards import Spot, in_time
from dlx_sudoku.tiling.grids import Cell

FEW_PIECES = 3  # With no more pieces than this, a search may as well try them on every spot.
COVERED = "covered cells"


class Piece(NamedTuple):
    """The cells in a piece, and the bounds on its copies. A `high` of None is unlimited."""

    size: int
    low: int
    high: int | None

    def most(self, area: int) -> int:
        """Return the most copies that are allowed and have room on a board of this area."""
        return min(area // self.size, area if self.high is None else self.high)


class Task(NamedTuple):
    """What a search needs to know of a tiling. Cells and pieces are known by their positions."""

    cells: Sequence[Cell]
    spots: Sequence[Spot]
    pieces: Sequence[Piece]
    gaps: bool

    def filled(self, gap_count: int | None) -> "Task":
        """Return the task with its gaps covered by one more piece, of one cell, where that helps.

        A search branches only on items that must be covered, and cells make the best branches.
        But if the pieces are few, or leave most of the board empty, placing them is quicker. An
        exact number of gaps needs that piece, unless the area of the other pieces implies it.
        """
        area = len(self.cells)
        least = sum(piece.size * piece.low for piece in self.pieces)
        most = sum(piece.size * piece.most(area) for piece in self.pieces)
        copies = sum(piece.most(area) for piece in self.pieces)
        if gap_count and least < most:
            filler = Piece(1, gap_count, gap_count)
        elif not self.gaps or copies <= FEW_PIECES or 2 * most < area:
            return self
        elif 2 * least >= area:  # The filler's bounds are worth stating only if they are tight.
            filler = Piece(1, max(area - most, 0), area - least)
        else:
            filler = Piece(1, 0, None)
        spots = [*self.spots, *((len(self.pieces), (cell,)) for cell in range(area))]
        spots.sort(key=lambda spot: spot[1][0])
        return Task(self.cells, spots, [*self.pieces, filler], gaps=False)

    def matrix(self, deadline: Deadline) -> Matrix:
        """Return the problem whose options are the spots. Checkpoints depend on its numbering."""
        area = len(self.cells)
        counted = {k: piece for k, piece in enumerate(self.pieces) if self._must_count(piece)}
        low = [piece.low for piece in counted.values()]
        high = [MAX_BOUND if piece.high is None else piece.high for piece in counted.values()]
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

    def named_problem(
        self,
        labels: Iterable[Label],
        pieces: Sequence[Hashable],
        deadline: Deadline,
        gap_count: int | None = None,
    ) -> Problem[Label]:
        """Return the problem for people to read: its items are the cells and these pieces.

        For an exact number of gaps, one more item adds up the cells that the placements cover.
        """
        options: dict[Label, list[Hashable]] = {}
        for label, (piece, cells) in in_time(zip(labels, self.spots, strict=True), deadline):
            options[label] = [pieces[piece], *sorted([self.cells[cell] for cell in cells])]
        bounds = {item: piece[1:] for item, piece in zip(pieces, self.pieces, strict=True)}
        if not self.gaps:
            return Problem(options, primary=[*self.cells, *pieces], bounds=bounds)
        weights = None
        if gap_count:
            weights = {label: {COVERED: len(items) - 1} for label, items in options.items()}
            options = {label: [*items, COVERED] for label, items in options.items()}
            bounds[COVERED] = (len(self.cells) - gap_count,) * 2
        return Problem(
            options, primary=[*bounds], secondary=self.cells, bounds=bounds, weights=weights
        )

    def _must_count(self, piece: Piece) -> bool:
        """Whether the copies of a piece need an item. Counting is much faster without one.

        They need none if any number will do, or if the piece is alone, so that the area decides.
        """
        free = piece.low == 0 and piece.most(len(self.cells)) == len(self.cells) // piece.size
        return self.gaps or not (free or len(self.pieces) == 1)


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
