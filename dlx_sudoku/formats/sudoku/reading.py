"""Reads sudokus from a file: decides once what kind of file it is, and batches what is found."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TextIO

from dlx_sudoku.errors import InputError, check_choice
from dlx_sudoku.files import Path
from dlx_sudoku.formats.sudoku import documents
from dlx_sudoku.formats.sudoku.blocks import Blocks, Found
from dlx_sudoku.formats.sudoku.cursor import LARGEST_DOCUMENT, LONGEST_LINE, Cursor, Scan
from dlx_sudoku.formats.sudoku.kinds import INVALID, Entry, Kind
from dlx_sudoku.formats.sudoku.sheets import Sheet, delimiter_of
from dlx_sudoku.formats.sudoku.sizes import guess_layout
from dlx_sudoku.formats.sudoku.text import Lines
from dlx_sudoku.layout import Layout, arguments_of, check_layout, split_cells, uses_digits
from dlx_sudoku.search.engines.core import MISSING_CORE, core
from dlx_sudoku.sudoku import from_cells

FORMATS = "text", "csv", "json", "xml"
HEAD_LINES = 400  # So many lines decide the kind of file, its size and its blanks.
SMALL_BATCH = 1024  # Puzzles that come a few at a time are gathered up to so many.

# A document may stand below a title. A list that starts with a bare row of cells is plain text.
_OPENING = re.compile(
    r"""^[ \t]*(?:(<[?!a-z_])|(\{\s*"|\[\s*(?:[{"]|\[\s*\S+,|\[?\n)))""", re.M | re.I
)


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
    """Yield the Sudokus in a file: lines, blocks, boxed grids, pencil marks, CSV, JSON or XML.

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
    head, hint = cursor.piece.split("\n", HEAD_LINES)[:HEAD_LINES], ""
    opening = _OPENING.search(cursor.piece, 0, 4096)
    start = opening.start(opening.lastindex or 0) if opening else 0
    if opening and not format and len(re.findall(r"[\d.]", cursor.piece[:start])) < 27:
        kind = "xml" if opening[1] else "json"
    else:
        kind = format or "text"
    try:
        first = cursor.piece[start : cursor.piece.index("\n", start)]
        if kind == "xml" or (kind == "json" and not documents.record_on(first)):
            trees = (documents.parse_xml if kind == "xml" else documents.parse_json)(
                cursor.whole(), start
            )
            layout = guess_layout(documents.lines_in(trees), known)
            return layout, _in_document(trees, cursor.piece, layout), ""
    except InputError:
        raise
    except (ValueError, SyntaxError) as error:
        hint = f"not valid {kind.upper()}: {error}"
    trees = [
        tree for line in head if format in (None, "json") for tree in documents.record_on(line)
    ]
    if hint and not trees and (format or cursor.piece.rstrip()[-1] not in "]}>),;"):
        raise InputError(hint)  # The document was asked for, or it is cut off.
    layout = guess_layout(documents.lines_in(trees) if trees else head, known)
    lines = Lines(layout, () if trees else head)
    delimiter = None if trees or format == "text" else delimiter_of(head, lines)
    sheet = Sheet(cursor, lines, delimiter) if delimiter else None
    return layout, _by_line(cursor, lines, sheet, bool(trees)), hint and f" (the file is {hint})"


def _in_document(trees: list[Any], text: str, layout: Layout) -> Iterator[Found]:
    """The parsers keep no positions, so each puzzle's line is found by searching for its text."""
    line, at = 1, 0
    entries = (entry for tree in trees for entry in documents.walk(tree, Lines(layout)))
    for count, entry in enumerate(entries, start=1):
        if entry.text and (place := text.find(entry.text, at, at + (1 << 16))) >= 0:
            line, at = line + text.count("\n", at, place), place + 1
        yield [line], entry._replace(why=entry.why and f"{entry.why}, in record {count}")


def _by_line(cursor: Cursor, lines: Lines, sheet: Sheet | None, is_json: bool) -> Iterator[Found]:
    """Read JSON Lines, CSV or text. What is no record of the first two is read as text."""
    blocks, layout = Blocks(lines.layout), lines.layout
    can_scan = not MISSING_CORE and uses_digits(layout) and not is_json
    while True:
        for scan in (
            _scans(layout.size, sheet) if can_scan and blocks.is_idle and lines.is_idle else ()
        ):
            for numbers, cells in cursor.take(scan, layout.area):
                yield from blocks.add(numbers, Entry(Kind.PUZZLE, cells))
        here, line = (
            [cursor.lines + 1],
            cursor.next_line(LARGEST_DOCUMENT if is_json else LONGEST_LINE),
        )
        if not line:
            break
        entries = sheet.read(line) if sheet else is_json and documents.read_json_line(line, lines)
        for entry in entries or [lines.read(line)]:
            yield from blocks.add(here, entry)
    yield from blocks.finish()


def _scans(size: int, sheet: Sheet | None) -> list[Scan]:
    """The core reads the plainest records in bulk; see native/sudoku/plain_records.h."""
    if sheet:
        return [partial(core.scan_column, size, *sheet.column)] if sheet.column else []
    return [partial(core.scan_lines, size), partial(core.scan_blocks, size)]


def _batched(
    cursor: Cursor, layout: Layout, records: Iterator[Found], hint: str
) -> Iterator[Batch | Fault]:
    """Gather neighbors that have the same layout, and that all have marks or all have none."""
    waiting: list[Found] = []
    count = passed = 0

    def flush() -> Iterator[Batch]:
        nonlocal count, passed
        if waiting:
            own, spans, entries = waiting[0][1].layout, *zip(*waiting, strict=True)
            lines = [line for span in spans for line in span] if spans[1:] else spans[0]
            cells, marks = b"".join(e.cells for e in entries), b"".join(e.marks for e in entries)
            characters, passed, count = cursor.characters - passed, cursor.characters, 0
            waiting.clear()
            yield Batch(cursor.name, lines, own or layout, cells, characters, marks, bool(own))

    for lines, entry in records:
        last = waiting[-1][1] if waiting else entry
        is_alike = entry.layout == last.layout and bool(entry.marks) == bool(last.marks)
        if entry.why or not is_alike or count + len(lines) > SMALL_BATCH:
            yield from flush()
        if entry.why:
            yield Fault(
                cursor.name, lines[0], entry.word, entry.why + hint * (entry.word == INVALID)
            )
        else:
            waiting.append((lines, entry))
            count += len(lines)
    yield from flush()
