"""The cheapest solutions. The algorithms share the best so far, and a bound on all others."""

from collections.abc import Sequence

from dlx_sudoku.errors import InputError, SearchTimeout
from dlx_sudoku.runtime.interface import Label
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.best_solutions import BestSolutions
from dlx_sudoku.search.costs import Cost
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.questions.listing import tiny_listing
from dlx_sudoku.search.shares import CHEAPEST


def cheapest_solutions(
    job: Job,
    labels: tuple[Label, ...],
    costs: Sequence[Cost],
    k: int,
    start: Sequence[int] | None = None,
    gap: float = 0,
) -> list[tuple[Label, ...]]:
    """The k cheapest solutions, cheapest first. `start` must be a solution."""
    if not (hasattr(gap, "__float__") and gap >= 0):
        raise InputError(f"gap must be a number from 0 up, such as 0.01 for 1%, not {gap!r}")
    if k == 0:
        return []
    best = BestSolutions(job.matrix, labels, costs, k, float(min(gap, 1e300)))
    if start is not None:
        best.offer(sorted(start))
    if (tiny := tiny_listing(job.child(root=job.root), range(len(labels)))) is not None:
        for solution in tiny:
            best.offer(solution)
        best.finish()
    try:
        Portfolio(job, CHEAPEST, best).run()
    except SearchTimeout as error:
        error.partial, error.bound = best.solutions(), best.reported_bound()
        raise
    return best.solutions()
