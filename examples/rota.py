"""A rota with wishes: bounds for staffing, weights for hours, costs for wishes, and the gap."""

import random
from itertools import product

from dlx_sudoku import Problem

PEOPLE, DAYS = range(12), range(14)
STAFFING = {"early": 3, "late": 3, "night": 2}
HOURS = {"early": 8, "late": 8, "night": 10}
SHORT_OF_STAFF = 50  # the price of a shift that lacks one person


def rota(wishes: dict[tuple[int, int, str], int]) -> Problem:
    """`wishes` says how much each person minds each shift, or being off, on each day."""
    options, weights, costs, bounds = {}, {}, dict(wishes), {}
    for who, day, shift in wishes:
        items = options[who, day, shift] = [("day", who, day)]
        if shift != "off":
            items += ("staff", day, shift), ("hours", who)
            items.append(("rest", who, day + (shift == "night")))  # no day shift after a night
            weights[who, day, shift] = {("hours", who): HOURS[shift]}
        # Work, off and work again would be a lone day off. At most two of the three may hold.
        for middle in {day} if shift == "off" else {day - 1, day + 1}:
            if middle in DAYS[1:-1]:
                items.append(("lone", who, middle))
                bounds["lone", who, middle] = 0, 2
    for day, shift in product(DAYS, STAFFING):
        bounds["staff", day, shift] = STAFFING[shift]
        options["short", day, shift] = [("staff", day, shift)]
        costs["short", day, shift] = SHORT_OF_STAFF
    bounds |= {("hours", who): (72, 84) for who in PEOPLE}
    rests = {item for items in options.values() for item in items if item[0] == "rest"}
    return Problem(options, secondary=sorted(rests), bounds=bounds, weights=weights, costs=costs)


if __name__ == "__main__":
    rng, reports = random.Random(1), []
    problem = rota({slot: rng.randint(1, 9) for slot in product(PEOPLE, DAYS, [*HOURS, "off"])})
    (best,) = problem.cheapest(gap=0.05, progress=reports.append)
    for person in PEOPLE:
        letters = ("." if shift == "off" else shift[0] for who, _, shift in best if who == person)
        print(f"{person:2}", *letters)
    cost, bound = reports[-1].cost, reports[-1].bound
    print(f"it costs {cost}, and none costs less than {bound}: a gap of {cost / bound - 1:.1%}")
    print(problem.given(include=[(0, 3, "night"), (0, 4, "early")]).explain())
