"""Backtracking as an algorithm that draws uniform samples.

The solutions are numbered in the order in which the search meets them. To find the one with a
drawn number, count each branch of a node, and go down the one in which the number falls. All draws
go down together.
"""

import bisect
import math
import random
from collections.abc import Generator
from itertools import pairwise

from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.forks import Fork, probe
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.tally import Count, portfolio_for

FEW_NODES = 1000  # Such a search ends before a sweep could be planned.
FIRST_PROBES, PROBES = 4, 24
PROBING_STEPS = 2000  # for each entry of the matrix
NODES_PER_STEP = 32  # A kernel does this many nodes in about the time of one move of a wide sweep.
ENDLESS = 2**50  # No search with this many nodes will end, so probing can stop there.
LISTED_PER_DRAW = 64  # With at most this many solutions for each draw, listing beats counting.
LISTED_AT_ONCE = 4096


class Sampler(Algorithm):
    """Draws samples by counting subtrees.

    The counts take turns by the clock, but a seed must give the same samples on every run. So each
    stage waits until its share covers an estimate of its work, and then runs without charge. The
    findings are a `Tally` of the question in `questions/sampling.py`.
    """

    is_general = True
    fraction = least_turn = 0.0
    _steps_left = math.inf

    def steps_left(self) -> float:
        return self._steps_left

    def work(self) -> Work:
        matrix, self._search = self.job.matrix, self.job.take_search()
        is_small = self._estimate_nodes(FIRST_PROBES, FEW_NODES) <= FEW_NODES
        if not is_small:
            yield from self._wait_for(PROBING_STEPS * len(matrix.items))
            self._steps_left = self._estimate_nodes(PROBES, ENDLESS) // NODES_PER_STEP
            yield from self._wait_for(self._steps_left)
        total = yield from self._count(self.job.root)
        if not is_small:  # Probes can miss nearly all of a tree.
            self._steps_left = min(total, ENDLESS)
            yield from self._wait_for(total)
        draws = self.findings.question.draw_ranks(total)
        found = yield from self._find(total, sorted(set(draws)))
        self.findings.settle((total, [found[rank] for rank in draws]))

    def _wait_for(self, steps: float) -> Work:
        self.least_turn += min(steps, ENDLESS)
        self.steps = self.budget.steps  # This ends the turn.
        yield

    def _estimate_nodes(self, probes: int, enough: int) -> int:
        """Estimate the size of the search tree, or stop at a probe that finds over `enough`."""
        rng, total = random.Random(0), 0
        for _ in range(probes):
            # How far the forced moves get at a dead end differs between engines, so each probe's
            # last figure is left out.
            nodes = 0
            for (_, nodes), _ in pairwise(probe(self._search, self.job.root, rng)):
                self.job.deadline.check()
                if nodes > enough:
                    return nodes
            total += nodes
        return total // probes

    def _count(self, node: Subproblem) -> Generator[None, None, int]:
        job = self.job.child(root=node)
        job.memory //= 4  # The paused sweep of the samples may hold the rest.
        portfolio, tally = portfolio_for(Count(), job)
        yield from portfolio.run_within(self)
        return tally.found

    def _find(self, total: int, ranks: list[int]) -> Generator[None, None, dict[int, list[int]]]:
        """Return the solutions that have these numbers."""
        found: dict[int, list[int]] = {}
        search, labels, wanted = self._search, tuple(self.findings.options), len(ranks)

        def list_until(node: Subproblem, first: int, ranks: list[int]) -> Work:
            search.start(*node)
            while ranks:
                most = min(ranks[-1] - first + 1, LISTED_AT_ONCE)
                batch = search.enumerate(labels, self.budget.seconds, most, math.inf)
                inside = bisect.bisect_left(ranks, first + len(batch))
                found.update((rank, list(batch[rank - first])) for rank in ranks[:inside])
                first, ranks = first + len(batch), ranks[inside:]
                self.fraction = len(found) / wanted
                yield

        # A node, the numbers of its solutions from `first` up to `end`, and the draws among them.
        stack = [(self.job.root, 0, total, ranks)]
        while stack:
            node, first, end, ranks = stack.pop()
            if end - first <= LISTED_PER_DRAW * len(ranks):
                yield from list_until(node, first, ranks)
                continue
            fork = Fork(search, node)
            if fork.solved:
                if ranks[0] == first:
                    yield from list_until(node, first, [ranks.pop(0)])
                first += 1
            for k in range(len(fork.options)):
                if not ranks:
                    break
                child, is_last = fork.child(k), k == len(fork.options) - 1
                size = end - first if is_last else (yield from self._count(child))
                if inside := bisect.bisect_left(ranks, first + size):
                    stack.append((child, first, first + size, ranks[:inside]))
                first, ranks = first + size, ranks[inside:]
        return found
