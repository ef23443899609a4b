"""Chooses the easiest move among some techniques, in the core if there is one."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.runtime.job import ROUND_SECONDS, Deadline, Job
from dlx_sudoku.sudoku import Sudoku, marks_of
from dlx_sudoku.sudoku_tools.grading.board import Board, board_of
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.techniques import Technique

ANY_COST = 1000


class Choice(NamedTuple):
    """A move, the technique that found it, and the technique's cost plus the move's surcharge."""

    cost: int
    technique: Technique
    move: Move


class Repertoire:
    """Techniques, each with a cost. Among moves of equal cost, the earlier technique's wins."""

    def __init__(self, costed: Iterable[tuple[int, Technique]]) -> None:
        self._costed = sorted(costed, key=lambda pair: pair[0])

    def easiest(self, position: Position, is_compiled: bool) -> Choice | None:
        """The move that costs least, or None if no technique has a move."""
        position.deadline.check()
        if is_compiled:
            state = position.board, bytes(position.cells), position.marks()
            return self._play(*state, ANY_COST, 0, position.deadline)[0]
        best = None
        for cost, technique in self._costed:
            if best and (best.cost <= cost or technique.only_if_stuck):
                break
            move = technique.find(position, technique.kind, technique.size)
            if move and (best is None or cost + move.surcharge < best.cost):
                best = Choice(cost + move.surcharge, technique, move)
        return best

    def hardest(self, puzzle: Sudoku, most: int, job: Job) -> int | None:
        """Solve by the easiest moves, and return the highest cost among them.

        Return None as soon as there is no move that costs at most `most`.
        """
        board, cells, marks, hardest = board_of(puzzle.layout), puzzle.cells, marks_of(puzzle), 0
        position = None if job.target else Position(board, cells, marks, job.deadline)
        while 0 in cells:
            if position is None:
                state = board, cells, marks
                choice, cells, marks = self._play(*state, most, ROUND_SECONDS, job.deadline)
            elif choice := self.easiest(position, is_compiled=False):
                position.play(choice.move)
                cells = bytes(position.cells)
            if choice is None or choice.cost > most:
                return None
            hardest = max(hardest, choice.cost)
        return hardest

    def _play(
        self, board: Board, cells: bytes, marks: bytes, most: int, span: float, deadline: Deadline
    ) -> tuple[Choice | None, bytes, bytes]:
        """Play in the core for `span` seconds. Return the hardest move, the cells and the marks."""
        while True:  # On a large grid one move can take seconds, so the core watches the deadline.
            deadline.check()
            with suppress(core.OutOfTime):
                state = board.compiled, cells, marks
                if not (played := self._compiled.play(*state, most, span, deadline.left)):
                    return None, cells, marks
                cost, place, move, cells, marks = played
                return Choice(cost, self._costed[place][1], Move(*move)), cells, marks

    @cached_property
    def _compiled(self) -> Any:
        return core.Repertoire(
            [
                (cost, row.find.__name__, row.kind, row.size, row.only_if_stuck)
                for cost, row in self._costed
            ]
        )
