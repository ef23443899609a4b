"""Passes through the layers of a sweep: forward to count, and backward to look into the solutions.

A pass lets its caller check the clock after every batch of states, which takes milliseconds. Work
and memory are reckoned from the sizes of the layers, and never measured. So a pass gives up at the
same point on every engine, and with any number of threads.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dlx_sudoku.search.algorithms.sweep import layers
from dlx_sudoku.search.algorithms.sweep.layers import Layer, Step
from dlx_sudoku.search.algorithms.sweep.plan import Plan
from dlx_sudoku.search.engine import core

if TYPE_CHECKING:
    from _dlx_sudoku import Target

BATCH, PYTHON_BATCH = 2**19, 2**12  # moves to try in one call, for each thread
SHARED_FROM = 2**16  # A step gets one more thread for every so many moves to try.
SLOT_BYTES = 16  # what a state takes in the hash table beside its record, on average
LAYERS_HELD = 3  # the latest, the next, and the room that growing the next one takes


Tick = Callable[[float], None]
"""Is told, after every batch, what share of the passes is done. It may raise to end them."""


class TooLarge(Exception):
    """A sweep would take more memory, or more work, than it may."""


class Sweep:
    """A forward pass.

    Attributes:
        position: How many steps are done.
        layer: The states after those steps, each with the ways to reach it.
        work: How many moves have been tried.
    """

    def __init__(self, plan: Plan, target: "Target | None", threads: int, max_bytes: int) -> None:
        self.plan, self.max_bytes, self._threads = plan, max_bytes, threads
        self.engine: Any = core if target else layers
        self._batch = BATCH if target else PYTHON_BATCH
        self.position = self.work = 0
        self.layer = self.lone_state()

    def lone_state(self) -> Layer:
        """A layer with just the empty state, once. A pass in either direction starts with it."""
        return self.loaded(1, bytes(8 * self.plan.words) + (1).to_bytes(8, "little"))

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
            layer, (step, _) = self.layer, self.plan.step(self.position)
            tries = len(layer) * len(step.moves)
            ahead = len(layer) * (len(self.plan) - self.position)
            if end is None and self.plan.improve(self.position, ahead):
                self.position, self.layer = 0, self.lone_state()
                yield True
                continue
            threads = min(self._threads, tries // SHARED_FROM + 1)
            most = self.clear(spare, layer.bit_length() + tries.bit_length(), threads, len(layer))
            for begin, stop in self.batches(layer, step, threads):
                if begin:
                    yield False
                spare.follow(layer, step, begin, stop)
                if len(spare) > most:
                    raise TooLarge
            self.position, self.layer, self.work = self.position + 1, spare, self.work + tries
            # The layer that the pass began with may be one that its caller keeps.
            spare = self.engine.Layer() if layer is given else layer
            yield True

    def clear(self, layer: Layer, count_bits: int, threads: int, expected: int) -> int:
        """Make a layer ready for counts of so many bits. Return how many states it may hold."""
        digits = count_bits // 64 + 1
        layer.reset(self.plan.words, digits, threads, expected)
        return self.max_bytes // LAYERS_HELD // (8 * (self.plan.words + digits) + SLOT_BYTES)

    def batches(self, layer: Layer, step: Step, threads: int = 1) -> Iterator[tuple[int, int]]:
        """Cut a layer into ranges. The successors of one range take little time and memory."""
        states = len(layer)  # The successors wait in a list, which gets a tenth of the memory.
        tries = min(self._batch * threads, self.max_bytes // 128 // (layer.words + layer.digits))
        size = tries // len(step.moves) + 1
        return ((begin, min(begin + size, states)) for begin in range(0, states, size))


def layers_backward(
    sweep: Sweep, room: int, tick: Tick, end: int | None = None
) -> Iterator[tuple[int, Layer]]:
    """Yield the layers, with their positions, from `end` back to where the sweep stands.

    They are made going forward, and kept. If they do not fit in `room` bytes, only every second
    one is kept, or every fourth, and those between are made again when they are wanted.
    """
    first = sweep.position
    kept, stride, used = [(first, sweep.layer)], 1, 0
    for is_new in sweep.run(end):
        tick(sweep.position / len(sweep.plan) / 2)
        if is_new and sweep.position == first:  # The sweep has started over.
            kept, stride, used = [(first, sweep.layer.copy())], 1, 0
        elif is_new and (sweep.position - first) % stride == 0:
            kept.append((sweep.position, sweep.layer.copy()))
            used += _bytes_of(sweep.layer)
            while used > room * 2 // 3:  # The rest is for the layers that will be made again.
                if len(kept) == 2:
                    raise TooLarge
                kept, stride = kept[::2], 2 * stride
                used = sum(_bytes_of(layer) for _, layer in kept[1:])
    end = sweep.position
    while kept:
        position, layer = kept.pop()
        if position == end:
            yield position, layer
        else:
            sweep.position, sweep.layer = position, layer
            yield from layers_backward(sweep, room - used, tick, end)
        used -= _bytes_of(layer)
        end = position - 1


def _bytes_of(layer: Layer) -> int:
    return 8 * len(layer) * (layer.words + layer.digits)


def option_counts(sweep: Sweep, room: int, tick: Tick) -> tuple[int, list[int]]:
    """Return the number of solutions, and how many of them hold each option."""
    plan, found = sweep.plan, [0] * sweep.plan.matrix.option_count
    history = layers_backward(sweep, room, tick)
    total = total_count(next(history)[1])
    later, layer = sweep.lone_state(), sweep.engine.Layer()
    for k, reached in history if total else ():
        step, choices = plan.step(k)
        sweep.clear(layer, later.bit_length() + len(step.moves).bit_length(), 1, len(later))
        for begin, end in sweep.batches(reached, step):
            solutions = layer.precede(later, reached, step, begin, end)
            for options, more in zip(choices, solutions, strict=True):
                for option in options:
                    found[option] += more
            tick(1 - k / len(plan) / 2)
        later, layer = layer, later
    return total, found


def ranked_solutions(
    sweep: Sweep, room: int, tick: Tick, draw: Callable[[int], Sequence[int]]
) -> list[list[int]]:
    """Return the solutions with the ranks that `draw` chooses, when told how many there are."""
    plan = sweep.plan
    history = layers_backward(sweep, room, tick)
    if not (total := total_count(next(history)[1])):
        return []
    walkers: layers.Walkers = sweep.engine.Walkers(
        plan.words, total.bit_length() // 64 + 1, draw(total)
    )
    for k, reached in history:
        step, choices = plan.step(k)
        for begin, end in sweep.batches(reached, step):
            walkers.look_back(reached, step, begin, end)
            tick(1 - k / len(plan) / 2)
        walkers.step_back(choices)
    return walkers.paths()


def counts_by_total(sweep: Sweep, tick: Tick) -> dict[int, int]:
    """Return the number of solutions with each total of the plan's amounts."""
    for _ in sweep.run():
        tick(sweep.position / len(sweep.plan))
    return {sweep.plan.total_of(state): count for state, count in _records(sweep.layer)}


def total_count(last: Layer) -> int:
    """The number of solutions, from the last layer."""
    return sum(count for _, count in _records(last))


def _records(layer: Layer) -> Iterator[tuple[int, int]]:
    return layers.records(layer.dump(), layer.words, layer.digits)
