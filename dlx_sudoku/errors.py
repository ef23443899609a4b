"""The errors that the library raises, and the wording and argument checks that they share."""

import operator
from collections.abc import Iterable, Sequence, Sized
from typing import Any


class DlxError(Exception):
    """The base of every error that dlx-sudoku raises."""

    __module__ = "dlx_sudoku"


class InputError(DlxError, ValueError):
    """A problem, puzzle, file or argument is not valid. The message says where and why."""

    __module__ = "dlx_sudoku"


class SearchTimeout(DlxError):
    """A search ran out of time, so its answer is unknown.

    Attributes:
        partial: What it had by then, such as the count or the best solutions so far.
        bound: In `cheapest`, a cost that no solution is below, if one is known. Otherwise None.
    """

    __module__ = "dlx_sudoku"

    def __init__(self, message: str, partial: Any = None, bound: Any = None) -> None:
        super().__init__(message)
        self.partial, self.bound = partial, bound


def whole_number(value: Any, name: str, least: int = 0) -> int:
    """Return `value` as an int, or raise an error that calls it `name`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise InputError(f"{name} must be at least {least}, not {number}")
    return number


def flag(value: Any, name: str) -> bool:
    """Return `value` as a bool, or raise an error that calls it `name`.

    A string or a collection is refused, since Python would take "no" or {"I": False} as true.
    """
    if isinstance(value, Sized):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_choice(value: Any, name: str, choices: Sequence[Any]) -> None:
    """Raise an error that calls it `name`, unless `value` is one of the choices."""
    if value not in choices:
        allowed = ", ".join(map(repr, choices[:-1])) + f" or {choices[-1]!r}"
        raise InputError(f"{name} must be {allowed}, not {value!r}")


def in_words(names: Iterable[object], most: int = 12) -> str:
    """Join names as in a sentence: "a, b and c", or "a, b and 7 more"."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return "1 option" or "2,000 options"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
