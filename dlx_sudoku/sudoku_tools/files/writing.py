"""Sudoku results as text: `line`, `grid`, `csv`, `jsonl` and `fpuzzles`. All can be read back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from dlx_sudoku.runtime.engine import core, default_target
from dlx_sudoku.sudoku_model.layout import Layout, split_cells, uses_digits
from dlx_sudoku.sudoku_model.layout.keywords import keywords_of
from dlx_sudoku.sudoku_model.layout.marks import show_marks
from dlx_sudoku.sudoku_model.layout.symbols import likely_symbols

Column = bytes | Sequence[object]
"""The cells of some grids, or one value for each record. Only `jsonl` takes nested values."""


class Table(NamedTuple):
    """Some records of one layout."""

    layout: Layout
    columns: dict[str, Column]
    shown: tuple[str, ...]  # `line` and `grid` have only these columns.
    marks: bytes = b""  # These pencil marks are written in place of the "puzzle" column's cells.
    own_layout: bool = False  # The layout came with the records, so no flag can bring it back.


def holds(format: str, table: Table) -> bool:
    """Whether records are read back with their rules. A solution or a count needs none."""
    has_sudokus = table.shown[0] in ("puzzle", "grid")
    return format not in ("line", "grid") or not has_sudokus or _is_implied(table.layout)


def flags_to_read(table: Table) -> str | None:
    """Return the flags that give the layout of these records, or None if no flags can."""
    layout, flags = table.layout, []
    if layout.cages or layout.groups or layout.rules or (table.own_layout and layout.regions):
        return None
    for name, value in keywords_of(layout).items():
        if name != "size":
            argument = "x".join(map(str, value)) if name == "box" else value
            flags.append("--" + name.replace("_", "-") + f" {argument}" * (value is not True))
    return " ".join(flags)


def as_lines(table: Table) -> bytes:
    """One record a line, with a space between its columns."""
    return _rows(table, table.shown, " ") if table.shown[1:] else _lines(table, table.shown[0])


def as_grids(table: Table) -> bytes:
    """The course format. Every record is followed by an empty line; other columns are a title."""
    layout, cells = table.layout, table.columns[table.shown[0]]
    if not isinstance(cells, bytes) or (table.marks and table.shown[0] == "puzzle"):
        return as_lines(table).replace(b"\n", b"\n\n")
    gaps = (b" " * (layout.size - 1) + b"\n") * layout.size
    text = _grids_as_text(layout, cells, gaps, "." if "0" in layout.symbols else "0")
    if len(table.shown) == 1:
        return text
    titles = _rows(table, table.shown[1:], " ").splitlines()
    return b"".join(b"%s\n%s\n\n" % pair for pair in zip(titles, text.split(b"\n\n"), strict=False))


def csv_header(table: Table) -> bytes:
    """The first line of a CSV file."""
    names = [*table.columns] if _is_implied(table.layout) else [*table.columns, "layout"]
    return ",".join(names).encode() + b"\n"


def as_csv(table: Table) -> bytes:
    """Rows of CSV. Symbols are letters and digits, so only a layout needs quotes."""
    import json  # The course commands start sooner without it.

    quoted = json.dumps(keywords_of(table.layout), ensure_ascii=False).replace('"', '""')
    end = "\n" if _is_implied(table.layout) else f',"{quoted}"\n'
    return _rows(table, [*table.columns], ",", end)


def as_jsonl(table: Table) -> bytes:
    """One JSON object a line, with a "layout" unless the text of the grid implies that."""
    import json

    layout, encode, lines = table.layout, json.JSONEncoder(ensure_ascii=False).encode, []
    is_implied, end = _is_implied(layout), f', "layout": {encode(keywords_of(layout))}}}\n'
    start = "{" + ", ".join(f'"{name}": %s' for name in table.columns)
    grids = [name for name, column in table.columns.items() if isinstance(column, bytes)]
    columns = table.columns | {name: _lines(table, name).decode().split() for name in grids}
    for row in zip(*(map(encode, column) for column in columns.values()), strict=True):
        # On a large grid, the reader finds the symbols from the cells of each record.
        symbols = likely_symbols(layout.size, row[0][1:-1]) if layout.size > 9 else layout.symbols
        lines.append(start % row + ("}\n" if is_implied and symbols == layout.symbols else end))
    return "".join(lines).encode()


def as_links(table: Table) -> bytes:
    """One link to f-puzzles a line. It has any solution, filled in if that is the result."""
    from dlx_sudoku.sudoku_model.notations.links import link_of

    layout, result = table.layout, table.columns[table.shown[0]]
    puzzles, solutions = table.columns.get("puzzle", result), table.columns.get("solution")
    if not (isinstance(result, bytes) and isinstance(puzzles, bytes)):
        return as_lines(table)
    area, volume, links = layout.area, layout.size**3, []
    for k, clues in enumerate(split_cells(puzzles, layout)):
        solution = solutions[k * area : (k + 1) * area] if isinstance(solutions, bytes) else b""
        marks = table.marks[k * volume : (k + 1) * volume]
        links.append(link_of(layout, clues, marks, solution, filled=result is solutions) + "\n")
    return "".join(links).encode()


TEXT_FORMATS = {"line": as_lines, "grid": as_grids, "csv": as_csv, "jsonl": as_jsonl}
WRITERS = {**TEXT_FORMATS, "fpuzzles": as_links}  # A link keeps no symbols and no other columns.


def _is_implied(layout: Layout) -> bool:
    """Whether a reader finds this layout from the cells alone."""
    has_usual_symbols = likely_symbols(layout.size, layout.symbols) == layout.symbols
    return has_usual_symbols and keywords_of(layout).keys() <= {"size", "symbols"}


def _rows(table: Table, names: Sequence[str], between: str, end: str = "\n") -> bytes:
    columns = [_lines(table, name).decode().splitlines() for name in names]
    return "".join(between.join(row) + end for row in zip(*columns, strict=True)).encode()


def _lines(table: Table, name: str) -> bytes:
    """Return a column with a line for each record."""
    layout, column = table.layout, table.columns[name]
    if name == "puzzle" and table.marks:
        column = re.findall("." * layout.size**3, show_marks(layout, table.marks))
    if isinstance(column, bytes):
        return _grids_as_text(layout, column, b"", ".")
    with suppress(TypeError, ValueError):  # Counts below 10 are much quicker to write as bytes.
        if not (counts := bytes(column)).strip(bytes(range(10))):  # type: ignore[arg-type]
            return "\n".join([*counts.hex()[1::2], ""]).encode()
    return "".join("\n" if value is None else f"{value}\n" for value in column).encode()


def _grids_as_text(layout: Layout, cells: bytes, gaps: bytes, blank: str) -> bytes:
    """Write each cell, then its gap if there are any, and a line end after each grid."""
    area, symbols = layout.area, dict(enumerate(layout.symbols, start=ord("1")))
    if default_target():
        text = core.grids_to_text(cells, area, gaps, ord(blank))
    else:
        characters = cells.translate(bytes([ord(blank), *symbols]).ljust(256))
        record = (bytes(byte for gap in gaps for byte in (0, gap)) or bytes(area)) + b"\n"
        buffer = bytearray(record * (len(cells) // area))
        for cell in range(area):
            buffer[cell * (2 if gaps else 1) :: len(record)] = characters[cell::area]
        text = bytes(buffer)
    return text if uses_digits(layout) else text.decode().translate(symbols).encode()
