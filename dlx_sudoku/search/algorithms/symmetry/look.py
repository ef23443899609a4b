"""The one look for symmetries, which the algorithms of a portfolio share."""

import math
from collections import Counter
from collections.abc import Generator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from dlx_sudoku.search.algorithm import Algorithm
from dlx_sudoku.search.algorithms.symmetry.graph import (
    INSTALL,
    ProblemGraph,
    Subgraph,
    has_igraph,
    steps_to_look,
)
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation
from dlx_sudoku.search.algorithms.symmetry.residual import Residual, Tables
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.running.job import ROUND_SECONDS, STEP_SECONDS, Job

BUILDING_STEPS = 400  # for each entry, option and item of the matrix
LONGEST_CALL = 2 * 10**9  # in steps. A problem that might take igraph longer is left alone.
MOST_PROMISE = 8
FEW_DEGREES = 8  # If the items have no more different numbers of options, symmetry is likely.
EVEN_GENERATORS = 6  # A group with this many generators earns an algorithm its plain weight.


class Look(NamedTuple):
    """What is left of a job's problem after the forced moves, with its graph and symmetries."""

    root: Residual
    graph: Subgraph
    generators: list[Permutation]


_looks: WeakKeyDictionary[Findings, Look | None] = WeakKeyDictionary()


class UsingSymmetry(Algorithm):
    """An algorithm that begins by looking for symmetries, and ends at once if there are none."""

    def __init__(self, job: Job, findings: Findings) -> None:
        super().__init__(job, findings)
        matrix = job.matrix
        size = len(matrix.items) + matrix.option_count + matrix.item_count
        self._promise, self._least_turn = 1 / 4, float(BUILDING_STEPS * size)
        self._call_steps = steps_to_look(matrix)
        if self._call_steps > LONGEST_CALL:
            self.done = True
        elif not has_igraph():
            self.done = True
            job.deadline.hint = f"; if the problem has symmetries, this may help: {INSTALL}"
        elif not any(job.root) and len(set(Counter(matrix.items).values())) <= FEW_DEGREES:
            self._promise = MOST_PROMISE / 2

    @property
    def least_turn(self) -> float:
        looked = self.findings in _looks and not self.steps
        return 0 if looked else self._least_turn

    @property
    def is_repeatable(self) -> bool:
        """Whether its portfolio counts steps, so that the clock must decide nothing."""
        return self.budget.steps < math.inf

    def has_time_for(self, steps: float) -> bool:
        """Whether work that cannot be paused would end before the deadline, or soon after."""
        return steps * STEP_SECONDS < self.job.deadline.left + ROUND_SECONDS

    def look(self) -> Generator[None, None, Look | None]:
        """Return the look, or None if it found no symmetry or there was no time for it."""
        if self.findings not in _looks:
            if not self.has_time_for(self._least_turn + self._call_steps):
                return None
            self.steps += self._least_turn
            root = Tables(ProblemGraph(self.job.matrix)).residual(self.job.root)
            if root is None:
                self.findings.finish()
                return None
            graph = root.subgraph()
            generators = graph.generators()
            self.steps += graph.steps(len(generators))
            _looks[self.findings] = Look(root, graph, generators) if generators else None
        if look := _looks[self.findings]:
            # The number of generators stands in for the group's order, which takes another call.
            self._promise = min((len(look.generators) / EVEN_GENERATORS) ** 2, MOST_PROMISE)
            self._least_turn = look.graph.steps(0)
            yield
        return look
