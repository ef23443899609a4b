"""What the algorithms share that backtrack with costs, and prune by the prices of the items."""

import math
from fractions import Fraction

from dlx_sudoku.runtime.engine import new_search
from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.best_solutions import BestSolutions

SLACK = 0.001  # This fraction of a cost unit allows for the rounding of floats.
LARGEST_BATCH = 512  # solutions between two updates of a search's ceiling
MOST_PRICINGS = 64  # tries at a better lower bound
SETTLED = 1e-4  # The prices have settled once a try moves the bound by a smaller share than this.
DIVE_BRANCHES = 250  # in a dive. One that starts from nothing gets more on a large problem.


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
        self._positions = tuple(range(job.matrix.option_count))
        self._searches.append(new_search(job.matrix, job.target, self.findings.float_costs))
        return self._searches[-1]

    def collect(self, search: Search, seconds: float, ceiling: float) -> None:
        """Let a search go on for a while, under this ceiling and that of the findings."""
        findings = self.findings
        if not findings.vacancies:
            ceiling = min(ceiling, findings.ceiling)
        wanted = min(max(findings.vacancies, 1), LARGEST_BATCH)
        limit = ceiling / findings.float_unit + SLACK
        for solution in search.enumerate(self._positions, seconds, wanted, limit):
            findings.offer(solution)

    def find_prices(self, search: Search) -> Work:
        """Raise the bound to that of the linear relaxation. The search keeps its prices."""
        findings, bound = self.findings, -math.inf
        for _ in range(MOST_PRICINGS):
            search.start(*self.job.root)
            before, bound = bound, search.lower_bound()
            if bound == math.inf:
                findings.finish()
            elif bound > -math.inf:
                findings.raise_bound(math.ceil(Fraction(bound - SLACK) * findings.float_unit))
            if findings.complete or math.isclose(bound, before, rel_tol=SETTLED, abs_tol=0.1):
                return
            yield

    def dive(self, search: Search, kept: list[int], ceiling: float = math.inf) -> Work:
        """Search for a short while, among the solutions that hold the `kept` options."""
        include, exclude = self.job.root
        search.start(list(dict.fromkeys([*include, *kept])), exclude)
        search.pause_at = DIVE_BRANCHES + (0 if kept else len(self.job.matrix.low) // 4)
        while True:
            self.collect(search, self.budget.seconds, ceiling)
            if search.done or search.paused:
                return
            yield
