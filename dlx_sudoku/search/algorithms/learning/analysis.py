"""Turns a conflict into a clause that keeps the search from meeting it again.

*Blame* the conflict's literals. Replace the latest by its causes, until just one literal of the
present level is left (the "first unique implication point"). The blamed literals cannot all be
true, and the clause says so. Back at the latest level of the others, it forces that one's opposite.
"""

from dlx_sudoku.search.algorithms.learning.clauses import Clause
from dlx_sudoku.search.algorithms.learning.trail import Excluder, Trail


class ConflictAnalysis:
    """The clause that is learned from the trail's conflict, which must be above level 0.

    Attributes:
        literals: The clause. Its first literal is forced once the search is back at `level`.
        glue: The number of levels among its literals.
        blamed: The literals that the conflict involved.
        items: The items that it involved.
    """

    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self.blamed: set[int] = set()
        self.items = set() if trail.failed_item is None else {trail.failed_item}
        self._earlier: list[int] = []  # the blamed literals of lower levels
        last = self._trace_back()
        self._name_shared_excluders()
        kept = [literal for literal in self._earlier if not self._is_redundant(literal)]
        self.literals = literals = [~literal for literal in (last, *kept)]
        levels = [trail.facts[literal].level for literal in kept]
        self.glue, self.level = 1 + len(set(levels)), 0
        for k, level in enumerate(levels, start=1):
            if level > self.level:  # The clause must watch the literal that is undone first.
                self.level, literals[1], literals[k] = level, literals[k], literals[1]

    def _trace_back(self) -> int:
        """Replace literals of the present level by their causes, and return the last one left."""
        trail, pending = self._trail, 0
        causes, backward = trail.conflict, filter(self.blamed.__contains__, trail.literals[::-1])
        while True:
            for cause in map(self._generalized, causes):
                if cause not in self.blamed and (level := trail.facts[cause].level):
                    self.blamed.add(cause)
                    if level == trail.level:
                        pending += 1
                    else:
                        self._earlier.append(cause)
            latest, pending = next(backward), pending - 1
            if not pending:
                return latest
            if isinstance(reason := trail.facts[latest].reason, int):
                self.items.add(reason)
            causes = trail.explain(latest)

    def _generalized(self, literal: int) -> int:
        """If an option is out because its color is, blame the color: that covers many options."""
        level, _, reason = self._trail.facts[literal]
        if literal >= 0 or not 0 < level < self._trail.level or not isinstance(reason, Clause):
            return literal
        other = reason.literals[1]  # The first literal of a reason is the one that it forced.
        is_color = len(reason.literals) == 2 and other >= self._trail.first_color
        return ~other if is_color else literal

    def _name_shared_excluders(self) -> None:
        """Blame a chosen option in place of two or more that it ruled out, for a shorter clause."""
        met = set()
        for excluder in list(map(self._excluder_of, self._earlier)):
            if excluder is not None and excluder in met and excluder not in self.blamed:
                self.blamed.add(excluder)
                self._earlier.append(excluder)
            met.add(excluder)

    def _excluder_of(self, literal: int) -> int | None:
        reason = self._trail.facts[literal].reason
        return reason.variable if isinstance(reason, Excluder) else None

    def _is_redundant(self, literal: int) -> bool:
        """Whether a literal follows from the others that are blamed."""
        facts = self._trail.facts
        return facts[literal].reason is not None and all(
            cause in self.blamed
            or not facts[cause].level
            or self._excluder_of(cause) in self.blamed
            for cause in self._trail.explain(literal)
        )
