"""Variables whose values are one of some rows: `table`."""

from collections.abc import Hashable, Iterable
from typing import Any

import attrs

from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.rule import Image
from dlx_sudoku.modeling.sequences import MOST_TRANSITIONS, Sequence
from dlx_sudoku.modeling.statement import Statement, Variable


@attrs.define(eq=False)
class Table(Sequence):
    """A table is the automaton whose states are the beginnings of its rows.

    Its encoding merges the states that have the same endings, so a table with much structure takes
    few helpers.
    """

    def key(self, image: Image) -> Hashable:
        rows: list[tuple[int, frozenset[int]]] = [(0, frozenset())]
        for variable in self.variables:
            rows = [
                (after, row | {image(variable[value])})
                for state, row in rows
                for value, after in self.moves[state].items()
            ]
        return frozenset(row for state, row in rows if state in self.accepted)

    def in_words(self, statement: Statement) -> str:
        return f"the table of {statement.names_of(self.variables)}"


def trie_of(
    variables: tuple[Variable, ...], rows: Iterable[Any]
) -> tuple[list[dict[Any, int]], frozenset[int]]:
    """A table's `moves` and `accepted`. A row with a value that its variable lacks is dropped."""
    moves: list[dict[Any, int]] = [{}]
    accepted = set()
    for row in rows:
        try:
            pairs = list(zip(row, variables, strict=True))
            is_possible = all(value in variable for value, variable in pairs)
        except (TypeError, ValueError):
            raise InputError(
                f"a row must have a value for each variable, not {row!r:.80}"
            ) from None
        if is_possible:
            state = 0
            for value, _ in pairs:
                if (state := moves[state].setdefault(value, len(moves))) == len(moves):
                    moves.append({})
            accepted.add(state)
            if len(moves) > MOST_TRANSITIONS:
                raise InputError(f"a rule can have at most {MOST_TRANSITIONS:,} transitions")
    return moves, frozenset(accepted)
