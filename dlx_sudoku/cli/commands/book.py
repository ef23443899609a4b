"""`dlx-sudoku book`."""

from argparse import ArgumentParser, Namespace

from dlx_sudoku.cli.batches import puzzle_run, sudokus_of
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_effort, add_inputs, add_layout, add_pages
from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_tools.books.publishing import Design, Graded
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    parser.set_defaults(format=None, default_format="pdf", formats=("pdf",))
    add_inputs(parser)
    add = (group := parser.add_argument_group("the book")).add_argument
    add("-o", "--output", metavar="FILE", help="the PDF file, which appears whole or not at all")
    add("--title", default="Sudoku", metavar="TEXT", help="for the title page")
    add("--author", default="", metavar="TEXT", help="for the title page")
    add("--first-number", type=int, default=1, metavar="N", help="the number of the first puzzle")
    add("--no-sort", action="store_true", help="keep the puzzles in the order given")
    add("--trial-and-error", action="store_true", help="take puzzles that no technique solves")
    add_pages(group)
    add("--gutter", default="5mm", metavar="LENGTH", help="more margin for binding; 5mm by default")
    add_layout(parser)
    add_effort(parser.add_argument_group("resources"))


def run(args: Namespace, display: Display) -> None:
    """Write a book of all the puzzles, or name those that are refused and write nothing."""
    contents = args.title, args.author, args.first_number, not args.no_sort, args.trial_and_error
    design = Design(*contents, args.paper or "a4", args.per_page, args.gutter)
    graded = []

    def work(batch: Batch) -> list[Graded | str]:
        with display.timing("grade"):
            return [design.assess(sudoku, job.deadline) for sudoku in sudokus_of(batch)]

    with puzzle_run(args, display) as job:
        for read, results in job.results(work):
            if isinstance(read, Fault):
                lines, results = [read.line], [f"cannot be read: {read.why}"]
            else:
                lines = list(read.lines)
            job.output.expect(job.records + len(lines))
            for number, (line, result) in enumerate(zip(lines, results or (), strict=True), 1):
                if isinstance(result, Graded):
                    graded.append(result)
                else:
                    message = f"puzzle {job.records + number} {result}"
                    display.complain(message, Status.BAD_INPUT, f"{read.source}:{line}")
        if display.status != Status.DONE:
            raise InputError("no book was written")
        display.advance(len(graded), None, "drawing the pages")
        with display.timing("draw"):
            job.output.write(design.document(graded))
