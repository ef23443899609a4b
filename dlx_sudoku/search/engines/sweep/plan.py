"""Lays out the bits of a state, and turns the options into moves.

An item has a *field* of bits while it is open. After its last option the field is checked and
cleared, and a later item may have it. There are three kinds of field.

- A *flag* is one bit, which says that the item is covered.
- A *color* has the bits of the color's number, and then their opposites. So two colors clash just
  where one sets a bit that the other does not. An option without a color sets all the bits.
- A *counter* says how often an item with bounds is covered.

To count solutions by a total, that total is kept above all the fields.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dlx_sudoku.search.engines.sweep.layers import Gauge, Step
from dlx_sudoku.search.engines.sweep.order import BIT, find_order
from dlx_sudoku.search.matrix import Matrix, Subproblem

if TYPE_CHECKING:
    from _dlx_sudoku import Target


class _Field(NamedTuple):
    """An item's number of bits, and its width in the sense of `order.py`."""

    bits: int
    width: int


_FLAG = _Field(1, BIT)


class Plan:
    """The steps of a sweep, for a matrix that `parts.factor` made.

    Attributes:
        order: The options in order, and the widths of the frontiers.
        words: How many 64-bit words a state takes.
    """

    def __init__(
        self, matrix: Matrix, target: "Target | None", amounts: Sequence[int] = ()
    ) -> None:
        self.matrix, self._amounts = matrix, amounts
        self._palettes: dict[int, dict[int, int]] = defaultdict(dict)
        for item, color in zip(matrix.items, matrix.colors, strict=False):
            if color:
                self._palettes[item].setdefault(color, len(self._palettes[item]))
        self._counted: dict[int, list[int]] = {
            item: [] for item, high in enumerate(matrix.high) if high > 1
        }
        if self._counted:
            weights = matrix.weights or [1] * len(matrix.items)
            for item, weight in zip(matrix.items, weights, strict=True):
                if item in self._counted:
                    self._counted[item].append(weight)
        self._fields = [_FLAG] * matrix.item_count
        for item in (*self._palettes, *self._counted):
            self._fields[item] = self._field(item)
        self.order = find_order(matrix, [field.width for field in self._fields], target)
        self._starts = [0, *self.order.ends]
        self._total_place = self._lay_out()
        total_bits = sum(map(abs, amounts)).bit_length() + 1 if amounts else 0
        self.words = -(-(self._total_place + total_bits) // 64)
        self._size = 64 * self.words
        self._gauges = self._make_gauges()
        # The three masks of an entry stand side by side in one number, so one sum makes a move.
        if matrix.colors or matrix.weights:
            blank = [0] * len(matrix.items)
            details = matrix.items, matrix.colors or blank, matrix.weights or [1] * len(blank)
            self._masks = list(map(self._entry_masks, *details))
        else:
            by_item = list(map(self._entry_masks, range(matrix.item_count)))
            self._masks = list(map(by_item.__getitem__, matrix.items))

    def __len__(self) -> int:
        return len(self.order.ends)

    def options(self, k: int) -> list[int]:
        """The options of a step."""
        return self.order.options[self._starts[k] : self._starts[k + 1]]

    def step(self, k: int) -> Step:
        """Make a step. None is kept, since together they would take far more than the matrix."""
        size, starts, ones = self._size, self.matrix.starts, (1 << self._size) - 1
        moves = [(0, 0, 0)]
        for option in self.options(k):
            masks = sum(self._masks[starts[option] : starts[option + 1]])
            add = masks >> 2 * size
            if self._amounts:
                add += self._amounts[option] << self._total_place & ones
            moves.append((masks & ones, masks >> size & ones, add))
        return Step(moves, self._gauges.get(k, ()), self._need[k], ones ^ self._closing[k])

    def total_of(self, state: int) -> int:
        """The total in a state of the last layer. A negative one has wrapped around."""
        return state - (state >> self._size - 1 << self._size) >> self._total_place

    def halves(self) -> tuple[Subproblem, Subproblem]:
        """Two subproblems that partition the solutions, and whose widest layers are smaller.

        If an item that is covered once is open there, one half covers it before that layer, and the
        other half after. Failing that, one half includes an option nearby, and one excludes it.
        """
        matrix, order = self.matrix, self.order
        widest = max(range(len(self)), key=lambda k: (order.widths[k], min(k, len(self) - k)))
        passed, holders = set(order.options[: order.ends[widest]]), matrix.holders()
        cuts = []
        for item, bounds in enumerate(zip(matrix.low, matrix.high, strict=True)):
            if bounds == (1, 1) and order.first[item] <= widest < order.last[item]:
                before = [option for option in holders[item] if option in passed]
                cuts.append((before, [option for option in holders[item] if option not in passed]))
        if cuts:
            before, after = max(cuts, key=lambda cut: min(map(len, cut)))
            return Subproblem((), before), Subproblem((), after)
        option = order.options[order.ends[widest] - 1]
        return Subproblem((), [option]), Subproblem([option], ())

    def layout(self) -> list[object]:
        """All that gives a state its meaning. A saved layer is good for a plan with this layout."""
        return [self.matrix.arguments(), self.order.options, self.order.ends, self._places]

    def _field(self, item: int) -> _Field:
        if item in self._palettes:
            colors = len(self._palettes[item])
            return _Field(2 * max(colors - 1, 1).bit_length(), _width(max(colors, 2)))
        low, high, weights = self.matrix.low[item], self.matrix.high[item], self._counted[item]
        most = low if sum(weights) <= high else high  # Past `low`, only `high` tells counts apart.
        if most == 1:
            return _FLAG
        return _Field((most + max(weights)).bit_length(), _width(most // math.gcd(*weights) + 1))

    def _lay_out(self) -> int:
        """Give each item its place, and each step its masks. Return how many bits are used."""
        first, last, low = self.order.first, self.order.last, self.matrix.low
        self._places = [0] * len(first)
        self._need, self._closing = [0] * len(self), [0] * len(self)
        vacant: dict[int, list[int]] = defaultdict(list)  # places, by their number of bits
        closing = sorted(range(len(last)), key=last.__getitem__, reverse=True)
        used = 0
        for item in sorted(range(len(first)), key=first.__getitem__):
            while last[closing[-1]] < first[item]:
                closed = closing.pop()
                vacant[self._fields[closed].bits].append(self._places[closed])
            bits = self._fields[item].bits
            if vacant[bits]:
                place = vacant[bits].pop()
            else:  # The core reads a counter from one word.
                place = used if used % 64 + bits <= 64 else used + -used % 64
                used = place + bits
            self._places[item] = place
            self._closing[last[item]] |= (1 << bits) - 1 << place
            if bits == 1 and item < len(low) and low[item]:
                self._need[last[item]] |= 1 << place
        return used

    def _make_gauges(self) -> dict[int, list[Gauge]]:
        matrix, gauges = self.matrix, defaultdict(list)
        left = {i: sum(weights) for i, weights in self._counted.items() if self._fields[i].bits > 1}
        rows = matrix.weighted_rows() if left else []
        for k in range(len(self) if left else 0):
            entries = [entry for o in self.options(k) for entry in rows[o] if entry[0] in left]
            for item, weight in entries:
                left[item] -= weight
            for item in dict(entries):
                low, high, rest = matrix.low[item], matrix.high[item], left[item]
                place, mask = self._places[item], (1 << self._fields[item].bits) - 1
                gauges[k].append((place, mask, max(low - rest, 0), high, low, max(high - rest, -1)))
        return gauges

    def _entry_masks(self, item: int, color: int = 0, weight: int = 1) -> int:
        bits, place = self._fields[item].bits, self._places[item]
        forbid = put = ones = (1 << bits) - 1
        if color:
            number, half = self._palettes[item][color], bits // 2
            put = (number | ~number << half) & ones
            forbid = ones ^ put
        elif item in self._counted:
            if bits > 1:
                return weight << place + 2 * self._size
            forbid = 0  # This flag's item must be covered, and may be covered again.
        return (forbid | put << self._size) << place


def _width(states: int) -> int:
    return round(BIT * math.log2(states))
