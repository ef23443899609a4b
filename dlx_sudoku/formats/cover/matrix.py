"""A matrix of 0s and 1s, in which each row is an option and each column an item.

Entries are parted by commas, semicolons, white space or nothing. A header may name the columns,
and under a header the first column may name the rows, as pandas and spreadsheets save it.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import counted
from dlx_sudoku.formats.cover.source import NUMBER, Reading, Source

SAMPLE_ROWS = 10  # So many rows tell whether the first column holds their names.

_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?[,;\t])")  # A spreadsheet's #N/A is a damaged entry.
_BITS = {"0": False, "1": True, "false": False, "true": True}
_SPELLED_BIT = re.compile(r"([01])(?:\.0*)?(?:e\+0+)?")  # NumPy writes floats so.
_BRACKETS = str.maketrans("", "", "[]{}")


def read(file: Source) -> Reading:
    """Read a problem whose items are the names in the header, or the columns' numbers from 0."""
    header, rows = _header_and_rows(file)
    firsts = [fields for _, fields in islice(rows, SAMPLE_ROWS)]
    if not firsts:
        raise file.error("the file has no row of 0s and 1s")
    width, are_names = len(firsts[0]), not any(_is_entry(fields[0]) for fields in firsts)
    labeled = bool(header) and width > 1 and (not header[0] or (are_names and len(firsts) > 1))
    items: Sequence[str | int] = header or range(width)
    if labeled and len(header) == width:
        items = header[1:]
    elif len(header) == 1 and header[0].isalpha() and len(set(header[0])) == width:
        items = list(header[0])  # The names are letters with nothing between them.
    options, texts = [], []
    for line, fields in _header_and_rows(file)[1]:
        bits = _bits(file, fields[labeled:])
        if len(bits) != len(items):
            found, above = counted(len(bits), "entry", "entries"), counted(len(items), "column")
            raise file.error(f"the row has {found}, but the matrix has {above}")
        options.append(tuple(compress(items, bits)))
        texts.append(line)
    return Problem(options, primary=items), texts


def _header_and_rows(file: Source) -> tuple[list[str], Iterator[tuple[str, list[str]]]]:
    """Return the names in the header, if there is one, and the text and fields of each row."""
    lines = (line for line in file.lines(("|", "//", "```")) if not _COMMENT.match(line))
    rows = ((line, fields) for line in lines if any(fields := _fields(file, line)))
    line, header = next(rows, ("", []))
    if "" in header and sum(map(bool, header)) == 1 and not _is_row(header):
        line, header = next(rows, ("", []))  # A spreadsheet pads its title with empty fields.
    if _is_row(header):
        return [], chain([(line, header)], rows)
    if len(set(header)) < len(header):
        raise file.error(f"the header has the name {Counter(header).most_common(1)[0][0]!r} twice")
    return header, rows


def resembles(head: list[list[str]]) -> bool:
    """Whether most of the letters and digits below the first line are 0s and 1s."""
    text = list(filter(str.isalnum, "".join(chain.from_iterable(head[1:] or head))))
    return 2 * (text.count("0") + text.count("1")) > len(text)


def _fields(file: Source, line: str) -> list[str]:
    if line[0] in "[]{}":  # A program prints nested lists so.
        line = line.translate(_BRACKETS).strip(", ")
    if delimiter := next(filter(line.__contains__, ",;\t"), ""):
        try:
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise file.error(error) from None
        if sum(map(bool, fields)) > 1 and not fields[-1]:
            fields.pop()
        return list(map(str.strip, fields))
    return list(line) if line.isdigit() else line.split()


def _bit(field: str) -> bool | None:
    spelled = _SPELLED_BIT.fullmatch(field := field.lower())
    return _BITS.get(spelled[1] if spelled else field)


def _is_entry(field: str) -> bool:
    return _bit(field) is not None or bool(NUMBER.fullmatch(field))


def _is_row(fields: list[str]) -> bool:
    """Whether a first line is a row, perhaps a damaged one, and not a header."""
    names = fields[1:] if fields[:1] == [""] else fields
    numbers = [[str(start + k) for k in range(len(names))] for start in (0, 1)]
    if names in numbers and fields not in (["0"], ["1"], ["0", "1"]):
        return False
    return 2 * sum(_bit(field) is not None for field in fields) >= len(fields) > 0


def _bits(file: Source, fields: list[str]) -> list[bool | None]:
    bits = {field: _bit(field) for field in dict.fromkeys(fields)}
    for field, bit in bits.items():
        if bit is None:
            raise file.error(f"entry {fields.index(field) + 1} is {field[:40]!r}, not 0 or 1")
    return list(map(bits.__getitem__, fields))
