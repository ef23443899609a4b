"""A puzzle part of the way to its solution, and the moves that take it further."""

import copy
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku_tools.grading.board import Board


class Move(NamedTuple):
    """What a technique found. A move places a candidate or rules some out, but never both.

    Attributes:
        placed: The candidate that must be true, if any.
        ruled_out: The candidates that must be false, in order.
        items: The items, or other numbers, from which the technique can explain the move.
        options: The options from which the technique can explain the move.
        surcharge: The tenths of a point that the move rates above its technique.
    """

    placed: int | None = None
    ruled_out: Sequence[int] = ()
    items: Sequence[int] = ()
    options: Sequence[int] = ()
    surcharge: int = 0


class Position:
    """The options that are still live in a puzzle that has a solution.

    A sum is live for as long as its cage's cells can hold its digits. So the cells and the pencil
    marks say all that there is to know, and a hint does not depend on the hints before it.

    Attributes:
        cells: The digit of each cell, with 0 for a blank.
        live: For each option, 1 if it is neither placed nor ruled out.
        options: The live options of each item, in order. A covered item has none.
        deadline: A technique that can take long checks this deadline as it goes.
    """

    def __init__(self, board: Board, cells: bytes, marks: bytes, deadline: Deadline) -> None:
        self.board, self.deadline = board, deadline
        self.cells = bytearray(cells)
        self.live = bytearray(marks.ljust(len(board.rows), b"\1"))
        for clue in board.model.clues(cells):
            for item in board.rows[clue]:
                for option in board.holders[item]:
                    self.live[option] = 0
        self.options: list[list[int]] = [[] for _ in board.holders]
        for option in compress(range(len(self.live)), self.live):
            for item in board.rows[option]:
                self.options[item].append(option)
        self._drop_sums()

    def play(self, move: Move) -> None:
        """Make a move."""
        ruled_out = move.ruled_out
        if move.placed is not None:
            cell, digit = divmod(move.placed, self.board.size)
            self.cells[cell] = digit + 1
            ruled_out = [move.placed, *self.peers(move.placed)]
        for option in ruled_out:
            self._remove(option)
        self._drop_sums()

    def without(self, options: Iterable[int]) -> "Position":
        """A copy that lacks these live options. It keeps any sums that can then not be filled."""
        rest = copy.copy(self)
        rest.live, rest.options = self.live[:], [list(live) for live in self.options]
        for option in options:
            rest._remove(option)
        return rest

    def marks(self) -> bytes:
        """The pencil marks as a `Sudoku` holds them, in which a filled cell has its own digit."""
        marks = self.live[: self.board.candidate_count]
        for option in self.board.model.clues(bytes(self.cells)):
            marks[option] = 1
        return bytes(marks)

    def peers(self, option: int) -> list[int]:
        """The live peers of a live option, item by item."""
        holders = (other for item in self.board.rows[option] for other in self.options[item])
        return [other for other in dict.fromkeys(holders) if other != option]

    def common_peers(self, options: Iterable[int]) -> list[int]:
        """The candidates that are false if any one of these options is true, in order."""
        common = set.intersection(*(set(self.peers(option)) for option in options))
        return sorted(filter(self.board.is_candidate, common))

    def candidates_in(self, items: Iterable[int], kept: Iterable[int] = ()) -> list[int]:
        """The live candidates of these items, in order, apart from those that are kept."""
        options = {option for item in items for option in self.options[item]}
        return sorted(filter(self.board.is_candidate, options.difference(kept)))

    def digits_in(self, cells: Iterable[int]) -> tuple[int, ...]:
        """The digits that each of these cells holds or may hold, with bit 0 for the digit 1."""
        return tuple(
            1 << self.cells[cell] - 1
            if self.cells[cell]
            else sum(1 << option % self.board.size for option in self.options[cell])
            for cell in cells
        )

    def _remove(self, option: int) -> None:
        self.live[option] = 0
        for item in self.board.rows[option]:
            self.options[item].remove(option)

    def _drop_sums(self) -> None:
        for cage in self.board.cages:
            cells = self.digits_in(cage.cells)
            for option in list(self.options[cage.item]):
                if not can_fill(cells, self.board.sums[option]):
                    self._remove(option)


@lru_cache(maxsize=1 << 14)  # A move changes few cages, so most questions are asked again.
def can_fill(cells: tuple[int, ...], digits: int) -> bool:
    """Whether each cell can take a different one of `digits`. Each set of digits is a bit mask.

    This is bipartite matching: a cell may take another's digit if that one can move on in turn.
    """
    holders: dict[int, int] = {}

    def assign(cell: int, tried: set[int]) -> bool:
        for digit in range(digits.bit_length()):
            if (cells[cell] & digits) >> digit & 1 and digit not in tried:
                tried.add(digit)
                if digit not in holders or assign(holders[digit], tried):
                    holders[digit] = cell
                    return True
        return False

    return all(assign(cell, set()) for cell in range(len(cells)))
