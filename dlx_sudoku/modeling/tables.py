"""Variables whose values are one of some rows: `table`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import count, starmap
from typing import Any

import attrs

from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.automata import MOST_TRANSITIONS, Layers, minimal_layers
from dlx_sudoku.modeling.encoder import MOST_REPEATS, Encoder
from dlx_sudoku.modeling.rule import Image, Rule
from dlx_sudoku.modeling.sequences import add_automaton
from dlx_sudoku.modeling.statement import Statement, Variable

Row = tuple[int, ...]
"""The node of a value of each variable."""


@attrs.define(eq=False)
class Table(Rule):
    """All labels of some row are chosen. Most tables become an automaton that reads the row."""

    variables: tuple[Variable, ...]
    rows: list[Row]
    has_automaton = True

    def holds(self, truth: set[int]) -> bool:
        return any(map(truth.issuperset, self.rows))

    def narrow(self, narrower: Any) -> None:
        narrower.add_table([node for each in self.variables for node in each.values()], self.rows)

    def encode(self, encoder: Encoder) -> None:
        is_live = encoder.live.__getitem__
        rows = [row for row in self.rows if all(map(is_live, row))]
        match [list(filter(is_live, each.values())) for each in self.variables]:
            case _ if not rows:
                encoder.fail()
            case [xs, ys] if xs != ys and len(xs) * len(ys) <= MOST_REPEATS * len(rows):
                _add_clashes(encoder, xs, ys, set(rows))
            case _:
                add_automaton(encoder, self.variables, _layers_of(rows))

    def key(self, image: Image) -> Hashable:
        return frozenset(frozenset(map(image, row)) for row in self.rows)

    def in_words(self, statement: Statement) -> str:
        return f"the table of {statement.names_of(self.variables)}"


def _add_clashes(encoder: Encoder, xs: list[int], ys: list[int], pairs: Set[Row]) -> None:
    """Encode a table of two variables without helpers, by the pairs that it lacks.

    Values of the first share a secondary item with the values of the second that they rule out.
    That forces less than an automaton does, but is so much smaller that searches are quicker.
    """
    ruling_out = defaultdict(list)
    for x in xs:
        ruling_out[tuple([y for y in ys if (x, y) not in pairs])].append(x)
    for some_ys, some_xs in ruling_out.items():
        if some_ys:
            encoder.add_item([*some_xs, *some_ys], 0, 1)


def _layers_of(rows: list[Row]) -> Layers:
    """The automaton whose states are the rows' beginnings. Those with equal endings are merged."""
    moves: dict[int, dict[int, int]] = defaultdict(dict)
    states = count(1)
    for row in rows:
        state = 0
        for node in row:
            state = moves[state].setdefault(node, next(states))
    return minimal_layers(len(rows[0]), 0, lambda _, state: sorted(moves[state].items()), bool)


def read_rows(variables: tuple[Variable, ...], given: Iterable[Any]) -> list[Row]:
    """The nodes of each row. A row with a value that its variable lacks is dropped."""
    rows: list[Any] = []
    for row in given:
        try:
            if type(row) is not tuple and isinstance(row, Mapping | Set):
                raise TypeError
            nodes = tuple(starmap(dict.get, zip(variables, row, strict=True)))
        except (TypeError, ValueError):
            message = f"a row must list a value for each variable, in order, not {row!r:.80}"
            raise InputError(message) from None
        if None not in nodes:
            rows.append(nodes)
        if len(rows) > MOST_TRANSITIONS:  # Each row ends in a transition of its own.
            raise InputError(f"a table can have at most {MOST_TRANSITIONS:,} rows")
    return rows
