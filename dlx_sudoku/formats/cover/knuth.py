"""Knuth's text format for exact-cover problems, and the dialects of other programs."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import count
from os import PathLike
from typing import Any, TextIO

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError
from dlx_sudoku.files import Path, name_of, read_pieces, replacing
from dlx_sudoku.search.model import MAX_COST, Bounds, read_bounds

LONGEST_LINE = 1 << 26  # room for the names of several million items

_BOUNDS_BEFORE = re.compile(r"(?:(?P<low>[0-9]+):)?(?P<high>[0-9]+)\|(?P<name>[^:|]+)")
_BOUNDS_AFTER = re.compile(r"(?P<name>[^:|]+):(?:(?P<low>[0-9]+);)?(?P<high>[0-9]+)")
_COST = re.compile(
    r"[|$]([-+]?(?:[0-9]{1,100}\.?[0-9]{0,400}|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?)"
)
_WRITABLE = re.compile(r"(?!//|\$)[^\s:|]+")


def read_dlx(source: Path | TextIO) -> Problem:
    """Read a problem from a path or an open text file. Its options are labeled by position."""
    return read_dlx_with_lines(source)[0]


def read_dlx_with_lines(source: Path | TextIO) -> tuple[Problem, list[str]]:
    """Read a problem, and the text of each of its options."""
    reader = None
    for number, line in _lines(source):
        try:
            if reader is None:
                reader = _Reader(line.split())
            else:
                reader.add_option(line)
        except InputError as error:
            raise InputError(f"{name_of(source)}:{number}: {error}") from None
    if reader is None:
        raise InputError(f"{name_of(source)}: the file is empty: it has no line of items")
    return reader.problem(), reader.lines


def _lines(source: Path | TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are neither empty nor comments, with their numbers."""
    lines = (line for text in read_pieces(source, LONGEST_LINE) for line in text[:-1].split("\n"))
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line and not line.startswith(("|", "//")):
            yield number, line


class _Reader:
    """A problem, from its line of items on."""

    def __init__(self, words: list[str]) -> None:
        self.primary: list[str] = []
        self.secondary: list[str] = []
        self.bounds: dict[str, Bounds] = {}
        self.is_primary: dict[str, bool] = {}
        self.options: list[Iterable[str]] = []
        self.costs: dict[int, Any] = {}
        self.lines: list[str] = []
        group = self.primary
        for word in _before_comment(words):
            if word != "|":
                group.append(self._declare(word, group is self.primary))
            elif group is self.secondary:
                raise InputError("the line of items has more than one '|'")
            else:
                group = self.secondary

    def _declare(self, word: str, is_primary: bool) -> str:
        name = word
        if ":" in word or "|" in word:
            match = _BOUNDS_BEFORE.fullmatch(word) or _BOUNDS_AFTER.fullmatch(word)
            if not match:
                raise InputError(f"{word[:40]!r} is not an item, nor one with bounds as in '1:3|a'")
            name = match["name"]
            if not is_primary:
                raise InputError(f"bounds are for primary items, but {name!r} is secondary")
            pair = [
                int(n.lstrip("0")[:20] or 0) for n in (match["low"] or match["high"], match["high"])
            ]
            self.bounds[name] = read_bounds(pair, f"item {name!r}")
        if name in self.is_primary:
            raise InputError(f"item {name!r} is listed twice")
        self.is_primary[name] = is_primary
        return name

    def add_option(self, line: str) -> None:
        words = line.split()
        self.lines.append(line)
        if all(map(self.is_primary.__contains__, words)) and len(set(words)) == len(words):
            self.options.append(words)
            return
        option: dict[str, str | None] = {}
        for word in _before_comment(words):
            if word not in self.is_primary and (cost := _COST.fullmatch(word)):
                self._add_cost(Fraction(cost[1]))
                continue
            name, colon, color = word.partition(":")
            if name not in self.is_primary:
                raise InputError(f"{(name or word)[:40]!r} is not in the line of items")
            if name in option:
                raise InputError(f"the option holds item {name!r} twice")
            if colon and self.is_primary[name]:
                raise InputError(f"the primary item {name!r} cannot have a color")
            if colon and not color:
                raise InputError(f"item {name!r} has a ':' but no color")
            option[name] = color or None
        self.options.append(option)

    def _add_cost(self, cost: Fraction) -> None:
        total = self.costs.get(len(self.options), 0) + cost
        if abs(total) >= MAX_COST:
            raise InputError("a cost must be within 1e99")
        self.costs[len(self.options)] = int(total) if total.denominator == 1 else total

    def problem(self) -> Problem:
        return Problem(
            self.options,
            primary=self.primary,
            secondary=self.secondary,
            bounds=self.bounds,
            costs=self.costs,
        )


def _before_comment(words: list[str]) -> list[str]:
    return words[: words.index("//")] if "//" in words else words


def write_dlx(problem: Problem, target: Path | TextIO) -> dict[Any, str]:
    """Write a problem in Knuth's form, to a path or an open text file.

    Labels become positions. Items and colors that are strings keep their names, if the format
    allows them; the others are renamed one-to-one.

    Returns:
        The new name of each item that was renamed.

    Raises:
        InputError: If the format cannot hold the problem: it has no primary item, an empty option,
            or a cost that no decimal number equals. Nothing is written then.
    """
    if not problem.primary:
        raise InputError("the format cannot hold a problem that has no primary item")
    names = _names([*problem.primary, *problem.secondary], "i")
    colored = (option for option in problem.options.values() if isinstance(option, Mapping))
    colors = _names((c for option in colored for c in option.values() if c is not None), "c")
    items = [_bounds_prefix(problem, item) + names[item] for item in problem.primary]
    if problem.secondary:
        items += ["|", *(names[item] for item in problem.secondary)]
    lines, costs = [" ".join(items)], problem.costs
    for label, option in problem.options.items():
        if not option:
            raise InputError(f"the format cannot hold option {label!r}, which is empty")
        pairs = option.items() if isinstance(option, Mapping) else ((i, None) for i in option)
        words = [names[i] if c is None else f"{names[i]}:{colors[c]}" for i, c in pairs]
        if costs:
            words.append(f"|{_decimal(costs[label], label)}")
        lines.append(" ".join(words))
    text = "\n".join(lines) + "\n"
    if isinstance(target, str | PathLike):
        with replacing(target) as file:
            file.write(text.encode())
    else:
        target.write(text)
    return {item: name for item, name in names.items() if name != item}


def _names(things: Iterable[Hashable], prefix: str) -> dict[Hashable, str]:
    """A different name for each thing: its own where that can be written, or one like it."""

    def writable(name: object) -> bool:
        return isinstance(name, str) and name.isprintable() and bool(_WRITABLE.fullmatch(name))

    distinct = dict.fromkeys(things)
    names = {thing: str(thing) for thing in distinct if writable(thing)}
    taken = set(names.values())
    spares = (f"{prefix}{k}" for k in count())
    for thing in distinct:
        if thing not in names:
            name = ".".join(map(str, thing)) if isinstance(thing, tuple) else str(thing)
            # Knuth's programs take names of up to eight characters.
            while name in taken or len(name) > 8 or not writable(name):
                name = next(spares)
            names[thing] = name
            taken.add(name)
    return names


def _bounds_prefix(problem: Problem, item: Hashable) -> str:
    if item not in problem.bounds:
        return ""
    low, high = problem.bounds[item]
    if high is None:  # no solution has more options than that
        high = max(low, len(problem.options))
    return f"{high}|" if low == high else f"{low}:{high}|"


def _decimal(cost: int | float | Fraction, label: Hashable) -> str:
    if not isinstance(cost, Fraction):
        return repr(cost)
    text = str(Decimal(cost.numerator) / cost.denominator)
    if Fraction(text) != cost:
        raise InputError(f"the format cannot hold the cost {cost} of option {label!r}")
    return text
