"""Sudoku, against tdoku, qqwing and rustoku. Our figures are whole processes unless said."""

import random
import shutil
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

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
from dlx_sudoku import Difficulty, Sudoku, generate_grids, read_sudokus

# How many puzzles make a second or so of our time, and the count of each, up to 2.
LISTS = {
    "kaggle": (5_000_000, 1),
    "17_clue": (2_500_000, 1),
    "top1465": (400_000, 1),
    "hardest_1106": (40_000, 1),
    "multi_solution": (1_200_000, 2),
}
VARIANTS = "--diagonal", "--anti-knight", "--nonconsecutive", "--regions random", "--killer"
DISTINCT = 40_000
WRITE_ZEROS = """
block = bytes(1_630_000)
with open("zeros.txt", "wb") as file:
    for _ in range(100):
        file.write(block)
"""


def shuffled(path: Path) -> list[str]:
    """Random equivalents of a list's puzzles: too many for a branch predictor to learn."""
    puzzles, rng, copies = [str(puzzle) for puzzle in read_sudokus(path)], random.Random(1), []

    def order() -> list[int]:
        return [3 * band + k for band in rng.sample(range(3), 3) for k in rng.sample(range(3), 3)]

    for _ in range(DISTINCT):
        puzzle, rows, columns = rng.choice(puzzles), order(), order()
        digits = str.maketrans("123456789", "".join(rng.sample("123456789", 9)))
        copies.append("".join(puzzle[9 * r + c] for r in rows for c in columns).translate(digits))
    return copies


def written(path: Path, records: list[str], n: int) -> Path:
    with open(path, "w") as file:
        file.writelines(["".join(record + "\n" for record in records)] * (n // len(records)))
    return path


def tdoku_seconds(args: Namespace, puzzles: list[str], folder: Path) -> float:
    """For one puzzle, in memory and with limit 2, as its own benchmark reports it."""
    path = written(folder / "tdoku.txt", puzzles, len(puzzles))
    flags = f"-s tdoku -w 1 -t 2 -r 0 -c 1 -n {len(puzzles)}".split()
    return float(run([args.tdoku, *flags, path]).split(",")[6]) / 1e6


def solving(args: Namespace, folder: Path) -> Iterator[Row]:
    targets, counts = usable_targets(), folder / "counts.txt"
    for name, (n, count) in LISTS.items() if args.lists and args.tdoku else ():
        puzzles = shuffled(args.lists / f"{name}.txt")
        n -= n % len(puzzles)
        path = written(folder / "list.txt", puzzles, n)
        command = [*COMMAND, "solve", "--count", "--limit", "2", "-o", counts, path]
        ours = {}
        for target in targets:
            ours[target] = seconds_of(partial(run, [*command, "-j1"], target=target), None, 2) / n
            expect(Counter(counts.read_text().split()), {str(count): n}, name)
        yield Row("sudoku", name, "tdoku", tdoku_seconds(args, puzzles, folder), ours)
        if name in ("kaggle", "top1465", "hardest_1106"):
            one, two = in_turn(*(partial(run, [*command, f"-j{k}"]) for k in (1, 2)), rounds=9)
            yield Row("threads", f"solve, {name}", "one thread", one, {"": two})


def files(args: Namespace, folder: Path) -> Iterator[Row]:
    here = partial(run, cwd=folder)
    course = partial(here, [*COMMAND, "-c", "1000000"])
    floor, ours = in_turn(partial(here, [sys.executable, "-c", WRITE_ZEROS]), course, rounds=21)
    expect("no fault" in here([*COMMAND, "check", "sudoku.txt"]), True, "a million grids")
    yield Row("files", "`-c 1000000`", "Python writing 163 MB", floor, {"": ours})
    if not (args.lists and args.tdoku):
        return
    puzzles, n = shuffled(args.lists / "kaggle.txt"), 1_000_000
    zeros = [puzzle.replace(".", "0") for puzzle in puzzles]
    blocks = ["".join(" ".join(p[k : k + 9]) + "\n" for k in range(0, 81, 9)) for p in zeros]
    command = [*COMMAND, "-s", written(folder / "course.txt", blocks, n), "-j1"]
    ours = seconds_of(partial(here, command), None, 3)
    expect((folder / "sudoku.txt").stat().st_size, 163 * n - 1, "-s")
    theirs = n * tdoku_seconds(args, puzzles, folder)
    yield Row("files", "`-s`, a million kaggle puzzles", "tdoku, in memory", theirs, {"": ours})
    rows = [f"{puzzle},{Sudoku(puzzle).solve()}" for puzzle in zeros]
    paths = written(folder / "lines.txt", puzzles, n), written(folder / "kaggle.csv", rows, n)
    lines, csv = in_turn(*(partial(here, [*COMMAND, "solve", p, "-o", "out.txt"]) for p in paths))
    yield Row("files", "`solve`, a million rows of CSV", "the same as lines", lines, {"": csv})


def making(args: Namespace, folder: Path) -> Iterator[Row]:
    n, path = 100_000, folder / "puzzles.txt"
    command = [*COMMAND, "puzzles", str(n), "-o", path]
    one, two = in_turn(*(partial(run, [*command, f"-j{k}"]) for k in (1, 2)))
    expect("no fault" in run([*COMMAND, "check", path]), True, "puzzles")
    yield Row("threads", "puzzles", "one thread", one, {"": two})
    if qqwing := shutil.which("qqwing"):
        theirs = seconds_of(partial(run, [qqwing, "--generate", "500", "--one-line"])) / 500
        yield Row("files", "`puzzles`, for each", "qqwing", theirs, {"": one / n})


def data_sets(args: Namespace, folder: Path) -> Iterator[Row]:
    """Each against the time that it takes to make as many puzzles, on one thread."""
    n, here = 50_000, partial(run, cwd=folder)

    def command(line: str) -> partial[str]:
        return partial(here, [*COMMAND, *line.split(), "-j1"])

    make = command(f"puzzles {n} --seed 1 -o puzzles.txt")
    make()
    command("solve puzzles.txt -o grids.txt")()
    works = {
        "`canonical`, puzzles": command("canonical puzzles.txt -o least_puzzles.txt"),
        "`canonical`, grids": command("canonical grids.txt -o least_grids.txt"),
        "`check --minimal`": command("check --minimal puzzles.txt -o verdict.txt"),
    }
    making, *times = in_turn(make, *works.values(), rounds=3)
    expect("no fault" in (folder / "verdict.txt").read_text(), True, "minimal puzzles")
    for name in "least_puzzles.txt", "least_grids.txt":
        expect(len(set((folder / name).read_text().split())) > n - 5, True, name)  # twins by chance
    for name, seconds in zip(works, times, strict=True):
        yield Row("files", f"{name}, for each", "`puzzles`", making / n, {"": seconds / n})


def variants(args: Namespace, folder: Path) -> Iterator[Row]:
    """Whole runs on one thread, which have no peer."""
    path = folder / "puzzles.jsonl"

    def puzzles(n: int, flags: str) -> float:
        words = [str(n), *flags.split(), "--format=jsonl", "-j1", "-o", path]
        seconds = seconds_of(partial(run, [*COMMAND, "puzzles", *words]), at_least=0.5)
        expect(f"{n} sudokus checked: no fault" in run([*COMMAND, "check", path]), True, flags)
        return seconds

    for flags in "--killer", "--regions random", "--rating 7.0:7.9", "--technique x-wing":
        yield plain_time("files", f"`puzzles 100 {flags}`", puzzles(100, flags))
    for flags in VARIANTS:
        worst = max(puzzles(10, f"{flags} --difficulty {level}") for level in Difficulty)
        yield plain_time("files", f"`puzzles 10 {flags}`, the slowest level", worst)
    n = 20_000
    uniform = seconds_of(lambda: len(set(generate_grids(n, uniform=True))), n) / n
    yield plain_time("python", "`generate_grids(uniform=True)`, for each", uniform)
    if args.lists and (hard := args.lists / "killers.txt").exists():
        counts = [partial(killer.count, 2, workers=1) for killer in read_sudokus(hard)]
        worst = max(seconds_of(count, 1, at_least=1e-9) for count in counts)
        yield plain_time("python", f"The slowest of {len(counts)} hard killers", worst)


def one_by_one(args: Namespace, folder: Path) -> Iterator[Row]:
    if args.lists:
        import rustoku

        puzzles = (args.lists / "top1465.txt").read_text().split()
        solutions = [rustoku.solve(puzzle) for puzzle in puzzles]
        theirs = seconds_of(lambda: [rustoku.solve(p) for p in puzzles]) / len(puzzles)
        ours = seconds_of(lambda: [str(Sudoku(p).solve()) for p in puzzles], solutions) / len(
            puzzles
        )
        yield Row("python", "`Sudoku(text).solve()`, top1465", "rustoku", theirs, {"": ours})
