"""Finds the short patterns that an automaton forbids, if those are all that it forbids.

"No lone day off" and "at most five days in a row" are of that kind. Each pattern is then one item,
and needs no helper. That suits local search far better than paths do, where changing one value
changes a helper for every later position.
"""

from collections.abc import Collection, Sequence

from dlx_sudoku.modeling.automata import Layers

LONGEST_PATTERN = 12
SHORTEST_WORD = 10  # The paths of a shorter automaton are few, and force more than patterns do.

Pattern = dict[int, list[int]]
"""For some neighboring positions, some symbols. No word may have one of those at each of them."""

_Node = tuple[int, int]  # A state, and the mask of the patterns that the latest symbols match.
_Table = list[dict[int, dict[int, int]]]  # By position, symbol and state, the next state.


def forbidden_patterns(
    layers: Layers, alphabets: Sequence[Collection[int]]
) -> list[Pattern] | None:
    """Patterns that a word avoids just when the layers accept it, or None if they are too large.

    This reads all words at once, from left to right. Where the automaton refuses a symbol that no
    pattern forbids yet, that word's ending becomes a pattern, and the reading goes back to there.
    """
    if len(layers) < SHORTEST_WORD:
        return None
    table: _Table = [{symbol: {} for symbol in alphabet} for alphabet in alphabets]
    for moves, layer in zip(table, layers, strict=True):
        for state, symbol, after in layer:
            moves[symbol][state] = after
    longest = min(len(layers) // 2 + 1, LONGEST_PATTERN)
    room = 3 * sum(map(len, layers))  # The paths would have about this many entries.
    patterns: list[Pattern] = []
    # By position, the masks of the patterns that begin there, end there, and hold each symbol.
    begin, end = [0] * len(layers), [0] * len(layers)
    holding = [dict.fromkeys(alphabet, 0) for alphabet in alphabets]
    words: list[dict[_Node, tuple[int, ...]]] = [{(0, 0): ()}]  # the ending of a word to each node

    def read(k: int) -> tuple[int, ...]:
        """Add the words up to position k. Return the ending of one that only the layers refuse."""
        following = {}
        for (state, matched), word in words[k].items():
            for symbol, moves in table[k].items():
                still_matched = (matched | begin[k]) & holding[k][symbol]
                if not still_matched & end[k]:
                    if state not in moves:
                        return (*word, symbol)
                    following[moves[state], still_matched] = (*word, symbol)[-longest:]
        words.append(following)
        return ()

    while (k := len(words) - 1) < len(layers):
        if len(words[k]) > room:
            return None
        if refused := read(k):
            pattern = _widened(table, k, refused[-longest:])
            if pattern is None or (room := room - len(pattern)) < 0:
                return None
            first = min(pattern)
            # Patterns that begin `longest` positions apart never overlap, and so can share a bit.
            bit = 1 << begin[first].bit_count() * longest + first % longest
            begin[first] |= bit
            end[k] |= bit
            for position, symbols in pattern.items():
                for symbol in symbols:
                    holding[position][symbol] |= bit
            patterns.append(pattern)
            del words[first + 1 :]
    return patterns


def _widened(table: _Table, last: int, ending: tuple[int, ...]) -> Pattern | None:
    """The shortest part of an ending that every state refuses, with all symbols that are as bad."""
    # For each position, the states from which the rest of the ending can be read.
    passable = {last + 1: {after for moves in table[last].values() for after in moves.values()}}
    for first, symbol in zip(range(last, -1, -1), reversed(ending), strict=False):
        moves = table[first][symbol]
        passable[first] = {state for state, after in moves.items() if after in passable[first + 1]}
        if not passable[first]:
            break
    else:
        return None
    pattern: Pattern = {}
    states = {state for moves in table[first].values() for state in moves}
    for k in range(first, last + 1):
        afters = {s: {moves[q] for q in states if q in moves} for s, moves in table[k].items()}
        pattern[k] = [s for s, reached in afters.items() if reached.isdisjoint(passable[k + 1])]
        states = set().union(*(afters[symbol] for symbol in pattern[k]))
    return pattern
