"""A killer's cage: a candidate is out if no way of making the cage's total uses it.

`Move.items` holds the cage's item, and then its cells.
"""

from dlx_sudoku.grading.position import Move, Position, can_fill
from dlx_sudoku.grading.wording import Argument, Words

MOST_SUMS_LISTED = 12  # A cage of a 9x9 killer never has more.


def cage_sums(position: Position, _: int) -> Move | None:
    """Find a cage with candidates that fit none of its sums."""
    board = position.board
    for cage in board.cages:
        cells, ruled_out = position.digits_in(cage), []
        sums = [board.sums[option] for option in position.options[cage.item]]
        for place, cell in enumerate(cage.cells):
            for option in position.options[cell]:
                trial = (*cells[:place], 1 << option % board.size, *cells[place + 1 :])
                if not any(can_fill(trial, digits) for digits in sums):
                    ruled_out.append(option)
        if ruled_out:
            return Move(None, ruled_out, [cage.item, *cage.cells])
    return None


def explain(position: Position, move: Move, words: Words) -> Argument:
    """List the sums that are left. The pattern is the candidates that fit them."""
    item, *cells = move.items
    sums = position.options[item]
    listed = " or ".join(map(words.addends, sums[:MOST_SUMS_LISTED]))
    if len(sums) > MOST_SUMS_LISTED:
        listed = f"one of {len(sums):,} sums"
    fitting = [o for cell in cells for o in position.options[cell] if o not in move.ruled_out]
    why = f"{words.units([item])} can only be {listed}, and no way of filling it in allows that"
    return Argument(why, fitting)
