"""An exact-cover problem in integers, and the one form of subproblem."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import _dlx_sudoku as core


class Subproblem(NamedTuple):
    """The solutions that hold every option of `include` and none of `exclude`."""

    include: Sequence[int] = ()
    exclude: Sequence[int] = ()


class WorkUnit(NamedTuple):
    """A subproblem, and a guess at its share of the whole search."""

    include: Sequence[int]
    exclude: Sequence[int]
    share: float = 1.0


WHOLE = Subproblem()
_ARGUMENTS = attrgetter("item_count", "starts", "items", "colors", "low", "high", "weights")


class Matrix:
    """Options and items as numbers from 0. It never changes once it is built.

    The primary items come first. An *entry* is one item of one option.

    Attributes:
        item_count: Primary and secondary items together.
        starts: Option `o` owns the entries from `starts[o]` up to `starts[o + 1]`.
        items: The item of each entry.
        colors: The color of each entry, 0 for none; empty if there are no colors at all. No two
            items share a color.
        low: For each primary item, how often a solution must cover it.
        high: For each primary item, how often a solution may cover it.
        weights: How often each entry covers its item; empty if every weight is 1. Only the entries
            of primary items have other weights.
        compiled: The compiled core's copy, which is made on first use.
    """

    __slots__ = ("colors", "compiled", "high", "item_count", "items", "low", "starts", "weights")

    def __init__(
        self,
        item_count: int,
        starts: list[int],
        items: list[int],
        colors: list[int],
        low: list[int],
        high: list[int],
        weights: Sequence[int] = (),
    ) -> None:
        self.item_count = item_count
        self.starts = starts
        self.items = items
        self.colors = colors
        self.low = low
        self.high = high
        self.weights = weights
        self.compiled: core.Matrix | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix, self.arguments()

    def arguments(self) -> tuple[Any, ...]:
        """The arguments that make an equal matrix, here or in the core."""
        return _ARGUMENTS(self)

    @property
    def option_count(self) -> int:
        """How many options there are."""
        return len(self.starts) - 1

    @property
    def color_count(self) -> int:
        """The colors are numbered from 1 up to this."""
        return max(self.colors) if self.colors else 0

    def all_bounds(self) -> tuple[list[int], list[int]]:
        """`low` and `high`, extended to the secondary items as 0 and 1."""
        secondary_count = self.item_count - len(self.low)
        return self.low + [0] * secondary_count, self.high + [1] * secondary_count

    def reordered(self, options: Sequence[int]) -> "Matrix":
        """The matrix that has these options, in this order."""
        spans = [range(self.starts[option], self.starts[option + 1]) for option in options]
        entries = list(chain.from_iterable(spans))
        items, colors, weights = (
            [values[entry] for entry in entries] if values else []
            for values in (self.items, self.colors, self.weights)
        )
        starts = list(accumulate(map(len, spans), initial=0))
        return Matrix(self.item_count, starts, items, colors, self.low, self.high, weights)

    def rows(self) -> list[list[int]]:
        """The items of each option."""
        return [self.items[start:end] for start, end in pairwise(self.starts)]

    def colored_rows(self) -> list[list[tuple[int, int]]]:
        """The (item, color) pairs of each option."""
        entries = list(zip(self.items, self.colors or [0] * len(self.items), strict=True))
        return [entries[start:end] for start, end in pairwise(self.starts)]

    def weighted_rows(self) -> list[list[tuple[int, int]]]:
        """The (item, weight) pairs of each option."""
        entries = list(zip(self.items, self.weights or [1] * len(self.items), strict=True))
        return [entries[start:end] for start, end in pairwise(self.starts)]

    def holders(self) -> list[list[int]]:
        """The options that hold each item."""
        holders: list[list[int]] = [[] for _ in range(self.item_count)]
        for option, row in enumerate(self.rows()):
            for item in row:
                holders[item].append(option)
        return holders
