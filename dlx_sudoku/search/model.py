"""A problem in the user's own names: checked, and numbered into a Matrix."""

import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from itertools import accumulate, chain, count, filterfalse
from typing import Any

from dlx_sudoku.errors import InputError, in_words, whole_number
from dlx_sudoku.search.engines.core import MISSING_CORE, core
from dlx_sudoku.search.matrix import Matrix

Row = tuple[Any, ...]
Bounds = tuple[int, int | None]

MAX_BOUND = 10**9
MAX_COST = 1e99
_PLAIN = frozenset({list, tuple})


class Model:
    """The names that a Matrix stands for.

    Attributes:
        labels: The label of each option.
        rows: The items of each option.
        colors: For the position of each option that has colors, its colored items' colors.
        items: The primary items, then the secondary ones.
        bounds: For the items that have other bounds than exactly once.
        costs: The cost of each option, or nothing if none were given.
    """

    __slots__ = ("_positions", "bounds", "colors", "costs", "items", "labels", "matrix", "rows")

    def __init__(self, options: Any, primary: Any, secondary: Any, bounds: Any, costs: Any) -> None:
        self.colors: dict[int, dict[Hashable, Hashable]] = {}
        self.bounds: dict[Hashable, Bounds] = {}
        self.labels: tuple[Hashable, ...]
        if type(options) in _PLAIN:
            self.labels = tuple(range(len(options)))
        elif isinstance(options, Mapping):
            self.labels, options = tuple(options), list(options.values())
        else:
            options = _listed(options, "options")
            self.labels = tuple(range(len(options)))
        self.rows: tuple[Row, ...]
        if _PLAIN.issuperset(map(type, options)):
            self.rows = tuple(map(tuple, options))
        else:
            self._read_rows(options, bounds)
        self._number(primary, secondary)
        if bounds is not None:
            self._read_bounds(bounds)
        if self.colors:
            self._number_colors()
        self.costs: tuple[Any, ...] = () if costs is None else self._read_costs(costs)
        self._positions: dict[Hashable, int] | None = None

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {name: getattr(self, name) for name in self.__slots__} | {"_positions": None}

    def position_of(self, label: Hashable) -> int:
        """The position of the option with this label."""
        if self._positions is None:
            self._positions = dict(zip(self.labels, count()))
        try:
            return self._positions[label]
        except (KeyError, TypeError):
            raise InputError(f"no option has the label {label!r}") from None

    def _read_rows(self, options: Iterable[Any], bounds: Any) -> None:
        rows, unordered = [], []
        for position, option in enumerate(options):
            if isinstance(option, Mapping):
                if colors := {item: color for item, color in option.items() if color is not None}:
                    self.colors[position] = colors
            elif _is_unordered(option):
                unordered.append(position)
            rows.append(tuple(_listed(option, f"option {self.labels[position]!r}")))
        self.rows = tuple(rows)
        if unordered:
            rank = self._ranks(bounds if isinstance(bounds, Mapping) else {})
            for position in unordered:
                rows[position] = tuple(sorted(rows[position], key=rank.__getitem__))
            self.rows = tuple(rows)

    def _ranks(self, bounds: Mapping[Any, Any]) -> dict[Hashable, int]:
        """Order the items by the options that hold them, which no hash seed can change."""
        holders: dict[Hashable, list[int]] = {}
        try:
            for position, row in enumerate(self.rows):
                for item in row:
                    holders.setdefault(item, []).append(position)
        except TypeError:
            raise self._fault({}) from None
        order = sorted(
            holders, key=lambda item: (holders[item], repr(bounds.get(item)), repr(item))
        )
        return dict(zip(order, count()))

    def _names(self, names: Any, what: str) -> dict[Hashable, None]:
        listed = _listed(names, what)
        if _is_unordered(names):
            rank = self._ranks({})
            listed.sort(key=lambda item: (rank.get(item, -1), repr(item)))
        try:
            return dict.fromkeys(listed)
        except TypeError as error:
            raise InputError(f"{what} holds an item that is not hashable ({error})") from None

    def _number(self, primary: Any, secondary: Any) -> None:
        """Set `items` and `matrix`, with every primary item to be covered exactly once."""
        numbers: dict[Hashable, int] = {}
        others: Collection[Hashable] = ()
        declared = primary is not None or type(secondary) is not tuple or secondary != ()
        if declared:
            others = self._names(secondary, "secondary")
            if primary is None:
                number_rows(self.rows, numbers, True)
                needed = dict.fromkeys(item for item in numbers if item not in others)
            else:
                needed = self._names(primary, "primary")
            if both := [item for item in others if item in needed]:
                raise InputError(f"item {both[0]!r} is both primary and secondary")
            numbers = dict(zip(chain(needed, others), count()))
        numbered = number_rows(self.rows, numbers, not declared)
        if numbered is None:
            raise self._fault(numbers if primary is not None else {}, primary is not None)
        self.items: tuple[Hashable, ...] = tuple(numbers)
        (starts, entries), once = numbered, [1] * (len(numbers) - len(others))
        self.matrix: Matrix = Matrix(len(numbers), starts, entries, [], once, once)
        if others or not all(self.rows):
            self._warn_of_idle_options(others)

    def _fault(self, known: Mapping[Hashable, int], closed: bool = False) -> InputError:
        """Find the option that could not be numbered."""
        for label, row in zip(self.labels, self.rows, strict=True):
            seen = set()
            for item in row:
                try:
                    if item in seen:
                        return InputError(f"option {label!r} holds item {item!r} twice")
                    seen.add(item)
                except TypeError:
                    return InputError(f"option {label!r} holds {item!r}, which is not hashable")
                if closed and item not in known:
                    return InputError(f"option {label!r} holds the unknown item {item!r}")
        return InputError("the items do not compare and hash consistently")

    def _warn_of_idle_options(self, secondary: Iterable[Hashable]) -> None:
        idle = map(set(secondary).issuperset, self.rows)
        if names := [repr(label) for label, flag in zip(self.labels, idle, strict=True) if flag]:
            subject = "options {} have" if len(names) > 1 else "option {} has"
            message = subject.format(in_words(names)) + " no primary item and will never be chosen"
            warnings.warn(message, stacklevel=5)

    def _read_bounds(self, bounds: Any) -> None:
        if not isinstance(bounds, Mapping):
            raise InputError(f"bounds must be a mapping from item to bounds, not {bounds!r}")
        matrix, numbers = self.matrix, dict(zip(self.items, count()))
        matrix.low, matrix.high = matrix.low.copy(), matrix.high.copy()
        for item, given in bounds.items():
            if numbers.get(item, len(numbers)) >= len(matrix.low):
                kind = "secondary" if item in numbers else "unknown"
                raise InputError(f"bounds are for primary items, but {item!r} is {kind}")
            low, high = read_bounds(given, f"item {item!r}")
            matrix.low[numbers[item]] = low
            matrix.high[numbers[item]] = MAX_BOUND if high is None else high
            if (low, high) != (1, 1):
                self.bounds[item] = low, high

    def _number_colors(self) -> None:
        matrix = self.matrix
        matrix.colors = [0] * len(matrix.items)
        numbers: dict[tuple[int, Hashable], int] = {}
        for position, colors in self.colors.items():
            label, start = self.labels[position], matrix.starts[position]
            row = zip(matrix.items[start : start + len(self.rows[position])], count(start))
            for number, entry in sorted(row):
                item = self.items[number]
                if item not in colors:
                    continue
                if number < len(matrix.low):
                    raise InputError(f"option {label!r} gives a color to the primary item {item!r}")
                try:
                    color = numbers.setdefault((number, colors[item]), len(numbers) + 1)
                except TypeError:
                    message = f"option {label!r} gives item {item!r} a color that is not hashable"
                    raise InputError(message) from None
                matrix.colors[entry] = color

    def _read_costs(self, costs: Any) -> tuple[Any, ...]:
        if isinstance(costs, Mapping):
            if unknown := list(filterfalse(set(self.labels).__contains__, costs)):
                raise InputError(f"there is a cost for {unknown[0]!r}, which is no option's label")
            values = [costs.get(label, 0) for label in self.labels] if costs else []
        else:
            values = _listed(costs, "costs")
            if len(values) != len(self.labels):
                raise InputError(f"there are {len(values)} costs for {len(self.labels)} options")
        return tuple(map(_read_cost, values, self.labels))


def read_bounds(given: Any, owner: str) -> Bounds:
    """Turn `n` or `(low, high)` into a checked pair."""
    low, high = given if isinstance(given, tuple | list) and len(given) == 2 else (given, given)
    low = whole_number(low, f"the lower bound of {owner}")
    high = None if high is None else whole_number(high, f"the upper bound of {owner}", low)
    if max(low, high or 0) > MAX_BOUND:
        raise InputError(f"the bounds of {owner} must be at most {MAX_BOUND:,}")
    return low, high


def _read_cost(cost: Any, label: Hashable) -> Any:
    if type(cost) in (int, float) and abs(cost) < MAX_COST:
        return cost
    from decimal import Decimal
    from fractions import Fraction
    from numbers import Integral, Rational, Real

    if isinstance(cost, Integral):
        cost = int(cost)
    elif isinstance(cost, Rational) or (isinstance(cost, Decimal) and cost.is_finite()):
        cost = Fraction(cost)
    elif isinstance(cost, Real):
        cost = float(cost)
    if type(cost) not in (int, float, Fraction) or not abs(cost) < MAX_COST:
        raise InputError(f"the cost of option {label!r} must be a number within 1e99, not {cost!r}")
    return cost


def _is_unordered(values: Any) -> bool:
    return isinstance(values, Set) and not isinstance(values, type({}.keys()))


def _listed(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes):
        raise InputError(f"{what} must be a collection such as a list, not the string {values!r}")
    try:
        iterator = iter(values)
    except TypeError:
        raise InputError(f"{what} must be a collection such as a list, not {values!r}") from None
    return list(iterator)


def _number_rows(
    rows: tuple[Row, ...], numbers: dict[Hashable, int], grow: bool
) -> tuple[list[int], list[int]] | None:
    """Return a Matrix's `starts` and `items`, or None at a repeated or unusable item.

    With `grow`, an item that is not in `numbers` is added to it.
    """
    try:
        names = list(chain.from_iterable(rows))
        items = [
            numbers.setdefault(name, len(numbers)) if grow else numbers[name] for name in names
        ]
    except (KeyError, TypeError):
        return None
    if sum(map(len, map(set, rows))) < len(items):
        return None
    return list(accumulate(map(len, rows), initial=0)), items


number_rows = _number_rows if MISSING_CORE else core.number_rows
