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
from collections.abc import Generator, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter

from dlx_sudoku.search.algorithms.sweep.backward import arrivals_at, go_back, go_forward
from dlx_sudoku.search.algorithms.sweep.layers import Builder, Layer, Step
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, TooLarge
from dlx_sudoku.search.algorithms.sweep.plan import Choice, Plan

COST_BITS = 62  # The sizes of all costs together must fit in this many bits.
ROUNDING = 1e-12  # Estimates are floats, and are lowered by this share of the size of their terms.
LINK_BYTES = 32  # what an ending takes for each step, on average, as endings share their links

Chain = tuple[Sequence[int], "Chain"] | None
"""Some options, as a linked list of parts, so that partial solutions can share their options."""

# The cost of the cheapest solution that ends so; a state; and the cost and options from there on.
_Ending = tuple[int, int, int, Chain]


class Estimates:
    """The lower bounds on finishing from each state of a plan."""

    def __init__(self, plan: Plan, costs: Sequence[int], prices: Sequence[float]) -> None:
        matrix, bits = plan.matrix, plan.fields.bits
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
        self._constants = list(accumulate(reversed(by_step), initial=-ROUNDING * terms))[::-1]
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
    """One sweep with costs. Layers hold each cost less the least possible, so none is negative.

    Attributes:
        cutoff: The least estimate that was dropped for lack of width, or infinity.
        bound: Every solution that costs less than this is in `solutions`. It rises with the work.
        solutions: The options of each solution that it has found, cheapest first.
    """

    def __init__(
        self,
        plan: Plan,
        max_bytes: int,
        costs: Sequence[int],
        prices: Sequence[float],
        width: int,
        ceiling: int,
    ) -> None:
        self._costs, self._prices, self._width, self._ceiling = costs, prices, width, ceiling
        self.solutions: list[list[int]] = []
        self._floor = sum(cost for cost in costs if cost < 0)
        self.first_value = -self._floor
        super().__init__(plan, max_bytes)

    def start(self, layer: Layer | None = None) -> None:
        super().start(layer)
        self._estimates = Estimates(self.plan, self._costs, self._prices)
        self.cutoff, self.bound = math.inf, self._floor

    def step(self, k: int) -> tuple[Step, list[Choice]]:
        step, choices = self.plan.step(k)
        costs = [sum(map(self._costs.__getitem__, choice)) for choice in choices]
        return step._replace(costs=costs), choices

    def find_cheapest(self, k: int) -> Generator[float, None, None]:
        """Put the k cheapest solutions that survive in `solutions`. Yield after each batch.

        The way back keeps k *endings*, each of which is a state and the choices from there on. The
        layer tells the cheapest way to reach that state, and so the exact cost of the cheapest
        solution with that ending. So the k best endings include those of the k best solutions.
        """

        def visit(reached: Layer) -> Iterator[None]:
            step, choices = self.step(reached.position)
            arrivals = yield from arrivals_at(map(itemgetter(1), endings), self, reached, step)
            longer = (
                (
                    cost + step.costs[move] + own,
                    state,
                    step.costs[move] + own,
                    (choices[move], chain),
                )
                for _, after, own, chain in endings
                for move, state, cost in arrivals[after]
            )
            endings[:] = heapq.nsmallest(k, longer, key=itemgetter(0))
            if len(endings) * len(self.plan) * LINK_BYTES > self.max_bytes:
                raise TooLarge

        last, history = yield from go_forward(self)
        endings: list[_Ending] = [(cost, state, 0, None) for state, cost in last.items()]
        yield from go_back(self, history, visit)
        self._raise_bound(endings[-1][2] if len(endings) == k else math.inf)
        self.solutions = [options_of(chain) for *_, chain in endings]

    def _next_layer(self, builder: Builder) -> Generator[None, None, Layer]:
        layer = yield from super()._next_layer(builder)
        constant, amounts = self._estimates.after(layer.position)
        constant += self._floor
        data, least, cutoff = self.engine.prune(
            layer, amounts, self._ceiling - constant, self._width
        )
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
