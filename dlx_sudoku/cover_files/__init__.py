"""Files that hold an exact-cover problem: one format a module, and the choice among them."""

import math
import re
from functools import partial
from typing import Literal, TextIO

from dlx_sudoku.cover_files import ec, knuth, matrix, orlib
from dlx_sudoku.cover_files.source import AmbiguousFile, Reading, Source
from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, check_choice, in_words
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import Deadline

FORMATS = {
    "dlx": knuth.read,
    "ec": ec.read,
    "orlib": orlib.read_partitioning,
    "orlib-cover": orlib.read_covering,
    "matrix": matrix.read,
}
# Small files of set partitioning fit set covering too, so a guess also goes by the line ends.
_GUESSES = FORMATS | {"orlib-cover": partial(orlib.read_covering, rows_begin_lines=True)}
_BITS = re.compile(r"(?:[01](?:\.0*)?|true|false|[][{}\"',;\s])+", re.IGNORECASE)


def read_cover(
    source: Path | TextIO,
    *,
    format: Literal["dlx", "matrix", "ec", "orlib", "orlib-cover"] | None = None,
) -> Problem:
    """Read a problem in any of five formats. Its options are labeled by position.

    Args:
        source: A path or an open text file.
        format: By default, a file that is valid in Knuth's format, "dlx", is read as that unless it
            may be a matrix, and any other file in the one format that it fits.
    """
    return read_cover_with_lines(source, format)[0]


def read_cover_with_lines(
    source: Path | TextIO, format: str | None = None, deadline: Deadline | None = None
) -> Reading:
    """Read a problem and the text of each option. Raise SearchTimeout at the deadline."""
    check_choice(format, "format", (*FORMATS, None))
    file = Source(source, deadline)
    if format:
        return FORMATS[format](file)
    readings, errors, reach = {}, {}, {}
    first = next(file.lines(), "")
    for name, read in _GUESSES.items():
        try:
            readings[name] = read(file)
        except AmbiguousFile:
            raise
        except InputError as error:
            errors[name], reach[name] = str(error), file.number or math.inf
        if "dlx" in readings and not _BITS.fullmatch(first):
            break
    if "matrix" in readings and not {*first.split()} <= {"0", "1"}:
        readings.pop("dlx", None)  # A line such as "1,1" is a row, and not one item.
    if len(readings) > 1:
        raise file.error(f"the file fits the formats {in_words(readings)}; give format=...")
    if readings:
        return readings.popitem()[1]
    # The likeliest format is the one that reads furthest, but any reads a first line of one word.
    is_one_word = re.fullmatch(r"\d+|[^\s:]*[,;]\S*", first)
    meant = "matrix" if is_one_word else max(reach, key=reach.__getitem__)
    raise InputError(errors[meant] + ("" if meant == "dlx" else f" (read as {meant})"))
