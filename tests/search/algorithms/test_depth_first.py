"""Depth-first search in a fixed order."""

import random
from contextlib import suppress
from itertools import product

import _dlx_sudoku as core
import pytest
from conftest import TARGETS
from models import brute_force, forced, partitions, queens, random_problem

from dlx_sudoku import Problem, SearchTimeout, Tiling
from dlx_sudoku.runtime import job as jobs
from dlx_sudoku.search.algorithms import depth_first


@pytest.fixture(autouse=True)
def compiled(use):
    """Only the core has this search, and it has no kernels."""
    use(TARGETS[-1])


@pytest.fixture
def any_problem(monkeypatch):
    """The search takes up every problem, and pauses after every few nodes."""
    monkeypatch.setattr(depth_first, "LARGE_PIECE", 0)
    monkeypatch.setattr(depth_first, "MOST_OPEN", 1)
    monkeypatch.setattr(depth_first, "QUANTUM", 3 * depth_first.NODE_STEPS)


def partridge(n, seed=None):
    side, options = n * (n + 1) // 2, []
    for k in range(1, n + 1):
        for r, c in product(range(side - k + 1), repeat=2):
            options.append([k, *product(range(r, r + k), range(c, c + k))])
    if seed is not None:
        rng = random.Random(seed)
        options = [rng.sample(option, len(option)) for option in rng.sample(options, len(options))]
    return Problem(options, bounds={k: k for k in range(1, n + 1)})


@pytest.mark.parametrize("workers", [1, 3])
def test_it_matches_brute_force(any_problem, workers):
    for seed in range(120):
        rng = random.Random(seed)
        problem = random_problem(rng, 10, rng.choice([3, 5, 8]), weighted=seed % 3 == 0)
        solutions = brute_force(problem)
        if seed % 4 == 0:
            wanted, barred = rng.sample(list(problem.options), 2)
            problem = problem.given(include=[wanted], exclude=[barred])
            solutions = [s for s in solutions if wanted in s and barred not in s]
        problem = forced(problem, "depth_first")
        assert sorted(problem.solutions(workers=workers)) == solutions
        assert problem.count(workers=workers) == len(solutions)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("problem", "total"),
    [
        (queens(7), 40),
        (partitions(8, range(1, 9)), 4140),  # An item has 128 moves here. It is a Bell number.
        (Problem([[0]] * 70, bounds={0: (1, 2)}), 70 + 70 * 69 // 2),
        (Tiling("2x35", ["##/#."], copies=(0, None), gaps=False).problem(), 0),
    ],
)
def test_known_counts(any_problem, problem, total, workers):
    assert forced(problem, "depth_first").count(workers=workers) == total


def test_what_is_left_at_any_pause_is_exact(any_problem, monkeypatch, tmp_path):
    """Each run goes on from the checkpoint of the last, by either kind of search."""

    def stop(progress):
        if progress.fraction < 1:
            raise SearchTimeout("stopped")

    monkeypatch.setattr(jobs, "ROUND_SECONDS", 0)
    pairs = [[a, b] for a in range(5) for b in range(a)]
    problem = Problem(pairs, bounds={0: 2, 1: (1, 2), 2: (0, 3), 3: 2, 4: (1, None)})
    for pauses in (1, 4, 12):
        path = tmp_path / str(pauses)
        for _ in range(pauses):
            with suppress(SearchTimeout):
                forced(problem, "depth_first").count(checkpoint=path, progress=stop, workers=1)
        assert forced(problem, "backtracking").count(checkpoint=path) == len(brute_force(problem))


@pytest.mark.parametrize("seed", [None, 1])
def test_a_shuffled_board_takes_no_more_nodes_than_row_by_row(seed):
    reports = []
    assert forced(partridge(6, seed), "depth_first").first(progress=reports.append) is None
    assert 10**5 < reports[-1].nodes < 1.5 * 10**6


def test_the_bindings_survive_any_calls():
    for seed in range(200):
        rng = random.Random(seed)
        matrix = random_problem(rng, weighted=seed % 2)._naming.matrix
        order = rng.sample(range(matrix.item_count), matrix.item_count)
        order[0] += seed % 10 == 0

        def options(rng=rng, matrix=matrix):
            return rng.choices(range(-1, matrix.option_count + 1), k=rng.randrange(3))

        with suppress(ValueError, IndexError):
            search = core.DepthFirst(core.Moves(core.Matrix(*matrix.arguments()), order))
            for _ in range(20):
                if rng.random() < 0.3:
                    search.start(options(), options())
                search.advance(rng.randrange(5), rng.randrange(3))
                search.path(True), search.open_levels(), search.give_up(rng.randint(-9, 2))
