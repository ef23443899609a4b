"""The errors that the library raises, and the wording and argument checks that they share."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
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


@contextmanager
def partial_on_timeout(known: Callable[[Any], Any]) -> Iterator[None]:
    """Convert a timeout's `partial`, where that of an inner stage would mislead."""
    try:
        yield
    except SearchTimeout as error:
        error.partial = known(error.partial)
        raise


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


def nearest(name: object, known: Iterable[object]) -> str:
    """The ending of an error about a name that does not exist, with the most similar that does."""
    from difflib import get_close_matches
    from heapq import nlargest

    # difflib is slow, so it sees only the names that share the most pairs of letters.
    text = repr(name)
    pairs = {text[k : k + 2] for k in range(len(text))}
    some = nlargest(50, map(repr, known), lambda s: 4 * sum(map(s.__contains__, pairs)) - len(s))
    return "".join(f"; the nearest is {match}" for match in get_close_matches(text, some, 1, 0))


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return "1 option" or "2,000 options"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
