"""Finding one solution, or that there is none, against general solvers and Knuth's programs."""

import math
import pickle
import random
import select
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks import hard_instances as hard
from benchmarks import planning
from benchmarks.general_solvers import SOLVERS
from benchmarks.measuring import NO_PEER, Row, expect, run
from dlx_sudoku import Problem, write_dlx

SHUFFLES = 5
LONGEST = 3.0  # seconds, for one run of a peer
START_SECONDS = 1.0  # for a solver's process to import it


def our_run(arguments: hard.Arguments) -> tuple[bool, float]:
    start = time.perf_counter()
    problem = Problem(**arguments)
    solution = problem.first(timeout=60)
    seconds = time.perf_counter() - start
    if solution is not None:
        problem.verify(solution)
    return solution is not None, seconds


def peer_runs(
    solver: str, problems: list[hard.Arguments], folder: Path, limit: float
) -> Iterator[tuple[bool | None, float]]:
    """Each answer and its time. After a run that passes the limit, the process is started anew."""
    path, waiting = folder / "problems.pickle", list(problems)
    while waiting:
        path.write_bytes(pickle.dumps(waiting))
        command = [sys.executable, "-m", "benchmarks.general_solvers", solver, path, "inf"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as process:
            try:
                wait = limit + START_SECONDS
                while waiting and select.select([process.stdout], [], [], wait)[0]:
                    cost, _, seconds = process.stdout.readline().split()
                    wait, waiting = limit, waiting[1:]
                    yield float(cost) < math.inf, float(seconds)
            finally:
                process.kill()
        if waiting:
            del waiting[0]
            yield None, math.inf


def median_within(times: Iterator[float], limit: float) -> float:
    """The median of the shuffles' times, or infinity as soon as it must pass the limit."""
    seen: list[float] = []
    for seconds in times:
        seen.append(seconds)
        if sum(t > limit for t in seen) > SHUFFLES // 2:
            return math.inf
    return statistics.median(seen)


def knuth_seconds(folder: Path, programs: Path, arguments: hard.Arguments, solvable: bool) -> float:
    problem, path = Problem(**arguments), folder / "problem.dlx"
    write_dlx(problem, path)
    start = time.perf_counter()
    try:
        program = programs / ("ssmcc-frb" if problem.bounds else "ssxcc-frb")
        output = run([program, "t1"], path, timeout=LONGEST)
    except subprocess.TimeoutExpired:
        return math.inf
    expect(f"Altogether {int(solvable)} solution" in output, True, program.name)
    return time.perf_counter() - start


def finding(args: Namespace, folder: Path) -> Iterator[Row]:
    return first_solutions("finding", hard.FINDING, list(SOLVERS), args, folder)


def tight_sums(args: Namespace, folder: Path) -> Iterator[Row]:
    """CaDiCaL is left out, since its encoding repeats a variable for each unit of weight."""
    return first_solutions("sums", planning.TIGHT_SUMS, ["CP-SAT", "HiGHS"], args, folder)


def first_solutions(
    section: str, instances: dict, solvers: list[str], args: Namespace, folder: Path
) -> Iterator[Row]:
    for name, build in instances.items():
        solvable, arguments = not name.endswith("no"), build()
        problems = [hard.shuffled(arguments, seed) for seed in range(SHUFFLES)]

        def checked(runs: Iterator, solvable: bool = solvable, name: str = name) -> Iterator[float]:
            for answer, seconds in runs:
                expect(answer in (solvable, None), True, name)
                yield seconds

        ours = statistics.median(checked(map(our_run, problems)))
        best = NO_PEER, LONGEST
        for solver in solvers:  # A solver is stopped once it is slower than another.
            runs = checked(peer_runs(solver, problems, folder, best[1]))
            best = min(best, (solver, median_within(runs, best[1])), key=lambda entry: entry[1])
        yield Row(section, name, *best, {"": ours})
        if args.knuth and not arguments.get("weights"):
            times = (knuth_seconds(folder, args.knuth, problem, solvable) for problem in problems)
            theirs = median_within(times, LONGEST)
            peer = ("frb", theirs) if theirs < LONGEST else (NO_PEER, LONGEST)
            yield Row("frb", name, *peer, {"": ours})


def near_threshold(seed: int) -> hard.Arguments:
    """A random problem that is about as likely to have a solution as none."""
    rng = random.Random(seed)
    if seed % 4 == 0:
        return hard.satisfiability(150, 640, seed)
    if seed % 4 == 1:
        return hard.coloring(250, 575, 3, seed)
    if seed % 4 == 2:
        square = hard.quasigroup(24, 250, seed)
        return square | {"options": [option for option in square["options"] if rng.random() > 0.05]}
    options = [rng.sample(range(24), 4) for _ in range(66)]
    weights = {k: {item: rng.randint(1, 3) for item in option} for k, option in enumerate(options)}
    return hard.stated(options, bounds=dict.fromkeys(range(24), (7, 8)), weights=weights)


def agreement(args: Namespace, folder: Path) -> Iterator[Row]:
    """A wrong "no solution" is the worst fault, so every answer is compared with CaDiCaL's."""
    problems = [near_threshold(seed) for seed in range(300)]
    ours, theirs = list(map(our_run, problems)), list(peer_runs("CaDiCaL", problems, folder, 60))
    expect([answer for answer, _ in ours], [answer for answer, _ in theirs], "near the threshold")
    name = f"{len(problems)} problems, {sum(answer for answer, _ in ours)} with a solution"
    totals = [sum(seconds for _, seconds in runs) for runs in (ours, theirs)]
    yield Row("agreement", name, "CaDiCaL", totals[1], {"": totals[0]})
