"""What an engine offers, and which one runs.

There are two: Dancing Links in Python (`dancing_links`) and the compiled core. Both branch on the
first needy item with the fewest options to spare, and try its options in order. So they meet the
same solutions in the same order.
"""

import os
import warnings
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from dlx_sudoku.errors import DlxError, InputError, check_choice, in_words
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

try:
    import _dlx_sudoku as core
except ImportError as error:
    core, MISSING_CORE = None, str(error)  # type: ignore[assignment]
else:
    MISSING_CORE = ""

__all__ = ["MISSING_CORE", "NO_LIMIT", "Search", "core", "new_memo", "new_search", "target_for"]

Label = TypeVar("Label")
PartTuple = tuple[list[int], list[int], float]
NO_LIMIT = 2**64 - 1


class Search(Protocol):
    """A search of one subproblem at a time, which works within a budget and can go on later."""

    def start(self, include: Sequence[int], exclude: Sequence[int], /) -> None:
        """Drop the present subproblem and begin this one."""

    def count(self, seconds: float, enough: int, /) -> int:
        """Go on until `enough` solutions or `seconds` have passed; return how many were found."""

    def enumerate(
        self,
        labels: tuple[Label, ...],
        seconds: float,
        enough: int,
        ceiling: float,
        patience: int,
        /,
    ) -> list[tuple[Label, ...]]:
        """Go on likewise, and return the solutions as the labels of their options.

        If the search has costs, it may skip solutions that cost more than `ceiling`. Unless
        `patience` is 0, it gives up after so many branches in a row without a solution.
        """

    def branch(self) -> tuple[list[int], bool, bool, int]:
        """Make the forced moves of the subproblem just started; see `tree.Fork`."""

    def share(self) -> list[PartTuple]:
        """Give away some of what is left to do."""

    def rest(self) -> list[PartTuple]:
        """Describe all that is left to count."""

    @property
    def done(self) -> bool:
        """Whether nothing is left to do."""

    @property
    def gave_up(self) -> bool:
        """Whether it is done because its patience ran out."""

    @property
    def remaining(self) -> float:
        """A guess at the share of the subproblem that is left."""

    @property
    def nodes(self) -> int:
        """How many times it has chosen an option, in all its subproblems."""


def target_for(engine: str = "auto") -> "Target | None":
    """The compiled kernels that `engine` stands for, or None for the Python engine."""
    if engine == "auto":
        return _default_target()
    if engine == "python":
        return None
    check_choice(engine, "engine", ("auto", "python", "native"))
    if MISSING_CORE:
        raise DlxError(f"the compiled core is not installed ({MISSING_CORE})")
    return _default_target() or core.targets()[-1]


@cache
def _default_target() -> "Target | None":
    targets = {} if MISSING_CORE else {target.name: target for target in core.targets()}
    forced = os.environ.get("DLX_SUDOKU_ENGINE", "").lower()
    if forced and forced not in ("python", *targets):
        known = in_words(["python", *targets])
        raise InputError(f"DLX_SUDOKU_ENGINE is {forced!r}, but the engines here are {known}")
    if not forced and MISSING_CORE:
        warnings.warn(
            f"the compiled core is not installed ({MISSING_CORE}), so the much slower Python "
            "engine is running; install dlx-sudoku again where a C++20 compiler is available",
            RuntimeWarning,
            stacklevel=2,
        )
    return targets.get(forced or next(reversed(targets), ""))


def new_memo(matrix: Matrix, target: "Target | None", max_bytes: int) -> Any:
    """A memo for searches that count `matrix` together. The Python engine keeps none."""
    return core.Memo(_compiled(matrix), min(max_bytes, 2**60)) if target and max_bytes else None


def new_search(
    matrix: Matrix, target: "Target | None", memo: Any = None, costs: list[float] | None = None
) -> Search:
    """A search on the engine that `target` names."""
    if target:
        return core.Search(matrix.compiled or _compiled(matrix), target, memo, costs)
    from dlx_sudoku.search.dancing_links import DancingLinks

    return DancingLinks(matrix, costs)


def _compiled(matrix: Matrix) -> Any:
    if matrix.compiled is None:
        compiled = core.Matrix(
            matrix.item_count, matrix.starts, matrix.items, matrix.colors, matrix.low, matrix.high
        )
        if matrix.compiled is None:  # another thread may have been faster
            matrix.compiled = compiled
    return matrix.compiled
