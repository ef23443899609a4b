"""Solves the cells of many sudokus: in vector lanes if they are classic, else by exact cover."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

from dlx_sudoku.layout import Layout, Unit, cell_name, is_classic, unit_name
from dlx_sudoku.search.engines.core import new_search
from dlx_sudoku.search.engines.interface import NO_LIMIT
from dlx_sudoku.search.matrix import Matrix
from dlx_sudoku.search.running.job import ROUND_SECONDS, Deadline

if TYPE_CHECKING:
    from _dlx_sudoku import Target

Item = tuple[str, int, int]

GAVE_UP = -1  # a count from the lanes: this puzzle needs the general search
LANE_LIMIT = 2**31 - 1


class Rules:
    """The exact-cover problem of a layout's empty grid.

    Option `cell * size + digit - 1` puts a digit in a cell. It holds the cell's item, and for each
    unit that the cell is in, the item of that unit and digit.

    Attributes:
        items: The name of each item: `("cell", row, column)`, or `(kind, number, digit)`.
        digits: The digit of each option.
    """

    def __init__(self, layout: Layout) -> None:
        n = self.size = layout.size
        self.items: list[Item] = [("cell", *divmod(cell, n)) for cell in range(layout.area)]
        firsts: list[list[int]] = [[] for _ in range(layout.area)]
        for (kind, number), cells in layout.units.items():
            for cell in cells:
                firsts[cell].append(len(self.items))
            self.items += [(kind, number, digit) for digit in range(1, n + 1)]
        starts, entries = [0], []
        for cell, first_items in enumerate(firsts):
            for k in range(n):
                entries += [cell, *[first + k for first in first_items]]
                starts.append(len(entries))
        once = [1] * len(self.items)
        self.matrix = Matrix(len(once), starts, entries, [], once, once)
        self.digits = tuple(range(1, n + 1)) * layout.area

    def clues(self, cells: bytes) -> list[int]:
        """The options that a puzzle's clues stand for."""
        return [cell * self.size + digit - 1 for cell, digit in enumerate(cells) if digit]


rules_of = lru_cache(maxsize=8)(Rules)


class GeneralSolver:
    """The exact-cover search on one layout, for one thread."""

    def __init__(self, layout: Layout, target: "Target | None", deadline: Deadline) -> None:
        self.rules = rules_of(layout)
        self.search = new_search(self.rules.matrix, target)
        self._deadline = deadline

    def next_grids(self, most: int, patience: int = 0) -> list[bytes]:
        """The next solutions of the subproblem that was started: none only if it is done."""
        while not self.search.done:
            self._deadline.check()
            found = self.search.enumerate(
                self.rules.digits, ROUND_SECONDS, most, math.inf, patience
            )
            if found:
                return list(map(bytes, found))
        return []

    def solve(self, cells: bytes) -> bytes | None:
        """A puzzle's first solution."""
        self.search.start(self.rules.clues(cells), ())
        return next(iter(self.next_grids(1)), None)

    def count(self, cells: bytes, limit: int) -> int:
        """The number of a puzzle's solutions, up to a limit."""
        self.search.start(self.rules.clues(cells), ())
        total = 0
        while not self.search.done and total < limit:
            self._deadline.check()
            total += self.search.count(ROUND_SECONDS, min(limit - total, NO_LIMIT))
        return min(total, limit)


def solve_cells(
    layout: Layout, cells: bytes, target: "Target | None", deadline: Deadline
) -> tuple[list[int], bytes]:
    """For each puzzle, 1 and a solution, or 0 and an empty grid."""
    found, solutions = _in_lanes(layout, cells, 1, True, target, deadline)
    if GAVE_UP not in found:
        return found, solutions
    solver, area = GeneralSolver(layout, target, deadline), layout.area
    patched = bytearray(solutions)
    for k in (k for k, count in enumerate(found) if count == GAVE_UP):
        solution = solver.solve(cells[k * area : k * area + area])
        found[k] = int(solution is not None)
        patched[k * area : k * area + area] = solution or bytes(area)
    return found, bytes(patched)


def count_cells(
    layout: Layout, cells: bytes, limit: int, target: "Target | None", deadline: Deadline
) -> list[int]:
    """For each puzzle, the number of its solutions, up to a limit."""
    area = layout.area
    if limit == 0:
        return [0] * (len(cells) // area)
    found, _ = _in_lanes(layout, cells, min(limit, LANE_LIMIT), False, target, deadline)
    if GAVE_UP in found:
        solver = GeneralSolver(layout, target, deadline)
        for k in (k for k, count in enumerate(found) if count == GAVE_UP):
            found[k] = solver.count(cells[k * area : k * area + area], limit)
    return found


def _in_lanes(
    layout: Layout,
    cells: bytes,
    limit: int,
    want_solutions: bool,
    target: "Target | None",
    deadline: Deadline,
) -> tuple[list[int], bytes]:
    if target is None or not is_classic(layout):
        return [GAVE_UP] * (len(cells) // layout.area), bytes(len(cells))
    found, solutions = target.solve_sudokus(cells, limit, want_solutions, ROUND_SECONDS)
    while len(found) * layout.area < len(cells):
        deadline.check()
        rest = cells[len(found) * layout.area :]
        more, more_solutions = target.solve_sudokus(rest, limit, want_solutions, ROUND_SECONDS)
        found += more
        solutions += more_solutions
    return found, solutions


def why_unsolvable(layout: Layout, cells: bytes) -> str:
    """The reason why a puzzle that has no solution has none."""
    seen: dict[tuple[Unit, int], int] = {}
    for unit, members in layout.units.items():
        for cell in members:
            if cells[cell] and (other := seen.setdefault((unit, cells[cell]), cell)) != cell:
                both = f"{cell_name(layout, other)} and {cell_name(layout, cell)}"
                return f"{both} are both {layout.symbols[cells[cell] - 1]}, in {unit_name(unit)}"
    return "no clue is repeated, but the grid cannot be completed"
