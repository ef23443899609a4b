"""Euler conjectured that no two Latin squares of order 6, 10, 14, ... are orthogonal.

He was right about 6, and wrong about 10. This needs the extra [symmetry]. Usage: [PICTURE.svg]
"""

import sys
from itertools import product
from pathlib import Path

from dlx_sudoku import Problem

COLORS = "crimson", "orange", "gold", "green", "cyan", "blue", "purple", "pink", "white", "black"


def orthogonal_squares(n: int) -> Problem:
    """A cell gets a symbol of each square, and any two of its four numbers meet just once."""
    return Problem(
        {
            (r, c, x, y): [
                *[("cell", r, c), ("pair", x, y)],
                *[("first row", r, x), ("first column", c, x)],
                *[("second row", r, y), ("second column", c, y)],
            ]
            for r, c, x, y in product(range(n), repeat=4)
            if r > 0 or x == y == c  # Symbols can be renamed, so the top rows may be in order.
        }
    )


def picture(n: int, cells: list[tuple[int, int, int, int]]) -> str:
    """The first square is in the cells' colors, and the second in those of the dots."""
    shapes = (
        f'<rect x="{c}" y="{r}" width="1" height="1" fill="{COLORS[x]}"/>'
        f'<circle cx="{c + 0.5}" cy="{r + 0.5}" r="0.27" fill="{COLORS[y]}"/>'
        for r, c, x, y in cells
    )
    size = f'viewBox="-0.1 -0.1 {n + 0.2} {n + 0.2}" width="{40 * n}" height="{40 * n}"'
    style = 'stroke="#555" stroke-width="0.03"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{"".join(shapes)}</svg>\n'


if __name__ == "__main__":
    print("order 6:", orthogonal_squares(6).count(), "pairs of squares")
    cells = sorted(orthogonal_squares(10).first())
    for row in range(10):
        print(*(f"{x}{y}" for r, _, x, y in cells if r == row))
    print("order 10:", len({(x, y) for _, _, x, y in cells}), "different pairs of symbols")
    for path in sys.argv[1:]:
        Path(path).write_text(picture(10, cells), encoding="utf-8")
