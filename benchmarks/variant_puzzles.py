"""`python -m benchmarks.variant_puzzles [FILE]`: how long variant puzzles take to prove unique.

The file holds published puzzles, such as f-puzzles links, one a line. Those with a rule that we
lack are skipped. Each time is processor time on one thread, and includes compiling the rules.
"""

import argparse
import pickle
import statistics
import time

from benchmarks.measuring import expect
from dlx_sudoku import Layout, Sudoku, read_sudokus


def seconds_to_count(sudoku: Sudoku, wanted: int) -> float:
    stored, start = pickle.dumps(sudoku), time.process_time()
    expect(pickle.loads(stored).count(wanted + 1, workers=1), wanted, repr(sudoku))
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?")
    path = parser.parse_args().file
    miracle = Layout(anti_king=True, anti_knight=True, nonconsecutive=True)
    print(f"the 72 miracle grids: {seconds_to_count(Sudoku('.' * 81, layout=miracle), 72):.3f} s")
    if path:
        puzzles = [p for p in read_sudokus(path, errors="none") if p and p.layout != Layout()]
        times = [seconds_to_count(puzzle, 1) for puzzle in puzzles]
        median, most = statistics.median(times), max(times)
        print(f"{len(times)} puzzles: {median:.3f} s at the median, {most:.3f} s at most")


if __name__ == "__main__":
    main()
