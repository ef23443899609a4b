"""Finds the true candidates of a sudoku: the digits that some solution has in each cell."""

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix

FEW_SOLUTIONS = 20  # With fewer than this, one search lists them all, and so proves the rest false.


def true_candidates(matrix: SudokuMatrix, job: Job) -> bytes:
    """The marks that allow just the true candidates. If there is no solution, they allow nothing.

    Each cell is searched for a solution that gives it a digit which none has given it before,
    until there is no more. So there is one fruitless search for a cell, not one for a candidate.
    """
    n, area, (clues, ruled_out) = matrix.size, matrix.layout.area, job.root
    solver = CoverSolver(matrix, job.target, job.deadline)
    marks, false = bytearray(n * area), list(ruled_out)

    def search(excluded: list[int], most: int) -> int:
        grids = list(solver.grids(clues, excluded, most))
        for option in (option for grid in grids for option in matrix.clues(grid)):
            marks[option] = 1
        return len(grids)

    solutions = search(false, FEW_SOLUTIONS)
    for cell in range(area if solutions == FEW_SOLUTIONS else 0):
        options = range(cell * n, cell * n + n)
        while search(false + [option for option in options if marks[option]], 1):
            solutions += 1
        false += [option for option in options if not marks[option]]
        job.report(cell / area, solutions, 0)
    job.report(1.0, solutions, 0)
    return bytes(marks)
