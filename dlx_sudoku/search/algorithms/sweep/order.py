"""Looks for an order of the options that keeps the frontier narrow.

An order is grown one *pivot* at a time: the pivot is an item, and all its options that are left
come next. Each pivot is chosen among the open items, so the order spreads through the problem
however its items are numbered. A *hub*, such as a piece that fits anywhere on a board, would bring
in options from all over. So it is a pivot only if no other item will do. The *width* of a frontier
is a guess at the logarithm of its number of states.

No one rule suits all problems, so each round grows orders of two kinds, by `sweep_order.h`.

- One follows *heights*, which say how far along the problem each item lies. They begin as the
  distances from one end, and are smoothed, which straightens the frontier. Later rounds tilt the
  heights of the best order a little, at random. This suits pieces on a board, and irregular graphs.
- One prefers the items that opened last, so it runs along an edge of the problem and then
  goes row by row. This suits problems whose items lie between their cells, where a slanted frontier
  is twice as wide.

The random numbers are the same on every run. Without the core, a plain breadth-first order serves.
"""

import bisect
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, count, repeat
from typing import NamedTuple

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.search.matrix import Matrix

BIT = 256  # Widths are whole numbers of this fraction of a bit, so that all machines agree on them.
TOP = 2**30  # Heights run from 0 to this.
HUB_RATIO = 4  # A hub has this many times the options of a typical item.
SMOOTHING_ROUNDS = 32
HEIGHT_WINDOWS = 4, 8, 2  # A small window keeps to the heights, and a large one cuts corners.
EDGE_WINDOW, WIDE_WINDOW = 16, 48
TILTS = -1, -0.5, 0.5, 1


class Order(NamedTuple):
    """The options in order, cut into groups. The options of one group exclude each other."""

    options: list[int]
    ends: list[int]  # for each group, where it ends in `options`
    widths: list[int]  # for each group, the width of the frontier after it
    first: list[int]  # for each item, the first group that holds it
    last: list[int]  # for each item, the last group that holds it

    def log_states(self, from_group: int = 0) -> float:
        """A guess at the base-2 logarithm of the states in all layers from this group on."""
        widest = max(widths := self.widths[from_group:])
        return widest / BIT + math.log2(sum(2 ** ((width - widest) / BIT) for width in widths))


def grown_orders(matrix: Matrix, sizes: list[int], check: Callable[[], None]) -> Iterator[Order]:
    """Yield the best order after each round. `sizes` has the most that an item adds to a width."""
    is_hub, flat, rng = _hubs(matrix), [0] * matrix.item_count, random.Random(0)
    graph = core.Graph(compiled(matrix), sizes, is_hub)
    starts = [item for item, flag in enumerate(is_hub) if not flag]

    def grow(start: int, window: int, heights: Sequence[int] = (), mirrored: bool = False) -> Order:
        check()
        return Order(*graph.grow(start, window, heights, mirrored))

    def highest(heights: list[int]) -> int:
        return max(starts, key=heights.__getitem__)

    best = grow(0, window=0)
    for number in count():
        # Python promises the same numbers in every version for `random`, but not for `choice`.
        distances = grow(starts[int(rng.random() * len(starts))], 1, flat).last
        heights = grow(highest(distances), 1, flat).last  # The farthest item is at an end.
        if number > 0:
            tilt = TILTS[int(rng.random() * len(TILTS))] * len(best.ends) / (max(heights) + 1)
            pairs = zip(best.last, heights, strict=True)
            heights = [int(TOP / 2 * (own + tilt * other) / len(best.ends)) for own, other in pairs]
        heights = graph.smooth(heights, SMOOTHING_ROUNDS)
        ends = min(starts, key=heights.__getitem__), highest(heights)
        tries = [grow(ends[0], HEIGHT_WINDOWS[number % len(HEIGHT_WINDOWS)], heights)]
        tries.append(grow(ends[number % 2], EDGE_WINDOW))
        if number > 0:  # An order along an edge ends in a corner, which has two edges to run along.
            corner = highest(tries[-1].last)
            tries += (grow(corner, WIDE_WINDOW, mirrored=mirrored) for mirrored in (False, True))
        yield (best := min(best, *tries, key=Order.log_states))


def plain_orders(matrix: Matrix, sizes: list[int], check: Callable[[], None]) -> Iterator[Order]:
    """Like `grown_orders`, without the core: the pivots go by number, or else breadth first."""
    rows, holders, is_hub = matrix.rows(), matrix.holders(), _hubs(matrix)
    by_number = sorted(range(matrix.item_count), key=is_hub.__getitem__)

    def breadth_first(start: int) -> list[int]:
        queue, seen = [start], {start}
        for item in queue:
            check()
            near = {other for option in holders[item] for other in rows[option]} - seen
            seen |= near
            queue += sorted(other for other in near if not is_hub[other])
        return queue

    def grow(pivots: Iterable[int]) -> Order:
        groups, passed = list[list[int]](), set[int]()
        for pivot in pivots:
            check()
            if options := [option for option in holders[pivot] if option not in passed]:
                passed.update(options)
                is_exclusive = pivot < len(matrix.high) and matrix.high[pivot] == 1
                groups += [options] if is_exclusive else [[option] for option in options]
        group_of = {option: k for k, group in enumerate(groups) for option in group}
        first, last = ([end(group_of[o] for o in own) for own in holders] for end in (min, max))
        changes = [0] * len(groups)
        for size, opening, closing in zip(sizes, first, last, strict=True):
            changes[opening] += size
            changes[closing] -= size
        ends, widths = list(accumulate(map(len, groups))), list(accumulate(changes))
        return Order(list(group_of), ends, widths, first, last)

    from_an_end = breadth_first(breadth_first(by_number[0])[-1])
    return repeat(min(grow(by_number), grow(from_an_end + by_number), key=Order.log_states))


def _hubs(matrix: Matrix) -> list[bool]:
    """Whether each item has far more options than the item of a typical entry has."""
    held = Counter(matrix.items)
    counts = sorted(held.values())
    typical = counts[bisect.bisect_left(list(accumulate(counts)), len(matrix.items) / 2)]
    return [held[item] > HUB_RATIO * typical for item in range(matrix.item_count)]
