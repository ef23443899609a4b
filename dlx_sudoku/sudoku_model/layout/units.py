"""Constraints, and the ones that every sudoku has: rows, columns, and boxes or regions."""

import math
from collections.abc import Hashable, Iterable
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from dlx_sudoku.errors import InputError

Unit = tuple[str, int]


class Constraint(NamedTuple):
    """Cells in which no digit repeats. If there are as many cells as digits, it is a unit.

    Attributes:
        kind: A word such as "row" or "cage".
        number: Its place among the constraints of its kind, from 0.
        cells: The numbers of its cells, in rising order.
        total: What a cage's digits add up to; None for every other kind.
    """

    kind: str
    number: int
    cells: tuple[int, ...]
    total: int | None = None


@lru_cache(maxsize=8)
def basic_units(size: int, kind: str, regions: tuple[int, ...]) -> tuple[Constraint, ...]:
    """The rows, the columns, and the regions, whose `kind` is "box" or "region"."""
    area, numbers = size * size, range(size)
    return (
        *(Constraint("row", k, tuple(range(k * size, k * size + size))) for k in numbers),
        *(Constraint("column", k, tuple(range(k, area, size))) for k in numbers),
        *(Constraint(kind, k, tuple(c for c in range(area) if regions[c] == k)) for k in numbers),
    )


def place_name(row: int, column: int) -> str:
    """The name that solvers give a cell, such as "r4c7", which counts from 1."""
    return f"r{row + 1}c{column + 1}"


def default_box(size: int) -> tuple[int, int] | None:
    """The squarest box for a size, or None if the size is prime."""
    height = max(k for k in range(1, math.isqrt(size) + 1) if size % k == 0)
    return (height, size // height) if height > 1 else None


@cache
def box_numbers(height: int, width: int) -> tuple[int, ...]:
    """The box of each cell."""
    lines = range(height * width)
    return tuple(row // height * height + column // width for row in lines for column in lines)


def read_regions(regions: Iterable[Hashable]) -> tuple[int, ...]:
    """The region of each cell, numbered in the order in which the regions first appear."""
    numbers: dict[Hashable, int] = {}
    try:
        names = "".join(regions.split()) if isinstance(regions, str) else regions
        return tuple(numbers.setdefault(name, len(numbers)) for name in names)
    except TypeError:
        raise InputError("regions must be a string, or a flat list of each cell's region") from None


def check_regions(size: int, regions: tuple[int, ...]) -> None:
    """Raise InputError unless the regions cut the grid into units."""
    if len(regions) != size * size:
        raise InputError(f"regions has {len(regions)} cells, but size {size} needs {size * size}")
    for region in range(max(regions) + 1):
        if (cells := regions.count(region)) != size:
            first = place_name(*divmod(regions.index(region), size))
            raise InputError(f"the region at {first} has {cells} cells, not {size}")


@cache
def neighbors(size: int) -> tuple[tuple[int, ...], ...]:
    """For each cell, the cells that share a side with it."""
    places = list(product(range(size), repeat=2))
    numbers = {place: cell for cell, place in enumerate(places)}
    around = ([(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)] for r, c in places)
    return tuple(tuple(numbers[place] for place in four if place in numbers) for four in around)
