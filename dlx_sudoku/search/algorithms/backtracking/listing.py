"""Backtracking as an algorithm that lists solutions."""

import math

from dlx_sudoku.runtime.interface import NO_LIMIT, Search
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import Algorithm, Budget
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Matrix, WorkUnit

DEAREST_BRANCH = 2000  # in steps, unless the options are large
HIDDEN_PER_STEP = 16  # entries or words, counted as at the root, where they are most
KERNEL_ITEMS = 256  # With at most this many primary items, kernels do most of the backtracking.


def steps_per_branch(matrix: Matrix) -> int:
    """What a branch is charged, which sets backtracking's share of a repeatable portfolio.

    The true cost differs from engine to engine, and so must not set the turns. In the core it is
    about two steps for every five items and colors. A small problem is charged that, which gives
    backtracking half of the time. On a larger one learning usually wins, so a branch is charged
    more, and backtracking gets about a quarter.
    """
    size, entries = matrix.item_count + matrix.color_count, len(matrix.items)
    if len(matrix.low) <= KERNEL_ITEMS:
        return min(1 + size * 2 // 5, DEAREST_BRANCH)
    # A large option clashes with many, which the core hides entry by entry, or else 64 at a time.
    length = entries // max(matrix.option_count, 1)
    hiding = min(length**2 * entries // size, matrix.option_count * size // 64)
    return max(min(size, DEAREST_BRANCH), hiding // HIDDEN_PER_STEP)


class Lister(Algorithm):
    """Lists the solutions. With one worker, it lists them in the same order on every engine."""

    findings: Listing
    is_general = True

    def __init__(self, job: Job, findings: Listing) -> None:
        self.job, self.findings, self._branch_steps = job, findings, steps_per_branch(job.matrix)
        if job.workers == 1:
            self._threads, self._searches = None, [job.take_search()]
            self._searches[0].start(*job.root)
        else:
            from dlx_sudoku.runtime.threads import SearchThreads

            self._threads = SearchThreads(job.take_search, job.workers)
            self._threads.assign([WorkUnit(*job.root)])
            self._searches = self._threads.searches

    @property
    def fraction(self) -> float:
        return self._threads.fraction if self._threads else 1 - self._searches[0].remaining

    @property
    def nodes(self) -> int:
        return sum(search.nodes for search in self._searches)

    def advance(self, budget: Budget) -> None:
        self.budget = budget
        if self._threads:
            self._threads.work(self._list, budget.seconds, budget.threads)
            self.done = self._threads.done
        else:
            search, branches = self._searches[0], budget.steps / self._branch_steps
            free = len(self.job.matrix.low)  # Even with no wrong choice, it may need this many.
            search.pause_at = free + math.ceil(branches) if branches < NO_LIMIT else NO_LIMIT
            self._list(search, budget.seconds)
            self.done = search.done
            if self.done or search.paused:  # Anywhere else, the clock may have stopped it.
                self.steps = max(search.branches - free, 0) * self._branch_steps
        if self.done:
            self.findings.finish()

    def _list(self, search: Search, seconds: float) -> bool:
        listing = self.findings
        wanted = max(listing.wanted - len(listing.fresh), 1)
        if solutions := search.enumerate(listing.labels, seconds, wanted, math.inf):
            listing.extend(solutions)
            self.is_productive = True
        return self._threads is not None and self.budget.is_over

    def close(self) -> None:
        self.job.give_back(self._searches)
