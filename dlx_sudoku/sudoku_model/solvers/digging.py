"""Takes clues out of grids, or of proper puzzles, for as long as the solution stays unique.

That is called *digging*. The clues are tried once each, in a random order, each together with its
partner under the symmetry. The two can go if neither cell could then hold another digit: that is,
if the puzzle without the two clues has no solution once either clue's digit is forbidden. A clue
that had to stay would also have to stay later, so the result is minimal.
native/sudoku/digging.h takes the same steps for classic sudokus, and gets the same puzzles.
"""

from array import array
from collections.abc import Sequence

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_model.layout import is_classic, split_cells
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix


def dig_puzzles(
    matrix: SudokuMatrix,
    cells: bytes,
    draws: bytes,
    floors: list[int],
    job: Job,
    partners: Sequence[int] = (),
    patience: int = 0,
    marks: bytes = b"",
) -> list[bytes]:
    """The cells that are left of some sudokus, each of which has exactly one solution.

    Args:
        draws: Two random bytes for each cell, which choose the order of the trials.
        floors: For each sudoku, the fewest clues to leave.
        partners: For each cell, the cell whose clue goes with its own. By default there is none.
        patience: Unless it is 0, the most branches in which to prove a clue needless.
        marks: Their pencil marks, joined. A cell that loses its clue may take any digit.
    """
    n, area, dug = matrix.size, matrix.layout.area, bytes(len(cells))
    partners = partners or range(area)
    if job.target and is_classic(matrix.layout) and not marks:
        dug = job.target.dig_sudokus(cells, draws, bytes(partners), bytes(floors))

    def dig(k: int) -> bytes:
        grid, solver = cells[k * area : (k + 1) * area], CoverSolver(matrix, job)
        order = cell_order(array("H", draws[2 * k * area : 2 * (k + 1) * area]))
        groups = [{c, partners[c]} for c in order if grid[c] and partners[c] >= c]
        unmarked = matrix.ruled_out(marks[k * n**3 : (k + 1) * n**3])
        unmarked = [option for option in unmarked if not grid[option // n]]
        # The clues that are tried last are listed first. Then one trial and the next begin with the
        # same clues, which the search need not place again.
        untried = [cell * n + grid[cell] - 1 for group in reversed(groups) for cell in group]
        kept: list[int] = []

        def is_needed(option: int) -> bool:
            rivals = solver.grids(untried + kept, [option, *unmarked], 1, patience)
            return any(rivals) or solver.gave_up

        for group in groups:
            trial = [untried.pop() for _ in group]
            if len(untried) + len(kept) < floors[k] or any(map(is_needed, trial)):
                kept += trial
        clues = {option // n for option in kept}
        return bytes(digit if cell in clues else 0 for cell, digit in enumerate(grid))

    # The lanes leave an empty grid where they gave up.
    return [rest if any(rest) else dig(k) for k, rest in enumerate(split_cells(dug, matrix.layout))]


def spare_clues(matrix: SudokuMatrix, cells: bytes, marks: bytes, job: Job) -> list[int | None]:
    """For each proper puzzle, the first cell whose clue is not needed; None if it is minimal."""
    puzzles = list(split_cells(cells, matrix.layout))
    floors = [max(len(puzzle) - puzzle.count(0) - 1, 0) for puzzle in puzzles]
    in_order = b"\xff" * (2 * len(cells))  # These draws leave every cell in its place.
    dug = dig_puzzles(matrix, cells, in_order, floors, job, marks=marks)
    return [
        None if rest == puzzle else next(k for k, digit in enumerate(puzzle) if digit != rest[k])
        for puzzle, rest in zip(puzzles, dug, strict=True)
    ]


def cell_order(draws: Sequence[int]) -> list[int]:
    """The cells, shuffled by a random number of 16 bits each."""
    order = list(range(len(draws)))
    for cell, draw in enumerate(draws):
        place = draw * (cell + 1) >> 16
        order[cell], order[place] = order[place], cell
    return order
