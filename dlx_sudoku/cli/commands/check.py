"""`dlx-sudoku check`."""

from argparse import ArgumentParser, Namespace

from dlx_sudoku.cli.batches import counts, each_puzzle, puzzle_run
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_inputs
from dlx_sudoku.errors import counted
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku import matrix_of
from dlx_sudoku.sudoku_model.layout import cell_name, split_cells
from dlx_sudoku.sudoku_model.solvers.digging import spare_clues
from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser, ("line",))
    parser.add_argument("--minimal", action="store_true", help="also report a clue that is spare")


def run(args: Namespace, display: Display) -> None:
    """Name each grid that is invalid or repeated, and each puzzle that is not proper."""
    faults, seen = 0, dict[bytes, tuple[str, int]]()

    @display.timing("check")
    def work(batch: Batch) -> dict[int, str]:
        return _faults(batch, args.minimal, batches.job)

    with puzzle_run(args, display, "sudoku") as batches:
        for read, found in batches.results(work, args.threads):
            if isinstance(read, Fault):
                batches.report(read)
                faults += 1
                continue
            reasons = found or {}
            for k, cells in enumerate(split_cells(read.cells, read.layout)):
                why, here = reasons.get(k), (read.source, read.lines[k])
                is_valid_grid = not why and 0 not in cells
                if is_valid_grid and (first := seen.setdefault(cells, here)) is not here:
                    why = "the same grid as {}:{}".format(*first)
                if why:
                    display.complain(why, Status.NO_SOLUTION, "{}:{}".format(*here))
                    faults += 1
        if batches.records:
            verdict = counted(faults, "fault") if faults else "no fault"
            batches.output.write(f"{counted(batches.records, 'sudoku')} checked: {verdict}\n")


def _faults(batch: Batch, minimal: bool, job: Job) -> dict[int, str]:
    """What is wrong with each faulty sudoku of a batch, by position."""
    layout, faults = batch.layout, {}
    for k, count in enumerate(counts(batch, 2, job)):
        if count == 0:
            one = batch.part(slice(k, k + 1))
            verdict = "no solution" if 0 in one.cells else "not a valid grid"
            faults[k] = f"{verdict}: {why_unsolvable(layout, one.cells, one.marks)}"
        elif count > 1:
            faults[k] = "more than one solution"
    if minimal:
        proper = {k: one for k, one in enumerate(each_puzzle(batch)) if k not in faults}
        cells = b"".join(puzzle.cells for puzzle in proper.values())
        marks = b"".join(puzzle.marks for puzzle in proper.values())
        for k, cell in zip(proper, spare_clues(matrix_of(layout), cells, marks, job), strict=True):
            if cell is not None:
                faults[k] = f"not minimal: the clue at {cell_name(layout, cell)} is spare"
    return faults
