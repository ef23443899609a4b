"""`dlx-sudoku solve`, and the course form `-s`: solves puzzles, or counts their solutions."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dlx_sudoku.cli import batches
from dlx_sudoku.cli.batches import Record, answer, counts, each_puzzle, sudokus_of
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import add_inputs, positive
from dlx_sudoku.cli.inputs import require
from dlx_sudoku.errors import InputError, SearchTimeout, counted
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.pipeline import FIRST_SIZE
from dlx_sudoku.sudoku import marks_of, matrix_of
from dlx_sudoku.sudoku_model.solvers.cells import solve_cells
from dlx_sudoku.sudoku_tools.files.reading import Batch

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


def run(args: Namespace, display: Display) -> None:
    """Write a solution, the number of solutions, or the true candidates of each puzzle."""
    require(args, "limit", "count")
    if args.count and args.format not in (None, "line", "csv", "jsonl"):
        raise InputError(f"--count gives numbers, which --format {args.format} cannot show")
    column = "count" if args.count else "puzzle" if args.candidates else "solution"
    latest: list[Batch] = []

    @display.timing("solve")
    def work(batch: Batch) -> list[Record]:
        latest[:] = [batch]
        if args.candidates:
            return list(map(candidates, each_puzzle(batch)))
        if args.count and not run.records and len(batch.lines) <= FIRST_SIZE:
            return list(map(count, each_puzzle(batch)))
        if args.count:
            return [answer(batch, {"count": counts(batch, args.limit or NO_LIMIT, run.job)})]
        if run.output.has_pictures:
            return [
                next(_solutions(one, run.job))._replace(remark=_remark(one, run.job))
                for one in each_puzzle(batch)
            ]
        return list(_solutions(batch, run.job))

    def count(puzzle: Batch) -> Record:
        """The first few puzzles may be all there are, so each of them gets all the threads."""
        [sudoku], where = sudokus_of(puzzle), f"{puzzle.source}:{puzzle.lines[0]}"

        def report(progress: "Progress") -> None:
            so_far = f"{where}: {counted(progress.solutions, 'solution')} so far"
            display.advance(run.records, progress.fraction, so_far)

        try:  # A Progress takes longer to import than most counts take, so only a bar asks for it.
            total = sudoku.count(args.limit, progress=report if display.has_bar else None, **effort)
        except SearchTimeout as error:
            so_far = counted(error.partial or 0, "solution")
            raise SearchTimeout(f"{error} at {where}, with {so_far} so far") from None
        return answer(puzzle, {"count": [total]})

    def candidates(puzzle: Batch) -> Record:
        if (marked := next(sudokus_of(puzzle)).possible(**effort)) is None:
            return batches.unsolvable(["puzzle"], puzzle)
        return answer(puzzle._replace(marks=marks_of(marked)), {}, ("puzzle",))

    with batches.puzzle_run(args, display) as run:
        effort: dict[str, Any] = {"timeout": run.job.deadline, "workers": args.threads}
        # Finding candidates mostly holds the GIL, so several puzzles at once would be slower.
        run.write_records(work, [column], 1 if args.candidates else args.threads)
        is_alone = run.records == 1 and column == "solution" and not run.output.has_pictures
        if is_alone and latest and (remark := _remark(latest[0], run.job)):
            display.say(remark)


def _remark(puzzle: Batch, job: Job) -> str:
    """Say so if a short search finds that a puzzle has several solutions."""
    with suppress(SearchTimeout):
        if counts(puzzle, 2, Job(min(SECOND_SOLUTION_SECONDS, job.deadline.left))) == [2]:
            message = "this is one of several solutions; --count and --candidates tell more"
            return f"{puzzle.source}:{puzzle.lines[0]}: {message}"
    return ""


def _solutions(batch: Batch, job: Job) -> Iterator[Record]:
    """A record for each run of solved puzzles, and one for each unsolvable puzzle between."""
    area, start = batch.layout.area, 0
    found, solutions = solve_cells(matrix_of(batch.layout), batch.cells, job, batch.marks)
    found.append(0)  # This ends the last run.
    while start < len(batch.lines):
        if (end := found.index(0, start)) > start:
            solved, grids = batch.part(slice(start, end)), solutions[start * area : end * area]
            yield answer(solved, {"solution": grids})
        if end < len(batch.lines):
            yield batches.unsolvable(["solution"], batch.part(slice(end, end + 1)))
        start = end + 1
