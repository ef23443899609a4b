"""Answers a question about all solutions: part by part, and each part by a sweep if that pays.

A sweep that outgrows the memory is cut in two, and one that takes too long gives way to the search.
"""

import math
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dlx_sudoku.errors import SearchTimeout
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, TooLarge
from dlx_sudoku.search.algorithms.sweep.plan import Plan
from dlx_sudoku.search.components import Component, factor
from dlx_sudoku.search.engine import new_search
from dlx_sudoku.search.interface import Label
from dlx_sudoku.search.matrix import Matrix, Subproblem, WorkUnit
from dlx_sudoku.search.questions.counting import count_solutions
from dlx_sudoku.search.questions.listing import next_solutions
from dlx_sudoku.search.running.counters import MEMO_BYTES, finish_count
from dlx_sudoku.search.running.forks import probe
from dlx_sudoku.search.running.job import ROUND_SECONDS, Job, job_for
from dlx_sudoku.search.running.racing import Race
from dlx_sudoku.search.running.threads import SearchThreads

if TYPE_CHECKING:
    from dlx_sudoku.search.running.progress import Progress

Answer = TypeVar("Answer")

KEPT_BYTES = MEMO_BYTES  # for the layers that a backward pass keeps, beside those being made
FREE_WORK = 2000  # For each entry, a sweep may try so many moves before the search is sized up.
LISTED_AT_ONCE = 4096
NODES_PER_MOVE = 32  # A kernel does so many nodes in about the time of one move of a wide sweep.
PROBES = 24
ENDLESS = 2**50  # No search with so many nodes will end, so probing can stop there.
BRANCHING_GAIN = 1000  # Cutting a sweep in two pays if the search is so many times its work.


class Watch:
    """A sweep of a job's matrix, and a `tick` for its passes that reports and checks the clock."""

    def __init__(self, job: Job, max_bytes: int, amounts: Sequence[int] = ()) -> None:
        self._job = job
        plan = Plan(job.matrix, job.target, amounts, job.deadline.check)
        self.sweep = Sweep(plan, job.target, job.workers, max_bytes)
        self._next_report = time.monotonic() + ROUND_SECONDS

    def tick(self, fraction: float) -> None:
        """Raise if the time is up."""
        self._job.deadline.check()
        if time.monotonic() >= self._next_report:
            self._job.report(fraction, 0, self.sweep.work)
            self._next_report = time.monotonic() + ROUND_SECONDS


class Attempt(Watch):
    """A sweep that is given up once it has taken a good share of what a search would.

    Probes can miss nearly all of a tree, so the solutions are counted before it is given up. It
    goes on if they are many, or if the sweep won that count. Who wins depends on the clock, so a
    `repeatable` attempt ignores that.
    """

    def __init__(self, job: Job, amounts: Sequence[int] = (), *, repeatable: bool = False) -> None:
        super().__init__(job, MEMO_BYTES, amounts)
        self._repeatable = repeatable

    def tick(self, fraction: float) -> None:
        """Raise if the time is up, or if the search would be quicker."""
        super().tick(fraction)
        work = self.sweep.work
        if work > FREE_WORK * len(self._job.matrix.items) and not self.is_worth(work):
            raise TooLarge

    def is_worth(self, work: int) -> bool:
        """Whether trying so many moves is likely to be quicker than searching."""
        if work <= self._search_nodes // NODES_PER_MOVE:
            return True
        total, was_swept = self.counted
        return work <= total or (was_swept and not self._repeatable)

    @cached_property
    def counted(self) -> tuple[int, bool]:
        """The number of solutions, and whether a sweep found it."""
        # This count's progress stands for the first half of the question's.
        job = _share_of(self._job, self._job.matrix, 0, 2)
        race = Race(job)
        race.assign([WorkUnit(*job.root)])
        return finish_count(job, race, math.inf), race.is_swept

    @cached_property
    def _search_nodes(self) -> int:
        return estimate_nodes(self._job, PROBES, ENDLESS)


def estimate_nodes(job: Job, probes: int, enough: int) -> int:
    """Estimate the size of the search tree. Stop at once if any probe finds more than `enough`."""
    search, rng, total = new_search(job.matrix, job.target), random.Random(0), 0
    for _ in range(probes):
        for _, nodes in probe(search, job.root, rng):
            job.deadline.check()
            if nodes > enough:
                return nodes
        total += nodes
    return total // probes


class Question(ABC, Generic[Answer]):
    """A question whose answer can be put together from those of subproblems and of parts.

    Wherever a method takes `options`, they are the numbers in the whole problem of the options of
    the job's matrix. Answers speak of those numbers.
    """

    @abstractmethod
    def attempt(self, job: Job, options: list[int]) -> Attempt:
        """Plan the sweep of one part."""

    @abstractmethod
    def by_sweeping(self, attempt: Attempt, options: list[int]) -> Answer:
        """Answer it for one part, or raise TooLarge."""

    @abstractmethod
    def by_listing(self, job: Job, options: list[int]) -> Answer:
        """Answer it for one part, by visiting every solution."""

    @abstractmethod
    def either(self, answers: list[Answer]) -> Answer:
        """The answer for subproblems that share no solution. For none, it is false."""

    @abstractmethod
    def together(self, job: Job, forced: list[int], answers: list[Answer]) -> Answer:
        """The answer for some options that every solution holds, and some independent parts."""

    def answer(self, job: Job) -> Answer:
        """Answer it for a job."""
        with with_partial(None):
            return self._for_subproblem(job, job.root, list(range(job.matrix.option_count)))

    def _for_subproblem(self, job: Job, subproblem: Subproblem, options: list[int]) -> Answer:
        if (factors := factor(job.matrix, subproblem, job.deadline.check)) is None:
            return self.either([])
        answers = []
        for piece, part in piece_jobs(job, factors.pieces):
            answers.append(self._for_piece(part, [options[option] for option in piece.options]))
            if not answers[-1]:
                return self.either([])
        return self.together(job, [options[option] for option in factors.forced], answers)

    def _for_piece(self, job: Job, options: list[int]) -> Answer:
        attempt = self.attempt(job, options)
        try:
            return self.by_sweeping(attempt, options)
        except TooLarge:
            worth_cutting = attempt.is_worth(BRANCHING_GAIN * attempt.sweep.work)
            halves = attempt.sweep.plan.halves() if worth_cutting else ()
        del attempt  # Its layers are large.
        if not is_solvable(job):
            return self.either([])
        if not halves:
            return self.by_listing(job, options)
        shares = zip(halves, (_share_of(job, job.matrix, k, 2) for k in range(2)), strict=True)
        return self.either([self._for_subproblem(share, half, options) for half, share in shares])


def is_solvable(job: Job) -> bool:
    """Whether the job's matrix has a solution. A count has quick ways to show that it has none."""
    return count_solutions(job_for(job, job.matrix), 1) > 0


def every_solution(job: Job, labels: tuple[Label, ...]) -> Iterator[list[tuple[Label, ...]]]:
    """Yield all solutions, in lists. The labels need not differ from each other."""
    crew, total = SearchThreads(partial(new_search, job.matrix, job.target), job.workers), 0
    crew.assign([WorkUnit(*job.root)])
    while not crew.done:
        job.deadline.check()
        found = next_solutions(crew, labels, job.round_seconds, LISTED_AT_ONCE * job.workers)
        total += len(found)
        job.report(crew.fraction, total, crew.nodes)
        yield found


def piece_jobs(job: Job, pieces: list[Component]) -> Iterator[tuple[Component, Job]]:
    """Yield each piece, with a job whose progress is a share of this job's."""
    for k, piece in enumerate(pieces):
        yield piece, _share_of(job, piece.matrix, k, len(pieces))


def _share_of(job: Job, matrix: Matrix, k: int, shares: int) -> Job:
    return job_for(job, matrix, partial(_report_share, job, k, shares))


def _report_share(job: Job, k: int, shares: int, progress: "Progress") -> None:
    job.report((k + progress.fraction) / shares, progress.solutions, progress.nodes)


@contextmanager
def with_partial(found: Any) -> Iterator[None]:
    """Give a timeout this `partial`, since what was found for one part would mislead."""
    try:
        yield
    except SearchTimeout as error:
        error.partial = found
        raise
