"""A layout's exact-cover model, with numbers in place of names. `sudoku.py` builds the model."""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any

from dlx_sudoku.modeling.draft import Draft
from dlx_sudoku.search.matrix import Matrix
from dlx_sudoku.sudoku_model.layout import Layout

if TYPE_CHECKING:  # The bulk commands start sooner without it.
    from dlx_sudoku.dlx import Problem

Item = tuple[Any, ...]
Label = tuple[Any, ...]


class SudokuMatrix:
    """The exact-cover problem of a layout's empty grid.

    Option `cell * size + digit - 1` puts a digit in a cell, and item `cell` is that cell. The
    options of the cages come after those, and then those of any automata. The model is built on
    first use, since the lanes solve classic puzzles without it.

    Attributes:
        build: The function that makes a new model by names.
    """

    def __init__(self, layout: Layout, build: Callable[[Layout], Draft]) -> None:
        self.layout, self.size, self.build = layout, layout.size, build

    @cached_property
    def _model(self) -> Draft:
        return self.build(self.layout)

    @cached_property
    def labels(self) -> list[Label]:
        """The name of each option."""
        return list(self._model.options)

    @cached_property
    def items(self) -> list[Item]:
        """The name of each item, with the primary ones first."""
        return self._model.primary + self._model.secondary

    @cached_property
    def digits(self) -> tuple[int, ...]:
        """The digit that each option places, or 0 if it places none."""
        placed = tuple(range(1, self.size + 1)) * self.layout.area
        return placed + (0,) * (len(self.labels) - len(placed))

    @cached_property
    def matrix(self) -> Matrix:
        """The options and items as numbers."""
        options, primary = self._model.options, self._model.primary
        number = {item: k for k, item in enumerate(self.items)}
        starts = list(accumulate(map(len, options.values()), initial=0))
        entries = list(map(number.__getitem__, chain.from_iterable(options.values())))
        once = [1] * len(primary)
        return Matrix(len(number), starts, entries, [], once, once)

    def clues(self, cells: bytes) -> list[int]:
        """The options that a puzzle's clues stand for."""
        return [cell * self.size + digit - 1 for cell, digit in enumerate(cells) if digit]

    def ruled_out(self, marks: bytes) -> list[int]:
        """The options that a puzzle's pencil marks do not allow."""
        return [option for option, allowed in enumerate(marks) if not allowed]

    def problem(self, cells: bytes, marks: bytes) -> "Problem[Label]":
        """The problem that has only the options which a puzzle's clues and marks allow."""
        from dlx_sudoku.dlx import Problem

        n, model = self.size, self._model
        dropped = set(self.ruled_out(marks))
        for clue in self.clues(cells):
            dropped |= set(range(clue - clue % n, clue - clue % n + n)) - {clue}
        kept = {
            label: items
            for k, (label, items) in enumerate(model.options.items())
            if k not in dropped
        }
        return Problem(kept, primary=model.primary, secondary=model.secondary)
