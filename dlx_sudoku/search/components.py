"""Simplifies a subproblem, and cuts what is left into components, which share no item."""

import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, compress, count, filterfalse
from typing import NamedTuple

from dlx_sudoku.search.matrix import Matrix, Subproblem

TINY_COMPONENT, LARGEST_BUNDLE = 12, 512  # in options
OPTIONS_PER_CHECK = 4096

_Members = tuple[list[int], list[int]]  # options and items


class Component(NamedTuple):
    """A component as a problem of its own, and each option's number in the whole."""

    matrix: Matrix
    options: list[int]


class Factors(NamedTuple):
    """A solution is the `forced` options and one solution of each component, smallest first."""

    forced: list[int]
    components: list[Component]


def factor(
    matrix: Matrix, subproblem: Subproblem, check: Callable[[], None] = lambda: None
) -> Factors | None:
    """Cut a subproblem into components, or return None if it plainly has no solution.

    On a large matrix this takes a while, so it calls `check` now and then, which may raise.
    """
    residual = _Residual(matrix, check)
    if not residual.settle(subproblem):
        return None
    components = [residual.component(*part) for part in _bundled(residual.connected())]
    return Factors(residual.chosen, sorted(components, key=lambda one: len(one.options)))


def _bundled(parts: Iterable[_Members]) -> Iterator[_Members]:
    """Join tiny components, for which the set-up would take longer than the work."""
    bundle: _Members = [], []
    for options, items in parts:
        if len(options) > TINY_COMPONENT:
            yield options, items
            continue
        bundle[0].extend(options)
        bundle[1].extend(items)
        if len(bundle[0]) >= LARGEST_BUNDLE:
            yield bundle
            bundle = [], []
    if bundle[0]:
        yield bundle


class _Residual:
    """What is left of a problem after some choices. Nothing here is ever undone.

    An item's `need` and `room` say how much more it must and may be covered, and its `supply` how
    much its live options could cover it.
    """

    def __init__(self, matrix: Matrix, check: Callable[[], None]) -> None:
        self.matrix, self.primary_count, self._check = matrix, len(matrix.low), check
        self.rows = matrix.rows()
        self.holders: list[list[int]] = [[] for _ in range(matrix.item_count)]
        self.weights: dict[tuple[int, int], int] = {}  # by option and item, as are the colors
        self.colors: dict[tuple[int, int], int] = {}
        for option, row in enumerate(self.rows):
            if option % OPTIONS_PER_CHECK == 0:
                check()
            for item in row:
                self.holders[item].append(option)
        self.need, self.room = matrix.all_bounds()
        self.supply = list(map(len, self.holders))
        for option, entries in enumerate(matrix.weighted_rows() if matrix.weights else ()):
            for item, weight in entries:
                self.weights[option, item] = weight
                self.supply[item] += weight - 1
        for option, entries in enumerate(matrix.colored_rows() if matrix.colors else ()):
            self.colors.update(((option, item), color) for item, color in entries if color)
        self.live = [True] * matrix.option_count
        self.chosen: list[int] = []
        self._unchecked = set(range(self.primary_count))  # items whose supply or room has fallen

    def settle(self, subproblem: Subproblem) -> bool:
        """Make the given and the forced moves. Return False if an item cannot be covered."""
        self._hide(subproblem.exclude)
        if self.matrix.item_count > self.primary_count or not all(self.rows):
            idle = (min(row, default=self.primary_count) >= self.primary_count for row in self.rows)
            self._hide(compress(count(), idle))
        for item in range(self.primary_count):
            self._hide_overflowing(item)
        for option in subproblem.include:
            if not self.live[option]:
                return False
            self._choose(option)
        while self._unchecked:
            item = self._unchecked.pop()
            if self.supply[item] < self.need[item]:
                return False
            if self.supply[item] == self.need[item] > 0:
                self._choose(self._live_holders(item)[0])
        return True

    def connected(self) -> Iterator[_Members]:
        """Yield the options and items of each component, but no item that constrains nothing."""
        seen = set(compress(count(), map(operator.not_, self.live)))
        seen_items = set(filterfalse(self._constrains, range(self.matrix.item_count)))
        for first in filterfalse(seen.__contains__, range(len(self.rows))):
            options, items, reached = list[int](), list[int](), {first}
            while reached:
                self._check()
                seen |= reached
                options += reached
                held = set().union(*map(self.rows.__getitem__, reached)) - seen_items
                seen_items |= held
                items += held
                reached = set().union(*map(self.holders.__getitem__, held)) - seen
            yield options, items

    def component(self, options: list[int], items: list[int]) -> Component:
        """Make a matrix of these options and items alone."""
        self._check()
        options, items = sorted(options), sorted(items)
        if len(options) == len(self.rows) and len(items) == len(self.holders):
            return Component(self.matrix, options)
        primary = [item for item in items if item < self.primary_count]
        low = [max(self.need[item], 0) for item in primary]
        high = [self.room[item] for item in primary]
        kept, kept_primary = set(items), set(primary)
        rows = [list(filter(kept.__contains__, self.rows[option])) for option in options]
        # An option without a primary item is never chosen, so one that lost them all gets its own.
        for option, row in zip(options, rows, strict=True):
            if kept_primary.isdisjoint(row):
                primary.append(~option)
                row.append(~option)
                low.append(0)
                high.append(1)
        numbers = dict(zip(dict.fromkeys(primary + items), count()))

        def by_entry(values: dict[tuple[int, int], int], default: int) -> list[int]:
            pairs = zip(options, rows, strict=True) if values else ()
            return [values.get((option, item), default) for option, row in pairs for item in row]

        palette = {0: 0}
        matrix = Matrix(
            len(numbers),
            list(accumulate(map(len, rows), initial=0)),
            list(map(numbers.__getitem__, chain.from_iterable(rows))),
            [palette.setdefault(color, len(palette)) for color in by_entry(self.colors, 0)],
            low,
            high,
            by_entry(self.weights, 1),
        )
        return Component(matrix, options)

    def _constrains(self, item: int) -> bool:
        if item < self.primary_count:
            return self.need[item] > 0 or self.supply[item] > self.room[item]
        colors = {self.colors.get((option, item), ~option) for option in self._live_holders(item)}
        return len(colors) > 1

    def _live_holders(self, item: int) -> list[int]:
        return list(filter(self.live.__getitem__, self.holders[item]))

    def _choose(self, option: int) -> None:
        self._check()
        self._hide([option])
        self.chosen.append(option)
        for item in self.rows[option]:
            if color := self.colors.get((option, item)):
                self._hide(o for o in self.holders[item] if self.colors.get((o, item)) != color)
            else:
                self.need[item] -= self.weights.get((option, item), 1)
                self.room[item] -= self.weights.get((option, item), 1)
                self._hide_overflowing(item)

    def _hide_overflowing(self, item: int) -> None:
        room = self.room[item]
        if room == 0 or self.weights:
            self._hide(o for o in self.holders[item] if self.weights.get((o, item), 1) > room)

    def _hide(self, options: Iterable[int]) -> None:
        for option in filter(self.live.__getitem__, options):
            self.live[option] = False
            for item in self.rows[option]:
                self.supply[item] -= self.weights.get((option, item), 1)
            self._unchecked.update(item for item in self.rows[option] if item < self.primary_count)
