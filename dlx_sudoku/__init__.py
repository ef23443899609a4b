"""Exact cover by Knuth's Algorithm X, with sudoku and tiling built on it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dlx_sudoku import moved

if TYPE_CHECKING:
    from dlx_sudoku import rules as rules
    from dlx_sudoku.cover_files import read_cover
    from dlx_sudoku.cover_files.knuth import read_dlx, write_dlx
    from dlx_sudoku.dlx import Problem
    from dlx_sudoku.errors import DlxError, InputError, SearchTimeout
    from dlx_sudoku.model import Condition, Model
    from dlx_sudoku.runtime.progress import Progress
    from dlx_sudoku.search.helpers import Helper
    from dlx_sudoku.search.questions.conflicts import Conflict
    from dlx_sudoku.search.questions.estimating import Estimate
    from dlx_sudoku.search.questions.symmetries import Symmetries
    from dlx_sudoku.sudoku import Sudoku
    from dlx_sudoku.sudoku_model.layout import Layout
    from dlx_sudoku.sudoku_tools.books.publishing import write_book
    from dlx_sudoku.sudoku_tools.bulk import count_many, solve_array, solve_many
    from dlx_sudoku.sudoku_tools.files.reading import read_sudokus
    from dlx_sudoku.sudoku_tools.generating.grids import generate_grids
    from dlx_sudoku.sudoku_tools.generating.puzzles import generate_puzzles
    from dlx_sudoku.sudoku_tools.grading import Difficulty, Step, grade, hint, rate, steps
    from dlx_sudoku.tiling import Tiling
    from dlx_sudoku.tiling.arrangements import Arrangement, Placement

__version__ = "0.3.0"

# Each public class sets `__module__` to this package, so that no pickle names a private module.
# The pickles of earlier releases do name such modules.
moved.install()

__all__ = [
    "Arrangement", "Condition", "Conflict", "Difficulty", "DlxError", "Estimate", "Helper",
    "InputError", "Layout", "Model",
    "Placement", "Problem", "Progress", "SearchTimeout", "Step", "Sudoku", "Symmetries", "Tiling",
    "count_many", "generate_grids", "generate_puzzles", "grade", "hint", "rate", "read_cover",
    "read_dlx", "read_sudokus", "solve_array", "solve_many", "steps", "write_book", "write_dlx",
]  # fmt: skip

# A name's module is imported on first use: start-up is a third of the time of a million grids.
_MODULES = {
    "tiling.arrangements": ["Arrangement", "Placement"],
    "sudoku_tools.bulk": ["count_many", "solve_array", "solve_many"],
    "dlx": ["Problem"],
    "model": ["Condition", "Model"],
    "search.helpers": ["Helper"],
    "errors": ["DlxError", "InputError", "SearchTimeout"],
    "cover_files": ["read_cover"],
    "cover_files.knuth": ["read_dlx", "write_dlx"],
    "sudoku_tools.books.publishing": ["write_book"],
    "sudoku_tools.files.reading": ["read_sudokus"],
    "sudoku_tools.grading": ["Difficulty", "Step", "grade", "hint", "rate", "steps"],
    "sudoku_tools.generating.grids": ["generate_grids"],
    "sudoku_model.layout": ["Layout"],
    "sudoku_tools.generating.puzzles": ["generate_puzzles"],
    "search.questions.conflicts": ["Conflict"],
    "runtime.progress": ["Progress"],
    "search.questions.estimating": ["Estimate"],
    "search.questions.symmetries": ["Symmetries"],
    "sudoku": ["Sudoku"],
    "tiling": ["Tiling"],
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "rules"})


def _load(name: str) -> Any:
    if name == "rules":
        return import_module(f"{__name__}.rules")
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if not TYPE_CHECKING:  # so that type checkers still flag a misspelled name
    __getattr__ = _load
