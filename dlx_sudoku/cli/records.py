"""Writes sudoku results in the format that was asked for."""

from collections.abc import Iterator
from typing import Any

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.output import Output
from dlx_sudoku.formats.sudoku.tables import TEXT_FORMATS, Table, as_lines, csv_header
from dlx_sudoku.layout import split_cells

Prepared = tuple[Table, bytes]


class RecordWriter:
    """`prepare` does the costly part, on any thread. `write` must be called in order."""

    def __init__(self, output: Output, display: Display) -> None:
        self._output, self._display = output, display
        self._header_due = output.format == "csv"

    def prepare(self, table: Table) -> Prepared:
        """Turn records into text, unless they are to be drawn."""
        with self._display.timing("format"):
            as_text = TEXT_FORMATS.get(self._output.format)
            return table, as_text(table) if as_text else b""

    def write(self, table: Table, text: bytes) -> None:
        """Write prepared records."""
        output = self._output
        with self._display.timing("write"):
            if self._header_due:
                output.write(csv_header(table))
                self._header_due = False
            if output.format == "grid":
                output.paragraph(memoryview(text)[:-1])
            elif output.format == "svg":
                for picture, caption in _pictures(table):
                    output.add_picture(picture, caption)
            elif output.format == "drawn" and isinstance(table.columns[table.shown[0]], bytes):
                for picture, caption in _pictures(table):
                    output.draw(picture.boxed(), *[caption] * bool(caption))
            else:
                output.write(text or as_lines(table))
            output.flush()


def _pictures(table: Table) -> Iterator[tuple[Any, str]]:
    """Each record's picture, if it has a grid, and its caption."""
    from dlx_sudoku.layout.pictures import picture_of

    layout, columns = table.layout, table.columns
    cells = columns[table.shown[0]]
    if not isinstance(cells, bytes):
        yield from ((None, str(word)) for word in cells)
        return
    puzzles = columns.get("puzzle")
    clues = split_cells(puzzles if isinstance(puzzles, bytes) else cells, layout)
    for k, grid in enumerate(split_cells(cells, layout)):
        words = [str(columns["difficulty"][k])] if "difficulty" in columns else []
        words += [f"{columns['clues'][k]} clues"] if "clues" in columns else []
        yield picture_of(layout, grid, next(clues)), ", ".join(words)
