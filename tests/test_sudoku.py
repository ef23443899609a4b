"""Layout, Sudoku, and solving in bulk."""

import itertools
import pickle
import random
import threading

import numpy as np
import pytest
from models import CLASH, JIGSAW, MANY, PUZZLE, SOLUTION, TRAP, solves

from dlx_sudoku import (
    InputError,
    Layout,
    Problem,
    SearchTimeout,
    Sudoku,
    count_many,
    generate_grids,
    solve_array,
    solve_many,
)
from dlx_sudoku.sudoku_model.solvers import cells as solving


def assorted(n, layout=None):
    """Puzzles with no, one and many solutions."""
    rng, puzzles = random.Random(n), []
    for grid in generate_grids(n, seed=n, layout=layout):
        cells = list(str(grid))
        for cell in rng.sample(range(len(cells)), int(len(cells) * rng.uniform(0.3, 0.75))):
            cells[cell] = "."
        if rng.random() < 0.4:
            cells[rng.randrange(len(cells))] = rng.choice(grid.layout.symbols)
        puzzles.append(Sudoku("".join(cells), layout=grid.layout))
    return puzzles


def test_the_model(engine):
    sudoku = Sudoku(PUZZLE)
    problem = sudoku.problem()
    assert len(problem.primary) == 324
    assert problem.options[0, 0, 5] == (
        ("cell", 0, 0),
        ("row", 0, 5),
        ("column", 0, 5),
        ("box", 0, 5),
    )
    assert str(sudoku.solve()) == str(sudoku.decode(problem.first())) == SOLUTION
    extended = Problem({**problem.options, "more": ["item"], (9, 9, 9): [1], (0, 2, "x"): [2]})
    assert sudoku.decode(extended.first()) == Sudoku(SOLUTION)
    assert sudoku.explain() is None
    pytest.raises(InputError, sudoku.decode, None)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (CLASH, 0),
        (TRAP, 0),
        ("123....4........", 0),
        (".2.4.4.221434321", 2),
        ("." * 16, 288),
        (SOLUTION, 1),
    ],
)
@pytest.mark.no_cover
def test_counts(engine, text, count):
    sudoku = Sudoku(text)
    assert sudoku.count() == sudoku.count(1000) == len(set(sudoku.solutions())) == count
    assert (sudoku.solve() is None) == (count == 0)
    assert sudoku.count(0) == 0


@pytest.mark.no_cover
def test_hard_cases_do_not_hold_up_a_batch(engine):
    solved = list(solve_many([PUZZLE, TRAP, MANY, CLASH, PUZZLE], timeout=60))
    assert [solved[k] for k in (0, 1, 3, 4)] == [SOLUTION, None, None, SOLUTION]
    assert solves(Sudoku(solved[2]), Sudoku(MANY))
    assert Sudoku(CLASH).explain() == "r1c1 and r1c2 are both 1, in row 1"
    assert "no clue is repeated" in Sudoku(TRAP).explain()


@pytest.mark.no_cover
def test_the_lanes_agree_with_the_general_search(target, use):
    puzzles = assorted(400)
    counts = [puzzle.problem().count(25) for puzzle in puzzles]
    assert {0, 1, 2, 25} <= set(counts)
    for workers in (1, 3):
        assert list(count_many(puzzles, limit=25, workers=workers)) == counts
    assert list(count_many(puzzles[:60], limit=25, engine="python")) == counts[:60]
    solutions = list(solve_many(puzzles))
    assert solutions == [puzzle.solve() for puzzle in puzzles]
    for puzzle, count, solution in zip(puzzles, counts, solutions, strict=True):
        assert solves(solution, puzzle) if count else solution is None
    use("baseline")
    assert list(solve_many(puzzles)) == solutions


def test_finished_grids_with_any_small_fault_are_refused(target):
    grids = []
    for a, b in itertools.combinations(range(81), 2):
        cells = list(SOLUTION)
        cells[a], cells[b] = cells[b], cells[a]
        grids.append("".join(cells))
    latin = "".join(str((r + c) % 9 + 1) for r in range(9) for c in range(9))
    grids += [latin, SOLUTION[:27] * 3, "1" * 81]
    assert list(count_many(grids)) == [grid == SOLUTION for grid in grids]


def test_a_count_too_long_for_the_lanes(target):
    sixteen = ".........4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6..."
    assert list(count_many([sixteen], limit=None)) == [507_806]


def test_a_batch_that_takes_several_rounds(monkeypatch):
    puzzles = assorted(300)
    expected = list(solve_many(puzzles))
    monkeypatch.setattr(solving, "ROUND_SECONDS", 0)
    assert list(solve_many(puzzles)) == expected


@pytest.mark.parametrize(
    "layout",
    [
        Layout(size=6),
        Layout(box=(3, 2)),
        Layout(regions=JIGSAW),
        Layout(diagonal=True),
        Layout(size=12),
        Layout(symbols="一二三四"),
    ],
)
@pytest.mark.no_cover
def test_other_layouts(layout):
    puzzles = assorted(12, layout)
    assert list(count_many(puzzles)) == [p.problem().count(2, engine="python") for p in puzzles]
    for puzzle, text in zip(puzzles, solve_many(map(str, puzzles), layout=layout), strict=True):
        assert solves(Sudoku(text, layout=layout), puzzle) if text else not puzzle.count(1)
    assert pickle.loads(pickle.dumps(puzzles)) == puzzles
    assert eval(repr(puzzles[0])) == puzzles[0]


def test_ways_to_write_a_sudoku():
    sudoku = Sudoku(PUZZLE)
    assert {Sudoku(PUZZLE.replace(".", blank)) for blank in "0*_-Xx"} == {sudoku}
    assert Sudoku("\n".join(" ".join(map(str, row)) for row in sudoku.rows)) == sudoku
    assert (
        Sudoku(np.array(sudoku.rows))
        == Sudoku([[d or None for d in r] for r in sudoku.rows])
        == sudoku
    )
    assert (sudoku.clues, repr(sudoku)) == (30, f"Sudoku({PUZZLE!r})")
    assert Sudoku("0f" + "." * 254).cells[:3] == bytes([1, 16, 0])
    assert Sudoku("g" + "0" * 255).cells[:2] == bytes([16, 0])
    assert Sudoku("AP" + "." * 254).cells[:2] == bytes([1, 16])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (PUZZLE[1:], "80 cells, not 81"),
        ("53q" + PUZZLE[3:], "'q' at cell 3"),
        ("é" + PUZZLE[1:], "'é' at cell 1"),
        ("5" + "." * 15, "'5' at cell 1"),
        ([[0] * 9] * 8 + [[0] * 8], "row 9 has 8 cells"),
        ([[10] * 9] * 9, "r1c1 is 10"),
        ([1.5] * 81, "rows of integers"),
    ],
)
def test_bad_sudokus(cells, message):
    with pytest.raises(InputError, match=message):
        Sudoku(cells)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": 3}, "from 4 to 25"),
        ({"size": 26}, "from 4 to 25"),
        ({"size": 7}, "give it regions"),
        ({"size": 9, "box": (2, 3)}, "do not fit"),
        ({"box": 3}, "height, width"),
        ({"box": (2, 3), "regions": JIGSAW}, "not both"),
        ({"symbols": "1123"}, "4 different"),
        ({"symbols": "<&>="}, "letters or digits"),
        ({"regions": JIGSAW[1:]}, "35 cells"),
        ({"regions": "B" + JIGSAW[1:]}, "region at r1c1 has 7 cells"),
        ({"regions": [[1], [2]]}, "flat list"),
    ],
)
def test_bad_layouts(arguments, message):
    with pytest.raises(InputError, match=message):
        Layout(**arguments)


def test_bulk_is_lazy_ordered_and_tidy():
    threads = threading.active_count()
    results = solve_many(itertools.cycle([PUZZLE + "\n", CLASH]), workers=3)
    assert list(itertools.islice(results, 20_000)) == [SOLUTION, None] * 10_000
    del results
    assert threading.active_count() == threads
    assert list(solve_many([Sudoku(PUZZLE), PUZZLE])) == [Sudoku(SOLUTION), SOLUTION]
    assert list(solve_many([])) == []


@pytest.mark.parametrize("workers", [1, 2])
def test_malformed_puzzles_in_bulk(workers):
    puzzles = [PUZZLE] * 100 + [PUZZLE[1:], PUZZLE + ".", None, PUZZLE]
    assert list(count_many(puzzles, errors="none", workers=workers)) == [1] * 100 + [None] * 3 + [1]
    results = solve_many(puzzles, workers=workers)
    assert list(itertools.islice(results, 100)) == [SOLUTION] * 100
    with pytest.raises(InputError, match="puzzle 100: 80 cells"):
        next(results)
    pytest.raises(InputError, solve_many, PUZZLE)
    pytest.raises(InputError, solve_many, [], errors="ignore")
    pytest.raises(InputError, solve_many, [], layout=9)


def test_bulk_times_out():
    with pytest.raises(SearchTimeout):
        list(count_many(["." * 81] * 9, limit=None, timeout=0.1))


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, float])
@pytest.mark.parametrize("shape", [(-1, 81), (-1, 9, 9)])
def test_arrays(dtype, shape):
    puzzles = np.array([Sudoku(text).rows for text in (PUZZLE, CLASH)] * 3000, dtype).reshape(shape)
    solved = solve_array(np.asfortranarray(puzzles))
    assert (solved.shape, solved.dtype) == (puzzles.shape, puzzles.dtype)
    assert (solved[::2].reshape(-1, 81) == list(Sudoku(SOLUTION).cells)).all()
    assert not solved[1::2].any()


@pytest.mark.parametrize("value", [10, -1, 256, 0.5, np.nan, "1"])
def test_bad_arrays(value):
    pytest.raises(InputError, solve_array, np.full((2, 81), value))
    pytest.raises(InputError, solve_array, np.zeros((9, 9)))


def test_a_sudokus_searches_take_the_shared_keywords():
    empty, reports = Sudoku("." * 16), []
    assert empty.count(1000, workers=2, progress=reports.append) == 288 == reports[-1].solutions
    assert len(set(empty.solutions(workers=2))) == 288
    assert pytest.raises(SearchTimeout, Sudoku("." * 81).count, 10**30, timeout=0.05).value.partial


def test_decode_keeps_the_clues():
    assert str(Sudoku("1" + "." * 15).decode([(0, 0, 2), (0, 1, 3)])) == "13" + "." * 14


def test_wrong_arguments_are_named():
    pytest.raises(InputError, Sudoku, [[0] * 9] * 7).match("7 rows, not 9")
    pytest.raises(InputError, Sudoku, PUZZLE, layout=0).match("must be a Layout")


def test_a_layout_is_a_frozen_value():
    layout = Layout(size=6, diagonal=True)
    assert layout == pickle.loads(pickle.dumps(layout)) == eval(repr(layout)) != Layout(size=6)
    assert len({layout, Layout(box=(2, 3), diagonal=True)}) == 1
    pytest.raises(AttributeError, setattr, layout, "size", 4)
    pytest.raises(AttributeError, delattr, layout, "size")


@pytest.mark.parametrize(
    "sudoku",
    [
        Sudoku("1" + "." * 15),
        Sudoku("1" + "." * 15, candidates=[[None, {2, 3}, None, None], *[[None] * 4] * 3]),
        Sudoku("12..3...........", layout=Layout(size=4, cages=[(5, [(3, 2), (3, 3)])])),
        Sudoku("." * 12 + PUZZLE[12:]),
        Sudoku(SOLUTION),
    ],
)
def test_true_candidates_are_the_digits_of_the_solutions(sudoku):
    digits = [set(cell) for cell in zip(*(s.cells for s in sudoku.solutions()), strict=True)]
    possible = sudoku.possible()
    assert [cell for row in possible.candidates for cell in row] == digits
    assert possible.cells == sudoku.cells


def test_an_unsolvable_sudoku_has_no_true_candidates():
    assert Sudoku("11" + "." * 14).possible(engine="python") is None
