"""Any rule that is an automaton: a candidate is out if no accepted run of digits uses it.

`Move.items` holds the automaton's place in the board's list.
"""

from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words


def variant_rule(position: Position, _: int) -> Move | None:
    """Find a rule with candidates that it cannot complete."""
    board = position.board
    masks = position.digits_in(range(board.area)) if board.automata else ()
    for place, automaton in enumerate(board.automata):
        ruled_out = {
            option
            for cell, digits in zip(automaton.cells, automaton.supported(masks), strict=True)
            for option in position.options[cell]
            if not digits >> option % board.size & 1
        }
        if ruled_out:
            return Move(None, sorted(ruled_out), [place])
    return None


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Name the rule. The pattern is the candidates that it can complete."""
    automaton = position.board.automata[move.items[0]]
    fitting = position.candidates_in(automaton.cells, move.ruled_out)
    return Argument(f"no way to satisfy {automaton.name} allows that", fitting)
