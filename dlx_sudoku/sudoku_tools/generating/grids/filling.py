"""Independent random classic grids, quickly enough to feed the puzzle generator.

`GridMaker` takes three times as long to make such a grid as the lanes take to dig it. This plain
backtracking is much quicker than both. It breaks ties by a random order of the cells, and so
favors no band, stack or digit. native/sudoku/filling.h takes the same steps.
"""

import random
from array import array
from collections.abc import Iterator

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_model.layout import CLASSIC, peers_of, split_cells
from dlx_sudoku.sudoku_model.solvers.digging import cell_order


def classic_grids(rng: random.Random, n: int, job: Job) -> Iterator[bytes]:
    """Yield the cells of n grids. Each cell takes two random numbers of 16 bits."""
    if job.target:
        yield from split_cells(core.fill_grids(rng.randbytes(4 * CLASSIC.area * n)), CLASSIC)
        return
    for _ in range(n):
        draws, grid = array("H", rng.randbytes(4 * CLASSIC.area)), bytearray(CLASSIC.area)
        _complete(grid, cell_order(draws[: CLASSIC.area]), draws[CLASSIC.area :].tolist())
        yield bytes(grid)


def _complete(grid: bytearray, blanks: list[int], draws: list[int]) -> bool:
    """Fill the first blank that has the fewest candidates; then the others."""

    def candidates(cell: int) -> list[int]:
        return sorted({*range(1, 10)} - {grid[peer] for peer in peers_of(CLASSIC)[cell]})

    if not blanks:
        return True
    cell = min(blanks, key=lambda blank: len(candidates(blank)))
    others = [blanks[-1] if blank == cell else blank for blank in blanks[:-1]]
    digits = candidates(cell)
    while digits:
        grid[cell] = digits.pop(draws[cell] * len(digits) >> 16)
        if _complete(grid, others, draws):
            return True
    grid[cell] = 0
    return False
