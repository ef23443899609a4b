"""Local search: repair one faulty item at a time, and raise the penalties of those that stay.

An iteration takes a random faulty item, and tries the moves that lessen its fault. In a *move*, one
option enters and the one on its anchor leaves. Where a move harms another item, a second move that
repairs the harm is tried with it. Such a pair swaps two numbers of a magic square, or the shifts of
two nurses. The best move or pair is made if the score does not rise, and is then *tabu*: it cannot
be undone for a few iterations. If the score does not fall, the item's penalty rises (as in Morris's
breakout method), and now and then all penalties decay.

From the first solution on, the cost has a penalty too. An iteration without faults tries to replace
some random options, and raises that penalty if this gains nothing.

All arithmetic is in integers, and native/search/local_search/ takes the same steps as this package.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from dlx_sudoku.search.algorithms.local_search.assignment import NONE, Assignment
from dlx_sudoku.search.matrix import Matrix

UNIT = 2**20  # the least penalty for one option too many or too few, and the limit on a cost
MOST_UNITS = 2**10  # in a penalty, so that scores fit in 64 bits
COST_FINENESS = 64  # After this many raises, an average cost counts as much as a fault.
ITERATION_STEPS = 20_000  # An iteration tries no more moves once it has taken this many steps.
COSTLY_TRIES = 8  # the options that an iteration without faults tries to replace
SECOND_TRIES = 8  # the options of one list that second moves try
LEAST_TABU, TABU_SPREAD = 2, 3  # in iterations
LEAST_RAISES = 100  # between two decays, besides one for each item
DECAYS_PER_RETURN = 4  # After this many decays, the walk returns to the best solution.

Move = tuple[int, int]
"""The option that leaves, and the one that enters."""


class Walk:
    """A local search of one subproblem, with integer costs of at most UNIT in size."""

    def __init__(
        self,
        matrix: Matrix,
        include: Sequence[int],
        exclude: Sequence[int],
        costs: list[int],
        seed: int,
    ) -> None:
        self._state = state = Assignment(matrix, include, exclude, costs)
        self._random, self._tabu_until = seed, [0] * len(costs)
        self._iteration = self._raises = self._decays = 0
        self._best: list[int] = []  # without the included options
        self._included = sorted(set(include))
        self._best_cost = math.inf
        counts, weights = [0] * matrix.item_count, [0] * matrix.item_count
        for row in state.rows:
            for item, weight, _ in row:
                counts[item] += 1
                weights[item] += weight
        self._units = list(map(_unit, counts, weights))
        state.penalties = self._units.copy()
        self._cost_unit = _unit(sum(map(bool, costs)), sum(map(abs, costs)) * COST_FINENESS)
        loose = (o for o, free in enumerate(state.is_free) if free and state.anchor_of[o] == NONE)
        self._profitable = [option for option in loose if costs[option] < 0]
        for anchor in state.anchors:
            state.replace(NONE, self._pick(state.columns[anchor]))
        state.commit()

    @property
    def steps(self) -> int:
        """The work so far."""
        return self._state.steps

    def advance(self, until: int) -> list[int] | None:
        """Walk until `steps` reaches `until`. Return the best solution, if it met a cheaper one."""
        state, before = self._state, self._best_cost
        while state.steps < until:
            if not state.faulty.members and state.cost <= self._best_cost:
                self._keep_as_best()
            self._iterate()
        return None if self._best_cost == before else self._best + self._included

    def adopt(self, solution: Sequence[int]) -> None:
        """Go on from a solution that was found elsewhere."""
        self._state.restore(solution)
        self._keep_as_best()

    def _below(self, limit: int) -> int:
        """A random number, from Knuth's linear congruential generator for MMIX."""
        self._random = (self._random * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._random >> 32) * limit >> 32

    def _pick(self, numbers: list[int]) -> int:
        return numbers[self._below(len(numbers))]

    def _some(self, numbers: list[int]) -> list[int]:
        """A few neighbors in a list, from a random place on."""
        first, size = self._below(len(numbers)), len(numbers)
        return [numbers[(first + k) % size] for k in range(min(size, SECOND_TRIES))]

    def _keep_as_best(self) -> None:
        state = self._state
        self._best, self._best_cost = state.chosen.members.copy(), state.cost
        state.steps += len(self._best) // 16
        state.cost_penalty = max(state.cost_penalty, self._cost_unit)

    def _iterate(self) -> None:
        state = self._state
        self._iteration += 1
        item = self._pick(state.faulty.members) if state.faulty.members else NONE
        moves = list(self._moves_for(item))
        state.steps += 20 + len(moves) // 2
        least_score, best = math.inf, []
        for tried in self._tries(item, moves):
            if state.score < least_score:
                least_score, best = state.score, tried
        if least_score <= 0:
            for move in best:
                state.replace(*move)
                for option in (option for option in move if option != NONE):
                    wait = LEAST_TABU + self._below(TABU_SPREAD)
                    self._tabu_until[option] = self._iteration + wait
            state.commit()
        if least_score >= 0:
            self._raise_penalty(item)

    def _moves_for(self, item: int) -> Iterator[Move]:
        """The moves that may lessen an item's fault, or without an item the cost."""
        state = self._state
        if item == NONE:
            options = state.chosen.members + self._profitable
            for _ in range(min(len(options), COSTLY_TRIES)):
                k = self._below(len(options))
                yield from (self._exits if k < len(state.chosen.members) else self._entry)(
                    options[k]
                )
        elif state.uses[item] < state.low[item]:
            for option in state.columns[item]:
                yield from self._entry(option)
        else:
            for option in state.holders[item]:
                yield from self._exits(option)
                if state.colors[item]:
                    yield option, option  # It stays, and sets its colors again.

    def _entry(self, option: int) -> list[Move]:
        state, anchor = self._state, self._state.anchor_of[option]
        leaving = NONE if anchor == NONE else state.chosen_at[anchor]
        return [] if state.is_chosen[option] else [(leaving, option)]

    def _exits(self, option: int) -> list[Move]:
        anchor = self._state.anchor_of[option]
        others = [NONE] if anchor == NONE else self._state.columns[anchor]
        return [(option, other) for other in others if other != option]

    def _is_tabu(self, leaving: int, entering: int) -> bool:
        return self._tabu_until[leaving if entering == NONE else entering] > self._iteration

    def _tries(self, item: int, moves: list[Move]) -> Iterator[list[Move]]:
        """Make moves and pairs of moves in a random order. Yield each, and then undo it."""
        state = self._state
        end, fault = state.steps + ITERATION_STEPS, 0 if item == NONE else state.fault(item)
        while moves and state.steps < end:
            k = self._below(len(moves))
            moves[k], moves[-1] = moves[-1], moves[k]
            if self._is_tabu(*(first := moves.pop())):
                continue
            before_first = state.mark()
            state.replace(*first)
            if item == NONE or state.fault(item) < fault:
                yield [first]
                for second in self._second_moves(*first):
                    if not self._is_tabu(*second) and second[0] != second[1]:
                        before_second = state.mark()
                        state.replace(*second)
                        yield [first, second]
                        state.undo(before_second)
            state.undo(before_first)

    def _second_moves(self, leaving: int, entering: int) -> Iterator[Move]:
        """Moves that relieve an item that the first move overfilled, or fill one it left short."""
        state, anchor_of = self._state, self._state.anchor_of.__getitem__
        overfull, lacking = self._harmed_items(leaving, entering)
        if overfull != NONE:
            for holder in filter(state.is_chosen.__getitem__, self._some(state.holders[overfull])):
                if (anchor := anchor_of(holder)) == NONE:
                    yield holder, NONE
                    continue
                column = state.columns[anchor if lacking == NONE else lacking]
                first, end = (f(column, anchor, key=anchor_of) for f in (bisect_left, bisect_right))
                state.steps += 10
                yield from ((holder, other) for other in self._some(column[first:end]))
        elif lacking != NONE:
            for option in self._some(state.columns[lacking]):
                yield from self._entry(option) if option != leaving else ()

    def _harmed_items(self, leaving: int, entering: int) -> tuple[int, int]:
        """The overfilled item and the short item with the highest penalties, after a move.

        Items that both of its options hold do not count.
        """
        state, uses, penalty = self._state, self._state.uses, self._state.penalties.__getitem__
        state.steps += len(state.rows[leaving]) + len(state.rows[entering])
        old, new = ([i for i, _, color in state.rows[o] if not color] for o in (leaving, entering))
        overfull = (item for item in new if uses[item] > state.high[item] and item not in old)
        lacking = (item for item in old if uses[item] < state.low[item] and item not in new)
        return max(overfull, key=penalty, default=NONE), max(lacking, key=penalty, default=NONE)

    def _raise_penalty(self, item: int) -> None:
        state, units = self._state, self._units
        if item == NONE:
            state.cost_penalty = min(state.cost_penalty + self._cost_unit, UNIT * MOST_UNITS)
            return
        state.penalties[item] = min(state.penalties[item] + units[item], units[item] * MOST_UNITS)
        self._raises += 1
        if self._raises % (LEAST_RAISES + len(units)) == 0:
            self._decay_penalties()

    def _decay_penalties(self) -> None:
        state = self._state
        for item, unit in enumerate(self._units):
            state.penalties[item] -= (state.penalties[item] - unit) // 4
        state.steps += len(self._units) // 2
        if state.cost_penalty:
            state.cost_penalty -= (state.cost_penalty - self._cost_unit) // 4
            self._decays += 1
            if self._decays % DECAYS_PER_RETURN == 0:
                state.restore(self._best)


def _unit(count: int, total: int) -> int:
    """The penalty at which the mean of `count` numbers with this total counts as UNIT."""
    return max(UNIT * count // max(total, 1), 1)
