"""Encodes an automaton, so that a solution has a path through its layers.

A solution *reads* one symbol at each position, and *visits* one state between any two positions.
All these items are primary:

| Item | Is covered by |
|---|---|
| ("reads", automaton, position, symbol) | a transition that reads it, or else the complement |
| ("enters", automaton, position, state) | a transition into the state, or else ("avoid", ...) |
| ("leaves", automaton, position, state) | a transition out of it, or else that same option |

The *complement* is that of the option which puts the symbol at the position. So when a symbol or a
state has lost its last transition, an item has one option left, which rules the symbol or the state
out. Forced moves alone thus remove every symbol that is on no path (after Quimper and Walsh's
decomposition of the REGULAR constraint). Colors for the states and symbols would need fewer
options, but force too little: a sandwich sudoku then takes 30 times as long.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from dlx_sudoku.modeling.automata import Layers
from dlx_sudoku.modeling.draft import Draft

FEW_CLASHES = 0.4  # A rule on two positions is weak if it forbids less than this share of pairs.

Positions = Sequence[Mapping[int, Any]]
"""For each position, the label of the option that puts each symbol there."""


def add_paths(draft: Draft, name: Hashable, layers: Layers, positions: Positions) -> None:
    """Add an option for each transition and each state. The symbols determine which are chosen."""
    options, primary = draft.options, draft.primary
    transitions: list[tuple[list[Hashable], int]] = []  # of the previous layer, and where they lead
    for k, (labels, layer) in enumerate(zip(positions, layers, strict=True)):
        reads, enters, leaves = {}, {}, {}
        for symbol, label in labels.items():
            reads[symbol] = item = ("reads", name, k, symbol)
            for other in draft.complement((label,)):
                options[other].append(item)
            primary.append(item)
        for state in dict.fromkeys(before for before, _, _ in layer if k > 0):
            enters[state], leaves[state] = ends = [
                ("enters", name, k, state),
                ("leaves", name, k, state),
            ]
            options["avoid", name, k, state] = ends
            primary += ends
        for items, after in transitions:
            items.append(enters[after])
        transitions = []
        for before, symbol, after in layer:
            items = [reads[symbol], leaves[before]] if k else [reads[symbol]]
            options["transition", name, k, before, symbol] = items
            transitions.append((items, after))


def add_weak_pair(draft: Draft, name: Hashable, layers: Layers, positions: Positions) -> bool:
    """Encode a weak rule on two variables, or return False if the rule is of another kind.

    Each first symbol gets a secondary item, which it shares with the second symbols that it
    forbids. A weak rule seldom forces anything before one of its symbols is known, so its paths
    would only slow the search: the miracle sudoku would take 50 times as long.
    """
    if len(positions) != 2 or positions[0] == positions[1]:
        return False
    firsts, seconds = positions
    if (clashes := _few_clashes(layers, tuple(firsts), tuple(seconds))) is None:
        return False
    for first, others in clashes.items():
        draft.secondary.append(item := ("clash", name, first))
        for label in [firsts[first], *(seconds[other] for other in others)]:
            draft.options[label].append(item)
    return True


@lru_cache(maxsize=64)
def _few_clashes(
    layers: Layers, firsts: tuple[int, ...], seconds: tuple[int, ...]
) -> dict[int, set[int]] | None:
    """The second symbols that may not follow each first one; or None if they are many."""
    follow: dict[int, list[int]] = {}
    for state, second, _ in layers[1]:
        follow.setdefault(state, []).append(second)
    allowed = {first: follow[state] for _, first, state in layers[0]}
    if sum(map(len, allowed.values())) <= (1 - FEW_CLASHES) * len(firsts) * len(seconds):
        return None
    clashes = {first: set(seconds).difference(allowed.get(first, ())) for first in firsts}
    return {first: others for first, others in clashes.items() if others}
