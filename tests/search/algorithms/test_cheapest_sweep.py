"""The sweep with costs, and the sweep that decides whether there is a solution."""

import random
from fractions import Fraction
from itertools import product

import pytest
from conftest import TARGETS
from models import brute_force, dominoes, forced, queens, random_problem

from dlx_sudoku import Problem, SearchTimeout, Tiling
from dlx_sudoku.runtime import job as jobs
from dlx_sudoku.search import components
from dlx_sudoku.search.algorithms.sweep import cheapest, passes, plan


@pytest.fixture(params=[("python", 1), (TARGETS[-1], 1), (TARGETS[-1], 3)], ids=str)
def workers(request, use, monkeypatch):
    """Each engine and number of threads. The sweep has no kernels, so one target stands for all."""
    use(request.param[0])
    monkeypatch.setattr(passes, "SHARED_FROM", 4)
    monkeypatch.setattr(components, "TINY_COMPONENT", 1)
    return request.param[1]


def random_models(count):
    for seed in range(count):
        rng = random.Random(seed)
        problem = random_problem(rng, 10, rng.choice([3, 5, 8]), weighted=seed % 3 == 0)
        if seed % 5 == 0:  # These costs have no small common unit, so the sweep must round them.
            costs = [Fraction(rng.randint(-2, 2), rng.choice([1, 3**50, 7**30, 2**70 + 1]))]
            problem = with_costs(
                problem, [rng.choice([*costs, 1, 5**-0.5]) for _ in problem.options]
            )
        solutions = brute_force(problem)
        if seed % 4 == 0:
            wanted, barred = rng.sample(list(problem.options), 2)
            problem = problem.given(include=[wanted], exclude=[barred])
            solutions = [s for s in solutions if wanted in s and barred not in s]
        yield rng, problem, solutions


def with_costs(problem, costs):
    keys = "primary", "secondary", "bounds", "weights"
    costs = dict(zip(problem.options, map(Fraction, costs), strict=True))
    return Problem(problem.options, **{key: getattr(problem, key) for key in keys}, costs=costs)


def guards(*boards):
    """The fewest guards such that each cell has one on it or beside it: the domination number."""
    cells = {(k, r, c) for k, (h, w) in enumerate(boards) for r, c in product(range(h), range(w))}
    steps = (0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)
    options = [sorted(cells & {(k, r + a, c + b) for a, b in steps}) for k, r, c in sorted(cells)]
    return Problem(options, bounds=dict.fromkeys(cells, (1, None)), costs=[1] * len(cells))


@pytest.mark.parametrize("first_width", [1, 1024])
def test_the_cheapest_solutions_match_brute_force(workers, monkeypatch, first_width):
    monkeypatch.setattr(cheapest, "FIRST_WIDTH", first_width)
    monkeypatch.setattr(cheapest, "WIDENING", 2)
    for rng, problem, solutions in random_models(60):
        k = rng.choice([1, 1, 2, 5, 1000])
        found = forced(problem, "sweep").cheapest(k, workers=workers)
        assert len(set(found) & set(solutions)) == len(found)
        assert list(map(problem.cost, found)) == sorted(map(problem.cost, solutions))[:k]


def test_deciding_matches_brute_force(workers):
    for _, problem, solutions in random_models(60):
        assert forced(problem, "sweep").first(workers=workers) in (solutions or [None])


@pytest.mark.parametrize(("side", "least"), [(7, 12), (10, 24), (11, 29)])
def test_published_domination_numbers(side, least):
    """OEIS A104519."""
    problem = forced(guards((side, side)), "sweep")
    assert problem.cost(*problem.cheapest()) == least


@pytest.mark.parametrize("memory", [10**9, 100_000])
def test_many_solutions_of_a_board_whose_layers_may_have_to_be_made_again(monkeypatch, memory):
    monkeypatch.setattr(cheapest, "FIRST_WIDTH", 16)
    monkeypatch.setattr(plan, "LEAST_GAIN", -1)  # The sweep also starts over with other plans.
    monkeypatch.setattr(plan, "STATES_PER_ROUND", 0.2)
    rng, board = random.Random(1), dominoes(8, 14)
    problem = with_costs(board, [rng.randint(-9, 9) for _ in board.options])
    totals = problem.count_by({label: int(cost) for label, cost in problem.costs.items()})
    expected = [total for total, count in totals.items() for _ in range(min(count, 20))][:20]
    found = forced(problem, "sweep", memory=memory).cheapest(20)
    assert (len(set(found)), list(map(problem.cost, found))) == (20, expected)


def test_components_are_solved_by_whichever_algorithm_suits_each():
    rng, wide, narrow = random.Random(1), queens(16), guards((10, 10), (7, 7))
    wide = with_costs(wide, [rng.randrange(9) for _ in wide.options])
    both = Problem(
        [*wide.options.values(), *narrow.options.values()],
        secondary=wide.secondary,
        bounds=narrow.bounds,
        costs=[*wide.costs.values(), *narrow.costs.values()],
    )
    assert both.cost(*both.cheapest(timeout=60)) == wide.cost(*wide.cheapest()) + 24 + 12


def test_a_timeout_has_the_beams_solution_and_a_valid_bound(monkeypatch):
    def stop(progress):
        if progress.best:
            raise SearchTimeout("stopped")
        reports.append(progress)

    monkeypatch.setattr(jobs, "ROUND_SECONDS", 0)
    reports, problem = [], forced(guards((4, 4), (16, 16)), "sweep")
    with pytest.raises(SearchTimeout) as caught:
        problem.cheapest(progress=stop)
    problem.verify(*caught.value.partial)
    assert 4 + 50 < caught.value.bound <= 4 + 60 <= problem.cost(*caught.value.partial)


def test_a_problem_that_outgrows_the_memory_is_left_to_the_others():
    problem = forced(guards((7, 7)), "sweep", "backtracking", memory=1000)
    assert problem.cost(*problem.cheapest()) == 12


def test_more_solutions_than_the_memory_holds_are_left_to_the_others():
    problem = with_costs(dominoes(4, 4), [2**k for k in range(24)])
    assert forced(problem, "sweep", memory=10_000).cheapest() == problem.cheapest()
    assert len(forced(problem, "sweep", memory=10_000).cheapest(36)) < 36
    assert len(forced(problem, "sweep", "backtracking", memory=10_000).cheapest(36)) == 36


def test_first_and_explain_where_a_narrow_problem_has_no_solution():
    """T-tetrominoes tile a rectangle only if both sides are multiples of 4 (Walkup, 1965)."""
    assert forced(Tiling("12x30", ["###/.#."], copies=(0, None)).problem(), "sweep").first() is None
    board = forced(dominoes(4, 6, without=[(0, 0), (3, 5)]), "sweep")
    assert board.explain().minimal
