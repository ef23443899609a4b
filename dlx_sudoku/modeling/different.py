"""Variables whose values all differ, and perhaps add up to a total: `different`."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import attrs

from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.rule import Image, Rule, values_of
from dlx_sudoku.modeling.statement import Statement, Variable
from dlx_sudoku.modeling.sums import Sum
from dlx_sudoku.modeling.value_sets import add_value_sets, count_value_sets, value_sets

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

    def facts(self) -> Iterable[int]:
        if self.total is None or not self._has_few_sets(values := self._values()):
            return ()
        used = set().union(*value_sets(values, len(self.variables), self.total))
        return [~variable[v] for variable in self.variables for v in variable if v not in used]

    def encode(self, encoder: Encoder) -> None:
        length, total, live = len(self.variables), self.total, encoder.live
        items = dict(zip(self._values(live), encoder.names, strict=False))
        if len(items) < length or len(set(map(id, self.variables))) < length:
            return encoder.fail()
        options = encoder.options
        for variable in self.variables:
            for value, node in variable.items():
                if live[node]:
                    options[node].append(items[value])
        if total is not None and self._has_few_sets(tuple(items)):
            return add_value_sets(encoder, (next(encoder.names),), items, length, total)
        (encoder.primary if len(items) == length else encoder.secondary).extend(items.values())
        if total is not None:
            amounts = {k: int(value) for each in self.variables for value, k in each.items()}
            encoder.bound(encoder.linear(amounts), total, total)
        return None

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

    def _values(self, live: bytearray | None = None) -> tuple[Any, ...]:
        """The values of all variables, or just the live ones. With a total, they are sorted."""
        values = {v: 0 for each in self.variables for v, k in each.items() if not live or live[k]}
        return tuple(values if self.total is None else sorted(values))

    def _has_few_sets(self, values: tuple[int, ...]) -> bool:
        is_narrow = not values or values[-1] - values[0] < WIDEST_VALUES
        length, total = len(self.variables), self.total or 0
        return is_narrow and count_value_sets(values, length, total) <= MOST_SETS


def with_totals(statement: Statement, rules: Sequence[Rule]) -> list[Rule]:
    """The rules, with a `Different` in place of each sum of values that are known to differ."""
    within: dict[int, set[int]] = {}  # by a variable's id, the rules that it is different in
    for k, rule in enumerate(rules):
        for variable in rule.variables if isinstance(rule, Different) else ():
            within.setdefault(id(variable), set()).add(k)

    def restated(rule: Rule) -> Rule:
        if (
            not isinstance(rule, Sum)
            or rule.low is None
            or rule.low != rule.high
            or min(rule.amounts, default=-1) < 0
        ):
            return rule
        owners = {id(each): each or {} for each in map(statement.variable_of, rule.amounts)}
        amounts = [(v, rule.amounts.get(k, 0)) for each in owners.values() for v, k in each.items()]
        is_total = all(type(value) is int and value == amount for value, amount in amounts)
        if is_total and set.intersection(*(within.get(owner, set()) for owner in owners)):
            return Different(rule.name, tuple(owners.values()), rule.low)
        return rule

    return list(map(restated, rules) if within else rules)
