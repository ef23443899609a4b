# The methods of Layer and Walkers are those of their specifications.
from collections.abc import Sequence

from dlx_sudoku.search.engines.sweep.layers import Layer as Layer
from dlx_sudoku.search.engines.sweep.layers import Walkers as Walkers

from .search import Matrix

def grow_order(
    matrix: Matrix, sizes: Sequence[int], start: int, window: int, newest: bool, /
) -> tuple[list[int], list[int], list[int], list[int], list[int]]: ...
