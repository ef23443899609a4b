"""Files of boards and pieces: pictures as `Tiling` takes them, with `//` comments."""

import re
from collections.abc import Iterator
from typing import TextIO

from dlx_sudoku.errors import InputError
from dlx_sudoku.files import Path, name_of, read_pieces
from dlx_sudoku.search.model import Bounds, read_bounds
from dlx_sudoku.tiling.shapes import MAX_CELLS, Shape, read_shape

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


def read_board(source: Path | TextIO) -> Shape:
    """Read a file that holds one picture."""
    picture = "\n".join(line for _, line in _lines(source))
    return read_shape(picture, f"{name_of(source)}: the board")


def read_shapes(source: Path | TextIO) -> tuple[dict[str, Shape], dict[str, Bounds]]:
    """Read pieces, and the copies of those that state them.

    Pictures are parted by empty lines or by headings: `NAME:` or `NAME: COPIES`.
    """
    name = name_of(source)
    entries: list[tuple[int, str, list[str]]] = []  # first line, heading and rows
    parted = True
    for number, line in _lines(source):
        if _HEADING.fullmatch(line):
            entries.append((number, line, []))
        elif line.strip(" \t,;"):
            if parted and (not entries or entries[-1][2]):
                entries.append((number, "", []))
            entries[-1][2].append(line)
        parted = not line.strip(" \t,;")
    shapes: dict[str, Shape] = {}
    copies: dict[str, Bounds] = {}
    for k, (number, heading, rows) in enumerate(entries, start=1):
        piece, _, how_many = (part.strip() for part in (heading or str(k)).partition(":"))
        try:
            if piece in shapes:
                raise InputError(f"there are two pieces named {piece!r}")
            shapes[piece] = read_shape("\n".join(rows), f"piece {piece!r}")
            if how_many:
                copies[piece] = parse_copies(how_many)
        except InputError as error:
            raise InputError(f"{name}:{number}: {error}") from None
    if not shapes:
        raise InputError(f"{name}: the file is empty")
    return shapes, copies


def _lines(source: Path | TextIO) -> Iterator[tuple[int, str]]:
    text = ""
    for piece in read_pieces(source, LONGEST_FILE):
        if len(text := text + piece) > LONGEST_FILE:
            raise InputError(f"{name_of(source)}: it is longer than {LONGEST_FILE:,} characters")
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.lstrip().startswith("//"):
            yield number, line.partition("//")[0].rstrip(" ")
