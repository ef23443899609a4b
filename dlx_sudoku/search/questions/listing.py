"""Listing solutions: the first, all of them, or the options that any of them holds."""

import math
from collections.abc import Iterator
from itertools import count

from dlx_sudoku.search.engine import new_search
from dlx_sudoku.search.interface import Label, Search
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.running.finder import OPENING, new_finder
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.threads import SearchThreads
from dlx_sudoku.search.seeds import seeded

FIRST_BATCH, LARGEST_BATCH = 1, 512  # solutions for each thread between two yields


def first_solution(job: Job, labels: tuple[Label, ...]) -> tuple[Label, ...] | None:
    """The solution that `solution_batches` begins with, if there is any."""
    # Setting up a Finder takes longer than solving a tiny problem, so its first steps come first.
    search = new_search(job.matrix, job.target)
    search.start(*job.root)
    search.pause_at = OPENING
    found, nodes = search.enumerate(labels, 0, 1, math.inf), search.nodes
    if not (found or search.done):
        rest = new_finder(job, labels, search)
        while not ((found := rest.advance(job.round_seconds, 1)) or rest.done):
            job.report(rest.fraction, 0, rest.nodes)
            job.deadline.check()
        nodes = rest.nodes
    job.report(1, 1 if found else 0, nodes)
    return found[0] if found else None


def some_solution(job: Job, labels: tuple[Label, ...], seed: int) -> tuple[Label, ...] | None:
    """The first solution when the options are shuffled. The job is used up."""
    order = list(range(len(labels)))
    seeded(seed, "first").shuffle(order)
    places = dict(zip(order, count()))
    job.matrix = job.matrix.reordered(order)
    job.root = Subproblem(*([places[option] for option in options] for options in job.root))
    job.workers = 1  # Threads would make the result differ from run to run.
    found = first_solution(job, tuple(order))
    return None if found is None else tuple(labels[option] for option in sorted(found))


def next_solutions(
    crew: SearchThreads, labels: tuple[Label, ...], seconds: float, enough: int
) -> list[tuple[Label, ...]]:
    """The solutions of one round, which ends early with about `enough` of them."""
    found: list[tuple[Label, ...]] = []

    def step(search: Search, seconds: float) -> bool:
        found.extend(search.enumerate(labels, seconds, max(enough - len(found), 1), math.inf))
        return len(found) >= enough

    crew.work(step, seconds)
    return found


def solution_batches(
    job: Job, labels: tuple[Label, ...], limit: float
) -> Iterator[list[tuple[Label, ...]]]:
    """Yield the solutions in lists, which start small so that the first comes at once."""
    job.deadline.restart()
    finder, total, enough = new_finder(job, labels), 0, FIRST_BATCH
    largest = LARGEST_BATCH if job.workers == 1 else 16 * LARGEST_BATCH * job.workers
    while not finder.done and total < limit:
        wanted = int(min(enough, limit - total))
        found = finder.advance(job.round_seconds, wanted)
        if total + len(found) > limit:
            del found[int(limit) - total :]
        total += len(found)
        enough = min(2 * enough, largest) if found else enough
        finished = finder.done or total >= limit
        job.report(1 if finished else finder.fraction, total, finder.nodes)
        with job.deadline.paused():
            yield found
        if not finished:
            job.deadline.check(total)


def possible_labels(job: Job, labels: tuple[Label, ...]) -> set[Label]:
    """Look for a solution with each option that no earlier solution has held."""
    finder, (include, exclude) = new_finder(job, labels), job.root
    possible: set[Label] = set()

    def admits(*extra: int) -> bool:
        finder.start([*include, *extra], exclude)
        while not finder.done:
            job.deadline.check(possible)
            if found := finder.advance(job.round_seconds, 1):
                possible.update(*found)
                return True
        return False

    solutions = int(admits())
    for option, label in enumerate(labels if solutions else ()):
        if label not in possible:
            solutions += admits(option)
            job.report(option / len(labels), solutions, finder.nodes)
    job.report(1, solutions, finder.nodes)
    return possible
