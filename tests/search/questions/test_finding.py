"""Every question that looks for a few solutions, where backtracking alone would never answer."""

import pickle
import random
import re
from pathlib import Path

import pytest
from models import brute_force, dominoes, forced, queens, random_problem

from dlx_sudoku import Layout, Problem, Sudoku, Tiling
from dlx_sudoku.search import findings, portfolio
from dlx_sudoku.search.algorithms.learning import listing as learning
from dlx_sudoku.search.algorithms.proofs import inequalities

WITH_GRIDS = (
    "DDCCCCCBF DDCCCBBBF DACBBBFFF DAABEBEFF DDAAEEEFF DGAAHEEEE GGGAHIIII GGGAHIHII GGHHHHHII"
)
WITH_NONE = (
    "DBBCCCCCC DBBBBCFFC DBAABBFFC DAAAAEEFF DAAEEEEEF DDAGGEEIF GDDGHHIIF GGGGHHHII GHHHHIIII"
)


EXACT = "backtracking", "learning", "proofs"


@pytest.fixture
def short_turns(monkeypatch):
    """The algorithms take turns many times, even on a tiny problem."""
    monkeypatch.setattr(portfolio, "SHORTEST_TURN", 40)
    monkeypatch.setattr(
        "dlx_sudoku.search.algorithms.backtracking.listing.steps_per_branch", lambda _: 1200
    )
    monkeypatch.setattr(learning, "FIRST_TURN", 20)
    monkeypatch.setattr(learning, "FORGET_EVERY", 2)
    monkeypatch.setattr(inequalities, "QUANTUM", 100)


@pytest.fixture
def offers(monkeypatch):
    """For each new solution from an algorithm but backtracking, how many were known before it."""
    offer, positions = findings.Listing.offer, []

    def watched(listing, options):
        before, is_taken = listing.found, offer(listing, options)
        positions.extend(range(before, listing.found))
        return is_taken

    monkeypatch.setattr(findings.Listing, "offer", watched)
    return positions


@pytest.mark.parametrize("seed", range(40))
def test_with_learning_from_the_first_step(each_path, short_turns, seed):
    problem = random_problem(random.Random(seed), most_options=10, weighted=seed % 2 == 1)
    expected, orders = brute_force(problem), {}
    assert sorted(forced(problem, "learning").solutions()) == expected
    problem = forced(problem, "probing", *EXACT)
    for path in each_path():
        found = list(problem.solutions())
        order = orders.setdefault(path == "python", found)
        assert (sorted(found), found) == (expected, order), path
        assert problem.first() == next(iter(found), None), path
        assert problem.possible() == {label for solution in expected for label in solution}, path


def test_the_order_does_not_depend_on_the_batches_or_the_target(each_path, short_turns, offers):
    problem = forced(queens(7), *EXACT)
    order = tuple(problem.solutions())
    assert len(set(order)) == len(order) == 40
    assert 0 < len(offers) < 40  # Learning found some of them first, and backtracking the rest.
    assert order != tuple(forced(problem, "backtracking").solutions())
    assert {tuple(problem.solutions()) for path in each_path() if path != "python"} == {order}
    assert [tuple(problem.solutions(n)) for n in (1, 7, 22)] == [order[:1], order[:7], order[:22]]


@pytest.mark.parametrize(("limit", "value"), [("MOST_REMEMBERED_LABELS", 50), ("MOST_LISTED", 3)])
def test_the_listing_is_complete_after_learning_stops(
    short_turns, offers, monkeypatch, limit, value
):
    problem = forced(queens(9), *EXACT)
    assert len(list(problem.solutions())) == 352
    unlimited = offers.copy()
    offers.clear()
    monkeypatch.setattr(findings, limit, value)
    found = list(problem.solutions())
    assert len(set(found)) == len(found) == 352
    assert 0 < len(offers) < len(unlimited)
    assert offers == unlimited[: len(offers)]


def jigsaw(regions):
    return Sudoku("." * 81, layout=Layout(regions=regions))


@pytest.mark.parametrize("workers", [1, 3])
def test_jigsaws_that_need_learning(workers):
    more = {"workers": workers, "timeout": 100}
    some, none = jigsaw(WITH_GRIDS).problem(), jigsaw(WITH_NONE).problem()
    found = list(some.solutions(20, **more))
    assert len(set(found)) == 20
    for solution in found:
        some.verify(solution)
    assert (some.count(3, **more), none.count(**more), none.first(**more)) == (3, 0, None)
    assert none.possible(**more) == set()


def test_sudokus_get_the_same_help():
    assert jigsaw(WITH_GRIDS).solve(timeout=100).clues == 81
    assert jigsaw(WITH_NONE).solve(timeout=100) is None
    assert jigsaw(WITH_GRIDS).count(2, timeout=100) == 2


def any_copies(board, piece):
    return Tiling(board, [piece], copies=(0, None)).problem()


def langford(n):
    return Problem([-k, s, s + k + 1] for k in range(1, n + 1) for s in range(2 * n - k - 1))


def crowded():
    desks = [range(24) if person < 25 else range(80) for person in range(40)]
    options = [[("person", p), desk] for p in range(40) for desk in desks[p]]
    return Problem(options, secondary=range(80))


def knapsack(unit, total):
    weights = {k: {"load": unit * (k + 1)} for k in range(70)}
    return Problem([["load"]] * 70, bounds={"load": total}, weights=weights)


def is_proof(problem, values, modulus):
    """The check that the manual gives, which shares no code with the library."""
    worths = [
        sum(values.get(item, 0) * problem.weights.get(label, {}).get(item, 1) for item in option)
        for label, option in problem.options.items()
    ]
    bounds = {i: problem.bounds.get(i, (i not in problem.secondary, 1)) for i in values}
    total = sum(value * bounds[item][value < 0] for item, value in values.items())
    if modulus:
        exact = all(low == high for low, high in bounds.values())
        return exact and total % modulus != 0 and all(w % modulus == 0 for w in worths)
    return total > sum(worth for worth in worths if worth > 0)


@pytest.mark.parametrize(
    ("build", "modulus", "largest", "words"),
    [
        (lambda: dominoes(20, 20, without=[(0, 0), (19, 19)]), None, 1, "200 items .* 198 items"),
        (lambda: dominoes(20, 20, without=[(0, 0), (19, 19)]).given(exclude=[5]), None, 1, "198"),
        (lambda: any_copies("18x18", "####"), None, 1, "164 times .* only 160 times"),
        (lambda: any_copies("10x10", "###/#.."), 4, 2, "worth a multiple of 4"),
        (lambda: langford(17), 2, 1, "even number"),
        (crowded, None, 1, "25 times .* only 24 times"),
        (lambda: knapsack(3, 3001), 3, 1, "'load' a multiple of 3 "),
    ],
)
def test_proofs_by_counting(build, modulus, largest, words, monkeypatch):
    monkeypatch.setattr("dlx_sudoku.search.questions.conflicts.SECONDS_BESIDE_PROOF", 0.01)
    monkeypatch.setattr("dlx_sudoku.search.questions.conflicts.MOST_NAMED", 0)
    problem = build()
    assert (problem.first(timeout=100), problem.count(timeout=100)) == (None, 0)
    conflict = problem.explain(timeout=100)
    assert is_proof(problem, conflict.values, conflict.modulus)
    assert (conflict.modulus, max(map(abs, conflict.values.values()))) == (modulus, largest)
    assert re.search(words, str(conflict)), conflict
    assert pickle.loads(pickle.dumps(conflict)) == conflict


def test_every_proof_of_a_small_problem_holds(engine):
    proofs = 0
    for seed in range(40):
        problem = random_problem(random.Random(seed), most_options=7, weighted=seed % 2 == 1)
        if (
            conflict := problem.explain(engine="native" if seed > 9 else "auto")
        ) and conflict.values:
            proofs += 1
            assert is_proof(problem, conflict.values, conflict.modulus), seed
    assert proofs > 5


def test_sentences_about_weights():
    light = Problem([["a"], ["a"]], bounds={"a": 9}, weights={0: {"a": 3}})
    assert str(light.explain()).endswith("the weights of all its options add up to only 4")
    options = [[k, "van"] for k in range(20)]
    heavy = Problem(
        options, bounds={"van": (0, 49)}, weights={k: {"van": 2 + k % 2} for k in range(20)}
    )
    assert "worth at least" in str(heavy.explain())


def test_a_large_problem_keeps_to_its_time_in_explain():
    conflict = Problem([k, k + 1] for k in range(20_000)).explain(timeout=1)
    assert not conflict.minimal


def test_seeds_give_different_solutions_alike_on_every_engine(each_path):
    problem = dominoes(6, 6).given(include=[1], exclude=[4])
    results = {tuple(problem.first(seed=k, workers=2) for k in range(6)) for _ in each_path()}
    (found,) = results
    assert len(set(found)) == 6
    for solution in found:
        problem.verify(solution)
        assert solution == tuple(sorted(solution))
    assert queens(3).first(seed=1) is None


def test_the_released_pickles_of_problems_and_their_answers_load():
    def load(name):
        return pickle.loads(
            (Path(__file__).parents[2] / f"data/pickles-1/{name}.pickle").read_bytes()
        )

    problem, narrowed, conflict = load("problem"), load("narrowed"), load("conflict")
    assert sorted(problem.solutions()) == brute_force(problem)
    assert (problem.costs["C"], problem.weights, narrowed.count()) == (4.5, {}, 1)
    assert (
        narrowed
        == problem.given(include=["A"], exclude=["D"])
        == pickle.loads(pickle.dumps(narrowed))
    )
    assert b"search" not in pickle.dumps(narrowed)
    assert (conflict.items, conflict.values, "compete" in str(conflict)) == (("a", "c"), None, True)
    assert (load("estimate").probes, load("progress").nodes, load("timeout").partial) == (7, 2, 7)
    assert (str(load("error")), str(load("input_error"))) == ("plain", "bad")
