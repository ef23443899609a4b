"""Classic grids by the thousand, each from a partial grid of its own, and none by a transform.

`GridMaker` takes three times as long to make such a grid as the lanes take to dig it. This plain
backtracking takes a fraction of that. native/sudoku/filling.h is its compiled twin.
"""

import math
import random
from collections.abc import Iterator
from itertools import islice

from dlx_sudoku.grids.partial import shuffled_numbers
from dlx_sudoku.layout import CLASSIC, groups_of, peers_of
from dlx_sudoku.search.engine import core, default_target

SEED_BOXES = 0, 4, 8
GRIDS_AT_ONCE = 256


def classic_grids(rng: random.Random) -> Iterator[bytes]:
    """Yield the cells of grids, a batch at a time. No two grids agree in their seed boxes."""
    numbers = shuffled_numbers(math.factorial(CLASSIC.size) ** len(SEED_BOXES), rng)
    while batch := list(islice(numbers, GRIDS_AT_ONCE)):
        fill_grids = core.fill_grids if default_target() else _fill_grids
        yield fill_grids(batch, rng.randbytes(CLASSIC.area * len(batch)))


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
