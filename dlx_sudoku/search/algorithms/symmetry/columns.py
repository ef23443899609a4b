"""A matrix item by item, and the matrix whose options are orbits of another's options."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import accumulate, chain, pairwise, repeat
from typing import NamedTuple

from dlx_sudoku.search.matrix import Matrix


class Column(NamedTuple):
    """An item: its bounds, and the options that hold it with each `(weight, color)`."""

    is_primary: bool
    low: int
    high: int
    holders: dict[tuple[int, int], list[int]]

    def shape(self) -> Hashable:
        """Return a value that is equal for *twins*: items that state the same constraint."""
        ways = (
            (weight, bool(color), *options) for (weight, color), options in self.holders.items()
        )
        return self.is_primary, self.low, self.high, frozenset(ways)


def columns_of(matrix: Matrix, excluded: set[int], check: Callable[[], None]) -> list[Column]:
    """Return the column of each item, without the excluded options."""
    bounds = enumerate(zip(*matrix.all_bounds(), strict=True))
    columns = [Column(item < len(matrix.low), low, high, {}) for item, (low, high) in bounds]
    ways = zip(matrix.weights or repeat(1), matrix.colors or repeat(0), strict=False)
    for option, (start, end) in enumerate(pairwise(matrix.starts)):
        check()
        for item, way in zip(matrix.items[start:end], ways, strict=False):
            if option not in excluded:
                columns[item].holders.setdefault(way, []).append(option)
    return columns


def quotient(
    columns: Iterable[Column], orbits: Sequence[Sequence[int]]
) -> tuple[Matrix, list[Sequence[int]]]:
    """Return the problem of choosing whole orbits of options, and the orbit that each option is.

    Its solutions are the original's that the group maps to themselves. Options that are in none of
    the orbits are left out, and so are orbits whose options clash with one another. The items of
    one orbit become twins, so one column of each orbit is enough. Primary columns must come first.
    """
    orbit_of = {option: k for k, orbit in enumerate(orbits) for option in orbit}
    clashing: set[int] = set()
    merged: dict[Hashable, tuple[Column, dict[int, tuple[int, int]]]] = {}
    for column in columns:
        uses: dict[int, tuple[int, int]] = {}
        for (weight, color), options in column.holders.items():
            for k in map(orbit_of.get, options):
                if k is not None:
                    before, old_color = uses.get(k, (0, color))
                    uses[k] = (total := 1 if color else before + weight), color
                    if total > column.high or color != old_color:
                        clashing.add(k)
        merged.setdefault((*column[:3], frozenset(uses.items())), (column, uses))
    rows: dict[int, list[tuple[int, int, int]]] = {
        k: [] for k in range(len(orbits)) if k not in clashing
    }
    palette = {0: 0}
    for item, (_, uses) in enumerate(merged.values()):
        for k in uses.keys() & rows.keys():
            weight, color = uses[k]
            rows[k].append((item, weight, palette.setdefault(color, len(palette))))
    entries = list(chain.from_iterable(rows.values()))
    items, weights, colors = ([entry[field] for entry in entries] for field in range(3))
    primary = [column for column, _ in merged.values() if column.is_primary]
    matrix = Matrix(
        len(merged),
        list(accumulate(map(len, rows.values()), initial=0)),
        items,
        colors if any(colors) else [],
        [column.low for column in primary],
        [column.high for column in primary],
        weights if max(weights, default=1) > 1 else [],
    )
    return matrix, [orbits[k] for k in rows]
