"""Costs of conditions, and bounds that may be broken at a price.

A priced sum gets a variable of helpers, which says where the sum lies: within its bounds, or at one
of the totals outside them. So the labels determine the helpers, and no solution appears twice.
Where the totals on one side are many, a helper stands for the highest of a run of them, and further
helpers are the binary digits of how far the sum is below that.
"""

import math
from collections.abc import Hashable

import attrs

from dlx_sudoku.modeling.encoder import Encoder, Group, Linear
from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.statement import Statement
from dlx_sudoku.search.costs import Cost

MOST_RUNS = 32  # on each side of a priced sum


@attrs.define(eq=False)
class Costs(Rule):
    """Each of these literals costs this much if it holds."""

    costs: tuple[tuple[int, Cost], ...]
    is_hard = False

    def encode(self, encoder: Encoder) -> None:
        for literal, cost in self.costs:
            members = encoder.members(max(literal, ~literal))
            encoder.add_cost(members if literal >= 0 else encoder.complement(members), cost)


@attrs.define(eq=False)
class PricedSum(Rule):
    """A sum costs `under` for each unit below `low`, and `over` for each above `high`."""

    amounts: dict[int, int]
    low: int | None
    high: int | None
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
        if len(linear.groups) <= 1:  # Each option then tells the whole sum, and can bear its price.
            group = linear.groups[0] if linear.groups else {}
            for option, amount in group.items():
                encoder.add_cost([option], self.price(linear.constant + amount))
            if rest := self.price(linear.constant):
                encoder.add_cost(encoder.complement(tuple(group)), rest)
        else:
            self._encode_with_helpers(encoder, linear)

    def in_words(self, statement: Statement) -> str:
        return f"a priced sum over {statement.in_words(list(self.amounts))}"

    def _encode_with_helpers(self, encoder: Encoder, linear: Linear) -> None:
        outcomes = list(map(encoder.outcomes, linear.groups))
        least, most = (linear.constant + sum(map(end, outcomes)) for end in (min, max))
        unit = math.gcd(*(amount - amounts[0] for amounts in outcomes for amount in amounts)) or 1
        last = (most - least) // unit  # Totals are numbered from 0, for `least`, up to this.
        low = 0 if self.low is None or not self.under else -((least - self.low) // unit)
        high = last if self.high is None or not self.over else (self.high - least) // unit
        under, over = range(min(low, last + 1)), range(max(high + 1, 0), last + 1)
        if not under and not over:
            return
        spans: dict[
            Hashable, tuple[int, int]
        ] = {}  # the least and the greatest total of each helper
        if max(low, 0) <= min(high, last):
            spans[next(encoder.names)] = max(low, 0), min(high, last)
        sides = []
        for totals, step_down in [(under, self.under * unit), (over, -self.over * unit)]:
            places = (max(len(totals) - 1, 0) // MOST_RUNS).bit_length()
            # A run may reach past the possible totals, but never into the bounds.
            beyond = range(totals.start - 1, last + 2**places, 2**places)[1:] if totals else totals
            tops = totals[:: -(2**places)] if totals is under else beyond
            own = dict(zip(encoder.names, ((top, top) for top in tops), strict=False))
            for helper, (top, _) in own.items():
                encoder.add_cost([helper], self.price(least + unit * top))
            spans |= own
            sides.append((own, places, step_down))
        encoder.add_variable(tuple(spans))

        digits: list[Group] = []
        for own, places, step_down in sides:
            for place in reversed(range(places)):  # The search then settles each digit at once.
                encoder.options[digit := next(encoder.names)] = []
                encoder.add_item([digit, *(helper for helper in spans if helper not in own)], 0, 1)
                encoder.add_cost([digit], step_down * 2**place)
                digits.append({digit: unit * 2**place})

        def less(end: int) -> Linear:
            """The sum, less the total at one end of the chosen helper's span."""
            totals = {helper: -unit * span[end] for helper, span in spans.items()}
            return Linear(linear.constant - least, [*linear.groups, totals, *digits])

        if all(first == final for first, final in spans.values()):
            encoder.bound(less(0), 0, 0)
        else:
            encoder.bound(less(0), 0, None)
            encoder.bound(less(1), None, 0)
