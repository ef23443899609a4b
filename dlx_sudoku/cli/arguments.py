"""The command line's arguments."""

import argparse
import re
from collections.abc import Callable
from typing import Any, NoReturn

from dlx_sudoku import __version__

COURSE_FILE = "sudoku.txt"
SUDOKU_FORMATS = ("line", "grid", "csv", "jsonl", "svg")
# The library's own lists would take too long to import; a test holds these to them.
LEVELS = ("easy", "medium", "hard", "expert", "extreme")
SYMMETRIES = ("none", "rotational", "mirror", "diagonal")
_DASHED_PUZZLE = re.compile(r"-[-\d]{15,}|-[-\w]{99,}")

Parser = argparse.ArgumentParser


class _Parser(Parser):
    """Draws its help with rich, which is slow to import and so waits until help is asked for."""

    def __init__(self, **settings: Any) -> None:
        plain = lambda prog: argparse.HelpFormatter(prog, width=100)  # noqa: E731
        super().__init__(**settings, formatter_class=plain, allow_abbrev=False)

    def format_help(self) -> str:
        from rich_argparse import RichHelpFormatter

        self.formatter_class = RichHelpFormatter
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dlx-sudoku: {message}\nSee '{self.prog} --help'.\n")


class _Version(argparse.Action):
    def __call__(self, parser: Parser, *_: Any, **__: Any) -> None:
        from dlx_sudoku.search.engine import target_for

        target = target_for()
        print(f"dlx-sudoku {__version__} (engine: {target.name if target else 'python'})")
        parser.exit()


def parse(argv: list[str]) -> argparse.Namespace:
    """Read the arguments, or exit with status 2."""
    parser = _Parser(
        prog="dlx-sudoku",
        description="Make, solve and grade sudoku, tile boards, and solve any exact-cover problem.",
        epilog="Exit status: 0 done, 1 no solution or a fault found, 2 bad input, 3 out of time.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and engine")
    course = parser.add_argument_group("course forms")
    course.add_argument(
        "-c", metavar="N", help=f"write N grids that start with 7 to ./{COURSE_FILE}"
    )
    course.add_argument("-s", metavar="FILE", help=f"write FILE's solutions to ./{COURSE_FILE}")
    argv, is_course = _from_course_form(argv, parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, (summary, add_arguments) in COMMANDS.items():
        if argv[:1] == [name] or not argv or argv[0] not in COMMANDS:
            add_arguments(
                commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
            )
    if argv and argv[0] in COMMANDS:
        # With a space in front, a puzzle that starts with the blank "-" is not taken for a flag.
        words = [f" {word}" if _DASHED_PUZZLE.fullmatch(word) else word for word in argv[1:]]
        args = commands.choices[argv[0]].parse_intermixed_args(words)
    else:
        args = parser.parse_args(argv)
        parser.error("name a command first: " + ", ".join(COMMANDS))
    args.command, args.course = argv[0], is_course
    return args


def _from_course_form(argv: list[str], parser: Parser) -> tuple[list[str], bool]:
    """`-c N` is a `generate`, and `-s FILE` a `solve`, with other defaults."""
    flags = [k for k, word in enumerate(argv) if word.startswith(("-c", "-s"))]
    if not flags or argv[0] in COMMANDS:
        return argv, False
    if len(flags) > 1:
        parser.error("give only one of -c and -s")
    flag, joined = argv[flags[0]][:2], argv[flags[0]][2:].removeprefix("=")
    before, after = argv[: flags[0]], [joined] * bool(joined) + argv[flags[0] + 1 :]
    if not after or re.match(r"-[-a-z]", after[0]):
        parser.error(f"{flag} needs " + ("a number of grids" if flag == "-c" else "a file"))
    command = "generate" if flag == "-c" else "solve"
    return [command, "--format=grid", f"--output={COURSE_FILE}", *before, *after], True


def _positive(text: str) -> int:
    if not re.fullmatch(
        r"\+?0*[1-9][0-9]{0,99}", digits := re.sub(r"[,_](?=\d{3}(?!\d))", "", text)
    ):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(digits)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e-?\d+)?", text):
        raise argparse.ArgumentTypeError(f"expected a number of seconds, not {text!r}")
    return float(text)


def _pair(separator: str, example: str) -> Callable[[str], tuple[int, int]]:
    def read(text: str) -> tuple[int, int]:
        if not (match := re.fullmatch(rf"(\d{{1,9}})(?:[{separator}](\d{{1,9}}))?", text)):
            raise argparse.ArgumentTypeError(f"expected something like {example}, not {text!r}")
        return int(match[1]), int(match[2] or match[1])

    return read


def _common(parser: Parser, formats: tuple[str, ...]) -> None:
    add = parser.add_argument_group("output and effort").add_argument
    add("-o", "--output", metavar="FILE", help="write the results to FILE, whole or not at all")
    add("--format", choices=formats, help="by default, a drawing on a terminal and else `line`")
    add("-j", "--threads", type=_positive, metavar="THREADS", help="by default, all cores")
    add("--timeout", type=_seconds, metavar="S", help="give up after S seconds")
    add("-q", "--quiet", action="store_true", help="show no progress and no timings")


def _layout(parser: Parser) -> None:
    add = parser.add_argument_group("layout").add_argument
    add("--size", type=_positive, metavar="N", help="cells in a row, from 4 to 25")
    add("--box", type=_pair("xX", "2x3"), metavar="RxC", help="the rows and columns of a box")
    add("--symbols", metavar="TEXT", help="the symbols, such as 0123456789ABCDEF")
    add("--diagonal", action="store_true", help="both diagonals hold every digit too")
    add("--regions", metavar="TEXT", help="a jigsaw: for each cell, a letter naming its region")


def _files(parser: Parser) -> None:
    text = "a file of puzzles, or one puzzle; by default, or with -, standard input"
    parser.add_argument("inputs", nargs="*", metavar="FILE", help=text)


def _seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=int, metavar="S", help="repeat the run that had this seed")


def _generate(parser: Parser) -> None:
    add = parser.add_argument
    add("n", type=_positive, metavar="N", help="how many grids")
    _seed(parser)
    add("--first-digit", metavar="D", help="the top-left cell of every grid")
    add("--per-seed", type=_positive, metavar="K", help="the solution limit for each partial grid")
    add("--copies", type=_positive, metavar="K", help="the grids to make from each solution")
    _layout(parser)
    _common(parser, SUDOKU_FORMATS)


def _solve(parser: Parser) -> None:
    _files(parser)
    parser.add_argument("--count", action="store_true", help="count each puzzle's solutions")
    parser.add_argument("--limit", type=_positive, metavar="K", help="stop counting at K")
    _layout(parser)
    _common(parser, SUDOKU_FORMATS)


def _check(parser: Parser) -> None:
    _files(parser)
    _layout(parser)
    _common(parser, ("line",))


def _puzzles(parser: Parser) -> None:
    add = parser.add_argument
    add("n", type=_positive, metavar="N", help="how many puzzles")
    _seed(parser)
    add("--difficulty", type=str.lower, choices=(*LEVELS, "any"), help="`any` only reports it")
    add("--symmetry", type=str.lower, choices=SYMMETRIES, help="of the clues")
    add(
        "--clues", type=_pair(":-", "25:30"), metavar="LOW:HIGH", help="by default, minimal puzzles"
    )
    _layout(parser)
    _common(parser, SUDOKU_FORMATS)


def _grade(parser: Parser) -> None:
    _files(parser)
    parser.add_argument("--steps", action="store_true", help="explain every step in a sentence")
    _layout(parser)
    _common(parser, SUDOKU_FORMATS)


def _cover(parser: Parser) -> None:
    add, ask = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="a problem in Knuth's DLX format")
    ask("--count", action="store_true", help="count the solutions")
    ask("--all", action="store_true", help="list the solutions")
    ask("--cheapest", type=_positive, metavar="K", help="list the K cheapest solutions")
    ask("--sample", type=_positive, metavar="N", help="draw N solutions uniformly")
    ask("--estimate", action="store_true", help="estimate the count, and the time to get it")
    ask("--possible", action="store_true", help="list the options that are in some solution")
    ask("--explain", action="store_true", help="say why there is no solution")
    add("--limit", type=_positive, metavar="K", help="stop counting or listing at K")
    _seed(parser)
    add = parser.add_argument_group("counting").add_argument
    add("--no-memo", action="store_true", help="visit every solution")
    add("--memo-mb", type=_positive, metavar="MB", help="the memo's memory cap; 512 by default")
    add("--checkpoint", metavar="FILE", help="save the count in FILE, and go on from it")
    add("--cluster", metavar="ADDRESS", help="count on the Dask scheduler at ADDRESS")
    _common(parser, ("line", "jsonl"))


def _tile(parser: Parser) -> None:
    add, ask = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("board", metavar="BOARD", help="a size such as 6x10 or 3x3x3, a picture, or a file")
    add(
        "pieces",
        metavar="PIECES",
        help="dominoes, trominoes, tetrominoes, pentominoes or soma; some of them, "
        "as in pentominoes:FIL; a picture; or a file",
    )
    ask("--count", action="store_true", help="count the tilings")
    ask("--all", action="store_true", help="list the tilings")
    add("--up-to", choices=("rotation", "reflection"), help="count symmetric tilings as one")
    add("--limit", type=_positive, metavar="K", help="stop listing at K")
    add("--copies", metavar="N", help="of each piece: 2, 1:3 or any; 1 by default")
    add("--flips", action=argparse.BooleanOptionalAction, help="allow mirror images, as in 2-D")
    add("--gaps", action="store_true", help="let cells stay empty")
    _common(parser, ("line", "jsonl", "svg"))


COMMANDS = {
    "generate": ("make finished grids, all different", _generate),
    "solve": ("solve puzzles, or count their solutions", _solve),
    "check": ("check that grids are valid and different, and that puzzles are proper", _check),
    "puzzles": ("make puzzles that have exactly one solution", _puzzles),
    "grade": ("name the hardest technique that each puzzle needs", _grade),
    "cover": ("solve an exact-cover problem", _cover),
    "tile": ("fill a board with pieces", _tile),
}
