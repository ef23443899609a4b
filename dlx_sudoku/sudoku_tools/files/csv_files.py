"""CSV: a table in which one column holds whole puzzles."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku_tools.files.beside import cut_rules
from dlx_sudoku.sudoku_tools.files.cursor import LONGEST_LINE, Cursor, Scan
from dlx_sudoku.sudoku_tools.files.entry import HEADINGS, TITLE, Entry, Kind, damaged
from dlx_sudoku.sudoku_tools.files.json_trees import tree_in
from dlx_sudoku.sudoku_tools.files.one_line import SEVERAL
from dlx_sudoku.sudoku_tools.files.rows import tokens_of
from dlx_sudoku.sudoku_tools.files.rule_shapes import names_rule, rule_by_name, rule_by_shape
from dlx_sudoku.sudoku_tools.files.text import COMMENT, MISSING, SOLUTION_LABEL, Lines
from dlx_sudoku.sudoku_tools.files.trees import records_in, role_of

_MISSING = re.compile(rf"|{MISSING.pattern}|[a-z/0]+[!?]", re.IGNORECASE)


def delimiter_of(head: list[str], lines: Lines) -> str | None:
    """Return the delimiter of a table that starts with these lines, or None if it is no table."""
    for delimiter in filter(head[0].__contains__, ",;\t"):  # A table of rules may have no grids.
        names, row = (_next_row([line], delimiter) for line in head[:2])
        is_narrow = len(names) == len(row) < lines.layout.size
        if names[-1:] == ["layout"] or (is_narrow and any(map(names_rule, names))):
            return delimiter
    # A lone heading, unless it may be a title, makes a table of one column.
    if head[0].strip('" ').lower() in {*HEADINGS} - {"puzzles", "sudoku"}:
        rows = [lines.whole_puzzle(line) for line in head[1:21] if line and "," not in line]
        if any(entry and entry.cells for entry in rows):
            return ","
    long = [line for line in head if len(line) > lines.layout.area and not COMMENT.match(line)]
    for line in [] if any(map(SOLUTION_LABEL.match, long)) else long[:20]:
        for delimiter in filter(line.__contains__, ",;\t|: "):
            fields = _next_row([line], delimiter)
            entries = zip(fields, map(lines.whole_puzzle, fields), strict=True)
            grids = sum(e.text in (field, "".join(tokens_of(field))) for field, e in entries if e)
            # Titles have colons and spaces too, so those count only between two grids.
            if len(fields) > 1 and grids > (delimiter in ": "):
                return delimiter
    return None


class Sheet:
    """Reads the rows of a table. A header proposes the puzzles' column, and a puzzle settles it."""

    def __init__(self, cursor: Cursor, lines: Lines, delimiter: str) -> None:
        self._cursor, self._lines, self._delimiter = cursor, lines, delimiter
        self._take_header([])

    def scans(self) -> list[Scan]:
        """Return the core's scans for plain rows, once only the puzzles' column matters."""
        is_ready = self._width and not self._names_rules
        return [partial(core.scan_column, self._delimiter, self._place)] if is_ready else []

    def entries(self, line: str) -> list[Entry]:
        """Read the row that starts with this line. Return nothing if it is no row of the table."""
        fields = [] if COMMENT.match(line) else _next_row(self._continued(line), self._delimiter)
        is_header = self._may_be_header(names := [field.lower() for field in fields])
        if not any(fields) or (len(fields) < 2 and len(self._names) != 1 and not is_header):
            return []
        keys = [
            "puzzle" if k == self._place else _field(self._names, k) for k in range(len(fields))
        ]
        record = tuple(zip(keys, map(tree_in, fields), strict=True))
        if any(
            key == "layout" and tree[:1] == "{" for key, tree in record if isinstance(tree, str)
        ):
            return [damaged("the layout is not valid JSON")]
        found = {
            k: entry
            for k, field in enumerate(fields)
            if not isinstance(record[k][1], tuple)
            if (entry := self._lines.whole_puzzle(field)) and entry.kind is Kind.PUZZLE
            if role_of(keys[k]) != "label" or (entry.cells and "solution" not in self._names)
        }
        if is_header and not found:
            self._take_header(names)
            return [TITLE]
        if any(self._is_rule(key, tree) for key, tree in record):
            return records_in([record], self._lines)
        pairs = zip(keys, fields, strict=True)
        telling = (field for key, field in pairs if role_of(key) not in ("label", "play"))
        rules, _ = cut_rules(self._delimiter.join(telling), self._lines.layout)
        if any(entry.kind is Kind.RULES or len(found) > 1 for entry in rules):
            return []  # The reader of text joins a notation to a grid, or a rule's unquoted parts.
        is_too_wide = 0 < (self._width or len(self._names)) < len(fields)
        if is_too_wide and sum(map(self._lines.runs.has_blanks, found.values())) > 1:
            return [SEVERAL]  # A lost line end has joined two rows.
        if found and not self._width:
            puzzles = [e for e in found.values() if not e.is_finished] or set(found.values())
            has_blanks = self._lines.runs.has_blanks
            if not self._is_named and sum(bool(e.cells) or has_blanks(e) for e in puzzles) > 1:
                return [SEVERAL]
            self._choose_column(fields, found)
        return [found[self._place]] if self._place in found else self._lacking(fields, found)

    def _may_be_header(self, names: list[str]) -> bool:
        is_first = not (self._names or self._width)
        if names == self._names or not {"solution", *HEADINGS}.isdisjoint(names):
            return is_first or len(names) > 1 or len(self._names) == 1
        has_numbers = any(map(str.isdecimal, names))
        return is_first and len(names) > 1 and any(map(names_rule, names)) and not has_numbers

    def _is_rule(self, key: str, tree: Any) -> bool:
        """Whether a field is a rule, or an object that may hold some."""
        n = self._lines.layout.size
        if role_of(key) in ("solution", "play"):
            return False
        by_name = key != "puzzle" and rule_by_name(key, tree, n)
        return bool(by_name or isinstance(tree, tuple) or rule_by_shape(tree, n))

    def _continued(self, line: str) -> Iterator[str]:
        """Yield the lines of a row. A quote that was never closed must not swallow a puzzle."""
        find, cursor = self._lines.whole_puzzle, self._cursor
        yield line
        while cursor.peek() and not find(line.rpartition('"')[2] + cursor.peek().partition('"')[0]):
            yield (line := cursor.next_line())

    def _take_header(self, names: list[str]) -> None:
        named = [names.index(name) for name in HEADINGS if name in names]
        others = [
            k
            for k, name in enumerate(names)
            if name not in ("", "solution", "size") and not names_rule(name)
        ]
        is_lone = len(others) == 1 and role_of(names[others[0]]) != "label"
        self._place = named[0] if named else others[0] if is_lone else -1
        self._names, self._names_rules = names, any(map(names_rule, names))
        self._is_named, self._width = self._place >= 0, 0  # Only a settled table has a width.

    def _choose_column(self, fields: list[str], found: dict[int, Entry]) -> None:
        """Keep the proposed column, unless it holds a name, or the solution to another column."""
        ranks = {k: (0 in e.cells, bool(e.text), bool(e.why)) for k, e in found.items()}
        best = max(ranks, key=ranks.__getitem__)  # A puzzle is best, and then a damaged one.
        if self._place in found:
            is_wrong = found[self._place].is_finished and 0 in found[best].cells
        else:
            is_wrong = self._place < 0 or not _MISSING.fullmatch(_field(fields, self._place))
        if is_wrong:
            self._place, self._is_named = best, False
        # A finished grid may be the solution of a puzzle that is missing from this row.
        is_sure = self._is_named or not any(map(_MISSING.fullmatch, fields[:-1]))
        if (cells := found.get(self._place, TITLE).cells) and (is_sure or 0 in cells):
            self._width = len(fields)

    def _lacking(self, fields: list[str], found: dict[int, Entry]) -> list[Entry]:
        """Say why a row has no puzzle in the puzzles' column, unless the row is a title."""
        field = _field(fields, self._place)
        fits = self._place >= 0 and self._width in (0, len(fields))
        if _MISSING.fullmatch(field):
            is_row = self._is_named or (fits and len(fields) - fields.count("") > 1)
        else:
            has_data = found or any(re.fullmatch(r"[\d.]+", field) for field in fields)
            is_expected = self._is_named and (self._width or len(fields) == 1)
            is_row = fits and bool(has_data or is_expected)
        words = [entry for entry in found.values() if not entry.text]  # such as "no solution"
        held = repr(field[:40]) if field else "nothing"
        fault = words[0] if words else damaged(f"the puzzle's column holds {held}")
        return [fault] if is_row else []


def _field(fields: list[str], place: int) -> str:
    return fields[place] if 0 <= place < len(fields) else ""


def _next_row(lines: Iterable[str], delimiter: str) -> list[str]:
    """Return the fields of the first row, stripped, or none if one of them is too long."""
    limit = csv.field_size_limit(LONGEST_LINE)  # The limit is global, so it is put back.
    try:
        row = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])
        return list(map(str.strip, row))
    except csv.Error:
        return []
    finally:
        csv.field_size_limit(limit)
