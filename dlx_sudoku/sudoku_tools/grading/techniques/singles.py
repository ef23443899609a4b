"""Singles, and the last resort. Both fill the one item that `Move.items` holds.

A primary item with one live option forces that option. It is a *naked* single if the item is a
cell, and a *hidden* single if it is a digit of a unit.
"""

from dlx_sudoku.sudoku_tools.grading.board import Scope
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words


def last_cell(position: Position, *_: int) -> Move | None:
    """Find a unit with one blank, which is the easiest hidden single to see."""
    for digits, cells in position.board.families[Scope.PLACES]:
        blanks = [cell for cell in cells if position.options[cell]]
        if len(blanks) == 1:
            option = position.options[blanks[0]][0]
            return Move(option, items=[digits[option % position.board.size]])
    return None


def single(position: Position, scope: int, _: int) -> Move | None:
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
    return why, position.options[item]


def trial(position: Position, solution: bytes) -> Move:
    """Fill the cell that has the fewest candidates, with the digit that the search found for it.

    That is sound if the puzzle has one solution, but a player has no short argument to check.
    """
    blanks = (cell for cell, digit in enumerate(position.cells) if not digit)
    cell = min(blanks, key=lambda cell: len(position.options[cell]))
    return Move(cell * position.board.size + solution[cell] - 1, items=[cell])


def explain_trial(position: Position, move: Move, words: Words) -> Argument:
    """Name the digits that fail."""
    options = position.options[move.items[0]]
    others = " or ".join(words.symbol(option) for option in options if option != move.placed)
    return f"with {others} there, every way to go on comes to a dead end", options
