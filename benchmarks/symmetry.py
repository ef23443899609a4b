"""Designs, and other problems that are full of symmetry. One thread, as built and shuffled."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from pathlib import Path

from benchmarks import hard_instances
from benchmarks.hard_instances import Arguments, kinds, shuffled, stated
from benchmarks.measuring import Row, expect, in_turn, plain_time, seconds_of
from dlx_sudoku import Problem

SOME = "a solution"


def latin_squares(n: int) -> Arguments:
    cells = product(range(n), repeat=3)
    return stated([("cell", r, c), ("row", r, v), ("column", c, v)] for r, c, v in cells)


def orthogonal_squares(n: int) -> Arguments:
    """The top rows are in order."""
    cells = (cell for cell in product(range(n), repeat=4) if cell[0] or len(set(cell[1:])) == 1)
    return stated([*combinations(enumerate(cell), 2)] for cell in cells)


def sudoku_rows(height: int, width: int, rows: int) -> Arguments:
    n = height * width
    options = [
        [("cell", r, c), ("row", r, v), ("column", c, v), ("box", r // height, c // width, v)]
        for r, c, v in product(range(rows), range(n), range(n))
    ]
    return stated(options, kinds(options, "column") if rows < n else ())


def designs(points: int, size: int, times: int = 1) -> Arguments:
    """Blocks of points, such that each pair of points is in `times` of them."""
    options = [[*combinations(block, 2)] for block in combinations(range(points), size)]
    return stated(options, bounds=dict.fromkeys(combinations(range(points), 2), times))


def tournaments(teams: int) -> Arguments:
    games = product(combinations(range(teams), 2), range(teams - 1))
    return stated([pair, *(("plays", team, day) for team in pair)] for pair, day in games)


def regular_graphs(n: int, degree: int) -> Arguments:
    return stated(combinations(range(n), 2), bounds=dict.fromkeys(range(n), degree))


def mycielski_colorings(needed: int, colors: int) -> Arguments:
    """Mycielski's graph has no triangle, and yet needs many colors."""
    edges, n = [(0, 1)], 2
    for _ in range(needed - 2):
        copies = [(end, n + other) for a, b in edges for end, other in ((a, b), (b, a))]
        edges, n = edges + copies + [(n + v, 2 * n) for v in range(n)], 2 * n + 1
    options = [
        [("vertex", v), *(("edge", edge, color) for edge in edges if v in edge)]
        for v, color in product(range(n), range(colors))
    ]
    return stated(options, kinds(options, "edge"))


def queen_colorings(n: int) -> Arguments:
    options = [
        [("cell", r, c), *(("line", way, at, k) for way, at in enumerate((r, c, r + c, r - c)))]
        for r, c, k in product(range(n), repeat=3)
    ]
    return stated(options, kinds(options, "line"))


# Each has SOME solution to find, None to show that there is none, or a number to count.
PROBLEMS: dict[str, tuple[Callable[[], Arguments], int | str | None]] = {
    "mols9": (partial(orthogonal_squares, 9), SOME),
    "mols10": (partial(orthogonal_squares, 10), SOME),
    "kirkman21": (partial(hard_instances.schoolgirls, 21), SOME),
    "design25": (partial(designs, 25, 4), SOME),
    "design19": (partial(designs, 19, 4, 2), SOME),
    "mols6no": (partial(orthogonal_squares, 6), None),
    "mycielski6no": (partial(mycielski_colorings, 6, 5), None),
    "queencolors8no": (partial(queen_colorings, 8), None),
    "color8no": (partial(hard_instances.coloring, 70, 1000, 8, 1), None),
    "sudoku6": (partial(sudoku_rows, 2, 3, 6), 28200960),
    "band": (partial(sudoku_rows, 3, 3, 3), 948109639680),
    "sts15": (partial(designs, 15, 3), 60281712691200),
    "latin7": (partial(latin_squares, 7), 61479419904000),
    "cubic20": (partial(regular_graphs, 20, 3), 976273961160363172131825),
    "tournaments10": (partial(tournaments, 10), 444733651353600),
}
LONG = {"latin8": (partial(latin_squares, 8), 108776032459082956800)}
CLASSES: dict[str, tuple[Callable[[], Arguments], int]] = {
    "sts13-classes": (partial(designs, 13, 3), 2),
    "latin6-classes": (partial(latin_squares, 6), 12),
    "cubic12-classes": (partial(regular_graphs, 12, 3), 94),
    "sts15-classes": (partial(designs, 15, 3), 80),
}
EVERY = PROBLEMS | LONG | CLASSES


def answer(name: str, problem: Problem) -> None:
    wanted = EVERY[name][1]
    if wanted is SOME:
        problem.verify(problem.first())
    elif wanted is None:
        expect(problem.first(), None, name)
    else:
        expect(
            problem.count(up_to="symmetry" if name in CLASSES else None, workers=1), wanted, name
        )


def both_orders(name: str) -> list[Callable[[], None]]:
    built = EVERY[name][0]()
    return [partial(answer, name, Problem(**stating)) for stating in (built, shuffled(built, 1))]


def symmetry(args: Namespace, folder: Path) -> Iterator[Row]:
    for name in PROBLEMS:
        tidy, mixed = in_turn(*both_orders(name), rounds=3)
        yield Row("symmetry", f"{name}, shuffled", "as built", tidy, {"": mixed})
    for name, (build, _) in (LONG | CLASSES).items():
        yield plain_time("symmetry", name, seconds_of(partial(answer, name, Problem(**build()))))
