"""Encodes an automaton, so that a solution has a path through its layers.

A solution *reads* one symbol at each position, and *visits* one state between any two positions.
All these items are primary:

| There is an item for | It is covered by |
|---|---|
| reading each symbol at each position | a transition that reads it there, or else the complement |
| entering each state | a transition into the state, or else the option that avoids the state |
| leaving each state | a transition out of it, or else that same option |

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


def add_paths(draft: Draft, layers: Layers, positions: Positions) -> None:
    """Add an option for each transition and each state. The symbols determine which are chosen."""
    options, primary, names = draft.options, draft.primary, draft.names
    arrivals: list[tuple[list[Hashable], int]] = []  # the last transitions, and where they lead
    for labels, layer in zip(positions, layers, strict=True):
        reads, enters, leaves = dict(zip(labels, names, strict=False)), {}, {}
        for symbol, label in labels.items():
            for other in draft.complement((label,)):
                options[other].append(reads[symbol])
            primary.append(reads[symbol])
        for state in range(layer[-1][0] + 1 if layer and arrivals else 0):
            enters[state], leaves[state] = options[next(names)] = ends = [next(names), next(names)]
            primary += ends
        for items, after in arrivals:
            items.append(enters[after])
        arrivals = []
        for (before, symbol, after), name in zip(layer, names, strict=False):
            options[name] = items = [reads[symbol], leaves[before]] if leaves else [reads[symbol]]
            arrivals.append((items, after))


def add_weak_pair(draft: Draft, layers: Layers, positions: Positions) -> bool:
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
        draft.secondary.append(item := next(draft.names))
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
