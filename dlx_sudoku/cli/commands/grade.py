"""`dlx-sudoku grade`."""

from argparse import ArgumentParser, Namespace
from typing import Any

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
from dlx_sudoku.cli.flags import SUDOKU_FORMATS, add_inputs, add_layout, add_output
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_tools.files.entry import INVALID, NO_SOLUTION
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault
from dlx_sudoku.sudoku_tools.grading import Step
from dlx_sudoku.sudoku_tools.grading.deducing import (
    difficulty_of,
    label_of,
    level_of_rating,
    rating_of,
    steps_of,
    why_no_solution,
)


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    add = parser.add_argument
    add("--rating", action="store_true", help="add a rating on Sudoku Explainer's scale")
    add("--steps", action="store_true", help="explain each step in a sentence, or in jsonl as data")
    add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)


def run(args: Namespace, display: Display) -> None:
    """Write each puzzle with its level, and with its rating and its steps if they are asked for."""
    if args.steps and args.format not in (None, "line", "grid", "jsonl"):
        raise InputError(f"--steps gives sentences, which --format {args.format} cannot hold")
    columns = ["difficulty", *["rating"] * args.rating, *["steps"] * args.steps]

    def work(batch: Batch) -> list[Record]:
        with display.timing("solve"):
            counts = job.counts(batch, 2)
        with display.timing("grade"):
            # Formatting takes longer than grading an easy puzzle, so proper ones share a table.
            if set(counts) == {1} and not args.steps:
                return [_graded(job, batch, columns)]
            return [
                _graded(job, puzzle, columns)
                if count == 1
                else _refused(job, puzzle, columns, count)
                for puzzle, count in zip(each_puzzle(batch), counts, strict=True)
            ]

    with puzzle_run(args, display) as job:
        job.write_records(work, columns, args.threads)


def _graded(run: PuzzleRun, batch: Batch, columns: list[str]) -> Record:
    """Grade proper puzzles. If the columns include the steps, there is only one."""
    job, details = Job(run.deadline), ""
    values: dict[str, Any] = {name: [] for name in columns}
    for sudoku in sudokus_of(batch):
        level = None
        if "rating" in values:
            values["rating"].append(rating := rating_of(sudoku, job))
            level = level_of_rating(rating)
        level = level or difficulty_of(sudoku, job)
        is_drawn = run.output.has_pictures
        values["difficulty"].append(label_of(level, sudoku, job) if is_drawn else str(level))
        if "steps" in values:
            values["steps"].append(steps := list(map(_as_data, steps_of(sudoku, job))))
            line = "  {rating} {sentence}\n" if "rating" in values else "  {sentence}\n"
            details = "".join(map(line.format_map, steps))
    shown = "puzzle", *(name for name in columns if name != "steps")
    return answer(batch, values, shown)._replace(details=details)


def _refused(run: PuzzleRun, puzzle: Batch, columns: list[str], solutions: int) -> Record:
    word, why = INVALID, "more than one solution"
    if not solutions:
        reason = why_no_solution(next(sudokus_of(puzzle)), Job(run.deadline))
        word, why = NO_SOLUTION, f"{NO_SOLUTION}: {reason}"
    return refusal(columns, Fault(puzzle.source, puzzle.lines[0], word, why), puzzle)


def _as_data(step: Step) -> dict[str, Any]:
    names = "technique", "rating", "placement", "eliminations", "pattern"
    data = {name: getattr(step, name) for name in names}
    return {**data, "difficulty": str(step.difficulty), "sentence": str(step)}
