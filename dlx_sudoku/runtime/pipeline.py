"""Does independent tasks on several threads, and hands back the results in order."""

import atexit
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from dlx_sudoku.runtime.job import Deadline

Task = TypeVar("Task")
Result = TypeVar("Result")

TASK_SECONDS = 0.02  # how long a task should take
FIRST_SIZE, LARGEST_SIZE = 16, 16_384  # the things in a task
TASKS_PER_THREAD = 3  # begun or waiting, so that no thread is idle behind one slow task


class Pace:
    """Chooses how many things to put in a task, from the time that the latest task took.

    Puzzles differ a millionfold in effort. A task should be long enough to hide its overhead, and
    short enough that every thread has some to the end.
    """

    def __init__(self) -> None:
        self.size = FIRST_SIZE

    def spans(self, total: int) -> Iterator[slice]:
        """Cut a range into tasks, each of the size that is right when it is asked for."""
        start = 0
        while start < total:
            span = slice(start, start + self.size)
            yield span
            start = span.stop

    @contextmanager
    def timing(self, things: int) -> Iterator[None]:
        """Time a task of this many things, and adjust the size of the next ones."""
        start = time.perf_counter()
        yield
        seconds = time.perf_counter() - start
        if seconds > 2 * TASK_SECONDS:
            self.size = max(1, int(things * TASK_SECONDS / seconds))
        elif seconds < TASK_SECONDS / 2:  # A short task may only have been the end of a batch.
            self.size = max(self.size, min(4 * things, LARGEST_SIZE))


def in_order(
    work: Callable[[Task], Result], tasks: Iterable[Task], workers: int, deadline: Deadline
) -> Generator[Result, None, None]:
    """Like `map`, on several threads, with only a few tasks in hand at a time.

    If the results are abandoned, the deadline is ended so that running tasks stop soon. An error
    in making a task is raised after the results of the tasks before it.
    """
    if workers == 1:
        yield from map(work, tasks)
        return
    pool, source = _Pool(work, workers, deadline), iter(tasks)
    try:
        while True:
            try:
                task = next(source)
            except StopIteration:
                break
            except Exception:
                yield from pool.results(leave=0)
                raise
            pool.submit(task)
            yield from pool.results(leave=TASKS_PER_THREAD * workers)
        yield from pool.results(leave=0)
    finally:
        pool.close()


class _Pool(Generic[Task, Result]):
    """Threads that do tasks, and the tasks whose results have not been taken, oldest first.

    This is not a `ThreadPoolExecutor`, for two reasons. Importing that was measured at 8 to 12 ms,
    as long as 50,000 easy puzzles take to solve. And Python joins its threads on exit, so a
    program that left an iterator unfinished would wait for a count that may never end.
    """

    def __init__(self, work: Callable[[Task], Result], size: int, deadline: Deadline) -> None:
        self._work, self._size, self._deadline = work, size, deadline
        self._start_afresh()
        _open_pools.add(self)

    def _start_afresh(self) -> None:
        self._process = os.getpid()
        self._threads: list[threading.Thread] = []
        # Each task goes with a queue of its own, which gets its result or its error.
        self._todo: SimpleQueue[tuple[Task, SimpleQueue[Any]] | None] = SimpleQueue()
        self._pending: deque[tuple[Task, SimpleQueue[Any]]] = deque()

    def _recover_from_fork(self) -> None:
        """A forked child has none of the threads, so it starts the pending tasks again."""
        if self._process != os.getpid():
            pending = self._pending
            self._start_afresh()
            for task, _ in pending:
                self.submit(task)

    def submit(self, task: Task) -> None:
        """Queue a task, and start one more thread if there is room for it."""
        self._recover_from_fork()
        self._pending.append((task, SimpleQueue()))
        self._todo.put(self._pending[-1])
        if len(self._threads) < self._size:
            thread = threading.Thread(target=self._serve, daemon=True)
            try:
                thread.start()
            except RuntimeError:  # The system has no more threads, so make do with those here.
                self._size = len(self._threads)
            else:
                self._threads.append(thread)
        if not self._threads:
            self._todo.put(None)
            self._serve()

    def results(self, leave: int) -> Iterator[Result]:
        """Yield the results that are ready, and wait for more while over `leave` are pending."""
        while self._pending and (len(self._pending) > leave or not self._pending[0][1].empty()):
            self._recover_from_fork()
            result, error = self._pending[0][1].get()
            self._pending.popleft()  # only now, so that `close` stops a task that was waited for
            if error is not None:
                raise error
            yield result

    def close(self) -> None:
        """Stop any unfinished tasks, and wait for the threads to end."""
        if self._pending:
            self._deadline.end()
        for _ in self._threads:
            self._todo.put(None)
        for thread in self._threads:
            thread.join()
        _open_pools.discard(self)

    def _serve(self) -> None:
        for task, reply in iter(self._todo.get, None):
            try:
                self._deadline.check()
                reply.put((self._work(task), None))
            except BaseException as error:
                reply.put((None, error))


_open_pools: set[_Pool[Any, Any]] = set()


@atexit.register
def _close_pools() -> None:
    """Later in Python's shutdown the threads can no longer end, and joining them might hang."""
    for pool in list(_open_pools):
        pool.close()
