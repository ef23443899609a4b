"""`dlx-sudoku grade`."""

from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from dlx_sudoku.cli.batches import PuzzleRun, puzzle_table, sudokus_of, word_table
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import SUDOKU_FORMATS, add_inputs, add_layout, add_output
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.cli.records import RecordWriter
from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.sudoku import matrix_of
from dlx_sudoku.sudoku_model.solvers.cells import count_cells
from dlx_sudoku.sudoku_tools.files.entry import INVALID, NO_SOLUTION
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault
from dlx_sudoku.sudoku_tools.files.writing import Table
from dlx_sudoku.sudoku_tools.grading import Step
from dlx_sudoku.sudoku_tools.grading.deducing import (
    difficulty_of,
    label_of,
    level_of_rating,
    rating_of,
    steps_of,
    why_no_solution,
)


class _Record(NamedTuple):
    """What is written for some puzzles: their table; or for one, also its steps or its fault."""

    table: Table
    steps: list[Step] | None = None
    fault: Fault | None = None


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    parser.add_argument(
        "--rating", action="store_true", help="add a rating on Sudoku Explainer's scale"
    )
    parser.add_argument(
        "--steps", action="store_true", help="explain every step, in a sentence or in jsonl as data"
    )
    add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)


def run(args: Namespace, display: Display) -> None:
    """Write each puzzle with its level, and with its rating and its steps if they are asked for."""
    if args.steps and args.format not in (None, "line", "grid", "jsonl"):
        raise InputError(f"--steps gives sentences, which --format {args.format} cannot hold")
    job = PuzzleRun(args, display)

    def work(batch: Batch) -> list[_Record]:
        with display.timing("solve"):
            matrix = matrix_of(batch.layout)
            counts = count_cells(matrix, batch.cells, 2, job.target, job.deadline, batch.marks)
        with display.timing("grade"):
            # Formatting takes longer than grading an easy puzzle, so proper ones share a table.
            if set(counts) == {1} and not args.steps:
                return [_record(args, batch, 1, job.deadline, output.has_pictures)]
            return [
                _record(args, batch.part(slice(k, k + 1)), count, job.deadline, output.has_pictures)
                for k, count in enumerate(counts)
            ]

    with open_output(args, display, args.inputs) as output:
        writer = RecordWriter(output, display)
        for read, records in job.results(work, output):
            if isinstance(read, Fault):
                records = [_refusal(args, read)]
            for table, steps, fault in records or ():
                if fault:
                    job.report(fault)
                writer.fit_format(table)
                is_data = output.format == "jsonl"
                if args.steps and is_data:
                    data: Any = [steps and [_as_data(step) for step in steps]]
                    table.columns["steps"] = data
                writer.write(*writer.prepare(table))
                if steps and not is_data:
                    output.write("".join(_as_line(step, args.rating) for step in steps))
    display.finish(counted(job.records, "puzzle"))


def _record(
    args: Namespace, puzzle: Batch, solutions: int, deadline: Deadline, is_drawn: bool
) -> _Record:
    """Grade puzzles that have this many solutions. Only proper ones without steps come together."""
    sudokus, job = list(sudokus_of(puzzle)), Job(deadline)
    where = puzzle.source, puzzle.lines[0]
    if solutions == 0:
        why = f"{NO_SOLUTION}: {why_no_solution(sudokus[0], job)}"
        return _refusal(args, Fault(*where, NO_SOLUTION, why), puzzle)
    if solutions > 1:
        return _refusal(args, Fault(*where, INVALID, "more than one solution"), puzzle)

    levels, ratings = [], []
    for sudoku in sudokus:
        level = None
        if args.rating:
            ratings.append(rating_of(sudoku, job))
            level = level_of_rating(ratings[-1])
        level = level or difficulty_of(sudoku, job)
        levels.append(label_of(level, sudoku, job) if is_drawn else str(level))
    columns: dict[str, Any] = {"difficulty": levels, **({"rating": ratings} if args.rating else {})}
    steps = list(steps_of(sudokus[0], job)) if args.steps else None
    return _Record(puzzle_table(puzzle, columns, ("puzzle", *columns)), steps)


def _refusal(args: Namespace, fault: Fault, puzzle: Batch | None = None) -> _Record:
    table = word_table("difficulty", fault, puzzle)
    if args.rating:
        table.columns["rating"] = [None]
    return _Record(table, fault=fault)


def _as_line(step: Step, with_rating: bool) -> str:
    return f"  {step.rating} {step}\n" if with_rating else f"  {step}\n"


def _as_data(step: Step) -> dict[str, Any]:
    names = "technique", "rating", "placement", "eliminations", "pattern"
    data = {name: getattr(step, name) for name in names}
    return {**data, "difficulty": str(step.difficulty), "sentence": str(step)}
