"""Partial grids, numbered so that no transform turns one into another.

A partial grid has digits in its seed units only (see `equivalence/transforms.py`). Every transform
but the identity changes it, so the partial grids fall into *orbits* of equal size. Each orbit has
exactly one member in this normal form:

- In every seed unit but the first, the top-left cell holds 1.
- In every seed unit, the rest of the top row rises, and so does the rest of the left column.
- With transposition, the first unit's top row has the least of those digits.
"""

import math
import random
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dlx_sudoku.equivalence.transforms import Transforms, permutation
from dlx_sudoku.layout import Layout, groups_of

MOST_UNCAGED = 4  # Cages may refute nearly every partial grid, so there should be few to try.


class SeedUnit(NamedTuple):
    """A seed unit.

    Attributes:
        cells: Its corner, then cells of its top row, then cells of its left column, then the rest.
        across: How many of those cells of the top row must rise.
        down: How many of those cells of the left column must rise.
    """

    cells: list[int]
    across: int
    down: int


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


class UncagedPartialGrids:
    """The partial grids of a layout with cages: a few cells of its first box that are in no cage.

    It has the attributes of `PartialGrids`. If every cell is in a cage, there is one partial grid,
    which is empty.
    """

    def __init__(self, layout: Layout, first_digit: int | None) -> None:
        n = layout.size
        caged = {row * n + column for _, places in layout.cages for row, column in places}
        first = [] if first_digit is None else [0]
        box = (cell for cell, group in enumerate(groups_of(layout)) if group == 0)
        free = [cell for cell in box if cell not in caged and cell not in first][:MOST_UNCAGED]
        self._first = [] if first_digit is None else [first_digit]
        self._others = [digit for digit in range(1, n + 1) if digit != first_digit]
        self.cells = first + free
        self.count = math.perm(len(self._others), len(free))

    def digits(self, number: int) -> bytes:
        """The digits of `cells` in one partial grid."""
        return bytes(self._first + permutation(self._others.copy(), number))[: len(self.cells)]


def shuffled_numbers(n: int, rng: random.Random) -> Iterator[int]:
    """Each number below n once, in a random order, in constant memory.

    Each step of the mixing is a one-to-one map of the numbers below a power of two.
    """
    bits = max(n.bit_length(), 2)
    keys = [(rng.getrandbits(bits) | 1, rng.getrandbits(bits)) for _ in range(3)]
    mask, shift = (1 << bits) - 1, bits // 2
    for number in range(mask + 1):
        mixed = number
        for odd, offset in keys:
            mixed = (mixed * odd + offset) & mask
            mixed ^= mixed >> shift
        if mixed < n:
            yield mixed


def _seed_units(layout: Layout, transforms: Transforms) -> list[SeedUnit]:
    n, groups = layout.size, groups_of(layout)
    height, width = layout.box or (0, 0)
    if transforms.seed_boxes:
        across, down = width - 1, height - 1
    else:  # The corner's two neighbors are enough to tell a partial grid from its transpose.
        across = down = int(transforms.transposes)
    units = []
    for k in range(transforms.seed_boxes or 1):
        corner = k * (height * n + width)
        edge = [*range(corner, corner + across + 1), *range(corner + n, corner + down * n + 1, n)]
        members = (cell for cell in range(n * n) if groups[cell] == groups[corner])
        units.append(SeedUnit(edge + [cell for cell in members if cell not in edge], across, down))
    return units


def _take(things: list[int], k: int, rank: int) -> list[int]:
    """Take from a list the k things that have this rank in lexicographic order."""
    return [things.pop(place) for place in _places(len(things), k, rank)]


@lru_cache(maxsize=1024)
def _places(n: int, k: int, rank: int) -> list[int]:
    """Where each of those things is, at the time when it is taken from a list of n."""
    places, place = [], 0
    for left in range(k, 0, -1):
        while rank >= (with_it := math.comb(n - place - 1, left - 1)):
            rank, place = rank - with_it, place + 1
        places.append(place)
        n -= 1
    return places
