"""The general search, which serves every layout and does all that the lanes cannot."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dlx_sudoku.search.engine import new_search
from dlx_sudoku.search.interface import NO_LIMIT
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.running.finder import MOST_LISTED, Finder
from dlx_sudoku.search.running.job import ROUND_SECONDS, Deadline
from dlx_sudoku.solving.lemmas import with_lemmas
from dlx_sudoku.solving.matrix import SudokuMatrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target


class CoverSolver:
    """The exact-cover search on one layout, for one thread and one subproblem at a time."""

    def __init__(self, rules: SudokuMatrix, target: "Target | None", deadline: Deadline) -> None:
        self.rules = rules = with_lemmas(rules)
        self._finder = Finder(rules.matrix, target, rules.digits)
        self._target = target
        self._deadline = deadline

    @property
    def gave_up(self) -> bool:
        """Whether the search of the present subproblem ended because its patience ran out."""
        return self._finder.gave_up

    def start(self, include: Sequence[int], exclude: Sequence[int] = ()) -> None:
        """Begin on the grids that hold all options of `include` and none of `exclude`."""
        self._subproblem = Subproblem(include, exclude)
        self._finder.start(include, exclude)

    def next_grids(self, most: int, patience: int = 0) -> list[bytes]:
        """Up to `most` further solutions of the subproblem, or none if its search is over.

        Unless `patience` is 0, the search gives up after so many branches without a solution.
        """
        area, finder = self.rules.layout.area, self._finder
        finder.patience = patience or NO_LIMIT
        while not finder.done:
            if found := finder.advance(self._next_round(), most):
                return [bytes(digits[:area]) for digits in found]
        return []

    def count(self, limit: int) -> int:
        """The number of solutions of the subproblem that was just started, up to a limit."""
        # Listing has the help of the learning search, but counting is quicker for many solutions.
        total, few = 0, min(limit, MOST_LISTED)
        while total < few and (found := self.next_grids(few - total)):
            total += len(found)
        if total < MOST_LISTED or total == limit:
            return total
        search, total = new_search(self.rules.matrix, self._target), 0
        search.start(*self._subproblem)
        while not search.done and total < limit:
            total += search.count(self._next_round(), min(limit - total, NO_LIMIT))
        return min(total, limit)

    def _next_round(self) -> float:
        """The seconds to search for before looking at the clock again."""
        self._deadline.check()
        return min(self._deadline.left, ROUND_SECONDS)
