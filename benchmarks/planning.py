"""Problems of planning and of tight sums, as the arguments of `Problem`."""

import random
from collections.abc import Iterable
from itertools import combinations, product
from typing import Any

from benchmarks import hard_instances as hard
from benchmarks.hard_instances import Arguments


class Builder:
    """Collects options. The first part of an item is its kind."""

    def __init__(self) -> None:
        self._options: list[dict] = []
        self._weights: dict[int, dict] = {}
        self._costs: list[int] = []

    def add(self, items: Iterable, cost: int = 0, sums: Any = (), colors: Any = ()) -> None:
        """Add an option. `sums` maps further items to weights, and `colors` to colors."""
        self._weights[len(self._options)] = dict(sums)
        self._options.append(dict.fromkeys([*items, *dict(sums)]) | dict(colors))
        self._costs.append(cost)

    def stated(self, *secondary: str, own: Any = (), **spans: Any) -> Arguments:
        """Some kinds are secondary, some have bounds, and single items may have their `own`."""
        bounds = {item: spans[item[0]] for item in hard.kinds(self._options, *spans)} | dict(own)
        more = {"bounds": bounds, "weights": self._weights, "costs": self._costs}
        return hard.stated(self._options, hard.kinds(self._options, *secondary), **more)


def windows(kind: str, who: Any, day: int, days: int, width: int) -> list[tuple]:
    """An item for each run of `width` days that holds this day."""
    return [(kind, who, k) for k in range(max(day - width + 1, 0), min(day, days - width) + 1)]


def magic_square(n: int) -> Arguments:
    model = Builder()
    for r, c, value in product(range(n), range(n), range(1, n * n + 1)):
        lines = [("row", r), ("column", c)] + ["down"] * (r == c) + ["up"] * (r + c == n - 1)
        model.add([("cell", r, c), ("value", value)], sums={("sum", line): value for line in lines})
    return model.stated(sum=n * (n * n + 1) // 2)


def cars(n: int, seed: int) -> Arguments:
    """Order cars on a line, where each station can fit its extra to only p of any q in a row."""
    rng, model, line = random.Random(seed), Builder(), []
    stations = list(enumerate([(1, 2), (2, 3), (1, 3), (2, 5), (1, 5)]))
    for _ in range(n):
        has_room = [sum(car[s] for car in line[1 - q :]) < p for s, (p, q) in stations]
        line.append(tuple(room and rng.random() < 0.8 for room in has_room))
    for place, car in product(range(n), sorted(set(line))):
        extras = [(("one", "two")[p - 1], s, q) for s, (p, q) in stations if car[s]]
        runs = [(kind, s, place - k) for kind, s, q in extras for k in range(q)]
        model.add([("place", place), ("car", car), *runs])
    return model.stated("one", two=(0, 2), own={("car", car): line.count(car) for car in line})


def bins(count: int, seed: int) -> Arguments:
    """Bins of 100, and things that fill them exactly, three to a bin."""
    rng, model, sizes = random.Random(seed), Builder(), []
    for _ in range(count):
        large = rng.randint(38, 49)
        small = rng.randint(25, (100 - large) // 2)
        sizes += large, small, 100 - large - small
    rng.shuffle(sizes)
    for (thing, size), place in product(enumerate(sizes), range(count)):
        model.add([("thing", thing)], sums={("bin", place): size})
    return model.stated(bin=(0, 100))


def jobs(agents: int, count: int, seed: int) -> Arguments:
    """Generalized assignment: each job takes up part of one agent's capacity."""
    rng, model = random.Random(seed), Builder()
    sizes = [[rng.randint(5, 25) for _ in range(count)] for _ in range(agents)]
    for agent, job in product(range(agents), range(count)):
        model.add([("job", job)], rng.randint(10, 50), {("agent", agent): sizes[agent][job]})
    room = {("agent", k): (0, sum(row) * 4 // (5 * agents)) for k, row in enumerate(sizes)}
    return model.stated(own=room)


def soft_rota(people: int, days: int, seed: int) -> Arguments:
    """A shift may lack up to two people, and a day at work or off may stand alone, at a price."""
    rng, model = random.Random(seed), Builder()
    for who, day in product(range(people), range(days)):
        slot, runs = ("day", who, day), windows("run", who, day, days, 6)
        for shift, hours in enumerate((8, 8, 10)):
            items = [slot, ("staff", day, shift), *runs, ("rest", who, day + (shift == 2))]
            cost = rng.choice([0, 0, 0, 1, 3])
            model.add(items, cost, {("hours", who): hours}, {("works", who, day): 1})
        model.add([slot], rng.choice([0, 0, 0, 2]), colors={("works", who, day): 0})
        for pattern in product((0, 1), repeat=3) if 0 < day < days - 1 else ():
            colors = {("works", who, day + k): works for k, works in enumerate(pattern, -1)}
            is_lone = pattern in ((0, 1, 0), (1, 0, 1))
            model.add([("pattern", who, day)], 5 * is_lone, colors=colors)
    needs = {("staff", d, s): people // n for d in range(days) for s, n in enumerate((3, 4, 7))}
    for item, _ in product(needs, range(2)):
        model.add([item], 30)
    return model.stated("rest", "works", hours=(5 * days, 5 * days + 12), run=(0, 5), own=needs)


def nurses(people: int, weeks: int, seed: int) -> Arguments:
    """Four or five shifts a week, a fair share of nights, rest after them, and no lone day off."""
    rng, model, days = random.Random(seed), Builder(), 7 * weeks
    for who, day, shift in product(range(people), range(days), ("off", "early", "late", "night")):
        middles = [day] if shift == "off" else [day - 1, day + 1]
        items = [("day", who, day), *(("lone", who, k) for k in middles if 0 < k < days - 1)]
        if shift != "off":
            items += (shift, day), ("week", who, day // 7), *windows("run", who, day, days, 6)
            items += [("rest", who, day + (shift == "night"))]
            items += [("nights", who)] * (shift == "night")
        model.add(items, 0 if shift == "off" else rng.randrange(10))
    by_day, by_night = ((people // n, people // n + 1) for n in (4, 8))
    rules = {"lone": (0, 2), "week": (4, 5), "run": (0, 5), "nights": (weeks - 1, weeks + 1)}
    return model.stated("rest", early=by_day, late=by_day, night=by_night, **rules)


def seating(guests: int, tables: int, seed: int) -> Arguments:
    """Seat guests at equal tables. It costs something to part two friends."""
    rng, model = random.Random(seed), Builder()
    for guest, table in product(range(guests), range(tables)):
        model.add([("guest", guest), ("table", table)], colors={("seat", guest): table})
    for pair in rng.sample(list(combinations(range(guests), 2)), 3 * guests):
        model.add([("friends", pair)], rng.choice([1, 2, 5]))
        for table in range(tables):
            model.add([("friends", pair)], colors={("seat", guest): table for guest in pair})
    return model.stated("seat", table=guests // tables)


def fewest_colors(vertices: int, edges: int, colors: int, seed: int) -> Arguments:
    model = Builder()
    for k, option in enumerate(hard.coloring(vertices, edges, colors, seed)["options"]):
        model.add(option, colors={("used", k % colors): 1})
    for color, used in product(range(colors), (0, 1)):
        model.add([("color", color)], used, colors={("used", color): used})
    return model.stated("edge", "used")


def most_pieces(side: int, piece: str) -> Arguments:
    """Pack as many copies as fit: an empty cell costs 1."""
    placements = hard.any_copies(f"{side}x{side}", piece)["options"]
    gaps = [[cell] for cell in product(range(side), repeat=2)]
    return hard.stated(placements + gaps, costs=[0] * len(placements) + [1] * len(gaps))


TIGHT_SUMS = {
    "magic6": lambda: magic_square(6),
    "magic12": lambda: magic_square(12),
    "cars100": lambda: cars(100, 1),
    "bins10": lambda: bins(10, 1),
}
