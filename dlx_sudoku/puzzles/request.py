"""What a caller wants of puzzles, checked, and whether a puzzle meets it."""

from collections.abc import Callable
from numbers import Real
from typing import Any, Literal, NamedTuple

from dlx_sudoku.errors import InputError, flag, in_words, whole_number
from dlx_sudoku.grading import Difficulty
from dlx_sudoku.grading.solving import difficulty_of, rating_of
from dlx_sudoku.layout import Layout, has_totals, is_classic, replaced
from dlx_sudoku.search.running.job import Deadline

Symmetry = Literal["none", "rotational", "mirror", "diagonal"]

# Each gives the partner of the cell at (row, column), where `last` is the size less one.
SYMMETRIES: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "none": lambda row, column, last: (row, column),
    "rotational": lambda row, column, last: (last - row, last - column),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}
FEWEST_CLASSIC_CLUES = 17  # This was proved by McGuire, Tugemann and Civario (2012).
LOWEST_RATING, HIGHEST_RATING = 1.0, 10.0


class Puzzle(NamedTuple):
    """A puzzle and its solution. The layout has the puzzle's own cages or regions, if any."""

    layout: Layout
    cells: bytes
    solution: bytes

    @property
    def clues(self) -> int:
        """How many cells are filled."""
        return len(self.cells) - self.cells.count(0)


class Request:
    """The arguments of `generate_puzzles` that describe a puzzle.

    Attributes:
        level: The difficulty that is wanted, if any.
        rating: The lowest and the highest rating, if any are wanted.
        clues: The fewest and the most clues, if any number is wanted.
        partners: For each cell, its image under the symmetry.
    """

    def __init__(
        self,
        layout: Layout,
        difficulty: Difficulty | str | None,
        rating: float | tuple[float, float] | None,
        symmetry: str | None,
        clues: int | tuple[int, int] | None,
        killer: bool,
        jigsaw: bool,
    ) -> None:
        self.killer, self.jigsaw = flag(killer, "killer"), flag(jigsaw, "jigsaw")
        if self.killer and layout.cages:
            raise InputError("a killer gets cages of its own, so the layout must have none")
        # A jigsaw's windows have the shape of the default box, so its first regions must too.
        self.layout = replaced(layout, box=None) if self.jigsaw else layout
        self.level = None if difficulty in (None, "any") else Difficulty(difficulty)
        self.rating = None if rating is None else _read_rating(rating)
        self.clues = None if clues is None else self._read_clues(clues)
        self.partners = _partners(layout.size, symmetry)

    @property
    def is_graded(self) -> bool:
        """Whether a puzzle must be graded or rated to tell if it fits."""
        return bool(self.level or self.rating)

    def fits(self, puzzle: Puzzle, deadline: Deadline) -> bool:
        """Whether a dug puzzle has few enough clues, and is as hard as it should be."""
        if self.clues and puzzle.clues > self.clues[1]:
            return False
        return not self.is_graded or self.compare(puzzle, deadline) == 0

    def compare(self, puzzle: Puzzle, deadline: Deadline) -> int:
        """1 if a puzzle is too hard in any respect; otherwise -1 if it is too easy; otherwise 0."""
        deadline.check()
        layout, cells, too_easy = puzzle.layout, puzzle.cells, False
        if self.level:
            level = difficulty_of(layout, cells, self.level, deadline=deadline)
            if level > self.level:
                return 1
            too_easy = level < self.level
        if self.rating:
            rating = rating_of(layout, cells, deadline, self.rating[1])
            if rating > self.rating[1]:
                return 1
            too_easy |= rating < self.rating[0]
        return -too_easy

    def __str__(self) -> str:
        def span(limits: tuple[float, float]) -> str:
            return " to ".join(map(str, dict.fromkeys(limits)))

        words = f"{self.level} puzzle" if self.level else "puzzle"
        words += f" rated {span(self.rating)}" if self.rating else ""
        return words + (f" with {span(self.clues)} clues" if self.clues else "")

    def _read_clues(self, clues: Any) -> tuple[int, int]:
        layout, (low, high) = self.layout, _as_pair(clues)
        low = whole_number(low, "the fewest clues")
        high = whole_number(high, "the most clues", low)
        if self.killer or has_totals(layout):
            fewest = 0
        elif is_classic(layout) and not self.jigsaw:
            fewest = FEWEST_CLASSIC_CLUES
        else:
            fewest = layout.size - 1  # Two digits that are in no clue could be swapped.
        if high < fewest or low > layout.area:
            raise InputError(f"a puzzle of this layout has from {fewest} to {layout.area} clues")
        return low, min(high, layout.area)


def _read_rating(rating: Any) -> tuple[float, float]:
    limits = _as_pair(rating)
    if not all(isinstance(limit, Real) for limit in limits) or not limits[0] <= limits[1]:
        raise InputError(f"rating must be a number, or (low, high) in that order, not {rating!r}")
    low, high = (round(float(limit), 6) for limit in limits)
    if high < LOWEST_RATING or low > HIGHEST_RATING:
        raise InputError(f"ratings run from {LOWEST_RATING} to {HIGHEST_RATING}, not {rating!r}")
    return low, high


def _as_pair(limits: Any) -> tuple[Any, Any]:
    is_pair = isinstance(limits, tuple | list) and len(limits) == 2
    return (limits[0], limits[1]) if is_pair else (limits, limits)


def _partners(size: int, symmetry: str | None) -> list[int]:
    if symmetry not in (None, "", *SYMMETRIES):
        raise InputError(f"the symmetries are {in_words(SYMMETRIES)}, not {symmetry!r}")
    partner = SYMMETRIES[symmetry or "none"]
    images = (partner(*divmod(cell, size), size - 1) for cell in range(size * size))
    return [row * size + column for row, column in images]
