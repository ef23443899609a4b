"""`dlx-sudoku solve`, and the course form `-s`: solves puzzles, or counts their solutions."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from dlx_sudoku.cli.batches import PuzzleRun, puzzle_table, sudokus_of, word_table
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import SUDOKU_FORMATS, add_inputs, add_layout, add_output, positive
from dlx_sudoku.cli.inputs import require
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.cli.records import Prepared, RecordWriter
from dlx_sudoku.errors import InputError, SearchTimeout, counted
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku import marks_of, matrix_of
from dlx_sudoku.sudoku_model.solvers.cells import count_cells, solve_cells
from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable
from dlx_sudoku.sudoku_tools.files.entry import NO_SOLUTION
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault
from dlx_sudoku.sudoku_tools.files.writing import Table

if TYPE_CHECKING:
    from dlx_sudoku.runtime.progress import Progress

# A count of a few puzzles gives all threads and the bar to each in turn. Past this many, the
# threads share out the puzzles instead.
COUNTED_SINGLY = 16
SECOND_SOLUTION_SECONDS = 0.1  # The search for a second solution may take this long.

Record = tuple[Fault | None, Table]


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--candidates", action="store_true", help="mark the digits that some solution has")
    add("--count", action="store_true", help="count each puzzle's solutions")
    parser.add_argument("--limit", type=positive, metavar="K", help="stop counting at K")
    add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)


def run(args: Namespace, display: Display) -> None:
    """Write a solution, the number of solutions, or the true candidates of each puzzle."""
    require(args, "limit", "count")
    if args.count and args.format not in (None, "line", "csv", "jsonl"):
        raise InputError(f"--count gives numbers, which --format {args.format} cannot show")
    job = PuzzleRun(args, display)
    column = "count" if args.count else "puzzle" if args.candidates else "solution"
    with open_output(args, display, args.inputs) as output:
        writer, last = RecordWriter(output, display), None
        is_drawn = output.has_pictures

        def work(batch: Batch) -> list[tuple[Fault | None, Prepared]] | None:
            """Answer a batch on this thread, or return None to have its puzzles taken singly."""
            if args.candidates or (is_drawn and not args.count):
                return None
            with display.timing("solve"):
                records = _counts(job, batch, args.limit) if args.count else _solutions(job, batch)
                listed = list(records)
            return [(fault, writer.prepare(table)) for fault, table in listed]

        def write(fault: Fault | None, prepared: Prepared) -> None:
            if fault:
                job.report(fault)
            writer.write(*prepared)

        for read, results in job.results(work, output, skip=COUNTED_SINGLY * args.count):
            if isinstance(read, Fault):
                write(read, writer.prepare(word_table(column, read)))
                continue
            for result in results or ():
                write(*result)
            for k in range(0 if results else len(read.lines)):
                puzzle = read.part(slice(k, k + 1))
                with display.timing("solve"):
                    fault, table = _answer(job, puzzle, job.records + k, args, display)
                write(fault, writer.prepare(table))
                if is_drawn and column == "solution":
                    _mention_others(job, puzzle, display)
            last = read
        if last and job.records == 1 and column == "solution" and not is_drawn:
            _mention_others(job, last, display)
    display.finish(counted(job.records, "puzzle"))


def _answer(job: PuzzleRun, puzzle: Batch, done: int, args: Namespace, display: Display) -> Record:
    """Answer one puzzle on the main thread, where a long search can show its progress."""
    if not (args.count or args.candidates):
        return next(_solutions(job, puzzle))
    [sudoku] = sudokus_of(puzzle)

    def report(progress: "Progress") -> None:
        so_far = f"puzzle {done + 1:,}: {counted(progress.solutions, 'solution')} so far"
        display.advance(done, progress.fraction, so_far)

    try:
        if args.count:
            # A Progress takes longer to import than most counts take.
            left, progress = job.deadline.left, report if display.has_bar else None
            count = sudoku.count(args.limit, timeout=left, workers=args.threads, progress=progress)
            return None, puzzle_table(puzzle, {"count": [count]}, ("count",))
        marked = sudoku.possible(timeout=job.deadline.left)
    except SearchTimeout as error:
        where = f"{puzzle.source}:{puzzle.lines[0]}"
        so_far = f", with {counted(error.partial or 0, 'solution')} so far" if args.count else ""
        raise SearchTimeout(f"out of time after {args.timeout:g} s at {where}{so_far}") from None
    if marked is None:
        return _unsolvable(puzzle, "puzzle")
    return None, puzzle_table(puzzle._replace(marks=marks_of(marked)), {}, ("puzzle",))


def _mention_others(job: PuzzleRun, puzzle: Batch, display: Display) -> None:
    """Say so if a short search finds that a puzzle has several solutions."""
    matrix = matrix_of(puzzle.layout)
    deadline = Deadline(min(SECOND_SOLUTION_SECONDS, job.deadline.left))
    with suppress(SearchTimeout):
        if count_cells(matrix, puzzle.cells, 2, job.target, deadline, puzzle.marks) == [2]:
            message = "this is one of several solutions; --count and --candidates tell more"
            display.say(f"{puzzle.source}:{puzzle.lines[0]}: {message}")


def _counts(job: PuzzleRun, batch: Batch, limit: int | None) -> Iterator[Record]:
    matrix, most = matrix_of(batch.layout), limit or NO_LIMIT
    counts = count_cells(matrix, batch.cells, most, job.target, job.deadline, batch.marks)
    yield None, puzzle_table(batch, {"count": counts}, ("count",))


def _unsolvable(puzzle: Batch, column: str) -> Record:
    why = f"{NO_SOLUTION}: {why_unsolvable(puzzle.layout, puzzle.cells, puzzle.marks)}"
    fault = Fault(puzzle.source, puzzle.lines[0], NO_SOLUTION, why)
    return fault, word_table(column, fault, None if column == "puzzle" else puzzle)


def _solutions(job: PuzzleRun, batch: Batch) -> Iterator[Record]:
    """A table for each run of solved puzzles, and a fault and a table for each one between."""
    matrix, area, start = matrix_of(batch.layout), batch.layout.area, 0
    found, solutions = solve_cells(matrix, batch.cells, job.target, job.deadline, batch.marks)
    found.append(0)  # This ends the last run.
    while start < len(batch.lines):
        end = found.index(0, start)
        if end > start:
            solved, grids = batch.part(slice(start, end)), solutions[start * area : end * area]
            yield None, puzzle_table(solved, {"solution": grids}, ("solution",))
        if end < len(batch.lines):
            yield _unsolvable(batch.part(slice(end, end + 1)), "solution")
        start = end + 1
