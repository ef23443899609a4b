"""`dlx-sudoku puzzles`."""

from argparse import ArgumentParser, Namespace

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import SUDOKU_FORMATS, add_layout, add_output, add_seed, pair, positive
from dlx_sudoku.cli.inputs import chosen_seed, layout_arguments
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.cli.records import RecordWriter
from dlx_sudoku.errors import counted
from dlx_sudoku.formats.sudoku.tables import Column, Table
from dlx_sudoku.grading import Difficulty, difficulty_of
from dlx_sudoku.layout import Layout
from dlx_sudoku.puzzles import SYMMETRIES, PuzzleMaker
from dlx_sudoku.search.running.job import Deadline


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add = parser.add_argument
    add("n", type=positive, metavar="N", help="how many puzzles")
    add_seed(parser)
    add(
        "--difficulty",
        type=str.lower,
        choices=(*map(str, Difficulty), "any"),
        help="`any` only reports it",
    )
    add("--symmetry", type=str.lower, choices=SYMMETRIES, help="of the clues")
    add("--clues", type=pair(":-", "25:30"), metavar="LOW:HIGH", help="by default, minimal puzzles")
    add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)


def run(args: Namespace, display: Display) -> None:
    """Make puzzles."""
    layout = Layout(**layout_arguments(args))
    seed, deadline = chosen_seed(args), Deadline(args.timeout)
    maker = PuzzleMaker(layout, args.difficulty, args.symmetry, args.clues, deadline)
    batches, done = maker.make(args.n, seed, args.threads), 0
    with open_output(args, display) as output:
        output.expect(args.n)
        writer = RecordWriter(output, display)
        display.begin("puzzles")
        while done < args.n:
            with display.timing("dig"):
                batch = next(batches)
            columns: dict[str, Column] = {
                "puzzle": b"".join(puzzle.cells for puzzle in batch),
                "solution": b"".join(puzzle.solution for puzzle in batch),
                "clues": [layout.area - puzzle.cells.count(0) for puzzle in batch],
            }
            if args.difficulty and output.format not in ("line", "grid"):
                with display.timing("grade"):
                    levels = (maker.level or difficulty_of(layout, p.cells) for p in batch)
                    columns["difficulty"] = list(map(str, levels))
            if batch:
                writer.write(*writer.prepare(Table(layout, columns, ("puzzle",))))
            done += len(batch)
            display.advance(done, done / args.n)
    display.record("dig", count=maker.tries)
    display.finish(counted(args.n, "puzzle"), f"seed {seed}")
