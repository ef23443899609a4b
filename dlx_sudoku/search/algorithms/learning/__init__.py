"""The learning search: conflict-driven clause learning, straight on the matrix.

Backtracking can fail for the same reason a billion times, in branches that differ only in choices
that do not matter. This search works out which choices caused each dead end, or *conflict*, and
keeps a *nogood* that forbids them together. Since the nogoods stay, it can afford to start again
often, and to go first where the conflicts were. The method is that of SAT solvers, and begins with
GRASP (Marques-Silva and Sakallah).

This is the method in its plainest form. native/search/learning/ adds what makes it fast, so it
finds the same solutions in another order.
"""

from collections.abc import Collection, Iterator, Sequence

from dlx_sudoku.search.algorithms.learning.trail import Constraint, Trail
from dlx_sudoku.search.matrix import Matrix

FIRST_RUN, RUN_GROWTH = 30, 1.05  # in conflicts between two restarts
ACTIVITY_KEPT = 0.7  # at a restart, so that old conflicts fade
KEPT_NOGOODS = 500  # the shortest ones, at a restart


class Learner:
    """A learning search of one subproblem, which returns each of its solutions once.

    Attributes:
        done: Whether it has shown that there is no further solution.
        decisions: How many decisions it has made.
    """

    def __init__(self, matrix: Matrix, include: Sequence[int], exclude: Sequence[int]) -> None:
        self._options, self._trail = range(matrix.option_count), Trail()
        self.done, self.decisions = False, 0
        self._learned: list[Constraint] = []
        self._run = self._conflicts_left = float(FIRST_RUN)
        # For each item with a lower bound: both bounds, and the most room that meets the lower one.
        self._demands: list[tuple[Constraint, Constraint, int]] = []
        for weights, low, high in zip(self._columns(matrix), *matrix.all_bounds(), strict=True):
            upper = self._trail.add(weights, high)
            if low:
                outs = {~option: weight for option, weight in weights.items()}
                lower = self._trail.add(outs, sum(weights.values()) - low)
                self._demands.append((lower, upper, high - low))
        for option, row in enumerate(matrix.rows()):
            if all(item >= len(matrix.low) for item in row):
                self._forbid([option])
        for literal in [*exclude, *(~option for option in include)]:
            self._forbid([literal])
        self._choices = self._choose()

    def _columns(self, matrix: Matrix) -> list[dict[int, int]]:
        """Each item's variables and their weights. A color holds its item in its options' place."""
        columns: list[dict[int, int]] = [{} for _ in range(matrix.item_count)]
        rows = zip(matrix.weighted_rows(), matrix.colored_rows(), strict=True)
        for option, (weighted, colored) in enumerate(rows):
            for (item, weight), (_, color) in zip(weighted, colored, strict=True):
                variable = matrix.option_count + color if color else option
                columns[item][variable] = weight
                if color:
                    self._forbid([option, ~variable])
        return columns

    @property
    def steps(self) -> int:
        """The work so far."""
        return self._trail.steps

    def advance(self, until: int) -> list[int] | None:
        """Search until `steps` reaches `until`, or it is done, or there is a solution to return."""
        trail = self._trail
        while not self.done and trail.steps < until:
            trail.propagate()
            if trail.conflict and not trail.decisions:
                self.done = True
            elif trail.conflict:
                self._learn(trail.conflict)
            elif self._conflicts_left <= 0:
                self._restart()
            elif (literal := next(self._choices, None)) is not None:
                self.decisions += 1
                trail.decide(literal)
            else:
                solution = [option for option in self._options if option in trail.facts]
                decisions = trail.decisions.copy()  # They lead to this solution, and to no other.
                self._backtrack(0)
                self._forbid(decisions)
                return solution
        return None

    def _choose(self) -> Iterator[int]:
        """Yield decisions: options for the needy items, and then against all other options.

        As in Algorithm X, the item with the least to spare comes first. But the more active an item
        is, the sooner it comes (after Boussemart, Hemery, Lecoutre and Sais).
        """
        trail, needy = self._trail, self._demands
        while needy := [(lower, upper, met) for lower, upper, met in needy if upper.room > met]:
            _, upper, _ = min(needy, key=lambda bounds: _slack(*bounds[:2]))
            trail.steps += 4 * len(needy) + 8 * len(upper.weights)
            yield max(filter(trail.is_open, upper.weights), key=self._promise)
        yield from (~option for option in self._options if trail.is_open(option))

    def _promise(self, option: int) -> float:
        """How much an option is needed, by the constraints that limit leaving it out."""
        return sum(c.activity / (c.room + 1) for c in self._trail.constraints[~option])

    def _learn(self, conflict: Constraint) -> None:
        """Find a nogood for a conflict, and go back to the level where it first forces a literal.

        The conflict's causes are a nogood. Its latest literal is replaced by its own causes, until
        just one is from the present level: the "first unique implication point". Any other literal
        is dropped if its causes are in the nogood too.
        """
        trail, facts = self._trail, self._trail.facts
        nogood = set(trail.causes(conflict))
        present = {k for k in nogood if facts[k].level == len(trail.decisions)}
        conflict.activity += 1
        for latest in filter(present.__contains__, reversed(trail.literals)):
            present.remove(latest)
            if not present or (reason := facts[latest].reason) is None:
                break
            reason.activity += 1
            nogood.remove(latest)
            nogood.update(causes := trail.causes(reason, latest))
            present.update(k for k in causes if facts[k].level == len(trail.decisions))
        earlier = sorted(k for k in nogood - {latest} if not trail.follows_from(k, nogood))
        self._backtrack(max((facts[k].level for k in earlier), default=0))
        self._learned.append(self._forbid([*earlier, latest]))
        self._conflicts_left -= 1

    def _restart(self) -> None:
        """Start again, and forget the long nogoods. The runs grow, so one of them will end."""
        self._backtrack(0)
        self._run = self._conflicts_left = self._run * RUN_GROWTH
        self._learned.sort(key=lambda nogood: len(nogood.weights))
        while len(self._learned) > KEPT_NOGOODS:
            self._trail.remove(self._learned.pop())
        for lower, upper, _ in self._demands:
            lower.activity *= ACTIVITY_KEPT
            upper.activity *= ACTIVITY_KEPT

    def _backtrack(self, level: int) -> None:
        self._trail.backtrack(level)
        self._choices = self._choose()

    def _forbid(self, literals: Collection[int]) -> Constraint:
        return self._trail.add(dict.fromkeys(literals, 1), len(literals) - 1)


def _slack(lower: Constraint, upper: Constraint) -> float:
    """About how many options an item can spare, relative to its activity."""
    return (lower.room + 1) / lower.heaviest / (1 + lower.activity + upper.activity)
