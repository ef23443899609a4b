"""Finds a problem's symmetries once, for all the algorithms of a portfolio that use them."""

import math
from collections import Counter
from collections.abc import Generator
from functools import cached_property
from itertools import count
from operator import ne
from weakref import WeakKeyDictionary

from dlx_sudoku.runtime.job import ROUND_SECONDS, STEP_SECONDS, Job
from dlx_sudoku.search.algorithm import ANALYSIS_PASSES, IMPORT_STEPS, Algorithm
from dlx_sudoku.search.algorithms.symmetry.graph import INSTALL, ProblemGraph, Subgraph, has_igraph
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.residual import Residual

LONGEST_CALL = 10**9  # in steps. A problem that might take igraph longer is left alone.
GRAPH_BYTES = 500  # for each entry, option and item
LEAST_MEMORY = 2**22  # A graph may always take this many bytes.
CAUTION = 2  # A prediction may be too low by this factor.
FEW_DEGREES = 8  # Symmetry is likely if the items have at most this many distinct degrees.
MANY_GENERATORS = 5  # The symmetries of a board or a box take fewer generators than this.
FULL_SUPPORT = 1 / 40  # A generator that moves a smaller share of the vertices counts only in part.
LONG_TRY = 400_000_000  # in steps. Where symmetry leads to a solution, it mostly does so sooner.


class Group:
    """The symmetries of what is left of a job's problem after the forced moves, with its graph."""

    def __init__(
        self, whole: ProblemGraph, root: Residual, graph: Subgraph, generators: list[Permutation]
    ) -> None:
        self.whole, self.root, self.graph, self.generators = whole, root, graph, generators
        self.bounds = root.bounds(whole.columns)

    @cached_property
    def is_large(self) -> bool:
        """The number of generators stands in for the group's order, which takes another call.

        Sparse problems have many generators that only swap two like options, and those save little.
        """
        supports = (sum(map(ne, images, count())) / len(images) for images in self.generators)
        return sum(min(support / FULL_SUPPORT, 1) for support in supports) >= MANY_GENERATORS


_detected: WeakKeyDictionary[Findings, Group | None] = WeakKeyDictionary()


class UsingSymmetry(Algorithm):
    """An algorithm that begins by looking for symmetries, and ends at once if there are none."""

    def __init__(self, job: Job, findings: Findings) -> None:
        super().__init__(job, findings)
        matrix = job.matrix
        size = len(matrix.items) + matrix.option_count + matrix.item_count
        self._least_turn = float(ANALYSIS_PASSES * self.python_pass)
        if GRAPH_BYTES * size > max(job.memory, LEAST_MEMORY):
            self.done = True
        elif not has_igraph():
            self.done = True
            job.deadline.hint = f"; if the problem has symmetries, this may help: {INSTALL}"

    @cached_property
    def _seems_symmetric(self) -> bool:
        degrees = set(Counter(self.job.matrix.items).values())
        return not any(self.job.root) and len(degrees) <= FEW_DEGREES

    @property
    def is_general(self) -> bool:
        """Whether the problem has many symmetries, or until they are known, seems to."""
        if self.findings not in _detected:
            return self._seems_symmetric
        return (group := _detected[self.findings]) is not None and group.is_large

    @property
    def suits(self) -> bool:
        return self.is_general and not (self.findings.wants_few and self.steps > LONG_TRY)

    @property
    def least_turn(self) -> float:
        """Only the first search imports igraph, but each waits as if it did, so turns repeat."""
        if self.findings in _detected:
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

    def detect(self) -> Generator[None, None, Group | None]:
        """Return the symmetries, or None if there are none or finding them might take too long."""
        if self.findings not in _detected:
            job, steps, _detected[self.findings] = self.job, self.least_turn, None
            if not self._has_time_for(steps):
                return None
            self.steps += self._least_turn
            whole = ProblemGraph(job)
            if (root := whole.residual.child(*job.root)) is None:
                self.findings.finish()
            elif self.may_call(graph := whole.left_in(root)) and (generators := graph.generators()):
                self.steps += graph.steps(len(generators))
                _detected[self.findings] = Group(whole, root, graph, generators)
        if group := _detected[self.findings]:
            self._least_turn = group.graph.steps(0)
            yield
        return group
