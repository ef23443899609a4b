"""Count all 9x9 sudoku grids, which Felgenhauer and Jarvis first did in 2005.

Choose which three digits each column of each box holds. The three bands can then be filled
independently. Up to renaming digits and reordering boxes, a band's columns are of only 44 kinds.
"""

from itertools import combinations, product

from dlx_sudoku import Problem

DIGITS = frozenset(range(9))
ORDERED = [
    (x, y, DIGITS - x - y)
    for x in map(frozenset, combinations(DIGITS, 3))
    for y in map(frozenset, combinations(DIGITS - x, 3))
]
SPLITS = list(dict.fromkeys(map(frozenset, ORDERED)))  # the 280 ways to make three columns
NUMBER = {split: k for k, split in enumerate(SPLITS)}


def renaming(digits):
    """The number of each split, after these digits are renamed 0 to 8."""
    new = {x: frozenset(map(digits.index, x)) for x in map(frozenset, combinations(DIGITS, 3))}
    return [NUMBER[frozenset(map(new.get, split))] for split in SPLITS]


def fillings(*boxes):
    """How many bands have these columns: an exact cover that gives each digit of a box a row."""
    options = [
        [("box", box, digit), ("row", row, digit), ("cell", box, column, row)]
        for box, row in product(range(3), repeat=2)
        for column in SPLITS[boxes[box]]
        for digit in column
    ]
    return Problem(options).count()


def below(split):
    """The 56 ways to choose the columns of the two boxes under a box."""
    x, y, z = split
    middles = [(p, q, r) for p, q, r in ORDERED if not (x & p or y & q or z & r)]
    bottoms = [(DIGITS - x - p, DIGITS - y - q, DIGITS - z - r) for p, q, r in middles]
    return [[NUMBER[frozenset(box)] for box in way] for way in zip(middles, bottoms, strict=True)]


# Renaming makes the first box split 0, so a band is a pair of numbers. Sort the pairs into kinds.
first = [renaming([digit for column in split for digit in column]) for split in SPLITS]
keep_first = [renaming([1, 0, 2, *range(3, 9)]), renaming([1, 2, 0, *range(3, 9)])]
keep_first += [renaming([3, 4, 5, 0, 1, 2, 6, 7, 8]), renaming([*range(3, 9), 0, 1, 2])]
bands, kinds = [[0] * len(SPLITS) for _ in SPLITS], {}
for pair in product(range(len(SPLITS)), repeat=2):
    if not bands[pair[0]][pair[1]]:
        count, alike = fillings(0, *pair), [pair]
        for b, c in alike:
            if not bands[b][c]:
                bands[b][c], kinds[pair] = count, kinds.get(pair, 0) + 1
                alike += [(c, b), (first[b][0], first[b][c]), *((r[b], r[c]) for r in keep_first)]

total = 0
for (b, c), pairs in kinds.items():
    lefts, middles, rights = (below(SPLITS[k]) for k in (0, b, c))
    for a2, a3 in lefts:
        two, three = first[a2], first[a3]
        renamed = [(two[c2], three[c3]) for c2, c3 in rights]
        rows = [(bands[two[b2]], bands[three[b3]]) for b2, b3 in middles]
        total += pairs * bands[b][c] * sum([x[i] * y[j] for x, y in rows for i, j in renamed])

# The first box has any of the splits, and each box of the top band has its columns in any order.
print(f"{len(kinds)} kinds of band; {total * len(SPLITS) * 6**3:,} grids")
