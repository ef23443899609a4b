# Each of these classes has the methods of its specification.
from collections.abc import Sequence

from dlx_sudoku.search.algorithms.sweep import growth, layers

from .search import Matrix

class Graph(growth.Graph):
    def __init__(self, matrix: Matrix, sizes: Sequence[int], is_hub: Sequence[bool], /) -> None: ...

class Layer(layers.Layer): ...
class Walkers(layers.Walkers): ...
