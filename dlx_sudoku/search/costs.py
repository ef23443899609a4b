"""Costs: their exact totals, and small integers that rank the solutions as those totals do."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

Cost = int | float | Fraction

MOST_TIERS = 8  # `_narrowed` separates at most this many scales of cost, one in each recursion.


def total_cost(costs: Iterable[Cost]) -> Cost:
    """The sum: exact for exact numbers, and correctly rounded with floats."""
    terms = list(costs)
    floats = sum(isinstance(term, float) for term in terms)
    if floats == 0:
        return sum(terms)
    return math.fsum(terms) if floats == len(terms) else float(sum(Fraction(t) for t in terms))


def in_small_units(
    costs: Sequence[Cost], most_terms: int
) -> tuple[list[int], Callable[[int], Fraction]]:
    """An integer for each cost, such that sums of up to `most_terms` of either compare alike.

    Two totals then differ by 1 or more, which lets a bound be rounded up. And the bounds, which
    are floats, can tell apart costs such as 10**20 + 1 and 10**20 + 2. The second result turns a
    lower bound on a sum of the integers into one on the sum of their costs.
    """
    ratios = {cost: cost.as_integer_ratio() for cost in set(costs)}
    denominator = math.lcm(*{below for _, below in ratios.values()})
    whole = {cost: above * (denominator // below) for cost, (above, below) in ratios.items()}
    small, widened = _narrowed(set(whole.values()), most_terms, MOST_TIERS)
    units = [small[whole[cost]] for cost in costs]
    return units, lambda bound: Fraction(widened(bound), denominator)


def _narrowed(
    values: set[int], most_terms: int, tiers: int
) -> tuple[dict[int, int], Callable[[int], int]]:
    """Map each value to one that is no larger, with the same order of sums, and map bounds back.

    Suppose that each value is a multiple of one step, plus a remainder, and that no sum of
    remainders comes near the step. Then sums compare first by the multiples and then by the
    remainders, so any other step that outweighs the remainders will do.
    """
    step = max(map(abs, values), default=0)
    if step == 0 or tiers == 0:
        return {value: value for value in values}, int

    def remainder(value: int) -> int:
        return (value + step // 2) % step - step // 2

    # This is Euclid's algorithm, except that it overlooks small remainders.
    margin = 4 * max(most_terms, 1)
    while stray := next((r for v in values if margin * (r := abs(remainder(v))) >= step), 0):
        step = stray
    small, widened_remainder = _narrowed(set(map(remainder, values)), most_terms, tiers - 1)
    new_step = margin * max(map(abs, small.values())) + 1

    def widened(bound: int) -> int:
        multiple = (bound + new_step // 2) // new_step
        reach = most_terms * max(map(abs, small))  # No sum of remainders is larger.
        rest = widened_remainder(bound - multiple * new_step)
        return multiple * step + min(max(rest, -reach), step - reach)

    mapping = {v: (v - remainder(v)) // step * new_step + small[remainder(v)] for v in values}
    return mapping, widened
