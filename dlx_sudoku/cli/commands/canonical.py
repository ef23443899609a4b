"""`dlx-sudoku canonical`."""

from argparse import ArgumentParser, Namespace

from dlx_sudoku.cli.batches import PuzzleRun, puzzle_table, word_table
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import add_inputs, add_layout, add_output
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.cli.records import Prepared, RecordWriter
from dlx_sudoku.errors import counted
from dlx_sudoku.sudoku_model.transforms.canonical import canonical_texts
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser)
    add_layout(parser)
    add_output(parser, ("line", "csv", "jsonl"))


def run(args: Namespace, display: Display) -> None:
    """Write the canonical form of each puzzle or grid."""
    job = PuzzleRun(args, display)
    with open_output(args, display, args.inputs) as output:
        writer = RecordWriter(output, display)

        def work(batch: Batch) -> Prepared:
            with display.timing("canonical"):
                texts = canonical_texts(batch.layout, batch.cells, batch.marks, job.target)
            return writer.prepare(puzzle_table(batch, {"canonical": texts}, ("canonical",)))

        for read, prepared in job.results(work, output):
            if isinstance(read, Fault):
                job.report(read)
                prepared = writer.prepare(word_table("canonical", read))
            if prepared:
                writer.write(*prepared)
    display.finish(counted(job.records, "sudoku"))
