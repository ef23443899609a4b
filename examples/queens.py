"""n queens: every rank and file has one queen, and every diagonal at most one (secondary items)."""

from itertools import product

from dlx_sudoku import Problem


def queens(n: int) -> Problem:
    options = {
        (r, c): [("rank", r), ("file", c), ("up", r + c), ("down", r - c)]
        for r, c in product(range(n), repeat=2)
    }
    diagonals = [item for option in options.values() for item in option[2:]]
    return Problem(options, secondary=diagonals)


if __name__ == "__main__":
    problem = queens(8)
    for _, column in problem.first():
        print(" ".join("Q" if c == column else "." for c in range(8)))
    print(problem.count(), "solutions")
