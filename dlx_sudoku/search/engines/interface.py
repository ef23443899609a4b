"""What an engine offers.

There are two: Dancing Links in Python (`dancing_links`) and the compiled core. Both branch on the
first needy item with the fewest options to spare, and try its options in order. So they meet the
same solutions in the same order.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar

Label = TypeVar("Label")
PartTuple = tuple[list[int], list[int], float]
NO_LIMIT = 2**64 - 1


class Search(Protocol):
    """A search of one subproblem at a time, which works within a budget and can go on later."""

    def start(self, include: Sequence[int], exclude: Sequence[int], /) -> None:
        """Drop the present subproblem and begin this one."""

    def count(self, seconds: float, enough: int, /) -> int:
        """Go on until `enough` solutions or `seconds` have passed; return how many were found."""

    def enumerate(
        self,
        labels: tuple[Label, ...],
        seconds: float,
        enough: int,
        ceiling: float,
        patience: int,
        /,
    ) -> list[tuple[Label, ...]]:
        """Go on likewise, and return the solutions as the labels of their options.

        If the search has costs, it may skip solutions that cost more than `ceiling`. Unless
        `patience` is 0, it gives up after so many branches in a row without a solution.
        """

    def branch(self) -> tuple[list[int], bool, bool, int]:
        """Make the forced moves of the subproblem just started; see `tree.Fork`."""

    def share(self) -> list[PartTuple]:
        """Give away some of what is left to do."""

    def rest(self) -> list[PartTuple]:
        """Describe all that is left to count."""

    @property
    def done(self) -> bool:
        """Whether nothing is left to do."""

    @property
    def gave_up(self) -> bool:
        """Whether it is done because its patience ran out."""

    @property
    def remaining(self) -> float:
        """A guess at the share of the subproblem that is left."""

    @property
    def nodes(self) -> int:
        """How many times it has chosen an option, in all its subproblems."""
