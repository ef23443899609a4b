"""The layers of a sweep, in plain Python. They are the specification of the compiled ones.

A state is a whole number, in which each open item has some bits; `fields.py` lays them out. The
methods take a range of a layer's states at a time, so that their callers can watch the clock.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Move = tuple[int, int, int]
"""The bits that must be clear before a move, the bits that it sets, and the number that it adds."""

CounterRange = tuple[int, int, int, int, int, int]
"""The place and mask of an item's count; the least and most that it may be; and the range in which
the item will end within its bounds whatever follows. All counts in that range become its first."""


class Step(NamedTuple):
    """The ways to choose among the next few options, and the checks that follow them.

    Attributes:
        moves: The move that takes no option, and then one for each other way.
        counters: One for each counted item of these options.
        need: The bits that must be set afterward, since no later option could set them.
        keep: The bits of the items that are still open afterward.
        costs: The cost of each move. A sweep that counts has none.
    """

    moves: list[Move]
    counters: Sequence[CounterRange]
    need: int
    keep: int
    costs: Sequence[int] = ()


def successors(state: int, step: Step) -> Iterator[tuple[int, int]]:
    """Yield the number of each move that a state allows, and the state that it leads to."""
    for move, (forbid, put, add) in enumerate(step.moves):
        if state & forbid or (state | put) & step.need != step.need:
            continue
        after = (state | put) + add
        for place, mask, least, most, first_safe, last_safe in step.counters:
            times = after >> place & mask
            if not least <= times <= most:
                break
            if first_safe <= times <= last_safe:
                after -= (times - first_safe) << place
        else:
            yield move, after & step.keep


class Layer:
    """Distinct states, each with a count. In a sweep with costs, its least cost takes that place.

    The compiled layer needs to know the 64-bit words of a state and of a count, the number of
    threads that fill it, and a guess at its size. Here they matter only to `dump` and `load`.
    """

    def __init__(self) -> None:
        self.reset(1, 1, 1, 0)

    def reset(self, words: int, digits: int, threads: int, expected: int) -> None:
        """Drop all states."""
        self.words, self.digits = words, digits
        self.counts: dict[int, int] = {}
        self._listed: list[tuple[int, int]] = []

    def __len__(self) -> int:
        return len(self.counts)

    def bit_length(self) -> int:
        """The length of the largest count."""
        return max(self.counts.values(), default=0).bit_length()

    def between(self, begin: int, end: int) -> list[tuple[int, int]]:
        """Some of the states of a finished layer, with their counts."""
        self._listed = self._listed or list(self.counts.items())
        return self._listed[begin:end]

    def copy(self) -> "Layer":
        """A copy, to be read and never filled."""
        other = Layer()
        other.words, other.digits, other.counts = self.words, self.digits, self.counts.copy()
        return other

    def dump(self) -> bytes:
        """Each state and then its count, in little-endian words."""
        shift, size = 64 * self.words, 8 * (self.words + self.digits)
        records = (state | count << shift for state, count in self.counts.items())
        return b"".join(record.to_bytes(size, "little") for record in records)

    def load(self, data: bytes) -> None:
        """Add the states that `dump` wrote."""
        for state, count in records(data, self.words, self.digits):
            self.counts[state] = self.counts.get(state, 0) + count

    def follow(self, earlier: "Layer", step: Step, begin: int, end: int) -> None:
        """Add the successors of an earlier layer's states. A count is the ways to reach a state."""
        for state, value in earlier.between(begin, end):
            for move, after in successors(state, step):
                if step.costs:
                    cost = value + step.costs[move]
                    self.counts[after] = min(self.counts.get(after, cost), cost)
                else:
                    self.counts[after] = self.counts.get(after, 0) + value

    def prune(self, prices: list[float], limit: float, width: int) -> tuple[float, float]:
        """Keep about `width` states with the least estimates, and none with one above the limit.

        A state's estimate is its cost plus the prices of its set bits. Of the estimates within the
        limit, return the least, and the least that was dropped. Infinity stands for none. The core
        lowers each estimate by a tiny amount, to break ties.
        """
        estimates = (
            (
                cost + sum(prices[bit] for bit in range(state.bit_length()) if state >> bit & 1),
                state,
            )
            for state, cost in self.counts.items()
        )
        ranked = sorted(pair for pair in estimates if pair[0] <= limit)
        self.counts = {state: self.counts[state] for _, state in ranked[:width]}
        least, cutoff = (ranked[k][0] if k < len(ranked) else math.inf for k in (0, width))
        return least, cutoff

    def arrivals(
        self, reached: "Layer", step: Step, begin: int, end: int
    ) -> list[tuple[int, int, int, int]]:
        """Each way from `reached` into this layer: a state, its cost, a move, the next state."""
        return [
            (state, cost, move, after)
            for state, cost in reached.between(begin, end)
            for move, after in successors(state, step)
            if after in self.counts
        ]

    def precede(
        self, later: "Layer", reached: "Layer", step: Step, begin: int, end: int
    ) -> list[int]:
        """Add those states of `reached` that lead to the later layer. Return each move's solutions.

        Here and in `later`, a count is the ways to finish from a state. So the solutions that make
        a move are the ways to reach its first state, times the ways to finish from its second.
        """
        solutions = [0] * len(step.moves)
        for state, ways_here in reached.between(begin, end):
            for move, after in successors(state, step):
                if ways_on := later.counts.get(after):
                    self.counts[state] = self.counts.get(state, 0) + ways_on
                    solutions[move] += ways_here * ways_on
        return solutions


def records(data: bytes, words: int, digits: int) -> Iterator[tuple[int, int]]:
    """Yield the states and counts that a layer dumped."""
    for start in range(0, len(data), 8 * (words + digits)):
        middle = start + 8 * words
        count = int.from_bytes(data[middle : middle + 8 * digits], "little")
        yield int.from_bytes(data[start:middle], "little"), count


class Walkers:
    """Finds the solutions that have certain ranks, by walking from the last layer to the first.

    A walker has a state, and a rank among the ways to reach it. Those ways are numbered by their
    last move, then by the state before that move, and so on back. So the numbering does not depend
    on the order in which a layer holds its states.
    """

    def __init__(self, words: int, digits: int, ranks: Sequence[int]) -> None:
        self._walkers = [(0, rank) for rank in ranks]
        self._arrivals: dict[int, list[tuple[int, int, int]]] = {0: []}
        self._paths: list[list[int]] = [[] for _ in ranks]

    def look_back(self, reached: Layer, step: Step, begin: int, end: int) -> None:
        """Note the moves that lead from a layer's states to the walkers' states."""
        for state, count in reached.between(begin, end):
            for move, after in successors(state, step):
                if after in self._arrivals:
                    self._arrivals[after].append((move, state, count))

    def step_back(self, choices: Sequence[Sequence[int]]) -> None:
        """Move each walker to the layer that was looked at, given the options of each move."""
        for arrivals in self._arrivals.values():
            arrivals.sort()
        for k, (state, rank) in enumerate(self._walkers):
            for move, before, count in self._arrivals[state]:
                if rank < count:
                    self._walkers[k] = before, rank
                    self._paths[k] += choices[move]
                    break
                rank -= count
        self._arrivals = {state: [] for state, _ in self._walkers}

    def paths(self) -> list[list[int]]:
        """The options that each walker has passed through."""
        return self._paths
