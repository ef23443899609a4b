"""Looks for an order of the options that keeps the frontier narrow, in rounds.

No one rule suits all problems, so each round grows orders of two kinds. The best so far is kept.

- One follows *heights*, which say how far along the problem each item lies. They begin as the
  distances from one end, and are smoothed, which straightens the frontier. Later rounds tilt the
  heights of the best order a little, at random. This suits pieces on a board, and irregular graphs.
- One hugs the items that opened last, so it runs along an edge and then goes row by row. This suits
  problems whose items lie between their cells, where a slanted frontier is twice as wide.

The random numbers are the same on every run, so the order depends on the matrix alone.
"""

import math
import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from dlx_sudoku.search.engines.core import compiled, native
from dlx_sudoku.search.engines.sweep.growth import BIT, TOP, Graph, Order, Rule
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

SMOOTHING_ROUNDS = 32
HEIGHT_WINDOWS = 4, 8, 2  # A small window keeps to the heights, and a large one cuts corners.
HUGGING_WINDOW, WIDE_WINDOW = 16, 48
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
        self._check = check
        self._graph: Graph = (
            native().Graph(compiled(matrix), sizes) if target else Graph(matrix, sizes)
        )
        self._rng, self._flat = random.Random(0), [0] * matrix.item_count
        self.rounds, self.log_states = 0, math.inf
        self._try(Rule(0, window=0))
        self.search_more()

    def search_more(self) -> None:
        """Do one more round."""
        rng = self._rng
        heights = self._distances(int(rng.random() * len(self._flat)))
        heights = self._distances(heights.index(max(heights)))  # The farthest item is at an end.
        if self.rounds > 0:
            tilt, groups = TILTS[int(rng.random() * len(TILTS))], len(self.best.ends)
            pairs = zip(self.best.last, heights, strict=True)
            scale = tilt * groups / (max(heights) + 1)
            heights = [int(TOP / 2 * (own + scale * other) / groups) for own, other in pairs]
        heights = self._graph.smooth(heights, SMOOTHING_ROUNDS)
        ends = heights.index(min(heights)), heights.index(max(heights))
        self._try(Rule(ends[0], HEIGHT_WINDOWS[self.rounds % len(HEIGHT_WINDOWS)], heights))
        last = self._try(Rule(ends[self.rounds % 2], HUGGING_WINDOW)).last
        if self.rounds > 0:  # Such an order ends in a corner, which has two edges to run along.
            for mirrored in (False, True):
                self._try(Rule(last.index(max(last)), WIDE_WINDOW, mirrored=mirrored))
        self.rounds += 1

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
