"""Takes clues out of finished grids for as long as the solution stays unique.

The clues are tried once each, in a random order, each with its partner under the symmetry. They
can go if, for each of them, the puzzle without them and with that clue's digit forbidden has no
solution. A clue that had to stay would also have to stay later, so the result is minimal.
native/sudoku_digging.h takes the same steps for classic grids, and gets the same puzzles.
"""

from typing import TYPE_CHECKING, NamedTuple

from dlx_sudoku.layout import Layout, is_classic
from dlx_sudoku.layout.general import GeneralSolver
from dlx_sudoku.search.running.job import Deadline
from dlx_sudoku.sudoku import rules_of

if TYPE_CHECKING:
    from _dlx_sudoku import Target

LARGEST_MINIMAL = 10  # past this size, a clue also stays if it takes too long to prove it needless
WORK_BUDGET = 2_000_000  # divided by the cube of the size: the branches that one clue may take


class Dig(NamedTuple):
    """Grids to dig, with two random bytes for each cell and the fewest clues for each grid."""

    grids: bytes
    draws: bytes
    floors: list[int]


def dig_puzzles(
    layout: Layout, dig: Dig, partners: list[int], target: "Target | None", deadline: Deadline
) -> list[bytes]:
    """A puzzle for each grid."""
    area, cells, solver = layout.area, dig.grids, None
    if target and is_classic(layout):
        cells = target.dig_sudokus(dig.grids, dig.draws, bytes(partners), bytes(dig.floors))
    puzzles = [cells[start : start + area] for start in range(0, len(cells), area)]
    for k, puzzle in enumerate(puzzles):
        if 0 not in puzzle:  # the lanes have not done this one
            solver = solver or GeneralSolver(rules_of(layout), target, deadline)
            order = cell_order(dig.draws[2 * k * area : 2 * (k + 1) * area])
            groups = [{cell, partners[cell]} for cell in order if partners[cell] >= cell]
            puzzles[k] = _dig_one(solver, puzzle, groups, dig.floors[k])
    return puzzles


def cell_order(draws: bytes) -> list[int]:
    """The cells, shuffled by two random bytes each."""
    order: list[int] = []
    for cell in range(len(draws) // 2):
        place = (draws[2 * cell] | draws[2 * cell + 1] << 8) * (cell + 1) >> 16
        order.append(cell)
        order[cell], order[place] = order[place], cell
    return order


def _dig_one(solver: GeneralSolver, grid: bytes, groups: list[set[int]], floor: int) -> bytes:
    size, options = solver.rules.size, solver.rules.clues(grid)
    patience = 0 if size <= LARGEST_MINIMAL else WORK_BUDGET // size**3
    # Last first, so that one trial and the next begin with the same clues, which saves redoing.
    untried = [options[cell] for group in reversed(groups) for cell in group]
    kept: list[int] = []

    def is_needed(option: int) -> bool:
        solver.start(untried + kept, [option])
        return bool(solver.next_grids(1, patience)) or solver.gave_up

    for group in groups:
        trial = [untried.pop() for _ in group]
        if len(untried) + len(kept) < floor or any(map(is_needed, trial)):
            kept += trial
    puzzle = bytearray(len(grid))
    for option in kept:
        puzzle[option // size] = grid[option // size]
    return bytes(puzzle)
