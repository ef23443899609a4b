"""Lists the solutions of a subproblem, by backtracking and by its rivals in turn.

Backtracking goes first, and goes on alone for as long as it keeps finding solutions. After each of
its turns that finds none, the rivals get one, and the turns grow. A solution that both find is
listed once. After many solutions the rivals stop, since they must remember every one.

With one worker, turns are measured in branches and steps, and never by the clock. So the solutions
come in the same order on every run and engine. With several, the rivals have a thread of their own.
"""

import math
import time
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Generic

from dlx_sudoku.search.engine import new_search
from dlx_sudoku.search.interface import NO_LIMIT, Label, Search
from dlx_sudoku.search.matrix import Matrix, Subproblem, WorkUnit
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.threads import SearchThreads

if TYPE_CHECKING:
    from _dlx_sudoku import Target

    from dlx_sudoku.search.running.rivals import Rivals

MOST_LISTED = 1000  # If backtracking has listed more solutions than this, it needs no help.
OPENING = 1000  # Backtracking's first turn has at least so many branches, on any problem.
OPENING_STEPS = 1_000_000  # Where branches are cheap, it has as many as cost this much.
CHEAPEST_BRANCH, DEAREST_BRANCH = 16, 2000  # in steps of the learning search
KERNEL_ITEMS = 256  # With no more primary items, the core's kernels do most of the backtracking.
TURN_GROWTH = 4  # A turn adds a quarter to all the work so far.


def steps_per_branch(matrix: Matrix) -> int:
    """What a branch of backtracking is charged, which sets its share of the time.

    The true cost differs from engine to engine, and so must not set the turns. In the core it is
    about two steps for every five items and colors. A small problem is charged just that, for half
    of the time. On a larger one learning usually wins, so backtracking gets about a quarter.
    """
    size = matrix.item_count + max(matrix.colors, default=0)
    steps = size * 2 // 5 if len(matrix.low) <= KERNEL_ITEMS else size
    return min(max(steps, CHEAPEST_BRANCH), DEAREST_BRANCH)


class Finder(Generic[Label]):
    """Lists solutions on one thread, as tuples of labels. No two may have the same labels.

    Attributes:
        done: Whether it has listed all solutions of the subproblem, or has given up.
        gave_up: Whether it is done because its patience ran out.
        patience: It gives up once backtracking has taken so many branches without a solution.
    """

    _rivals: "Rivals[Label] | None" = None
    _rival_nodes = 0
    patience = NO_LIMIT

    def __init__(
        self,
        matrix: Matrix,
        target: "Target | None",
        labels: tuple[Label, ...],
        search: Search | None = None,
    ) -> None:
        self._matrix, self._target, self._labels = matrix, target, labels
        self._search = search or new_search(matrix, target)
        self._branch_steps = steps_per_branch(matrix)
        self._opening = len(matrix.low) + max(OPENING, OPENING_STEPS // self._branch_steps)

    def start(self, include: Sequence[int], exclude: Sequence[int]) -> None:
        """Drop the present subproblem and begin this one."""
        self._reset(include, exclude)
        self._search.start(include, exclude)
        self._pause_at = self._opening

    def _reset(self, include: Sequence[int], exclude: Sequence[int]) -> None:
        if self._rivals:
            self._rival_nodes += self._rivals.learner.decisions
            self._rivals = None
        self._root = include, exclude
        self._listed: list[tuple[Label, ...]] = []  # by backtracking, up to just over MOST_LISTED
        self.done = self.gave_up = self._fruitful = False
        self._fruitless_since = self._quanta = self._turn_end = self._steps = 0

    @property
    def disproved(self) -> bool:
        """Whether a proof by counting has shown that there is no solution."""
        return self._rivals is not None and self._rivals.disproved

    @property
    def proof_quanta(self) -> int:
        """How much work has gone into looking for a proof by counting."""
        return self._rivals.proof_quanta if self._rivals else 0

    @property
    def fraction(self) -> float:
        """A guess at the share of the work that is done."""
        return 1 - self._search.remaining

    @property
    def nodes(self) -> int:
        """How many times an option has been chosen, in all subproblems."""
        learning = self._rivals.learner.decisions if self._rivals else 0
        return self._backtracking_nodes() + self._rival_nodes + learning

    def advance(self, seconds: float, enough: int) -> list[tuple[Label, ...]]:
        """Work for about so long at most, and return the next solutions: `enough` at most."""
        if self._rivals and self._quanta < self._turn_end:
            return self._rivals_turn(self._rivals, seconds)
        search = self._search
        search.pause_at = min(self._pause_at, self._fruitless_since + self.patience, NO_LIMIT)
        found = search.enumerate(self._labels, seconds, enough, math.inf)
        if found:
            found = self._unlisted(found)
        self.done = search.done
        if search.paused:
            self._end_turn()
        return found

    def _backtracking_nodes(self) -> int:
        return self._search.nodes

    def _unlisted(self, found: list[tuple[Label, ...]]) -> list[tuple[Label, ...]]:
        """Take note of backtracking's solutions, and drop those that the rivals had before."""
        self._fruitful = True
        if len(self._listed) <= MOST_LISTED:
            self._listed += found
        if self._rivals and (early := self._rivals.found):
            return [solution for solution in found if solution not in early]
        return found

    def _willing_rivals(self) -> "Rivals[Label] | None":
        """The rivals, unless there have been too many solutions for them."""
        if len(self._listed) > MOST_LISTED or (self._rivals and self._rivals.is_full):
            return None
        if self._rivals is None:
            # Most searches end without them, and the bulk commands start sooner without the import.
            from dlx_sudoku.search.running.rivals import Rivals

            root = Subproblem(*self._root)
            self._rivals = Rivals(self._matrix, root, self._target, self._labels, self._listed)
        return self._rivals

    def _end_turn(self) -> None:
        """Decide what follows a turn of backtracking."""
        search = self._search
        if self._fruitful:
            self._fruitful, self._fruitless_since = False, search.branches
            # Each pause costs a little, so these turns grow too.
            self._pause_at = search.branches + max(self._opening, search.branches // TURN_GROWTH)
        elif search.branches - self._fruitless_since >= self.patience:
            self.done = self.gave_up = True
        elif self._willing_rivals():
            self._turn_end = self._quanta + 4 + self._quanta // TURN_GROWTH
        else:
            self._pause_at = NO_LIMIT

    def _rivals_turn(self, rivals: "Rivals[Label]", seconds: float) -> list[tuple[Label, ...]]:
        end = time.monotonic() + seconds
        while True:
            found = rivals.work()
            self.done = rivals.done
            self._quanta += 1
            self._fruitless_since = self._search.branches if found else self._fruitless_since
            if rivals.is_full:
                self._turn_end = self._quanta
            if self._quanta == self._turn_end:
                before, self._steps = self._steps, rivals.learner.steps
                self._pause_at += 1 + (self._steps - before) // self._branch_steps
            if found or self.done or self._quanta == self._turn_end or time.monotonic() >= end:
                return found


class SharedFinder(Finder[Label]):
    """A Finder with several threads. It has no patience, and may return more than `enough`."""

    def __init__(self, job: Job, labels: tuple[Label, ...]) -> None:
        self._matrix, self._target, self._labels = job.matrix, job.target, labels
        self._crew = SearchThreads(partial(new_search, job.matrix, job.target), job.workers)

    def start(self, include: Sequence[int], exclude: Sequence[int]) -> None:
        """Drop the present subproblem and begin this one."""
        self._reset(include, exclude)
        self._crew.assign([WorkUnit(include, exclude)])
        self._fruitful = True

    @property
    def fraction(self) -> float:
        """A guess at the share of the work that is done."""
        return self._crew.fraction

    def advance(self, seconds: float, enough: int) -> list[tuple[Label, ...]]:
        """Do one round, which ends early with about `enough` solutions."""
        found: list[tuple[Label, ...]] = []
        rivals = None if self._fruitful else self._willing_rivals()
        with rivals.working(seconds, enough, threaded=True) if rivals else nullcontext() as turn:

            def step(search: Search, seconds: float) -> bool:
                wanted = max(enough - len(found), 1)
                found.extend(search.enumerate(self._labels, seconds, wanted, math.inf))
                return len(found) >= enough or (turn is not None and turn.over)

            self._crew.work(step, seconds)
        self.done, self._fruitful = self._crew.done or bool(rivals and rivals.done), False
        return (self._unlisted(found) if found else []) + (turn.found if turn else [])

    def _backtracking_nodes(self) -> int:
        return self._crew.nodes


def new_finder(job: Job, labels: tuple[Label, ...], search: Search | None = None) -> Finder[Label]:
    """A Finder with as many threads as the job has, begun on the job's subproblem.

    It may take over a search of the job's matrix, to save making another.
    """
    alone = job.workers == 1
    finder = Finder(job.matrix, job.target, labels, search) if alone else SharedFinder(job, labels)
    finder.start(*job.root)
    return finder
