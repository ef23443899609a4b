"""One call's search: its subproblem, its engine, its clock, its memory and its progress."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

from dlx_sudoku.errors import InputError, SearchTimeout, whole_number
from dlx_sudoku.runtime.engine import Engine, new_search, target_for
from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.machine import available_cores, threads_that_fit
from dlx_sudoku.search.matrix import WHOLE, Matrix, Subproblem

if TYPE_CHECKING:
    from dlx_sudoku.runtime.progress import Progress

ROUND_SECONDS = 0.08  # between chances to report, save or stop
MAX_WORKERS = 1024
MEMO_BYTES = 512 * 2**20
STEP_SECONDS, PYTHON_STEP_SECONDS = 5e-9, 1.5e-7  # about what a step of work takes on each engine
NO_PROBLEM = Matrix(0, [0], [], [], [], [])

ProgressCallback = Callable[["Progress"], object]


class Settings(TypedDict, total=False):
    """The keywords that every search takes. `Problem` documents them."""

    timeout: float | None
    workers: int | None
    progress: ProgressCallback | None
    engine: Engine


def on_one_thread(settings: Settings) -> Settings:
    """The settings of a search that has one worker unless the caller asks for more."""
    return settings if settings.get("workers") is not None else {**settings, "workers": 1}


def thread_count(workers: int | None) -> int:
    """The number of threads to use: those asked for, or one for each core, as far as they fit."""
    if workers is None:
        return threads_that_fit(available_cores())
    if (wanted := whole_number(workers, "workers", 1)) > MAX_WORKERS:
        raise InputError(f"workers must be at most {MAX_WORKERS}, not {workers}")
    return threads_that_fit(wanted)


class Deadline:
    """The time that a call may take.

    Attributes:
        hint: Advice to add to the message when the time is up.
    """

    __slots__ = ("_paused_at", "_started", "_timeout", "hint")

    def __init__(self, timeout: float | None) -> None:
        if timeout is not None and not (hasattr(timeout, "__float__") and timeout >= 0):
            raise InputError(f"timeout must be a number of seconds from 0 up, not {timeout!r}")
        self._timeout = math.inf if timeout is None else float(timeout)
        self._started = time.perf_counter()
        self._paused_at: float | None = None
        self.hint = ""

    @property
    def seconds(self) -> float:
        """The time spent so far."""
        return (self._paused_at or time.perf_counter()) - self._started

    @property
    def left(self) -> float:
        """The time that is left, which may be infinite."""
        return max(self._timeout - self.seconds, 0)

    def restart(self) -> None:
        """Count from now."""
        self._started = time.perf_counter()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, while an iterator's consumer runs."""
        self._paused_at = time.perf_counter()
        try:
            yield
        finally:
            self._started += time.perf_counter() - self._paused_at
            self._paused_at = None

    def end(self) -> None:
        """Make every later check fail, so that other threads give up their work."""
        self._timeout = -math.inf

    def check(self, partial: Any = None, bound: Any = None) -> None:
        """Raise SearchTimeout if the time is up. The arguments say what is known so far."""
        if self.seconds >= self._timeout:
            raise SearchTimeout(f"out of time after {self._timeout:g} s{self.hint}", partial, bound)


class Job:
    """A subproblem to search, and the checked values of the keywords that all searches share.

    Args:
        timeout: Seconds, or a clock that the caller has started, if the job is one of its stages.

    Attributes:
        matrix: The problem in integers.
        root: The subproblem of the matrix that the job is about.
        engine: The name of the engine, as the caller gave it.
        target: The compiled kernels that it stands for, or None for the Python engine.
        deadline: The call's clock.
        memory: The bytes that all algorithms together may keep, beside the problem itself.
        executor: Where to count, if not in this process.
        algorithms: If it is set, portfolios run only the algorithms with these names or paths, and
            none has a head start. That is for tests and benchmarks.
    """

    memory = MEMO_BYTES
    executor: Any = None
    algorithms: Collection[str] | None = None
    _report: Callable[..., None] | None = None
    _fraction = _shared_out = 0.0  # the latest report, and the shares of the children so far
    _nodes = 0
    _owns_clock = True

    def __init__(
        self,
        timeout: "float | Deadline | None" = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
        matrix: Matrix = NO_PROBLEM,
        root: Subproblem = WHOLE,
    ) -> None:
        self.matrix = matrix
        self.root = root
        self.engine = engine
        self.target = target_for(engine)
        if workers is not None:  # Tiny searches ask for 1, and a check would add to their time.
            self.workers = 1 if type(workers) is int and workers == 1 else thread_count(workers)
        if isinstance(timeout, Deadline):
            self.deadline, self._owns_clock = timeout, False
        else:
            self.deadline = Deadline(timeout)
        self._idle_searches: list[Search] = []
        if progress is not None:
            self._report = _reporter(progress, self.deadline)

    @cached_property
    def workers(self) -> int:
        """How many threads may search. They cannot speed up the Python engine."""
        return thread_count(None) if self.target else 1

    def child(
        self,
        matrix: Matrix | None = None,
        root: Subproblem = WHOLE,
        *,
        share: float = 0,
        solutions: Callable[[int], int] = int,
    ) -> "Job":
        """A stage of this job, with the same clock, engine, threads and memory.

        Args:
            matrix: Another matrix, if the stage has one.
            root: The subproblem of that matrix, or of this job's.
            share: The stage's fraction of this job's progress, which follows that of the earlier
                children. With 0, it reports no progress.
            solutions: Turns its number of solutions into the one that this job reports.
        """
        child, start, nodes_before = Job.__new__(Job), self._shared_out, self._nodes
        vars(child).update(vars(self), root=root, _report=None, _owns_clock=False, executor=None)
        if matrix is not None and matrix is not self.matrix:
            child.matrix, child._idle_searches = matrix, []
        if share:

            def report(fraction: float, found: int, nodes: int, **more: Any) -> None:
                self.report(
                    start + share * fraction, solutions(found), nodes_before + nodes, **more
                )

            self._shared_out += share
            child._report = report if self._report else None
            child._fraction = child._shared_out = child._nodes = 0
        return child

    def begin(self) -> None:
        """Start the clock anew, for a lazy search that is first asked for a result only now."""
        if self._owns_clock:
            self.deadline.restart()

    @property
    def round_seconds(self) -> float:
        """How long to search before the next report."""
        return min(self.deadline.left, ROUND_SECONDS)

    @property
    def step_seconds(self) -> float:
        """About how long a step of work takes."""
        return STEP_SECONDS if self.target else PYTHON_STEP_SECONDS

    def report(self, fraction: float, solutions: int, nodes: int = 0, **more: Any) -> None:
        """Pass these fields of a `Progress` to the caller's `progress` function, if any."""
        if self._report:
            self._fraction = min(max(fraction, self._fraction), 1.0)
            self._nodes = max(nodes, self._nodes)
            self._report(self._fraction, solutions, self._nodes, **more)

    def take_search(self) -> Search:
        """A backtracking search of the matrix. One that was given back is quicker to start."""
        idle = self._idle_searches
        return idle.pop() if idle else new_search(self.matrix, self.target)

    def give_back(self, searches: list[Search]) -> None:
        """Keep searches that are no longer in use, for this job and its children on its matrix."""
        self._idle_searches += searches


def _reporter(progress: ProgressCallback, deadline: Deadline) -> Callable[..., None]:
    from dlx_sudoku.runtime.progress import Progress

    if not callable(progress):
        raise InputError(f"progress must be a function, not {progress!r}")

    def report(fraction: float, solutions: int, nodes: int, **more: Any) -> None:
        progress(Progress(fraction, solutions, nodes, deadline.seconds, **more))

    return report
