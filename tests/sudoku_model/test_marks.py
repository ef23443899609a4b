"""Pencil marks, and the other ways to write a Sudoku."""

import copy
import pickle
import random
from types import SimpleNamespace

import numpy as np
import pytest
from models import PUZZLE, SOLUTION

from dlx_sudoku import InputError, Layout, Sudoku

FOURS = list(Sudoku("." * 16).solutions())
ANY = [[None] * 9] * 9


def step(placement=None, *eliminations):
    return SimpleNamespace(placement=placement, eliminations=eliminations)


def marked(changes):
    rows = [[changes.get((r, c)) for c in range(9)] for r in range(9)]
    return Sudoku(PUZZLE, candidates=rows)


def test_every_search_honors_marks(engine):
    rng = random.Random(1)
    for _ in range(3):
        sets = [[set(rng.sample(range(1, 5), rng.randint(3, 4))) for _ in "abcd"] for _ in "abcd"]
        wanted = {g for g in FOURS if all(d in sets[k // 4][k % 4] for k, d in enumerate(g.cells))}
        sudoku = Sudoku("." * 16, candidates=sets)
        assert list(map(list, sudoku.candidates)) == sets
        assert set(sudoku.solutions()) == wanted
        assert sudoku.count() == sudoku.problem().count() == len(wanted)
        assert {sudoku.solve(), sudoku.solve(seed=1)} <= (wanted or {None})
    assert marked({(0, 2): {1, 2}}).count() == 0
    assert str(marked({(0, 2): "14"}).solve()) == SOLUTION


def test_seeds_give_different_solutions():
    solutions = [Sudoku("1" + "." * 15).solve(seed=seed) for seed in (*range(8), 0)]
    assert solutions[0] == solutions[-1]
    assert len(set(solutions)) > 4
    assert set(solutions) <= {grid for grid in FOURS if grid.cells[0] == 1}
    assert marked({(0, 2): {1}}).solve(seed=1) is None


def test_a_long_count_honors_clues_and_marks(monkeypatch):
    assert Sudoku(
        "." * 15 + "1", candidates=[[{2, 3}] + [None] * 3] + [[None] * 4] * 3
    ).count() == sum(grid.cells[0] in (2, 3) and grid.cells[15] == 1 for grid in FOURS)


def test_without_marks_the_candidates_are_what_the_clues_leave():
    sudoku = Sudoku(PUZZLE)
    assert sudoku.candidates[0][:3] == ({5}, {3}, {1, 2, 4})
    same = Sudoku(PUZZLE, candidates=sudoku.candidates)
    assert len({same, sudoku}) == 1
    assert sudoku != Sudoku(PUZZLE, candidates=ANY)
    knights = Sudoku("..1" + "." * 78, layout=Layout(anti_knight=True))
    assert 1 in knights.candidates[1][5] - knights.candidates[1][4]


def test_marks_are_read_and_written_as_text():
    sudoku = marked({(0, 2): {1, 4}})
    assert str(sudoku)[:36] == "....5......3......1..4............7..."[:27] + "123456789"
    assert Sudoku(str(sudoku)) == Sudoku(str(sudoku).replace(".", "0")) == sudoku
    assert Sudoku(str(sudoku)).clues == 30
    naked = marked({(0, 2): {4}})
    assert naked == eval(repr(naked)) == pickle.loads(pickle.dumps(naked)) == copy.copy(naked)
    assert naked.clues == 30
    for size in (4, 6, 16):
        layout = Layout(size=size)
        assert Sudoku(layout.symbols * layout.area) == Sudoku([0] * layout.area)
    assert {Sudoku(start.ljust(64, ".")).layout.size for start in ("", "1234", "8")} == {8}


def test_apply():
    sudoku = Sudoku(PUZZLE)
    assert str(sudoku.apply(step((0, 2, 4)))) == "534" + PUZZLE[3:]
    fewer = sudoku.apply(step(None, (0, 2, 1), (0, 2, 2)))
    assert (fewer.cells, fewer.candidates[0][2]) == (sudoku.cells, {4})
    placed = fewer.apply(step((0, 5, 8)))
    assert (placed.rows[0][5], placed.candidates[0][5], placed.candidates[0][2]) == (8, {8}, {4})
    assert 8 in fewer.candidates[0][6] - placed.candidates[0][6]
    last = Sudoku("." + SOLUTION[1:], candidates=ANY)
    assert str(last.apply(step((0, 0, 5)))) == SOLUTION
    for wrong in step((0, 2, 5)), step((9, 0, 1)), step(None, (0, 0, 5)):
        pytest.raises(InputError, sudoku.apply, wrong).match("for another sudoku")
    pytest.raises(InputError, sudoku.apply, None).match("expected a Step")


def test_marks_that_leave_no_solution_are_explained():
    assert marked({(0, 2): set()}).explain() == "r1c3 has no candidate left"
    assert "pencil marks" in marked({(0, 2): {1}}).explain()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: marked({(0, 0): {1}}), "r1c1 is 5, which its candidates rule out"),
        (lambda: marked({(0, 2): {0}}), "candidates of r1c3 must be digits from 1 to 9"),
        (lambda: marked({(0, 2): "1q"}), "candidates of r1c3 must be digits"),
        (lambda: marked({(0, 2): 4}), "must be a set of digits"),
        (lambda: Sudoku(PUZZLE, candidates=ANY[1:]), "9 rows of 9 sets"),
        (lambda: Sudoku(PUZZLE, candidates=5), "9 rows of 9 sets"),
        (lambda: Sudoku(PUZZLE, candidates="123"), "3 pencil marks, not 729"),
        (lambda: Sudoku("." * 10 + "1" + "." * 718), "marks of r1c2 is out of place"),
        (lambda: Sudoku("123456789" * 81, candidates=ANY), "marks already"),
        (lambda: Sudoku([1] * 80), "80 cells, not 81"),
        (lambda: Sudoku(PUZZLE.encode()), "r1c1 is 53"),
    ],
)
def test_bad_marks_and_cells(make, message):
    pytest.raises(InputError, make).match(message)


def test_flat_cells_and_arrays():
    sudoku, six = Sudoku(PUZZLE), Sudoku("6" + "." * 35)
    assert Sudoku(sudoku.cells) == Sudoku([d or None for d in sudoku.cells]) == sudoku
    assert Sudoku(np.array(six).ravel()) == Sudoku(np.array(six)) == six
    array = np.array([sudoku, Sudoku(SOLUTION)])
    assert (array.shape, array.dtype) == ((2, 9, 9), np.uint8)
    assert array[0].tolist() == list(map(list, sudoku.rows))
    assert np.array(sudoku, dtype=float).dtype == float
    assert np.array(sudoku).flags.writeable


def test_a_sudoku_is_frozen():
    pytest.raises(AttributeError, setattr, Sudoku(PUZZLE), "cells", b"")
    pytest.raises(AttributeError, delattr, Sudoku(PUZZLE), "layout")
    assert Sudoku(PUZZLE) != PUZZLE
