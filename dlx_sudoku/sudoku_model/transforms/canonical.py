"""The canonical ("minlex") form: the least of all equivalent sudokus, with a blank as 0.

Sudokus are equivalent if they differ only by the names of the digits, the order of the bands and
of the rows in each, the order of the stacks and of the columns in each, and by transposition where
boxes are square. native/sudoku/canonical.h finds the same form for classic sudokus.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, permutations, product
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of, is_classic, split_cells
from dlx_sudoku.sudoku_model.transforms.symmetries import lines_are_free

if TYPE_CHECKING:
    from _dlx_sudoku import Target

LARGEST_CANONICAL = 10  # The columns of a 10x10 grid have 28,800 orders, and a 12x12 has 82,944.

Band = tuple[bytes, ...]
Thing = TypeVar("Thing")


class _View(NamedTuple):
    """What is left of a sudoku, in one order of its columns, after some rows have been taken.

    Bands and rows are kept sorted, so that views which can only give the same are equal.
    """

    band: Band  # The rest of the band that the latest row came from.
    other_bands: tuple[Band, ...]
    named: bytes  # The digits in the order in which they have appeared, after the blank.


def canonical_texts(
    layout: Layout, cells: bytes, marks: bytes, target: "Target | None"
) -> list[str]:
    """The canonical form of each sudoku, with "0" for a blank unless that is a symbol."""
    if not lines_are_free(layout) or layout.size > LARGEST_CANONICAL:
        size = f"{LARGEST_CANONICAL}x{LARGEST_CANONICAL}"
        raise InputError(
            f"only a layout of plain boxes, up to {size}, has a canonical form here: "
            "no jigsaw, killer or other variant does"
        )
    if marks:
        raise InputError("a sudoku with pencil marks has no canonical form here")
    if target and is_classic(layout):
        least = core.canonical_sudokus(cells)
    else:
        least = b"".join(_least(layout, sudoku) for sudoku in split_cells(cells, layout))
    text = alphabet_of(layout).show(least).replace(".", "." if "0" in layout.symbols else "0")
    return [text[start : start + layout.area] for start in range(0, len(text), layout.area)]


def _least(layout: Layout, cells: bytes) -> bytes:
    """Build the result a row at a time, from all the views that give the least rows so far."""
    views, rows = set(_first_views(layout, cells)), []
    for _ in range(layout.size):
        options = [option for view in views for option in _next_rows(view)]
        rows.append(min(row for row, _ in options))
        views = {view for row, view in options if row == rows[-1]}
    return b"".join(rows)


def _first_views(layout: Layout, cells: bytes) -> Iterator[_View]:
    n, (height, width) = layout.size, layout.box or (0, 0)
    grids = [[cells[k * n : k * n + n] for k in range(n)]]
    if height == width:
        grids.append([cells[k::n] for k in range(n)])
    for stacks in permutations(range(left, left + width) for left in range(0, n, width)):
        for orders, rows in product(product(*map(permutations, stacks)), grids):
            columns = bytes(chain.from_iterable(orders))
            moved = [columns.translate(row.ljust(256)) for row in rows]
            bands = (tuple(sorted(moved[top : top + height])) for top in range(0, n, height))
            yield _View((), tuple(sorted(bands)), b"\0")


def _next_rows(view: _View) -> Iterator[tuple[bytes, _View]]:
    """Each row that can come next, with its digits renamed, and the view that is left after it."""
    for band, other_bands in [view[:2]] if view.band else _each_and_rest(view.other_bands):
        for row, rest in _each_and_rest(band):
            named = bytes(dict.fromkeys(view.named + row))
            yield bytes(map(named.index, row)), _View(rest, other_bands, named)


def _each_and_rest(things: tuple[Thing, ...]) -> Iterable[tuple[Thing, tuple[Thing, ...]]]:
    return ((thing, things[:k] + things[k + 1 :]) for k, thing in enumerate(things))
