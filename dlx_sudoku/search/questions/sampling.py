"""Exactly uniform samples.

Number the solutions in the order in which the search meets them, and draw numbers. To find the
solution with a number, count each branch of a node and go down the one in which it falls. All
draws go down together, and all counts share one memo.
"""

import bisect
import math
import random
from functools import partial

from dlx_sudoku.search.engines.core import new_search
from dlx_sudoku.search.engines.interface import Label
from dlx_sudoku.search.matrix import Part, Subproblem
from dlx_sudoku.search.questions.listing import next_solutions
from dlx_sudoku.search.running.counters import LocalCounter
from dlx_sudoku.search.running.crew import Crew
from dlx_sudoku.search.running.forks import Fork
from dlx_sudoku.search.running.job import Job

LISTED_PER_DRAW = 64  # a subtree with so few solutions is quicker to list than to count again
DRAWS_PER_CHECK = 50_000  # between looks at the clock


def sample_solutions(
    job: Job, labels: tuple[Label, ...], n: int, rng: random.Random
) -> list[tuple[Label, ...]]:
    """Draw n solutions with replacement."""
    counter = LocalCounter(job)

    def count(node: Subproblem) -> int:
        counter.total = 0
        counter.assign([Part(*node)])
        while not counter.done:
            job.deadline.check([])
            counter.advance(job.round_seconds, math.inf)
        return counter.total

    total = count(job.root) if n else 0
    if not total:
        return []
    draws: list[int] = []
    while len(draws) < n:
        job.deadline.check([])
        draws += (rng.randrange(total) for _ in range(min(n - len(draws), DRAWS_PER_CHECK)))
    found: dict[int, tuple[Label, ...]] = {}
    search = new_search(job.matrix, job.target)
    lister = Crew(partial(new_search, job.matrix, job.target), 1)  # one thread keeps the order

    def take_by_listing(node: Subproblem, first: int, ranks: list[int]) -> None:
        lister.assign([Part(*node)])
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
