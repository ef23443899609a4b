"""Proofs by a remainder: every option is worth a multiple of the modulus, but the demands are not.

Only an item with one exact demand can have a value. A *valuation* gives a value to each such item.
Start with one valuation for each item, and take in the options one at a time. Keep just enough
valuations to make, by adding them up, every one under which all options so far are worth 0. That
is Gaussian elimination. The modulus is a power of a prime, so that of any two numbers one divides
the other, and a pivot can always be found.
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

# A proof modulo a lower power of a prime is also one, scaled up, modulo the higher power.
MODULI = 256, 243, 125, 49, 121, 169, 17, 19, 23, 29, 31
MOST_STORED_VALUES = 2**26  # two bytes each in the core

Valuation = dict[int, int]  # by item, without those of value 0


def find_remainder(
    matrix: Matrix, target: "Target | None", moduli: tuple[int, ...] = MODULI
) -> Iterator[Proof | None]:
    """Yield a proof for each modulus that has one, and None after each quantum of work."""
    for modulus in moduli:
        elimination = (
            core.Elimination(compiled(matrix), modulus) if target else Elimination(matrix, modulus)
        )
        while not elimination.advance(elimination.steps + QUANTUM):
            if elimination.stored_values > MOST_STORED_VALUES:
                return
            yield None
        values = elimination.proof()
        proof = Proof(values + [0] * (matrix.item_count - len(values)), modulus)
        yield proof if values and proof.holds(matrix) else None


class Elimination:
    """The valuations under which the options so far are worth a multiple of the modulus."""

    def __init__(self, matrix: Matrix, modulus: int) -> None:
        self._matrix, self._modulus = matrix, modulus
        self._rows = matrix.weighted_rows()[::-1]
        self._met: set[int] = set()
        self._valuations: list[Valuation] = []
        self.steps = 0

    @property
    def stored_values(self) -> int:
        """How many values the valuations have together, 0s included."""
        return len(self._valuations) * len(self._matrix.low)

    def advance(self, until: int) -> bool:
        """Take in options until `steps` reaches `until`. Return whether all have been taken in."""
        while self._rows and self.steps < until:
            self._take_in(self._rows.pop())
        return not self._rows

    def proof(self) -> list[int]:
        """The valuation with the fewest values of those where the demands leave a remainder."""
        low = self._matrix.low
        proofs = [
            values
            for values in self._valuations
            if sum(value * low[item] for item, value in values.items()) % self._modulus
        ]
        best = min(proofs, key=len, default={})
        return [best.get(item, 0) for item in range(len(low))] if best else []

    def _take_in(self, row: list[tuple[int, int]]) -> None:
        """Make an option worth 0 under every valuation, by adding multiples of one of them."""
        low, high, modulus = self._matrix.low, self._matrix.high, self._modulus
        exact = {item: w for item, w in row if item < len(low) and low[item] == high[item]}
        self._valuations += ({item: 1} for item in exact if item not in self._met)
        self._met.update(exact)
        self.steps += len(row) * (1 + len(self._valuations))
        worths = [sum(w * v.get(item, 0) for item, w in exact.items()) for v in self._valuations]
        if not any(worth % modulus for worth in worths):
            return
        divisor, place = min((math.gcd(worth, modulus), k) for k, worth in enumerate(worths))
        inverse = pow(worths.pop(place) // divisor, -1, modulus // divisor)
        pivot = self._valuations.pop(place)
        for values, worth in zip(self._valuations, worths, strict=True):
            self._add_multiple(values, pivot, -(worth // divisor * inverse))
        # The option is worth 0 under this multiple of the pivot too.
        if multiple := self._add_multiple({}, pivot, modulus // divisor):
            self._valuations.append(multiple)

    def _add_multiple(self, total: Valuation, values: Valuation, factor: int) -> Valuation:
        if factor % self._modulus:
            self.steps += len(values)
            for item, value in values.items():
                if result := (total.pop(item, 0) + factor * value) % self._modulus:
                    total[item] = result
        return total
