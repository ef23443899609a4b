"""Singles: a primary item with one live option forces that option.

It is a *naked* single if the item is a cell, and a *hidden* single if it is a digit of a unit.
`Move.items` holds that item.
"""

from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words


def last_cell(position: Position, _: int) -> Move | None:
    """Find a unit with one blank, which is the easiest hidden single to see."""
    for digits, cells in position.board.hidden:
        blanks = [cell for cell in cells if position.options[cell]]
        if len(blanks) == 1:
            option = position.options[blanks[0]][0]
            return Move(option, items=[digits[option % position.board.size]])
    return None


def single(position: Position, scope: int) -> Move | None:
    """Find an item of a `Scope` that has one option."""
    for item in position.board.scopes[scope]:
        if len(position.options[item]) == 1:
            return Move(position.options[item][0], items=[item])
    return None


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Name the item that has no other option."""
    [item] = move.items
    why = "the only digit left for that cell"
    if item >= position.board.area:
        why = f"the only place for {words.digits([item])} in {words.units([item])}"
    return Argument(why, position.options[item])
