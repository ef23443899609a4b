"""The canonical ("minlex") form: the least of all equivalent sudokus, with a blank as 0.

Sudokus are equivalent if they differ only by the names of the digits, the order of the bands and
of the rows in each, the order of the stacks and of the columns in each, and by transposition where
boxes are square. native/sudoku/canonical.h finds the same form for classic sudokus.
"""

from collections.abc import Iterator
from itertools import chain, permutations, product
from typing import TYPE_CHECKING

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of, is_classic, split_cells
from dlx_sudoku.sudoku_model.transforms.symmetries import lines_are_free

if TYPE_CHECKING:
    from _dlx_sudoku import Target

LARGEST_CANONICAL = 10  # The columns of a 10x10 grid have 28,800 orders, and a 12x12 has 82,944.

Band = tuple[bytes, ...]
# A *view* is what is left of a sudoku, in one order of its columns, after some rows have been
# taken: the rest of the latest row's band, the other bands, and the digits in the order in which
# they have appeared. Bands and rows are sorted, so that views which give the same are equal.
View = tuple[Band, tuple[Band, ...], bytes]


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
        options = [option for view in views for option in _next_rows(*view)]
        rows.append(min(row for row, _ in options))
        views = {view for row, view in options if row == rows[-1]}
    return b"".join(rows)


def _first_views(layout: Layout, cells: bytes) -> Iterator[View]:
    n, (height, width) = layout.size, layout.box or (0, 0)
    grids = [[cells[k * n : k * n + n] for k in range(n)]]
    if height == width:
        grids.append([cells[k::n] for k in range(n)])
    for stacks in permutations(range(left, left + width) for left in range(0, n, width)):
        for orders, rows in product(product(*map(permutations, stacks)), grids):
            columns = bytes(chain.from_iterable(orders))
            moved = [columns.translate(row.ljust(256)) for row in rows]
            bands = (tuple(sorted(moved[top : top + height])) for top in range(0, n, height))
            yield (), tuple(sorted(bands)), b"\0"


def _next_rows(band: Band, others: tuple[Band, ...], named: bytes) -> Iterator[tuple[bytes, View]]:
    """Each row that can come next, with its digits renamed, and the view that is left after it."""
    for k, row in enumerate(band):
        names = bytes(dict.fromkeys(named + row))
        yield bytes(map(names.index, row)), (band[:k] + band[k + 1 :], others, names)
    for k, following in enumerate(() if band else others):
        yield from _next_rows(following, others[:k] + others[k + 1 :], named)
