"""Sudoku files.

`reading.py` decides what kind of file it has. `parsers.py` parses JSON and XML into trees, in which
`trees.py` finds the puzzles. `tables.py` reads CSV and JSON Lines, and `text.py` reads the rest.
What they find is an `Entry`, and `fields.py` knows the rules that may stand beside it. Anything
else in a record is *unread*, and the puzzle must then pass the check in `solvers/unread.py`.
"""
