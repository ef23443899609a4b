"""Listing solutions: the first, or all of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from dlx_sudoku.runtime.engine import new_search
from dlx_sudoku.runtime.interface import Label
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.seeds import seeded
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Matrix, Subproblem
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import FINDING

if TYPE_CHECKING:
    from _dlx_sudoku import Target

FIRST_BATCH, LARGEST_BATCH = 1, 512  # solutions for each thread between two yields
TINY_ENTRIES, TINY_BRANCHES = 5000, 100


def finder(job: Job, listing: Listing) -> Portfolio:
    """The portfolio that fills a listing. With one worker, the order is the same on every run."""
    return Portfolio(job, FINDING, listing, repeatable=job.workers == 1)


def solutions_at_once(
    matrix: Matrix,
    root: Subproblem,
    target: "Target | None",
    labels: Sequence[Label],
    limit: int,
    report: Callable[[float, int, int], None] | None = None,
) -> list[tuple[Label, ...]] | None:
    """The first `limit` solutions of a tiny search, or None if it is not tiny.

    This is the one way around the portfolio. Making that would take longer than such a search, and
    give the same solutions.
    """
    if len(matrix.items) > TINY_ENTRIES:
        return None
    search = new_search(matrix, target)
    search.start(root.include, root.exclude)
    search.pause_at = TINY_BRANCHES
    found = search.enumerate(tuple(labels), 1e6, limit, math.inf)  # The clock must not stop it.
    if len(found) < limit and not search.done:
        return None
    if report:
        report(1, len(found), search.nodes)
    return found


def tiny_listing(
    job: Job, labels: Sequence[Label], limit: float = math.inf
) -> list[tuple[Label, ...]] | None:
    """The same for a job, unless that must use certain algorithms."""
    if job.algorithms is not None:
        return None
    most = int(min(limit, 2**30))  # The core takes a 32-bit limit, far above any tiny count.
    return solutions_at_once(job.matrix, job.root, job.target, labels, most, job.report)


def first_solution(
    job: Job, labels: tuple[Label, ...], seed: int | None = None
) -> tuple[Label, ...] | None:
    """The solution that `solution_batches` begins with. A seed shuffles the options first."""
    if seed is None:
        finder(job, listing := Listing(labels)).run()
        return listing.fresh[0] if listing.fresh else None
    order = list(range(len(labels)))
    seeded(seed, "first").shuffle(order)
    places = dict(zip(order, count()))
    root = Subproblem(*([places[option] for option in options] for options in job.root))
    shuffled = job.child(job.matrix.reordered(order), root, share=1)
    shuffled.workers = 1  # Threads would make the result differ from run to run.
    found = first_solution(shuffled, tuple(order))
    return None if found is None else tuple(labels[option] for option in sorted(found))


def solution_batches(
    job: Job, labels: tuple[Label, ...], limit: float
) -> Iterator[list[tuple[Label, ...]]]:
    """Yield the solutions in lists, which start small so that the first comes at once."""
    job.begin()
    if (tiny := tiny_listing(job, labels, limit)) is not None:
        yield tiny
        return
    listing, total, batch = Listing(labels), 0, FIRST_BATCH
    largest = LARGEST_BATCH if job.workers == 1 else 16 * LARGEST_BATCH * job.workers
    with finder(job, listing) as portfolio:
        finished = limit == 0
        while not finished:
            listing.wanted = int(min(batch, limit - total))
            portfolio.advance(job.round_seconds)
            found = listing.take()
            if total + len(found) > limit:
                del found[int(limit) - total :]
            total += len(found)
            batch = min(2 * batch, largest) if found else batch
            finished = portfolio.is_over or total >= limit
            job.report(1 if finished else portfolio.fraction, total, portfolio.nodes)
            with job.deadline.paused():
                yield found
            if not finished:
                job.deadline.check(total)
