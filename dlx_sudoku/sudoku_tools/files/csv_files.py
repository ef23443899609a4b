"""CSV: a table in which one column holds whole puzzles."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku_model.notations.remarks import REMARK_NAMES
from dlx_sudoku.sudoku_tools.files.beside import cut_rules
from dlx_sudoku.sudoku_tools.files.cursor import LONGEST_LINE, Cursor, Scan
from dlx_sudoku.sudoku_tools.files.entry import HEADINGS, SEVERAL, TITLE, Entry, damaged
from dlx_sudoku.sudoku_tools.files.json_trees import tree_in
from dlx_sudoku.sudoku_tools.files.rows import tokens_of
from dlx_sudoku.sudoku_tools.files.text import COMMENT, MISSING, SOLUTION_LABEL, Lines
from dlx_sudoku.sudoku_tools.files.trees import records_in, roles_of

_KNOWN_COLUMNS = {*HEADINGS, "solution", "layout", "cages"}


def sheet_of(cursor: Cursor, head: list[str], lines: Lines) -> "Sheet | None":
    """Return the reader of a table that starts with these lines, or None if they are no table."""
    head = [line for line in head if line and not COMMENT.match(line)][:40] or [""]
    is_one_column = head[0].strip('" ').lower() in {*HEADINGS} - {"puzzles", "sudoku"}
    for delimiter in "" if any(map(SOLUTION_LABEL.match, head)) else ",;\t|: ":
        rows = [_next_row([line], delimiter) for line in head if is_one_column or delimiter in line]
        # Titles have colons and spaces too, so those count only between two grids.
        sample = [row for row in rows if len(_grids_in(row, lines)) > (delimiter in ": ")]
        # Records with their own layout, or with only cages, may show no grid of the file's size.
        names = {name.lower() for row in rows for name in row if delimiter in ",;\t"}
        if sample or names & {"layout", "cages"}:
            return Sheet(cursor, lines, delimiter, sample)
    return None


def _grids_in(fields: list[str], lines: Lines) -> dict[int, Entry]:
    """Return the fields that are one grid and nothing else, by their column."""
    long = ((k, field) for k, field in enumerate(fields) if len(field) >= lines.layout.area)
    found = ((k, field, lines.whole_puzzle(field)) for k, field in long)
    return {k: e for k, f, e in found if e and e.cells and e.text in (f, "".join(tokens_of(f)))}


class Sheet:
    """Reads each row of a table as a record. `sample` has some of its first rows with grids."""

    def __init__(
        self, cursor: Cursor, lines: Lines, delimiter: str, sample: list[list[str]]
    ) -> None:
        self._cursor, self._lines, self._delimiter = cursor, lines, delimiter
        self._grids = [pair for row in sample for pair in _grids_in(row, lines).items()]
        self._has_rows = False
        self._take_header([""] * len(sample[0]) if sample else [])

    def scans(self) -> list[Scan]:
        """Return the core's scan for rows that are plain."""
        roles = roles_of(self._keys, self._lines) if self._has_rows else []
        return [partial(core.scan_rows, self._delimiter, roles)] if roles else []

    def entries(self, line: str) -> list[Entry]:
        """Read the row that starts with this line. Return nothing if it is no row of the table."""
        fields = [] if COMMENT.match(line) else _next_row(self._continued(line), self._delimiter)
        if self._is_header(names := [field.lower() for field in fields]):
            if names != self._names:
                self._take_header(names)
            return [TITLE]
        width = len(self._keys)
        if not any(fields) or any(fields[width:]) or len(fields) < min(width, 2):
            return []
        if not any(self._names) and cut_rules(line, self._lines.layout)[0]:
            return []  # The reader of text joins the parts of a rule that has no quotes.
        values = list(map(tree_in, fields))
        field = "".join(fields[self._place : self._place + 1])
        if self._place < 0 or self._lines.whole_puzzle(field) or values != fields:
            entries = records_in([tuple(zip(self._keys, values, strict=False))], self._lines)
            self._has_rows = self._has_rows or bool(entries)
            return [SEVERAL] if entries[1:] else entries
        if width > 1 and not any(fields[1:]) and re.match(r"[^\W\d]{2}[a-z]", fields[0]):
            return []  # A spreadsheet pads a title with empty fields.
        words = (e for e in map(self._lines.whole_puzzle, fields) if e and e.why and not e.text)
        held = repr(field[:40]) if field else "nothing"
        return [next(words, damaged(f"the puzzle's column holds {held}"))]  # such as "no solution"

    def _is_header(self, names: list[str]) -> bool:
        is_first = not self._has_rows and not any(self._names) and len(names) > 1
        if names != self._names and _KNOWN_COLUMNS.isdisjoint(names) and not is_first:
            return False
        words = list(filter(None, names))
        is_data = any(
            w.isdigit() or MISSING.fullmatch(w) or self._lines.whole_puzzle(w) for w in words
        )
        return bool(words) and len(names) >= min(2, len(self._names)) and not is_data

    def _take_header(self, names: list[str]) -> None:
        """Choose the puzzles' column. A heading may also stand above an id, or the solution."""
        headed = [names.index(name) for name in HEADINGS if name in names]
        remarks = {k for k, name in enumerate(names) if REMARK_NAMES.fullmatch(name)}
        grids = [(k, grid) for k, grid in self._grids if not self._has_rows and k not in remarks]
        blanks = {k for k, grid in grids if 0 in grid.cells}
        columns = [k for k in headed if k in blanks][:1] or blanks or headed[:1] or dict(grids)
        self._place = min(columns) if len(columns) == 1 else -1
        self._names, self._keys = names, ["id" if name == "puzzle" else name for name in names]
        if 0 <= self._place < len(names) and names[self._place] != "solution":
            self._keys[self._place] = "puzzle"

    def _continued(self, line: str) -> Iterator[str]:
        """Yield the lines of a row. A quote that was never closed must not swallow a puzzle."""
        find, cursor = self._lines.runs.find, self._cursor
        yield line
        while cursor.peek() and not find(line.rpartition('"')[2] + cursor.peek().partition('"')[0]):
            yield (line := cursor.next_line())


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
