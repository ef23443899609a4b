"""The forward pass through the layers of a sweep.

A pass can be paused after every batch of states, which takes milliseconds. Work and memory are
reckoned from the sizes of the layers, and never measured. So a pass gives up at the same point on
every run, and with any number of threads.
"""

import math
from collections.abc import Generator, Iterator
from typing import Any

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.search.algorithms.sweep import layers
from dlx_sudoku.search.algorithms.sweep.layers import Builder, Layer, Step, packed
from dlx_sudoku.search.algorithms.sweep.plan import Choice, Plan

BATCH, PYTHON_BATCH = 2**19, 2**12  # moves to try in one call, for each thread
SHARED_FROM = 2**16  # A step gets one more thread each time its moves to try pass this number.
SLOT_BYTES = 16  # what a state takes in the hash table beside its record, on average
LAYERS_HELD = 3  # the latest, and the next both in its builder and out of it

# A model of the time, for forecasts. Measure it with a profile of the `structure` benchmarks.
STEPS_PER_LAYER = 8000  # besides one for each move that is tried


class TooLarge(Exception):
    """A sweep would take more memory than it may."""


class Sweep:
    """A forward pass.

    Attributes:
        layer: The states that it has reached, each with the ways to reach it.
        work: How many moves have been tried.
        threads: How many threads may make the next layer.
    """

    first_value = threads = 1
    work = 0

    def __init__(self, plan: Plan, max_bytes: int, layer: Layer | None = None) -> None:
        self.plan, self.max_bytes = plan, max_bytes
        self.engine: Any = core if plan.target else layers
        self.start(layer)

    def first_layer(self) -> Layer:
        """The layer that has just the empty state."""
        words, value = self.plan.words, self.first_value
        return Layer(0, words, 1, value.bit_length(), packed([(0, value)], words, 1))

    def start(self, layer: Layer | None = None) -> None:
        """Begin the first pass anew, from this layer or else from the first."""
        self.layer = layer or self.first_layer()
        self._furthest, self._sizes = self.layer.position, [self.layer.size]

    def step(self, k: int) -> tuple[Step, list[Choice]]:
        """The step that follows layer `k`, and the options that each of its moves chooses."""
        return self.plan.step(k)

    def run(self, end: int | None = None) -> Iterator[Layer | None]:
        """Go on until `end` steps are done. Yield each new layer, and None between its batches.

        Without `end`, it goes to the last step, and starts over whenever it finds a better plan.
        """
        plan, builder = self.plan, self.engine.Builder()
        while (position := self.layer.position) < (len(plan) if end is None else end):
            if end is None and plan.improve(position, self.layer.size * (len(plan) - position)):
                self.start()
            else:
                self.layer = yield from self._next_layer(builder)
                if position == self._furthest:
                    self._furthest += 1
                    self._sizes.append(self.layer.size)
            yield self.layer

    def _next_layer(self, builder: Builder) -> Generator[None, None, Layer]:
        layer, (step, _) = self.layer, self.step(self.layer.position)
        tries = layer.size * len(step.moves)
        digits = 1 if step.costs else (layer.bits + tries.bit_length()) // 64 + 1
        most = self.max_bytes // LAYERS_HELD // (8 * (layer.words + digits) + SLOT_BYTES)
        threads = min(self.threads, tries // SHARED_FROM + 1)
        builder.reset(layer.words, digits, threads, layer.size)
        for k, batch in enumerate(self.batches(layer, step, threads)):
            if k > 0:
                yield None
            builder.follow(batch, step)
            if len(builder) > most:
                raise TooLarge
        self.work += tries
        return Layer(layer.position + 1, layer.words, digits, builder.bit_length(), builder.dump())

    @property
    def fraction(self) -> float:
        """The share of the steps that lead to its layer."""
        return self.layer.position / len(self.plan)

    def counts_by_total(self) -> Generator[float, None, dict[int, int]]:
        """Return the number of solutions with each total of the plan's amounts."""
        for _ in self.run():
            yield self.fraction
        return {self.plan.total_of(state): count for state, count in self.layer.items()}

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

    def batches(self, layer: Layer, step: Step, threads: int = 1) -> Iterator[Layer]:
        """Cut a layer into batches. The successors of one batch take little time and memory."""
        tries = (BATCH if self.plan.target else PYTHON_BATCH) * threads
        # The successors wait in a list, which gets a tenth of the memory.
        tries = min(tries, self.max_bytes // 16 // layer.record_bytes)
        size, data = (tries // len(step.moves) + 1) * layer.record_bytes, memoryview(layer.data)
        return (layer._replace(data=data[at : at + size]) for at in range(0, len(data), size))
