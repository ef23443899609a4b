"""`dlx-sudoku puzzles`."""

from argparse import ArgumentParser, Namespace
from itertools import groupby
from operator import attrgetter

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import add_making, pair
from dlx_sudoku.cli.inputs import chosen_seed, layout_arguments
from dlx_sudoku.cli.records import making
from dlx_sudoku.errors import counted
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_model.layout import LARGEST, Layout
from dlx_sudoku.sudoku_model.layout.units import default_box
from dlx_sudoku.sudoku_tools.files.writing import Column, Table
from dlx_sudoku.sudoku_tools.generating.puzzles.maker import PuzzleMaker
from dlx_sudoku.sudoku_tools.generating.puzzles.request import SYMMETRIES, Puzzle, Request
from dlx_sudoku.sudoku_tools.grading import Difficulty
from dlx_sudoku.sudoku_tools.grading.deducing import difficulty_of, label_of, rating_of


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add, levels = parser.add_argument, (*map(str, Difficulty), "any")
    add_making(parser, "puzzles")
    text = "the level to make; `any` makes every level, and adds it as a column"
    add("--difficulty", type=str.lower, choices=levels, help=text)
    text = "the ratings to make, from 1.0 to 10.0 on Sudoku Explainer's scale"
    add("--rating", type=pair(":-", "7.0:7.9", float), metavar="LOW:HIGH", help=text)
    text = "the technique of the hardest step, such as x-wing; `?` lists them"
    add("--technique", metavar="NAME", help=text)
    add("--symmetry", type=str.lower, choices=SYMMETRIES, help="the symmetry of clues and cages")
    text = "how many clues; by default, as few as the level allows"
    add("--clues", type=pair(":-", "25:30"), metavar="LOW:HIGH", help=text)
    add("--killer", action="store_true", help="give each puzzle cages of its own")
    parser.epilog = "With `--regions random`, each puzzle is a jigsaw with regions of its own."


def run(args: Namespace, display: Display) -> None:
    """Make puzzles."""
    request, job = _request(args), Job(args.timeout, args.threads)
    maker, done = PuzzleMaker(request, job), 0
    batches = maker.make(args.n, chosen_seed(args, display))

    def level_of(puzzle: Puzzle) -> str:
        level = request.level or difficulty_of(puzzle.sudoku, job)
        return label_of(level, puzzle.sudoku, job) if writer.output.has_pictures else str(level)

    def table_of(layout: Layout, puzzles: list[Puzzle]) -> Table:
        columns: dict[str, Column] = {
            "puzzle": b"".join(puzzle.cells for puzzle in puzzles),
            "solution": b"".join(puzzle.solution for puzzle in puzzles),
            "clues": [puzzle.clues for puzzle in puzzles],
        }
        # Cages or regions of its own will turn a puzzle's format to jsonl.
        details = request.killer or request.jigsaw or writer.output.format not in ("line", "grid")
        if details and (args.difficulty or args.format in ("pdf", "svg")):
            with display.timing("grade"):
                columns["difficulty"] = list(map(level_of, puzzles))
        if details and args.rating:
            with display.timing("grade"):
                columns["rating"] = [rating_of(puzzle.sudoku, job) for puzzle in puzzles]
        return kind._replace(layout=layout, columns=columns)

    kind = Table(request.layout, {}, ("puzzle",), own_layout=request.jigsaw)
    with making(args, display, "puzzle", kind) as writer:
        while done < args.n:
            with display.timing("dig"):
                batch = next(batches)
            for layout, puzzles in groupby(batch, attrgetter("layout")):
                writer.write(table_of(layout, list(puzzles)))
            done += len(batch)
            so_far = f"{counted(done, 'puzzle')} in {counted(maker.tries, 'try', 'tries')}"
            display.advance(done, done / args.n, so_far)
        display.record("dig", count=maker.tries)


def _request(args: Namespace) -> Request:
    given = layout_arguments(args)
    if jigsaw := given.get("regions", "").lower() == "random":
        del given["regions"]
        size = args.size or len(args.symbols or "")
        if 0 < size <= LARGEST and not default_box(size):  # A prime size starts from its rows.
            given["regions"] = [cell // size for cell in range(size * size)]
    names = "difficulty", "rating", "technique", "symmetry", "clues", "killer", "uniform"
    wanted = {name: getattr(args, name) for name in names}
    return Request(Layout(**given), **wanted, jigsaw=jigsaw, for_book=args.format == "pdf")
