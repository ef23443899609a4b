"""The sweep for `first`, `solutions` and `explain`: whether a narrow problem has a solution."""

import math
from contextlib import suppress

from dlx_sudoku.search.algorithm import ANALYSIS_PASSES, Work
from dlx_sudoku.search.algorithms.sweep.backward import ranked_solutions
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, Sweeping, TooLarge
from dlx_sudoku.search.algorithms.sweep.plan import NARROW, WIDE, Plan
from dlx_sudoku.search.components import factor
from dlx_sudoku.search.findings import Findings

MEMORY_SHARE = 1 / 8  # of the job's memory for a sweep, and as much again for its way back


class Deciding(Sweeping):
    """Sweeps each narrow component, since one without a solution settles the question.

    If all of them can be swept and have solutions, it offers one solution of the whole.
    """

    findings: Findings

    @property
    def applies(self) -> bool:
        return not self.findings.found

    @property
    def is_general(self) -> bool:
        return self.sweep is not None and self.sweep.plan.log_states <= NARROW

    @property
    def least_turn(self) -> float:
        return ANALYSIS_PASSES * super().least_turn

    def steps_left(self) -> float:
        """The forecast of a wide sweep is too unsure to make it the leader."""
        return self.sweep.steps_left() if self.sweep and self.is_general else math.inf

    def work(self) -> Work:
        job = self.job
        self.steps += ANALYSIS_PASSES * self.python_pass
        if (factors := factor(job.matrix, job.root, job.deadline.check)) is None:
            return self.findings.finish()
        solution, unsolved = factors.forced, len(factors.components)
        for matrix, options in factors.components:
            # Awkward pieces leave far fewer states than the guess, so even wide plans get a try.
            if (plan := Plan(job.child(matrix))).log_states > 2 * WIDE:
                continue
            self.sweep = Sweep(self, plan, int(job.memory * MEMORY_SHARE))
            with suppress(TooLarge, MemoryError):
                total, found = yield from ranked_solutions(self.sweep, options, lambda _: [0])
                if not total:
                    return self.findings.finish()
                solution += found[0]
                unsolved -= 1
            self.sweep = None
        if not unsolved:
            self.findings.offer(sorted(solution))
