"""Reads sudokus from a file: decides once what kind of file it is, and batches what is found."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, Literal, NamedTuple, TextIO

from dlx_sudoku.errors import InputError, check_choice
from dlx_sudoku.runtime.engine import default_target
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku import from_cells, matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, arguments_of, check_layout, uses_digits
from dlx_sudoku.sudoku_model.solvers.unread import TEXT, first_failure, ignored_names, refuse_unread
from dlx_sudoku.sudoku_tools.files.blocks import END, Blocks
from dlx_sudoku.sudoku_tools.files.cursor import Cursor
from dlx_sudoku.sudoku_tools.files.entry import INVALID, TITLE, Entry, damaged, paired, with_unread
from dlx_sudoku.sudoku_tools.files.parsers import is_record, parse_document, record_on
from dlx_sudoku.sudoku_tools.files.sizes import guess_layout
from dlx_sudoku.sudoku_tools.files.tables import JsonLines, Sheet, sheet_of
from dlx_sudoku.sudoku_tools.files.text import Lines
from dlx_sudoku.sudoku_tools.files.trees import Walk, lines_in

FORMATS = "text", "csv", "json", "xml"
HEAD_LINES = 400  # This many lines decide the kind of file, its size and its blanks.
SHORT_STRETCH, MOST_GATHERED = 64, 1024  # Short stretches of puzzles are gathered into one batch.
ENOUGH_PASSES = 100  # A title is checked until this many puzzles in a row have passed.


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
        cells = self.cells[span.start * area : span.stop * area]
        marks = self.marks[span.start * volume : span.stop * volume]
        characters = self.characters * len(lines) // len(self.lines)
        return self._replace(lines=lines, cells=cells, characters=characters, marks=marks)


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
    ignored, cursor = ignored_names(ignore), Cursor(source)
    deadline = deadline or Deadline(None)
    try:
        if not cursor.piece.strip():
            raise InputError("the file is empty")
        head = cursor.piece.split("\n", HEAD_LINES)[:HEAD_LINES]
        has_records = format in (None, "json") and any(map(is_record, head))
        trees, hint = parse_document(cursor, format, has_records)
        sample = trees or ((has_records and record_on(line)) or line for line in head)
        layout = guess_layout(chain.from_iterable(map(lines_in, sample)), known)
        walk, needs_regions = Walk(layout, ignored), not (layout.box or known.get("regions"))
        if trees:
            found = _with_lines(walk.records(trees), cursor.piece)
        else:
            sheet = None if has_records or format == "text" else sheet_of(cursor, head, walk)
            table = JsonLines(walk) if has_records else sheet
            found = _by_line(cursor, Lines(layout, head), table, walk, deadline)
        found = _checked(paired(with_unread(found), layout), walk, needs_regions, deadline)
        yield from _batched(found, cursor, layout, layout.size != Layout(**known).size, hint)
    except (InputError, RecursionError) as error:
        why = "the document is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{cursor.name}: {str(why).removeprefix(cursor.name + ': ')}") from None


def _with_lines(entries: list[Entry], document: str) -> Iterator[Entry]:
    """Search for the line of each puzzle, since the parsers keep no positions."""
    line, at = 1, 0
    for count, entry in enumerate(entries, start=1):
        if entry.text and (place := document.find(entry.text, at, at + (1 << 16))) >= 0:
            line, at = line + document.count("\n", at, place), place + 1
        yield entry._replace(lines=[line], why=entry.why and f"{entry.why}, in record {count}")


def _by_line(
    cursor: Cursor, lines: Lines, table: JsonLines | Sheet | None, walk: Walk, deadline: Deadline
) -> Iterator[Entry]:
    """Read a table, or else text. Between records, the core takes any that are plain."""
    blocks, layout = Blocks(walk.layout), walk.layout
    can_scan = default_target() is not None and uses_digits(layout)
    needs_check = table or TEXT not in walk.ignored
    check = partial(first_failure, matrix_of(layout), deadline) if needs_check else None
    while True:
        if can_scan and blocks.is_idle and lines.is_idle and (not table or table.roles):
            form = (table.delimiter, table.roles) if table else (" ", [])
            yield from chain.from_iterable(map(blocks.add, cursor.take(*form, layout.size, check)))
        here = [cursor.lines + 1]
        if not (line := cursor.next_line(is_json=isinstance(table, JsonLines))):
            break
        for entry in (table and table.entries(line)) or [lines.read(line)]:
            can_scan &= bool(table) or not (entry.rules or entry.layout)  # The core knows no rules.
            yield from blocks.add(entry._replace(lines=here))
    yield from blocks.add(END)


def _checked(
    entries: Iterable[Entry], walk: Walk, needs_regions: bool, deadline: Deadline
) -> Iterator[Entry]:
    """Put a fault in the place of each puzzle that may be missing a rule."""
    base, last, passes = walk.layout, TITLE, 0
    for entry in entries:
        passes, last = passes if entry.unread == last.unread else 0, entry
        due = ENOUGH_PASSES - passes if [*dict(entry.unread)] == [TEXT] else len(entry.lines)
        layout, due = entry.layout or base, min(due, len(entry.lines))
        try:
            if entry.cells and needs_regions and layout.regions == base.regions:
                raise InputError("a grid of this size has no boxes, and this one has no regions")
            if entry.cells and entry.unread and due:
                refuse_unread(matrix_of(layout), entry.part(0, due), walk.ignored, deadline)
                passes += due
            yield entry
        except InputError as error:
            passes, parts = 0, (entry.part(k, k + 1) for k in range(len(entry.lines)))
            singles = _checked(parts, walk, needs_regions, deadline)
            yield from singles if entry.lines[1:] else [damaged(str(error), lines=entry.lines)]


def _batched(
    entries: Iterator[Entry], cursor: Cursor, layout: Layout, is_guessed: bool, hint: str
) -> Iterator[Batch | Fault]:
    """Gather neighbors that have the same layout, and that all have marks or all have none."""
    passed, size = None, f"{layout.size}x{layout.size}"
    advice = f" (read as {size}; if it is not, give Layout(size=...))" * is_guessed

    def likeness(entry: Entry) -> tuple[Layout | None, bool, bool]:
        return entry.layout, bool(entry.marks), bool(entry.why) or len(entry.lines) > SHORT_STRETCH

    for (own, _, stands_alone), group in groupby(entries, likeness):
        while some := list(islice(group, 1 if stands_alone else MOST_GATHERED)):
            characters, passed = cursor.characters - (passed or 0), cursor.characters
            if (first := some[0]).why:  # Only a fault in the cells can come from a wrong size.
                why = first.why + hint * (first.word == INVALID) + advice * bool(first.text)
                yield Fault(cursor.name, first.lines[0], first.word, why)
                continue
            lines = first.lines if stands_alone else [line for e in some for line in e.lines]
            cells, marks = b"".join(e.cells for e in some), b"".join(e.marks for e in some)
            yield Batch(cursor.name, lines, own or layout, cells, characters, marks, bool(own))
    if passed is None:
        raise InputError(f"no {size} puzzle was found in the file{hint}")
