"""Mixed-integer programming (MIP): branch and cut, by HiGHS.

Every solution from HiGHS is checked exactly. Its bounds cannot be, and it works in floats with a
tolerance of 1e-6. So it gets costs that are rounded down to 20 bits, and no problem with a weight
above MOST_WEIGHT. If HiGHS is missing or fails, the other algorithms go on without it.
"""

import math
import sys
from contextlib import closing
from typing import TYPE_CHECKING

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.algorithms.checking import is_solution

if TYPE_CHECKING:
    from dlx_sudoku.search.algorithms.mip.process import HighsProcess
    from dlx_sudoku.search.best_solutions import BestSolutions

MOST_WEIGHT = 100_000
ABSOLUTE_ERROR, RELATIVE_ERROR = 0.01, 1e-9  # HiGHS's bounds are lowered by these.
SLICE_SECONDS = 0.01  # between two looks at the findings
# The least promise begins at the first of these, and reaches the second after RISING_SECONDS.
EARLY_PROMISE, LATE_PROMISE, RISING_SECONDS = 1 / 8, 2 / 3, 10


def start_highs(job: Job, costs: list[int]) -> "HighsProcess | None":
    """HiGHS on the job's subproblem, if it can be run and trusted."""
    # In a frozen program, `sys.executable` is that program, and not Python.
    can_run = sys.platform == "linux" and sys.executable and not hasattr(sys, "frozen")
    if not can_run or max(job.matrix.weights, default=1) > MOST_WEIGHT:
        return None
    from dlx_sudoku.search.algorithms.mip.process import HighsProcess

    try:
        return HighsProcess(job.matrix, job.root, costs)
    except OSError:
        return None


class BranchAndCut(Algorithm):
    """Gives HiGHS the best solution, and takes its solutions and its bound."""

    findings: "BestSolutions"
    single_threaded = True
    _own_bound = 0  # Another algorithm may have proved a higher one.

    @property
    def promise(self) -> float:
        """Falls steeply as other algorithms raise the bound above HiGHS's own."""
        findings = self.findings
        if not 0 < self._own_bound < findings.bound <= findings.ceiling:
            return 1
        open_part = (findings.ceiling - findings.bound) / (findings.ceiling - self._own_bound)
        # In a long search, HiGHS's bound often lags until just before its proof.
        rising = LATE_PROMISE * min(self.job.deadline.seconds / RISING_SECONDS, 1)
        return max(open_part**4, EARLY_PROMISE, rising)

    def work(self) -> Work:
        job, findings, given = self.job, self.findings, None
        if (highs := start_highs(job, findings.coarse_costs)) is None:
            return
        with closing(highs):
            while not highs.ended:
                if findings.best and given != findings.best[0]:
                    given = findings.best[0]
                    highs.give(given[1])
                for message in highs.run(min(self.budget.seconds, SLICE_SECONDS)):
                    if isinstance(message, list):
                        if is_solution(job.matrix, job.root, message):
                            findings.offer(message)
                    elif message == math.inf:
                        findings.finish()
                    else:
                        bound = math.ceil(message - ABSOLUTE_ERROR - RELATIVE_ERROR * abs(message))
                        self._own_bound = bound * findings.coarse_unit
                        findings.raise_bound(self._own_bound)
                yield


class TightSums(Algorithm):
    """Asks HiGHS whether a problem with weights has any solution.

    The moment at which HiGHS answers depends on the clock, so a solution from it would make the
    order of the solutions vary. With one worker, only its proof that there is none is used.
    """

    single_threaded = True

    @property
    def promise(self) -> float:
        return bool(self.job.matrix.weights) and not self.findings.found

    def work(self) -> Work:
        job = self.job
        if (highs := start_highs(job, [0] * job.matrix.option_count)) is None:
            return
        with closing(highs):
            while not highs.ended:
                seconds = min(self.budget.seconds, SLICE_SECONDS)
                self.steps += seconds / job.step_seconds
                for message in highs.run(seconds):
                    if isinstance(message, list):
                        if job.workers > 1 and is_solution(job.matrix, job.root, message):
                            self.findings.offer(message)
                        return
                    if message == math.inf:
                        self.findings.finish()
                        return
                yield
