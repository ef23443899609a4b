"""A uniformly random tiling of an Aztec diamond by dominoes. Usage: [ORDER [PICTURE.svg]]

The dominoes are colored by their direction and by the color of their first cell on a chessboard.
Each corner of a large diamond is then nearly always of one color, and only a disk is mixed.
"""

import sys
from itertools import product
from pathlib import Path

from dlx_sudoku import Problem

COLORS = ["#1f5fbf", "#e8a33d", "#3c9d6b", "#c8483d"]


def diamond(order: int) -> Problem:
    """Each label is the two cells of a domino."""
    square = product(range(2 * order), repeat=2)
    cells = {(r, c) for r, c in square if abs(r - order + 0.5) + abs(c - order + 0.5) <= order}
    pairs = [((r, c), other) for r, c in sorted(cells) for other in ((r, c + 1), (r + 1, c))]
    return Problem({pair: pair for pair in pairs if pair[1] in cells})


def picture(order: int, rectangles: list[tuple[int, int, int, int, str]]) -> str:
    """An SVG document, from the row, column, height, width and color of each rectangle."""
    shapes = [
        f'<rect y="{r}" x="{c}" height="{height}" width="{width}" fill="{color}"/>'
        for r, c, height, width, color in rectangles
    ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="440" viewBox="0 0 {2 * order} {2 * order}"'
    )
    return "\n".join([f'{head} stroke="white" stroke-width="0.08">', *shapes, "</svg>\n"])


if __name__ == "__main__":
    order = int(sys.argv[1]) if sys.argv[1:] else 10
    [tiling] = diamond(order).sample(1, seed=1)
    print(f"a tiling by {len(tiling)} dominoes")
    dominoes = [
        (r, c, 1 + down - r, 1 + right - c, COLORS[2 * (down - r) + (r + c) % 2])
        for (r, c), (down, right) in tiling
    ]
    for path in sys.argv[2:]:
        Path(path).write_text(picture(order, dominoes), encoding="utf-8")
