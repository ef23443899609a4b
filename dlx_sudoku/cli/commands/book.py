"""`dlx-sudoku book`."""

from argparse import ArgumentParser, Namespace
from typing import BinaryIO, cast

from dlx_sudoku.cli.batches import puzzle_run, sudokus_of
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_inputs
from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku import Sudoku
from dlx_sudoku.sudoku_tools.books.publishing import write_book
from dlx_sudoku.sudoku_tools.files.reading import Fault


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_inputs(parser, ("pdf",))
    parser.set_defaults(default_format="pdf")
    add = parser.add_argument_group("the book").add_argument
    add("--title", default="Sudoku", metavar="TEXT", help="for the title page")
    add("--author", default="", metavar="TEXT", help="for the title page")
    add("--first-number", type=int, default=1, metavar="N", help="the number of the first puzzle")
    add("--no-sort", action="store_true", help="keep the puzzles in the order given")
    add("--trial-and-error", action="store_true", help="take puzzles that no technique solves")
    add("--gutter", default="5mm", metavar="LENGTH", help="more margin for binding; 5mm by default")


def run(args: Namespace, display: Display) -> None:
    """Write a book of all the puzzles, or name those that are refused and write nothing."""
    puzzles: list[Sudoku | str] = []
    with puzzle_run(args, display) as batches:
        for read, sudokus in batches.results(sudokus_of, threads=1):
            if isinstance(read, Fault):
                why = f"puzzle {batches.records + 1} cannot be read: {read.why}"
                display.complain(why, Status.BAD_INPUT, f"{read.source}:{read.line}")
            puzzles += sudokus or ()
            batches.output.expect(len(puzzles))
        if display.status != Status.DONE:
            raise InputError("no book was written")
        names = "title", "author", "first_number", "trial_and_error", "per_page", "gutter"
        design = {name: getattr(args, name) for name in names}
        design |= {"sort": not args.no_sort, "paper": args.paper or "a4", "workers": args.threads}
        design["progress"] = lambda progress: display.advance(progress.solutions, progress.fraction)
        design["timeout"] = batches.job.deadline
        with display.timing("grade and draw"):
            write_book(puzzles, cast(BinaryIO, batches.output), **design)
