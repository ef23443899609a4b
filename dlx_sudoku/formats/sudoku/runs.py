"""The first rule: an unbroken run of as many cells as a grid has is a puzzle."""

import re

from dlx_sudoku.formats.sudoku.columns import (
    DELIMITERS,
    HEADINGS,
    Column,
    column_holding,
    fields_of,
    named_column,
)
from dlx_sudoku.formats.sudoku.kinds import TITLE, Kind, Line
from dlx_sudoku.layout import NO_DIGIT, Layout, alphabet_of

_SEPARATORS = re.compile(r"""[\s,;|:"']+""")
_RUN = re.compile(r"[\w.*\u00b7-]+")
_SPREADSHEET_NUMBER = re.compile(r"\b\d(?:[.,]\d{1,20})?[eE]\+?(\d{2,3})\b")
_NUMBER_WITH_ZEROS = re.compile(r"[1-9]+0\d*")
_KEYS = "|".join(name for name in HEADINGS if name != "grid")  # that may be a solution
_JSON_PUZZLE = re.compile(rf'"(?:{_KEYS})": ?(?:null|"([^"]*)")', re.IGNORECASE)
_SOLUTION_LABEL = re.compile(r"solution\W{1,4}$", re.IGNORECASE)
_MISSING_VALUE = re.compile(r"null|nan|none|#?n/?a|#?[a-z/0]+[!?]", re.IGNORECASE)


class RunReader:
    """Finds the puzzle among the other text of a line.

    Attributes:
        column: Where the puzzles are, once a header or a line with two grids has shown that.
        long_run: So many cells together are meant as a whole grid.
    """

    def __init__(self, layout: Layout) -> None:
        self._size, self._area, self._alphabet = layout.size, layout.area, alphabet_of(layout)
        self.long_run = self._area * 6 // 10
        self.column: Column | None = None
        self._proven = False  # the column has held a puzzle, so its header was no mere title
        self._started = False
        self._first_column: Column | None = None  # where the first record had its puzzle

    def read(self, line: str) -> Line | None:
        """The line's puzzle, or why it does not hold the one that it should."""
        runs = self.long_runs(line)
        puzzles = [run for run in runs if self._is_grid(run) and 0 in self._alphabet.parse(run)]
        if not puzzles and (key := _JSON_PUZZLE.search(line)) and self._is_meant_as_cells(key[1]):
            return self._judge(key[1] or "")
        if len(runs) == 1 and not puzzles and self._is_only_a_solution(line, runs[0]):
            return TITLE
        if self.column and self.column.delimiter in line:
            field = self.column.field_of(line)
            inside = self.long_runs(field)
            if self._is_grid(field) and puzzles and field not in puzzles and not self._proven:
                self.column = None  # a heading such as "grid" stood over the solutions
            elif inside:
                self._proven |= self._is_grid(inside[0])
                return self._judge(inside[0])
            elif self._proven and (mangled := self._mangled(field)):
                return mangled
            elif runs and not puzzles:
                return self._judge(field)
        if len(puzzles) > 1:
            return _bad("two puzzles on one line; a header can say which to read")
        if not puzzles and (mangled := self._mangled(line)):
            return mangled
        if not runs:
            return None
        # Beside something that looks like a damaged puzzle, a full grid is only its solution.
        grids = list(filter(self._is_grid, runs))
        damaged = [word for word in self._stubs(line) if not any(g in word for g in grids)]
        chosen = (puzzles or damaged or runs)[0]
        if len(runs) > 1 and self.column is None:
            self._learn_column(line, chosen)
        if not self._started:
            self._started, self._first_column = True, column_holding(line, chosen)
        return self._judge(chosen)

    def read_rest(self, line: str) -> Line | None:
        """For a line with no long run: a header, or a record whose puzzle is missing or short."""
        if column := named_column(line):
            self.column, self._proven = column, False
            return TITLE
        if self.column:
            delimiter, place, width = self.column
            if len(fields := fields_of(line, delimiter)) > max(place, 1):
                field, is_record = fields[place], self._proven and len(fields) == width
                if not field or self.is_mostly_cells(field):
                    return self._judge(field)
                if is_record or _MISSING_VALUE.fullmatch(field):
                    return _bad(f"the puzzle's column holds {field[:40]!r}")
        elif self._lacks_only_its_puzzle(line):
            return _bad("the puzzle is missing from this row")
        return self.read_stub(line)

    def read_stub(self, line: str) -> Line | None:
        """What is wrong with a word that is a good part of a puzzle, if there is one."""
        return next(map(self._judge, self._stubs(line)), None)

    def holds(self, line: str, puzzle: str) -> bool:
        """Whether the puzzles' column is certain, and holds this one."""
        return self.column is not None and self._proven and puzzle in self.column.field_of(line)

    def long_runs(self, text: str) -> list[str]:
        """The runs of cells that are meant as whole grids."""
        runs = (run for run in _RUN.findall(text) if len(run) >= self.long_run)
        return [run for run in runs if self.is_mostly_cells(run) and run.strip("-_*")]

    def is_mostly_cells(self, text: str) -> bool:
        """Whether over two thirds are cells, or all but one character that may mark the blanks."""
        if 3 * self._alphabet.parse(text).count(NO_DIGIT) < len(text):
            return True
        return len(text) >= self._size and len(set(text).difference(self._alphabet.digits)) == 1

    def _stubs(self, line: str) -> list[str]:
        words = (word for word in _SEPARATORS.split(line) if len(word) > 2 * self._size)
        return [word for word in words if self.is_mostly_cells(word) and self._has_clue(word)]

    def _is_meant_as_cells(self, value: str | None) -> bool:
        return not value or (len(value) > self._size and self.is_mostly_cells(value))

    def _is_only_a_solution(self, line: str, run: str) -> bool:
        """Whether a line holds the labeled solution of a puzzle that is on another line."""
        before = line.partition(run)[0]
        return bool(_SOLUTION_LABEL.search(before[-12:])) and not self._stubs(before)

    def _lacks_only_its_puzzle(self, line: str) -> bool:
        """With no header to go by: whether a line is like the first record, but for the puzzle."""
        if not (column := self._first_column):
            return False
        fields = fields_of(line, column.delimiter)
        if len(fields) != column.width:
            return False
        field = fields.pop(column.place)
        return all(fields) and (not field or bool(_MISSING_VALUE.fullmatch(field)))

    def _has_clue(self, word: str) -> bool:
        return any(map(self._alphabet.digits.get, word))

    def _is_grid(self, run: str) -> bool:
        return len(run) == self._area and NO_DIGIT not in self._alphabet.parse(run)

    def _judge(self, run: str) -> Line:
        if self._is_grid(run):
            return Line(Kind.PUZZLE, self._alphabet.parse(run), run)
        why = self._alphabet.fault_in(run, self._area)
        if self.long_run <= len(run) < self._area and _NUMBER_WITH_ZEROS.fullmatch(run):
            why += "; a spreadsheet may have dropped its leading zeros"
        return _bad(why)

    def _mangled(self, text: str) -> Line | None:
        for number in _SPREADSHEET_NUMBER.finditer(text):
            if self.long_run <= int(number[1]) < self._area:
                why = f"a spreadsheet has turned the puzzle into the number {number[0]}"
                return _bad(why + "; import that column as text")
        return None

    def _learn_column(self, line: str, puzzle: str) -> None:
        for delimiter in DELIMITERS + " ":
            fields = fields_of(line, delimiter)
            if all(len(self.long_runs(field)) < 2 for field in fields):
                places = [place for place, field in enumerate(fields) if puzzle in field]
                self.column = Column(delimiter, places[0]) if places else None
                self._proven = bool(places)
                return


def _bad(why: str) -> Line:
    return Line(Kind.BAD_PUZZLE, why=why)
