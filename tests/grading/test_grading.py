"""Difficulty and hints."""

import pytest
from models import CLASH, MANY, PUZZLE, SOLUTION

from dlx_sudoku import Difficulty, InputError, Sudoku, grade, hint


def test_sentences():
    step = hint(Sudoku(PUZZLE))
    assert (str(step), step.placement) == ("r1c6 is 8: the only place for 8 in box 2", (0, 5, 8))
    assert hint(Sudoku(SOLUTION)) is None


def test_levels_are_ordered():
    assert sorted(Difficulty, reverse=True) == list(Difficulty)[::-1]
    assert Difficulty("hard") > Difficulty.MEDIUM >= grade(Sudoku(PUZZLE))
    pytest.raises(TypeError, lambda: Difficulty.EASY < 3)


def test_improper_puzzles_have_no_grade():
    for call, puzzle, message in [
        (grade, Sudoku(MANY), "more than one"),
        (grade, Sudoku(CLASH), "r1c1 and r1c2"),
        (hint, Sudoku(CLASH), "no solution"),
        (grade, PUZZLE, "expected a Sudoku"),
    ]:
        with pytest.raises(InputError, match=message):
            call(puzzle)
