"""Files that have a record on each line: CSV with a column of whole puzzles, and JSON Lines.

A reader's `entries` reads a line, and returns nothing if that is other text. The core can read the
lines that follow by the reader's `delimiter` and `roles`, unless it has no roles.
"""

import csv
import re
from collections.abc import Iterable, Iterator

from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_model.notations.record import REMARK_NAMES
from dlx_sudoku.sudoku_tools.files.cursor import LONGEST_LINE, Cursor
from dlx_sudoku.sudoku_tools.files.entry import SEVERAL, TITLE, Entry, damaged
from dlx_sudoku.sudoku_tools.files.fields import HEADINGS, cut_rules
from dlx_sudoku.sudoku_tools.files.grids import find_run, tokens_of
from dlx_sudoku.sudoku_tools.files.parsers import parse_json, record_on, tree_in
from dlx_sudoku.sudoku_tools.files.text import COMMENT, MISSING, SOLUTION_LABEL, whole_puzzle
from dlx_sudoku.sudoku_tools.files.trees import Walk

_KNOWN_COLUMNS = {*HEADINGS, "solution", "layout", "cages"}


class JsonLines:
    """Reads a JSON value from each line."""

    def __init__(self, walk: Walk) -> None:
        self._walk, self.delimiter, self.roles = walk, "{", list[str]()

    def entries(self, line: str) -> list[Entry]:
        """Return the puzzles on a line."""
        if trees := record_on(line.lstrip()):
            keys = [key for key, _ in trees[0]] if isinstance(trees[0], tuple) else []
            self.roles = self._walk.roles(keys)
            return self._walk.records(trees) or [TITLE]
        try:
            parse_json(line if re.match(r'\{\s*"|\[[\["]', line) else "")
        except ValueError as error:
            return [damaged(f"the line is not valid JSON: {str(error).replace('line 1 ', '')}")]
        return []


def sheet_of(cursor: Cursor, head: list[str], walk: Walk) -> "Sheet | None":
    """Return the reader of a table that starts with these lines, or None if they are no table."""
    head = [line for line in head if line and not COMMENT.match(line)][:40] or [""]
    is_one_column = head[0].strip('" ').lower() in {*HEADINGS} - {"puzzles", "sudoku"}
    for delimiter in "" if any(map(SOLUTION_LABEL.match, head)) else ",;\t|: ":
        rows = [_next_row([line], delimiter) for line in head if is_one_column or delimiter in line]
        # Titles have colons and spaces too, so those count only between two grids.
        sample = [row for row in rows if len(_grids_in(row, walk.layout)) > (delimiter in ": ")]
        # Records with their own layout, or with only cages, may show no grid of the file's size.
        names = {name.lower() for row in rows for name in row if delimiter in ",;\t"}
        if sample or names & {"layout", "cages"}:
            return Sheet(cursor, walk, delimiter, sample)
    return None


def _grids_in(fields: list[str], layout: Layout) -> dict[int, Entry]:
    """Return the fields that are one grid and nothing else, by their column."""
    found = ((k, f, whole_puzzle(f, layout)) for k, f in enumerate(fields) if len(f) >= layout.area)
    return {k: e for k, f, e in found if e and e.cells and e.text in (f, "".join(tokens_of(f)))}


class Sheet:
    """Reads each row of a table as a record. `sample` has some of its first rows with grids."""

    def __init__(self, cursor: Cursor, walk: Walk, delimiter: str, sample: list[list[str]]) -> None:
        self._cursor, self._walk, self._layout = cursor, walk, walk.layout
        self._grids = [pair for row in sample for pair in _grids_in(row, walk.layout).items()]
        self.delimiter, self.roles, self._has_rows = delimiter, list[str](), False
        self._take_header([""] * len(sample[0]) if sample else [])

    def entries(self, line: str) -> list[Entry]:
        """Read the row that starts with this line."""
        fields = [] if COMMENT.match(line) else _next_row(self._continued(line), self.delimiter)
        if self._is_header(names := [field.lower() for field in fields]):
            if names != self._names:
                self._take_header(names)
            return [TITLE]
        width = len(self._keys)
        if not any(fields) or any(fields[width:]) or len(fields) < min(width, 2):
            return []
        if not any(self._names) and cut_rules(line, self._layout)[0]:
            return []  # The reader of text joins the parts of a rule that has no quotes.
        values, field = list(map(tree_in, fields)), "".join(fields[self._place : self._place + 1])
        if self._place < 0 or whole_puzzle(field, self._layout) or values != fields:
            if entries := self._walk.records([tuple(zip(self._keys, values, strict=False))]):
                self._has_rows, self.roles = True, self.roles or self._walk.roles(self._keys)
            return [SEVERAL] if entries[1:] else entries
        if width > 1 and not any(fields[1:]) and re.match(r"[^\W\d]{2}[a-z]", fields[0]):
            return []  # A spreadsheet pads a title with empty fields.
        # Another field may say why there is no puzzle, as "no solution" does.
        words = (e for f in fields if (e := whole_puzzle(f, self._layout)) and e.why and not e.text)
        held = repr(field[:40]) if field else "nothing"
        return [next(words, damaged(f"the puzzle's column holds {held}"))]

    def _is_header(self, names: list[str]) -> bool:
        is_first = not self._has_rows and not any(self._names) and len(names) > 1
        is_known = is_first or names == self._names or not _KNOWN_COLUMNS.isdisjoint(names)
        is_wide = any(names) and len(names) >= min(2, len(self._names))
        data = (w.isdigit() or MISSING.fullmatch(w) or whole_puzzle(w, self._layout) for w in names)
        return is_known and is_wide and not any(data)

    def _take_header(self, names: list[str]) -> None:
        """Choose the puzzles' column. A heading may also stand above an id, or the solution."""
        headed = [names.index(name) for name in HEADINGS if name in names]
        remarks = {k for k, name in enumerate(names) if REMARK_NAMES.fullmatch(name)}
        grids = [(k, grid) for k, grid in self._grids if not self._has_rows and k not in remarks]
        blanks = {k for k, grid in grids if 0 in grid.cells}
        columns = [k for k in headed if k in blanks][:1] or blanks or headed[:1] or dict(grids)
        self._place, self.roles = min(columns) if len(columns) == 1 else -1, []
        self._names, self._keys = names, ["id" if name == "puzzle" else name for name in names]
        if 0 <= self._place < len(names) and names[self._place] != "solution":
            self._keys[self._place] = "puzzle"

    def _continued(self, line: str) -> Iterator[str]:
        """Yield the lines of a row. A quote that was never closed must not swallow a puzzle."""
        yield line
        while more := self._cursor.peek():
            if find_run(line.rpartition('"')[2] + more.partition('"')[0], self._layout):
                return
            yield (line := self._cursor.next_line())


def _next_row(lines: Iterable[str], delimiter: str) -> list[str]:
    """Return the fields of the first row, stripped, or none if one of them is too long."""
    limit = csv.field_size_limit(LONGEST_LINE)  # The limit is global, so it is put back.
    try:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return [field.strip() for field in next(rows, [])]
    except csv.Error:
        return []
    finally:
        csv.field_size_limit(limit)
