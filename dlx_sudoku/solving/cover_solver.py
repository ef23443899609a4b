"""The exact-cover search, which serves every layout and does all that the lanes cannot."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dlx_sudoku.search.algorithms.backtracking.listing import steps_per_branch
from dlx_sudoku.search.findings import MOST_LISTED, Listing
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.running.job import Deadline, Job
from dlx_sudoku.search.shares import SEARCHING
from dlx_sudoku.solving.lemmas import with_lemmas
from dlx_sudoku.solving.matrix import SudokuMatrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target


class CoverSolver:
    """The exact-cover search on one layout, for one thread and one subproblem at a time."""

    def __init__(self, matrix: SudokuMatrix, target: "Target | None", deadline: Deadline) -> None:
        matrix = with_lemmas(matrix)
        self._digits, self._area = matrix.digits, matrix.layout.area
        self._job = Job(deadline, 1, None, "native" if target else "python", matrix.matrix)
        self._branch_steps = steps_per_branch(matrix.matrix)
        self._listing = Listing(self._digits)
        self._portfolio = Portfolio(self._job, SEARCHING, self._listing)

    @property
    def gave_up(self) -> bool:
        """Whether the search of the present subproblem ended because its patience ran out."""
        return self._portfolio.gave_up

    def start(self, include: Sequence[int], exclude: Sequence[int] = ()) -> None:
        """Begin on the grids that hold all options of `include` and none of `exclude`."""
        self._portfolio.close()
        self._job.root, self._listing = Subproblem(include, exclude), Listing(self._digits)
        self._portfolio = Portfolio(self._job, SEARCHING, self._listing, repeatable=True)

    def next_grids(self, most: int, patience: int = 0) -> list[bytes]:
        """Up to `most` further solutions of the subproblem, or none if its search is over.

        Unless `patience` is 0, it gives up after the work of that many branches without a solution.
        """
        job, portfolio, area = self._job, self._portfolio, self._area
        self._listing.wanted, portfolio.patience = most, patience * self._branch_steps or math.inf
        while not portfolio.is_over:
            job.deadline.check()
            portfolio.advance(job.round_seconds)
        return [bytes(digits[:area]) for digits in self._listing.take()]

    def count(self, limit: int) -> int:
        """The number of solutions of the subproblem that was just started, up to a limit."""
        if limit > MOST_LISTED:
            from dlx_sudoku.search.questions.counting import count_solutions

            return count_solutions(self._job, limit)
        while (missing := limit - self._listing.found) and self.next_grids(missing):
            pass
        return self._listing.found
