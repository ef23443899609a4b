"""Simplifies a subproblem, and cuts what is left into components, which share no item."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, count
from typing import NamedTuple

from dlx_sudoku.search.matrix import Matrix, Subproblem
from dlx_sudoku.search.residual import Residual

TINY_COMPONENT, LARGEST_BUNDLE = 12, 512  # in options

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
    if (residual := Residual(matrix, check).child(*subproblem)) is None:
        return None
    components = [_component(residual, *part) for part in _bundled(_connected(residual))]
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


def _connected(residual: Residual) -> Iterator[_Members]:
    """Yield the options and items of each component, but no item that constrains nothing."""
    rows, holders = residual.rows, residual.all_holders
    unseen, unseen_items = residual.live.copy(), set(residual.bounds(range(len(holders))))
    for first in filter(unseen.__contains__, range(len(rows))):
        options, items, reached = list[int](), list[int](), {first}
        while reached:
            residual.check()
            unseen -= reached
            options += reached
            held = unseen_items & set().union(*map(rows.__getitem__, reached))
            unseen_items -= held
            items += held
            reached = unseen & set().union(*map(holders.__getitem__, held))
        yield options, items


def _component(residual: Residual, options: list[int], items: list[int]) -> Component:
    """Make a matrix of these options and items alone."""
    residual.check()
    whole, options, items = residual.matrix, sorted(options), sorted(items)
    if len(options) == whole.option_count and len(items) == whole.item_count:
        return Component(whole, options)
    primary = [item for item in items if item < len(whole.low)]
    low = [max(residual.need[item], 0) for item in primary]
    high = [residual.room[item] for item in primary]
    kept, kept_primary = set(items), set(primary)
    rows = [list(filter(kept.__contains__, residual.rows[option])) for option in options]
    # An option without a primary item is never chosen, so one that lost them all gets its own.
    for option, row in zip(options, rows, strict=True):
        if kept_primary.isdisjoint(row):
            primary.append(~option)
            row.append(~option)
            low.append(0)
            high.append(1)
    numbers = dict(zip(dict.fromkeys(primary + items), count()))

    def by_entry(values: dict[int, dict[int, int]], default: int) -> list[int]:
        pairs = zip(options, rows, strict=True) if values else ()
        return [values.get(item, {}).get(option, default) for option, row in pairs for item in row]

    palette = {0: 0}
    matrix = Matrix(
        len(numbers),
        list(accumulate(map(len, rows), initial=0)),
        list(map(numbers.__getitem__, chain.from_iterable(rows))),
        [palette.setdefault(color, len(palette)) for color in by_entry(residual.colors, 0)],
        low,
        high,
        by_entry(residual.weights, 1),
    )
    return Component(matrix, options)
