"""The set-partitioning files of the OR-Library, whose rows are items and whose columns are options.

A file is a stream of numbers, with line ends anywhere: the numbers of rows and of columns, and then
for each column its cost, the number of its rows, and those rows, counted from 1.
"""

from collections import Counter
from itertools import chain, islice

from dlx_sudoku.dlx import Problem
from dlx_sudoku.formats.cover.source import Reading, Source, starts_with_counts

MOST_ROWS = 2_000_000  # Each row takes memory, though the file need not mention it.


def read(file: Source) -> Reading:
    """Read a problem whose items are the numbers of the rows."""
    words = chain.from_iterable(map(str.split, file.lines()))
    row_count = file.count(next(words, ""), "the number of rows")
    if row_count > MOST_ROWS:
        raise file.error(f"the number of rows must be at most {MOST_ROWS:,}")
    column_count = file.count(next(words, ""), "the number of columns")
    options, costs, texts = [], [], []
    for column in range(1, column_count + 1):
        if not (cost := next(words, "")):
            raise file.error(f"the file ends before column {column:,} of {column_count:,}")
        costs.append(file.cost(cost))
        size = file.count(next(words, ""), f"the number of rows in column {column:,}")
        if size > row_count:
            raise file.error(f"column {column:,} claims {size:,} rows of {row_count:,}")
        rows = tuple([file.count(word, "a row") for word in islice(words, size)])
        if len(rows) < size:
            raise file.error(f"the file ends within column {column:,} of {column_count:,}")
        if stray := [row for row in rows if not 1 <= row <= row_count]:
            allowed = f"the rows are 1 to {row_count:,}"
            raise file.error(f"column {column:,} has row {stray[0]:,}, but {allowed}")
        if len(set(rows)) < size:
            ((row, _),) = Counter(rows).most_common(1)
            raise file.error(f"column {column:,} has row {row:,} twice")
        options.append(rows)
        texts.append(" ".join(map(str, (cost, size, *rows))))
    if next(words, ""):
        raise file.error(
            f"the file goes on after column {column_count:,}, which should be its last"
        )
    return Problem(options, primary=range(1, row_count + 1), costs=costs), texts


resembles = starts_with_counts
