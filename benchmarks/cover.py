"""Exact cover, against Knuth's programs and the solvers on PyPI."""

import re
import subprocess
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import instances
from benchmarks.measuring import (
    COMMAND,
    Row,
    expect,
    in_turn,
    plain_time,
    run,
    seconds_of,
    usable_targets,
)
from dlx_sudoku import Problem, write_dlx

KNUTH_EXAMPLE = [[1, 4, 7], [1, 4], [4, 5, 7], [3, 5, 6], [2, 3, 6, 7], [2, 7]]


def saved(problem: Problem, folder: Path) -> Path:
    write_dlx(problem, folder / "problem.dlx")
    return folder / "problem.dlx"


def plain_peers(args: Namespace, problem: Problem, path: Path) -> Iterator[tuple[str, list]]:
    colored = any(not isinstance(option, tuple) for option in problem.options.values())
    names = ["dlx3", "ssmcc"] if problem.bounds else ["ssxcc", "dlx2", *["dlx1"] * (not colored)]
    yield from ((name.upper(), [args.knuth / name]) for name in names if args.knuth)
    if (miniexact := Path(sys.executable).with_name("miniexact")).exists():
        algorithm = "-m" if problem.bounds else "-c" if colored else "-x"
        dialect = path.with_suffix(".xcc")  # it wants bounds as in a:1;3
        items, options = path.read_text().split("\n", 1)
        items = re.sub(r"(?:(\d+):)?(\d+)\|(\S+)", lambda m: f"{m[3]}:{m[1] or m[2]};{m[2]}", items)
        dialect.write_text(f"{items}\n{options}")
        yield "miniexact", [miniexact, algorithm, "-e", "-D", dialect]


def peer_count(command: list, path: Path, timeout: float | None = None) -> int | str:
    output = run(command, path, timeout=timeout)
    found = re.search(r"(?:Altogether|Found) (\d+) solution", output)
    return int(found[1]) if found else output[-200:]


def our_seconds(name: str, target: str) -> float:
    """In a process of its own, since the target is chosen once."""
    return float(run([sys.executable, "-m", "benchmarks.cover", name], target=target))


def counting(args: Namespace, folder: Path) -> Iterator[Row]:
    targets = usable_targets()
    for name, (build, total) in instances.COUNTING.items():
        problem = build()
        path, best = saved(problem, folder), ("", float("inf"))
        for peer, command in plain_peers(args, problem, path):
            try:  # a peer is stopped once it is slower than another
                limit = best[1] if best[0] else None
                seconds = seconds_of(partial(peer_count, command, path, limit), total, 1e-9)
            except subprocess.TimeoutExpired:
                continue
            best = min(best, (peer, seconds), key=lambda entry: entry[1])
        if best[0]:
            yield Row("counting", name, *best, {t: our_seconds(name, t) for t in targets})


def default_count(args: Namespace, folder: Path) -> Iterator[Row]:
    large = {"domino12x12": (lambda: instances.one_piece("12x12", "##"), 53_060_477_521_960_000)}
    for name, (build, total) in (instances.COUNTING | large).items():
        problem = build()
        default = partial(problem.count, workers=1)
        if name in large:
            ours = seconds_of(default, total, 0.3)
        else:
            expect(default(), total, name)
            plain, ours = in_turn(partial(default, memo=False), default, rounds=5)
            yield Row("memo=False", name, "memo=False", plain, {"": ours})
        if args.knuth and not problem.bounds:
            path, dlx6 = saved(problem, folder), args.knuth / "dlx6"
            whole = seconds_of(partial(peer_count, [dlx6], path), total)
            loading = seconds_of(partial(run, [dlx6, "T1"], path), at_least=0.5)  # it stops at once
            yield Row("default", name, "DLX6", whole - loading, {"": ours})
        else:
            yield plain_time("default", name, ours)


def threads(args: Namespace, folder: Path) -> Iterator[Row]:
    problems = {name: instances.COUNTING[name][0]() for name in ("pent6x10", "macmahon4x6")}
    for name, problem in (problems | {"lopsided": instances.lopsided(15)}).items():
        alone, shared = (partial(problem.count, memo=False, workers=n) for n in (1, 2))
        one, two, both = in_turn(alone, shared, partial(twice_at_once, alone), rounds=7)
        yield Row("threads", f"count, {name}", "one thread", one, {"": two})
        yield Row("threads", f"control, {name}", "one after the other", 2 * one, {"": both})


def twice_at_once(work: Callable[[], object]) -> None:
    """Two counts that share nothing show what the machine's second core is worth."""
    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(work), pool.submit(work)]:
            future.result()


def prices(args: Namespace, folder: Path) -> Iterator[Row]:
    count, path = partial(instances.queens(17).count, memo=False), folder / "count.json"

    def with_checkpoint() -> None:
        path.unlink(missing_ok=True)
        expect(count(checkpoint=path), 95_815_104, "17 queens")

    plain, saving = in_turn(count, with_checkpoint)
    yield Row("prices", "`checkpoint=`, queens17, all cores", "no checkpoint", plain, {"": saving})
    count = partial(instances.queens(11).count, memo=False, workers=1)
    native, python = (seconds_of(partial(count, engine=e), 2680) for e in ("native", "python"))
    yield Row("prices", "The core, queens11", "the Python engine", python, {"": native})
    command = [*COMMAND, "generate", "1000000", "-o", folder / "grids.txt"]
    unrelated = [*command, "--copies=1", "--per-seed=1"]
    slow, usual = (seconds_of(partial(run, words)) for words in (unrelated, command))
    yield Row("prices", "`generate 1000000`", "`--copies 1 --per-seed 1`", slow, {"": usual})


def miniexact_solutions(options: list, primary: list, secondary: list) -> Iterator[list]:
    import miniexact

    solver = miniexact.miniexacts_x()
    numbers = {item: solver.primary(str(item)) for item in primary}
    numbers |= {item: solver.secondary(str(item)) for item in secondary}
    for option in options:
        solver.add([numbers[item] for item in option])
    while solver.solve() == 10:  # "satisfiable"
        yield solver.selected_options()


def python_solvers(options: list, primary: list, secondary: list) -> dict:
    """For each solver, a function that goes from Python lists to an iterator of solutions."""
    import xcover

    next(xcover.covers(KNUTH_EXAMPLE))  # its first call compiles
    return {
        "ours": lambda: Problem(options, primary=primary, secondary=secondary).solutions(),
        "xcover": lambda: xcover.covers(options, primary=primary, secondary=secondary),
        "miniexact": lambda: miniexact_solutions(options, primary, secondary),
    }


def against_fastest(name: str, times: dict[str, float]) -> Row:
    ours = times.pop("ours")
    return Row("python", name, *min(times.items(), key=lambda entry: entry[1]), {"": ours})


def from_python(args: Namespace, folder: Path) -> Iterator[Row]:
    import exact_cover
    import numpy as np
    import xcover

    def length(solver: Callable[[], Iterator]) -> int:
        return deque(enumerate(solver(), start=1), maxlen=1)[0][0]

    for name in ("queens14", "sts13"):
        build, total = instances.COUNTING[name]
        problem = build()
        options = [list(map(str, option)) for option in problem.options.values()]
        items = (list(map(str, group)) for group in (problem.primary, problem.secondary))
        solvers = python_solvers(options, *items)
        times = {
            peer: seconds_of(partial(length, solver), total) for peer, solver in solvers.items()
        }
        yield against_fastest(f"every solution of {name}", times)

    solvers = python_solvers(instances.latin_options(60, False), instances.latin_items(60), [])
    times = {p: seconds_of(lambda s=s: len(next(s())), 3600, 2) for p, s in solvers.items()}
    yield against_fastest("first Latin square of order 60", times)

    matrix = [[item in option for item in range(1, 8)] for option in KNUTH_EXAMPLE]
    tiny = {
        "ours": lambda: Problem(KNUTH_EXAMPLE).first(),
        "xcover": lambda: next(xcover.covers(KNUTH_EXAMPLE)),
        "exact-cover": lambda: exact_cover.get_exact_cover(np.array(matrix)),
    }
    for solve in tiny.values():
        expect(sorted(solve()), [1, 3, 5], "Knuth's example")
    loops = in_turn(*(lambda s=s: [s() for _ in range(2000)] for s in tiny.values()), rounds=15)
    for peer, seconds in zip(list(tiny)[1:], loops[1:], strict=True):
        yield Row("python", "Knuth's six options", peer, seconds / 2000, {"": loops[0] / 2000})


def cheapest(args: Namespace, folder: Path) -> Iterator[Row]:
    if args.knuth:
        problem = instances.priced_queens()
        dlx5 = partial(run, [args.knuth / "dlx5"], saved(problem, folder))
        theirs = seconds_of(lambda: "optimum cost is $2081" in dlx5(), True)
        ours = seconds_of(lambda: problem.cost(problem.cheapest(workers=1)[0]), 2081)
        yield Row("python", "cheapest of 26 priced queens", "DLX5", theirs, {"": ours})


if __name__ == "__main__":
    build, total = instances.COUNTING[sys.argv[1]]
    print(seconds_of(partial(build().count, memo=False, workers=1), total))
