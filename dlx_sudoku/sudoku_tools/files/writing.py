"""Sudoku results as text: `line`, `grid`, `csv`, `jsonl` and `fpuzzles`. All can be read back."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from dlx_sudoku.runtime.engine import core, default_target
from dlx_sudoku.sudoku_model.layout import Layout, split_cells, uses_digits
from dlx_sudoku.sudoku_model.layout.keywords import keywords_of
from dlx_sudoku.sudoku_model.layout.marks import show_marks
from dlx_sudoku.sudoku_model.layout.symbols import likely_symbols

Column = bytes | Sequence[object]
"""The cells of some grids, or one value for each record. Only `jsonl` takes nested values."""


class Table(NamedTuple):
    """Some records of one layout.

    Attributes:
        shown: The columns that `line` and `grid` have. `csv` and `jsonl` have all of them.
        marks: The pencil marks of the "puzzle" column, which are written in place of its cells.
        own_layout: Whether the layout belongs to these records, so that no flag can bring it back.
    """

    layout: Layout
    columns: dict[str, Column]
    shown: tuple[str, ...]
    marks: bytes = b""
    own_layout: bool = False


def holds(format: str, table: Table) -> bool:
    """Whether these records, in this format, are read back with all their rules.

    A solution or a count is only the answer to a puzzle, so it needs no rules.
    """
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
    first = _column(table, table.shown[0])
    if len(table.shown) == 1 and isinstance(first, bytes):
        return _grids_as_text(table.layout, first, b"", ".")
    if len(table.shown) == 1 and (digits := _single_digits(first)):
        return grids_to_text(digits, 1, b"", ord("0"))
    columns = [map(str, _values(table, name)) for name in table.shown]
    return "".join(" ".join(row) + "\n" for row in zip(*columns, strict=True)).encode()


def as_grids(table: Table) -> bytes:
    """The course format. Every record is followed by an empty line; other columns are a title."""
    layout, cells = table.layout, _column(table, table.shown[0])
    if not isinstance(cells, bytes):
        return as_lines(table).replace(b"\n", b"\n\n")
    gaps = (b" " * (layout.size - 1) + b"\n") * layout.size
    text = _grids_as_text(layout, cells, gaps, "." if "0" in layout.symbols else "0")
    if len(table.shown) == 1:
        return text
    titles = as_lines(table._replace(shown=table.shown[1:])).splitlines()
    return b"".join(b"%s\n%s\n\n" % pair for pair in zip(titles, text.split(b"\n\n"), strict=False))


def csv_header(table: Table) -> bytes:
    """The first line of a CSV file."""
    names = [*table.columns] if _is_implied(table.layout) else [*table.columns, "layout"]
    return ",".join(names).encode() + b"\n"


def as_csv(table: Table) -> bytes:
    """Rows of CSV. Symbols are letters and digits, so only a layout needs quotes."""
    columns = [
        ["" if v is None else str(v) for v in _values(table, name)] for name in table.columns
    ]
    end = "\n"
    if not _is_implied(table.layout):
        end = ',"{}"\n'.format(_json_encoder()(keywords_of(table.layout)).replace('"', '""'))
    return "".join(",".join(row) + end for row in zip(*columns, strict=True)).encode()


def as_jsonl(table: Table) -> bytes:
    """One JSON object a line, with a "layout" unless the text of the grid implies that."""
    layout, encode, lines = table.layout, _json_encoder(), []
    is_implied, end = _is_implied(layout), f', "layout": {encode(keywords_of(layout))}}}\n'
    start = "{" + ", ".join(f'"{name}": %s' for name in table.columns)
    for row in zip(*(map(encode, _values(table, name)) for name in table.columns), strict=True):
        # On a large grid, the reader finds the symbols from the cells of each record.
        symbols = likely_symbols(layout.size, row[0][1:-1]) if layout.size > 9 else layout.symbols
        lines.append(start % row + ("}\n" if is_implied and symbols == layout.symbols else end))
    return "".join(lines).encode()


def as_links(table: Table) -> bytes:
    """One link to f-puzzles a line. It has any solution, filled in if that is the result."""
    from dlx_sudoku.sudoku_model.notations.links import link_of

    layout, result = table.layout, table.columns[table.shown[0]]
    if not isinstance(result, bytes):
        return as_lines(table)
    puzzles, solutions = table.columns.get("puzzle", result), table.columns.get("solution")
    assert isinstance(puzzles, bytes), "a result with cells has a puzzle"
    area, volume, links = layout.area, layout.size**3, []
    for k, clues in enumerate(split_cells(puzzles, layout)):
        solution = solutions[k * area : (k + 1) * area] if isinstance(solutions, bytes) else b""
        marks = table.marks[k * volume : (k + 1) * volume]
        links.append(link_of(layout, clues, marks, solution, filled=result is solutions) + "\n")
    return "".join(links).encode()


TEXT_FORMATS = {"line": as_lines, "grid": as_grids, "csv": as_csv, "jsonl": as_jsonl}
WRITERS = {**TEXT_FORMATS, "fpuzzles": as_links}  # A link keeps no symbols and no other columns.


def _json_encoder() -> Callable[[object], str]:
    import json  # The course commands start sooner without it.

    return json.JSONEncoder(ensure_ascii=False).encode


@lru_cache(maxsize=1)
def _is_implied(layout: Layout) -> bool:
    """Whether a reader finds this layout from the cells alone."""
    has_usual_symbols = likely_symbols(layout.size, layout.symbols) == layout.symbols
    return has_usual_symbols and keywords_of(layout).keys() <= {"size", "symbols"}


def _column(table: Table, name: str) -> Column:
    if name != "puzzle" or not table.marks:
        return table.columns[name]
    text, length = show_marks(table.layout, table.marks), table.layout.size**3
    return [text[start : start + length] for start in range(0, len(text), length)]


def _values(table: Table, name: str) -> Sequence[object]:
    column = _column(table, name)
    if isinstance(column, bytes):
        return _grids_as_text(table.layout, column, b"", ".").decode().splitlines()
    return column


def _single_digits(column: Column) -> bytes | None:
    """Small counts as cells, which are much quicker to write."""
    try:
        digits = bytes(column)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None
    return None if digits.strip(bytes(range(10))) else digits


def _grids_as_text(layout: Layout, cells: bytes, gaps: bytes, blank: str) -> bytes:
    text = grids_to_text(cells, layout.area, gaps, ord(blank))
    if uses_digits(layout):
        return text
    symbols = dict(enumerate(layout.symbols, start=ord("1")))
    return text.decode().translate(symbols).encode()


def grids_to_text(cells: bytes, area: int, gaps: bytes, blank: int) -> bytes:
    """Each cell as "0" + its digit or `blank`, then its gap if any; a newline after each grid."""
    if default_target():
        return core.grids_to_text(cells, area, gaps, blank)
    characters = cells.translate(bytes([blank, *range(ord("1"), 256)]).ljust(256))
    record = (bytes(byte for gap in gaps for byte in (0, gap)) or bytes(area)) + b"\n"
    text = bytearray(record * (len(cells) // area))
    for cell in range(area):
        text[cell * (2 if gaps else 1) :: len(record)] = characters[cell::area]
    return bytes(text)
