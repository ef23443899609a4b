"""Adds a layout's automata to its exact-cover model, so that a solution has a path through each.

A solution *reads* one digit at each position of an automaton, and *visits* one state between any
two positions. All these items are primary:

| Item | Is covered by |
|---|---|
| ("digit", row, column, d) | that digit in that cell, or else ("not", cell, d) |
| ("reads", automaton, position, d) | a transition that reads d there, or else ("not", cell, d) |
| ("enters", automaton, position, state) | a transition into the state, or else ("avoid", ...) |
| ("leaves", automaton, position, state) | a transition out of it, or else that same option |

So when a digit or a state has lost its last transition, an item has one option left, which rules
the digit or the state out. Forced moves alone thus remove every digit that is on no path (after
Quimper and Walsh's decomposition of the REGULAR constraint). Colors for the states and digits
would need fewer options, but force too little: a sandwich sudoku then takes 30 times as long.
"""

from functools import lru_cache

from dlx_sudoku.modeling.automata import Automaton, Layers
from dlx_sudoku.sudoku_model.layout import Layout, automata_of, peers_of
from dlx_sudoku.sudoku_model.solvers.matrix import Model

FEW_CLASHES = 0.4  # A rule on two cells is weak if it forbids less than this share of the pairs.
# An automaton is told which of its cells are peers, unless it is longer or grows larger than this.
MOST_REFINED_CELLS, MOST_REFINED_TRANSITIONS = 6, 3000


def add_automata(layout: Layout, model: Model) -> None:
    """Add the items and options of all automata. The solutions stay one for each grid."""
    n, peers = layout.size, peers_of(layout)
    for number, automaton in enumerate(automata_of(layout)):
        cells, layers = automaton.cells, automaton.layers
        if len(cells) == len(set(cells)) == 2 and (clashes := _few_clashes(layers, n)) is not None:
            _add_clashes(n, model, number, cells, clashes)
            continue
        if not automaton.fits and len(cells) <= MOST_REFINED_CELLS:
            automaton = automaton.without_repeats(n, peers, MOST_REFINED_TRANSITIONS)
        _add_paths(n, model, number, automaton)


def _add_paths(size: int, model: Model, number: int, automaton: Automaton) -> None:
    options, primary, _ = model
    last = len(automaton.cells) - 1
    for k, (cell, layer) in enumerate(zip(automaton.cells, automaton.layers, strict=True)):
        row, column = divmod(cell, size)
        for digit in range(1, size + 1):
            if (absent := ("not", (row, column), digit)) not in options:
                primary.append(placed := ("digit", row, column, digit))
                options[row, column, digit].append(placed)
                options[absent] = [placed]
            primary.append(read := ("reads", number, k, digit))
            options[absent].append(read)
        for state in dict.fromkeys(before for before, _, _ in layer if k > 0):
            primary += (ends := [("enters", number, k, state), ("leaves", number, k, state)])
            options["avoid", number, k, state] = [*ends]
        for before, digit, after in layer:
            items = options["transition", number, k, before, digit] = [("reads", number, k, digit)]
            items += [("leaves", number, k, before)] * (k > 0)
            items += [("enters", number, k + 1, after)] * (k < last)


def _add_clashes(
    size: int, model: Model, number: int, cells: tuple[int, ...], clashes: dict[int, set[int]]
) -> None:
    """Add a secondary item for each digit of the first cell, shared with those that it forbids.

    A weak rule seldom forces anything before one of its cells is filled, so its paths would only
    slow the search: the miracle sudoku would take 50 times as long.
    """
    options, _, secondary = model
    first, second = (divmod(cell, size) for cell in cells)
    for digit, others in clashes.items():
        secondary.append(item := ("clash", number, digit))
        for label in [(*first, digit), *((*second, other) for other in others)]:
            options[label].append(item)


@lru_cache(maxsize=64)
def _few_clashes(layers: Layers, size: int) -> dict[int, set[int]] | None:
    """The second digits that may not follow each first one; or None if they are many."""
    clashes = {digit: set(range(1, size + 1)) for digit in range(1, size + 1)}
    for _, digit, state in layers[0]:
        clashes[digit] -= {second for before, second, _ in layers[1] if before == state}
    is_weak = sum(map(len, clashes.values())) < FEW_CLASHES * size * size
    return {digit: others for digit, others in clashes.items() if others} if is_weak else None
