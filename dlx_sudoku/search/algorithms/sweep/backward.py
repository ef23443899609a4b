"""Backward passes through the layers of a sweep, for marginals and samples.

Each function yields the share of its work that is done after every batch of states, and can be
paused there. The layers that it keeps may take as much memory again as the sweep itself.
"""

from collections.abc import Callable, Generator, Iterator, Sequence

from dlx_sudoku.search.algorithms.sweep.layers import Layer, Walkers
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, TooLarge


def option_counts(sweep: Sweep) -> Generator[float, None, tuple[int, list[int]]]:
    """Return the number of solutions, and how many of them hold each option."""
    plan, found = sweep.plan, [0] * sweep.plan.matrix.option_count
    total, history = yield from _go_forward(sweep)
    later, layer = sweep.lone_state(), sweep.engine.Layer()
    for k, reached in history:
        yield 1 - k / len(plan) / 2
        if reached is None:
            continue
        step, choices = plan.step(k)
        sweep.clear(layer, later.bit_length() + len(step.moves).bit_length(), 1, len(later))
        for begin, end in sweep.batches(reached, step):
            solutions = layer.precede(later, reached, step, begin, end)
            for options, more in zip(choices, solutions, strict=True):
                for option in options:
                    found[option] += more
            yield 1 - k / len(plan) / 2
        later, layer = layer, later
    return total, found


def ranked_solutions(
    sweep: Sweep, draw: Callable[[int], Sequence[int]]
) -> Generator[float, None, tuple[int, list[list[int]]]]:
    """Return the number of solutions, and those with the ranks that `draw` chooses below it."""
    plan = sweep.plan
    total, history = yield from _go_forward(sweep)
    walkers: Walkers = sweep.engine.Walkers(plan.words, total.bit_length() // 64 + 1, draw(total))
    for k, reached in history:
        yield 1 - k / len(plan) / 2
        if reached is None:
            continue
        step, choices = plan.step(k)
        for begin, end in sweep.batches(reached, step):
            walkers.look_back(reached, step, begin, end)
            yield 1 - k / len(plan) / 2
        walkers.step_back(choices)
    return total, walkers.paths()


History = Iterator[tuple[int, Layer | None]]
"""Layers with their positions, the last first. None for a layer marks a pause in making them."""


def _go_forward(sweep: Sweep) -> Generator[float, None, tuple[int, History]]:
    """Return the number of solutions and, unless that is 0, all layers but the last."""
    history = layers_backward(sweep, sweep.max_bytes)
    while (last := next(history)[1]) is None:
        yield sweep.position / len(sweep.plan) / 2
    total = sum(count for _, count in sweep.records(last))
    return total, history if total else iter(())


def layers_backward(sweep: Sweep, room: int, end: int | None = None) -> History:
    """Yield the layers, with their positions, from `end` back to where the sweep stands.

    They are made going forward, and kept. If they do not fit in `room` bytes, only every second
    one is kept, or every fourth, and those between are made again when they are wanted.
    """
    first = sweep.position
    kept, stride, used = [(first, sweep.layer)], 1, 0
    for is_new in sweep.run(end):
        yield sweep.position, None
        if is_new and sweep.position == first:  # The sweep has started over.
            kept, stride, used = [(first, sweep.layer.copy())], 1, 0
        elif is_new and (sweep.position - first) % stride == 0:
            kept.append((sweep.position, sweep.layer.copy()))
            used += _bytes_of(sweep.layer)
            # Making a stretch again takes room too: at least one layer for each halving of it.
            reserve = max(room // 3, _bytes_of(sweep.layer) * stride.bit_length())
            if len(kept) == 2 and used > room:
                raise TooLarge
            while used > room - reserve and len(kept) > 2:
                kept, stride = kept[::2], 2 * stride
                used = sum(_bytes_of(layer) for _, layer in kept[1:])
    end = sweep.position
    while kept:
        position, layer = kept.pop()
        if position == end:
            yield position, layer
        else:
            sweep.position, sweep.layer = position, layer
            yield from layers_backward(sweep, room - used, end)
        used -= _bytes_of(layer)
        end = position - 1


def _bytes_of(layer: Layer) -> int:
    return 8 * len(layer) * (layer.words + layer.digits)
