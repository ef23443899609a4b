"""The automata that read the digits along some cells. `modeling/automata.py` defines layers."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.automata import Layers as Layers
from dlx_sudoku.modeling.automata import minimal_layers

Fits = Callable[[int, int], bool]
Step = Callable[[int, Any, int], Hashable]

MOST_TRIED = 200_000  # Each transition is an option of the model. A 9x9 sandwich has about 400.


class Automaton(NamedTuple):
    """A rule, or a part of one, as it applies to some cells.

    Attributes:
        cells: The numbers of the cells, in the order in which they are read.
        layers: The transitions that read each of them.
        name: What a sentence calls it, such as "the arrow at r1c1".
        reversible: Whether it is known to accept the same digits when they are read backward.
        fits: If it only compares each digit with the next, the test of two such digits.
        clash: Then also the pattern of a sentence that says that the cells `first` and `second`
            fail that test.
    """

    cells: tuple[int, ...]
    layers: Layers
    name: str
    reversible: bool = False
    fits: Fits | None = None
    clash: str = ""

    def supported(self, masks: Sequence[int]) -> list[int]:
        """For each position, the mask of the candidates that some accepted run has there.

        `masks` has the candidates of every cell of the grid, with bit 0 for the digit 1.
        """
        reached, usable = {0}, []
        for cell, layer in zip(self.cells, self.layers, strict=True):
            mask = masks[cell] << 1
            usable.append([move for move in layer if move[0] in reached and mask >> move[1] & 1])
            reached = {after for _, _, after in usable[-1]}
        supported = []
        for moves in reversed(usable):
            live = [move for move in moves if move[2] in reached]
            supported.append(sum({1 << digit - 1 for _, digit, _ in live}))
            reached = {before for before, _, _ in live}
        return supported[::-1]

    def without_repeats(
        self, size: int, peers: Sequence[frozenset[int]], most: int = MOST_TRIED
    ) -> "Automaton":
        """An automaton that also refuses one digit in two cells that are peers.

        A rule knows nothing of rows and boxes: an X would accept two 5s. If more than `most`
        transitions have to be tried, this returns the automaton as it is, which is just as sound.
        """
        later_peers = tuple(
            sum(1 << size * k for k, other in enumerate(self.cells[place + 1 :]) if other in near)
            for place, near in enumerate(peers[cell] for cell in self.cells)
        )
        if not any(later_peers):
            return self
        return self._replace(layers=_without_repeats(self.layers, size, later_peers, most))


@lru_cache(maxsize=256)
def _without_repeats(layers: Layers, size: int, later_peers: tuple[int, ...], most: int) -> Layers:
    """Pair each state with the digits that are barred from each later position, `size` bits each.

    `later_peers` has, for each position, the lowest bit of each later position that is its peer.
    """
    moves = [{(before, digit): after for before, digit, after in layer} for layer in layers]

    def step(place: int, pair: tuple[int, int], digit: int) -> tuple[int, int] | None:
        state, barred = pair
        if barred >> digit - 1 & 1 or (state, digit) not in moves[place]:
            return None
        return moves[place][state, digit], barred >> size | later_peers[place] << digit - 1

    try:
        return tabulate(len(layers), size, (0, 0), step, most=most)
    except InputError:
        return layers


def tabulate(
    length: int, size: int, start: Any, step: Step, accept: Any = None, most: int = MOST_TRIED
) -> Layers:
    """The layers of the automaton that reads `length` digits, each from 1 to `size`.

    `step(position, state, digit)` returns the next state, or None if the digit is not allowed.
    `accept(state)` says whether the state after the last digit is a good one; by default all are.
    It is an error if more than `most` transitions have to be tried.
    """

    def moves(position: int, state: Any) -> list[tuple[int, Any]]:
        return [(digit, step(position, state, digit)) for digit in range(1, size + 1)]

    return minimal_layers(length, start, moves, accept or (lambda _: True), most)


@lru_cache(maxsize=64)
def chained(length: int, size: int, fits: Fits) -> Layers:
    """The layers that accept a run if `fits` holds for each digit and the next."""
    return tabulate(length, size, 0, lambda k, last, d: d if k == 0 or fits(last, d) else None)
