"""The passes, guesses and bounds of `cheapest`, and costs of every magnitude."""

import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product

import pytest
import scipy.optimize
from models import brute_force, dominoes, queens, random_problem

from dlx_sudoku import Problem, SearchTimeout
from dlx_sudoku.search.engine import new_search, target_for
from dlx_sudoku.search.questions import cheapest, neighborhoods
from dlx_sudoku.search.questions.costs import in_small_units


@pytest.mark.parametrize("hurried", [False, True])
@pytest.mark.no_cover
def test_weighted_problems_match_brute_force(engine, monkeypatch, hurried):
    if hurried:  # so that tiny problems get guesses too
        monkeypatch.setattr(cheapest, "TURN_BRANCHES", 0)
        monkeypatch.setattr(neighborhoods, "GUESS_BRANCHES", 1)
    for seed in range(50):
        rng = random.Random(seed)
        problem = random_problem(rng, most_options=9, weighted=seed % 3 > 0)
        problem = problem.given(include=[0] * (seed % 5 == 0), exclude=[1] * (seed % 7 == 0))
        totals = sorted(map(problem.cost, problem.solutions()))
        for k in (1, 3, 40):
            found = problem.cheapest(k, workers=1 + seed % 2)
            assert list(map(problem.cost, found)) == totals[:k], seed
            assert len(set(found)) == len(found)


def test_no_solution_is_below_the_lower_bound(engine):
    for seed in range(60):
        problem = random_problem(random.Random(seed), most_options=8, weighted=True)
        costs = list(map(float, problem.costs.values()))
        search = new_search(problem._model.matrix, target_for(), costs)
        search.start((), ())
        assert search.lower_bound() <= min(
            map(problem.cost, brute_force(problem)), default=math.inf
        )


def test_the_cores_bound_is_that_of_the_linear_relaxation(target):
    # The item takes 7 at least, and so 8. The cheapest units are in the options of weight 4 and 6.
    weights = {k: {"a": weight} for k, weight in enumerate([4, 6, 2])}
    problem = Problem([["a"]] * 3, bounds={"a": (7, 12)}, weights=weights)
    search = new_search(problem._model.matrix, target_for(), [40.0, 120.0, 90.0])
    for _ in range(4):
        search.start((), ())
        bound = search.lower_bound()
    assert bound == pytest.approx(40 + 120 * 4 / 6)


@pytest.mark.parametrize("seed", range(40))
def test_small_units_keep_the_order_of_totals(seed):
    rng = random.Random(seed)
    tiers = rng.sample([1, 7, 10**3, 10**13, 3**40, Fraction(1, 3)], rng.randint(1, 3))
    costs = [sum(rng.randint(-3, 3) * tier for tier in tiers) for _ in range(7)]
    units = in_small_units(costs, 4)
    subsets = [subset for size in range(5) for subset in combinations(range(7), size)]
    by_cost, by_units = (
        sorted(subsets, key=lambda subset, terms=terms: sum(terms[k] for k in subset))
        for terms in (costs, units)
    )
    assert by_cost == by_units


@pytest.mark.parametrize("offset", [10**13, -(10**30), 1e13, Decimal("1e15"), Fraction(10**20, 3)])
def test_a_large_cost_plus_a_little(offset):
    table = [[random.Random(30 * r + c).randrange(100) for c in range(30)] for r in range(30)]
    cells = list(product(range(30), repeat=2))
    problem = Problem([[r, ~c] for r, c in cells], costs=[offset + table[r][c] for r, c in cells])
    best = sum(
        table[r][c] for r, c in zip(*scipy.optimize.linear_sum_assignment(table), strict=True)
    )
    found = problem.cheapest(timeout=30, engine="native")[0]
    assert sum(table[k // 30][k % 30] for k in found) == best


def test_costs_too_far_apart_for_floats(engine):
    costs = [1e99 / 3, 3e-300, 0.7e50, 1e-300, Fraction(1, 7), 1.1]
    problem = Problem([["a"]] * 6, costs=costs)
    assert problem.cheapest(6) == [(3,), (1,), (4,), (5,), (2,), (0,)]


def test_learning_and_proofs_settle_whether_there_is_any_solution():
    def priced(problem):
        return Problem(problem.options, primary=problem.primary, costs=range(len(problem.options)))

    assert priced(dominoes(12, 12, without=[(0, 0), (11, 11)])).cheapest(timeout=30) == []
    bars = [[(r, c + k) for k in range(4)] for r in range(14) for c in range(11)]
    assert priced(Problem(bars + [[cell[::-1] for cell in bar] for bar in bars])).cheapest() == []


def test_guesses_improve_the_partial_answer():
    problem = queens(50, costs=[random.Random(k).randrange(1000) for k in range(2500)])

    def partial_after(solutions):
        def stop(progress):
            if progress.solutions >= solutions:
                raise SearchTimeout("enough", None)

        with pytest.raises(SearchTimeout) as caught:
            problem.cheapest(progress=stop, workers=1, timeout=20, engine="native")
        return problem.cost(caught.value.partial[0])

    assert partial_after(6) < partial_after(1)
