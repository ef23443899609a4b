"""The exact-cover search, for every layout and task that the vector solver cannot handle.

Making a puzzle takes thousands of searches of a few microseconds each, which is less than it takes
to make a portfolio. So each search begins as bare backtracking, and a portfolio takes that over if
it goes on for long.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dlx_sudoku.runtime.job import ROUND_SECONDS, Deadline, Job
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.sudoku_model.solvers.lemmas import with_lemmas
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

    from dlx_sudoku.search.findings import Listing
    from dlx_sudoku.search.portfolio import Portfolio

BARE_BRANCHES = 500  # This is within the head start that backtracking has in any portfolio.
LARGEST_LISTING = 1000  # Up to this limit, listing the solutions is as quick as counting them.


class CoverSolver:
    """The exact-cover search on one layout, for one thread and one subproblem at a time."""

    def __init__(self, matrix: SudokuMatrix, target: "Target | None", deadline: Deadline) -> None:
        matrix = with_lemmas(matrix)
        self._digits, self._area = matrix.digits, matrix.layout.area
        self._job = Job(deadline, 1, None, "native" if target else "python", matrix.matrix)
        self._search = self._job.take_search()
        self._long: tuple[Portfolio, Listing] | None = None

    @property
    def gave_up(self) -> bool:
        """Whether the search of the present subproblem ended because its patience ran out."""
        return self._long is not None and self._long[0].gave_up

    def start(self, include: Sequence[int], exclude: Sequence[int] = ()) -> None:
        """Begin on the grids that hold all options of `include` and none of `exclude`."""
        if self._long:
            self._long[0].close()
            self._long, self._search = None, self._job.take_search()
        self._subproblem, self._listed = (include, exclude), list[tuple[int, ...]]()
        self._search.start(include, exclude)

    def next_grids(self, most: int, patience: int = 0) -> list[bytes]:
        """Up to `most` further solutions of the subproblem, or none if its search is over.

        Unless `patience` is 0, it gives up after the work of that many branches without a solution.
        """
        search, area = self._search, self._area
        while not self._long:
            self._job.deadline.check()
            search.pause_at = min(patience or BARE_BRANCHES, BARE_BRANCHES)
            self._listed += (found := search.enumerate(self._digits, ROUND_SECONDS, most, math.inf))
            if found or search.done:
                return [bytes(digits[:area]) for digits in found]
            if search.paused:
                break
        return [bytes(digits[:area]) for digits in self._from_portfolio(most, patience)]

    def count(self, limit: int) -> int:
        """The number of solutions of the subproblem that was just started, up to a limit."""
        if limit > LARGEST_LISTING:
            from dlx_sudoku.search.questions.counting import count_solutions

            return count_solutions(self._job.child(root=Subproblem(*self._subproblem)), limit)
        total = 0
        while total < limit and (found := self.next_grids(limit - total)):
            total += len(found)
        return total

    def _from_portfolio(self, most: int, patience: int) -> list[tuple[int, ...]]:
        from dlx_sudoku.search.algorithms.backtracking.listing import steps_per_branch
        from dlx_sudoku.search.findings import Listing
        from dlx_sudoku.search.portfolio import Portfolio
        from dlx_sudoku.search.shares import SEARCHING

        if not self._long:
            listing = Listing(self._digits, begun=self._search)
            listing.extend(self._listed)
            listing.take()
            job = self._job.child(root=Subproblem(*self._subproblem))
            self._long = Portfolio(job, SEARCHING, listing, repeatable=True), listing
        (portfolio, listing), job = self._long, self._job
        listing.wanted, portfolio.patience = (
            most,
            patience * steps_per_branch(job.matrix) or math.inf,
        )
        while not portfolio.is_over:
            job.deadline.check()
            portfolio.advance(job.round_seconds)
        return listing.take()
