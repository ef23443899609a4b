"""`dlx-sudoku check`."""

from argparse import ArgumentParser, Namespace

from dlx_sudoku.cli.batches import PuzzleRun
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_inputs, add_layout, add_output
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.errors import counted
from dlx_sudoku.formats.sudoku.reading import Batch, Fault
from dlx_sudoku.layout import split_cells
from dlx_sudoku.layout.solving import count_cells, why_unsolvable
from dlx_sudoku.sudoku import rules_of


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    add_layout(parser)
    add_output(parser, ("line",))


def run(args: Namespace, display: Display) -> None:
    """Name each grid that is invalid or repeated, and each puzzle that is not proper."""
    job, faults = PuzzleRun(args, display), 0
    seen: dict[bytes, tuple[str, int]] = {}

    def work(batch: Batch) -> list[int]:
        with display.timing("check"):
            return count_cells(rules_of(batch.layout), batch.cells, 2, job.target, job.deadline)

    def fault_of(batch: Batch, line: int, cells: bytes, solutions: int) -> str:
        finished = 0 not in cells
        if solutions == 0:
            verdict = "not a valid grid" if finished else "no solution"
            return f"{verdict}: {why_unsolvable(batch.layout, cells)}"
        if solutions > 1:
            return "more than one solution"
        here = batch.source, line
        if finished and (first := seen.setdefault(cells, here)) is not here:
            return "the same grid as {}:{}".format(*first)
        return ""

    with open_output(args, display, args.inputs) as output:
        for read, counts in job.results(work, output):
            if isinstance(read, Fault):
                job.report(read)
                faults += 1
                continue
            grids = split_cells(read.cells, read.layout)
            for line, cells, solutions in zip(read.lines, grids, counts or (), strict=True):
                if why := fault_of(read, line, cells, solutions):
                    display.complain(why, Status.NO_SOLUTION, f"{read.source}:{line}")
                    faults += 1
        if job.records:
            verdict = counted(faults, "fault") if faults else "no fault"
            output.write(f"{counted(job.records, 'sudoku')} checked: {verdict}\n")
    display.finish(counted(job.records, "sudoku"))
