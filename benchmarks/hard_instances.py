"""Problems on which backtracking is the wrong algorithm, as the arguments of `Problem`."""

import random
from collections.abc import Callable, Iterable
from itertools import combinations, permutations, product
from typing import Any

from dlx_sudoku import Layout, Problem, Sudoku, Tiling, generate_grids

Arguments = dict[str, Any]


def stated(options: Iterable, secondary: Iterable = (), **more: Any) -> Arguments:
    options, optional = list(options), dict.fromkeys(secondary)
    primary = dict.fromkeys(item for option in options for item in option if item not in optional)
    return {"options": options, "primary": list(primary), "secondary": list(optional), **more}


def kinds(options: list, *names: str) -> list:
    """The items of these options whose first part is one of the names."""
    return [item for option in options for item in option if item[0] in names]


def shuffled(arguments: Arguments, seed: int) -> Arguments:
    rng, options, weights = random.Random(seed), arguments["options"], arguments.get("weights")
    order = rng.sample(range(len(options)), len(options))
    return arguments | {
        "options": [options[k] for k in order],
        "primary": rng.sample(arguments["primary"], len(arguments["primary"])),
        "weights": weights and {place: weights[k] for place, k in enumerate(order)},
    }


def with_holes(rows: list, holes: int, seed: int, box: int = 0) -> Arguments:
    """Fill in a Latin square again, or with `box` a sudoku, from which some cells were erased."""

    def option(r: int, c: int, digit: int) -> list:
        lines = [("cell", r, c), ("row", r, digit), ("column", c, digit)]
        return [*lines, ("box", r // box, c // box, digit)] if box else lines

    erased = random.Random(seed).sample(list(product(range(len(rows)), repeat=2)), holes)
    missing = {item for r, c in erased for item in option(r, c, rows[r][c])}
    options = (option(r, c, digit) for r, c in erased for digit in rows[0])
    return stated(filter(missing.issuperset, options))


def quasigroup(n: int, holes: int, seed: int) -> Arguments:
    triples = list(product(range(n), repeat=3))
    square = Problem([("cell", r, c), ("row", r, d), ("column", c, d)] for r, c, d in triples)
    digits = [triples[k][2] for k in square.first(seed=seed)]
    return with_holes([digits[r * n : r * n + n] for r in range(n)], holes, seed)


def sudoku(box: int, holes: int, seed: int) -> Arguments:
    (grid,) = generate_grids(1, seed=seed, layout=Layout(size=box * box))
    return with_holes(list(grid.rows), holes, seed, box)


def jigsaw(regions: str) -> Arguments:
    return stated(Sudoku("." * 81, layout=Layout(regions=regions)).problem().options.values())


def queens(n: int) -> Arguments:
    options = [[("r", r), ("c", c), ("a", r + c), ("b", r - c)] for r in range(n) for c in range(n)]
    return stated(options, kinds(options, "a", "b"))


def langford(n: int) -> Arguments:
    return stated([-k, s, s + k + 1] for k in range(1, n + 1) for s in range(2 * n - k - 1))


def schoolgirls(n: int) -> Arguments:
    """Kirkman's rows of three. On the first day they walk in order."""
    rows = [row for row in combinations(range(n), 3) if len({girl // 3 for girl in row}) == 3]
    days = [f"day {k}" for k in range(1, n // 2)]
    return stated([*product([day], row), *combinations(row, 2)] for day in days for row in rows)


def coloring(vertices: int, edges: int, colors: int, seed: int) -> Arguments:
    options = {(v, c): [("vertex", v)] for v in range(vertices) for c in range(colors)}
    for edge in random.Random(seed).sample(list(combinations(range(vertices), 2)), edges):
        for vertex, color in product(edge, range(colors)):
            options[vertex, color].append(("edge", edge, color))
    return stated(options.values(), kinds(list(options.values()), "edge"))


def satisfiability(variables: int, clauses: int, seed: int) -> Arguments:
    """Random clauses of three literals. A variable is an item, and its value a color."""
    rng = random.Random(seed)
    triples = [rng.sample(range(variables), 3) for _ in range(clauses)]
    options = [{("clause", k): None, v: rng.randrange(2)} for k, t in enumerate(triples) for v in t]
    return stated(options, range(variables))


def edge_matching(n: int, colors: int, seed: int) -> Arguments:
    """Tiles cut from a board whose inner edges have random colors, and whose border has none."""
    rng, cells = random.Random(seed), list(product(range(n), repeat=2))
    sides = [[("h", r, c), ("v", r, c + 1), ("h", r + 1, c), ("v", r, c)] for r, c in cells]
    inner = [e for edges in sides for e in edges[1:3] if n not in e]
    paint = {edge: 1 + rng.randrange(colors) for edge in inner}
    options = []
    for (tile, home), (cell, edges) in product(enumerate(sides), enumerate(sides)):
        for turned in dict.fromkeys(tuple(map(paint.get, home[k:] + home[:k])) for k in range(4)):
            shown = {edge: color for edge, color in zip(edges, turned, strict=True) if color}
            if shown.keys() == paint.keys() & edges:
                options.append({("cell", cell): None, ("tile", tile): None} | shown)
    return stated(options, inner)


def rota(people: int, days: int, seed: int) -> Arguments:
    """Early, late and night shifts, shared fairly, with days off and a rest after each night."""
    rng, staff, options = random.Random(seed), (people // 4, people // 4, people // 6), []
    for who, day, shift in product(range(people), range(days), range(3)):
        if rng.random() < 0.75:
            extra = [[("rest", who, day - 1)], [], [("rest", who, day), ("nights", who)]][shift]
            counted = [("shift", day, shift), ("total", who), ("week", who, day // 7)]
            options.append([*counted, ("day", who, day), *extra])
    total, nights = sum(staff) * days // people, -(-staff[2] * days // people)
    ranges = {"total": (total, total + 1), "nights": (nights - 1, nights), "week": (3, 5)}
    bounds = {item: ranges[item[0]] for item in kinds(options, *ranges)}
    bounds |= {item: staff[item[2]] for item in kinds(options, "shift")}
    return stated(options, kinds(options, "day", "rest"), bounds=bounds)


def hours(people: int, days: int, low: int, high: int) -> Arguments:
    """Shifts of 8, 8 and 12 hours. Nobody works six days running, or an ever earlier shift."""
    options, weights = [], {}
    for who, day, shift in product(range(people), range(days), range(3)):
        rests = [("rest", who, day - (shift < later), later) for later in (1, 2)]
        runs = [("run", who, first) for first in range(max(day - 5, 0), min(day + 1, days - 5))]
        weights[len(options)] = {("hours", who): (8, 8, 12)[shift]}
        options.append([("shift", day, shift), ("hours", who), ("day", who, day), *rests, *runs])
    ranges = {"hours": (low, high), "run": (0, 5)}
    bounds = {item: ranges[item[0]] for item in kinds(options, *ranges)}
    bounds |= {item: (3, 2, 2)[item[2]] for item in kinds(options, "shift")}
    return stated(options, kinds(options, "day", "rest"), bounds=bounds, weights=weights)


def league(teams: int) -> Arguments:
    """Home and away in two halves, never three alike running. Two pairs of teams share grounds."""
    half, options = teams - 1, []
    for week, (home, away) in product(range(2 * half), permutations(range(teams), 2)):
        option = [("plays", home, week), ("plays", away, week), ("game", home, away)]
        option.append(("meeting", week // half, *sorted((home, away))))
        for first in range(max(week - 2, 0), min(week + 1, 2 * half - 2)):
            option += [("run", "home", home, first), ("run", "away", away, first)]
        options.append(option + [("ground", home // 2, week)] * (home < 4))
    bounds = dict.fromkeys(kinds(options, "run"), (0, 2))
    return stated(options, kinds(options, "ground"), bounds=bounds)


def any_copies(board: str, piece: str, *holes: tuple) -> Arguments:
    placements = Tiling(board, [piece], copies=(0, None)).problem().options
    return stated(list(p.cells) for p in placements if set(holes).isdisjoint(p.cells))


def desks(people: int, seed: int) -> Arguments:
    """Half of the people can use only a few desks, which are one too few."""
    rng, half = random.Random(seed), people // 2
    usable = [range(half - 1 if who < half else 2 * people) for who in range(people)]
    pairs = ((who, desk) for who in range(people) for desk in rng.sample(usable[who], half - 4))
    return stated(([("person", who), desk] for who, desk in pairs), range(2 * people))


WITH_GRIDS = (
    "DDCCCCCBF DDCCCBBBF DACBBBFFF DAABEBEFF DDAAEEEFF DGAAHEEEE GGGAHIIII GGGAHIHII GGHHHHHII"
)
WITH_NONE = (
    "DBBCCCCCC DBBBBCFFC DBAABBFFC DAAAAEEFF DAAEEEEEF DDAGGEEIF GDDGHHIIF GGGGHHHII GHHHHIIII"
)

# The instances whose names end in "no" have no solution.
FINDING: dict[str, Callable[[], Arguments]] = {
    "quasigroup30": lambda: quasigroup(30, 375, 1),
    "quasigroup36": lambda: quasigroup(36, 540, 2),
    "sudoku25": lambda: sudoku(5, 365, 3),
    "jigsaw": lambda: jigsaw(WITH_GRIDS),
    "jigsawno": lambda: jigsaw(WITH_NONE),
    "queens150": lambda: queens(150),
    "langford63": lambda: langford(63),
    "sts27": lambda: stated(list(combinations(t, 2)) for t in combinations(range(27), 3)),
    "kirkman15": lambda: schoolgirls(15),
    "color3": lambda: coloring(400, 900, 3, 1),
    "color3no": lambda: coloring(300, 740, 3, 1),
    "edges7": lambda: edge_matching(7, 7, 1),
    "rota24": lambda: rota(24, 28, 1),
    "league14": lambda: league(14),
    "hours12": lambda: hours(12, 28, 144, 156),
    "ypent20x20": lambda: any_copies("20x20", "####/.#.."),
    "ycube5": lambda: any_copies("5x5x5", "####/.#.."),
    "mutilated20no": lambda: any_copies("20x20", "##", (0, 0), (19, 19)),
    "bars18no": lambda: any_copies("18x18", "####"),
    "bricks10no": lambda: any_copies("10x6x6", "####/####"),
    "ltetro10no": lambda: any_copies("10x10", "###/#.."),
    "langford17no": lambda: langford(17),
    "desks50no": lambda: desks(50, 1),
}
