"""A board: cells of a grid, whose opposite sides may be joined. It knows where shapes fit on it."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, product
from typing import Any, TypeVar

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.tiling.grids import Cell, Grid, Shape, lowest, shifted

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
    """

    def __init__(self, cells: Shape, grid: Grid, wrap: Any = ()) -> None:
        self.cells, self.grid = cells, grid
        self.wrap = _read_axes(wrap, grid.dimensions)
        for axis in self.wrap:
            self._check_seam(axis)

    @cached_property
    def _box(self) -> list[range]:
        """The values of each coordinate, rounded up to a whole number of the grid's periods."""
        axes = (set(map(operator.itemgetter(a), self.cells)) for a in range(self.grid.dimensions))
        ends = ((min(values), max(values) + 1) for values in axes)
        periods = zip(ends, self.grid.period, strict=True)
        return [range(low, high + (low - high) % period) for (low, high), period in periods]

    @cached_property
    def _spans(self) -> list[int]:
        return [values.stop - values.start for values in self._box]

    @cached_property
    def _axes(self) -> list[int]:
        """The axes, from the longest to the shortest."""
        lengths = list(map(operator.floordiv, self._spans, self.grid.period))
        return sorted(range(len(lengths)), key=lambda axis: -lengths[axis])

    def _check_seam(self, axis: int) -> None:
        """Refuse to wrap a board if no cell on one side would meet one on the other."""
        first, last = self._box[axis][0], self._box[axis][-1]
        near, far = (
            {cell[:axis] + cell[axis + 1 :] for cell in self.cells if cell[axis] == end}
            for end in (first, last)
        )
        if near.isdisjoint(far):
            raise InputError(
                f"the board cannot wrap along axis {axis}, since its opposite sides do not meet; "
                "a board given as a size, such as 4x6, always can"
            )

    def folded(self, cell: Cell) -> Cell:
        """Return the cell, brought back from beyond any side that wraps."""
        values = list(cell)
        for axis in self.wrap:
            start = self._box[axis].start
            values[axis] = start + (values[axis] - start) % self._spans[axis]
        return tuple(values)

    def neighbors(self, cell: Cell) -> list[Cell]:
        """Return the cells that touch this one, whether or not they are on the board."""
        near = self.grid.neighbors(cell)
        return list(map(self.folded, near)) if self.wrap else near

    def in_search_order(self, cells: Iterable[Cell]) -> list[Cell]:
        """Sort cells along the longest axis first, which keeps the search's frontier short."""
        return sorted(cells, key=operator.itemgetter(*self._axes))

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
        base = 2 * (max(self._spans) + reach) + 1
        scales = [base**axis for axis in range(self.grid.dimensions)]

        def code(cell: Iterable[int]) -> int:
            return sum(map(operator.mul, cell, scales))

        # Along an axis that wraps, each cell gets a second code, one board's length further on.
        laps = [(0, span) if a in self.wrap else (0,) for a, span in enumerate(self._spans)]
        codes = list(map(code, in_time(cells, deadline)))
        ends = map(code, product(*laps))
        numbers = {c + lap: k for lap in ends for k, c in enumerate(in_time(codes, deadline))}
        period = self.grid.period[1]
        starting_in: list[list[tuple[int, list[int]]]] = [[] for _ in range(period)]
        for piece, shapes in enumerate(pieces):
            for shape in map(self.in_search_order, shapes):
                steps = [code(self._step(shape[0], cell)) for cell in shape]
                if len(set(steps)) == len(steps):  # Otherwise it wraps around onto itself.
                    starting_in[shape[0][1] % period].append((piece, steps))
        spots: list[Any] = []
        for cell, start in zip(cells, codes, strict=True):
            deadline.check()
            for piece, steps in starting_in[cell[1] % period]:
                covered = tuple([numbers.get(start + step) for step in steps])
                if None not in covered:
                    spots.append((piece, covered))
        if (
            self.wrap
        ):  # Around a board that wraps, a piece may reach the same cells in several ways.
            by_first: list[set[Spot]] = [set() for _ in cells]
            for piece, covered in in_time(spots, deadline):
                by_first[min(covered)].add((piece, tuple(sorted(covered))))
            spots = [spot for alike in in_time(by_first, deadline) for spot in sorted(alike)]
        return spots

    def _step(self, start: Cell, end: Cell) -> Iterator[int]:
        for axis, distance in enumerate(map(operator.sub, end, start)):
            yield distance % self._spans[axis] if axis in self.wrap else distance

    def turns(self, deadline: Deadline, *, mirrored: bool) -> Iterator[dict[Cell, Cell]]:
        """Yield the image of each cell under each rotation, or reflection, that keeps the board.

        Where the board wraps, each may be followed by any of `shifts`, and is yielded only once.
        """
        origin = (0,) * self.grid.dimensions
        laps = [(*origin[:a], self._spans[a], *origin[a + 1 :]) for a in self.wrap]
        for turned in self.grid.images([origin, *laps, *self.cells], mirrored=mirrored):
            probes, image = turned[: len(laps) + 1], turned[len(laps) + 1 :]
            if len(set(map(self.folded, probes))) > 1:
                continue  # This turn tears apart cells that the wrapping joins.
            for offset in self._offsets(image):
                if self._is_board(image, offset, deadline):
                    yield dict(zip(self.cells, self.moved(image, offset), strict=True))
                    break

    def shifts(self, deadline: Deadline) -> list[Cell]:
        """Return the offsets by which the board can be moved around onto itself."""
        found = {(0,) * self.grid.dimensions}
        for offset in self._offsets(self.cells):
            if offset not in found and self._is_board(self.cells, offset, deadline):
                sums = found  # Sums of such offsets need no test.
                while sums := set(map(self._reduced, shifted(sums, offset))) - found:
                    found |= sums
        return sorted(found)

    def moved(self, cells: Iterable[Cell], offset: Cell) -> Iterator[Cell]:
        """Yield the cells, moved by the offset and around the sides that wrap."""
        return (self.folded(tuple(map(operator.add, cell, offset))) for cell in cells)

    def _reduced(self, offset: Cell) -> Cell:
        return tuple(map(operator.mod, offset, self._spans))

    def _offsets(self, image: Sequence[Cell]) -> Iterator[Cell]:
        """Yield the offsets that might move an image of the board onto the board."""
        values = []
        for axis, (low, period) in enumerate(zip(lowest(image), self.grid.period, strict=True)):
            fixed = (self._box[axis].start // period - low // period) * period
            values.append(range(0, self._spans[axis], period) if axis in self.wrap else [fixed])
        return product(*values)

    def _is_board(self, image: Sequence[Cell], offset: Cell, deadline: Deadline) -> bool:
        deadline.check()
        return all(map(self._cell_set.__contains__, self.moved(image, offset)))

    @cached_property
    def _cell_set(self) -> set[Cell]:
        return set(self.cells)


def _read_axes(wrap: Any, dimensions: int) -> tuple[int, ...]:
    """Read `wrap`: True, False, a collection of axes, or True or False for each axis."""
    wrap = wrap.tolist() if hasattr(wrap, "tolist") else wrap
    if wrap is None or isinstance(wrap, bool):
        return tuple(range(dimensions)) if wrap else ()
    if not isinstance(wrap, list | tuple | set | frozenset | range):
        raise InputError(f"wrap must be True, False or a list of axes such as [1], not {wrap!r}")
    if any(isinstance(axis, bool) for axis in wrap):
        if len(wrap) != dimensions or not isinstance(wrap, list | tuple):
            raise InputError(f"wrap must have True or False for each of the {dimensions} axes")
        return tuple(axis for axis, wraps in enumerate(wrap) if wraps)
    axes = sorted({whole_number(axis, "an axis that wraps") for axis in wrap})
    if len(axes) < len(wrap):
        raise InputError(f"wrap={wrap!r} repeats an axis; give axes, or True or False for each")
    if axes and axes[-1] >= dimensions:
        raise InputError(f"the axes of the board are 0 to {dimensions - 1}, not {axes[-1]}")
    return tuple(axes)
