from collections.abc import Sequence
from typing import TypeAlias

from .search import Matrix

_Families: TypeAlias = Sequence[tuple[Sequence[int], Sequence[int]]]
_Move: TypeAlias = tuple[int | None, list[int], list[int], list[int], int]

class OutOfTime(Exception): ...

class Board:
    def __init__(
        self,
        matrix: Matrix,
        size: int,
        is_plain: bool,
        kinds: Sequence[int],
        scopes: Sequence[Sequence[int]],
        families: Sequence[_Families],
        cages: Sequence[tuple[Sequence[int], int]],
        leftovers: Sequence[tuple[Sequence[int], int]],
        sums: Sequence[int],
        automata: Sequence[tuple[Sequence[int], Sequence[Sequence[tuple[int, int, int]]]]],
        is_read: Sequence[int],
        /,
    ) -> None: ...

class Repertoire:
    def __init__(self, techniques: Sequence[tuple[int, str, int, int, bool]], /) -> None: ...
    def play(
        self, board: Board, cells: bytes, marks: bytes, most: int, seconds: float, timeout: float, /
    ) -> tuple[int, int, _Move, bytes, bytes] | None: ...
