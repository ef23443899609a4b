"""Takes clues out of grids, or of proper puzzles, for as long as the solution stays unique.

That is called *digging*. The clues are tried once each, in a random order, each together with its
partner under the symmetry. The two can go if neither cell could then hold another digit: that is,
if the puzzle without the two clues has no solution once either clue's digit is forbidden. A clue
that had to stay would also have to stay later, so the result is minimal.
native/sudoku/digging.h takes the same steps for classic sudokus, and gets the same puzzles.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_model.layout import is_classic, split_cells
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix


class Dig(NamedTuple):
    """Sudokus to dig, each of which has exactly one solution.

    Attributes:
        cells: Their cells, joined.
        draws: Two random bytes for each cell, which choose the order of the trials.
        floors: For each sudoku, the fewest clues to leave.
        partners: For each cell, the cell whose clue goes with its own. By default there is none.
        patience: Unless it is 0, the most branches in which to prove a clue needless.
        marks: Their pencil marks, joined. A cell that loses its clue may take any digit.
    """

    cells: bytes
    draws: bytes
    floors: list[int]
    partners: Sequence[int] = ()
    patience: int = 0
    marks: bytes = b""

    def part(self, k: int) -> "Dig":
        """The same task for just the sudoku at position k."""

        def piece(joined: bytes) -> bytes:
            length = len(joined) // len(self.floors)
            return joined[k * length : k * length + length]

        cells, draws, marks = map(piece, (self.cells, self.draws, self.marks))
        return self._replace(cells=cells, draws=draws, floors=[self.floors[k]], marks=marks)


def dig_puzzles(matrix: SudokuMatrix, dig: Dig, job: Job) -> list[bytes]:
    """The cells that are left of each sudoku."""
    layout, solver = matrix.layout, None
    dug = bytes(len(dig.cells))
    if job.target and is_classic(layout) and not dig.marks:
        partners = bytes(dig.partners or range(layout.area))
        dug = job.target.dig_sudokus(dig.cells, dig.draws, partners, bytes(dig.floors))
    # The lanes leave an empty grid where they gave up.
    puzzles, undone = list(split_cells(dug, layout)), bytes(layout.area)
    for k, puzzle in enumerate(puzzles):
        if puzzle == undone:
            solver = solver or CoverSolver(matrix, job)
            puzzles[k] = _dig_one(matrix, solver, dig.part(k))
    return puzzles


def spare_clues(matrix: SudokuMatrix, cells: bytes, marks: bytes, job: Job) -> list[int | None]:
    """For each proper puzzle, the first cell whose clue is not needed; None if it is minimal."""
    puzzles = list(split_cells(cells, matrix.layout))
    floors = [max(len(puzzle) - puzzle.count(0) - 1, 0) for puzzle in puzzles]
    in_order = b"\xff" * (2 * len(cells))  # These draws leave every cell in its place.
    dug = dig_puzzles(matrix, Dig(cells, in_order, floors, marks=marks), job)
    return [
        None if rest == puzzle else next(k for k, digit in enumerate(puzzle) if digit != rest[k])
        for puzzle, rest in zip(puzzles, dug, strict=True)
    ]


def cell_order(draws: bytes) -> list[int]:
    """The cells, shuffled by two random bytes each."""
    order: list[int] = []
    for cell in range(len(draws) // 2):
        place = (draws[2 * cell] | draws[2 * cell + 1] << 8) * (cell + 1) >> 16
        order.append(cell)
        order[cell], order[place] = order[place], cell
    return order


def _dig_one(matrix: SudokuMatrix, solver: CoverSolver, dig: Dig) -> bytes:
    size, cells, partners = matrix.size, dig.cells, dig.partners or range(len(dig.cells))
    order = (cell for cell in cell_order(dig.draws) if cells[cell] and partners[cell] >= cell)
    groups = [{cell, partners[cell]} for cell in order]
    # The clues that are tried last are listed first. Then one trial and the next begin with the
    # same clues, which the search need not place again.
    untried = [cell * size + cells[cell] - 1 for group in reversed(groups) for cell in group]
    kept: list[int] = []
    unmarked = [option for option in matrix.ruled_out(dig.marks) if not cells[option // size]]

    def is_needed(option: int) -> bool:
        return (
            any(solver.grids(untried + kept, [option, *unmarked], 1, dig.patience))
            or solver.gave_up
        )

    for group in groups:
        trial = [untried.pop() for _ in group]
        if len(untried) + len(kept) < dig.floors[0] or any(map(is_needed, trial)):
            kept += trial
    puzzle = bytearray(len(cells))
    for option in kept:
        puzzle[option // size] = cells[option // size]
    return bytes(puzzle)
