"""The flags that several commands share, and the readers of their values."""

import argparse
import re
from collections.abc import Callable

from dlx_sudoku.sudoku_model.layout.variants import VARIANTS

SUDOKU_FORMATS = ("line", "grid", "csv", "jsonl", "fpuzzles", "svg", "pdf")
PICTURE_FORMATS = ("svg", "pdf")
VARIANT_FLAGS = {variant.argument: variant.help for variant in VARIANTS if variant.is_flag}
LAYOUT_FLAGS = ("size", "box", "symbols", "regions", *VARIANT_FLAGS)


def positive(text: str) -> int:
    """Read a whole number from 1 up."""
    if not re.fullmatch(
        r"\+?0*[1-9][0-9]{0,99}", digits := re.sub(r"[,_](?=\d{3}(?!\d))", "", text)
    ):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(digits)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e-?\d+)?", text):
        raise argparse.ArgumentTypeError(f"expected a number of seconds, not {text!r}")
    return float(text)


def pair(separator: str, example: str) -> Callable[[str], tuple[int, int]]:
    """Return a reader of two numbers, such as "2x3". A single number stands for both."""

    def read(text: str) -> tuple[int, int]:
        if not (match := re.fullmatch(rf"(\d{{1,9}})(?:[{separator}](\d{{1,9}}))?", text)):
            raise argparse.ArgumentTypeError(f"expected something like {example}, not {text!r}")
        return int(match[1]), int(match[2] or match[1])

    return read


def in_flags(message: str) -> str:
    """Return a message of the library, with flags in place of the arguments that it suggests."""

    def ignore_flags(match: re.Match[str]) -> str:
        names = (name[1:-1] for name in re.findall(r"'[^']*'|\"[^\"]*\"", match[1]))
        return " ".join(f"--ignore {n}" if n.isidentifier() else f'--ignore="{n}"' for n in names)

    message = re.sub(r"Layout\((\w+)=\.\.\.\)", r"--\1", message)
    message = message.replace("format=...", "--input-format")
    return re.sub(r"give ignore=\[(.*)\]", lambda match: "give " + ignore_flags(match), message)


def add_output(parser: argparse.ArgumentParser, formats: tuple[str, ...]) -> None:
    """Declare the flags for output and effort that every command has."""
    parser.set_defaults(formats=formats, per_page=None, paper=None)
    group = parser.add_argument_group("output and resources")
    add = group.add_argument
    add("-o", "--output", metavar="FILE", help="write the results to FILE, whole or not at all")
    text = "by default, as FILE's name says; else plain text, or jsonl if that would lose rules"
    add("--format", choices=formats, help=text if len(formats) > 1 else argparse.SUPPRESS)
    if "pdf" in formats:
        add_pages(group)
    add_effort(group)


def add_pages(group: argparse._ActionsContainer) -> None:
    """Declare the flags for printed pages."""
    add = group.add_argument
    add("--per-page", type=int, choices=(1, 2, 4, 6), help="the puzzles on a printed page")
    add("--paper", metavar="SIZE", help="a4 (the default), a5, letter, or like 6x9in or 148x210mm")


def add_effort(group: argparse._ActionsContainer) -> None:
    """Declare the flags for threads, time and quiet."""
    add = group.add_argument
    text = "how many threads; by default one for each core, unless that would change the order"
    add("-j", "--threads", type=positive, metavar="N", help=text)
    add("--timeout", type=_seconds, metavar="S", help="give up after S seconds")
    add("-q", "--quiet", action="store_true", help="show no progress and no timings")


def add_layout(parser: argparse.ArgumentParser) -> None:
    """Declare the flags that describe a sudoku's layout."""
    add = parser.add_argument_group("layout").add_argument
    add("--size", type=positive, metavar="N", help="cells in a row, from 4 to 25")
    add("--box", type=pair("xX", "2x3"), metavar="RxC", help="the rows and columns of a box")
    add("--symbols", metavar="TEXT", help="the symbols, such as 0123456789ABCDEF")
    add("--regions", metavar="TEXT", help="a jigsaw: for each cell, a letter naming its region")
    for argument, rule in VARIANT_FLAGS.items():
        add("--" + argument.replace("_", "-"), action="store_true", help=rule)


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments that name the puzzles to read."""
    text = (
        "a file of puzzles, one puzzle or an f-puzzles link; by default, or with -, standard input"
    )
    parser.add_argument("inputs", nargs="*", default=["-"], metavar="FILE", help=text)
    add_input_format(parser, ("text", "csv", "json", "xml"))
    text = "a key or column that holds no rule, or `text` for words with no name; may be repeated"
    parser.add_argument("--ignore", action="append", default=[], metavar="NAME", help=text)


def add_input_format(parser: argparse.ArgumentParser, formats: tuple[str, ...]) -> None:
    """Declare `--input-format`."""
    text = "the kind of file to read; by default, its content tells"
    parser.add_argument("--input-format", type=str.lower, choices=formats, help=text)


def add_seed(parser: argparse.ArgumentParser) -> None:
    """Declare `--seed`."""
    parser.add_argument(
        "--seed", type=int, metavar="S", help="a number that makes the random choices repeatable"
    )


def add_uniform(parser: argparse.ArgumentParser) -> None:
    """Declare `--uniform`."""
    text = "draw each classic 9x9 grid with exactly the same chance"
    parser.add_argument("--uniform", action="store_true", help=text)
