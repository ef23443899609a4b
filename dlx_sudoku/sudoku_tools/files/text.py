"""What a line of plain text is.

A line may hold a whole puzzle or a row of one (`grids.py`), or rules (`fields.py`). A line that is
mostly cells but is none of those is damaged. Other words are a known remark, or else unread.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of
from dlx_sudoku.sudoku_model.layout.symbols import LETTERS, NO_DIGIT
from dlx_sudoku.sudoku_model.notations.record import STAMP, is_remark
from dlx_sudoku.sudoku_tools.files import entry as entries
from dlx_sudoku.sudoku_tools.files import grids
from dlx_sudoku.sudoku_tools.files.entry import INVALID, NO_SOLUTION, TITLE, Entry, Kind, damaged
from dlx_sudoku.sudoku_tools.files.fields import cut_rules, words_beside
from dlx_sudoku.sudoku_tools.files.grids import DELIMITERS, find_run, read_cells, tokens_of

# The puzzle of an .sdk file is followed by these sections.
LATER_SECTIONS = "[state]", "[pencilmarks]", "[colours]", "[colors]", "[solution]"
UNKNOWN_LINK = damaged("this link is of no kind that dlx-sudoku can read")

_ERROR_VALUE = r"#(?:N/A|[A-Z/0]+[!?])"  # A spreadsheet writes these.
COMMENT = re.compile(rf"[ \t]*(//|(?!#N/A|{_ERROR_VALUE}([,;\t]|$)|#\d+[,;:\s])#)")
SOLUTION_LABEL = re.compile(r"solution\W{1,4}(?=[^\W_]{16})", re.IGNORECASE)
_WORD = re.compile(rf"{INVALID}|{NO_SOLUTION}|puzzle (is not possible|has no solution)\.", re.I)
# Programs and spreadsheets write these in place of a value.
MISSING = re.compile(rf'""|null|nan|none|<?n/?a>?|({_ERROR_VALUE}[,;\t]?){{1,3}}', re.IGNORECASE)
_PROGRAM_TEXT = re.compile(r"^[^=,]{1,60}=\s*(?=[\[{])|^[\w .=]{0,60}array\(|, dtype=.*")
_ROW_LABEL = re.compile(r"\s*(?:(r(?:ow)? ?\d+|[a-z])|\d+)[\s,;|:]", re.IGNORECASE)
# A caption is a word and a number, as "Grid 01" is, or a number in a rule, as "--- 12 ---" is.
_CAPTION = re.compile(r"\W*(?P<word>[^\W\d]*)\W{0,3}\d+(\W\d+){0,2}(?P<rule> [-=*_~]{2,})?\W?")
_LINK = re.compile(r"https?://|www\.|\w\.[a-z]{2,4}/", re.IGNORECASE)
_SETTING = re.compile(r"""\W*([a-zA-Z][a-zA-Z_ -]{0,30}?)["']?\s*[:=]\s*["']?(\S.*?)["']?,?""")


def whole_puzzle(text: str, layout: Layout) -> Entry | None:
    """Return what a field or a value holds: a puzzle, rules, or a word in its place."""

    def read(text: str) -> Entry | None:
        if _WORD.fullmatch(text):
            word = INVALID if text.lower() == INVALID else NO_SOLUTION
            return damaged(f"the record here is '{text}'", word=word)
        run = find_run(text, layout) or _link(text)
        spaced = len(text) > layout.area and not (run and run.cells) and read_cells(text, layout)
        return spaced if spaced and spaced.kind is Kind.PUZZLE else run

    return _with_rules(text, read, layout)


def _with_rules(text: str, read: Callable[[str], Entry | None], base: Layout) -> Entry | None:
    """Return what a text holds, with any rules in it. `read` reads a text that has none."""
    rules, rest = cut_rules(text, base)
    entry = read(rest)
    whole = rules[0] if rules and rules[0].kind is Kind.PUZZLE else None
    if whole and (whole.why or not entry or 0 not in entry.cells):
        entry, rules = whole, rules[1:]
    elif not (entry and entry.kind is Kind.PUZZLE):
        if rules and entry and entry.cells:
            return Entry(Kind.ROW, why="there is a rule beside the cells")
        return entries.merged(rules) if rules else entry
    # A puzzle whose cells are separated takes up its whole line. HoDoKu puts "+" among the cells.
    rest = rest.replace("+", "")
    if rest != entry.text and (entry is whole or entry.text in rest):
        rules += words_beside(rest.replace(entry.text, " ", 1), base)
    return entries.unsolved(entries.with_rules(entry, rules, base), base)


class Lines:
    """Says what each line of one file is. The file's first lines, `head`, show it the blanks."""

    def __init__(self, layout: Layout, head: Sequence[str] = ()) -> None:
        self._layout, self._head = layout, head
        self._size, self._alphabet = layout.size, alphabet_of(layout)
        self._section = ""  # This is the heading of the present section of an .sdk file.
        self._may_be_numbered = self._labeled = False  # Under a header, rows may have numbers.

    @property
    def is_idle(self) -> bool:
        """Whether no earlier line has a bearing on the next."""
        return self._section not in LATER_SECTIONS and not self._may_be_numbered

    @cached_property
    def _blanks(self) -> str:
        """The characters of the first rows that have a clue, with "," for an empty field."""
        rows = (read_cells(line, self._layout) for line in self._head if re.search(r"[^\W_]", line))
        return "".join(row.text for row in rows if row) or "-_*"

    def read(self, line: str) -> Entry:
        """Say what the next line is."""
        line, text = line.rstrip("\n"), line.strip().lower()
        if text == "[puzzle]" or (self._section and re.match(r"\[[a-z]", text)):
            self._section = text
        if self._section in LATER_SECTIONS or text == "[puzzle]":
            return TITLE
        if COMMENT.match(line):  # A "#" in place of a puzzle's first cell starts no comment.
            word = re.split(r"[\s,;:]", line.lstrip())[0]
            run = len(word) == self._layout.area and find_run(word, self._layout)
            return run or self._words(line, is_comment=True)
        if MISSING.fullmatch(text):
            return damaged(f"the puzzle is missing: the line is {line.strip()}")
        entry = _with_rules(line, self._without_rules, self._layout) or self._words(line)
        comment = line.partition("#")[2]
        if comment and entry.cells and not (entry.marks or entry.unread or entry.text in comment):
            return entry._replace(unread=self._words(comment, is_comment=True).unread)
        return entry

    def _words(self, line: str, is_comment: bool = False) -> Entry:
        """Say what a line is that has no cells: a known remark, a link, or unread."""
        setting, link = _SETTING.fullmatch(text := line.strip(' \t,;#/"')[:200]), _link(text)
        is_title = _CAPTION.fullmatch(text) or not words_beside(text, self._layout)
        if is_title or (setting and is_remark(*setting.groups())) or (link and is_comment):
            return TITLE
        name, value = setting.groups() if setting and not is_comment else ("", text)
        return link or entries.unread(value, name)

    def _without_rules(self, line: str) -> Entry | None:
        """Say what a line is that holds no rule and is no comment, or return None for words."""
        run, label = find_run(line, self._layout), SOLUTION_LABEL.search(line)
        if run and label and run.text and line.startswith(run.text, label.end()):
            return run if run.marks or grids.has_blanks(run, self._layout) else TITLE
        if run and run.cells:
            return run
        line = re.sub(_ERROR_VALUE, "?", _PROGRAM_TEXT.sub("", line))
        if line.lstrip().startswith("#"):  # "#12" is a puzzle's number, or a group of marks.
            return grids.read_marks(line, self._layout) or run
        return self._row(line, tokens := tokens_of(line)) or run or self._remainder(line, tokens)

    def _row(self, line: str, tokens: list[str]) -> Entry | None:
        """Read a row, a border, or the header and labels that may frame the rows."""
        n, joined = self._size, "".join(tokens)
        if not any(map(str.isalnum, joined)) and set(joined) not in ({"."}, {"\u00b7"}):
            # A line of only "-", or only commas, may be an empty row if other rows have that blank.
            blank, count = joined[:1] or ",", len(joined) or _field_count(line)
            kind = {n: Kind.ROW, n * n: Kind.PUZZLE}.get(count)
            if kind and not joined.strip(blank) and "+" not in line and blank in self._blanks:
                return Entry(kind, bytes(count))
            return Entry(Kind.BORDER if line.strip(' \t,;"') else Kind.EMPTY)
        first = int(tokens[0]) if tokens[0] in ("0", "1") and len(tokens) in (n, n * n) else -1
        is_numbers = first >= 0 and tokens == [str(first + k) for k in range(len(tokens))]
        if is_numbers or (n <= 9 and [*map(str.upper, tokens)] == [*LETTERS[:n]]):
            self._may_be_numbered = line.startswith(("  ", *DELIMITERS))  # Row numbers fit below.
            by_pandas = first == 0 and n > 4 and _field_count(line) > 1
            is_title = by_pandas or self._labeled or len(tokens) > n  # Otherwise `Blocks` decides.
            return (not is_title and read_cells(line, self._layout)) or TITLE
        label = _ROW_LABEL.match(line)  # It is a letter or, under a header, a number.
        if label and (label[1] not in self._alphabet.digits if label[1] else self._may_be_numbered):
            row = read_cells(rest := line[label.end() :], self._layout)
            self._labeled = bool(row or (self._labeled and not label[1]))
            self._may_be_numbered = self._labeled and not label[1]
            if self._labeled:
                return row or self._damaged(Kind.ROW, rest)
        return read_cells(line, self._layout)

    def _remainder(self, line: str, tokens: list[str]) -> Entry | None:
        """Tell damage from words, in a line that is neither a puzzle nor a row."""
        n, joined, text = self._size, "".join(tokens), line.strip(' \t,;"')
        if _WORD.fullmatch(last := re.split(r'[,;\t"]', text.rstrip('"}')[-40:])[-1]):
            return whole_puzzle(last, self._layout)
        if len(tokens) >= n and all(re.fullmatch(r"[^\W\d]+\d\w*", token) for token in tokens):
            return TITLE  # These are the names of columns.
        if (rest := STAMP.sub(" ", line)) != line and len(re.findall(r"[\d.]", rest)) <= 2 * n:
            return self._damaged(Kind.CAPTION, line) if self._words(text) is TITLE else None
        if len(joined) == n and re.fullmatch(r"(?=.*(.)\1)([a-z]+|[A-Z]+)", joined):
            return self._damaged(Kind.ROW, line)  # This may be a row of a map of regions.
        cells = [self._alphabet.digits[token] for token in tokens if token in self._alphabet.digits]
        if not grids.is_mostly_cells(joined, self._layout):
            if max(n - 2, 3) <= len(cells) < n and len(tokens) <= n + 2:
                return self._damaged(Kind.ROW, line)  # One or two cells are words, such as NULL.
            is_row_of_fields = _field_count(line) == n and any(cells)
            return self._damaged(Kind.CAPTION, line) if is_row_of_fields else None
        caption = _CAPTION.fullmatch(text[:99])
        if caption and (caption["rule"] or NO_DIGIT in self._alphabet.parse(caption["word"])):
            return self._damaged(Kind.CAPTION, line)
        if len(joined) > 2 * n and (abs(len(tokens) - n) > 1 or len(joined) > n * (n - 2)):
            return self._damaged(Kind.PUZZLE, line)
        is_number = re.fullmatch(rf"\d{{1,{n // 2}}}\.?", joined) and _field_count(line) <= n
        return self._damaged(Kind.CAPTION if is_number else Kind.ROW, line)

    def _damaged(self, kind: Kind, line: str) -> Entry:
        text, wanted = "".join(tokens_of(line)), self._size ** (2 if kind is Kind.PUZZLE else 1)
        fits = len(text) == wanted and NO_DIGIT not in self._alphabet.parse(text)
        why = "the cells are in uneven groups, or beside a column of labels"
        return Entry(kind, text=text, why=why if fits else self._alphabet.fault_in(text, wanted))


def _link(text: str) -> Entry | None:
    return UNKNOWN_LINK if _LINK.search(text) and len(text.split()) <= 3 else None


def _field_count(line: str) -> int:
    return 1 + max(map(line.count, DELIMITERS))
