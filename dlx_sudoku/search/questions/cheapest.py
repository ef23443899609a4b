"""The cheapest solutions, by branch and bound.

A search skips whatever must cost more than a *ceiling*, and its work grows steeply with that. So
the first *pass* has its ceiling at the lower bound, and each later one goes only so much higher
that it dwarfs all before it. The first pass that finds enough solutions gives the answer.

The passes before it find nothing, so they take turns with guesses (see `guessing`). Those cap the
ceiling, and they are the partial answer on a timeout. Turns are counted in branches and not in
time, so one thread gives the same answer on every run.
"""

import math
from collections.abc import Sequence
from itertools import chain

from dlx_sudoku.errors import SearchTimeout
from dlx_sudoku.search.engine import new_search
from dlx_sudoku.search.interface import Label, Search
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.questions.best_solutions import SLACK, BestSolutions
from dlx_sudoku.search.questions.costs import Cost
from dlx_sudoku.search.questions.neighborhoods import Guesser
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.threads import SearchThreads

MOST_PRICINGS = 12  # tries at a better lower bound, before the first pass
FIRST_STEP = 0.001  # from the first ceiling to the second, as a share of the range of the costs
PASS_GROWTH = 12  # A pass is meant to take so many times the work of the one before.
TRIFLING_NODES = 100  # The work of a shorter pass says nothing about that of the next.
TURN_BRANCHES = 2000  # for a pass between guesses, besides one for each primary item
FIRST_GAPS = 2, 4, 8, 16  # The first guesses go so many times as far above the bound as the pass.


def cheapest_solutions(
    job: Job, labels: tuple[Label, ...], costs: Sequence[Cost], k: int
) -> list[tuple[Label, ...]]:
    """The k cheapest solutions, cheapest first."""
    ranking = BestSolutions(costs, min(len(labels), sum(job.matrix.high)), k)

    def result() -> list[tuple[Label, ...]]:
        return [tuple(labels[option] for option in solution) for _, solution in ranking.best]

    try:
        if k:
            Passes(job, ranking).run()
    except SearchTimeout as error:
        error.partial = result()
        raise
    return result()


class Passes:
    """Fills a ranking with the cheapest solutions, by passes under ever higher ceilings."""

    def __init__(self, job: Job, ranking: BestSolutions) -> None:
        self._job, self._ranking = job, ranking
        self._searches: list[Search] = []
        self._guesser: Guesser | None = None
        self._turn_is_over = False
        # No solution costs more than all the options of positive cost together.
        self._dearest = math.fsum(cost for cost in ranking.costs if cost > 0) * (1 + SLACK) + 1
        self._bound = self._ceiling = -math.inf
        spread = max(ranking.costs, default=0) - min(ranking.costs, default=0)
        self._step = max(FIRST_STEP * spread, 1)  # from one ceiling to the next

    def run(self) -> None:
        """Search until the ranking is final, or raise SearchTimeout."""
        first = self._new_search()
        Guesser(self._job, self._ranking, first, self._check_in).dive()
        self._bound = self._lower_bound(first)
        if self._bound <= self._last_ceiling:
            self._ceiling = math.ceil(self._bound - SLACK) + SLACK
            searches = chain([first], iter(self._new_search, None))
            crew, work = SearchThreads(searches.__next__, self._job.workers), 0
            while True:
                nodes_before = crew.nodes
                if self._do_pass(crew):
                    break
                earlier_work, work = work, crew.nodes - nodes_before
                self._raise_ceiling(work / max(earlier_work, TRIFLING_NODES))
        self._job.report(1, self._ranking.seen, self._nodes)

    @property
    def _last_ceiling(self) -> float:
        """A ceiling that is high enough for a pass to be the last."""
        return min(self._ranking.ceiling, self._dearest)

    @property
    def _nodes(self) -> int:
        return sum(search.nodes for search in self._searches)

    def _new_search(self) -> Search:
        job = self._job
        self._searches.append(new_search(job.matrix, job.target, self._ranking.costs))
        return self._searches[-1]

    def _lower_bound(self, search: Search) -> float:
        """A lower bound on all costs. The search keeps the prices that it has found on the way."""
        best = -math.inf
        for _ in range(MOST_PRICINGS):
            search.start(*self._job.root)
            before, best = best, max(best, search.lower_bound())
            if best > self._last_ceiling or best - before < 0.1:
                break
            self._check_in()
        return best

    def _do_pass(self, crew: SearchThreads) -> bool:
        """Search everything under the present ceiling. Return whether the ranking is final."""
        crew.assign([WorkUnit(*self._job.root)])
        while True:
            self._turn_is_over = False
            crew.work(self._step_pass, self._job.round_seconds)
            if crew.done and self._ceiling >= self._last_ceiling:
                return True
            passes_left = max(self._last_ceiling - self._ceiling, 0) / self._step
            self._check_in(crew.fraction * PASS_GROWTH**-passes_left)
            if crew.done:
                return False
            if self._turn_is_over and not self._guess():
                return True

    def _step_pass(self, search: Search, seconds: float) -> bool:
        turn = TURN_BRANCHES + len(self._job.matrix.low)
        search.pause_at = (search.branches // turn + 1) * turn
        self._ranking.collect(search, seconds, self._ceiling)
        if search.paused:
            self._turn_is_over = True
        return search.paused

    def _raise_ceiling(self, growth: float) -> None:
        """Take the step that should multiply the work by PASS_GROWTH, or twice the last at most."""
        self._step = max(self._step * math.log(PASS_GROWTH, max(growth, PASS_GROWTH**0.5)), 1)
        self._ceiling += round(self._step)
        if self._ceiling + self._step / 2 > self._last_ceiling:
            self._ceiling = self._last_ceiling

    def _guess(self) -> bool:
        """Give the guesses a turn. Return False if they have listed every solution there is."""
        if self._guesser is None:
            self._lower_bound(search := self._new_search())
            self._guesser = Guesser(self._job, self._ranking, search, self._check_in)
            for times in FIRST_GAPS:
                ceiling = self._bound + times * max(self._ceiling - self._bound, self._step)
                if ceiling < self._last_ceiling:
                    self._guesser.guess(ceiling)
            if not self._guesser.fill():
                return False
        self._guesser.improve()
        return True

    def _check_in(self, fraction: float = 0) -> None:
        self._job.report(fraction, self._ranking.seen, self._nodes)
        self._job.deadline.check()
