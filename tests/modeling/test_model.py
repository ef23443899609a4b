"""What `Model` promises beyond its answers: errors, hidden helpers, small encodings, symmetry."""

import copy
import pickle
import random
from itertools import combinations, pairwise, product
from pathlib import Path

import pytest

from dlx_sudoku import Helper, InputError, Model, Problem, SearchTimeout, Sudoku, Tiling
from dlx_sudoku.modeling import sequences, tables


def variables(names, values):
    model = Model()
    for name in names:
        model.choose(name, values)
    return model


def helpers(problem):
    return sum(isinstance(label, Helper) for label in problem.options)


def wish():
    """Four solutions, with helpers for a condition and for a price."""
    model = variables("AB", (0, 1))
    model.require([("A", 1), ("B", 1)], (2, None), price=5, name="both")
    model.add_costs({model.all_of([("A", 1), ("B", 1)]): 20, ("A", 1): 1})
    return model


def at_most_three_in_a_row(run, value):
    return 0 if value == 0 else run + 1 if run < 3 else None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.forbid([("Ann", "erly")]), r"no label \('Ann', 'erly'\).*\('Ann', 'early'\)"),
        (lambda m: m.any_of([["Ann", "late"]]), r"nearest is \('Ann', 'late'\)"),
        (lambda m: m.add_costs({("Bo", "late"): 1}), r"nearest is \('Bob', 'late'\)"),
        (lambda m: m.require(("Ann", "late"), 1), "no label 'Ann'"),
        (lambda m: m.require(m.any_of([]), 1), "must be a collection"),
        (lambda m: m.different(["Ann", "Bbo"]), "no variable 'Bbo'; the nearest is 'Bob'"),
        (lambda m: m.different([["Ann"]]), "the nearest is 'Ann'"),
        (lambda m: m.different(["Ann"], total=3), "a value must be a whole number"),
        (lambda m: m.choose("Ann", [1]), "'Ann' already"),
        (lambda m: m.choose("Cy", [1, 2, 1]), r"\('Cy', 1\) already"),
        (lambda m: m.choose("Cy", [[1]]), "must be hashable"),
        (lambda m: m.allow([("Ann", "late")]), "already"),
        (lambda m: m.allow("abc"), "not the string"),
        (lambda m: m.require({("Ann", "late"): 0.5}, 1), "an amount must be a whole number"),
        (lambda m: m.require([], (2, 1)), "upper bound must be at least 2"),
        (lambda m: m.require([], None), "a bound must be a whole number"),
        (lambda m: m.require([], 0, price="high"), "a price must be a number"),
        (lambda m: m.forbid([], name=[]), "name must be hashable"),
        (lambda m: m.forbid([Model().any_of([])]), "belongs to another model"),
        (lambda m: m.table(["Ann", "Bob"], [("late",)]), "a value for each variable"),
        (lambda m: m.table(["Ann", "Bob"], [{"early", "late"}]), "in order"),
        (lambda m: m.table(["Ann", "Bob"], [{"Ann": "late", "Bob": "late"}]), "in order"),
        (lambda m: m.forbid({("Ann", "late"): False}), "not a mapping"),
        (lambda m: m.forbid([m.any_of([]) and m.all_of([])]), "use all_of, any_of and none_of"),
        (lambda m: m.table({"Ann", "Bob"}, []), "order of the variables matters"),
        (lambda m: m.sequence(["Ann"], step=lambda *_: []), "a state must be hashable"),
        (lambda m: m.sequence(["Ann"], step={}), "must be a function"),
        (lambda m: m.sequence(["Ann"] * 10_001, step=max), "at most 10,000 variables"),
        (lambda m: Model(m), "begins with a Problem"),
    ],
)
def test_a_slip_is_an_error_at_once_and_changes_nothing(call, message):
    model = variables(["Ann", "Bob"], ["early", "late"])
    with pytest.raises(InputError, match=message):
        call(model)
    assert model.problem().count() == 4


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_and_its_original_grow_apart(duplicate):
    other = duplicate(model := variables("xy", range(3)))
    other.choose("z", range(3))
    model.different(["x", "y"])
    assert (model.problem().count(), other.problem().count()) == (6, 27)


def test_a_total_of_small_numpy_integers_does_not_overflow():
    values = pytest.importorskip("numpy").arange(100, 110, dtype="int8")
    (model := variables("xyz", values)).different(["x", "y", "z"], total=304)
    assert model.problem().count() == 6
    model.problem().verify([("x", 100), ("y", 101), ("z", 103)])


def test_rules_past_their_limits_are_refused(monkeypatch):
    monkeypatch.setattr(sequences, "MOST_TRANSITIONS", 1000)
    model = variables(range(60), range(3))
    with pytest.raises(InputError, match="at most 1,000 transitions"):
        model.sequence(range(60), start=(), step=lambda seen, value: (*seen, value))
    monkeypatch.setattr(tables, "MOST_TRANSITIONS", 1000)
    with pytest.raises(InputError, match="at most 1,000 rows"):
        model.table(range(7), product(range(3), repeat=7))
    model.require({(k, 1): 10**9 + k for k in range(3)}, (0, 2 * 10**9 + 1), name="huge")
    with pytest.raises(InputError, match="'huge': its amounts are too large"):
        model.problem()


@pytest.mark.parametrize(
    "remade",
    [
        lambda p: p,
        lambda p: pickle.loads(pickle.dumps(p)),
        lambda p: pickle.loads(pickle.dumps(Model(p))).problem(),
        lambda p: pickle.loads((Path(__file__).parents[1] / "data/model.pickle").read_bytes())[0],
        lambda p: Problem(
            p.options, secondary=p.secondary, bounds=p.bounds, costs=p.costs, weights=p.weights
        ),
    ],
)
def test_no_answer_shows_a_helper(remade):
    problem, labels = remade(wish().problem()), set(product("AB", (0, 1)))
    ranked = [(("A", a), ("B", b)) for a, b in [(0, 1), (1, 0), (0, 0), (1, 1)]]
    assert helpers(problem)
    assert problem.cheapest(5, start=ranked[3], progress=(reports := []).append) == ranked
    assert (reports[-1].best, list(map(problem.cost, ranked))) == (ranked[0], [5, 6, 10, 21])
    assert set(problem.solutions()) == set(problem.sample(100, seed=1)) == set(ranked)
    assert {problem.first(), problem.first(seed=1), problem.first(workers=2)} <= set(ranked)
    assert (problem.possible(), problem.marginals()) == (labels, dict.fromkeys(labels, 2))
    assert (problem.count_by(), problem.given(include=[("A", 1)]).count()) == ({2: 4}, 2)
    parts = problem.split(4)
    assert sorted(s for part in parts for s in Model(part).problem().solutions()) == sorted(ranked)
    with pytest.raises(InputError):
        problem.verify([("A", 0)])


def test_a_timeout_shows_no_helper():
    with pytest.raises(SearchTimeout) as caught:
        wish().problem().cheapest(10**6, start=[("A", 0), ("B", 0)], timeout=0, progress=stop)
    assert {len(solution) for solution in caught.value.partial} == {2}


def stop(_):
    raise SearchTimeout("stopped")


def every_kind():
    model = variables("xyz", range(3))
    model.allow(["free"])
    model.implies("free", model.none_of([("x", 0), ("y", 0)]), name="clause")
    model.require({("x", 1): 2, ("z", 2): -1}, (0, 2))
    model.different(["x", "y"], total=2)
    model.table(["y", "z"], [(0, 0), (0, 1), (2, 1), (2, 2)])
    model.sequence(["x", "z"], step=lambda total, value: total + value, accept=bool)
    return model


def test_a_stored_model_has_every_kind_of_rule():
    _, stored = pickle.loads((Path(__file__).parents[1] / "data/model.pickle").read_bytes())
    assert set(stored.problem().solutions()) == set(every_kind().problem().solutions()) != set()


def test_explain_blames_upper_bounds_and_names_unnamed_rules():
    model = variables(range(4), ["work", "off"])
    work = [(day, "work") for day in range(4)]
    model.require(work, (0, 2), name="hours")
    model.forbid(work[:2] + work[3:], name="beside the point")
    for pair in pairwise(work):
        model.require(pair, (1, None), name="cover")
    assert model.problem().explain() is None
    conflict = model.problem().given(include=[work[0], work[3]]).explain()
    assert str(conflict) == "the rules 'hours' and 'cover' cannot both hold with the options given"
    assert pickle.loads(pickle.dumps(conflict)).rules == conflict.rules == ("hours", "cover")
    model.require(work[:3], 3)
    assert model.problem().explain().rules[-1].startswith("exactly 3 of (0, 'work'), (1, 'work')")


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda m: m.implies(("x", 1), ("y", 2)), "('x', 1) implies ('y', 2)"),
        (
            lambda m: m.forbid([m.all_of([("x", 1), ("y", 1)])]),
            "forbid all_of(('x', 1) and ('y', 1))",
        ),
        (lambda m: m.require({("x", 1): 3}, (None, 2)), "a sum of at most 2 over ('x', 1)"),
        (lambda m: m.different(["x", "y"], total=3), "'x' and 'y' differ and add up to 3"),
        (lambda m: m.table(["x", "y"], []), "the table of 'x' and 'y'"),
        (lambda m: m.sequence(["x"], step=lambda *_: None), "the sequence of 'x'"),
    ],
)
def test_verify_names_the_rule(call, name):
    call(model := variables("xy", (1, 2)))
    with pytest.raises(InputError) as caught:
        model.problem().verify([("x", 1), ("y", 1)])
    assert str(caught.value) == f"the rule {name!r} does not hold"


def test_rules_that_a_person_would_write_as_items_get_no_helpers():
    model = variables(range(14), range(3))
    model.sequence(range(14), step=at_most_three_in_a_row)
    works = [model.any_of([(day, 1), (day, 2)]) for day in range(14)]
    model.require(works, (5, 9))
    model.implies(works[0], model.any_of(works[5:7]))
    model.implies(works[1], model.none_of([(8, 1), (9, 2)]))
    model.require({(0, v): v for v in range(3)} | {(1, v): -v for v in range(3)}, (None, 0))
    model.table([3, 4], [(0, 1), (1, 2), (2, 0)])
    assert helpers(model.problem()) == 0


def test_a_latin_square_is_the_problem_that_one_would_write_by_hand():
    model = variables(product(range(5), repeat=2), range(5))
    for k in range(5):
        model.different([(k, j) for j in range(5)])
        model.different([(j, k) for j in range(5)])
    problem = model.problem()
    assert (len(problem.primary), problem.secondary, problem.bounds) == (75, (), {})
    assert (problem.count(), problem.count(up_to="symmetry")) == (161_280, 2)


@pytest.mark.parametrize("seed", range(12))
def test_long_sequences_become_patterns(seed):
    rng = random.Random(seed)
    barred = {tuple(rng.choices(range(2), k=rng.randint(3, 5))) for _ in range(3)}

    def step(last, value):
        last = (*last, value)[-5:]
        return None if any(last[-len(word) :] == word for word in barred) else last

    (model := variables(range(11), range(2))).sequence(range(11), start=(), step=step)
    words = ("".join(word) for word in product("01", repeat=11))
    wanted = [w for w in words if not any("".join(map(str, bad)) in w for bad in barred)]
    assert (model.problem().count(), helpers(model.problem())) == (len(wanted), 0)


def test_large_amounts_with_a_price_take_few_helpers():
    amounts = {k: 1_000_003 * k + k * k for k in range(1, 9)}
    (model := Model()).allow(amounts)
    model.require(amounts, 17_000_000, price=(2, 3))
    problem = model.problem()
    gaps = [
        sum(map(amounts.get, s)) - 17_000_000 for n in range(9) for s in combinations(amounts, n)
    ]
    assert helpers(problem) < 200
    assert problem.count() == 256
    assert problem.cost(problem.cheapest()[0]) == min(max(3 * gap, -2 * gap) for gap in gaps)


def test_nested_and_shared_conditions_take_linear_room():
    def entries(n):
        (model := Model()).allow(range(n))
        any_so_far, any_at_all = model.any_of([0]), model.any_of(range(n))
        for k in range(1, n):
            model.implies(k - 1, any_so_far := model.any_of([any_so_far, k]))
            model.implies(model.none_of([k]), any_at_all)
        return sum(map(len, model.problem().options.values()))

    assert entries(3000) < 11 * entries(300)


def test_a_sudoku_with_one_more_rule():
    sudoku = Sudoku("." * 16)
    model = Model(sudoku.problem())
    model.require({(0, c, d): d * sign for c, sign in [(0, 1), (1, -1)] for d in range(1, 5)}, 3)
    grids = {str(sudoku.decode(solution)) for solution in model.problem().solutions()}
    assert grids == {str(grid) for grid in sudoku.solutions() if str(grid).startswith("41")}


def classes_of(solutions, images):
    return {frozenset(frozenset(map(image, s)) for image in images) for s in solutions}


def test_a_tiling_with_more_rules_keeps_decode_and_up_to():
    tiling, cells = Tiling("4x4", "dominoes", copies=8), list(product(range(4), repeat=2))
    model = Model(base := tiling.problem())
    blocks = [{(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)} for r, c in cells if max(r, c) < 3]
    inside = [[p for p in base.options if block.issuperset(p.cells)] for block in blocks]
    pairs = [model.all_of(pair) for some in inside for pair in combinations(some, 2)]
    model.require(pairs, (0, 4))
    problem, turn = model.problem(), {(r, c): (c, 3 - r) for r, c in cells}

    def turned(times):
        return lambda p: turned(times - 1)(p._replace(cells=map(turn.get, p.cells))) if times else p

    classes = classes_of(problem.solutions(), list(map(turned, range(4))))
    assert helpers(problem) and 1 < problem.count() < 36
    assert problem.count(up_to=[turn]) == len([*problem.solutions(up_to=[turn])]) == len(classes)
    assert len(tiling.decode(problem.first()).placements) == 8
    model.forbid(inside[0][:1], name="corner")
    with pytest.raises(InputError, match="no symmetry: it maps the rule 'corner'"):
        model.problem().count(up_to=[turn])


def test_up_to_takes_variables_and_labels():
    model = variables(range(6), range(3))
    model.allow(["left", "right"])
    model.sequence(range(6), step=lambda total, value: total + value, accept=(5).__eq__)
    model.different([2, 3])
    model.require(["left", "right"], 1)
    for ends in [(0, 1), (5, 4)]:
        model.table(ends, [(0, 1), (1, 1), (2, 0)])
    mirror = {k: 5 - k for k in range(6)} | {"left": "right", "right": "left"}
    problem = model.problem()
    images = [lambda label: label, lambda x: mirror.get(x) or (mirror[x[0]], x[1])]
    assert problem.count(up_to=[mirror]) == len(classes_of(problem.solutions(), images)) > 1
    for mapping, message in [
        ({0: 2, 2: 0}, "maps the rule"),
        ({(0, 0): (1, 0), (1, 0): (0, 0)}, "no symmetry"),
        ({0: 1}, "two labels to the same"),
        ({"up": 1}, "no item, variable or label"),
        ([], "must be a mapping"),
    ]:
        with pytest.raises(InputError, match=message):
            problem.count(up_to=[mapping])


def test_symmetries_move_only_labels():
    model = variables("AB", (0, 1))
    model.require([("A", 1), ("B", 1)], (2, None), price=5)
    found = model.problem().symmetries()
    assert (found.order, len(found.generators[0])) == (2, 4)
    assert model.problem().count(up_to="symmetry") == 3


def test_narrowing_passes_what_one_rule_finds_to_the_others(engine):
    model = variables("wxyz", range(4))
    model.table(["w", "x", "y"], [(0, 1, 1), (0, 1, 2), (3, 2, 2), (1, 0, 3), (2, 0, 1)])
    model.sequence(["y", "z"], step=lambda total, value: total + value, accept=(5).__eq__)
    model.different(["w", "x", "y", "z"])
    model.require([("w", 1), ("y", 2)], 1)
    model.forbid([("z", 2)])
    problem = model.problem()
    assert list(map(dict, problem.solutions())) == [{"w": 0, "x": 1, "y": 2, "z": 3}]
    assert (helpers(problem) == 0) == (engine != "python")
