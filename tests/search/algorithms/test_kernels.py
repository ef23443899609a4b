"""Every path of every target, against brute force, the Python engine and published counts."""

import math
import random
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from models import brute_force, dominoes, partitions, queens, random_problem, transversals

from dlx_sudoku import Problem, Tiling
from dlx_sudoku.runtime.engine import new_search, target_for
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.open_paths import units_of


def test_the_compiled_core_is_in_use(use):
    use("")
    assert target_for() is not None


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.booleans())
@pytest.mark.no_cover
def test_small_problems_match_brute_force(each_path, seed, weighted):
    problem = random_problem(random.Random(seed), weighted=weighted)
    expected, order = brute_force(problem), None
    for path in each_path():
        found = list(problem.solutions())
        order = order or found
        assert sorted(found) == expected, path
        assert found == order, path
        assert problem.count() == problem.count(memo=False) == len(expected), path


def planted(rng, items, options, longest):
    """Several random partitions of the items, and random options besides."""
    rows = []
    while len(rows) < options:
        order = rng.sample(range(items), items)
        while order:
            size = rng.randint(max(1, longest - 1), longest)
            rows.append(dict.fromkeys(order[:size]))
            order = order[size:]
            if rng.random() < 0.2:
                rows[-1][f"s{rng.randrange(40)}"] = rng.choice([None, 1, 1, 1, 2])
    return rows, [f"s{k}" for k in range(40)]


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize(
    ("items", "options", "longest"),
    [(20, 50, 3), (30, 110, 4), (40, 300, 10), (60, 60, 4), (60, 200, 9), (90, 120, 6),
     (120, 50, 9), (120, 150, 12), (180, 120, 12), (250, 60, 20), (250, 200, 30), (300, 150, 25)],
)  # fmt: skip
@pytest.mark.no_cover
def test_every_kernel_width_matches_dancing_links(each_path, items, options, longest, bounded):
    rng = random.Random(items * options)
    rows, secondary = planted(rng, items, options, longest)
    bounds = {k: rng.choice([(0, 1), (1, 2), (0, 2)]) for k in range(3 * bounded)}
    problem = Problem(rows, primary=range(items), secondary=secondary, bounds=bounds)
    expected = None
    for path in each_path():
        found = list(problem.solutions())
        expected = found if expected is None else expected
        assert found == expected, path
        if path != "python":
            assert problem.count(workers=1) == problem.count(memo=False, workers=3) == len(found)
    assert expected


@pytest.mark.no_cover
def test_items_too_long_for_the_kernels_bytes(each_path):
    problem = Problem([["a"]] * 2 + [["b"]] * 270 + [["a", "b"]])
    only_long = Problem([["a"]] * 260 + [["b"]] * 270)
    many = Problem([["a"]] * 103, bounds={"a": (102, 103)})
    for path in each_path():
        assert problem.count(memo=False) == 2 * 270 + 1, path
        assert list(problem.solutions(2)) == [(0, 2), (0, 3)], path
        assert list(only_long.solutions(2)) == [(0, 260), (0, 261)], path
        assert many.count() == 104, path


def latin_squares(n):
    triples = product(range(n), repeat=3)
    return Problem([("p", r, c), ("r", r, v), ("c", c, v)] for r, c, v in triples)


def dominating_queens():
    board = list(product(range(8), repeat=2))
    options = [
        ["Q", *((y, x) for y, x in board if y == r or x == c or abs(y - r) == abs(x - c))]
        for r, c in board
    ]
    return Problem(options, bounds={"Q": 5} | dict.fromkeys(board, (1, None)))


def colorings():
    """Of a 12-cycle, with three colors."""
    pairs = [(a, b) for a, b in product(range(3), repeat=2) if a != b]
    options = [{("edge", k): None, k: a, (k + 1) % 12: b} for k in range(12) for a, b in pairs]
    return Problem(options, secondary=range(12))


@pytest.mark.parametrize(
    ("build", "total"),
    [
        (lambda: queens(12), 14_200),  # OEIS A000170
        (lambda: partitions(11, range(1, 12)), 678_570),  # A000110
        (lambda: partitions(14, [2]), 135_135),  # A001147
        (lambda: transversals(11), 37_851),  # A006717
        (lambda: latin_squares(5), 161_280),  # A002860
        (lambda: dominoes(6, 8), 167_089),  # A099390
        (lambda: Tiling("4x15", "pentominoes").problem(), 4 * 368),
        (lambda: Problem(combinations(t, 2) for t in combinations(range(9), 3)), 840),  # A001201
        (dominating_queens, 4_860),  # A002564
        (colorings, 2**12 + 2),
    ],
)
@pytest.mark.no_cover
def test_published_counts(target, build, total):
    problem = build()
    for workers, memo in product([1, 2, 5], [False, True]):
        assert problem.count(workers=workers, memo=memo) == total
    if total < 200_000:
        assert len(set(problem.solutions(workers=3))) == total


def test_the_memo_is_exact_past_64_bits_and_under_any_cap(target):
    assert dominoes(12, 12).count() == 53_060_477_521_960_000
    assert dominoes(14, 14).count(workers=3) == 112_202_208_776_036_178_000_000
    assert Problem([k] for k in range(500) for _ in range(3)).count() == 3**500
    assert dominoes(12, 12).count(2**70) == 53_060_477_521_960_000
    assert dominoes(14, 14).count(2**70) == 2**70
    for cap in (1, 3000, 50_000):
        assert dominoes(8, 6).count(memo_bytes=cap) == 167_089


def test_a_count_tells_bounds_apart(target):
    subsets = Problem([["a"]] * 90, bounds={"a": (40, 45)})
    assert subsets.count() == sum(math.comb(90, k) for k in range(40, 46))


@pytest.mark.parametrize("seed", range(40))
def test_what_is_shared_and_what_is_left_add_up(each_path, seed):
    rng = random.Random(seed)
    problem = random_problem(rng, most_options=15, most_items=6, longest=2, weighted=seed % 2)
    matrix, total = problem._naming.matrix, None
    for path in each_path():
        total = problem.count(workers=1) if total is None else total
        search, parts, found = new_search(matrix, target_for()), [([], [], 1.0)], 0
        while parts:
            search.start(*parts.pop()[:2])
            for _ in range(3):
                found += search.count(1, rng.choice([1, 2, 30]))
                parts += search.share() if rng.random() < 0.5 else []
            if rng.random() < 0.5:
                parts += units_of(search.rest())
            else:
                found += search.count(100, NO_LIMIT)
                assert search.done
        assert found == total, path
