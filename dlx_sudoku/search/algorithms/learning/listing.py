"""The learning search as an algorithm that lists solutions, or shows that there are no more."""

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.search.algorithm import QUANTUM, Algorithm, Work
from dlx_sudoku.search.algorithms.learning import Learner
from dlx_sudoku.search.findings import Findings

# Settings of the core's learner, which native/search/learning/learner.h explains.
FORGET_EVERY, FIRST_TURN = 500, 1_000_000


class Learning(Algorithm):
    """Offers every solution, for as long as the findings can remember them."""

    findings: Findings
    single_threaded = True
    nodes = 0

    @property
    def applies(self) -> bool:
        return self.findings.has_room

    @property
    def is_general(self) -> bool:
        return self.findings.wants_few

    @property
    def suits(self) -> bool:
        """A count that stops at two asks whether a puzzle is proper, and puzzles are tight."""
        return self.findings.limit == 2

    def work(self) -> Work:
        job = self.job
        learner = (
            core.Learner(compiled(job.matrix), *job.root, FORGET_EVERY, FIRST_TURN)
            if job.target
            else Learner(job.matrix, *job.root)
        )
        while not learner.done:
            solution = learner.advance(learner.steps + QUANTUM)
            self.steps, self.nodes = learner.steps, learner.decisions
            if solution is not None and not self.findings.offer(solution):
                return
            if not learner.done:
                yield
        self.findings.finish()
