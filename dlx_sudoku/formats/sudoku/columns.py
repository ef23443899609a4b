"""The column of a table that holds the puzzles."""

import csv
from typing import NamedTuple

HEADINGS = "puzzle puzzles quiz quizzes question problem sudoku board grid".split()  # noqa: SIM905
DELIMITERS = ",;\t|:"


class Column(NamedTuple):
    """What parts the fields, the place of the puzzle's, and how many a row has, if known."""

    delimiter: str
    place: int
    width: int = 0

    def field_of(self, line: str) -> str:
        """What a line has in this column."""
        return "".join(fields_of(line, self.delimiter)[self.place : self.place + 1])


def fields_of(line: str, delimiter: str) -> list[str]:
    """The fields of a line, without quotes and spaces; none if it is no CSV."""
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [field.strip() for field in fields]


def named_column(line: str) -> Column | None:
    """The puzzles' column, if this line is a header."""
    for delimiter in filter(line.__contains__, DELIMITERS):
        names = fields_of(line.lower(), delimiter)
        if heading := next(filter(names.__contains__, HEADINGS), None):
            return Column(delimiter, names.index(heading), len(names))
        if delimiter != ":" and len(names) == 2 and "solution" in names:
            return Column(delimiter, 1 - names.index("solution"), 2)
    return None


def column_holding(line: str, puzzle: str) -> Column | None:
    """The column of a puzzle, if its line is a row of a table."""
    for delimiter in filter(line.__contains__, ",;\t"):  # titles have colons and bars too
        if puzzle in (fields := fields_of(line, delimiter)):
            return Column(delimiter, fields.index(puzzle), len(fields))
    return None
