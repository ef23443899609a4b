"""Looks for solutions that a symmetry maps to themselves, by the method of Kramer and Mesner.

Such a solution is made of whole orbits of options, so finding one is a far smaller problem. Most
symmetries keep no solution, so it tries many, each for a while. Its failure proves nothing.

The symmetries are powers of random elements of the group. Those with the same *cycle type* on the
items are likely to be conjugate, and so equally good. Types that leave few items in short cycles go
first, since such items can be covered only by short orbits, which are rare.
"""

import math
import random
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice

from dlx_sudoku.search import shares
from dlx_sudoku.search.algorithm import Work
from dlx_sudoku.search.algorithms.symmetry.columns import quotient
from dlx_sudoku.search.algorithms.symmetry.detection import Group, UsingSymmetry
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation, orbits, power, random_elements
from dlx_sudoku.search.findings import Findings, Listing
from dlx_sudoku.search.portfolio import Portfolio

LARGEST_ORDER = 64
MOST_FIXED = 1 / 2  # A symmetry that leaves a larger share of the items in place is not tried.
DRAWS, KEPT = 16, 32  # random elements for each try, and candidates kept for later tries
FIRST_PATIENCE = 4_000_000  # steps for the first try of a symmetry; each later try gets double
MOST_FAILURES = 8  # A cycle type is given up after this many of its symmetries keep no solution.
IDLE_ROUNDS = 8  # Once this many rounds of draws have brought no candidate, there are no more.
DRAW_STEPS, ITEM_STEPS = 8, 100  # what a draw costs for each vertex, and beside that for each item

CycleType = tuple[tuple[int, int], ...]  # each length of cycle, and how many cycles have it


class AssumedSymmetry(UsingSymmetry):
    """Offers solutions that are symmetric. Its random draws are seeded, so it is repeatable."""

    findings: Findings
    _nodes = 0

    @property
    def applies(self) -> bool:
        return self.findings.has_room

    @property
    def nodes(self) -> int:
        return self._nodes

    def work(self) -> Work:
        if (group := (yield from self.detect())) is None:
            return
        graph, tries, failures = group.graph, Counter[CycleType](), Counter[CycleType]()
        items, failures_of_order = range(graph.option_count, len(graph.vertices)), Counter[int]()
        draws, idle = random_elements(group.generators, random.Random(0)), 0
        candidates: dict[tuple[CycleType, int], tuple[Permutation, int]] = {}

        def rank(key: tuple[CycleType, int]) -> float:
            """The lowest rank is tried first. The patience is 0 for an untried symmetry."""
            (cycles, patience), order = key, _order(key[0])
            short = sum(length * number for length, number in cycles if length < order)
            repeats = math.sqrt(max(1 + tries[cycles], patience / FIRST_PATIENCE))
            failed = (1 + failures_of_order[order]) * (1 + failures[cycles])
            return (short / len(items) + 0.01) * repeats * failed

        while idle < IDLE_ROUNDS:
            self.steps += DRAWS * (DRAW_STEPS * len(graph.vertices) + ITEM_STEPS * len(items))
            for element in islice(draws, DRAWS):
                for cycles, exponent in _powers(element, items):
                    if failures[cycles] < min(len(group.generators), MOST_FAILURES):
                        candidates[cycles, 0] = element, exponent
            candidates = {key: candidates[key] for key in sorted(candidates, key=rank)[:KEPT]}
            idle = 0 if candidates else idle + 1
            yield
            for cycles, patience in list(candidates)[:1]:
                symmetry = power(*candidates.pop((cycles, patience)))
                tries[cycles] += 1
                patience = patience or FIRST_PATIENCE
                if (yield from self._search(group, symmetry, patience)):
                    failures[cycles] += 1
                    failures_of_order[_order(cycles)] += 1
                else:
                    candidates[cycles, 2 * patience] = symmetry, 1

    def _search(
        self, group: Group, symmetry: Permutation, patience: float
    ) -> Generator[None, None, bool]:
        """Offer the solutions that a symmetry keeps. Return whether it came to the end of them."""
        root, graph, first_item = group.root, group.graph, self.job.matrix.option_count
        item_cycles = orbits(
            [symmetry], graph.positions(first_item + item for item in group.bounds)
        )
        lengths = {graph.vertices[cycle[0]] - first_item: len(cycle) for cycle in item_cycles}
        longest = max(lengths.values())
        for item, length in lengths.items():
            # An orbit of options covers all items of a cycle equally often. If even the shortest
            # orbit would overfill a needy item, the symmetry keeps no solution.
            need, room = group.bounds[item]
            if need and length * room < longest:
                cycles = orbits([symmetry], graph.positions(root.holders(item)))
                if min(map(len, cycles)) > length * room:
                    return True
        cycles = orbits([symmetry], range(graph.option_count))
        options = [[graph.vertices[k] for k in cycle] for cycle in cycles]
        columns = []
        for item in lengths:
            need, room = group.bounds[item]
            columns.append(group.whole.columns[item]._replace(low=need, high=room))
        matrix, chosen = quotient(columns, options)
        self.steps += graph.steps(0) // 2
        job, listing = self.job.child(matrix), Listing(tuple(range(len(chosen))), wanted=64)
        job.workers, job.algorithms, nodes = 1, None, self._nodes
        portfolio = Portfolio(job, shares.SEARCHING, listing, repeatable=True)
        portfolio.patience = patience
        with closing(portfolio.run_within(self)) as turns:
            for _ in turns:
                self._nodes = nodes + portfolio.nodes
                for labels in listing.take():
                    solved = root.child([option for label in labels for option in chosen[label]])
                    assert solved and max(solved.need) <= 0
                    if self.findings.has_room:
                        self.findings.offer(sorted(solved.chosen))
                yield
        return listing.complete


def _powers(element: Permutation, items: range) -> Iterator[tuple[CycleType, int]]:
    """Yield the cycle type and the exponent of each power that is worth a try."""
    lengths = Counter(map(len, orbits([element], items)))
    whole = math.lcm(*lengths)
    for exponent in (whole // order for order in range(2, LARGEST_ORDER + 1) if whole % order == 0):
        cycles = Counter[int]()
        for length, number in lengths.items():
            parts = math.gcd(length, exponent)
            cycles[length // parts] += number * parts
        if cycles[1] <= MOST_FIXED * len(items):
            yield tuple(sorted(cycles.items())), exponent


def _order(cycles: CycleType) -> int:
    return math.lcm(*(length for length, _ in cycles))
