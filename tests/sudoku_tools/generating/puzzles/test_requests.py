"""Levels, techniques and seeds, in every kind of layout."""

import pytest

from dlx_sudoku import (
    Difficulty,
    InputError,
    Layout,
    Sudoku,
    generate_grids,
    generate_puzzles,
    grade,
    rate,
    solve_many,
    steps,
)
from dlx_sudoku.rules import Renban, Thermo
from dlx_sudoku.sudoku_tools.generating.puzzles import maker

LINES = Layout(size=6, rules=[Thermo([(0, 0), (1, 1), (2, 1)]), Renban([(4, 4), (4, 5), (5, 5)])])


@pytest.mark.parametrize("level", Difficulty)
def test_every_level_of_a_variant(level):
    layout = Layout(diagonal=True)
    for puzzle in generate_puzzles(2, seed=1, layout=layout, difficulty=level, symmetry="mirror"):
        assert (grade(puzzle), rate(puzzle) < 10) == (level, True)
        assert all(bool(a) == bool(b) for r in puzzle.rows for a, b in zip(r, r[::-1], strict=True))


@pytest.mark.no_cover
@pytest.mark.parametrize("level", ["easy", "medium", "expert"])
def test_a_killer_needs_its_cages(level):
    for puzzle in generate_puzzles(
        3 if level == "easy" else 1, seed=1, killer=True, difficulty=level
    ):
        assert (str(grade(puzzle)), Sudoku(puzzle.cells).count(2)) == (level, 2)


@pytest.mark.parametrize(
    ("asked", "name", "layout"),
    [
        ("naked single", "naked single", Layout()),
        ("xy_wing", "XY-wing", Layout()),
        ("Hidden-Pair", "hidden pair", Layout(windoku=True)),
        ("x chain", "X-chain", Layout()),
    ],
)
def test_the_hardest_step_is_the_technique(asked, name, layout):
    (puzzle,) = generate_puzzles(1, seed=1, technique=asked, layout=layout)
    assert name in {step.technique for step in steps(puzzle) if step.rating == rate(puzzle)}


def test_a_seed_gives_other_solutions_under_other_settings():
    settings = [{}, {"difficulty": "easy"}, {"difficulty": "hard"}, {"symmetry": "mirror"}]
    settings += [{"clues": 30}, {"rating": 1.5}, {"technique": "hidden single"}]
    runs = [list(generate_puzzles(5, seed=1, **more)) for more in settings]
    grids = [*(grid for run in runs for grid in solve_many(run)), *generate_grids(5, seed=1)]
    assert len({grid.canonical() for grid in grids}) == 40
    assert list(generate_puzzles(3, seed=1, difficulty="any")) == runs[0][:3]


def test_grids_and_puzzles_keep_any_rules():
    grids = list(generate_grids(40, seed=1, layout=LINES, first_digit=2))
    assert len(set(grids)) == 40
    assert {(grid.count(), grid.cells[0]) for grid in grids} == {(1, 2)}
    assert all(len({grid.cells[cell] for grid in grids}) > 1 for cell in range(1, 36))
    puzzles = list(generate_puzzles(3, seed=1, layout=LINES, difficulty="medium"))
    assert [str(grade(puzzle)) for puzzle in puzzles] == ["medium"] * 3


def test_a_layout_with_few_grids_gives_them_all():
    layout = Layout(size=4, rules=[Thermo([(0, 0), (0, 1), (0, 2)])])
    every = set(Sudoku("." * 16, layout=layout).solutions())
    assert set(generate_grids(len(every), layout=layout)) == every
    assert set(solve_many(generate_puzzles(len(every), layout=layout))) == every


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"clues": 17}, "too many clues, so allow more"),
        ({"clues": 70, "difficulty": "hard"}, "too easy, so ask for easier"),
        ({"rating": 1.0}, "too hard, so ask for harder ones, or for more clues"),
        ({"layout": Layout(size=4), "killer": True, "difficulty": "easy", "clues": 14}, "cages"),
        ({"technique": "jellyfish"}, "for jellyfish; this layout seldom"),
        ({"technique": "guessing"}, "the techniques are hidden single, .* X-wing"),
        ({"technique": "X-wing", "rating": 7}, "rated from 3.2"),
    ],
)
def test_an_error_says_what_to_loosen(wanted, message, monkeypatch):
    monkeypatch.setattr(maker.PuzzleMaker, "_most_misses", lambda _: 4)
    with pytest.raises(InputError, match=message):
        list(generate_puzzles(1, seed=1, **wanted))
