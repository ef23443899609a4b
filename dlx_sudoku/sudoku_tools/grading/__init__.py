"""Levels, ratings and hints: from solving as a person does, always by the easiest step.

`techniques/` has the table of techniques, and `deducing.py` applies it.

Each function takes `timeout`, `workers`, `progress` and `engine` as `Problem` does. The workers
serve only the search that checks the number of solutions, and by default there is one.
"""

from collections.abc import Iterator
from typing import Unpack

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.job import Job, Settings, on_one_thread
from dlx_sudoku.runtime.lazy import lazily
from dlx_sudoku.sudoku import Sudoku, count_up_to
from dlx_sudoku.sudoku_tools.grading import deducing
from dlx_sudoku.sudoku_tools.grading.levels import Difficulty
from dlx_sudoku.sudoku_tools.grading.step import Step

__all__ = ["Difficulty", "Step", "grade", "hint", "rate", "steps"]


def grade(sudoku: Sudoku, **settings: Unpack[Settings]) -> Difficulty:
    """Return the lowest of the five levels whose techniques solve a puzzle.

    Raises:
        InputError: If the puzzle does not have exactly one solution.
    """
    return deducing.difficulty_of(sudoku, _job_for_proper(sudoku, settings, "grade"))


def rate(sudoku: Sudoku, **settings: Unpack[Settings]) -> float:
    """Return the rating of a puzzle's hardest step, from 1.0 to 10.0 on Sudoku Explainer's scale.

    A full grid takes no step, and rates 0.0.

    Raises:
        InputError: If the puzzle does not have exactly one solution.
    """
    return deducing.rating_of(sudoku, _job_for_proper(sudoku, settings, "rating"))


def steps(sudoku: Sudoku, **settings: Unpack[Settings]) -> Iterator[Step]:
    """Yield the steps of a whole solution, lazily. Each is the easiest that there is at its turn.

    The timeout leaves out the time that the caller spends between steps.

    Raises:
        InputError: At once, if the puzzle does not have exactly one solution.
    """
    job = _job_for_proper(sudoku, settings, "steps")
    return lazily(job, ([step] for step in deducing.steps_of(sudoku, job)))


def hint(sudoku: Sudoku, **settings: Unpack[Settings]) -> Step | None:
    """Return the easiest next step, or None if the grid is full. `Sudoku.apply` takes the step.

    A puzzle with several solutions gets only steps that hold in all of them, and then None.

    Raises:
        InputError: If the puzzle has no solution. If its pencil marks are why, it names the cell.
    """
    job = Job(**on_one_thread(settings))
    return next(deducing.steps_of(sudoku, job, _is_proper(sudoku, job)), None)


def _job_for_proper(sudoku: Sudoku, settings: Settings, wanted: str) -> Job:
    """The job for a question that only a puzzle with one solution can answer."""
    if not _is_proper(sudoku, job := Job(**on_one_thread(settings))):
        raise InputError(f"the puzzle has more than one solution, so it has no {wanted}")
    return job


def _is_proper(sudoku: Sudoku, job: Job) -> bool:
    """Whether a puzzle has just one solution. It is an error if the puzzle has none."""
    if not isinstance(sudoku, Sudoku):
        raise InputError(f"expected a Sudoku, not {type(sudoku).__name__}")
    if not (count := count_up_to(2, sudoku, job)):
        raise InputError(f"the puzzle has no solution: {deducing.why_no_solution(sudoku, job)}")
    return count == 1
