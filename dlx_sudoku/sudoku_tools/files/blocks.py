"""Puts the rows of a file together into puzzles, so that a damaged one never shifts the others.

A *paragraph* is a run of rows with no gap (an empty line or a border) between them. A paragraph of
whole puzzles stands alone. Shorter ones, such as bands, are joined into a *block* while they fit
and the gaps between them are alike. A title ends a block.
"""

from collections import Counter
from collections.abc import Iterator

from dlx_sudoku.errors import counted
from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_model.layout.marks import marks_from
from dlx_sudoku.sudoku_tools.files.entry import Entry, Kind, damaged, unread
from dlx_sudoku.sudoku_tools.files.fields import regions_in
from dlx_sudoku.sudoku_tools.files.text import UNKNOWN_LINK

MOST_TITLES = 2  # This many lines above a block may look like rows, as a number and a header do.
END = Entry(Kind.TITLE)


class Blocks:
    """Takes the entries of a file one by one, and yields its puzzles, rules and unread text."""

    def __init__(self, layout: Layout) -> None:
        self._layout, n = layout, layout.size
        self._size, self._band = n, layout.box[0] if layout.box else n
        self._longest = 60 * n * (n + 1) * (self._band + 1)  # A cut here splits no puzzle.
        self._block: list[list[Entry]] = []  # These are the paragraphs of an unfinished puzzle.
        self._paragraph: list[Entry] = []
        self._gap: Counter[Kind] = Counter()  # This counts the gap lines since the last row.
        self._inner_gap: Counter[Kind] | None = None  # This is the gap within the block.
        self._started, self._last = False, END  # The last entry is kept if it is a caption.

    @property
    def is_idle(self) -> bool:
        """Whether no row is waiting for others."""
        return not (self._block or self._paragraph)

    def add(self, entry: Entry) -> Iterator[Entry]:
        """Take the next entry. Give `END` at the end of the file."""
        if entry is END and self.is_idle and self._last.text.rstrip(".").isdigit():
            self._paragraph, self._started = [self._last], True  # The last puzzle was cut short.
        if entry.kind not in (Kind.EMPTY, Kind.BORDER):
            self._last = entry if entry.kind is Kind.CAPTION and self.is_idle else END
        if entry.kind in (Kind.EMPTY, Kind.BORDER):
            self._gap[entry.kind] += 1
            if self._paragraph and not _may_be_titles(self._paragraph):
                yield from self._end_paragraph()
        elif entry.kind is Kind.ROW or (entry.kind is Kind.CAPTION and self._is_inside_a_puzzle()):
            if self._block and not self._paragraph:
                if self._inner_gap not in (None, self._gap):
                    yield from self._end_block()
                self._inner_gap = self._gap if self._block else None
            self._gap = Counter() if self._gap else self._gap
            self._paragraph.append(entry)
            if len(self._paragraph) == self._longest:  # This bounds the memory.
                yield from self._end_paragraph()
        else:
            yield from self._end_paragraph() if self._paragraph else ()
            yield from self._end_block() if self._block else ()
            # Above the first puzzle, a link only credits the source.
            is_credit = entry.why == UNKNOWN_LINK.why and not self._started
            if entry.kind not in (Kind.TITLE, Kind.CAPTION) and not is_credit:
                self._started |= entry.kind is not Kind.UNREAD
                yield entry

    def _is_inside_a_puzzle(self) -> bool:
        rows = self._paragraph
        rows = self._trimmed(rows) if len(rows) < 2 * self._size else rows
        return bool(self._block) or (len(rows) % self._size != 0 and not _may_be_titles(rows))

    def _end_paragraph(self) -> Iterator[Entry]:
        rows, n, self._paragraph = self._trimmed(self._paragraph), self._size, []
        # The paragraph joins the block, unless the block has all its bands already, or is nearer to
        # a whole puzzle without it.
        held = sum(map(len, self._block))
        has_bands = len(rows) == self._band and len(self._block) * self._band >= n
        if has_bands or len(rows) >= n or held + len(rows) - n > n - held:
            yield from self._end_block()
        self._block.append(rows)
        if sum(map(len, self._block)) >= n:
            yield from self._end_block()

    def _end_block(self) -> Iterator[Entry]:
        rows, n = self._without_titles([row for rows in self._block for row in rows]), self._size
        self._block, self._inner_gap = [], None
        if len(rows) % n == 0 or all(row.why and row.text.isalpha() for row in rows):
            found = [self._puzzle(rows[start : start + n]) for start in range(0, len(rows), n)]
        elif len(rows) < n - 1 and not any(row.cells for row in rows):
            # Above the first puzzle, a short number is a heading, such as how many puzzles follow.
            is_short = all(len(row.text) < n - 1 and ".." not in row.text for row in rows)
            rows = [] if is_short and not self._started and _may_be_titles(rows) else rows
            found = [damaged(f"{r.text!r} is only part of a puzzle", lines=r.lines) for r in rows]
        else:
            first, last, puzzles = rows[0].lines[0], rows[-1].lines[0], round(len(rows) / n) or 1
            why = f"lines {first} to {last} are {counted(len(rows), 'row')}, but a puzzle has {n}"
            why += "; separate them with empty lines" * (puzzles > 1)
            found = [damaged(why, text="rows", lines=row.lines) for row in rows[::n][:puzzles]]
        self._started |= any(entry.kind is not Kind.UNREAD for entry in found)
        yield from found

    def _puzzle(self, rows: list[Entry]) -> Entry:
        text, lines = "".join(row.text for row in rows), rows[0].lines
        are_letters = text.isalpha() and all(row.why for row in rows)  # They may be a map of cages.
        if rules := regions_in(text, self._size) or (are_letters and unread(text)):
            return rules._replace(lines=lines)
        marked = next((row.lines for row in rows if row.marks), None)
        if bad := next((row for row in rows if row.why), None):
            return damaged(f"in this row, {bad.why}", text=bad.text, lines=bad.lines)
        if marked and any(0 in row.cells and not row.marks for row in rows):
            return damaged("this row has groups of digits, but others have blanks", lines=marked)
        marks = (row.marks or marks_from(self._layout, zip(row.cells)) for row in rows if marked)
        cells, comments = b"".join(r.cells for r in rows), sum((r.unread for r in rows), ())
        return Entry(Kind.PUZZLE, cells, marks=b"".join(marks), unread=comments, lines=lines)

    def _without_titles(self, rows: list[Entry]) -> list[Entry]:
        extra = len(rows) % self._size
        return rows[extra:] if len(rows) > self._size and _may_be_titles(rows[:extra]) else rows

    def _trimmed(self, rows: list[Entry]) -> list[Entry]:
        """Drop titles, and lines such as "---------" if one is at an edge of each grid or band."""
        # A row of column numbers is surely a title, but a damaged row may belong to the grid.
        rows = self._without_titles(rows) if rows and rows[0].cells else rows
        for rest in (rows[k:] for k in range(MOST_TITLES + 1) if all(r.why for r in rows[:k])):
            readings = [
                [row for k, row in enumerate(rest) if k % period != first]
                for period in {self._size + 1, self._band + 1}
                for first in (0, period - 1)
                if (borders := rest[first::period])
                and (len(rest) - len(borders)) % self._size == 0
                and all(row.cells and not any(row.cells) and not row.text for row in borders)
            ]
            if len(readings) == 1 and readings[0]:
                return readings[0]
        return self._without_titles(rows)


def _may_be_titles(rows: list[Entry]) -> bool:
    """Whether these are a few rows that are damaged, or that just number the columns."""
    are_numbers = (row.cells in bytes(range(len(row.cells) + 1)) for row in rows)
    return 0 < len(rows) <= MOST_TITLES and all(are_numbers)
