"""`Model`: variables and rules, each stated in one call. `modeling/` encodes them."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from copy import copy
from itertools import count
from typing import Any, NoReturn

import attrs

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.modeling.different import Different
from dlx_sudoku.modeling.prices import Costs, PricedSum
from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.rulebook import Rulebook
from dlx_sudoku.modeling.sequences import Sequence, explore
from dlx_sudoku.modeling.statement import Variable, look_up
from dlx_sudoku.modeling.sums import Clause, Sum
from dlx_sudoku.modeling.tables import Table, read_rows
from dlx_sudoku.search.arguments import as_mapping, hashable, is_unordered, listed, read_cost
from dlx_sudoku.search.costs import Cost
from dlx_sudoku.search.matrix import WHOLE, Subproblem
from dlx_sudoku.search.naming import CollectorPaused

ANY_SIGN: Any = -math.inf  # the least value for `whole_number`
KINDS = {k.__name__: k for k in (Clause, Costs, Different, PricedSum, Sequence, Sum, Table)}
"""Pickles hold these names and the fields of each rule, so a change to either needs a migration."""


@attrs.frozen
class Condition:
    """What `any_of`, `all_of` and `none_of` return. It serves only the model that made it."""

    __module__ = "dlx_sudoku"
    _model: "Model" = attrs.field(repr=False)
    _literal: int

    def __repr__(self) -> str:
        return self._model._book.in_words([self._literal])

    def __bool__(self) -> NoReturn:
        raise InputError("for `and`, `or` and `not` on conditions, use all_of, any_of and none_of")


class Model:
    """Collects variables and rules. `problem` gives the `Problem` that they state.

    >>> model = Model()
    >>> for name in "xyz":
    ...     model.choose(name, range(1, 10))
    >>> model.different(["x", "y", "z"], total=7)
    >>> model.implies(("x", 1), ("y", 2))
    >>> model.problem().count()
    5

    A *condition* is a label, which holds if its option is chosen, or a result of `any_of`,
    `all_of` or `none_of`. Every rule takes `name`, any hashable value, by which `Problem.explain`
    and `Problem.verify` speak of it. Several rules may share a name. A rule with a `price` may be
    broken, at that cost for each unit.

    Args:
        problem: A problem to begin with, such as a tiling's, a sudoku's or another model's.
    """

    __module__ = "dlx_sudoku"

    def __init__(self, problem: Problem | None = None) -> None:
        problem = Problem([]) if problem is None else problem
        if not isinstance(problem, Problem):
            raise InputError(f"a model begins with a Problem, as x.problem(), not {problem!r:.60}")
        if problem._model is None:
            self._book = Rulebook(problem._restricted(WHOLE))
            self._book.add_labels(problem._naming.labels, {})
        else:
            self._book = copy(problem._model)._book
        self._book.given = tuple(problem._given)

    def problem(self) -> Problem:
        """Return the exact-cover problem. Later calls on the model do not change it."""
        with CollectorPaused():
            problem = self._book.compile(self._book.rules)
        problem._given, problem._model = Subproblem(*self._book.given), copy(self)
        return problem

    # Labels

    def choose(self, name: Hashable, values: Iterable[Hashable]) -> None:
        """Add a variable. Exactly one of the labels `(name, value)` is chosen."""
        book, values = self._book, _ordered(values, "values")
        if hashable(name, "a variable's name") in book.variables or name in book.base_items:
            raise InputError(f"there is a variable or an item {name!r} already")
        variable: Variable = {}
        book.add_labels([(name, value) for value in values], variable)
        variable.update(zip(values, count(len(book.labels) - len(values))))
        book.variables[name] = variable

    def allow(self, labels: Iterable[Hashable]) -> None:
        """Add options that may each be chosen or not."""
        self._book.add_labels(_ordered(labels, "labels"), {})

    # Conditions

    def any_of(self, conditions: Iterable[Hashable]) -> Condition:
        """Return the condition that at least one of these holds."""
        return Condition(self, self._book.add_gate(self._literals(conditions)))

    def all_of(self, conditions: Iterable[Hashable]) -> Condition:
        """Return the condition that all of these hold."""
        negated = [~literal for literal in self._literals(conditions)]
        return Condition(self, ~self._book.add_gate(negated))

    def none_of(self, conditions: Iterable[Hashable]) -> Condition:
        """Return the condition that none of these holds."""
        return Condition(self, ~self._book.add_gate(self._literals(conditions)))

    # Rules

    def require(
        self,
        conditions: Iterable[Hashable] | Mapping[Any, int],
        bounds: int | tuple[int | None, int | None],
        *,
        name: Hashable = None,
        price: Cost | tuple[Cost, Cost] | None = None,
    ) -> None:
        """Bound how many conditions hold, or the sum of their amounts.

        Args:
            conditions: The conditions, or a mapping from each to a whole amount of any sign.
            bounds: `n` or `(low, high)`, where None is no bound on that side.
            name: See the class.
            price: The cost of each unit outside the bounds, or `(under, over)` for the two sides.
        """
        if hasattr(conditions, "items"):
            given = as_mapping(conditions, "conditions", "condition to amount")
            amounts: dict[int, int] = {}
            for literal, amount in zip(self._literals(list(given)), given.values(), strict=True):
                whole = whole_number(amount, "an amount", ANY_SIGN)
                amounts[literal] = amounts.get(literal, 0) + whole
        else:
            amounts = dict.fromkeys(literals := self._literals(conditions), 1)
            if len(amounts) < len(literals):  # A condition that is listed twice counts twice.
                amounts = dict(Counter(literals))
        if price is None:
            self._add(Sum(name, amounts, *_read_bounds(bounds)))
        else:
            sides = price if isinstance(price, tuple | list) and len(price) == 2 else (price, price)
            under, over = (read_cost(side, "a price") for side in sides)
            self._add(PricedSum(name, amounts, *_read_bounds(bounds), under, over))

    def forbid(
        self, conditions: Iterable[Hashable], *, name: Hashable = None, price: Cost | None = None
    ) -> None:
        """Rule out that these conditions all hold together."""
        self._add_clause([~literal for literal in self._literals(conditions)], name, price)

    def implies(
        self, a: Hashable, b: Hashable, *, name: Hashable = None, price: Cost | None = None
    ) -> None:
        """Demand that the condition `b` holds if `a` does."""
        first, second = self._literals([a, b])
        self._add_clause([~first, second], name, price)

    def different(
        self, names: Iterable[Hashable], *, total: int | None = None, name: Hashable = None
    ) -> None:
        """Demand that these variables have different values, which add up to any `total`."""
        variables = self._variables(_ordered(names, "names"))
        if total is not None:
            total = whole_number(total, "total", ANY_SIGN)
            for value in set().union(*variables):
                whole_number(value, "with a total, a value", ANY_SIGN)
        self._add(Different(name, variables, total))

    def table(
        self,
        names: Iterable[Hashable],
        rows: Iterable[Iterable[Hashable]],
        *,
        name: Hashable = None,
    ) -> None:
        """Demand that the values of these variables, in order, are one of the rows."""
        variables = self._variables(names)
        self._add(Table(name, variables, read_rows(variables, _ordered(rows, "rows"))))

    def sequence(
        self,
        names: Iterable[Hashable],
        *,
        start: Hashable = 0,
        step: Callable[[Any, Any], Hashable],
        accept: Callable[[Any], object] | None = None,
        name: Hashable = None,
    ) -> None:
        """Demand that an automaton accepts the values of these variables, in order.

        The functions are called at once, and are not kept.

        Args:
            names: The variables.
            start: The first state. A state is any hashable value.
            step: `step(state, value)` returns the next state, or None to refuse the value.
            accept: `accept(state)` says whether the last state is a good one. By default all are.
            name: See the class.
        """
        if not callable(step) or not (accept is None or callable(accept)):
            raise InputError("step must be a function, and so must accept if it is given")
        variables = self._variables(names)
        self._add(Sequence(name, variables, *explore(variables, start, step, accept)))

    def add_costs(self, amounts: Mapping[Any, Cost]) -> None:
        """Make each condition cost this much if it holds. A reward is a negative cost."""
        given = as_mapping(amounts, "amounts", "condition to cost")
        costs = [read_cost(cost, "the cost of", condition) for condition, cost in given.items()]
        self._add(Costs(None, list(zip(self._literals(list(given)), costs, strict=True))))

    def __repr__(self) -> str:
        return f"<Model: {len(self._book.labels)} labels, {len(self._book.rules)} rules>"

    def __copy__(self) -> "Model":
        base, *collections = attrs.astuple(self._book, recurse=False)
        other = Model.__new__(Model)
        other._book = Rulebook(base, *map(copy, collections))
        return other

    def __getstate__(self) -> dict[str, Any]:
        rules = [(type(r).__name__, attrs.asdict(r, recurse=False)) for r in self._book.rules]
        return attrs.asdict(self._book, recurse=False) | {"rules": rules}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._book = Rulebook(**state)
        self._book.rules = [KINDS[kind](**fields) for kind, fields in state["rules"]]

    def _add(self, rule: Rule) -> None:
        hashable(rule.name, "a rule's name")
        self._book.rules.append(rule)

    def _add_clause(self, literals: list[int], name: Hashable, price: Cost | None) -> None:
        if price is None:
            self._add(Clause(name, dict.fromkeys(literals, 1), 1, None))
        else:
            cost = read_cost(price, "a price")
            self._add(Costs(name, [(~self._book.add_gate(literals), cost)]))

    def _literals(self, conditions: Iterable[Hashable]) -> list[int]:
        if hasattr(conditions, "items"):  # Its values, such as False, would go unread.
            raise InputError("conditions must be a collection such as a list, not a mapping")
        given = _ordered(conditions, "conditions")
        try:
            return list(map(self._book.nodes.__getitem__, given))
        except (KeyError, TypeError):
            return list(map(self._literal, given))

    def _literal(self, condition: Hashable) -> int:
        if not isinstance(condition, Condition):
            return look_up(self._book.nodes, condition, "label")
        if condition._model is not self:
            raise InputError(f"the condition {condition!r} belongs to another model")
        self._book.uses[condition._literal] += 1
        return condition._literal

    def _variables(self, names: Iterable[Hashable]) -> tuple[Variable, ...]:
        if isinstance(names, (set, frozenset)):
            raise InputError("the order of the variables matters, so give a list and not a set")
        variables = self._book.variables
        return tuple([look_up(variables, name, "variable") for name in listed(names, "names")])


def _ordered(values: Any, what: str) -> Collection[Any]:
    """The members of a collection, in an order that is the same on every run."""
    if isinstance(values, (list, tuple, range)):
        return values
    return sorted(values, key=repr) if is_unordered(values) else listed(values, what)


def _read_bounds(bounds: Any) -> tuple[int | None, int | None]:
    if not (isinstance(bounds, (tuple, list)) and len(bounds) == 2):
        return (exactly := whole_number(bounds, "a bound", ANY_SIGN)), exactly
    low, high = bounds
    low = None if low is None else whole_number(low, "a bound", ANY_SIGN)
    least = ANY_SIGN if low is None else low
    return low, None if high is None else whole_number(high, "the upper bound", least)
