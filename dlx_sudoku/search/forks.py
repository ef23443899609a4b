"""Walking the search tree from Python, one fork at a time: to split it, or to estimate its size."""

import heapq
import random
from collections.abc import Iterator
from itertools import islice, takewhile

from dlx_sudoku.runtime.engine import new_search
from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.search.matrix import Subproblem, WorkUnit


class Fork:
    """A subproblem after its forced moves, and the subproblems that partition what is below it.

    Attributes:
        options: The option of each child. A child includes its own and excludes the earlier ones.
        solved: Whether the node is a solution itself. No child holds that solution.
        depth: How many options have been chosen, the forced ones too.
    """

    def __init__(self, search: Search, node: Subproblem) -> None:
        search.start(*node)
        self.options, self._exclusive, self.solved, self.depth = search.branch()
        self._node = node

    def child(self, k: int) -> Subproblem:
        """The subproblem of one branch."""
        include, exclude = self._node
        if not self._exclusive:  # Exclusive options rule each other out without being told.
            exclude = [*exclude, *self.options[:k]]
        return Subproblem([*include, self.options[k]], exclude)

    def without(self, options: list[int]) -> Subproblem:
        """The node's own subproblem, with these options excluded too."""
        return Subproblem(self._node.include, [*self._node.exclude, *options])

    def halves(self) -> tuple[Subproblem, Subproblem]:
        """Two subproblems that partition the node's solutions. It must have a branch."""
        if self._exclusive:
            middle = len(self.options) // 2
            return self.without(self.options[middle:]), self.without(self.options[:middle])
        return self.child(0), self.without(self.options[:1])


def probe(search: Search, node: Subproblem, rng: random.Random) -> Iterator[tuple[int, int]]:
    """Follow one random path down, and yield estimates of (solutions, nodes) at each fork.

    This is Knuth's estimator (1975): a node stands for as many as the product of the numbers of
    branches above it. Only the last pair is an unbiased estimate.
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


# The work units of a split divide ALL_PROBES among them, within these limits for each unit.
ALL_PROBES, FEWEST_PROBES, MOST_PROBES = 4000, 4, 48
PROBE_DEPTH = 40  # in forks


def split_evenly(job: Job, n: int, probing_seconds: float | None = None) -> list[WorkUnit]:
    """Halve the work unit that looks largest, until there are n.

    There are fewer if no unit can be halved, or if the job's time runs out. Random probes measure
    each half; after `probing_seconds`, the two halves are taken to be equal instead.
    """
    search, rng = new_search(job.matrix, job.target), random.Random(0)
    probes = max(FEWEST_PROBES, min(MOST_PROBES, ALL_PROBES // n))
    probing = Deadline(probing_seconds)

    def size_of(half: Subproblem, whole_size: int) -> int:
        total = 1
        for _ in range(probes):
            path = takewhile(lambda _: probing.left, islice(probe(search, half, rng), PROBE_DEPTH))
            if not probing.left:
                return (whole_size + 1) // 2
            total += max((nodes for _, nodes in path), default=0)
        return total

    heap = [(-1, 0, job.root)]  # The middle number breaks ties.
    leaves: list[tuple[int, int, Subproblem]] = []
    made = 0
    while heap and len(heap) + len(leaves) < n and job.deadline.left:
        largest = heapq.heappop(heap)
        fork = Fork(search, largest[2])
        if fork.options:
            for half in fork.halves():
                made += 1
                heapq.heappush(heap, (-size_of(half, -largest[0]), made, half))
        elif fork.solved or not (heap or leaves):
            leaves.append(largest)
    parts = sorted(heap + leaves)
    total = sum(size for size, _, _ in parts)
    return [WorkUnit(*node, size / total) for size, _, node in parts]
