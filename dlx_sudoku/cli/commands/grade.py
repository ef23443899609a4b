"""`dlx-sudoku grade`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from dlx_sudoku.cli import batches
from dlx_sudoku.cli.batches import Record, each_puzzle, sudokus_of
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import add_inputs
from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_tools.files.entry import INVALID
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault
from dlx_sudoku.sudoku_tools.grading import Step, deducing


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    add = parser.add_argument
    add("--rating", action="store_true", help="add a rating on Sudoku Explainer's scale")
    add("--steps", action="store_true", help="explain each step in a sentence, or in jsonl as data")


def run(args: Namespace, display: Display) -> None:
    """Write each puzzle with its level, and with its rating and its steps if they are asked for."""
    if args.steps and args.format not in (None, "line", "grid", "jsonl"):
        raise InputError(f"--steps gives sentences, which --format {args.format} cannot hold")
    columns = ["difficulty", *["rating"] * args.rating, *["steps"] * args.steps]

    def work(batch: Batch) -> list[Record]:
        with display.timing("solve"):
            counts = batches.counts(batch, 2, run.job)
        with display.timing("grade"):
            # Formatting takes longer than grading an easy puzzle, so proper ones share a table.
            parts = [batch] if set(counts) == {1} and not args.steps else each_puzzle(batch)
            return list(map(record, parts, counts))

    def record(part: Batch, solutions: int) -> Record:
        """Grade one puzzle, or several that have one solution each and need no steps."""
        if solutions > 1:
            fault = Fault(part.source, part.lines[0], INVALID, "more than one solution")
            return batches.refusal(columns, fault, part)
        values: dict[str, Any] = {name: [] for name in columns}
        job, details, is_drawn = run.job, "", run.output.has_pictures
        for sudoku in sudokus_of(part):
            if not solutions:
                return batches.unsolvable(columns, part, deducing.why_no_solution(sudoku, job))
            level = None
            if args.rating:
                values["rating"].append(rating := deducing.rating_of(sudoku, job))
                level = deducing.level_of_rating(rating)
            level = level or deducing.difficulty_of(sudoku, job)
            label = deducing.label_of(level, sudoku, job) if is_drawn else str(level)
            values["difficulty"].append(label)
            if args.steps:
                values["steps"].append(steps := [*map(_as_data, deducing.steps_of(sudoku, job))])
                line = "  {rating} {sentence}\n" if args.rating else "  {sentence}\n"
                details = "".join(map(line.format_map, steps))
        shown = "puzzle", *(name for name in columns if name != "steps")
        return batches.answer(part, values, shown)._replace(details=details)

    with batches.puzzle_run(args, display) as run:
        run.write_records(work, columns, args.threads)


def _as_data(step: Step) -> dict[str, Any]:
    names = "technique", "rating", "placement", "eliminations", "pattern"
    data = {name: getattr(step, name) for name in names}
    return {**data, "difficulty": str(step.difficulty), "sentence": str(step)}
