"""The branching rule, which fixes the order of the solutions on every engine.

Take the first needy item with the fewest options to spare, and try its live options in order. An
option that has been tried stays out of the later branches, so no solution is found twice, even
where an item takes several options.

An item with a negative number to spare has *failed*: the node is a dead end. An item with none to
spare *forces* all of its options. A move that is forced stays forced until it is made, so engines
may make the forced moves in any order and still reach the same next choice.

native/search/branching.h states the same rule for the compiled core.
"""

import math
from collections.abc import Iterator

from dlx_sudoku.search.algorithms.backtracking.links import Links


def spare(links: Links, item: int) -> int:
    """How many of its live options a needy item can do without, at most.

    Without weights, that is the number of its live options less its need.
    """
    surplus = links.supply[item] - links.need[item]
    return min(surplus // links.lightest[item], links.length[item] - 1)


def best_item(links: Links) -> int | None:
    """The item to branch on, or None if no item is needy, so that the node is a solution.

    The first item that fails or forces a move is returned at once.
    """
    best, fewest = None, math.inf
    for item in links.needy_items():
        if (count := spare(links, item)) < fewest:
            best, fewest = item, count
            if count <= 0:
                break
    return best


def candidates(links: Links, item: int | None) -> Iterator[int]:
    """Yield the option of each branch on an item. At a solution, any live option extends it."""
    if item is None:
        yield from links.live_options()
        return
    supply = links.supply[item]
    for option, weight in links.holders(item):
        if supply < links.need[item]:  # Without the earlier options, the need cannot be met.
            return
        yield option
        supply -= weight
