"""Reads a shape from any of the forms that a user may give: size, name, picture, mask or cells."""

import math
import operator
import re
import textwrap
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.tiling.grids import GRIDS, Cell, Grid, Shape, grid_named, parts

MAX_CELLS = 1_000_000
DOTS, BLANKS = ".\u00b7", " \t_-0"
HOLES = DOTS + BLANKS
UP, DOWN = "^\u25b2\u25b3", "vV\u25bc\u25bd"  # These marks say which way a triangle points.
POINTS_DOWN = "\\"  # This mark before the first triangle of a picture says that it points down.

_SIDE, _BY = r"\s*(\d{1,9})\s*", "[xX\u00d7]"
SIZE = re.compile(f"{_SIDE}{_BY}{_SIDE}(?:{_BY}{_SIDE})?")
BOARD_NAMES = sorted({name for grid in GRIDS for name in grid.boards})
NAMED = re.compile(rf"\s*({'|'.join(BOARD_NAMES)})[\s:]*(\d{{0,9}})\s*", re.IGNORECASE)


def read_shape(given: Any, what: str, grid: Grid) -> Shape:
    """Return the cells of a shape. `what` names it in messages."""
    if not isinstance(given, str):
        cells = _listed(given, what, grid)
    elif size := SIZE.fullmatch(given):
        sides = [int(side) for side in size.groups() if side]
        sides[1] *= grid.period[1]
        _check_size(math.prod(sides), what)
        cells = list(product(*map(range, sides))) if all(sides) else []
    elif named := NAMED.fullmatch(given):
        cells = _named(named[1].lower(), named[2], what, grid)
    else:
        marks = read_marks(given, what, grid)
        if len(kinds := kinds_of_mark(marks)) > 1:
            raise InputError(mixed_marks(kinds, what))
        cells = sorted(marks)
    _check_size(len(cells), what)
    if not cells:
        raise InputError(f"{what} has no cells")
    return tuple(cells)


def is_picture(given: Any) -> bool:
    """Whether `read_shape` would read this as a picture."""
    return isinstance(given, str) and not SIZE.fullmatch(given) and not NAMED.fullmatch(given)


def kinds_of_mark(marks: dict[Cell, str]) -> set[str]:
    """Return the different marks of a picture, in upper case."""
    return {mark.upper() for mark in set(marks.values())}


def mixed_marks(kinds: set[str], what: str) -> str:
    """Say that a text cannot be the picture of one shape."""
    shown = in_words(map(repr, sorted(kinds)), 4)
    return f"{what} is no size such as 6x10, and no picture: it mixes {shown}"


def read_marks(picture: str, what: str, grid: Grid, holes: str = HOLES) -> dict[Cell, str]:
    """Return the character at each cell of a picture, which is any that is not among the holes.

    Rows end with a newline or "/", and "|" separates the layers of a row.
    """
    _check_size(len(picture) // 4, what)
    text = "\n".join(picture.replace("/", "\n").splitlines())
    delimiter = "[,;]" if re.search("[,;]", text) else "\t" if re.search(r"\S\t+\S", text) else ""
    if delimiter:  # The picture was saved from a spreadsheet.
        fields = (re.split(delimiter, row) for row in text.replace('"', "").split("\n"))
        text = "\n".join("".join(field.strip() or "." for field in row) for row in fields)
    rows = textwrap.dedent(text).strip("\n").split("\n")
    if not all(map(str.strip, rows)) and any(map(str.strip, rows)):
        raise InputError(f"{what} has an empty line; put layers side by side, with '|' between")
    layers = [row.split("|") for row in rows]
    depth = max(map(len, layers))
    marks: dict[Cell, str] = {}
    for layer in range(depth):
        lines = [row[layer].rstrip() if layer < len(row) else "" for row in layers]
        for cell, mark in _layer(textwrap.dedent("\n".join(lines)).split("\n"), what, grid, holes):
            marks[(*cell, layer) if depth > 1 else cell] = mark
    return marks


def _layer(lines: list[str], what: str, grid: Grid, holes: str) -> Iterator[tuple[Cell, str]]:
    """Yield each cell in the picture of one layer, with its mark."""
    spaced = not "".join(line[1::2] for line in lines).strip()  # A space follows every cell.
    marks = {
        (r, c): mark
        for r, line in enumerate(lines)
        for c, mark in enumerate(line[::2] if spaced else line)
        if mark not in holes
    }
    offset, stride, lean = 0, grid.stride, grid.lean
    if grid.period[1] > 1:
        offset = _first_up(marks, what)
    elif stride > 1:
        offsets = {(c - lean * r) % stride for r, c in marks}
        if len(offsets) <= 1 and not spaced:
            offset = sum(offsets)
        elif spaced or not any(" " in line.strip() for line in lines):
            stride, lean = 1, 0  # The rows are not staggered, so they are a parallelogram's.
        else:
            raise InputError(f"in {what}, each row of hexagons must be one space off the last")
    for (r, c), mark in marks.items():
        yield (r, (c - lean * r - offset) // stride), mark


def _first_up(marks: dict[tuple[int, int], str], what: str) -> int:
    """Return 0 if a triangle at the top left corner would point up, and otherwise 1.

    The marks that tell the direction are removed, or replaced by "#".
    """
    kinds = set(marks.values())
    if kinds <= set(UP + DOWN) and not kinds <= set("vV"):
        offsets = {(r + c + (mark in DOWN)) % 2 for (r, c), mark in marks.items()}
        if len(offsets) > 1:
            raise InputError(f"in {what}, triangles that point up and down must alternate")
        marks.update(dict.fromkeys(marks, "#"))
        return offsets.pop()
    first = min(marks, default=(0, 0))
    if marks.get(first) == POINTS_DOWN:
        del marks[first]
    return sum(first) % 2


def _named(name: str, side: str, what: str, grid: Grid) -> list[Cell]:
    if name not in grid.boards:
        grids = " or ".join(repr(other.name) for other in GRIDS if name in other.boards)
        raise InputError(f"{what} is a {name}, which needs the grid {grids}")
    if not side:
        raise InputError(f"{what} needs the length of its side, as in '{name}:4'")
    n, is_inside = int(side), grid.boards[name]
    least = n**grid.dimensions // math.factorial(grid.dimensions)
    _check_size(least, what)
    reach = 2 * n if grid.dimensions == 2 else n
    box = product(*(range(reach * period) for period in grid.period))
    return list(islice((cell for cell in box if is_inside(n, *cell)), MAX_CELLS + 1))


def _listed(given: Any, what: str, grid: Grid) -> list[Cell]:
    """Read a collection of cells, or a mask: a matrix of True and False."""
    try:
        _check_size(len(given) if hasattr(given, "__len__") else 0, what)
        listed = list(islice(_plain(given), MAX_CELLS + 1))
        _check_size(len(listed), what)
        rows = [tuple(map(_plain, row)) for row in listed]
        if (mask := _mask(rows)) is not None:
            return mask
        is_binary = all(value in (0, 1) for row in rows for value in row)
        if rows and is_binary and not _are_plainly_cells(given, listed, rows, grid):
            raise InputError(
                f"the rows of 0s and 1s in {what} may be cells or a mask; give a mask as True and "
                "False or as a picture such as '##/#.', and cells as a list of tuples"
            )
        cells = sorted({tuple(map(operator.index, row)) for row in rows})
    except TypeError:
        raise InputError(
            f"{what} must be a size, a picture, a matrix of True and False, or cells such as (0, 1)"
        ) from None
    if set(map(len, cells)) not in (set(), {2}, {3}):
        raise InputError(f"the cells of {what} must all have two coordinates, or all three")
    return cells


def _are_plainly_cells(given: Any, listed: list[Any], rows: list[Cell], grid: Grid) -> bool:
    """Whether rows of 0s and 1s can only be meant as cells, and not as a mask.

    A list or a set of tuples is how cells are written. Nested lists, nested tuples and arrays must
    be like the standard pieces: sorted, connected, and as near the origin as can be.
    """
    widths = set(map(len, rows))
    if len(set(rows)) < len(rows) or not widths <= {2, 3}:
        return False
    if all(isinstance(row, tuple) for row in listed) and not isinstance(given, tuple):
        return True
    if len(widths) != 1:
        return False
    grid = grid_named(grid.name, *widths)
    cells = grid.padded([tuple(map(int, row)) for row in rows])
    return grid.normalized(cells) == cells and len(list(parts(cells, grid.neighbors))) == 1


def _plain(value: Any) -> Any:
    """Turn an array or a number of NumPy or pandas into lists or a number of Python."""
    return value.__array__().tolist() if hasattr(value, "__array__") else value


def _mask(rows: list[tuple[Any, ...]]) -> list[Cell] | None:
    """Return the cells that are True in a matrix of two or three dimensions, if it is a mask."""
    cells = []
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            deep = isinstance(value, list | tuple)
            for layer, entry in enumerate(value if deep else [value]):
                if not isinstance(entry, bool):
                    return None
                cells += [(r, c, layer)[: 2 + deep]] * entry
    return cells


def _check_size(cells: int, what: str) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{what} has more than {MAX_CELLS:,} cells")
