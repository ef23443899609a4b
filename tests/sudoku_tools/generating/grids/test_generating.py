"""Grids and puzzles."""

import math
from collections import Counter
from itertools import combinations

import pytest
import scipy.stats
from models import JIGSAW, is_finished

from dlx_sudoku import (
    InputError,
    Layout,
    Sudoku,
    count_many,
    generate_grids,
    generate_puzzles,
    grade,
    solve_many,
)
from dlx_sudoku.sudoku_model.transforms.transforms import Transforms
from dlx_sudoku.sudoku_tools.generating import grids
from dlx_sudoku.sudoku_tools.generating.grids.partial import seeded_units

FOUR = Layout(size=4)


@pytest.mark.parametrize(
    "layout", [FOUR, Layout(size=4, diagonal=True), Layout(regions="AAAB CABB CCDB CDDD")]
)
@pytest.mark.parametrize("first_digit", [None, 3])
@pytest.mark.no_cover
def test_every_grid_of_a_small_layout_comes_once(engine, layout, first_digit):
    every = Sudoku("." * 16, layout=layout).solutions()
    every = {grid for grid in every if first_digit in (None, grid.cells[0])}
    made = list(generate_grids(len(every), layout=layout, first_digit=first_digit))
    assert len(made) == len(every) > 0
    assert set(made) == every
    with pytest.raises(InputError, match=f"only {len(every)} grids"):
        generate_grids(len(every) + 1, layout=layout, first_digit=first_digit)


@pytest.mark.parametrize(
    ("layout", "transforms", "seed_units"),
    [(Layout(), 10_368, 3), (FOUR, 8, 2), (Layout(size=6), 24, 2), (Layout(box=(3, 2)), 24, 2),
     (Layout(diagonal=True), 2, 1), (Layout(regions=JIGSAW), 1, 1)],
)  # fmt: skip
def test_orbits_cover_the_partial_grids(layout, transforms, seed_units):
    group = Transforms(layout)
    assert group.count == transforms
    assert (
        seeded_units(layout, group, None).total * transforms
        == math.factorial(layout.size) ** seed_units
    )


def test_no_two_partial_grids_are_transforms_of_each_other():
    layout = Layout(size=6)
    group = Transforms(layout)
    partials, images = seeded_units(layout, group, 2), set()
    for number in range(partials.total):
        digits = dict(zip(partials.cells, partials.digits(number), strict=True))
        grid = bytes(digits.get(cell, 0) for cell in range(36))
        images.update(group.apply(grid, k) for k in range(group.count))
    assert len(images) == 120 * 720


@pytest.mark.parametrize(
    "more", [{}, {"copies": 10_368}, {"per_seed": 300, "copies": 7}, {"per_seed": 5}]
)
@pytest.mark.no_cover
def test_many_grids_are_valid_and_distinct(more):
    made = list(generate_grids(25_000, seed=1, first_digit=7, **more))
    assert len(set(made)) == 25_000
    assert set(count_many(made)) == {1}
    assert {grid.cells[0] for grid in made} == {7}
    assert all(map(is_finished, made[::250]))


def test_the_first_thousand_are_unrelated_and_unbiased():
    def boxes(grid):
        """The pairs of digits that share a line in each diagonal box: no transform changes them."""
        cells = [grid.layout.units["box", k] for k in (0, 4, 8)]
        lined_up = lambda a, b: a // 9 == b // 9 or a % 9 == b % 9  # noqa: E731
        pairs = (
            (k, a, b) for k in range(3) for a, b in combinations(cells[k], 2) if lined_up(a, b)
        )
        return frozenset((k, frozenset({grid.cells[a], grid.cells[b]})) for k, a, b in pairs)

    made = list(generate_grids(1000, seed=2))
    assert len(set(map(boxes, made))) == 1000
    for cell in range(81):
        counts = Counter(grid.cells[cell] for grid in made)
        assert scipy.stats.chisquare([counts[digit] for digit in range(1, 10)]).pvalue > 1e-5


@pytest.mark.parametrize("size", [6, 8, 10, 12, 15, 16, 20, 25])
@pytest.mark.parametrize("diagonal", [False, True])
def test_every_size(size, diagonal):
    layout = Layout(size=size, diagonal=diagonal)
    made = set(generate_grids(8, seed=size, layout=layout, per_seed=2, timeout=100))
    assert len(made) == 8
    assert all(map(is_finished, made))


@pytest.mark.no_cover
def test_seeds_give_the_same_on_every_engine_and_thread_count(each_path, monkeypatch):
    monkeypatch.setattr(grids, "FIRST_PATIENCE", 16)  # so that some searches are abandoned
    results = {
        (
            *generate_grids(20, seed=5, copies=3, per_seed=2),
            *generate_puzzles(3, seed=5, workers=1 + k % 3),
            *generate_puzzles(2, seed=5, symmetry="rotational", clues=(30, 36)),
        )
        for k, path in enumerate(each_path())
        # A forced kernel searches an open grid to its limit, which is slow, so one path has it.
        if "kernel=True" not in path or path == "baseline, dense=True, kernel=True"
    }
    assert len(results) == 1
    assert next(generate_grids(1)) != next(generate_grids(1))
    assert next(generate_puzzles(1)) != next(generate_puzzles(1))


@pytest.mark.parametrize("more", [{"copies": 20}, {"uniform": True}])
def test_the_python_engine_makes_the_same_grids(more):
    expected = list(generate_grids(50, seed=1, **more))
    assert list(generate_grids(50, seed=1, engine="python", **more)) == expected


@pytest.mark.parametrize(
    ("n", "more", "message"),
    [
        (1, {"copies": 10_369}, "at most 10,368"),
        (1, {"first_digit": 10}, "at most 9"),
        (1, {"per_seed": 0}, "at least 1"),
        (-1, {}, "at least 0"),
        (10**19, {}, "at most"),
        (28_200_961, {"layout": Layout(size=6)}, "only 28,200,960 grids"),
        (100, {"layout": FOUR, "per_seed": 1, "copies": 1}, "at most 72 grids"),
        (70, {"layout": FOUR, "per_seed": 1, "copies": 1}, "gives only 36 grids"),
        (1, {"layout": Layout(regions="ABBB BAAA CCCC DDDD")}, "only 0 grids"),
    ],
)
def test_impossible_grids(n, more, message):
    with pytest.raises(InputError, match=message):
        list(generate_grids(n, **more))


def without(puzzle, cell):
    text = str(puzzle)
    return Sudoku(text[:cell] + "." + text[cell + 1 :], layout=puzzle.layout)


@pytest.mark.parametrize(
    "layout", [Layout(), FOUR, Layout(size=6), Layout(regions=JIGSAW), Layout(diagonal=True)]
)
def test_puzzles_are_proper_and_minimal(target, layout):
    puzzles = list(generate_puzzles(20, seed=3, layout=layout))
    assert [puzzle.problem().count(2) for puzzle in puzzles] == [1] * 20
    assert len(set(solve_many(puzzles))) == 20
    fewer = [without(p, cell) for p in puzzles for cell, digit in enumerate(p.cells) if digit]
    assert set(count_many(fewer)) == {2}


@pytest.mark.no_cover
def test_every_puzzle_has_a_grid_of_its_own():
    assert len(set(solve_many(generate_puzzles(288, seed=1, layout=FOUR, clues=4)))) == 288
    assert len(set(solve_many(generate_puzzles(3000, seed=1)))) == 3000


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("rotational", lambda r, c: (8 - r, 8 - c)),
        ("mirror", lambda r, c: (r, 8 - c)),
        ("diagonal", lambda r, c: (c, r)),
    ],
)
def test_symmetry_and_clues(name, image):
    puzzles = list(generate_puzzles(30, seed=1, symmetry=name, clues=(28, 34)))
    assert set(count_many(puzzles)) == {1}
    assert len({puzzle.clues for puzzle in puzzles}) > 2
    for puzzle in puzzles:
        filled = {divmod(cell, 9) for cell, digit in enumerate(puzzle.cells) if digit}
        assert filled == {image(*cell) for cell in filled}
        assert 28 <= len(filled) <= 34


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "expert", "extreme"])
def test_difficulty(level):
    assert [str(grade(p)) for p in generate_puzzles(4, seed=1, difficulty=level)] == [level] * 4


def test_large_puzzles_are_unique_and_can_be_easy():
    (hard,) = generate_puzzles(1, seed=1, layout=Layout(size=16))
    (easy,) = generate_puzzles(1, seed=1, layout=Layout(size=12), difficulty="easy")
    assert (hard.count(2), str(grade(easy))) == (1, "easy")
    assert hard.clues < 120


@pytest.mark.parametrize(
    ("n", "more", "message"),
    [
        (1, {"layout": FOUR, "clues": (3, 3)}, "with 3 clues"),
        (1, {"layout": FOUR, "difficulty": "expert"}, "expert puzzle"),
        (289, {"layout": FOUR}, "only 288"),
        (1, {"clues": 16}, "from 17 to 81"),
        (1, {"clues": (30, 20)}, "at least 30"),
        (1, {"difficulty": "evil"}, "the levels are easy"),
        (1, {"symmetry": "spiral"}, "symmetry must be 'none'"),
    ],
)
@pytest.mark.no_cover
def test_impossible_puzzles(n, more, message):
    with pytest.raises(InputError, match=message):
        list(generate_puzzles(n, seed=1, **more))
