"""Counts the solutions by the total of their options' amounts."""

import math
import operator
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.search.algorithms.sweep.passes import Sweep
from dlx_sudoku.search.naming import Naming
from dlx_sudoku.search.questions.counting import answer_to
from dlx_sudoku.search.tally import Options, Question

LISTED_AT_ONCE = 4096

Totals = Counter[int]


def read_amounts(naming: Naming, amounts: Mapping[Any, int] | None) -> list[int]:
    """Check a mapping from label to amount, and return the amount of each option."""
    if amounts is None:
        return [int(k not in naming.helpers) for k in range(len(naming.labels))]
    by_option = [0] * len(naming.labels)
    for position, amount in naming.by_position(amounts, "amounts", "integer"):
        try:
            by_option[position] = operator.index(amount)
        except TypeError:
            label = naming.labels[position]
            message = f"the amount of option {label!r} must be an integer, not {amount!r}"
            raise InputError(message) from None
    return by_option


def count_by_total(job: Job, amounts: list[int]) -> dict[int, int]:
    """Return the number of solutions with each total, in order of total."""
    return dict(sorted(answer_to(_ByTotal(amounts, job.deadline), job).items()))


class _ByTotal(Question[Totals]):
    def __init__(self, amounts: list[int], deadline: Deadline) -> None:
        self._amounts, self._deadline = amounts, deadline
        self._latest: tuple[Options, tuple[int, ...]] = (), ()

    def amounts(self, options: Options) -> tuple[int, ...]:
        latest = self._latest  # A search asks for the same ones every millisecond.
        if latest[0] is not options:
            latest = self._latest = options, tuple(map(self._amounts.__getitem__, options))
        return latest[1]

    def of_solutions(self, solutions: Sequence[Options]) -> Totals:
        return Counter(sum(map(self._amounts.__getitem__, solution)) for solution in solutions)

    def total(self, answer: Totals) -> int:
        return answer.total()

    def either(self, first: Totals, second: Totals) -> Totals:
        first.update(second)
        return first

    def together(self, answers: list[Totals]) -> Totals:
        totals = answers[0]
        for answer in answers[1:]:
            before, totals = totals, Totals()
            for amount, ways in answer.items():
                self._deadline.check()
                totals.update({total + amount: count * ways for total, count in before.items()})
        return totals

    def by_sweeping(self, sweep: Sweep, options: Options) -> Generator[None, None, Totals]:
        return Counter((yield from sweep.counts_by_total()))

    def by_searching(self, search: Search, seconds: float, most: float, options: Options) -> Totals:
        solutions = search.enumerate(self.amounts(options), seconds, LISTED_AT_ONCE, math.inf)
        return Counter(map(sum, solutions))
