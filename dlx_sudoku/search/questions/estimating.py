"""The size of a search, estimated from random paths down its tree."""

import math
import random
from fractions import Fraction

import attrs

from dlx_sudoku.runtime.engine import new_search
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.forks import probe


@attrs.frozen
class Estimate:
    """The size of a search, from random paths down its tree.

    Attributes:
        solutions: The estimated number of solutions.
        solutions_error: The standard error of that number.
        nodes: How many times a search that visits every solution would choose an option.
        nodes_error: The standard error of `nodes`.
        seconds: How long `count(memo=False)` would take on one thread of this machine.
        seconds_error: The standard error of `seconds`.
        probes: How many random paths the figures rest on.
    """

    __module__ = "dlx_sudoku"
    solutions: float
    solutions_error: float
    nodes: float
    nodes_error: float
    seconds: float
    seconds_error: float
    probes: int


MOST_PROBES, FEWEST_PROBES = 5000, 8
# All probes together may touch this many entries. A budget of time would make seeded runs differ.
PROBE_WORK = 30_000_000
FORK_WORK = 400  # what one fork costs in Python, in the same unit


def estimate_size(job: Job, rng: random.Random) -> Estimate:
    """Average many probes, and time a short stretch of the real search."""
    search = new_search(job.matrix, job.target)
    solutions: list[int] = []
    nodes: list[int] = []
    work = 0
    while len(nodes) < FEWEST_PROBES or (len(nodes) < MOST_PROBES and work < PROBE_WORK):
        last = (0, 0)
        for depth, last in enumerate(probe(search, job.root, rng)):  # noqa: B007
            job.deadline.check()
            work += FORK_WORK + depth
        work += len(job.matrix.items) // 2
        solutions.append(last[0])
        nodes.append(last[1])
        if len(nodes) % 100 == 0:
            job.report(max(len(nodes) / MOST_PROBES, work / PROBE_WORK), 0, search.nodes)

    search.start(*job.root)
    nodes_before, seconds_before = search.nodes, job.deadline.seconds
    search.count(job.round_seconds, NO_LIMIT)
    pace = (job.deadline.seconds - seconds_before) / max(search.nodes - nodes_before, 1)
    job.report(1, 0, search.nodes)
    size, error = _mean_and_error(nodes)
    return Estimate(*_mean_and_error(solutions), size, error, size * pace, error * pace, len(nodes))


def _mean_and_error(values: list[int]) -> tuple[float, float]:
    # This works in whole numbers, since the squares can be far too large for floats.
    n, total = len(values), sum(values)
    spread = n * sum(value * value for value in values) - total * total
    error = Fraction(math.isqrt((spread << 64) // (n - 1)), n << 32)
    mean = Fraction(total, n)
    return (float(mean), float(error)) if mean < 1e308 else (math.inf, math.inf)
