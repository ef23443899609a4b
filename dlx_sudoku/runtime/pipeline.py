"""Does independent tasks on several threads, and hands back the results in order."""

import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from dlx_sudoku.runtime.job import Deadline

Task = TypeVar("Task")
Result = TypeVar("Result")
_Reply = SimpleQueue[tuple[Any, BaseException | None]]  # It gets a task's result, or its error.

TASK_SECONDS = 0.02  # A task should take about this long.
FIRST_SIZE, LARGEST_SIZE = 16, 16_384  # These count the things in a task.
TASKS_PER_THREAD = 3  # With tasks to spare, no thread is idle while one slow task is awaited.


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
            yield (span := slice(start, start + self.size))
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
    # A ThreadPoolExecutor takes 13 ms to import, and Python waits for its tasks on exit. A program
    # that left an iterator unfinished would then wait for a count that may never end.
    threads: list[threading.Thread] = []
    todo: SimpleQueue[tuple[Task, _Reply] | None] = SimpleQueue()
    pending: deque[_Reply] = deque()  # The replies that have not been taken, oldest first.

    def serve() -> None:
        for task, reply in iter(todo.get, None):
            try:
                deadline.check()
                reply.put((work(task), None))
            except BaseException as error:
                reply.put((None, error))

    def results(leave: int) -> Iterator[Result]:
        """Yield the results that are ready, and wait for more while over `leave` are pending."""
        while pending and (len(pending) > leave or not pending[0].empty()):
            try:  # On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
                result, error = pending[0].get(timeout=0.1)
            except Empty:
                continue
            pending.popleft()  # If Ctrl-C comes during the wait, `stop` must see this task.
            if error is not None:
                close()
                pending.clear()
                raise error
            yield result

    def stop() -> None:
        if pending:
            deadline.end()
        for _ in threads:
            todo.put(None)
        for thread in threads:
            thread.join()

    # This also runs at exit, while the threads can still end.
    close = weakref.finalize(todo, stop)
    try:
        for task in tasks:
            if workers > 1 and len(threads) < workers:
                with suppress(RuntimeError):  # The system may have no room for another thread.
                    (thread := threading.Thread(target=serve, daemon=True)).start()
                    threads.append(thread)
            if threads:
                pending.append(SimpleQueue())
                todo.put((task, pending[-1]))
                yield from results(leave=TASKS_PER_THREAD * workers)
            else:
                yield work(task)
        yield from results(leave=0)
    except Exception:  # If a task could not be made, those before it are still pending.
        yield from results(leave=0)
        raise
    finally:
        close()
