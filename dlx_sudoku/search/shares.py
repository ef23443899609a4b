"""Which algorithms work on each kind of question, and for what share of the time."""

from collections.abc import Callable
from typing import Any

MILLISECOND = 200_000  # in steps


class Share:
    """An algorithm's place in a portfolio. The first in a table has the head start.

    Args:
        algorithm: Its class, or the path to that within `algorithms`, to be imported when needed.
        weight: Its share of the time, relative to the others.
        wait: It joins when the others have been charged this many steps for each unit of weight.
        steady: Whether it keeps its weight while another algorithm is the favorite.

    Attributes:
        name: The first word of the path, by which checkpoints and `Job.algorithms` know it.
    """

    def __init__(
        self,
        algorithm: str | Callable[..., Any],
        weight: float,
        *,
        wait: float = 0,
        steady: bool = False,
    ) -> None:
        self.algorithm, self.weight, self.wait, self.steady = algorithm, weight, wait, steady
        self.name = (
            algorithm.partition(".")[0] if isinstance(algorithm, str) else algorithm.__name__
        )

    def at_once(self) -> "Share":
        """The same share, with no wait."""
        return Share(self.algorithm, self.weight, steady=self.steady)


# The exact searches. Sudoku generators use only these, as the others would favor symmetric grids.
SEARCHING = (
    Share("backtracking.listing.Lister", 1),
    Share("learning.listing.Learning", 1),
    Share("proofs.Proving", 1),
)

# `first` and `solutions`.
FINDING = (
    *SEARCHING,
    Share("symmetry.assumed.AssumedSymmetry", 1, wait=20 * MILLISECOND),
    Share("symmetry.orbits.Orbits", 1, wait=20 * MILLISECOND),
    Share("symmetry.fixing.OrbitalFixing", 1 / 2, wait=20 * MILLISECOND),
    Share("local_search.Repairing", 1 / 4, wait=5 * MILLISECOND),
    Share("mip.TightSums", 1, wait=500 * MILLISECOND),
)

# `cheapest`. Branch and bound ends most problems before the last four join.
CHEAPEST = (
    Share("backtracking.branch_and_bound.BranchAndBound", 3),
    Share("finding.Finding", 6),
    Share("local_search.Improving", 2, wait=40 * MILLISECOND),
    Share("neighborhoods.Neighborhoods", 1, wait=40 * MILLISECOND),
    Share("learning.ceiling.UnderCeiling", 1 / 2, wait=40 * MILLISECOND),
    Share("mip.BranchAndCut", 6, wait=50 * MILLISECOND),
)

# What `UnderCeiling` runs, on a matrix in which the cost is an item.
UNDER_A_CEILING = (
    Share("learning.listing.Learning", 1),
    Share("symmetry.fixing.OrbitalFixing", 4, wait=20 * MILLISECOND),
)

# These two cannot count many solutions, but they settle a count that is small or 0.
_FEW_OR_NONE = (
    Share("learning.listing.Learning", 1 / 2, wait=20 * MILLISECOND),
    Share("proofs.Proving", 1 / 2, wait=20 * MILLISECOND),
)
_SWEEP = Share("sweep.dividing.DivideAndSweep", 1)
_ORBITS = Share("symmetry.orbits.Orbits", 1, wait=20 * MILLISECOND)

# `count`, and the questions that count by a total or by option.
COUNTING = (Share("backtracking.counting.Counting", 1), _SWEEP, *_FEW_OR_NONE, _ORBITS)

# With a small limit, a search can be lucky at any moment, whatever the forecasts say.
COUNTING_A_FEW = (
    Share("backtracking.counting.Counting", 1, steady=True),
    _SWEEP,
    Share("learning.listing.Learning", 1, wait=MILLISECOND, steady=True),
    Share("proofs.Proving", 1, wait=MILLISECOND, steady=True),
    _ORBITS,
)

# The remote share is steady so that the executor never runs out of tasks. Each task has a portfolio
# of its own, with the second table.
COUNTING_REMOTELY = (Share("backtracking.remote.RemoteCounting", 1, steady=True), *COUNTING[1:])
COUNTING_IN_A_TASK = COUNTING[:2]

POSSIBLE = (Share("probing.Probing", 1), _SWEEP)

# Sampling is repeatable, so no forecast can lower a weight. The last two therefore start low.
SAMPLING = (
    Share("backtracking.sampling.Sampler", 1),
    _SWEEP,
    Share("learning.listing.Learning", 1 / 16, wait=50 * MILLISECOND),
    Share("proofs.Proving", 1 / 8, wait=50 * MILLISECOND),
)
