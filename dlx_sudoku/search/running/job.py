"""One call's search: its problem, its engine, its clock and its progress reports."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from dlx_sudoku.errors import InputError, SearchTimeout, whole_number
from dlx_sudoku.search.engine import target_for
from dlx_sudoku.search.matrix import WHOLE, Matrix, Subproblem
from dlx_sudoku.search.running.machine import available_cores, threads_that_fit

if TYPE_CHECKING:
    from dlx_sudoku.search.running.progress import Progress

ROUND_SECONDS = 0.08  # between chances to report, save or stop
MAX_WORKERS = 1024

ProgressCallback = Callable[["Progress"], object]


def thread_count(workers: int | None) -> int:
    """The number of threads to use: those asked for, or one for each core, as far as they fit."""
    if workers is None:
        return threads_that_fit(available_cores())
    if (wanted := whole_number(workers, "workers", 1)) > MAX_WORKERS:
        raise InputError(f"workers must be at most {MAX_WORKERS}, not {workers}")
    return threads_that_fit(wanted)


class Deadline:
    """The time that a call may take."""

    __slots__ = ("_paused_at", "_started", "_timeout")

    def __init__(self, timeout: float | None) -> None:
        if timeout is not None and not (hasattr(timeout, "__float__") and timeout >= 0):
            raise InputError(f"timeout must be a number of seconds from 0 up, not {timeout!r}")
        self._timeout = math.inf if timeout is None else float(timeout)
        self._started = time.monotonic()
        self._paused_at: float | None = None

    @property
    def seconds(self) -> float:
        """The time spent so far."""
        return (self._paused_at or time.monotonic()) - self._started

    @property
    def left(self) -> float:
        """The time that is left, which may be infinite."""
        return max(self._timeout - self.seconds, 0)

    def restart(self) -> None:
        """Count from now: a lazy search begins when it is first asked for a result."""
        self._started = time.monotonic()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, while an iterator's consumer runs."""
        self._paused_at = time.monotonic()
        try:
            yield
        finally:
            self._started += time.monotonic() - self._paused_at
            self._paused_at = None

    def end(self) -> None:
        """Make every later check fail, so that other threads give up their work."""
        self._timeout = -math.inf

    def check(self, partial: Any = None) -> None:
        """Raise SearchTimeout if the time is up. `partial` is what has been found so far."""
        if self.seconds >= self._timeout:
            raise SearchTimeout(f"out of time after {self._timeout:g} s", partial)


class Job:
    """The keywords that all searches share, checked and ready for use.

    Attributes:
        matrix: The problem in integers.
        root: The subproblem of the matrix that the call is about.
        engine: The name of the engine, as the caller gave it.
        target: The compiled kernels that it stands for, or None for the Python engine.
        workers: How many threads may search.
        deadline: The call's clock.
    """

    __slots__ = (
        "_fraction",
        "_progress",
        "deadline",
        "engine",
        "matrix",
        "root",
        "target",
        "workers",
    )

    def __init__(
        self,
        matrix: Matrix,
        root: Subproblem,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
    ) -> None:
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {progress!r}")
        self.matrix = matrix
        self.root = root
        self.engine = engine
        self.target = target_for(engine)
        # Threads cannot speed up the Python engine, so it uses them only on request. Tiny searches
        # ask for one thread, and checking that number would be a good part of their time.
        alone = not self.target if workers is None else type(workers) is int and workers == 1
        self.workers = 1 if alone else thread_count(workers)
        self.deadline = Deadline(timeout)
        self._progress = progress
        self._fraction = 0.0

    @property
    def round_seconds(self) -> float:
        """How long to search before the next report."""
        return min(self.deadline.left, ROUND_SECONDS)

    def report(self, fraction: float, solutions: int, nodes: int) -> None:
        """Pass these figures to the caller's `progress` function, if there is one."""
        if self._progress is not None:
            from dlx_sudoku.search.running.progress import Progress

            self._fraction = min(max(fraction, self._fraction), 1.0)
            self._progress(Progress(self._fraction, solutions, nodes, self.deadline.seconds))


def job_for(job: Job, matrix: Matrix, progress: ProgressCallback | None = None) -> Job:
    """A job on another matrix, with this one's engine, threads and clock."""
    other = Job(matrix, WHOLE, None, job.workers, progress, job.engine)
    other.deadline = job.deadline
    return other
