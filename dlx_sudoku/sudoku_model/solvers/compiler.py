"""Adds a layout's automata to its exact-cover model, with the encodings that `Model` uses too."""

from dlx_sudoku.modeling.draft import Draft
from dlx_sudoku.modeling.paths import add_paths, add_weak_pair
from dlx_sudoku.sudoku_model.layout import Layout, automata_of, peers_of

# An automaton is told which of its cells are peers, unless it is longer or grows larger than this.
MOST_REFINED_CELLS, MOST_REFINED_TRANSITIONS = 6, 3000


def add_automata(layout: Layout, draft: Draft) -> None:
    """Add the items and options of all automata. The solutions stay one for each grid."""
    n, peers = layout.size, peers_of(layout)
    labels = [{d: (*divmod(cell, n), d) for d in range(1, n + 1)} for cell in range(layout.area)]
    for automaton in automata_of(layout):
        positions = [labels[cell] for cell in automaton.cells]
        if not add_weak_pair(draft, automaton.layers, positions):
            if not automaton.fits and len(positions) <= MOST_REFINED_CELLS:
                automaton = automaton.without_repeats(n, peers, MOST_REFINED_TRANSITIONS)
            add_paths(draft, automaton.layers, positions)
