"""Sudoku files.

`reading.py` decides once what kind of file it has. `documents.py` and `trees.py` read JSON and XML,
`csv_files.py` reads CSV, and `text.py` reads the rest, with `one_line.py` and `rows.py`. What they
find is an `Entry`. They all ask `rule_shapes.py` what is a rule, and `pairing.py` gives each rule
to its puzzle. `writing.py` writes.
"""
