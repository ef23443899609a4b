"""The OR-Library's files, whose rows are items and whose columns are options.

A file is a stream of numbers that starts with the numbers of rows and of columns. Both count
from 1. In *set partitioning*, each column then has its cost, the number of its rows, and those
rows. In *set covering*, all costs come first, and then each row has the number of its columns, and
those columns.
"""

from itertools import chain, islice

from dlx_sudoku.cover_files.source import Reading, Source
from dlx_sudoku.dlx import Problem

MOST_ROWS = 2_000_000  # Each row takes memory, though the file need not mention it.


def read_partitioning(file: Source) -> Reading:
    """Read a problem in which each row is covered exactly once."""
    numbers, options, costs, texts = _Numbers(file), [], [], []
    for column in numbers.each("column"):
        costs.append(file.cost(cost := numbers.first_of("column", column)))
        options.append(rows := numbers.members("column", column, next(numbers.words, ""), "row"))
        texts.append(" ".join(map(str, (cost, len(rows), *rows))))
    numbers.expect_end("column")
    return Problem(options, primary=numbers.each("row"), costs=costs), texts


def read_covering(file: Source, *, rows_begin_lines: bool = False) -> Reading:
    """Read a problem in which each row is covered at least once."""
    numbers, spelled, costs = _Numbers(file), [], []
    for column in numbers.each("column"):
        spelled.append(numbers.first_of("column", column))
        costs.append(file.cost(spelled[-1]))
    options: list[list[int]] = [[] for _ in costs]
    for row in (rows := numbers.each("row")):
        line, length = file.number, numbers.first_of("row", row)
        if rows_begin_lines and file.number == line:
            raise file.error(f"row {row:,} does not begin a line")
        for column in numbers.members("row", row, length, "column"):
            options[column - 1].append(row)
    numbers.expect_end("row")
    texts = [" ".join(map(str, (c, len(o), *o))) for c, o in zip(spelled, options, strict=True)]
    return Problem(options, primary=rows, bounds=dict.fromkeys(rows, (1, None)), costs=costs), texts


class _Numbers:
    """The numbers of a file. A `kind` is "row" or "column"."""

    def __init__(self, file: Source) -> None:
        self.words, self._file = chain.from_iterable(map(str.split, file.lines())), file
        rows = file.count(next(self.words, ""), "the number of rows")
        if rows > MOST_ROWS:
            raise file.error(f"the number of rows must be at most {MOST_ROWS:,}")
        columns = file.count(next(self.words, ""), "the number of columns")
        self._counts = {"row": rows, "column": columns}

    def each(self, kind: str) -> range:
        return range(1, self._counts[kind] + 1)

    def first_of(self, kind: str, number: int) -> str:
        if not (word := next(self.words, "")):
            place = f"{kind} {number:,} of {self._counts[kind]:,}"
            raise self._file.error(f"the file ends before {place}")
        return word

    def members(self, kind: str, number: int, length: str, member: str) -> tuple[int, ...]:
        """Read the rows of a column, or the columns of a row."""
        file, name, most = self._file, f"{kind} {number:,}", self._counts[member]
        if (size := file.count(length, f"the number of {member}s in {name}")) > most:
            raise file.error(f"{name} claims {size:,} {member}s of {most:,}")
        members = tuple([file.count(word, f"a {member}") for word in islice(self.words, size)])
        if len(members) < size:
            raise file.error(f"the file ends within {name} of {self._counts[kind]:,}")
        if stray := [k for k in members if not 1 <= k <= most]:
            allowed = f"the {member}s are 1 to {most:,}"
            raise file.error(f"{name} has {member} {stray[0]:,}, but {allowed}")
        file.refuse_repeats(members, f"{name} has {member}")
        return members

    def expect_end(self, kind: str) -> None:
        if next(self.words, ""):
            last = f"{kind} {self._counts[kind]:,}"
            raise self._file.error(f"the file goes on after {last}, which should be its last")
