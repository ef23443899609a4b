"""Sudoku files.

`reading.py` decides once what kind of file it has. `documents.py` and `trees.py` read JSON and XML,
`csv_files.py` reads CSV, and `text.py` reads the rest, with `one_line.py` and `rows.py`. What they
find is an `Entry`. `fields.py` knows the forms of the rules that may stand beside a grid, and
`pairing.py` gives each rule to its puzzle. Anything else in a record is *unread*, and the puzzle
must then pass the check in `solvers/unread.py`. `writing.py` writes.
"""
