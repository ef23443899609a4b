"""A problem with included and excluded options, restated as a problem without any."""

from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import Any

from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.naming import Naming


def restate(naming: Naming, given: Subproblem) -> tuple[Mapping[Any, Any], tuple[Any, ...]]:
    """The options by label, and the primary items, if the included options must be chosen.

    An included option is left as the only holder of one of its items that is covered exactly once.
    If it has no such item, it gets a new one, `("given", label)`.
    """
    primary = dict.fromkeys(naming.items[: len(naming.matrix.low)])
    dropped = set(given.exclude)
    claimed: dict[Hashable, int] = {}  # The included option that is left to cover each item.
    extra: dict[int, Hashable] = {}
    for position in given.include:
        for item in naming.rows[position]:
            if item in primary and item not in naming.bounds and item not in claimed:
                claimed[item] = position
                break
        else:
            extra[position] = "given", naming.labels[position]
            if primary.keys().isdisjoint(naming.rows[position]):
                dropped.add(position)  # It could not be chosen before, and must not be now.
    options = {}
    for k, row in enumerate(naming.rows):
        if k not in dropped and not (claimed and any(claimed.get(item, k) != k for item in row)):
            option = naming.colored(k, (*row, extra[k]) if k in extra else row)
            options[naming.labels[k]] = MappingProxyType(option) if type(option) is dict else option
    return MappingProxyType(options), (*primary, *extra.values())
