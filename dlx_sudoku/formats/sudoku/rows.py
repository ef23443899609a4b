"""The second rule: as many cells as a row has, without borders and separators, are a row."""

import re

from dlx_sudoku.formats.sudoku.columns import fields_of
from dlx_sudoku.formats.sudoku.kinds import BORDER, EMPTY, TITLE, Kind, Line
from dlx_sudoku.layout import LETTERS, NO_DIGIT, SMALLEST, SYMBOLS, Layout, alphabet_of

_DECORATION = re.compile(r"""[\s,;|!:+=\[\](){}"'\u2500-\u257f]+""")
_PROGRAM_TEXT = re.compile(r"^[^=,]{1,60}=\s*(?=[\[{])|^[\w .=]{0,60}array\(|, dtype=.*")
_FLOAT = re.compile(r"(?<![\w.])(\d\d?\.0{1,20}|\d(\.\d{0,20})?[eE]\+0[01])(?![\w.])")
_GROUP_OF_CELLS = re.compile(r"\.|\W\w{3}")
_NAME_LABEL = re.compile(r"\s*(r(?:ow)? ?\d+|[a-z])[\s,;|:]", re.IGNORECASE)
_NUMBER_LABEL = re.compile(r"\s*\d+[\s,;|:]")
_DELIMITERS = ",;\t"


def without_code(line: str) -> str:
    """A line without the `board = ` of a program, and with 5 for 5.00 or 5e+00."""
    line = _PROGRAM_TEXT.sub("", line)
    if _GROUP_OF_CELLS.search(_FLOAT.sub("", line)):
        return line  # beside other groups, "5.0" is three cells
    return _FLOAT.sub(lambda number: f"{float(number[0]):g}", line)


def tokens_of(line: str) -> list[str]:
    """What stands between borders and separators, up to any comment."""
    return list(filter(None, _DECORATION.split(line.partition("#")[0])))


def field_count(line: str) -> int:
    """How many fields a line has, if it comes from a spreadsheet."""
    return 1 + max(map(line.count, _DELIMITERS))


class RowReader:
    """Reads lines that hold a row, or a whole puzzle in separate cells, and nothing else.

    Attributes:
        blanks: The blanks that the file is seen to use, with "" for an empty field. A line of
            nothing but "-" may be a row if that is one of them, and is otherwise a border.
    """

    def __init__(self, layout: Layout) -> None:
        self._size, self._alphabet = layout.size, alphabet_of(layout)
        self._kinds = {layout.size: Kind.ROW, layout.area: Kind.PUZZLE}
        self._values = dict(self._alphabet.digits)
        if layout.symbols == SYMBOLS[: layout.size]:  # in fields of their own, numbers will do
            tails = "", "."  # NumPy prints 5.0 as "5."
            self._values |= {f"{k}{tail}": k for k in range(layout.size + 1) for tail in tails}
        self.blanks: set[str] = set()
        self._below_header = self._numbered = self._named = False  # the rows' labels

    def read(self, line: str, tokens: list[str]) -> Line | None:
        """Return None for a line that this rule does not cover."""
        joined = "".join(tokens)
        if not any(map(str.isalnum, joined)) and set(joined) not in ({"."}, {"\u00b7"}):
            return self._border(line, joined)
        if self._numbers_the_columns(tokens):
            self._below_header = line.startswith(("  ", *_DELIMITERS))  # with room for labels
            by_pandas = tokens[0] == "0" and self._size > SMALLEST and field_count(line) > 1
            if by_pandas or self._numbered or self._named or len(tokens) > self._size:
                return TITLE
            return self._cells(line, tokens) or TITLE  # it may be a first row: blocks.py decides
        if (self._below_header or self._numbered) and (label := _NUMBER_LABEL.match(line)):
            found = self._after(label)
            self._below_header, self._numbered = False, self._numbered or bool(found)
            if self._numbered:
                why = "the cells after the number are too few, too many, or not all symbols"
                return found or Line(Kind.BAD_ROW, text=joined, why=why)
        self._below_header = False
        if (label := _NAME_LABEL.match(line)) and label[1] not in self._values:
            found = self._after(label)
            if not found and self._named and len(cells := joined[len(label[1]) :]) == self._size:
                return Line(
                    Kind.BAD_ROW, text=cells, why=self._alphabet.fault_in(cells, self._size)
                )
            self._named = bool(found)
            return found
        self._named = False
        return self._cells(line, tokens)

    def _numbers_the_columns(self, tokens: list[str]) -> bool:
        if len(tokens) == self._size <= 9 and "".join(tokens).upper() == LETTERS[: self._size]:
            return tokens[0] not in self._values
        if len(tokens) not in self._kinds or tokens[0] not in ("0", "1"):
            return False
        return tokens == [str(int(tokens[0]) + k) for k in range(len(tokens))]

    def _after(self, label: re.Match[str]) -> Line | None:
        rest = label.string[label.end() :]
        return self._cells(rest, tokens_of(rest))

    def _border(self, line: str, joined: str) -> Line:
        blank, gap = joined[:1], BORDER if line.strip(' \t,;"') else EMPTY
        if blank not in self.blanks or joined.strip(blank) or "+" in line:
            return gap
        count = len(joined) or field_count(line)
        kind = self._kinds.get(count)
        return Line(kind, bytes(count), "." * count, unsure=True) if kind else gap

    def _cells(self, line: str, tokens: list[str]) -> Line | None:
        joined = "".join(tokens)
        if len(tokens) not in self._kinds and all(map(self._values.get, tokens)):
            tokens = self._with_empty_fields(line, tokens)
        if len(tokens) in self._kinds and all(map(self._values.__contains__, tokens)):
            cells = bytes(map(self._values.__getitem__, tokens))
        elif len(set(map(len, tokens))) == 1 or len(joined) == self._size <= 9:
            # Uneven groups could be a short line with a number after it.
            cells = self._alphabet.parse(joined)
        else:
            return None
        if len(cells) not in self._kinds or NO_DIGIT in cells:
            return None
        text = joined if len(joined) == len(cells) else self._alphabet.show(cells)
        return Line(self._kinds[len(cells)], cells, text)

    def _with_empty_fields(self, line: str, tokens: list[str]) -> list[str]:
        """Where no blank is marked, the blanks may be empty fields."""
        for delimiter in _DELIMITERS:
            fields = fields_of(line, delimiter) if line.count(delimiter) >= self._size - 1 else []
            if len(fields) in self._kinds and list(filter(None, fields)) == tokens:
                self.blanks.add("")
                return [field or "." for field in fields]
        return tokens
