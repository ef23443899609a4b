"""The learning search as an algorithm that lists solutions, or shows that there are no more."""

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import QUANTUM, Algorithm, Work
from dlx_sudoku.search.algorithms.learning import Learner
from dlx_sudoku.search.findings import Findings

FORGET_EVERY = 500  # conflicts, at first, between two halvings of the learned clauses
FIRST_TURN = 1_000_000  # steps, for each of the learning search's two ways to choose


def new_learner(job: Job) -> "Learner | core.Learner":
    """A learning search of the job's subproblem, on the job's engine."""
    settings = list(job.root.include), list(job.root.exclude), FORGET_EVERY, FIRST_TURN
    if job.target:
        return core.Learner(compiled(job.matrix), *settings)
    return Learner(job.matrix, *settings)


class Learning(Algorithm):
    """Offers every solution, for as long as the findings can remember them."""

    findings: Findings
    single_threaded = True
    _decisions = 0

    @property
    def promise(self) -> float:
        return self.findings.has_room

    @property
    def nodes(self) -> int:
        return self._decisions

    def work(self) -> Work:
        learner = new_learner(self.job)
        while not learner.done:
            solution = learner.advance(learner.steps + QUANTUM)
            self.steps, self._decisions = learner.steps, learner.decisions
            if solution is not None and not self.findings.offer(solution):
                return
            if not learner.done:
                yield
        self.findings.finish()
