"""What a search tells its `progress` callback."""

from fractions import Fraction
from typing import Any

import attrs


@attrs.frozen(slots=False)
class Progress:
    """How far a search has come.

    Attributes:
        fraction: An estimate of the share of the work that is done, from 0 to 1. It never falls.
        solutions: How many solutions have been found.
        nodes: How many times an option has been chosen.
        seconds: The time spent searching.
        best: In `cheapest`, the cheapest solution so far. This and the next two are otherwise None.
        cost: The cost of that solution.
        bound: A cost that no solution is below.
    """

    __module__ = "dlx_sudoku"
    fraction: float
    solutions: int
    nodes: int
    seconds: float
    best: tuple[Any, ...] | None = None
    cost: int | float | Fraction | None = None
    bound: int | float | Fraction | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Fill in the defaults, since a pickle of version 0.1 has only the first four fields."""
        Progress.__init__(self, **state)
