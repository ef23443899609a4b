"""What the learning search has decided, what follows from that, and why.

A *variable* is an option or, numbered after those, a color. An option needs each of its colors,
which a clause says, and a color holds its item in the options' place. So every item is just a sum
of weights with two bounds. No clauses are stored for the items. Each keeps three running totals,
and says which literals forced a move only if a conflict makes the search ask.

The *trail* lists the literals that are true, in order. Each decision begins a new *level*.
"""

import math
from typing import NamedTuple

from dlx_sudoku.search.algorithms.checking import has_weight_within
from dlx_sudoku.search.algorithms.learning.clauses import FOREVER, Clause, Clauses
from dlx_sudoku.search.matrix import Matrix


class Excluder(NamedTuple):
    """The reason that a variable is out: this one, which is in, fills an item that they share."""

    variable: int


Reason = Excluder | Clause | int | None
"""Why a literal is true: an excluder, a clause, the bounds of an item, or a decision."""


class Fact(NamedTuple):
    """When and why a literal became true."""

    level: int
    place: int
    reason: Reason


class Trail:
    """The state of a learning search.

    Attributes:
        first_color: The number of the first variable that is a color.
        facts: The literals that are true.
        rows: For each variable, its (item, weight) pairs. Those with a lower bound come last.
        demanded: For each variable, just those last pairs.
        columns: For each item, its (variable, weight) pairs.
        need: For each item, its lower bound less the weight that is in.
        room: For each item, its upper bound less the weight that is in.
        spare: For each item with a lower bound, the weight that is not out, less that bound.
        needy: The items whose need is above 0.
        conflict: After a failure, true literals that cannot hold together.
        failed_item: The item whose bound they break, or None if they break a clause.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.clauses, self.first_color = Clauses(), matrix.option_count
        self._low, self._high = low, high = matrix.all_bounds()
        rows = self._rows_with_colors(matrix)
        self.rows = [sorted(row, key=lambda entry: low[entry[0]] > 0) for row in rows]
        self.demanded = [[entry for entry in row if low[entry[0]] > 0] for row in rows]
        self.columns: list[list[tuple[int, int]]] = [[] for _ in low]
        for variable, row in enumerate(rows):
            for item, weight in row:
                self.columns[item].append((variable, weight))
        self._weights = [sorted({w for _, w in column}) for column in self.columns]
        self.heaviest = [max(weights, default=1) for weights in self._weights]
        self.need, self.room = low.copy(), high.copy()
        self.spare = [sum(w for _, w in column) - low[k] for k, column in enumerate(self.columns)]
        self.needy = {item for item, need in enumerate(low) if need > 0}
        self.facts: dict[int, Fact] = {}
        self.literals: list[int] = []
        self._level_starts: list[int] = []
        self._followed = 0  # The running totals reflect this many of the literals.
        self.conflict: list[int] = []
        self.failed_item: int | None = None
        self.steps = 0

    def _rows_with_colors(self, matrix: Matrix) -> list[list[tuple[int, int]]]:
        rows = matrix.weighted_rows() + [[] for _ in range(max(matrix.colors, default=0) + 1)]
        for option, row in enumerate(matrix.colored_rows() if matrix.colors else ()):
            rows[option] = [e for e, (_, color) in zip(rows[option], row, strict=True) if not color]
            for item, color in row:
                if color:
                    rows[matrix.option_count + color] = [(item, 1)]
                    self.clauses.add(Clause([~option, matrix.option_count + color], FOREVER))
        return rows

    @property
    def level(self) -> int:
        """How many decisions are in force."""
        return len(self._level_starts)

    def is_open(self, literal: int) -> bool:
        """Whether a literal is neither true nor false."""
        return literal not in self.facts and ~literal not in self.facts

    def check_items(self) -> bool:
        """Draw the consequences of the bounds alone. Return False if they cannot be met."""
        items = range(len(self.columns))
        return all(
            self._check_room(item, math.inf, item) and self._check_supply(item, math.inf)
            for item in items
        )

    def decide(self, literal: int) -> None:
        """Begin a new level with this literal."""
        self._level_starts.append(len(self.literals))
        self.assign(literal, None)

    def assign(self, literal: int, reason: Reason) -> None:
        """Make an open literal true."""
        self.facts[literal] = Fact(self.level, len(self.literals), reason)
        self.literals.append(literal)

    def propagate(self) -> bool:
        """Assign all that follows from the trail. Return False at a conflict."""
        while self._followed < len(self.literals):
            literal = self.literals[self._followed]
            self._followed += 1
            holds = self._follow_in(literal) if literal >= 0 else self._follow_out(~literal)
            if not holds or not self._follow_clauses(~literal):
                return False
        return True

    def backtrack(self, level: int) -> list[int]:
        """Undo the levels above this one, and return their literals."""
        kept = self._level_starts[level]
        for literal in self.literals[kept : self._followed]:
            if literal >= 0:
                self._add_uses(literal, -1)
            else:
                for item, weight in self.demanded[~literal]:
                    self.spare[item] += weight
        undone, self._followed = self.literals[kept:], kept
        for literal in undone:
            del self.facts[literal]
        del self.literals[kept:], self._level_starts[level:]
        return undone

    def explain(self, literal: int) -> list[int]:
        """True literals that imply this one, which must not be a decision."""
        _, place, reason = self.facts[literal]
        assert reason is not None
        if isinstance(reason, Excluder):
            causes = [reason.variable]
        elif isinstance(reason, Clause):
            causes = [~other for other in reason.literals if other != literal]
        else:
            causes = self._blame(reason, literal >= 0, max(literal, ~literal), place)
        self.steps += len(causes)
        return causes

    def _add_uses(self, variable: int, times: int) -> None:
        for item, weight in self.rows[variable]:
            self.need[item] -= times * weight
            self.room[item] -= times * weight
            (self.needy.add if self.need[item] > 0 else self.needy.discard)(item)

    def _follow_in(self, variable: int) -> bool:
        self._add_uses(variable, 1)
        self.steps += len(self.rows[variable])
        return all(
            self._check_room(
                item, weight, Excluder(variable) if weight == self._high[item] else item
            )
            for item, weight in self.rows[variable]
        )

    def _follow_out(self, variable: int) -> bool:
        for item, weight in self.demanded[variable]:
            self.spare[item] -= weight
        self.steps += len(self.demanded[variable]) + 1
        return all(self._check_supply(*entry) for entry in self.demanded[variable])

    def _check_room(self, item: int, step: float, reason: Reason) -> bool:
        """Rule out the variables that no longer fit in an item, whose room has fallen by `step`."""
        if self.room[item] < 0:
            return self._fail(item, starved=False)
        if has_weight_within(self._weights[item], self.room[item], step):
            for variable, weight in self.columns[item]:
                if weight > self.room[item] and self.is_open(variable):
                    self.assign(~variable, reason)
            self.steps += len(self.columns[item]) // 2
        return True

    def _check_supply(self, item: int, step: float) -> bool:
        """Take the variables that an item cannot do without, whose spare has fallen by `step`."""
        if self.need[item] > 0 and self.spare[item] < 0:
            return self._fail(item, starved=True)
        if self.need[item] > 0 and has_weight_within(self._weights[item], self.spare[item], step):
            for variable, weight in self.columns[item]:
                if weight > self.spare[item] and self.is_open(variable):
                    self.assign(variable, item)
            self.steps += len(self.columns[item]) // 2
        return True

    def _fail(self, item: int, starved: bool) -> bool:
        self.conflict, self.failed_item = self._blame(item, starved, None, self._followed), item
        return False

    def _blame(self, item: int, starved: bool, forced: int | None, place: int) -> list[int]:
        """Literals from before `place` that break a bound, were `forced` to go the other way.

        The bound is the item's lower one if it is `starved`, and otherwise its upper one.
        """
        column, causes = self.columns[item], []
        allowed = sum(w for _, w in column) - self._low[item] if starved else self._high[item]
        allowed -= sum(weight for variable, weight in column if variable == forced)
        for variable, weight in column:
            literal = ~variable if starved else variable
            if allowed >= 0 and literal in self.facts and self.facts[literal].place < place:
                causes.append(literal)
                allowed -= weight
        self.steps += len(column)
        return causes

    def _follow_clauses(self, falsified: int) -> bool:
        """Visit the clauses that watch a literal that has become false."""
        facts, watches = self.facts, self.clauses.watches
        waiting = watches[falsified]
        kept = watches[falsified] = []
        self.steps += len(waiting)
        for place, (clause, blocker) in enumerate(waiting):
            literals = clause.literals
            if blocker not in facts:
                if literals[0] == falsified:
                    literals[:2] = literals[1], falsified
                blocker = literals[0]
            if blocker in facts:
                kept.append((clause, blocker))
            elif self._watch_another(literals):
                watches[literals[1]].append((clause, blocker))
            elif self.is_open(blocker):
                kept.append((clause, blocker))
                self.assign(blocker, clause)
            else:
                kept += [(clause, blocker), *waiting[place + 1 :]]
                self.conflict, self.failed_item = [~literal for literal in literals], None
                return False
        return True

    def _watch_another(self, literals: list[int]) -> bool:
        """Swap a clause's second literal for a later one that is not false, if there is one."""
        k = 2
        while k < len(literals) and ~literals[k] in self.facts:
            k += 1
        self.steps += 4 + k // 2
        if k < len(literals):
            literals[1], literals[k] = literals[k], literals[1]
        return k < len(literals)
