"""The flags that several commands share, and the readers of their values."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any

from dlx_sudoku.sudoku_model.layout import FLAGS

SUDOKU_FORMATS = ("line", "grid", "csv", "jsonl", "fpuzzles", "svg", "pdf")
DECIMAL = r"((?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)"
PICTURE_FORMATS = ("svg", "pdf")
LAYOUT_FLAGS = ("size", "box", "symbols", "regions", *FLAGS)


def matching(pattern: str, expected: str, convert: Callable[..., Any]) -> Callable[[str], Any]:
    """Return a reader of a flag's value, which passes the groups of the pattern to `convert`."""

    def read(text: str) -> Any:
        if not (match := re.fullmatch(pattern, text)):
            raise ArgumentTypeError(f"expected {expected}, not {text!r}")
        return convert(*match.groups())

    return read


def pair(separator: str, example: str, kind: type = int) -> Callable[[str], Any]:
    """Return a reader of two numbers, such as "2x3". A single number stands for both."""
    number = r"(\d{1,9})" if kind is int else DECIMAL
    pattern = f"{number}(?:[{separator}]{number})?"
    return matching(pattern, f"something like {example}", lambda a, b: (kind(a), kind(b or a)))


positive = matching(
    r"\+?0*([1-9]\d{0,99}(?:[,_]\d{3}){0,32})",
    "a whole number from 1 up",
    lambda digits: int(digits.replace(",", "")),
)


def in_flags(message: str) -> str:
    """Return a message of the library, with flags in place of the arguments that it suggests."""

    def ignore_flags(match: re.Match[str]) -> str:
        names = (name[1:-1] for name in re.findall(r"'[^']*'|\"[^\"]*\"", match[1]))
        return " ".join(f"--ignore {n}" if n.isidentifier() else f'--ignore="{n}"' for n in names)

    message = re.sub(r"Layout\((\w+)=\.\.\.\)", r"--\1", message)
    message = message.replace("format=...", "--input-format")
    message = message.replace("trial_and_error=True", "--trial-and-error")
    return re.sub(r"give ignore=\[(.*)\]", lambda match: "give " + ignore_flags(match), message)


def add_output(parser: ArgumentParser, formats: tuple[str, ...]) -> None:
    """Declare the flags for output and effort that every command has."""
    parser.set_defaults(formats=formats, per_page=None, paper=None)
    add = parser.add_argument_group("output and resources").add_argument
    add("-o", "--output", metavar="FILE", help="write the results to FILE, whole or not at all")
    text = "by default, as FILE's name says; else plain text, or jsonl if that would lose rules"
    add("--format", choices=formats, help=text if len(formats) > 1 else SUPPRESS)
    if "pdf" in formats:
        add("--per-page", type=int, choices=(1, 2, 4, 6), help="the puzzles on a printed page")
        text = "a4 (the default), a5, letter, or like 6x9in or 148x210mm"
        add("--paper", metavar="SIZE", help=text)
    text = "how many threads; by default one for each core, unless that would change the order"
    add("-j", "--threads", type=positive, metavar="N", help=text)
    seconds = matching(DECIMAL, "a number of seconds", float)
    add("--timeout", type=seconds, metavar="S", help="give up after S seconds")
    add("-q", "--quiet", action="store_true", help="show no progress and no timings")


def _add_layout(parser: ArgumentParser) -> None:
    """Declare the flags that describe a sudoku's layout."""
    add = parser.add_argument_group("layout").add_argument
    add("--size", type=positive, metavar="N", help="cells in a row, from 4 to 25")
    add("--box", type=pair("xX", "2x3"), metavar="RxC", help="the rows and columns of a box")
    add("--symbols", metavar="TEXT", help="the symbols, such as 0123456789ABCDEF")
    add("--regions", metavar="TEXT", help="a jigsaw: for each cell, a letter naming its region")
    for argument, rule in FLAGS.items():
        add("--" + argument.replace("_", "-"), action="store_true", help=rule)


def add_inputs(parser: ArgumentParser, formats: tuple[str, ...] = SUDOKU_FORMATS) -> None:
    """Declare the arguments of a command that reads sudokus, and writes these formats."""
    text = "a file of puzzles, a puzzle or an f-puzzles link; by default, or with -, standard input"
    parser.add_argument("inputs", nargs="*", default=["-"], metavar="FILE", help=text)
    add_input_format(parser, ("text", "csv", "json", "xml"))
    text = "a key or column that holds no rule, or `text` for words with no name; may be repeated"
    parser.add_argument("--ignore", action="append", default=[], metavar="NAME", help=text)
    _add_layout(parser)
    add_output(parser, formats)


def add_input_format(parser: ArgumentParser, formats: tuple[str, ...]) -> None:
    """Declare `--input-format`."""
    text = "the kind of file to read; by default, its content tells"
    parser.add_argument("--input-format", type=str.lower, choices=formats, help=text)


def add_seed(parser: ArgumentParser) -> None:
    """Declare `--seed`."""
    text = "a number that makes the random choices repeatable"
    parser.add_argument("--seed", type=int, metavar="S", help=text)


def add_making(parser: ArgumentParser, things: str) -> None:
    """Declare the arguments of a command that makes sudokus."""
    parser.add_argument("n", type=positive, metavar="N", help=f"how many {things}")
    add_seed(parser)
    text = "draw each classic 9x9 grid with exactly the same chance"
    parser.add_argument("--uniform", action="store_true", help=text)
    _add_layout(parser)
    add_output(parser, SUDOKU_FORMATS)
