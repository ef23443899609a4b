"""Finds a problem's symmetries once, for all the algorithms of a portfolio that use them."""

import math
from collections import Counter
from collections.abc import Generator
from functools import cached_property
from itertools import count
from operator import ne
from weakref import WeakKeyDictionary

from dlx_sudoku.runtime.job import ROUND_SECONDS, STEP_SECONDS, Job
from dlx_sudoku.search.algorithm import Algorithm
from dlx_sudoku.search.algorithms.symmetry.graph import (
    INSTALL,
    ProblemGraph,
    Subgraph,
    has_igraph,
)
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.residual import Residual

BUILDING_STEPS = 400  # for each entry, option and item of the matrix
# Only the first search imports igraph, but every search waits as if it did, so that turns repeat.
IMPORT_STEPS = 16_000_000
LONGEST_CALL = 10**9  # in steps. A problem that might take igraph longer is left alone.
GRAPH_BYTES = 500  # for each entry, option and item
LEAST_MEMORY = 2**22  # A graph may always take this many bytes.
CAUTION = 2  # A prediction may be too low by this factor.
MOST_PROMISE = 8
FEW_DEGREES = 8  # Symmetry is likely if the items have at most this many distinct degrees.
EVEN_GENERATORS = 6  # With this many generators, the promise is 1.
FULL_SUPPORT = 1 / 40  # A generator that moves a smaller share of the vertices counts only in part.


class Look:
    """What is left of a job's problem after the forced moves, with its graph and symmetries."""

    def __init__(
        self, whole: ProblemGraph, root: Residual, graph: Subgraph, generators: list[Permutation]
    ) -> None:
        self.whole, self.root, self.graph, self.generators = whole, root, graph, generators
        self.bounds = root.bounds(whole.columns)

    @cached_property
    def promise(self) -> float:
        """The number of generators stands in for the group's order, which takes another call.

        Sparse problems have many generators that only swap two like options, and those save little.
        """
        supports = (sum(map(ne, images, count())) / len(images) for images in self.generators)
        number = sum(min(support / FULL_SUPPORT, 1) for support in supports)
        return min((number / EVEN_GENERATORS) ** 2, MOST_PROMISE)


_looks: WeakKeyDictionary[Findings, Look | None] = WeakKeyDictionary()


class UsingSymmetry(Algorithm):
    """An algorithm that begins by looking for symmetries, and ends at once if there are none."""

    def __init__(self, job: Job, findings: Findings) -> None:
        super().__init__(job, findings)
        matrix = job.matrix
        size = len(matrix.items) + matrix.option_count + matrix.item_count
        self._promise, self._least_turn = 1 / 4, float(BUILDING_STEPS * size)
        if GRAPH_BYTES * size > max(job.memory, LEAST_MEMORY):
            self.done = True
        elif not has_igraph():
            self.done = True
            job.deadline.hint = f"; if the problem has symmetries, this may help: {INSTALL}"
        elif not any(job.root) and len(set(Counter(matrix.items).values())) <= FEW_DEGREES:
            self._promise = MOST_PROMISE / 2

    @property
    def least_turn(self) -> float:
        if self.findings in _looks:
            return self._least_turn if self.steps else 0
        return self._least_turn + IMPORT_STEPS

    @property
    def is_repeatable(self) -> bool:
        """Whether its portfolio counts steps, so that the clock must decide nothing."""
        return self.budget.steps < math.inf

    def may_call(self, graph: Subgraph) -> bool:
        """Whether a call into igraph is sure to be short, and to end by the deadline."""
        return graph.most_steps() <= LONGEST_CALL and self._has_time_for(graph.most_steps())

    def _has_time_for(self, steps: float) -> bool:
        return CAUTION * steps * STEP_SECONDS < self.job.deadline.left + ROUND_SECONDS

    def look(self) -> Generator[None, None, Look | None]:
        """Return the symmetries, or None if there are none or finding them might take too long."""
        if self.findings not in _looks:
            job, steps, _looks[self.findings] = self.job, self.least_turn, None
            if not self._has_time_for(steps):
                return None
            self.steps += self._least_turn
            whole = ProblemGraph(job)
            if (root := whole.residual.child(*job.root)) is None:
                self.findings.finish()
            elif self.may_call(graph := whole.left_in(root)) and (generators := graph.generators()):
                self.steps += graph.steps(len(generators))
                _looks[self.findings] = Look(whole, root, graph, generators)
        if look := _looks[self.findings]:
            self._promise = look.promise
            self._least_turn = look.graph.steps(0)
            yield
        return look
