"""What a model's rules speak of, as numbers: its labels, variables and conditions.

A *node* is the number of a label or of a gate. A label's node is its option's position in the
problem. A *gate* holds if any of its literals holds. A *literal* is a node `k`, or its negation
`~k`. Every condition is a literal: `all_of(a, b)` is the negation of the gate of `~a` and `~b`.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, in_words, nearest
from dlx_sudoku.search.arguments import hashable

FIRST_GATE = 10**9  # The nodes from here on are gates.
NAMED_PARTS = 4  # A description of a rule names at most this many of its parts.

Value = TypeVar("Value")
Variable = dict[Any, int]
"""The node of each value. A variable is one object wherever it is used, so its `id` names it."""


@attrs.define(eq=False)
class Statement:
    """Everything in a model but its rules.

    Attributes:
        base: The problem that the model extends. Its options are the first labels.
        labels: The labels, in order.
        nodes: The node of each label.
        owners: For each label, the variable of which it is a value, or else an empty dict.
        variables: The variables by name.
        gates: The literals of each gate. Any gate among those is an earlier one.
        uses: How many gates and rules refer to each literal that is a `Condition`.
    """

    base: Problem
    labels: list[Any] = attrs.Factory(list)
    nodes: dict[Any, int] = attrs.Factory(dict)
    owners: list[Variable] = attrs.Factory(list)
    variables: dict[Hashable, Variable] = attrs.Factory(dict)
    gates: dict[int, tuple[int, ...]] = attrs.Factory(dict)
    uses: Counter[int] = attrs.Factory(Counter)

    def add_labels(self, labels: Collection[Any], owner: Variable) -> None:
        """Add new labels. After an error, none has been added."""
        try:
            for node, label in enumerate(labels, len(self.labels)):
                if self.nodes.setdefault(label, node) != node:
                    raise InputError(f"there is a label {label!r} already")
        except (TypeError, InputError):
            self.nodes = {known: node for node, known in enumerate(self.labels)}
            hashable(label, "a label")
            raise
        self.labels += labels
        self.owners += [owner] * len(labels)

    def add_gate(self, literals: Iterable[int]) -> int:
        """Return a literal that holds if any of these does."""
        if len(parts := tuple(dict.fromkeys(literals))) == 1:
            return parts[0]
        self.gates[gate := FIRST_GATE + len(self.gates)] = parts
        return gate

    def truth(self, chosen: Collection[int]) -> set[int]:
        """The literals that hold if just these labels are chosen."""
        holding = {node if node in chosen else ~node for node in range(len(self.labels))}
        for gate, literals in self.gates.items():
            holding.add(~gate if holding.isdisjoint(literals) else gate)
        return holding

    def in_words(self, literals: Sequence[int], depth: int = 2) -> str:
        """Some literals as a person reads them. Gates are spelled out down to this depth."""

        def spelled(literal: int) -> str:
            if (parts := self.gates.get(max(literal, ~literal))) is None:
                return "not " * (literal < 0) + repr(self.labels[max(literal, ~literal)])
            kind = "any_of" if literal >= 0 else "none_of"
            if literal < 0 and parts and max(parts) < 0:
                kind, parts = "all_of", tuple(~part for part in parts)
            return f"{kind}({self.in_words(parts, depth - 1) if depth else '...'})"

        named = [*map(spelled, literals[:NAMED_PARTS]), *literals[NAMED_PARTS:]]
        return in_words(named, NAMED_PARTS) or "nothing"

    def names_of(self, variables: Sequence[Variable]) -> str:
        """The names of some variables, as a person reads them."""
        nodes = (min(variable.values()) for variable in variables if variable)
        return in_words((repr(self.labels[node][0]) for node in nodes), NAMED_PARTS)


def look_up(known: Mapping[Any, Value], key: Any, kind: str) -> Value:
    """The value of a label or a variable's name. An error names the nearest one that exists."""
    try:
        return known[key]
    except (KeyError, TypeError):
        raise InputError(f"there is no {kind} {key!r}{nearest(key, known)}") from None


def are_labels(literals: Collection[int]) -> bool:
    """Whether none of these is negated or a gate."""
    return not literals or (min(literals) >= 0 and max(literals) < FIRST_GATE)
