"""Files that hold sudokus."""
