"""Shapes made of squares or cubes: their pictures, their orientations, and the standard sets.

A cell is `(row, column)` or `(row, column, layer)`. A shape is a sorted tuple of cells.
"""

import math
import operator
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from dlx_sudoku.errors import InputError, in_words

Cell = tuple[int, ...]
Shape = tuple[Cell, ...]

MAX_CELLS = 1_000_000
HOLES = ". _-0\u00b7"
BOX = re.compile(
    r"\s*(\d{1,9})\s*[x\u00d7]\s*(\d{1,9})(?:\s*[x\u00d7]\s*(\d{1,9}))?\s*", re.IGNORECASE
)

STANDARD_SETS = {
    "dominoes": {"I": "##"},
    "trominoes": {"I": "###", "L": "##/#."},
    "tetrominoes": {"I": "####", "L": "###/#..", "O": "##/##", "S": ".##/##.", "T": "###/.#."},
    "pentominoes": {
        "F": ".##/##./.#.",
        "I": "#####",
        "L": "####/#...",
        "N": "##../.###",
        "P": "##/##/#.",
        "T": "###/.#./.#.",
        "U": "#.#/###",
        "V": "#../#../###",
        "W": "#../##./.##",
        "X": ".#./###/.#.",
        "Y": "####/.#..",
        "Z": "##./.#./.##",
    },
    "soma": {
        "V": "##/#.",
        "L": "###/#..",
        "T": "###/.#.",
        "Z": "##./.##",
        "A": "##|.#/#.|..",
        "B": "##|../#.|#.",
        "P": "##|#./#.|..",
    },
}


class Turn(NamedTuple):
    """A rotation or reflection: where each coordinate comes from, and its sign."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    @property
    def mirrors(self) -> bool:
        """Whether it turns a left hand into a right hand."""
        swaps = sum(a > b for a, b in combinations(self.axes, 2))
        return (swaps + self.signs.count(-1)) % 2 == 1

    def __call__(self, cells: Iterable[Cell]) -> list[Cell]:
        """The image of each cell, moved so that the images touch every axis."""
        pairs = list(zip(self.axes, self.signs, strict=True))
        turned = [tuple(sign * cell[axis] for axis, sign in pairs) for cell in cells]
        return shifted(turned, [-low for low in lowest_corner(turned)])


def turns(dimensions: int, *, mirrors: bool) -> Iterator[Turn]:
    """The rotations, the identity first, and the reflections too if asked."""
    every = product(permutations(range(dimensions)), product((1, -1), repeat=dimensions))
    return (turn for turn in map(Turn._make, every) if mirrors or not turn.mirrors)


def lowest_corner(cells: Iterable[Cell]) -> list[int]:
    """The least of each coordinate."""
    return [min(values) for values in zip(*cells, strict=True)]


def shifted(cells: Iterable[Cell], offset: Iterable[int]) -> list[Cell]:
    """The cells, moved."""
    steps = tuple(offset)
    return [tuple(map(operator.add, cell, steps)) for cell in cells]


def orientations(shape: Shape, *, flips: bool) -> tuple[Shape, ...]:
    """The different ways in which a shape can lie."""
    images = {tuple(sorted(turn(shape))) for turn in turns(len(shape[0]), mirrors=flips)}
    return tuple(sorted(images))


def standard_set(name: str) -> dict[str, str] | None:
    """The pictures of "pentominoes", or of some of them as in "pentominoes:FIL"; or None."""
    name, _, letters = name.partition(":")
    pieces = STANDARD_SETS.get(name.strip().lower())
    if pieces is None or not letters:
        return pieces
    letters = re.sub(r"[\s,]", "", letters.upper())
    if unknown := set(letters) - pieces.keys():
        raise InputError(f"the {name} are {in_words(pieces)}; there is no {min(unknown)!r}")
    if len(set(letters)) < len(letters):
        raise InputError(f"{letters} repeats a piece; name it once, and say how many copies")
    return {letter: pieces[letter] for letter in letters}


def read_shape(given: Any, what: str) -> Shape:
    """A shape from a size such as "6x10", from a picture, or from its cells."""
    if isinstance(given, str):
        box = BOX.fullmatch(given)
        sides = [int(side) for side in box.groups() if side] if box else []
        if math.prod(sides) > MAX_CELLS or len(given) > 4 * MAX_CELLS:
            raise InputError(f"{what} has more than {MAX_CELLS:,} cells")
        given = (
            product(*map(range, sides if all(sides) else [0])) if box else _cells_in(given, what)
        )
    try:
        cells = {tuple(map(operator.index, cell)) for cell in given}
    except TypeError:
        raise InputError(f"{what} must be a size, a picture, or cells such as (0, 1)") from None
    if not cells:
        raise InputError(f"{what} has no cells")
    if set(map(len, cells)) not in ({2}, {3}):
        raise InputError(f"the cells of {what} must all have two coordinates, or all three")
    return tuple(sorted(cells))


def _cells_in(picture: str, what: str) -> list[Cell]:
    """Rows are parted by newlines or "/", and the layers of a row by "|"."""
    text = "\n".join(picture.replace("/", "\n").splitlines())
    delimiter = "[,;]" if re.search("[,;]", text) else "\t" if re.search(r"\S\t+\S", text) else ""
    if delimiter:  # from a spreadsheet
        fields = (re.split(delimiter, row) for row in text.replace('"', "").split("\n"))
        text = "\n".join("".join(field.strip() or "." for field in row) for row in fields)
    rows = textwrap.dedent(text).strip("\n").split("\n")
    if not all(map(str.strip, rows)) and any(map(str.strip, rows)):
        raise InputError(f"{what} has an empty line; put layers side by side, with '|' between")
    marks = set("".join(rows).upper()) - set(HOLES + "|\t")
    if len(marks) > 1:
        shown = in_words(map(repr, sorted(marks)), 4)
        raise InputError(f"{what} is no size such as 6x10, and no picture: it mixes {shown}")
    layers = [row.split("|") for row in rows]
    cells: list[Cell] = []
    for layer in range(depth := max(map(len, layers))):
        lines = [parts[layer].rstrip() if layer < len(parts) else "" for parts in layers]
        lines = textwrap.dedent("\n".join(lines)).split("\n")
        if not "".join(line[1::2] for line in lines).strip():  # a space after every cell
            lines = [line[::2] for line in lines]
        for r, line in enumerate(lines):
            cells += [(r, c, layer) for c, mark in enumerate(line) if mark.upper() in marks]
    return cells if depth > 1 else [cell[:2] for cell in cells]
