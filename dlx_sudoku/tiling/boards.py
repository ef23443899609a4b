"""A board: cells of a grid, whose opposite sides may be joined. It knows where shapes fit on it."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, product
from typing import Any, TypeVar

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.tiling.grids import Cell, GridName, Shape, grid_named, lowest

Spot = tuple[int, tuple[int, ...]]  # A placement in numbers: its piece, and its sorted cells.
Value = TypeVar("Value")


def in_time(values: Iterable[Value], deadline: Deadline) -> Iterator[Value]:
    """Yield the values, and check the deadline before every few thousand."""
    rest = iter(values)

    def batch() -> list[Value]:
        deadline.check()
        return list(islice(rest, 4096))

    return chain.from_iterable(iter(batch, []))


class Board:
    """The cells to be covered.

    Attributes:
        cells: The cells, sorted.
        grid: The grid that they belong to.
        wrap: The axes along which the board's far side is joined to its near side.
        spans: Its extent along each axis, rounded up to a whole number of the grid's periods.
        neighbors: Gives the cells that touch a cell, whether or not they are on the board.
    """

    def __init__(self, cells: Shape, grid: GridName, wrap: Any) -> None:
        self.grid = grid_named(grid, len(cells[0]))
        self.cells, self.wrap = self.grid.padded(cells), _read_axes(wrap, self.grid.dimensions)
        self.neighbors = lru_cache(maxsize=10_000)(self._neighbors)
        self._corner, self.spans = list[int](), list[int]()
        for axis, period in enumerate(self.grid.period):
            values = set(map(operator.itemgetter(axis), self.cells))
            self._corner.append(min(values))
            self.spans.append(((max(values) - min(values)) // period + 1) * period)
        lengths = list(map(operator.floordiv, self.spans, self.grid.period))
        self._longest_first = sorted(range(len(lengths)), key=lambda axis: -lengths[axis])
        for axis in self.wrap:
            self._check_seam(axis)

    def _check_seam(self, axis: int) -> None:
        """Refuse to wrap a board if no cell on one side would meet one on the other."""
        near, far = (
            {cell[:axis] + cell[axis + 1 :] for cell in self.cells if cell[axis] == end}
            for end in (self._corner[axis], self._corner[axis] + self.spans[axis] - 1)
        )
        if near.isdisjoint(far):
            raise InputError(
                f"the board cannot wrap along axis {axis}, since its opposite sides do not meet; "
                "a board given as a size, such as 4x6, always can"
            )

    @cached_property
    def places(self) -> dict[Cell, tuple[int, int]]:
        """The row and column at which each cell is drawn, with the layers side by side."""
        grid = self.grid
        cells = [(r, grid.stride * c + grid.lean * r, sum(layer)) for r, c, *layer in self.cells]
        top, left, front = lowest(cells)
        left -= (top + left) % grid.period[1]  # A triangle's place tells which way it points.
        width = max(column for _, column, _ in cells) - left + 2
        places = ((r - top, c - left + (layer - front) * width) for r, c, layer in cells)
        return dict(zip(self.cells, places, strict=True))

    def moved(self, cells: Iterable[Cell], offset: Cell) -> Iterator[Cell]:
        """Yield the cells, moved by the offset and around the sides that wrap."""
        for cell in cells:
            values = list(map(operator.add, cell, offset))
            for axis in self.wrap:
                start = self._corner[axis]
                values[axis] = start + (values[axis] - start) % self.spans[axis]
            yield tuple(values)

    def _neighbors(self, cell: Cell) -> list[Cell]:
        return list(self.moved(self.grid.steps[cell[1] % self.grid.period[1]], cell))

    def in_search_order(self, cells: Iterable[Cell]) -> list[Cell]:
        """Sort cells along the longest axis first, which keeps the search's frontier short."""
        return sorted(cells, key=operator.itemgetter(*self._longest_first))

    def spots(
        self, cells: Sequence[Cell], pieces: Sequence[Sequence[Shape]], deadline: Deadline
    ) -> list[Spot]:
        """Return every way to put a piece on some cells of the board, by order of its first cell.

        Args:
            cells: The cells that may be covered, in search order. Their positions number them.
            pieces: The orientations of each piece.
            deadline: It is checked at every cell.
        """
        # A cell is coded as one integer, so that a step from a cell is a single addition.
        reach = max((max(map(max, shape)) for shapes in pieces for shape in shapes), default=0)
        base = 2 * (max(self.spans) + reach) + 1
        scales = [base**axis for axis in range(self.grid.dimensions)]

        def code(cell: Iterable[int]) -> int:
            return sum(map(operator.mul, cell, scales))

        # Along an axis that wraps, each cell gets a second code, one board's length further on.
        laps = [(0, span) if a in self.wrap else (0,) for a, span in enumerate(self.spans)]
        codes = list(map(code, in_time(cells, deadline)))
        ends = map(code, product(*laps))
        numbers = {c + lap: k for lap in ends for k, c in enumerate(in_time(codes, deadline))}
        period = self.grid.period[1]
        starting_in: list[list[tuple[int, list[int]]]] = [[] for _ in range(period)]
        for piece, shapes in enumerate(pieces):
            for shape in map(self.in_search_order, shapes):
                at_corner = self.moved(shape, tuple(map(operator.sub, self._corner, shape[0])))
                steps = [code(cell) - code(self._corner) for cell in at_corner]
                if len(set(steps)) == len(steps):  # Otherwise it wraps around onto itself.
                    starting_in[shape[0][1] % period].append((piece, steps))
        spots: list[Any] = []
        for cell, start in zip(cells, codes, strict=True):
            deadline.check()
            for piece, steps in starting_in[cell[1] % period]:
                covered = tuple([numbers.get(start + step) for step in steps])
                if None not in covered:
                    spots.append((piece, covered))
        if self.wrap:  # Then a piece may reach the same cells in several ways.
            by_first: list[set[Spot]] = [set() for _ in cells]
            for piece, covered in in_time(spots, deadline):
                by_first[min(covered)].add((piece, tuple(sorted(covered))))
            spots = [spot for alike in in_time(by_first, deadline) for spot in sorted(alike)]
        return spots

    def moves(self, *, mirrored: bool) -> Iterator[tuple[dict[Cell, Cell], Cell]]:
        """Yield each rotation, or reflection, with each offset that may bring it onto the board.

        A turn is given as the image of each cell. The offset is fixed along an axis that does not
        wrap, and may have any value along one that does.
        """
        origin = (0,) * self.grid.dimensions
        laps = [(*origin[:a], self.spans[a], *origin[a + 1 :]) for a in self.wrap]
        for turned in self.grid.images([origin, *laps, *self.cells], mirrored=mirrored):
            probes, image = turned[: len(laps) + 1], turned[len(laps) + 1 :]
            if len(set(self.moved(probes, origin))) > 1:
                continue  # This turn tears apart cells that the wrapping joins.
            turn, offsets = dict(zip(self.cells, image, strict=True)), []
            for axis, (low, period) in enumerate(zip(lowest(image), self.grid.period, strict=True)):
                fixed = (self._corner[axis] // period - low // period) * period
                offsets.append(range(0, self.spans[axis], period) if axis in self.wrap else [fixed])
            yield from ((turn, offset) for offset in product(*offsets))


def _read_axes(wrap: Any, dimensions: int) -> tuple[int, ...]:
    """Read `wrap`: True, False, or a collection of axes."""
    wrap = wrap.tolist() if hasattr(wrap, "tolist") else wrap
    if wrap is None or isinstance(wrap, bool):
        return tuple(range(dimensions)) if wrap else ()
    if not isinstance(wrap, list | tuple | set | frozenset | range) or bool in map(type, wrap):
        raise InputError(f"wrap must be True, False or a list of axes such as [1], not {wrap!r}")
    axes = sorted({whole_number(axis, "an axis that wraps") for axis in wrap})
    if len(axes) < len(wrap):
        raise InputError(f"wrap={wrap!r} repeats an axis; list each axis that wraps once, from 0")
    if axes and axes[-1] >= dimensions:
        raise InputError(f"the axes of the board are 0 to {dimensions - 1}, not {axes[-1]}")
    return tuple(axes)
