"""What a person deduces without guessing, stated once on the exact-cover matrix.

There are two rules, and they know nothing of sudoku:

- An item with one live option forces that option.
- If k items have no option in common, and all their options lie in k other items, then those
  options will cover all k others. So the others' remaining options are out.

A set of options is an int, with one bit for each.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from dlx_sudoku.search.matrix import Matrix


class Lock(NamedTuple):
    """Items whose options all lie in as many other items, and the options that this rules out."""

    items: Sequence[int]
    within: Sequence[int]
    ruled_out: int


class BitMatrix:
    """A matrix whose items are all covered exactly once."""

    def __init__(self, matrix: Matrix) -> None:
        self.rows = matrix.rows()
        self.columns = [sum(1 << option for option in options) for options in matrix.holders()]

    def union(self, items: Iterable[int]) -> int:
        """The options that hold any of these items."""
        return reduce(or_, map(self.columns.__getitem__, items))


class Position:
    """The options that are still live. A covered item has none."""

    def __init__(self, matrix: BitMatrix) -> None:
        self._matrix = matrix
        self.live = (1 << len(matrix.rows)) - 1

    def choose(self, option: int) -> None:
        """Cover the items of an option."""
        self.rule_out(self._matrix.union(self._matrix.rows[option]))

    def rule_out(self, options: int) -> None:
        """Remove a set of options."""
        self.live ^= self.live & options

    def singles(self, items: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Yield each of these items that has one option, with it. Choosing meanwhile is fine."""
        columns = self._matrix.columns
        for item in items:
            options = columns[item] & self.live
            if options and options.bit_count() == 1:
                yield item, options.bit_length() - 1

    def lock_of_one(self, items: Iterable[int]) -> Lock | None:
        """The second rule for k = 1, where the other item may be any."""
        columns = self._matrix.columns
        for item in items:
            if options := columns[item] & self.live:
                for other in self._matrix.rows[options.bit_length() - 1]:
                    theirs = columns[other] & self.live
                    if theirs != options and theirs & options == options:
                        return Lock([item], [other], theirs ^ options)
        return None

    def lock(self, k: int, items: Sequence[int], others: Sequence[int]) -> Lock | None:
        """The second rule, for k of `items` and k of `others`.

        No two of `items` may share an option, and each of their options must hold one of `others`.
        """
        columns = self._matrix.columns
        open_items = [(item, options) for item in items if (options := columns[item] & self.live)]
        if len(open_items) < 2 * k:  # the remaining items would be a smaller lock, the other way
            return None
        reaches = [
            (item, frozenset(other for other in others if columns[other] & options))
            for item, options in open_items
            if options.bit_count() <= k
        ]
        for chosen, within in _groups(k, reaches, (), frozenset()):
            if ruled_out := self.live & self._matrix.union(within) & ~self._matrix.union(chosen):
                return Lock(chosen, sorted(within), ruled_out)
        return None


def _groups(
    k: int,
    reaches: list[tuple[int, frozenset[int]]],
    chosen: tuple[int, ...],
    within: frozenset[int],
) -> Iterator[tuple[tuple[int, ...], frozenset[int]]]:
    """The ways to extend `chosen` to k items that together reach at most k others."""
    if len(chosen) == k:
        yield chosen, within
        return
    for place, (item, reach) in enumerate(reaches):
        if len(wider := within | reach) <= k:
            yield from _groups(k, reaches[place + 1 :], (*chosen, item), wider)


def members(options: int) -> Iterator[int]:
    """The options in a set, in order."""
    while options:
        yield (options & -options).bit_length() - 1
        options &= options - 1
