"""A puzzle's level as a caption gives it, with a warning if no technique solves the puzzle."""

from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_tools.grading.deducing import rating_of
from dlx_sudoku.sudoku_tools.grading.levels import Difficulty
from dlx_sudoku.sudoku_tools.grading.techniques import LAST_RESORT

LARGEST_RATED = 12  # On a larger grid, rating an extreme puzzle takes too long for a caption.


def needs_trial(rating: float) -> bool:
    """Whether this is the rating of a puzzle that takes trial and error."""
    return rating >= LAST_RESORT.tenths / 10


def label(level: Difficulty, rating: float) -> str:
    """The caption of a puzzle with this level and rating."""
    return f"{level} ({LAST_RESORT.name})" if needs_trial(rating) else str(level)


def label_of(
    level: Difficulty, layout: Layout, cells: bytes, deadline: Deadline, marks: bytes = b""
) -> str:
    """The caption of a puzzle with this level. The puzzle is rated only if that may matter."""
    if level < Difficulty.EXTREME or layout.size > LARGEST_RATED:
        return str(level)
    return label(level, rating_of(layout, cells, deadline, marks=marks))
