"""The words for options and items that the techniques' sentences share."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from dlx_sudoku.errors import in_words
from dlx_sudoku.sudoku_model.layout import LARGEST, cell_name, constraint_name
from dlx_sudoku.sudoku_tools.grading.board import Board
from dlx_sudoku.sudoku_tools.grading.position import Move

Argument = tuple[str, Sequence[int]]
"""Why a move is right: a clause, and the options that it speaks of, in the same order."""


class Words:
    """Names the parts of one layout as players do, with rows and columns counted from 1."""

    def __init__(self, board: Board) -> None:
        self._board, self._layout = board, board.layout
        self._names: Sequence[tuple[Any, ...]] = board.model.items

    def cell(self, candidate: int) -> str:
        """A candidate's cell, such as "r4c7"."""
        return cell_name(self._layout, candidate // self._board.size)

    def symbol(self, candidate: int) -> str:
        """A candidate's digit, as the layout writes it."""
        return self._layout.symbols[candidate % self._board.size]

    def addends(self, option: int) -> str:
        """The digits of a sum, such as "1+7+9"."""
        digits = self._board.sums[option]
        return "+".join(s for k, s in enumerate(self._layout.symbols) if digits >> k & 1)

    def fact(self, option: int, true: bool = True) -> str:
        """A clause such as "r4c7 is 5", or "the cage at r1c1 is not 1+7+9"."""
        return (" is " if true else " is not ").join(self._subject_and_value(option))

    def either(self, options: Iterable[int]) -> str:
        """A clause such as "r4c7 is 5 or 6, or r9c7 is 2"."""
        values: dict[str, list[str]] = {}
        for option in options:
            subject, value = self._subject_and_value(option)
            values.setdefault(subject, []).append(value)
        joint = ", or " if max(map(len, values.values())) > 1 else " or "
        return joint.join(f"{subject} is {' or '.join(values[subject])}" for subject in values)

    def cases(self, item: int, options: Iterable[int]) -> str:
        """Say that one of an item's options is true and, if it is a digit of a unit, why."""
        if self._board.kinds[item] in ("cell", "cage"):
            return self.either(options)
        need = f"{self.digits([item])} must go somewhere in {self.units([item])}"
        return f"{need}, so {self.either(options)}"

    def _subject_and_value(self, option: int) -> tuple[str, str]:
        if self._board.is_candidate(option):
            return self.cell(option), self.symbol(option)
        return self.units(self._board.rows[option]), self.addends(option)

    def cells(self, cells: Iterable[int]) -> str:
        """Cells by name, such as "r4c7 and r4c9"."""
        return in_words((cell_name(self._layout, cell) for cell in cells), LARGEST)

    def units(self, items: Iterable[int]) -> str:
        """The units or cages that these items belong to, such as "row 1 and row 4"."""
        names = (constraint_name(self._layout, *self._names[item][:2]) for item in items)
        return in_words(dict.fromkeys(names))

    def digits(self, items: Iterable[int]) -> str:
        """The digits that these items of units stand for, such as "2 and 7"."""
        symbols = (self._layout.symbols[self._names[item][2] - 1] for item in items)
        return in_words(dict.fromkeys(symbols))

    def forced(self, option: int, item: int) -> str:
        """Say that an option is true because it is the last one of an item."""
        match self._names[item]:
            case ("cell", *_):
                why = "the only digit left"
            case ("cage", _):
                why = "the only sum left"
            case _ if not self._board.is_candidate(option):
                why = f"the only sum left without {self.digits([item])}, which has no place there"
            case ("cage", *_):
                why = f"the only place left in {self.units([item])}, which needs it"
            case _:
                why = f"the only place left in {self.units([item])}"
        return f"{self.fact(option)} ({why})"

    def clash(self, option: int, rival: int, item: int) -> str:
        """Say what is wrong if two options both cover an item."""
        if item < self._board.area:
            return f"puts two digits in {self.cell(option)}"
        if self._board.is_candidate(option) and self._board.is_candidate(rival):
            return f"puts {self.symbol(option)} twice in {self.units([item])}"
        return f"leaves {self.units([item])} no way to make its total"

    def conclusion(self, move: Move, by_cell: bool) -> str:
        """What a move does: "r4c7 is 5", "2 is not in r1c1 or r1c2", or "r1c1 is not 8 or 9"."""
        if move.placed is not None:
            return self.fact(move.placed)
        if by_cell:
            runs = groupby(move.ruled_out, self.cell)
            return ", ".join(f"{c} is not {' or '.join(map(self.symbol, run))}" for c, run in runs)
        cells: dict[str, list[str]] = {}
        for option in move.ruled_out:
            cells.setdefault(self.symbol(option), []).append(self.cell(option))
        return ", ".join(f"{s} is not in {' or '.join(cells[s])}" for s in sorted(cells))
