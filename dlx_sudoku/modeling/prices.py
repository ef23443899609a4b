"""Costs of conditions, and bounds that may be broken at a price.

A priced sum gets a variable of helpers, which says where the sum lies: within its bounds, or at one
of the totals outside them. So the labels determine the helpers, and no solution appears twice.
Where the totals on one side are many, a helper stands for the highest of a run of them, and further
helpers are the binary digits of how far the sum is below that.
"""

import math

import attrs

from dlx_sudoku.modeling.encoder import Encoder, Group, Linear
from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.sums import Sum
from dlx_sudoku.search.costs import Cost

MOST_RUNS = 32  # on each side of a priced sum


@attrs.define(eq=False)
class Costs(Rule):
    """Each of these literals costs this much if it holds."""

    costs: list[tuple[int, Cost]]
    is_hard = False

    def encode(self, encoder: Encoder) -> None:
        for literal, cost in self.costs:
            members = encoder.members(max(literal, ~literal))
            encoder.add_cost(members if literal >= 0 else encoder.complement(members), cost)


@attrs.define(eq=False)
class PricedSum(Sum):
    """A sum costs `under` for each unit below `low`, and `over` for each above `high`."""

    under: Cost
    over: Cost
    is_hard = False

    def price(self, total: int) -> Cost:
        """What the rule costs if the sum is this."""
        if self.low is not None and total < self.low:
            return self.under * (self.low - total)
        return self.over * (total - self.high) if self.high is not None and total > self.high else 0

    def encode(self, encoder: Encoder) -> None:
        linear = encoder.linear(self.amounts)
        if len(linear.groups) > 1:
            self._encode_with_helpers(encoder, linear)
            return
        group = linear.groups[0] if linear.groups else {}
        for option, amount in group.items():  # Each option tells the whole sum, and so its price.
            encoder.add_cost([option], self.price(linear.constant + amount))
        if rest := self.price(linear.constant):
            encoder.add_cost(encoder.complement(tuple(group)), rest)

    def _encode_with_helpers(self, encoder: Encoder, linear: Linear) -> None:
        outcomes = list(map(encoder.outcomes, linear.groups))
        least, most = (linear.constant + sum(map(end, outcomes)) for end in (min, max))
        unit = math.gcd(*(amount - amounts[0] for amounts in outcomes for amount in amounts)) or 1
        # From here on, a total is counted in units from `least`, and so lies between 0 and `last`.
        last = (most - least) // unit
        low = 0 if self.low is None or not self.under else -((least - self.low) // unit)
        high = last if self.high is None or not self.over else (self.high - least) // unit
        low, high = min(max(low, 0), last + 1), min(max(high, -1), last)
        if (low, high) == (0, last):
            return

        # Each helper has a least and a greatest total. A run may reach past the possible totals,
        # but never into the bounds.
        spans = {next(encoder.names): (low, high)} if low <= high else {}
        under, over = (2 ** (max(n - 1, 0) // MOST_RUNS).bit_length() for n in (low, last - high))
        sides = [range(low - 1, -1, -under), range(high + over, last + over, over)]
        runs = [dict(zip(encoder.names, tops, strict=False)) for tops in sides]
        spans |= {helper: (top, top) for side in runs for helper, top in side.items()}
        encoder.add_variable(tuple(spans))
        digits: list[Group] = []
        for side, length, price in zip(runs, (under, over), (self.under, -self.over), strict=True):
            for helper, top in side.items():
                encoder.add_cost([helper], self.price(least + unit * top))
            while length := length // 2:  # With the highest first, a search settles each at once.
                encoder.options[digit := next(encoder.names)] = []
                encoder.add_item([digit, *(helper for helper in spans if helper not in side)], 0, 1)
                encoder.add_cost([digit], price * unit * length)
                digits.append({digit: unit * length})

        # The sum and the digits together must lie within the span of the chosen helper.
        for end, bounds in enumerate([(0, 0)] if low >= high else [(0, None), (None, 0)]):
            totals = {helper: -unit * span[end] for helper, span in spans.items()}
            groups = [*linear.groups, totals, *digits]
            encoder.bound(Linear(linear.constant - least, groups), *bounds)
