"""Pictures of grids, for SVG, PDF and the terminal. Drawing knows nothing of sudoku or tiling.

A model describes what it wants shown as a `Picture` of tiles (`pictures.py`), perhaps with lines
and dots on them (`sketches.py`). For paper, a picture becomes a `Figure` (`figures.py`), which
`pages.py` arranges on pages. For a terminal, `terminal.py` draws the picture with characters.
"""

from dlx_sudoku.drawing.pictures import Note, Picture, Tile

__all__ = ["Note", "Picture", "Tile"]
