"""Backtracking as an algorithm that visits every solution, for a question about all of them."""

import math
import threading
from typing import Any

from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.threads import SearchThreads
from dlx_sudoku.search.algorithm import Algorithm, Budget
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.tally import Tally


class Visiting(Algorithm):
    """The base of counting by backtracking, on local threads or in remote tasks."""

    findings: Tally[Any]
    is_general = True

    def __init__(self, job: Job, findings: Tally[Any]) -> None:
        super().__init__(job, findings)
        question = findings.question
        self.answer = question.either(question.of_solutions([]), findings.start.answer)
        findings.post(self, must_lead=True)

    def visit(self, budget: Budget) -> bool:
        """Add to the answer for a while. Return whether every solution has been visited."""
        raise NotImplementedError

    def rest(self) -> list[WorkUnit]:
        """The subproblems that are left."""
        raise NotImplementedError

    def advance(self, budget: Budget) -> None:
        self.done = self.visit(budget)
        if self.done:
            self.findings.settle(self.answer)
        else:
            self.findings.post(self)

    @property
    def distance(self) -> float:
        """A large limit may be reached before the end. A small one is a matter of luck."""
        tally = self.findings
        if tally.wants_few:
            return super().distance
        found = tally.question.total(self.answer) / tally.limit if tally.limit < math.inf else 0
        return 1 - max(self.fraction, found)


class Counting(Visiting):
    """Backtracking on the threads of this process."""

    def __init__(self, job: Job, findings: Tally[Any]) -> None:
        self._threads = SearchThreads(job.take_search, job.workers)
        self._threads.assign(findings.start.rest())
        super().__init__(job, findings)

    @property
    def fraction(self) -> float:
        return self._threads.fraction

    @property
    def nodes(self) -> int:
        return self._threads.nodes

    def rest(self) -> list[WorkUnit]:
        return self._threads.rest()

    def visit(self, budget: Budget) -> bool:
        tally, question, adding = self.findings, self.findings.question, threading.Lock()
        has_limit = tally.limit < math.inf
        wanted = tally.limit - question.total(self.answer) if has_limit else math.inf

        def step(search: Search, seconds: float) -> bool:
            more = question.by_searching(search, seconds, wanted, tally.options)
            with adding:
                self.answer = question.either(self.answer, more)
                return budget.is_over or (has_limit and question.total(self.answer) >= tally.limit)

        self._threads.work(step, budget.seconds, budget.threads)
        return self._threads.done

    def close(self) -> None:
        self.job.give_back(self._threads.searches)
