"""Listing solutions: the first, all of them, or the options that any of them holds."""

import math
from collections.abc import Iterator
from functools import partial

from dlx_sudoku.search.engines.core import new_search
from dlx_sudoku.search.engines.interface import Label, Search
from dlx_sudoku.search.matrix import Part
from dlx_sudoku.search.running.crew import Crew
from dlx_sudoku.search.running.job import ROUND_SECONDS, Job

FIRST_BATCH, LARGEST_BATCH = 1, 512  # solutions for each thread between two yields


def first_solution(search: Search, labels: tuple[Label, ...]) -> tuple[Label, ...] | None:
    """The next solution of a search, with no threads, clock or reports to set up."""
    while not (found := search.enumerate(labels, ROUND_SECONDS, 1, math.inf, 0)):
        if search.done:
            return None
    return found[0]


def new_crew(job: Job, costs: list[float] | None = None) -> Crew:
    """A crew that can enumerate, with the whole job assigned to it."""
    crew = Crew(partial(new_search, job.matrix, job.target, None, costs), job.workers)
    crew.assign([Part(*job.root)])
    return crew


def next_solutions(
    crew: Crew, labels: tuple[Label, ...], seconds: float, enough: int
) -> list[tuple[Label, ...]]:
    """The solutions of one round, which ends early with about `enough` of them."""
    found: list[tuple[Label, ...]] = []

    def step(search: Search, seconds: float) -> bool:
        found.extend(search.enumerate(labels, seconds, max(enough - len(found), 1), math.inf, 0))
        return len(found) >= enough

    crew.work(step, seconds)
    return found


def solution_batches(
    job: Job, labels: tuple[Label, ...], limit: float
) -> Iterator[list[tuple[Label, ...]]]:
    """Yield the solutions in lists, which start small so that the first comes at once."""
    job.deadline.restart()
    crew, total, enough = new_crew(job), 0, FIRST_BATCH
    largest = LARGEST_BATCH if job.workers == 1 else 16 * LARGEST_BATCH * job.workers
    while not crew.done and total < limit:
        wanted = int(min(enough, limit - total))
        found = next_solutions(crew, labels, job.round_seconds, wanted)
        if total + len(found) > limit:
            del found[wanted:]
        total += len(found)
        enough = min(2 * enough, largest) if found else enough
        finished = crew.done or total >= limit
        job.report(1 if finished else crew.fraction, total, crew.nodes)
        with job.deadline.paused():
            yield found
        if not finished:
            job.deadline.check(total)


def possible_labels(job: Job, labels: tuple[Label, ...]) -> set[Label]:
    """Look for a solution with each option that no earlier solution has held."""
    crew, (include, exclude) = new_crew(job), job.root
    possible: set[Label] = set()

    def admits(*extra: int) -> bool:
        crew.assign([Part([*include, *extra], exclude)])
        while not crew.done:
            job.deadline.check(possible)
            for solution in next_solutions(crew, labels, job.round_seconds, 1):
                possible.update(solution)
                return True
        return False

    solutions = int(admits())
    for option, label in enumerate(labels if solutions else ()):
        if label not in possible:
            solutions += admits(option)
            job.report(option / len(labels), solutions, crew.nodes)
    job.report(1, solutions, crew.nodes)
    return possible
