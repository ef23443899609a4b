"""Threads that share one search.

Work goes in rounds. Within a round, a thread that runs out of work gets some from a busy one.
Between rounds no thread exists and every search is paused. So the caller can report, save or
abandon the work at that point, and there is nothing to shut down.
"""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.open_paths import units_of
from dlx_sudoku.search.matrix import WorkUnit

SLICE_SECONDS = 0.001  # A thread searches for this long before it checks for idle threads.

Step = Callable[[Search, float], bool]
"""Advances a search for at most this many seconds. Returns True to end the round early."""


def run_together(works: Sequence[Callable[[], None]], stop: Callable[[], None]) -> None:
    """Do the first work on this thread, and each of the others on a thread, if one starts.

    When the first ends or any fails, `stop` must make the others end soon. They have all ended
    when this returns or raises, even if Ctrl-C comes while it starts or awaits a thread.
    """
    failures: list[BaseException] = []
    threads: list[threading.Thread] = []
    # Each work holds a lock while it runs, since a `join` that was interrupted cannot be repeated.
    locks, is_over = [threading.Lock() for _ in works[1:]], False

    def guarded(work: Callable[[], None], lock: threading.Lock) -> None:
        with lock:
            try:
                if not is_over:
                    work()
            except BaseException as failure:
                failures.append(failure)
                stop()

    def finish() -> None:
        nonlocal is_over
        is_over = True
        stop()
        for lock in locks:
            with lock:
                pass

    try:
        with suppress(RuntimeError):  # The system may have no room for another thread.
            for pair in zip(works[1:], locks, strict=True):
                (thread := threading.Thread(target=guarded, args=pair)).start()
                threads.append(thread)
        works[0]()
        finish()
    except BaseException:
        finish()
        raise
    finally:
        for thread in threads:
            thread.join()
    if failures:
        raise failures[0]


class SearchThreads:
    """Up to `size` searches, and the work units that none of them has begun.

    A search belongs to a thread only for one round. So if the system refuses to start a thread,
    the other threads take over its search.
    """

    def __init__(self, new_search: Callable[[], Search], size: int) -> None:
        self._new_search = new_search
        self._size = self._threads = size
        self.searches: list[Search] = []  # They are made when there is work for them.
        self._shares: dict[Search, float] = {}  # Each busy search has this fraction of the work.
        self._unattended: list[Search] = []  # No thread has taken up these busy searches.
        self._waiting: list[WorkUnit] = []
        self._changed = threading.Condition()
        self._has_begun = self._over = False
        self._round_end = 0.0

    def assign(self, units: Iterable[WorkUnit]) -> None:
        """Drop any unfinished work, and take up these units, in this order."""
        self._shares.clear()
        self._waiting = list(units)[::-1]
        self._has_begun = False

    @property
    def done(self) -> bool:
        """Whether all units are finished."""
        return not self._shares and not self._waiting

    @property
    def fraction(self) -> float:
        """A guess at the share of the whole search that is done."""
        busy = sum(share * search.remaining for search, share in self._shares.items())
        return 1 - busy - sum(unit.share for unit in self._waiting)

    @property
    def nodes(self) -> int:
        """How many times any search has chosen an option."""
        return sum(search.nodes for search in self.searches)

    def rest(self) -> list[WorkUnit]:
        """All that is left to count."""
        begun = (units_of(search.rest(), share) for search, share in self._shares.items())
        return [unit for units in begun for unit in units] + self._waiting[::-1]

    def work(self, step: Step, seconds: float, threads: int | None = None) -> None:
        """Do one round. The first is short and on the calling thread: most searches end there."""
        self._threads = threads or self._size
        helpers = self._threads - 1 if self._has_begun else 0
        if helpers < self._threads - 1:
            seconds = min(seconds, SLICE_SECONDS)
        self._has_begun, self._over = True, False
        self._round_end = time.perf_counter() + seconds
        self._unattended = list(self._shares)
        run_together([partial(self._run, step)] * (1 + helpers), self._end_round)

    def _run(self, step: Step) -> None:
        search = None
        while search := search or self._take_work():
            enough = step(search, SLICE_SECONDS)
            if search.done:
                with self._changed:
                    del self._shares[search]
                search = None
            elif len(self._shares) < self._threads and not self._waiting:
                with self._changed:
                    whole, given = self._shares[search], search.share()
                    self._waiting += (WorkUnit(i, e, share * whole) for i, e, share in given)
                    self._changed.notify_all()
            if enough or self._over or time.perf_counter() >= self._round_end:
                break
        self._end_round()

    def _take_work(self) -> Search | None:
        """Wait for a search to go on with, or a unit to start. Return None if the round ends."""
        with self._changed:
            while self._shares and not (self._unattended or self._waiting or self._over):
                self._changed.wait(1)  # Ctrl-C may have cut `_end_round` short.
            if self._over or not (self._unattended or self._waiting):
                return None
            if self._unattended:
                return self._unattended.pop()
            if len(self.searches) == len(self._shares):
                self.searches.append(self._new_search())
            search = next(search for search in self.searches if search not in self._shares)
            unit = self._waiting.pop()
            self._shares[search] = unit.share
        search.start(unit.include, unit.exclude)
        return search

    def _end_round(self) -> None:
        self._over = True
        with self._changed:
            self._changed.notify_all()
