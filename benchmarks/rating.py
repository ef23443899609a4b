"""Rating sudoku, against skfr for speed and against Sudoku Explainer's published ratings."""

import statistics
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measuring import COMMAND, Row, expect, in_turn, run, seconds_of
from dlx_sudoku import Sudoku, rate, read_sudokus, steps


def rating(args: Namespace, folder: Path) -> Iterator[Row]:
    """Needs `rated.txt`, with a puzzle and its rating on each line, and `hardest_1106.txt`."""
    if not args.lists:
        return
    lines = [line.split() for line in (args.lists / "rated.txt").read_text().splitlines()]
    puzzles, published = [Sudoku(line[0]) for line in lines], [float(line[1]) for line in lines]
    ours = [rate(puzzle) for puzzle in puzzles]
    correlation, close = agreement("dlx-sudoku", ours, published)
    expect(correlation >= 0.99 and close >= 0.9, True, "the agreement with Sudoku Explainer")

    hardest = list(read_sudokus(args.lists / "hardest_1106.txt"))[:20]
    slowest = max(seconds_of(partial(all_steps, puzzle), at_least=1e-9) for puzzle in hardest)
    say(f"all steps of one of the hardest puzzles take at most {slowest:.2f} s")

    if args.skfr:
        (folder / "in.txt").write_text("".join(f"{puzzle}\n" for puzzle in puzzles))
        skfr = partial(run, [args.skfr, "--input=in"], cwd=folder)  # It writes in_rat.txt.
        command = partial(
            run, [*COMMAND, "grade", "--rating", "--threads", "1", "in.txt"], cwd=folder
        )
        theirs, whole, calls = in_turn(skfr, command, lambda: list(map(rate, puzzles)), rounds=3)
        written = [float(line.split()[2]) for line in command().splitlines()[: len(ours)]]
        expect(written, ours, "grade --rating")
        rated = (folder / "in_rat.txt").read_text().split("ED=")[1:]
        agreement("skfr", [float(text.split("/")[0]) for text in rated], published)
        yield Row("rating", f"`rate`, {len(puzzles):,} puzzles", "skfr", theirs, {"": calls})
        yield Row("rating", "`grade --rating`, the same", "skfr", theirs, {"": whole})


def all_steps(puzzle: Sudoku) -> None:
    placed = sum(bool(step.placement) for step in steps(puzzle))
    expect(placed, 81 - puzzle.clues, f"the placements of {puzzle}")


def agreement(name: str, ratings: list[float], published: list[float]) -> tuple[float, float]:
    """Report and return the rank correlation, and the share of ratings within 0.1."""
    gaps = [round(10 * abs(a - b)) for a, b in zip(ratings, published, strict=True)]
    correlation = statistics.correlation(ranks(ratings), ranks(published))
    close, equal = (sum(gap <= most for gap in gaps) / len(gaps) for most in (1, 0))
    say(f"{name} has rank correlation {correlation:.4f}, {close:.1%} within 0.1, {equal:.1%} equal")
    return correlation, close


def ranks(values: Sequence[float]) -> list[float]:
    """The rank of each value. Equal values share the mean of their ranks."""
    ordered = sorted(values)
    rank = {value: ordered.index(value) + ordered.count(value) / 2 for value in set(values)}
    return [rank[value] for value in values]


def say(text: str) -> None:
    print(f"rating: {text}", file=sys.stderr)
