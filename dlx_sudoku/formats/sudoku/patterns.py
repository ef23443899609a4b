"""The fast way through a large file: read on for as long as records look like the last one.

A pattern is the text of a record that the full reader has just read, with CELL in place of each
cell, and FIELD in place of other text that may vary. The compiled core matches it. Whatever does
not match goes back to the full reader, which is therefore the only one that decides anything.
"""

import re

from dlx_sudoku.formats.sudoku.columns import DELIMITERS
from dlx_sudoku.formats.sudoku.kinds import Kind, Line
from dlx_sudoku.formats.sudoku.runs import RunReader
from dlx_sudoku.layout import Layout, alphabet_of, uses_digits
from dlx_sudoku.search.engines.core import core

CELL, FIELD = "\x80", "\x81"
ANY_LENGTH = 1 << 16


def read_alike(
    layout: Layout, reader: RunReader, record: list[tuple[str, Line]], text: bytes, start: int
) -> tuple[bytes, int]:
    """Return the cells of the records from `start` on that look like this one, and their end."""
    if not uses_digits(layout):  # larger grids take far longer to solve than to read
        return b"", start
    if not all(source.isascii() and "?" not in source for source, _ in record):
        return b"", start  # in `text`, "?" stands for every character that is not ASCII
    pattern = "".join(_pattern(layout, reader, source, line) + "\n" for source, line in record)
    if pattern.count(CELL) != layout.area:
        return b"", start
    has_label = re.search(rf"{FIELD}\W{{1,4}}$", pattern.partition(CELL)[0])
    if has_label and any(text.find(word, start) >= 0 for word in (b"olution", b"OLUTION")):
        return b"", start  # a label that varies might say that a grid is only a solution
    blanks = "".join(line.text for _, line in record).strip("0123456789")
    blank = ord(blanks[0]) if blanks else ord(".")
    # Unless this puzzle stood in the puzzles' column, a long field might be one too.
    in_column = any(line.cells and reader.holds(source, line.text) for source, line in record)
    longest = ANY_LENGTH if in_column else reader.long_run - 1
    return core.read_by_pattern(text, start, pattern.encode("latin-1"), layout.size, blank, longest)


def _pattern(layout: Layout, reader: RunReader, source: str, line: Line) -> str:
    if line.kind not in (Kind.ROW, Kind.PUZZLE):
        return source
    if line.kind is Kind.ROW or source.count(line.text) != 1:
        digits = alphabet_of(layout).digits
        return "".join(CELL if character in digits else character for character in source)
    before, _, after = source.partition(line.text)
    if reader.column and (before + after).count(reader.column.delimiter) == 0:
        return before + CELL * len(line.text) + after
    delimiter = reader.column.delimiter if reader.column else before[-1:]
    if delimiter and delimiter in DELIMITERS + " ":
        before = re.sub(f'[^{delimiter}"]+(?={re.escape(delimiter)})', FIELD, before)
    # What ends the puzzle's field stays as it is. The rest of the line may vary.
    end = after.find(reader.column.delimiter) + 1 if reader.column else 1
    return before + CELL * len(line.text) + (after[:end] + FIELD if 0 < end < len(after) else after)
