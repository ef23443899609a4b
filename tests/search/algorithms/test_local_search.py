"""The local search: its solutions are right, and on small problems it reaches the least cost."""

import random
from itertools import product

from models import brute_force, random_problem

from dlx_sudoku import Problem
from dlx_sudoku.runtime.engine import compiled, core


def walk_of(problem, costs, include=(), exclude=(), seed=0):
    return core.Walk(compiled(problem._naming.matrix), include, exclude, costs, seed)


def trace(walk, steps):
    """Each cheaper solution that a walk meets within this many steps."""
    found = (walk.advance(until) for until in range(0, steps, 500))
    return [sorted(solution) for solution in found if solution is not None]


def test_small_problems_are_solved_to_the_least_cost():
    for seed in range(80):
        rng = random.Random(seed)
        problem = random_problem(rng, most_options=9, weighted=seed % 2)
        costs = [rng.randint(-4, 9) for _ in problem.options]
        include, exclude = [0] * (seed % 5 == 0), [1] * (seed % 7 == 0)
        solutions = [
            list(solution)
            for solution in brute_force(problem)
            if set(include) <= set(solution) and set(exclude).isdisjoint(solution)
        ]
        found = trace(walk_of(problem, costs, include, exclude, seed), 500_000)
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


def test_it_goes_on_from_an_adopted_solution():
    problem, costs = seating(range(4), range(2))
    cheapest, *_, dearest = sorted(problem.solutions(), key=problem.cost)
    walk = walk_of(problem, costs)
    walk.adopt(dearest)
    assert problem.cost(trace(walk, 50_000)[-1]) == problem.cost(cheapest) == 2
    walk = walk_of(problem, costs)
    walk.adopt(cheapest)
    assert trace(walk, 50_000) == []


def test_a_long_walk_in_vain_reports_nothing_false():
    """Dominoes cannot cover three cells, so the penalties rise and decay without end."""
    problem = Problem([[0, 1], [1, 2], [0, 2], [0], [1], [2]])
    found = trace(walk_of(problem, [0, 0, 0, 9, 9, 9]), 3_000_000)
    assert found[-1] in ([0, 5], [1, 3], [2, 4])


def test_a_ring_of_friends_is_cut_once_for_each_table():
    problem, costs = seating(range(40), range(5))
    best = trace(walk_of(problem, costs), 20_000_000)[-1]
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


def test_first_fills_a_magic_square_alike_on_every_run():
    problem = magic_square(7)
    solution = problem.first(timeout=60, engine="native")
    problem.verify(solution)
    assert problem.first(timeout=60, engine="native") == solution
