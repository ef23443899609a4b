"""Mixed-integer programming (MIP): branch and cut, by HiGHS.

HiGHS works in floats, with a tolerance of 1e-6. Its solutions are checked exactly. Its *claims*,
which are lower bounds and "there is no solution", cannot be. So a claim is believed only if all
weights are well inside the range in which HiGHS has been tested, and only until a solution
contradicts a claim. If HiGHS is missing or fails, the other algorithms go on without it.
"""

import math
import sys
from contextlib import closing
from typing import TYPE_CHECKING

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import ANALYSIS_PASSES, IMPORT_STEPS, Algorithm, Work
from dlx_sudoku.search.algorithms.checking import is_solution
from dlx_sudoku.search.algorithms.pricing import SLACK, PricedSearch

if TYPE_CHECKING:
    from dlx_sudoku.search.algorithms.mip.process import HighsProcess

TRUSTED_WEIGHT = 3_000  # Tests found no false claim up to 10,000, and rare ones at 30,000.
# A bound is lowered by a fixed amount, by a share of itself, and by a share of the largest cost.
ABSOLUTE_ERROR, RELATIVE_ERROR, COST_ERROR = 0.01, 1e-9, 1e-5
START_STEPS = 2 * IMPORT_STEPS  # A new Python must start, and import HiGHS.
SLICE_SECONDS = 0.01  # HiGHS runs for at most this long before the findings are read again.


def start_highs(job: Job, costs: list[int]) -> "HighsProcess | None":
    """HiGHS on the job's subproblem, if it can be run."""
    # In a frozen program, `sys.executable` is that program, and not Python.
    if not sys.executable or hasattr(sys, "frozen"):
        return None
    try:
        from dlx_sudoku.search.algorithms.mip.process import HighsProcess

        return HighsProcess(job.matrix, job.root, costs)
    except (ImportError, OSError, RuntimeError):
        return None


def is_trusted(job: Job) -> bool:
    """Whether HiGHS's claims about the job's problem may be believed."""
    return max(job.matrix.weights, default=1) <= TRUSTED_WEIGHT


def safe_bound(bound: float, largest_cost: int, unit: int = 1) -> float:
    """One of HiGHS's bounds, less what its tolerances could add, and multiplied by `unit`."""
    if bound == math.inf:
        return bound
    error = ABSOLUTE_ERROR + RELATIVE_ERROR * abs(bound) + COST_ERROR * largest_cost
    return math.ceil(bound - error) * unit


class BranchAndCut(PricedSearch):
    """Gives HiGHS the best solution, and takes its solutions and its bound.

    The options that our prices rule out, given the best solutions so far, are excluded for it.
    """

    single_threaded = suits = True

    @property
    def least_turn(self) -> float:
        return 0 if self._work else START_STEPS + ANALYSIS_PASSES * self.python_pass

    def work(self) -> Work:
        job, findings, given = self.job, self.findings, None
        if not findings.vacancies:
            yield from self.find_prices(search := self.new_search())
            search.start(*job.root)
            costly = search.too_costly(findings.best[-1][0] / findings.float_unit + SLACK)
            job = job.child(root=job.root._replace(exclude=[*job.root.exclude, *costly]))
        if (highs := start_highs(job, findings.coarse_costs)) is None:
            return
        trusted, largest_cost = is_trusted(job), max(map(abs, findings.coarse_costs), default=0)
        sent: set[tuple[int, ...]] = set()
        bound = -math.inf
        with closing(highs):
            while not (highs.ended or findings.is_refuted or bound > findings.ceiling):
                if findings.best and given != findings.best[0]:
                    given = findings.best[0]
                    highs.give(given[1])
                for message in highs.run(min(self.budget.seconds, SLICE_SECONDS)):
                    if not isinstance(message, list):
                        bound = safe_bound(message, largest_cost, findings.coarse_unit)
                        if trusted:
                            findings.claim_bound(bound, sent)
                    elif is_solution(job.matrix, job.root, message):
                        sent.add(tuple(message))
                        findings.offer(message)
                yield


class TightSums(Algorithm):
    """Asks HiGHS whether a problem with weights has any solution.

    The moment at which HiGHS answers depends on the clock, so a solution from it would make the
    order of the solutions vary. With one worker, only its proof that there is none is used.
    """

    single_threaded = is_general = True

    @property
    def applies(self) -> bool:
        return bool(self.job.matrix.weights) and not self.findings.found

    @property
    def least_turn(self) -> float:
        return 0 if self._work else START_STEPS + ANALYSIS_PASSES * self.python_pass

    def work(self) -> Work:
        job, trusted = self.job, is_trusted(self.job)
        if job.workers == 1 and not trusted:
            return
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
                        if trusted and not self.findings.found:
                            self.findings.finish()
                        return
                yield
