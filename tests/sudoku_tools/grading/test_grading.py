"""Levels, ratings and hints, as a caller sees them."""

import io
import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest
from models import CLASH, MANY, PUZZLE, SOLUTION
from positions import BEYOND_CHAINS, BY_INNIES, NEEDS
from rich.console import Console

from dlx_sudoku import (
    Difficulty,
    InputError,
    SearchTimeout,
    Sudoku,
    generate_puzzles,
    grade,
    hint,
    rate,
    steps,
)
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_tools.grading.deducing import difficulty_of, level_of_rating, rating_of

BY_RATING = {rating: puzzle for rating, _, puzzle in NEEDS}


def test_a_hint():
    step = hint(Sudoku(PUZZLE))
    assert (str(step), step.placement) == ("r1c6 is 8: the only place for 8 in box 2", (0, 5, 8))
    assert (step.rating, step.pattern) == (1.2, ((0, 5, 8),))


def test_a_full_grid():
    grid = Sudoku(SOLUTION)
    assert (hint(grid), list(steps(grid)), rate(grid), str(grade(grid))) == (None, [], 0, "easy")


def test_levels_are_ordered():
    assert sorted(Difficulty, reverse=True) == list(Difficulty)[::-1]
    assert Difficulty("hard") > Difficulty.MEDIUM >= grade(Sudoku(PUZZLE))
    pytest.raises(TypeError, lambda: Difficulty.EASY < 3)


@pytest.mark.parametrize("engine", ["native", "python"])
@pytest.mark.no_cover
def test_levels_are_those_of_the_first_release(engine):
    puzzles = [puzzle for _, _, puzzle in NEEDS if puzzle.layout.size == 9][:29]
    levels = [str(grade(puzzle, engine=engine)) for puzzle in puzzles]
    runs = [("easy", 3), ("medium", 3), ("hard", 3), ("expert", 6), ("extreme", 11), ("expert", 3)]
    assert levels == [level for level, count in runs for _ in range(count)]


def test_a_ceiling_stops_early_and_changes_nothing_below_it():
    for puzzle in generate_puzzles(60, seed=2):
        job, rating, level = Job(), rate(puzzle), grade(puzzle)
        assert level_of_rating(rating) in (level, None)
        for most in 1.2, 2.3, 6.6, 7.1:
            assert rating_of(puzzle, job, most) == (rating if rating <= most else 10)
        for most in Difficulty:
            assert difficulty_of(puzzle, job, most) == (
                level if level <= most else Difficulty.EXTREME
            )
    assert rate(BY_RATING[4.4], engine="python") == 4.4


@pytest.mark.parametrize("puzzle", [BY_RATING[8.3], BY_INNIES])
def test_hints_finish_a_puzzle_by_its_steps(puzzle):
    sudoku, taken = puzzle, []
    while step := hint(sudoku):
        sudoku = sudoku.apply(step)
        taken.append(step)
    assert sudoku == puzzle.solve()
    assert taken == list(steps(puzzle))


def test_hints_hold_in_every_solution():
    # These four blanks could take 1 and 3 either way around.
    cells = [0 if cell in (32, 35, 41, 44) else int(digit) for cell, digit in enumerate(SOLUTION)]
    assert Sudoku(cells).count() == 2 and hint(Sudoku(cells)) is None
    # Without one of its clues, a puzzle that needs a unique rectangle may no longer assume one.
    clues = BY_RATING[4.5].cells
    for cell in [cell for cell, digit in enumerate(clues) if digit][:8]:
        sudoku = Sudoku(list(clues[:cell] + b"\0" + clues[cell + 1 :]))
        solutions = sudoku.count()
        while step := hint(sudoku):
            sudoku = sudoku.apply(step)
        assert sudoku.count() == solutions > 1


def test_improper_puzzles_have_no_grade():
    for call, puzzle, message in [
        (grade, Sudoku(MANY), "more than one"),
        (rate, Sudoku(MANY), "has no rating"),
        (steps, Sudoku(MANY), "has no steps"),
        (grade, Sudoku(CLASH), "r1c1 and r1c2"),
        (hint, Sudoku(CLASH), "no solution"),
        (grade, PUZZLE, "expected a Sudoku"),
    ]:
        with pytest.raises(InputError, match=message):
            call(puzzle)


def without(row, column, digit):
    candidates = [list(cells) for cells in Sudoku(PUZZLE).candidates]
    candidates[row][column] -= {digit}
    return Sudoku(PUZZLE, candidates=candidates)


@pytest.mark.parametrize("call", [hint, rate, grade, steps])
def test_marks_that_rule_out_the_solution(call):
    for row, column in (0, 2), (8, 6):
        with pytest.raises(InputError, match=f"marks of r{row + 1}c{column + 1} rule out"):
            call(without(row, column, int(SOLUTION[9 * row + column])))


def test_marks_count_as_work_done():
    puzzle = BY_RATING[6.5]
    hardest = [step for step in steps(puzzle) if step.rating == 6.5][-1]
    assert rate(hardest._before.apply(hardest)) < 6.5


@pytest.mark.parametrize("engine", ["native", "python"])
def test_timeouts(engine):
    for call in grade, rate, hint, lambda *args, **more: list(steps(*args, **more)):
        with pytest.raises(SearchTimeout):
            call(BEYOND_CHAINS, timeout=0, engine=engine)


def test_a_step_draws_itself():
    step = next(step for step in steps(BY_RATING[3.2]) if step.technique == "X-wing")
    svg = ElementTree.fromstring(step._repr_svg_())
    fills = [element.get("fill") for element in svg.iter()]
    assert (fills.count("#8fc2ff"), fills.count("#ff9c94")) == (4, len(step.eliminations))
    assert "(X-wing)" in "".join(svg.itertext())
    Console(file=(screen := io.StringIO()), width=300).print(step)
    assert str(step) in screen.getvalue() and screen.getvalue().count("│") == 36


def test_pickles():
    folder, step = Path(__file__).parents[2] / "data" / "pickles-1", hint(Sudoku(PUZZLE))
    assert isinstance(pickle.loads((folder / "difficulty.pickle").read_bytes()), Difficulty)
    old, new = pickle.loads((folder / "step.pickle").read_bytes()), pickle.loads(pickle.dumps(step))
    assert old == new == step and hash(old) == hash(step)
    assert (old.rating, old.pattern, old._repr_svg_(), old.__rich__().plain) == (
        1,
        (),
        None,
        str(step),
    )
    assert (new.rating, new.pattern, new._repr_svg_()) == (1.2, step.pattern, step._repr_svg_())


def test_the_command(cli):
    puzzle, wrong = BY_RATING[4.2], without(0, 2, 4)
    done = cli("grade", "--rating", stdin=f"{puzzle}\n{wrong}\n", status=1)
    assert done.stdout == f"{puzzle} extreme 4.2\nno solution\n"
    assert "marks of r1c3" in done.stderr
    done = cli("grade", "--rating", "--format", "csv", stdin=f"{MANY}\n{puzzle}\n", status=2)
    assert done.stdout == f"puzzle,difficulty,rating\n{MANY},invalid,\n{puzzle},extreme,4.2\n"

    record = json.loads(cli("grade", "--steps", "--format", "jsonl", puzzle).stdout)
    assert [data["sentence"] for data in record["steps"]] == list(map(str, steps(puzzle)))
    data = max(record["steps"], key=lambda data: data["rating"])
    assert (data["technique"], data["placement"], len(data["pattern"])) == ("XY-wing", None, 6)


def test_the_command_keeps_a_killers_cages(cli):
    line = json.dumps({"puzzle": "." * 36, "layout": {"size": 6, "cages": BY_INNIES.layout.cages}})
    record = json.loads(cli("grade", "--steps", "--rating", stdin=line).stdout)
    assert (record["rating"], len(record["steps"])) == (2.7, len(list(steps(BY_INNIES))))
    assert len(record["layout"]["cages"]) == 10
