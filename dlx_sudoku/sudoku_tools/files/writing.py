"""Sudoku results as text: `line`, `grid`, `csv`, `jsonl` and `fpuzzles`. All can be read back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dlx_sudoku.runtime.engine import core, default_target
from dlx_sudoku.sudoku_model.layout import ALWAYS_SHOWN, Layout, split_cells, uses_digits
from dlx_sudoku.sudoku_model.layout.keywords import keywords_of
from dlx_sudoku.sudoku_model.layout.marks import show_marks
from dlx_sudoku.sudoku_model.layout.symbols import SYMBOLS, likely_symbols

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
    """Whether a format keeps the rules of the puzzles that no flag can bring back."""
    layout = table.layout
    has_own = layout.cages or layout.groups or layout.rules or (table.own_layout and layout.regions)
    return format not in ("line", "grid") or "puzzle" not in table.shown or not has_own


def flags_to_read(format: str, table: Table) -> str:
    """Return the flags without which these records would be read back as other puzzles."""
    has_puzzles = isinstance(table.columns.get("puzzle"), bytes)
    if format == "csv":
        is_lost = (has_puzzles or "grid" in table.columns) and not _has_layout_column(table)
    else:
        is_lost = format in ("line", "grid") and has_puzzles and "puzzle" in table.shown
    flags = []
    for name, value in keywords_of(table.layout).items() if is_lost else ():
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
    return ",".join([*table.columns, *["layout"] * _has_layout_column(table)]).encode() + b"\n"


def as_csv(table: Table) -> bytes:
    """Rows of CSV. Symbols are letters and digits, so only a layout needs quotes."""
    columns = [
        ["" if v is None else str(v) for v in _values(table, name)] for name in table.columns
    ]
    end = "\n"
    if _has_layout_column(table):
        end = ',"{}"\n'.format(_json_encoder()(keywords_of(table.layout)).replace('"', '""'))
    return "".join(",".join(row) + end for row in zip(*columns, strict=True)).encode()


def as_jsonl(table: Table) -> bytes:
    """One JSON object a line, with a "layout" unless the text of the grid implies that."""
    layout, keywords, lines = table.layout, keywords_of(table.layout), []
    is_usual, usual = keywords.keys() <= {"size", "symbols"}, SYMBOLS[: layout.size]
    encode = _json_encoder()
    for row in zip(*(_values(table, name) for name in table.columns), strict=True):
        record: dict[str, object] = dict(zip(table.columns, row, strict=True))
        symbols = likely_symbols(layout.size, str(row[0])) if layout.size > 9 else usual
        if not (is_usual and symbols == layout.symbols):
            record["layout"] = keywords
        lines.append(encode(record) + "\n")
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


def _has_layout_column(table: Table) -> bool:
    """Scripts rely on CSV's columns, so a layout that the 0.1 flags can give adds none."""
    is_newer = not keywords_of(table.layout).keys() <= {*ALWAYS_SHOWN}
    return is_newer or (table.own_layout and bool(table.layout.regions))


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
