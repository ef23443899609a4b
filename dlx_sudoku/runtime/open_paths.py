"""What a stopped search has left to do, in memory linear in its depth.

It leaves a subproblem at each level, and each of those begins with the options of the one above.
Separate lists for them would take quadratic space, so they are views of the same two lists.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from dlx_sudoku.runtime.interface import OpenPath
from dlx_sudoku.search.matrix import WorkUnit


class Prefix(Sequence[int]):
    """The first `length` options of a list that others share, followed by those in `more`."""

    __slots__ = ("length", "more", "shared")

    def __init__(self, shared: Sequence[int], length: int, more: Sequence[int] = ()) -> None:
        self.shared, self.length, self.more = shared, length, more

    def __len__(self) -> int:
        return self.length + len(self.more)

    def __iter__(self) -> Iterator[int]:
        return chain(islice(self.shared, self.length), self.more)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


def units_of(path: OpenPath, scale: float = 1.0) -> list[WorkUnit]:
    """The subproblems along a path, deepest first, with their shares multiplied by `scale`.

    A search that takes them up in that order does the small ones first, as it would have anyway.
    """
    include, exclude, stops = path
    return [
        WorkUnit(Prefix(include, included), Prefix(exclude, excluded, passed), share * scale)
        for included, excluded, passed, share in reversed(stops)
    ]
