"""Puts the rows of a file together into puzzles, so that a damaged one never shifts the others.

A *paragraph* is a run of rows with no gap (an empty line or a border) between them. A paragraph of
whole puzzles stands alone. Shorter ones, such as bands, are joined into a *block* while they fit
and the gaps between them are alike. A title ends a block.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from dlx_sudoku.errors import counted
from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_model.layout.marks import marks_from
from dlx_sudoku.sudoku_model.solvers.unread import TEXT
from dlx_sudoku.sudoku_tools.files.entry import TITLE, Entry, Found, Kind, damaged, unread
from dlx_sudoku.sudoku_tools.files.fields import regions_in

LONGEST_PARAGRAPH = 180_000  # A paragraph with more rows is cut up, to bound the memory.
MOST_TITLES = 2  # This many lines above a block may look like rows, as a number and a header do.

Row = tuple[int, Entry]


def puzzles_among(entries: Iterable[Entry], layout: Layout) -> list[Entry]:
    """Return the puzzles in a few lines that stand alone, such as those of a JSON string."""
    blocks = Blocks(layout)
    found = [pair for k, entry in enumerate(entries, start=1) for pair in blocks.add([k], entry)]
    return [entry for _, entry in [*found, *blocks.finish()]]


class Blocks:
    """Takes the entries of a file one by one, and yields its puzzles."""

    def __init__(self, layout: Layout) -> None:
        self._layout, n = layout, layout.size
        self._size, self._band = n, layout.box[0] if layout.box else n
        whole = n * (n + 1) * (self._band + 1)  # This many rows are whole puzzles in any form.
        self._longest = LONGEST_PARAGRAPH // whole * whole
        self._block: list[list[Row]] = []  # These are the paragraphs of an unfinished puzzle.
        self._paragraph: list[Row] = []
        self._gap: Counter[Kind] = Counter()  # This counts the gap lines since the last row.
        self._inner_gap: Counter[Kind] | None = None  # This is the gap within the block.
        self._caption: list[Row] = []  # This is the last entry, if it was a caption.
        self._started = False

    @property
    def is_idle(self) -> bool:
        """Whether no row is waiting for others."""
        return not (self._block or self._paragraph)

    def add(self, lines: Sequence[int], entry: Entry) -> Iterator[Found]:
        """Take the next entry."""
        if entry.kind in (Kind.EMPTY, Kind.BORDER):
            self._gap[entry.kind] += 1
            if not _may_be_titles(self._paragraph):
                yield from self._end_paragraph()
            return
        self._caption = []
        if entry.kind is Kind.LINK:  # Above the first puzzle, a link only credits the source.
            entry = damaged(entry.why) if self._started or not self.is_idle else TITLE
        if entry.kind is Kind.ROW or (entry.kind is Kind.CAPTION and self._is_inside_a_puzzle()):
            yield from self._add_row((lines[0], entry))
            return
        if not self.is_idle:
            yield from self._end_paragraph()
            yield from self._end_block()
        if entry.kind is Kind.CAPTION:
            self._caption = [(lines[0], entry)]
        elif entry.kind in (Kind.PUZZLE, Kind.RULES):
            self._started |= entry.kind is Kind.PUZZLE or bool(entry.rules)
            yield lines, entry

    def finish(self) -> Iterator[Found]:
        """Take the end of the file. A number on the last line is a puzzle that was cut short."""
        self._started = True
        yield from self._end_paragraph()
        yield from self._end_block()
        yield from _fragments([row for row in self._caption if row[1].text.rstrip(".").isdigit()])

    def _is_inside_a_puzzle(self) -> bool:
        """Whether the rows so far end in the middle of a puzzle."""
        rows = self._paragraph
        rows = self._trimmed(rows) if len(rows) < 2 * self._size else rows
        return bool(self._block) or (len(rows) % self._size != 0 and not _may_be_titles(rows))

    def _add_row(self, row: Row) -> Iterator[Found]:
        if self._block and not self._paragraph:
            if self._inner_gap not in (None, self._gap):
                yield from self._end_block()
            self._inner_gap = self._gap if self._block else None
        if self._gap:
            self._gap = Counter()
        self._paragraph.append(row)
        if len(self._paragraph) == self._longest:
            yield from self._end_paragraph()

    def _end_paragraph(self) -> Iterator[Found]:
        rows, n = self._trimmed(self._paragraph), self._size
        if not rows:
            return
        self._paragraph = []
        # The paragraph joins the block, unless the block has all its bands already, or is nearer to
        # a whole puzzle without it.
        held = sum(map(len, self._block))
        has_bands = len(rows) == self._band and len(self._block) * self._band >= n
        if has_bands or len(rows) >= n or held + len(rows) - n > n - held:
            yield from self._end_block()
        self._block.append(rows)
        if sum(map(len, self._block)) >= n:
            yield from self._end_block()

    def _end_block(self) -> Iterator[Found]:
        rows, n = self._without_titles([row for rows in self._block for row in rows]), self._size
        self._block, self._inner_gap = [], None
        if len(rows) % n and _are_letters(rows):
            yield from [self._puzzle(rows)] * (len(rows) > MOST_TITLES)
            return
        if len(rows) < n - 1 and not any(entry.cells for _, entry in rows):
            # Above the first puzzle, a short number is a heading, such as how many puzzles follow.
            is_heading = not self._started and _may_be_titles(rows)
            if not is_heading or any(len(row.text) >= n - 1 or ".." in row.text for _, row in rows):
                yield from _fragments(rows)
            return
        self._started = True
        if len(rows) % n == 0:
            yield from (self._puzzle(rows[start : start + n]) for start in range(0, len(rows), n))
            return
        puzzles = max(1, round(len(rows) / n))
        why = f"{counted(len(rows), 'row')} together, but a puzzle has {n}"
        if puzzles > 1:
            why = f"lines {rows[0][0]} to {rows[-1][0]} are {why}; separate them with empty lines"
        yield from (([number], damaged(why, text="rows")) for number, _ in rows[::n][:puzzles])

    def _puzzle(self, rows: list[Row]) -> Found:
        text = "".join(row.text for _, row in rows)
        if rules := regions_in(text, self._size) or (_are_letters(rows) and unread(TEXT, text)):
            return [rows[0][0]], rules
        marked = [number for number, row in rows if row.marks]
        for number, row in rows:
            if row.why:
                return [number], damaged(f"in this row, {row.why}", text=row.text)
            if marked and 0 in row.cells and not row.marks:
                return marked[:1], damaged("this row has groups of digits, but others have blanks")
        cells, marks = b"".join(row.cells for _, row in rows), b""
        if marked:
            marks = b"".join(r.marks or marks_from(self._layout, zip(r.cells)) for _, r in rows)
        return [rows[0][0]], Entry(Kind.PUZZLE, cells, marks=marks)

    def _without_titles(self, rows: list[Row]) -> list[Row]:
        extra = len(rows) % self._size
        return rows[extra:] if len(rows) > self._size and _may_be_titles(rows[:extra]) else rows

    def _trimmed(self, rows: list[Row]) -> list[Row]:
        """Drop titles, and empty rows that are borders: one at an edge of each grid or band."""
        # A row of column numbers is surely a title, but a damaged row may belong to the grid.
        if rows and rows[0][1].cells:
            rows = self._without_titles(rows)
        damaged_rows = len(list(takewhile(lambda row: row[1].why, rows[:MOST_TITLES])))
        for rest in (rows[start:] for start in range(damaged_rows + 1)):
            readings = [
                [row for k, row in enumerate(rest) if k % period != first]
                for period in {self._size + 1, self._band + 1}
                for first in (0, period - 1)
                if (borders := rest[first::period])
                and (len(rest) - len(borders)) % self._size == 0
                and all(entry.may_be_border for _, entry in borders)
            ]
            if len(readings) == 1 and readings[0]:
                return readings[0]
        return self._without_titles(rows)


def _may_be_titles(rows: list[Row]) -> bool:
    """Whether these are a few rows that are damaged, or that just number the columns."""
    return 0 < len(rows) <= MOST_TITLES and all(
        row.cells in (bytes(range(len(row.cells))), bytes(range(1, len(row.cells) + 1)))
        for _, row in rows
    )


def _are_letters(rows: list[Row]) -> bool:
    """Whether rows are only letters that are no symbols, as in a map of regions or cages."""
    return all(row.why and row.text.isalpha() for _, row in rows)


def _fragments(rows: list[Row]) -> Iterator[Found]:
    return (([number], damaged(f"{row.text!r} is only part of a puzzle")) for number, row in rows)
