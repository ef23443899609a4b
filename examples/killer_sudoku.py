"""A killer sudoku: it has no clues, but the digits in each cage differ and have a given sum."""

from dlx_sudoku import Layout, Sudoku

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


def killer(picture: str, sums: list[int]) -> Sudoku:
    cages: dict[str, list[tuple[int, int]]] = {}
    for row, line in enumerate(picture.split()):
        for column, letter in enumerate(line):
            cages.setdefault(letter, []).append((row, column))
    return Sudoku("." * 81, layout=Layout(cages=zip(sums, cages.values(), strict=True)))


if __name__ == "__main__":
    sudoku = killer(CAGES, SUMS)
    for digits in sudoku.solve().rows:
        print(*digits)
    print(sudoku.count(), "solution")
