"""Checks of the arguments that describe a problem: its collections, bounds, costs and weights."""

import warnings
from collections.abc import Hashable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from dlx_sudoku.errors import InputError, whole_number

Bounds = tuple[int, int | None]
GivenBounds = int | tuple[int | None, int | None]

MAX_BOUND = 10**9  # The core holds bounds and weights in 32 bits.
MAX_COST = 1e99
MAX_DECIMAL_PLACES = 2000


def is_unordered(values: Any) -> bool:
    """Whether a collection is a set, whose order can change from run to run."""
    return isinstance(values, Set) and not isinstance(values, type({}.keys()))


def is_boolean(value: Any) -> bool:
    """Whether a value is True or False, in Python's type or in NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def listed(values: Any, what: str) -> list[Any]:
    """The members of a collection. A string is refused, since its letters are seldom meant."""
    if isinstance(values, str | bytes):
        raise InputError(f"{what} must be a collection such as a list, not the string {values!r}")
    try:
        iterator = iter(values)
    except TypeError:
        raise InputError(f"{what} must be a collection such as a list, not {values!r}") from None
    return list(iterator)


def as_mapping(given: Any, what: str, meaning: str) -> Mapping[Any, Any]:
    """A mapping, or the one that a pandas Series stands for."""
    if isinstance(given, Mapping):
        return given
    if not hasattr(given, "items"):
        raise InputError(f"{what} must be a mapping from {meaning}, not {given!r}")
    mapping: dict[Any, Any] = {}
    for key, value in given.items():
        if key in mapping:
            raise InputError(f"{key!r} is in {what} twice")
        mapping[key] = value
    return mapping


def read_bounds(given: Any, owner: str) -> Bounds:
    """Turn `n` or `(low, high)` into a checked pair. In a pair, None is no bound on that side."""
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    low, high = given if is_pair else (given, given)
    low = whole_number(0 if is_pair and low is None else low, f"the lower bound of {owner}")
    high = None if high is None else whole_number(high, f"the upper bound of {owner}", low)
    if max(low, high or 0) > MAX_BOUND:
        raise InputError(f"the bounds of {owner} must be at most {MAX_BOUND:,}")
    return low, high


def read_weight(given: Any, label: Hashable, item: Hashable) -> int:
    """Check how often an option covers an item."""
    name = f"the weight of item {item!r} in option {label!r}"
    if is_boolean(given):
        raise InputError(f"{name} must be a whole number, not {given!r}")
    if (weight := whole_number(given, name, 1)) > MAX_BOUND:
        raise InputError(f"{name} must be at most {MAX_BOUND:,}")
    return weight


def read_costs(costs: Any, labels: tuple[Hashable, ...], options: Any) -> tuple[Any, ...]:
    """The cost of each option, or nothing if `costs` is an empty mapping."""
    if is_unordered(costs):
        raise InputError("costs must be a mapping or a sequence; a set has no order")
    if isinstance(costs, Mapping) or _is_labeled(costs, labels, options):
        costs, known = as_mapping(costs, "costs", "label to cost"), set(labels)
        if unknown := [label for label in costs if label not in known]:
            raise InputError(f"there is a cost for {unknown[0]!r}, which is no option's label")
        values = [costs.get(label, 0) for label in labels] if costs else []
    else:
        values = listed(costs, "costs")
        if len(values) != len(labels):
            raise InputError(f"there are {len(values)} costs for {len(labels)} options")
    return tuple(map(_read_cost, values, labels))


def _is_labeled(costs: Any, labels: tuple[Hashable, ...], options: Any) -> bool:
    """Whether `costs` is a pandas Series whose index names the options, and not a table's rows."""
    if not hasattr(costs, "keys"):
        return False
    keys, known = list(costs.keys()), set(labels)
    if isinstance(options, Mapping):
        return keys != list(range(len(labels))) or not known.isdisjoint(keys)
    same_table = hasattr(options, "keys") and list(options.keys()) == keys
    if same_table or not known.issuperset(keys):
        return False
    if len(keys) == len(labels) and keys != list(labels):
        warnings.warn(
            "the index of costs is taken as the options' positions; to take the costs in the "
            "order in which they stand, pass list(costs)",
            stacklevel=5,
        )
    return True


def _read_cost(cost: Any, label: Hashable) -> Any:
    if type(cost) in (int, float) and abs(cost) < MAX_COST:
        return cost
    fault = f"the cost of option {label!r} must be a number within 1e99"
    if isinstance(cost, Decimal) and cost.is_finite():
        # A Fraction spells out the exponent, which would take minutes for an extreme one.
        if cost and not -MAX_DECIMAL_PLACES <= cost.adjusted() < 100:
            raise InputError(f"{fault}, and not below 1e-{MAX_DECIMAL_PLACES}, but is {cost:.3e}")
        cost = Fraction(cost or 0)
    elif isinstance(cost, Integral):
        cost = int(cost)
    elif isinstance(cost, Real):
        cost = Fraction(cost) if isinstance(cost, Rational) else float(cost)
    else:
        raise InputError(f"{fault}, not {cost!r}")
    if not abs(cost) < MAX_COST:
        raise InputError(fault + (f", not {cost}" if isinstance(cost, float) else ""))
    return cost
