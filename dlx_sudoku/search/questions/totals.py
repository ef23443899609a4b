"""Counts the solutions by the total of their options' amounts."""

import operator
from collections import Counter
from collections.abc import Mapping
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.search.algorithms.sweep.passes import counts_by_total
from dlx_sudoku.search.arguments import as_mapping
from dlx_sudoku.search.model import Model
from dlx_sudoku.search.questions.dividing import Attempt, Question, every_solution
from dlx_sudoku.search.running.job import Job

Totals = Counter[int]


def read_amounts(model: Model, amounts: Mapping[Any, int] | None) -> list[int]:
    """Check a mapping from label to amount, and return the amount of each option."""
    if amounts is None:
        return [1] * len(model.labels)
    by_option = [0] * len(model.labels)
    for label, amount in as_mapping(amounts, "amounts", "label to integer").items():
        try:
            by_option[model.position_of(label)] = operator.index(amount)
        except TypeError:
            message = f"the amount of option {label!r} must be an integer, not {amount!r}"
            raise InputError(message) from None
    return by_option


def count_by_total(job: Job, amounts: list[int]) -> dict[int, int]:
    """Return the number of solutions with each total, in order of total."""
    totals = _ByTotal(amounts).answer(job)
    job.report(1, totals.total(), 0)
    return dict(sorted(totals.items()))


class _ByTotal(Question[Totals]):
    def __init__(self, amounts: list[int]) -> None:
        self._amounts = amounts

    def attempt(self, job: Job, options: list[int]) -> Attempt:
        return Attempt(job, self._amounts_of(options))

    def by_sweeping(self, attempt: Attempt, options: list[int]) -> Totals:
        return Counter(counts_by_total(attempt.sweep, attempt.tick))

    def by_listing(self, job: Job, options: list[int]) -> Totals:
        totals = Totals()
        for batch in every_solution(job, self._amounts_of(options)):
            totals.update(map(sum, batch))
        return totals

    def either(self, answers: list[Totals]) -> Totals:
        return sum(answers, Totals())

    def together(self, job: Job, forced: list[int], answers: list[Totals]) -> Totals:
        totals = Counter([sum(self._amounts_of(forced))])
        for answer in answers:
            before, totals = totals, Totals()
            for amount, ways in answer.items():
                job.deadline.check()
                totals.update({total + amount: count * ways for total, count in before.items()})
        return totals

    def _amounts_of(self, options: list[int]) -> tuple[int, ...]:
        return tuple(map(self._amounts.__getitem__, options))
