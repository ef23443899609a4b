"""Independent random classic grids, quickly enough to feed the puzzle generator.

`GridMaker` takes three times as long to make such a grid as the lanes take to dig it. This plain
backtracking is much quicker than both. native/sudoku/filling.h takes the same steps.
"""

import math
import random
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations, product
from typing import TYPE_CHECKING

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku_model.layout import CLASSIC, groups_of, peers_of, split_cells
from dlx_sudoku.sudoku_model.transforms.symmetries import transposition
from dlx_sudoku.sudoku_model.transforms.transforms import grid_copier

if TYPE_CHECKING:
    from _dlx_sudoku import Target

SEED_BOXES = 0, 4, 8
PARTIAL_GRIDS = math.factorial(CLASSIC.size) ** len(SEED_BOXES)


def classic_grids(rng: random.Random, n: int, target: "Target | None") -> Iterator[bytes]:
    """Yield the cells of n grids, less any whose random partial grid has no completion."""
    fill_grids = core.fill_grids if target else _fill_grids
    numbers = [rng.getrandbits(64) % PARTIAL_GRIDS for _ in range(n)]
    grids = fill_grids(numbers, rng.randbytes(CLASSIC.area * n))
    return transformed(split_cells(grids, CLASSIC), rng, target)


def transformed(
    grids: Iterable[bytes], rng: random.Random, target: "Target | None"
) -> Iterator[bytes]:
    """Each classic grid with its bands, stacks, rows and columns reordered, and perhaps transposed.

    A search fills some bands more freely than others, and the reordering removes that bias.
    `shuffle` does the same for any layout, but takes longer than digging a classic puzzle does.
    """
    n, orders, copy_grid = CLASSIC.size, _row_orders(), grid_copier(target)
    turns = [array("H", move).tobytes() for move in (range(n * n), transposition(n))]
    for grid in grids:
        rest, first = divmod(rng.randrange(2 * len(orders) ** 2), len(orders))
        second, turn = divmod(rest, 2)
        yield copy_grid(copy_grid(grid, n, turns[turn], orders[first]), n, turns[1], orders[second])


@cache
def _row_orders() -> list[bytes]:
    """The 1,296 orders of the rows that keep each band together, as plans for `copy_grid`."""
    bands = [
        [array("H", rows).tobytes() for rows in permutations(range(k, k + 3))] for k in (0, 3, 6)
    ]
    return [b"".join(rows) for order in permutations(bands) for rows in product(*order)]


def _fill_grids(numbers: list[int], draws: bytes) -> bytes:
    """Complete each numbered partial grid that can be, given a random byte for each cell."""
    grids = []
    for k, number in enumerate(numbers):
        grid, blanks = bytearray(CLASSIC.area), []
        for cell, box in enumerate(groups_of(CLASSIC)):
            if box in SEED_BOXES:
                digits = _candidates(grid, cell)
                number, place = divmod(number, len(digits))
                grid[cell] = digits[place]
            else:
                blanks.append(cell)
        if _complete(grid, blanks, draws[k * CLASSIC.area : (k + 1) * CLASSIC.area]):
            grids.append(grid)
    return b"".join(grids)


def _complete(grid: bytearray, blanks: list[int], draws: bytes) -> bool:
    """Fill the first blank that is forced, or else has the fewest candidates; then the others."""
    if not blanks:
        return True
    cell = min(blanks, key=lambda blank: max(len(_candidates(grid, blank)), 1))
    others = [blanks[-1] if blank == cell else blank for blank in blanks[:-1]]
    digits = _candidates(grid, cell)
    while digits:
        grid[cell] = digits.pop(draws[cell] * len(digits) >> 8)
        if _complete(grid, others, draws):
            return True
    grid[cell] = 0
    return False


def _candidates(grid: bytearray, cell: int) -> list[int]:
    taken = {grid[peer] for peer in peers_of(CLASSIC)[cell]}
    return [digit for digit in range(1, CLASSIC.size + 1) if digit not in taken]
