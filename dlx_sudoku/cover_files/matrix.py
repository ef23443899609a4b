"""A matrix of 0s and 1s, in which each row is an option and each column an item.

Entries are separated by commas, semicolons, white space or nothing. A header may name the columns,
and the first or the last column may name the rows, as pandas and spreadsheets save it.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, islice

from dlx_sudoku.cover_files.source import NUMBER, AmbiguousFile, Reading, Source, is_count
from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import counted

SAMPLE_ROWS = 10  # This many rows decide whether a column holds their names.

_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?[,;\t])")  # A spreadsheet's #N/A is a damaged entry.
_NAME_HEADINGS = "id", "index", "name", "row", "option"  # Under these, numbers name the rows.
_BITS = {"0": False, "1": True, "false": False, "true": True}
_SPELLED_BIT = re.compile(r"([01])(?:\.0*)?(?:e\+0+)?")  # NumPy writes floats so.
_BRACKETS = str.maketrans("", "", "[]{}")
_ARRAY_CALL = re.compile(
    r"^[\w.]*(array|matrix|tensor)\((?=\[)|(?<=\])(, *dtype=.*|,?\))$|^dtype=.*"
)
_BETWEEN_ROWS = re.compile(r"(?<=[\]}])[, ]*(?=[\[{])")


def read(file: Source) -> Reading:
    """Read a problem whose items are the names in the header, or the columns' numbers from 0."""
    skipped = int(_starts_with_size(file))
    header, rows = _header_and_rows(file, skipped)
    firsts = [fields for _, fields in islice(rows, SAMPLE_ROWS)]
    if not firsts:
        raise file.error("the file has no row of 0s and 1s")
    width, entries = len(firsts[0]), _entry_columns(header, firsts)
    items: Sequence[str | int] = range(len(firsts[0][entries]))
    if header:
        names = [""] * (entries.start and len(header) < width) + header
        items = names[entries] if len(names) == width else header
    options, texts = [], []
    for line, fields in _header_and_rows(file, skipped)[1]:
        bits = list(map(_bit, fields := fields[entries]))
        if None in bits:
            place = bits.index(None)
            raise file.error(f"entry {place + 1} is {fields[place][:40]!r}, not 0 or 1")
        if len(bits) != len(items):
            found, above = counted(len(bits), "entry", "entries"), counted(len(items), "column")
            raise file.error(f"the row has {found}, but the matrix has {above}")
        options.append(tuple(compress(items, bits)))
        texts.append(line)
    return Problem(options, primary=items), texts


def _entry_columns(header: list[str], rows: list[list[str]]) -> slice:
    """Return the part of a row that is left without its name."""
    firsts, lasts, width = [row[0] for row in rows], [row[-1] for row in rows], len(rows[0])

    def are_names(fields: list[str], heading: list[str]) -> bool:
        is_numbered = "".join(heading).lower() in _NAME_HEADINGS and None in map(_bit, fields)
        has_entry = any(_bit(field) is not None or NUMBER.fullmatch(field) for field in fields)
        return len(set(fields)) > 1 and (is_numbered or not has_entry)

    stop = -1 if width > 1 and are_names(lasts, header[-1:]) else None
    # The index of pandas has an empty heading, which is lost if a tab or a space follows it.
    all_differ = len(set(firsts)) == len(firsts) and firsts not in (["1"], ["1", "0"])
    is_index = header[:1] == [""] or (len(header) == width - 1 > 0 and all_differ)
    has_names = width > 1 and (is_index or (not stop and are_names(firsts, header[:1])))
    return slice(int(has_names), stop)


def _starts_with_size(file: Source) -> bool:
    """Whether the first line is the number of columns, and perhaps that of rows."""
    rows = filter(any, (_fields(file, line) for line in _row_texts(file)))
    first = next(rows, [])
    if not 0 < len(first) <= 2 or not all(map(is_count, first)) or {"0", "1"}.issuperset(first):
        return False
    counts = list(map(int, first))
    widths = Counter(len(row) if {"0", "1"}.issuperset(row) else 0 for row in rows)
    if len(widths) != 1 or 0 in widths:
        return False
    ((width, height),) = widths.items()
    if counts[0] == width and 0 < counts[-1] < width:
        why = (
            f"the first line may give {width} columns of which {counts[1]} secondary, but programs "
            "differ on which; use Knuth's format, or remove the line if all are primary"
        )
        raise AmbiguousFile(str(file.error(why)))
    is_size = counts in ([width], [width, 0], [width, height], [height, width])
    return is_size and len(counts) != width  # Two numbers above two columns are their names.


def _row_texts(file: Source) -> Iterator[str]:
    """Yield the text of each row. In brackets, a row may wrap, or share a line with others."""
    wrapped: list[str] = []
    for line in file.lines(("|", "//", "```")):
        if _COMMENT.match(line):
            continue
        line = _ARRAY_CALL.sub("", line) if "]" in line or line[0].isalpha() else line
        if not wrapped and not line.startswith(("[", "{")):
            yield line
        elif "]" in line or "}" in line:
            text, wrapped = " ".join([*wrapped, line]), []
            is_nested = text.startswith(("[[", "{{"))
            yield from _BETWEEN_ROWS.split(text) if is_nested else [text]
        else:
            wrapped.append(line)
    yield " ".join(wrapped)


def _header_and_rows(
    file: Source, skipped: int
) -> tuple[list[str], Iterator[tuple[str, list[str]]]]:
    """Return the names in the header, if there is one, and the text and fields of each row."""
    filled = ((line, fields) for line in _row_texts(file) if any(fields := _fields(file, line)))
    rows: Iterator[tuple[str, list[str]]] = islice(filled, skipped, None)
    line, header = next(rows, ("", []))
    if "" in header and sum(map(bool, header)) == 1 and not _is_row(header):
        line, header = next(rows, ("", []))  # A spreadsheet pads its title with empty fields.
    if header == ["0", "1"] and "\t" in line:  # This is a header if pandas' index follows it.
        rows = chain(second := list(islice(rows, 1)), rows)
        if [len(row) for _, row in second] == [3]:
            return header, rows
    if _is_row(header):
        return [], chain([(line, header)], rows)
    file.refuse_repeats(header, "the header has the name")
    return header, rows


def _fields(file: Source, line: str) -> list[str]:
    if line.startswith(tuple("[]{}")):  # A program prints nested lists so.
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


@lru_cache
def _bit(field: str) -> bool | None:
    spelled = _SPELLED_BIT.fullmatch(field := field.lower())
    return _BITS.get(spelled[1] if spelled else field)


def _is_row(fields: list[str]) -> bool:
    """Whether a first line is a row, perhaps a damaged one, and not a header."""
    names = fields[1:] if fields[:1] == [""] else fields
    is_numbering = any(names == [str(start + k) for k in range(len(names))] for start in (0, 1))
    if is_numbering and fields not in (["0"], ["1"], ["0", "1"]):
        return False
    return 2 * sum(_bit(field) is not None for field in fields) >= len(fields) > 0
