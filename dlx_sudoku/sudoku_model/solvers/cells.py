"""Solves many sudokus: classic ones in the lanes, and all others by exact cover.

The *lanes* are the core's solver for classic sudokus, which searches one puzzle in each lane of a
SIMD vector (native/sudoku/lanes.h). It gives up on the few puzzles for which it is slow.

Each function takes the cells of any number of puzzles, joined, and their marks likewise.
"""

from dlx_sudoku.runtime.job import ROUND_SECONDS, Job
from dlx_sudoku.sudoku_model.layout import is_classic, split_cells
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix
from dlx_sudoku.sudoku_model.solvers.pencil_marks import MOST_SOLUTIONS, search_marks

GAVE_UP = -1  # The lanes give this in place of a count if a puzzle needs the general search.
LANE_LIMIT = 2**31 - 1


def solve_cells(
    matrix: SudokuMatrix, cells: bytes, job: Job, marks: bytes = b""
) -> tuple[list[int], bytes]:
    """For each puzzle, 1 and a solution, or 0 and an empty grid."""
    return _search(matrix, cells, marks, 1, True, job)


def count_cells(
    matrix: SudokuMatrix, cells: bytes, limit: int, job: Job, marks: bytes = b""
) -> list[int]:
    """For each puzzle, the number of its solutions, up to a limit."""
    return _search(matrix, cells, marks, limit, False, job)[0]


def _search(
    matrix: SudokuMatrix, cells: bytes, marks: bytes, limit: int, want_solutions: bool, job: Job
) -> tuple[list[int], bytes]:
    """Like `in_lanes`, but the general search answers where the lanes give up."""
    found, solutions = in_lanes(matrix, cells, marks, limit, want_solutions, job)
    if GAVE_UP not in found:
        return found, solutions
    solver, grids = CoverSolver(matrix, job), list(split_cells(solutions, matrix.layout))
    area, volume = matrix.size**2, matrix.size**3
    for k in (k for k, count in enumerate(found) if count == GAVE_UP):
        clues = matrix.clues(cells[k * area : (k + 1) * area])
        ruled_out = matrix.ruled_out(marks[k * volume : (k + 1) * volume])
        if want_solutions:
            grids[k] = next(solver.grids(clues, ruled_out), bytes(area))
        found[k] = int(any(grids[k])) if want_solutions else solver.count(clues, ruled_out, limit)
    return found, b"".join(grids)


def in_lanes(
    matrix: SudokuMatrix, cells: bytes, marks: bytes, limit: int, want_solutions: bool, job: Job
) -> tuple[list[int], bytes]:
    """For each puzzle, its count up to the limit or else GAVE_UP, and a solution if wanted."""
    if not (limit and (target := job.target) and is_classic(matrix.layout)):
        return [GAVE_UP if limit else 0] * (len(cells) // matrix.layout.area), bytes(len(cells))
    if marks:
        most = min(limit, MOST_SOLUTIONS)
        results = [
            search_marks(matrix, puzzle, marks[729 * k : 729 * k + 729], most, job)
            for k, puzzle in enumerate(split_cells(cells, matrix.layout))
        ]
        found = [GAVE_UP if count == most < limit else count for count, _ in results]
        return found, b"".join(grid for _, grid in results)
    limit = min(limit, LANE_LIMIT)
    found, solutions = target.solve_sudokus(cells, limit, want_solutions, ROUND_SECONDS)
    while rest := cells[81 * len(found) :]:
        job.deadline.check()
        more, more_solutions = target.solve_sudokus(rest, limit, want_solutions, ROUND_SECONDS)
        found += more
        solutions += more_solutions
    return found, solutions
