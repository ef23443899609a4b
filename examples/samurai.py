"""A samurai sudoku: five grids that share four boxes. This makes a puzzle with one solution."""

import random
from itertools import product

from dlx_sudoku import Model

CORNERS = [(0, 0), (0, 12), (6, 6), (12, 0), (12, 12)]
GRIDS = [list(product(range(top, top + 9), range(left, left + 9))) for top, left in CORNERS]

if __name__ == "__main__":
    model = Model()
    for cell in sorted(set().union(*GRIDS)):
        model.choose(cell, range(1, 10))
    for grid, k in product(GRIDS, range(9)):
        model.different(grid[9 * k : 9 * k + 9])
        model.different(grid[k::9])
        model.different(
            grid[k // 3 * 27 + k % 3 * 3 + 9 * r + c] for r, c in product(range(3), repeat=2)
        )
    problem = model.problem()

    solution = problem.first(seed=1)
    clues = set(solution)
    for clue in random.Random(1).sample(solution, 250):
        if problem.given(include=clues - {clue}).count(2, workers=1) == 1:
            clues.remove(clue)
    shown = {cell: digit if (cell, digit) in clues else "." for cell, digit in solution}
    for r in range(21):
        print(*(shown.get((r, c), " ") for c in range(21)))
    print(problem.given(include=clues).count(), "solution")
