"""Boards that are narrow or have large pieces, as built and shuffled, on one thread."""

import random
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.measuring import Row, plain_time, seconds_of
from dlx_sudoku import Placement, Problem, Tiling

ANY = 0, None
ROOK_STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)
KNIGHT_STEPS = [(a, b) for a, b in product(range(-2, 3), repeat=2) if abs(a * b) == 2]


def shuffled(problem: Problem, seed: int = 1) -> Problem:
    """The same problem, with its items and options in no helpful order."""
    rng = random.Random(seed)
    labels, primary, secondary = (
        rng.sample(list(values), len(values))
        for values in (problem.options, problem.primary, problem.secondary)
    )
    options = {label: problem.options[label] for label in labels}
    costs = problem.costs or None
    return Problem(
        options, primary=primary, secondary=secondary, bounds=problem.bounds, costs=costs
    )


def guards(*boards: tuple[int, int], steps: Iterable[tuple[int, int]] = ROOK_STEPS) -> Problem:
    """The fewest guards such that each cell of each board has one on it, or a step away."""
    cells = [(k, *cell) for k, sides in enumerate(boards) for cell in product(*map(range, sides))]
    inside, reach = set(cells), [(0, 0), *steps]
    options = [sorted(inside & {(k, r + a, c + b) for a, b in reach}) for k, r, c in cells]
    bounds = dict.fromkeys(cells, (1, None))
    return Problem(options, primary=cells, bounds=bounds, costs=[1] * len(cells))


def most_pieces(board: str, piece: str) -> Problem:
    """Pack as many copies as fit: an empty cell costs 1."""
    problem = Tiling(board, {"piece": piece, "gap": "#"}, copies=ANY).problem()
    labels = problem.options
    return Problem([p.cells for p in labels], costs=[int(p.piece == "gap") for p in labels])


def spin_glass(rows: int, columns: int) -> Problem:
    """Each cell is up or down. Each bond asks two neighbors to agree or to differ, or costs 1."""
    rng, cells, options, costs = (
        random.Random(1),
        list(product(range(rows), range(columns))),
        [],
        [],
    )
    for r, c in cells:
        for other in [(r, c + 1)] * (c + 1 < columns) + [(r + 1, c)] * (r + 1 < rows):
            should_agree = rng.random() < 0.5
            for mine, theirs in product(("up", "down"), repeat=2):
                options.append({((r, c), other): None, (r, c): mine, other: theirs})
                costs.append(int((mine == theirs) != should_agree))
    return Problem(options, secondary=cells, costs=costs)


def priced_tiling(board: str, pieces: str) -> Problem:
    """Any copies of the pieces, where each placement has a random cost."""
    rng, placements = random.Random(1), Tiling(board, pieces, copies=ANY).problem().options

    def piece_shape_and_place(placement: Placement) -> object:
        top, left = map(min, zip(*placement.cells, strict=True))
        return placement.piece, [(r - top, c - left) for r, c in placement.cells], top, left

    options = [placement.cells for placement in sorted(placements, key=piece_shape_and_place)]
    return Problem(options, costs=[rng.randint(1, 99) for _ in options])


def rectangles(board: str, copies: Mapping[tuple[int, int], int | tuple[int, None]]) -> Tiling:
    pieces = {f"{h}x{w}": "/".join(["#" * w] * h) for h, w in copies}
    return Tiling(board, pieces, copies=dict(zip(pieces, copies.values(), strict=True)))


def partridge(n: int) -> Tiling:
    """One square of side 1, two of side 2, and so on up to n, in a square."""
    side = n * (n + 1) // 2
    return rectangles(f"{side}x{side}", {(k, k): k for k in range(1, n + 1)})


CHEAPEST: dict[str, tuple[Callable[[], Problem], int]] = {
    "guards10x40": (lambda: guards((40, 10)), 94),
    "mostw8x40": (lambda: most_pieces("40x8", "#../##./.##"), 20),
    "spins14x40": (lambda: spin_glass(40, 14), 157),
    "tetrominoes7x60": (lambda: priced_tiling("60x7", "tetrominoes"), 1011),
    "eightboards": (lambda: guards(*((9, side) for side in range(7, 15))), 186),
    "guards13x13": (lambda: guards((13, 13)), 40),
    "knights5x60": (lambda: guards((60, 5), steps=KNIGHT_STEPS), 48),
    "pentominoes5x40": (lambda: priced_tiling("40x5", "pentominoes"), 276),
}

# Each has whether there is a tiling.
FINDING: dict[str, tuple[Callable[[], Tiling], bool]] = {
    "partridge6no": (lambda: partridge(6), False),
    "partridge7no": (lambda: partridge(7), False),
    "partridge8": (lambda: partridge(8), True),
    "heptomino21x26": (lambda: Tiling("26x21", ["#####/.##.."], copies=ANY), True),
    "t12x30no": (lambda: Tiling("30x12", ["###/.#."], copies=ANY), False),
}


def least_cost(problem: Problem) -> int:
    return problem.cost(*problem.cheapest(workers=1))


def is_solvable(problem: Problem | Tiling) -> bool:
    return problem.first(workers=1) is not None


def boards(args: Namespace, folder: Path) -> Iterator[Row]:
    for name, (build, least) in CHEAPEST.items():
        for label, problem in (name, built := build()), (f"{name}, shuffled", shuffled(built)):
            yield plain_time("boards", label, seconds_of(partial(least_cost, problem), least))
    for name, (make, has_tiling) in FINDING.items():
        for label, tiling in (
            (name, made := make()),
            (f"{name}, shuffled", shuffled(made.problem())),
        ):
            yield plain_time("boards", label, seconds_of(partial(is_solvable, tiling), has_tiling))
