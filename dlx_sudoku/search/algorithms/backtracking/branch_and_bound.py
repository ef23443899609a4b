"""Branch and bound: backtracking that skips whatever must cost more than a *ceiling*.

The work grows steeply with the ceiling. So the first *pass* has its ceiling at the lower bound, and
each later one goes just high enough to take several times the work of all before it. Each finished
pass raises the bound above its ceiling, and the first that finds enough solutions is the last.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain

from dlx_sudoku.runtime.engine import new_search
from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.threads import SearchThreads
from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.best_solutions import SLACK, BestSolutions
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.shares import MILLISECOND

ENTRY_STEPS = 200  # of the head start, for each entry of the matrix
MOST_PRICINGS = 12  # tries at a better lower bound, before the first pass
DIVE_BRANCHES = 250  # A dive that keeps no option gets one more for every four primary items.
FIRST_STEP = 0.001  # from the first ceiling to the second, as a share of the range of the costs
PASS_GROWTH = 12  # A pass is meant to take this many times the work of the one before.
OVERDUE_GROWTH = 24  # A pass is overdue once it takes this many times the work of the last.
SLOW_GROWTH = 64  # It is slow if it is forecast to take this many times that work.
FORECAST_FRACTION, FORECAST_SECONDS = 0.1, 4  # A forecast needs either this much progress or time.
NEAR_PASSES = 1.5  # The proof is near if at most this many passes are left and none is slow.
LOW_PROMISE, HIGH_PROMISE = 1 / 3, 10
FIRST_TURNS_SECONDS = 0.35  # The promise is never high before this, so that the others get a start.
FEWEST_NODES = 100  # The work of a shorter pass says nothing about that of the next.


class PricedSearch(Algorithm):
    """An algorithm that backtracks with costs."""

    findings: BestSolutions

    def __init__(self, job: Job, findings: BestSolutions) -> None:
        super().__init__(job, findings)
        self._searches: list[Search] = []

    @property
    def nodes(self) -> int:
        return sum(search.nodes for search in self._searches)

    def new_search(self) -> Search:
        """A search with the findings' costs."""
        job = self.job
        self._searches.append(new_search(job.matrix, job.target, self.findings.float_costs))
        return self._searches[-1]

    def find_prices(self, search: Search) -> Work:
        """Raise the bound to that of the linear relaxation. The search keeps its prices."""
        findings, best = self.findings, -math.inf
        for _ in range(MOST_PRICINGS):
            search.start(*self.job.root)
            before, best = best, max(best, search.lower_bound())
            if best == math.inf:
                findings.finish()
            elif best > -math.inf:
                findings.raise_bound(math.ceil(Fraction(best - SLACK) * findings.float_unit))
            if findings.complete or best - before < 0.1:
                return
            yield

    def dive(self, search: Search, kept: list[int], ceiling: float = math.inf) -> Work:
        """Search for a short while, among the solutions that hold the `kept` options."""
        include, exclude = self.job.root
        search.start(list(dict.fromkeys([*include, *kept])), exclude)
        search.pause_at = DIVE_BRANCHES + (0 if kept else len(self.job.matrix.low) // 4)
        while True:
            self.findings.collect(search, self.budget.seconds, ceiling)
            if search.done or search.paused:
                return
            yield


class BranchAndBound(PricedSearch):
    """Searches everything, in passes under ever higher ceilings."""

    _threads: SearchThreads | None = None
    _ceiling, _step = 0, 1.0  # of the present pass, and from one ceiling to the next
    _own_bound = 0  # Another algorithm may have proved a higher one.
    _began_at, _nodes_before = 0.0, 0  # the seconds and the nodes when the present pass began
    _last_work = FEWEST_NODES  # the nodes of the pass before it

    @property
    def head_start(self) -> float:
        """It grows with the problem, as do the times that the others take to set up."""
        return 20 * MILLISECOND + ENTRY_STEPS * len(self.job.matrix.items)

    @property
    def promise(self) -> float:
        """High if the proof is near; low if the pass is overdue or another bound is far ahead."""
        if self._threads is None:
            return 1
        lag = (self.findings.bound - self._own_bound) / self.findings.float_unit
        growth, fraction = self._work_in_pass / self._last_work, self._threads.fraction
        if growth > OVERDUE_GROWTH or lag > self._step:
            return LOW_PROMISE
        seconds = self.job.deadline.seconds
        has_forecast = fraction > FORECAST_FRACTION or seconds > self._began_at + FORECAST_SECONDS
        is_slow = has_forecast and growth > SLOW_GROWTH * fraction
        is_near = self._passes_left <= NEAR_PASSES and not is_slow
        return HIGH_PROMISE if is_near and seconds > FIRST_TURNS_SECONDS else 1

    @property
    def _work_in_pass(self) -> int:
        return self.nodes - self._nodes_before

    @property
    def fraction(self) -> float:
        return self._threads.fraction * PASS_GROWTH**-self._passes_left if self._threads else 0

    @property
    def _passes_left(self) -> float:
        gap = max(self.findings.ceiling - self._ceiling, 0)
        return gap / self.findings.float_unit / self._step

    def work(self) -> Work:
        findings, first = self.findings, self.new_search()
        for _ in self.dive(first, []):
            if not findings.vacancies:
                break
            yield
        yield from self.find_prices(first)
        costs = findings.float_costs
        self._step = max(FIRST_STEP * (max(costs, default=0) - min(costs, default=0)), 1)
        searches: Iterator[Search] = chain([first], iter(self.new_search, None))
        threads = self._threads = SearchThreads(searches.__next__, self.job.workers)
        self._ceiling = self._own_bound = findings.bound
        while not findings.complete:
            self._began_at, self._nodes_before = self.job.deadline.seconds, self.nodes
            threads.assign([WorkUnit(*self.job.root)])
            while not threads.done:
                threads.work(self._search, self.budget.seconds, self.budget.threads)
                if threads.done:
                    self._own_bound = self._ceiling + 1
                    findings.raise_bound(self._own_bound)
                yield
            self._raise_ceiling(self._work_in_pass / self._last_work)
            self._last_work = max(self._work_in_pass, FEWEST_NODES)

    def _search(self, search: Search, seconds: float) -> bool:
        self.findings.collect(search, seconds, self._ceiling)
        return self.budget.is_over

    def _raise_ceiling(self, growth: float) -> None:
        """Take the step that should multiply the work by PASS_GROWTH, or twice the last at most."""
        findings = self.findings
        self._step = max(self._step * math.log(PASS_GROWTH, max(growth, PASS_GROWTH**0.5)), 1)
        self._ceiling = max(self._ceiling + round(self._step) * findings.float_unit, findings.bound)
        if self._passes_left < 0.5:
            self._ceiling = findings.ceiling
