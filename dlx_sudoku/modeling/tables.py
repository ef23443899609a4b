"""Variables whose values are one of some rows: `table`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import count
from typing import Any

import attrs

from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.automata import MOST_TRANSITIONS, minimal_layers
from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.rule import Image, Rule
from dlx_sudoku.modeling.sequences import add_automaton
from dlx_sudoku.modeling.statement import Statement, Variable


@attrs.define(eq=False)
class Table(Rule):
    """All labels of some row are chosen. It is encoded as an automaton that reads the row."""

    variables: tuple[Variable, ...]
    rows: list[tuple[int, ...]]

    def holds(self, truth: set[int]) -> bool:
        return any(map(truth.issuperset, self.rows))

    def facts(self) -> Iterable[int]:
        used = set().union(*self.rows)
        return [~node for each in self.variables for node in each.values() if node not in used]

    def encode(self, encoder: Encoder) -> None:
        # A state stands for the beginning of a row. Those with the same endings are merged later.
        moves, states = defaultdict[int, dict[int, int]](dict), count(1)
        if not (rows := [row for row in self.rows if all(map(encoder.live.__getitem__, row))]):
            encoder.fail()
        for row in rows:
            state = 0
            for node in row:
                state = moves[state].setdefault(node, next(states))
        layers = minimal_layers(len(self.variables), 0, lambda _, k: sorted(moves[k].items()), bool)
        add_automaton(encoder, self.variables, layers)

    def key(self, image: Image) -> Hashable:
        return frozenset(frozenset(map(image, row)) for row in self.rows)

    def in_words(self, statement: Statement) -> str:
        return f"the table of {statement.names_of(self.variables)}"


def read_rows(variables: tuple[Variable, ...], given: Iterable[Any]) -> list[tuple[int, ...]]:
    """The nodes of each row. A row with a value that its variable lacks is dropped."""
    rows: list[Any] = []
    for row in given:
        try:
            if type(row) is not tuple and isinstance(row, Mapping | Set):
                raise TypeError
            nodes = [variable.get(value) for variable, value in zip(variables, row, strict=True)]
        except (TypeError, ValueError):
            message = f"a row must list a value for each variable, in order, not {row!r:.80}"
            raise InputError(message) from None
        if None not in nodes:
            rows.append(tuple(nodes))
        if len(rows) > MOST_TRANSITIONS:  # Each row ends in a transition of its own.
            raise InputError(f"a table can have at most {MOST_TRANSITIONS:,} rows")
    return rows
