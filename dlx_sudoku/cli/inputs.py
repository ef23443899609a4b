"""The layout, the seed and the puzzles that the arguments name."""

import io
import os
import re
import sys
from argparse import Namespace
from typing import Any, TextIO

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import LAYOUT_FLAGS
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.foreign import PUZZLES, foreign_format


def layout_arguments(args: Namespace) -> dict[str, Any]:
    """The keywords of `Layout` that the user set with flags."""
    given = {name: getattr(args, name) for name in LAYOUT_FLAGS}
    return {name: value for name, value in given.items() if value not in (None, False)}


def chosen_seed(args: Namespace, display: Display) -> int:
    """The seed that was given, or a new one. It is shown after the timings."""
    seed = int.from_bytes(os.urandom(6)) if args.seed is None else int(args.seed)
    display.note(f"seed {seed}")
    return seed


def require(args: Namespace, flag: str, *needs: str) -> None:
    """Refuse `flag` unless one of the flags that it `needs` is given too."""
    given = getattr(args, flag)
    if given is not None and given is not False and not any(getattr(args, n) for n in needs):
        others = " or ".join(f"--{need}" for need in needs)
        raise InputError(f"--{flag.replace('_', '-')} needs {others}")


def source_of(name: str, display: Display) -> str | TextIO:
    """What to read for a file name: the path itself, or standard input for "-"."""
    if name != "-":
        return name
    if sys.stdin is None:
        raise InputError("standard input is closed")
    if sys.stdin.isatty():
        display.say(f"Reading from the keyboard; end with Ctrl-{'Z' if os.name == 'nt' else 'D'}.")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="backslashreplace")
    return sys.stdin


class _Argument(io.StringIO):
    """A puzzle that was typed on the command line, as a file."""

    name = "<argument>"


def puzzle_source(name: str, display: Display) -> str | TextIO:
    """What to read for an argument. A puzzle in it is read as a file of one line."""
    return _Argument(name) if is_puzzle(name) else source_of(name, display)


def is_puzzle(text: str) -> bool:
    """Whether an argument is a puzzle, rather than the name of a file, even a mistyped one."""
    # Windows drops the periods at the end of a name, so there a row of blanks "exists".
    if os.path.lexists(text) and not text.endswith("."):
        return False
    is_link = re.search(r"^https?://|f-puzzles\.com/|sudokupad\.app/|^(fpuzzles)?N4Ig", text)
    if is_link or re.match(r'\{\s*"', text) or foreign_format(PUZZLES, text):
        return True
    is_path = len(text) < 16 or re.search(r"[/\\]", text)
    has_suffix = re.search(r"\.(?!x+$)[a-z]{3,5}$", text)
    is_mostly_cells = 2 * len(re.findall(r"[\d.*_xX-]", text)) > len(text)
    return not is_path and (len(text) > 60 or (is_mostly_cells and not has_suffix))


def size_of(source: str | TextIO) -> int:
    """The bytes in a source, or 0 if it is no file."""
    try:
        return os.stat(source if isinstance(source, str) else source.fileno()).st_size
    except OSError:
        return 0
