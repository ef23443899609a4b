"""Solves a puzzle as a person does, for its level, its rating or its steps.

These functions trust their caller to have counted the solutions.
"""

import bisect
import math
from collections.abc import Iterator
from functools import cache

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku import Sudoku, from_cells, marks_of, matrix_of
from dlx_sudoku.sudoku_model.layout import cell_name
from dlx_sudoku.sudoku_model.solvers.cells import count_cells, solve_cells
from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable
from dlx_sudoku.sudoku_tools.grading.board import board_of
from dlx_sudoku.sudoku_tools.grading.levels import RANKS, Difficulty
from dlx_sudoku.sudoku_tools.grading.position import Position
from dlx_sudoku.sudoku_tools.grading.repertoire import Choice, Repertoire
from dlx_sudoku.sudoku_tools.grading.step import Step
from dlx_sudoku.sudoku_tools.grading.techniques import LAST_RESORT, NEED_UNIQUENESS, TECHNIQUES
from dlx_sudoku.sudoku_tools.grading.techniques.rules import variant_rule
from dlx_sudoku.sudoku_tools.grading.techniques.singles import trial
from dlx_sudoku.sudoku_tools.grading.wording import Words

LEVELS = tuple(Difficulty)
LARGEST_RATED = 12  # On a larger grid, rating an extreme puzzle takes too long for a caption.
_HIGHEST_RATING = {row.level: row.tenths / 10 for row in TECHNIQUES}


def difficulty_of(puzzle: Sudoku, job: Job, most: Difficulty = Difficulty.EXTREME) -> Difficulty:
    """The level of a proper puzzle. To save time, any level above `most` is given as extreme."""
    hardest = _by_level(RANKS[most]).hardest(puzzle, RANKS[most], job)
    return Difficulty.EXTREME if hardest is None else LEVELS[hardest]


def rating_of(puzzle: Sudoku, job: Job, most: float = math.inf) -> float:
    """The rating of a proper puzzle. To save time, any above `most` is given as the highest."""
    tenths = math.ceil(min(10 * most, LAST_RESORT.tenths))
    hardest = _by_rating(tenths).hardest(puzzle, tenths, job)
    return (LAST_RESORT.tenths if hardest is None else hardest) / 10


def needs_trial(rating: float) -> bool:
    """Whether this is the rating of a puzzle that takes trial and error."""
    return rating >= LAST_RESORT.tenths / 10


def label(level: Difficulty, rating: float) -> str:
    """The caption of a puzzle with this level and rating."""
    return f"{level} ({LAST_RESORT.name})" if needs_trial(rating) else str(level)


def label_of(level: Difficulty, puzzle: Sudoku, job: Job) -> str:
    """The caption of a puzzle with this level. The puzzle is rated only if that may matter."""
    may_need_trial = level == Difficulty.EXTREME and puzzle.layout.size <= LARGEST_RATED
    return label(level, rating_of(puzzle, job) if may_need_trial else 0)


def level_of_rating(rating: float) -> Difficulty | None:
    """The level of every puzzle that has this rating, if they all have the same."""
    if rating <= _HIGHEST_RATING[Difficulty.EASY]:
        return Difficulty.EASY
    return Difficulty.EXTREME if rating > _HIGHEST_RATING[Difficulty.EXPERT] else None


def steps_of(puzzle: Sudoku, job: Job, is_proper: bool = True) -> Iterator[Step]:
    """The steps that solve a proper puzzle. If it has more solutions, the steps stop short."""
    board, solution = board_of(puzzle.layout), b""
    position, words = Position(board, puzzle.cells, marks_of(puzzle), job.deadline), Words(board)
    repertoire = _by_rating(LAST_RESORT.tenths, is_proper)
    while 0 in position.cells:
        choice = repertoire.easiest(position, is_compiled=job.target is not None)
        if choice is None and not is_proper:
            return
        if choice is None:
            now = bytes(position.cells), job, position.marks()
            solution = solution or solve_cells(matrix_of(puzzle.layout), *now)[1]
            choice = Choice(LAST_RESORT.tenths, LAST_RESORT, trial(position, solution))
        yield _described(position, choice, words)
        position.play(choice.move)


def why_no_solution(puzzle: Sudoku, job: Job) -> str:
    """Say why a puzzle has no solution, and if its marks are to blame, name the first such cell."""
    layout, cells, marks = puzzle.layout, puzzle.cells, marks_of(puzzle)

    def fails_with_marks_up_to(cell: int) -> bool:
        some = marks[: cell * layout.size].ljust(len(marks), b"\1")
        return not count_cells(matrix_of(layout), cells, 1, job, some)[0]

    if not marks or fails_with_marks_up_to(0):
        return why_unsolvable(layout, cells)
    cell = bisect.bisect_left(range(layout.area), True, key=fails_with_marks_up_to) - 1
    return f"the pencil marks of {cell_name(layout, cell)} rule out the digit that belongs there"


@cache
def _by_level(most: int) -> Repertoire:
    """The techniques up to a level's rank. A puzzle is extreme if those below that fail."""
    most = min(most, RANKS[Difficulty.EXPERT])
    return Repertoire((RANKS[row.level], row) for row in TECHNIQUES if RANKS[row.level] <= most)


@cache
def _by_rating(most: int, is_proper: bool = True) -> Repertoire:
    sound = (row for row in TECHNIQUES if is_proper or row.find not in NEED_UNIQUENESS)
    return Repertoire((row.tenths, row) for row in sound if row.tenths <= most)


def _described(position: Position, choice: Choice, words: Words) -> Step:
    board, (cost, technique, move) = position.board, choice
    why, options = technique.explain(position, move, words)
    name = "" if technique.name.endswith("single") else f" ({technique.name})"

    def candidate(option: int) -> tuple[int, int, int]:
        cell, digit = divmod(option, board.size)
        return *divmod(cell, board.size), digit + 1

    return Step(
        technique.level,
        technique.name,
        None if move.placed is None else candidate(move.placed),
        tuple(map(candidate, move.ruled_out)),
        f"{words.conclusion(move, by_cell=technique.find is variant_rule)}: {why}{name}",
        cost / 10,
        tuple(map(candidate, filter(board.is_candidate, dict.fromkeys(options)))),
        from_cells(bytes(position.cells), board.layout, position.marks()),
    )
