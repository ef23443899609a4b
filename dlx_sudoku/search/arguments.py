"""Checks of the arguments that describe a problem: its collections, bounds, costs and weights."""

from collections.abc import Hashable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from itertools import filterfalse, repeat
from numbers import Integral, Rational, Real
from typing import Any

from dlx_sudoku.errors import InputError, whole_number

Bounds = tuple[int, int | None]

MAX_BOUND = 10**9  # The core holds bounds and weights in 32 bits.
MAX_COST = 1e99
MAX_DECIMAL_PLACES = 2000


def is_unordered(values: Any) -> bool:
    """Whether a collection is a set, whose order can change from run to run."""
    return isinstance(values, Set) and not isinstance(values, type({}.keys()))


def is_boolean(value: Any) -> bool:
    """Whether a value is True or False, in Python's type or in NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def hashable(value: Any, what: str) -> Any:
    """Return the value, or raise an error that calls it `what` if it is not hashable."""
    try:
        hash(value)
    except TypeError:
        raise InputError(f"{what} must be hashable, as a tuple is, and not {value!r:.60}") from None
    return value


def listed(values: Any, what: str) -> list[Any]:
    """The members of a collection. A string is refused, since its letters are seldom meant."""
    if isinstance(values, (str, bytes)):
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


def read_bounds(given: Any, kind: str, *name: Hashable) -> Bounds:
    """Turn `n` or `(low, high)` into a checked pair. In a pair, None is no bound on that side."""
    is_pair = isinstance(given, (tuple, list)) and len(given) == 2
    low, high = given if is_pair else (given, given)
    top = low if high is None else high
    if type(low) is type(top) is int and 0 <= low <= top <= MAX_BOUND:
        return low, high  # Spelling out the name would take most of the time.
    owner = " ".join([kind, *map(repr, name)])
    low = whole_number(0 if is_pair and low is None else low, f"the lower bound of {owner}")
    high = None if high is None else whole_number(high, f"the upper bound of {owner}", low)
    if max(low, high or 0) > MAX_BOUND:
        raise InputError(f"the bounds of {owner} must be at most {MAX_BOUND:,}")
    return low, high


def read_weight(given: Any, label: Hashable, item: Hashable) -> int:
    """Check how often an option covers an item."""
    if type(given) is int and 1 <= given <= MAX_BOUND:
        return given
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
    if _is_series(costs):
        costs = _read_series(costs, labels, options)
    if isinstance(costs, Mapping):
        for unknown in filterfalse(set(labels).__contains__, costs):
            raise InputError(f"there is a cost for {unknown!r}, which is no option's label")
        values = [costs.get(label, 0) for label in labels] if costs else []
    else:
        values = listed(costs, "costs")
        if len(values) != len(labels):
            raise InputError(f"there are {len(values)} costs for {len(labels)} options")
    return tuple(map(read_cost, values, repeat("the cost of option"), labels))


def refuse_shuffled_index(given: Any, what: str, option_count: int) -> None:
    """Refuse a pandas Series that could mean two things, as the options have no labels."""
    keys = list(given.keys()) if _is_series(given) else []
    if keys and keys != list(range(option_count)) and set(keys) == set(range(option_count)):
        raise InputError(
            f"the index of {what} holds the options' positions in another order, as after sorting; "
            f"pass {what}.to_dict() to go by the index, or {what}.reset_index(drop=True) to go by "
            "the order of the rows"
        )


def _is_series(given: Any) -> bool:
    return hasattr(given, "keys") and not isinstance(given, Mapping)


def _read_series(costs: Any, labels: tuple[Hashable, ...], options: Any) -> Any:
    """A pandas Series as a mapping if its index names the options, and else as a list."""
    keys = list(costs.keys())
    if isinstance(options, Mapping):
        is_labeled = keys != list(range(len(labels))) or not set(labels).isdisjoint(keys)
    elif not _is_series(options):
        refuse_shuffled_index(costs, "costs", len(labels))
        is_labeled = set(labels).issuperset(keys)
    elif is_labeled := keys != (index := list(options.keys())):
        by_key = as_mapping(costs, "costs", "label to cost")
        if len(by_key) == len(index) and by_key.keys() == set(index):
            return [by_key[key] for key in index]
        raise InputError(
            "options and costs have different indexes; pass list(costs) to go by the order of the "
            "rows, or costs.to_dict() if its index holds the options' positions"
        )
    return as_mapping(costs, "costs", "label to cost") if is_labeled else list(costs)


def read_cost(cost: Any, what: str, *owner: Hashable) -> Any:
    """Check a cost, and make it an int, a float or a Fraction. An error names any `owner`."""
    if type(cost) in (int, float) and abs(cost) < MAX_COST:
        return cost
    fault = " ".join([what, *map(repr, owner), "must be a number within 1e99"])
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
