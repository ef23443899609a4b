"""Reads sudokus from any text file, in constant memory. `lines.py` has the rules."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, TextIO

from dlx_sudoku.errors import InputError, check_choice
from dlx_sudoku.files import Path, name_of, read_pieces
from dlx_sudoku.formats.sudoku.blocks import Assembler, Record
from dlx_sudoku.formats.sudoku.kinds import INVALID, Line
from dlx_sudoku.formats.sudoku.lines import LineReader
from dlx_sudoku.formats.sudoku.patterns import read_alike
from dlx_sudoku.formats.sudoku.sizes import guess_layout
from dlx_sudoku.layout import Layout, arguments_of, check_layout, split_cells
from dlx_sudoku.search.engines.core import MISSING_CORE

LONGEST_LINE = 1 << 20
HEAD_LINES = 400  # looked at before reading, to learn the layout and the blanks
SLOW_BATCH = 1024  # puzzles that were read line by line
LONGEST_RECORD = 100  # lines, for a pattern
LONGEST_PAUSE = 64  # records between tries of a pattern, where they keep failing


class Batch(NamedTuple):
    """Consecutive puzzles of one file, and the line at which each begins."""

    source: str
    lines: Sequence[int]
    layout: Layout
    cells: bytes
    characters: int  # about how much of the file they took up

    def part(self, span: slice) -> "Batch":
        """Some of these puzzles."""
        lines, area = self.lines[span], self.layout.area
        cells = self.cells[span.start * area : span.stop * area]
        characters = self.characters * len(lines) // len(self.lines)
        return Batch(self.source, lines, self.layout, cells, characters)


class Fault(NamedTuple):
    """A record that holds no puzzle: the word that stands for it, and the cause."""

    source: str
    line: int
    word: str
    why: str


def read_sudokus(
    source: Path | TextIO, *, layout: Layout | None = None, errors: str = "raise"
) -> Iterator[Any]:
    """Yield the Sudokus in a file: lines, blocks, boxed grids, CSV, JSON lines, .sdk, .sdm or .ss.

    Args:
        source: A path or an open text file.
        layout: By default, the size and the alphabet are worked out from the first lines.
        errors: "raise" to raise an InputError with the file, line and cause at a damaged puzzle,
            or "none" to yield None in its place.
    """
    from dlx_sudoku.sudoku import from_cells  # here, since the commands start sooner without it

    check_choice(errors, "errors", ("raise", "none"))
    known = {} if layout is None else arguments_of(check_layout(layout))
    for read in read_batches(source, known):
        if isinstance(read, Batch):
            yield from (from_cells(c, read.layout) for c in split_cells(read.cells, read.layout))
        elif errors == "raise":
            raise InputError(f"{read.source}:{read.line}: {read.why}")
        else:
            yield None


def read_batches(
    source: Path | TextIO, known: dict[str, Any], *, fast: bool = not MISSING_CORE
) -> Iterator[Batch | Fault]:
    """Yield every record of a file, in order. `known` holds arguments of its Layout."""
    name, pieces = name_of(source), read_pieces(source, LONGEST_LINE)
    first = next(pieces, "")
    if not first.strip():
        raise InputError(f"{name}: the file is empty")
    head = first.split("\n", HEAD_LINES)[:HEAD_LINES]
    try:
        layout = guess_layout(head, known)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    size, guessed = f"{layout.size}x{layout.size}", layout.size != Layout(**known).size
    reader, found = _FileReader(name, layout, head, fast), False
    for read in chain(chain.from_iterable(map(reader.read, chain([first], pieces))), reader.end()):
        found = True
        if guessed and isinstance(read, Fault) and read.word == INVALID:
            yield read._replace(why=f"{read.why} (read as {size}; if it is not, give --size)")
        else:
            yield read
    if not found:
        raise InputError(f"{name}: no {size} puzzle was found in the file")


class _FileReader:
    """Takes a file's text piece by piece."""

    def __init__(self, name: str, layout: Layout, head: list[str], fast: bool) -> None:
        self._name, self._layout, self._fast = name, layout, fast
        self._lines, self._assembler = LineReader(layout), Assembler(layout)
        if any(
            set(line.strip()) & set("-_*,;\t") and not any(map(str.isalnum, line)) for line in head
        ):
            scout = LineReader(layout)  # an empty row may come before any other shows the blanks
            has_cells = any([scout.read(line).cells for line in head])  # noqa: C419
            self._lines.rows.blanks = scout.rows.blanks if has_cells else {"_", "*", "-"}
        self._number = self._last_batch_line = 0
        self._line_length = sum(len(line) + 1 for line in head) / len(head)
        self._waiting: list[Record] = []
        self._pause = self._next_pause = 0

    def read(self, piece: str) -> Iterator[Batch | Fault]:
        text, start = piece.encode("ascii", "replace"), 0
        record: list[tuple[str, Line]] = []  # the lines since the last whole record
        while start < len(piece):
            end = piece.index("\n", start)
            source, start = piece[start:end], end + 1
            self._number += 1
            line = self._lines.read(source)
            if len(record) <= LONGEST_RECORD:
                record.append((source, line))
            done = list(self._assembler.add(self._number, line))
            if not done:
                continue
            yield from self._queue(done)
            if self._may_try_pattern(done, len(record)):
                cells, start = read_alike(self._layout, self._lines.runs, record, text, start)
                yield from self._pass_on(cells, done[0].line + len(record), len(record))
            record = []

    def end(self) -> Iterator[Batch | Fault]:
        yield from self._queue(list(self._assembler.end()))
        yield from self._flush()

    def _may_try_pattern(self, done: list[Record], lines: int) -> bool:
        self._pause -= 1
        whole = len(done) == 1 and bool(done[0].cells) and done[0].line > self._number - lines
        calm = self._assembler.idle and not self._lines.skipping
        return self._fast and self._pause < 0 and whole and calm and lines <= LONGEST_RECORD

    def _queue(self, records: list[Record]) -> Iterator[Batch | Fault]:
        for record in records:
            if record.cells:
                self._waiting.append(record)
            if not record.cells or len(self._waiting) >= SLOW_BATCH:
                yield from self._flush()
            if not record.cells:
                yield Fault(self._name, record.line, record.word, record.why)

    def _flush(self) -> Iterator[Batch]:
        records, self._waiting = self._waiting, []
        if records:
            cells = b"".join(record.cells for record in records)
            yield self._batch([record.line for record in records], cells)

    def _pass_on(self, cells: bytes, first_line: int, step: int) -> Iterator[Batch | Fault]:
        """Take the puzzles that a pattern read, each `step` lines long."""
        lines = range(first_line, first_line + len(cells) // self._layout.area * step, step)
        self._number += len(lines) * step
        self._next_pause = 0 if len(lines) > 3 else min(2 * self._next_pause + 1, LONGEST_PAUSE)
        self._pause = self._next_pause // 2
        if len(lines) < SLOW_BATCH // 8:  # too few to be a batch alone
            yield from self._queue(list(map(Record, lines, split_cells(cells, self._layout))))
            return
        yield from self._flush()
        yield self._batch(lines, cells)

    def _batch(self, lines: Sequence[int], cells: bytes) -> Batch:
        passed, self._last_batch_line = lines[-1] - self._last_batch_line, lines[-1]
        return Batch(self._name, lines, self._layout, cells, round(passed * self._line_length))
