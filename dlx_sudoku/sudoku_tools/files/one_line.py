"""A puzzle on one line: an unbroken run of as many cells as a grid has."""

import re

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of
from dlx_sudoku.sudoku_model.layout.marks import cells_of, parse_marks
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT
from dlx_sudoku.sudoku_model.notations.remarks import STAMP
from dlx_sudoku.sudoku_tools.files.entry import SEVERAL, Entry, Kind, damaged

_RUN = re.compile(r"[\w.*\u00b7-]+")
_LETTERS = re.compile(r"[a-zA-Z]{4,}")
_PLACED = re.compile(r"\+(?=[^\W0])")  # HoDoKu writes "+" before a digit that the player placed.
_SPREADSHEET_NUMBER = re.compile(r"\b\d(?:[.,]\d{1,20})?[eE]\+?(\d{2,3})\b")


class Runs:
    """Finds the puzzle among the other words of a line or a field."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._alphabet = layout, alphabet_of(layout)
        self._size, self._area, self._long = layout.size, layout.area, layout.area * 6 // 10
        self._long_word = re.compile(rf"""[^\s,;|:"']{{{2 * self._size + 1},}}""")

    def find(self, text: str) -> Entry | None:
        """Return the text's puzzle, or why it is damaged, or None if nothing is meant as one."""
        found = [entry for word in self._long_word.findall(text) for entry in self._in_word(word)]
        if puzzles := [entry for entry in found if 0 in entry.cells and not entry.marks]:
            return puzzles[0] if sum(map(self.has_blanks, found)) <= len(puzzles) == 1 else SEVERAL
        if not any(entry.cells for entry in found) and STAMP.search(text):
            return self.find(STAMP.sub(" ", text))
        for number in _SPREADSHEET_NUMBER.finditer(text):
            if self._long <= int(number[1]) < self._area:
                why = f"a spreadsheet has turned the puzzle into the number {number[0]}"
                return damaged(why + "; import that column as text", text=text)
        # Beside pencil marks or a damaged puzzle, a finished grid is only the solution.
        found = [entry for entry in found if entry.marks or entry.why] or found
        if len({(entry.cells, entry.marks) for entry in found if entry.cells}) > 1:
            return SEVERAL
        return next(iter(found), None)

    def judge(self, run: str) -> Entry:
        """Read a run that should be a grid's cells, or its pencil marks."""
        if len(run) == self._size**3:
            try:
                marks = parse_marks(self._layout, run)
            except InputError as error:
                return damaged(str(error), text=run)
            return Entry(Kind.PUZZLE, cells_of(self._layout, marks), run, marks=marks)
        if len(run) == self._area and NO_DIGIT not in (cells := self._alphabet.parse(run)):
            return Entry(Kind.PUZZLE, cells, run)
        why = self._alphabet.fault_in(run, self._area)
        if self._long <= len(run) < self._area and re.fullmatch(r"[1-9]+0\d*", run):
            why += "; a spreadsheet may have dropped its leading zeros"
        return damaged(why, text=run)

    def has_blanks(self, entry: Entry) -> bool:
        """Whether an entry is a puzzle and no solution, even if it is a little damaged."""
        if entry.cells:
            return 0 in entry.cells and not entry.marks
        cells = self._alphabet.parse(entry.text)
        return len(cells) >= self._long and 4 * cells.count(0) > self._area

    def is_mostly_cells(self, text: str, one_in: int = 3) -> bool:
        """Whether under one in `one_in` characters is a stray, or two kinds may mark blanks."""
        if one_in * self._alphabet.parse(text).count(NO_DIGIT) < len(text):
            return True
        return len(text) >= self._size and len(set(text).difference(self._alphabet.digits)) <= 2

    def _in_word(self, word: str) -> list[Entry]:
        if len(word) == self._size**3 and self.is_mostly_cells(word, one_in=10):
            return [self.judge(word)]  # A stray among pencil marks must not cut off a grid.
        runs = _RUN.findall(_PLACED.sub("", word))
        long = [self.judge(run) for run in runs if len(run) >= self._long and run.strip("-_*")]
        if any(entry.cells for entry in long):
            return [entry for entry in long if entry.cells or self.has_blanks(entry)]
        if long and len(word) != self._area:  # The run has markup or brackets around it.
            word = long[0].text
        # What is left is a damaged puzzle, unless it is a border, a long number or a hash.
        clues = sum(map(bool, map(self._alphabet.digits.get, word)))
        if len(word) >= self._area - self._size:
            has_word = any(
                len(set(w) - {*self._alphabet.digits}) > 2 for w in _LETTERS.findall(word)
            )
            is_meant = self.is_mostly_cells(word) or (
                len(word) == self._area < 5 * clues and not has_word
            )
        else:
            is_long = len(word) > 3 * self._size or ".." in word
            is_meant = is_long and self.is_mostly_cells(word, one_in=10)
        return [self.judge(word)] if is_meant and clues else []
