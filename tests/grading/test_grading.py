"""Difficulty and hints."""

import pytest
from models import CLASH, JIGSAW, MANY, PUZZLE, SOLUTION

from dlx_sudoku import Difficulty, InputError, Layout, Sudoku, generate_puzzles, grade, hint
from dlx_sudoku.grading import steps_of


@pytest.mark.parametrize(
    ("layout", "n"),
    [
        (Layout(), 700),
        (Layout(size=6), 60),
        (Layout(regions=JIGSAW), 60),
        (Layout(diagonal=True), 30),
        (Layout(size=12), 3),
    ],
)
def test_no_step_is_ever_wrong(layout, n):
    techniques = set()
    for puzzle in generate_puzzles(n, seed=4, layout=layout):
        rows, steps = puzzle.solve().rows, list(steps_of(layout, puzzle.cells))
        for step in steps:
            assert bool(step.placement) != bool(step.eliminations)
            for r, c, digit in step.eliminations or [step.placement]:
                assert (rows[r][c] == digit) == bool(step.placement), step
                assert f"r{r + 1}c{c + 1}" in str(step)
        solved = sum(bool(step.placement) for step in steps) == layout.area - puzzle.clues
        assert grade(puzzle) == (max(s.difficulty for s in steps) if solved else Difficulty.EXTREME)
        assert hint(puzzle) == next(iter(steps), None)
        techniques |= {step.technique for step in steps}
    if n == 700:
        assert techniques >= {
            "hidden single", "naked single", "locked candidates", "naked pair", "hidden pair",
            "naked triple", "hidden triple", "X-wing", "swordfish",
        }  # fmt: skip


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
