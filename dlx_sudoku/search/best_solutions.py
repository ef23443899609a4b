"""What is known about the cheapest solutions: the best so far, and a bound on all others.

Algorithms may prune with rounded costs, as long as they err on the safe side. Every solution that
they offer is priced again here, exactly, so rounding never changes the answer for exact costs.
"""

import bisect
import math
import threading
from collections.abc import Container, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.costs import Cost, in_small_units, total_cost
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.matrix import Matrix

FLOAT_TIE = Fraction(1, 10**10)  # Totals of floats that are this close, relatively, count as equal.
COST_BITS = 200  # Backtracking gets costs of at most this many bits, so that nothing overflows.
COARSE_BITS = 20  # The other algorithms get costs of at most this many.


def relative_gap(cost: Cost, bound: Cost) -> float:
    """How far a cost is above a bound, as a share of whichever is nearer to 0."""
    if cost <= bound:
        return 0
    if bound <= 0 <= cost:  # The least cost may be 0, and no gap is small relative to that.
        return math.inf
    excess, size = Fraction(cost) - Fraction(bound), min(abs(Fraction(cost)), abs(Fraction(bound)))
    return float(excess / size) if excess < size * 10**300 else math.inf


class BestSolutions(Findings):
    """The k cheapest solutions so far. Costs are in the small whole units of `costs.py`.

    It is complete when the bound passes the ceiling, or comes within the `gap` of it.

    Attributes:
        costs: The cost of each option.
        best: Each solution's cost and its options, cheapest first.
        ceiling: The most that a solution may cost, if it is to enter `best`.
        bound: No solution costs less, except for those that have been offered.
        is_refuted: Whether a solution has contradicted a claim, so that no claim counts.
    """

    is_refuted = False
    _claimed = -math.inf  # the highest bound that is believed without a proof
    _lattice = 0, 1  # Every solution costs the first number plus a multiple of the second.

    def __init__(
        self, matrix: Matrix, labels: Sequence[Any], costs: Sequence[Cost], k: int, gap: float
    ) -> None:
        self._labels, self._given_costs, self.k, self._gap = labels, costs, k, gap
        self._has_floats = float in set(map(type, costs))
        self._tie = FLOAT_TIE if self._has_floats else 0
        self.costs, self._widened = in_small_units(costs, min(len(costs), sum(matrix.high)))
        bits = max(map(abs, self.costs), default=0).bit_length()
        self.float_unit = 1 << max(bits - COST_BITS, 0)
        self.coarse_unit = 1 << max(bits - COARSE_BITS, 0)
        self._lock = threading.RLock()
        self.best: list[tuple[int, tuple[int, ...]]] = []
        self.bound = self._proved = sum(cost for cost in self.costs if cost < 0)
        self.ceiling = sum(self.costs) - self.bound

    def part(self, matrix: Matrix, options: Sequence[int]) -> "BestSolutions":
        """New findings for an independent component. Its labels are `options`, its costs ours."""
        part = BestSolutions(matrix, options, [self.costs[option] for option in options], self.k, 0)
        part._tie = self._tie
        return part

    @cached_property
    def float_costs(self) -> list[float]:
        """The costs in multiples of `float_unit`, which is 1 unless they are huge."""
        return [cost / self.float_unit for cost in self.costs]

    @cached_property
    def coarse_costs(self) -> list[int]:
        """The costs in multiples of `coarse_unit`, rounded down so that their bounds hold."""
        return [cost // self.coarse_unit for cost in self.costs]

    @property
    def vacancies(self) -> int:
        """How many of the k places are still empty."""
        return self.k - len(self.best)

    @property
    def log_gap(self) -> float:
        """Halving the gap counts the same at any size."""
        return math.log(max(self.ceiling - self.bound, 0) + 2)

    def offer(self, options: Sequence[int]) -> bool:
        """Keep a solution if it is among the cheapest, and is not kept already."""
        entry = sum(map(self.costs.__getitem__, options)), tuple(options)
        with self._lock:
            place = bisect.bisect_left(self.best, entry)
            is_better = self.vacancies or entry[0] < self.best[-1][0]
            if is_better and self.best[place : place + 1] != [entry]:
                self.best.insert(place, entry)
                del self.best[self.k :]
                self.found += 1
                self.is_refuted |= entry[0] < self._claimed
                if not self.vacancies:
                    worst = self.best[-1][0]
                    tie = int(self._tie * abs(worst))
                    self.ceiling = min(self.ceiling, worst - max(tie, 1))
                self._update()
        return True

    def raise_bound(self, bound: int) -> None:
        """Take note that every solution that costs less than this has been offered."""
        with self._lock:
            self._proved = max(self._proved, bound)
            self._update()

    def claim_bound(self, bound: float, among: Container[tuple[int, ...]]) -> None:
        """Believe, without a proof, that every solution that costs less is `among` those offered.

        A solution that contradicts this, now or later, voids all claims.
        """
        with self._lock:
            self.is_refuted |= any(cost < bound and s not in among for cost, s in self.best)
            self._claimed = max(self._claimed, min(bound, self.ceiling + 1))
            self._update()

    def note_lattice(self, offset: int, spacing: int) -> None:
        """Take note that every solution costs `offset` plus a multiple of `spacing`."""
        with self._lock:
            self._lattice = offset, spacing
            self._update()

    def solutions(self) -> list[tuple[Any, ...]]:
        """The best solutions as labels, cheapest first."""
        return [tuple(map(self._labels.__getitem__, options)) for _, options in self.best]

    def report(self, job: Job, fraction: float, nodes: int) -> None:
        """Tell the caller of the progress, with the best solution and the bound."""
        best = cost = None
        if self.best:
            best, cost = tuple(map(self._labels.__getitem__, self.best[0][1])), self._cost_at(0)
        job.report(fraction, self.found, nodes, best=best, cost=cost, bound=self.reported_bound())

    def reported_bound(self) -> Cost | None:
        """A cost in the user's units that no solution is below, or None if there is no solution."""
        is_proved = self.bound > self.ceiling
        if self.best and (is_proved or self.bound >= self.best[0][0]):
            return self._cost_at(0)
        if is_proved:
            return None
        bound = self._widened(self.bound)
        return float(bound) if self._has_floats else int(bound) if bound % 1 == 0 else bound

    def finish(self) -> None:
        """Take note that every solution under the ceiling has been offered."""
        self.raise_bound(self.ceiling + 1)

    def _cost_at(self, place: int) -> Cost:
        return total_cost(self._given_costs[option] for option in self.best[place][1])

    def _update(self) -> None:
        offset, spacing = self._lattice
        bound = self._proved if self.is_refuted else int(max(self._proved, self._claimed))
        self.bound = bound + (offset - bound) % spacing
        self.ceiling -= (self.ceiling - offset) % spacing
        self.complete = self.bound > self.ceiling
        if self._gap and not self.vacancies:
            self.complete |= relative_gap(self._cost_at(-1), self._widened(self.bound)) <= self._gap
