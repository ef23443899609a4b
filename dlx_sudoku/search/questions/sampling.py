"""Exactly uniform samples.

Number the solutions, draw numbers, and find the solutions that have them. Independent parts are
sampled apart. A sweep finds a solution by walking back through its layers. Where the sweep does not
pay, the solutions are numbered in the order in which the search meets them: count each branch of a
node, and go down the one in which the number falls. All draws go down together.

The two ways number the solutions differently. So that a seed gives the same samples everywhere, the
choice between them rests on the problem alone, and never on a clock.
"""

import bisect
import math
import random
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from dlx_sudoku.search.algorithms.sweep.passes import TooLarge, ranked_solutions
from dlx_sudoku.search.components import factor
from dlx_sudoku.search.engine import new_search
from dlx_sudoku.search.interface import Label
from dlx_sudoku.search.matrix import Subproblem, WorkUnit
from dlx_sudoku.search.questions.dividing import (
    KEPT_BYTES,
    Attempt,
    estimate_nodes,
    piece_jobs,
    with_partial,
)
from dlx_sudoku.search.questions.listing import next_solutions
from dlx_sudoku.search.running.forks import Fork
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.racing import Race
from dlx_sudoku.search.running.threads import SearchThreads

FEW_OPTIONS, FEW_NODES, PROBES = 64, 1000, 4
LISTED_PER_DRAW = 64  # A subtree with so few solutions is quicker to list than to count again.
DRAWS_PER_CHECK = 50_000  # between looks at the clock


def sample_solutions(
    job: Job, labels: tuple[Label, ...], n: int, rng: random.Random
) -> list[tuple[Label, ...]]:
    """Draw n solutions with replacement."""
    samples: list[list[int]] = []
    with with_partial([]):
        if n == 0 or _is_small(job):
            return _by_searching(job, labels, n, rng)
        factors = factor(job.matrix, job.root, job.deadline.check)
        if factors is None or not factors.pieces:
            return _by_searching(job, labels, n, rng)
        for piece, part in piece_jobs(job, factors.pieces):
            if not (drawn := _sample_piece(part, n, rng)):
                samples = []
                break
            samples = samples or [factors.forced.copy() for _ in drawn]
            for sample, options in zip(samples, drawn, strict=True):
                sample += map(piece.options.__getitem__, options)
    job.report(1, len(samples), 0)
    return [tuple(map(labels.__getitem__, sorted(sample))) for sample in samples]


def _is_small(job: Job) -> bool:
    """Whether the search would end before a sweep could be planned."""
    few_options = job.matrix.option_count <= FEW_OPTIONS
    return few_options or estimate_nodes(job, PROBES, FEW_NODES) <= FEW_NODES


def _sample_piece(job: Job, n: int, rng: random.Random) -> Sequence[Sequence[int]]:
    options = tuple(range(job.matrix.option_count))
    if _is_small(job):
        return _by_searching(job, options, n, rng)
    attempt, draw = Attempt(job, repeatable=True), partial(_draw_ranks, job, n, rng)
    with suppress(TooLarge):
        return ranked_solutions(attempt.sweep, KEPT_BYTES, attempt.tick, draw)
    total, _ = attempt.counted
    del attempt  # Its layers are large.
    return _by_searching(job, options, n, rng, total)


def _draw_ranks(job: Job, n: int, rng: random.Random, total: int) -> list[int]:
    ranks: list[int] = []
    while len(ranks) < n:
        job.deadline.check([])
        ranks += (rng.randrange(total) for _ in range(min(n - len(ranks), DRAWS_PER_CHECK)))
    return ranks


def _by_searching(
    job: Job, labels: tuple[Label, ...], n: int, rng: random.Random, total: int | None = None
) -> list[tuple[Label, ...]]:
    """Draw n solutions, numbered in the order of the search. Their `total` may be known."""
    counter = Race(job)

    def count(node: Subproblem) -> int:
        counter.total = 0
        counter.assign([WorkUnit(*node)])
        while not counter.done:
            job.deadline.check([])
            counter.advance(job.round_seconds, math.inf)
        return counter.total

    if total is None:
        total = count(job.root) if n else 0
    if not total:
        return []
    draws = _draw_ranks(job, n, rng, total)
    found: dict[int, tuple[Label, ...]] = {}
    search = new_search(job.matrix, job.target)
    lister = SearchThreads(
        partial(new_search, job.matrix, job.target), 1
    )  # One thread keeps the order.

    def take_by_listing(node: Subproblem, first: int, ranks: list[int]) -> None:
        lister.assign([WorkUnit(*node)])
        while ranks:
            job.deadline.check([])
            batch = next_solutions(
                lister, labels, job.round_seconds, min(ranks[-1] - first + 1, 4096)
            )
            inside = bisect.bisect_left(ranks, first + len(batch))
            found.update((rank, batch[rank - first]) for rank in ranks[:inside])
            first, ranks = first + len(batch), ranks[inside:]

    # A node, the numbers of its solutions from `first` up to `end`, and the draws among them.
    stack = [(job.root, 0, total, sorted(set(draws)))]
    while stack:
        node, first, end, ranks = stack.pop()
        if end - first <= LISTED_PER_DRAW * len(ranks):
            take_by_listing(node, first, ranks)
            job.report(len(found) / n, len(found), counter.nodes)
            continue
        fork = Fork(search, node)
        if fork.solved:
            if ranks[0] == first:
                take_by_listing(node, first, [ranks.pop(0)])
            first += 1
        for k in range(len(fork.options)):
            if not ranks:
                break
            child = fork.child(k)
            size = end - first if k == len(fork.options) - 1 else count(child)
            if inside := bisect.bisect_left(ranks, first + size):
                stack.append((child, first, first + size, ranks[:inside]))
            first, ranks = first + size, ranks[inside:]
    job.report(1, n, counter.nodes)
    return [found[rank] for rank in draws]
