"""Levels, ratings and hints: from solving as a person does, always by the easiest step.

`techniques/` has the table of techniques, and `solving.py` applies it.
"""

from collections.abc import Iterator

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.engine import Engine, target_for
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku import Sudoku, marks_of, matrix_of
from dlx_sudoku.sudoku_model.solvers.cells import count_cells
from dlx_sudoku.sudoku_tools.grading.deducing import (
    difficulty_of,
    rating_of,
    steps_of,
    why_no_solution,
)
from dlx_sudoku.sudoku_tools.grading.levels import Difficulty
from dlx_sudoku.sudoku_tools.grading.step import Step

__all__ = ["Difficulty", "Step", "grade", "hint", "rate", "steps"]


def grade(sudoku: Sudoku, *, timeout: float | None = None, engine: Engine = "auto") -> Difficulty:
    """Return the lowest of the five levels whose techniques solve a puzzle.

    Raises:
        InputError: If the puzzle does not have exactly one solution.
    """
    deadline = Deadline(timeout)
    _require_proper(sudoku, deadline, engine, "grade")
    most, marks = Difficulty.EXTREME, marks_of(sudoku)
    return difficulty_of(sudoku.layout, sudoku.cells, most, marks, deadline, engine)


def rate(sudoku: Sudoku, *, timeout: float | None = None, engine: Engine = "auto") -> float:
    """Return the rating of a puzzle's hardest step, from 1.0 to 10.0 on Sudoku Explainer's scale.

    A full grid takes no step, and rates 0.0.

    Raises:
        InputError: If the puzzle does not have exactly one solution.
    """
    deadline = Deadline(timeout)
    _require_proper(sudoku, deadline, engine, "rating")
    return rating_of(sudoku.layout, sudoku.cells, deadline, marks=marks_of(sudoku), engine=engine)


def steps(
    sudoku: Sudoku, *, timeout: float | None = None, engine: Engine = "auto"
) -> Iterator[Step]:
    """Yield the steps of a whole solution, lazily. Each is the easiest that there is at its turn.

    The timeout leaves out the time that the caller spends between steps.

    Raises:
        InputError: At once, if the puzzle does not have exactly one solution.
    """
    deadline = Deadline(timeout)
    _require_proper(sudoku, deadline, engine, "steps")

    def timed() -> Iterator[Step]:
        deadline.restart()
        for step in steps_of(sudoku.layout, sudoku.cells, deadline, marks_of(sudoku), engine):
            with deadline.paused():
                yield step

    return timed()


def hint(sudoku: Sudoku, *, timeout: float | None = None, engine: Engine = "auto") -> Step | None:
    """Return the easiest next step, or None if the grid is full. `Sudoku.apply` takes the step.

    A puzzle with several solutions gets only steps that hold in all of them, and then None.

    Raises:
        InputError: If the puzzle has no solution. If its pencil marks are why, it names the cell.
    """
    deadline = Deadline(timeout)
    is_proper = _is_proper(sudoku, deadline, engine)
    found = steps_of(sudoku.layout, sudoku.cells, deadline, marks_of(sudoku), engine, is_proper)
    return next(found, None)


def _require_proper(sudoku: Sudoku, deadline: Deadline, engine: Engine, wanted: str) -> None:
    if not _is_proper(sudoku, deadline, engine):
        raise InputError(f"the puzzle has more than one solution, so it has no {wanted}")


def _is_proper(sudoku: Sudoku, deadline: Deadline, engine: Engine) -> bool:
    """Whether a puzzle has just one solution. It is an error if the puzzle has none."""
    if not isinstance(sudoku, Sudoku):
        raise InputError(f"expected a Sudoku, not {type(sudoku).__name__}")
    layout, cells, marks = sudoku.layout, sudoku.cells, marks_of(sudoku)
    [count] = count_cells(matrix_of(layout), cells, 2, target_for(engine), deadline, marks)
    if not count:
        why = why_no_solution(layout, cells, marks, deadline, engine)
        raise InputError(f"the puzzle has no solution: {why}")
    return count == 1
