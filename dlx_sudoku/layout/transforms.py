"""The transforms that turn one grid into many, and partial grids that no transform relates.

The *seed units* are boxes down the diagonal, which share no row or column and so can be filled
freely. A *transform* reorders the rows within their bands and the columns within their stacks,
keeping the top-left cell, and transposes if boxes are square. It maps seed units to seed units,
and any transform but the identity moves a cell of one. So the partial grids fall into *orbits* of
equal size, and each orbit has exactly one member in this normal form:

- In every seed unit but the first, the top-left cell holds 1.
- In every seed unit, the rest of the top row rises, and so does the rest of the left column.
- With transposition, the first unit's top row has the least of those digits.

A layout has only the transforms that map its constraints onto themselves. If its lines cannot be
reordered, as in most variants, it has one seed unit.
"""

import math
from array import array
from functools import lru_cache
from typing import NamedTuple

from dlx_sudoku.layout import Layout, groups_of
from dlx_sudoku.layout.symmetries import keeps_rules, lines_are_free, transposition
from dlx_sudoku.search.engines.core import MISSING_CORE, core

COPIES_AT_ONCE = 2048


class SeedUnit(NamedTuple):
    """The cells of a seed unit: its corner, `across` of its top row, `down` more, then the rest."""

    cells: list[int]
    across: int
    down: int


class Transforms:
    """A layout's transforms, numbered from 0, which is the identity."""

    def __init__(self, layout: Layout) -> None:
        self._size = layout.size
        height, width = layout.box or (0, 0)
        self.transposes = height == width > 0 and keeps_rules(layout, transposition(layout.size))
        self.seed_boxes = min(height, width) if lines_are_free(layout) else 0
        self._bands = self._movable_lines(height)
        self._stacks = self._movable_lines(width)
        self._row_orders = math.prod(math.factorial(len(lines)) for lines in self._bands)
        column_orders = math.prod(math.factorial(len(lines)) for lines in self._stacks)
        self.count = self._row_orders * column_orders * (1 + self.transposes)
        # Copies step through the transforms by this, so that neighbors are not nearly alike.
        self._stride = self.count * 618 // 1000
        while math.gcd(self._stride, self.count) != 1:
            self._stride += 1
        self._rows = lru_cache(maxsize=1024)(self._find_rows)
        self._sources = lru_cache(maxsize=1024)(self._find_sources)
        self._recipe = lru_cache(maxsize=8)(self._find_recipe)

    def apply(self, grid: bytes, number: int) -> bytes:
        """A grid under one transform."""
        columns, rows = divmod(number, self._row_orders)
        plan = array("H", self._rows(rows)).tobytes()
        return copy_grid(grid, self._size, self._sources(columns), plan)

    def copies(self, grid: bytes, start: int, stop: int) -> bytes:
        """Copies `start` up to `stop` of a grid, COPIES_AT_ONCE at most. All `count` differ."""
        return grid if stop == 1 else copy_grid(grid, self._size, *self._recipe(start, stop))

    def _movable_lines(self, thickness: int) -> list[range]:
        return [range(max(k * thickness, 1), (k + 1) * thickness) for k in range(self.seed_boxes)]

    def _reordered(self, groups: list[range], number: int) -> list[int]:
        order = list(range(self._size))
        for lines in groups:
            number, rank = divmod(number, math.factorial(len(lines)))
            order[lines.start : lines.stop] = permutation(list(lines), rank)
        return order

    def _find_rows(self, number: int) -> list[int]:
        return self._reordered(self._bands, number)

    def _find_sources(self, number: int) -> bytes:
        """Where each cell comes from, when the columns are reordered and perhaps transposed."""
        number, transposed = divmod(number, 1 + self.transposes)
        n, columns = self._size, self._reordered(self._stacks, number)
        down, across = (1, n) if transposed else (n, 1)
        return array("H", [r * down + c * across for r in range(n) for c in columns]).tobytes()

    def _find_recipe(self, start: int, stop: int) -> tuple[bytes, bytes]:
        """The arguments of `copy_grid` that make these copies."""
        first_rows: dict[int, int] = {}
        plan = array("H")
        for k in range(start, stop):
            columns, rows = divmod(k * self._stride % self.count, self._row_orders)
            first = first_rows.setdefault(columns, len(first_rows) * self._size)
            plan.extend([first + row for row in self._rows(rows)])
        return b"".join(map(self._sources, first_rows)), plan.tobytes()


class PartialGrids:
    """One partial grid from each orbit, numbered from 0.

    Attributes:
        cells: The cells of the seed units.
        count: The number of orbits.
    """

    def __init__(self, layout: Layout, transforms: Transforms, first_digit: int | None) -> None:
        n = layout.size
        self._digits = list(range(1, n + 1))
        self._steps = []
        self.cells: list[int] = []
        self.count = 1
        for k, unit in enumerate(_seed_units(layout, transforms)):
            corners = [1] if k else [first_digit] if first_digit else self._digits
            edge = unit.across + unit.down
            # The first half of the splits are those that give the top row the least digit.
            splits = math.comb(edge, unit.across) // (2 if k == 0 and transforms.transposes else 1)
            radices = math.comb(n - 1, edge), splits, math.factorial(n - 1 - edge)
            self._steps.append((corners, edge, unit.across, *radices))
            self.cells += unit.cells
            self.count *= len(corners) * math.prod(radices)

    def digits(self, number: int) -> bytes:
        """The digits of `cells` in one partial grid."""
        digits = []
        for corners, edge, across, edges, splits, orders in self._steps:
            number, corner = divmod(number, len(corners))
            number, edge_rank = divmod(number, edges)
            number, split_rank = divmod(number, splits)
            number, order_rank = divmod(number, orders)
            left = self._digits.copy()
            digits.append(left.pop(corners[corner] - 1))
            edge_digits = _take(left, edge, edge_rank)
            digits += _take(edge_digits, across, split_rank)
            digits += edge_digits + permutation(left, order_rank)
        return bytes(digits)


def _seed_units(layout: Layout, transforms: Transforms) -> list[SeedUnit]:
    n, groups = layout.size, groups_of(layout)
    height, width = layout.box or (0, 0)
    units = []
    for k in range(transforms.seed_boxes or 1):
        corner = k * (height * n + width)
        across, down = (
            (width - 1, height - 1) if transforms.seed_boxes else 2 * [int(transforms.transposes)]
        )
        edge = [corner + j for j in range(across + 1)] + [
            corner + j * n for j in range(1, down + 1)
        ]
        rest = [
            cell for cell in range(n * n) if groups[cell] == groups[corner] and cell not in edge
        ]
        units.append(SeedUnit(edge + rest, across, down))
    return units


def permutation(things: list[int], rank: int) -> list[int]:
    """Empty a list into the order that has this rank; rank 0 keeps it as it is."""
    order = []
    for left in range(len(things), 0, -1):
        rank, place = divmod(rank, left)
        order.append(things.pop(place))
    return order


def _take(things: list[int], k: int, rank: int) -> list[int]:
    """Take from a list the k things that have this rank in lexicographic order."""
    return [things.pop(place) for place in _places(len(things), k, rank)]


@lru_cache(maxsize=1024)
def _places(n: int, k: int, rank: int) -> list[int]:
    places, place = [], 0
    for left in range(k, 0, -1):
        while rank >= (with_it := math.comb(n - place - 1, left - 1)):
            rank, place = rank - with_it, place + 1
        places.append(place)
        n -= 1
    return places


def _copy_grid(grid: bytes, size: int, sources: bytes, plan: bytes) -> bytes:
    """Make rows from the cells that `sources` lists, and join the rows that `plan` lists."""
    rows = bytes(grid[cell] for cell in array("H", sources))
    return b"".join(rows[k * size : k * size + size] for k in array("H", plan))


copy_grid = _copy_grid if MISSING_CORE else core.copy_grid
