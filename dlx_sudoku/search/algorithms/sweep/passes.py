"""The forward pass through the layers of a sweep.

A pass can be paused after every batch of states, which takes milliseconds. Work and memory are
reckoned from the sizes of the layers, and never measured. So a pass gives up at the same point on
every engine, and with any number of threads.
"""

import math
from collections.abc import Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.search.algorithms.sweep import layers
from dlx_sudoku.search.algorithms.sweep.layers import Layer, Step
from dlx_sudoku.search.algorithms.sweep.plan import Choice, Plan

if TYPE_CHECKING:
    from _dlx_sudoku import Target

BATCH, PYTHON_BATCH = 2**19, 2**12  # moves to try in one call, for each thread
SHARED_FROM = 2**16  # A step gets one more thread each time its moves to try pass this number.
SLOT_BYTES = 16  # what a state takes in the hash table beside its record, on average
LAYERS_HELD = 3  # the latest, the next, and the room that growing the next one takes

# A model of the time, for forecasts. Measure it with a profile of the `structure` benchmarks.
STEPS_PER_LAYER = 8000  # besides one for each move that is tried


class TooLarge(Exception):
    """A sweep would take more memory than it may."""


class Sweep:
    """A forward pass.

    Attributes:
        position: How many steps are done.
        layer: The states after those steps, each with the ways to reach it.
        work: How many moves have been tried.
        threads: How many threads may make the next layer.
    """

    def __init__(self, plan: Plan, target: "Target | None", threads: int, max_bytes: int) -> None:
        self.plan, self.max_bytes, self.threads = plan, max_bytes, threads
        self.engine: Any = core if target else layers
        self._batch = BATCH if target else PYTHON_BATCH
        self.work = 0
        self.start_at(0, self.lone_state())

    def start_at(self, position: int, layer: Layer) -> None:
        """Begin the first pass anew, from the layer that is at this position."""
        self.position, self.layer = position, layer
        self._furthest, self._sizes = position, [len(layer)]

    def step(self, k: int) -> tuple[Step, list[Choice]]:
        """The step that follows layer `k`, and the options that each of its moves chooses."""
        return self.plan.step(k)

    def lone_state(self) -> Layer:
        """A layer with just the empty state, once. A pass in either direction starts with it."""
        return self.layer_of([0], 1)

    def layer_of(self, states: Iterable[int], value: int) -> Layer:
        """A layer of these states, each with this value of one digit."""
        digit, size = value.to_bytes(8, "little"), 8 * self.plan.words
        return self.loaded(1, b"".join(state.to_bytes(size, "little") + digit for state in states))

    def loaded(self, digits: int, data: bytes) -> Layer:
        """The layer that was dumped as this data."""
        layer: Layer = self.engine.Layer()
        layer.reset(self.plan.words, digits, 1, 0)
        layer.load(data)
        return layer

    def run(self, end: int | None = None) -> Iterator[bool]:
        """Go on until `end` steps are done. After each batch, yield whether the layer is a new one.

        Without `end`, it goes to the last step, and starts over whenever it finds a better plan.
        """
        given, spare = self.layer, self.engine.Layer()
        while self.position < (len(self.plan) if end is None else end):
            layer, (step, _) = self.layer, self.step(self.position)
            tries = len(layer) * len(step.moves)
            ahead = len(layer) * (len(self.plan) - self.position)
            if end is None and self.plan.improve(self.position, ahead):
                self.start_at(0, self.lone_state())
                yield True
                continue
            threads = min(self.threads, tries // SHARED_FROM + 1)
            most = self.clear(spare, self._value_bits(tries), threads, len(layer))
            for begin, stop in self.batches(layer, step, threads):
                if begin:
                    yield False
                spare.follow(layer, step, begin, stop)
                if len(spare) > most:
                    raise TooLarge
            self.position, self.layer, self.work = self.position + 1, spare, self.work + tries
            self._finish_layer()
            if self.position > self._furthest:
                self._furthest = self.position
                self._sizes.append(len(self.layer))
            # The layer that the pass began with may be one that its caller keeps.
            spare = self.engine.Layer() if layer is given else layer
            yield True

    def counts_by_total(self) -> Generator[float, None, dict[int, int]]:
        """Return the number of solutions with each total of the plan's amounts."""
        for _ in self.run():
            yield self.position / len(self.plan)
        return {self.plan.total_of(state): count for state, count in self.records(self.layer)}

    def steps_left(self) -> float:
        """A guess at the work that is left of the first pass.

        The widths give one guess, and the latest growth, which will slow down, gives another.
        """
        plan, sizes = self.plan, self._sizes
        log_states, left = plan.log_states, len(plan) - self._furthest
        if (span := len(sizes) // 4) > 0:
            growth = max(math.log2((sizes[-1] + 1) / (sizes[-1 - span] + 1)) / span, 0)
            log_states = min(log_states, math.log2(sizes[-1] * left + 1) + growth * left / 3)
        tries = math.exp2(min(log_states, 500)) * (4 + plan.matrix.option_count / len(plan))
        return left * STEPS_PER_LAYER + tries

    @staticmethod
    def records(layer: Layer) -> Iterator[tuple[int, int]]:
        """The states of a layer, with their counts."""
        return layers.records(layer.dump(), layer.words, layer.digits)

    def clear(self, layer: Layer, count_bits: int, threads: int, expected: int) -> int:
        """Make a layer ready for counts of this many bits. Return how many states it may hold."""
        digits = count_bits // 64 + 1
        layer.reset(self.plan.words, digits, threads, expected)
        return self.max_bytes // LAYERS_HELD // (8 * (self.plan.words + digits) + SLOT_BYTES)

    def batches(self, layer: Layer, step: Step, threads: int = 1) -> Iterator[tuple[int, int]]:
        """Cut a layer into ranges. The successors of one range take little time and memory."""
        states = len(layer)  # The successors wait in a list, which gets a tenth of the memory.
        tries = min(self._batch * threads, self.max_bytes // 128 // (layer.words + layer.digits))
        size = tries // len(step.moves) + 1
        return ((begin, min(begin + size, states)) for begin in range(0, states, size))

    def _value_bits(self, tries: int) -> int:
        """The most bits that a count of the next layer can have."""
        return self.layer.bit_length() + tries.bit_length()

    def _finish_layer(self) -> None:
        """A subclass may drop states from the layer that has just been made."""
