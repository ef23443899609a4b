"""Threads that share one search.

Work goes in rounds. Within a round, a thread that runs out of work gets some from a busy one.
Between rounds no thread exists and every search stands still. So the caller can report, save or
walk away at that point, and there is nothing to shut down.
"""

import threading
import time
from collections.abc import Callable, Iterable

from dlx_sudoku.search.engines.interface import PartTuple, Search
from dlx_sudoku.search.matrix import Part
from dlx_sudoku.search.running.trails import parts_of

SLICE_SECONDS = 0.001  # between a thread's looks at the others

Step = Callable[[Search, float], bool]
"""Advances a search for at most so many seconds. Returns True to end the round early."""


class Crew:
    """Up to `size` searches, and the parts that none of them has begun."""

    def __init__(self, new_search: Callable[[], Search], size: int) -> None:
        self._new_search = new_search
        self._size = size
        self._searches: dict[int, Search] = {}  # by thread; made when it first gets work
        self._shares: dict[int, float] = {}  # of the part in hand, for each busy thread
        self._waiting: list[Part] = []
        self._changed = threading.Condition()
        self._warm = self._over = False
        self._round_end = 0.0

    def assign(self, parts: Iterable[Part]) -> None:
        """Drop any unfinished work, and take up these parts."""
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
        busy = sum(share * self._searches[k].remaining for k, share in self._shares.items())
        return 1 - busy - sum(part.share for part in self._waiting)

    @property
    def nodes(self) -> int:
        """How many times any search has chosen an option."""
        return sum(search.nodes for search in self._searches.values())

    def rest(self) -> list[Part]:
        """All that is left to count."""
        begun = (parts_of(self._searches[k].rest(), share) for k, share in self._shares.items())
        return [part for parts in begun for part in parts] + self._waiting[::-1]

    def work(self, step: Step, seconds: float) -> None:
        """Do one round. The first is short and on the calling thread: most searches end there."""
        helpers = self._size - 1 if self._warm else 0
        if not self._warm and self._size > 1:
            seconds = min(seconds, SLICE_SECONDS)
        self._warm, self._over = True, False
        self._round_end = time.monotonic() + seconds
        failures: list[BaseException] = []
        threads: list[threading.Thread] = []
        try:
            for k in range(1, helpers + 1):
                thread = threading.Thread(target=self._help, args=(k, step, failures))
                thread.start()
                threads.append(thread)
            self._run(0, step)
        finally:
            self._end_round()
            for thread in threads:
                thread.join()
        if failures:
            raise failures[0]

    def _help(self, k: int, step: Step, failures: list[BaseException]) -> None:
        try:
            self._run(k, step)
        except BaseException as failure:
            failures.append(failure)
        self._end_round()

    def _run(self, k: int, step: Step) -> None:
        while k in self._shares or self._begin_part(k):
            search = self._searches[k]
            enough = step(search, SLICE_SECONDS)
            if search.done:
                with self._changed:
                    del self._shares[k]
            elif len(self._shares) < self._size and not self._waiting:
                with self._changed:
                    self._waiting += self._scaled(k, search.share())
                    self._changed.notify_all()
            if enough or self._over or time.monotonic() >= self._round_end:
                return

    def _begin_part(self, k: int) -> bool:
        """Wait for a part and start it. Return False if the round ends first."""
        with self._changed:
            while self._shares and not self._waiting and not self._over:
                self._changed.wait()
            if self._over or not self._waiting:
                return False
            part = self._waiting.pop()
            self._shares[k] = part.share
        if k not in self._searches:
            self._searches[k] = self._new_search()
        self._searches[k].start(part.include, part.exclude)
        return True

    def _end_round(self) -> None:
        with self._changed:
            self._over = True
            self._changed.notify_all()

    def _scaled(self, k: int, parts: list[PartTuple]) -> list[Part]:
        return [
            Part(include, exclude, share * self._shares[k]) for include, exclude, share in parts
        ]
