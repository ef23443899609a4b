"""Does independent tasks on several threads, and hands back the results in order."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar

from dlx_sudoku.search.running.job import Deadline

Task = TypeVar("Task")
Result = TypeVar("Result")

TASK_SECONDS, FIRST_SIZE, LARGEST_SIZE = 0.02, 16, 16_384


class Pace:
    """How many things make a good task, judging by the latest one.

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
        """Time a task."""
        start = time.perf_counter()
        yield
        seconds = time.perf_counter() - start
        if seconds > 2 * TASK_SECONDS:
            self.size = max(1, int(things * TASK_SECONDS / seconds))
        elif seconds < TASK_SECONDS / 2:  # a short task may only have been the end of a batch
            self.size = max(self.size, min(4 * things, LARGEST_SIZE))


def in_order(
    work: Callable[[Task], Result], tasks: Iterable[Task], workers: int, deadline: Deadline
) -> Generator[Result, None, None]:
    """Like `map`, with only a few tasks in hand at a time.

    If the results are abandoned, the deadline is ended so that running tasks stop soon. An error
    in making a task is raised after the results before it.

    This does not use `concurrent.futures`, which takes as long to import as 100,000 easy puzzles
    take to solve.
    """
    if workers == 1:
        yield from map(work, tasks)
        return
    todo: SimpleQueue[tuple[Task, SimpleQueue[Any]] | None] = SimpleQueue()
    replies: deque[SimpleQueue[Any]] = deque()
    threads: list[threading.Thread] = []

    def serve() -> None:
        for task, reply in iter(todo.get, None):
            try:
                deadline.check()
                reply.put((work(task), None))
            except BaseException as error:
                reply.put((None, error))

    def oldest() -> Result:
        result: Result
        result, error = replies[0].get()  # left in the queue while it runs, to be stopped
        replies.popleft()
        if error is not None:
            raise error
        return result

    source = iter(tasks)
    try:
        while True:
            reply: SimpleQueue[Any] = SimpleQueue()
            try:
                todo.put((next(source), reply))
            except StopIteration:
                break
            except Exception as error:
                reply.put((None, error))
                replies.append(reply)
                break
            replies.append(reply)
            if len(threads) < workers:
                threads.append(threading.Thread(target=serve, daemon=True))
                threads[-1].start()
            while replies and (len(replies) > 3 * workers or not replies[0].empty()):
                yield oldest()
        while replies:
            yield oldest()
    finally:
        if replies:
            deadline.end()
        for _ in threads:
            todo.put(None)
        for thread in threads:
            thread.join()
