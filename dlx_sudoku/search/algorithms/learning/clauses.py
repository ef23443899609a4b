"""The clauses of the learning search.

A *literal* is a statement about a variable: `v` says that it is in the solution, and `~v` that it
is out. A clause says that at least one of its literals is true. It can force nothing while two of
them are not false, so it *watches* just its first two, and is looked at only when one turns false.
"""

from collections import defaultdict
from typing import NamedTuple

FOREVER = 0  # the glue of a clause that is never forgotten


class Clause(NamedTuple):
    """Literals, and the *glue*: how many levels they were on. The fewer, the more useful it is."""

    literals: list[int]
    glue: int


Watch = tuple[Clause, int]
"""A clause and a *blocker*: one of its literals. While that is true, the clause is satisfied."""


class Clauses:
    """The clauses, and for each literal those that watch it."""

    def __init__(self) -> None:
        self._clauses: list[Clause] = []
        self.watches: defaultdict[int, list[Watch]] = defaultdict(list)
        self.learned_literals = 0

    def add(self, clause: Clause) -> Clause:
        """Keep a clause of two or more literals, and return it."""
        first, second = clause.literals[:2]
        self._clauses.append(clause)
        self.watches[first].append((clause, second))
        self.watches[second].append((clause, first))
        if clause.glue != FOREVER:
            self.learned_literals += len(clause.literals)
        return clause

    def forget(self) -> None:
        """Drop the half of the learned clauses with the most glue, and of equals the oldest."""
        clauses, self._clauses = self._clauses, []
        ranked = sorted((c.glue, -k) for k, c in enumerate(clauses) if c.glue != FOREVER)
        dropped = {-k for _, k in ranked[len(ranked) // 2 :]}
        self.watches.clear()
        self.learned_literals = 0
        for k, clause in enumerate(clauses):
            if k not in dropped:
                self.add(clause)
