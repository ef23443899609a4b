"""Nine kinds of logic puzzle as a `Model`, each built, solved and proved unique, against CP-SAT."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row, expect, run
from benchmarks.puzzle_data import READERS, read_puzzles
from dlx_sudoku import Model

ROUNDS = 3


def akari(model: Model, lights: dict, runs: list, clues: list) -> None:
    model.allow(lights)
    for cells in runs:
        model.require(cells, (0, 1))
    for cells in lights.values():
        model.require(cells, (1, None))
    for number, cells in clues:
        model.require(cells, number)


def binairo(model: Model, cells: list, givens: dict, lines: list) -> None:
    for cell in cells:
        model.choose(cell, [1, 2])
    model.require(list(givens.items()), len(givens))
    for line in lines:
        ones = [(cell, 1) for cell in line]
        model.require(ones, len(line) // 2)
        for k in range(len(line) - 2):
            model.require(ones[k : k + 3], (1, 2))


def kakuro(model: Model, cells: list, runs: list) -> None:
    for cell in cells:
        model.choose(cell, range(1, 10))
    for total, some in runs:
        model.different(some, total=total)


def kenken(model: Model, cells: list, lines: list, cages: list) -> None:
    digits = range(1, len(lines[0]) + 1)
    for cell in cells:
        model.choose(cell, digits)
    for line in lines:
        model.different(line)
    for cage, number, table in cages:
        if table is None:
            model.require({(cell, digit): digit for cell in cage for digit in digits}, number)
        else:
            model.table(cage, table)


def nonogram(model: Model, cells: list, lines: list) -> None:
    for cell in cells:
        model.choose(cell, [0, 1])
    for line, filling in lines:

        def step(at: int, bit: int, filling: list[int] = filling) -> int | None:
            if at + 1 < len(filling) and filling[at + 1] == bit:
                return at + 1
            return at if filling[at] == bit == 0 else None

        model.sequence(line, start=0, step=step, accept=(len(filling) - 2).__le__)


def samuraisudoku(model: Model, cells: list, givens: dict, units: list) -> None:
    for cell in cells:
        model.choose(cell, [givens[cell]] if cell in givens else range(1, 10))
    for unit in units:
        model.different(unit)


def shikaku(model: Model, cells: list, rectangles: dict) -> None:
    covers: dict = {cell: [] for cell in cells}
    for clue, shapes in rectangles.items():
        model.choose(clue, range(len(shapes)))
        for k, shape in enumerate(shapes):
            for cell in shape:
                covers[cell].append((clue, k))
    for labels in covers.values():
        model.require(labels, 1)


def skyscraper(
    model: Model, cells: list, givens: dict, heights: range, units: list, views: list
) -> None:
    for cell in cells:
        model.choose(cell, [givens[cell]] if cell in givens else heights)
    for unit in units:
        if len(heights) == len(unit):
            model.different(unit)
        else:  # A line has several empty lots.
            for height in heights[1:]:
                model.require(
                    [(cell, height) for cell in unit if givens.get(cell, height) == height], 1
                )

    def step(view: tuple[int, int], height: int) -> tuple[int, int]:
        return (height, view[1] + 1) if height > view[0] else view

    for line, seen in views:
        model.sequence(line, start=(0, 0), step=step, accept=(heights[-1], seen).__eq__)


def starbattle(model: Model, cells: list, stars: int, units: list, blocks: list) -> None:
    model.allow(cells)
    for unit in units:
        model.require(unit, stars)
    for block in blocks:
        model.require(block, (0, 1))


def timed(kind: str, puzzles: list[tuple]) -> tuple[list[int], float]:
    """The number of solutions of each puzzle, up to 2, and the seconds for them all."""
    start, counts = time.perf_counter(), []
    for data in puzzles:
        globals()[kind](model := Model(), *data)
        counts.append(model.problem().count(2, workers=1))
    return counts, time.perf_counter() - start


def logic_puzzles(args: Namespace, folder: Path) -> Iterator[Row]:
    import ortools  # noqa: F401  The suite is skipped without it.

    for kind in READERS if args.puzzles else ():
        puzzles, ours, theirs = read_puzzles(args.puzzles, kind), [], []
        for _ in range(ROUNDS):
            command = [sys.executable, "-m", "benchmarks.cp_sat_models", args.puzzles, kind]
            wanted, seconds = json.loads(run(command))
            theirs.append(seconds)
            counts, seconds = timed(kind, puzzles)
            ours.append(seconds)
            expect(counts, wanted, kind)
        yield Row("puzzles", kind, "CP-SAT", min(theirs), {"": min(ours)})
