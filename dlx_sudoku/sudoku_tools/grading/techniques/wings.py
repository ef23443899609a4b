"""Wings, and aligned pair exclusion, which is a wing of any size.

Each candidate of a *pivot* cell leads to a *tip*, and all the tips have one digit. A tip is the
candidate itself, or else the digit that it leaves in a cell with two candidates. Some tip is true,
so a candidate that is a peer of them all is out.

`Move.items` holds the pivot, and `Move.options` the tip of each of its candidates.
"""

from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words

ANY_SIZE = 0


def wing(position: Position, _: int, pivot_size: int) -> Move | None:
    """Find a wing whose pivot has `pivot_size` candidates."""
    board = position.board
    for pivot in range(board.area):
        options = position.options[pivot]
        if not options or pivot_size not in (ANY_SIZE, len(options)):
            continue
        all_tips = [_tips(position, option) for option in options]
        for digit in range(board.size):
            if pivot_size == 3 and not position.live[pivot * board.size + digit]:
                continue  # An XYZ-wing's pivot is one of its tips.
            choices = [[tip for tip in tips if tip % board.size == digit] for tips in all_tips]
            seen = ({peer for tip in tips for peer in position.peers(tip)} for tips in choices)
            if all(choices) and (victims := set.intersection(*seen).difference(board.sums)):
                peers = set(position.peers(min(victims)))
                chosen = [min(peers.intersection(tips)) for tips in choices]
                return Move(None, position.common_peers(chosen), [pivot], chosen)
    return None


def _tips(position: Position, option: int) -> list[int]:
    size, tips = position.board.size, [option]
    for peer in filter(position.board.is_candidate, position.peers(option)):
        pair = position.options[peer // size]
        if len(pair) == 2 and option not in pair:
            tips.append(sum(pair) - peer)
    return tips


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Go through the pivot's candidates."""
    size, pivots = position.board.size, position.options[move.items[0]]
    cases, options = [], []
    for option, tip in zip(pivots, move.options, strict=True):
        options.append(option)
        if tip != option:
            cases.append(f"if it is {words.symbol(option)}, then {words.fact(tip)}")
            options += [tip - tip % size + option % size, tip]
    clauses = [words.either(pivots), *cases, f"so {words.either(move.options)}"]
    return "; ".join(clauses), options
