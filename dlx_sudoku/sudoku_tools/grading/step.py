"""One step of a solution, as an app or a player sees it."""

from typing import TYPE_CHECKING, Any

import attrs

from dlx_sudoku.sudoku import Sudoku, marks_of
from dlx_sudoku.sudoku_tools.grading.levels import Difficulty
from dlx_sudoku.sudoku_tools.grading.techniques import TECHNIQUES

if TYPE_CHECKING:
    from dlx_sudoku.drawing import Picture


def _usual_rating(step: "Step") -> float:
    return min((row.tenths for row in TECHNIQUES if row.name == step.technique), default=0) / 10


@attrs.frozen(getstate_setstate=False)
class Step:
    """One deduction, which either fills a cell or rules candidates out.

    Its `str` is a sentence, which counts rows and columns from 1. In rich and in a notebook it
    draws the grid before the step, with the candidates that matter in color.

    A candidate is `(row, column, digit)`, with rows and columns from 0 and digits from 1.

    Attributes:
        difficulty: The level of its technique.
        technique: A name such as "hidden single" or "X-wing".
        placement: The candidate that it fills in, or None if it only rules out.
        eliminations: The candidates that it rules out.
        rating: How hard it is to see, on the scale of `rate`.
        pattern: The candidates that make its argument, in the order of that argument.
    """

    __module__ = "dlx_sudoku"
    difficulty: Difficulty
    technique: str
    placement: tuple[int, int, int] | None
    eliminations: tuple[tuple[int, int, int], ...]
    _sentence: str = attrs.field(repr=False)
    # A step that version 0.1 pickled lacks the remaining fields, and still equals today's step.
    rating: float = attrs.field(eq=False, default=attrs.Factory(_usual_rating, takes_self=True))
    pattern: tuple[tuple[int, int, int], ...] = attrs.field(eq=False, default=())
    _before: Sudoku | None = attrs.field(eq=False, repr=False, default=None)

    def __str__(self) -> str:
        return self._sentence

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Step.__init__(self, **{name.lstrip("_"): value for name, value in state.items()})

    def __rich__(self) -> Any:
        from rich.console import Group
        from rich.text import Text

        picture = self._picture()
        return Group(picture.boxed(), Text(str(self))) if picture else Text(str(self))

    def _repr_svg_(self) -> str | None:
        picture = self._picture()
        return picture.svg(str(self)) if picture else None

    def _picture(self) -> "Picture | None":
        """The grid before the step, with its candidates in color, if the step knows its grid."""
        from dlx_sudoku.sudoku_model.layout.pictures import picture_of

        if (before := self._before) is None:
            return None
        grid = before.layout, before.cells, before.cells, marks_of(before)
        placed = [self.placement] if self.placement else []
        return picture_of(*grid, pattern=self.pattern, placed=placed, removed=self.eliminations)
