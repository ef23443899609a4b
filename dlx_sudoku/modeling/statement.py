"""What a model says, as numbers: its labels, variables and conditions.

A *node* is a label or a gate, numbered in the order in which they were made. A *gate* holds if any
of its literals holds. A *literal* is a node `k`, or its negation `~k`. Every condition is a
literal: `all_of(a, b)` is the negation of the gate of `~a` and `~b`.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import attrs

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, in_words, nearest

Variable = dict[Any, int]
"""The node of each value."""

NAMED_LITERALS = 4  # A description of a rule names at most this many of its parts.


@attrs.define(eq=False)
class Statement:
    """Everything in a model but its rules.

    Attributes:
        base: The problem that the model extends. Its options are the first nodes.
        labels: The label of each node, and None for a gate.
        nodes: The node of each label.
        variables: The variables by name.
        gates: The literals of each gate. They are all of earlier nodes.
        uses: How many gates and rules refer to each gate.
    """

    base: Problem
    labels: list[Any]
    nodes: dict[Any, int]
    variables: dict[Hashable, Variable]
    gates: dict[int, tuple[int, ...]]
    uses: dict[int, int]

    @classmethod
    def of(cls, base: Problem) -> "Statement":
        """The statement that has just the labels of a problem."""
        labels = base._naming.labels
        return cls(base, list(labels), dict(zip(labels, count())), {}, {}, {})

    def copy(self) -> "Statement":
        """A statement that later additions to this one do not change."""
        base, *collections = attrs.astuple(self, recurse=False)
        return Statement(base, *(collection.copy() for collection in collections))

    def add_labels(self, labels: list[Any]) -> range:
        """Add new labels, and return their nodes. After an error, none has been added."""
        numbers = range(len(self.labels), len(self.labels) + len(labels))
        try:
            for label, node in zip(labels, numbers, strict=True):
                if self.nodes.setdefault(label, node) != node:
                    raise InputError(f"there is a label {label!r} already")
        except (TypeError, InputError) as error:
            self.nodes = {label: k for label, k in self.nodes.items() if k not in numbers}
            if isinstance(error, InputError):
                raise
            raise InputError(f"a label must be hashable, as a tuple is ({error})") from None
        self.labels += labels
        return numbers

    def add_gate(self, literals: Iterable[int]) -> int:
        """Return a literal that holds if any of these does."""
        if len(parts := tuple(dict.fromkeys(literals))) == 1:
            return parts[0]
        gate = len(self.labels)
        self.gates[gate], self.uses[gate] = parts, 0
        self.labels.append(None)
        return gate

    def count_use(self, literal: int) -> None:
        """Note that one more gate or rule refers to a literal."""
        if (node := max(literal, ~literal)) in self.uses:
            self.uses[node] += 1

    def node_of(self, label: Any) -> int:
        """The node of a label. An error names the nearest label, if there is no such one."""
        try:
            return self.nodes[label]
        except (KeyError, TypeError):
            raise InputError(f"there is no label {label!r}{nearest(label, self.nodes)}") from None

    def variable_of(self, node: int) -> Variable | None:
        """The variable of which a node is a value, if any."""
        match self.labels[node]:
            case tuple((name, value)) if self.variables.get(name, {}).get(value) == node:
                return self.variables[name]
        return None

    def truth(self, chosen: Iterable[int]) -> set[int]:
        """The literals that hold if just these labels are chosen."""
        holding = {~node for node in range(len(self.labels))}

        def switch_on(node: int) -> None:
            holding.discard(~node)
            holding.add(node)

        for node in chosen:
            switch_on(node)
        for gate, literals in self.gates.items():
            if not holding.isdisjoint(literals):
                switch_on(gate)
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

        named = [*map(spelled, literals[:NAMED_LITERALS]), *literals[NAMED_LITERALS:]]
        return in_words(named, NAMED_LITERALS) or "nothing"

    def names_of(self, variables: Sequence[Variable]) -> str:
        """The names of some variables, as a person reads them."""
        nodes = (next(iter(variable.values())) for variable in variables if variable)
        return in_words((repr(self.labels[node][0]) for node in nodes), NAMED_LITERALS)
