"""A row of a block: as many cells as a row has, once borders and separators are dropped."""

import csv
import re

from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of, uses_digits
from dlx_sudoku.sudoku_model.layout.marks import marks_from
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT, SYMBOLS
from dlx_sudoku.sudoku_tools.files.entry import Entry, Kind

DELIMITERS = ",;\t"

_TOKEN = re.compile(r"""(?:[eE]\+(?=0)|[^\s,;|!:+=\[\](){}"'\u2500-\u257f])+""")
# A forum post highlights a group of pencil marks with a sign before, after or within the group.
_SIGNS = re.compile(
    r"[-#*^@%&~]+(?=[1-9][-#*]?[1-9])|(?<=[1-9])[-#*^@%&~]+(?=[1-9])|(?<=[1-9]{2})[-#*^@%&~]+"
)
_NUMBER = re.compile(r"[0-9]{1,2}(\.0*)?|[0-9](\.[0-9]*)?[eE]\+0[01]")


def tokens_of(line: str) -> list[str]:
    """Return what stands between borders and separators, up to any comment."""
    return _TOKEN.findall(line.partition("#")[0])


def read_cells(line: str, layout: Layout) -> Entry | None:
    """Read a line that is a row, or a whole puzzle, whose cells may be separated or grouped."""
    alphabet, kinds = alphabet_of(layout), {layout.size: Kind.ROW, layout.area: Kind.PUZZLE}
    tokens = tokens_of(line)
    joined = "".join(tokens)
    fields = tokens if len(tokens) in kinds else _with_empty_fields(line, tokens, layout)
    if "nan" in line.lower() and 0 not in _one_each(fields, layout):  # NumPy prints a blank as nan.
        fields = tokens = ["." if field.lower() == "nan" else field for field in fields]
        joined = "".join(tokens)
    if len(fields) in kinds and NO_DIGIT not in (cells := _one_each(fields, layout)):
        text = joined if len(joined) == len(tokens) else alphabet.show(cells)
        return Entry(kinds[len(cells)], cells, text + "," * (len(cells) - len(tokens)))
    if uses_digits(layout) and (row := read_marks(line, layout)):
        return row
    if len(tokens) >= 4 and all(re.fullmatch(r"\d\d|\d+\.0*", token) for token in tokens):
        return None  # These are numbers, as in "01 00 00 04", and not groups of cells.
    # Uneven groups make no whole puzzle, since they may be a short one and a number.
    is_grouped = len(set(map(len, tokens))) == 1 or len(joined) == layout.size <= 9
    if is_grouped and len(joined) in kinds and NO_DIGIT not in (cells := alphabet.parse(joined)):
        return Entry(kinds[len(cells)], cells, joined)
    return None


def _one_each(tokens: list[str], layout: Layout) -> bytes:
    """Return a cell for each token, which is a symbol, a blank, or a number such as 12 or 5.0."""
    digits, takes_numbers = alphabet_of(layout).digits, layout.symbols == SYMBOLS[: layout.size]

    def number(token: str) -> int:
        value = float(token) if takes_numbers and _NUMBER.fullmatch(token) else NO_DIGIT
        return int(value) if value in range(layout.size + 1) else NO_DIGIT

    return bytes([digits[token] if token in digits else number(token) for token in tokens])


def _with_empty_fields(line: str, tokens: list[str], layout: Layout) -> list[str]:
    """Where no blank is marked, the blanks may be empty fields."""
    for delimiter in DELIMITERS:
        if line.count(delimiter) + 1 in (layout.size, layout.area) and len(line) < 40 * layout.area:
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if " ".join(row).split() == tokens and 0 not in _one_each(tokens, layout):
                return [field.strip() or "." for field in row]
    return tokens


def read_marks(line: str, layout: Layout) -> Entry | None:
    """Read groups of pencil marks, without the "u" of an .sdx file or a forum post's signs."""
    line = _SIGNS.sub("", line)
    tokens = tokens_of(line)
    if len(tokens) < layout.size:  # The first "#" is then a sign, and no comment.
        tokens = tokens_of(line.replace("#", " ", 1))
    if len(tokens) != layout.size:
        return None
    groups = [alphabet_of(layout).parse(token.strip("u*")) for token in tokens]
    if not all(0 < len(group) == len(set(group) - {0, NO_DIGIT}) for group in groups):
        return None
    if all(len(group) == layout.size for group in groups) and len(set(groups)) > 1:
        return None  # These are the rows of a finished grid.
    cells = bytes(0 if group[1:] else group[0] for group in groups)
    return Entry(Kind.ROW, cells, marks=marks_from(layout, groups) if 0 in cells else b"")
