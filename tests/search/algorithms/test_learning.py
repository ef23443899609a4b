"""The learning search and the proofs by counting: against brute force and their specifications."""

import random
from itertools import combinations, islice, product

import pytest
from models import brute_force, dominoes, queens, random_problem

from dlx_sudoku import Problem
from dlx_sudoku.runtime.engine import compiled, core, target_for
from dlx_sudoku.search.algorithms import learning
from dlx_sudoku.search.algorithms.proofs import find_proof, inequalities, remainders
from dlx_sudoku.search.algorithms.proofs.proof import Proof


def drawn(seed, most_options=10):
    rng = random.Random(seed)
    return random_problem(rng, most_options=most_options, weighted=seed % 2 == 1), rng


def history(learner, most_solutions=10**9, most_steps=10**9):
    """Each solution, with the work at that moment, and then the state at the end."""
    events = []
    while not learner.done and len(events) < most_solutions and learner.steps < most_steps:
        if (solution := learner.advance(learner.steps + 500)) is not None:
            events.append((tuple(solution), learner.steps, learner.conflicts))
    return events, learner.done, learner.steps, learner.conflicts, learner.decisions


def both_histories(problem, include=(), exclude=(), forget_every=3, first_turn=20, **limits):
    matrix = problem._naming.matrix
    specified = history(
        learning.Learner(matrix, include, exclude, forget_every, first_turn), **limits
    )
    assert (
        history(
            core.Learner(compiled(matrix), include, exclude, forget_every, first_turn), **limits
        )
        == specified
    )
    return specified


@pytest.mark.no_cover
def test_both_engines_list_what_brute_force_does():
    for seed in range(250):
        problem, rng = drawn(seed)
        include, exclude = (rng.sample(list(problem.options), rng.choice([0, 0, 1])) for _ in "ab")
        wanted = [s for s in brute_force(problem) if {*include} <= {*s} and not {*exclude} & {*s}]
        events, done, *_ = both_histories(problem, include, exclude)
        assert (sorted(event[0] for event in events), done) == (wanted, True), seed


@pytest.mark.no_cover
def test_a_color_that_no_chosen_option_needs_hides_no_solution():
    for seed in range(40):
        rng = random.Random(seed)
        options = [
            dict.fromkeys(rng.sample(range(6), 2))
            | {rng.choice("xyz"): rng.choice([None, 1, 1, 2])}
            for _ in range(16)
        ]
        bounds = {item: rng.choice([(0, 2), (0, 2), (1, 2)]) for item in range(6)}
        problem = Problem(options, primary=range(6), secondary=["x", "y", "z"], bounds=bounds)
        events, *_ = both_histories(problem)
        assert len(events) == problem.count(), seed


def satisfiability(rng, variables):
    """Random clauses of three literals, as many as make a solution about as likely as none."""
    clauses = [rng.sample(range(variables), 3) for _ in range(int(4.3 * variables))]
    options = [{("c", k): None, v: rng.random() < 0.5} for k, vs in enumerate(clauses) for v in vs]
    return Problem(
        options, primary=[("c", k) for k in range(len(clauses))], secondary=range(variables)
    )


def weighted_rota(rng):
    options = list(product(range(5), range(10, 19)))
    weights = {k: {person: 2 + shift % 4} for k, (person, shift) in enumerate(options)}
    bounds = dict.fromkeys(range(10, 19), 2) | {
        p: (low := rng.randint(10, 14), low + 1) for p in range(5)
    }
    return Problem(options, bounds=bounds, weights=weights)


@pytest.mark.no_cover
@pytest.mark.parametrize("build", [lambda rng: satisfiability(rng, 50), weighted_rota])
def test_the_core_follows_the_specification_conflict_for_conflict(build):
    runs = (
        both_histories(build(random.Random(k)), most_solutions=3, most_steps=150_000)
        for k in range(3)
    )
    assert sum(conflicts for *_, conflicts, _ in runs) > 100


def test_they_stay_together_through_a_rescaling():
    pigeons = Problem(product(range(9), range(10, 18)), secondary=range(10, 18))
    *_, conflicts, _ = both_histories(pigeons, forget_every=10, most_steps=2_600_000)
    assert learning.decisions.ACTIVITY_GROWTH**conflicts > learning.decisions.LARGEST_STEP


@pytest.mark.parametrize(
    ("problem", "total"),
    [
        (queens(9), 352),
        (dominoes(4, 6), 281),
        (Problem(combinations(t, 2) for t in combinations(range(9), 3)), 840),
        (Problem(combinations(range(6), 2), bounds=dict.fromkeys(range(6), 3)), 70),  # OEIS A002829
    ],
)
def test_published_counts_while_forgetting_often(problem, total):
    events, done, *_ = history(core.Learner(compiled(problem._naming.matrix), [], [], 5, 1000))
    assert (len({event[0] for event in events}), len(events), done) == (total, total, True)


def test_a_proof_is_found_only_where_there_is_no_solution():
    kinds = set()
    for seed in range(300):
        problem, _ = drawn(seed, 8)
        matrix = problem._naming.matrix
        for proof in filter(None, islice(find_proof(matrix, target_for("native")), 30)):
            assert not brute_force(problem), seed
            kinds.add(proof.modulus)
    assert {None, 256, 243} <= kinds


def test_the_compiled_loops_of_the_proofs_match_their_specifications():
    for seed in range(60):
        matrix = drawn(seed, 14)[0]._naming.matrix if seed else dominoes(5, 7)._naming.matrix
        for modulus in (2, 256, 243, 31):
            pair = (
                remainders.Elimination(matrix, modulus),
                core.Elimination(compiled(matrix), modulus),
            )
            one, other = ((e.advance(10**9), e.steps, e.stored_values, e.proof()) for e in pair)
            assert one == other
        pair = inequalities.Relaxation(matrix), core.Relaxation(compiled(matrix))
        one, other = ((r.relax(5), r.values(), r.margin()) for r in pair)
        assert one == other


@pytest.mark.parametrize(
    ("options", "more", "proof"),
    [
        ([["a", "b"]], {}, Proof([1, 0], 2)),
        (
            [["a"], ["a"]],
            {"bounds": {"a": (1, 2)}, "weights": {0: {"a": 2}, 1: {"a": 2}}},
            Proof([1], 2),
        ),
        ([["a", "b"]], {}, Proof([1, -1], None)),
        ([{"a": None, "x": 1}, {"b": None, "x": 1}], {"secondary": ["x"]}, Proof([1, 1, -1], None)),
    ],
)
def test_a_false_proof_does_not_hold(options, more, proof):
    problem = Problem(options, **more)
    assert problem.first() is not None
    assert not proof.holds(problem._naming.matrix)


def test_the_bindings_check_their_arguments():
    matrix = compiled(queens(4)._naming.matrix)
    pytest.raises(ValueError, core.Learner, matrix, [16], [], 1, 1).match("no such option")
    pytest.raises(ValueError, core.Elimination, matrix, 257).match("modulus")
