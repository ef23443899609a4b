"""Proofs by an inequality: the bounds ask for more than all options of positive worth have.

Such values exist exactly when there is no solution even if options may be taken in part (Farkas's
lemma). So give each option an *amount* from 0 to 1, and adjust one amount at a time to bring the
items' *loads* nearer to their bounds, by least squares. If the loads cannot get there, then how far
each one stays short, or over, is its value.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.search.algorithm import QUANTUM
from dlx_sudoku.search.algorithms.proofs.proof import Proof
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

OVERSHOOT = 1.7  # Over-relaxation speeds up convergence. At 2 or more it would not converge.
NEGLIGIBLE = 1e-9
MOST_PASSES = 32  # over the options, between two tests of whether the values are a proof
LARGEST_VALUES = 1, 2, 3, 4, 6, 12, 60, 2**12, 2**24  # what the values are scaled to, for rounding


def find_inequality(matrix: Matrix, target: "Target | None") -> Iterator[Proof | None]:
    """Yield proofs, which tend to get plainer, and None after each quantum of work."""
    relaxation = core.Relaxation(compiled(matrix)) if target else Relaxation(matrix)
    passes = min(1 + QUANTUM // (len(matrix.items) + matrix.option_count + 1), MOST_PASSES)
    heaviest, values, is_moving = max(matrix.weights, default=1), [0.0] * matrix.item_count, True
    while is_moving:
        relaxation.relax(passes)
        before, values = values, relaxation.values()
        if (largest := max(map(abs, values), default=0)) * heaviest**2 < NEGLIGIBLE:
            return  # The loads are within their bounds, so there is no such proof.
        is_moving = math.dist(before, values) > NEGLIGIBLE * largest
        yield from [None] * (len(matrix.items) // QUANTUM)  # One pass took several quanta.
        if relaxation.margin() <= 0:
            yield None
            continue
        for scale in LARGEST_VALUES:
            rounded = [round(value / largest * scale) for value in values]
            divisor = math.gcd(*rounded)
            proof = Proof([value // divisor for value in rounded], None)
            yield (found := proof if proof.holds(matrix) else None)
            if found:
                break


class Relaxation:
    """An amount for each option, and the load that those put on each item."""

    def __init__(self, matrix: Matrix) -> None:
        self._rows = matrix.weighted_rows()
        self._low, self._high = matrix.all_bounds()
        self._amounts = [0.0] * matrix.option_count
        self._loads = [0.0] * matrix.item_count
        # An item's shortfall counts in units of its heaviest weight, and not at all with colors.
        self._stiffness = [1.0] * matrix.item_count
        for row in self._rows:
            for item, weight in row:
                self._stiffness[item] = min(self._stiffness[item], 1 / (float(weight) * weight))
        for item, color in zip(matrix.items, matrix.colors, strict=False):
            if color:
                self._stiffness[item] = 0.0

    def relax(self, passes: int) -> None:
        """Adjust the amount of every option, this many times."""
        for _ in range(passes):
            for option, row in enumerate(self._rows):
                wanted = self._amounts[option] + OVERSHOOT * self._worth(row) / max(len(row), 1)
                amount = min(max(wanted, 0.0), 1.0)
                change, self._amounts[option] = amount - self._amounts[option], amount
                for item, weight in row:
                    self._loads[item] += change * weight

    def values(self) -> list[float]:
        """The value of each item: positive if its load is too low, negative if it is too high."""
        return list(map(self._value, range(len(self._loads))))

    def margin(self) -> float:
        """By how much the bounds ask for more than all options of positive worth have together."""
        bounds = zip(self.values(), self._low, self._high, strict=True)
        asked = sum(value * (low if value > 0 else high) for value, low, high in bounds)
        return asked - sum(max(self._worth(row), 0.0) for row in self._rows)

    def _value(self, item: int) -> float:
        load = self._loads[item]
        return (min(max(load, self._low[item]), self._high[item]) - load) * self._stiffness[item]

    def _worth(self, row: list[tuple[int, int]]) -> float:
        return sum(weight * self._value(item) for item, weight in row)
