"""Finite automata, tabulated for words of a fixed length.

The table has a *layer* of transitions for each position. States are numbered from 0 between any
two layers, and the first and the last state are both 0. The automaton is deterministic, so each
accepted word has exactly one path through the layers. It is also minimal: every transition lies on
such a path, and no two states accept the same endings.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from dlx_sudoku.errors import InputError

MOST_TRANSITIONS = 1_000_000  # of one rule, over all of its positions

Transition = tuple[int, int, int]  # A state, a symbol, and the next state.
Layers = tuple[tuple[Transition, ...], ...]


def minimal_layers(
    length: int,
    start: Hashable,
    moves: Callable[[int, Any], list[tuple[int, Any]]],
    accept: Callable[[Any], object],
    most: int = MOST_TRANSITIONS,
) -> Layers:
    """The layers of an automaton whose states are any hashable values.

    `moves(position, state)` lists symbols, each with the next state or else None. `accept(state)`
    says whether the last state is a good one. It is an error if over `most` moves are listed.
    """
    states: Iterable[Hashable] = [start]
    forward, room = list[dict[Hashable, list[tuple[int, Any]]]](), most
    for position in range(length):
        forward.append(layer := {})
        for state in states:
            layer[state] = row = moves(position, state)
            if (room := room - len(row)) < 0:
                raise InputError(f"a rule can have at most {most:,} transitions")
        states = {after: None for row in layer.values() for _, after in row if after is not None}

    # Going backward, states get one number if they have the same moves to numbered states.
    numbers, layers = {state: 0 for state in states if accept(state)}, []
    for layer in reversed(forward):
        classes: dict[tuple[tuple[int, int], ...], int] = {}
        numbers = {
            state: classes.setdefault(useful, len(classes))
            for state, row in layer.items()
            if (useful := tuple([(symbol, numbers[t]) for symbol, t in row if t in numbers]))
        }
        layers.append(tuple([(k, symbol, t) for row, k in classes.items() for symbol, t in row]))
    return tuple(reversed(layers))


def independent_parts(layers: Layers) -> Iterator[slice]:
    """Cut the layers wherever all paths meet in one state. Each part is an automaton too."""
    start = 0
    for end, layer in enumerate(layers, 1):
        if not any(after for _, _, after in layer):
            yield slice(start, end)
            start = end
