"""Turns bounds on sums of literals into items. All rules but automata come down to that.

An item bounds a sum of positive weights, and a rule may have amounts of any sign. So the options
of a sum are put in *groups*, in each of which at most one is chosen, such as those of one variable.
A group's *rest* is the options that are chosen when none of its own is. Adding one number to a
group's amounts and to its rest's adds just that number to the sum, and so removes any minus sign.

A gate costs nothing if its options exclude each other, since it is then a group. Any other gate
gets two helpers, but only if a rule needs them.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress, count, filterfalse
from typing import Any, NamedTuple

from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.draft import Draft
from dlx_sudoku.modeling.statement import Statement, are_labels
from dlx_sudoku.search.arguments import MAX_BOUND, Bounds
from dlx_sudoku.search.costs import Cost
from dlx_sudoku.search.helpers import Helper
from dlx_sudoku.search.naming import Naming

# To avoid a helper, an encoding may repeat options until it has this many times the entries.
# Helpers slow local search and the sweep, and the limit keeps a problem linear in its rules' size.
MOST_REPEATS = 8

Group = dict[Any, int]
"""The amount of each of some options that exclude each other."""


class Linear(NamedTuple):
    """A constant, plus the amounts of the chosen options."""

    constant: int
    groups: list[Group]


class Encoder(Draft):
    """A model's problem while it is being written. The label of a user's option is its node.

    Attributes:
        live: For each label, 0 if it is known to be in no solution, and else 1.
        bounds, weights, costs: As in `Problem`.
    """

    def __init__(self, statement: Statement, live: bytearray) -> None:
        base = statement.base._naming
        taken = {*base.items, *statement.variables}  # Integers are the quickest names to look up.
        super().__init__(filterfalse(taken.__contains__, count(len(statement.labels))))
        self.statement, self.live = statement, live
        self.options = {node: [] for node in range(len(live))}
        self.options.update(enumerate(map(list, base.rows)))
        for name, variable in statement.variables.items():
            for node in variable.values():
                self.options[node].append(name)
        self.primary += [*statement.base.primary, *statement.variables]
        self.secondary += statement.base.secondary
        self.bounds: dict[Hashable, Bounds] = dict(base.bounds)
        self.weights: dict[Any, dict[Hashable, int]] = {k: {**w} for k, w in base.weights.items()}
        self.costs: dict[Any, Cost] = dict(enumerate(base.costs))
        # An option of the base that has no primary item can never be chosen, whatever it gains.
        idle = compress(count(), map(set(self.secondary).issuperset, base.rows))
        if ruled_out := {*idle, *filterfalse(live.__getitem__, self.options)}:
            self.add_item(ruled_out, 0, 0)
        self._members: dict[int, tuple[Any, ...]] = {}  # by gate, the results of `members`
        self._undefined: list[int] = []  # the gates that have helpers, but no items for those yet
        self._expansions: dict[int, tuple[int, ...]] = {}  # by gate, its `expanded` literals
        self._inlined: set[int] = set()  # the gates that are small enough to write out at each use
        for gate, literals in statement.gates.items():
            expansion = self._expansions[gate] = self.expanded(literals)
            uses = statement.uses[gate] + statement.uses[~gate]
            if uses * len(expansion) <= MOST_REPEATS * (uses + len(literals)):
                self._inlined.add(gate)

    def finish(self) -> Naming:
        """The finished problem, whose options are the labels, in order, and then the helpers."""
        self._define_gates()
        base, options, labels = self.statement.base._naming, self.options, self.statement.labels
        for items in filter(set(self.secondary).issuperset, options.values()):
            items.append(own := next(self.names))  # An option is chosen only for a primary item.
            self.primary.append(own)
            self.bounds[own] = 0, 1
        rows = options | {k: dict.fromkeys(options[k]) | c for k, c in base.colors.items()}
        costs, weights = self.costs or None, self.weights or None
        naming = Naming(rows, self.primary, self.secondary, self.bounds, costs, weights)
        # The base may have helpers too. The number of its items keeps the new labels apart.
        prefix, numbers = f"helper {len(base.items)}.", map(str, range(len(labels), len(rows)))
        helpers = map(Helper, map(prefix.__add__, numbers))
        naming.set_labels((*labels, *helpers))
        return naming

    @cached_property
    def _variable_of(self) -> dict[Any, tuple[Any, ...]]:
        """For each option that is a value of a variable, all live options of that variable."""
        found: dict[Any, tuple[Any, ...]] = {}
        for nodes in map(dict.values, self.statement.variables.values()):
            found.update(dict.fromkeys(nodes, tuple(filter(self.live.__getitem__, nodes))))
        return found

    def add_variable(self, helpers: tuple[Any, ...]) -> None:
        """Add helpers with these names, of which exactly one is chosen."""
        self.primary.append(item := next(self.names))
        for helper in helpers:
            self.options[helper], self._variable_of[helper] = [item], helpers

    def add_item(
        self, options: Iterable[Any], low: int, high: int | None, is_weighted: bool = False
    ) -> Hashable:
        """Add an item that these options cover from `low` to `high` times."""
        item, rows = next(self.names), self.options
        for option in options:
            rows[option].append(item)
        if high == 1 and not low and not is_weighted:  # Only a primary item can have weights.
            self.secondary.append(item)
        else:
            self.primary.append(item)
            if high != 1 or low != 1:
                self.bounds[item] = low, high
        return item

    def fail(self) -> None:
        """See to it that there is no solution."""
        self.add_item([], 1, 1)

    def add_cost(self, options: Iterable[Any], cost: Cost) -> None:
        """Make each of these options cost this much more."""
        for option in options if cost else ():
            self.costs[option] = self.costs.get(option, 0) + cost

    # Gates

    def expanded(self, literals: Iterable[int]) -> tuple[int, ...]:
        """Literals of which any holds just when any of these does, with gates written out."""
        parts = (self._expansions[k] if k in self._inlined else (k,) for k in literals)
        return tuple(dict.fromkeys(part for some in parts for part in some))

    def conjuncts(self, literal: int) -> Sequence[int]:
        """Literals that all hold just when this one does, if using those would save a helper."""
        if ~literal in self._inlined and not self._is_group(self._expansions[~literal]):
            return [~part for part in self._expansions[~literal]]
        return ()

    def members(self, node: int) -> tuple[Any, ...]:
        """Options that exclude each other, and of which one is chosen just when a node holds."""
        if (parts := self._expansions.get(node)) is None:
            return (node,) if self.live[node] else ()
        if node not in self._members:
            if node in self._inlined and self._is_group(parts):
                self._members[node] = tuple(part for part in parts if self.live[part])
            else:
                self.add_variable(helpers := (next(self.names), next(self.names)))
                self._members[node] = helpers[:1]
                self._undefined.append(node)
        return self._members[node]

    def _define_gates(self) -> None:
        """Tie the helpers of each gate to its literals, which may give further gates helpers."""
        while self._undefined:
            parts = self._expansions[gate := self._undefined.pop()]
            # The gate is at most the sum of its parts, and at least each variable's share of that.
            self.bound(self.linear({gate: -1} | dict.fromkeys(parts, 1)), 0, None)
            together: dict[Hashable, dict[int, int]] = {}
            for part in parts:
                together.setdefault(self._group_key(part, part), {gate: -1})[part] = 1
            for amounts in together.values():
                self.bound(self.linear(amounts), None, 0)

    def _is_group(self, literals: tuple[int, ...]) -> bool:
        """Whether these literals are labels that share an item which has room for only one."""
        if not are_labels(literals):
            return False
        if len({self._group_key(node, node) for node in literals}) <= 1:
            return True
        base = self.statement.base._naming
        if max(literals) >= len(base.rows):
            return False
        shared = set(base.rows[literals[0]]).intersection(*(base.rows[k] for k in literals))
        shared.difference_update(*(base.colors.get(k, ()) for k in literals))
        return any(base.bounds.get(item, (1, 1))[1] == 1 for item in shared)

    # Sums

    def linear(self, amounts: Mapping[int, int]) -> Linear:
        """The sum of the amounts of those literals that hold."""
        constant = 0
        groups: dict[Hashable, Group] = {}
        for literal, amount in amounts.items():
            if literal < 0:
                constant, literal, amount = constant + amount, ~literal, -amount
            if members := self.members(literal):
                group = groups.setdefault(self._group_key(members[0], literal), {})
                for option in members:
                    group[option] = group.get(option, 0) + amount
        return Linear(constant, list(groups.values()))

    def _group_key(self, option: Any, otherwise: int) -> Hashable:
        """A key that the options of one variable share. Any other option gets `(otherwise,)`."""
        values = self._variable_of.get(option)
        return id(values) if values else (otherwise,)

    def complement(self, labels: tuple[Any, ...]) -> Sequence[Any]:
        """The other values of the labels' variable, if they are few, and else a helper."""
        values = self._variable_of.get(labels[0]) if labels else None
        if values and len(values) - len(labels) <= MOST_REPEATS * len(labels):
            return list(filterfalse(set(labels).__contains__, values))
        return super().complement(labels)

    def outcomes(self, group: Group) -> list[int]:
        """The amounts that a group can add to a sum."""
        is_whole = len(group) == len(self._variable_of.get(next(iter(group)), ()))
        return [*group.values()] if is_whole else [*group.values(), 0]

    def bound(self, linear: Linear, low: int | None, high: int | None) -> None:
        """Add the item, if one is needed, that keeps a sum within these bounds."""
        outcomes = list(map(self.outcomes, linear.groups))
        floors, ceilings = list(map(min, outcomes)), list(map(max, outcomes))
        least, most = linear.constant + sum(floors), linear.constant + sum(ceilings)
        low = least if low is None else max(low, least)
        high = most if high is None else min(high, most)
        if low > high:
            self.fail()
        elif (low, high) != (least, most):
            # The sum is measured up from its least value or down from its greatest, whichever
            # takes fewer entries. At a tie, an item with no lower bound is the better one.
            up = sum(map(self._entries, linear.groups, outcomes, floors)), low > least
            down = sum(map(self._entries, linear.groups, outcomes, ceilings)), high < most
            low, high = (low - least, high - least) if up <= down else (most - high, most - low)
            weights = self._distances(linear.groups, floors if up <= down else ceilings)
            is_unlimited = high == most - least and sum(weights.values()) <= MAX_BOUND
            self._add_weighted(weights, low, None if is_unlimited else high)

    def _entries(self, group: Group, outcomes: list[int], zero: int) -> int:
        """About how many options get a weight, if a group's amounts are measured from `zero`."""
        values = self._variable_of.get(next(iter(group)))
        rest = min(len(values) - len(group), MOST_REPEATS) if values else MOST_REPEATS
        return len(outcomes) - outcomes.count(zero) + (rest if zero else 0)

    def _distances(self, groups: list[Group], zeros: list[int]) -> Group:
        """How far the amount of each option, also of a group's rest, is from the group's zero."""
        weights: Group = {}
        for group, zero in zip(groups, zeros, strict=True):
            rest = self.complement(tuple(group)) if zero else ()
            for option, amount in (group | dict.fromkeys(rest, 0)).items():
                if amount != zero:
                    weights[option] = weights.get(option, 0) + abs(amount - zero)
        return weights

    def _add_weighted(self, weights: Group, low: int, high: int | None) -> None:
        """Add an item with the smallest weights that mean the same."""
        enough = low if high is None else high + 1
        weights = {option: min(weight, enough) for option, weight in weights.items()}
        unit = math.gcd(*weights.values()) or 1
        low, high = -(-low // unit), None if high is None else high // unit
        if high is not None and high < low:
            self.fail()
        elif high is not None and high >= MAX_BOUND:
            raise InputError(f"its amounts are too large: its sums may span at most {MAX_BOUND:,}")
        else:
            heavy = {option: weight // unit for option, weight in weights.items() if weight > unit}
            item = self.add_item(weights, low, high, bool(heavy))
            for option, weight in heavy.items():
                self.weights.setdefault(option, {})[item] = weight
