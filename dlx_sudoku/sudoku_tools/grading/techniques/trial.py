"""The last resort, for a position in which no technique has a move: trial and error.

It fills the cell that has the fewest candidates, with the digit that the search found for it. That
is sound if the puzzle has one solution, but there is no short argument that a player could check.
"""

from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words


def trial(position: Position, solution: bytes) -> Move:
    """Place a digit of the solution. `Move.items` holds its cell."""
    blanks = (cell for cell, digit in enumerate(position.cells) if not digit)
    cell = min(blanks, key=lambda cell: len(position.options[cell]))
    return Move(cell * position.board.size + solution[cell] - 1, items=[cell])


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Name the digits that fail."""
    options = position.options[move.items[0]]
    others = " or ".join(words.symbol(option) for option in options if option != move.placed)
    return Argument(f"with {others} there, every way to go on comes to a dead end", options)
