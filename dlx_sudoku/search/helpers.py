"""Helpers: the options that a `Model` adds to encode its rules, and that no answer shows."""

from collections.abc import Hashable, Iterable
from typing import Any, Protocol

from dlx_sudoku.runtime.job import Job


class Helper(str):
    """The label of an option that a `Model` has added to encode a rule.

    The other options of a solution determine its helpers. So a problem leaves the helpers out of
    every answer, and works them out for any solution that it is given.
    """

    __module__ = "dlx_sudoku"
    __slots__ = ()


class Rules(Protocol):
    """What a problem asks of the model that it came from. `modeling/rulebook.py` answers."""

    def check(self, labels: list[Hashable]) -> None:
        """Raise an `InputError` that names a rule, unless these labels meet all of them."""

    def explain(self, job: Job) -> Any:
        """Return a `Conflict` among the rules, or None if there is a solution."""

    def permutations(self, job: Job, mappings: Iterable[Any]) -> list[tuple[int, ...]]:
        """Return the permutation of the options for each mapping of `up_to`."""
