"""Reads sudokus from a file: decides once what kind of file it is, and batches what is found."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, Literal, NamedTuple, TextIO

from dlx_sudoku.errors import InputError, check_choice
from dlx_sudoku.runtime.engine import default_target
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.sudoku import from_cells
from dlx_sudoku.sudoku_model.layout import (
    Layout,
    arguments_of,
    check_layout,
    split_cells,
    uses_digits,
)
from dlx_sudoku.sudoku_tools.files.beside import block_of_rules
from dlx_sudoku.sudoku_tools.files.blocks import Blocks
from dlx_sudoku.sudoku_tools.files.csv_files import Sheet, delimiter_of
from dlx_sudoku.sudoku_tools.files.cursor import LARGEST_DOCUMENT, LONGEST_LINE, Cursor
from dlx_sudoku.sudoku_tools.files.documents import (
    JsonLines,
    parse_document,
    read_document,
    record_on,
)
from dlx_sudoku.sudoku_tools.files.entry import INVALID, Entry, Found, Kind, damaged
from dlx_sudoku.sudoku_tools.files.pairing import paired
from dlx_sudoku.sudoku_tools.files.sizes import guess_layout, lacks_regions
from dlx_sudoku.sudoku_tools.files.text import Lines
from dlx_sudoku.sudoku_tools.files.trees import lines_in

FORMATS = "text", "csv", "json", "xml"
HEAD_LINES = 400  # This many lines decide the kind of file, its size and its blanks.
SHORT_STRETCH, MOST_GATHERED = 64, 1024  # Short stretches of puzzles are gathered into one batch.


class Batch(NamedTuple):
    """Consecutive puzzles of one file and one layout, and the line at which each begins."""

    source: str
    lines: Sequence[int]
    layout: Layout
    cells: bytes
    characters: int  # This is about how much of the file they took up.
    marks: bytes = b""  # These are the pencil marks of all the puzzles, or of none.
    own_layout: bool = False  # The layout came with the puzzles, and not from the caller.

    def part(self, span: slice) -> "Batch":
        """Return some of these puzzles."""
        lines, area, volume = self.lines[span], self.layout.area, self.layout.size**3
        return self._replace(
            lines=lines,
            cells=self.cells[span.start * area : span.stop * area],
            characters=self.characters * len(lines) // len(self.lines),
            marks=self.marks[span.start * volume : span.stop * volume],
        )


class Fault(NamedTuple):
    """A record that holds no puzzle: the word that stands for it in the output, and the cause."""

    source: str
    line: int
    word: str
    why: str


def read_sudokus(
    source: Path | TextIO,
    *,
    layout: Layout | None = None,
    errors: Literal["raise", "none"] = "raise",
    format: Literal["text", "csv", "json", "xml"] | None = None,
) -> Iterator[Any]:
    """Yield the Sudokus in a file: lines, blocks, boxed grids, marks, links, CSV, JSON or XML.

    Args:
        source: A path or an open text file.
        layout: The rules of the puzzles. By default, the size and the alphabet are worked out from
            the first lines. A record may add rules of its own, such as cages.
        errors: "raise" to raise an InputError with the file, line and cause at a damaged puzzle,
            or "none" to yield None in its place.
        format: The kind of file. By default it is told from the file's contents.
    """
    check_choice(errors, "errors", ("raise", "none"))
    known = {} if layout is None else arguments_of(check_layout(layout))
    for read in read_batches(source, known, format):
        if isinstance(read, Batch):
            volume = read.layout.size**3
            for k, cells in enumerate(split_cells(read.cells, read.layout)):
                yield from_cells(cells, read.layout, read.marks[k * volume : (k + 1) * volume])
        elif errors == "raise":
            raise InputError(f"{read.source}:{read.line}: {read.why}")
        else:
            yield None


def read_batches(
    source: Path | TextIO, known: dict[str, Any], format: str | None = None
) -> Iterator[Batch | Fault]:
    """Yield every record of a file, in order. `known` holds arguments of its Layout."""
    check_choice(format, "format", (*FORMATS, None))
    cursor, is_empty = Cursor(source), True
    try:
        layout, records, hint = _open(cursor, known, format)
        records = paired(records, layout)
        if lacks_regions(layout, known):
            fault = damaged("a grid of this size has no boxes, and this one has no regions")
            records = (
                (lines, fault if e.cells and lacks_regions(e.layout or layout, known) else e)
                for lines, e in records
            )
        size = f"{layout.size}x{layout.size}"
        if layout.size != Layout(**known).size:
            hint += f" (read as {size}; if it is not, give --size)"
        for read in _batched(cursor, layout, records, hint):
            is_empty = False
            yield read
        if is_empty:
            raise InputError(f"no {size} puzzle was found in the file{hint}")
    except (InputError, RecursionError) as error:
        why = "the document is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{cursor.name}: {str(why).removeprefix(cursor.name + ': ')}") from None


def _open(
    cursor: Cursor, known: dict[str, Any], format: str | None
) -> tuple[Layout, Iterator[Found], str]:
    """Decide what kind of file this is. Return its layout, its records, and a hint for errors."""
    if not cursor.piece.strip():
        raise InputError("the file is empty")
    head = cursor.piece.split("\n", HEAD_LINES)[:HEAD_LINES]
    has_records = format in (None, "json") and any(map(record_on, head))
    document, hint = parse_document(cursor, format, has_records)
    sample = document or [(has_records and record_on(line)) or line for line in head]
    layout = guess_layout(chain.from_iterable(map(lines_in, sample)), known)
    if document:
        return layout, read_document(document, cursor.piece, Lines(layout)), hint
    lines = Lines(layout, head)
    reader: Lines | JsonLines | Sheet = lines
    if has_records:
        reader = JsonLines(lines)
    elif format != "text" and (delimiter := delimiter_of(head, lines)):
        reader = Sheet(cursor, lines, delimiter)
    return layout, _by_line(cursor, lines, reader), hint


def _by_line(cursor: Cursor, lines: Lines, reader: Lines | JsonLines | Sheet) -> Iterator[Found]:
    """Read text, JSON Lines or CSV. Between records, the core takes any that are plain."""
    blocks, layout = Blocks(lines.layout), lines.layout
    longest = LARGEST_DOCUMENT if isinstance(reader, JsonLines) else LONGEST_LINE
    can_scan = default_target() is not None and uses_digits(layout)
    while True:
        for scan in reader.scans() if can_scan and blocks.is_idle and lines.is_idle else ():
            for numbers, cells in cursor.take(scan, layout.size):
                yield from blocks.add(numbers, Entry(Kind.PUZZLE, cells))
        here = [cursor.lines + 1]
        n, may_start = (
            layout.size,
            reader is lines and lines.is_idle and not blocks.is_inside_a_puzzle(),
        )
        if may_start and (block := block_of_rules(cursor.ahead(3 * n), n, layout)):
            for _ in range(block[1]):
                cursor.next_line()
            yield from blocks.add(here, block[0])
            continue
        if not (line := cursor.next_line(longest)):
            break
        for entry in reader.entries(line) or [lines.read(line)]:
            yield from blocks.add(here, entry)
    yield from blocks.finish()


def _batched(
    cursor: Cursor, layout: Layout, records: Iterator[Found], hint: str
) -> Iterator[Batch | Fault]:
    """Gather neighbors that have the same layout, and that all have marks or all have none."""
    passed = 0

    def likeness(record: Found) -> tuple[Layout | None, bool, bool]:
        lines, entry = record
        return entry.layout, bool(entry.marks), bool(entry.why) or len(lines) > SHORT_STRETCH

    for (own, _, stands_alone), group in groupby(records, likeness):
        while some := list(islice(group, 1 if stands_alone else MOST_GATHERED)):
            (lines, first), entries = some[0], [entry for _, entry in some]
            if first.why:
                why = first.why + hint if first.word == INVALID else first.why
                yield Fault(cursor.name, lines[0], first.word, why)
                continue
            for (line, *_), entry in (record for record in some if record[1].warning):
                warnings.warn(f"{cursor.name}:{line}: {entry.warning}", stacklevel=4)
            lines = lines if stands_alone else [line for span, _ in some for line in span]
            cells, marks = b"".join(e.cells for e in entries), b"".join(e.marks for e in entries)
            characters, passed = cursor.characters - passed, cursor.characters
            yield Batch(cursor.name, lines, own or layout, cells, characters, marks, bool(own))
