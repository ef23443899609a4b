"""Which engine runs: the compiled core where it is installed, and else Dancing Links in Python."""

import os
import warnings
from functools import cache
from typing import TYPE_CHECKING, Any

from dlx_sudoku.errors import DlxError, InputError, check_choice, in_words
from dlx_sudoku.search.interface import Search
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

try:
    import _dlx_sudoku as core
except ImportError as error:
    core, MISSING_CORE = None, str(error)  # type: ignore[assignment]
else:
    MISSING_CORE = ""

__all__ = ["MISSING_CORE", "core", "new_memo", "new_search", "target_for"]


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
