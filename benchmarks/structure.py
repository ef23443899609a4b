"""Counting by structure, on one thread: problems with far too many solutions to visit."""

import random
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from pathlib import Path

from benchmarks import instances
from benchmarks.measuring import Row, expect, in_turn, run, seconds_of
from dlx_sudoku import Problem, Tiling

ANY = 0, None


def any_copies(board: str, pieces: str | list[str]) -> Problem:
    """The pieces need no items."""
    return Problem([label.cells for label in problem_of(board, pieces).options])


def shuffled(problem: Problem, seed: int = 1) -> Problem:
    """The same problem, with its items and options in no helpful order."""
    rng = random.Random(seed)
    options, primary, secondary = (
        rng.sample(list(values), len(values))
        for values in (problem.options.values(), problem.primary, problem.secondary)
    )
    return Problem(options, primary=primary, secondary=secondary, bounds=problem.bounds)


def sides_of(r: int, c: int) -> list[tuple[str, int, int]]:
    """The left, right, upper and lower side of a cell."""
    return [("v", r, c), ("v", r, c + 1), ("h", r, c), ("h", r + 1, c)]


def hard_squares(n: int) -> Problem:
    """Each cell is blank, or is marked and takes its four sides, so no two marks are neighbors."""
    cells = list(product(range(n), repeat=2))
    options = [[cell] for cell in cells] + [[cell, *sides_of(*cell)] for cell in cells]
    return Problem(options, secondary=[side for cell in cells for side in sides_of(*cell)])


def alternating_sign_matrices(n: int) -> Problem:
    """A side's color is the sum of its row or column so far, which goes from 0 to 1."""
    cells, options = list(product(range(n), repeat=2)), []
    for (r, c), sums in product(cells, product((0, 1), repeat=4)):
        sides = dict(zip(sides_of(r, c), sums, strict=True))
        places = (c, c + 1, r, r + 1)
        is_bounded = all(k % n or total == k // n for k, total in zip(places, sums, strict=True))
        if is_bounded and sums[1] - sums[0] == sums[3] - sums[2]:
            options.append({(r, c): None} | sides)
    return Problem(options, secondary=[side for cell in cells for side in sides_of(*cell)])


def cubic_graphs(n: int) -> Problem:
    return Problem(combinations(range(n), 2), bounds=dict.fromkeys(range(n), 3))


def side_by_side(*problems: Problem) -> Problem:
    def renamed(kind: str) -> list[tuple[int, object]]:
        return [(k, item) for k, problem in enumerate(problems) for item in getattr(problem, kind)]

    options = [[(k, i) for i in o] for k, p in enumerate(problems) for o in p.options.values()]
    return Problem(options, primary=renamed("primary"), secondary=renamed("secondary"))


# Each answer is a number, or the first digits, the last digits and the length of a long one.
COUNTS: dict[str, tuple[Callable[[], Problem], int | tuple[str, str, int]]] = {
    "domino14": (partial(any_copies, "14x14", ["##"]), 112202208776036178000000),
    "domino16": (partial(any_copies, "16x16", ["##"]), 2444888770250892795802079170816),
    "strip8x200": (partial(any_copies, "8x200", ["##"]), ("237049882897", "605282496618", 191)),
    "monomer14": (
        partial(any_copies, "14x14", ["#", "##"]),
        2567773069787030667011494675812637832667677810219203068,
    ),
    "tromino12": (partial(any_copies, "12x12", ["###", "##/#."]), 17735061025562799941630),
    "tetromino8": (partial(any_copies, "8x8", "tetrominoes"), 19077209438),
    "pentomino6x10": (partial(any_copies, "10x6", "pentominoes"), 7845888732),
    "domino4x4x6": (partial(any_copies, "4x4x6", ["##"]), 932814464901633),
    "blocks18": (partial(instances.blocks, 18, 1, 2, 3, 4), 380306658250),
    "matchings30": (partial(instances.blocks, 30, 2), 6190283353629375),
    "hardsquares22": (partial(hard_squares, 22), ("920486427724", "303637413062", 87)),
    "ice16": (partial(alternating_sign_matrices, 16), 64427185703425689356896743840),
    "cubic12": (partial(cubic_graphs, 12), 11555272575),
    "threequeens": (
        lambda: side_by_side(instances.queens(11), instances.queens(12), instances.langford(11)),
        1354184704000,
    ),
}

TILINGS = [
    ("6x20", "tetrominoes", 58138539945306221167),
    ("5x30", "pentominoes", 58392569205182931904266411),
]


def checked_count(problem: Problem, wanted: int | tuple[str, str, int], name: str) -> None:
    digits = str(count := problem.count(workers=1))
    expect(
        count if isinstance(wanted, int) else (digits[:12], digits[-12:], len(digits)), wanted, name
    )


def problem_of(board: str, pieces: str | list[str]) -> Problem:
    return Tiling(board, pieces, copies=ANY).problem()


def count_problem(board: str, pieces: str) -> int:
    return problem_of(board, pieces).count(workers=1)


def tile(board: str, pieces: str) -> int:
    return Tiling(board, pieces, copies=ANY).count(workers=1)


def structure(args: Namespace, folder: Path) -> Iterator[Row]:
    for name, (build, wanted) in COUNTS.items():
        problem = build()
        counts = (partial(checked_count, p, wanted, name) for p in (problem, shuffled(problem)))
        tidy, mixed = in_turn(*counts, rounds=3)
        yield Row("structure", f"{name}, shuffled", "as built", tidy, {"": mixed})
    for board, pieces, wanted in TILINGS:
        ours = seconds_of(partial(tile, board, pieces), wanted, 0.3)
        theirs = seconds_of(partial(count_problem, board, pieces), wanted, 0.3)
        name = f"`Tiling.count`, {pieces} on {board}"
        yield Row("structure", name, "`problem().count()`", theirs, {"": ours})

    build, total = COUNTS["domino16"]
    board = build()
    questions = {
        "`marginals()`": lambda: expect(2 * board.marginals(workers=1)[0], total, "a corner"),
        "`sample(1000)`": lambda: board.verify(board.sample(1000, workers=1)[-1]),
        "`count_by()`": lambda: expect(board.count_by(workers=1), {128: total}, "count_by"),
    }
    counting, *times = in_turn(partial(board.count, workers=1), *questions.values())
    for question, seconds in zip(questions, times, strict=True):
        yield Row("structure", f"{question}, domino16", "`count()`", counting, {"": seconds})

    problem = COUNTS["tromino12"][0]()
    one, two = in_turn(*(partial(problem.count, workers=n) for n in (1, 2)), rounds=9)
    yield Row("threads", "count, tromino12", "one thread", one, {"": two})

    for length in (30, 300):
        extra = run([sys.executable, "-m", "benchmarks.structure", f"5x{length}"]).strip()
        print(f"structure: counting pentominoes on 5x{length} took {extra} MB", file=sys.stderr)


def peak_megabytes() -> float:
    """The most memory that this process has had, as Linux reports it."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def extra_megabytes(board: str) -> float:
    """How much a count raises the peak memory of a process that has the problem already."""
    tiling = Tiling(board, "pentominoes", copies=ANY)
    tiling.count(1, workers=1)
    before = peak_megabytes()
    tiling.count(workers=1)
    return peak_megabytes() - before


if __name__ == "__main__":
    print(f"{extra_megabytes(sys.argv[1]):.0f}")
