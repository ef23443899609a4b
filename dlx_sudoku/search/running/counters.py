"""What every counter offers, the counter that searches, and the loop that drives a count."""

import math
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Protocol

from dlx_sudoku.search.engine import new_memo, new_search
from dlx_sudoku.search.interface import NO_LIMIT, Search
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.seconding import Seconding
from dlx_sudoku.search.running.threads import SearchThreads

MEMO_BYTES = 512 * 2**20


class Counter(Protocol):
    """A count in progress, here or elsewhere. It stands still between calls of `advance`.

    At those times, `total` plus the solutions of `rest()` is the whole count.
    """

    total: int

    def assign(self, parts: Iterable[WorkUnit]) -> None:
        """Take up these parts."""

    def advance(self, seconds: float, limit: float) -> None:
        """Count for about so long, or until the total reaches the limit."""

    def rest(self) -> list[WorkUnit]:
        """All that is left to count."""

    @property
    def done(self) -> bool:
        """Whether nothing is left."""

    @property
    def fraction(self) -> float:
        """A guess at the share that is done."""

    @property
    def nodes(self) -> int:
        """How many times an option has been chosen."""


class SearchCounter(SearchThreads):
    """A Counter that backtracks on the threads of this process, with one memo for all of them."""

    def __init__(self, job: Job, memo_bytes: int = MEMO_BYTES) -> None:
        memo = new_memo(job.matrix, job.target, memo_bytes)
        super().__init__(partial(new_search, job.matrix, job.target, memo), job.workers)
        self.total = 0
        self._adding = threading.Lock()

    def advance(self, seconds: float, limit: float) -> None:
        """Count for about so long, or until the total reaches the limit."""

        def step(search: Search, seconds: float) -> bool:
            enough = NO_LIMIT if limit == math.inf else min(int(limit) - self.total, NO_LIMIT)
            found = search.count(seconds, max(enough, 1))
            with self._adding:
                self.total += found
            return self.total >= limit

        self.work(step, seconds)


def finish_count(
    job: Job, counter: Counter, limit: float, after_round: Callable[[], None] = lambda: None
) -> int:
    """Advance a counter until it is done, its total reaches the limit, or its rivals answer."""
    seconding = Seconding(job, limit)
    while not counter.done and counter.total < limit and seconding.answer is None:
        with seconding.beside(counter.total, counter.fraction):
            counter.advance(seconding.round_seconds, limit)
        after_round()
        if not counter.done and counter.total < limit and seconding.answer is None:
            job.report(counter.fraction, counter.total, counter.nodes)
            job.deadline.check(counter.total)
    total = int(min(max(counter.total, seconding.answer or 0), limit))
    job.report(1, total, counter.nodes)
    return total
