"""The sweep itself: its parts, its order, and its compiled layers against the Python ones."""

import random
from contextlib import suppress
from itertools import product
from types import SimpleNamespace

import _dlx_sudoku as core
import pytest
from models import dominoes, forced, partitions, random_problem

from dlx_sudoku import Problem, Tiling
from dlx_sudoku.search.algorithms.sweep import layers, passes
from dlx_sudoku.search.algorithms.sweep.plan import Plan
from dlx_sudoku.search.components import factor

TARGET = core.targets()[0]


def pieces_of(problem):
    factors = factor(problem._naming.matrix, problem._given)
    return factors.components if factors else []


def plan_of(matrix, amounts=()):
    return Plan(Problem([[0]])._job(workers=1).child(matrix), amounts)


def layers_of(matrix, target, threads=1, amounts=()):
    plan = plan_of(matrix, amounts)
    plan.target = target  # Both engines follow the core's order here.
    owner = SimpleNamespace(budget=SimpleNamespace(threads=threads), steps=0, nodes=0)
    sweep, found = passes.Sweep(owner, plan, 2**30), []
    while sweep.layer.position < len(plan):
        list(sweep.advance())
        found.append(dict(sweep.layer.items()))
    return found


def widest_layer(problem):
    return max(map(len, layers_of(pieces_of(problem)[-1].matrix, TARGET)))


def shuffled(problem, seed):
    rng = random.Random(seed)

    def mixed(values):
        return rng.sample(list(values), len(values))

    options = mixed([mixed(option) for option in problem.options.values()])
    primary, secondary = mixed(problem.primary), mixed(problem.secondary)
    return Problem(options, primary=primary, secondary=secondary, bounds=problem.bounds)


def hard_squares(height, width):
    cells = list(product(range(height), range(width)))
    sides = [[("h", r, c), ("h", r + 1, c), ("v", r, c), ("v", r, c + 1)] for r, c in cells]
    marks = [[cell, *around] for cell, around in zip(cells, sides, strict=True)]
    return Problem([[cell] for cell in cells] + marks, secondary=set().union(*sides))


def test_the_engines_agree_on_every_layer(monkeypatch):
    monkeypatch.setattr(passes, "SHARED_FROM", 2)
    compared = 0
    for seed in range(150):
        rng = random.Random(seed)
        problem = random_problem(rng, 16, 9, weighted=seed % 2)
        for matrix, options in pieces_of(problem):
            amounts = [rng.randint(-3, 3) * rng.choice([1, 2**70]) for _ in options] * (
                seed % 3 == 0
            )
            expected = layers_of(matrix, None, 1, amounts)
            assert layers_of(matrix, TARGET, 1 + seed % 4 // 3 * 2, amounts) == expected
            compared += len(expected) > 2
    assert compared > 30


@pytest.mark.parametrize("width", [20, 50, 150])
def test_a_frontier_may_have_any_width(width):
    # Two rings of items, each of which is covered by its even options or by its odd ones.
    spokes = [[(k, j) for j in range(width)] for k in range(6)]
    options = [spokes[k] + spokes[(k + 1) % 6] for k in range(6)] + spokes
    [(matrix, _)] = pieces_of(Problem(options, bounds={(0, 0): (1, 2), (3, width - 1): (1, 3)}))
    assert plan_of(matrix).words > 1
    assert layers_of(matrix, TARGET) == layers_of(matrix, None)
    assert layers_of(matrix, TARGET)[-1] == {0: 18}  # the matchings of a hexagon


def test_without_the_core_a_long_shuffled_board_with_a_hub_is_still_narrow(use):
    board = Tiling("4x30", "dominoes", copies=60).problem()
    expected = board.count()
    use("python")
    assert forced(shuffled(board, 1), "sweep").count(timeout=60) == expected


def test_the_engines_agree_on_the_way_back_with_long_ranks():
    rng = random.Random(1)
    step = layers.Step([(0, 0, 0), (1, 1, 0), (2, 2 | 1 << 64, 0)], (), 0, 1 << 64 | 1)
    states = [low | high << 64 for low in range(4) for high in range(4)]
    counts = [(state, rng.choice([1, 2**64 - 1, 2**64, 3**80])) for state in states]
    reached = layers.Layer(0, 2, 4, 128, layers.packed(counts, 2, 4))
    ways = [(after, n) for state, n in counts for _, after in layers.successors(state, step)]
    totals = {state: sum(n for after, n in ways if after == state) for state, _ in ways}
    ranks = [(s, rank) for s, n in totals.items() for rank in (0, n - 1, rng.randrange(n), n // 2)]
    results = []
    for engine in (layers, core):
        arrivals = engine.Arrivals(layers.Layer(1, 2, 3, 192, layers.packed(ranks, 2, 3)))
        arrivals.find(reached, step)
        results.append((arrivals.by_rank(), [sorted(arrivals.into(k)) for k in range(len(ranks))]))
    assert results[0] == results[1]
    assert len(results[0][0][0]) == len(ranks)


def test_threads_share_large_layers():
    [(matrix, _)] = pieces_of(partitions(22, [2]))
    assert layers_of(matrix, TARGET, 3)[-1] == {0: 13_749_310_575}  # 21!!


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("problem", "row_by_row"),
    [
        (dominoes(8, 40), 70),
        (dominoes(10, 10), 252),
        (Tiling("8x20", "dominoes", copies=80).problem(), 70),
        (Problem([("r", r), ("c", c)] for r in range(12) for c in range(12)), 924),
        (hard_squares(12, 12), 466),
        (hard_squares(8, 30), 68),
        (Tiling("4x20", "tetrominoes", copies=(0, None)).problem(), 149),
    ],
)
def test_a_shuffled_board_is_swept_about_as_well_as_row_by_row(problem, row_by_row, seed):
    assert widest_layer(shuffled(problem, seed)) <= 2 * row_by_row


def test_givens_and_forced_moves_cut_a_problem_into_parts():
    board = dominoes(2, 9)
    wall = next(label for label, cells in board.options.items() if cells == ((0, 3), (1, 3)))
    assert len(pieces_of(board)) == 1
    assert [len(piece.options) for piece in pieces_of(board.given(include=[wall]))] == [7, 13]
    chain = dominoes(1, 8)
    forced, pieces = factor(chain._naming.matrix, chain._given)
    assert (sorted(forced), pieces) == ([0, 2, 4, 6], [])


def test_tiny_parts_go_in_bundles():
    pieces = pieces_of(Problem([k] for k in range(600) for _ in range(2)))
    assert [len(piece.options) for piece in pieces] == [176, 512, 512]


def test_an_item_that_constrains_nothing_joins_nothing():
    options = [{k: None, "any": None, "paint": "red"} for k in (1, 2) * 20]
    assert len(pieces_of(Problem(options, secondary=["paint"], bounds={"any": (0, None)}))) == 2
    assert len(pieces_of(Problem(options, secondary=["paint"], bounds={"any": (0, 39)}))) == 1


def fuzz_sweep(seed):
    """Any arguments, and any order of calls, give a result or an exception.

    It yields the number of each call that gave a result.
    """
    rng = random.Random(seed)
    words, wildness = rng.choice([1, 1, 2, 3]), rng.choice([0, 0.02, 0.2])

    def number(below):
        wild = rng.choice([-1, 0, below, 64, 200])
        return wild if rng.random() < wildness else rng.randrange(max(below, 1))

    def mask():
        return sum(1 << abs(number(64 * words)) for _ in range(rng.randrange(3)))

    def step():
        moves = [(0, 0, 0)] + [(mask(), mask(), mask()) for _ in range(rng.randrange(4))]
        ranges = [(number(64 * words), 7, number(2), 6, number(4), 5)] * rng.randrange(2)
        keep = 2 ** (64 * words) - 1 ^ mask()
        costs = [number(9) for _ in moves] * rng.choice([0, 0, 1, 2])
        need = mask() * (rng.random() < 0.1)
        return layers.Step(moves[rng.random() < wildness :], ranges, need, keep, costs)

    def heights():
        return [number(rng.choice([1, 9, 2**31])) for _ in range(6 + number(1))]

    def layer():
        digits = 1 + number(3)
        records = [(mask() % 2 ** (64 * words), 7) for _ in range(rng.randrange(4))]
        data = layers.packed(records, words, max(digits, 1)) + bytes(abs(number(1)))
        return layers.Layer(0, words + number(1), digits, 0, data)

    def go_back(arrivals):
        return arrivals.find(layer(), step()), arrivals.by_rank(), arrivals.into(number(3))

    pool = [core.Builder() for _ in range(2)]
    [(matrix, _)] = pieces_of(dominoes(2, 3))
    graph = core.Graph(
        core.Matrix(*matrix.arguments()), [256] * 6, [rng.random() < 0.3 for _ in range(6)]
    )
    calls = [
        lambda a, b: a.reset(words + number(1), 1 + number(3), 1 + number(2), number(50)),
        lambda a, b: a.follow(layer(), step()),
        lambda a, b: a.precede(b, layer(), step()),
        lambda a, b: (a.dump(), a.bit_length()),
        lambda a, b: go_back(core.Arrivals(layer())),
        lambda a, b: core.prune(layer(), [0.5] * (64 * words + number(1)), 1e30, number(3)),
        lambda a, b: graph.grow(number(6), number(4), heights() * rng.randrange(2), True),
        lambda a, b: graph.smooth(heights(), number(3)),
        lambda a, b: core.Graph(
            core.Matrix(*matrix.arguments()), heights(), [False] * (6 + number(1))
        ),
    ]
    for _ in range(30):
        with suppress(ValueError, TypeError, OverflowError, IndexError):
            calls[k := rng.randrange(len(calls))](*rng.choices(pool, k=2))
            yield k


def test_the_bindings_survive_any_calls():
    assert len({k for seed in range(200) for k in fuzz_sweep(seed)}) == 9
