"""Backward passes through the layers of a sweep, for marginals and samples.

Each function yields the share of its work that is done after every batch of states, and can be
paused there. The layers that it keeps may take as much memory again as the sweep itself.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence

from dlx_sudoku.search.algorithms.sweep.layers import Arrivals, Layer, Step
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, TooLarge

Visit = Callable[[Layer], Iterator[None]]
"""The work on one layer of a backward pass. It yields after each batch."""

_History = Iterator[Layer | None]  # layers, the last first. None marks a pause in making them.


def option_counts(sweep: Sweep) -> Generator[float, None, tuple[int, list[int]]]:
    """Return the number of solutions, and how many of them hold each option."""
    found = [0] * sweep.plan.matrix.option_count
    later, builder = sweep.engine.Builder(), sweep.engine.Builder()

    def visit(reached: Layer) -> Iterator[None]:
        nonlocal later, builder
        step, choices = sweep.step(reached.position)
        bits = later.bit_length() + len(step.moves).bit_length()
        builder.reset(reached.words, bits // 64 + 1, 1, len(later))
        for batch in sweep.batches(reached, step):
            for options, more in zip(choices, builder.precede(later, batch, step), strict=True):
                for option in options:
                    found[option] += more
            yield
        later, builder = builder, later

    last, history = yield from go_forward(sweep)
    # The last layer has only the empty state, and there is one way to finish from it.
    later.reset(last.words, 1, 1, 1)
    later.follow(sweep.first_layer(), Step([(0, 0, 0)], (), 0, 0))
    yield from go_back(sweep, history, visit)
    return sum(count for _, count in last.items()), found


def ranked_solutions(
    sweep: Sweep, draw: Callable[[int], Sequence[int]]
) -> Generator[float, None, tuple[int, list[list[int]]]]:
    """Return the number of solutions, and those with the ranks that `draw` chooses below it.

    Each is found by a *walker*, which has a state and a rank among the ways to reach it. Those ways
    are numbered by their last move, then by the state before that move, and so on back. So the
    numbering does not depend on the order in which a layer holds its states.
    """

    def visit(reached: Layer) -> Iterator[None]:
        step, choices = sweep.step(reached.position)
        arrivals = yield from arrivals_at(states, sweep, reached, step)
        for ways in arrivals.values():
            ways.sort()
        for walker, rank in enumerate(ranks):
            for move, before, count in arrivals[states[walker]]:
                if rank < count:
                    states[walker], ranks[walker] = before, rank
                    paths[walker] += choices[move]
                    break
                rank -= count

    last, history = yield from go_forward(sweep)
    ranks = list(draw(total := sum(count for _, count in last.items())))
    states, paths = [0] * len(ranks), [list[int]() for _ in ranks]
    yield from go_back(sweep, history, visit)
    return total, paths


def arrivals_at(
    states: Iterable[int], sweep: Sweep, reached: Layer, step: Step
) -> Generator[None, None, Arrivals]:
    """Return the ways into these states from the layer before them."""
    arrivals: Arrivals = {state: [] for state in states}
    for batch in sweep.batches(reached, step):
        sweep.engine.find_arrivals(batch, step, arrivals)
        yield
    return arrivals


def go_forward(sweep: Sweep) -> Generator[float, None, tuple[Layer, _History]]:
    """Return the last layer and, unless that is empty, all those before it."""
    history = _layers_backward(sweep, sweep.max_bytes)
    while (last := next(history)) is None:
        yield sweep.fraction / 2
    return last, history if last.size else iter(())


def go_back(sweep: Sweep, history: _History, visit: Visit) -> Generator[float, None, None]:
    """Visit each layer of a history."""
    fraction = 1 / 2
    for layer in history:
        if layer:
            fraction = 1 - layer.position / len(sweep.plan) / 2
        for _ in visit(layer) if layer else [None]:
            yield fraction


def _layers_backward(sweep: Sweep, room: int, end: int | None = None) -> _History:
    """Yield the layers from position `end` back to where the sweep stands.

    They are made going forward, and kept. If they do not fit in `room` bytes, only every second
    one is kept, or every fourth, and those between are made again when they are wanted.
    """
    kept, stride, used = [sweep.layer], 1, 0
    for layer in sweep.run(end):
        yield None
        if layer and layer.position == 0:  # The sweep has started over.
            kept, stride, used = [layer], 1, 0
        elif layer and layer.position == kept[-1].position + stride:
            kept.append(layer)
            used += len(layer.data)
            # Making a stretch again takes room too: at least one layer for each halving of it.
            reserve = max(room // 3, len(layer.data) * stride.bit_length())
            if len(kept) == 2 and used > room:
                raise TooLarge
            while used > room - reserve and len(kept) > 2:
                kept, stride = kept[::2], 2 * stride
                used = sum(len(layer.data) for layer in kept[1:])
    end = sweep.layer.position
    while kept:
        if (layer := kept.pop()).position == end:
            yield layer
        else:
            sweep.layer = layer
            yield from _layers_backward(sweep, room - used, end)
        used, end = used - len(layer.data), layer.position - 1
