"""Which engine runs: the compiled core where it is installed, and else Dancing Links in Python.

A *target* is the core's set of kernels for one instruction set, and None stands for the Python
engine. Code that has a compiled twin chooses by the target that it is given, and only so: `core`
may be used just where there is one.
"""

import os
import warnings
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from dlx_sudoku.errors import DlxError, InputError, check_choice, in_words
from dlx_sudoku.search.interface import Search
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

Engine = Literal["auto", "python", "native"]

__all__ = ["Engine", "compiled", "core", "default_target", "new_memo", "new_search", "target_for"]

_VARIABLE = "DLX_SUDOKU_ENGINE"

try:
    import _dlx_sudoku as core
except ImportError as error:
    core, _MISSING = None, f"the compiled core is not installed ({error})"  # type: ignore[assignment]
else:
    _MISSING = ""


def target_for(engine: str = "auto") -> "Target | None":
    """The compiled kernels that `engine` stands for, or None for the Python engine."""
    if engine == "auto":
        if _MISSING:
            _warn_of_missing_core()
        return default_target()
    if engine == "python":
        return None
    check_choice(engine, "engine", ("auto", "python", "native"))
    if _MISSING:
        raise DlxError(_MISSING)
    return default_target() or core.targets()[-1]


@cache
def default_target() -> "Target | None":
    """The target that the environment names, or else the best one for this processor."""
    targets = {} if _MISSING else {target.name: target for target in core.targets()}
    forced = os.environ.get(_VARIABLE, "").lower()
    if forced and forced not in ("python", *targets):
        known = in_words(["python", *targets])
        raise InputError(f"{_VARIABLE} is {forced!r}, but the engines here are {known}")
    return targets.get(forced or next(reversed(targets), ""))


@cache
def _warn_of_missing_core() -> None:
    if not os.environ.get(_VARIABLE):
        warnings.warn(
            f"{_MISSING}, so the much slower Python engine is running; install dlx-sudoku again "
            "where a C++20 compiler is available",
            RuntimeWarning,
            stacklevel=2,
        )


def new_memo(matrix: Matrix, target: "Target | None", max_bytes: int) -> Any:
    """A memo for searches that count `matrix` together. The Python engine keeps none."""
    return core.Memo(compiled(matrix), min(max_bytes, 2**60)) if target and max_bytes else None


def new_search(
    matrix: Matrix, target: "Target | None", memo: Any = None, costs: list[float] | None = None
) -> Search:
    """A search on the engine that `target` names."""
    if target:
        search: Search = core.Search(matrix.compiled or compiled(matrix), target, memo, costs)
        return search
    from dlx_sudoku.search.algorithms.backtracking.dancing_links import DancingLinks

    return DancingLinks(matrix, costs)


def compiled(matrix: Matrix) -> "core.Matrix":
    """The core's copy of a matrix, which is made on first use."""
    if matrix.compiled is None:
        copy = core.Matrix(*matrix.arguments())
        if matrix.compiled is None:  # Another thread may have been faster.
            matrix.compiled = copy
    return matrix.compiled
