"""The cheapest solutions, by branch and bound.

The engines prune with floating-point bounds that err on the safe side. Every solution that they
report is priced again here, exactly, so rounding never changes the answer for exact costs.
"""

import bisect
import math
import threading
from collections.abc import Iterable, Sequence
from fractions import Fraction

from dlx_sudoku.search.engines.interface import Label, Search
from dlx_sudoku.search.questions.listing import LARGEST_BATCH, new_crew
from dlx_sudoku.search.running.job import Job

Cost = int | float | Fraction

FLOAT_TIE = 1e-10  # float totals that are this close, relatively, count as equal


def total_cost(costs: Iterable[Cost]) -> Cost:
    """The sum: exact for exact numbers, and correctly rounded with floats."""
    terms = list(costs)
    return math.fsum(terms) if any(isinstance(term, float) for term in terms) else sum(terms)


def cheapest_solutions(
    job: Job, labels: tuple[Label, ...], costs: Sequence[Cost], k: int
) -> list[tuple[Label, ...]]:
    """The k cheapest solutions, cheapest first."""
    crew = new_crew(job, [float(cost) for cost in costs])
    positions = tuple(range(len(labels)))
    grain = _grain(costs)
    tie = FLOAT_TIE if any(isinstance(cost, float) for cost in costs) else 0
    best: list[tuple[Cost, tuple[int, ...]]] = []
    ceiling, seen, lock = math.inf, 0, threading.Lock()

    def step(search: Search, seconds: float) -> bool:
        nonlocal ceiling, seen
        wanted = min(max(k - len(best), 1), LARGEST_BATCH)
        for solution in search.enumerate(positions, seconds, wanted, ceiling, 0):
            cost = total_cost(costs[option] for option in solution)
            with lock:
                seen += 1
                bisect.insort(best, (cost, solution))
                del best[k:]
                if len(best) == k:  # only a strictly cheaper solution matters now
                    worst = float(best[-1][0])
                    ceiling = worst - max(0.999 * grain, tie * abs(worst))
        return False

    def result() -> list[tuple[Label, ...]]:
        return [tuple(labels[option] for option in solution) for _, solution in best]

    while k and not crew.done:
        crew.work(step, job.round_seconds)
        job.report(crew.fraction, seen, crew.nodes)
        if not crew.done and not job.deadline.left:
            job.deadline.check(result())
    return result()


def _grain(costs: Sequence[Cost]) -> float:
    """The largest number that every cost is a multiple of: two totals differ by at least that."""
    exact = [Fraction(cost) for cost in set(costs)]
    numerator = math.gcd(*(cost.numerator for cost in exact))
    return numerator / math.lcm(*(cost.denominator for cost in exact)) if numerator else 1.0
