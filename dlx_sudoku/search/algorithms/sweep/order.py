"""Looks for an order of the options that keeps the frontier narrow, in rounds.

No one rule suits all problems, so each round grows orders of two kinds. The best so far is kept.

- One follows *heights*, which say how far along the problem each item lies. They begin as the
  distances from one end, and are smoothed, which straightens the frontier. Later rounds tilt the
  heights of the best order a little, at random. This suits pieces on a board, and irregular graphs.
- One prefers the items that opened last, so it runs along an edge of the problem and then
  goes row by row. This suits problems whose items lie between their cells, where a slanted frontier
  is twice as wide.

The random numbers are the same on every run, so the order depends on the matrix alone.
"""

import bisect
import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.search.algorithms.sweep.growth import BIT, TOP, Graph, Order, Rule
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

Value = TypeVar("Value")

HUB_RATIO = 4  # A hub has this many times the options of a typical item.
SMOOTHING_ROUNDS = 32
HEIGHT_WINDOWS = 4, 8, 2  # A small window keeps to the heights, and a large one cuts corners.
EDGE_WINDOW, WIDE_WINDOW = 16, 48
TILTS = -1, -0.5, 0.5, 1


def log_states(widths: Sequence[int]) -> float:
    """A guess at the base-2 logarithm of the states in layers of these widths, all together."""
    widest = max(widths)
    return widest / BIT + math.log2(sum(2 ** ((width - widest) / BIT) for width in widths))


class OrderSearch:
    """The search for a matrix's order. It does its first round at once, and calls `check` often.

    Attributes:
        best: The best order so far.
        log_states: The guess for that order.
        rounds: How many rounds are done.
    """

    def __init__(
        self,
        matrix: Matrix,
        sizes: Sequence[int],
        target: "Target | None",
        check: Callable[[], None],
    ) -> None:
        self._check, is_hub = check, _hubs(matrix)
        self._graph: Graph = (
            core.Graph(compiled(matrix), sizes, is_hub) if target else Graph(matrix, sizes, is_hub)
        )
        self._starts = [item for item, flag in enumerate(is_hub) if not flag]
        self._rng, self._flat = random.Random(0), [0] * matrix.item_count
        self.rounds, self.log_states = 0, math.inf
        self._try(Rule(0, window=0))
        self.search_more()

    def search_more(self) -> None:
        """Do one more round."""
        heights = self._distances(self._pick(self._starts))
        heights = self._distances(self._highest(heights))  # The farthest item is at an end.
        if self.rounds > 0:
            groups = len(self.best.ends)
            tilt = self._pick(TILTS) * groups / (max(heights) + 1)
            pairs = zip(self.best.last, heights, strict=True)
            heights = [int(TOP / 2 * (own + tilt * other) / groups) for own, other in pairs]
        heights = self._graph.smooth(heights, SMOOTHING_ROUNDS)
        ends = min(self._starts, key=heights.__getitem__), self._highest(heights)
        self._try(Rule(ends[0], HEIGHT_WINDOWS[self.rounds % len(HEIGHT_WINDOWS)], heights))
        by_edge = self._try(Rule(ends[self.rounds % 2], EDGE_WINDOW))
        if self.rounds > 0:  # Such an order ends in a corner, which has two edges to run along.
            for mirrored in (False, True):
                self._try(Rule(self._highest(by_edge.last), WIDE_WINDOW, mirrored=mirrored))
        self.rounds += 1

    def _pick(self, values: Sequence[Value]) -> Value:
        """Python promises the same numbers in every version for `random`, but not for `choice`."""
        return values[int(self._rng.random() * len(values))]

    def _highest(self, heights: list[int]) -> int:
        return max(self._starts, key=heights.__getitem__)

    def _distances(self, start: int) -> list[int]:
        """Numbers that rise with each item's distance from this one."""
        return self._grow(Rule(start, 1, self._flat)).last

    def _grow(self, rule: Rule) -> Order:
        self._check()
        return Order(*self._graph.grow(rule))

    def _try(self, rule: Rule) -> Order:
        order = self._grow(rule)
        if (guess := log_states(order.widths)) < self.log_states:
            self.best, self.log_states = order, guess
        return order


def _hubs(matrix: Matrix) -> list[bool]:
    """Whether each item has far more options than the item of a typical entry has."""
    held = Counter(matrix.items)
    counts = sorted(held.values())
    typical = counts[bisect.bisect_left(list(accumulate(counts)), len(matrix.items) / 2)]
    return [held[item] > HUB_RATIO * typical for item in range(matrix.item_count)]
