"""The puzzles of `logic_puzzles.py`, as a user of CP-SAT would state them.

Run as a program, with a folder and a kind, it prints each puzzle's number of solutions up to 2, and
the seconds to build and solve them all on one thread.
"""

import json
import sys
import time
from itertools import product
from pathlib import Path

from ortools.sat.python.cp_model import INFEASIBLE, CpModel, CpSolver, CpSolverSolutionCallback

from benchmarks.puzzle_data import read_puzzles


def numbers(cp: CpModel, cells: list, givens: dict, values: range) -> dict:
    ends = {cell: (given, given) for cell, given in givens.items()}
    return {cell: cp.new_int_var(*ends.get(cell, (values[0], values[-1])), "") for cell in cells}


def akari(cp: CpModel, lights: dict, runs: list, clues: list) -> None:
    x = {cell: cp.new_bool_var("") for cell in lights}
    for cells in runs:
        cp.add_at_most_one([x[cell] for cell in cells])
    for cells in lights.values():
        cp.add_bool_or([x[cell] for cell in cells])
    for number, cells in clues:
        cp.add(sum(x[cell] for cell in cells) == number)


def binairo(cp: CpModel, cells: list, givens: dict, lines: list) -> None:
    x = {cell: cp.new_bool_var("") for cell in cells}
    for cell, given in givens.items():
        cp.add(x[cell] == 2 - given)
    for line in lines:
        ones = [x[cell] for cell in line]
        cp.add(sum(ones) == len(line) // 2)
        for k in range(len(line) - 2):
            cp.add_linear_constraint(sum(ones[k : k + 3]), 1, 2)


def kakuro(cp: CpModel, cells: list, runs: list) -> None:
    x = numbers(cp, cells, {}, range(1, 10))
    for total, some in runs:
        cp.add_all_different([x[cell] for cell in some])
        cp.add(sum(x[cell] for cell in some) == total)


def kenken(cp: CpModel, cells: list, lines: list, cages: list) -> None:
    x = numbers(cp, cells, {}, range(1, len(lines[0]) + 1))
    for line in lines:
        cp.add_all_different([x[cell] for cell in line])
    for cage, number, table in cages:
        if table is None:
            cp.add(sum(x[cell] for cell in cage) == number)
        else:
            cp.add_allowed_assignments([x[cell] for cell in cage], table)


def nonogram(cp: CpModel, cells: list, lines: list) -> None:
    x = {cell: cp.new_bool_var("") for cell in cells}
    for line, filling in lines:
        moves = [(at, 0, at) for at, bit in enumerate(filling) if not bit]
        moves += [(at, bit, at + 1) for at, bit in enumerate(filling[1:])]
        ends = range(max(len(filling) - 2, 0), len(filling))
        cp.add_automaton([x[cell] for cell in line], 0, ends, moves)


def samuraisudoku(cp: CpModel, cells: list, givens: dict, units: list) -> None:
    x = numbers(cp, cells, givens, range(1, 10))
    for unit in units:
        cp.add_all_different([x[cell] for cell in unit])


def shikaku(cp: CpModel, cells: list, rectangles: dict) -> None:
    covers: dict = {cell: [] for cell in cells}
    for shapes in rectangles.values():
        cp.add_exactly_one(chosen := [cp.new_bool_var("") for _ in shapes])
        for variable, shape in zip(chosen, shapes, strict=True):
            for cell in shape:
                covers[cell].append(variable)
    for variables in covers.values():
        cp.add_exactly_one(variables)


def skyscraper(
    cp: CpModel, cells: list, givens: dict, heights: range, units: list, views: list
) -> None:
    x = numbers(cp, cells, givens, heights)
    if len(heights) == len(units[0]):
        for unit in units:
            cp.add_all_different([x[cell] for cell in unit])
    else:  # A line has several empty lots.
        has = {cell: [cp.new_bool_var("") for _ in heights] for cell in x}
        for cell in x:
            cp.add_map_domain(x[cell], has[cell])
        for unit, height in product(units, heights[1:]):
            cp.add_exactly_one([has[cell][height] for cell in unit])
    base = heights[-1] + 1  # A state is the tallest so far, times this, plus the number seen.
    moves = [
        (top * base + seen, height, max(top, height) * base + seen + (height > top))
        for top in range(base)
        for seen, height in product(range(top + 1), heights)
    ]
    for line, seen in views:
        cp.add_automaton([x[cell] for cell in line], 0, [heights[-1] * base + seen], moves)


def starbattle(cp: CpModel, cells: list, stars: int, units: list, blocks: list) -> None:
    x = {cell: cp.new_bool_var("") for cell in cells}
    for unit in units:
        cp.add(sum(x[cell] for cell in unit) == stars)
    for block in blocks:
        cp.add_at_most_one([x[cell] for cell in block])


class UpToTwo(CpSolverSolutionCallback):
    """Stops at the second solution."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[int, ...]] = []

    def on_solution_callback(self) -> None:  # noqa: D102
        self.found.append(tuple(self.response_proto.solution))
        if len(self.found) == 2:
            self.stop_search()


def count_of(kind: str, data: tuple) -> int:
    """Listing is the quickest way to a proof, but with automata it may give one solution twice."""
    cp, solver = CpModel(), CpSolver()
    solver.parameters.num_workers, solver.parameters.enumerate_all_solutions = 1, True
    globals()[kind](cp, *data)
    solver.solve(cp, counter := UpToTwo())
    if len(counter.found) == len(set(counter.found)):
        return len(counter.found)
    variables = list(map(cp.get_int_var_from_proto_index, range(len(counter.found[0]))))
    cp.add_forbidden_assignments(variables, counter.found[:1])
    solver.parameters.enumerate_all_solutions = False
    return 1 + (solver.solve(cp) != INFEASIBLE)


if __name__ == "__main__":
    puzzles = read_puzzles(Path(sys.argv[1]), sys.argv[2])
    count_of(sys.argv[2], puzzles[-1])  # The first run loads code, which is not timed.
    start = time.perf_counter()
    counts = [count_of(sys.argv[2], data) for data in puzzles]
    print(json.dumps([counts, time.perf_counter() - start]))
