"""Chooses between the search and the sweep, by letting them take turns at the same count.

Nothing short of trying tells which is quicker, and either can be quicker by any factor. So the
search begins, and its pace gives a forecast of the time that it needs. The sweep may spend a small
share of that time, and gets nearly all the time if its own forecast is the shorter. The first to
finish gives the answer. The clock decides only who works, and never what the answer is.
"""

import math
import time
from collections import deque
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.running.counters import MEMO_BYTES, Counter, SearchCounter
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.sweeping import SavedState, SweepCounter

HEAD_START_SECONDS = 0.001  # The search's first turn, in which most counts end.
TRIAL_SHARE = 0.04  # of the search's whole time, for a sweep that does not look better
FAVORITES_LEAD = 32  # A sweep that looks better gets so many times as long as the search.
PLANNING_LEAD = 2  # The first plan, before which nothing is known, may take so many times as long.
LIMIT_IN_REACH = 10**9  # The search may well reach a lower limit, so it keeps half of the time.
MEMO_SHARE = 4  # The search's memo gets one byte in so many, and the sweep the rest.


class _Mark(NamedTuple):
    """How far the search had come after so many seconds of its own."""

    seconds: float
    fraction: float


class Race:
    """A Counter that is a search and a sweep.

    Its total and its rest are those of the *leader*, which is the one that has counted more. The
    *favorite* is the one with the shorter forecast.

    Args:
        job: The matrix, and how to work on it.
        memo_bytes: The memory for both together. With 0, there is only a search without a memo.
        remote: A counter to use in place of a search in this process.
        horizon: How long the race will last at most, if another will finish the count.
    """

    def __init__(
        self,
        job: Job,
        memo_bytes: int = MEMO_BYTES,
        remote: Counter | None = None,
        horizon: float = math.inf,
    ) -> None:
        self._job, self._horizon = job, horizon
        self._search = remote or SearchCounter(job, memo_bytes // MEMO_SHARE)
        self._lead = 1 if remote else FAVORITES_LEAD  # A cluster must be kept supplied.
        self._sweep_bytes = memo_bytes - memo_bytes // MEMO_SHARE
        self._sweep: SweepCounter | None = None
        self._leader: Counter = self._search
        self.total = self._other_nodes = 0
        self._limit = math.inf

    def assign(self, parts: Iterable[WorkUnit]) -> None:
        """Take up these parts."""
        self._parts, self._total_before = list(parts), self.total
        self._search.total = self.total
        self._search.assign(self._parts)
        self._drop_sweep()
        # The first mark is the latest one from the first half of the search's time.
        self._marks = deque([_Mark(0, self._search.fraction)])
        self._may_sweep = self._sweep_bytes > 0

    def rest(self) -> list[WorkUnit]:
        """All that is left to count."""
        return self._leader.rest()

    @property
    def done(self) -> bool:
        """Whether nothing is left."""
        return self._leader.done

    @property
    def is_swept(self) -> bool:
        """Whether the sweep has finished the count."""
        return self._sweep is not None and self._sweep.done

    @property
    def fraction(self) -> float:
        """A guess at the share that is done."""
        return (self._sweep if self._sweep and self._sweep_is_favorite() else self._leader).fraction

    @property
    def nodes(self) -> int:
        """How many times the search has chosen an option, or the sweep has tried one."""
        return self._search.nodes + self._other_nodes + (self._sweep.nodes if self._sweep else 0)

    def advance(self, seconds: float, limit: float) -> None:
        """Count for about so long, or until the total reaches the limit."""
        end, self._limit = time.monotonic() + seconds, limit
        if limit < LIMIT_IN_REACH:
            self._lead = 1
        while True:
            if self._sweep and (turn := self._sweeps_turn(self._sweep)):
                self._sweep.advance(min(turn, seconds), limit)
            else:
                self._run_search(seconds)
            if self._sweep:
                self._leader = max(self._search, self._sweep, key=attrgetter("done", "total"))
            self.total, seconds = self._leader.total, end - time.monotonic()
            if seconds <= 0 or self.done or self.total >= limit or not self._may_sweep:
                return
            self._sweep = self._sweep or self._new_sweep(self._parts, self._total_before)

    def wind_up(self) -> None:
        """End a task's race. A sweep cannot be handed on, so a favorite is cut in two."""
        sweep = self._sweep if self._sweep_is_favorite() and not self.done else None
        if sweep and (sweep.finished_share or sweep.branch()):
            self._leader, self.total = sweep, sweep.total

    def forecast(self) -> float:
        """A guess at the seconds that it still needs."""
        return min(self._search_forecast(), self._sweep.forecast() if self._sweep else math.inf)

    def notes(self) -> SavedState:
        """The sweep's state, for a checkpoint. A layer is large, so a sweep on trial keeps none."""
        if self._sweep is None or self.done:
            return {}
        return {
            "sweep": self._sweep.notes(with_work=2 * self._sweep.seconds >= self._search_seconds)
        }

    def restore(self, notes: SavedState) -> None:
        """Go on from a checkpoint of the job's whole problem, whose parts have been assigned.

        Without notes the sweep starts over, since the whole is no harder to sweep than one part.
        """
        if self._may_sweep and self._parts:
            self._sweep = self._new_sweep([WorkUnit(*self._job.root)], 0)
            if "sweep" in notes:
                self._sweep.restore(notes["sweep"])

    def _new_sweep(self, parts: list[WorkUnit], total: int) -> SweepCounter:
        sweep = SweepCounter(self._job, self._sweep_bytes, Race)
        sweep.total = total
        sweep.assign(parts)
        return sweep

    def _drop_sweep(self) -> None:
        self._other_nodes += self._sweep.nodes if self._sweep else 0
        self._sweep, self._leader, self._may_sweep = None, self._search, False

    def _run_search(self, seconds: float) -> None:
        if self._may_sweep:  # Its turns grow, so that its forecast is heard early but not often.
            seconds = min(seconds, max(self._search_seconds / 4, HEAD_START_SECONDS))
        began = time.monotonic()
        self._search.advance(seconds, self._limit)
        if self._may_sweep and not self._search.done:
            spent = self._search_seconds + max(time.monotonic() - began, 1e-9)
            self._marks.append(_Mark(spent, self._search.fraction))
            while self._marks[1].seconds <= spent / 2:
                self._marks.popleft()

    @property
    def _search_seconds(self) -> float:
        return self._marks[-1].seconds

    def _search_forecast(self) -> float:
        """The seconds that the search still needs, at its pace in the latter half of its time."""
        then, now = self._marks[0], self._marks[-1]
        gained = max(now.fraction - then.fraction, 1e-18)  # Less would be lost in rounding.
        to_the_end = (now.seconds - then.seconds) * (1 - now.fraction) / gained
        # With a limit, the search may end at any moment, even if it has found nothing so far.
        found = min(self._search.total - self._total_before, 1e30) + 0.1
        return min(to_the_end, now.seconds * min(self._limit, 1e60) / found)

    def _sweep_is_favorite(self) -> bool:
        return self._sweep is not None and self._sweep.forecast() < self._search_forecast()

    def _sweeps_turn(self, sweep: SweepCounter) -> float:
        """How long the sweep may work now. It is dropped if it has branched and does not gain."""
        spent = self._search_seconds
        if self._sweep_is_favorite():
            allowed = self._lead * spent
        else:
            # An early forecast can be far too long, so the time spent weighs more.
            likely = math.cbrt(spent**2 * (spent + self._search_forecast()))
            allowed = TRIAL_SHARE * min(likely, self._horizon)
            if sweep.has_branched and sweep.seconds > allowed and self._leader is not sweep:
                self._drop_sweep()
                return 0
            allowed = min(allowed, spent * (1 if sweep.seconds else min(self._lead, PLANNING_LEAD)))
        turn = allowed - sweep.seconds
        return turn if turn > sweep.pause else 0
