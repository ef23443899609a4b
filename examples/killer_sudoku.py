"""Killer sudoku, by extending `Sudoku.problem()`: each cage has different digits and a given sum.

A cage gets an item for each digit. A cell covers the item of its digit, and one more option, the
cage's choice of digits, covers those that it goes without.
"""

from itertools import combinations

from dlx_sudoku import Problem, Sudoku

CAGES = """
aabbcddee
afbbccdgg
afhijjjkk
lfhiimjnn
lohhpmmnq
rossptqqq
rousptvww
ruuxpyvzz
AAxxxyvBB
"""
SUMS = [
    18, 21, 10, 15, 10, 22, 11, 16, 19, 23, 12, 8, 22, 12, 9, 16,
    16, 22, 12, 8, 17, 9, 17, 28, 10, 7, 3, 12,
]  # fmt: skip
EMPTY, DIGITS = Sudoku("." * 81), range(1, 10)


def killer(cages: str, sums: list[int]) -> Problem:
    cage_of = "".join(cages.split())
    options = {
        (r, c, digit): [*items, ("cage", cage_of[9 * r + c], digit)]
        for (r, c, digit), items in EMPTY.problem().options.items()
    }
    for cage, total in zip(dict.fromkeys(cage_of), sums, strict=True):
        for digits in combinations(DIGITS, cage_of.count(cage)):
            if sum(digits) == total:
                unused = [("cage", cage, digit) for digit in DIGITS if digit not in digits]
                options[cage, digits] = [("cage", cage), *unused]
    return Problem(options)


if __name__ == "__main__":
    problem = killer(CAGES, SUMS)
    for row in EMPTY.decode(problem.first()).rows:
        print(*row)
    print(problem.count(), "solution")
