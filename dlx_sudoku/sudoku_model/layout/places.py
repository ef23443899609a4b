"""The cells that callers give to rules. A *place* is a cell's row and column."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.sudoku_model.layout.cages import Place, Places, listed, read_places
from dlx_sudoku.sudoku_model.layout.units import place_name

Cells = Iterable[Place]


def read_cells(value: Any, name: str, least: int = 1, *, repeats: bool = False) -> Places:
    """A caller's cells in their order. A single cell may stand for a list of one."""
    entries = listed(value, name, "a list of (row, column) cells")
    if len(entries) == 2 and not any(isinstance(entry, Iterable) for entry in entries):
        entries = [value]
    places = read_places(entries, name, repeats=repeats)
    if len(places) < least:
        raise InputError(f"{name} must have at least {counted(least, 'cell')}, not {len(places)}")
    return places


def read_line(value: Any, name: str, least: int = 1, *, repeats: bool = False) -> Places:
    """Like `read_cells`, for cells whose order matters."""
    if isinstance(value, set | frozenset):
        raise InputError(f"the order of the cells of {name} matters, so give a list and not a set")
    return read_cells(value, name, least, repeats=repeats)


def path(places: Places, joint: str = "-") -> str:
    """The names of some cells, as in "r1c1-r1c2"."""
    return joint.join(place_name(*place) for place in places)


def moved_pairs(size: int, moves: Iterable[Place]) -> Iterator[Places]:
    """The pairs of cells that are one of these moves apart, from the top left."""
    lines = range(size)
    for row, column, (down, across) in product(lines, lines, moves):
        if row + down in lines and column + across in lines:
            yield (row, column), (row + down, column + across)
