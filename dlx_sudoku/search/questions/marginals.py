"""Finds how many solutions hold each option, or just which options some solution holds."""

import math
from collections import Counter
from contextlib import suppress
from itertools import chain, compress
from typing import TYPE_CHECKING

from dlx_sudoku.errors import SearchTimeout
from dlx_sudoku.search.algorithms.sweep.passes import TooLarge, option_counts
from dlx_sudoku.search.components import factor
from dlx_sudoku.search.interface import Label
from dlx_sudoku.search.questions.dividing import (
    KEPT_BYTES,
    Attempt,
    Question,
    Watch,
    every_solution,
    piece_jobs,
    with_partial,
)
from dlx_sudoku.search.questions.listing import possible_labels
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.sweeping import planning_seconds

if TYPE_CHECKING:
    from dlx_sudoku.search.running.progress import Progress

Counts = Counter[int]
"""The number of solutions that hold each option, and under the key ALL, that of all solutions."""
ALL = -1

# A search needs only a few solutions to show what is possible, so only a small sweep is quicker.
POSSIBLE_BYTES = 2**24
HEAD_START = 4  # That search first gets so many times as long as planning a sweep would take.


def count_by_option(job: Job) -> list[int]:
    """Return the number of solutions that hold each option."""
    counts = _ByOption().answer(job)
    job.report(1, counts[ALL], 0)
    return [counts[option] for option in range(job.matrix.option_count)]


class _ByOption(Question[Counts]):
    def attempt(self, job: Job, options: list[int]) -> Attempt:
        return Attempt(job)

    def by_sweeping(self, attempt: Attempt, options: list[int]) -> Counts:
        total, counts = option_counts(attempt.sweep, KEPT_BYTES, attempt.tick)
        return +Counter(dict(zip([ALL, *options], [total, *counts], strict=True)))

    def by_listing(self, job: Job, options: list[int]) -> Counts:
        counts = Counts()
        for batch in every_solution(job, tuple(options)):
            counts.update(chain.from_iterable(batch))
            counts[ALL] += len(batch)
        return +counts

    def either(self, answers: list[Counts]) -> Counts:
        return sum(answers, Counts())

    def together(self, job: Job, forced: list[int], answers: list[Counts]) -> Counts:
        total = math.prod(answer[ALL] for answer in answers)
        counts = dict.fromkeys([ALL, *forced], total)
        for answer in answers:
            others = total // answer[ALL]
            counts.update((option, count * others) for option, count in answer.items())
        return Counter(counts)


def find_possible(job: Job, labels: tuple[Label, ...]) -> set[Label]:
    """Return the labels that are in some solution."""

    def report(progress: "Progress") -> None:
        job.report(progress.fraction, progress.solutions, progress.nodes)

    seconds = min(HEAD_START * planning_seconds(job), job.deadline.left)
    try:
        return possible_labels(
            Job(job.matrix, job.root, seconds, job.workers, report, job.engine), labels
        )
    except SearchTimeout as error:
        found: set[Label] = error.partial
    with with_partial(found):
        job.deadline.check()
        found = _possible_by_parts(job, labels, found)
    job.report(1, int(bool(found)), 0)
    return found


def _possible_by_parts(job: Job, labels: tuple[Label, ...], found: set[Label]) -> set[Label]:
    """If the time runs out, `found` gains what is sure by then."""
    if (factors := factor(job.matrix, job.root, job.deadline.check)) is None:
        return set()
    possible = {labels[option] for option in factors.forced}
    for piece, part in piece_jobs(job, factors.pieces):
        try:
            more = _possible_in_piece(part, tuple(labels[option] for option in piece.options))
        except SearchTimeout as error:
            if found or (error.partial and piece is factors.pieces[-1]):  # There is a solution.
                found.update(possible, error.partial or ())
            raise
        if not more and any(piece.matrix.low):
            return set()
        possible |= more
    return possible


def _possible_in_piece(job: Job, labels: tuple[Label, ...]) -> set[Label]:
    with suppress(TooLarge):
        watch = Watch(job, POSSIBLE_BYTES)
        return set(compress(labels, option_counts(watch.sweep, KEPT_BYTES, watch.tick)[1]))
    return possible_labels(job, labels)
