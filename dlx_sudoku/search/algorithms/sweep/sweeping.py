"""What the portfolio's algorithms that run a sweep have in common."""

from collections.abc import Generator
from typing import TypeVar

from dlx_sudoku.search.algorithm import Algorithm
from dlx_sudoku.search.algorithms.sweep.passes import Sweep

Result = TypeVar("Result")

MEMORY_SHARE = 3 / 4  # of a job's memory. The rest is for other algorithms, and for a checkpoint.


class Sweeping(Algorithm):
    """An algorithm that runs one sweep at a time.

    Attributes:
        sweep: The latest sweep, until it is dropped.
        unit_fraction: The share that is done of the work in hand, such as that sweep.
    """

    sweep: Sweep | None = None
    unit_fraction = 0.0
    _nodes = 0  # of the earlier sweeps

    @property
    def least_turn(self) -> float:
        """Simplifying the problem and finding an order cannot pause."""
        return 0 if self._work else self.python_pass

    @property
    def nodes(self) -> int:
        return self._nodes + (self.sweep.work if self.sweep else 0)

    def run(
        self, sweep: Sweep, batches: Generator[float, None, Result]
    ) -> Generator[None, None, Result]:
        """Do a sweep's batches on the threads of each turn, and return their result."""
        self._nodes, self.sweep, steps = self.nodes, sweep, self.steps
        while True:
            yield
            sweep.threads = self.budget.threads
            try:
                self.unit_fraction = next(batches)
            except StopIteration as end:
                result: Result = end.value
                return result
            self.steps = steps + sweep.work * sweep.plan.words  # A move reads the whole state.

    def drop_sweep(self) -> None:
        """Give back the memory of the latest sweep."""
        self._nodes, self.sweep, self.unit_fraction = self.nodes, None, 0
