"""The standard sets of pieces, and the reading of the pieces that a user gives."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from functools import cache
from string import ascii_uppercase
from typing import Any, NamedTuple

from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.tiling.grids import (
    CUBES,
    HEXAGONS,
    SQUARES,
    TRIANGLES,
    Grid,
    GridName,
    Shape,
    grid_named,
)
from dlx_sudoku.tiling.shapes import read_shape

BY_LETTER = 'some pieces of a standard set are written as "pentominoes:FIL"'


class StandardSet(NamedTuple):
    """A set of pieces: either every shape of `size` cells, or those in `pictures`.

    A set has pictures only if its pieces have customary letters. The others are generated.
    """

    grid: Grid
    size: int = 0
    pictures: str = ""


STANDARD_SETS = {
    "dominoes": StandardSet(SQUARES, pictures="I=##"),
    "trominoes": StandardSet(SQUARES, pictures="I=### L=##/#."),
    "tetrominoes": StandardSet(SQUARES, pictures="I=#### L=###/#.. O=##/## S=.##/##. T=###/.#."),
    "pentominoes": StandardSet(
        SQUARES,
        pictures="F=.##/##./.#. I=##### L=####/#... N=##../.### P=##/##/#. T=###/.#./.#. U=#.#/### "
        "V=#../#../### W=#../##./.## X=.#./###/.#. Y=####/.#.. Z=##./.#./.##",
    ),
    "hexominoes": StandardSet(SQUARES, 6),
    "heptominoes": StandardSet(SQUARES, 7),
    "soma": StandardSet(
        CUBES,
        pictures="V=##/#. L=###/#.. T=###/.#. Z=##./.## A=##|.#/#.|.. B=##|../#.|#. P=##|#./#.|..",
    ),
    "tetracubes": StandardSet(CUBES, 4),
    "pentacubes": StandardSet(CUBES, 5),
    "hexiamonds": StandardSet(TRIANGLES, 6),
    "heptiamonds": StandardSet(TRIANGLES, 7),
    "tetrahexes": StandardSet(HEXAGONS, 4),
    "pentahexes": StandardSet(HEXAGONS, 5),
}


def standard_set(pieces: Any) -> StandardSet | None:
    """Return the set that a text such as "pentominoes:FIL" begins by naming, if it is such."""
    return STANDARD_SETS.get(_set_name(pieces)) if isinstance(pieces, str) else None


def usual_grid(pieces: Any) -> GridName:
    """Return the grid to use for these pieces if the user names none."""
    named = map(standard_set, pieces if isinstance(pieces, list | tuple | Set) else [pieces])
    return next((found.grid.name for found in named if found), "square")


def read_pieces(pieces: Any, grid: Grid) -> dict[Hashable, Shape]:
    """Return the shape of each piece, with as many coordinates as the grid's cells have."""
    if isinstance(pieces, str):
        pieces = standard_pieces(pieces, grid)
    elif not isinstance(pieces, Iterable):
        raise InputError(f"pieces must be a name, a mapping or a list, not {pieces!r}")
    elif not isinstance(pieces, Mapping):
        entries = list(pieces)
        sets = "+".join(filter(standard_set, entries))
        pieces = {k: entry for k, entry in enumerate(entries) if not standard_set(entry)}
        pieces = standard_pieces(sets, grid) | pieces if sets else pieces
    pictures = [shape for shape in pieces.values() if isinstance(shape, str)]
    drawn_with = {mark for picture in pictures if len(picture) > 1 for mark in picture}
    for letter in pictures:
        if len(letter) == 1 and letter.isalpha() and letter not in drawn_with:
            raise InputError(f"for a single cell write '#', not {letter!r}; {BY_LETTER}")
    shapes = {}
    for name, given in pieces.items():
        shapes[name] = _fitted(read_shape(given, f"piece {name!r}", grid), grid, name)
    return shapes


def _set_name(text: str) -> str:
    return re.split("[:+]", text)[0].strip().lower()


def standard_pieces(text: str, grid: Grid) -> dict[str, Shape]:
    """Return the pieces of one standard set, or of several that are joined by "+".

    Where the sets have a name in common, each such piece is named in full, as "pentominoes:I".
    """
    sets = [(_set_name(part), _chosen_pieces(part, grid)) for part in text.split("+")]
    uses = Counter(name for _, chosen in sets for name in chosen)
    pieces = {}
    for set_name, chosen in sets:
        for name, shape in chosen.items():
            if (full := f"{set_name}:{name}") in pieces:
                raise InputError(f"{full} is there twice; name it once, and say how many copies")
            pieces[name if uses[name] == 1 else full] = shape
    return pieces


def _chosen_pieces(text: str, grid: Grid) -> Mapping[str, Shape]:
    """Return the pieces of a standard set, or those of them that are named after a colon."""
    name, chosen = _set_name(text), text.partition(":")[2].upper()
    if name not in STANDARD_SETS:
        known = in_words(STANDARD_SETS, len(STANDARD_SETS))
        advice = f"a shape goes in a list, and {BY_LETTER}"
        raise InputError(f"the standard sets are {known}, not {text!r}; {advice}")
    own = STANDARD_SETS[name].grid
    if own.name != grid.name and own is not grid.layer:
        raise InputError(f"the {name} belong to the grid {own.name!r}, not {grid.name!r}")
    pieces = _pieces_of(name)
    names = re.findall(r"\d+|[^\s,]", chosen) or list(pieces)
    if unknown := set(names) - pieces.keys():
        raise InputError(f"the {name} are {in_words(pieces)}; there is no {min(unknown)!r}")
    if len(set(names)) < len(names):
        raise InputError(f"{chosen} repeats a piece; name it once, and say how many copies")
    return {name: pieces[name] for name in names}


@cache
def _pieces_of(name: str) -> dict[str, Shape]:
    """Return a standard set. Grown pieces are named A, B, C, or 1, 2, 3 if there are over 26."""
    grid, size, pictures = STANDARD_SETS[name]
    if pictures:
        return {entry[0]: read_shape(entry[2:], name, grid) for entry in pictures.split()}
    shapes = grown(grid, size)
    names = ascii_uppercase if len(shapes) <= 26 else map(str, range(1, len(shapes) + 1))
    return dict(zip(names, shapes, strict=False))


def grown(grid: Grid, size: int) -> list[Shape]:
    """Return every connected shape of this many cells, each in the least of its orientations.

    Mirror images count as one shape on a flat grid, where a piece can be turned over.
    """
    shapes: set[Shape] = {((0,) * grid.dimensions,)}
    for _ in range(size - 1):
        larger = {
            grid.normalized([*shape, near])
            for shape in shapes
            for cell in shape
            for near in grid.neighbors(cell)
            if near not in shape
        }
        shapes = {grid.orientations(shape, flips=grid.dimensions == 2)[0] for shape in larger}
    return sorted(shapes)


def _fitted(shape: Shape, grid: Grid, name: Hashable) -> Shape:
    """Put a flat shape in layer 0 of a solid grid, or lay a solid's flat shape on a flat grid."""
    if len(shape[0]) <= grid.dimensions:
        return grid.padded(shape)
    grid_named(grid.name, 3)  # This refuses a grid that has no solid form.
    for axis in (2, 1, 0):
        if len({cell[axis] for cell in shape}) == 1:
            return tuple(cell[:axis] + cell[axis + 1 :] for cell in shape)
    raise InputError(f"piece {name!r} is not flat, but the board is")
