"""The types of the compiled core. bindings.cpp defines it; nothing here is public."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

_Label = TypeVar("_Label")
_Part = tuple[list[int], list[int], float]

class Target:
    @property
    def name(self) -> str: ...
    def solve_sudokus(
        self, puzzles: bytes, limit: int, want_solutions: bool, seconds: float, /
    ) -> tuple[list[int], bytes]: ...
    def dig_sudokus(
        self, grids: bytes, draws: bytes, partners: bytes, floors: bytes, /
    ) -> bytes: ...

class Matrix:
    def __init__(
        self,
        item_count: int,
        starts: list[int],
        items: list[int],
        colors: list[int],
        low: list[int],
        high: list[int],
        /,
    ) -> None: ...

class Memo:
    def __init__(self, matrix: Matrix, max_bytes: int, /) -> None: ...

class Search:
    def __init__(
        self,
        matrix: Matrix,
        target: Target,
        memo: Memo | None,
        costs: list[float] | None,
        dense: bool | None = None,
        kernel: bool | None = None,
    ) -> None: ...
    def start(self, include: Sequence[int], exclude: Sequence[int], /) -> None: ...
    def count(self, seconds: float, enough: int, /) -> int: ...
    def enumerate(
        self,
        labels: tuple[_Label, ...],
        seconds: float,
        enough: int,
        ceiling: float,
        patience: int,
        /,
    ) -> list[tuple[_Label, ...]]: ...
    def branch(self) -> tuple[list[int], bool, bool, int]: ...
    def share(self) -> list[_Part]: ...
    def rest(self) -> list[_Part]: ...
    @property
    def done(self) -> bool: ...
    @property
    def gave_up(self) -> bool: ...
    @property
    def remaining(self) -> float: ...
    @property
    def nodes(self) -> int: ...

def targets() -> list[Target]: ...
def number_rows(
    rows: tuple[tuple[Any, ...], ...], numbers: dict[Hashable, int], grow: bool
) -> tuple[list[int], list[int]] | None: ...
def grids_to_text(cells: bytes, area: int, gaps: bytes, blank: int) -> bytes: ...
def read_by_pattern(
    text: bytes, start: int, pattern: bytes, size: int, blank: int, longest_field: int, /
) -> tuple[bytes, int]: ...
def copy_grid(grid: bytes, size: int, sources: bytes, plan: bytes) -> bytes: ...
