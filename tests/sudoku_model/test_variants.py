"""Variants, against rules that are written out here without the library's constraints."""

import json
import pickle
import random
from functools import cache
from itertools import combinations, permutations, product
from pathlib import Path

import pytest
from models import PUZZLE, SOLUTION

from dlx_sudoku import (
    InputError,
    Layout,
    Sudoku,
    count_many,
    generate_grids,
    generate_puzzles,
)
from dlx_sudoku.modeling.value_sets import count_value_sets, value_sets
from dlx_sudoku.sudoku_model.layout import arguments_of, is_classic
from dlx_sudoku.sudoku_model.transforms.transforms import Transforms
from dlx_sudoku.sudoku_tools.generating import grids

FOURS = list(Sudoku("." * 16).solutions())
CENTERS = list(product((1, 4, 7), repeat=2))


@cache
def distinct_sets(layout):
    n = layout.size
    places = list(product(range(n), repeat=2))
    sets = [
        [(r, c) for r, c in places if line == (r, c)[axis]] for line in range(n) for axis in (0, 1)
    ]
    height, width = layout.box or (n, n)
    regions = layout.regions or [(r // height, c // width) for r, c in places]
    sets += [[p for p, name in zip(places, regions, strict=True) if name == k] for k in {*regions}]
    sets += [[(k, k) for k in range(n)], [(k, n - 1 - k) for k in range(n)]] * layout.diagonal
    if layout.windoku:
        side, corners = {4: (2, [1]), 9: (3, [1, 5])}[n]
        corners = product(corners, repeat=2)
        sets += [list(product(range(r, r + side), range(c, c + side))) for r, c in corners]
    moves = [{1, 2}] * layout.anti_knight + [{1}] * layout.anti_king
    pairs = combinations(places, 2) if moves else []
    sets += [(a, b) for a, b in pairs if {abs(a[0] - b[0]), abs(a[1] - b[1])} in moves]
    return [*layout.groups, *(cells for _, cells in layout.cages), *reversed(sets)]


def meets_rules(grid):
    layout, rows, sets = grid.layout, grid.rows, distinct_sets(grid.layout)
    return all(len({rows[r][c] for r, c in cells} - {0}) == len(cells) for cells in sets) and all(
        sum(rows[r][c] for r, c in cells) == total for total, cells in layout.cages
    )


def random_four(rng):
    places = rng.sample(list(product(range(4), repeat=2)), 16)
    flags = {
        name: rng.random() < 0.2 for name in ("diagonal", "windoku", "anti_knight", "anti_king")
    }
    cages = [(rng.randint(3, 7), places[:2]), (rng.randint(6, 9), places[2:5])]
    groups = [rng.sample(places, rng.randint(2, 4))]
    return Layout(
        size=4, **flags, cages=cages[: rng.randint(0, 2)], groups=groups[: rng.randint(0, 1)]
    )


@pytest.mark.no_cover
def test_small_layouts_have_the_grids_that_meet_their_rules():
    rng, counts = random.Random(1), set()
    for _ in range(16):
        layout = random_four(rng)
        wanted = {
            grid for grid in (Sudoku(g.cells, layout=layout) for g in FOURS) if meets_rules(grid)
        }
        empty = Sudoku("." * 16, layout=layout)
        counts.add(len(wanted))
        assert set(empty.solutions()) == set(generate_grids(len(wanted), layout=layout)) == wanted
        assert empty.count() == empty.count(engine="python") == len(wanted)
        assert {empty.decode(labels) for labels in empty.problem().solutions()} == wanted
        assert empty.solve() in (wanted or [None])
        with pytest.raises(InputError, match=f"only {len(wanted)} grid"):
            generate_grids(len(wanted) + 1, layout=layout)
        twos = {grid for grid in wanted if grid.cells[0] == 2}
        assert set(generate_grids(len(twos), layout=layout, first_digit=2)) == twos
        assert {grid.shuffled(seed=1) for grid in wanted} == wanted
    assert 0 in counts
    assert len(counts) > 5


@pytest.mark.parametrize(
    "rules",
    [
        {"windoku": True},
        {"anti_knight": True},
        {"anti_king": True, "diagonal": True},
        {"groups": [CENTERS, [(0, 8), (5, 0)]]},
        {"cages": [(4, [(0, 0), (0, 1)]), (22, [(4, 4), (5, 5), (8, 0)])]},
        {"size": 6, "anti_knight": True},
    ],
)
def test_variants_are_generated_with_one_solution(rules):
    layout = Layout(**rules)
    assert not is_classic(layout)
    made = set(generate_grids(6, seed=1, layout=layout, copies=Transforms(layout).count))
    assert len(made) == 6
    assert all(map(meets_rules, made))
    (puzzle,) = generate_puzzles(
        1, seed=1, layout=layout, clues=(layout.area // 4, layout.area // 3)
    )
    assert puzzle.problem().count(2) == 1
    assert meets_rules(puzzle.solve())
    assert meets_rules(puzzle.shuffled(seed=2).solve())
    assert layout == eval(repr(layout)) == pickle.loads(pickle.dumps(layout))
    assert layout == Layout(**json.loads(json.dumps(arguments_of(layout))))


@pytest.mark.parametrize("size", [6, 8, 9, 12])
def test_lemmas_lose_no_grid(size):
    """The plain model, which `problem` gives, has no lemmas."""
    layout = Layout(size=size, windoku=True, cages=[(size + 1, [(0, 0), (0, 1)])])
    empty = Sudoku([0] * layout.area, layout=layout)
    for seed in range(2):
        grid = empty.decode(empty.problem().first(seed=seed))
        assert grid.count() == 1
        part = Sudoku(bytes(2 * size) + grid.cells[2 * size :], layout=layout)
        assert part.count() == part.problem().count()


def test_transforms_follow_from_the_constraints():
    def count(**rules):
        return Transforms(Layout(**rules)).count

    assert count(groups=[[(0, c) for c in range(9)]]) == 10_368
    assert count(windoku=True) == count(anti_knight=True) == count(groups=[CENTERS]) == 2
    assert count(groups=[[(0, 0), (1, 5)]]) == count(cages=[(3, [(0, 1), (1, 0)])]) == 1


def test_the_lanes_do_not_ignore_a_rule():
    layouts = [Layout(groups=[[(0, 0), (1, 5)]]), Layout(cages=[(9, [(0, 0), (0, 1)])]), Layout()]
    assert list(count_many(Sudoku(SOLUTION, layout=layout) for layout in layouts)) == [0, 0, 1]


def test_units_are_the_constraints_that_hold_every_digit():
    units = Layout(windoku=True, anti_king=True, groups=[[(0, 0), (5, 5)], CENTERS]).units
    assert list(units)[27:] == [*(("window", k) for k in range(4)), ("group", 1)]
    assert units["window", 1] == (14, 15, 16, 23, 24, 25, 32, 33, 34)
    assert len(Layout(size=16, windoku=True).units) == 48 + 9


def test_digit_sets():
    for length, total in product(range(1, 8), range(30)):
        wanted = {ds for ds in combinations(range(1, 8), length) if sum(ds) == total}
        assert sorted(value_sets((*range(1, 8),), length, total)) == sorted(wanted)
        assert count_value_sets((*range(1, 8),), length, total) == len(wanted)


def test_the_order_of_cages_and_of_their_cells_does_not_matter():
    cages = [(3, [(0, 1), (0, 0)]), (5, [(1, 1)]), (17, {(8, 8), (8, 7)})]
    assert len({Layout(cages=order) for order in permutations(cages)}) == 1
    assert Layout(cages=cages).cages[0] == (3, ((0, 0), (0, 1)))


@pytest.mark.parametrize(
    ("rules", "clues", "reason"),
    [
        ({"anti_knight": True}, {(0, 2): 1, (1, 4): 1}, "both 1, in the knight's move r1c3-r2c5"),
        ({"anti_king": True}, {(2, 3): 1, (3, 2): 1}, "both 1, in the king's move r3c4-r4c3"),
        ({"windoku": True}, {(5, 5): 2, (7, 7): 2}, "r6c6 and r8c8 are both 2, in window 4"),
        ({"groups": [CENTERS]}, {(1, 1): 3, (7, 4): 3}, "both 3, in group 1"),
        ({"cages": [(3, [(1, 1), (1, 2)])]}, {(1, 2): 3}, "the cage at r2c2 cannot add up to 3"),
        ({"cages": [(1, [(0, 0)]), (1, [(0, 8)])]}, {}, "no grid can meet the rules"),
        (
            {
                "cages": [
                    (d + (k == 0), [divmod(k, 9)]) for k, d in enumerate(Sudoku(SOLUTION).cells)
                ]
            },
            {},
            "add up to 406, but the digits of a grid to 405",
        ),
    ],
)
def test_explanations(rules, clues, reason):
    rows = [[clues.get((r, c)) for c in range(9)] for r in range(9)]
    assert reason in Sudoku(rows, layout=Layout(**rules)).explain()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"cages": [(3, [(0, 0), (0, 1)]), (4, [(0, 1)])]}, "overlap at r1c2"),
        ({"cages": [(18, [(0, 0), (0, 1)])]}, "r1c1 has the total 18, which is out of reach"),
        ({"cages": [(2, [(0, 0), (0, 1)])]}, "out of reach"),
        ({"cages": [(3, [(0, 0), (0, 0)])]}, "twice"),
        ({"cages": [(3, [])]}, "has 0 cells"),
        ({"cages": [([(0, 0)], 3)]}, "total of cages.0. must be a whole number"),
        ({"cages": {3: [(0, 0)]}}, r"list of \(total, cells\) pairs"),
        ({"cages": [(3, [0, 1])]}, r"must be \(row, column\)"),
        ({"groups": [(0, 0), (1, 1)]}, r"must be \(row, column\)"),
        ({"groups": [[(0, 9)]]}, "from 0 to 8"),
        ({"groups": [[(0, -1)]]}, "at least 0"),
        ({"groups": [[divmod(k, 9) for k in range(10)]]}, "has 10 cells"),
        ({"groups": [[(0, 0)]] * 10_001}, "at most 10,000"),
        (
            {"size": 25, "cages": [(156, [(r, c) for c in range(12)]) for r in range(3)]},
            "too large",
        ),
        ({"regions": [k // 5 for k in range(25)], "windoku": True}, "no windows"),
        ({"regions": "random"}, "only puzzles can get random regions"),
        ({"diagonal": "no"}, "diagonal must be True or False"),
        ({"anti_king": [False]}, "anti_king must be True or False"),
    ],
)
def test_bad_variants(rules, message):
    with pytest.raises(InputError, match=message):
        Layout(**rules)


@pytest.mark.parametrize("size", [4, 9, 12])
def test_rules_that_no_grid_meets(size):
    # The corner must differ from all the cells of the second row, and so has no digit.
    layout = Layout(size=size, groups=[[(0, 0), (1, c)] for c in range(size)])
    with pytest.raises(InputError, match="no grid can meet the rules"):
        next(generate_puzzles(1, layout=layout, timeout=60))


@pytest.mark.parametrize("size", [9, 16])
def test_the_search_for_a_grid_is_bounded(size, monkeypatch):
    monkeypatch.setattr(grids, "FIRST_PATIENCE", 2)
    monkeypatch.setattr(grids, "MOST_PATIENCE", 10)
    with pytest.raises(InputError, match="there may be none"):
        next(generate_grids(1, layout=Layout(size=size, anti_knight=True), timeout=60))


def test_released_pickles_load():
    folder = Path(__file__).parents[1] / "data" / "pickles-1"
    sudoku, layout = (
        pickle.loads((folder / f"{n}.pickle").read_bytes()) for n in ("sudoku", "layout")
    )
    assert (sudoku, str(sudoku.solve())) == (Sudoku(PUZZLE), SOLUTION)
    assert layout == Layout(
        size=4,
        box=None,
        symbols="WXYZ",
        regions=(0, 0, 0, 1, 2, 0, 1, 1, 2, 2, 3, 1, 2, 3, 3, 3),
        diagonal=True,
    )
