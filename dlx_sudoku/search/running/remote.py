"""Counting on an executor: other processes, or a Dask cluster.

A task counts some parts for a short while, then returns its total and what it has left. Tasks
have no side effects, so one that is run twice does no harm: only the result that arrives counts.
"""

import math
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.search.matrix import WHOLE, Matrix, Part, Subproblem
from dlx_sudoku.search.running.counters import LocalCounter
from dlx_sudoku.search.running.forks import split_evenly
from dlx_sudoku.search.running.job import Job

FIRST_TASK_SECONDS, TASK_SECONDS = 0.25, 2.0
TASKS_PER_WORKER = 3  # so that none waits for the next task to arrive

Outcome = tuple[int, int, list[Part]]


def count_awhile(
    matrix: Matrix, parts: list[Part], seconds: float, engine: str, memo_bytes: int
) -> Outcome:
    """One task. Returns its solutions, its nodes, and what is left."""
    counter = LocalCounter(Job(matrix, WHOLE, workers=1, engine=engine), memo_bytes)
    counter.assign(parts)
    counter.advance(seconds, math.inf)
    return counter.total, counter.nodes, counter.rest()


class RemoteCounter:
    """A Counter whose work is done by tasks. As a context manager, it cancels them at the end."""

    def __init__(self, job: Job, executor: Any, engine: str, memo_bytes: int) -> None:
        self._workers = job.workers
        if hasattr(executor, "get_executor"):  # a Dask client
            self._workers = max(self._workers, sum(executor.nthreads().values()))
            executor = executor.get_executor(pure=False)
        if not hasattr(executor, "submit"):
            raise InputError(f"executor must be an Executor or a Dask client, not {executor!r}")
        self._executor: Executor = executor
        self._job = job
        self._settings = engine, memo_bytes
        self._waiting: list[Part] = []
        self._running: dict[Future[Outcome], list[Part]] = {}
        self.total = self.nodes = 0

    def __enter__(self) -> "RemoteCounter":
        return self

    def __exit__(self, *_: object) -> None:
        for future in self._running:
            future.cancel()

    def assign(self, parts: Iterable[Part]) -> None:
        """Take up these parts."""
        self._waiting = list(parts)

    @property
    def done(self) -> bool:
        """Whether nothing is left."""
        return not self._waiting and not self._running

    @property
    def fraction(self) -> float:
        """A guess at the share that is done."""
        return 1 - sum(part.share for part in self.rest())

    def rest(self) -> list[Part]:
        """All that is left to count. A task's parts are left until its result has arrived."""
        return self._waiting + [part for parts in self._running.values() for part in parts]

    def advance(self, seconds: float, limit: float) -> None:
        """Keep the executor supplied, and take in the results that arrive in that time."""
        self._submit()
        for future in wait(self._running, seconds, FIRST_COMPLETED).done:
            solutions, nodes, rest = future.result()
            self.total += solutions
            self.nodes += nodes
            self._waiting += rest
            del self._running[future]

    def _submit(self) -> None:
        vacancies = TASKS_PER_WORKER * self._workers - len(self._running)
        parts = sorted(self._waiting, key=lambda part: -part.share)
        if vacancies > len(parts) > 0:  # too few to go round, so cut up the largest
            include, exclude, share = parts.pop(0)
            job = Job(self._job.matrix, Subproblem(include, exclude), engine=self._settings[0])
            pieces = split_evenly(job, vacancies - len(parts))
            parts += [piece._replace(share=piece.share * share) for piece in pieces]
        # Tasks grow longer with the run: a short run shows progress, a long one wastes little.
        seconds = min(FIRST_TASK_SECONDS + self._job.deadline.seconds / 10, TASK_SECONDS)
        for k in range(min(vacancies, len(parts))):
            bundle = parts[k::vacancies][::-1]  # the small parts first, to keep their number down
            task = self._executor.submit(
                count_awhile, self._job.matrix, bundle, seconds, *self._settings
            )
            self._running[task] = bundle
        self._waiting = [] if vacancies > 0 else parts
