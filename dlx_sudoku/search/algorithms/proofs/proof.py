"""A proof by counting, and its check."""

from typing import NamedTuple

from dlx_sudoku.search.arguments import MAX_BOUND
from dlx_sudoku.search.matrix import Matrix


class Proof(NamedTuple):
    """A value for each item, and the modulus of a remainder, or None for an inequality."""

    values: list[int]
    modulus: int | None

    def least_total(self, matrix: Matrix) -> int:
        """The least that a solution can be worth, going by the items' bounds."""
        low, high = matrix.all_bounds()
        return sum(v * (low[k] if v > 0 else high[k]) for k, v in enumerate(self.values))

    def worths(self, matrix: Matrix) -> list[int]:
        """What each option is worth."""
        values = self.values
        return [sum(values[item] * w for item, w in row) for row in matrix.weighted_rows()]

    def holds(self, matrix: Matrix) -> bool:
        """Whether this shows that the matrix has no solution."""
        low, high = matrix.all_bounds()
        total, worths = self.least_total(matrix), self.worths(matrix)
        if self.modulus is not None:
            exact = all(low[k] == high[k] for k, value in enumerate(self.values) if value)
            divisible = not any(worth % self.modulus for worth in worths)
            return exact and divisible and total % self.modulus != 0
        # Options may share a colored item without limit, just like one with no upper bound.
        unlimited = {
            item for item, color in zip(matrix.items, matrix.colors, strict=False) if color
        }
        unlimited.update(k for k in range(len(high)) if low[k] < high[k] == MAX_BOUND)
        limited = all(self.values[item] >= 0 for item in unlimited)
        return limited and total > sum(worth for worth in worths if worth > 0)
