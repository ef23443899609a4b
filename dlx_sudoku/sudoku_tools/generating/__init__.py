"""Making sudokus: finished grids in `grids/`, and puzzles that fit a request in `puzzles/`."""
