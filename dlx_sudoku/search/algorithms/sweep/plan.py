"""Turns an order of the options into the steps of a sweep.

Making a layer costs more than trying a few more moves. So neighboring groups of options that are
small make one step together, whose moves are the ways to choose from each group.

To count solutions by a total, that total is kept in the state too, above all the fields.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithms.sweep.fields import Fields
from dlx_sudoku.search.algorithms.sweep.layers import CounterRange, Step
from dlx_sudoku.search.algorithms.sweep.order import Order, grown_orders, plain_orders
from dlx_sudoku.search.matrix import Subproblem

MOST_GROUPS, MOST_MOVES = 3, 27  # for a step of several groups
# A round of the search for an order takes about a sixth as long as sweeping this many states for
# each entry of the matrix.
STATES_PER_ROUND = 80
LEAST_GAIN = 0.3  # in bits. A new order must beat what is left of the old one by this much.
CACHED_ENTRIES = 4096
# A plan whose `log_states` is at most NARROW can usually be swept within seconds, as the guess is
# too high. Above WIDE, not even a beam competes with other algorithms.
NARROW, WIDE = 40, 64


class Plan:
    """The steps of a sweep, for a job whose matrix `components.factor` made.

    Attributes:
        costs: The cost of each option, or none for a sweep that counts.
        floor: The sum of the negative costs.
        fields: The bits of each item.
        places: Where each item's field begins.
        groups: The options of each group of the order.
        steps: The groups of options that make each step.
        opening: For each step, the items whose first option is in it.
        closing: For each step, the items whose last option is in it.
        order: The options in order, and the widths of the frontiers.
        log_states: A guess at the base-2 logarithm of the states in all layers.
        rounds: How many rounds of searching led to that order.
        words: How many 64-bit words a state takes.
    """

    def __init__(self, job: Job, amounts: Sequence[int] = (), costs: Sequence[int] = ()) -> None:
        self.matrix, self.target, self._amounts = job.matrix, job.target, amounts
        self.costs, self.floor = costs, sum(cost for cost in costs if cost < 0)
        self.fields = Fields(job.matrix, MOST_GROUPS)
        orders = grown_orders if job.target else plain_orders
        self._orders = orders(job.matrix, self.fields.sizes, job.deadline.check)
        self._rounds_done = 1
        self._adopt(next(self._orders))

    def __len__(self) -> int:
        return len(self.steps)

    def step(self, k: int) -> Step:
        """Make the step that follows layer `k`. All steps together would be too large."""
        size, ones = 64 * self.words, (1 << 64 * self.words) - 1
        need = unmet = closed = 0
        for item in self.closing[k]:
            field = (1 << self.fields.bits[item]) - 1 << self.places[item]
            closed |= field
            if item < len(self.matrix.low) and self.matrix.low[item] and field.bit_count() == 1:
                need |= field
                unmet |= field * (self.order.first[item] >= self.steps[k].start)
        ways: list[tuple[int, int, int, tuple[int, ...]]] = [(0, 0, 0, ())]
        for group in self.steps[k]:
            earlier = ways.copy()
            for option in self.groups[group]:
                masks = self._option_masks(option)
                forbid, put, add = masks & ones, masks >> size & ones, masks >> 2 * size
                for forbidden, set_bits, added, chosen in earlier:
                    if not set_bits & forbid:
                        ways.append(
                            (forbidden | forbid, set_bits | put, added + add, (*chosen, option))
                        )
        # A needed item that is open in this step alone must be covered by the move itself.
        ways[1:] = [way for way in ways[1:] if way[1] & unmet == unmet]
        moves = [(forbid, put, add & ones) for forbid, put, add, _ in ways]
        choices = [way[3] for way in ways]
        costs = [sum(map(self.costs.__getitem__, one)) for one in choices] if self.costs else ()
        return Step(moves, self._counters.get(k, ()), need, ones ^ closed, costs, choices)

    def total_of(self, state: int) -> int:
        """The total in a state of the last layer. A negative one has wrapped around."""
        size = 64 * self.words
        return (state - (state >> size - 1 << size)) >> self._total_place

    def improve(self, position: int, states_ahead: int) -> bool:
        """Look for a better order if the states ahead warrant it. Return whether to start over.

        A sweep calls this as it goes, since only its own layers tell how much an order is worth.
        """
        if states_ahead < STATES_PER_ROUND * len(self.matrix.items) * self._rounds_done**2:
            return False
        best, self._rounds_done = next(self._orders), self._rounds_done + 1
        if best.log_states() > self.order.log_states(self.steps[position].start) - LEAST_GAIN:
            return False
        self._adopt(best)
        return True

    def repeat(self, rounds: int) -> None:
        """Become the plan that an earlier run had after this many rounds of searching."""
        while self._rounds_done < rounds:
            self._rounds_done += 1
            self._adopt(next(self._orders))

    def layout(self) -> list[object]:
        """All that gives a state its meaning. A saved layer is good for a plan with this layout."""
        return [self.matrix.arguments(), self.order, self.steps, self.places, self.fields.bits]

    def halves(self) -> tuple[Subproblem, Subproblem]:
        """Two subproblems that partition the solutions, and whose widest layers are smaller.

        If an item that is covered once is open there, one half covers it before that layer, and the
        other half after. Failing that, one half includes an option nearby, and one excludes it.
        """
        matrix, order, groups = self.matrix, self.order, len(self.order.ends)
        widest = max(range(groups), key=lambda k: (order.widths[k], min(k, groups - k)))
        passed, holders = set(order.options[: order.ends[widest]]), matrix.holders()
        cuts = []
        for item, bounds in enumerate(zip(matrix.low, matrix.high, strict=True)):
            if bounds == (1, 1) and order.first[item] <= widest < order.last[item]:
                before = [option for option in holders[item] if option in passed]
                cuts.append((before, [option for option in holders[item] if option not in passed]))
        if cuts:
            before, after = max(cuts, key=lambda cut: min(map(len, cut)))
            return Subproblem((), before), Subproblem((), after)
        option = self.groups[widest][-1]
        return Subproblem((), [option]), Subproblem([option], ())

    def _adopt(self, order: Order) -> None:
        self.order, self.log_states, self.rounds = order, order.log_states(), self._rounds_done
        self.groups = [order.options[start:end] for start, end in pairwise([0, *order.ends])]
        self.steps = _join_groups(list(map(len, self.groups)))
        step_of = [k for k, groups in enumerate(self.steps) for _ in groups]
        self.opening, self.closing = ([list[int]() for _ in self.steps] for _ in range(2))
        for item, (first, last) in enumerate(zip(order.first, order.last, strict=True)):
            self.opening[step_of[first]].append(item)
            self.closing[step_of[last]].append(item)
        self.places, self._total_place = self.fields.places(self.opening, self.closing)
        total_bits = sum(map(abs, self._amounts)).bit_length() + 1 if self._amounts else 0
        self.words = -(-(self._total_place + total_bits) // 64)
        self._counters = self._make_counters() if self.fields.supply else {}
        self._cached_masks = lru_cache(CACHED_ENTRIES)(self._entry_masks)

    def _make_counters(self) -> dict[int, list[CounterRange]]:
        rows, left = self.matrix.weighted_rows(), self.fields.supply.copy()
        counters = defaultdict(list)
        for k, groups in enumerate(self.steps):
            options = chain(*self.groups[groups.start : groups.stop])
            entries = [entry for option in options for entry in rows[option] if entry[0] in left]
            for item, weight in entries:
                left[item] -= weight
            for item in dict(entries):
                low, high, rest = self.matrix.low[item], self.matrix.high[item], left[item]
                place, mask = self.places[item], (1 << self.fields.bits[item]) - 1
                safe = low, max(high - rest, -1)
                counters[k].append((place, mask, max(low - rest, 0), high, *safe))
        return counters

    def _option_masks(self, option: int) -> int:
        """An option's move as one number, which has its three masks side by side."""
        matrix = self.matrix
        entries = slice(matrix.starts[option], matrix.starts[option + 1])
        details: list[Sequence[int]] = [matrix.items[entries]]
        if matrix.colors or matrix.weights:
            blank = [0] * len(details[0])
            details += matrix.colors[entries] or blank, matrix.weights[entries] or [1] * len(blank)
        masks = sum(map(self._cached_masks, *details))
        if self._amounts:
            masks += self._amounts[option] << self._total_place + 128 * self.words
        return masks

    def _entry_masks(self, item: int, color: int = 0, weight: int = 1) -> int:
        forbid, put, add = self.fields.move(item, color, weight)
        return (forbid | put << 64 * self.words | add << 128 * self.words) << self.places[item]


def _join_groups(sizes: list[int]) -> list[range]:
    """The groups that make each step, given the number of options in each group."""
    starts, moves = [0], 1
    for group, size in enumerate(sizes):
        moves *= size + 1
        if group > 0 and (moves > MOST_MOVES or group - starts[-1] == MOST_GROUPS):
            starts.append(group)
            moves = size + 1
    return [range(start, end) for start, end in pairwise([*starts, len(sizes)])]
