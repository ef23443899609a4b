"""Finds which options some solution holds, by looking for solutions that hold new ones.

If an item is covered exactly once, one search with its known options excluded either finds another
or refutes all the rest. So there is one fruitless search for such an item, and not one for each of
its options. Any option that is left is included in a search of its own.
"""

from collections.abc import Generator, Iterable
from typing import Any

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Subproblem, WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import FINDING
from dlx_sudoku.search.tally import Tally

FEW_SOLUTIONS = 200  # With fewer than this, one search lists them all, and so refutes the rest.


class Probing(Algorithm):
    """Answers `possible` with just enough solutions to hold every possible option."""

    findings: Tally[Any]
    is_general = True
    nodes = 0

    def __init__(self, job: Job, findings: Tally[Any]) -> None:
        super().__init__(job, findings)
        self.answer = findings.question.of_solutions([])
        self._numbers = tuple(range(job.matrix.option_count))
        self._possible, self._refuted = set[int](), set(job.root.exclude)

    @property
    def fraction(self) -> float:
        return (len(self._possible) + len(self._refuted)) / (self.job.matrix.option_count + 1)

    @property
    def distance(self) -> float:
        return 1 - self.fraction

    def rest(self) -> list[WorkUnit]:
        """The whole subproblem, since any of its solutions may still be needed."""
        return self.findings.units

    def work(self) -> Work:
        matrix, possible, refuted = self.job.matrix, self._possible, self._refuted
        if (yield from self._search(wanted=FEW_SOLUTIONS)):
            for holders, low, high in zip(matrix.holders(), matrix.low, matrix.high, strict=False):
                while low == high == 1 and (undecided := set(holders) - possible - refuted):
                    if not (yield from self._search(exclude=possible.intersection(holders))):
                        refuted |= undecided - possible
            for option in self._numbers:
                if option not in possible and option not in refuted:
                    yield from self._search(include=[option])
                    refuted |= {option} - possible
        self.findings.settle(self.answer)

    def _search(
        self, include: Iterable[int] = (), exclude: Iterable[int] = (), wanted: int = 1
    ) -> Generator[None, None, bool]:
        """Record the options of some solutions, and return whether there may be more."""
        job, tally, listing = self.job, self.findings, Listing(self._numbers, wanted)
        trial = Subproblem([*job.root.include, *include], [*self._refuted, *exclude])
        portfolio = Portfolio(job.child(root=trial), FINDING, listing, repeatable=job.workers == 1)
        yield from portfolio.run_within(self)
        self.nodes = max(self.nodes, portfolio.nodes)  # The trials reuse their searches.
        # Only which options occur matters, so the new ones are posted as if they were a solution.
        new = set[int]().union(*listing.fresh) - self._possible
        self._possible |= new
        solutions = [[tally.options[option] for option in new]] if listing.fresh else []
        self.answer = tally.question.either(self.answer, tally.question.of_solutions(solutions))
        tally.post(self)
        return not listing.complete
