"""A problem with included and excluded options, restated as a problem without any."""

from collections.abc import Hashable
from typing import NamedTuple

from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.naming import Naming

Option = tuple[Hashable, ...] | dict[Hashable, Hashable]


class Statement(NamedTuple):
    """The options that remain, by position, and the primary items."""

    options: dict[int, Option]
    primary: tuple[Hashable, ...]


def restate(naming: Naming, given: Subproblem) -> Statement:
    """Drop the excluded options, and see to it that the included ones must be chosen.

    An included option is left as the only holder of one of its items that is covered exactly once.
    If it has no such item, it gets a new one, `("given", label)`.
    """
    primary = dict.fromkeys(naming.items[: len(naming.matrix.low)])
    dropped = set(given.exclude)
    claimed: dict[Hashable, int] = {}
    extra: dict[int, tuple[Hashable, ...]] = {}
    for position in given.include:
        plain = (item for item in naming.rows[position] if item in primary)
        for item in plain:
            if item not in naming.bounds and item not in claimed:
                claimed[item] = position
                break
        else:
            extra[position] = (("given", naming.labels[position]),)
            if primary.keys().isdisjoint(naming.rows[position]):
                dropped.add(position)  # it could not be chosen before, and must not be now
    options: dict[int, Option] = {}
    for position, row in enumerate(naming.rows):
        if position in dropped or (
            claimed and any(claimed.get(i, position) != position for i in row)
        ):
            continue
        row += extra.get(position, ())
        colors = naming.colors.get(position)
        options[position] = {item: colors.get(item) for item in row} if colors else row
    return Statement(options, (*primary, *(items[0] for items in extra.values())))
