"""How many solutions hold each option, or just which options some solution holds."""

import math
from collections import Counter
from collections.abc import Generator, Sequence
from itertools import chain
from typing import Generic

from dlx_sudoku.runtime.interface import Label, Search
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithms.sweep.backward import option_counts
from dlx_sudoku.search.algorithms.sweep.passes import Sweep
from dlx_sudoku.search.questions.counting import answer_to
from dlx_sudoku.search.shares import POSSIBLE
from dlx_sudoku.search.tally import Options, Question

Counts = Counter[int]
"""The number of solutions that hold each option, and under the key ALL their total."""
ALL = -1


def count_by_option(job: Job) -> list[int]:
    """Return the number of solutions that hold each option."""
    counts = answer_to(_Marginals(), job)
    return [counts[option] for option in range(job.matrix.option_count)]


def find_possible(job: Job, labels: tuple[Label, ...]) -> set[Label]:
    """Return the labels that are in some solution."""
    question = _Possible(labels)
    return question.partial(answer_to(question, job))


class _Marginals(Question[Counts]):
    passes = 2

    def of_solutions(self, solutions: Sequence[Options]) -> Counts:
        return Counter(chain([ALL] * len(solutions), *solutions))

    def total(self, answer: Counts) -> int:
        return answer[ALL]

    def either(self, first: Counts, second: Counts) -> Counts:
        first.update(second)
        return first

    def together(self, answers: list[Counts]) -> Counts:
        total, counts = math.prod(answer[ALL] for answer in answers), Counts()
        for answer in answers:
            others = total // answer[ALL]
            dict.update(counts, {option: count * others for option, count in answer.items()})
        return counts

    def by_sweeping(self, sweep: Sweep, options: Options) -> Generator[None, None, Counts]:
        total, counts = yield from option_counts(sweep)
        return +Counter(dict(zip([ALL, *options], [total, *counts], strict=True)))

    def by_searching(self, search: Search, seconds: float, most: float, options: Options) -> Counts:
        total, held = search.tally(seconds)
        return Counter({ALL: total} | {options[option]: count for option, count in held.items()})


class _Possible(_Marginals, Generic[Label]):
    """Only which counts are not 0 matters here, so some of the solutions are enough."""

    shares = POSSIBLE

    def __init__(self, labels: tuple[Label, ...]) -> None:
        self._labels = labels

    def partial(self, answer: Counts) -> set[Label]:
        return {self._labels[option] for option in answer.keys() - {ALL}}
