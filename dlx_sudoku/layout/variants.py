"""The variants: one row of a table for each argument of `Layout` that adds constraints.

The model, the solvers, the generators and the transforms see only constraints, so a new row is all
that they need.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx_sudoku.errors import InputError
from dlx_sudoku.layout.cages import read_cages, read_groups
from dlx_sudoku.layout.units import default_box

if TYPE_CHECKING:
    from dlx_sudoku.layout import Layout

Shape = tuple[int | None, Iterable[tuple[int, int]]]
"""One constraint: its total, or None, and its cells as (row, column)."""


class Variant(NamedTuple):
    """A kind of further constraint.

    Attributes:
        argument: The argument of `Layout` that asks for it.
        kind: The word that names its constraints and their items.
        help: Its rule, in a line.
        shapes: Lists its constraints in a layout that has asked for it.
        read: Checks the caller's value, given the size. It is None if the value is just a flag.
        shaded: Whether pictures shade its cells.
        name: The pattern of a constraint's name in messages; see `constraint_name`.
    """

    argument: str
    kind: str
    help: str
    shapes: Callable[["Layout"], Iterable[Shape]]
    read: Callable[[Any, int], Any] | None = None
    shaded: bool = False
    name: str = "{kind} {number}"

    @property
    def is_flag(self) -> bool:
        """Whether the argument is True or False."""
        return self.read is None


def _diagonals(layout: "Layout") -> Iterator[Shape]:
    lines = range(layout.size)
    yield None, zip(lines, lines, strict=True)
    yield None, zip(lines, reversed(lines), strict=True)


def _windows(layout: "Layout") -> Iterator[Shape]:
    """Blocks of the shape of a box, with one line before each, as many as fit."""
    n, box = layout.size, layout.box or default_box(layout.size)
    if box is None:
        raise InputError(f"a {n}x{n} grid has no windows, since it cannot be cut into boxes")
    height, width = box
    tops, lefts = (range(1, n - side + 1, side + 1) for side in box)
    for top, left in product(tops, lefts):
        yield None, product(range(top, top + height), range(left, left + width))


def _pairs(moves: list[tuple[int, int]], layout: "Layout") -> Iterator[Shape]:
    """The pairs of cells that are one of these downward moves apart, in two boxes or regions."""
    n, lines, regions = layout.size, range(layout.size), layout._groups
    for row, column, (down, across) in product(lines, lines, moves):
        r, c = row + down, column + across
        if r in lines and c in lines and regions[r * n + c] != regions[row * n + column]:
            yield None, [(row, column), (r, c)]


VARIANTS = (
    Variant("diagonal", "diagonal", "both diagonals hold every digit too", _diagonals, shaded=True),
    Variant("windoku", "window", "the shaded windows hold every digit too", _windows, shaded=True),
    Variant(
        "anti_knight",
        "knight",
        "cells that are a knight's move apart differ",
        partial(_pairs, [(1, -2), (1, 2), (2, -1), (2, 1)]),
        name="the knight's move {first}-{last}",
    ),
    Variant(
        "anti_king",
        "king",
        "cells that touch at a corner differ",
        partial(_pairs, [(1, -1), (1, 1)]),
        name="the king's move {first}-{last}",
    ),
    Variant(
        "groups",
        "group",
        "no digit repeats in a group",
        lambda layout: ((None, cells) for cells in layout.groups),
        read_groups,
        shaded=True,
    ),
    Variant(
        "cages",
        "cage",
        "a cage's digits differ, and add up to its total",
        lambda layout: layout.cages,
        read_cages,
        name="the cage at {first}",
    ),
)
