"""Variables whose values an automaton must accept: `sequence`.

The user's functions are called when the rule is stated, and only their results are kept.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from typing import Any

import attrs

from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.automata import MOST_TRANSITIONS, Layers, independent_parts, minimal_layers
from dlx_sudoku.modeling.encoder import Encoder, Linear
from dlx_sudoku.modeling.paths import add_paths, add_weak_pair
from dlx_sudoku.modeling.patterns import forbidden_patterns
from dlx_sudoku.modeling.rule import Image, Rule, values_of
from dlx_sudoku.modeling.statement import Statement, Variable
from dlx_sudoku.search.arguments import hashable

LONGEST_SEQUENCE = 10_000


@attrs.define(eq=False)
class Sequence(Rule):
    """An automaton whose states are numbered from 0, which is the first.

    Attributes:
        moves: For each state, the next state after each value that it allows.
        accepted: The states in which it may end.
    """

    variables: tuple[Variable, ...]
    moves: list[dict[Any, int]]
    accepted: frozenset[int]
    has_automaton = True

    def holds(self, truth: set[int]) -> bool:
        state = 0
        for value in values_of(self.variables, truth):
            if (state := self.moves[state].get(value, -1)) < 0:
                return False
        return state in self.accepted

    def narrow(self, narrower: Any) -> None:
        narrower.add_automaton(self.variables, self.moves, list(self.accepted))

    def encode(self, encoder: Encoder) -> None:
        live = encoder.live
        nodes = [node for each in self.variables for node in each.values() if live[node]]
        if len(nodes) > len(self.variables):
            alphabets = [{v: k for v, k in each.items() if live[k]} for each in self.variables]
            add_automaton(encoder, self.variables, self._layers(alphabets))
        elif not self.holds(set(nodes)):  # Narrowing has left at most one word.
            encoder.fail()

    def key(self, image: Image) -> Hashable:
        """The minimal layers in both directions, since a symmetry may turn a sequence around."""
        layers = self._layers([{v: image(k) for v, k in each.items()} for each in self.variables])

        def moves_back(k: int, states: frozenset[int]) -> list[tuple[int, frozenset[int]]]:
            sources = defaultdict(set)
            for before, symbol, after in layers[~k]:
                if after in states:
                    sources[symbol].add(before)
            return [(symbol, frozenset(sources[symbol])) for symbol in sorted(sources)]

        back = minimal_layers(len(layers), frozenset([0]), moves_back, bool)
        return frozenset([layers, back]) if layers else bool(self.accepted)

    def in_words(self, statement: Statement) -> str:
        return f"the sequence of {statement.names_of(self.variables)}"

    def _layers(self, alphabets: list[dict[Any, int]]) -> Layers:
        """The minimal layers, whose symbols are those that the alphabets have for the values."""

        def moves(k: int, state: int) -> list[tuple[int, int]]:
            symbols = alphabets[k]
            return sorted([(symbols[v], t) for v, t in self.moves[state].items() if v in symbols])

        return minimal_layers(len(alphabets), 0, moves, self.accepted.__contains__)


def add_automaton(encoder: Encoder, variables: tuple[Variable, ...], layers: Layers) -> None:
    """Encode an automaton whose symbols are the variables' live labels."""
    positions = [{k: k for k in each.values() if encoder.live[k]} for each in variables]
    if not all(layers):
        encoder.fail()
    elif (patterns := forbidden_patterns(layers, positions)) is not None:
        for pattern in patterns:
            groups = [dict.fromkeys(nodes, 1) for nodes in pattern.values()]
            encoder.bound(Linear(0, groups), None, len(groups) - 1)
    else:
        for part in independent_parts(layers):
            some, labels = layers[part], positions[part]
            is_free = len(some) == 1 and len(some[0]) == len(labels[0])
            if not is_free and not add_weak_pair(encoder, some, labels):
                add_paths(encoder, some, labels)


def explore(
    variables: tuple[Variable, ...],
    start: Hashable,
    step: Callable[[Any, Any], Hashable],
    accept: Callable[[Any], object] | None,
) -> tuple[list[dict[Any, int]], frozenset[int]]:
    """A sequence's `moves` and `accepted`. The functions get only what can really occur."""
    if len(variables) > LONGEST_SEQUENCE:
        raise InputError(f"a sequence can have at most {LONGEST_SEQUENCE:,} variables")
    masks: dict[Any, int] = {}  # For each value, bit k says whether it may stand at position k.
    for position, variable in enumerate(variables):
        for value in variable:
            masks[value] = masks.get(value, 0) | 1 << position
    room = MOST_TRANSITIONS
    states, numbers = [start], {hashable(start, "a state"): 0}
    moves: list[dict[Any, int]] = [{}]
    reached, waiting = [1], [0]  # For each state, the positions at which it can occur.
    fresh = {0: 1}  # Of those, the ones from which its moves have yet to be made.
    while waiting:
        here = fresh.pop(k := heappop(waiting))
        for value, mask in masks.items():
            if not (usable := here & mask):
                continue
            if (after := moves[k].get(value)) is None:
                if (state := step(states[k], value)) is None:
                    continue
                after = numbers.setdefault(hashable(state, "a state"), len(states))
                moves[k][value] = after
                if after == len(states):
                    states.append(state)
                    moves.append({})
                    reached.append(0)
            if (room := room - usable.bit_count()) < 0:
                raise InputError(f"a rule can have at most {MOST_TRANSITIONS:,} transitions")
            # A loop can be taken many times in a row. The carry of an addition does that.
            if new := ((usable + mask) ^ mask if after == k else usable << 1) & ~reached[after]:
                if after not in fresh:
                    heappush(waiting, after)
                reached[after], fresh[after] = reached[after] | new, fresh.get(after, 0) | new
    last = (k for k, mask in enumerate(reached) if mask >> len(variables))
    return moves, frozenset(k for k in last if accept is None or accept(states[k]))
