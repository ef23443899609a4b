"""The exact-cover search, for every layout and task that the lanes cannot handle.

Making a puzzle takes thousands of searches of a few microseconds each, which is less than it takes
to make a portfolio. So each search is first tried by plain backtracking, and only a search that
turns out to be long starts over in a portfolio.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.sudoku_model.solvers.lemmas import with_lemmas
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix

SHORT_SEARCH = 2000  # in branches
LARGEST_LISTING = 1000  # Up to this limit, listing the solutions is as quick as counting them.


class CoverSolver:
    """The exact-cover search on one layout, for one thread.

    Attributes:
        gave_up: Whether the latest call of `grids` ended because its patience ran out.
    """

    gave_up = False

    def __init__(self, matrix: SudokuMatrix, job: Job) -> None:
        matrix = with_lemmas(matrix)
        self._digits, self._area = matrix.digits, matrix.layout.area
        self._job = Job(job.deadline, 1, None, job.engine, matrix.matrix)
        self._search = self._job.take_search()

    def grids(
        self, include: Sequence[int], exclude: Sequence[int] = (), limit: int = 1, patience: int = 0
    ) -> Iterator[bytes]:
        """Yield up to `limit` grids that hold all options of `include` and none of `exclude`.

        Unless `patience` is 0, it gives up after the work of that many branches without a solution.
        """
        self._job.deadline.check()
        search, most = self._search, min(limit, LARGEST_LISTING)
        search.start(include, exclude)
        search.pause_at = min(patience or SHORT_SEARCH, SHORT_SEARCH)
        found = search.enumerate(self._digits, math.inf, most, math.inf)
        is_over = search.done or len(found) >= limit
        self.gave_up = not (is_over or found) and 0 < patience <= SHORT_SEARCH
        for digits in found:
            yield bytes(digits[: self._area])
        if not (is_over or self.gave_up):
            every = self._by_portfolio(Subproblem(include, exclude), limit, patience)
            others = filterfalse(set(found).__contains__, every)
            for _, digits in zip(range(len(found), limit), others, strict=False):
                yield bytes(digits[: self._area])

    def count(self, include: Sequence[int], exclude: Sequence[int], limit: int) -> int:
        """Return the number of such grids, up to a limit."""
        if limit <= LARGEST_LISTING:
            return len(list(self.grids(include, exclude, limit)))
        from dlx_sudoku.search.questions.counting import count_solutions

        return count_solutions(self._job.child(root=Subproblem(include, exclude)), limit)

    def _by_portfolio(
        self, root: Subproblem, limit: int, patience: int
    ) -> Iterator[tuple[int, ...]]:
        from dlx_sudoku.search.algorithms.backtracking.listing import steps_per_branch
        from dlx_sudoku.search.findings import Listing
        from dlx_sudoku.search.portfolio import Portfolio
        from dlx_sudoku.search.shares import SEARCHING

        job, listing = self._job.child(root=root), Listing(self._digits)
        with Portfolio(job, SEARCHING, listing, repeatable=True) as portfolio:
            portfolio.patience = patience * steps_per_branch(job.matrix) or math.inf
            while not portfolio.is_over:
                listing.wanted = min(limit - listing.found, LARGEST_LISTING)
                portfolio.do_round()
                yield from listing.take()
            self.gave_up = portfolio.gave_up
