"""The modules that stored pickles name and that no longer exist.

Up to version 0.2, a pickle named the private module of each class. An import hook answers for
those modules, and finds each class by its name. Today's pickles use only public names.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

OLD_MODULES = {
    "arrangements", "burnside", "grading", "grading.levels", "grading.step", "layout",
    "layout.rules", "layout.rules.clues", "layout.rules.custom", "layout.rules.distinct",
    "layout.rules.lines", "layout.rules.pairs", "search.conflicts", "search.model",
    "search.progress", "search.running", "search.running.progress", "search.tree",
}  # fmt: skip
# Version 0.1 pickled these private classes inside a Problem or a Tiling.
PRIVATE_CLASSES = {"Model": ("search.naming", "Naming"), "Task": ("tiling.tasks", "Task")}


def _find_class(name: str) -> object:
    package = sys.modules["dlx_sudoku"]
    if name in PRIVATE_CLASSES:
        module, new_name = PRIVATE_CLASSES[name]
        return getattr(import_module(f"dlx_sudoku.{module}"), new_name)
    return getattr(package if name in package.__all__ else package.rules, name)


class _OldModules:
    """The import hook. Deriving it from importlib.abc.Loader would slow down every start."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        if package != "dlx_sudoku" or path not in OLD_MODULES:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _find_class


def install() -> None:
    """Make the old modules importable."""
    sys.meta_path.append(_OldModules())
