"""The two ways in which the learning search chooses its next decision.

Choosing by item is Algorithm X's rule, biased toward the items that have been in conflicts (after
Boussemart, Hemery, Lecoutre and Sais). It is the better way to find a solution. Choosing by
variable stays with the variables of the latest conflicts (as in Chaff), which is the better way to
show that there is none. Each fails on problems that the other does at once, so they take turns.
"""

import heapq
import math
from collections.abc import Collection, Iterable

from dlx_sudoku.search.algorithms.learning.trail import Trail

# Each conflict counts for this many times the one before, so that old ones fade.
ITEM_ACTIVITY_GROWTH, ACTIVITY_GROWTH = 1.008, 1.05
LARGEST_STEP = 1e100
COLOR_BONUS = 4  # A color settles many options at once, so it makes the better decision.
STEPS_PER_VARIABLE = 12  # what it costs the core to raise one variable's activity


class Decisions:
    """The *activity* of an item or a variable says how much it was in recent conflicts."""

    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self._item_activities = [1.0] * len(trail.columns)
        self._activities = [0.0] * len(trail.rows)
        self._item_step = self._activity_step = 1.0
        self._heap: list[tuple[float, int]] = []  # Entries with an outdated activity stay in it.
        self._was_in = [False] * len(trail.rows)
        self._in_best = [False] * len(trail.rows)  # on the trail that came nearest to a solution
        self._fewest_needy = math.inf

    def by_item(self) -> int:
        """The most promising option of the item with the least to spare for its activity."""
        trail = self._trail
        _, item = min(
            ((trail.spare[item] + 1) / (self._item_activities[item] * trail.heaviest[item]), item)
            for item in trail.needy
        )
        trail.steps += len(trail.needy) // 2
        return self._most_promising(item)

    def by_variable(self) -> int:
        """The most active variable, in or out as it last was. A color is always tried as in."""
        while self._heap and not self._trail.is_open(self._heap[0][1]):
            heapq.heappop(self._heap)
        if not self._heap:
            return self.by_item()
        variable = self._heap[0][1]
        return (
            variable if self._was_in[variable] or variable >= self._trail.first_color else ~variable
        )

    def note_conflict(self, items: Iterable[int], literals: Collection[int]) -> None:
        """Take note of what a conflict involved, while it still stands on the trail."""
        trail = self._trail
        for item in items:
            self._item_activities[item] += self._item_step
        for literal in literals:
            variable = max(literal, ~literal)
            bonus = COLOR_BONUS if variable >= trail.first_color else 1
            self._activities[variable] += self._activity_step * bonus
        trail.steps += STEPS_PER_VARIABLE * len(literals)
        self._item_step *= ITEM_ACTIVITY_GROWTH
        self._activity_step *= ACTIVITY_GROWTH
        if self._activity_step > LARGEST_STEP:
            self._rescale()
        if len(trail.needy) < self._fewest_needy:
            self._fewest_needy = len(trail.needy)
            for literal in trail.literals:
                self._in_best[max(literal, ~literal)] = literal >= 0

    def note_undone(self, literals: list[int]) -> None:
        """Take note of literals that are open again."""
        for literal in literals:
            variable = max(literal, ~literal)
            self._was_in[variable] = literal >= 0
            if self._activities[variable] > 0:
                heapq.heappush(self._heap, (-self._activities[variable], variable))
        if len(self._heap) > 4 * len(self._activities):
            self._rebuild_heap()

    def forget_best(self) -> None:
        """Let the next conflict's trail count as the best so far."""
        self._fewest_needy = math.inf

    def _most_promising(self, item: int) -> int:
        """The option that the best trail had, or else the one that its items need the most."""
        trail, best, most = self._trail, -1, -1.0
        for variable, _ in trail.columns[item]:
            trail.steps += 1
            if not trail.is_open(variable):
                continue
            if self._in_best[variable]:
                return variable
            promise = 0.0
            for other, _ in trail.demanded[variable]:
                if (need := trail.need[other]) > 0:
                    promise += need / (trail.spare[other] + need)
            trail.steps += len(trail.demanded[variable])
            if promise > most:
                best, most = variable, promise
        return best

    def _rescale(self) -> None:
        self._item_activities = [
            max(t / self._item_step, 1 / LARGEST_STEP) for t in self._item_activities
        ]
        self._activities = [activity / self._activity_step for activity in self._activities]
        self._item_step = self._activity_step = 1.0
        self._rebuild_heap()

    def _rebuild_heap(self) -> None:
        self._heap = sorted((-a, variable) for variable, a in enumerate(self._activities) if a > 0)
