"""Hard pencil-mark puzzles, against tdoku."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Row, run, seconds_of
from dlx_sudoku import Sudoku


def pencil_marks(args: Namespace, folder: Path) -> Iterator[Row]:
    """Needs `hard_marks.txt`, with 729 marks on each line. Both prove each puzzle unique."""
    if not (args.lists and args.tdoku):
        return
    path, flags = folder / "marks.txt", "-p -s tdoku -w 0 -t 1 -r 0 -c 1 -n 1"
    for number, line in enumerate((args.lists / "hard_marks.txt").read_text().split(), start=1):
        path.write_text(f"{line}\n")
        theirs = float(run([args.tdoku, *flags.split(), path]).split(",")[6]) / 1e6
        ours = seconds_of(partial(Sudoku(line).count, 2), 1)
        yield Row("marks", f"puzzle {number}", "tdoku", theirs, {"": ours})
