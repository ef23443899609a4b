"""Files that hold an exact-cover problem: one format a module, and the choice among them."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TextIO

from dlx_sudoku.cover_files import ec, knuth, matrix, orlib
from dlx_sudoku.cover_files.source import AmbiguousFile, Reading, Source, starts_with_counts
from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, check_choice, in_words
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import Deadline


class Format(NamedTuple):
    """How to read a format, and how to tell that a damaged file was meant to be in it.

    Where the user has named no format, a stricter reader, `guess`, may stand in for `read`.
    """

    read: Callable[[Source], Reading]
    resembles: Callable[[list[list[str]]], bool]
    guess: Callable[[Source], Reading] | None = None


# A file that no format reads gets the error of the first one that it resembles.
FORMATS = {
    "dlx": Format(knuth.read, knuth.resembles),
    "orlib-cover": Format(
        orlib.read_covering,
        orlib.resembles_covering,
        partial(orlib.read_covering, rows_begin_lines=True),  # Small partitioning files fit too.
    ),
    "ec": Format(ec.read, ec.resembles),
    "orlib": Format(orlib.read_partitioning, starts_with_counts),
    "matrix": Format(matrix.read, matrix.resembles),
}


def read_cover(
    source: Path | TextIO,
    *,
    format: Literal["dlx", "matrix", "ec", "orlib", "orlib-cover"] | None = None,
) -> Problem:
    """Read a problem in any of five formats. Its options are labeled by position.

    Args:
        source: A path or an open text file.
        format: By default, a file that is valid in Knuth's format, "dlx", is read as that, and any
            other file in the one format that it fits.
    """
    return read_cover_with_lines(source, format)[0]


def read_cover_with_lines(
    source: Path | TextIO, format: str | None = None, deadline: Deadline | None = None
) -> Reading:
    """Read a problem and the text of each option. Raise SearchTimeout at the deadline."""
    check_choice(format, "format", (*FORMATS, None))
    file = Source(source, deadline)
    if format:
        return FORMATS[format].read(file)
    readings, errors = {}, {}
    for name, candidate in FORMATS.items():
        try:
            readings[name] = (candidate.guess or candidate.read)(file)
        except AmbiguousFile:
            raise
        except InputError as error:
            errors[name] = str(error)
        if "dlx" in readings:
            break
    if len(readings) > 1:
        fits = f"the file fits the formats {in_words(readings)}"
        raise file.error(f"{fits}; say which it is with --input-format")
    if readings:
        return readings.popitem()[1]
    head = file.head()
    meant = next((name for name in FORMATS if head and FORMATS[name].resembles(head)), "dlx")
    raise InputError(errors[meant] + ("" if meant == "dlx" else f" (read as {meant})"))
