"""The picture of a sudoku."""

from dlx_sudoku.drawing import Picture, Square
from dlx_sudoku.layout import Layout, groups_of, shaded_cells


def picture_of(layout: Layout, cells: bytes, clues: bytes) -> Picture:
    """A grid, in which the cells that are not among the clues are set apart."""
    shaded = shaded_cells(layout)
    return Picture(
        {
            divmod(cell, layout.size): Square(
                text=layout.symbols[digit - 1] if digit else "",
                group=groups_of(layout)[cell],
                fill="#e4e4e4" if cell in shaded else None,
                given=bool(clues[cell]),
            )
            for cell, digit in enumerate(cells)
        },
        ruled=True,
    )
