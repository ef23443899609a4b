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
from dlx_sudoku.sudoku_model.layout import (
    Layout,
    arguments_of,
    check_layout,
    split_cells,
    uses_digits,
)
from dlx_sudoku.sudoku_model.solvers.unread import first_failure, ignored_names, refuse_unread
from dlx_sudoku.sudoku_tools.files.beside import block_of_rules
from dlx_sudoku.sudoku_tools.files.blocks import Blocks
from dlx_sudoku.sudoku_tools.files.csv_files import Sheet, sheet_of
from dlx_sudoku.sudoku_tools.files.cursor import LARGEST_DOCUMENT, LONGEST_LINE, Cursor
from dlx_sudoku.sudoku_tools.files.documents import (
    JsonLines,
    is_record,
    parse_document,
    read_document,
    record_on,
)
from dlx_sudoku.sudoku_tools.files.entry import INVALID, Entry, Found, Kind, damaged
from dlx_sudoku.sudoku_tools.files.pairing import one_by_one, paired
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
            volume = read.layout.size**3
            for k, cells in enumerate(split_cells(read.cells, read.layout)):
                yield from_cells(cells, read.layout, read.marks[k * volume : (k + 1) * volume])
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
    try:
        yield from _File(cursor, known, format, ignored, deadline or Deadline(None)).batches()
    except (InputError, RecursionError) as error:
        why = "the document is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{cursor.name}: {str(why).removeprefix(cursor.name + ': ')}") from None


class _File:
    """Decides from the first lines what kind of file this is, and what its layout is."""

    def __init__(
        self,
        cursor: Cursor,
        known: dict[str, Any],
        format: str | None,
        ignored: frozenset[str],
        deadline: Deadline,
    ) -> None:
        if not cursor.piece.strip():
            raise InputError("the file is empty")
        self._cursor, self._known, self._ignored, self._deadline = cursor, known, ignored, deadline
        head = cursor.piece.split("\n", HEAD_LINES)[:HEAD_LINES]
        has_records = format in (None, "json") and any(map(is_record, head))
        document, self._hint = parse_document(cursor, format, has_records)
        sample = document or [(has_records and record_on(line)) or line for line in head]
        self._layout = guess_layout(chain.from_iterable(map(lines_in, sample)), known)
        self._lines = lines = Lines(self._layout, () if document else head, ignored)
        if document:
            self._found = read_document(document, cursor.piece, lines)
        else:
            sheet = not has_records and format != "text" and sheet_of(cursor, head, lines)
            self._found = self._by_line(JsonLines(lines) if has_records else sheet or lines)

    def batches(self) -> Iterator[Batch | Fault]:
        """Gather neighbors that have the same layout, and that all have marks or all have none."""
        cursor, passed, size = self._cursor, None, f"{self._layout.size}x{self._layout.size}"
        is_guessed = self._layout.size != Layout(**self._known).size
        advice = f" (read as {size}; if it is not, give Layout(size=...))" * is_guessed

        def likeness(record: Found) -> tuple[Layout | None, bool, bool]:
            lines, entry = record
            return entry.layout, bool(entry.marks), bool(entry.why) or len(lines) > SHORT_STRETCH

        records = self._checked(paired(self._found, self._layout))
        for (own, _, stands_alone), group in groupby(records, likeness):
            while some := list(islice(group, 1 if stands_alone else MOST_GATHERED)):
                (lines, first), entries = some[0], [entry for _, entry in some]
                characters, passed = cursor.characters - (passed or 0), cursor.characters
                if first.why:  # Only a fault in the cells can come from a wrong size.
                    why = (
                        first.why + self._hint * (first.word == INVALID) + advice * bool(first.text)
                    )
                    yield Fault(cursor.name, lines[0], first.word, why)
                    continue
                lines = lines if stands_alone else [line for span, _ in some for line in span]
                cells, marks = (
                    b"".join(e.cells for e in entries),
                    b"".join(e.marks for e in entries),
                )
                yield Batch(
                    cursor.name, lines, own or self._layout, cells, characters, marks, bool(own)
                )
        if passed is None:
            raise InputError(f"no {size} puzzle was found in the file{self._hint}")

    def _by_line(self, reader: Lines | JsonLines | Sheet) -> Iterator[Found]:
        """Read text, JSON Lines or CSV. Between records, the core takes any that are plain."""
        cursor, lines, layout, blocks = (
            self._cursor,
            self._lines,
            self._layout,
            Blocks(self._layout),
        )
        longest = LARGEST_DOCUMENT if isinstance(reader, JsonLines) else LONGEST_LINE
        can_scan = default_target() is not None and uses_digits(layout)
        check = partial(first_failure, matrix_of(layout), deadline=self._deadline)
        while True:
            for scan in reader.scans() if can_scan and blocks.is_idle and lines.is_idle else ():
                for numbers, cells in cursor.take(scan, layout.size, check):
                    yield from blocks.add(numbers, Entry(Kind.PUZZLE, cells))
            here = [cursor.lines + 1]
            may_start = reader is lines and lines.is_idle and not blocks.is_inside_a_puzzle()
            if may_start and (block := block_of_rules(cursor.ahead(3 * layout.size), layout)):
                for _ in range(block[1]):
                    cursor.next_line()
                yield from blocks.add(here, block[0])
            elif line := cursor.next_line(longest):
                for entry in reader.entries(line) or [lines.read(line)]:
                    yield from blocks.add(here, entry)
            else:
                break
        yield from blocks.finish()

    def _checked(self, records: Iterable[Found]) -> Iterator[Found]:
        """Put a fault in the place of each puzzle that may be missing a rule."""
        for lines, entry in records:
            layout = entry.layout or self._layout
            try:
                if entry.cells and not self._layout.box and lacks_regions(layout, self._known):
                    raise InputError(
                        "a grid of this size has no boxes, and this one has no regions"
                    )
                if entry.cells and entry.unread:
                    refuse_unread(matrix_of(layout), entry, self._ignored, self._deadline)
                yield lines, entry
            except InputError as error:
                if lines[1:]:
                    yield from self._checked(one_by_one([(lines, entry)], layout))
                else:
                    yield lines, damaged(str(error))
