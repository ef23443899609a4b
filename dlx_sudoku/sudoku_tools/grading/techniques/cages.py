"""A killer's totals: a candidate is out if no way of making a total uses it."""

from itertools import combinations, product

from dlx_sudoku.sudoku_tools.grading.position import Move, Position, can_fill
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words

MOST_SUMS_LISTED = 12  # A cage of a 9x9 killer never has more.


def cage_sums(position: Position, _: int) -> Move | None:
    """Find a cage with candidates that fit none of its sums.

    `Move.items` holds the cage's item, and then its cells.
    """
    board = position.board
    for cage in board.cages:
        cells, ruled_out = position.digits_in(cage.cells), []
        sums = [board.sums[option] for option in position.options[cage.item]]
        for place, cell in enumerate(cage.cells):
            for option in position.options[cell]:
                trial = (*cells[:place], 1 << option % board.size, *cells[place + 1 :])
                if not any(can_fill(trial, digits) for digits in sums):
                    ruled_out.append(option)
        if ruled_out:
            return Move(None, ruled_out, [cage.item, *cage.cells])
    return None


def innies_and_outies(position: Position, most_blanks: int) -> Move | None:
    """Find a `Leftover` with few blanks, and with candidates that cannot make its total.

    `Move.items` holds its place in the board's list.
    """
    board = position.board
    for place, (total, cells, _) in enumerate(board.leftovers):
        blanks = [cell for cell in cells if not position.cells[cell]]
        if not 0 < len(blanks) <= most_blanks:
            continue
        wanted, used = total - sum(position.cells[cell] for cell in cells), set[int]()
        for way in product(*(position.options[cell] for cell in blanks)):
            if sum(option % board.size + 1 for option in way) == wanted and not any(
                one in position.peers(other) for one, other in combinations(way, 2)
            ):
                used.update(way)
        if ruled_out := position.candidates_in(blanks, used):
            return Move(None, ruled_out, [place])
    return None


def explain_leftover(position: Position, move: Move, words: Words) -> Argument:
    """Derive the total. The pattern is the candidates that can make it."""
    total, cells, why = position.board.leftovers[move.items[0]]
    why += f", which leaves {total} for {words.cells(cells)}"
    return Argument(why, position.candidates_in(cells, move.ruled_out))


def explain(position: Position, move: Move, words: Words) -> Argument:
    """List the sums that are left. The pattern is the candidates that fit them."""
    item, *cells = move.items
    sums = position.options[item]
    listed = " or ".join(sorted(map(words.addends, sums)))
    if len(sums) > MOST_SUMS_LISTED:
        listed = f"one of {len(sums):,} sums"
    fitting = position.candidates_in(cells, move.ruled_out)
    why = f"{words.units([item])} can only be {listed}, and no way of filling it in allows that"
    return Argument(why, fitting)
