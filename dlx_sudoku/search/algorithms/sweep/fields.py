"""The bits that each item has in a state.

An item has a *field* of bits while it is open. After its last option the field is checked and
cleared, and a later item may have its place. There are three kinds of field.

- A *flag* is one bit, which says that the item is covered.
- A *color* has the bits of the color's number, and then their opposites. So two colors clash just
  where one sets a bit that the other does not. An option without a color sets all the bits.
- A *counter* says how often an item with bounds is covered.
"""

import math
from collections import defaultdict

from dlx_sudoku.search.algorithms.sweep.layers import Move
from dlx_sudoku.search.algorithms.sweep.order import BIT
from dlx_sudoku.search.matrix import Matrix


class Fields:
    """The fields of a matrix's items, for steps that choose at most `most_chosen` options.

    Attributes:
        bits: The number of bits in each item's field.
        sizes: The most that each item adds to the width of a frontier.
        supply: For each item that has a counter, how often all its options together cover it.
    """

    def __init__(self, matrix: Matrix, most_chosen: int) -> None:
        self.bits, self.sizes = [1] * matrix.item_count, [BIT] * matrix.item_count
        self.supply: dict[int, int] = {}
        self._palettes: dict[int, dict[int, int]] = defaultdict(dict)
        for item, color in zip(matrix.items, matrix.colors, strict=False):
            if color:
                self._palettes[item].setdefault(color, len(self._palettes[item]))
        for item, palette in self._palettes.items():
            self.bits[item] = 2 * max(len(palette) - 1, 1).bit_length()
            self.sizes[item] = round(BIT * math.log2(max(len(palette), 2)))
        self._repeated = _weights_of_repeated_items(matrix)
        for item, weights in self._repeated.items():
            # Once an item has enough, only an upper bound in reach can tell its counts apart.
            most = matrix.low[item] if sum(weights) <= matrix.high[item] else matrix.high[item]
            if most > 1:
                self.bits[item] = (most + most_chosen * max(weights)).bit_length()
                self.sizes[item] = round(BIT * math.log2(most // math.gcd(*weights) + 1))
                self.supply[item] = sum(weights)

    def move(self, item: int, color: int, weight: int) -> Move:
        """What one entry of an option does to its item's field."""
        ones = (1 << self.bits[item]) - 1
        if color:
            number = self._palettes[item][color]
            put = (number | ~number << self.bits[item] // 2) & ones
            return ones ^ put, put, 0
        if item in self.supply:
            return 0, 0, weight
        return 0 if item in self._repeated else ones, ones, 0

    def places(self, opening: list[list[int]], closing: list[list[int]]) -> tuple[list[int], int]:
        """Return where each field begins, and the bits used, given the items of each step."""
        places, used = [0] * len(self.bits), 0
        vacant: dict[int, list[int]] = defaultdict(list)  # places, by their number of bits
        for opened, closed in zip(opening, closing, strict=True):
            for item in opened:
                if vacant[bits := self.bits[item]]:
                    places[item] = vacant[bits].pop()
                else:  # No field crosses the end of a word, so the core can read a counter at once.
                    places[item] = used if used % 64 + bits <= 64 else used + -used % 64
                    used = places[item] + bits
            for item in closed:
                vacant[self.bits[item]].append(places[item])
        return places, used


def _weights_of_repeated_items(matrix: Matrix) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {item: [] for item, high in enumerate(matrix.high) if high > 1}
    for row in matrix.weighted_rows() if found else ():
        for item, weight in row:
            if item in found:
                found[item].append(weight)
    return found
