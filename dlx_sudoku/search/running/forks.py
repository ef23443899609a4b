"""Walking the search tree from Python, one fork at a time: to split it, or to size it up."""

import heapq
import math
import random
from collections.abc import Iterator
from fractions import Fraction

import attrs

from dlx_sudoku.search.engine import new_search
from dlx_sudoku.search.interface import NO_LIMIT, Search
from dlx_sudoku.search.job import Job
from dlx_sudoku.search.matrix import Part, Subproblem


class Fork:
    """A subproblem after its forced moves, and the subproblems that partition what is below it.

    Attributes:
        options: One for each child, which includes it and excludes those before it.
        solved: Whether the node is a solution itself, which is in none of the children.
        depth: How many options have been chosen, the forced ones too.
    """

    def __init__(self, search: Search, node: Subproblem) -> None:
        search.start(*node)
        self.options, self._exclusive, self.solved, self.depth = search.branch()
        self._node = node

    def child(self, k: int) -> Subproblem:
        """The subproblem of one branch."""
        include, exclude = self._node
        if not self._exclusive:  # otherwise including one excludes the others anyway
            exclude = [*exclude, *self.options[:k]]
        return Subproblem([*include, self.options[k]], exclude)

    def without(self, options: list[int]) -> Subproblem:
        """The node, less some options."""
        return Subproblem(self._node.include, [*self._node.exclude, *options])

    def halves(self) -> tuple[Subproblem, Subproblem]:
        """Two subproblems that partition the node's solutions. It must have a branch."""
        if self._exclusive:
            middle = len(self.options) // 2
            return self.without(self.options[middle:]), self.without(self.options[:middle])
        return self.child(0), self.without(self.options[:1])


@attrs.frozen
class Estimate:
    """The size of a search, from random probes. Each `*_error` is one standard error.

    Attributes:
        solutions: The number of solutions.
        nodes: How many times a search that visits every solution chooses an option.
        seconds: The time of `count(memo=False)` on one thread of this machine.
        probes: How many probes the figures rest on.
    """

    solutions: float
    solutions_error: float
    nodes: float
    nodes_error: float
    seconds: float
    seconds_error: float
    probes: int


def probe(search: Search, node: Subproblem, rng: random.Random) -> Iterator[tuple[int, int]]:
    """Follow one random path down, and yield estimates of (solutions, nodes) at each fork.

    This is Knuth's estimator (1975): a node stands for as many as the product of the numbers of
    branches above it. The last pair is unbiased.
    """
    weight, depth, solutions, nodes = 1, len(node.include), 0, 0
    while True:
        fork = Fork(search, node)
        nodes += weight * max(fork.depth - depth, 0)
        solutions += weight * fork.solved
        yield solutions, nodes
        if not fork.options:
            return
        weight, depth = weight * len(fork.options), fork.depth
        node = fork.child(rng.randrange(len(fork.options)))


MOST_PROBES, FEWEST_PROBES = 5000, 8
PROBE_WORK = 30_000_000  # in entries touched; a budget of time would make seeded runs differ
FORK_WORK = 400  # what one fork costs in Python, in the same unit


def estimate_size(job: Job, rng: random.Random) -> Estimate:
    """Average many probes, and time a short stretch of the real search."""
    search = new_search(job.matrix, job.target)
    solutions: list[int] = []
    nodes: list[int] = []
    work = 0
    while len(nodes) < FEWEST_PROBES or (len(nodes) < MOST_PROBES and work < PROBE_WORK):
        last = (0, 0)
        for depth, last in enumerate(probe(search, job.root, rng)):  # noqa: B007
            job.deadline.check()
            work += FORK_WORK + depth
        work += len(job.matrix.items) // 2
        solutions.append(last[0])
        nodes.append(last[1])
        if len(nodes) % 100 == 0:
            job.report(max(len(nodes) / MOST_PROBES, work / PROBE_WORK), 0, search.nodes)

    search.start(*job.root)
    nodes_before, seconds_before = search.nodes, job.deadline.seconds
    search.count(job.round_seconds, NO_LIMIT)
    pace = (job.deadline.seconds - seconds_before) / max(search.nodes - nodes_before, 1)
    job.report(1, 0, search.nodes)
    size, error = _mean_and_error(nodes)
    return Estimate(*_mean_and_error(solutions), size, error, size * pace, error * pace, len(nodes))


def _mean_and_error(values: list[int]) -> tuple[float, float]:
    # In whole numbers, since the squares can be far too large for floats.
    n, total = len(values), sum(values)
    spread = n * sum(value * value for value in values) - total * total
    error = Fraction(math.isqrt((spread << 64) // (n - 1)), n << 32)
    mean = Fraction(total, n)
    return (float(mean), float(error)) if mean < 1e308 else (math.inf, math.inf)


SPLIT_PROBES, SPLIT_DEPTH = 48, 40


def split_evenly(job: Job, n: int) -> list[Part]:
    """Halve the part that looks largest, until there are n parts or none can be halved."""
    search = new_search(job.matrix, job.target)
    rng = random.Random(0)
    probes = max(4, min(SPLIT_PROBES, 4000 // n))

    def size_of(node: Subproblem) -> int:
        paths = (zip(range(SPLIT_DEPTH), probe(search, node, rng)) for _ in range(probes))  # noqa: B905
        return 1 + sum(max(nodes for _, (_, nodes) in path) for path in paths)

    heap = [(-1, 0, job.root)]  # the middle number breaks ties
    leaves: list[tuple[int, int, Subproblem]] = []
    made = 0
    while heap and len(heap) + len(leaves) < n:
        job.deadline.check(0)
        largest = heapq.heappop(heap)
        fork = Fork(search, largest[2])
        if fork.options:
            for half in fork.halves():
                made += 1
                heapq.heappush(heap, (-size_of(half), made, half))
        elif fork.solved or not (heap or leaves):
            leaves.append(largest)
    parts = sorted(heap + leaves)
    total = sum(size for size, _, _ in parts)
    return [Part(*node, size / total) for size, _, node in parts]
