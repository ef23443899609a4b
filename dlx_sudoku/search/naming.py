"""A problem in the user's own names: checked, and numbered into a Matrix."""

import gc
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import accumulate, chain, count, filterfalse
from typing import Any

from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.runtime.engine import core, default_target
from dlx_sudoku.search.arguments import (
    MAX_BOUND,
    Bounds,
    as_mapping,
    is_boolean,
    is_unordered,
    listed,
    read_bounds,
    read_costs,
    read_weight,
    refuse_shuffled_index,
)
from dlx_sudoku.search.helpers import Helper
from dlx_sudoku.search.matrix import Matrix

Row = tuple[Any, ...]

_PLAIN = frozenset({list, tuple})  # Options of these types need no further checks.


class CollectorPaused:
    """Pauses the garbage collector, whose passes over new rows would add a third to their time."""

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._was_enabled:
            gc.enable()


class Naming:
    """The names that a Matrix stands for. It is built from the arguments of `Problem`.

    Attributes:
        labels: The label of each option.
        rows: The items of each option.
        colors: By the position of an option, the color of each item that has one.
        weights: By the position of an option, the weight of each item that it covers repeatedly.
        items: The primary items, then the secondary ones.
        bounds: The bounds of each item that is not to be covered exactly once.
        costs: The cost of each option, or nothing if no costs were given.
        helpers: The positions of the options whose labels are a `Helper`.
        is_positional: Whether the options came without labels, and so are labeled by position.
    """

    costs: tuple[Any, ...] = ()
    helpers: frozenset[int] = frozenset()
    is_positional = True
    _positions: dict[Hashable, int] | None = None

    def __init__(
        self, options: Any, primary: Any, secondary: Any, bounds: Any, costs: Any, weights: Any
    ) -> None:
        self.colors: dict[int, dict[Hashable, Hashable]] = {}
        self.weights: dict[int, dict[Hashable, int]] = {}
        self.bounds: dict[Hashable, Bounds] = {}
        if type(options) not in _PLAIN and isinstance(options, Mapping):
            self.set_labels(tuple(options))
            rows = list(options.values())
        else:
            rows = options if type(options) in _PLAIN else listed(options, "options")
            self.labels: tuple[Any, ...] = tuple(range(len(rows)))
        bounds = {} if bounds is None else as_mapping(bounds, "bounds", "item to bounds")
        with CollectorPaused():
            if _PLAIN.issuperset(map(type, rows)):
                self.rows: tuple[Row, ...] = tuple(map(tuple, rows))
            else:
                self._read_rows(rows, bounds)
            numbers = self._number(primary, secondary)
            if bounds:
                self._read_bounds(bounds, numbers)
            if self.colors:
                self._number_colors()
            if weights is not None:
                self._read_weights(weights, numbers)
        if costs is not None:
            self.costs = read_costs(costs, self.labels, options)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """Take the state of a Naming in a pickle of version 0.1, which had no weights."""
        vars(self).update(state[1], weights={})

    def set_labels(self, labels: tuple[Any, ...]) -> None:
        """Give the options these labels, in place of their positions."""
        self.labels, self.is_positional, self._positions = labels, False, None
        if Helper in map(type, labels):
            self.helpers = frozenset(k for k, label in enumerate(labels) if type(label) is Helper)

    def arguments(self) -> dict[str, Any]:
        """The arguments that make an equal naming, as built-in values."""
        primary_count = len(self.matrix.low)
        return {
            "options": dict(zip(self.labels, map(self.colored, count(), self.rows), strict=True)),
            "primary": self.items[:primary_count],
            "secondary": self.items[primary_count:],
            "bounds": self.bounds,
            "costs": self.costs or None,
            "weights": {self.labels[k]: weights for k, weights in self.weights.items()},
        }

    def colored(self, position: int, row: Row) -> Row | dict[Hashable, Hashable]:
        """The items of an option, as a mapping to their colors if it has any."""
        return dict.fromkeys(row) | self.colors[position] if position in self.colors else row

    def total_weight(self, item: Hashable, positions: list[int]) -> int:
        """How often these options, which all hold an item, cover it together."""
        heavy = filter(None, map(self.weights.get, positions))
        return len(positions) + sum(weights.get(item, 1) - 1 for weights in heavy)

    def position_of(self, label: Hashable) -> int:
        """The position of the option with this label."""
        if self._positions is None:
            self._positions = dict(zip(self.labels, count()))
        try:
            position = self._positions[label]
        except (KeyError, TypeError):
            raise InputError(f"no option has the label {label!r}") from None
        if is_boolean(label) and not is_boolean(self.labels[position]):  # In Python, True == 1.
            raise InputError(f"no option has the label {label!r}; give labels, and not a mask")
        return position

    def by_position(self, given: Any, what: str, meaning: str) -> Iterator[tuple[int, Any]]:
        """The values of a mapping from labels, each with its option's position."""
        if self.is_positional:
            refuse_shuffled_index(given, what, len(self.labels))
        mapping = as_mapping(given, what, f"label to {meaning}")
        return zip(map(self.position_of, mapping), mapping.values(), strict=True)

    def warn_of_slips(self, primary_is_implied: bool) -> None:
        """Warn of options and secondary items that can have no effect."""
        primary_count = len(self.matrix.low)
        idle = map(set(self.items[primary_count:]).issuperset, self.rows)
        if names := [repr(label) for label, flag in zip(self.labels, idle, strict=True) if flag]:
            subject = "options {} have" if len(names) > 1 else "option {} has"
            message = subject.format(in_words(names)) + " no primary item and will never be chosen"
            warnings.warn(message, stacklevel=3)
        # Where the primary items are listed too, a misspelled item is an error anyway.
        if primary_is_implied:
            unused = set(range(primary_count, len(self.items))).difference(self.matrix.items)
            if names := [repr(self.items[number]) for number in sorted(unused)]:
                subject = "items {} are" if len(names) > 1 else "item {} is"
                message = f"the secondary {subject.format(in_words(names))} in no option"
                warnings.warn(
                    f"{message}; every item that is spelled otherwise is primary", stacklevel=3
                )

    def _read_rows(self, options: Iterable[Any], bounds: Mapping[Any, Any]) -> None:
        rows, unordered = [], []
        for position, option in enumerate(options):
            if type(option) is dict or isinstance(option, Mapping):
                if colors := {item: color for item, color in option.items() if color is not None}:
                    self.colors[position] = colors
            elif type(option) is set or is_unordered(option):
                unordered.append(position)
            elif type(option) not in _PLAIN:
                option = listed(option, f"option {self.labels[position]!r}")
            rows.append(tuple(option))
        self.rows = tuple(rows)
        if unordered:
            rank = self._ranks(bounds)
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
            self._number_rows({}, grow=True)  # This raises an error that names the option.
        keys = {item: (some, repr(bounds.get(item)), repr(item)) for item, some in holders.items()}
        return dict(zip(sorted(keys, key=keys.__getitem__), count()))

    def _names(self, names: Any, what: str) -> dict[Hashable, None]:
        items = listed(names, what)
        if is_unordered(names):
            rank = self._ranks({})
            items.sort(key=lambda item: (rank.get(item, -1), repr(item)))
        try:
            return dict.fromkeys(items)
        except TypeError as error:
            raise InputError(f"{what} holds an item that is not hashable ({error})") from None

    def _number(self, primary: Any, secondary: Any) -> dict[Hashable, int]:
        """Set `items` and a `matrix` with no bounds yet. Return the number of each item."""
        is_default = type(secondary) is tuple and not secondary
        others = {} if is_default else self._names(secondary, "secondary")
        numbers: dict[Hashable, int] = {}
        if primary is not None:
            needed = self._names(primary, "primary")
            for item in filter(needed.__contains__, others):
                raise InputError(f"item {item!r} is both primary and secondary")
            numbers = dict(zip(chain(needed, others), count()))
        elif others:
            self._number_rows(numbers, grow=True)
            numbers = dict(zip(chain(filterfalse(others.__contains__, numbers), others), count()))
        starts, entries = self._number_rows(numbers, primary is None)
        self.items: tuple[Hashable, ...] = tuple(numbers)
        once = [1] * (len(numbers) - len(others))
        self.matrix: Matrix = Matrix(len(numbers), starts, entries, [], once, once)
        return numbers

    def _number_rows(self, numbers: dict[Hashable, int], grow: bool) -> tuple[list[int], list[int]]:
        """Return a Matrix's `starts` and `items`. With `grow`, new items are added to `numbers`."""
        if default_target() and (numbered := core.number_rows(self.rows, numbers, grow)):
            return numbered
        entries: list[int] = []  # There is no core, or it stopped at a fault, which this names.
        for label, row in zip(self.labels, self.rows, strict=True):
            own = {}
            for item in row:
                try:
                    number = numbers.setdefault(item, len(numbers)) if grow else numbers[item]
                except KeyError:
                    raise _fault(label, f"holds the unknown item {item!r}") from None
                except TypeError:
                    raise _fault(label, f"holds {item!r}, which is not hashable") from None
                if number in own:
                    raise _fault(label, f"holds item {item!r} twice")
                own[number] = item
            entries += own
        return list(accumulate(map(len, self.rows), initial=0)), entries

    def _read_bounds(self, bounds: Mapping[Any, Any], numbers: dict[Hashable, int]) -> None:
        matrix = self.matrix
        matrix.high = matrix.high.copy()  # So far it is the same list as `low`.
        for item, given in bounds.items():
            if (number := numbers.get(item)) is None:
                raise InputError(
                    f"item {item!r} has bounds, but no option covers it; if it is not misspelled, "
                    "list it in primary= to keep it"
                )
            if number >= len(matrix.low):
                raise InputError(f"bounds are for primary items, but {item!r} is secondary")
            low, high = pair = read_bounds(given, "item", item)
            matrix.low[number], matrix.high[number] = low, MAX_BOUND if high is None else high
            if pair != (1, 1):
                self.bounds[item] = pair

    def _number_colors(self) -> None:
        matrix, known = self.matrix, dict[Hashable, int]()
        matrix.colors = [0] * len(matrix.items)
        for position, colors in self.colors.items():
            entries = range(matrix.starts[position], matrix.starts[position + 1])
            # Checkpoints rely on the colors being numbered in the order of their items.
            for entry in sorted(entries, key=matrix.items.__getitem__):
                if (color := colors.get(item := self.items[number := matrix.items[entry]])) is None:
                    continue
                try:
                    matrix.colors[entry] = known.setdefault((number, color), len(known) + 1)
                except TypeError:
                    fault = f"gives item {item!r} a color that is not hashable"
                    raise _fault(self.labels[position], fault) from None
                if number < len(matrix.low):
                    fault = f"gives a color to the primary item {item!r}"
                    raise _fault(self.labels[position], fault)

    def _read_weights(self, weights: Any, numbers: dict[Hashable, int]) -> None:
        matrix, entries = self.matrix, [1] * len(self.matrix.items)
        for position, given in self.by_position(weights, "weights", "weights"):
            label = self.labels[position]
            entry_of = dict(zip(self.rows[position], count(matrix.starts[position])))
            if type(given) is not dict:
                given = as_mapping(given, f"the weights of option {label!r}", "item to weight")
            for item, weight in given.items():
                if item not in entry_of or numbers[item] >= len(matrix.low):
                    why = "is secondary" if item in entry_of else "it does not hold"
                    raise _fault(label, f"has a weight on {item!r}, which {why}")
                entries[entry_of[item]] = weight = read_weight(weight, label, item)
                if weight > 1:
                    self.weights.setdefault(position, {})[item] = weight
        if self.weights:
            matrix.weights = entries
        if sum(matrix.weights) > MAX_BOUND:  # In a Matrix, that bound stands for "no limit".
            totals = [0] * len(numbers)
            for number, weight in zip(matrix.items, entries, strict=True):
                totals[number] += weight
            for item, (_, high) in self.bounds.items():
                if high is None and totals[numbers[item]] > MAX_BOUND:
                    limit = f"its weights must add up to at most {MAX_BOUND:,}"
                    raise InputError(f"item {item!r} has no upper bound, so {limit}")


def _fault(label: Hashable, what: str) -> InputError:
    return InputError(f"option {label!r} {what}")
