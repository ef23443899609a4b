"""What a caller wants of puzzles, checked, and whether a puzzle meets it."""

import enum
import random
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import Any, Literal, NamedTuple

from dlx_sudoku.errors import InputError, check_choice, flag, in_words, whole_number
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku import Sudoku, from_cells, matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, automata_of, can_rename, is_classic, replaced
from dlx_sudoku.sudoku_model.solvers.cells import count_cells
from dlx_sudoku.sudoku_model.transforms.symmetries import lines_are_free, reordering, transposition
from dlx_sudoku.sudoku_tools.generating.grids import check_uniform
from dlx_sudoku.sudoku_tools.grading import Difficulty
from dlx_sudoku.sudoku_tools.grading.deducing import difficulty_of, rating_of, steps_of
from dlx_sudoku.sudoku_tools.grading.techniques import LAST_RESORT, TECHNIQUES

Symmetry = Literal["none", "rotational", "mirror", "diagonal"]

# For a size, each lists the partner of every cell.
SYMMETRIES: dict[str, Callable[[int], Sequence[int]]] = {
    "none": lambda n: range(n * n),
    "rotational": lambda n: range(n * n)[::-1],
    "mirror": lambda n: reordering(range(n), range(n)[::-1]),
    "diagonal": transposition,
}
FEWEST_CLASSIC_CLUES = 17  # This was proved by McGuire, Tugemann and Civario (2012).
LARGEST_MINIMAL = 10  # Past this size, a clue also stays if it takes too long to prove it needless.
# On such a grid, that proof may take this many branches, over the cube of the size.
WORK_BUDGET = 2_000_000
EASY_PATIENCE = 500  # If a proof takes more branches, an easy puzzle would need the clue back.
LOWEST_RATING, HIGHEST_RATING = 1.0, LAST_RESORT.tenths / 10
# In a layout whose puzzles get clues back, an extreme puzzle is rated at most this, and so needs
# only plain chains. With harder techniques, rating takes a hundred times as long.
HARDEST_EASED = 7.4
FIRST_ABOVE_HARD = 2.9  # the lowest rating that the techniques of the level hard never give
FIRST_CHAIN_RATING = 6.5

_ALL_TECHNIQUES = *TECHNIQUES, LAST_RESORT


class Puzzle(NamedTuple):
    """A puzzle and its solution. The layout has the puzzle's own cages or regions, if any."""

    layout: Layout
    cells: bytes
    solution: bytes

    @property
    def sudoku(self) -> Sudoku:
        """The puzzle without its solution."""
        return from_cells(self.cells, self.layout)

    @property
    def clues(self) -> int:
        """How many cells are filled."""
        return len(self.cells) - self.cells.count(0)

    def with_clues(self, cells: Iterable[int], partners: Sequence[int]) -> "Puzzle":
        """The puzzle with clues in these cells too, and in their partners."""
        digits, solution = bytearray(self.cells), self.solution
        for cell in cells:
            digits[cell], digits[partners[cell]] = solution[cell], solution[partners[cell]]
        return self._replace(cells=bytes(digits))


class Miss(enum.Enum):
    """Why a puzzle does not fit a request. The value says what to loosen."""

    TOO_EASY = "most were too easy, so ask for easier ones, fewer clues or a larger grid"
    TOO_HARD = "most were too hard, so ask for harder ones, or for more clues"
    TOO_MANY_CLUES = "most had too many clues, so allow more, or ask for no symmetry"
    SPARE_CAGES = "most did not need their cages, so ask for harder ones, or for fewer clues"
    NO_NEW_GRID = "most had no new solution, so ask for fewer puzzles, or fewer rules"


class Request:
    """The arguments of `generate_puzzles` that describe a puzzle.

    Args:
        for_book: Whether to avoid trial and error, unless `rating` or `technique` asks for it.

    Attributes:
        partners: For each cell, its image under the symmetry.
        stays_minimal: Whether a puzzle that is too hard is thrown away, rather than given clues.
            Plain puzzles are quick to dig and come in all levels, so they stay minimal.
        ratings: The range in which a puzzle's rating must lie, if it must be rated.
        is_above_hard: Whether a puzzle must need more than the techniques of the level hard.
        patience: Unless it is 0, the most branches in which to prove a clue needless.
    """

    def __init__(
        self,
        layout: Layout,
        difficulty: Difficulty | str | None,
        rating: float | tuple[float, float] | None,
        technique: str | None,
        symmetry: str | None,
        clues: int | tuple[int, int] | None,
        killer: bool,
        jigsaw: bool,
        uniform: bool,
        for_book: bool = False,
    ) -> None:
        self.killer, self.jigsaw = flag(killer, "killer"), flag(jigsaw, "jigsaw")
        if self.killer and layout.cages:
            raise InputError("a killer gets cages of its own, so the layout must have none")
        self.uniform = check_uniform(uniform, layout)
        if self.uniform and self.jigsaw:
            raise InputError("the grids of random jigsaws cannot be drawn uniformly")
        # A jigsaw's windows have the shape of the default box, so its first regions must too.
        self.layout = replaced(layout, box=None) if self.jigsaw else layout
        self.level = None if difficulty in (None, "any") else Difficulty(difficulty)
        self.rating = None if rating is None else _read_rating(rating)
        self.technique = None if technique is None else _read_technique(technique)
        self.clues = None if clues is None else self._read_clues(clues)
        check_choice(symmetry := symmetry or "none", "symmetry", list(SYMMETRIES))
        self.partners = SYMMETRIES[symmetry](layout.size)
        self.own_layouts, is_small = self.killer or self.jigsaw, layout.size <= LARGEST_MINIMAL
        self.stays_minimal = lines_are_free(layout) and is_small and not self.own_layouts
        self.ratings = self._allowed_ratings(for_book)
        self._check_technique()
        level, (low, high) = self.level, self.ratings or (0, HIGHEST_RATING)
        self.is_graded = bool(level or self.ratings)
        self.allows_chains = bool(self.rating) and high >= FIRST_CHAIN_RATING
        self.is_above_hard = bool(level and level > Difficulty.HARD) or low >= FIRST_ABOVE_HARD
        self.patience = 0 if is_small else WORK_BUDGET // layout.size**3
        is_capped = (level and level < Difficulty.EXTREME) or high <= HARDEST_EASED
        if is_capped and not self.stays_minimal:
            self.patience = min(self.patience or EASY_PATIENCE, EASY_PATIENCE)

    def floor(self, rng: random.Random) -> int:
        """Draw the number of clues at which the digging of one puzzle stops."""
        return rng.randint(*self.clues) if self.clues else 0

    def miss(self, puzzle: Puzzle, job: Job) -> Miss | None:
        """Why a puzzle with one solution does not fit, or None if it does."""
        if self.clues and puzzle.clues > self.clues[1]:
            return Miss.TOO_MANY_CLUES
        # Without a level, a killer need not use its cages if the caller wants it mostly filled in.
        if not (self.is_graded or (self.killer and 2 * puzzle.clues <= puzzle.layout.area)):
            return None
        if miss := self.compare(puzzle, job):
            return miss
        if self.technique:
            steps = [(step.rating, step.technique) for step in steps_of(puzzle.sudoku, job)]
            if not steps or (max(steps)[0], self.technique) not in steps:
                return Miss.TOO_HARD
        if puzzle.layout.cages and any(puzzle.cells):
            uncaged = matrix_of(replaced(puzzle.layout, cages=None))
            if count_cells(uncaged, puzzle.cells, 2, job) == [1]:
                return Miss.SPARE_CAGES
        return None

    def compare(self, puzzle: Puzzle, job: Job) -> Miss | None:
        """Whether a puzzle is too hard in any respect, or else too easy in any."""
        too_easy = False
        if self.level:
            level = difficulty_of(puzzle.sudoku, job, self.level)
            if level > self.level:
                return Miss.TOO_HARD
            too_easy = level < self.level
        if self.ratings:
            rating = rating_of(puzzle.sudoku, job, self.ratings[1])
            if rating > self.ratings[1]:
                return Miss.TOO_HARD
            too_easy |= rating < self.ratings[0]
        return Miss.TOO_EASY if too_easy else None

    def failure(self, misses: list[Miss]) -> InputError:
        """The error that ends a run after these misses, and says what to loosen."""
        usual = max(Miss, key=misses.count)
        advice = usual.value
        if usual in (Miss.TOO_EASY, Miss.TOO_HARD):
            if self.level and (self.rating or self.technique):
                advice = "the two may not go together, so leave out the level"
            elif self.technique:
                advice = "this layout seldom or never needs it, so try another one"
        what = f"{self.level} puzzle" if self.level else "puzzle"
        what += f" rated {_span(self.rating)}" if self.rating else ""
        what += f" for {self.technique}" if self.technique else ""
        what += f" with {_span(self.clues)} clues" if self.clues else ""
        return InputError(f"none of the last {len(misses):,} tries gave another {what}; {advice}")

    def _check_technique(self) -> None:
        """Refuse a technique that no puzzle of this level or layout can need."""
        name, layout = self.technique, self.layout
        levels = [row.level for row in _ALL_TECHNIQUES if row.name == name]
        if self.level and levels and self.level < min(levels):
            raise InputError(f"puzzles for {name} are {min(levels)} at least, and not {self.level}")
        if name in ("cage sums", "innies and outies") and not (self.killer or layout.cages):
            raise InputError(f"only a puzzle with cages can need {name}; ask for a killer")
        if name == "variant rule" and not automata_of(layout):
            raise InputError(f"only a layout with lines, dots or clues can need a {name}")

    def _allowed_ratings(self, for_book: bool) -> tuple[float, float] | None:
        if self.technique:
            # A long pattern adds to its technique's rating, so the range reaches to just below the
            # next technique. The shortest chains are rare, so their range reaches 0.4 further.
            own = [row.tenths for row in _ALL_TECHNIQUES if row.name == self.technique]
            above = [row.tenths - 1 for row in _ALL_TECHNIQUES if row.tenths > max(own)]
            low, high = min(own) / 10, min(above, default=max(own)) / 10
            if FIRST_CHAIN_RATING <= low < HIGHEST_RATING:
                high = max(high, (max(own) + 4) / 10)
            wanted = self.rating or (low, high)
            if wanted[1] < low or high < wanted[0]:
                raise InputError(f"puzzles for {self.technique} are rated from {low} to {high}")
            return max(low, wanted[0]), min(high, wanted[1])
        if self.rating or self.level not in (None, Difficulty.EXTREME):
            return self.rating
        if self.stays_minimal:
            return (0, HIGHEST_RATING - 0.05) if for_book else None
        return (0, HARDEST_EASED) if for_book or self.level else None

    def _read_clues(self, clues: Any) -> tuple[int, int]:
        layout, (low, high) = self.layout, _as_pair(clues)
        low = whole_number(low, "the fewest clues")
        high = whole_number(high, "the most clues", low)
        if self.killer or not can_rename(layout):
            fewest = 0
        elif is_classic(layout) and not self.jigsaw:
            fewest = FEWEST_CLASSIC_CLUES
        else:
            fewest = layout.size - 1  # Two digits that are in no clue could be swapped.
        if high < fewest or low > layout.area:
            raise InputError(f"a puzzle of this layout has from {fewest} to {layout.area} clues")
        return low, min(high, layout.area)


def _read_technique(name: Any) -> str:
    """A technique's name, given in any letter case and with any spaces or hyphens."""

    def letters(text: Any) -> str:
        return "".join(filter(str.isalnum, str(text))).lower()

    names = {letters(row.name): row.name for row in _ALL_TECHNIQUES}
    if letters(name) not in names:
        raise InputError(f"the techniques are {in_words(names.values(), len(names))}, not {name!r}")
    return names[letters(name)]


def _read_rating(rating: Any) -> tuple[float, float]:
    limits = _as_pair(rating)
    if not all(isinstance(limit, Real) for limit in limits) or not limits[0] <= limits[1]:
        raise InputError(f"rating must be a number, or (low, high) in that order, not {rating!r}")
    low, high = (round(float(limit), 6) for limit in limits)
    if high < LOWEST_RATING or low > HIGHEST_RATING:
        raise InputError(f"ratings run from {LOWEST_RATING} to {HIGHEST_RATING}, not {rating!r}")
    return low, high


def _span(limits: tuple[float, float]) -> str:
    return " to ".join(map(str, dict.fromkeys(limits)))


def _as_pair(limits: Any) -> tuple[Any, Any]:
    is_pair = isinstance(limits, tuple | list) and len(limits) == 2
    return (limits[0], limits[1]) if is_pair else (limits, limits)
