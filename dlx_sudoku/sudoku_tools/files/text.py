"""What a line of plain text is.

A line may hold a whole puzzle (`one_line.py`), a row of one (`rows.py`), or rules (`beside.py`).
A line that is mostly cells but is none of those is damaged. A few words are a title, and
anything more is unread.
"""

import re
from collections.abc import Collection, Sequence

from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of, uses_digits
from dlx_sudoku.sudoku_model.layout.symbols import LETTERS, NO_DIGIT
from dlx_sudoku.sudoku_model.notations.remarks import STAMP, is_remark
from dlx_sudoku.sudoku_model.solvers.unread import TEXT
from dlx_sudoku.sudoku_tools.files.beside import read_with_rules
from dlx_sudoku.sudoku_tools.files.entry import (
    INVALID,
    NO_SOLUTION,
    TITLE,
    Entry,
    Kind,
    damaged,
    unread,
)
from dlx_sudoku.sudoku_tools.files.one_line import Runs
from dlx_sudoku.sudoku_tools.files.rows import DELIMITERS, read_cells, read_marks, tokens_of

# The puzzle of an .sdk file is followed by these sections.
LATER_SECTIONS = "[state]", "[pencilmarks]", "[colours]", "[colors]", "[solution]"

_ERROR_VALUE = r"#(?:N/A|[A-Z/0]+[!?])"  # A spreadsheet writes these.
COMMENT = re.compile(rf"[ \t]*(//|(?!#N/A|{_ERROR_VALUE}([,;\t]|$)|#\d+[,;:\s])#)")
SOLUTION_LABEL = re.compile(r"solution\W{1,4}(?=[^\W_]{16})", re.IGNORECASE)
_WORD = re.compile(rf"{INVALID}|{NO_SOLUTION}|puzzle (is not possible|has no solution)\.", re.I)
# Programs and spreadsheets write these in place of a value.
MISSING = re.compile(rf'""|null|nan|none|<?n/?a>?|({_ERROR_VALUE}[,;\t]?){{1,3}}', re.IGNORECASE)
_PROGRAM_TEXT = re.compile(r"^[^=,]{1,60}=\s*(?=[\[{])|^[\w .=]{0,60}array\(|, dtype=.*")
_ROW_LABEL = re.compile(r"\s*(?:(r(?:ow)? ?\d+|[a-z])|\d+)[\s,;|:]", re.IGNORECASE)
_CAPTION = re.compile(
    r"""([-=*_~]{2,}\ )? [a-z\ .\#]* \d{1,6}\ [-=*_~]{2,}      # --- 12 ---
      | \W* (?P<name>[a-z]+|\u00a9) \W{0,3} \d+(\W\d+){0,2} \W?  # No. 12""",
    re.IGNORECASE | re.VERBOSE,
)
_LINK = re.compile(r"https?://|www\.|\w\.[a-z]{2,4}/", re.IGNORECASE)
_SETTING = re.compile(r"""["']?([a-zA-Z][a-zA-Z_ -]{0,30}?)["']?\s*[:=]\s*["']?(\S.*?)["']?,?""")
_MORE_THAN_A_TITLE = re.compile(
    r"""(\b[^\W\d]+\b.*?){6} | [a-z]\ [a-z]+\.$    # six words, or a sentence
      | \dc\d | [a-z]\d\W+[a-z]\d | [\[(]\s*\d+\s*,  # the names of cells
      | (\b\d+[\ ,;]+){3}\d | \b[a-z]{16}\b | \w{36}  # a list of numbers, or a map""",
    re.IGNORECASE | re.VERBOSE,
)
UNKNOWN_LINK = damaged("this link is of no kind that dlx-sudoku can read")


class Lines:
    """Says what each line of one file is. The file's first lines, `head`, show it the blanks.

    The names in `ignored` are those that the caller has declared harmless.
    """

    def __init__(
        self, layout: Layout, head: Sequence[str] = (), ignored: Collection[str] = ()
    ) -> None:
        self.layout, self.runs, self.ignored = layout, Runs(layout), ignored
        self._size, self._alphabet = layout.size, alphabet_of(layout)
        self._section = ""  # This is the heading of the present section of an .sdk file.
        self._may_be_numbered = self._numbered = False  # Under a header, rows may have numbers.
        self._lettered = False  # The last line was a row with a letter as its label.
        self._blanks: set[str] = set()  # The file's cells have these, with "," for an empty field.
        if any(re.fullmatch(r"(?=.*[-_*,;\t])[\W_]*", line) for line in head):
            scout = Lines(layout)  # An empty row may come before any row that shows the blanks.
            has_cells = sum(len(scout.read(line).cells) for line in head)
            self._blanks = scout._blanks if has_cells else set("-_*")

    @property
    def is_idle(self) -> bool:
        """Whether no earlier line has a bearing on the next."""
        return self._section not in LATER_SECTIONS and not self._may_be_numbered

    def whole_puzzle(self, text: str) -> Entry | None:
        """Return what a field or a value holds: a puzzle, rules, or a word in its place."""
        return read_with_rules(text, self._field, self.layout)

    def _field(self, text: str) -> Entry | None:
        if _WORD.fullmatch(text):
            word = INVALID if text.lower() == INVALID else NO_SOLUTION
            return damaged(f"the record here is '{text}'", word)
        run = self.runs.find(text) or (UNKNOWN_LINK if _is_link(text) else None)
        if len(text) <= self.layout.area or (run and run.cells):
            return run
        spaced = read_cells(text, self.layout)
        return spaced if spaced and spaced.kind is Kind.PUZZLE else run

    def read(self, line: str) -> Entry:
        """Say what the next line is."""
        line, text = line.rstrip("\n"), line.strip().lower()
        if text == "[puzzle]" or (self._section and re.match(r"\[[a-z]", text)):
            self._section = text
        if self._section in LATER_SECTIONS:
            return TITLE
        if COMMENT.match(line):  # A "#" in place of a puzzle's first cell starts no comment.
            word = re.split(r"[\s,;:]", line.lstrip())[0]
            return (len(word) == self.layout.area and self.runs.find(word)) or TITLE
        if MISSING.fullmatch(text):
            return damaged(f"the puzzle is missing: the line is {line.strip()}")
        entry = read_with_rules(line, self._without_rules, self.layout)
        return entry or self._words(line.strip(" \t,;"))

    def _words(self, text: str) -> Entry:
        """Say what a line is that has no cells: a link, a named value, a title, or unread."""
        setting = _SETTING.fullmatch(text[:200])
        if setting and (is_remark(*setting.groups()) or setting[1].lower() in self.ignored):
            return TITLE
        if _is_link(text):
            return UNKNOWN_LINK._replace(kind=Kind.LINK)
        if setting:
            return unread(*setting.groups())
        is_title = not _MORE_THAN_A_TITLE.search(STAMP.sub("", text[:200]))
        return TITLE if is_title else unread(TEXT, text)

    def _without_rules(self, line: str) -> Entry | None:
        """Say what a line is that holds no rule and is no comment, or return None for words."""
        run, label = self.runs.find(line), SOLUTION_LABEL.search(line)
        if run and label and run.text and line.startswith(run.text, label.end()):
            return run if run.marks or self.runs.has_blanks(run) else TITLE
        if run and run.cells:
            return run
        line = re.sub(_ERROR_VALUE, "?", _PROGRAM_TEXT.sub("", line))
        if line.lstrip().startswith("#"):  # "#12" is a puzzle's number, or a group of marks.
            return (uses_digits(self.layout) and read_marks(line, self.layout)) or run
        entry = self._row(line, tokens := tokens_of(line)) or run or self._remainder(line, tokens)
        self._blanks.update(entry.text if entry and entry.cells else "")
        return entry

    def _row(self, line: str, tokens: list[str]) -> Entry | None:
        """Read a row, a border, or the header and labels that may frame the rows."""
        n, joined = self._size, "".join(tokens)
        was_labeled, self._lettered = self._lettered or self._numbered, False
        if not any(map(str.isalnum, joined)) and set(joined) not in ({"."}, {"\u00b7"}):
            return self._border(line, joined)
        if self._is_header(tokens):
            self._may_be_numbered = line.startswith(("  ", *DELIMITERS))  # Row numbers fit below.
            by_pandas = tokens[0] == "0" and n > 4 and _field_count(line) > 1
            if by_pandas or was_labeled or len(tokens) > n:
                return TITLE
            return read_cells(line, self.layout) or TITLE  # `Blocks` tells a header from a row.
        return self._labeled_row(line) or read_cells(line, self.layout)

    def _border(self, line: str, joined: str) -> Entry:
        """A line of only "-", or only commas, may be an empty row if other rows have that blank."""
        blank, count = joined[:1] or ",", len(joined) or _field_count(line)
        kind = {self._size: Kind.ROW, self.layout.area: Kind.PUZZLE}.get(count)
        if kind and blank in self._blanks and not joined.strip(blank) and "+" not in line:
            return Entry(kind, bytes(count), may_be_border=True)
        return Entry(Kind.BORDER if line.strip(' \t,;"') else Kind.EMPTY)

    def _labeled_row(self, line: str) -> Entry | None:
        """Read a row that follows a letter, or, under a header, a number."""
        if not (label := _ROW_LABEL.match(line)):
            return None
        letter, rest = label[1], line[label.end() :]
        if letter in self._alphabet.digits or not (letter or self._may_be_numbered):
            return None
        row = read_cells(rest, self.layout)
        if letter:
            is_wide = len("".join(tokens_of(rest))) == self._size and re.search("[1-9]", rest)
            is_row = self._lettered = bool(row or is_wide)
        else:
            is_row = self._numbered = self._may_be_numbered = bool(row or self._numbered)
        return (row or self._damaged(Kind.ROW, rest)) if is_row else None

    def _is_header(self, tokens: list[str]) -> bool:
        if len(tokens) == self._size <= 9 and "".join(tokens).upper() == LETTERS[: self._size]:
            return tokens[0] not in self._alphabet.digits
        is_wide = len(tokens) in (self._size, self.layout.area) and tokens[0] in ("0", "1")
        return is_wide and tokens == [str(int(tokens[0]) + k) for k in range(len(tokens))]

    def _remainder(self, line: str, tokens: list[str]) -> Entry | None:
        """Tell damage from words, in a line that is neither a puzzle nor a row."""
        n, joined, text = self._size, "".join(tokens), line.strip(' \t,;"')
        if _WORD.fullmatch(last := re.split(r'[,;\t"]', text.rstrip('"}')[-40:])[-1]):
            return self.whole_puzzle(last) or TITLE
        if len(tokens) >= n and all(re.fullmatch(r"[^\W\d]+\d\w*", token) for token in tokens):
            return TITLE  # These are the names of columns.
        if (rest := STAMP.sub(" ", line)) != line and len(re.findall(r"[\d.]", rest)) <= 2 * n:
            return self._damaged(Kind.CAPTION, line) if self._words(text) is TITLE else None
        is_one_case = joined.isalpha() and (joined.islower() or joined.isupper())
        if is_one_case and len(joined) == n and re.search(r"(.)\1", joined):
            return self._damaged(Kind.ROW, line)  # This may be a row of a map of regions.
        cells = [self._alphabet.digits[token] for token in tokens if token in self._alphabet.digits]
        if not self.runs.is_mostly_cells(joined):
            # In a row, one or two cells may be words, such as NULL.
            if max(n - 2, 3) <= len(cells) < n and len(tokens) <= n + 2:
                return self._damaged(Kind.ROW, line)
            is_row_of_fields = _field_count(line) == n and any(cells)
            return self._damaged(Kind.CAPTION, line) if is_row_of_fields else None
        caption = _CAPTION.fullmatch(text[:99])
        if caption and NO_DIGIT in self._alphabet.parse(caption["name"] or " "):
            return self._damaged(Kind.CAPTION, line)
        if len(joined) > 2 * n and (abs(len(tokens) - n) > 1 or len(joined) > n * (n - 2)):
            return self._damaged(Kind.PUZZLE, line)
        is_number = re.fullmatch(rf"\d{{1,{n // 2}}}\.*", joined) and _field_count(line) <= n
        return self._damaged(Kind.CAPTION if is_number else Kind.ROW, line)

    def _damaged(self, kind: Kind, line: str) -> Entry:
        text, wanted = "".join(tokens_of(line)), self._size ** (2 if kind is Kind.PUZZLE else 1)
        why = self._alphabet.fault_in(text, wanted)
        are_cells = NO_DIGIT not in self._alphabet.parse(text)
        if are_cells and _field_count(line) == wanted + 1:
            why = f"{wanted + 1} fields, not {wanted}; remove any column of labels"
        elif are_cells and len(text) == wanted:
            why = "the cells are broken into uneven groups"
        return Entry(kind, text=text, why=why)


def _is_link(text: str) -> bool:
    return bool(_LINK.search(text)) and len(text.split()) <= 3


def _field_count(line: str) -> int:
    return 1 + max(map(line.count, DELIMITERS))
