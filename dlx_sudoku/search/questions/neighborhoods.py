"""Short searches for solutions that are cheap, with no claim that they are the cheapest."""

import math
import random
from collections.abc import Callable, Sequence

from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.interface import Search
from dlx_sudoku.search.questions.best_solutions import BestSolutions
from dlx_sudoku.search.questions.listing import finder
from dlx_sudoku.search.running.job import Job

GUESS_BRANCHES = 250  # for one guess, besides one for every four primary items
PATIENCE = 4  # So many fruitless guesses in a row end a streak, or add a turn to the next wait.
LONGEST_WAIT = 8  # in turns


class Guesser:
    """Puts guesses into a ranking.

    Args:
        job: The problem and its clock.
        ranking: Where the solutions go.
        search: A search with the ranking's costs.
        check_in: It is called between slices of work, to report progress and to stop in time.
    """

    def __init__(
        self, job: Job, ranking: BestSolutions, search: Search, check_in: Callable[[], None]
    ) -> None:
        self._job, self._ranking, self._search, self._check_in = job, ranking, search, check_in
        self._rng = random.Random(0)
        self._freed = 0.5  # the share of a solution's options that a guess may replace
        self._failures = self._wait = 0

    def dive(self) -> None:
        """Fill the ranking with the first solutions at hand, if that is quick."""
        self._start(())
        while self._ranking.vacancies and self._go_on(math.inf):
            pass

    def guess(self, ceiling: float, kept: Sequence[int] = ()) -> None:
        """Search for a short while under a ceiling, among the solutions that hold `kept`."""
        self._start(kept)
        while self._go_on(ceiling):
            pass

    def fill(self) -> bool:
        """Fill the ranking with any solutions. Return False if there are too few for that.

        Learning and proofs by counting take part here, so it answers where backtracking cannot.
        """
        if self._ranking.vacancies:
            listing = Listing(self._ranking.positions)
            with finder(self._job, listing) as portfolio:
                while self._ranking.vacancies and not listing.complete:
                    listing.wanted = min(self._ranking.vacancies, GUESS_BRANCHES)
                    portfolio.advance(self._job.round_seconds)
                    for solution in listing.take():
                        self._ranking.offer(solution)
                    self._check_in()
        return not self._ranking.vacancies

    def improve(self) -> None:
        """Take a turn at improving a full ranking. The longer that fails, the more turns it skips.

        Each guess keeps a random part of a good solution and searches for the rest again, which
        is known as large neighborhood search.
        """
        self._wait -= 1
        tries = int(self._wait < 0)
        while tries:
            ceiling, (_, solution) = self._ranking.ceiling, self._rng.choice(self._ranking.best)
            self.guess(ceiling, self._rng.sample(solution, int((1 - self._freed) * len(solution))))
            # It aims at the largest neighborhood that one guess can search to the end.
            self._freed = min(self._freed * (0.9 if self._search.paused else 1.2), 1)
            if self._ranking.ceiling < ceiling:
                tries, self._failures = PATIENCE, 0
            elif self._search.paused or self._freed == 1:
                tries, self._failures = tries - 1, self._failures + 1
            self._check_in()
            self._wait = min(self._failures // PATIENCE, LONGEST_WAIT)

    def _start(self, kept: Sequence[int]) -> None:
        include, exclude = self._job.root
        self._search.start(list(dict.fromkeys([*include, *kept])), exclude)
        self._search.pause_at = GUESS_BRANCHES + len(self._job.matrix.low) // 4

    def _go_on(self, ceiling: float) -> bool:
        self._ranking.collect(self._search, self._job.round_seconds, ceiling)
        if self._search.done or self._search.paused:
            return False
        self._check_in()
        return True
