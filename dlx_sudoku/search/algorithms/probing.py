"""Finds which options some solution holds, by looking for a solution with each in turn."""

import time
from typing import Any

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import Algorithm, Budget, Forecaster, Work
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Subproblem, WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import FINDING
from dlx_sudoku.search.tally import Tally


class Probing(Algorithm):
    """Answers `possible` with just enough solutions to hold every possible option."""

    findings: Tally[Any]
    is_general = True

    def __init__(self, job: Job, findings: Tally[Any]) -> None:
        super().__init__(job, findings)
        self.answer = findings.question.of_solutions([])
        self._decided: set[int] = set()
        self._forecaster, self._nodes = Forecaster(), 0

    @property
    def fraction(self) -> float:
        return len(self._decided) / (self.job.matrix.option_count + 1)

    @property
    def nodes(self) -> int:
        return self._nodes

    def forecast(self) -> float:
        return self._forecaster.forecast()

    def rest(self) -> list[WorkUnit]:
        """The whole subproblem, since any of its solutions may still be needed."""
        return self.findings.units

    def advance(self, budget: Budget) -> None:
        began = time.perf_counter()
        super().advance(budget)
        self._forecaster.note(time.perf_counter() - began, self.fraction)

    def work(self) -> Work:
        job, tally, (include, exclude) = self.job, self.findings, self.job.root
        numbers = tuple(range(job.matrix.option_count))
        for extra in [[], *([option] for option in numbers)]:
            if self._decided.intersection(extra):
                continue
            trial = job.child(root=Subproblem([*include, *extra], exclude))
            listing = Listing(numbers)
            portfolio = Portfolio(trial, FINDING, listing, repeatable=job.workers == 1)
            yield from portfolio.run_within(self)
            self._nodes = max(self._nodes, portfolio.nodes)  # The trials reuse their searches.
            if not (listing.fresh or extra):
                break
            # Only which options occur matters, so a solution adds just those that are new.
            news = [set(found) - self._decided for found in listing.fresh]
            self._decided.update(extra, *news)
            solutions = [[tally.options[option] for option in new] for new in news]
            self.answer = tally.question.either(self.answer, tally.question.of_solutions(solutions))
            tally.post(self)
        tally.settle(self.answer)
