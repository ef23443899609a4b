"""A Kakuro: the digits of each run differ, and add up to the clue before it."""

from itertools import count, takewhile

from dlx_sudoku import Model

# A clue is "down/across", and "." is a cell to fill.
PUZZLE = """
   /    5/   13/    /     /   17/   6/
   /6   .     .    8/   18/13  .    .
   /31  .     .     .     .    .    .
   /   16/  15/6    .     .   12/   5/
   /38  .     .     .     .    .    .
   /16  .     .     /     /5   .    .
"""

if __name__ == "__main__":
    rows = [line.split() for line in PUZZLE.strip().splitlines()]
    words = {(r, c): word for r, row in enumerate(rows) for c, word in enumerate(row)}
    model, cells = Model(), [cell for cell in words if words[cell] == "."]
    for cell in cells:
        model.choose(cell, range(1, 10))
    for (r, c), word in words.items():
        for clue, (down, across) in zip(word.split("/"), [(1, 0), (0, 1)], strict=False):
            if clue.isdigit():
                ahead = ((r + k * down, c + k * across) for k in count(1))
                model.different(takewhile(cells.__contains__, ahead), total=int(clue))
    (digits,) = map(dict, model.problem().solutions())
    for r, row in enumerate(rows):
        print(*(f"{digits.get((r, c), word):^5}" for c, word in enumerate(row)))
