"""Classic grids, each of the 6,670,903,752,021,072,936,960 with exactly the same chance.

A *split* sorts the nine digits into three sets of three, as the rows of a box do, or its columns.
It is an integer with nine bits for each set. Two splits *cross* if they can be the rows and the
columns of one box. If one box of a band has the rows `x`, the next can have any of 56 splits `y`
that share no bit with `x`, and the third then has `EVERY ^ x ^ y`. The same holds for the columns
of a stack.

Once the columns of all nine boxes are chosen, the bands can be filled independently. So columns
must be drawn with a chance proportional to the product of the three bands' numbers of fillings.
Those of the top band come from a table of their 44 kinds, and the others by rejection. Then each
band gets one of its fillings. A random transform and renaming spread the grid over its whole kind.
"""

import bisect
import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, combinations, permutations, product, repeat, starmap

from dlx_sudoku.sudoku_model.layout import CLASSIC
from dlx_sudoku.sudoku_model.transforms.symmetries import shuffle

DIGITS, EVERY = (1 << 9) - 1, (1 << 27) - 1
FOLLOWERS, ROW_CHOICES = 56, 36 * 56

# The kinds of columns that a band can have, up to renaming the digits and reordering the boxes.
# A row has the numbers of the second and third box's splits, where the first box has split 0; how
# many such pairs are of the kind; and the sum and the maximum of the weights of the 56³ ways to
# choose the columns below. A weight is the product of the two lower bands' fillings, in twelves.
KINDS = (
    (0, 0, 1, 54187488, 20736), (0, 1, 81, 51271584, 6912), (0, 11, 486, 49541856, 2304),
    (0, 15, 162, 50115808, 2304), (0, 100, 108, 48641360, 1849), (1, 2, 108, 50565696, 6912),
    (1, 4, 108, 51023952, 5184), (1, 10, 972, 49437632, 3456), (1, 12, 1944, 48878112, 2304),
    (1, 13, 972, 48996032, 2304), (1, 14, 3888, 49366784, 5184), (1, 16, 972, 49392384, 2304),
    (1, 30, 1944, 49366592, 3456), (1, 31, 1944, 49184720, 3456), (1, 35, 486, 49762592, 2304),
    (1, 83, 486, 49024352, 2304), (1, 84, 1944, 49064032, 3456), (1, 93, 3888, 48643504, 3096),
    (1, 121, 972, 48190448, 1849), (11, 22, 648, 48403712, 2304), (11, 23, 972, 48857296, 1849),
    (11, 24, 1944, 48673480, 2304), (11, 25, 1944, 49185832, 5184), (11, 33, 1944, 48727824, 3456),
    (11, 34, 3888, 48955016, 3456), (11, 35, 972, 49246928, 3456), (11, 47, 648, 48315760, 1152),
    (11, 49, 3888, 48769696, 2064), (11, 51, 1944, 49059936, 3456), (11, 59, 3888, 48738548, 3096),
    (11, 60, 3888, 48980732, 3312), (11, 68, 1944, 48351120, 2064), (11, 69, 7776, 48558148, 3096),
    (11, 70, 1944, 49076552, 5184), (11, 76, 3888, 48708008, 3096), (11, 109, 7776, 48241148, 1872),
    (11, 110, 1296, 48686200, 2016), (11, 122, 1944, 47798296, 1849),
    (11, 235, 1296, 48774580, 2736), (15, 61, 1296, 48842664, 2304), (15, 81, 432, 49475036, 6192),
    (15, 116, 648, 48050344, 1849), (15, 240, 54, 49629440, 2304), (100, 204, 72, 47444288, 1849),
)  # fmt: skip


def uniform_grids(rng: random.Random, first_digit: int | None = None) -> Iterator[bytes]:
    """Yield the cells of independent random grids, without end."""
    for standard in _tables().standard_grids(rng):
        grid, _ = shuffle(CLASSIC, standard, b"", rng)
        swapped = bytes([grid[0], first_digit or grid[0]])
        yield grid.translate(bytes.maketrans(swapped, swapped[::-1]))


class _Tables:
    """What the draws look up. The 280 splits whose sets are in rising order are numbered."""

    def __init__(self) -> None:
        ways = (_join(x, y, DIGITS ^ x ^ y) for x in _triples(DIGITS) for y in _triples(DIGITS ^ x))
        self._splits = splits = list(filter(_is_rising, ways))
        self._number = number = {
            _join(*sets): k for k, split in enumerate(splits) for sets in permutations(_sets(split))
        }
        # For each split, the 216 that cross it. Each of its sets gives a digit to each of theirs.
        spread = ([starmap(_join, permutations(_bits(x))) for x in _sets(s)] for s in splits)
        self._crossing = [frozenset(map(sum, product(*ways))) for ways in spread]
        # For each split of a top band, the columns of the two boxes below, in each of the 56 ways.
        self._below = {
            k: [(number[y], number[EVERY ^ splits[k] ^ y]) for y in _followers(splits[k])]
            for k in {0, *chain.from_iterable(kind[:2] for kind in KINDS)}
        }
        # For each split of a left box: its rows in one of their 6 orders, each with the rows that
        # can follow; and the number of every split, under a renaming that makes this one split 0.
        self._rows, self._renamed = {}, {}
        for a in {0, *chain.from_iterable(self._below[0])}:
            lefts = sorted(filter(_is_rising, self._crossing[a]))
            bits = [bit for part in _sets(splits[a]) for bit in _bits(part)]
            image = dict(zip(map(sum, combinations(bits, 3)), _triples(DIGITS), strict=True))
            self._rows[a] = lefts, list(chain.from_iterable(map(_followers, lefts)))
            self._renamed[a] = [number[_join(*map(image.__getitem__, _sets(x)))] for x in splits]
        self.fillings = self._count_fillings()

    def weight(self, b: int, c: int, i: int, j: int, k: int) -> int:
        """The weight of ways i, j and k below the top band whose columns are 0, b and c."""
        (a2, a3), (b2, b3), (c2, c3) = self._below[0][i], self._below[b][j], self._below[c][k]
        two, three = self._renamed[a2], self._renamed[a3]
        return self.fillings[two[b2]][two[c2]] * self.fillings[three[b3]][three[c3]]

    def standard_grids(self, rng: random.Random) -> Iterator[bytes]:
        """Yield grids whose top bands have the columns in KINDS, each kind in its true share."""
        grids = (pairs * self.fillings[b][c] * total for b, c, pairs, total, _ in KINDS)
        ends, bars = list(accumulate(grids)), [_numbers(most, rng) for *_, most in KINDS]
        ways, choices = _numbers(FOLLOWERS, rng), _numbers(ROW_CHOICES, rng)
        for kind in map(bisect.bisect, repeat(ends), _numbers(ends[-1], rng)):
            b, c = KINDS[kind][:2]
            for i, j, k, bar in zip(ways, ways, ways, bars[kind], strict=True):
                if self.weight(b, c, i, j, k) > bar:
                    yield self._filled(((0, i), (b, j), (c, k)), choices)
                    break

    def _filled(self, stacks: Sequence[tuple[int, int]], choices: Iterator[int]) -> bytes:
        """A random grid, given each stack's top columns and which of the 56 ways is below them."""
        tops = [self._splits[top] for top, _ in stacks]
        middles = [_followers(self._splits[top])[way] for top, way in stacks]
        bottoms = [EVERY ^ x ^ y for x, y in zip(tops, middles, strict=True)]
        cells: list[bytes] = []
        for p, q, r in tops, middles, bottoms:
            lefts, followers = self._rows[self._number[p]]
            ys, zs = self._crossing[self._number[q]], self._crossing[self._number[r]]
            for k in choices:
                x, y = lefts[k // FOLLOWERS], followers[k]
                if y in ys and (z := EVERY ^ x ^ y) in zs:
                    break
            for shift in 0, 9, 18:
                cells += _row(x >> shift & DIGITS, p), _row(y >> shift & DIGITS, q)
                cells.append(_row(z >> shift & DIGITS, r))
        return b"".join(cells)

    def _count_fillings(self) -> list[bytes]:
        """A twelfth of the fillings of a band, for the first split and each two others."""
        # A long integer holds a counter of 16 bits for each split of the third box.
        crossed = dict.fromkeys(self._number, 0)
        for c, crossing in enumerate(self._crossing):
            for rows in crossing:
                crossed[rows] += 1 << 16 * c
        choices = [(y, EVERY ^ x ^ y) for x in self._rows[0][0] for y in _followers(x)]
        totals = [sum([crossed[z] for y, z in choices if y in ys]) for ys in self._crossing]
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
    return split & DIGITS < split >> 9 & DIGITS < split >> 18


@cache
def _bits(digits: int) -> list[int]:
    return [1 << k for k in range(9) if digits >> k & 1]


@cache
def _triples(digits: int) -> list[int]:
    return list(map(sum, combinations(_bits(digits), 3)))


@cache
def _followers(split: int) -> list[int]:
    """The 56 splits that share no bit with this one."""
    first, second, third = _sets(split)
    pairs = ((x, y) for x in _triples(DIGITS ^ first) for y in _triples(DIGITS & ~(second | x)))
    return [_join(x, y, DIGITS ^ x ^ y) for x, y in pairs if not third & ~(x | y)]


@cache
def _row(digits: int, columns: int) -> bytes:
    """The three cells of a box's row that holds these digits."""
    return bytes((digits & column).bit_length() for column in _sets(columns))
