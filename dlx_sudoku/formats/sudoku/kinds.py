"""What a line of a sudoku file can be."""

import enum
from typing import NamedTuple

NO_SOLUTION, INVALID = "no solution", "invalid"


class Kind(enum.Enum):
    """The kinds of line."""

    PUZZLE = enum.auto()
    BAD_PUZZLE = enum.auto()
    WORD = enum.auto()  # a record that says NO_SOLUTION or INVALID
    ROW = enum.auto()
    BAD_ROW = enum.auto()
    EMPTY = enum.auto()
    BORDER = enum.auto()
    TITLE = enum.auto()


class Line(NamedTuple):
    """A line's kind, and its cells and their symbols, or else what is wrong with it.

    A line is `unsure` if only its neighbors can tell: an empty ROW may be a border, and a BAD_ROW
    may be a caption, such as a number or a date.
    """

    kind: Kind
    cells: bytes = b""
    text: str = ""
    why: str = ""
    unsure: bool = False


EMPTY, BORDER, TITLE = Line(Kind.EMPTY), Line(Kind.BORDER), Line(Kind.TITLE)
