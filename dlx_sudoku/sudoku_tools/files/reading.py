"""Reads sudokus from a file: decides once what kind of file it is, and batches what is found."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, Literal, NamedTuple, TextIO

from dlx_sudoku.errors import InputError, check_choice
from dlx_sudoku.runtime.engine import core, default_target
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku import from_cells, matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, arguments_of, check_layout, uses_digits
from dlx_sudoku.sudoku_model.solvers import unread
from dlx_sudoku.sudoku_tools.files import documents
from dlx_sudoku.sudoku_tools.files.blocks import Blocks
from dlx_sudoku.sudoku_tools.files.csv_files import Sheet, sheet_of
from dlx_sudoku.sudoku_tools.files.cursor import LARGEST_DOCUMENT, LONGEST_LINE, Cursor
from dlx_sudoku.sudoku_tools.files.entry import INVALID, Entry, Found, Kind, damaged
from dlx_sudoku.sudoku_tools.files.pairing import one_by_one, paired
from dlx_sudoku.sudoku_tools.files.sizes import guess_layout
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
    ignore: Iterable[str] = (),
) -> Iterator[Any]:
    """Yield the Sudokus in a file: lines, blocks, boxed grids, marks, links, CSV, JSON or XML.

    Args:
        source: A path or an open text file.
        layout: The rules of the puzzles. By default, the size and the alphabet are worked out from
            the first lines. A record may add rules of its own, such as cages.
        errors: "raise" to raise an InputError with the file, line and cause at a damaged puzzle,
            or "none" to yield None in its place.
        format: The kind of file. By default it is told from the file's contents.
        ignore: The keys and columns that hold no rule, or "text" for words with no name. A record
            with any other part that was not read is damaged, unless it has exactly one solution.
    """
    check_choice(errors, "errors", ("raise", "none"))
    known = {} if layout is None else arguments_of(check_layout(layout))
    for read in read_batches(source, known, format, ignore):
        if isinstance(read, Batch):
            area, volume = read.layout.area, read.layout.size**3
            for k in range(len(read.lines)):
                marks = read.marks[k * volume : (k + 1) * volume]
                yield from_cells(read.cells[k * area : (k + 1) * area], read.layout, marks)
        elif errors == "raise":
            raise InputError(f"{read.source}:{read.line}: {read.why}")
        else:
            yield None


def read_batches(
    source: Path | TextIO,
    known: dict[str, Any],
    format: str | None = None,
    ignore: Iterable[str] = (),
    deadline: Deadline | None = None,
) -> Iterator[Batch | Fault]:
    """Yield every record of a file, in order. `known` holds arguments of its Layout."""
    check_choice(format, "format", (*FORMATS, None))
    ignored, cursor = unread.ignored_names(ignore), Cursor(source)
    deadline = deadline or Deadline(None)
    try:
        if not cursor.piece.strip():
            raise InputError("the file is empty")
        head = cursor.piece.split("\n", HEAD_LINES)[:HEAD_LINES]
        has_records = format in (None, "json") and any(map(documents.is_record, head))
        trees, hint = documents.parse_document(cursor, format, has_records)
        sample = trees or ((has_records and documents.record_on(line)) or line for line in head)
        layout = guess_layout(chain.from_iterable(map(lines_in, sample)), known)
        lines = Lines(layout, () if trees else head, ignored)
        if trees:
            found = documents.read_document(trees, cursor.piece, lines)
        elif has_records:
            found = _by_line(cursor, lines, documents.JsonLines(lines), deadline)
        else:
            sheet = None if format == "text" else sheet_of(cursor, head, lines)
            found = _by_line(cursor, lines, sheet, deadline)
        found = _checked(paired(found, layout), lines, bool(known.get("regions")), deadline)
        yield from _batched(found, cursor, layout, layout.size != Layout(**known).size, hint)
    except (InputError, RecursionError) as error:
        why = "the document is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{cursor.name}: {str(why).removeprefix(cursor.name + ': ')}") from None


def _by_line(
    cursor: Cursor, lines: Lines, reader: documents.JsonLines | Sheet | None, deadline: Deadline
) -> Iterator[Found]:
    """Read text, or else JSON Lines or CSV. Between records, the core takes any that are plain."""
    blocks, layout = Blocks(lines.layout), lines.layout
    longest = LARGEST_DOCUMENT if isinstance(reader, documents.JsonLines) else LONGEST_LINE
    can_scan = default_target() is not None and uses_digits(layout)
    needs_check = reader or unread.TEXT not in lines.ignored
    check = partial(unread.first_failure, matrix_of(layout), deadline) if needs_check else None
    while True:
        if can_scan and blocks.is_idle and lines.is_idle:
            for scan in reader.scans() if reader else (core.scan_lines, core.scan_blocks):
                for numbers, cells in cursor.take(scan, layout.size, check):
                    yield from blocks.add(numbers, Entry(Kind.PUZZLE, cells))
        here = [cursor.lines + 1]
        if not (line := cursor.next_line(longest)):
            break
        for entry in (reader and reader.entries(line)) or [lines.read(line)]:
            yield from blocks.add(here, entry)
    yield from blocks.finish()


def _checked(
    found: Iterable[Found], lines: Lines, has_regions: bool, deadline: Deadline
) -> Iterator[Found]:
    """Put a fault in the place of each puzzle that may be missing a rule."""
    base = lines.layout
    for numbers, entry in found:
        layout = entry.layout or base
        try:
            if entry.cells and not (base.box or has_regions) and layout.regions == base.regions:
                raise InputError("a grid of this size has no boxes, and this one has no regions")
            if entry.cells and entry.unread:
                unread.refuse_unread(matrix_of(layout), entry, lines.ignored, deadline)
            yield numbers, entry
        except InputError as error:
            singles = _checked(one_by_one([(numbers, entry)], base), lines, has_regions, deadline)
            yield from singles if numbers[1:] else [(numbers, damaged(str(error)))]


def _batched(
    found: Iterator[Found], cursor: Cursor, layout: Layout, is_guessed: bool, hint: str
) -> Iterator[Batch | Fault]:
    """Gather neighbors that have the same layout, and that all have marks or all have none."""
    passed, size = None, f"{layout.size}x{layout.size}"
    advice = f" (read as {size}; if it is not, give Layout(size=...))" * is_guessed

    def likeness(record: Found) -> tuple[Layout | None, bool, bool]:
        lines, entry = record
        return entry.layout, bool(entry.marks), bool(entry.why) or len(lines) > SHORT_STRETCH

    for (own, _, stands_alone), group in groupby(found, likeness):
        while some := list(islice(group, 1 if stands_alone else MOST_GATHERED)):
            (lines, first), entries = some[0], [entry for _, entry in some]
            characters, passed = cursor.characters - (passed or 0), cursor.characters
            if first.why:  # Only a fault in the cells can come from a wrong size.
                why = first.why + hint * (first.word == INVALID) + advice * bool(first.text)
                yield Fault(cursor.name, lines[0], first.word, why)
                continue
            lines = lines if stands_alone else [line for span, _ in some for line in span]
            cells, marks = b"".join(e.cells for e in entries), b"".join(e.marks for e in entries)
            yield Batch(cursor.name, lines, own or layout, cells, characters, marks, bool(own))
    if passed is None:
        raise InputError(f"no {size} puzzle was found in the file{hint}")
