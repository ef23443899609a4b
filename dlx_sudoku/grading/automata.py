"""The automata of a layout's rules, as a player reads them.

A rule's own automaton knows nothing of rows, columns and boxes: an X would accept two 5s, and a
sandwich four 8s. No player would consider those, so the grader's automata reject them.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from dlx_sudoku.errors import InputError
from dlx_sudoku.layout import Layout, automata_of, peers_of

if TYPE_CHECKING:
    from dlx_sudoku.layout.automata import Automaton, Layers

MOST_RUNS = 9**9  # An automaton with more runs of digits than this would take too long to refine.


def automata_with_peers(layout: Layout) -> list["Automaton"]:
    """The layout's automata, refined where that is cheap so that peers have different digits."""
    size, refined = layout.size, []
    for automaton in automata_of(layout):
        cells, layers = automaton.cells, automaton.layers
        later_peers = tuple(
            sum(1 << size * k for k, other in enumerate(cells[place + 1 :]) if other in peers)
            for place, peers in enumerate(peers_of(layout)[cell] for cell in cells)
        )
        if any(later_peers) and size ** len(cells) <= MOST_RUNS:
            layers = _without_repeats(layers, size, later_peers)
        refined.append(automaton._replace(layers=layers))
    return refined


@lru_cache(maxsize=256)
def _without_repeats(layers: "Layers", size: int, later_peers: tuple[int, ...]) -> "Layers":
    """Pair each state with the digits that are barred from each later position, `size` bits each.

    `later_peers` has, for each position, the lowest bit of each later position that is its peer.
    """
    from dlx_sudoku.layout.automata import tabulate

    moves = [{(before, digit): after for before, digit, after in layer} for layer in layers]

    def step(place: int, pair: tuple[int, int], digit: int) -> tuple[int, int] | None:
        state, barred = pair
        if barred >> digit - 1 & 1 or (state, digit) not in moves[place]:
            return None
        return moves[place][state, digit], barred >> size | later_peers[place] << digit - 1

    try:
        return tabulate(len(layers), size, (0, 0), step)
    except InputError:  # The table is too large. The rule's own is weaker, but as sound.
        return layers
