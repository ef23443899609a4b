"""Building a problem, and the inputs that other solvers get wrong."""

import _thread
import gc
import os
import pickle
import random
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
import scipy.sparse
from models import KNUTH, brute_force, dominoes, endless, queens, random_problem

import dlx_sudoku
from dlx_sudoku import DlxError, InputError, Problem, SearchTimeout

RED, X = {"a": None, "x": "R"}, {"secondary": ["x"]}


@pytest.mark.parametrize(
    ("options", "more", "solutions"),
    [
        ([], {}, [()]),
        ([["a"]], {}, [(0,)]),
        ([["b"], ["a"]], {}, [(0, 1)]),
        ([["a"], ["a"]], {}, [(0,), (1,)]),
        (KNUTH, {}, [("B", "D", "F")]),
        ([["a"]], {"primary": ["a", "b"]}, []),
        ([["room:9:00"], [(1, 2)], [7], ["7"], ["07"]], {}, [(0, 1, 2, 3, 4)]),
        ([["a", "x"], ["b", "x"], ["b"]], X, [(0, 2)]),
        ([RED, {"b": None, "x": "R"}], X, [(0, 1)]),
        ([RED, ["b", "x"]], X, []),
        ([RED, {"b": None, "x": "G"}], X, []),
        ([{"a": None, "x": 0}, {"b": None, "x": 0}], X, [(0, 1)]),
        ([{"a": None, "x": ""}, {"b": None, "x": ""}], X, [(0, 1)]),
        ([{"a": None, "x": ""}, {"b": None, "x": 0}], X, []),
        ([["a"], ["a"]], {"bounds": {"a": (0, None)}}, [(), (0,), (0, 1), (1,)]),
    ],
)
def test_solutions(engine, options, more, solutions):
    problem = Problem(options, **more)
    assert list(problem.solutions()) == solutions
    assert problem.first() == problem.first(timeout=9) == next(iter(solutions), None)
    assert problem.count() == len(solutions)


@pytest.mark.parametrize("engine_name", ["python", ""])
@pytest.mark.parametrize(
    ("options", "more", "message"),
    [
        ([["a", "a"], ["b"]], {}, "option 0 holds item 'a' twice"),
        ({"A": [["a"]]}, {}, r"option 'A' holds \['a'\], which is not hashable"),
        ([{"b"}, [["a"]]], {}, "not hashable"),
        (["ab"], {}, "option 0 must be a collection.*string"),
        ([3], {}, "option 0 must be a collection"),
        (None, {}, "options must be a collection"),
        ([["a", "z"]], {"primary": ["a"]}, "option 0 holds the unknown item 'z'"),
        ([["a"]], {"primary": ["a"], "secondary": ["a"]}, "'a' is both"),
        ([["a"]], {"secondary": "xy"}, "secondary must be a collection"),
        ([["a"]], {"primary": [["a"]]}, "primary holds an item that is not hashable"),
        ([{"a": "R"}], {}, "color to the primary item 'a'"),
        ([{"a": None, "x": []}], X, "item 'x' a color that is not hashable"),
        ([["a", "x"]], X | {"bounds": {"x": 2}}, "'x' is secondary"),
        ([["a"]], {"bounds": {"z": 2}}, "'z' has bounds, but no option covers it.*primary="),
        ([["a"]], {"bounds": {"a": (3, 2)}}, "upper bound of item 'a' must be at least 3"),
        ([["a"]], {"bounds": {"a": -1}}, "item 'a' must be at least 0"),
        ([["a"]], {"bounds": {"a": 1.5}}, "item 'a' must be a whole number"),
        ([["a"]], {"bounds": {"a": 10**30}}, "item 'a' must be at most"),
        ([["a"]], {"bounds": {"a": None}}, "item 'a' must be a whole number"),
        ([["a"]], {"bounds": [1]}, "bounds must be a mapping"),
        ([["a"]], {"costs": [float("nan")]}, "cost of option 0"),
        ([["a"]], {"costs": [float("inf")]}, "cost of option 0"),
        ([["a"]], {"costs": ["3"]}, "cost of option 0"),
        ([["a"]], {"costs": [1, 2]}, "2 costs for 1 options"),
        ([["a"]], {"costs": {"B": 1}}, "cost for 'B'"),
    ],
)
def test_bad_problems(use, engine_name, options, more, message):
    use(engine_name)
    with pytest.raises(InputError, match=message) as caught:
        Problem(options, **more)
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize(
    "call",
    [
        lambda p: p.count(-1),
        lambda p: p.solutions(1.5),
        lambda p: p.first(timeout=-1),
        lambda p: p.first(timeout="1"),
        lambda p: p.first(timeout=float("nan")),
        lambda p: p.first(workers=0),
        lambda p: p.first(workers=10**6),
        lambda p: p.first(engine="fast"),
        lambda p: p.first(progress=True),
        lambda p: p.sample(1, seed="x"),
        lambda p: p.given(include=["Z"]),
        lambda p: p.given(include="AB"),
        lambda p: p.count(executor=3),
        lambda p: p.verify(None),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(InputError):
        call(Problem(KNUTH))


def test_options_without_a_primary_item_are_never_chosen(engine):
    with pytest.warns(UserWarning, match="options 1 and 2 have no primary item") as caught:
        problem = Problem([["a"], [], ["x"]], **X)
    assert len(caught) == 1
    assert caught[0].filename == __file__
    assert list(problem.solutions()) == [(0,)]
    assert problem.given(include=[2]).count() == 0
    assert "primary item" in str(problem.given(include=[2]).explain())
    with pytest.raises(InputError, match="option 2 has no primary item"):
        problem.verify([0, 2])


def test_generators_are_as_good_as_lists():
    assert Problem(iter(option) for option in KNUTH.values()) == Problem(list(KNUTH.values()))


def test_sets_give_the_same_search_under_any_hash_seed(tmp_path):
    script = """
from dlx_sudoku import Problem
options = [{f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"} for r in range(7) for c in range(7)]
p = Problem(options, secondary={i for option in options for i in option if i[0] in "ab"})
print(p.first(), p.sample(2, seed=1), p.count(checkpoint="count.json"))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1
    assert outputs.pop().split()[-1] == b"40"


def test_rota(engine):
    people, shifts = range(5), ["early", "late", "night"]
    bounds = dict.fromkeys(people, (1, 2)) | dict.fromkeys(shifts, (2, 3))
    rotas = list(Problem(product(people, shifts), bounds=bounds).solutions())
    assert len(rotas) == len(set(rotas)) == 2220


@pytest.mark.no_cover
def test_a_very_deep_search(engine):
    problem = Problem([k] for k in range(100_000))
    assert problem.first() == tuple(range(100_000))


def test_a_very_deep_search_with_choices():
    problem = Problem([k] for k in range(100_000) for _ in range(2))
    assert len(problem.first()) == 100_000
    assert problem.count(1000) == 1000


@pytest.mark.no_cover
def test_limits(engine):
    assert list(Problem(KNUTH).solutions(5)) == [("B", "D", "F")]
    assert list(Problem(KNUTH).solutions(0)) == []
    assert [queens(7).count(limit) for limit in (0, 1, 39, 40, 41)] == [0, 1, 39, 40, 40]
    assert len(list(dominoes(8, 8).solutions(3000, workers=3))) == 3000


def test_engine_keyword(use):
    use("python")
    assert queens(6).first(engine="native") == queens(6).first(engine="python") == queens(6).first()
    use("z80")
    with pytest.raises(InputError, match="DLX_SUDOKU_ENGINE is 'z80'"):
        queens(6).first()


@pytest.mark.no_cover
def test_dropped_iterators_leave_nothing_behind():
    threads, large = threading.active_count(), dominoes(10, 10)
    for _ in range(10):
        solutions = large.solutions(workers=3)
        assert len([next(solutions) for _ in range(3000)]) == 3000
        assert threading.active_count() == threads
    tracemalloc.start()
    for _ in range(20_000):
        next(Problem(KNUTH).solutions())
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 200_000


SEARCHES = {
    "first": lambda p, **more: p.first(**more),
    "solutions": lambda p, **more: list(p.solutions(**more)),
    "count": lambda p, **more: p.count(**more),
    "cheapest": lambda p, **more: p.cheapest(**more),
    "sample": lambda p, **more: p.sample(1, **more),
    "possible": lambda p, **more: p.possible(**more),
    "explain": lambda p, **more: p.explain(**more),
}


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("more", [{"workers": 1}, {"workers": 3}, {"engine": "python"}])
def test_timeouts(search, more):
    with pytest.raises(SearchTimeout) as caught:
        SEARCHES[search](endless(), timeout=0.05, **more)
    assert not caught.value.partial


@pytest.mark.parametrize("search", ["first", "count"])
def test_ctrl_c_stops_a_search_that_finds_nothing(engine, search, request):
    problem, threads = endless(), threading.active_count()
    timer = threading.Timer(0.2, _thread.interrupt_main)
    # Python drops an interrupt that lands in a callback of the collector, and Hypothesis has one.
    gc.disable()
    request.addfinalizer(gc.enable)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        SEARCHES[search](problem, timeout=10)
    timer.join()
    assert threading.active_count() == threads


def test_none_is_no_bound_on_either_side():
    problem = Problem([["a"]] * 3, bounds={"a": (None, 2)})
    assert (problem.bounds, problem.count()) == ({"a": (0, 2)}, 7)
    assert Problem([["a"]] * 3, bounds={"a": [None, None]}).count() == 8


def test_a_timeout_carries_the_count_and_pickles():
    with pytest.raises(SearchTimeout) as caught:
        dominoes(20, 20).count(memo=False, timeout=0.1)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert copy.partial == caught.value.partial > 0
    assert isinstance(copy, DlxError)


def test_the_consumers_time_does_not_count():
    solutions = queens(6).solutions(timeout=0.25)
    time.sleep(0.3)
    assert len([time.sleep(0.1) for _ in solutions]) == 4


def test_progress_rises_to_the_end():
    seen = []
    assert dominoes(8, 8).count(memo=False, workers=2, progress=seen.append) == 12_988_816
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions)
    assert fractions[0] < fractions[-1] == 1
    assert seen[-1].nodes > seen[-1].solutions == 12_988_816


def test_one_problem_serves_many_threads():
    problem = queens(9)
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: problem.count(), range(24))) == {352}


def rebuilt(p):
    return Problem(
        p.options,
        primary=p.primary,
        secondary=p.secondary,
        bounds=p.bounds,
        costs=p.costs,
        weights=p.weights,
    )


@pytest.mark.parametrize("seed", range(120))
@pytest.mark.no_cover
def test_given_and_verify_match_brute_force(engine, seed):
    rng = random.Random(seed)
    problem = random_problem(rng, most_options=9)
    labels, solutions = list(problem.options), brute_force(problem)
    include, exclude = rng.sample(labels, rng.randint(0, 2)), rng.sample(labels, rng.randint(0, 2))
    narrow = problem.given(include=include).given(exclude=exclude)
    expected = [s for s in solutions if set(include) <= set(s) and set(exclude).isdisjoint(s)]
    for same in (narrow, rebuilt(narrow), pickle.loads(pickle.dumps(narrow))):
        assert sorted(same.solutions()) == expected
        assert same == narrow
        assert hash(same) == hash(narrow)
    for chosen in [*solutions[:20], *(tuple(sorted(rng.sample(labels, 2))) for _ in range(9))]:
        if chosen in expected:
            narrow.verify(chosen)
        else:
            pytest.raises(InputError, narrow.verify, chosen)


def test_verify_names_the_item():
    problem = Problem([RED, {"b": None, "x": "G"}, ["a"]], **X)
    for solution, message in [
        ([0], "item 'b' is covered by no option, but it needs 1"),
        ([0, 1, 2], r"item 'a' is covered by 2 options \(0 and 2\)"),
        ([0, 1], "item 'x' .* same color"),
        ([1, 1], "option 1 is chosen twice"),
    ]:
        with pytest.raises(InputError, match=message):
            problem.verify(solution)
    assert problem.colors([1, 2]) == {"x": "G"}


def test_a_problem_cannot_be_changed():
    options = [["a"], dict(RED)]
    problem = Problem(options, **X)
    options[0].append("b")
    options[1]["x"] = "G"
    assert problem.options == {0: ("a",), 1: RED}
    assert repr(problem) == "<Problem: 2 options, 1 primary and 1 secondary items>"
    assert problem != options
    with pytest.raises(AttributeError):
        problem.primary = ()
    with pytest.raises(TypeError):
        problem.options[1]["x"] = "G"


MATRIX = np.array([[item in option for item in range(1, 8)] for option in KNUTH.values()], int)


def with_stored_zero():
    rows, columns = MATRIX.nonzero()
    return scipy.sparse.coo_matrix(([*[1] * len(rows), 0], ([*rows, 1], [*columns, 1])))


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX.tolist(),
        MATRIX,
        np.asfortranarray(MATRIX),
        np.repeat(MATRIX, 2, axis=1)[:, ::2],
        MATRIX.astype(bool),
        MATRIX.astype(">f4"),
        scipy.sparse.csc_array(MATRIX),
        with_stored_zero(),
    ],
)
def test_from_matrix(matrix):
    assert list(Problem.from_matrix(matrix).solutions()) == [(1, 3, 5)]
    assert Problem.from_matrix(matrix, secondary=[1]).count() == 2


def test_a_sparse_matrix_stays_sparse():
    assert len(Problem.from_matrix(scipy.sparse.identity(200_000)).first()) == 200_000


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 2]], "row 0, column 1 is 2"),
        (np.array([[1, 2]]), "row 0, column 1 is 2"),
        (np.array([[np.nan]]), "is nan"),
        (scipy.sparse.coo_matrix(([1, 1], ([0, 0], [0, 0]))), "is 2"),
        ([[1, 0], [1]], "row 1 has 1 entries"),
        ([1, 0], "list of rows"),
        (np.ones(3), "two dimensions"),
        ([[1]], "no column 1"),
    ],
)
def test_bad_matrices(matrix, message):
    with pytest.raises(InputError, match=message):
        Problem.from_matrix(matrix, secondary=[1])


def test_every_public_name_loads_and_is_documented():
    assert set(dlx_sudoku.__all__) <= set(dir(dlx_sudoku))
    assert all(getattr(dlx_sudoku, name).__doc__ for name in dlx_sudoku.__all__)
    assert not hasattr(dlx_sudoku, "Problme")
