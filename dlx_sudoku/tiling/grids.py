"""The grids that boards and pieces are cut from. Each is one row of `GRIDS`.

A grid is its cells, its neighbors and its symmetries. A *cell* is `(row, column)` or
`(row, column, layer)`, and a *shape* is a sorted tuple of cells. A *turn* is a rotation or a
reflection about the origin.

The rows of a slanted grid do not start under one another, so that a range of rows and columns is
a parallelogram, and moving a shape is adding to its coordinates:

    triangles   0: ▲▼▲▼▲▼     hexagons   0: ⬡ ⬡ ⬡     balls: each layer is a square grid, and
               1: ▲▼▲▼▲▼                  1: ⬡ ⬡ ⬡    lies half a cell down and to the right
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

from dlx_sudoku.drawing.figures import Point
from dlx_sudoku.drawing.pictures import Outline, square
from dlx_sudoku.errors import InputError, check_choice

Cell = tuple[int, ...]
Shape = tuple[Cell, ...]
GridName = Literal["square", "triangle", "hex", "ball"]
Turn = Callable[..., Cell]  # It takes the coordinates of a cell, and returns the cell's image.

ALTITUDE = math.sqrt(3) / 2  # The height of an equilateral triangle whose side is 1.


class Grid(NamedTuple):
    """One kind of grid.

    Attributes:
        name: The value of `Tiling`'s argument `grid`.
        period: Moving a shape along an axis keeps its form only in multiples of this.
        steps: The moves that lead to a cell's neighbors. If the cells are not all alike, there is
            a list of moves for each column of one period.
        rotations: Turns that, when repeated and combined, give every rotation.
        mirror: Any one reflection. By default it swaps rows and columns.
        outline: Gives the corners of the cell at a row and a column of a picture.
        boards: For each named board, a test of whether a cell is on the board of side n. The
            coordinates that are tested run from 0 to 2n periods, or to n on a solid grid.
        stride: In a picture, a cell stands at `stride * column + lean * row`.
        lean: See `stride`.
        layer: In three dimensions, the grid of one layer.
    """

    name: GridName
    period: Cell
    steps: Sequence[Sequence[Cell]]
    rotations: Sequence[Turn]
    mirror: Turn = lambda r, c, *layer: (c, r, *layer)
    outline: Outline = square
    boards: Mapping[str, Callable[..., bool]] = {}
    stride: int = 1
    lean: int = 0
    layer: "Grid | None" = None

    @property
    def dimensions(self) -> int:
        """How many coordinates a cell has."""
        return len(self.period)

    def padded(self, cells: Sequence[Cell]) -> tuple[Cell, ...]:
        """Return the cells, in layer 0 if they are flat and the grid is solid."""
        is_flat = len(cells[0]) < self.dimensions
        return tuple([(*cell, 0) for cell in cells] if is_flat else cells)

    def neighbors(self, cell: Cell) -> list[Cell]:
        """Return the cells that touch this one."""
        return shifted(self.steps[cell[1] % self.period[1]], cell)

    def images(self, cells: Iterable[Cell], *, mirrored: bool) -> list[tuple[Cell, ...]]:
        """Return the image of the cells, in their order, under each rotation or each reflection."""
        found = [tuple(self.mirror(*cell) if mirrored else cell for cell in cells)]
        for image in found:  # The list grows until no turn gives a new image.
            for turn in self.rotations:
                if (turned := tuple(turn(*cell) for cell in image)) not in found:
                    found.append(turned)
        return found

    def normalized(self, cells: Sequence[Cell]) -> Shape:
        """Return the cells as a shape, moved as near to the origin as they can go."""
        offset = (-(low // p) * p for low, p in zip(lowest(cells), self.period, strict=True))
        return tuple(sorted(shifted(cells, offset)))

    def orientations(self, shape: Shape, *, flips: bool) -> tuple[Shape, ...]:
        """Return the different ways in which a shape can lie."""
        sides = (False, True) if flips else (False,)
        images = (image for side in sides for image in self.images(shape, mirrored=side))
        return tuple(sorted(set(map(self.normalized, images))))


def lowest(cells: Iterable[Cell]) -> list[int]:
    """Return the least value of each coordinate."""
    return [min(values) for values in zip(*cells, strict=True)]


def shifted(cells: Iterable[Cell], offset: Iterable[int]) -> list[Cell]:
    """Return the cells, moved by the offset."""
    steps = tuple(offset)
    return [tuple(map(operator.add, cell, steps)) for cell in cells]


def parts(cells: Iterable[Cell], neighbors: Callable[[Cell], Iterable[Cell]]) -> Iterator[Shape]:
    """Yield the connected parts of a set of cells."""
    left = set(cells)
    for start in sorted(left):
        if start in left:
            left.remove(start)
            part = [start]
            for cell in part:
                part += (near := left.intersection(neighbors(cell)))
                left -= near
            yield tuple(sorted(part))


def grid_named(name: str, dimensions: int = 2) -> Grid:
    """Return the first grid of this name whose cells have at least this many coordinates."""
    check_choice(name, "grid", GRID_NAMES)
    for grid in GRIDS:
        if grid.name == name and grid.dimensions >= dimensions:
            return grid
    raise InputError(f"the {name} grid is flat, so its shapes have no layers")


def _both_ways(*steps: Cell) -> list[Cell]:
    return [tuple(sign * v for v in step) for step, sign in product(steps, (1, -1))]


def _triangle(row: int, column: int) -> list[Point]:
    apex, base = (row + 1, row) if (row + column) % 2 else (row, row + 1)
    corners = (column, base), (column + 1, apex), (column + 2, base)
    return [(0.7 * x, 1.4 * ALTITUDE * y) for x, y in corners]


def _hexagon(row: int, column: int) -> list[Point]:
    corners = (0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)
    return [((column + x) / 2, (3 * row + y) * ALTITUDE / 3) for x, y in corners]


def _circle(row: int, column: int) -> list[Point]:
    angles = (math.tau * k / 32 for k in range(32))
    return [(column + 0.47 * math.cos(a), row + 0.47 * math.sin(a)) for a in angles]


SQUARES = Grid(
    name="square",
    period=(1, 1),
    steps=[_both_ways((0, 1), (1, 0))],
    rotations=[lambda r, c: (c, -r)],
    boards={
        "triangle": lambda n, r, c: c <= r < n,
        "diamond": lambda n, r, c: abs(r + 0.5 - n) + abs(c + 0.5 - n) <= n,
    },
)
CUBES = Grid(
    name="square",
    period=(1, 1, 1),
    steps=[_both_ways((0, 1, 0), (1, 0, 0), (0, 0, 1))],
    rotations=[lambda r, c, z: (c, -r, z), lambda r, c, z: (c, z, r)],
    layer=SQUARES,
)
TRIANGLES = Grid(  # A triangle in an even column points up.
    name="triangle",
    period=(1, 2),
    steps=[[(0, -1), (0, 1), (1, 1)], [(0, -1), (0, 1), (-1, -1)]],
    rotations=[lambda r, c: (c // 2, c - 2 * r - 1)],
    mirror=lambda r, c: (r, 2 * r - c),
    outline=_triangle,
    boards={
        "triangle": lambda n, r, c: c <= 2 * r < 2 * n,
        "hexagon": lambda n, r, c: -2 * n < c - 2 * r <= 2 * n,
    },
    lean=-1,
)
HEXAGONS = Grid(
    name="hex",
    period=(1, 1),
    steps=[_both_ways((0, 1), (1, 0), (1, -1))],
    rotations=[lambda r, c: (r + c, -r)],
    outline=_hexagon,
    boards={
        "triangle": lambda n, r, c: max(r, c) < n <= r + c + 1,
        "hexagon": lambda n, r, c: max(r, c) < 2 * n - 1 and abs(r + c + 2 - 2 * n) < n,
    },
    stride=2,
    lean=1,
)
BALLS = Grid(
    name="ball",
    period=(1, 1, 1),
    steps=[_both_ways((0, 1, 0), (1, 0, 0), (0, 0, 1), (-1, 0, 1), (0, -1, 1), (-1, -1, 1))],
    rotations=[lambda r, c, z: (c, -r - z, z), lambda r, c, z: (-c, -c - z, r + c + z)],
    outline=_circle,
    boards={
        "pyramid": lambda n, r, c, z: max(r, c) + z < n,
        "tetrahedron": lambda n, r, c, z: r + z < n and c < n <= c + z + 1,
    },
    layer=SQUARES,
)
GRIDS = (SQUARES, CUBES, TRIANGLES, HEXAGONS, BALLS)
GRID_NAMES = list(dict.fromkeys(grid.name for grid in GRIDS))
