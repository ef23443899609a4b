"""The learning search: conflict-driven clause learning, straight on the matrix.

Backtracking can fail for the same reason a billion times, in branches that differ only in choices
that do not matter. This search works out which choices caused each dead end, or *conflict*, and
keeps a *clause* that forbids them together. Since the clauses stay, it can afford to start again
often, and to go first where the conflicts were. The method is that of SAT solvers: GRASP (Marques-
Silva and Sakallah), Chaff, MiniSat and Glucose.

`trail` draws the consequences of the decisions, `analysis` turns a conflict into a clause,
`clauses` keeps those, and `decisions` makes the next decision. This module runs them.

Work is counted in *steps* of a few nanoseconds each in the core. native/search/learning/ takes the
same steps as this package, so the two meet the same conflicts and the same solutions.
"""

import math
from collections.abc import Sequence

from dlx_sudoku.search.algorithms.learning.analysis import ConflictAnalysis
from dlx_sudoku.search.algorithms.learning.clauses import FOREVER, Clause
from dlx_sudoku.search.algorithms.learning.decisions import Decisions
from dlx_sudoku.search.algorithms.learning.trail import Trail
from dlx_sudoku.search.matrix import Matrix

MOST_LEARNED_LITERALS = 2**23  # four bytes each in the core
LUBY_UNIT, FEWEST_CONFLICTS = 32, 10  # conflicts between restarts, for each of the two ways
RECENT_CONFLICTS, USUAL_CONFLICTS, GLUE_MARGIN = 32, 4096, 1.1


class Learner:
    """A learning search of one subproblem, which returns each of its solutions once.

    Args:
        forget_every: The conflicts, at first, between two halvings of the learned clauses.
        first_turn: The steps that each of the two ways to choose gets at first.

    Attributes:
        done: Whether it has shown that there is no further solution.
    """

    def __init__(
        self,
        matrix: Matrix,
        include: Sequence[int],
        exclude: Sequence[int],
        forget_every: int,
        first_turn: int,
    ) -> None:
        self._options = range(matrix.option_count)
        self._trail = trail = Trail(matrix)
        self._choices, self._schedule = Decisions(trail), Schedule(first_turn)
        self._forget_every = self._next_forgetting = forget_every
        self._forgettings = self._first_open = self.conflicts = self.decisions = 0
        self.done = False
        self._primary = primary = range(len(matrix.low))
        idle = [o for o in self._options if not any(item in primary for item, _ in trail.rows[o])]
        for literal in [*include, *(~option for option in [*exclude, *idle])]:
            if trail.is_open(literal):
                trail.assign(literal, None)
            self.done |= literal not in trail.facts
        self.done = self.done or not trail.check_items()

    @property
    def steps(self) -> int:
        """The work so far."""
        return self._trail.steps

    def advance(self, until: int) -> list[int] | None:
        """Search until `steps` reaches `until`, or it is done, or there is a solution to return."""
        trail, choices = self._trail, self._choices
        while not self.done and trail.steps < until:
            if not trail.propagate():
                self._learn()
            elif trail.needy:
                self._restart_if_due()
                self.decisions += 1
                trail.decide(choices.by_item() if self._schedule.by_item else choices.by_variable())
            elif not self._leave_one_out():
                return self._take_solution()
        return None

    def _backtrack(self, level: int) -> None:
        if level < self._trail.level:
            self._choices.note_undone(self._trail.backtrack(level))
            self._first_open = 0

    def _learn(self) -> None:
        trail = self._trail
        self.done = trail.level == 0
        if self.done:
            return
        self.conflicts += 1
        analysis = ConflictAnalysis(trail)
        self._choices.note_conflict(analysis.items, analysis.blamed)
        self._schedule.note_conflict(analysis.glue)
        self._backtrack(analysis.level)
        clause = Clause(analysis.literals, analysis.glue)
        trail.assign(analysis.literals[0], trail.clauses.add(clause) if analysis.level else None)

    def _restart_if_due(self) -> None:
        """Clauses are forgotten only at level 0, where none is needed as a reason."""
        clauses = self._trail.clauses
        is_full = clauses.learned_literals > MOST_LEARNED_LITERALS
        if is_full or self.conflicts >= self._next_forgetting:
            self._backtrack(0)
            clauses.forget()
            self._forgettings += 1
            wait = self._forget_every * math.sqrt(self._forgettings + 1)
            self._next_forgetting = self.conflicts + int(wait)
        if self._schedule.calls_for_restart(self.steps):
            self._backtrack(0)
            self._choices.forget_best()

    def _leave_one_out(self) -> bool:
        """With every need met, decide against the first open option, if there is one."""
        while self._first_open in self._options:
            if self._trail.is_open(self._first_open):
                self._trail.decide(~self._first_open)
                return True
            self._first_open += 1
            self._trail.steps += 1
        return False

    def _take_solution(self) -> list[int]:
        """Return the solution on the trail, and add a clause that forbids it.

        Any other solution lacks one of this one's options, or has one that fits beside them.
        """
        trail, literals = self._trail, []
        solution = [option for option in self._options if option in trail.facts]
        for option in self._options:
            literal = option if option in trail.facts else ~option
            # A secondary item may be full of a color that no chosen option needs.
            fits = all(w <= trail.room[i] for i, w in trail.rows[option] if i in self._primary)
            if trail.facts[literal].level > 0 and (literal == option or fits):
                literals.append(~literal)
        self._backtrack(0)
        self.done = not literals
        if len(literals) > 1:
            trail.clauses.add(Clause(literals, FOREVER))
        elif literals:
            trail.assign(literals[0], None)
        return solution


class Schedule:
    """When to start again from level 0, and which of the two ways to choose has its turn.

    The turns grow ever longer. Choosing by item restarts on Luby's sequence, 1, 1, 2, 1, 1, 2, 4,
    and so on. Choosing by variable restarts when its recent clauses are worse than usual.
    """

    def __init__(self, first_turn: int) -> None:
        self.by_item = True
        self._turn = self._turn_end = first_turn
        self._conflicts_since = self._averaged = 0
        self._luby_runs = self._luby = 1
        self._recent_glue = self._usual_glue = 0.0

    def note_conflict(self, glue: int) -> None:
        """Take note of a conflict, whose clause has this glue."""
        self._conflicts_since += 1
        self._averaged = min(self._averaged + 1, USUAL_CONFLICTS)
        self._recent_glue += (glue - self._recent_glue) / RECENT_CONFLICTS
        self._usual_glue += (glue - self._usual_glue) / self._averaged

    def calls_for_restart(self, steps: int) -> bool:
        """Whether to restart now. The caller must do so if it is."""
        is_worse = self._recent_glue > GLUE_MARGIN * self._usual_glue
        if steps > self._turn_end:
            self.by_item = not self.by_item
            self._turn *= 2 if self.by_item else 1
            self._turn_end = steps + self._turn
        elif self.by_item:
            if self._conflicts_since < LUBY_UNIT * self._luby:
                return False
            ends_run = self._luby_runs & -self._luby_runs == self._luby  # Knuth's recurrence
            self._luby_runs += ends_run
            self._luby = 1 if ends_run else 2 * self._luby
        elif self._conflicts_since < FEWEST_CONFLICTS or not is_worse:
            return False
        self._conflicts_since = 0
        return True
