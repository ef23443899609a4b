"""Solves one classic sudoku that has pencil marks.

Such a puzzle can be a million times as hard as any with clues alone, so all the lanes search it
together (native/sudoku/marks_search.h). The lanes branch only on cells, and so are slow to see that
four digits have just three places in a row. The general search sees that at once, so it is tried
after 1, 4, 16 and so on rounds of the lanes. Work is counted and not timed, which makes every run
find the same solution.
"""

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix

PASSES_PER_ROUND = 20_000  # A round of the lanes takes about 20 ms.
BRANCHES_PER_ROUND = 250  # With this many, the general search gets under a tenth of the time.
MOST_SOLUTIONS = 1000  # Larger counts are left to the algorithms that need not list solutions.
_MARKS_OF_DIGIT = [bytes(value in (0, digit) for digit in range(1, 10)) for value in range(10)]


def search_marks(
    matrix: SudokuMatrix, cells: bytes, marks: bytes, limit: int, job: Job
) -> tuple[int, bytes]:
    """The number of solutions, up to a small limit, and a solution or else an empty grid."""
    target = job.target
    assert target is not None
    if any(cells):
        from_clues = int.from_bytes(b"".join(map(_MARKS_OF_DIGIT.__getitem__, cells)))
        marks = (int.from_bytes(marks) & from_clues).to_bytes(len(marks))
    total, solution, subproblems = 0, bytes(81), marks
    rounds, next_turn = 0, 1
    while subproblems and total < limit:
        job.deadline.check()
        if rounds == next_turn:
            next_turn *= 4
            solver, patience = CoverSolver(matrix, job), rounds * BRANCHES_PER_ROUND
            grids = list(solver.grids([], matrix.ruled_out(marks), limit, patience))
            if not solver.gave_up:
                return len(grids), grids[0] if grids else solution
        rounds += 1
        found, grid, subproblems = target.search_marks(subproblems, limit - total, PASSES_PER_ROUND)
        total, solution = total + found, solution if total else grid
    return min(total, limit), solution
