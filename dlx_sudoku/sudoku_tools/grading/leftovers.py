"""The further totals that a killer's cages imply, by what players call the rule of 45.

The digits of a unit, or of adjacent rows or columns, have a known total. Take away the cages that
lie inside, and the cells that are left (the *innies*) have a known total too. If cages cover the
whole area, so do the cells at which they stick out of it (the *outies*).
"""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from dlx_sudoku.sudoku_model.layout import Layout, constraint_name, constraints_of


class Leftover(NamedTuple):
    """Cells that add up to a total, and a clause that says why. Their digits may repeat."""

    cells: list[int]
    total: int
    why: str


def leftovers_of(layout: Layout) -> list[Leftover]:
    """The innies and outies of a layout, those of single units first."""
    cages = [(rule.total, set(rule.cells)) for rule in constraints_of(layout) if rule.total]
    found: dict[frozenset[int], Leftover] = {}
    for name, area in _areas(layout) if cages else ():
        total = len(area) * (layout.size + 1) // 2
        inside = [(amount, cells) for amount, cells in cages if cells <= area]
        across = [cage for cage in cages if not (cage[1] <= area or cage[1].isdisjoint(area))]
        taken = sum(amount for amount, _ in inside)
        innies = area.difference(*(cells for _, cells in inside))
        covering = set().union(*(cells for _, cells in across))
        start = f"the digits of {name} add up to {total}, and the cages"
        if inside and 0 < len(innies) < layout.size:
            why = f"{start} inside add up to {taken}"
            found.setdefault(frozenset(innies), Leftover(sorted(innies), total - taken, why))
        if innies <= covering and 0 < len(outies := covering - area) < layout.size:
            taken += sum(amount for amount, _ in across)
            why = f"{start} that cover them add up to {taken}"
            found.setdefault(frozenset(outies), Leftover(sorted(outies), taken - total, why))
    return list(found.values())


def _areas(layout: Layout) -> Iterator[tuple[str, set[int]]]:
    for unit, cells in layout.units.items():
        yield constraint_name(layout, *unit), set(cells)
    bands = sorted(combinations(range(layout.size), 2), key=lambda ends: ends[1] - ends[0])
    for (first, last), kind in product(bands, ["row", "column"]):
        band = set[int]().union(*(layout.units[kind, k] for k in range(first, last + 1)))
        yield f"{kind}s {first + 1} to {last + 1}", band
