"""cheapest, sample, estimate, possible, explain and split."""

import math
import pickle
import random
import time
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
import scipy.optimize
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from models import KNUTH, brute_force, dominoes, queens, random_problem, transversals

from dlx_sudoku import Problem, SearchTimeout


@settings(max_examples=60)
@given(st.integers(0, 2**32))
@pytest.mark.no_cover
def test_every_question_matches_brute_force(each_path, seed):
    rng = random.Random(seed)
    problem = random_problem(rng, most_options=10)
    solutions, k, samples = brute_force(problem), rng.choice([1, 2, 5]), None
    costs = sorted(sum(problem.costs[label] for label in solution) for solution in solutions)
    for path in each_path():
        best = problem.cheapest(k, workers=rng.choice([1, 2]))
        assert list(map(problem.cost, best)) == costs[:k], path
        assert len(set(best) & set(solutions)) == len(best), path
        assert problem.possible() == {label for solution in solutions for label in solution}, path
        parts = problem.split(k + 1)
        assert sorted(s for part in parts for s in part.solutions()) == solutions, path
        drawn = problem.sample(3, seed=seed)
        samples = samples or drawn
        assert drawn == samples, path
        assert len(drawn) == 3 * bool(solutions), path
        assert set(drawn) <= set(solutions), path
        assert (problem.explain() is None) == bool(solutions), path


def test_conflicts_are_irreducible(engine):
    conflicts = 0
    for seed in range(150):
        problem = random_problem(random.Random(seed), most_options=8, most_items=7)
        if conflict := problem.explain():
            conflicts += len(conflict.items) > 1
            assert conflict.minimal
            assert not brute_force(problem, demands=conflict.items)
            for item in conflict.items:
                assert repr(item) in str(conflict)
                assert brute_force(problem, demands=set(conflict.items) - {item})
    assert conflicts > 10


def test_explanations_are_sentences(engine):
    def why(*options, **more):
        return str(Problem(options, **more).explain())

    assert why(["a"], primary=["a", "b"]) == "no option covers 'b'"
    assert why(["a"], bounds={"a": 3}) == "'a' must be covered 3 times, but is in only 1 option"
    assert (
        why(["a", "b"], ["b", "c"])
        == "'a' and 'c' cannot both be covered: their options compete for 'b'"
    )
    knuth = Problem(KNUTH)
    assert str(knuth.given(include=["A", "B"]).explain()).endswith("they clash over 1 and 4")
    assert "both included and excluded" in str(knuth.given(include=["A"], exclude=["A"]).explain())
    assert "with the options given" in str(knuth.given(include=["A"]).explain())


def test_a_conflict_that_ran_out_of_time_is_marked():
    problem = dominoes(4, 4, without=[(0, 0), (3, 3)])
    conflict = problem.explain(timeout=1, progress=lambda report: time.sleep(report.seconds < 1))
    assert not conflict.minimal
    assert "time ran out" in str(conflict)


@pytest.mark.parametrize("cost", [int, float, Fraction, Decimal, np.int64, np.float32])
def test_cheapest_assignment_matches_scipy(cost):
    matrix = np.random.default_rng(1).integers(-500, 500, (25, 25))
    cells = list(product(range(25), repeat=2))
    problem = Problem(
        [[("r", r), ("c", c)] for r, c in cells], costs=[cost(int(v)) for v in matrix.flat]
    )
    assert (
        problem.cost(problem.cheapest()[0])
        == matrix[scipy.optimize.linear_sum_assignment(matrix)].sum()
    )


@pytest.mark.parametrize("seed", range(5))
def test_minimum_set_cover_matches_a_mip_solver(seed):
    matrix = np.random.default_rng(seed).random((60, 40)) < 0.12
    matrix[np.arange(60), np.arange(60) % 40] = True
    problem = Problem.from_matrix(
        matrix, bounds=dict.fromkeys(range(40), (1, None)), costs=[1] * 60
    )
    covers = scipy.optimize.LinearConstraint(matrix.T, lb=1)
    optimum = scipy.optimize.milp(np.ones(60), constraints=covers, integrality=1, bounds=(0, 1)).fun
    assert len(problem.cheapest()[0]) == round(optimum)


def test_k_cheapest_of_many(engine):
    costs = [random.Random(k).random() for k in range(36)]
    problem = Problem([[("r", r), ("c", c)] for r, c in product(range(6), repeat=2)], costs=costs)
    totals = sorted(
        math.fsum(costs[6 * r + c] for r, c in enumerate(p)) for p in permutations(range(6))
    )
    assert list(map(problem.cost, problem.cheapest(50))) == totals[:50]
    assert problem.cheapest(0) == []


@pytest.mark.parametrize("cost", [0, 1, 0.1])
def test_ties_do_not_make_cheapest_visit_every_solution(cost):
    board = dominoes(20, 20)
    assert (
        len(Problem(board.options, costs=[cost] * len(board.options)).cheapest(3, timeout=60)) == 3
    )


def test_cheapest_on_timeout_has_the_best_so_far():
    problem = queens(60, costs=[random.Random(k).randrange(1000) for k in range(3600)])
    with pytest.raises(SearchTimeout) as caught:
        problem.cheapest(2, timeout=1.5, engine="native")
    assert caught.value.partial
    for solution in caught.value.partial:
        problem.verify(solution)


@pytest.mark.parametrize("batch", [1, 6000])
def test_samples_are_uniform(batch):
    # The tree is uneven, and has solutions at inner nodes.
    board = dominoes(3, 4)
    problem = Problem(board.options, bounds=dict.fromkeys(board.primary[:9], (0, 1)))
    solutions = set(problem.solutions())
    drawn = Counter(s for seed in range(6000 // batch) for s in problem.sample(batch, seed=seed))
    assert len(solutions) > 100
    assert drawn.keys() <= solutions
    assert scipy.stats.chisquare([drawn[solution] for solution in solutions]).pvalue > 0.001


def test_samples_of_a_vast_problem():
    problem = dominoes(10, 10)
    samples = problem.sample(300, seed=1)
    assert len(set(samples)) == 300
    assert samples == problem.sample(300, seed=1, workers=1) != problem.sample(300, seed=-1)
    assert problem.sample(2) != problem.sample(2)
    for solution in samples:
        problem.verify(solution)
    assert 110 < sum(0 in solution for solution in samples) < 190  # half, by symmetry


@pytest.mark.parametrize(
    ("problem", "total"), [(queens(14), 365_596), (transversals(13), 1_030_367)]
)
@pytest.mark.no_cover
def test_estimates_are_close(problem, total):
    estimate = problem.estimate(seed=1, progress=lambda _: None)
    assert abs(estimate.solutions - total) < 4 * estimate.solutions_error < total
    assert estimate.nodes > total
    assert estimate.seconds > estimate.seconds_error > 0
    assert estimate.solutions == problem.estimate(seed=1).solutions


@pytest.mark.no_cover
def test_estimates_of_even_trees_are_exact(engine):
    estimate = Problem([k] for k in range(5) for _ in range(3)).estimate()
    assert (estimate.solutions, estimate.solutions_error, estimate.nodes) == (243, 0, 363)


def test_an_estimate_past_floats_is_infinite():
    assert Problem([k] for k in range(400) for _ in range(8)).estimate().solutions == math.inf


def test_possible_does_not_list_the_solutions():
    board = dominoes(16, 16)
    problem = Problem({**board.options, "odd one": [(0, 1), (1, 0)]})
    assert problem.possible(timeout=60) == set(board.options)


def test_parts_are_balanced_and_small():
    problem = queens(12)
    parts = problem.split(16)
    counts = [pickle.loads(pickle.dumps(part)).count() for part in parts]
    assert (len(parts), sum(counts)) == (16, 14_200)
    assert max(counts) < 3 * 14_200 / 16
    assert max(len(pickle.dumps(part)) for part in parts) < len(pickle.dumps(problem)) + 200


def test_a_huge_sample_keeps_to_its_time():
    pytest.raises(SearchTimeout, Problem([[1], [1]]).sample, 10**10, timeout=0.05)
