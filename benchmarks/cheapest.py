"""The cheapest solution, against HiGHS and CP-SAT. All start from Python lists, on one thread."""

import importlib.util
import math
import pickle
import random
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, product
from pathlib import Path

from benchmarks import hard_instances as hard
from benchmarks import planning
from benchmarks.measuring import NO_PEER, Row, expect, run, seconds_of
from dlx_sudoku import Problem, Progress, SearchTimeout, read_cover

PEERS = {"HiGHS": "highspy", "CP-SAT": "ortools"}
SHORT_PROOF, LONG_PROOF, IMPROVING = 6.0, 30.0, 10.0  # seconds, for one run of a peer
PUBLIC = "air03", "scpa1", "scpd1", "air05", "l152lav", "mod010", "p0282"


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
    "assign600": lambda: priced(assignment(600, 2), 1000),
    "assign3d24": lambda: priced(assignment(24, 3), 1000),
    "crews50": lambda: priced(crews(50, 3000), 600, base=500, each=100),
    "setcover200": lambda: priced(set_cover(200, 1000), 100, base=1),
    "pricedrota": lambda: priced(hard.rota(12, 14, 2), 10),
    "pricedqueens32": lambda: priced(hard.queens(32), 1000),
    "pricedhours": lambda: priced(hard.hours(12, 28, 144, 156), 4),
}
PROVABLE: dict[str, Callable[[], hard.Arguments]] = {
    "jobs10": lambda: planning.jobs(10, 100, 1),
    "softrota14": lambda: planning.soft_rota(14, 14, 1),
    "mostx14": lambda: planning.most_pieces(14, ".#./###/.#."),
    "chromatic50": lambda: planning.fewest_colors(50, 300, 10, 1),
}
OPEN: dict[str, Callable[[], hard.Arguments]] = {
    "nurses8": lambda: planning.nurses(8, 3, 1),
    "nurses32": lambda: planning.nurses(32, 4, 1),
    "seating64": lambda: planning.seating(64, 8, 1),
    "softrota20": lambda: planning.soft_rota(20, 28, 1),
}


def from_file(path: Path) -> hard.Arguments:
    problem = read_cover(path)
    labels = range(len(problem.options))
    bounds = {
        item: (low, 10**9 if high is None else high) for item, (low, high) in problem.bounds.items()
    }
    return {
        "options": [problem.options[k] for k in labels],
        "primary": problem.primary,
        "secondary": problem.secondary,
        "bounds": bounds,
        "weights": {k: dict(problem.weights.get(k, {})) for k in labels if problem.weights},
        "costs": [problem.costs[k] for k in labels],
    }


def peer_runs(
    arguments: hard.Arguments, folder: Path, limit: float
) -> Iterator[tuple[str, float, float]]:
    """Each installed peer's name, its best cost, and the time of its proof, or infinity."""
    (path := folder / "problem.pickle").write_bytes(pickle.dumps([arguments]))
    for peer in (peer for peer, module in PEERS.items() if importlib.util.find_spec(module)):
        command = [sys.executable, "-m", "benchmarks.general_solvers", peer, path, str(limit)]
        cost, finished, seconds = run(command).split()
        if finished == "True":
            limit = float(seconds)  # A peer is stopped once it is slower than another.
        yield peer, round(float(cost), 0), float(seconds) if finished == "True" else math.inf


def proof(section: str, name: str, arguments: hard.Arguments, folder: Path, limit: float) -> Row:
    costs: list[int] = []

    def prove() -> None:
        problem = Problem(**arguments)
        costs.append(problem.cost(problem.cheapest(workers=1, timeout=300)[0]))

    ours, best = seconds_of(prove), (NO_PEER, limit)
    for peer, cost, seconds in peer_runs(arguments, folder, limit):
        expect(set(costs), {cost if seconds < math.inf else min(cost, *costs)}, name)
        best = min(best, (peer, seconds), key=lambda entry: entry[1])
    return Row(section, name, *best, {"": ours})


def against_highs(args: Namespace, folder: Path) -> Iterator[Row]:
    for name, build in INSTANCES.items():
        yield proof("cheapest", name, build(), folder, SHORT_PROOF)


def proving(args: Namespace, folder: Path) -> Iterator[Row]:
    files = {
        name: partial(from_file, args.priced / f"{name}.dlx") for name in PUBLIC if args.priced
    }
    for name, build in (files | PROVABLE).items():
        yield proof("proving", name, build(), folder, LONG_PROOF)


def improving(args: Namespace, folder: Path) -> Iterator[Row]:
    """Where nobody proves anything: how soon we have a cost as low as the best peer's last one."""
    for name, build in OPEN.items():
        arguments, reports = build(), list[Progress]()
        peer, theirs, _ = min(peer_runs(arguments, folder, IMPROVING), key=lambda run: run[1])
        with suppress(SearchTimeout):
            Problem(**arguments).cheapest(workers=1, timeout=IMPROVING, progress=reports.append)
        ours = min((r.seconds for r in reports if r.best and r.cost <= theirs), default=math.inf)
        costs = f"{reports[-1].cost} (bound {reports[-1].bound}) against {theirs:g}"
        yield Row("improving", f"{name}: {costs}", peer, IMPROVING, {"": ours})
