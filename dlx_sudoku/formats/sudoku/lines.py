"""What one line of a sudoku file is.

Two rules cover every format:

1. An unbroken run of as many cells as a grid has is a **puzzle**, whatever stands around it. See
   `runs.py`.
2. A line that holds as many cells as a row has, once borders and separators are dropped, is a
   **row**. See `rows.py`; and `blocks.py`, which puts rows together.

A line that is mostly cells but fits neither rule is damaged. Anything else is a title.
"""

import re

from dlx_sudoku.formats.sudoku.kinds import INVALID, NO_SOLUTION, TITLE, Kind, Line
from dlx_sudoku.formats.sudoku.rows import RowReader, field_count, tokens_of, without_code
from dlx_sudoku.formats.sudoku.runs import RunReader
from dlx_sudoku.layout import BLANKS, NO_DIGIT, Layout, alphabet_of

_RECORD_WORD = re.compile(rf"""(?:^|[,;\t"])({NO_SOLUTION}|{INVALID})["}},;\s]*$""", re.IGNORECASE)
_SECTION = re.compile(r"\[([a-z]+)\]", re.IGNORECASE)
_UNWANTED_SECTIONS = ("state", "pencilmarks", "colours", "colors", "solution")
_MISSING = ('""', "null", "nan")  # as a table of one column writes it
_COLUMN_NAME = re.compile(r"[^\W\d]+\d\w*")
_RULED_CAPTION = re.compile(r"([-=*_~]{2,} )?[a-z .#]*\d{1,6} [-=*_~]{2,}", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])([,;\t]|$)")
_NUMBER_SIGN = re.compile(r"#\d{1,9}[,;:\s]")
_DATE = re.compile(r"(19|20)\d\d([-./]?\d\d?){2}\b|\d\d?[-./]\d\d?[-./](19|20)\d\d\b")
_NAMED_NUMBER = re.compile(r"\W*([a-z]+|\u00a9)\W{0,3}\d+(\W\d+)*\W?", re.IGNORECASE)


class LineReader:
    """Tells the lines of one file apart.

    Attributes:
        skipping: Whether this is a section of an .sdk file that holds no puzzle.
    """

    def __init__(self, layout: Layout) -> None:
        self._size, self._area, self._alphabet = layout.size, layout.area, alphabet_of(layout)
        self.rows, self.runs = RowReader(layout), RunReader(layout)
        self.skipping = self._in_sections = False

    def read(self, line: str) -> Line:
        """Say what a line is."""
        text = line.strip()
        if section := _SECTION.fullmatch(text):
            self._in_sections |= section[1].lower() == "puzzle"
            self.skipping = self._in_sections and section[1].lower() in _UNWANTED_SECTIONS
            return TITLE
        if self.skipping:
            return TITLE
        if text.startswith(("#", "//")):
            return self._comment(text)
        if text.lower() in _MISSING:
            return Line(Kind.BAD_PUZZLE, why=f"the puzzle is missing: the line is {text}")
        tokens = tokens_of(plain := without_code(line))
        unbroken = len(tokens) == 1 and len(tokens[0]) == self._area and tokens[0].strip("-_*")
        found = None if unbroken else self.rows.read(plain, tokens)
        found = found or self.runs.read(line) or self._remainder(plain, tokens)
        if found.cells and not found.unsure:
            self.rows.blanks.update(blank for blank in BLANKS if blank in found.text)
        return found

    def _comment(self, text: str) -> Line:
        """A record can begin with "#" too: "#12", or a spreadsheet's "#N/A"."""
        if error := _SPREADSHEET_ERROR.match(text):
            kind = Kind.BAD_ROW if self._is_row_with_words(text[1:]) else Kind.BAD_PUZZLE
            return self.runs.read(text) or Line(kind, text=text, why=f"there is a #{error[1]}")
        if not _NUMBER_SIGN.match(text):
            return TITLE
        return self.runs.read(text) or self.runs.read_stub(text) or TITLE

    def _remainder(self, line: str, tokens: list[str]) -> Line:
        """A line with no puzzle and no row."""
        if word := _RECORD_WORD.search(line[-40:].strip()):
            return Line(Kind.WORD, text=word[1].lower())
        if found := self.runs.read_rest(line):
            return found
        if len(tokens) >= self._size and all(map(_COLUMN_NAME.fullmatch, tokens)):
            return TITLE
        joined = "".join(tokens)
        if self.runs.is_mostly_cells(joined):
            is_ruled = bool(_RULED_CAPTION.fullmatch(line.strip()))
            if len(joined) > 2 * self._size and not is_ruled:
                return Line(Kind.BAD_PUZZLE, why=self._fault(line, joined, self._area))
            unsure = is_ruled or self._is_caption(line, joined)
        elif self._is_row_with_words(line):
            unsure = False
        elif field_count(line) == self._size and any(map(self._alphabet.digits.get, tokens)):
            unsure = True
        else:
            return TITLE
        why = self._fault(line, joined, self._size)
        return Line(Kind.BAD_ROW, text=joined, why=why, unsure=unsure)

    def _fault(self, line: str, joined: str, wanted: int) -> str:
        if NO_DIGIT not in self._alphabet.parse(joined):
            if field_count(line) == wanted + 1:
                return f"{wanted + 1} fields, not {wanted}; remove any column of labels"
            if len(joined) == wanted:
                return "the cells are broken into uneven groups"
        return self._alphabet.fault_in(joined, wanted)

    def _is_row_with_words(self, line: str) -> bool:
        """Whether a line has a row's cells but for one or two, which may be words such as NULL."""
        cells = sum(map(self._alphabet.digits.__contains__, tokens_of(line)))
        return max(self._size - 2, 3) <= cells < self._size

    def _is_caption(self, line: str, joined: str) -> bool:
        """Whether a line could be a puzzle's number, a date, or a word and a number."""
        digits, text = joined.rstrip("."), line.strip(' \t,;"')
        if digits.isdigit() and len(digits) <= self._size // 2:
            return True
        named = _NAMED_NUMBER.fullmatch(text)
        return bool(_DATE.match(text) or (named and NO_DIGIT in self._alphabet.parse(named[1])))
