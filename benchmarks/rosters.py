"""The shift-scheduling benchmark of Tim Curtois and Rong Qu, as a `Model`."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

from benchmarks.measuring import Row, plain_time
from dlx_sudoku import Model, SearchTimeout

SECONDS = 30
OFF = "-"
Run = tuple[
    str, int, bool
]  # The latest shift, the length of its run, and whether that is the first.


def sections_of(path: Path) -> dict[str, list[list[str]]]:
    sections: dict[str, list[list[str]]] = {}
    for line in map(str.strip, path.read_text("utf-8").splitlines()):
        if line.startswith("SECTION_"):
            rows = sections[line.removeprefix("SECTION_")] = []
        elif line and not line.startswith("#"):
            rows.append(line.split(","))
    return sections


def runs(barred: dict[str, list[str]], longest: int, least_work: int, least_rest: int) -> Callable:
    """One person's automaton. A run at either end of the horizon may be shorter than the least."""

    def step(state: Run, shift: str) -> Run | None:
        last, length, is_first = state
        if shift in barred.get(last, ()):
            return None
        if length == 0 or (shift == OFF) == (last == OFF):
            if shift == OFF:
                return shift, min(length + 1, least_rest), is_first
            return (shift, length + 1, is_first) if length < longest else None
        is_long_enough = is_first or length >= (least_rest if last == OFF else least_work)
        return (shift, 1, False) if is_long_enough else None

    return step


def roster(path: Path) -> Model:
    data, model = sections_of(path), Model()
    days = range(int(data["HORIZON"][0][0]))
    minutes = {shift: int(length) for shift, length, _ in data["SHIFTS"]}
    barred = {shift: others.split("|") for shift, _, others in data["SHIFTS"]}
    for who, most_shifts, *numbers in data["STAFF"]:
        most_minutes, least_minutes, *lengths, most_weekends = map(int, numbers)
        for day in days:
            model.choose((who, day), [*minutes, OFF])
        for shift, most in (entry.split("=") for entry in most_shifts.split("|")):
            model.require([((who, day), shift) for day in days], (0, int(most)))
        worked = {((who, day), shift): minutes[shift] for day, shift in product(days, minutes)}
        model.require(worked, (least_minutes, most_minutes))
        step = runs(barred, *lengths)
        model.sequence([(who, day) for day in days], start=(OFF, 0, True), step=step)
        weekends = [
            model.any_of(((who, day + k), shift) for k, shift in product((0, 1), minutes))
            for day in days[5::7]
        ]
        model.require(weekends, (0, most_weekends))
    for who, *off in data["DAYS_OFF"]:
        model.require([((who, int(day)), OFF) for day in off], len(off))
    for section, times in [("SHIFT_ON_REQUESTS", 1), ("SHIFT_OFF_REQUESTS", 0)]:
        for who, day, shift, price in data[section]:
            model.require([((who, int(day)), shift)], times, price=int(price))
    for day, shift, wanted, under, over in data["COVER"]:
        staff = [((who, int(day)), shift) for who, *_ in data["STAFF"]]
        model.require(staff, int(wanted), price=(int(under), int(over)))
    return model


def rosters(args: Namespace, folder: Path) -> Iterator[Row]:
    for path in sorted(args.rosters.glob("Instance*.txt")) if args.rosters else ():
        start = time.perf_counter()
        problem = roster(path).problem()
        try:
            (best,), outcome = problem.cheapest(workers=1, timeout=SECONDS), "proved"
        except SearchTimeout as error:
            (best,), outcome = error.partial, f"with a bound of {error.bound:,}"
        seconds = time.perf_counter() - start
        yield plain_time("rosters", f"{path.stem}: {problem.cost(best):,}, {outcome}", seconds)
