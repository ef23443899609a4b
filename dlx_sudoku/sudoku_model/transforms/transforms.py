"""The transforms that turn one finished grid into many.

The *seed units* are the boxes down the diagonal, which share no row or column and so can be filled
freely. A *transform* reorders the rows within their bands and the columns within their stacks,
keeping the top-left cell, and transposes if boxes are square. It maps seed units to seed units,
and any transform but the identity moves a cell of one.

A layout has only the transforms that map its rules onto themselves. If its lines cannot be
reordered, as in every variant, its one seed unit is the first box or region.
"""

import math
import sys
from array import array
from collections.abc import Iterator
from functools import lru_cache

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku_model.layout import Layout, can_rename
from dlx_sudoku.sudoku_model.transforms.symmetries import keeps_rules, lines_are_free, transposition


class Transforms:
    """A layout's transforms, numbered from 0, which is the identity.

    Attributes:
        count: How many there are.
        transposes: Whether transposition is among them.
        seed_boxes: How many boxes are seed units; 0 if lines cannot be reordered.
    """

    def __init__(self, layout: Layout, compiled: bool = False) -> None:
        self._size, self._copy = layout.size, core.copy_grid if compiled else copy_grid
        height, width = layout.box or (0, 0)
        # The normal form that tells a partial grid from its transpose needs digits to be renamed.
        square = height == width > 0 and can_rename(layout)
        self.transposes = square and keeps_rules(layout, transposition(layout.size))
        self.seed_boxes = min(height, width) if lines_are_free(layout) else 0
        # In each band and each stack that has a seed unit, these lines can be reordered.
        self._bands, self._stacks = (
            [range(max(k * thickness, 1), (k + 1) * thickness) for k in range(self.seed_boxes)]
            for thickness in (height, width)
        )
        self._row_orders = math.prod(math.factorial(len(lines)) for lines in self._bands)
        column_orders = math.prod(math.factorial(len(lines)) for lines in self._stacks)
        self.count = self._row_orders * column_orders * (1 + self.transposes)
        # Copy k uses transform k times this stride, so that consecutive copies are not alike.
        self._stride = self.count * 618 // 1000
        while math.gcd(self._stride, self.count) != 1:
            self._stride += 1
        self._rows = lru_cache(maxsize=1024)(self._find_rows)
        self._sources = lru_cache(maxsize=1024)(self._find_sources)
        self._arguments = lru_cache(maxsize=8)(self._find_arguments)

    def apply(self, grid: bytes, number: int) -> bytes:
        """A grid under one transform."""
        columns, rows = divmod(number, self._row_orders)
        return self._copy(grid, self._size, self._sources(columns), self._rows(rows))

    def copies(self, grid: bytes, start: int, stop: int) -> Iterator[bytes]:
        """Yield the copies of a grid numbered from `start` up to `stop`, a batch at a time.

        No two numbers below `count` use the same transform.
        """
        step = min(4096, 2**16 // self._size)  # A plan numbers its rows in 16 bits.
        for first in range(start, stop, step):
            yield self._copy(grid, self._size, *self._arguments(first, min(first + step, stop)))

    def _reordered(self, groups: list[range], number: int) -> list[int]:
        order = list(range(self._size))
        for lines in groups:
            number, rank = divmod(number, math.factorial(len(lines)))
            order[lines.start : lines.stop] = permutation(list(lines), rank)
        return order

    def _find_rows(self, number: int) -> bytes:
        return array("H", self._reordered(self._bands, number)).tobytes()

    def _find_sources(self, number: int) -> bytes:
        """Where each cell comes from, when the columns are reordered and perhaps transposed."""
        number, transposed = divmod(number, 1 + self.transposes)
        n, columns = self._size, self._reordered(self._stacks, number)
        down, across = (1, n) if transposed else (n, 1)
        return array("H", [r * down + c * across for r in range(n) for c in columns]).tobytes()

    def _find_arguments(self, start: int, stop: int) -> tuple[bytes, bytes]:
        """The arguments of `copy_grid` that make these copies."""
        n, numbers = self._size, [k * self._stride % self.count for k in range(start, stop)]
        columns = [number // self._row_orders for number in numbers]
        firsts = {c: array("H", [k * n] * n) for k, c in enumerate(dict.fromkeys(columns))}
        rows = b"".join([self._rows(number % self._row_orders) for number in numbers])
        offsets = b"".join(map(firsts.__getitem__, columns))
        # No sum overflows its 16 bits, so one addition of long integers adds all the offsets.
        plan = int.from_bytes(rows, sys.byteorder) + int.from_bytes(offsets, sys.byteorder)
        return b"".join(map(self._sources, firsts)), plan.to_bytes(len(rows), sys.byteorder)


def permutation(things: list[int], rank: int) -> list[int]:
    """Empty a list into the order that has this rank; rank 0 keeps it as it is."""
    order = []
    for left in range(len(things), 0, -1):
        rank, place = divmod(rank, left)
        order.append(things.pop(place))
    return order


def copy_grid(grid: bytes, size: int, sources: bytes, plan: bytes) -> bytes:
    """Make rows from the cells that `sources` lists, and join the rows that `plan` lists."""
    rows = bytes(grid[cell] for cell in array("H", sources))
    return b"".join(rows[k * size : k * size + size] for k in array("H", plan))
