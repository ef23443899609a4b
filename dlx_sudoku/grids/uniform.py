"""Classic grids, each of the 6,670,903,752,021,072,936,960 with exactly the same chance.

A *split* sorts the nine digits into three sets of three, as the rows of a box do, or its columns.
It is an integer with nine bits for each set. Two splits *cross* if they can be the rows and the
columns of one box. If one box of a band has the rows `x`, the next can have any of 56 splits `y`
that share no bit with `x`, and the third then has `EVERY ^ x ^ y`. The same holds for the columns
of a stack.

Once the columns of all nine boxes are chosen, the bands can be filled independently. So the columns
are drawn with a chance proportional to the product of the three bands' numbers of fillings, by
rejection, and then each band gets one of its fillings. The first box always has the same columns,
and rows and columns are in a standard order, until a random transform and renaming at the end.
"""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, permutations, product, repeat, starmap
from operator import itemgetter

from dlx_sudoku.grids.filling import transformed

DIGITS, EVERY = (1 << 9) - 1, (1 << 27) - 1
FOLLOWERS, ROW_CHOICES = 56, 36 * 56
MOST_FILLINGS = 144  # A band has at most 1,728 fillings, and always a multiple of 12.


def uniform_grids(rng: random.Random, first_digit: int | None = None) -> Iterator[bytes]:
    """Yield the cells of independent random grids, without end."""
    tables, digits = _tables(), bytes(range(1, 10))
    for grid in transformed(tables.standard_grids(rng), rng):
        names = rng.sample(digits, 9)
        if first_digit:
            names.remove(first_digit)
            names.insert(grid[0] - 1, first_digit)
        yield grid.translate(bytes.maketrans(digits, bytes(names)))


class _Tables:
    """What the draws look up. The 280 splits whose sets are in rising order are numbered."""

    def __init__(self) -> None:
        self._splits = splits = [split for split in _all_splits() if _is_rising(split)]
        number = {_join(*sets): k for k, s in enumerate(splits) for sets in permutations(_sets(s))}
        self._number = number
        # For each split, the columns of the two boxes below it, in each of the 56 ways.
        self._below = [[(number[y], number[EVERY ^ x ^ y]) for y in _followers(x)] for x in splits]
        self._crossing = [frozenset(_crossing(split)) for split in splits]
        # For each split that the columns of a band's left box can be, the rows that its boxes can.
        lefts = {0, *chain.from_iterable(self._below[0])}
        self._rows = {
            a: [
                (x, y, EVERY ^ x ^ y)
                for x in filter(_is_rising, _crossing(splits[a]))
                for y in _followers(x)
            ]
            for a in lefts
        }
        # `_fillings[a][b][c]` is a twelfth of the fillings of a band with those columns.
        # They are counted for a = 0 only, since renaming the digits turns any other `a` into that.
        counts, self._fillings = self._count_fillings(), {}
        for a in lefts:
            renamed = _renaming(splits[a])
            images = [number[_join(*[renamed[part] for part in _sets(split)])] for split in splits]
            self._fillings[a] = [itemgetter(*images)(counts[b]) for b in images]
        self._top_bands: list[tuple[int, int]] = []  # Each is listed once for every 12 fillings.
        for b, c in product(range(len(splits)), repeat=2):
            self._top_bands += [(b, c)] * counts[b][c]

    def standard_grids(self, rng: random.Random) -> Iterator[bytes]:
        """Yield grids in the standard order, each with the same chance."""
        below, fillings, tops = self._below, self._fillings, self._top_bands
        ways, bar = _numbers(FOLLOWERS, rng), _numbers(MOST_FILLINGS, rng)
        choices, top_bands = _numbers(ROW_CHOICES, rng), _numbers(len(tops), rng)
        for top, i, j, k, least in zip(top_bands, ways, ways, ways, bar, strict=True):
            b1, c1 = tops[top]
            (a2, a3), (b2, b3), (c2, c3) = below[0][i], below[b1][j], below[c1][k]
            if fillings[a2][b2][c2] > least and fillings[a3][b3][c3] > next(bar):
                yield self._filled(((0, i), (b1, j), (c1, k)), choices)

    def _filled(self, stacks: Sequence[tuple[int, int]], choices: Iterator[int]) -> bytes:
        """A random grid, given each stack's top columns and which of the 56 ways is below them."""
        tops = [self._splits[top] for top, _ in stacks]
        middles = [_followers(self._splits[top])[way] for top, way in stacks]
        bottoms = [EVERY ^ x ^ y for x, y in zip(tops, middles, strict=True)]
        cells: list[bytes] = []
        for columns in tops, middles, bottoms:
            a, b, c = map(self._number.__getitem__, columns)
            ys, zs = self._crossing[b], self._crossing[c]
            tries = map(self._rows[a].__getitem__, choices)
            rows = next((x, y, z) for x, y, z in tries if y in ys and z in zs)
            cells += chain.from_iterable(zip(*map(_box, rows, columns), strict=True))
        return b"".join(cells)

    def _count_fillings(self) -> list[bytes]:
        """A twelfth of the fillings of a band, for the first split and each two others."""
        # A long integer holds a counter of 16 bits for each split of the third box.
        crossed = dict.fromkeys(_all_splits(), 0)
        for c, crossing in enumerate(self._crossing):
            for rows in crossing:
                crossed[rows] += 1 << 16 * c
        choices = self._rows[0]
        totals = [sum([crossed[z] for _, y, z in choices if y in ys]) for ys in self._crossing]
        # The rows were counted in one of their 6 orders, so halving gives a twelfth.
        return [(total // 2).to_bytes(2 * len(totals), "little")[::2] for total in totals]


_tables = cache(_Tables)


def _numbers(n: int, rng: random.Random) -> Iterator[int]:
    """Random numbers below n, without end. This is as exact as `randrange`, and much quicker."""
    return filter(n.__gt__, map(rng.getrandbits, repeat((n - 1).bit_length())))


def _join(first: int, second: int, third: int) -> int:
    return first | second << 9 | third << 18


def _sets(split: int) -> tuple[int, int, int]:
    return split & DIGITS, split >> 9 & DIGITS, split >> 18


def _is_rising(split: int) -> bool:
    first, second, third = _sets(split)
    return first < second < third


@cache
def _bits(digits: int) -> list[int]:
    return [1 << k for k in range(9) if digits >> k & 1]


@cache
def _triples(digits: int) -> list[int]:
    return list(map(sum, combinations(_bits(digits), 3)))


def _all_splits() -> list[int]:
    return [_join(x, y, DIGITS ^ x ^ y) for x in _triples(DIGITS) for y in _triples(DIGITS ^ x)]


@cache
def _followers(split: int) -> list[int]:
    """The 56 splits that share no bit with this one."""
    first, second, third = _sets(split)
    pairs = ((x, y) for x in _triples(DIGITS ^ first) for y in _triples(DIGITS & ~(second | x)))
    return [_join(x, y, DIGITS ^ x ^ y) for x, y in pairs if not third & ~(x | y)]


def _crossing(split: int) -> Iterator[int]:
    """The 216 splits that cross this one."""
    spread = [list(starmap(_join, permutations(_bits(part)))) for part in _sets(split)]
    return map(sum, product(*spread))


def _renaming(split: int) -> dict[int, int]:
    """The image of each set of three digits, under a renaming that makes this split the first."""
    bits = [bit for part in _sets(split) for bit in _bits(part)]
    return dict(zip(map(sum, combinations(bits, 3)), _triples(DIGITS), strict=True))


def _box(rows: int, columns: int) -> list[bytes]:
    """The three rows of the box that has these two splits."""
    return [_row(digits, columns) for digits in _sets(rows)]


@cache
def _row(digits: int, columns: int) -> bytes:
    return bytes((digits & column).bit_length() for column in _sets(columns))
