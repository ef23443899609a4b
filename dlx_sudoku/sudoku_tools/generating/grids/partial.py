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
from collections.abc import Callable, Iterator, Sequence

from dlx_sudoku.sudoku_model.layout import Layout, groups_of
from dlx_sudoku.sudoku_model.transforms.transforms import Transforms, permutation

PROBES = 8  # Scattered cells are used only if about one of this many partial grids has a solution.


class PartialGrids:
    """One partial grid from each orbit, numbered from 0.

    Attributes:
        cells: The cells of the seed units.
        count: The number of orbits.
    """

    def __init__(self, layout: Layout, transforms: Transforms, first_digit: int | None) -> None:
        self._size = n = layout.size
        self._across, down = _rising(layout, transforms)
        self._edge = edge = self._across + down
        units = _seed_units(layout, transforms.seed_boxes or 1, self._across, down)
        self.cells: list[int] = []
        self._choices: list[tuple[Sequence[int], int]] = []  # each unit's corners and splits
        self.count = 1
        for k, unit in enumerate(units):
            corners = [1] if k else [first_digit] if first_digit else range(1, n + 1)
            # The first half of the splits are those that give the top row the least digit.
            splits = math.comb(edge, down) // (2 if k == 0 and transforms.transposes else 1)
            self._choices.append((corners, splits))
            self.cells += unit
            self.count *= len(corners) * splits * math.factorial(n - 1) // math.factorial(edge)

    def digits(self, number: int) -> bytes:
        """The digits of `cells` in one partial grid."""
        digits: list[int] = []
        for corners, splits in self._choices:
            rest = list(range(1, self._size + 1))
            number, rank = divmod(number, len(corners))
            digits.append(rest.pop(corners[rank] - 1))
            number, rank = divmod(number, math.comb(len(rest), self._edge))
            edge = _take(rest, self._edge, rank)
            number, rank = divmod(number, splits)
            digits += _take(edge, self._across, rank) + edge
            number, rank = divmod(number, math.factorial(len(rest)))
            digits += permutation(rest, rank)
        return bytes(digits)


class ScatteredPartialGrids:
    """The partial grids of a layout whose digits cannot be renamed: any digits in a few cells.

    The cells are random. The more there are, the more the grids differ, but the more partial grids
    the rules refute. So cells are added for as long as a few tries find a solvable one, and no
    search gives up, for which `is_solvable` returns None. The attributes are those of
    `PartialGrids`.
    """

    def __init__(
        self,
        layout: Layout,
        first_digit: int | None,
        rng: random.Random,
        is_solvable: Callable[[list[int], bytes], bool | None],
    ) -> None:
        self._size, self._first = layout.size, bytes([first_digit] if first_digit else [])
        self.cells, self.count = [0] * len(self._first), 1
        for cell in rng.sample(range(len(self.cells), layout.area), layout.size):
            cells, count = [*self.cells, cell], self.count * layout.size
            tries = (self._digits(rng.randrange(count), len(cells)) for _ in range(PROBES))
            verdicts = (is_solvable(cells, digits) for digits in tries)
            if not next((verdict for verdict in verdicts if verdict is not False), False):
                break
            self.cells, self.count = cells, count

    def digits(self, number: int) -> bytes:
        """The digits of `cells` in one partial grid."""
        return self._digits(number, len(self.cells))

    def _digits(self, number: int, length: int) -> bytes:
        n, places = self._size, range(length - len(self._first))
        return self._first + bytes(number // n**place % n + 1 for place in places)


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


def _rising(layout: Layout, transforms: Transforms) -> tuple[int, int]:
    """How many cells must rise after a seed unit's corner: in its top row, and its left column."""
    if layout.box and transforms.seed_boxes:
        return layout.box[1] - 1, layout.box[0] - 1
    # The corner's two neighbors are enough to tell a partial grid from its transpose.
    return int(transforms.transposes), int(transforms.transposes)


def _seed_units(layout: Layout, count: int, across: int, down: int) -> Iterator[list[int]]:
    """The cells of each seed unit: its corner, those that rise across and down, then the rest."""
    n, groups = layout.size, groups_of(layout)
    height, width = layout.box or (0, 0)
    for k in range(count):
        corner = k * (height * n + width)
        edge = [*range(corner, corner + across + 1), *range(corner + n, corner + down * n + 1, n)]
        members = (cell for cell in range(n * n) if groups[cell] == groups[corner])
        yield edge + [cell for cell in members if cell not in edge]


def _take(things: list[int], k: int, rank: int) -> list[int]:
    """Remove from a list the k things that have this rank in lexicographic order."""
    taken, place = [], 0
    for left in range(k, 0, -1):
        while rank >= (with_it := math.comb(len(things) - place - 1, left - 1)):
            rank, place = rank - with_it, place + 1
        taken.append(things.pop(place))
    return taken
