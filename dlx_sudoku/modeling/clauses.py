"""At least one of some literals holds. That is what `forbid` and `implies` say."""

from collections.abc import Hashable, Iterable

import attrs

from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.rule import Image, Rule
from dlx_sudoku.modeling.statement import Statement

MOST_DISTRIBUTED = 2  # A clause is repeated for each part of an `all_of` if its rest is this short.


@attrs.define(eq=False)
class Clause(Rule):
    """A clause is one item. The gates in it are written out, so that most need no helpers."""

    literals: tuple[int, ...]

    def holds(self, truth: set[int]) -> bool:
        return not truth.isdisjoint(self.literals)

    def facts(self) -> Iterable[int]:
        return self.literals if len(self.literals) == 1 else ()

    def encode(self, encoder: Encoder) -> None:
        add_clause(encoder, self.literals)

    def key(self, image: Image) -> Hashable:
        return frozenset(map(image, self.literals))

    def in_words(self, statement: Statement) -> str:
        match self.literals:
            case (first, second) if first < 0 <= second:
                return f"{statement.in_words([~first])} implies {statement.in_words([second])}"
        return f"forbid {statement.in_words([~literal for literal in self.literals])}"


def add_clause(encoder: Encoder, literals: Iterable[int]) -> None:
    """See to it that one of these literals holds."""
    clause = encoder.expanded(literals)
    if len(clause) <= MOST_DISTRIBUTED + 1 and any(map(encoder.conjuncts, clause)):
        joint, *more = filter(encoder.conjuncts, clause)
        if not more:
            for part in encoder.conjuncts(joint):
                add_clause(encoder, [part if literal == joint else literal for literal in clause])
            return
    encoder.bound(encoder.linear(dict.fromkeys(clause, 1)), 1, None)
