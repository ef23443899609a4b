"""Solves the cells of many sudokus: in vector lanes if they are classic, else by exact cover.

Each function takes the cells of any number of puzzles, joined, and their marks likewise.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dlx_sudoku.layout import Layout, cell_name, constraint_name, constraints_of, is_classic
from dlx_sudoku.layout.cages import digit_sets
from dlx_sudoku.layout.marks import allowed_digits
from dlx_sudoku.search.running.job import ROUND_SECONDS, Deadline
from dlx_sudoku.solving.cover_solver import CoverSolver
from dlx_sudoku.solving.matrix import SudokuMatrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

GAVE_UP = -1  # In place of a count, the lanes say with this that a puzzle needs the general search.
LANE_LIMIT = 2**31 - 1


def solve_cells(
    rules: SudokuMatrix,
    cells: bytes,
    target: "Target | None",
    deadline: Deadline,
    marks: bytes = b"",
) -> tuple[list[int], bytes]:
    """For each puzzle, 1 and a solution, or 0 and an empty grid."""
    found, solutions = _in_lanes(rules.layout, cells, marks, 1, True, target, deadline)
    if GAVE_UP not in found:
        return found, solutions
    solver, area = CoverSolver(rules, target, deadline), rules.layout.area
    patched = bytearray(solutions)
    for k in _start_each_left(solver, found, cells, marks):
        grids = solver.next_grids(1)
        found[k] = len(grids)
        patched[k * area : k * area + area] = grids[0] if grids else bytes(area)
    return found, bytes(patched)


def count_cells(
    rules: SudokuMatrix,
    cells: bytes,
    limit: int,
    target: "Target | None",
    deadline: Deadline,
    marks: bytes = b"",
) -> list[int]:
    """For each puzzle, the number of its solutions, up to a limit."""
    layout = rules.layout
    if limit == 0:
        return [0] * (len(cells) // layout.area)
    found, _ = _in_lanes(layout, cells, marks, min(limit, LANE_LIMIT), False, target, deadline)
    if GAVE_UP in found:
        solver = CoverSolver(rules, target, deadline)
        for k in _start_each_left(solver, found, cells, marks):
            found[k] = solver.count(limit)
    return found


def _start_each_left(
    solver: CoverSolver, found: list[int], cells: bytes, marks: bytes
) -> Iterator[int]:
    """Start the solver on each puzzle that the lanes left, and yield that puzzle's position."""
    rules = solver.rules
    area, volume = rules.size**2, rules.size**3
    for k, count in enumerate(found):
        if count == GAVE_UP:
            clues = rules.clues(cells[k * area : k * area + area])
            solver.start(clues, rules.ruled_out(marks[k * volume : k * volume + volume]))
            yield k


def _in_lanes(
    layout: Layout,
    cells: bytes,
    marks: bytes,
    limit: int,
    want_solutions: bool,
    target: "Target | None",
    deadline: Deadline,
) -> tuple[list[int], bytes]:
    if target is None or marks or not is_classic(layout):
        return [GAVE_UP] * (len(cells) // layout.area), bytes(len(cells))
    found, solutions = target.solve_sudokus(cells, limit, want_solutions, ROUND_SECONDS)
    while len(found) * layout.area < len(cells):
        deadline.check()
        rest = cells[len(found) * layout.area :]
        more, more_solutions = target.solve_sudokus(rest, limit, want_solutions, ROUND_SECONDS)
        found += more
        solutions += more_solutions
    return found, solutions


def why_unsolvable(layout: Layout, cells: bytes, marks: bytes = b"") -> str:
    """Say why a puzzle that is known to have no solution has none."""
    if fault := next(_plain_faults(layout, cells, marks), None):
        return fault
    if marks:
        return "no clue is repeated, but the grid cannot be completed from its pencil marks"
    if any(cells):
        return "no clue is repeated, but the grid cannot be completed"
    return "no grid can meet the rules of this layout"


def _plain_faults(layout: Layout, cells: bytes, marks: bytes) -> Iterator[str]:
    """The faults that can be seen without a search."""
    n = layout.size
    for kind, number, members, total in constraints_of(layout):
        seen: dict[int, int] = {}
        for cell in members:
            if cells[cell] and (other := seen.setdefault(cells[cell], cell)) != cell:
                both = f"{cell_name(layout, other)} and {cell_name(layout, cell)}"
                name = constraint_name(layout, kind, number)
                yield f"{both} are both {layout.symbols[cells[cell] - 1]}, in {name}"
        if total and not any(seen.keys() <= {*ds} for ds in digit_sets(n, len(members), total)):
            name = constraint_name(layout, kind, number)
            yield f"with its clues, {name} cannot add up to {total}"
    for cell, digits in enumerate(allowed_digits(layout, marks)):
        if not digits:
            yield f"{cell_name(layout, cell)} has no candidate left"
    caged = sum(len(places) for _, places in layout.cages)
    totals, whole = sum(total for total, _ in layout.cages), n * sum(range(n + 1))
    if caged == layout.area and totals != whole:
        yield f"the totals of the cages add up to {totals}, but the digits of a grid to {whole}"
