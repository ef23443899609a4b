from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

from .sudoku import Target

_Label = TypeVar("_Label")
_Part = tuple[list[int], list[int], float]

class Matrix:
    def __init__(
        self,
        item_count: int,
        starts: list[int],
        items: list[int],
        colors: list[int],
        low: list[int],
        high: list[int],
        weights: Sequence[int],
        /,
    ) -> None: ...

class Search:
    pause_at: int
    def __init__(
        self,
        matrix: Matrix,
        target: Target,
        costs: list[float] | None,
        dense: bool | None = None,
        kernel: bool | None = None,
    ) -> None: ...
    def start(self, include: Sequence[int], exclude: Sequence[int], /) -> None: ...
    def count(self, seconds: float, enough: int, /) -> int: ...
    def tally(self, seconds: float, /) -> tuple[int, dict[int, int]]: ...
    def enumerate(
        self, labels: tuple[_Label, ...], seconds: float, enough: int, ceiling: float, /
    ) -> list[tuple[_Label, ...]]: ...
    def branch(self) -> tuple[list[int], bool, bool, int]: ...
    def lower_bound(self) -> float: ...
    def share(self) -> list[_Part]: ...
    def rest(self) -> tuple[list[int], list[int], list[tuple[int, int, list[int], float]]]: ...
    @property
    def paused(self) -> bool: ...
    @property
    def branches(self) -> int: ...
    @property
    def done(self) -> bool: ...
    @property
    def remaining(self) -> float: ...
    @property
    def nodes(self) -> int: ...

def number_rows(
    rows: tuple[tuple[Any, ...], ...], numbers: dict[Hashable, int], grow: bool
) -> tuple[list[int], list[int]] | None: ...
