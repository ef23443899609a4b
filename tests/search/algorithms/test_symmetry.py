"""The uses of symmetry, against brute force on problems that are built to be symmetric."""

import json
import math
import pickle
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, permutations, product

import igraph
import pytest
from models import brute_force, dominoes, queens

from dlx_sudoku import DlxError, InputError, Problem, SearchTimeout
from dlx_sudoku.search.algorithms.symmetry import assumed, detection, fixing, graph, orbits
from dlx_sudoku.search.checkpoint import count_with_checkpoint
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.questions import burnside, canonical_classes, classes, symmetries
from dlx_sudoku.search.tally import Count, Tally

SEEDS = range(70)
BOUNDS = [(1, 1), (1, 1), (1, 1), (2, 2), (3, 3), (0, 1), (1, 2), (2, 4), (1, None), (0, None)]


class Expanding(orbits.Orbits):
    """It never tries a leaf, as it otherwise would at once on a small problem."""

    leaf_allowance = 0


def symmetric_problem(rng, most_options=9):
    """Return a problem that is closed under some permutations of its items, and those mappings.

    It may have colors, which the permutations may swap, bounds, weights, equal options and givens.
    """
    n, swaps_colors = rng.randint(2, 4), rng.random() < 0.3
    primary = [(kind, k) for kind in "ab"[: rng.randint(1, 2)] for k in range(n)] + [("z", n)]
    secondary = [("s", k) for k in range(n)] * (rng.random() < 0.5)
    by_kind = {kind: rng.choice(BOUNDS) for kind in "abz"}
    moves = [[*rng.sample(range(n), n), n] for _ in range(rng.randint(1, 2))]
    options, recolor = [], {None: None, 0: int(swaps_colors), 1: 1 - swaps_colors}
    for _ in range(8):
        first = {
            (i, None, rng.choice([1, 1, 1, 2, 3])) for i in rng.sample(primary, rng.randint(1, 2))
        }
        first |= {(i, rng.choice([None, 0, 1]), 1) for i in secondary if rng.random() < 0.3}
        for option in (orbit := [first]):
            for move in moves:
                image = {((kind, move[k]), recolor[c], w) for (kind, k), c, w in option}
                orbit += [image] * (image not in orbit)
        orbit *= rng.choice([1, 1, 1, 2])
        options += orbit * (len(options) + len(orbit) <= most_options)
    rng.shuffle(options)
    bounds = {item: by_kind[item[0]] for item in primary}
    if is_spoiled := options and rng.random() < 0.4:  # It is now only nearly symmetric.
        k, (low, high) = rng.randrange(len(options)), bounds["a", 0]
        bounds["a", 0] = low, high and high + rng.randrange(2)
        options[k] = {
            (i, c if c is None else 1 - c, w if w == 1 else 5 - w) for i, c, w in options[k]
        }
    problem = Problem(
        [{item: color for item, color, _ in sorted(option, key=repr)} for option in options],
        primary=primary,
        secondary=secondary,
        bounds=bounds,
        weights={k: {i: w for i, _, w in option if w > 1} for k, option in enumerate(options)},
    )
    mappings = [{(kind, k): (kind, m[k]) for kind, k in primary + secondary} for m in moves]
    if options and rng.random() < 0.25:
        given = {rng.choice(["include", "exclude"]): [rng.randrange(len(options))]}
        return problem.given(**given), None
    return problem, None if swaps_colors or is_spoiled else mappings


def packing_problem(rng):
    """Things go into equal bins in one or two ways, which differ in their weights and colors."""
    things, bins, low = range(rng.randint(3, 5)), "abc"[: rng.randint(2, 3)], rng.choice([0, 0, 2])
    options, weights = [], {}
    for thing in [*things, *rng.sample(things, 2)]:
        weight, color = rng.randint(1, 3), rng.choice([None, None, "red", "blue"])
        for name in bins:
            weights[len(options)] = {name: weight}
            options.append({thing: None, name: None} | ({name.upper(): color} if color else {}))
    bounds = dict.fromkeys(bins, (low, rng.randint(4, 7)))
    bounds |= {thing: rng.choice([1, 1, 1, (0, 1), 2]) for thing in things}
    items = {"primary": [*things, *bins], "secondary": list(bins.upper())}
    return Problem(options, **items, bounds=bounds, weights=weights)


def cases(seeds=SEEDS):
    """Yield problems with their mappings and solutions. Of those with none, only a few are kept."""
    for seed in seeds:
        rng = random.Random(seed)
        while True:
            problem, mappings = symmetric_problem(rng)
            if problem.first() is not None or rng.random() < 0.1:
                break
        yield problem, mappings, brute_force(problem)


@pytest.fixture(scope="module")
def small():
    return list(cases())


@pytest.fixture(scope="module")
def packings():
    """These are too large for brute force, so plain backtracking lists their solutions."""
    problems = (packing_problem(random.Random(seed)) for seed in range(40))
    return [(problem, None, list(problem.solutions())) for problem in problems]


def tally_of(problem, algorithm, **settings):
    job = problem._job(workers=1)
    vars(job).update(settings)
    tally = Tally(Count(), [WorkUnit(*job.root)], range(job.matrix.option_count))
    return Portfolio(job, [algorithm], tally), tally


def listed_by(problem, algorithm, wanted=math.inf):
    listing = Listing(problem._naming.labels, wanted)
    job = problem._job(workers=1)
    Portfolio(job, [algorithm], listing, repeatable=True).run()
    return listing


def check_counts(small, algorithm=Expanding, **settings):
    answered = 0
    for problem, _, solutions in small:
        portfolio, tally = tally_of(problem, algorithm, **settings)
        portfolio.run()
        answered += tally.complete
        assert not tally.complete or tally.standing.answer == len(solutions), "wrong count"
    assert answered > len(small) / 2  # The others have no symmetry left after their forced moves.


def test_counts_by_orbits(small, packings):
    check_counts(small + packings)
    check_counts(small[:15], orbits.Orbits)
    check_counts(small[:15], memory=10 * orbits.PENDING_BYTES)


@pytest.mark.no_cover
@pytest.mark.parametrize("forgotten", ["bounds", "weights", "colors"])
def test_a_planted_fault_is_caught(packings, monkeypatch, forgotten):
    """A graph that leaves out a part of the model must fail the test above."""
    subgraph = graph.ProblemGraph.subgraph

    def faulty(self, kinds):
        meanings = list(self._numbers)
        for vertex, kind in list(kinds.items()):
            match forgotten, meanings[kind]:
                case "bounds", (int(need), _):
                    kinds[vertex] = self.kind(need)
                case "weights", ("link", 3):
                    kinds[vertex] = self.kind(("link", 2))
                case "colors", ("link", 1):
                    del kinds[vertex]
        return subgraph(self, kinds)

    monkeypatch.setattr(graph.ProblemGraph, "subgraph", faulty)
    with pytest.raises(AssertionError, match="wrong count"):
        check_counts(packings)


@pytest.mark.parametrize("algorithm", [Expanding, fixing.OrbitalFixing])
def test_one_solution_is_found_or_there_is_none(small, packings, algorithm):
    outcomes = set()
    for problem, _, solutions in small + packings:
        listing = listed_by(problem, algorithm)
        assert set(listing.fresh) <= set(solutions)
        assert not (listing.complete and solutions)
        outcomes.add((listing.complete, len(listing.fresh)))
    assert outcomes >= {(True, 0), (False, 1)}


def test_an_assumed_symmetry_gives_solutions(small):
    found = 0
    for problem, _, solutions in small[:60]:
        listing = listed_by(problem, assumed.AssumedSymmetry)
        assert set(listing.fresh) <= set(solutions)
        assert not (listing.complete and solutions)
        found += bool(listing.fresh)
    assert found > 5


def design(points, size=3):
    return Problem({b: list(combinations(b, 2)) for b in combinations(range(points), size)})


def latin(n):
    return Problem({t: list(combinations(enumerate(t), 2)) for t in product(range(n), repeat=3)})


def test_an_assumed_symmetry_repeats_on_every_engine(use):
    found = []
    for engine in ("", "python"):
        use(engine)
        found.append(listed_by(design(13), assumed.AssumedSymmetry, 3).fresh[:3])
    assert found[0] == found[1]
    design(13).verify(found[0][2])


@pytest.mark.no_cover
def test_the_portfolio_uses_symmetry_unasked():
    assert design(15).count(timeout=60) == 60_281_712_691_200
    pigeons = [{("pigeon", p): None, hole: p} for p, hole in product(range(19), range(18))]
    assert Problem(pigeons, secondary=range(18)).first(timeout=60) is None


def test_a_count_by_orbits_goes_on_from_any_checkpoint(tmp_path):
    class Interrupted(orbits.Orbits):
        def advance(self, budget):
            budget.end = 0  # It pauses at every chance.
            super().advance(budget)
            states.append(json.loads(json.dumps(self.saved_state())))

    problem, states = design(13), []
    count_with_checkpoint(tmp_path / "count.json", *tally_of(problem, Interrupted))
    assert problem.count(checkpoint=tmp_path / "count.json") == 1_197_504_000
    assert any(state["solutions"][0] != "0x0" for state in states)
    for state in states[:: len(states) // 4] + states[-3:]:
        portfolio, tally = tally_of(problem, orbits.Orbits)
        tally.resume(0, tally.units, {"symmetry": state})
        portfolio.run()
        assert tally.standing.answer == 1_197_504_000


def test_long_leaves_go_to_the_executor():
    class Counted(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *call):
            self.tasks += 1
            return super().submit(*call)

    with Counted(1) as executor:
        portfolio, tally = tally_of(design(13), Expanding, executor=executor, memory=1)
        portfolio.run()
    assert (tally.standing.answer, executor.tasks > 0) == (1_197_504_000, True)


def test_a_call_that_might_be_long_is_not_made():
    """Each of the equal options would give a generator."""
    portfolio, tally = tally_of(Problem([[0], [1]] * 4000), orbits.Orbits)
    portfolio.run()
    assert not tally.complete


def test_a_false_symmetry_from_igraph_is_refused(monkeypatch):
    class Lying(igraph.GraphBase):
        def automorphism_group(self, **_):
            return [[1, 0, *range(2, self.vcount())]]

    monkeypatch.setattr(igraph, "GraphBase", Lying)
    with pytest.raises(DlxError, match="not a symmetry"):
        design(7).symmetries()


def test_without_the_extra(monkeypatch):
    for module in (graph, detection, classes, symmetries):
        monkeypatch.setattr(module, "has_igraph", lambda: False)
    with pytest.raises(DlxError, match=r"dlx-sudoku\[symmetry\]"):
        design(7).symmetries()
    with pytest.raises(SearchTimeout, match=r"after 0.5 s; .*dlx-sudoku\[symmetry\]"):
        design(19).count(timeout=0.5)
    assert design(7).count(up_to=relabelings(7)) == 1
    with pytest.raises(InputError, match=r"dlx-sudoku\[symmetry\]"):
        design(13).count(up_to=relabelings(13))


def relabelings(n):
    moves = [1, 0, *range(2, n)], [*range(1, n), 0]
    return [{p: tuple(sorted(m[k] for k in p)) for p in combinations(range(n), 2)} for m in moves]


# The group, and classes


def brute_force_group(problem):
    """Every permutation of the options that keeps the multiset of what the items say."""
    model, (include, exclude) = problem._naming, problem._given
    options = [k for k in range(len(model.rows)) if k not in exclude]

    def statement(image):
        said = []
        for item in model.items:
            ways = {}
            for k in options:
                if item in model.rows[k]:
                    way = model.weights.get(k, {}).get(item, 1), model.colors.get(k, {}).get(item)
                    ways.setdefault(way, []).append(image[k])
            held = sorted((w, c is None, sorted(ks)) for (w, c), ks in ways.items())
            said.append(repr((item in problem.secondary, model.bounds.get(item), held)))
        return sorted(said), {image[k] for k in include if k in image}

    images = [dict(zip(options, order, strict=True)) for order in permutations(options)]
    own = statement(images[0])
    return [image for image in images if statement(image) == own]


def test_the_group_is_that_of_brute_force():
    orders = set()
    for seed in range(60):
        problem, _ = symmetric_problem(rng := random.Random(seed), most_options=5)
        if seed % 2:  # Items that differ only in excluded options become twins.
            problem = problem.given(exclude=[k for k in problem.options if rng.random() < 0.4])
        found, group = problem.symmetries(), brute_force_group(problem)
        assert found.order == len(group)
        assert all(generator in group for generator in found.generators)
        orders.add(found.order)
    assert len(orders) > 5


def test_items_that_become_twins_are_not_swapped():
    assert Problem({"A": [1, 2], "B": [1]}).given(exclude=["B"]).symmetries().order == 1


def class_numbers(solutions, generators):
    numbers = {}
    for first in solutions:
        for solution in (members := [first] * (first not in numbers)):
            numbers.setdefault(solution, first)
            for image in {tuple(sorted(g[k] for k in solution)) for g in generators}:
                if image not in numbers:
                    numbers[image] = first
                    members.append(image)
    return numbers


def check_classes(small):
    for problem, mappings, solutions in small:
        groups = {"symmetry": problem.symmetries().generators}
        if mappings and len(set(map(str, problem.options.values()))) == len(problem.options):
            groups[None] = [on_labels(problem, mapping) for mapping in mappings]
        for up_to, generators in groups.items():
            numbers = class_numbers(solutions, generators)
            wanted = sorted(set(numbers.values()))
            assert sorted(map(numbers.get, problem.solutions(up_to=up_to or mappings))) == wanted
            assert problem.count(up_to=up_to or mappings) == len(wanted)


def on_labels(problem, mapping):
    def key(label, rename):
        colors, weights = problem.colors([label]), problem.weights.get(label, {})
        return frozenset((rename(i), colors.get(i), weights.get(i)) for i in problem.options[label])

    labels = {key(label, lambda item: item): label for label in problem.options}
    return {label: labels[key(label, mapping.get)] for label in problem.options}


def test_classes_by_burnside_and_by_the_sieve(small, monkeypatch):
    monkeypatch.setattr(burnside, "REMEMBERED_OPTIONS", 5)
    check_classes(small[:40])


def test_classes_by_canonical_forms(small, monkeypatch):
    for name in ("FEW_IMAGES", "LARGEST_SIFTED"):
        monkeypatch.setattr(classes, name, 0)
    monkeypatch.setattr(canonical_classes, "FEW_SOLUTIONS", 1)
    small = [case for case in small if len(case[2]) < 60]
    check_classes(small[30:45])
    monkeypatch.setattr(canonical_classes, "MOST_REPEATS", -math.inf)
    check_classes(small[45:60])


@pytest.mark.no_cover
def test_published_numbers_of_classes():
    assert queens(8).count(up_to="symmetry") == 12
    assert design(13).count(up_to="symmetry") == design(13).count(up_to=relabelings(13)) == 2
    assert (latin(5).count(up_to="symmetry"), latin(6).symmetries().order) == (2, 6 * 720**3)
    cubic = Problem(combinations(range(8), 2), bounds=dict.fromkeys(range(8), 3))
    assert len(set(cubic.solutions(up_to="symmetry"))) == 6


def test_costs_are_kept():
    problem = Problem({"a": [1], "b": [1], "c": [1]}, costs={"c": 1})
    group = pickle.loads(pickle.dumps(problem.symmetries()))
    assert (group.order, group.generators) == (2, ({"a": "b", "b": "a", "c": "c"},))
    assert problem.count(up_to="symmetry") == 2


def test_limits_checkpoints_progress_and_timeouts(tmp_path):
    board, path, reports = dominoes(8, 8), tmp_path / "count.json", []
    assert board.count(up_to="symmetry", checkpoint=path, progress=reports.append) == 1_629_189
    assert (reports[-1].fraction, reports[-1].solutions) == (1, 1_629_189)
    assert board.count(7, up_to="symmetry", checkpoint=path) == 7
    with pytest.raises(InputError, match="another problem"):
        board.count(up_to=[], checkpoint=path)
    assert (
        design(15).count(2, up_to="symmetry") == len([*board.solutions(2, up_to="symmetry")]) == 2
    )
    with pytest.raises(InputError, match="no checkpoint"):
        design(13).count(up_to="symmetry", checkpoint=tmp_path / "other.json")
    with pytest.raises(SearchTimeout) as caught:
        design(19).count(up_to="symmetry", timeout=0.05)
    assert caught.value.partial is None
    found = []
    with pytest.raises(SearchTimeout) as caught:
        found.extend(board.solutions(up_to="symmetry", timeout=0.05))
    assert caught.value.partial == len(found)


@pytest.mark.parametrize(
    ("up_to", "message"),
    [
        ("reflection", 'must be "symmetry" or a list'),
        ({1: 2, 2: 1}, 'must be "symmetry" or a list'),
        ([[1, 2]], r"up_to\[0\] must be a mapping"),
        ([{}, {1: 9}], r"up_to\[1\] holds 9, which is no item"),
        ([{1: 2}], "maps two items to 2"),
        ([{1: 4, 4: 1}], "maps 1 to 4, whose bounds or kind differ"),
        ([{1: 3, 3: 1}], "maps option 'a' to no option"),
    ],
)
def test_a_bad_group_is_refused(up_to, message):
    problem = Problem({"a": [1, 2], "b": [3, 4]}, secondary=[4])
    for question in (problem.count, problem.solutions):
        with pytest.raises(InputError, match=message):
            question(up_to=up_to)


@pytest.mark.parametrize(
    "problem",
    [
        lambda: Problem([[0]] * 50_000),
        lambda: Problem([["a"]] * 6000, bounds={"a": 3000}, costs=[k % 7 for k in range(6000)]),
        lambda: Problem([k, "a"] for k in range(4000)),
        lambda: Problem(  # Each path of three options can be reversed.
            ([(k, j), (k, j + 1)] for k in range(2000) for j in range(3)),
            costs=[k // 3 for k in range(6000)],
        ),
    ],
)
def test_too_many_interchangeable_parts_are_refused(problem):
    with pytest.raises(InputError, match="too large"):
        problem().count(up_to="symmetry", timeout=20)


def test_a_call_that_might_outlast_the_timeout_can_be_stopped():
    """In this process, igraph would take minutes for the first of these."""
    triangles = Problem([(k, a), (k, b)] for k in range(3000) for a, b in ("ab", "bc", "ca"))
    with pytest.raises(SearchTimeout):
        triangles.symmetries(timeout=1)
    assert Problem([k, k + 1] for k in range(7000)).symmetries(timeout=30).order == 2


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="It needs a timer's signal.")
@pytest.mark.parametrize("call", ["order", "generators", "canonical_form"])
def test_ctrl_c_during_a_call_into_igraph(call):
    whole = graph.ProblemGraph(Problem([[0]] * 3000)._job(workers=1))
    star = whole.marked(dict.fromkeys(range(3000)))
    usual = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            getattr(star, call)()
    finally:
        signal.signal(signal.SIGVTALRM, usual)


def test_a_large_given_group_must_be_all_that_keeps_its_orbits():
    even = [{k: (k + 1) % 13 for k in range(13)}, {0: 1, 1: 2, 2: 0}]
    with pytest.raises(InputError, match="fewer symmetries"):
        Problem([k] for k in range(13)).count(up_to=even)


def test_an_order_may_have_more_digits_than_python_converts():
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)  # The least limit keeps the problem small.
    try:
        assert Problem([[1]] * 320).symmetries().order == math.factorial(320) > 10**640
        assert sys.get_int_max_str_digits() == 640
    finally:
        sys.set_int_max_str_digits(usual)
