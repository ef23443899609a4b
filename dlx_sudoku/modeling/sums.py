"""Bounds on a sum of conditions: `require`, and its special cases `forbid` and `implies`."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import attrs

from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.rule import Image, Rule
from dlx_sudoku.modeling.statement import Statement, are_labels

# A clause with at most this many literals is repeated for each part of an `all_of` in it.
LONGEST_REPEATED = 3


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

    def narrow(self, narrower: Any) -> None:
        if self.high == 1 and self._is_count() and are_labels(self.amounts):
            narrower.add_groups([list(self.amounts)], self.low == 1)

    def encode(self, encoder: Encoder) -> None:
        literals, size, is_count = self.amounts, len(self.amounts), self._is_count()
        low, high = self.low or 0, size if self.high is None else min(self.high, size)
        if is_count and 0 <= low <= high and are_labels(literals):
            # Most rules of most models are of this kind, and are an item just as they stand.
            if low or high < size:
                encoder.add_item(literals, low, None if low < high == size else high)
        elif is_count and low == 1 and high == size:
            _add_clause(encoder, literals)
        elif (facts := self.facts()) and self.holds(set(facts)):
            for fact in facts:
                _add_clause(encoder, [fact])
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


class Clause(Sum):
    """At least one of some literals holds. It differs from such a `Sum` only in its wording."""

    def in_words(self, statement: Statement) -> str:
        match list(self.amounts):
            case [first, second] if first < 0 <= second:
                return f"{statement.in_words([~first])} implies {statement.in_words([second])}"
        return f"forbid {statement.in_words([~literal for literal in self.amounts])}"


def _add_clause(encoder: Encoder, literals: Iterable[int]) -> None:
    """See to it that one of these holds. Gates are written out, so that most need no helpers."""
    clause = encoder.expanded(literals)
    if len(clause) <= LONGEST_REPEATED and len(joint := [*filter(encoder.conjuncts, clause)]) == 1:
        for part in encoder.conjuncts(joint[0]):
            _add_clause(encoder, [part if literal in joint else literal for literal in clause])
    else:
        encoder.bound(encoder.linear(dict.fromkeys(clause, 1)), 1, None)
