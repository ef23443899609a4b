"""A rota: hours, staffing that may fall short at a price, rules on runs, wishes, and the gap."""

import random
from itertools import product

from dlx_sudoku import Model

PEOPLE, DAYS = range(12), range(14)
STAFFING = {"early": 3, "late": 3, "night": 2}
HOURS = {"early": 8, "late": 8, "night": 10}


def no_lone_day_off(last: tuple[bool, bool], shift: str) -> tuple[bool, bool] | None:
    """The state says whether each of the last two days was worked."""
    return None if last == (True, False) and shift != "off" else (last[1], shift != "off")


def rota(wishes: dict[tuple[tuple[int, int], str], int]) -> Model:
    """`wishes` says how much each person minds each shift, or being off, on each day."""
    model = Model()
    for who, day in product(PEOPLE, DAYS):
        model.choose((who, day), [*HOURS, "off"])
    for who in PEOPLE:
        hours = {((who, day), shift): HOURS[shift] for day, shift in product(DAYS, HOURS)}
        model.require(hours, (72, 84), name=("hours", who))
        days = [(who, day) for day in DAYS]
        model.sequence(days, start=(False, False), step=no_lone_day_off, name=("days off", who))
        for day in DAYS[1:]:
            day_shift = model.any_of([((who, day), "early"), ((who, day), "late")])
            model.forbid([((who, day - 1), "night"), day_shift], name=("rest", who))
    for day, shift in product(DAYS, STAFFING):
        model.require([((who, day), shift) for who in PEOPLE], STAFFING[shift], price=(50, 10))
    model.add_costs(wishes)
    return model


if __name__ == "__main__":
    rng, reports = random.Random(1), []
    slots = product(product(PEOPLE, DAYS), [*HOURS, "off"])
    problem = rota({slot: rng.randint(1, 9) for slot in slots}).problem()
    (best,) = problem.cheapest(gap=0.05, progress=reports.append)
    for person in PEOPLE:
        shifts = (dict(best)[person, day] for day in DAYS)
        print(f"{person:2}", *("." if shift == "off" else shift[0] for shift in shifts))
    cost, bound = reports[-1].cost, reports[-1].bound
    print(f"it costs {cost}, and none costs less than {bound}: a gap of {cost / bound - 1:.1%}")
    print(problem.given(include=[((0, 3), "night"), ((0, 4), "early")]).explain())
