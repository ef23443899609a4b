"""The layers of a sweep, in plain Python. They are the specification of the compiled ones.

A state is a whole number, in which each open item has some bits; `fields.py` lays them out. Its
*value* is a count, or in a sweep with costs its least cost.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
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
        choices: The options that each move chooses.
    """

    moves: list[Move]
    counters: Sequence[CounterRange]
    need: int
    keep: int
    costs: Sequence[int] = ()
    choices: Sequence[tuple[int, ...]] = ()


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


class Layer(NamedTuple):
    """Distinct states, each with a value. A batch of a layer's states is a layer too."""

    position: int  # how many steps lead to it
    words: int  # the 64-bit words of a state
    digits: int  # the 64-bit words of a value
    bits: int  # No value is longer than this.
    data: bytes | memoryview  # each state and then its value, in little-endian words

    @property
    def record_bytes(self) -> int:
        """The size of a state with its value."""
        return 8 * (self.words + self.digits)

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.data) // self.record_bytes

    def items(self) -> Iterator[tuple[int, int]]:
        """The states with their values."""
        shift, size = 64 * self.words, self.record_bytes
        for start in range(0, len(self.data), size):
            record = int.from_bytes(self.data[start : start + size], "little")
            yield record & (1 << shift) - 1, record >> shift


def packed(items: Iterable[tuple[int, int]], words: int, digits: int) -> bytes:
    """The data of a layer that has these states and values."""
    records = (state | value << 64 * words for state, value in items)
    return b"".join(record.to_bytes(8 * (words + digits), "little") for record in records)


class Builder:
    """A layer that is being made."""

    def reset(self, words: int, digits: int, threads: int, expected: int) -> None:
        """Begin a layer. Only the core has a use for the threads and for the guess at the size."""
        self._shape, self._values = (words, digits), dict[int, int]()

    def __len__(self) -> int:
        return len(self._values)

    def bit_length(self) -> int:
        """The length of the largest value."""
        return max(self._values.values(), default=0).bit_length()

    def dump(self) -> bytes:
        """The layer's data."""
        return packed(self._values.items(), *self._shape)

    def follow(self, earlier: Layer, step: Step) -> None:
        """Add the successors of an earlier layer's states. A count is the ways to reach a state."""
        for state, value in earlier.items():
            for move, after in successors(state, step):
                if step.costs:
                    cost = value + step.costs[move]
                    self._values[after] = min(self._values.get(after, cost), cost)
                else:
                    self._values[after] = self._values.get(after, 0) + value

    def precede(self, later: "Builder", reached: Layer, step: Step) -> list[int]:
        """Add those states of `reached` that lead to the later layer. Return each move's solutions.

        Here and in `later`, a count is the ways to finish from a state. So the solutions that make
        a move are the ways to reach its first state, times the ways to finish from its second.
        """
        solutions = [0] * len(step.moves)
        for state, ways_here in reached.items():
            for move, after in successors(state, step):
                if ways_on := later._values.get(after):
                    self._values[state] = self._values.get(state, 0) + ways_on
                    solutions[move] += ways_here * ways_on
        return solutions


def prune(
    layer: Layer, prices: list[float], limit: float, width: int
) -> tuple[bytes, float, float]:
    """Keep about `width` states with the least estimates, and none with one above the limit.

    A state's estimate is its cost plus the prices of its set bits. Return the data of those that
    stay; and of the estimates within the limit, the least, and the least that was dropped. Infinity
    stands for none. The core lowers each estimate by a tiny amount, to break ties.
    """
    ranked = []
    for state, cost in layer.items():
        paid = sum(prices[bit] for bit in range(state.bit_length()) if state >> bit & 1)
        if cost + paid <= limit:
            ranked.append((cost + paid, (state, cost)))
    ranked.sort()
    least, cutoff = (ranked[k][0] if k < len(ranked) else math.inf for k in (0, width))
    return packed((item for _, item in ranked[:width]), layer.words, layer.digits), least, cutoff


class Arrivals:
    """The ways into the states of a layer, which may repeat them. The ways' values must fit it."""

    def __init__(self, wanted: Layer) -> None:
        self._shape, self._wanted = (wanted.words, wanted.digits), list(wanted.items())
        self._ways = {state: list[tuple[int, int, int]]() for state, _ in self._wanted}

    def find(self, reached: Layer, step: Step) -> None:
        """Add the ways that come from this layer."""
        for state, value in reached.items():
            for move, after in successors(state, step):
                if after in self._ways:
                    self._ways[after].append((move, state, value))

    def into(self, k: int) -> list[tuple[int, int, int]]:
        """The ways into the k-th wanted state: each a move, the state before it, and its value."""
        return self._ways[self._wanted[k][0]]

    def by_rank(self) -> tuple[list[int], bytes]:
        """Take each wanted value as a rank, and go back by the way in whose count it falls.

        Return the moves, and the data of the states before them with the ranks within their counts.
        """
        moves, earlier = [], []
        for state, rank in self._wanted:
            for move, before, count in sorted(self._ways[state]):
                if rank < count:
                    moves.append(move)
                    earlier.append((before, rank))
                    break
                rank -= count
        return moves, packed(earlier, *self._shape)
