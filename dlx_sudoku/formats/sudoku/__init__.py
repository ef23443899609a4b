"""Sudoku files.

`reading.py` decides once what kind of file it has. `documents.py` reads JSON and XML, `sheets.py`
reads CSV, and `text.py` reads the rest by two rules, which are in `runs.py` and `rows.py`. What
they find is an `Entry`, from `kinds.py`. `tables.py` writes.
"""
