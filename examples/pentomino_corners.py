"""The pentominoes on a 6x10 board, such that no four of them meet at a point."""

from itertools import product

from dlx_sudoku import Model, Tiling

if __name__ == "__main__":
    tiling = Tiling("6x10", "pentominoes")
    model = Model(placements := tiling.problem())
    for r, c in product(range(5), range(9)):
        around = {(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)}
        model.require([p for p in placements.options if around.intersection(p.cells)], (0, 3))
    problem = model.problem()
    print(tiling.decode(problem.first()))
    flips = [
        {(r, c): (5 - r, c) for r, c in tiling.board},
        {(r, c): (r, 9 - c) for r, c in tiling.board},
    ]
    print(f"{problem.count():,} tilings, or {problem.count(up_to=flips)} up to symmetry")
