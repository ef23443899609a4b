"""Finds an order of the options that keeps the frontier narrow.

An order is grown one *pivot* at a time: the pivot is an item, and all its options that are left
come next. A rule chooses each pivot among the open items, so the order spreads through the problem
however its items are numbered. No one rule suits all problems, so several are tried.

The *width* of a frontier is a guess at the logarithm of its number of states. Each open item adds
the bits of its own states, but less if nearly all or nearly none of its options have been passed,
since it is then nearly always in one state.
"""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from dlx_sudoku.search.engines.core import compiled, native
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

BIT = 256  # Widths are whole numbers of this fraction of a bit, so that all engines agree on them.


class Order(NamedTuple):
    """The options in order, cut into steps. The options of one step exclude each other.

    Attributes:
        options: All the options.
        ends: For each step, where it ends in `options`.
        widths: For each step, the width of the frontier after it.
        first: For each item, the first step that holds it.
        last: For each item, the last step that holds it.
    """

    options: list[int]
    ends: list[int]
    widths: list[int]
    first: list[int]
    last: list[int]

    def log_states(self) -> float:
        """A guess at the base-2 logarithm of the states in all layers together."""
        widest = max(self.widths)
        return widest / BIT + math.log2(sum(2 ** ((width - widest) / BIT) for width in self.widths))


class Rule(NamedTuple):
    """How to choose a pivot.

    The candidates are the `window` open items that have the fewest options left, and the pivot is
    the one that leaves the narrowest frontier. Ties go to the item that opened first, or with
    `newest`, last. Without a candidate, the pivot is the next item by number.
    """

    window: int
    newest: bool


AS_GIVEN = Rule(0, False)
RULES = Rule(1, False), Rule(16, True), Rule(16, False), Rule(1, True)
MOST_TRIALS = 40
STATES_PER_ENTRY = 16  # The sweep does so many states while a trial does one entry of the matrix.


def find_order(matrix: Matrix, sizes: Sequence[int], target: "Target | None") -> Order:
    """Try rules while that costs little beside the sweep. `sizes` are the items' widths."""

    def grow(start: int, rule: Rule) -> Order:
        if target:
            return Order(*native().grow_order(compiled(matrix), sizes, start, *rule))
        return _Growth(matrix, sizes).grow(start, rule)

    best = order = grow(0, AS_GIVEN)
    least = best.log_states()
    for trial in range(MOST_TRIALS):
        if trial >= 2 and least < math.log2(trial * STATES_PER_ENTRY * len(matrix.items)):
            break
        # An order ends far from where it began, so its end is a good place for the next to begin.
        start = matrix.items[matrix.starts[order.options[-1]]]
        order = grow(start, RULES[trial % len(RULES)])
        if (states := order.log_states()) < least:
            best, least = order, states
    return best


class _Growth:
    """One order as it grows. This is the specification of `sweep_order.h`."""

    def __init__(self, matrix: Matrix, sizes: Sequence[int]) -> None:
        self._rows, self._holders, self._sizes = matrix.rows(), matrix.holders(), sizes
        room = matrix.high + [1] * (matrix.item_count - len(matrix.high))
        # Two options exclude each other if each claims one item: it leaves no room for its like.
        self._claims = [
            {
                item
                for (item, color), (_, weight) in zip(*row, strict=True)
                if not color and 2 * weight > room[item]
            }
            for row in zip(matrix.colored_rows(), matrix.weighted_rows(), strict=True)
        ]
        self._left = list(map(len, self._holders))
        self._passed = [False] * matrix.option_count
        self._open: dict[int, int] = {}  # each open item's age
        self._clock = count()
        self._claimed: set[int] = set()  # by every option of the latest step
        self._width = 0
        self._order = Order([], [], [], [0] * matrix.item_count, [0] * matrix.item_count)

    def grow(self, start: int, rule: Rule) -> Order:
        """Begin with the item `start`, and go on by the rule."""
        sign = -1 if rule.newest else 1
        for item in (*range(start, len(self._left)), *range(start)):
            self._take(item)
            while rule.window and self._open:
                ranked = ((self._left[i], sign * age, i) for i, age in self._open.items())
                candidates = heapq.nsmallest(rule.window, ranked)
                self._take(min((self._widening(i), age, i) for _, age, i in candidates)[-1])
        return self._order

    def _item_width(self, item: int, left: int) -> int:
        total = len(self._holders[item])
        evenness = math.sqrt(4.0 * left * (total - left)) / total
        return int(self._sizes[item] * math.sqrt(evenness))

    def _change(self, item: int, passed: int) -> int:
        """How much wider the frontier gets when so many more of an item's options are passed."""
        left = self._left[item]
        return self._item_width(item, left - passed) - self._item_width(item, left)

    def _widening(self, pivot: int) -> int:
        options = (option for option in self._holders[pivot] if not self._passed[option])
        touched = Counter(item for option in options for item in self._rows[option])
        return sum(self._change(item, times) for item, times in touched.items())

    def _take(self, pivot: int) -> None:
        for option in self._holders[pivot]:
            if not self._passed[option]:
                self._pass(option)

    def _pass(self, option: int) -> None:
        order = self._order
        self._passed[option] = True
        self._claimed &= self._claims[option]
        if not self._claimed:
            self._claimed = set(self._claims[option])
            order.ends.append(0)
            order.widths.append(0)
        step = len(order.ends) - 1
        for item in self._rows[option]:
            if item not in self._open:
                self._open[item], order.first[item] = next(self._clock), step
            self._width += self._change(item, 1)
            self._left[item] -= 1
            if not self._left[item]:
                del self._open[item]
                order.last[item] = step
        order.options.append(option)
        order.ends[step], order.widths[step] = len(order.options), self._width
