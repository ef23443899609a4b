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
VALUES_PER_STEP = 32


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
        self._valuations: list[dict[int, int]] = []  # without the items of value 0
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
        low, high = self._matrix.low, self._matrix.high
        exact = [(item, w) for item, w in row if item < len(low) and low[item] == high[item]]
        self.steps += len(row)
        for item, _ in exact:
            if item not in self._met:
                self._met.add(item)
                self._valuations.append({item: 1})
                self.steps += len(low) // VALUES_PER_STEP
            self.steps += len(self._valuations) // 4
        worths = [
            sum(w * values.get(item, 0) for item, w in exact) % self._modulus
            for values in self._valuations
        ]
        if any(worths):
            self._eliminate(worths)

    def _eliminate(self, worths: list[int]) -> None:
        """Make the option worth 0 under every valuation, with multiples of one of them."""
        modulus = self._modulus
        divisor, pivot = min((math.gcd(worth, modulus), k) for k, worth in enumerate(worths))
        inverse = pow(worths.pop(pivot) // divisor, -1, modulus // divisor)
        values = self._valuations.pop(pivot)
        for others, worth in zip(self._valuations, worths, strict=True):
            if worth:
                self._add_multiple(others, values, -(worth // divisor * inverse))
        if divisor > 1:  # Then a multiple of the pivot makes the option worth 0 too.
            multiple: dict[int, int] = {}
            self._add_multiple(multiple, values, modulus // divisor)
            if multiple:
                self._valuations.append(multiple)

    def _add_multiple(self, total: dict[int, int], values: dict[int, int], factor: int) -> None:
        for item, value in values.items():
            if result := (total.pop(item, 0) + factor * value) % self._modulus:
                total[item] = result
        self.steps += 1 + len(self._matrix.low) // VALUES_PER_STEP
