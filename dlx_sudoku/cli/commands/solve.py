"""`dlx-sudoku solve`, and the course form `-s`: solves puzzles, or counts their solutions."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from dlx_sudoku.cli.batches import PuzzleRun, puzzle_table, word_table
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import SUDOKU_FORMATS, add_inputs, add_layout, add_output, positive
from dlx_sudoku.cli.inputs import require
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.cli.records import Prepared, RecordWriter
from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.formats.sudoku.entry import NO_SOLUTION
from dlx_sudoku.formats.sudoku.reading import Batch, Fault
from dlx_sudoku.formats.sudoku.writing import Table
from dlx_sudoku.search.interface import NO_LIMIT
from dlx_sudoku.solving.cells import count_cells, solve_cells
from dlx_sudoku.solving.faults import why_unsolvable
from dlx_sudoku.sudoku import matrix_of


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    parser.add_argument("--count", action="store_true", help="count each puzzle's solutions")
    parser.add_argument("--limit", type=positive, metavar="K", help="stop counting at K")
    add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)


def run(args: Namespace, display: Display) -> None:
    """Write a solution, or the number of solutions, for each puzzle."""
    require(args, "limit", "count")
    if args.count and args.format in ("grid", "svg", "pdf"):
        raise InputError(f"--count gives numbers, which --format {args.format} cannot show")
    job, column = PuzzleRun(args, display), "count" if args.count else "solution"
    with open_output(args, display) as output:
        writer = RecordWriter(output, display)

        def work(batch: Batch) -> list[tuple[Fault | None, Prepared]]:
            with display.timing("solve"):
                tables = (
                    _counts(job, batch, args.limit) if args.count else list(_solutions(job, batch))
                )
            return [(fault, writer.prepare(table)) for fault, table in tables]

        for read, results in job.results(work, output):
            if isinstance(read, Fault):
                results = [(read, writer.prepare(word_table(column, read)))]
            for fault, prepared in results or ():
                if fault:
                    job.report(fault)
                writer.write(*prepared)
    display.finish(counted(job.records, "puzzle"))


def _counts(job: PuzzleRun, batch: Batch, limit: int | None) -> list[tuple[Fault | None, Table]]:
    rules, most = matrix_of(batch.layout), limit or NO_LIMIT
    counts = count_cells(rules, batch.cells, most, job.target, job.deadline, batch.marks)
    return [(None, puzzle_table(batch, {"count": counts}, ("count",)))]


def _solutions(job: PuzzleRun, batch: Batch) -> Iterator[tuple[Fault | None, Table]]:
    """A table for each run of solved puzzles, and a fault and a table for each one between."""
    rules, area, start = matrix_of(batch.layout), batch.layout.area, 0
    found, solutions = solve_cells(rules, batch.cells, job.target, job.deadline, batch.marks)
    found.append(0)  # This ends the last run.
    while start < len(batch.lines):
        end = found.index(0, start)
        if end > start:
            solved, grids = batch.part(slice(start, end)), solutions[start * area : end * area]
            yield None, puzzle_table(solved, {"solution": grids}, ("solution",))
        if end < len(batch.lines):
            puzzle = batch.part(slice(end, end + 1))
            why = f"{NO_SOLUTION}: {why_unsolvable(batch.layout, puzzle.cells, puzzle.marks)}"
            fault = Fault(batch.source, batch.lines[end], NO_SOLUTION, why)
            yield fault, word_table("solution", fault, puzzle)
        start = end + 1
