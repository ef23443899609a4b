"""Each algorithm of `cheapest`, what it shows on the way, and costs of every magnitude."""

import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product

import pytest
import scipy.optimize
from models import brute_force, dominoes, forced, queens, random_problem

from dlx_sudoku import InputError, Problem, SearchTimeout
from dlx_sudoku.runtime.engine import new_search, target_for
from dlx_sudoku.search.algorithms.checking import is_solution
from dlx_sudoku.search.algorithms.learning.ceiling import lattice_of
from dlx_sudoku.search.costs import in_small_units


def small_problem(seed):
    problem = random_problem(random.Random(seed), most_options=9, weighted=seed % 3 > 0)
    return problem.given(include=[0] * (seed % 5 == 0), exclude=[1] * (seed % 7 == 0))


def check_exact(problem, algorithms, k, **more):
    """The algorithms give the k least costs, and never report a bound above the least."""
    totals, reports = sorted(map(problem.cost, problem.solutions())), []
    narrowed = forced(problem, *algorithms) if algorithms else problem
    found = narrowed.cheapest(k, progress=reports.append, timeout=60, **more)
    assert list(map(problem.cost, found)) == totals[:k]
    assert len(set(found)) == len(found)
    assert all(report.bound <= totals[0] for report in reports if totals)
    assert reports[-1].bound == reports[-1].cost == min(totals, default=None)


@pytest.mark.parametrize("algorithms", [(), ("finding", "learning")], ids=str)
def test_weighted_problems_match_brute_force(engine, algorithms):
    for seed, k in product(range(15 if engine == "python" else 50), (1, 3, 40)):
        check_exact(small_problem(seed), algorithms, k, workers=1 + seed % 2)


def test_highs_is_exact_with_given_options_and_costs_that_it_must_round():
    costs = [random.Random(k).random() - 0.3 for k in range(36)]
    check_exact(queens(6, costs=costs).given(exclude=[1]), ["mip"], 2)


@pytest.mark.parametrize("algorithm", ["local_search", "neighborhoods"])
def test_heuristics_alone_go_from_the_dearest_solution_to_the_cheapest(algorithm):
    for seed in range(30):
        problem = random_problem(random.Random(seed), most_options=9, weighted=seed % 2)
        costs = [random.Random(seed * 20 + k).randint(-9, 9) for k in problem.options]
        rules = {name: getattr(problem, name) for name in ("primary", "secondary", "bounds")}
        problem = Problem(problem.options, **rules, weights=problem.weights, costs=costs)
        if solutions := sorted(problem.solutions(), key=problem.cost):
            least = problem.cost(solutions[0])
            assert problem.cost(best_of(problem, algorithm, solutions[-1], least)) == least


def best_of(problem, algorithm, start, enough):
    """What a heuristic has when it first reports a cost that is low enough."""

    def stop(progress):
        assert progress.bound <= enough
        if progress.cost <= enough:
            raise SearchTimeout("enough")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(SearchTimeout) as caught:
        patch.setattr("dlx_sudoku.runtime.job.ROUND_SECONDS", 0.001)
        forced(problem, algorithm).cheapest(start=start, progress=stop, timeout=10, engine="native")
    problem.verify(caught.value.partial[0])
    return caught.value.partial[0]


def test_the_exact_check_agrees_with_brute_force():
    for seed in range(25):
        problem = random_problem(random.Random(seed), most_options=7, weighted=seed % 2)
        narrowed, options = (
            problem.given(include=[0] * (seed % 3 == 0)),
            range(len(problem.options)),
        )
        subsets = (subset for size in range(8) for subset in combinations(options, size))
        passed = [s for s in subsets if is_solution(problem._naming.matrix, narrowed._given, s)]
        assert sorted(passed) == [s for s in brute_force(problem) if seed % 3 or 0 in s]


def test_the_gaps_of_a_packing_come_in_multiples_of_a_piece():
    trominoes = [[k, k + 1, k + 2] for k in range(8)]
    problem = Problem(trominoes + [[k] for k in range(10)])
    assert lattice_of(problem._naming.matrix, [0] * 8 + [1] * 10) == (10, 3)


def test_interchangeable_colors_do_not_slow_down_the_proof():
    """A clique of 11 needs 11 of the 14 colors. Learning alone would try every renaming."""
    options = [
        {v: None, ("used", c): 1, ("clique", c): None} for v, c in product(range(11), range(14))
    ]
    options += [{~c: None, ("used", c): used} for c, used in product(range(14), (0, 1))]
    secondary = list(product(["used", "clique"], range(14)))
    problem = Problem(options, secondary=secondary, costs=[0] * 154 + [0, 1] * 14)
    alone = forced(problem, "finding", "learning", "symmetry")
    assert problem.cost(alone.cheapest(timeout=60, engine="native")[0]) == 11


def priced_queens(n):
    return queens(n, costs=[1000 + random.Random(k).randrange(1000) for k in range(n * n)])


def test_a_timeout_and_the_reports_say_how_good_the_best_is():
    problem, reports = priced_queens(50), []
    with pytest.raises(SearchTimeout) as caught:
        problem.cheapest(timeout=0.3, progress=reports.append, engine="native")
    assert 50_000 < caught.value.bound < problem.cost(caught.value.partial[0])
    assert all(report.cost == problem.cost(report.best) for report in reports if report.best)
    assert [report.bound for report in reports] == sorted(report.bound for report in reports)


def test_a_gap_ends_a_search_that_has_no_proof_in_sight():
    problem, reports = priced_queens(50), []
    (best,) = problem.cheapest(gap=0.1, timeout=60, progress=reports.append, engine="native")
    assert reports[-1].bound < problem.cost(best) <= 1.1 * reports[-1].bound


def test_the_start_is_checked_and_is_the_first_partial_answer():
    problem = priced_queens(30)
    start = problem.first()
    with pytest.raises(SearchTimeout) as caught:
        problem.cheapest(start=reversed(start), timeout=0)
    assert problem.cost(caught.value.partial[0]) <= problem.cost(start)
    with pytest.raises(InputError, match="is covered by no option"):
        problem.cheapest(start=start[1:])


@pytest.mark.parametrize("gap", [-0.1, "1%", None, math.nan])
def test_a_bad_gap_is_refused(gap):
    with pytest.raises(InputError, match="gap must be"):
        queens(4).cheapest(gap=gap)


def test_no_solution_is_below_the_lower_bound(engine):
    for seed in range(60):
        problem = random_problem(random.Random(seed), most_options=8, weighted=True)
        costs = list(map(float, problem.costs.values()))
        search = new_search(problem._naming.matrix, target_for(), costs)
        search.start((), ())
        assert search.lower_bound() <= min(
            map(problem.cost, brute_force(problem)), default=math.inf
        )


def test_no_option_of_a_cheap_enough_solution_is_called_too_costly(target):
    ruled_out = 0
    for seed in range(60):
        problem = random_problem(random.Random(seed), most_options=8, weighted=seed % 2)
        search = new_search(
            problem._naming.matrix, target_for(), [float(k) for k in range(len(problem.options))]
        )
        solutions = brute_force(problem)
        for ceiling in set(map(sum, solutions)):
            search.start((), ())
            costly = set(search.too_costly(ceiling + 0.001))
            assert all(costly.isdisjoint(s) for s in solutions if sum(s) <= ceiling), seed
            ruled_out += any(costly.intersection(s) for s in solutions)
    assert ruled_out > 20


def test_highs_is_exact_without_the_options_that_prices_rule_out():
    problem = queens(7, costs=[random.Random(k).randrange(100) for k in range(49)])
    check_exact(problem, ["mip"], 1, start=sorted(problem.solutions(), key=problem.cost)[1])


def test_the_cores_bound_is_that_of_the_linear_relaxation(target):
    # The item takes 7 at least, and so 8. The cheapest units are in the options of weight 4 and 6.
    weights = {k: {"a": weight} for k, weight in enumerate([4, 6, 2])}
    problem = Problem([["a"]] * 3, bounds={"a": (7, 12)}, weights=weights)
    search = new_search(problem._naming.matrix, target_for(), [40.0, 120.0, 90.0])
    for _ in range(4):
        search.start((), ())
        bound = search.lower_bound()
    assert bound == pytest.approx(40 + 120 * 4 / 6)


@pytest.mark.parametrize("seed", range(40))
def test_small_units_keep_the_order_of_totals(seed):
    rng = random.Random(seed)
    tiers = rng.sample([1, 7, 10**3, 10**13, 3**40, Fraction(1, 3)], rng.randint(1, 3))
    costs = [sum(rng.randint(-3, 3) * tier for tier in tiers) for _ in range(7)]
    units, widened = in_small_units(costs, 4)
    subsets = [subset for size in range(5) for subset in combinations(range(7), size)]
    by_cost, by_units = (
        sorted(subsets, key=lambda subset, terms=terms: sum(terms[k] for k in subset))
        for terms in (costs, units)
    )
    assert by_cost == by_units
    for subset in by_cost:
        cost, small = (sum(terms[k] for k in subset) for terms in (costs, units))
        assert widened(small - rng.randrange(10**6)) <= widened(small) == cost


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


def test_heuristics_improve_the_partial_answer():
    problem = queens(50, costs=[random.Random(k).randrange(1000) for k in range(2500)])

    def partial_after(solutions):
        def stop(progress):
            if progress.solutions >= solutions:
                raise SearchTimeout("enough", None)

        with pytest.raises(SearchTimeout) as caught:
            problem.cheapest(progress=stop, workers=1, timeout=20, engine="native")
        return problem.cost(caught.value.partial[0])

    assert partial_after(6) < partial_after(1)


@pytest.mark.parametrize("gap", [0.5, 2.5, 5, 10**400])
def test_a_gap_holds_though_the_first_bound_is_negative(gap):
    options = {"a": [1, 2], "b": [1, 2], "c": [1], "d": [2, 3], "e": [3], "f": [1, 3]}
    problem = Problem(options, costs=[0, 20, 5, 5, 1, -8])
    assert 1 <= problem.cost(problem.cheapest(start=["b", "e"], gap=gap)[0]) <= 1 + gap
    with pytest.raises(InputError, match="start is no solution: item 1"):
        problem.cheapest(start=[], gap=gap)
