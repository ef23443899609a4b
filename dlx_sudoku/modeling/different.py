"""Variables whose values all differ, and perhaps add up to a total: `different`."""

from collections.abc import Hashable
from typing import Any

import attrs

from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.rule import Image, Rule, values_of
from dlx_sudoku.modeling.statement import Statement, Variable
from dlx_sudoku.modeling.value_sets import add_value_sets, count_value_sets

# A total is encoded by its sets of values, which is up to forty times as fast to search as weights,
# if the values lie this close together and the sets are this few.
WIDEST_VALUES, MOST_SETS = 40, 2000


@attrs.define(eq=False)
class Different(Rule):
    """Each value is an item. It must be covered if there are just as many values as variables."""

    variables: tuple[Variable, ...]
    total: int | None

    def holds(self, truth: set[int]) -> bool:
        values = values_of(self.variables, truth)
        return len(set(values)) == len(values) and (self.total is None or sum(values) == self.total)

    def encode(self, encoder: Encoder) -> None:
        holders: dict[Any, list[int]] = {}
        for variable in self.variables:
            for value, node in variable.items():
                if encoder.live[node]:
                    holders.setdefault(value, []).append(node)
        length, total = len(self.variables), self.total
        if len(holders) < length or len(set(map(id, self.variables))) < length:
            encoder.fail()
        elif total is not None and _has_few_sets(values := sorted(holders), length, total):
            items = {value: encoder.new_name() for value in values}
            for value, item in items.items():
                for node in holders[value]:
                    encoder.options[node].append(item)
            add_value_sets(encoder, encoder.new_name(), items, length, total)
        else:
            for nodes in holders.values():
                if len(nodes) > 1 or len(holders) == length:
                    encoder.add_item(nodes, int(len(holders) == length), 1)
            if total is not None:
                amounts = {node: int(value) for value, nodes in holders.items() for node in nodes}
                encoder.bound(encoder.linear(amounts), total, total)

    def key(self, image: Image) -> Hashable:
        holders: dict[Any, list[int]] = {}
        for variable in self.variables:
            for value, node in variable.items():
                holders.setdefault(value, []).append(image(node))
        # Without a total, it does not matter which value some labels share.
        shared = ((self.total is None or v, *sorted(nodes)) for v, nodes in holders.items())
        return frozenset(shared), self.total

    def in_words(self, statement: Statement) -> str:
        total = "" if self.total is None else f" and add up to {self.total}"
        return f"{statement.names_of(self.variables)} differ{total}"


def _has_few_sets(values: list[int], length: int, total: int) -> bool:
    is_narrow = not values or values[-1] - values[0] < WIDEST_VALUES
    return is_narrow and count_value_sets(tuple(values), length, total) <= MOST_SETS
