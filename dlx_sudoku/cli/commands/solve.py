"""`dlx-sudoku solve`, and the course form `-s`: solves puzzles, or counts their solutions."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dlx_sudoku.cli.batches import (
    PuzzleRun,
    Record,
    answer,
    each_puzzle,
    puzzle_run,
    refusal,
    sudokus_of,
)
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import SUDOKU_FORMATS, add_inputs, add_layout, add_output, positive
from dlx_sudoku.cli.inputs import require
from dlx_sudoku.errors import InputError, SearchTimeout, counted
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.runtime.pipeline import FIRST_SIZE
from dlx_sudoku.sudoku import marks_of, matrix_of
from dlx_sudoku.sudoku_model.solvers.cells import solve_cells
from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable
from dlx_sudoku.sudoku_tools.files.entry import NO_SOLUTION
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault

if TYPE_CHECKING:
    from dlx_sudoku.runtime.progress import Progress

SECOND_SOLUTION_SECONDS = 0.1  # The search for a second solution may take this long.


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--candidates", action="store_true", help="mark in each cell the digits that it can have")
    add("--count", action="store_true", help="count each puzzle's solutions")
    parser.add_argument("--limit", type=positive, metavar="K", help="stop counting at K")
    add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)


def run(args: Namespace, display: Display) -> None:
    """Write a solution, the number of solutions, or the true candidates of each puzzle."""
    require(args, "limit", "count")
    if args.count and args.format not in (None, "line", "csv", "jsonl"):
        raise InputError(f"--count gives numbers, which --format {args.format} cannot show")
    column = "count" if args.count else "puzzle" if args.candidates else "solution"
    latest: list[Batch] = []

    def work(batch: Batch) -> list[Record]:
        latest[:] = [batch]
        with display.timing("solve"):
            if args.candidates:
                return [_candidates(job, one, args.threads) for one in each_puzzle(batch)]
            if args.count and not job.records and len(batch.lines) <= FIRST_SIZE:
                # These may be all the puzzles, so each of them gets all the threads.
                return [_count(job, one, args, display) for one in each_puzzle(batch)]
            if args.count:
                return [answer(batch, {"count": job.counts(batch, args.limit or NO_LIMIT)})]
            if job.output.has_pictures:
                return [
                    next(_solutions(job, one))._replace(remark=_remark(job, one))
                    for one in each_puzzle(batch)
                ]
            return list(_solutions(job, batch))

    with puzzle_run(args, display) as job:
        # Finding candidates mostly holds the GIL, so several puzzles at once would be slower.
        job.write_records(work, [column], 1 if args.candidates else args.threads)
        is_alone = job.records == 1 and column == "solution" and not job.output.has_pictures
        if is_alone and latest and (remark := _remark(job, latest[0])):
            display.say(remark)


def _count(job: PuzzleRun, puzzle: Batch, args: Namespace, display: Display) -> Record:
    """Count the solutions of one puzzle with all threads, and show how many there are so far."""
    [sudoku], where = sudokus_of(puzzle), f"{puzzle.source}:{puzzle.lines[0]}"

    def report(progress: "Progress") -> None:
        so_far = f"{where}: {counted(progress.solutions, 'solution')} so far"
        display.advance(job.records, progress.fraction, so_far)

    # A Progress takes longer to import than most counts take.
    progress = report if display.has_bar else None
    settings: dict[str, Any] = {"timeout": job.deadline, "workers": args.threads}
    try:
        return answer(puzzle, {"count": [sudoku.count(args.limit, progress=progress, **settings)]})
    except SearchTimeout as error:
        so_far = counted(error.partial or 0, "solution")
        raise SearchTimeout(f"{error} at {where}, with {so_far} so far") from None


def _candidates(job: PuzzleRun, puzzle: Batch, threads: int | None) -> Record:
    [sudoku] = sudokus_of(puzzle)
    settings: dict[str, Any] = {"timeout": job.deadline, "workers": threads}
    if (marked := sudoku.possible(**settings)) is None:
        return _unsolvable(puzzle, "puzzle")
    return answer(puzzle._replace(marks=marks_of(marked)), {}, ("puzzle",))


def _remark(job: PuzzleRun, puzzle: Batch) -> str:
    """Say so if a short search finds that a puzzle has several solutions."""
    deadline = Deadline(min(SECOND_SOLUTION_SECONDS, job.deadline.left))
    with suppress(SearchTimeout):
        if job.counts(puzzle, 2, deadline) == [2]:
            message = "this is one of several solutions; --count and --candidates tell more"
            return f"{puzzle.source}:{puzzle.lines[0]}: {message}"
    return ""


def _unsolvable(puzzle: Batch, column: str) -> Record:
    why = f"{NO_SOLUTION}: {why_unsolvable(puzzle.layout, puzzle.cells, puzzle.marks)}"
    fault = Fault(puzzle.source, puzzle.lines[0], NO_SOLUTION, why)
    return refusal([column], fault, None if column == "puzzle" else puzzle)


def _solutions(job: PuzzleRun, batch: Batch) -> Iterator[Record]:
    """A record for each run of solved puzzles, and one for each unsolvable puzzle between."""
    matrix, area, start = matrix_of(batch.layout), batch.layout.area, 0
    found, solutions = solve_cells(matrix, batch.cells, Job(job.deadline), batch.marks)
    found.append(0)  # This ends the last run.
    while start < len(batch.lines):
        end = found.index(0, start)
        if end > start:
            solved, grids = batch.part(slice(start, end)), solutions[start * area : end * area]
            yield answer(solved, {"solution": grids})
        if end < len(batch.lines):
            yield _unsolvable(batch.part(slice(end, end + 1)), "solution")
        start = end + 1
