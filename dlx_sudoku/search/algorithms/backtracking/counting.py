"""Backtracking as an algorithm that visits every solution, for a question about all of them."""

import math
import threading
import time
from typing import Any

from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.threads import SearchThreads
from dlx_sudoku.search.algorithm import Algorithm, Budget, Forecaster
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
        self._total_before = question.total(self.answer)
        self._forecaster = Forecaster(1 - sum(unit.share for unit in findings.start.rest()))
        findings.post(self, must_lead=True)

    def visit(self, budget: Budget) -> bool:
        """Add to the answer for a while. Return whether every solution has been visited."""
        raise NotImplementedError

    def rest(self) -> list[WorkUnit]:
        """The subproblems that are left."""
        raise NotImplementedError

    def advance(self, budget: Budget) -> None:
        began = time.perf_counter()
        self.done = self.visit(budget)
        self._forecaster.note(time.perf_counter() - began, self.fraction)
        if self.done:
            self.findings.settle(self.answer)
        else:
            self.findings.post(self)

    def forecast(self) -> float:
        """A large limit may be reached before the end, at the pace of the solutions so far."""
        tally, seconds = self.findings, self._forecaster.forecast()
        found = min(tally.question.total(self.answer) - self._total_before, 1e30)
        if tally.wants_few or not found:
            return seconds
        return min(seconds, self._forecaster.seconds * min(tally.limit, 1e60) / found)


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
