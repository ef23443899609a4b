"""Which algorithms share the work on each kind of question. The first in a table starts alone."""

from collections.abc import Callable
from typing import Any

Share = str | Callable[..., Any]
"""An algorithm's class, or the path to it within `algorithms`, to be imported when it is needed."""


def name_of(share: Share) -> str:
    """The first word of the path, by which checkpoints know an algorithm."""
    return share.partition(".")[0] if isinstance(share, str) else share.__name__


LEARNING = ("learning.listing.Learning",)

# The exact searches. Sudoku generators use only these, as the others would favor symmetric grids.
SEARCHING = ("backtracking.listing.Lister", *LEARNING, "proofs.Proving")

# The first solutions of `cheapest`, which has HiGHS at work already.
FINDING_A_START = (
    *SEARCHING,
    "depth_first.Listing",
    "local_search.Repairing",
    "symmetry.assumed.AssumedSymmetry",
    "symmetry.orbits.Orbits",
    "symmetry.fixing.OrbitalFixing",
)

# `first`, `solutions` and `explain`.
FINDING = (*FINDING_A_START, "sweep.deciding.Deciding", "mip.TightSums")

CHEAPEST = (
    "backtracking.branch_and_bound.BranchAndBound",
    "finding.Finding",
    "sweep.cheapest.CheapestSweep",
    "local_search.Improving",
    "neighborhoods.Neighborhoods",
    "learning.ceiling.UnderCeiling",
    "mip.BranchAndCut",
)

# What `UnderCeiling` runs, on a matrix in which the cost is an item.
UNDER_A_CEILING = (*LEARNING, "symmetry.fixing.OrbitalFixing")

_SWEEP = "sweep.dividing.DivideAndSweep"
_FEW_OR_NONE = (*LEARNING, "proofs.Proving")  # These settle only a count that is small or 0.

# `count`, and the questions that count by a total or by option.
COUNTING_IN_A_TASK = ("backtracking.counting.Counting", _SWEEP)
COUNTING = (*COUNTING_IN_A_TASK, "depth_first.Counting", *_FEW_OR_NONE, "symmetry.orbits.Orbits")
COUNTING_REMOTELY = ("backtracking.remote.RemoteCounting", *COUNTING[1:])

POSSIBLE = ("probing.Probing", _SWEEP)
SAMPLING = ("backtracking.sampling.Sampler", _SWEEP, *_FEW_OR_NONE)
