"""The learning search and the proofs by counting: against brute force and each other."""

import random
from itertools import combinations, islice, product

import pytest
from models import brute_force, dominoes, forced, queens, random_problem

from dlx_sudoku import Problem
from dlx_sudoku.runtime.engine import compiled, core, target_for
from dlx_sudoku.search.algorithms import learning
from dlx_sudoku.search.algorithms.proofs import find_proof, inequalities, remainders
from dlx_sudoku.search.algorithms.proofs.proof import Proof


def drawn(seed, most_options=10):
    rng = random.Random(seed)
    return random_problem(rng, most_options=most_options, weighted=seed % 2 == 1), rng


def listed(learner, most=10**9):
    """A learner's solutions, sorted."""
    solutions = []
    while not learner.done and len(solutions) < most:
        if (solution := learner.advance(learner.steps + 500)) is not None:
            solutions.append(tuple(solution))
    return sorted(solutions)


def in_python(problem, include=(), exclude=()):
    return learning.Learner(problem._naming.matrix, include, exclude)


def in_the_core(problem, include=(), exclude=()):
    return core.Learner(compiled(problem._naming.matrix), include, exclude, 3, 20)


@pytest.fixture(params=[in_python, in_the_core])
def learner(request, monkeypatch):
    """Makes a learner that restarts and forgets often, even on a tiny problem."""
    monkeypatch.setattr(learning, "FIRST_RUN", 2)
    monkeypatch.setattr(learning, "KEPT_NOGOODS", 5)
    return request.param


@pytest.mark.no_cover
def test_it_lists_what_brute_force_does(learner):
    for seed in range(250):
        problem, rng = drawn(seed)
        include, exclude = (rng.sample(list(problem.options), rng.choice([0, 0, 1])) for _ in "ab")
        wanted = [s for s in brute_force(problem) if {*include} <= {*s} and not {*exclude} & {*s}]
        assert listed(learner(problem, include, exclude)) == wanted, seed


@pytest.mark.no_cover
def test_a_color_that_no_chosen_option_needs_hides_no_solution(learner):
    for seed in range(40):
        rng = random.Random(seed)
        options = [
            dict.fromkeys(rng.sample(range(6), 2))
            | {rng.choice("xyz"): rng.choice([None, 1, 1, 2])}
            for _ in range(16)
        ]
        bounds = {item: rng.choice([(0, 2), (0, 2), (1, 2)]) for item in range(6)}
        problem = Problem(options, primary=range(6), secondary=["x", "y", "z"], bounds=bounds)
        assert listed(learner(problem)) == sorted(problem.solutions()), seed


def satisfiability(rng, variables):
    """Random clauses of three literals, as many as make a solution about as likely as none."""
    clauses = [rng.sample(range(variables), 3) for _ in range(int(4.3 * variables))]
    options = [{("c", k): None, v: rng.random() < 0.5} for k, vs in enumerate(clauses) for v in vs]
    return Problem(
        options, primary=[("c", k) for k in range(len(clauses))], secondary=range(variables)
    )


def weighted_rota(rng):
    options = list(product(range(4), range(10, 16)))
    weights = {k: {person: 2 + shift % 4} for k, (person, shift) in enumerate(options)}
    bounds = dict.fromkeys(range(10, 16), 2) | {
        p: (low := rng.randint(8, 12), low + 1) for p in range(4)
    }
    return Problem(options, bounds=bounds, weights=weights)


@pytest.mark.no_cover
@pytest.mark.parametrize("build", [lambda rng: satisfiability(rng, 25), weighted_rota])
def test_it_agrees_with_backtracking_after_many_conflicts(learner, build):
    answers = set()
    for seed in range(8):
        problem = build(random.Random(seed))
        found = listed(learner(problem), most=3)
        assert len(set(found)) == forced(problem, "backtracking").count(3), seed
        for solution in found:
            problem.verify(solution)
        answers.add(bool(found))
    assert answers == {False, True}


def test_the_core_goes_on_after_it_rescales_the_activities():
    pigeons = in_the_core(Problem(product(range(9), range(10, 18)), secondary=range(10, 18)))
    assert listed(pigeons) == []
    assert pigeons.conflicts > 5000  # The first rescaling comes after 4,720.


@pytest.mark.parametrize(
    ("problem", "total"),
    [
        (queens(8), 92),
        (dominoes(4, 6), 281),
        (Problem(combinations(t, 2) for t in combinations(range(9), 3)), 840),
        (Problem(combinations(range(6), 2), bounds=dict.fromkeys(range(6), 3)), 70),  # OEIS A002829
    ],
)
@pytest.mark.no_cover
def test_published_counts_while_forgetting_often(learner, problem, total):
    found = listed(learner(problem))
    assert len(set(found)) == len(found) == total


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
            one, other = ((e.advance(10**9), e.stored_values, e.proof()) for e in pair)
            assert one == other
        pair = inequalities.Relaxation(matrix), core.Relaxation(compiled(matrix))
        one, other = (r.relax(5) or [*r.values(), r.margin()] for r in pair)
        assert one == pytest.approx(other, abs=1e-9)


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
