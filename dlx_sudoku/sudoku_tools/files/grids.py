"""The cells in a line of text: a whole puzzle as one unbroken *run*, or a row of a block."""

import csv
import re

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of, uses_digits
from dlx_sudoku.sudoku_model.layout.marks import cells_of, marks_from, parse_marks
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT, SYMBOLS
from dlx_sudoku.sudoku_model.notations.record import STAMP
from dlx_sudoku.sudoku_tools.files.entry import SEVERAL, Entry, Kind, damaged

DELIMITERS = ",;\t"
LONG = 0.6  # A run that has this share of a grid's cells is meant as one.

_WORD, _RUN = re.compile(r"""[^\s,;|:"']{9,}"""), re.compile(r"[\w.*\u00b7-]+")
_PLACED = re.compile(r"\+(?=[^\W0])")  # HoDoKu writes "+" before a digit that the player placed.
_SPREADSHEET_NUMBER = re.compile(r"\b\d(?:[.,]\d{1,20})?[eE]\+?(\d{2,3})\b")
_TOKEN = re.compile(r"""(?:[eE]\+(?=0)|[^\s,;|!:+=\[\](){}"'\u2500-\u257f])+""")
_NUMBER = re.compile(r"[0-9]{1,2}(\.0*)?|[0-9](\.[0-9]*)?[eE]\+0[01]")
# A forum post highlights a group of pencil marks with a sign before, after or within the group.
_SIGNS = re.compile(
    r"[-#*^@%&~]+(?=[1-9][-#*]?[1-9])|(?<=[1-9])[-#*^@%&~]+(?=[1-9])|(?<=[1-9]{2})[-#*^@%&~]+"
)


def find_run(text: str, layout: Layout) -> Entry | None:
    """Return the text's puzzle, or why it is damaged, or None if nothing is meant as one."""
    words = (word for word in _WORD.findall(text) if len(word) > 2 * layout.size)
    found = [entry for word in words for entry in _runs_in(word, layout)]
    if puzzles := [entry for entry in found if 0 in entry.cells and not entry.marks]:
        return puzzles[0] if sum(has_blanks(entry, layout) for entry in found) == 1 else SEVERAL
    if not any(entry.cells for entry in found) and STAMP.search(text):
        return find_run(STAMP.sub(" ", text), layout)
    for number in _SPREADSHEET_NUMBER.finditer(text):
        if int(LONG * layout.area) <= int(number[1]) < layout.area:
            why = f"a spreadsheet has turned the puzzle into the number {number[0]}"
            return damaged(why + "; import that column as text", text=text)
    # Beside pencil marks or a damaged puzzle, a finished grid is only the solution.
    found = [entry for entry in found if entry.marks or entry.why] or found
    is_clear = len({(entry.cells, entry.marks) for entry in found if entry.cells}) <= 1
    return next(iter(found), None) if is_clear else SEVERAL


def _runs_in(word: str, layout: Layout) -> list[Entry]:
    """Return the grids in a word, or else the word as a damaged grid if it is meant as one."""
    n, area = layout.size, layout.area
    if len(word) == n**3 and is_mostly_cells(word, layout, one_in=10):
        return [_read_run(word, layout)]  # A stray among pencil marks must not cut off a grid.
    runs = (run for run in _RUN.findall(_PLACED.sub("", word)) if run.strip("-_*"))
    long = [_read_run(run, layout) for run in runs if len(run) >= int(LONG * area)]
    if any(entry.cells for entry in long):
        return [entry for entry in long if entry.cells or has_blanks(entry, layout)]
    if long and len(word) != area:  # The run has markup or brackets around it.
        word = long[0].text
    # A border has no clue, a number is short, and a hash or a name has many other characters.
    clues = sum(map(bool, map(alphabet_of(layout).digits.get, word)))
    is_long = len(word) > 3 * n or len(word) >= area - n or ".." in word
    is_cells = is_mostly_cells(word, layout, one_in=3 if len(word) >= area - n else 10)
    has_odd_blanks = len(word) == area < 5 * clues and not re.search(r"[a-np-wyz]{3}", word)
    return [_read_run(word, layout)] if has_odd_blanks or (is_long and is_cells and clues) else []


def _read_run(run: str, layout: Layout) -> Entry:
    if len(run) == layout.size**3:
        try:
            marks = parse_marks(layout, run)
        except InputError as error:
            return damaged(str(error), text=run)
        return Entry(Kind.PUZZLE, cells_of(layout, marks), run, marks=marks)
    if len(run) == layout.area and NO_DIGIT not in (cells := alphabet_of(layout).parse(run)):
        return Entry(Kind.PUZZLE, cells, run)
    why = alphabet_of(layout).fault_in(run, layout.area)
    if LONG * layout.area <= len(run) < layout.area and re.fullmatch(r"[1-9]+0\d*", run):
        why += "; a spreadsheet may have dropped its leading zeros"
    return damaged(why, text=run)


def has_blanks(entry: Entry, layout: Layout) -> bool:
    """Whether an entry is a puzzle and no solution, even if it is a little damaged."""
    if entry.cells:
        return 0 in entry.cells and not entry.marks
    cells = alphabet_of(layout).parse(entry.text)
    return len(cells) >= int(LONG * layout.area) and 4 * cells.count(0) > layout.area


def is_mostly_cells(text: str, layout: Layout, one_in: int = 3) -> bool:
    """Whether under one in `one_in` characters is a stray, or two kinds may mark the blanks."""
    strays = [character for character in text if character not in alphabet_of(layout).digits]
    return one_in * len(strays) < len(text) or (len(text) >= layout.size and len({*strays}) <= 2)


def tokens_of(line: str) -> list[str]:
    """Return what stands between borders and separators, up to any comment."""
    return _TOKEN.findall(line.partition("#")[0])


def read_cells(line: str, layout: Layout) -> Entry | None:
    """Read a line that is a row, or a whole puzzle, whose cells may be separated or grouped."""
    alphabet, kinds = alphabet_of(layout), {layout.size: Kind.ROW, layout.area: Kind.PUZZLE}
    fields = tokens = tokens_of(line)
    delimiter = next((d for d in DELIMITERS if line.count(d) + 1 in kinds), "")
    if delimiter and len(tokens) not in kinds and len(line) < 40 * layout.area:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if " ".join(row).split() == tokens and 0 not in _one_each(tokens, layout):
            fields = [field.strip() or "." for field in row]  # The blanks are empty fields.
    if "nan" in line.lower() and 0 not in _one_each(fields, layout):  # NumPy prints a blank as nan.
        fields = tokens = ["." if field.lower() == "nan" else field for field in fields]
    joined = "".join(tokens)
    if len(fields) in kinds and NO_DIGIT not in (cells := _one_each(fields, layout)):
        text = joined if len(joined) == len(tokens) else alphabet.show(cells)
        return Entry(kinds[len(cells)], cells, text + "," * (len(cells) - len(tokens)))
    if marked := read_marks(line, layout):
        return marked
    if len(tokens) >= 4 and all(re.fullmatch(r"\d\d|\d+\.0*", token) for token in tokens):
        return None  # These are numbers, as in "01 00 00 04", and not groups of cells.
    # Uneven groups make no whole puzzle, since they may be a short one and a number.
    is_grouped = len(set(map(len, tokens))) == 1 or len(joined) == layout.size <= 9
    if is_grouped and len(joined) in kinds and NO_DIGIT not in (cells := alphabet.parse(joined)):
        return Entry(kinds[len(cells)], cells, joined)
    return None


def _one_each(tokens: list[str], layout: Layout) -> bytes:
    """Return a cell for each token, which is a symbol, a blank, or a number such as 12 or 5.0."""
    digits, is_usual, cells = alphabet_of(layout).digits, SYMBOLS.startswith(layout.symbols), []
    for token in tokens:
        is_number = token not in digits and is_usual and _NUMBER.fullmatch(token)
        value = float(token) if is_number else digits.get(token, NO_DIGIT)
        cells.append(int(value) if value in range(layout.size + 1) else NO_DIGIT)
    return bytes(cells)


def read_marks(line: str, layout: Layout) -> Entry | None:
    """Read groups of pencil marks, without the "u" of an .sdx file or a forum post's signs."""
    tokens = tokens_of(line := _SIGNS.sub("", line))
    if len(tokens) < layout.size:  # The first "#" is then a sign, and no comment.
        tokens = tokens_of(line.replace("#", " ", 1))
    if len(tokens) != layout.size or not uses_digits(layout):
        return None
    groups = [alphabet_of(layout).parse(token.strip("u*")) for token in tokens]
    is_grid = {*map(len, groups)} == {layout.size} and len(set(groups)) > 1  # They are its rows.
    if is_grid or not all(0 < len(group) == len(set(group) - {0, NO_DIGIT}) for group in groups):
        return None
    cells = bytes(0 if group[1:] else group[0] for group in groups)
    return Entry(Kind.ROW, cells, marks=marks_from(layout, groups) if 0 in cells else b"")
