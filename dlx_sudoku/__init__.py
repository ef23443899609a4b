"""Exact cover by Knuth's Algorithm X, with sudoku and tiling built on it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dlx_sudoku import moved

if TYPE_CHECKING:
    from dlx_sudoku.bulk import count_many, solve_array, solve_many
    from dlx_sudoku.dlx import Problem
    from dlx_sudoku.errors import DlxError, InputError, SearchTimeout
    from dlx_sudoku.formats.cover import read_cover
    from dlx_sudoku.formats.cover.knuth import read_dlx, write_dlx
    from dlx_sudoku.formats.publishing import write_book
    from dlx_sudoku.formats.sudoku.reading import read_sudokus
    from dlx_sudoku.grading import Difficulty, Step, grade, hint, rate, steps
    from dlx_sudoku.grids import generate_grids
    from dlx_sudoku.layout import Layout
    from dlx_sudoku.puzzles import generate_puzzles
    from dlx_sudoku.search.questions.conflicts import Conflict
    from dlx_sudoku.search.questions.estimating import Estimate
    from dlx_sudoku.search.questions.symmetries import Symmetries
    from dlx_sudoku.search.running.progress import Progress
    from dlx_sudoku.sudoku import Sudoku
    from dlx_sudoku.tiling import Tiling
    from dlx_sudoku.tiling.arrangements import Arrangement, Placement

__version__ = "0.2.0"

moved.install()

__all__ = [
    "Arrangement", "Conflict", "Difficulty", "DlxError", "Estimate", "InputError", "Layout",
    "Placement", "Problem", "Progress", "SearchTimeout", "Step", "Sudoku", "Symmetries", "Tiling",
    "count_many", "generate_grids", "generate_puzzles", "grade", "hint", "rate", "read_cover",
    "read_dlx", "read_sudokus", "solve_array", "solve_many", "steps", "write_book", "write_dlx",
]  # fmt: skip

# A name's module is imported on first use: start-up is a third of the time of a million grids.
_MODULES = {
    "tiling.arrangements": ["Arrangement", "Placement"],
    "bulk": ["count_many", "solve_array", "solve_many"],
    "dlx": ["Problem"],
    "errors": ["DlxError", "InputError", "SearchTimeout"],
    "formats.cover": ["read_cover"],
    "formats.cover.knuth": ["read_dlx", "write_dlx"],
    "formats.publishing": ["write_book"],
    "formats.sudoku.reading": ["read_sudokus"],
    "grading": ["Difficulty", "Step", "grade", "hint", "rate", "steps"],
    "grids": ["generate_grids"],
    "layout": ["Layout"],
    "puzzles": ["generate_puzzles"],
    "search.questions.conflicts": ["Conflict"],
    "search.running.progress": ["Progress"],
    "search.questions.estimating": ["Estimate"],
    "search.questions.symmetries": ["Symmetries"],
    "sudoku": ["Sudoku"],
    "tiling": ["Tiling"],
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _load(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if not TYPE_CHECKING:  # so that type checkers still flag a misspelled name
    __getattr__ = _load
