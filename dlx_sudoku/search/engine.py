"""Which engine runs: the compiled core where it is installed, and else Dancing Links in Python."""

import os
import warnings
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from dlx_sudoku.errors import DlxError, InputError, check_choice, in_words
from dlx_sudoku.search.interface import Search
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

Engine = Literal["auto", "python", "native"]

_FORCED = "DLX_SUDOKU_ENGINE"

# The compiled twins of small Python functions are chosen on import, so the variable is read now.
try:
    if os.environ.get(_FORCED, "").lower() == "python":
        raise ImportError(f"{_FORCED} is python")
    import _dlx_sudoku as core
except ImportError as error:
    core, MISSING_CORE = None, str(error)  # type: ignore[assignment]
else:
    MISSING_CORE = ""

__all__ = [
    "MISSING_CORE",
    "Engine",
    "compiled",
    "core",
    "native",
    "new_memo",
    "new_search",
    "target_for",
]


def target_for(engine: str = "auto") -> "Target | None":
    """The compiled kernels that `engine` stands for, or None for the Python engine."""
    if engine == "auto":
        return _default_target()
    if engine == "python":
        return None
    check_choice(engine, "engine", ("auto", "python", "native"))
    return _default_target() or native().targets()[-1]


@cache
def native() -> Any:
    """The core, for a caller that holds a target: `engine="native"` outranks the environment."""
    try:
        return import_module("_dlx_sudoku")
    except ImportError as error:
        raise DlxError(f"the compiled core is not installed ({error})") from None


@cache
def _default_target() -> "Target | None":
    targets = {} if MISSING_CORE else {target.name: target for target in core.targets()}
    forced = os.environ.get(_FORCED, "").lower()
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
    return native().Memo(compiled(matrix), min(max_bytes, 2**60)) if target and max_bytes else None


def new_search(
    matrix: Matrix, target: "Target | None", memo: Any = None, costs: list[float] | None = None
) -> Search:
    """A search on the engine that `target` names."""
    if target:
        search: Search = native().Search(matrix.compiled or compiled(matrix), target, memo, costs)
        return search
    from dlx_sudoku.search.algorithms.backtracking.dancing_links import DancingLinks

    return DancingLinks(matrix, costs)


def compiled(matrix: Matrix) -> Any:
    """The core's copy of a matrix, which is made on first use."""
    if matrix.compiled is None:
        copy = native().Matrix(*matrix.arguments())
        if matrix.compiled is None:  # Another thread may have been faster.
            matrix.compiled = copy
    return matrix.compiled
