"""What the readers of exact-cover files share: numbered lines, errors, counts and costs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TextIO

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.files import Path, name_of, read_pieces
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.search.arguments import MAX_COST

LONGEST_LINE = 1 << 26  # This leaves room for the names of several million items.
MOST_PLACES = 1400  # A cost may have this many decimals. An exact float needs up to 1,074.
COMMENTS = "|", "//", "#"
NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?0*([0-9]+))?")

Reading = tuple[Problem, list[str]]
"""A problem, and the text of each of its options."""


class AmbiguousFile(InputError):
    """A file has several meanings, so it must not be read even if another format fits it."""


class Source:
    """The lines of a file, held in memory so that one format after another can try them.

    Attributes:
        number: The number of the line that `lines` gave last, or 0 once it has given them all.
    """

    def __init__(self, source: Path | TextIO, deadline: Deadline | None = None) -> None:
        self._name, self._deadline = name_of(source), deadline or Deadline(None)
        self._lines: list[str] = []
        self.number = 0
        for piece in read_pieces(source, LONGEST_LINE):
            self._deadline.check()
            self._lines += piece[:-1].split("\n")

    def lines(self, comments: tuple[str, ...] = COMMENTS) -> Iterator[str]:
        """Yield the lines, stripped, but for those that are empty or begin as comments do."""
        for number, line in enumerate(map(str.strip, self._lines), start=1):
            self.number = number
            if not number % 1024:
                self._deadline.check()
            if line and not line.startswith(comments):
                yield line
        self.number = 0

    def error(self, why: object) -> InputError:
        """Return an error that names the file, and the line that is being read."""
        return InputError(f"{self._name}{f':{self.number}' if self.number else ''}: {why}")

    def refuse_repeats(self, things: Sequence[object], what: str) -> None:
        """Raise an error if something is there twice. The message begins with `what`."""
        if len(set(things)) < len(things):
            raise self.error(f"{what} {Counter(things).most_common(1)[0][0]!r:.42} twice")

    def count(self, word: str, what: str) -> int:
        """Return the whole number that a word spells. An error calls the word `what`."""
        if not is_count(word):
            raise self.error(f"{what} must be a whole number, not {word[:40]!r}")
        return int(word)

    def cost(self, word: str, earlier: int | Fraction = 0) -> int | Fraction:
        """Return the exact number that a word spells, plus the option's `earlier` costs."""
        total: int | Fraction
        if is_count(word):
            total = earlier + int(word)
        elif number := NUMBER.fullmatch(word):
            # The size is checked first, since Fraction would work out every digit of 1e99999999.
            exact = Decimal(word) if len(number[1] or "") < 10 else None
            if exact is None or max(len(word) - 200, abs(exact.adjusted())) > MOST_PLACES:
                raise self.error(f"a cost must be within 1e99, to at most {MOST_PLACES:,} places")
            total = earlier + Fraction(exact)
        else:
            raise self.error(f"a cost must be a number, not {word[:40]!r}")
        if not -MAX_COST < total < MAX_COST:
            raise self.error("a cost must be within 1e99")
        return int(total) if total.denominator == 1 else total


def is_count(word: str) -> bool:
    """Whether a word is a whole number from 0 up, and short enough to count anything."""
    return word.isdigit() and word.isascii() and len(word) < 40
