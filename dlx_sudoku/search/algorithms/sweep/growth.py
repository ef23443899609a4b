"""Grows one order of the options. This is the specification of `sweep_order.h`.

An order is grown one *pivot* at a time: the pivot is an item, and all its options that are left
come next. Each pivot is chosen among the open items, so the order spreads through the problem
however its items are numbered. A *hub*, such as a piece that fits anywhere on a board, would bring
in options from all over. So it is a pivot only if no other item will do.

The *width* of a frontier is a guess at the logarithm of its number of states. Each open item adds
the bits of its own states, but less if nearly all or nearly none of its options have been passed,
since it is then nearly always in one state.
"""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from dlx_sudoku.search.matrix import Matrix

BIT = 256  # Widths are whole numbers of this fraction of a bit, so that all engines agree on them.
TOP = 2**30  # Heights run from 0 to this.


class Order(NamedTuple):
    """The options in order, cut into groups. The options of one group exclude each other.

    Attributes:
        options: All the options.
        ends: For each group, where it ends in `options`.
        widths: For each group, the width of the frontier after it.
        first: For each item, the first group that holds it.
        last: For each item, the last group that holds it.
    """

    options: list[int]
    ends: list[int]
    widths: list[int]
    first: list[int]
    last: list[int]


class Rule(NamedTuple):
    """How to choose the pivots. Where no item is open, the pivot is the next item by number.

    Attributes:
        start: The first pivot.
        window: How many of the open items are candidates. If several are, then so are the
            items that the first one's next option would open. The pivot is the candidate that
            leaves the narrowest frontier. With 0, the items are simply taken by number.
        heights: The candidates are the lowest items, and of equal ones those that opened first.
            Without heights, they are those with the fewest options left that opened last.
        mirrored: Whether each pivot's options come in reverse, which breaks ties the other way.
    """

    start: int
    window: int
    heights: Sequence[int] = ()
    mirrored: bool = False


class Graph:
    """What all orders of one matrix share. `sizes` has the most that each item adds to a width."""

    def __init__(self, matrix: Matrix, sizes: Sequence[int], is_hub: Sequence[bool]) -> None:
        self.rows, self.holders, self.is_hub = matrix.rows(), matrix.holders(), is_hub
        self.widths = [
            [int(size * math.sqrt(_evenness(left, total))) for left in range(total + 1)]
            for size, total in zip(sizes, map(len, self.holders), strict=True)
        ]
        _, room = matrix.all_bounds()
        # Two options exclude each other if both *claim* an item: each takes over half of its room.
        self.claims = [
            {
                item
                for (item, color), (_, weight) in zip(*row, strict=True)
                if not color and 2 * weight > room[item]
            }
            for row in zip(matrix.colored_rows(), matrix.weighted_rows(), strict=True)
        ]

    def grow(self, rule: Rule) -> Sequence[list[int]]:
        """Return the fields of the Order that this rule makes."""
        return _Growth(self, rule).grow()

    def smooth(self, heights: list[int], rounds: int) -> list[int]:
        """Move each item to the mean height of its options, this many times."""

        def means(values: list[int], groups: list[list[int]]) -> list[int]:
            return [int(sum(map(values.__getitem__, group)) / len(group)) for group in groups]

        for _ in range(rounds):
            least = min(heights)
            stretch = TOP / (max(heights) - least + 1)
            heights = [int((height - least) * stretch) for height in heights]
            heights = means(means(heights, self.rows), self.holders)
        return heights


def _evenness(left: int, total: int) -> float:
    """This is 1 when half of an item's options are left, and 0 when none or all are."""
    return math.sqrt(4 * left * (total - left)) / total


class _Growth:
    """One order as it grows."""

    def __init__(self, graph: Graph, rule: Rule) -> None:
        self._graph, self._rule = graph, rule
        self._left = list(map(len, graph.holders))
        self._passed = [False] * len(graph.rows)
        self._open: dict[int, int] = {}  # the age of each open item, by which ties are broken
        self._ages = count(1) if rule.heights else count(-1, -1)
        self._claimed: set[int] = set()  # by every option of the latest group
        self._width = 0
        self._order = Order([], [], [], [0] * len(self._left), [0] * len(self._left))

    def grow(self) -> Order:
        by_number = *range(self._rule.start, len(self._left)), *range(self._rule.start)
        for item in sorted(by_number, key=self._graph.is_hub.__getitem__):
            self._take(item)
            while self._rule.window and self._open:
                self._take(min(self._candidates(), key=self._widening))
        return self._order

    def _candidates(self) -> list[int]:
        """Of equally good ones, the pivot is the first."""
        graph, (_, window, heights, _) = self._graph, self._rule
        keys = (
            (graph.is_hub[i], (heights or self._left)[i], age, i) for i, age in self._open.items()
        )
        ranked = heapq.nsmallest(window, keys)
        items = [item for is_hub, *_, item in ranked if is_hub == ranked[0][0]]
        ahead = graph.rows[self._options_left(items[0])[0]] if window > 1 else []
        if not heights:
            items.sort(key=self._open.__getitem__)
        return items + [item for item in ahead if item not in self._open and not graph.is_hub[item]]

    def _change(self, item: int, passed: int) -> int:
        """How much wider the frontier gets when this many more of an item's options are passed."""
        widths, left = self._graph.widths[item], self._left[item]
        return widths[left - passed] - widths[left]

    def _options_left(self, pivot: int) -> list[int]:
        return [option for option in self._graph.holders[pivot] if not self._passed[option]]

    def _widening(self, pivot: int) -> int:
        touched = Counter(i for o in self._options_left(pivot) for i in self._graph.rows[o])
        return sum(self._change(item, times) for item, times in touched.items())

    def _take(self, pivot: int) -> None:
        for option in self._options_left(pivot)[:: -1 if self._rule.mirrored else 1]:
            self._pass(option)

    def _pass(self, option: int) -> None:
        order, claims = self._order, self._graph.claims[option]
        self._passed[option] = True
        self._claimed &= claims
        if not self._claimed:
            self._claimed = set(claims)
            order.ends.append(0)
            order.widths.append(0)
        group = len(order.ends) - 1
        for item in self._graph.rows[option]:
            if item not in self._open:
                self._open[item], order.first[item] = next(self._ages), group
            self._width += self._change(item, 1)
            self._left[item] -= 1
            if not self._left[item]:
                del self._open[item]
                order.last[item] = group
        order.options.append(option)
        order.ends[group], order.widths[group] = len(order.options), self._width
