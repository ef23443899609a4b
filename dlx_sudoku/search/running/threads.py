"""Threads that share one search.

Work goes in rounds. Within a round, a thread that runs out of work gets some from a busy one.
Between rounds no thread exists and every search stands still. So the caller can report, save or
walk away at that point, and there is nothing to shut down.
"""

import threading
import time
from collections.abc import Callable, Iterable

from dlx_sudoku.search.interface import Search
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.running.open_paths import parts_of

SLICE_SECONDS = 0.001  # between a thread's looks at the others

Step = Callable[[Search, float], bool]
"""Advances a search for at most so many seconds. Returns True to end the round early."""


class SearchThreads:
    """Up to `size` searches, and the parts that none of them has begun.

    A search belongs to a thread only for one round. So if the system refuses to start a thread,
    the other threads take over its search.
    """

    def __init__(self, new_search: Callable[[], Search], size: int) -> None:
        self._new_search = new_search
        self._size = size
        self._searches: list[Search] = []  # They are made when there is work for them.
        self._shares: dict[Search, float] = {}  # for each busy search, the share of its part
        self._unattended: list[Search] = []  # the busy searches that no thread has taken up
        self._waiting: list[WorkUnit] = []
        self._changed = threading.Condition()
        self._warm = self._over = False
        self._round_end = 0.0
        self._helping = 0  # how many threads are at work, besides the calling one

    def assign(self, parts: Iterable[WorkUnit]) -> None:
        """Drop any unfinished work, and take up these parts, in this order."""
        self._shares.clear()
        self._waiting = list(parts)[::-1]
        self._warm = False

    @property
    def done(self) -> bool:
        """Whether all parts are finished."""
        return not self._shares and not self._waiting

    @property
    def fraction(self) -> float:
        """A guess at the share of the whole search that is done."""
        busy = sum(share * search.remaining for search, share in self._shares.items())
        return 1 - busy - sum(part.share for part in self._waiting)

    @property
    def nodes(self) -> int:
        """How many times any search has chosen an option."""
        return sum(search.nodes for search in self._searches)

    def rest(self) -> list[WorkUnit]:
        """All that is left to count."""
        begun = (parts_of(search.rest(), share) for search, share in self._shares.items())
        return [part for parts in begun for part in parts] + self._waiting[::-1]

    def work(self, step: Step, seconds: float) -> None:
        """Do one round. The first is short and on the calling thread: most searches end there."""
        helpers = self._size - 1 if self._warm else 0
        if not self._warm and self._size > 1:
            seconds = min(seconds, SLICE_SECONDS)
        self._warm, self._over = True, False
        self._round_end = time.monotonic() + seconds
        self._unattended = list(self._shares)
        failures: list[BaseException] = []
        threads: list[threading.Thread] = []
        try:
            for _ in range(helpers):
                thread = threading.Thread(target=self._help, args=(step, failures))
                try:
                    thread.start()
                except RuntimeError:  # The system has no room for another thread.
                    self._size = len(threads) + 1
                    break
                threads.append(thread)
            self._run(step)
        finally:
            try:
                self._recall_helpers()
            finally:  # Ctrl-C may have cut that short, and Python aborts if it ends before they do.
                self._recall_helpers()
            for thread in threads:
                thread.join()
        if failures:
            raise failures[0]

    def _help(self, step: Step, failures: list[BaseException]) -> None:
        with self._changed:
            self._helping += 1
        try:
            self._run(step)
        except BaseException as failure:
            failures.append(failure)
        with self._changed:
            self._helping -= 1
            self._over = True
            self._changed.notify_all()

    def _run(self, step: Step) -> None:
        search = None
        while search := search or self._take_work():
            enough = step(search, SLICE_SECONDS)
            if search.done:
                with self._changed:
                    del self._shares[search]
                search = None
            elif len(self._shares) < self._size and not self._waiting:
                with self._changed:
                    whole = self._shares[search]
                    self._waiting += (
                        WorkUnit(i, e, share * whole) for i, e, share in search.share()
                    )
                    self._changed.notify_all()
            if enough or self._over or time.monotonic() >= self._round_end:
                return

    def _take_work(self) -> Search | None:
        """Wait for a search to go on with, or a part to start. Return None if the round ends."""
        with self._changed:
            while self._shares and not (self._unattended or self._waiting or self._over):
                self._changed.wait()
            if self._over or not (self._unattended or self._waiting):
                return None
            if self._unattended:
                return self._unattended.pop()
            if len(self._searches) == len(self._shares):
                self._searches.append(self._new_search())
            search = next(search for search in self._searches if search not in self._shares)
            part = self._waiting.pop()
            self._shares[search] = part.share
        search.start(part.include, part.exclude)
        return search

    def _recall_helpers(self) -> None:
        """End the round, and wait until no other thread is searching."""
        with self._changed:
            self._over = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._helping)
