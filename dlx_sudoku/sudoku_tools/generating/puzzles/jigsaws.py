"""Random regions, and a grid that meets them.

Neighboring regions trade cells at random, and a short search looks for a grid. If it finds none,
the next attempt starts over with fewer trades. Last come trades of cells that hold the same digit,
which need no search; so even a large or tightly constrained layout gets irregular regions.
"""

import random

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku import matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, groups_of, replaced
from dlx_sudoku.sudoku_model.layout.units import neighbors
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver

TRIES_PER_CELL = 12
PATIENCE = 2000  # in branches


def add_regions(layout: Layout, grid: bytes, rng: random.Random, job: Job) -> tuple[Layout, bytes]:
    """The layout with random connected regions in place of its own, and a grid of that layout.

    The given grid is one of the given layout. The new one keeps at least its first row.
    """
    tries = most_tries = TRIES_PER_CELL * layout.area
    while tries >= layout.size:
        jigsaw = _traded(layout, bytes(layout.area), tries, rng)
        if found := _completed(jigsaw, grid[: layout.size], job, PATIENCE):
            layout, grid = jigsaw, found
            break
        tries = tries * 2 // 3
    traded = _traded(layout, grid, most_tries, rng)
    # Even these trades can break a rule that refers to the regions.
    return traded if _completed(traded, grid, job) else layout, grid


def _completed(layout: Layout, cells: bytes, job: Job, patience: int = 0) -> bytes | None:
    matrix = matrix_of(layout)
    return next(CoverSolver(matrix, job).grids(matrix.clues(cells), patience=patience), None)


def _traded(layout: Layout, cells: bytes, tries: int, rng: random.Random) -> Layout:
    """The layout after random trades between regions, of cells that are equal in `cells`."""
    beside, regions = neighbors(layout.size), list(groups_of(layout))
    members = [{c for c, region in enumerate(regions) if region == k} for k in range(layout.size)]
    for cell in rng.choices(range(layout.area), k=tries):
        here, there = regions[cell], regions[rng.choice(beside[cell])]
        if here == there:
            continue
        equals = (other for other in sorted(members[there]) if cells[other] == cells[cell])
        if touching := [other for other in equals if not members[here].isdisjoint(beside[other])]:
            other = rng.choice(touching)
            mine, theirs = members[here] ^ {cell, other}, members[there] ^ {cell, other}
            if _is_connected(mine, beside) and _is_connected(theirs, beside):
                members[here], members[there] = mine, theirs
                regions[cell], regions[other] = there, here
    return replaced(layout, box=None, regions=regions)


def _is_connected(cells: set[int], beside: tuple[tuple[int, ...], ...]) -> bool:
    unseen = set(cells)
    reached = [unseen.pop()]
    for cell in reached:
        reached += unseen.intersection(beside[cell])
        unseen.difference_update(beside[cell])
    return not unseen
