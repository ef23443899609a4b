"""Random cages for a finished grid, such that their totals alone have that grid as the solution.

Cages are grown until they cover the grid. While the totals also allow a *rival* solution, the cages
around a cell where the two differ are dissolved and grown again. So are those around a cage of one
cell, which would give its digit away.
"""

import random

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku import matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, replaced
from dlx_sudoku.sudoku_model.layout.units import neighbors
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver
from dlx_sudoku.sudoku_tools.generating.puzzles.request import Request

CAGE_SIZES = 2, 2, 2, 3, 3, 3, 3, 4, 4, 5  # Each new cage grows toward one of these sizes.
# Small cages seldom give a puzzle above the level hard. Larger ones do, but making their totals
# suffice takes many long searches, so those puzzles get a few clues instead.
LARGER_CAGE_SIZES = 2, 3, 4, 4, 5, 5, 6
MOST_SEARCHES = 30  # If the solution is not unique after this many, the puzzle is given clues.
SOLUTIONS_AT_ONCE = 8
MOST_REPAIRS = 50  # The most times that cages are regrown between two searches.
LARGEST_CLUELESS = 10  # On a larger grid, it takes too long to prove that no clue is needed.
PATIENCE = 20_000  # in branches


def add_cages(
    layout: Layout, grid: bytes, request: Request, rng: random.Random, job: Job
) -> tuple[Layout, bool]:
    """The layout with cages that the grid meets, and whether no other grid meets them.

    The pattern of cages is symmetric: the partners of a cage's cells are a cage too.
    """
    cages = _Cages(layout.size, grid, request, rng)
    rivals: list[bytes] = []
    may_be_clueless = layout.size <= LARGEST_CLUELESS and not request.is_above_hard
    for _ in range(MOST_SEARCHES if may_be_clueless else 0):
        killer = replaced(layout, cages=cages.with_totals())
        solver = CoverSolver(matrix_of(killer), job)
        solutions = solver.grids((), (), SOLUTIONS_AT_ONCE, PATIENCE)
        found = [other for other in solutions if other != grid]
        if not found and not solver.gave_up:
            return killer, True
        if not found:  # The search was too hard, and any change may make it easier.
            cages.regrow(rng.randrange(layout.area))
        rivals += found
        cages.repair(rivals)
        cages.repair([])  # The first call may have run out of tries, and left a cage of one cell.
    return replaced(layout, cages=cages.with_totals()), False


class _Cages:
    """Cages that cover a grid. Each is connected, and has no digit twice."""

    def __init__(self, size: int, grid: bytes, request: Request, rng: random.Random) -> None:
        self._size, self._grid, self._partners, self._rng = size, grid, request.partners, rng
        self._cage_sizes = LARGER_CAGE_SIZES if request.is_above_hard else CAGE_SIZES
        self._neighbors = list(map(set, neighbors(size)))
        self._cages: list[set[int]] = []
        self._cover(set(range(len(grid))))
        self.repair([])

    def with_totals(self) -> list[tuple[int, list[tuple[int, int]]]]:
        """The cages, as `Layout` takes them."""
        return [
            (sum(self._grid[cell] for cell in cage), [divmod(cell, self._size) for cell in cage])
            for cage in self._cages
        ]

    def repair(self, rivals: list[bytes]) -> None:
        """Regrow cages until none has just one cell, and none of these grids meets the totals."""
        for _ in range(MOST_REPAIRS):
            faults = [min(cage) for cage in self._cages if len(cage) == 1]
            if rival := next(filter(self._allows, rivals), None):
                faults += [cell for cell, digit in enumerate(rival) if digit != self._grid[cell]]
            if not faults:
                return
            self.regrow(self._rng.choice(faults))

    def regrow(self, cell: int) -> None:
        """Replace the cages at and beside a cell."""
        near = {cell, *self._neighbors[cell]}
        near |= self._image(near)
        free = {member for cage in self._cages if cage & near for member in cage}
        self._cages = [cage for cage in self._cages if not cage & near]
        self._cover(free)

    def _allows(self, rival: bytes) -> bool:
        grid = self._grid
        return all(sum(rival[cell] - grid[cell] for cell in cage) == 0 for cage in self._cages)

    def _cover(self, free: set[int]) -> None:
        near, rng = self._neighbors, self._rng
        while free:
            # The cell that is most enclosed goes first, so that few cells are left over.
            ranks = [(len(free & near[cell]), rng.random(), cell) for cell in sorted(free)]
            cage = {min(ranks)[2]}
            for _ in range(rng.choice(self._cage_sizes) - 1):
                beside = sorted(free & set().union(*(near[cell] for cell in cage)) - cage)
                if fitting := [cell for cell in beside if self._can_be_cage(cage | {cell})]:
                    cage.add(rng.choice(fitting))
            self._cages += self._with_image(cage)
            free -= cage | self._image(cage)

    def _can_be_cage(self, cells: set[int]) -> bool:
        return all(
            len({self._grid[cell] for cell in cage}) == len(cage) <= max(self._cage_sizes)
            for cage in self._with_image(cells)
        )

    def _with_image(self, cells: set[int]) -> list[set[int]]:
        """A cage and its image under the symmetry, which are one cage if they overlap."""
        image = self._image(cells)
        return [cells | image] if cells & image else [cells, image]

    def _image(self, cells: set[int]) -> set[int]:
        return {self._partners[cell] for cell in cells}
