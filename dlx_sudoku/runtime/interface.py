"""What a backtracking search offers.

There are two engines: Dancing Links in Python (`dancing_links`) and the compiled core. Both follow
the rule in `branching`, so they meet the same solutions in the same order.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar

Label = TypeVar("Label")
NO_LIMIT = 2**64 - 1

WorkUnitTuple = tuple[list[int], list[int], float]
"""A subproblem's included and excluded options, and a guess at its share of the work."""

OpenPath = tuple[list[int], list[int], list[tuple[int, int, list[int], float]]]
"""Subproblems that lie along one path down the tree, in space linear in the depth.

The first two lists are the options that the path includes and excludes. The third has an entry
`(i, e, passed, share)` for each subproblem, shallowest first. That subproblem includes the first
`i` included options. It excludes the first `e` excluded options, and those in `passed`.
"""


class Search(Protocol):
    """A search of one subproblem at a time, which works within a budget and can go on later.

    One subproblem is counted, tallied or enumerated, and never some of each.

    Attributes:
        pause_at: `enumerate` takes no branch while `branches` is at least this. It returns with
            `paused` set, and goes on when it is called with a higher limit. `start` resets the
            limit to `NO_LIMIT`, and `count` ignores it.
    """

    pause_at: int

    def start(self, include: Sequence[int], exclude: Sequence[int], /) -> None:
        """Drop the present subproblem and begin this one."""

    def count(self, seconds: float, enough: int, /) -> int:
        """Go on until `enough` solutions or `seconds` have passed; return how many were found."""

    def tally(self, seconds: float, /) -> tuple[int, dict[int, int]]:
        """Count for a while, and also return how many of those solutions hold each option."""

    def enumerate(
        self, labels: tuple[Label, ...], seconds: float, enough: int, ceiling: float, /
    ) -> list[tuple[Label, ...]]:
        """Go on likewise, and return the solutions as the labels of their options.

        If the search has costs, it may skip solutions that cost more than `ceiling`, which
        must not rise before the next `start`.
        """

    def branch(self) -> tuple[list[int], bool, bool, int]:
        """Make the forced moves of the subproblem just started, and describe the choice there.

        The result is `(options, exclusive, solved, depth)`, as `forks.Fork` explains.
        """

    def lower_bound(self) -> float:
        """A number that no solution of the subproblem just started costs less than.

        The search must have costs, and is done afterward. A repeated try may give a better bound.
        """

    def prices(self) -> list[float]:
        """After `lower_bound`, each item's price in the linear relaxation. They may all be 0."""

    def too_costly(self, ceiling: float) -> list[int]:
        """Some options that no solution up to this cost holds, in the subproblem just started."""

    def share(self) -> list[WorkUnitTuple]:
        """Give away some of what is left to do."""

    def rest(self) -> OpenPath:
        """Describe all that is left to count. This does not apply after `enumerate`."""

    @property
    def done(self) -> bool:
        """Whether nothing is left to do."""

    @property
    def paused(self) -> bool:
        """Whether the latest `enumerate` stopped at `pause_at`."""

    @property
    def branches(self) -> int:
        """How many branches `enumerate` has taken since `start`. Forced moves do not count.

        Without costs, it is the same on every engine at each solution, at a pause and at the end.
        """

    @property
    def remaining(self) -> float:
        """A guess at the share of the subproblem that is left."""

    @property
    def nodes(self) -> int:
        """How many times it has chosen an option, in all its subproblems."""
