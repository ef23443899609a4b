"""Killers, random jigsaws, and puzzles of a given rating."""

import io
import json

import pytest

from dlx_sudoku import InputError, Layout, Sudoku, generate_puzzles, grade, rate, read_sudokus
from dlx_sudoku.sudoku_tools.generating.puzzles import jigsaws, killers, maker

SIX = Layout(size=6)


def is_connected(places):
    reached, left = [min(places)], set(places) - {min(places)}
    for r, c in reached:
        reached += left & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
        left -= set(reached)
    return not left


def regions_of(layout):
    n = layout.size
    return [
        [divmod(c, n) for c, region in enumerate(layout.regions) if region == k] for k in range(n)
    ]


@pytest.mark.parametrize(
    ("n", "layout"), [(2, Layout()), (6, SIX), (3, Layout(size=6, anti_king=True))]
)
def test_killers(n, layout):
    puzzles = list(generate_puzzles(n, seed=1, layout=layout, killer=True))
    assert len({puzzle.solve().cells for puzzle in puzzles}) == n
    for puzzle in puzzles:
        cages = [cells for _, cells in puzzle.layout.cages]
        assert (puzzle.clues, puzzle.problem().count(2)) == (0, 1)
        assert puzzle.layout.anti_king == layout.anti_king
        assert sum(map(len, cages)) == layout.area
        assert all(is_connected(cells) and len(cells) > 1 for cells in cages)


def test_a_killer_can_be_symmetric_and_have_clues():
    for puzzle in generate_puzzles(
        3, seed=1, layout=SIX, killer=True, symmetry="rotational", clues=4
    ):
        cages = {frozenset(cells) for _, cells in puzzle.layout.cages}
        assert cages == {frozenset((5 - r, 5 - c) for r, c in cells) for cells in cages}
        assert (puzzle.clues, puzzle.count(2)) == (4, 1)


def test_a_killer_whose_cages_are_not_enough_gets_clues(monkeypatch):
    monkeypatch.setattr(killers, "MOST_SEARCHES", 0)
    puzzles = list(generate_puzzles(8, seed=1, layout=SIX, killer=True))
    assert {puzzle.count(2) for puzzle in puzzles} == {1}
    assert any(puzzle.clues for puzzle in puzzles)


def test_cages_that_are_too_hard_to_prove_are_not_taken_as_unique(monkeypatch):
    monkeypatch.setattr(killers, "PATIENCE", 1)
    monkeypatch.setattr(killers, "MOST_SEARCHES", 2)
    assert {p.count(2) for p in generate_puzzles(6, seed=1, layout=SIX, killer=True)} == {1}


def test_a_killer_is_eased_to_its_level():
    (puzzle,) = generate_puzzles(1, seed=1, layout=SIX, killer=True, difficulty="easy")
    assert (str(grade(puzzle)), puzzle.clues > 0) == ("easy", True)


@pytest.mark.parametrize(
    "layout",
    [Layout(), Layout(size=4), Layout(size=6, diagonal=True), Layout(box=(3, 2), windoku=True)],
)
@pytest.mark.no_cover
def test_jigsaws(layout):
    puzzles = list(generate_puzzles(4, seed=1, layout=layout, jigsaw=True))
    assert len({puzzle.solve().cells for puzzle in puzzles}) == 4
    assert len({puzzle.layout for puzzle in puzzles}) > 1
    for puzzle in puzzles:
        assert (puzzle.problem().count(2), puzzle.layout.diagonal) == (1, layout.diagonal)
        assert all(map(is_connected, regions_of(puzzle.layout)))


def test_jigsaws_repeat_no_solution(monkeypatch):
    first = next(generate_puzzles(1, seed=1, layout=SIX, jigsaw=True, clues=36))
    monkeypatch.setattr(maker, "add_regions", lambda *_: (first.layout, first.cells))
    monkeypatch.setattr(maker.PuzzleMaker, "_most_misses", lambda _: 5)
    with pytest.raises(InputError, match="gave another puzzle"):
        list(generate_puzzles(2, layout=SIX, jigsaw=True))


def test_a_jigsaw_keeps_its_first_grid_if_no_search_finds_another(monkeypatch):
    monkeypatch.setattr(jigsaws, "PATIENCE", 1)
    layout = Layout(box=(3, 2), windoku=True)
    assert {p.count(2) for p in generate_puzzles(4, seed=1, layout=layout, jigsaw=True)} == {1}


def test_a_seed_gives_the_same_on_any_number_of_threads():
    runs = {
        tuple(generate_puzzles(6, seed=3, layout=SIX, killer=True, jigsaw=True, workers=workers))
        for workers in (1, 3)
    }
    assert len(runs) == 1


def test_ratings():
    assert all(7 <= rate(p) <= 7.2 for p in generate_puzzles(5, seed=1, rating=(7, 7.2)))
    for puzzle in generate_puzzles(3, seed=1, rating=2.3, difficulty="medium"):
        assert (rate(puzzle), str(grade(puzzle))) == (2.3, "medium")


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"rating": (8, 7)}, "in that order"),
        ({"rating": "7"}, "must be a number"),
        ({"rating": (0, 0.5)}, "ratings run from"),
        (
            {"rating": (8, 9), "layout": Layout(size=4), "clues": 16},
            "rated 8.0 to 9.0 with 16 clues",
        ),
        ({"killer": "no"}, "True or False"),
        ({"killer": True, "layout": Layout(cages=[(1, [(0, 0)])])}, "must have none"),
    ],
)
def test_bad_requests(wanted, message, monkeypatch):
    monkeypatch.setattr(maker.PuzzleMaker, "_most_misses", lambda _: 20)
    with pytest.raises(InputError, match=message):
        list(generate_puzzles(1, seed=1, **wanted))


def test_the_command_writes_each_puzzle_with_its_layout(cli):
    text = cli("puzzles", 3, "--killer", "--regions", "random", "--size", 5, "--seed", 1).stdout
    puzzles = list(read_sudokus(io.StringIO(text)))
    solutions = [json.loads(line)["solution"] for line in text.splitlines()]
    assert [str(puzzle.solve()) for puzzle in puzzles] == solutions
    assert all(puzzle.layout.cages and puzzle.layout.regions for puzzle in puzzles)
    assert "rules" in cli("puzzles", 1, "--regions", "random", "--format", "line", status=2).stderr


def test_the_command_takes_a_rating(cli):
    record = json.loads(cli("puzzles", 1, "--rating", "4.2:4.4", "--format", "jsonl").stdout)
    assert 4.2 <= record["rating"] <= 4.4
    assert "7.0:7.9" in cli("puzzles", 1, "--rating", "hard", status=2).stderr


def test_a_killer_with_clues_but_no_level_needs_its_cages():
    layout = Layout(size=6)
    for killer in generate_puzzles(8, seed=1, layout=layout, killer=True, clues=14):
        assert Sudoku(str(killer), layout=layout).count(2) == 2


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"difficulty": "easy", "technique": "x-wing"}, "expert at least"),
        ({"technique": "cage sums"}, "ask for a killer"),
        ({"technique": "variant rule"}, "lines, dots or clues"),
    ],
)
def test_an_impossible_technique_is_refused_at_once(wanted, message):
    pytest.raises(InputError, generate_puzzles, 1, **wanted).match(message)
