"""Which engine runs: the compiled core where it is installed, and else Dancing Links in Python.

A *target* is the core's set of kernels for one instruction set, and None stands for the Python
engine. Code that exists in both Python and C++ must choose between them only by the target that it
is given, and may use `core` only if that is not None.
"""

import os
import warnings
from functools import cache
from typing import TYPE_CHECKING, Literal

from dlx_sudoku.errors import DlxError, InputError, check_choice, in_words
from dlx_sudoku.runtime.interface import Search
from dlx_sudoku.search.matrix import Matrix

Engine = Literal["auto", "python", "native"]

__all__ = ["Engine", "compiled", "core", "default_target", "new_search", "target_for"]

_VARIABLE = "DLX_SUDOKU_ENGINE"


class _Core:
    """Stands for the compiled module, so that the Python engine never has to import that."""

    def __getattr__(self, name: str) -> object:
        return vars(self).setdefault(name, getattr(__import__("_dlx_sudoku"), name))


if TYPE_CHECKING:
    import _dlx_sudoku as core
    from _dlx_sudoku import Target
else:
    core = _Core()


def target_for(engine: str = "auto") -> "Target | None":
    """The compiled kernels that `engine` stands for, or None for the Python engine."""
    if engine == "auto":
        if not (target := default_target()):
            _warn_of_missing_core()
        return target
    if engine == "python":
        return None
    check_choice(engine, "engine", ("auto", "python", "native"))
    if fault := _core_fault():
        raise DlxError(fault)
    return default_target() or core.targets()[-1]


@cache
def default_target() -> "Target | None":
    """The target that the environment names, or else the best one for this processor."""
    forced = os.environ.get(_VARIABLE, "").lower()
    if forced == "python":
        return None
    targets = {} if _core_fault() else {target.name: target for target in core.targets()}
    if forced and forced not in targets:
        known = in_words(["python", *targets])
        raise InputError(f"{_VARIABLE} is {forced!r}, but the engines here are {known}")
    return targets.get(forced or next(reversed(targets), ""))


@cache
def _core_fault() -> str:
    try:
        core.targets()
    except ImportError as error:
        return f"the compiled core is not installed ({error})"
    return ""


@cache
def _warn_of_missing_core() -> None:
    if not os.environ.get(_VARIABLE):
        warnings.warn(
            f"{_core_fault()}, so searches run in Python, hundreds of times slower. To get the "
            "core, run `pip install -v .` in the clone, which shows why it was not built. Linux "
            "needs GCC 12 or Clang 14, and macOS needs `xcode-select --install`",
            RuntimeWarning,
            stacklevel=2,
        )


def new_search(matrix: Matrix, target: "Target | None", costs: list[float] | None = None) -> Search:
    """A search on the engine that `target` names."""
    if target:
        search: Search = core.Search(matrix.compiled or compiled(matrix), target, costs)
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
