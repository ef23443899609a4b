"""What every kind of rule has: its plain meaning, and its encoding."""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.statement import Statement, Variable

if TYPE_CHECKING:
    from _dlx_sudoku import Narrower

Image = Callable[[int], int]
"""The literal to which a symmetry maps each literal."""


@attrs.define(eq=False)
class Rule:
    """A rule of a model. Its fields hold only built-in values, since pickles store them.

    Attributes:
        name: The user's name for it, or None.
    """

    name: Hashable
    is_hard: ClassVar[bool] = True  # The other rules only have a price.
    has_automaton: ClassVar[bool] = False  # If it may, its encoding makes narrowing worth its time.

    def holds(self, truth: set[int]) -> bool:
        """Whether a hard rule is met if just these literals hold. This uses no encoding."""
        raise NotImplementedError

    def facts(self) -> Iterable[int]:
        """Some literals that plainly hold in every solution, which shrink the other encodings."""
        return ()

    def narrow(self, narrower: "Narrower") -> None:
        """Tell the core's narrower what it can use of a hard rule."""

    def encode(self, encoder: Encoder) -> None:
        """Add items and helpers. The labels of a solution must determine its helpers."""
        raise NotImplementedError

    def key(self, image: Image) -> Hashable:
        """A value for the image of a hard rule. Rules with the same value mean the same."""
        raise NotImplementedError

    def in_words(self, statement: Statement) -> str:
        """What it demands, as a person reads it."""
        raise NotImplementedError

    def called(self, statement: Statement) -> Hashable:
        """The user's name for it, or else what it demands."""
        return self.in_words(statement) if self.name is None else self.name


def values_of(variables: Iterable[Variable], truth: set[int]) -> list[Any]:
    """The value of each variable, if just these literals hold."""
    return [value for nodes in variables for value, node in nodes.items() if node in truth]
