"""Files of boards and pieces: pictures as `Tiling` takes them, with `//` comments."""

import re
from collections.abc import Collection, Hashable, Iterator
from typing import TextIO

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.files import Path, name_of, read_pieces
from dlx_sudoku.search.arguments import Bounds, read_bounds
from dlx_sudoku.tiling.grids import SQUARES, Grid, Shape, grid_named, parts
from dlx_sudoku.tiling.placed import names_a_piece, shows_pieces
from dlx_sudoku.tiling.shapes import MAX_CELLS, is_picture, read_marks, read_shape

LONGEST_FILE = 4 * MAX_CELLS

_HEADING = re.compile(r"([^:]+):(.*)")
_COPIES = re.compile(r"(\d{1,18})(?:\s*[:-]\s*(\d{1,18})?)?")


def parse_copies(text: str) -> Bounds:
    """Read "2", "1:3" (or "1-3"), "1:" or "any"."""
    text = text.strip().lower()
    if text == "any":
        return 0, None
    if not (match := _COPIES.fullmatch(text)):
        raise InputError(f"copies are written as 2, 1:3, 1: or any, not {text[:40]!r}")
    high = match[2] or (match[1] if text.isdigit() else None)
    return read_bounds((int(match[1]), high and int(high)), "the copies")


def read_board(
    source: Path | TextIO, grid: Grid = SQUARES, pieces: Collection[Hashable] = ()
) -> Shape | str:
    """Read a file that holds one picture, and return its cells.

    If some of the named pieces may already lie on the board, return the picture, for `Tiling`.
    """
    text, what = "\n".join(line for _, line in _lines(source)), f"{name_of(source)}: the board"
    marks = read_marks(text, what, grid) if pieces and is_picture(text) else {}
    if shows_pieces(text, marks) or names_a_piece(marks, pieces):
        return text
    return read_shape(text, what, grid)


def read_shapes(
    source: Path | TextIO, grid: Grid = SQUARES
) -> tuple[dict[str, Shape], dict[str, Bounds]]:
    """Read pieces, and the copies of those that state them.

    Empty lines or headings separate the pictures. A heading is `NAME:` or `NAME: COPIES`.
    """
    name = name_of(source)
    entries: list[tuple[int, str, list[str]]] = []  # Each is a line number, a heading and rows.
    after_gap = True
    for number, line in _lines(source):
        if _HEADING.fullmatch(line):
            entries.append((number, line, []))
        elif line.strip(" \t,;"):
            if after_gap and (not entries or entries[-1][2]):
                entries.append((number, "", []))
            entries[-1][2].append(line)
        after_gap = not line.strip(" \t,;")
    shapes: dict[str, Shape] = {}
    copies: dict[str, Bounds] = {}
    for k, (number, heading, rows) in enumerate(entries, start=1):
        piece, _, how_many = (part.strip() for part in (heading or str(k)).partition(":"))
        try:
            if piece in shapes:
                raise InputError(f"there are two pieces named {piece!r}")
            shapes[piece] = read_shape("\n".join(rows), f"piece {piece!r}", grid)
            if not heading:
                _check_connected(shapes[piece], grid)
            if how_many:
                copies[piece] = parse_copies(how_many)
        except InputError as error:
            raise InputError(f"{name}:{number}: {error}") from None
    if not shapes:
        raise InputError(f"{name}: the file is empty")
    return shapes, copies


def _check_connected(shape: Shape, grid: Grid) -> None:
    """Refuse a picture in parts, which is far more often several pieces than one."""
    grid = grid_named(grid.name, len(shape[0]))
    if (number := len(list(parts(grid.padded(shape), grid.neighbors)))) > 1:
        raise InputError(
            f"this picture has {number:,} separate parts; put pieces under one another, with an "
            "empty line between them, or put a heading such as 'A:' above a piece in parts"
        )


def _lines(source: Path | TextIO) -> Iterator[tuple[int, str]]:
    text = ""
    for piece in read_pieces(source, LONGEST_FILE):
        if len(text := text + piece) > LONGEST_FILE:
            raise InputError(f"{name_of(source)}: it is longer than {LONGEST_FILE:,} characters")
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.lstrip().startswith("//"):
            yield number, line.partition("//")[0].rstrip(" ")
