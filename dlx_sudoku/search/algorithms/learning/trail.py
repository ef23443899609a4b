"""What the learning search has decided, what follows from that, and why.

A *variable* is an option or a color. A *literal* is a statement about one: `v` says that it is in
the solution, and `~v` that it is out. The *trail* lists the literals that are true, in order. Each
decision begins a new *level*.

Every constraint has one form: among some literals, those that are true have at most a certain total
weight. An item's upper bound limits the weight that is in, and its lower bound the weight that is
out. A *nogood*, which is a set of literals that cannot all be true, limits their number.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from dlx_sudoku.search.algorithms.checking import has_weight_within


class Constraint:
    """A limit on the total weight of the true literals among some.

    Attributes:
        weights: The weight of each of its literals.
        room: The limit, less the weight that is true so far.
        activity: How much it was involved in recent conflicts.
    """

    def __init__(self, weights: dict[int, int], limit: int) -> None:
        self.weights, self.room, self.activity = weights, limit, 1.0
        self.sorted_weights = sorted(set(weights.values()))
        self.heaviest = max(self.sorted_weights, default=1)


class Fact(NamedTuple):
    """When a literal became true, and the constraint that forced it, unless it was a decision."""

    level: int
    place: int
    reason: Constraint | None


class Trail:
    """The state of a learning search.

    Attributes:
        facts: The literals that are true.
        constraints: For each literal, the constraints that hold it, with its weight in each.
        decisions: The literal that began each level.
        conflict: A constraint that is broken, if there is one.
        steps: The work so far.
    """

    def __init__(self) -> None:
        self.literals: list[int] = []
        self.facts: dict[int, Fact] = {}
        self.decisions: list[int] = []
        self.conflict: Constraint | None = None
        self.steps = 0
        self.constraints: defaultdict[int, dict[Constraint, int]] = defaultdict(dict)
        self._counted = 0  # The constraints' rooms reflect this many of the literals.

    def is_open(self, literal: int) -> bool:
        """Whether a literal is neither true nor false."""
        return literal not in self.facts and ~literal not in self.facts

    def add(self, weights: dict[int, int], limit: int) -> Constraint:
        """Impose a new constraint, and return it."""
        constraint = Constraint(weights, limit)
        for literal, weight in weights.items():
            self.constraints[literal][constraint] = weight
        constraint.room -= sum(map(weights.__getitem__, self.causes(constraint)))
        self._enforce(constraint, math.inf)
        return constraint

    def remove(self, constraint: Constraint) -> None:
        """Stop enforcing a constraint."""
        for literal in constraint.weights:
            del self.constraints[literal][constraint]

    def decide(self, literal: int) -> None:
        """Begin a new level with this literal."""
        self.decisions.append(literal)
        self._assign(literal, None)

    def propagate(self) -> None:
        """Assign all that follows from the trail, or stop at a conflict."""
        while not self.conflict and self._counted < len(self.literals):
            weights = self.constraints[self.literals[self._counted]]
            self._counted += 1
            self.steps += 8 + len(weights)
            for constraint, weight in weights.items():
                constraint.room -= weight
                if constraint.room < constraint.heaviest and not self.conflict:
                    self._enforce(constraint, weight)

    def backtrack(self, level: int) -> None:
        """Undo the levels above this one."""
        while self.literals and self.facts[self.literals[-1]].level > level:
            literal = self.literals.pop()
            if self.facts.pop(literal).place < self._counted:
                self._counted -= 1
                for constraint, weight in self.constraints[literal].items():
                    constraint.room += weight
        del self.decisions[level:]
        self.conflict = None

    def causes(self, constraint: Constraint, forced: int | None = None) -> list[int]:
        """A constraint's true literals: those from before one that it forced, or all so far."""
        facts = self.facts
        end = self._counted if forced is None else facts[forced].place
        self.steps += len(constraint.weights)
        return [k for k in constraint.weights if k in facts and facts[k].place < end]

    def follows_from(self, literal: int, others: set[int]) -> bool:
        """Whether a true literal is forced by some others, with those of level 0."""
        level, _, reason = self.facts[literal]
        causes = self.causes(reason, literal) if reason and level else []
        return bool(reason) and all(k in others or not self.facts[k].level for k in causes)

    def _assign(self, literal: int, reason: Constraint | None) -> None:
        self.facts[literal] = Fact(len(self.decisions), len(self.literals), reason)
        self.literals.append(literal)

    def _enforce(self, constraint: Constraint, fall: float) -> None:
        """Rule out the literals that no longer fit, now that the room has fallen by this much."""
        if constraint.room < 0:
            self.conflict = constraint
        elif has_weight_within(constraint.sorted_weights, constraint.room, fall):
            self.steps += len(constraint.weights)
            for literal, weight in constraint.weights.items():
                if weight > constraint.room and self.is_open(literal):
                    self._assign(~literal, constraint)
