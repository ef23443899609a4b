"""`Model`: variables and rules, each stated in one call. `modeling/` encodes them."""

import operator
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, cast

import attrs

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, nearest
from dlx_sudoku.modeling.clauses import Clause
from dlx_sudoku.modeling.compiling import compile_rules
from dlx_sudoku.modeling.different import Different
from dlx_sudoku.modeling.prices import Costs, PricedSum
from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.rulebook import Rulebook
from dlx_sudoku.modeling.sequences import Sequence, explore
from dlx_sudoku.modeling.statement import Statement, Variable
from dlx_sudoku.modeling.sums import Sum
from dlx_sudoku.modeling.tables import Table, trie_of
from dlx_sudoku.search.arguments import GivenBounds, as_mapping, is_unordered, listed, read_cost
from dlx_sudoku.search.costs import Cost
from dlx_sudoku.search.matrix import WHOLE
from dlx_sudoku.search.naming import CollectorPaused

Price = Cost | tuple[Cost, Cost]


@attrs.frozen
class Condition:
    """What `any_of`, `all_of` and `none_of` return. It serves only the model that made it."""

    __module__ = "dlx_sudoku"
    _model: "Model" = attrs.field(repr=False)
    _literal: int

    def __repr__(self) -> str:
        return self._model._statement.in_words([self._literal])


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
            raise InputError(
                f"a model begins with a Problem, such as x.problem(), not {problem!r:.60}"
            )
        self._given = problem._given
        self._rules: list[Rule] = []
        if problem._model is None:
            self._statement = Statement.of(problem._restricted(WHOLE))
        else:
            self._statement = problem._model._statement.copy()
            self._rules += problem._model._rules
        self._base_items = set(self._statement.base._naming.items)

    def problem(self) -> Problem:
        """Return the exact-cover problem. Later calls on the model do not change it."""
        frozen = Model()
        frozen._statement, frozen._rules = self._statement.copy(), self._rules.copy()
        with CollectorPaused():
            problem = compile_rules(frozen._statement, frozen._rules)._restricted(self._given)
        problem._model = frozen
        return problem

    # Labels

    def choose(self, name: Hashable, values: Iterable[Hashable]) -> None:
        """Add a variable. Exactly one of the labels `(name, value)` is chosen."""
        own, values = self._statement, _ordered(values, "values")
        if _hashable(name, "a variable's name") in own.variables or name in self._base_items:
            raise InputError(f"there is a variable or an item {name!r} already")
        nodes = own.add_labels([(name, value) for value in values])
        own.variables[name] = dict(zip(values, nodes, strict=True))

    def allow(self, labels: Iterable[Hashable]) -> None:
        """Add options that may each be chosen or not."""
        self._statement.add_labels(list(_ordered(labels, "labels")))

    # Conditions

    def any_of(self, conditions: Iterable[Hashable]) -> Condition:
        """Return the condition that at least one of these holds."""
        return Condition(self, self._statement.add_gate(self._literals(conditions)))

    def all_of(self, conditions: Iterable[Hashable]) -> Condition:
        """Return the condition that all of these hold."""
        negated = [~literal for literal in self._literals(conditions)]
        return Condition(self, ~self._statement.add_gate(negated))

    def none_of(self, conditions: Iterable[Hashable]) -> Condition:
        """Return the condition that none of these holds."""
        return Condition(self, ~self._statement.add_gate(self._literals(conditions)))

    # Rules

    def require(
        self,
        conditions: Iterable[Hashable] | Mapping[Any, int],
        bounds: GivenBounds,
        *,
        name: Hashable = None,
        price: Price | None = None,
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
            literals, amounts = self._literals(list(given)), dict[int, int]()
            for literal, amount in zip(literals, given.values(), strict=True):
                amounts[literal] = amounts.get(literal, 0) + _integer(amount, "an amount")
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
            total = _integer(total, "total")
            for value in set().union(*variables):
                _integer(value, "with a total, a value")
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
        self._add(Table(name, variables, *trie_of(variables, listed(rows, "rows"))))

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
        self._add(Costs(None, tuple(zip(self._literals(list(given)), costs, strict=True))))

    def __repr__(self) -> str:
        return f"<Model: {len(self._statement.nodes)} labels, {len(self._rules)} rules>"

    def __getstate__(self) -> dict[str, Any]:
        include, exclude = self._given
        return self._rulebook().data() | {"include": list(include), "exclude": list(exclude)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        book = Rulebook.from_data(state)
        Model.__init__(self, book.statement.base)
        self._statement, self._rules = book.statement, book.rules
        self._given = WHOLE._replace(include=state["include"], exclude=state["exclude"])

    def _rulebook(self) -> Rulebook:
        return Rulebook(self._statement, self._rules)

    def _add(self, rule: Rule) -> None:
        _hashable(rule.name, "a rule's name")
        self._rules.append(rule)

    def _add_clause(self, literals: list[int], name: Hashable, price: Cost | None) -> None:
        if price is None:
            self._add(Clause(name, tuple(literals)))
        else:
            cost = read_cost(price, "a price")
            self._add(Costs(name, ((~self._statement.add_gate(literals), cost),)))

    def _literals(self, conditions: Iterable[Hashable]) -> list[int]:
        given = _ordered(conditions, "conditions")
        try:
            return list(map(self._statement.nodes.__getitem__, given))
        except (KeyError, TypeError):
            return list(map(self._literal, given))

    def _literal(self, condition: Hashable) -> int:
        if not isinstance(condition, Condition):
            return self._statement.node_of(condition)
        if condition._model is not self:
            raise InputError(f"the condition {condition!r} belongs to another model")
        self._statement.count_use(condition._literal)
        return condition._literal

    def _variables(self, names: Iterable[Hashable]) -> tuple[Variable, ...]:
        if isinstance(names, (set, frozenset)):
            raise InputError("the order of the variables matters, so give a list and not a set")
        variables, names = self._statement.variables, listed(names, "names")
        try:
            return tuple(map(variables.__getitem__, names))
        except (KeyError, TypeError):
            unknown = next(n for n in names if _hashable(n, "a variable's name") not in variables)
            raise InputError(
                f"there is no variable {unknown!r}{nearest(unknown, variables)}"
            ) from None


def _ordered(values: Any, what: str) -> Collection[Any]:
    """The members of a collection, in an order that is the same on every run."""
    if type(values) in (list, tuple, range):
        return cast(Collection[Any], values)
    return sorted(values, key=repr) if is_unordered(values) else listed(values, what)


def _hashable(value: Any, what: str) -> Any:
    try:
        hash(value)
    except TypeError:
        raise InputError(f"{what} must be hashable, as a tuple is, and not {value!r:.60}") from None
    return value


def _integer(value: Any, what: str) -> int:
    try:
        return int(operator.index(value))
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None


def _read_bounds(bounds: Any) -> tuple[int | None, int | None]:
    if not (isinstance(bounds, (tuple, list)) and len(bounds) == 2):
        return (exactly := _integer(bounds, "a bound")), exactly
    low = None if bounds[0] is None else _integer(bounds[0], "a bound")
    high = None if bounds[1] is None else _integer(bounds[1], "a bound")
    if low is not None and high is not None and low > high:
        raise InputError(f"the lower bound {low} is above the upper bound {high}")
    return low, high
