"""The cheapest solution, against HiGHS. Both start from Python lists, on one thread.

Run as a program with an instance's name, it prints HiGHS's bounds on the cost and its time.
"""

import importlib.util
import math
import random
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import accumulate, product
from pathlib import Path

from benchmarks import hard_instances as hard
from benchmarks.general_solvers import model_of
from benchmarks.measuring import NO_PEER, Row, expect, run, seconds_of
from dlx_sudoku import Problem

LONGEST = 6.0  # seconds, for one run of HiGHS


def priced(arguments: hard.Arguments, spread: int, base: int = 0, each: int = 0) -> hard.Arguments:
    """An option costs `base`, `each` for each of its items, and a random amount below `spread`."""
    rng, options = random.Random(1), arguments["options"]
    return arguments | {"costs": [base + each * len(o) + rng.randrange(spread) for o in options]}


def assignment(n: int, sides: int) -> hard.Arguments:
    return hard.stated(list(enumerate(cell)) for cell in product(range(n), repeat=sides))


def crews(flights: int, pairings: int) -> hard.Arguments:
    """Partition the flights into chains, each of flights that follow one another closely."""
    rng, chains = random.Random(1), {(flight,) for flight in range(flights)}
    while len(chains) < pairings:
        waits = rng.choices(range(1, 15), k=rng.randint(2, 7))
        chain = accumulate(waits, initial=rng.randrange(flights))
        chains.add(tuple(flight for flight in chain if flight < flights))
    return hard.stated(sorted(chains))


def set_cover(items: int, options: int) -> hard.Arguments:
    rng = random.Random(1)
    sets = [rng.sample(range(items), rng.randint(1, items // 25)) for _ in range(options)]
    return hard.stated(sets, bounds=dict.fromkeys(range(items), (1, options)))


INSTANCES: dict[str, Callable[[], hard.Arguments]] = {
    "assign150": lambda: priced(assignment(150, 2), 1000),
    "assign3d24": lambda: priced(assignment(24, 3), 1000),
    "crews50": lambda: priced(crews(50, 3000), 600, base=500, each=100),
    "setcover200": lambda: priced(set_cover(200, 1000), 100, base=1),
    "pricedrota": lambda: priced(hard.rota(12, 14, 2), 10),
    "pricedqueens32": lambda: priced(hard.queens(32), 1000),
    "pricedhours": lambda: priced(hard.hours(12, 28, 144, 156), 4),
}


def our_least_cost(arguments: hard.Arguments) -> int:
    problem = Problem(**arguments)
    return problem.cost(problem.cheapest(workers=1, timeout=120)[0])


def against_highs(args: Namespace, folder: Path) -> Iterator[Row]:
    if not importlib.util.find_spec("highspy"):
        raise ModuleNotFoundError(name="highspy")
    for name, build in INSTANCES.items():
        arguments = build()
        *bounds, theirs = map(float, run([sys.executable, "-m", __name__, name]).split())
        costs: list[int] = []
        ours = seconds_of(lambda a=arguments, costs=costs: costs.append(our_least_cost(a)))
        expect(all(bounds[0] - 0.5 < cost < bounds[1] + 0.5 for cost in costs), True, name)
        peer = ("HiGHS", theirs) if theirs < math.inf else (NO_PEER, LONGEST)
        yield Row("cheapest", name, *peer, {"": ours})


def highs_run(arguments: hard.Arguments) -> tuple[float, float, float]:
    """HiGHS's lower and upper bounds on the least cost, and its time if it finished."""
    import highspy

    start = time.perf_counter()
    model, solver = model_of(arguments), highspy.Highs()
    settings = {"output_flag": False, "threads": 1, "time_limit": LONGEST, "mip_rel_gap": 0.0}
    for name, value in settings.items():
        solver.setOptionValue(name, value)
    size, variables = model.size, list(range(model.size))
    solver.addVars(size, [0] * size, [1] * size)
    solver.changeColsIntegrality(size, variables, [1] * size)
    solver.changeColsCost(size, variables, arguments["costs"])
    for terms, weights, low, high in model.sums:
        solver.addRow(low, high, len(terms), terms, weights)
    solver.run()
    finished, info = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal, solver.getInfo()
    seconds = time.perf_counter() - start if finished else math.inf
    return info.mip_dual_bound, info.objective_function_value, seconds


if __name__ == "__main__":
    print(*highs_run(INSTANCES[sys.argv[1]]()))
