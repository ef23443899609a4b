"""What a search tells its `progress` callback."""

import attrs


@attrs.frozen
class Progress:
    """How far a search has come.

    Attributes:
        fraction: An estimate of the share of the work that is done, from 0 to 1. It never falls.
        solutions: How many solutions have been found.
        nodes: How many times an option has been chosen.
        seconds: The time spent searching.
    """

    fraction: float
    solutions: int
    nodes: int
    seconds: float
