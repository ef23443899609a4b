"""A killer's cages and leftovers, and the rules that are automata.

Each rule is read on its own: a candidate is out if no way of satisfying the rule uses it.
`Move.items` holds the rule's place in the board's list.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import TypeVar

from dlx_sudoku.sudoku_model.layout.automata import Automaton
from dlx_sudoku.sudoku_tools.grading.board import Cage
from dlx_sudoku.sudoku_tools.grading.leftovers import Leftover
from dlx_sudoku.sudoku_tools.grading.position import Move, Position, can_fill
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words

MOST_SUMS_LISTED = 12  # A cage of a 9x9 killer never has more.

Rule = TypeVar("Rule", Cage, Leftover, Automaton)


def _first_unsupported(
    position: Position, rules: Sequence[Rule], supported: Callable[[Rule], Iterable[int]]
) -> Move | None:
    for place, rule in enumerate(rules):
        if ruled_out := position.candidates_in(rule.cells, supported(rule)):
            return Move(None, ruled_out, [place])
    return None


def cage_sums(position: Position, *_: int) -> Move | None:
    """Find a cage with candidates that fit none of its sums."""

    def supported(cage: Cage) -> Iterator[int]:
        board, cells = position.board, position.digits_in(cage.cells)
        for place, cell in enumerate(cage.cells):
            for option in position.options[cell]:
                trial = (*cells[:place], 1 << option % board.size, *cells[place + 1 :])
                if any(can_fill(trial, board.sums[way]) for way in position.options[cage.item]):
                    yield option

    return _first_unsupported(position, position.board.cages, supported)


def innies_and_outies(position: Position, _: int, most_blanks: int) -> Move | None:
    """Find a `Leftover` with few blanks, and with candidates that cannot make its total."""

    def supported(leftover: Leftover) -> Iterable[int]:
        blanks = [position.options[cell] for cell in leftover.cells if not position.cells[cell]]
        if len(blanks) > most_blanks:
            return position.candidates_in(leftover.cells)
        wanted = leftover.total - sum(position.cells[cell] for cell in leftover.cells)
        return (
            option
            for way in product(*blanks)
            if sum(option % position.board.size + 1 for option in way) == wanted
            and not any(one in position.peers(other) for one, other in combinations(way, 2))
            for option in way
        )

    return _first_unsupported(position, position.board.leftovers, supported)


def variant_rule(position: Position, *_: int) -> Move | None:
    """Find an automaton with candidates that no accepted run of digits uses."""
    board = position.board
    masks = position.digits_in(range(board.area)) if board.automata else ()

    def supported(automaton: Automaton) -> Iterator[int]:
        for cell, digits in zip(automaton.cells, automaton.supported(masks), strict=True):
            yield from (o for o in position.options[cell] if digits >> o % board.size & 1)

    return _first_unsupported(position, board.automata, supported)


def explain_cage(position: Position, move: Move, words: Words) -> Argument:
    """List the sums that are left. The pattern is the candidates that fit them."""
    cells, item = position.board.cages[move.items[0]]
    sums = position.options[item]
    listed = " or ".join(sorted(map(words.addends, sums)))
    if len(sums) > MOST_SUMS_LISTED:
        listed = f"one of {len(sums):,} sums"
    why = f"{words.units([item])} can only be {listed}, and no way of filling it in allows that"
    return why, position.candidates_in(cells, move.ruled_out)


def explain_leftover(position: Position, move: Move, words: Words) -> Argument:
    """Derive the total. The pattern is the candidates that can make it."""
    cells, total, why = position.board.leftovers[move.items[0]]
    why += f", which leaves {total} for {words.cells(cells)}"
    return why, position.candidates_in(cells, move.ruled_out)


def explain_variant(position: Position, move: Move, words: Words) -> Argument:
    """Name the rule. The pattern is the candidates that it can complete."""
    automaton = position.board.automata[move.items[0]]
    why = f"no way to satisfy {automaton.name} allows that"
    return why, position.candidates_in(automaton.cells, move.ruled_out)
