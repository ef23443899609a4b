"""A sweep that keeps the least cost of each state, in place of the number of ways to reach it.

A state's *estimate* is its cost plus a lower bound on the cost of finishing from it. States whose
estimate is above a ceiling are dropped, which loses no solution under the ceiling. If a layer still
has more states than the beam's *width*, only those with the least estimates stay. A solution that
is lost in that way costs at least as much as the least estimate that was dropped.

The lower bound comes from a *price* for each item, as in `cost_relaxation.h`. An option's *reduced
cost* is its cost less the prices of its items. Finishing costs at least the negative reduced costs
that lie ahead, plus each price times the least or most that its item can still be covered. That
holds for any prices, and it is a constant plus an amount for each set bit of the state.
"""

import heapq
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Generator, Sequence
from itertools import accumulate
from operator import itemgetter

from dlx_sudoku.search.algorithm import Work
from dlx_sudoku.search.algorithms.sweep.backward import History
from dlx_sudoku.search.algorithms.sweep.layers import Layer, packed
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, Sweeping, TooLarge
from dlx_sudoku.search.algorithms.sweep.plan import Plan

COST_BITS = 62  # The sizes of all costs together must fit in this many bits.
ROUNDING = 1e-12  # Estimates are floats, and are lowered by this share of the size of their terms.
LINK_BYTES = 32  # what an ending takes for each step, on average, as endings share their links

Chain = tuple[Sequence[int], "Chain"] | None
"""Some options, as a linked list of parts, so that partial solutions can share their options."""

# The cost of the cheapest solution that ends so; a state; and the cost and options from there on.
_Ending = tuple[int, int, int, Chain]


class Estimates:
    """The lower bounds on finishing from each state of a plan, plus the `floor` of its costs."""

    def __init__(self, plan: Plan, prices: list[float]) -> None:
        matrix, costs, bits = plan.matrix, plan.costs, plan.fields.bits
        self._plan, (low, high) = plan, matrix.all_bounds()
        # Options of one color share their item without limit, so such an item has no price.
        self._prices = prices = [
            price * (item < len(matrix.low) or bits[item] == 1) for item, price in enumerate(prices)
        ]
        paid = [sum(prices[i] * weight for i, weight in row) for row in matrix.weighted_rows()]
        owed = [price * (low if price > 0 else high)[item] for item, price in enumerate(prices)]
        by_step = [
            sum(owed[item] for item in closing)
            + sum(min(0, *(costs[o] - paid[o] for o in plan.groups[g])) for g in groups)
            for groups, closing in zip(plan.steps, plan.closing, strict=True)
        ]
        terms = sum(map(abs, [*costs, *paid, *owed]))
        last = plan.floor - ROUNDING * terms
        self._constants = list(accumulate(reversed(by_step), initial=last))[::-1]
        self._items_at: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for k, items in enumerate(plan.opening):
            for item in items:
                self._items_at[plan.places[item]].append((k, item))

    def after(self, steps: int) -> tuple[float, list[float]]:
        """The constant, and the amount for each bit, of the bound after this many steps."""
        amounts = [0.0] * (64 * self._plan.words)
        for place, items in self._items_at.items():
            # The bits of a closed item are clear, so it does no harm to give them amounts.
            _, item = items[bisect_right(items, (steps, -1)) - 1]
            for bit in range(self._plan.fields.bits[item] if self._prices[item] else 0):
                amounts[place + bit] = -self._prices[item] * 2**bit
        return self._constants[steps], amounts


class Beam(Sweep):
    """One sweep with costs.

    Attributes:
        cutoff: The least estimate that was dropped for lack of width, or infinity.
        bound: Every solution that costs less than this is in `solutions`. It rises with the work.
        solutions: The options of each solution that it has found, cheapest first.
    """

    def __init__(self, owner: Sweeping, plan: Plan, max_bytes: int, prices: list[float]) -> None:
        self._prices = prices
        super().__init__(owner, plan, max_bytes)

    def start(self, layer: Layer) -> None:
        super().start(layer)
        self._estimates = Estimates(self.plan, self._prices)
        self.cutoff, self.bound = math.inf, self.plan.floor

    def find_cheapest(self, k: int, width: int, ceiling: int) -> Work:
        """Put the k cheapest solutions that survive in `solutions`.

        The way back keeps k *endings*, each of which is a state and the choices from there on. The
        layer tells the cheapest way to reach that state, and so the exact cost of the cheapest
        solution with that ending. So the k best endings include those of the k best solutions.
        """
        self._width, self._ceiling = width, ceiling
        last = yield from (history := History(self)).last()
        endings: list[_Ending] = [(cost, state, 0, None) for state, cost in last.items()]
        for _ in range(last.position if endings else 0):
            wanted = packed(((state, 0) for _, state, _, _ in endings), last.words, last.digits)
            arrivals, step = yield from history.ways_into(last._replace(data=wanted))
            longer = []
            for number, (_, _, own, chain) in enumerate(endings):
                for move, state, cost in arrivals.into(number):
                    onward = step.costs[move] + own
                    longer.append((cost + onward, state, onward, (step.choices[move], chain)))
            endings = heapq.nsmallest(k, longer, key=itemgetter(0))
            if len(endings) * len(self.plan) * LINK_BYTES > self.max_bytes:
                raise TooLarge
        self._raise_bound(endings[-1][2] if len(endings) == k else math.inf)
        self.solutions = [options_of(chain) for *_, chain in endings]

    def _next_layer(self) -> Generator[None, None, Layer]:
        layer = yield from super()._next_layer()
        constant, amounts = self._estimates.after(layer.position)
        limit = self._ceiling - constant
        data, least, cutoff = self.engine.prune(layer, amounts, limit, self._width)
        self.cutoff = min(self.cutoff, cutoff + constant)
        self._raise_bound(least + constant)
        return layer._replace(data=data)

    def _raise_bound(self, least: float) -> None:
        self.bound = max(self.bound, math.ceil(min(least, self.cutoff, self._ceiling + 1)))


def options_of(chain: Chain) -> list[int]:
    """All the options of a chain."""
    options: list[int] = []
    while chain:
        choice, chain = chain
        options += choice
    return options
