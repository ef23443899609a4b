"""Lets the rivals of backtracking second a count that finds nothing.

They cannot count many solutions, but they can list a few, or show that there are none. A count's
answer is the same whoever gives it, so here the turns may go by the clock.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dlx_sudoku.search.running.finder import MOST_LISTED
from dlx_sudoku.search.running.job import Job

if TYPE_CHECKING:
    from dlx_sudoku.search.running.rivals import Rivals

FIRST_SECONDS = 0.002  # for a count with a small limit, whose rounds then grow
HOPELESS_PACE = 1e-4  # of the whole count, each second; any slower, and it would take hours
SMALL_SHARE = 1 / 16  # of the time, for the rivals of a count that is not hopeless
VERY_FEW = 16  # Past so many solutions, a count without a small limit probably has very many.


class Seconding:
    """The rivals of one count.

    Attributes:
        answer: The number of solutions, or at least the limit, once the rivals know that.
    """

    def __init__(self, job: Job, limit: float) -> None:
        self._job, self._limit = job, limit
        self._rivals: Rivals[int] | None = None
        self._before: tuple[int, float, float] | None = None  # total, fraction, seconds
        self.answer: int | None = None

    @property
    def round_seconds(self) -> float:
        """How long the count should work before the rivals get a chance."""
        job = self._job
        if self._limit > MOST_LISTED:
            return job.round_seconds
        return min(job.round_seconds, max(FIRST_SECONDS, job.deadline.seconds / 4))

    @contextmanager
    def beside(self, total: int, fraction: float) -> Iterator[None]:
        """Work with the count's next round, if its last round left it at the same total."""
        job, before, now = self._job, self._before, self._job.deadline.seconds
        self._before = total, fraction, now
        if (
            before is None
            or total > min(before[0], MOST_LISTED)
            or not (rivals := self._willing_rivals())
        ):
            yield
            return
        is_hopeless = fraction - before[1] < HOPELESS_PACE * (now - before[2])
        is_suited = self._limit <= MOST_LISTED or (is_hopeless and len(rivals.found) < VERY_FEW)
        seconds = self.round_seconds * (1 if is_suited else SMALL_SHARE)
        wanted = self._limit if self._limit <= MOST_LISTED else VERY_FEW
        with rivals.working(seconds, max(wanted - len(rivals.found), 1), threaded=job.workers > 1):
            yield
        if rivals.done or len(rivals.found) >= self._limit:
            self.answer = len(rivals.found)

    def _willing_rivals(self) -> "Rivals[int] | None":
        if self._rivals is None:
            # Most counts end without them, and the bulk commands start sooner without the import.
            from dlx_sudoku.search.running.rivals import Rivals

            job = self._job
            self._rivals = Rivals(job.matrix, job.root, job.target, range(job.matrix.option_count))
        return (
            None if self._rivals.is_full or len(self._rivals.found) > MOST_LISTED else self._rivals
        )
