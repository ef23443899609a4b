"""The local search: its solutions are right, and the core takes the same steps as Python."""

import random
from itertools import product

import pytest
from models import brute_force, forced, random_problem

from dlx_sudoku import Problem
from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.search.algorithms.local_search.walk import DECAYS_PER_RETURN, Walk


def trace(walk, steps):
    """Each cheaper solution with the steps so far, and at last the steps alone."""
    found = []
    while walk.steps < steps:
        if (solution := walk.advance(walk.steps + 200)) is not None:
            found.append((sorted(solution), walk.steps))
    return [*found, (None, walk.steps)]


def both_walks(problem, costs, include=(), exclude=(), seed=0):
    matrix = problem._naming.matrix
    arguments = include, exclude, costs, seed
    return Walk(matrix, *arguments), core.Walk(compiled(matrix), *arguments)


def test_small_problems_are_solved_alike_and_to_the_least_cost():
    for seed in range(40):
        rng = random.Random(seed)
        problem = random_problem(rng, most_options=9, weighted=seed % 2)
        costs = [rng.randint(-4, 9) for _ in problem.options]
        include, exclude = [0] * (seed % 5 == 0), [1] * (seed % 7 == 0)
        solutions = [
            list(solution)
            for solution in brute_force(problem)
            if set(include) <= set(solution) and set(exclude).isdisjoint(solution)
        ]
        python, native = both_walks(problem, costs, include, exclude, seed)
        early = trace(native, 4000)
        assert trace(python, 4000) == early, seed
        found = [solution for solution, _ in early + trace(native, 500_000) if solution is not None]
        assert all(solution in solutions for solution in found), seed
        totals = [[sum(costs[option] for option in s) for s in some] for some in (found, solutions)]
        assert min(totals[0], default=None) == min(totals[1], default=None), seed


def seating(guests, tables):
    """Pairs of friends are followers: each agrees with its guests' tables, or else costs 1."""
    options = [{("guest", g): None, ("table", t): None, g: t} for g in guests for t in tables]
    costs = [0] * len(options)
    for a, b in zip(guests, [*guests[1:], guests[0]], strict=True):
        options += [{("pair", a): None}, *({("pair", a): None, a: t, b: t} for t in tables)]
        costs += [1] + [0] * len(tables)
    bounds = {("table", t): len(guests) // len(tables) for t in tables}
    return Problem(options, secondary=guests, bounds=bounds, costs=costs), costs


def test_followers_and_adopted_solutions_go_alike():
    problem, costs = seating(range(4), range(2))
    python, native = both_walks(problem, costs)
    dearest = max(problem.solutions(), key=problem.cost)
    for walk in python, native:
        walk.adopt(dearest)
    found = trace(native, 50_000)
    assert trace(python, 50_000) == found
    assert problem.cost(found[-2][0]) == 2


@pytest.mark.no_cover
def test_decays_and_returns_to_the_best_go_alike():
    """Dominoes cannot cover three cells, so it keeps trying in vain to do without a gap."""
    problem = Problem([[0, 1], [1, 2], [0, 2], [0], [1], [2]])
    python, native = both_walks(problem, [0, 0, 0, 9, 9, 9])
    assert trace(python, 1_300_000) == trace(native, 1_300_000)
    assert python._decays >= DECAYS_PER_RETURN


def test_a_ring_of_friends_is_cut_once_for_each_table():
    problem, costs = seating(range(40), range(5))
    walk = core.Walk(compiled(problem._naming.matrix), (), (), costs, 0)
    best, _ = trace(walk, 20_000_000)[-2]
    problem.verify(best)
    assert problem.cost(best) == 5


def magic_square(n):
    options, weights = {}, {}
    for r, c, value in product(range(n), range(n), range(1, n * n + 1)):
        lines = [("row", r), ("column", c)] + ["down"] * (r == c) + ["up"] * (r + c == n - 1)
        options[r, c, value] = [(r, c), value, *lines]
        weights[r, c, value] = dict.fromkeys(lines, value)
    bounds = {line: n * (n * n + 1) // 2 for lines in weights.values() for line in lines}
    return Problem(options, bounds=bounds, weights=weights)


def test_first_fills_magic_squares_alike_on_both_engines():
    small, large = forced(magic_square(3), "local_search"), magic_square(7)
    assert small.first(engine="python") == small.first(engine="native") is not None
    large.verify(large.first(timeout=60, engine="native"))
