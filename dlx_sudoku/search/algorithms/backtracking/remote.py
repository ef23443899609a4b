"""Backtracking on an executor: other processes, or a Dask cluster.

A task counts some work units for a short while, then returns its total and what it has left. Tasks
have no side effects, so one that is run twice does no harm: only the result that arrives counts.
"""

from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple, cast

from dlx_sudoku.runtime.executors import Pool
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import Budget
from dlx_sudoku.search.algorithms.backtracking.counting import Visiting
from dlx_sudoku.search.forks import split_evenly
from dlx_sudoku.search.matrix import Matrix, Subproblem, WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import COUNTING_IN_A_TASK
from dlx_sudoku.search.tally import Count, Standing, Tally

FIRST_TASK_SECONDS, TASK_SECONDS = 0.25, 2.0
TASKS_PER_WORKER = 3  # With tasks to spare, no worker waits for its next one to arrive.


class Outcome(NamedTuple):
    """What one task did.

    Attributes:
        solutions: How many solutions it counted.
        nodes: How many times it chose an option.
        rest: What is left of its work units.
    """

    solutions: int
    nodes: int
    rest: list[WorkUnit]


def count_awhile(
    matrix: Matrix,
    units: list[WorkUnit],
    seconds: float,
    engine: str,
    memory: int,
    algorithms: Collection[str] | None = None,
) -> Outcome:
    """Do one task: count these work units, in order, for about this many seconds."""
    job = Job(workers=1, engine=engine, matrix=matrix)
    job.memory, job.algorithms = memory, algorithms
    tally = Tally(Count(), units, range(matrix.option_count))
    with Portfolio(job, COUNTING_IN_A_TASK, tally) as portfolio:
        portfolio.horizon = seconds
        portfolio.advance(seconds)
        # An algorithm's state is lost when the task ends. The leading one may therefore return
        # easier subproblems, so that later tasks get further than this one.
        if (leader := portfolio.favorite) and leader.split_for_next_task():
            tally.post(cast(Standing, leader), must_lead=True)
        return Outcome(tally.standing.answer, portfolio.nodes, list(tally.standing.rest()))


class RemoteCounting(Visiting):
    """Keeps the job's executor supplied with tasks, and cancels them when it is closed."""

    nodes = 0

    def __init__(self, job: Job, findings: Tally[int]) -> None:
        self._pool = Pool(job.executor, job.matrix, job.workers)
        self._waiting = list(findings.start.rest())
        self._running: dict[Future[Outcome], list[WorkUnit]] = {}
        super().__init__(job, findings)

    @property
    def fraction(self) -> float:
        return 1 - sum(unit.share for unit in self.rest())

    def rest(self) -> list[WorkUnit]:
        """A task's units are left until its result has arrived."""
        return self._waiting + [unit for units in self._running.values() for unit in units]

    def visit(self, budget: Budget) -> bool:
        self._submit()
        arrived = wait(self._running, budget.seconds, FIRST_COMPLETED).done
        # If one task has failed, nothing may change, or the checkpoint would miss the others.
        outcomes: list[Outcome] = list(map(self._pool.result, arrived))
        for future, outcome in zip(arrived, outcomes, strict=True):
            del self._running[future]
            self.answer += outcome.solutions
            self.nodes += outcome.nodes
            self._waiting += outcome.rest
        return not (self._waiting or self._running)

    def close(self) -> None:
        for future in self._running:
            future.cancel()

    def _submit(self) -> None:
        job, vacancies = self.job, TASKS_PER_WORKER * self._pool.workers() - len(self._running)
        units = sorted(self._waiting, key=lambda unit: -unit.share)
        if vacancies > len(units) > 0:  # There are too few to go around, so cut up the largest.
            include, exclude, share = units.pop(0)
            largest = job.child(root=Subproblem(include, exclude))
            pieces = split_evenly(largest, vacancies - len(units), job.round_seconds / 2)
            units += [piece._replace(share=piece.share * share) for piece in pieces]
        # Tasks grow longer with the run: a short run shows progress, a long one wastes little.
        seconds = min(FIRST_TASK_SECONDS + job.deadline.seconds / 10, TASK_SECONDS)
        settings = seconds, job.engine, job.memory, job.algorithms
        # Each task does its small units first, which keeps the number of units down.
        bundles = [units[k::vacancies][::-1] for k in range(min(vacancies, len(units)))]
        self._running |= {self._pool.submit(count_awhile, b, *settings): b for b in bundles}
        self._waiting = [] if vacancies > 0 else units
