"""What the last release pickled opens, whole. tests/data/pickles-1 is tested with its subjects."""

import pickle
from pathlib import Path

from dlx_sudoku import Layout, Problem, Progress, Sudoku, Tiling, grade, hint


def load(name):
    return pickle.loads((Path(__file__).parent / f"data/pickles-2/{name}.pickle").read_bytes())


def test_problems_and_their_answers():
    problem = Problem(
        {"A": {1: None, "s": "red"}, "B": [2], "C": [1, 2], "D": {2: None, "s": "red"}},
        secondary=["s"],
        bounds={2: (1, 2)},
        costs={"A": 1, "B": 2, "C": 5},
        weights={"C": {2: 2}},
    )
    assert load("problem") == problem
    assert load("narrowed") == problem.given(include=["A"], exclude=["B"])
    assert load("conflict") == Problem([[1, 2], [2, 3], [1, 3]]).explain()
    assert load("estimate").solutions == problem.estimate(seed=1).solutions
    assert (
        load("progress") == Progress(0.5, 3, 7, 1.5) == pickle.loads(pickle.dumps(load("progress")))
    )
    assert (load("timeout").partial, load("timeout").bound) == (12, None)
    assert str(load("input_error")) == "bad"


def test_sudokus():
    sudoku = load("sudoku")
    assert (load("step").placement, load("difficulty")) == (hint(sudoku).placement, grade(sudoku))
    assert load("layout") == Layout(diagonal=True, anti_king=True, anti_knight=True)
    assert load("marked").candidates[0][0] == {1, 2}
    assert str(load("killer").solve()) == "4321214334121234"
    jigsaw = Sudoku("0002401000000300", layout=Layout(size=4, regions="1112312233423444"))
    assert (load("jigsaw"), str(load("jigsaw").solve())) == (jigsaw, "1432421331242341")


def test_tilings():
    tilings = set(Tiling("3x4", ["##"], copies=6).solutions())
    assert set(load("tiling").solutions()) == tilings
    assert load("arrangement") in tilings
    assert load("placement") in load("arrangement").placements
    hexagons = Tiling("3x3", ["##"], gaps=True, grid="hex", wrap=[0])
    assert load("hex_tiling").count() == hexagons.count()
