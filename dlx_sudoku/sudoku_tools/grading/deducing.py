"""Solves a puzzle as a person does, for its level, its rating or its steps.

These functions take cells and marks, and trust their caller to have counted the solutions.
"""

import bisect
import math
from collections.abc import Iterator
from functools import cache

from dlx_sudoku.runtime.engine import target_for
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku import from_cells, matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, cell_name
from dlx_sudoku.sudoku_model.solvers.cells import count_cells, solve_cells
from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable
from dlx_sudoku.sudoku_tools.grading.board import board_of
from dlx_sudoku.sudoku_tools.grading.levels import RANKS, Difficulty
from dlx_sudoku.sudoku_tools.grading.position import Position
from dlx_sudoku.sudoku_tools.grading.repertoire import Choice, Repertoire
from dlx_sudoku.sudoku_tools.grading.step import Step
from dlx_sudoku.sudoku_tools.grading.techniques import LAST_RESORT, NEED_UNIQUENESS, TECHNIQUES
from dlx_sudoku.sudoku_tools.grading.techniques.trial import trial
from dlx_sudoku.sudoku_tools.grading.techniques.variants import variant_rule
from dlx_sudoku.sudoku_tools.grading.wording import Words

LEVELS = tuple(Difficulty)
_HIGHEST_RATING = {row.level: row.tenths / 10 for row in TECHNIQUES}


def difficulty_of(
    layout: Layout,
    cells: bytes,
    most: Difficulty = Difficulty.EXTREME,
    marks: bytes = b"",
    deadline: Deadline | None = None,
    engine: str = "auto",
) -> Difficulty:
    """The level of a proper puzzle. To save time, any level above `most` is given as extreme."""
    deadline, rank = deadline or Deadline(None), RANKS[most]
    hardest = _by_level(rank).hardest(board_of(layout), cells, marks, rank, deadline, engine)
    return Difficulty.EXTREME if hardest is None else LEVELS[hardest]


def rating_of(
    layout: Layout,
    cells: bytes,
    deadline: Deadline,
    most: float = math.inf,
    marks: bytes = b"",
    engine: str = "auto",
) -> float:
    """The rating of a proper puzzle. To save time, any above `most` is given as the highest."""
    tenths = math.ceil(min(10 * most, LAST_RESORT.tenths))
    hardest = _by_rating(tenths).hardest(board_of(layout), cells, marks, tenths, deadline, engine)
    return (LAST_RESORT.tenths if hardest is None else hardest) / 10


def level_of_rating(rating: float) -> Difficulty | None:
    """The level of every puzzle that has this rating, if they all have the same."""
    if rating <= _HIGHEST_RATING[Difficulty.EASY]:
        return Difficulty.EASY
    return Difficulty.EXTREME if rating > _HIGHEST_RATING[Difficulty.EXPERT] else None


def steps_of(
    layout: Layout,
    cells: bytes,
    deadline: Deadline,
    marks: bytes = b"",
    engine: str = "auto",
    is_proper: bool = True,
) -> Iterator[Step]:
    """The steps that solve a proper puzzle. If it has more solutions, the steps stop short."""
    board, solution = board_of(layout), b""
    position, words = Position(board, cells, marks, deadline), Words(board)
    repertoire = _by_rating(LAST_RESORT.tenths, is_proper)
    while 0 in position.cells:
        choice = repertoire.easiest(position, engine)
        if choice is None and not is_proper:
            return
        if choice is None:
            now = bytes(position.cells), target_for(engine), deadline, position.marks()
            solution = solution or solve_cells(matrix_of(layout), *now)[1]
            choice = Choice(LAST_RESORT.tenths, LAST_RESORT, trial(position, solution))
        yield _described(position, choice, words)
        position.play(choice.move)


def why_no_solution(
    layout: Layout, cells: bytes, marks: bytes, deadline: Deadline, engine: str = "auto"
) -> str:
    """Say why a puzzle has no solution, and if its marks are to blame, name the first such cell."""

    def fails_with_marks_up_to(cell: int) -> bool:
        some = marks[: cell * layout.size].ljust(len(marks), b"\1")
        return not count_cells(matrix_of(layout), cells, 1, target_for(engine), deadline, some)[0]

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

    def label(option: int) -> tuple[int, int, int]:
        cell, digit = divmod(option, board.size)
        return *divmod(cell, board.size), digit + 1

    return Step(
        technique.level,
        technique.name,
        None if move.placed is None else label(move.placed),
        tuple(map(label, move.ruled_out)),
        f"{words.conclusion(move, by_cell=technique.find is variant_rule)}: {why}{name}",
        cost / 10,
        tuple(map(label, filter(board.is_candidate, dict.fromkeys(options)))),
        from_cells(bytes(position.cells), board.layout, position.marks()),
    )
