"""Variables whose values an automaton must accept: `sequence`.

The user's functions are called when the rule is stated, and only their results are kept. The
searches of this file handle all positions at once: bit k of a *mask* stands for position k.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from heapq import heappop, heappush
from typing import Any

import attrs

from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.automata import Layers, independent_parts, minimal_layers
from dlx_sudoku.modeling.encoder import Encoder, Linear
from dlx_sudoku.modeling.paths import add_paths, add_weak_pair
from dlx_sudoku.modeling.patterns import forbidden_patterns
from dlx_sudoku.modeling.rule import Image, Rule, values_of
from dlx_sudoku.modeling.statement import Statement, Variable

LONGEST_SEQUENCE = 10_000
MOST_TRANSITIONS = 1_000_000  # of one rule, over all of its positions

Masks = dict[Any, int]
"""For each value, the positions at which it may stand."""


@attrs.define(eq=False, slots=False)
class Sequence(Rule):
    """An automaton whose states are numbered from 0, which is the first.

    Attributes:
        moves: For each state, the next state after each value that it allows.
        accepted: The states in which it may end.
    """

    variables: tuple[Variable, ...]
    moves: list[dict[Any, int]]
    accepted: frozenset[int]

    def holds(self, truth: set[int]) -> bool:
        state = 0
        for value in values_of(self.variables, truth):
            if value not in self.moves[state]:
                return False
            state = self.moves[state][value]
        return state in self.accepted

    def supported(self, allowed: Masks) -> Masks:
        """The part of `allowed` that some accepted word uses."""
        reached = positions_of_states(self.moves, allowed)
        used, live, done = dict.fromkeys(allowed, 0), [0] * len(reached), [0] * len(reached)
        for state in self.accepted:
            live[state] = 1 << len(self.variables)
        waiting = sorted(-state for state in self.accepted)
        while waiting:
            after = -heappop(waiting)
            if (mask := live[after]) != done[after]:
                done[after] = mask
                for state, value in self._arrivals[after]:
                    usable = reached[state] & allowed[value]
                    if (new := mask >> 1 & usable) and state == after:
                        run, length = usable, 1  # A loop can be taken many times in a row.
                        while run:
                            new |= new >> length & run
                            run, length = run & run >> length, 2 * length
                    used[value] |= new
                    if new & ~live[state]:
                        live[state] |= new
                        heappush(waiting, -state)
        return used

    def encode(self, encoder: Encoder) -> None:
        live = encoder.live
        alphabets = [{v: k for v, k in each.items() if live[k]} for each in self.variables]
        if all(len(alphabet) == 1 for alphabet in alphabets):
            if not self.holds({node for alphabet in alphabets for node in alphabet.values()}):
                encoder.fail()
            return
        layers = self._layers(alphabets)
        positions = [{node: node for node in alphabet.values()} for alphabet in alphabets]
        if not layers[0]:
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

    def key(self, image: Image) -> Hashable:
        """The minimal layers in both directions, since a symmetry may turn a sequence around."""
        layers = self._layers([{v: image(k) for v, k in each.items()} for each in self.variables])

        def moves_back(k: int, states: frozenset[int]) -> list[tuple[int, frozenset[int]]]:
            sources = defaultdict(set)
            for before, symbol, after in layers[~k]:
                if after in states:
                    sources[symbol].add(before)
            return [(symbol, frozenset(sources[symbol])) for symbol in sorted(sources)]

        back = minimal_layers(len(layers), frozenset([0]), moves_back, bool, MOST_TRANSITIONS)
        return frozenset([layers, back]) if layers else bool(self.accepted)

    def in_words(self, statement: Statement) -> str:
        return f"the sequence of {statement.names_of(self.variables)}"

    @cached_property
    def _arrivals(self) -> list[list[tuple[int, Any]]]:
        """For each state, the state and value of each move into it."""
        arrivals: list[list[tuple[int, Any]]] = [[] for _ in self.moves]
        for state, moves in enumerate(self.moves):
            for value, after in moves.items():
                arrivals[after].append((state, value))
        return arrivals

    def _layers(self, alphabets: list[dict[Any, int]]) -> Layers:
        """The minimal layers, whose symbols are those that the alphabets have for the values."""

        def moves(k: int, state: int) -> list[tuple[int, int]]:
            symbols = alphabets[k]
            return sorted([(symbols[v], t) for v, t in self.moves[state].items() if v in symbols])

        accept = self.accepted.__contains__
        return minimal_layers(len(alphabets), 0, moves, accept, MOST_TRANSITIONS)


def masks_of(variables: Iterable[Variable]) -> Masks:
    """The positions at which each value may stand, if no label is ruled out."""
    masks: Masks = {}
    for position, variable in enumerate(variables):
        bit = 1 << position
        for value in variable:
            masks[value] = masks.get(value, 0) | bit
    return masks


def positions_of_states(
    moves: list[dict[Any, int]], allowed: Masks, extend: Callable[[int, int], None] | None = None
) -> list[int]:
    """For each state, the mask of the positions before which the automaton can be in it.

    `extend(state, mask)` is called before a state's moves are used, and may add moves and states.
    """
    reached, done, waiting = [1] + [0] * (len(moves) - 1), [0] * len(moves), [0]
    while waiting:
        state = heappop(waiting)
        if (mask := reached[state]) != done[state]:
            done[state] = mask
            if extend:
                extend(state, mask)
                reached += (added := [0] * (len(moves) - len(done)))
                done += added
            for value, after in moves[state].items():
                run = allowed[value]
                # A loop can be taken many times in a row. The carry of an addition does that.
                new = ((mask & run) + run) ^ run if after == state else (mask & run) << 1
                if new & ~reached[after]:
                    reached[after] |= new
                    heappush(waiting, after)
    return reached


def explore(
    variables: tuple[Variable, ...],
    start: Hashable,
    step: Callable[[Any, Any], Hashable],
    accept: Callable[[Any], object] | None,
) -> tuple[list[dict[Any, int]], frozenset[int]]:
    """A sequence's `moves` and `accepted`. The functions get only what can really occur."""
    if len(variables) > LONGEST_SEQUENCE:
        raise InputError(f"a sequence can have at most {LONGEST_SEQUENCE:,} variables")
    allowed, room = masks_of(variables), MOST_TRANSITIONS
    numbers: dict[Hashable, int] = {}
    states: list[Hashable] = []
    moves: list[dict[Any, int]] = []
    untried: list[Masks] = []

    def number(state: Hashable) -> int:
        try:
            if state not in numbers:
                numbers[state] = len(states)
                states.append(state)
                moves.append({})
                untried.append(allowed)
        except TypeError:
            message = f"a state must be hashable, as a tuple is, and not {state!r:.60}"
            raise InputError(message) from None
        return numbers[state]

    def extend(state: int, mask: int) -> None:
        nonlocal room
        if (room := room - len(allowed)) < 0:
            raise InputError(f"a rule can have at most {MOST_TRANSITIONS:,} transitions")
        later = {}
        for value, positions in untried[state].items():
            if not mask & positions:
                later[value] = positions
            elif (after := step(states[state], value)) is not None:
                moves[state][value] = number(after)
        untried[state] = later

    number(start)
    reached = positions_of_states(moves, allowed, extend)
    last = (k for k, mask in enumerate(reached) if mask >> len(variables))
    return moves, frozenset(k for k in last if accept is None or accept(states[k]))
