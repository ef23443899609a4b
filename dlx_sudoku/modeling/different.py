"""Variables whose values all differ, and perhaps add up to a total: `different`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import attrs

from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.rule import Image, Rule, values_of
from dlx_sudoku.modeling.statement import Statement, Variable, are_labels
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
        has_total = self.total is None or sum(map(int, values)) == self.total
        return has_total and len(set(values)) == len(values)

    def facts(self) -> Iterable[int]:
        if self.total is None or not (values := self._if_few_sets(set().union(*self.variables))):
            return ()
        used = set().union(*value_sets(values, len(self.variables), self.total))
        return [~variable[v] for variable in self.variables for v in variable if v not in used]

    def narrow(self, narrower: Any) -> None:
        holders = list(self._holders().values())
        narrower.add_groups(holders, len(holders) == len(self.variables))

    def encode(self, encoder: Encoder) -> None:
        length, total = len(self.variables), self.total
        live, options = encoder.live, encoder.options
        if len(set(map(id, self.variables))) < length:
            return encoder.fail()
        items: dict[Any, Hashable] = defaultdict(encoder.names.__next__)
        for variable in self.variables:
            for value, node in variable.items():
                if live[node]:
                    options[node].append(items[value])
        if total is not None and (values := self._if_few_sets(items)):
            rising = {value: items[value] for value in values}
            return add_value_sets(encoder, (next(encoder.names),), rising, length, total)
        (encoder.primary if len(items) == length else encoder.secondary).extend(items.values())
        if len(items) < length:
            encoder.fail()
        elif total is not None:
            amounts = {k: int(value) for each in self.variables for value, k in each.items()}
            encoder.bound(encoder.linear(amounts), total, total)
        return None

    def key(self, image: Image) -> Hashable:
        # Without a total, it does not matter which value some labels share.
        shared = (
            (self.total is None or v, *sorted(map(image, nodes)))
            for v, nodes in self._holders().items()
        )
        return frozenset(shared), self.total

    def in_words(self, statement: Statement) -> str:
        total = "" if self.total is None else f" and add up to {self.total}"
        return f"{statement.names_of(self.variables)} differ{total}"

    def _holders(self) -> dict[Any, list[int]]:
        """The labels that have each value."""
        holders = defaultdict(list)
        for variable in self.variables:
            for value, node in variable.items():
                holders[value].append(node)
        return holders

    def _if_few_sets(self, values: Iterable[Any]) -> tuple[int, ...]:
        """The values in rising order, if few sets of them have the total, and else none."""
        rising = tuple(sorted(map(int, values)))  # The sums of NumPy's integers could overflow.
        if not rising or rising[-1] - rising[0] >= WIDEST_VALUES:
            return ()
        sets = count_value_sets(rising, len(self.variables), self.total)
        return rising if sets <= MOST_SETS else ()


def with_totals(statement: Statement, rules: list[Rule]) -> list[Rule]:
    """The rules, with a `Different` in place of each sum of values that are known to differ."""
    if not any(type(rule) is Sum and rule.low == rule.high for rule in rules):
        return rules
    within = defaultdict[int, set[Rule]](set)  # By a variable's id, the `Different`s that hold it.
    for rule in rules:
        for variable in rule.variables if isinstance(rule, Different) else ():
            within[id(variable)].add(rule)

    def restated(rule: Rule) -> Rule:
        if type(rule) is not Sum or rule.low != rule.high or not are_labels(rule.amounts):
            return rule
        owners = {id(each): each for each in map(statement.owners.__getitem__, rule.amounts)}
        pairs = (pair for variable in owners.values() for pair in variable.items())
        is_total = owners and all(rule.amounts.get(node, 0) == value for value, node in pairs)
        if is_total and set.intersection(*map(within.__getitem__, owners)):
            return Different(rule.name, tuple(owners.values()), rule.low)
        return rule

    return list(map(restated, rules)) if within else rules
