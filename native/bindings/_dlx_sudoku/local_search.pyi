from collections.abc import Sequence

from .search import Matrix

class Walk:
    def __init__(
        self,
        matrix: Matrix,
        include: Sequence[int],
        exclude: Sequence[int],
        costs: list[int],
        seed: int,
        /,
    ) -> None: ...
    def advance(self, until: int, /) -> list[int] | None: ...
    def adopt(self, solution: Sequence[int], /) -> None: ...
    @property
    def steps(self) -> int: ...
