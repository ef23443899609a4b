"""How long variant puzzles take to prove unique, on one thread, with compiling their rules."""

import pickle
import statistics
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row, plain_time, seconds_of
from dlx_sudoku import Layout, Sudoku, read_sudokus


def seconds_to_count(sudoku: Sudoku, wanted: int) -> float:
    """Only one run is timed, since a second would find the compiled rules in a cache."""
    stored = pickle.dumps(sudoku)
    return seconds_of(lambda: pickle.loads(stored).count(wanted + 1, workers=1), wanted, 1e-9)


def variant_puzzles(args: Namespace, folder: Path) -> Iterator[Row]:
    miracle = Sudoku("." * 81, layout=Layout(anti_king=True, anti_knight=True, nonconsecutive=True))
    yield plain_time("python", "All 72 miracle grids", seconds_to_count(miracle, 72))
    if args.links:  # A puzzle with a rule that we lack is read as None.
        puzzles = [p for p in read_sudokus(args.links, errors="none") if p and p.layout != Layout()]
        times = [seconds_to_count(puzzle, 1) for puzzle in puzzles]
        name = f"of {len(times)} published variant puzzles"
        yield plain_time("python", f"The median {name}", statistics.median(times))
        yield plain_time("python", f"The slowest {name}", max(times))
