"""What the readers find in a sudoku file."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, NamedTuple

from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_model.notations.record import Unread

NO_SOLUTION, INVALID = "no solution", "invalid"
# A column or key with one of these names holds the puzzles. The likeliest comes first.
HEADINGS = "puzzle puzzles quiz quizzes question problem sudoku board grid".split()  # noqa: SIM905

# A caption, such as a number or a date, is a damaged row inside a block and a title outside.
Kind = Enum("Kind", "PUZZLE RULES ROW CAPTION LINK TITLE EMPTY BORDER")


class Entry(NamedTuple):
    """What a line, field or value holds. A damaged puzzle or row has a `why` and no cells."""

    kind: Kind
    cells: bytes = b""
    text: str = ""  # This is how the file spells the cells.
    why: str = ""
    word: str = INVALID  # The output has this word in place of a damaged puzzle.
    marks: bytes = b""
    layout: Layout | None = None  # Only a record that brings rules of its own has one.
    rules: dict[str, Any] | None = None  # These are keywords of Layout, not yet given to a puzzle.
    unread: Unread = ()
    solution: bytes = b""  # The record stores this solution beside the puzzle.
    may_be_border: bool = False  # An empty row such as "---------" may be a border instead.

    @property
    def is_finished(self) -> bool:
        """Whether this is a grid without blanks, and so perhaps the solution of another."""
        return bool(self.cells) and 0 not in self.cells


Found = tuple[Sequence[int], Entry]
"""The lines at which some puzzles begin, and one entry with the cells of them all."""

TITLE = Entry(Kind.TITLE)


def damaged(why: str, word: str = INVALID, *, text: str = "") -> Entry:
    """Return the entry for a record that holds no puzzle. Give the `text` of damaged cells."""
    return Entry(Kind.PUZZLE, text=text, why=why, word=word)


def rule(**keywords: Any) -> Entry:
    """Return the entry for keywords of `Layout`. A value may be a function of the grid's size."""
    return Entry(Kind.RULES, rules=keywords)


def unread(name: str, value: Any) -> Entry:
    """Return the entry for a value that was not read."""
    return Entry(Kind.RULES, unread=((name, value),))


SEVERAL = damaged("two puzzles on one line; a header can say which to read")
