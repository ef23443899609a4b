"""`dlx-sudoku grade`."""

from argparse import ArgumentParser, Namespace

from dlx_sudoku.cli.batches import PuzzleRun, word_table
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import SUDOKU_FORMATS, add_inputs, add_layout, add_output
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.cli.records import RecordWriter
from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.formats.sudoku.kinds import INVALID, NO_SOLUTION
from dlx_sudoku.formats.sudoku.reading import Batch, Fault
from dlx_sudoku.formats.sudoku.tables import Table
from dlx_sudoku.grading import Difficulty, difficulty_of, steps_of
from dlx_sudoku.layout import split_cells
from dlx_sudoku.layout.solving import count_cells, why_unsolvable
from dlx_sudoku.sudoku import rules_of


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    parser.add_argument("--steps", action="store_true", help="explain every step in a sentence")
    add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)


def run(args: Namespace, display: Display) -> None:
    """Write each puzzle with its level, and its steps if asked."""
    if args.steps and args.format not in (None, "line", "grid"):
        raise InputError(f"--steps gives sentences, which --format {args.format} cannot hold")
    job = PuzzleRun(args, display)

    def work(batch: Batch) -> list[int]:
        with display.timing("solve"):
            return count_cells(rules_of(batch.layout), batch.cells, 2, job.target, job.deadline)

    with open_output(args, display) as output:
        writer = RecordWriter(output, display)

        def refuse(fault: Fault, batch: Batch | None = None, cells: bytes = b"") -> None:
            job.report(fault)
            writer.write(
                *writer.prepare(word_table("difficulty", fault, batch and (batch.layout, cells)))
            )

        def write(batch: Batch, cells: bytes) -> None:
            with display.timing("grade"):
                level = difficulty_of(batch.layout, cells)
            table = Table(
                batch.layout,
                {"puzzle": cells, "difficulty": [str(level)]},
                ("puzzle", "difficulty"),
            )
            writer.write(*writer.prepare(table))
            if args.steps:
                steps = [str(step) for step in steps_of(batch.layout, cells)]
                if level is Difficulty.EXTREME:
                    steps.append("no single, locked candidate, subset or fish goes further")
                output.write("".join(f"  {step}\n" for step in steps))

        for read, counts in job.results(work, output):
            if isinstance(read, Fault):
                refuse(read)
                continue
            for k, cells in enumerate(split_cells(read.cells, read.layout)):
                job.deadline.check()
                solutions, where = (counts or [])[k], (read.source, read.lines[k])
                if solutions == 1:
                    write(read, cells)
                elif solutions == 0:
                    why = f"{NO_SOLUTION}: {why_unsolvable(read.layout, cells)}"
                    refuse(Fault(*where, NO_SOLUTION, why), read, cells)
                else:
                    refuse(Fault(*where, INVALID, "more than one solution"), read, cells)
                job.advance(read, k + 1)
    display.finish(counted(job.records, "puzzle"))
