"""Writes sudoku results in the format that was asked for."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import PICTURE_FORMATS
from dlx_sudoku.cli.output import Output, open_output
from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.sudoku_model.layout import split_cells
from dlx_sudoku.sudoku_tools.files import writing
from dlx_sudoku.sudoku_tools.files.writing import Table

# A picture's caption has a phrase for each of these columns.
CAPTIONS = {"difficulty": "{}", "rating": "rated {}", "clues": "{} clues"}


class RecordWriter:
    """Writes tables of records to an output."""

    def __init__(self, output: Output, display: Display) -> None:
        self.output, self._display = output, display
        self._header = b""
        self._told = set[str]()  # The user has been told that reading needs these flags.

    def fit_format(self, table: Table) -> None:
        """Switch to jsonl if the format would lose a rule of these records.

        A format that the user chose stays, provided that flags can bring the rules back.
        """
        output = self.output
        if writing.holds(output.format, table):
            return
        why = f"the {output.format} format cannot hold this sudoku's own rules"
        if not output.is_chosen and output.is_empty:
            self._display.note(f"written as jsonl, since the {output.format} format holds no rules")
            output.format = "jsonl"
        elif not output.is_chosen or (flags := writing.flags_to_read(table)) is None:
            raise InputError(f"{why}; use --format jsonl, csv, svg or pdf")
        elif flags not in self._told:
            self._told.add(flags)
            self._display.say(f"dlx-sudoku: {why}; read it back with {flags}")

    def write(self, table: Table) -> None:
        """Write some records, or draw them."""
        self.fit_format(table)
        output = self.output
        with self._display.timing("write"):
            if output.format == "csv":
                # The header is written again whenever the column for a layout comes or goes.
                header = writing.csv_header(table)
                if not self._header or (header != self._header and _has_cells(table, "puzzle")):
                    output.write(header)
                    self._header = header
            if output.format == "grid":
                output.paragraph(memoryview(writing.as_grids(table))[:-1])
            elif output.format == "pdf" and _has_cells(table, "puzzle", "solution"):
                pairs = zip(_pictures(table, "puzzle"), _pictures(table, "solution"), strict=True)
                for (picture, caption), (solution, _) in pairs:
                    output.album.add(picture, caption, solution)
            elif output.format in PICTURE_FORMATS:
                for picture, caption in _pictures(table, table.shown[0]):
                    output.album.add(picture, caption)
            elif output.format == "drawn" and _has_cells(table, table.shown[0]):
                for picture, caption in _pictures(table, table.shown[0]):
                    output.draw(picture.boxed(), *filter(None, [picture.legend, caption]))
            else:
                output.write(writing.WRITERS.get(output.format, writing.as_lines)(table))
            output.flush()


@contextmanager
def making(args: Namespace, display: Display, noun: str, kind: Table) -> Iterator[RecordWriter]:
    """Open the output for N new sudokus, which are like this empty table, and report at the end."""
    with open_output(args, display, inputs=()) as output:
        output.expect(args.n)
        (writer := RecordWriter(output, display)).fit_format(kind)
        display.begin(f"{noun}s")
        yield writer
    display.finish(counted(args.n, noun))


def _has_cells(table: Table, *names: str) -> bool:
    """Whether these columns hold grids, rather than numbers or words."""
    return all(isinstance(table.columns.get(name), bytes) for name in names)


def _pictures(table: Table, name: str) -> Iterator[tuple[Any, str]]:
    """The picture of each grid in a column, and a caption such as "hard, 24 clues".

    A record that is only a word has that as its caption, and no picture.
    """
    from dlx_sudoku.sudoku_model.layout.pictures import picture_of

    layout, cells = table.layout, table.columns[name]
    if not isinstance(cells, bytes):
        yield from ((None, str(word)) for word in cells)
        return
    clues = cast(bytes, table.columns.get("puzzle", cells))
    marks, volume = table.marks if name == "puzzle" else b"", layout.size**3
    known = [(CAPTIONS[key], table.columns[key]) for key in CAPTIONS if key in table.columns]
    grids = zip(split_cells(cells, layout), split_cells(clues, layout), strict=True)
    for k, (grid, given) in enumerate(grids):
        # A count of 0 clues, which is usual for a killer, is left out.
        caption = ", ".join(phrase.format(values[k]) for phrase, values in known if values[k])
        yield picture_of(layout, grid, given, marks[k * volume : (k + 1) * volume]), caption
