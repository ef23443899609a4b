"""Branch and bound: backtracking that skips whatever must cost more than a *ceiling*.

The work grows steeply with the ceiling. So the first *pass* has its ceiling at the lower bound, and
each later one goes just high enough to take several times the work of all before it. Each finished
pass raises the bound above its ceiling, and the first that finds enough solutions is the last.
"""

import math
from itertools import chain

from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.threads import SearchThreads
from dlx_sudoku.search.algorithm import Work
from dlx_sudoku.search.algorithms.pricing import PricedSearch
from dlx_sudoku.search.matrix import WorkUnit

FIRST_STEP = 0.001  # from the first ceiling to the second, as a share of the range of the costs
PASS_GROWTH = 12  # A pass is meant to take this many times the work of the one before.
FEWEST_NODES = 100  # The work of a shorter pass says nothing about that of the next.


class BranchAndBound(PricedSearch):
    """Searches everything, in passes under ever higher ceilings."""

    is_general = True
    _prices_help = True
    _threads: SearchThreads | None = None
    _ceiling, _step = 0, 1.0  # of the present pass, and from one ceiling to the next

    @property
    def suits(self) -> bool:
        """Not if the linear relaxation says nothing, or others have proved more than this pass."""
        return self._prices_help and (not self._threads or self.findings.bound <= self._ceiling + 1)

    @property
    def fraction(self) -> float:
        return self._threads.fraction * PASS_GROWTH**-self._passes_left if self._threads else 0

    @property
    def _passes_left(self) -> float:
        gap = max(self.findings.ceiling - self._ceiling, 0)
        return gap / self.findings.float_unit / self._step

    def work(self) -> Work:
        findings, first, bound_before = self.findings, self.new_search(), self.findings.bound
        for _ in self.dive(first, []):
            if not findings.vacancies:
                break
            yield
        yield from self.find_prices(first)
        self._prices_help = findings.bound > bound_before
        costs = findings.float_costs
        self._step = max(FIRST_STEP * (max(costs, default=0) - min(costs, default=0)), 1)
        searches = chain([first], iter(self.new_search, None))
        threads = self._threads = SearchThreads(searches.__next__, self.job.workers)
        self._ceiling, last_work = findings.bound, FEWEST_NODES
        while not findings.complete:
            nodes_before = self.nodes
            threads.assign([WorkUnit(*self.job.root)])
            while not threads.done:
                threads.work(self._search, self.budget.seconds, self.budget.threads)
                if threads.done:
                    findings.raise_bound(self._ceiling + 1)
                yield
            self._raise_ceiling((self.nodes - nodes_before) / last_work)
            last_work = max(self.nodes - nodes_before, FEWEST_NODES)

    def _search(self, search: Search, seconds: float) -> bool:
        self.collect(search, seconds, self._ceiling)
        return self.budget.is_over

    def _raise_ceiling(self, growth: float) -> None:
        """Take the step that should multiply the work by PASS_GROWTH, or twice the last at most."""
        findings = self.findings
        self._step = max(self._step * math.log(PASS_GROWTH, max(growth, PASS_GROWTH**0.5)), 1)
        self._ceiling = max(self._ceiling + round(self._step) * findings.float_unit, findings.bound)
        if self._passes_left < 0.5:
            self._ceiling = findings.ceiling
