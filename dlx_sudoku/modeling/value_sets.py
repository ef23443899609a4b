"""Different numbers with a given total, as in a killer's cage or a run of a Kakuro."""

from collections.abc import Hashable, Mapping
from functools import lru_cache

from dlx_sudoku.modeling.draft import Draft


def add_value_sets(
    draft: Draft, name: tuple[Hashable, ...], items: Mapping[int, Hashable], length: int, total: int
) -> None:
    """See to it that the values of `length` variables differ and add up to `total`.

    `items` has an item for each value, in rising order, which the variables' options already hold.
    Each set of values with that total becomes an option, which covers the items of all other
    values. That leaves just the chosen ones to the variables.
    """
    draft.primary += [name, *items.values()]
    for chosen in value_sets(tuple(items), length, total):
        others = [item for value, item in items.items() if value not in chosen]
        draft.options[*name, chosen] = [name, *others]


@lru_cache(maxsize=2**17)
def count_value_sets(values: tuple[int, ...], length: int, total: int) -> int:
    """How many sets of `length` of these values, which must rise, add up to `total`."""
    if length == 0 or len(values) < length:
        return int(length == total == 0)
    if not sum(values[:length]) <= total <= sum(values[-length:]):
        return 0
    with_highest = count_value_sets(values[:-1], length - 1, total - values[-1])
    return with_highest + count_value_sets(values[:-1], length, total)


@lru_cache(maxsize=2**12)
def value_sets(values: tuple[int, ...], length: int, total: int) -> tuple[tuple[int, ...], ...]:
    """The sets that `count_value_sets` counts, each in rising order."""
    if length == 0:
        return ((),) if total == 0 else ()
    return tuple(
        (*rest, last)
        for k, last in enumerate(values)
        if count_value_sets(values[:k], length - 1, total - last)
        for rest in value_sets(values[:k], length - 1, total - last)
    )
