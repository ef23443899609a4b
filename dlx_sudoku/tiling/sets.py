"""The standard sets of pieces, and the reading of the pieces that a user gives."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from functools import cache
from string import ascii_uppercase
from typing import Any

from dlx_sudoku.errors import InputError, flag, in_words
from dlx_sudoku.search.arguments import Bounds, read_bounds
from dlx_sudoku.tiling import grids
from dlx_sudoku.tiling.grids import Grid, GridName, Shape, grid_named
from dlx_sudoku.tiling.shapes import read_shape

BY_LETTER = 'some pieces of a standard set are written as "pentominoes:FIL"'

# A set has pictures if its pieces have customary letters, and else the number of cells in each.
STANDARD_SETS: dict[str, tuple[Grid, int | str]] = {
    "dominoes": (grids.SQUARES, "I=##"),
    "trominoes": (grids.SQUARES, "I=### L=##/#."),
    "tetrominoes": (grids.SQUARES, "I=#### L=###/#.. O=##/## S=.##/##. T=###/.#."),
    "pentominoes": (
        grids.SQUARES,
        "F=.##/##./.#. I=##### L=####/#... N=##../.### P=##/##/#. T=###/.#./.#. U=#.#/### "
        "V=#../#../### W=#../##./.## X=.#./###/.#. Y=####/.#.. Z=##./.#./.##",
    ),
    "hexominoes": (grids.SQUARES, 6),
    "heptominoes": (grids.SQUARES, 7),
    "soma": (
        grids.CUBES,
        "V=##/#. L=###/#.. T=###/.#. Z=##./.## A=##|.#/#.|.. B=##|../#.|#. P=##|#./#.|..",
    ),
    "tetracubes": (grids.CUBES, 4),
    "pentacubes": (grids.CUBES, 5),
    "hexiamonds": (grids.TRIANGLES, 6),
    "heptiamonds": (grids.TRIANGLES, 7),
    "tetrahexes": (grids.HEXAGONS, 4),
    "pentahexes": (grids.HEXAGONS, 5),
}


def standard_set(pieces: Any) -> str | None:
    """Return the name of the set with which a text such as "pentominoes:FIL" begins, if any."""
    name = re.split("[:+]", pieces)[0].strip().lower() if isinstance(pieces, str) else None
    return name if name in STANDARD_SETS else None


def usual_grid(pieces: Any) -> GridName:
    """Return the grid to use for these pieces if the user names none."""
    named = map(standard_set, pieces if isinstance(pieces, list | tuple | Set) else [pieces])
    return next((STANDARD_SETS[name][0].name for name in named if name), "square")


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
    return {n: _fitted(read_shape(s, f"piece {n!r}", grid), grid, n) for n, s in pieces.items()}


def read_rules(
    names: list[Hashable], copies: Any, flips: Any, grid: Grid
) -> tuple[dict[Hashable, Bounds], dict[Hashable, bool]]:
    """Return the copies and the flips of each piece. Each is one value, or a mapping by name."""

    def by_piece(given: Any, default: Any, phrase: str) -> Iterable[tuple[Hashable, Any]]:
        by_name = given if isinstance(given, Mapping) else dict.fromkeys(names, given)
        if unknown := by_name.keys() - names:
            known = f"which is no piece; the pieces are {in_words(map(repr, names), 20)}"
            raise InputError(f"{phrase} {min(unknown, key=repr)!r}, {known}")
        return ((name, by_name.get(name, default)) for name in names)

    given = by_piece(copies, 1, "there are copies of")
    bounds = {name: read_bounds(value, f"piece {name!r}") for name, value in given}
    given = by_piece(flips, None, "flips are set for")
    return bounds, {n: grid.dimensions == 2 if v is None else flag(v, "flips") for n, v in given}


def standard_pieces(text: str, grid: Grid) -> dict[str, Shape]:
    """Return the pieces of standard sets that are joined by "+", or those named after a colon.

    Where the sets have a name in common, each such piece is named in full, as "pentominoes:I".
    """
    chosen: list[tuple[str, str]] = []
    for part in text.split("+"):
        if not (name := standard_set(part)):
            known = in_words(STANDARD_SETS, len(STANDARD_SETS))
            advice = f"a shape goes in a list, and {BY_LETTER}"
            raise InputError(f"the standard sets are {known}, not {part!r}; {advice}")
        own, pieces = STANDARD_SETS[name][0], _pieces_of(name)
        if own.name != grid.name and own is not grid.layer:
            raise InputError(f"the {name} belong to the grid {own.name!r}, not {grid.name!r}")
        for letter in re.findall(r"\d+|[^\s,]", part.partition(":")[2].upper()) or pieces:
            if letter not in pieces:
                raise InputError(f"the {name} are {in_words(pieces)}; there is no {letter!r}")
            if (name, letter) in chosen:
                raise InputError(f"{name}:{letter} is there twice; say how many copies instead")
            chosen.append((name, letter))
    uses = Counter(letter for _, letter in chosen)
    return {k if uses[k] == 1 else f"{name}:{k}": _pieces_of(name)[k] for name, k in chosen}


@cache
def _pieces_of(name: str) -> dict[str, Shape]:
    """Return a standard set. Grown pieces are named A, B, C, or 1, 2, 3 if there are over 26."""
    grid, pieces = STANDARD_SETS[name]
    if isinstance(pieces, str):
        return {entry[0]: read_shape(entry[2:], name, grid) for entry in pieces.split()}
    shapes = _grown(grid, pieces)
    names = ascii_uppercase if len(shapes) <= 26 else map(str, range(1, len(shapes) + 1))
    return dict(zip(names, shapes, strict=False))


def _grown(grid: Grid, size: int) -> list[Shape]:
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
