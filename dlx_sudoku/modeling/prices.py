"""Costs of conditions, and bounds that may be broken at a price.

A priced sum gets a variable of helpers, which says where the sum lies: within its bounds, or at one
of the totals outside them. So the labels determine the helpers, and no solution appears twice.
Where the totals on one side are many, a helper stands for a run of them, and further helpers are
the binary digits of the place within that run.
"""

import math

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
        # Each side is its totals going outward, and what one step outward costs.
        sides = [
            (range(min(low - 1, last), -1, -1), self.under * unit),
            (range(max(high + 1, 0), last + 1), self.over * unit),
        ]
        digit_counts = [(max(len(totals) - 1, 0) // MOST_RUNS).bit_length() for totals, _ in sides]
        starts = [
            totals[:: 2**count] for (totals, _), count in zip(sides, digit_counts, strict=True)
        ]
        spans = [(total, total) for totals in starts for total in totals]
        if not spans:
            return
        if max(low, 0) <= min(high, last):
            spans.append((max(low, 0), min(high, last)))
        helpers = dict(zip(encoder.new_variable(len(spans)), spans, strict=True))
        for helper, (total, _) in helpers.items():
            encoder.add_cost([helper], self.price(least + unit * total))

        digits: list[Group] = []
        for (totals, cost), count in zip(sides, digit_counts, strict=True):
            elsewhere = [helper for helper, (total, _) in helpers.items() if total not in totals]
            for place in range(count):
                one, _ = encoder.new_variable(2)
                encoder.add_item([one, *elsewhere], 0, 1)
                encoder.add_cost([one], cost * 2**place)
                digits.append({one: -totals.step * unit * 2**place})

        def less(end: int) -> Linear:
            """The sum, less the total at one end of the chosen helper's span."""
            totals = {helper: -unit * span[end] for helper, span in helpers.items()}
            return Linear(linear.constant - least, [*linear.groups, totals, *digits])

        if all(first == final for first, final in spans):
            encoder.bound(less(0), 0, 0)
        else:
            encoder.bound(less(0), 0, None)
            encoder.bound(less(1), None, 0)
