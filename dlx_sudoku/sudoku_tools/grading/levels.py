"""The five levels of difficulty."""

import enum
from functools import total_ordering

from dlx_sudoku.errors import InputError, in_words


@total_ordering
class Difficulty(enum.Enum):
    """The level of a puzzle or a step. Levels are ordered, and `str` gives the name.

    A puzzle has the lowest level whose techniques, with those of the levels below, solve it.

    - `EASY`: hidden singles.
    - `MEDIUM`: naked singles, the sums of a killer's cages, and what one variant rule rules out.
    - `HARD`: locked candidates, and a killer's innies and outies.
    - `EXPERT`: subsets and fish, of up to four.
    - `EXTREME`: any other technique.
    """

    __module__ = "dlx_sudoku"

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"
    EXTREME = "extreme"

    def __str__(self) -> str:
        return self.value

    def __lt__(self, other: "Difficulty") -> bool:
        if not isinstance(other, Difficulty):
            return NotImplemented
        return RANKS[self] < RANKS[other]

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"the levels are {in_words(cls)}, not {value!r}")


RANKS = {level: rank for rank, level in enumerate(Difficulty)}
