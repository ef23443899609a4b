"""`dlx-sudoku canonical`."""

from argparse import ArgumentParser, Namespace

from dlx_sudoku.cli.batches import Record, answer, puzzle_run
from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import add_inputs
from dlx_sudoku.sudoku_model.transforms.canonical import canonical_texts
from dlx_sudoku.sudoku_tools.files.reading import Batch


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser, ("line", "csv", "jsonl"))


def run(args: Namespace, display: Display) -> None:
    """Write the canonical form of each puzzle or grid."""

    def work(batch: Batch) -> list[Record]:
        with display.timing("canonical"):
            texts = canonical_texts(batch.layout, batch.cells, batch.marks, batches.job.target)
        return [answer(batch, {"canonical": texts})]

    with puzzle_run(args, display, "sudoku") as batches:
        batches.write_records(work, ["canonical"], args.threads)
