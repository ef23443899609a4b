"""Partial grids, numbered so that no transform turns one into another.

A partial grid has digits in its seed units only (see `transforms/transforms.py`). Every transform
but the identity changes it, so the partial grids fall into *orbits* of equal size. Each orbit has
exactly one member in this normal form:

- In every seed unit but the first, the top-left cell holds 1.
- In every seed unit, the rest of the top row rises, and so does the rest of the left column.
- With transposition, the first unit's top row has the least of those digits.
"""

import math
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dlx_sudoku.sudoku_model.layout import Layout, groups_of
from dlx_sudoku.sudoku_model.transforms.transforms import Transforms, permutation

PROBES = 8  # Scattered cells are used only if about one of this many partial grids has a solution.


class PartialGrids(NamedTuple):
    """There are `total` of them, and `digits(number)` gives the digits of one in these `cells`."""

    cells: list[int]
    total: int
    digits: Callable[[int], bytes]


def seeded_units(layout: Layout, transforms: Transforms, first_digit: int | None) -> PartialGrids:
    """One partial grid from each orbit."""
    n, groups, (height, width) = layout.size, groups_of(layout), layout.box or (0, 0)
    # This many cells must rise after a unit's corner. If lines cannot be reordered, the corner's
    # two neighbors are enough to tell a partial grid from its transpose.
    across, down = (width - 1, height - 1) if transforms.seed_boxes else [transforms.transposes] * 2
    cells: list[int] = []
    units, total, rising = [], 1, across + down
    for k in range(transforms.seed_boxes or 1):
        corner = k * (height * n + width)
        cells += [*range(corner, corner + across + 1), *range(corner + n, corner + down * n + 1, n)]
        cells += [c for c, group in enumerate(groups) if group == groups[corner] and c not in cells]
        corners = [1] if k else [first_digit] if first_digit else range(1, n + 1)
        # The first half of the splits are those that give the top row the least digit.
        splits = math.comb(rising, down) // (2 if k == 0 and transforms.transposes else 1)
        units.append((corners, splits))
        total *= len(corners) * splits * math.factorial(n - 1) // math.factorial(rising)

    def digits(number: int) -> bytes:
        taken: list[int] = []
        for corners, splits in units:
            rest = list(range(1, n + 1))
            number, rank = divmod(number, len(corners))
            taken.append(rest.pop(corners[rank] - 1))
            number, rank = divmod(number, math.comb(len(rest), rising))
            edge = _take(rest, rising, rank)
            number, rank = divmod(number, splits)
            taken += _take(edge, across, rank) + edge
            number, rank = divmod(number, math.factorial(len(rest)))
            taken += permutation(rest, rank)
        return bytes(taken)

    return PartialGrids(cells, total, digits)


def scattered_cells(
    n: int, first_digit: int | None, rng: random.Random, solve: Callable[..., bool | None]
) -> PartialGrids:
    """The partial grids of a layout whose digits cannot be renamed: any digits in a few cells.

    The cells are random. The more there are, the more the grids differ, but the more partial grids
    the rules refute. So cells are added for as long as a few tries find a solvable one, and no
    search gives up. `solve(cells, digits)` says whether one is solvable, or None if it gives up.
    """
    first = bytes([first_digit] if first_digit else [])
    cells = [0] * len(first) + rng.sample(range(len(first), n * n), n)

    def in_cells(free: int) -> PartialGrids:
        def digits(number: int) -> bytes:
            return first + bytes(number // n**place % n + 1 for place in range(free))

        return PartialGrids(cells[: len(first) + free], n**free, digits)

    for free in range(n):
        more = in_cells(free + 1)
        tries = (solve(more.cells, more.digits(rng.randrange(more.total))) for _ in range(PROBES))
        if not next((verdict for verdict in tries if verdict is not False), False):
            return in_cells(free)
    return more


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


def _take(things: list[int], k: int, rank: int) -> list[int]:
    """Remove from a list the k things that have this rank in lexicographic order."""
    taken, place = [], 0
    for left in range(k, 0, -1):
        while rank >= (with_it := math.comb(len(things) - place - 1, left - 1)):
            rank, place = rank - with_it, place + 1
        taken.append(things.pop(place))
    return taken
