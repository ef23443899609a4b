"""Budgets of branches, and levels too wide to be listed at once, on every path."""

import math
import random
from itertools import combinations

import pytest
from models import partitions, queens, random_problem

from dlx_sudoku import Problem
from dlx_sudoku.runtime.engine import compiled, core, new_search, target_for
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.open_paths import units_of
from dlx_sudoku.search.algorithms.backtracking import links
from dlx_sudoku.search.algorithms.learning import Learner


def started(problem):
    search = new_search(problem._naming.matrix, target_for())
    search.start((), ())
    return search, tuple(problem.options)


def diary(problem, rng):
    """Each solution and pause with its number of branches, as the limit moves both ways."""
    search, labels = started(problem)
    events = []
    while not search.done:
        search.pause_at = max(search.branches + rng.choice([-2, 0, 1, 2, 7, 40]), 0)
        found = search.enumerate(labels, 100, 1, math.inf)
        if found or search.paused:
            assert not (search.paused and search.done)
            events.append((found, search.paused, search.branches))
    return events, search.branches


@pytest.mark.parametrize("seed", range(30))
def test_every_path_pauses_at_the_same_places(each_path, seed):
    problem = random_problem(random.Random(seed), 13, 7, weighted=seed % 3 == 0)
    problem = {0: queens(7), 1: partitions(6, [1, 2, 3])}.get(seed, problem)
    expected = None
    for path in each_path():
        expected = expected or diary(problem, random.Random(seed))
        assert diary(problem, random.Random(seed)) == expected, path


def test_forced_moves_are_no_branches_and_start_lifts_the_limit(engine):
    search, labels = started(Problem([["a"], ["b"], ["b"], ["c"]]))
    search.pause_at = 1
    assert search.enumerate(labels, 100, 9, math.inf) == [(0, 1, 3)]
    assert (search.paused, search.done, search.branches) == (True, False, 1)
    search.start((), ())
    assert (search.paused, search.pause_at, search.branches) == (False, NO_LIMIT, 0)
    search.pause_at = 0
    assert search.count(100, 9) == 2


@pytest.mark.parametrize(("low", "high"), [(2, 2), (0, 2), (1, 3)])
@pytest.mark.no_cover
def test_wide_levels_lose_nothing_when_shared_or_stopped(use, engine, low, high):
    use(engine, kernel=False)
    weights = [1 + (high == 3 and k % 9 > 0) for k in range(70)]
    weights[:3] = [1 + (high == 3)] * 3
    problem = Problem(
        [["a"]] * 70, bounds={"a": (low, high)}, weights={k: {"a": weights[k]} for k in range(70)}
    )
    subsets = (subset for size in range(high + 1) for subset in combinations(range(70), size))
    expected = sorted(s for s in subsets if low <= sum(weights[k] for k in s) <= high)
    assert list(problem.solutions()) == expected

    search, labels = started(problem)
    parts, found, rng = [((), (), 1)], [], random.Random(1)
    while parts:
        search.start(*parts.pop()[:2])
        while not search.done:
            found += search.enumerate(labels, 100, 30, math.inf)
            parts += search.share()
    assert sorted(found) == expected

    parts, total = [((), (), 1)], 0
    while parts:
        search.start(*parts.pop()[:2])
        total += search.count(100, rng.randrange(1, 200))
        parts += search.share() + units_of(search.rest())
    assert total == len(expected)


def crowded_items(n):
    """Problems in which n forced moves all cover one item, which no move after the first fills."""
    yield Problem([{k: None, "s": "a"} for k in range(n)], secondary=["s"])
    options = [[k, "a"] for k in range(n)] + [["a"]]
    yield Problem(options, bounds={"a": (0, n)}, weights={n: {"a": n}})
    yield Problem(options[:n], bounds={"a": n})


@pytest.mark.parametrize("problem", list(crowded_items(3000)))
def test_a_crowded_item_is_not_read_again_for_each_move(problem, monkeypatch):
    matrix, read, members = problem._naming.matrix, [], links.Rings.members
    monkeypatch.setattr(
        links.Rings, "members", lambda *a: (read.append(0) or k for k in members(*a))
    )
    state = links.Links(matrix)
    for option in range(3000):
        state.hide(option)
        state.choose(option)
    assert len(read) < 2 * 3000
    if target_for():
        search = core.Search(compiled(matrix), target_for(), None, dense=False, kernel=False)
        search.start((), ())
        assert search.count(100, 2) == 1
        assert search.ticks < 100 * 3000
    for learner in Learner(matrix, [], []), core.Learner(compiled(matrix), [], [], 500, 10**6):
        assert len(learner.advance(100 * 3000)) == 3000
