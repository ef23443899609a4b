"""Checks that several algorithms need."""

from bisect import bisect_right
from collections.abc import Sequence

from dlx_sudoku.search.matrix import Matrix, Subproblem


def has_weight_within(weights: list[int], least: int, step: float) -> bool:
    """Whether a bound that has fallen by `step`, to `least`, passed one of these sorted weights."""
    return bisect_right(weights, least) < bisect_right(weights, least + step)


def is_solution(matrix: Matrix, root: Subproblem, options: Sequence[int]) -> bool:
    """Whether these options, which must all differ, are a solution of the subproblem."""
    chosen, uses, colors = set(options), [0] * matrix.item_count, set()
    if not chosen.issuperset(root.include) or not chosen.isdisjoint(root.exclude):
        return False
    for option in options:
        entries = range(matrix.starts[option], matrix.starts[option + 1])
        if all(matrix.items[entry] >= len(matrix.low) for entry in entries):
            return False
        for entry in entries:
            color = matrix.colors[entry] if matrix.colors else 0
            if not color or color not in colors:  # All the entries of one color count as one use.
                uses[matrix.items[entry]] += matrix.weights[entry] if matrix.weights else 1
                colors.add(color)
    return all(low <= n <= high for n, low, high in zip(uses, *matrix.all_bounds(), strict=True))
