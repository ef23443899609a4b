"""Backward passes through the layers of a sweep, for marginals, samples and cheapest solutions."""

from collections.abc import Callable, Generator, Iterable, Sequence

from dlx_sudoku.search.algorithms.sweep.layers import Arrivals, Layer, Step, packed
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, TooLarge


class History:
    """Gives the layers of a sweep from the last to the first.

    They are made going forward, and kept in as much memory again as the sweep may take. If they do
    not fit, only every second one is kept, or every fourth, and those between are made again.
    """

    def __init__(self, sweep: Sweep) -> None:
        self._sweep, self._kept, self._room = sweep, [sweep.layer], sweep.max_bytes

    def last(self) -> Generator[None, None, Layer]:
        """Go on from the latest kept layer, and return the last that has not been passed."""
        sweep, room = self._sweep, self._room
        sweep.layer = self._kept.pop()
        kept, stride, used = [sweep.layer], 1, 0
        while sweep.layer.position < len(sweep.plan) - sweep.steps_back:
            yield from sweep.advance()
            if (layer := sweep.layer).position == 0:  # The sweep has started over.
                kept, stride, used = [layer], 1, 0
            elif layer.position == kept[-1].position + stride:
                kept.append(layer)
                used += len(layer.data)
                if len(kept) == 2 and used > room:
                    raise TooLarge
                # Making a stretch again takes room too: at least one layer for each halving of it.
                reserve = max(room // 3, len(layer.data) * stride.bit_length())
                while used > room - reserve and len(kept) > 2:
                    kept, stride = kept[::2], 2 * stride
                    used = sum(len(layer.data) for layer in kept[1:])
        self._kept += kept
        self._room -= used
        return sweep.layer

    def step_back(self) -> Generator[None, None, tuple[Layer, Step]]:
        """Return the layer before the one that was given last, and the step that follows it."""
        if self._kept[-1] is self._sweep.layer:
            self._room += len(self._kept.pop().data)
        self._sweep.steps_back += 1
        reached = yield from self.last()
        return reached, self._sweep.plan.step(reached.position)

    def ways_into(self, wanted: Layer) -> Generator[None, None, tuple[Arrivals, Step]]:
        """Like `step_back`, but return only the ways from that layer into the wanted one."""
        reached, step = yield from self.step_back()
        arrivals: Arrivals = self._sweep.engine.Arrivals(wanted)
        for batch in self._sweep.batches(reached, step):
            arrivals.find(batch, step)
            yield
        return arrivals, step


def option_counts(sweep: Sweep) -> Generator[None, None, tuple[int, list[int]]]:
    """Return the number of solutions, and how many of them hold each option."""
    history, found = History(sweep), [0] * sweep.plan.matrix.option_count
    last = yield from history.last()
    # The last layer has only the empty state, and there is one way to finish from it.
    later, builder = sweep.engine.Builder(), sweep.engine.Builder()
    later.reset(last.words, 1, 1, 1)
    later.follow(sweep.first_layer(), Step([(0, 0, 0)], (), 0, 0))
    for _ in range(last.position if last.size else 0):
        reached, step = yield from history.step_back()
        bits = later.bit_length() + len(step.moves).bit_length()
        builder.reset(last.words, bits // 64 + 1, 1, len(later))
        for batch in sweep.batches(reached, step):
            solutions = builder.precede(later, batch, step)
            for options, more in zip(step.choices, solutions, strict=True):
                for option in options:
                    found[option] += more
            yield
        later, builder = builder, later
    return dict(last.items()).get(0, 0), found


def ranked_solutions(
    sweep: Sweep, options: Sequence[int], draw: Callable[[int], Iterable[int]]
) -> Generator[None, None, tuple[int, list[list[int]]]]:
    """Return the number of solutions, and those with the ranks that `draw` chooses below it.

    Each is found by a *walker*, which has a state and a rank among the ways to reach it. Those ways
    are numbered by their last move, then by the state before that move, and so on back. So the
    numbering does not depend on the order in which a layer holds its states.
    """
    last = yield from (history := History(sweep)).last()
    ranks = list(draw(total := dict(last.items()).get(0, 0)))
    walkers = last._replace(data=packed(((0, rank) for rank in ranks), last.words, last.digits))
    paths = [list[int]() for _ in ranks]
    for _ in range(last.position if total else 0):
        arrivals, step = yield from history.ways_into(walkers)
        moves, data = arrivals.by_rank()
        walkers = walkers._replace(data=data)
        chosen = [[options[option] for option in choice] for choice in step.choices]
        for path, move in zip(paths, moves, strict=True):
            path += chosen[move]
    return total, paths
