"""What one line of a sudoku file is.

Two rules cover every format:

1. An unbroken run of as many cells as a grid has is a **puzzle**, whatever stands around it.
2. A line that holds as many cells as a row has, once borders and separators are dropped, is a
   **row**. `blocks.py` puts rows together.

A line that is mostly cells but fits neither rule is damaged. Anything else is a title.
"""

import csv
import enum
import re
from typing import NamedTuple

from dlx_sudoku.layout import BLANKS, NO_DIGIT, SYMBOLS, Layout, alphabet_of

NO_SOLUTION, INVALID = "no solution", "invalid"
PUZZLE_COLUMNS = ("puzzle", "puzzles", "quiz", "quizzes", "question", "problem", "sudoku", "grid")
DELIMITERS = ",;\t|:"

_DECORATION = re.compile(r"""[\s,;|!:+=\[\]()"'\u2500-\u257f]+""")
_SEPARATORS = re.compile(r"""[\s,;|:"']+""")
_RUN = re.compile(r"[\w.*\u00b7-]+")
_SPREADSHEET_NUMBER = re.compile(r"\b\d(?:[.,]\d{1,20})?[eE]\+?(\d{2,3})\b")
_RECORD_WORD = re.compile(rf"""(?:^|[,;\t"])({NO_SOLUTION}|{INVALID})["}},;\s]*$""", re.IGNORECASE)
_SECTION = re.compile(r"\[([a-z]+)\]", re.IGNORECASE)
_UNWANTED_SECTIONS = ("state", "pencilmarks", "colours", "colors", "solution")


class Kind(enum.Enum):
    """The kinds of line."""

    PUZZLE = enum.auto()
    BAD_PUZZLE = enum.auto()
    WORD = enum.auto()  # a record that says NO_SOLUTION or INVALID
    ROW = enum.auto()
    BAD_ROW = enum.auto()
    GAP = enum.auto()  # empty, or only a border
    TITLE = enum.auto()


class Line(NamedTuple):
    """A line's kind, and its cells and their symbols, or else what is wrong with it."""

    kind: Kind
    cells: bytes = b""
    text: str = ""
    why: str = ""


GAP, TITLE = Line(Kind.GAP), Line(Kind.TITLE)


class LineReader:
    """Tells the lines of one file apart.

    Attributes:
        column: The delimiter and the place of the field that holds the puzzles, once a header or
            a line with a puzzle and its solution has shown that.
        blanks: The blanks that the file is seen to use, with "" for an empty field. A line of
            nothing but "-" is a row if that is one of them, and otherwise a border.
    """

    def __init__(self, layout: Layout) -> None:
        self._size, self._area = layout.size, layout.area
        self._alphabet = alphabet_of(layout)
        self.long_run = self._area * 6 // 10  # so many cells together are meant as a puzzle
        self._tokens = dict(self._alphabet.digits)
        if layout.symbols == SYMBOLS[: layout.size]:  # in fields of their own, numbers will do
            self._tokens |= {f"{k}{tail}": k for k in range(layout.size + 1) for tail in ("", ".0")}
        self.column: tuple[str, int] | None = None
        self.blanks: set[str] = set()
        self.skipping = False
        self._in_sections = False

    def read(self, line: str) -> Line:
        """Say what a line is."""
        text = line.strip()
        if section := _SECTION.fullmatch(text):
            self._in_sections |= section[1].lower() == "puzzle"
            self.skipping = self._in_sections and section[1].lower() in _UNWANTED_SECTIONS
            return TITLE
        if self.skipping or text.startswith(("#", "//")):
            return TITLE
        tokens = [token for token in _DECORATION.split(text.partition("#")[0]) if token]
        joined = "".join(tokens)
        if not any(map(str.isalnum, joined)) and set(joined) not in ({"."}, {"\u00b7"}):
            return self._border(line, joined)
        unbroken = len(tokens) == 1 and len(joined) == self._area
        found = None if unbroken else self._separate_cells(line, tokens, joined)
        return found or self._puzzle_in(line) or self._remainder(line, joined)

    def _border(self, line: str, joined: str) -> Line:
        blank = joined[:1]
        if blank not in self.blanks or joined.strip(blank) or "+" in line:
            return GAP
        count = len(joined) or 1 + max(map(line.count, ",;\t"))
        kind = {self._size: Kind.ROW, self._area: Kind.PUZZLE}.get(count)
        return Line(kind, bytes(count), "." * count) if kind else GAP

    def _separate_cells(self, line: str, tokens: list[str], joined: str) -> Line | None:
        """A line that holds a row, or a whole puzzle, and nothing else."""
        counts = {self._size: Kind.ROW, self._area: Kind.PUZZLE}
        if len(tokens) not in counts and len(tokens) == sum(
            map(bool, map(self._tokens.get, tokens))
        ):
            for delimiter in ",;\t":  # no blank is marked, so they may be empty fields
                fields = _fields(line, delimiter) if line.count(delimiter) >= self._size - 1 else []
                if len(fields) in counts and [field for field in fields if field] == tokens:
                    self.blanks.add("")
                    tokens = [field or "." for field in fields]
                    break
        if len(tokens) in counts and all(map(self._tokens.__contains__, tokens)):
            cells = bytes(map(self._tokens.__getitem__, tokens))
        elif len(set(map(len, tokens))) == 1 or len(joined) == self._size <= 9:
            # Uneven groups could be a short line with a number after it.
            cells = self._alphabet.parse(joined)
        else:
            return None
        if len(cells) not in counts or NO_DIGIT in cells:
            return None
        return self._good(counts[len(cells)], cells, joined)

    def _good(self, kind: Kind, cells: bytes, text: str) -> Line:
        self.blanks.update(blank for blank in BLANKS if blank in text)
        return Line(kind, cells, text)

    def _puzzle_in(self, line: str) -> Line | None:
        """The puzzle among other text, or why the line does not hold the one that it should."""
        runs = self._long_runs(line)
        puzzles = [run for run in runs if self._is_grid(run) and 0 in self._alphabet.parse(run)]
        if self.column and self.column[0] in line:
            delimiter, place = self.column
            field = "".join(_fields(line, delimiter)[place : place + 1])
            if inside := self._long_runs(field):
                return self._judge(inside[0])
            if mangled := self._mangled(field):
                return mangled
            if runs and not puzzles:
                return Line(Kind.BAD_PUZZLE, why=self._alphabet.fault_in(field, self._area))
        if len(puzzles) > 1:
            return Line(
                Kind.BAD_PUZZLE, why="two puzzles on one line; a header can say which to read"
            )
        if not puzzles and (mangled := self._mangled(line)):
            return mangled
        if not runs:
            return None
        # Beside something that looks like a damaged puzzle, a full grid is only its solution.
        words = (word for word in _SEPARATORS.split(line) if len(word) > 2 * self._size)
        damaged = [
            word
            for word in words
            if self._is_mostly_cells(word)
            and not any(self._is_grid(run) and run in word for run in runs)
        ]
        chosen = (puzzles or damaged or runs)[0]
        if len(runs) > 1 and self.column is None:
            self._learn_column(line, chosen)
        return self._judge(chosen)

    def _long_runs(self, text: str) -> list[str]:
        runs = (run for run in _RUN.findall(text) if len(run) >= self.long_run)
        return [run for run in runs if self._is_mostly_cells(run) and run.strip("-_*")]

    def _is_mostly_cells(self, text: str) -> bool:
        return 0 < self._alphabet.parse(text).count(NO_DIGIT) * 3 + 1 <= len(text)

    def _is_grid(self, run: str) -> bool:
        return len(run) == self._area and NO_DIGIT not in self._alphabet.parse(run)

    def _judge(self, run: str) -> Line:
        if self._is_grid(run):
            return self._good(Kind.PUZZLE, self._alphabet.parse(run), run)
        why = self._alphabet.fault_in(run, self._area)
        if run.isdigit() and len(run) < self._area and run[0] != "0" and "0" in run:
            why += "; a spreadsheet may have dropped its leading zeros"
        return Line(Kind.BAD_PUZZLE, why=why)

    def _mangled(self, text: str) -> Line | None:
        for number in _SPREADSHEET_NUMBER.finditer(text):
            if self.long_run <= int(number[1]) < self._area:
                why = f"a spreadsheet has turned the puzzle into the number {number[0]}"
                return Line(Kind.BAD_PUZZLE, why=why + "; import that column as text")
        return None

    def _learn_column(self, line: str, puzzle: str) -> None:
        for delimiter in DELIMITERS + " ":
            fields = _fields(line, delimiter)
            if all(len(self._long_runs(field)) < 2 for field in fields):
                places = [place for place, field in enumerate(fields) if puzzle in field]
                self.column = (delimiter, places[0]) if places else None
                return

    def _remainder(self, line: str, joined: str) -> Line:
        """A line with no puzzle and no row."""
        if word := _RECORD_WORD.search(line[-40:].strip()):
            return Line(Kind.WORD, text=word[1].lower())
        for delimiter in DELIMITERS:
            names = (
                [field.lower() for field in _fields(line, delimiter)] if delimiter in line else []
            )
            for name in filter(names.__contains__, PUZZLE_COLUMNS):
                self.column = delimiter, names.index(name)
                return TITLE
        if self.column and len(fields := _fields(line, self.column[0])) > max(self.column[1], 1):
            field = fields[self.column[1]]
            if not field or self._is_mostly_cells(field):
                return Line(Kind.BAD_PUZZLE, why=self._alphabet.fault_in(field, self._area))
        if not self._is_mostly_cells(joined):
            return TITLE
        if len(joined) > 2 * self._size:
            if len(joined) == self._area and NO_DIGIT not in self._alphabet.parse(joined):
                return Line(Kind.BAD_PUZZLE, why="the cells are broken into uneven groups")
            return Line(Kind.BAD_PUZZLE, why=self._alphabet.fault_in(joined, self._area))
        if len(joined) == self._size and NO_DIGIT not in self._alphabet.parse(joined):
            return Line(Kind.BAD_ROW, text=joined, why="the cells are broken into uneven groups")
        return Line(Kind.BAD_ROW, text=joined, why=self._alphabet.fault_in(joined, self._size))


def _fields(line: str, delimiter: str) -> list[str]:
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [field.strip() for field in fields]
