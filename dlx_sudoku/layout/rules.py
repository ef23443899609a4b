"""A layout's exact-cover model, with numbers in place of names. `sudoku.py` builds the model."""

from itertools import accumulate, chain
from typing import Any

from dlx_sudoku.layout import Layout
from dlx_sudoku.search.matrix import Matrix

Item = tuple[Any, ...]
Label = tuple[Any, ...]


class Rules:
    """The exact-cover problem of a layout's empty grid.

    Option `cell * size + digit - 1` puts a digit in a cell, and item `cell` is that cell. The
    options of the cages come after those.

    Attributes:
        items: The name of each item, with the primary ones first.
        labels: The name of each option.
        digits: The digit that each option places, or 0 if it places none.
    """

    def __init__(
        self,
        layout: Layout,
        options: dict[Label, list[Item]],
        primary: list[Item],
        secondary: list[Item],
    ) -> None:
        self.layout, self.size = layout, layout.size
        self.items, self.labels = primary + secondary, list(options)
        number = {item: k for k, item in enumerate(self.items)}
        starts = list(accumulate(map(len, options.values()), initial=0))
        entries = list(map(number.__getitem__, chain.from_iterable(options.values())))
        once = [1] * len(primary)
        self.matrix = Matrix(len(number), starts, entries, [], once, once)
        placed = tuple(range(1, self.size + 1)) * layout.area
        self.digits = placed + (0,) * (len(options) - len(placed))

    def clues(self, cells: bytes) -> list[int]:
        """The options that a puzzle's clues stand for."""
        return [cell * self.size + digit - 1 for cell, digit in enumerate(cells) if digit]

    def ruled_out(self, marks: bytes) -> list[int]:
        """The options that a puzzle's pencil marks do not allow."""
        return [option for option, allowed in enumerate(marks) if not allowed]
