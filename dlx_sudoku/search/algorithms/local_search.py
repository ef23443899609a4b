"""Local search, which finds solutions and improves them, but proves nothing.

It repairs a set of options that may break the rules; native/search/local_search/ explains how. It
needs millions of moves to find anything, so the Python engine does without it.
"""

from itertools import count
from typing import TYPE_CHECKING

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import QUANTUM, Algorithm, Work
from dlx_sudoku.search.algorithms.checking import is_solution

if TYPE_CHECKING:
    from dlx_sudoku.search.best_solutions import BestSolutions

SET_UP_STEPS = 10  # for each entry of the matrix
FIRST_RUN_STEPS = 1000  # for each entry, before the first restart
RUN_GROWTH = 1.3


def new_walk(job: Job, costs: list[int], seed: int) -> "core.Walk":
    """A local search of the job's subproblem."""
    return core.Walk(
        compiled(job.matrix), list(job.root.include), list(job.root.exclude), costs, seed
    )


class Repairing(Algorithm):
    """Looks for a solution while none is known. A walk can get stuck, so it restarts."""

    single_threaded = True

    @property
    def applies(self) -> bool:
        return bool(self.job.target) and not self.findings.found

    @property
    def suits(self) -> bool:
        """Weighted sums are where it most often beats the exact searches."""
        return bool(self.job.matrix.weights)

    def work(self) -> Work:
        job, entries = self.job, len(self.job.matrix.items) + 1
        for seed in count():
            walk = new_walk(job, [0] * job.matrix.option_count, seed)
            steps_before = self.steps + SET_UP_STEPS * entries
            while walk.steps < FIRST_RUN_STEPS * entries * RUN_GROWTH**seed:
                solution = walk.advance(walk.steps + QUANTUM)
                self.steps = steps_before + walk.steps
                if solution is not None:
                    if is_solution(job.matrix, job.root, solution):
                        self.findings.offer(sorted(solution))
                    return
                yield


class Improving(Algorithm):
    """Improves the best solution, whichever algorithm found it."""

    findings: "BestSolutions"
    single_threaded = is_general = True
    _improved_at = 0.0

    @property
    def applies(self) -> bool:
        return bool(self.job.target and self.findings.best)

    @property
    def suits(self) -> bool:
        """Whether it has found a best solution in the latter half of its work."""
        return self._improved_at > self.steps / 2

    @property
    def least_turn(self) -> float:
        return 0 if self.steps else self.python_pass

    def work(self) -> Work:
        job, findings, known = self.job, self.findings, None
        walk = new_walk(job, findings.coarse_costs, 0)
        while True:
            if known != findings.best[0]:
                known = findings.best[0]
                walk.adopt(known[1])
            # Checking a solution takes long, so only the last one of each turn is offered.
            solution = walk.advance(walk.steps + QUANTUM)
            while not self.budget.is_over:
                if (cheaper := walk.advance(walk.steps + QUANTUM)) is not None:
                    solution = cheaper
            self.steps = walk.steps
            if solution is not None and is_solution(job.matrix, job.root, solution):
                findings.offer(solution := sorted(solution))
                if findings.best[0][1] == tuple(solution):
                    known, self._improved_at = findings.best[0], self.steps
            yield
