"""Parses the command line. Only the module of the command that is named gets imported."""

import argparse
import re
from importlib import import_module
from typing import Any, NoReturn

from dlx_sudoku import __version__

COURSE_FILE = "sudoku.txt"

Parser = argparse.ArgumentParser


class _Parser(Parser):
    """Draws its help with rich. That is slow to import, so it is not imported before then."""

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
        from dlx_sudoku.runtime.engine import target_for

        target = target_for()
        print(f"dlx-sudoku {__version__} (engine: {target.name if target else 'python'})")
        parser.exit()


def parse(argv: list[str]) -> argparse.Namespace:
    """Return the arguments, or exit with status 2 if they are wrong."""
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
    for name, (operands, summary) in COMMANDS.items():
        if argv[:1] == [name] or not argv or argv[0] not in COMMANDS:
            command = commands.add_parser(name, usage=f"%(prog)s [flags] {operands}", help=summary)
            command.description = f"{summary[0].upper()}{summary[1:]}."
    if argv and argv[0] in COMMANDS:
        import_module(f"dlx_sudoku.cli.commands.{argv[0]}").add_arguments(commands.choices[argv[0]])
        # With a space in front, a puzzle that starts with the blank "-" is not taken for a flag.
        words = [f" {word}" if _is_dashed_puzzle(word) else word for word in argv[1:]]
        args = commands.choices[argv[0]].parse_intermixed_args(words)
    else:
        args = parser.parse_args(argv)
        parser.error("name a command first: " + ", ".join(COMMANDS))
    args.command, args.course = argv[0], is_course
    if is_course:
        args.default_format = "grid"
    return args


def _is_dashed_puzzle(word: str) -> bool:
    return len(word) > 15 and "=" not in word and bool(re.fullmatch(r"-[-\d]+|-[-\w]{99,}", word))


def _from_course_form(argv: list[str], parser: Parser) -> tuple[list[str], bool]:
    """Rewrite `-c N` as a `generate`, or `-s FILE` as a `solve`, and say whether it was either."""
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
    return [command, f"--output={COURSE_FILE}", *before, *after], True


# Each command has its operands and its summary.
COMMANDS = {
    "generate": ("N", "make finished grids, all different"),
    "solve": ("[FILE ...]", "solve puzzles, or count their solutions"),
    "check": ("[FILE ...]", "report invalid or repeated grids, and puzzles without one solution"),
    "puzzles": ("N", "make puzzles that have exactly one solution"),
    "grade": ("[FILE ...]", "give each puzzle's level, and its rating or steps if asked"),
    "book": ("[FILE ...]", "make a PDF book of puzzles, from easy to hard, with their solutions"),
    "canonical": ("[FILE ...]", "write each sudoku in a form that all its shuffled copies share"),
    "cover": ("[FILE]", "solve an exact-cover problem"),
    "tile": ("BOARD PIECES", "fill a board with pieces"),
}
