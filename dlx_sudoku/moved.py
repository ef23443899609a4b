"""The old paths of the modules that held a public name, or that released pickles name.

Programs import from those paths, and pickles find their classes by them, so each stays importable.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "dlx_sudoku.arrangements": "dlx_sudoku.tiling.arrangements",
    "dlx_sudoku.burnside": "dlx_sudoku.tiling.symmetry",
    "dlx_sudoku.formats.knuth": "dlx_sudoku.formats.cover.knuth",
    "dlx_sudoku.formats.reading": "dlx_sudoku.formats.sudoku.reading",
    "dlx_sudoku.search.conflicts": "dlx_sudoku.search.questions.conflicts",
    "dlx_sudoku.search.progress": "dlx_sudoku.search.running.progress",
    "dlx_sudoku.search.tree": "dlx_sudoku.search.questions.estimating",
}


class _Redirect:
    """An import hook that answers for an old path with the module that has taken its place."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        # Deriving from importlib.abc.Loader would satisfy the checker, but is slow to import.
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def install() -> None:
    """Make the old paths importable."""
    sys.meta_path.append(_Redirect())
