"""The forward pass through the layers of a sweep.

A pass can be paused after every batch of states, which takes milliseconds. Work and memory are
reckoned from the sizes of the layers, and never measured. So a pass gives up at the same point on
every run, and with any number of threads.
"""

import math
from collections.abc import Generator, Iterator
from typing import Any

from dlx_sudoku.runtime.engine import core
from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.algorithms.sweep import layers
from dlx_sudoku.search.algorithms.sweep.layers import Layer, Step, packed
from dlx_sudoku.search.algorithms.sweep.plan import Plan

BATCH, PYTHON_BATCH = 2**19, 2**12  # moves to try in one call, for each thread
SHARED_FROM = 2**16  # A step gets one more thread each time its moves to try pass this number.
SLOT_BYTES = 16  # what a state takes in the hash table beside its record, on average
LAYERS_HELD = 3  # the latest, and the next both in its builder and out of it
MEMORY_SHARE = 3 / 4  # of a job's memory. The rest is for other algorithms, and for a checkpoint.
STEPS_PER_LAYER = 8000  # for forecasts, besides one step for each move that is tried


class TooLarge(Exception):
    """A sweep would take more memory than it may."""


class Sweeping(Algorithm):
    """An algorithm that runs one sweep at a time."""

    sweep: "Sweep | None" = None
    nodes = 0

    @property
    def least_turn(self) -> float:
        """Simplifying the problem and finding an order cannot pause."""
        return 0 if self._work else self.python_pass

    def close(self) -> None:
        super().close()
        self.sweep = None


class Sweep:
    """A forward pass. It uses the threads of its owner's turns, and adds to its steps and nodes.

    Attributes:
        layer: The states that it has reached, each with the ways to reach it.
        steps_back: How far a backward pass has come from the last layer.
    """

    steps_back = 0

    def __init__(self, owner: Sweeping, plan: Plan, max_bytes: int) -> None:
        self.owner, self.plan, self.max_bytes = owner, plan, max_bytes
        self.engine: Any = core if plan.target else layers
        self._builder = self.engine.Builder()
        self.start(self.first_layer())

    def first_layer(self) -> Layer:
        """The empty state alone. A layer holds each cost less the floor, so none is negative."""
        words, value = self.plan.words, -self.plan.floor if self.plan.costs else 1
        return Layer(0, words, 1, value.bit_length(), packed([(0, value)], words, 1))

    def start(self, layer: Layer) -> None:
        """Begin the first pass anew, from this layer."""
        self.layer, self._furthest, self._sizes = layer, layer.position, [layer.size]

    def advance(self) -> Work:
        """Make the next layer, or start over if the first pass has found a better plan."""
        yield
        plan, position, size = self.plan, self.layer.position, self.layer.size
        is_new = position == self._furthest
        if is_new and plan.improve(position, size * (len(plan) - position)):
            return self.start(self.first_layer())
        self.layer = yield from self._next_layer()
        if is_new:
            self._furthest += 1
            self._sizes.append(self.layer.size)

    def _next_layer(self) -> Generator[None, None, Layer]:
        builder, layer, step = self._builder, self.layer, self.plan.step(self.layer.position)
        tries = layer.size * len(step.moves)
        digits = 1 if step.costs else (layer.bits + tries.bit_length()) // 64 + 1
        most = self.max_bytes // LAYERS_HELD // (8 * (layer.words + digits) + SLOT_BYTES)
        threads = min(self.owner.budget.threads, tries // SHARED_FROM + 1)
        builder.reset(layer.words, digits, threads, layer.size)
        for k, batch in enumerate(self.batches(layer, step, threads)):
            if k > 0:
                yield
            builder.follow(batch, step)
            if len(builder) > most:
                raise TooLarge
        self.owner.steps += tries
        self.owner.nodes += tries
        return Layer(layer.position + 1, layer.words, digits, builder.bit_length(), builder.dump())

    @property
    def passes_done(self) -> float:
        """This rises to 1 on the way forward, and to 2 on the way back."""
        return (self._furthest + self.steps_back) / len(self.plan)

    def counts_by_total(self) -> Generator[None, None, dict[int, int]]:
        """Return the number of solutions with each total of the plan's amounts."""
        while self.layer.position < len(self.plan):
            yield from self.advance()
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
