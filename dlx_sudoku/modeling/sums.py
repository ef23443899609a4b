"""Bounds on how many conditions hold, or on the sum of their amounts: `require`."""

from collections import Counter
from collections.abc import Hashable, Iterable

import attrs

from dlx_sudoku.modeling.clauses import add_clause
from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.rule import Image, Rule
from dlx_sudoku.modeling.statement import Statement


@attrs.define(eq=False)
class Sum(Rule):
    """The amounts of the literals that hold add up to between two bounds, where None is none."""

    amounts: dict[int, int]
    low: int | None
    high: int | None

    def holds(self, truth: set[int]) -> bool:
        total = sum(amount for literal, amount in self.amounts.items() if literal in truth)
        return (self.low is None or self.low <= total) and (self.high is None or total <= self.high)

    def facts(self) -> Iterable[int]:
        if self.high == 0 and self._is_count():
            return [~literal for literal in self.amounts]
        return self.amounts if self.low == len(self.amounts) and self._is_count() else ()

    def encode(self, encoder: Encoder) -> None:
        literals, low, high, size = self.amounts, self.low or 0, self.high, len(self.amounts)
        high, is_count = None if high is None or high >= size else high, self._is_count()
        if (
            is_count
            and 0 <= low <= (size if high is None else high)
            and encoder.are_labels(literals)
        ):
            # Most rules of most models are of this kind, and are an item just as they stand.
            if low or high is not None:
                encoder.add_item(literals, low, size if low == size else high)
        elif is_count and low == 1 and high is None:
            add_clause(encoder, literals)
        elif (facts := self.facts()) and self.holds(set(facts)):
            for fact in facts:
                add_clause(encoder, [fact])
        else:
            encoder.bound(encoder.linear(literals), self.low, self.high)

    def key(self, image: Image) -> Hashable:
        amounts = Counter((image(literal), amount) for literal, amount in self.amounts.items())
        return frozenset(amounts.items()), self.low, self.high

    def in_words(self, statement: Statement) -> str:
        low, high, what = self.low, self.high, statement.in_words(list(self.amounts))
        if low is None or high is None:
            extent = f"at most {high}" if low is None else f"at least {low}"
        else:
            extent = f"exactly {low}" if low == high else f"from {low} to {high}"
        return f"{extent} of {what}" if self._is_count() else f"a sum of {extent} over {what}"

    def _is_count(self) -> bool:
        return {1}.issuperset(self.amounts.values())
