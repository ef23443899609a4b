"""Puts the rows of a file together into puzzles, so that a damaged one never shifts the others.

A *paragraph* is a run of rows with no gap (an empty line or a border) between them. A paragraph of
whole puzzles stands alone. Shorter ones, such as bands, are joined while they fit and the gaps
between them are alike. A title ends a block.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dlx_sudoku.errors import counted
from dlx_sudoku.formats.sudoku.kinds import INVALID, Kind, Line
from dlx_sudoku.layout import Layout

LONGEST_PARAGRAPH = 180_000  # rows; a longer one is passed on in parts, to bound the memory
MOST_TITLES = 2  # lines above a block that look like damaged rows, such as a number and a date


class Record(NamedTuple):
    """A puzzle's first line and cells; or no cells, the word that stands for it, and the cause."""

    line: int
    cells: bytes
    word: str = ""
    why: str = ""


Row = tuple[int, Line]


class Assembler:
    """Takes the lines of a file one by one, and yields a Record for each puzzle."""

    def __init__(self, layout: Layout) -> None:
        n = self._size = layout.size
        self._band = layout.box[0] if layout.box else n
        whole = n * (n + 1) * (self._band + 1)  # rows, with or without borders among them
        self._longest = LONGEST_PARAGRAPH // whole * whole
        self._doubtful: list[Row] = []  # bad rows before any good one: titles, or damage
        self._block: list[Row] = []  # earlier paragraphs of an unfinished puzzle
        self._joined = 0  # how many those are
        self._paragraph: list[Row] = []
        self._gap: Counter[Kind] = Counter()  # the lines since the last row
        self._inner_gap: Counter[Kind] | None = None  # those between this block's paragraphs
        self._in_list = self._started = False

    @property
    def idle(self) -> bool:
        """Whether no line is waiting for others."""
        return not (self._doubtful or self._block or self._paragraph)

    def add(self, number: int, line: Line) -> Iterator[Record]:
        """Take the next line."""
        if line.kind in (Kind.ROW, Kind.BAD_ROW):
            yield from self._add_row(number, line)
            return
        yield from self._end_paragraph()
        if line.kind in (Kind.EMPTY, Kind.BORDER):
            self._gap[line.kind] += 1
            return
        yield from self._end_block()
        yield from self._settle_doubts(at_end=False)
        if line.kind is Kind.WORD:
            yield Record(number, b"", line.text, f"the record here is '{line.text}'")
        elif line.kind is not Kind.TITLE:
            yield Record(number, line.cells, INVALID if line.why else "", line.why)
            self._started = self._in_list = True

    def end(self) -> Iterator[Record]:
        """Take the end of the file."""
        yield from self._end_paragraph()
        yield from self._end_block()
        yield from self._settle_doubts(at_end=True)

    def _add_row(self, number: int, line: Line) -> Iterator[Record]:
        if line.kind is Kind.BAD_ROW and line.unsure and self._is_between_puzzles():
            yield from self._end_paragraph()
        if line.kind is Kind.BAD_ROW and not self._block and not self._paragraph:
            self._doubtful.append((number, line))
            if len(self._doubtful) > MOST_TITLES and self._in_list:
                yield from self._settle_doubts(at_end=True)
            elif len(self._doubtful) > MOST_TITLES:
                self._paragraph, self._doubtful = self._doubtful, []
            return
        if self._block and not self._paragraph:
            if self._inner_gap not in (None, self._gap):
                yield from self._end_block()
            self._inner_gap = self._gap if self._block else None
        if self._gap:
            self._gap = Counter()
        self._paragraph.append((number, line))
        if len(self._paragraph) == self._longest:
            yield from self._end_paragraph()

    def _end_paragraph(self) -> Iterator[Record]:
        if not self._paragraph:
            return
        rows, n = self._paragraph, self._size
        self._paragraph = []
        if len(rows) != n + 1 or not _is_header(rows[0][1].cells):
            rows = self._without_borders(rows)
        if len(rows) == n and len(self._block) == 1 and _is_header(self._block[0][1].cells):
            self._block = []
        # Join them, unless the block has all its bands, or is nearer to whole without.
        held = len(self._block) + len(self._damaged_start())
        has_bands = len(rows) == self._band and self._joined * self._band >= n
        if has_bands or len(rows) >= n or held + len(rows) - n > n - held:
            yield from self._end_block()
        self._joined = self._joined + 1 if self._block else 1
        self._block += rows
        if len(self._block) >= n:
            yield from self._end_block()

    def _end_block(self) -> Iterator[Record]:
        rows, n = self._block, self._size
        if not rows:
            return
        if len(rows) == n + 1 and _is_header(rows[0][1].cells):
            del rows[0]
        if len(rows) % n:
            rows = self._damaged_start() + rows
        self._block, self._doubtful, self._inner_gap = [], [], None
        self._started, self._in_list = True, False
        if len(rows) % n:
            puzzles = max(1, round(len(rows) / n))
            why = f"{counted(len(rows), 'row')} together, but a puzzle has {n}"
            if puzzles > 1:
                why = f"lines {rows[0][0]} to {rows[-1][0]} are {why}; part them with empty lines"
            yield from (Record(number, b"", INVALID, why) for number, _ in rows[::n][:puzzles])
            return
        for start in range(0, len(rows), n):
            block = rows[start : start + n]
            faults = (
                Record(k, b"", INVALID, f"in this row, {row.why}") for k, row in block if row.why
            )
            yield next(faults, Record(block[0][0], b"".join(row.cells for _, row in block)))

    def _is_between_puzzles(self) -> bool:
        rows, n = self._paragraph, self._size
        framed = n < len(rows) <= n + 2 and len(self._without_borders(rows)) == n
        return not self._block and (framed or len(rows) % n == 0)

    def _damaged_start(self) -> list[Row]:
        """The bad rows above the block that are no captions, and so may belong to it."""
        return [(number, line) for number, line in self._doubtful if not line.unsure]

    def _without_borders(self, rows: list[Row]) -> list[Row]:
        """Empty rows at every edge of a puzzle or a band are borders, if just one reading fits."""
        readings = [
            [row for k, row in enumerate(rows) if k % period != first]
            for period in {self._size + 1, self._band + 1}
            for first in (0, period - 1)
            if (borders := rows[first::period])
            and (len(rows) - len(borders)) % self._size == 0
            and all(line.cells and line.unsure for _, line in borders)
        ]
        return readings[0] if len(readings) == 1 and readings[0] else rows

    def _settle_doubts(self, at_end: bool) -> Iterator[Record]:
        """Lines that no block followed are damage, but for captions and a short heading."""
        for number, line in self._doubtful:
            if line.unsure:  # a bare number that heads nothing is a puzzle that was cut off
                damaged = at_end and line.text.rstrip(".").isdigit()
            else:
                like_cells = len(line.text) >= self._size - 1 or ".." in line.text
                damaged = at_end or self._started or like_cells
            if damaged:
                yield Record(number, b"", INVALID, f"{line.text!r} is only part of a puzzle")
        self._doubtful = []


def _is_header(cells: bytes) -> bool:
    """Whether a row just numbers the columns."""
    return cells in (bytes(range(len(cells))), bytes(range(1, len(cells) + 1))) and bool(cells)
