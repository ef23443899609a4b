"""Counting on an executor: other processes, or a Dask cluster.

A task counts some parts for a short while, then returns its total and what it has left. Tasks
have no side effects, so one that is run twice does no harm: only the result that arrives counts.
"""

import math
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple

from dlx_sudoku.search.matrix import WHOLE, Matrix, Subproblem, WorkUnit
from dlx_sudoku.search.running.executors import pool_of
from dlx_sudoku.search.running.forks import split_evenly
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.racing import Race

FIRST_TASK_SECONDS, TASK_SECONDS = 0.25, 2.0
TASKS_PER_WORKER = 3  # so that no worker waits for the next task to arrive


class Outcome(NamedTuple):
    """What one task did.

    Attributes:
        solutions: How many solutions it counted.
        nodes: How many times it chose an option.
        rest: What is left of the parts that it began.
        untouched: The positions of the parts that it did not begin. They are not sent back, since
            copies would no longer share their lists with other parts.
    """

    solutions: int
    nodes: int
    rest: list[WorkUnit]
    untouched: list[int]


def count_awhile(
    matrix: Matrix, parts: list[WorkUnit], seconds: float, engine: str, memo_bytes: int
) -> Outcome:
    """Do one task: count these parts, in order, for about so many seconds."""
    counter = Race(Job(matrix, WHOLE, workers=1, engine=engine), memo_bytes, horizon=seconds)
    counter.assign(parts)
    counter.advance(seconds, math.inf)
    counter.wind_up()
    rest = {id(part): part for part in counter.rest()}
    untouched = [k for k, part in enumerate(parts) if rest.pop(id(part), None)]
    return Outcome(counter.total, counter.nodes, list(rest.values()), untouched)


class RemoteCounter:
    """A Counter whose work is done by tasks. As a context manager, it cancels them at the end."""

    def __init__(self, job: Job, executor: Any, memo_bytes: int) -> None:
        self._pool = pool_of(executor, job.matrix, job.workers)
        self._job = job
        self._settings = job.engine, memo_bytes
        self._waiting: list[WorkUnit] = []
        self._running: dict[Future[Outcome], list[WorkUnit]] = {}
        self.total = self.nodes = 0

    def __enter__(self) -> "RemoteCounter":
        return self

    def __exit__(self, *_: object) -> None:
        self.assign([])

    def assign(self, parts: Iterable[WorkUnit]) -> None:
        """Drop any unfinished work, and take up these parts."""
        for future in self._running:
            future.cancel()
        self._waiting, self._running = list(parts), {}

    @property
    def done(self) -> bool:
        """Whether nothing is left."""
        return not self._waiting and not self._running

    @property
    def fraction(self) -> float:
        """A guess at the share that is done."""
        return 1 - sum(part.share for part in self.rest())

    def rest(self) -> list[WorkUnit]:
        """All that is left to count. A task's parts are left until its result has arrived."""
        return self._waiting + [part for parts in self._running.values() for part in parts]

    def advance(self, seconds: float, limit: float) -> None:
        """Keep the executor supplied, and take in the results that arrive in that time."""
        self._submit()
        arrived = wait(self._running, seconds, FIRST_COMPLETED).done
        # If one task has failed, nothing may change, or the checkpoint would miss the others.
        outcomes: list[Outcome] = list(map(self._pool.result, arrived))
        for future, outcome in zip(arrived, outcomes, strict=True):
            bundle = self._running.pop(future)
            self.total += outcome.solutions
            self.nodes += outcome.nodes
            self._waiting += outcome.rest + [bundle[k] for k in outcome.untouched]

    def _submit(self) -> None:
        vacancies = TASKS_PER_WORKER * self._pool.workers() - len(self._running)
        parts = sorted(self._waiting, key=lambda part: -part.share)
        if vacancies > len(parts) > 0:  # There are too few to go around, so cut up the largest.
            include, exclude, share = parts.pop(0)
            matrix, left = self._job.matrix, self._job.deadline.left
            job = Job(matrix, Subproblem(include, exclude), left, engine=self._job.engine)
            pieces = split_evenly(job, vacancies - len(parts), self._job.round_seconds / 2)
            parts += [piece._replace(share=piece.share * share) for piece in pieces]
        # Tasks grow longer with the run: a short run shows progress, a long one wastes little.
        seconds = min(FIRST_TASK_SECONDS + self._job.deadline.seconds / 10, TASK_SECONDS)
        # Each task does its small parts first, which keeps the number of parts down.
        bundles = [parts[k::vacancies][::-1] for k in range(min(vacancies, len(parts)))]
        tasks = {self._pool.submit(count_awhile, b, seconds, *self._settings): b for b in bundles}
        self._running |= tasks
        self._waiting = [] if vacancies > 0 else parts
