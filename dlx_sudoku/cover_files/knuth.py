"""Knuth's text format for exact-cover problems, and the dialects of other programs."""

import re
import string
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import chain, count, takewhile
from os import PathLike
from typing import Any, TextIO

from dlx_sudoku.cover_files.source import MOST_PLACES, NUMBER, Reading, Source, is_count
from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.files import Path, replacing
from dlx_sudoku.search.arguments import MAX_BOUND, Bounds, read_bounds

# Knuth's programs take names and colors of at most this many bytes.
LONGEST_NAME, LONGEST_COLOR = 8, 1

_BOUNDS_BEFORE = re.compile(r"(?:(?P<low>[0-9]+):)?(?P<high>[0-9]+)\|(?P<name>[^:|]+)")
_BOUNDS_AFTER = re.compile(r"(?P<name>[^:|]+):(?:(?P<low>[0-9]+);)?(?P<high>[0-9]+)")
_WRITABLE = re.compile(r"(?!//|\$)[^\s:|]+")


def read_dlx(source: Path | TextIO) -> Problem:
    """Read a problem in Knuth's format, from a path or an open text file.

    Its options are labeled by position.
    """
    return read(Source(source))[0]


def read(file: Source) -> Reading:
    """Read a problem. `//` starts a comment, unless the options use it in an item's name."""
    words = next(file.lines(("|",)), "").split()
    start = next((k for k, word in enumerate(words) if word.startswith("//")), None)
    if start == 0 or "//" in words:
        with suppress(InputError):
            reader = _Reader(file, items_have_comments=False)
            # A comment's words would be primary items that no option holds.
            doubtful = set(takewhile("|".__ne__, words[start:])) if "//" in words else words[:1]
            if reader.names.keys() & doubtful <= set(chain.from_iterable(reader.options)):
                return reader.reading()
    return _Reader(file, items_have_comments=True).reading()


class _Reader:
    """Reads the line of items, which is the first that is no comment, and then the options."""

    def __init__(self, file: Source, *, items_have_comments: bool) -> None:
        self.file = file
        self.names: dict[str, str] = {}  # Each item maps to itself, so options share strings.
        self.secondary: dict[str, None] = {}
        self.bounds: dict[str, Bounds] = {}
        self.options: list[Iterable[str]] = []
        self.costs: dict[int, int | Fraction] = {}
        self.weights: dict[int, dict[str, int]] = {}
        self.texts: list[str] = []
        lines = file.lines(("|",))
        items = next((x for x in lines if not (items_have_comments and x.startswith("//"))), None)
        if items is None:
            raise file.error("the file is empty: it has no line of items")
        self._declare_all(_before_comment(items.split()) if items_have_comments else items.split())
        for line in lines:
            words = line.split()
            try:  # Most options are nothing but items.
                option: Any = tuple(map(self.names.__getitem__, words))
            except KeyError:
                if line.startswith("//") and re.split("[:=]", words[0])[0] not in self.names:
                    continue
                option = ()
            if len(set(option)) < len(words):
                option = self._option(words)
            self.options.append(option)
            self.texts.append(line)

    def reading(self) -> Reading:
        problem = Problem(
            self.options,
            primary=[name for name in self.names if name not in self.secondary],
            secondary=list(self.secondary),
            bounds=self.bounds,
            costs=self.costs or None,
            weights=self.weights or None,
        )
        return problem, self.texts

    def _declare_all(self, words: list[str]) -> None:
        is_primary = True
        for word in words:
            if word.startswith("|"):
                if not is_primary:
                    raise self.file.error("the line of items has more than one '|'")
                is_primary, word = False, word[1:]
            if not word:
                continue
            name = self._declare_bounds(word, is_primary) if ":" in word or "|" in word else word
            if name in self.names:
                raise self.file.error(f"item {name!r} is listed twice")
            self.names[name] = name
            if not is_primary:
                self.secondary[name] = None

    def _declare_bounds(self, word: str, is_primary: bool) -> str:
        """Note the bounds in a word such as `1:3|a`, and return the item's name."""
        match = _BOUNDS_BEFORE.fullmatch(word) or _BOUNDS_AFTER.fullmatch(word)
        if not match:
            raise self.file.error(f"{word[:40]!r} is not an item, nor one with bounds like '1:3|a'")
        name, pair = match["name"], (match["low"] or match["high"], match["high"])
        if not is_primary:
            raise self.file.error(f"bounds are for primary items, but {name!r} is secondary")
        try:
            numbers = [int(digits.lstrip("0")[:20] or 0) for digits in pair]
            self.bounds[name] = read_bounds(numbers, f"item {name!r}")
        except InputError as error:
            raise self.file.error(error) from None
        return name

    def _option(self, words: list[str]) -> Iterable[str]:
        """Read an option that has colors, weights, costs, a comment or a fault."""
        colors: dict[str, str | None] = {}
        position = len(self.options)
        for word in words if "//" in self.names else _before_comment(words):
            name, color = word, None
            if word not in self.names and word[0] in "|$" and NUMBER.fullmatch(word, 1):
                self.costs[position] = self.file.cost(word[1:], self.costs.get(position, 0))
                continue
            if word not in self.names:
                name, sign, value = word.partition(":") if ":" in word else word.rpartition("=")
                if name not in self.names:
                    shown = (name if sign == ":" else "") or word
                    raise self.file.error(f"{shown[:40]!r} is not in the line of items")
                if sign == ":":
                    color = self._color(name, value)
                else:
                    self.weights.setdefault(position, {})[name] = self._weight(name, value)
            if name in colors:
                raise self.file.error(f"the option holds item {name!r} twice")
            colors[self.names[name]] = color
        return colors if any(colors.values()) else tuple(colors)

    def _color(self, name: str, color: str) -> str:
        if name not in self.secondary:
            raise self.file.error(f"the primary item {name!r} cannot have a color")
        if not color:
            raise self.file.error(f"item {name!r} has a ':' but no color")
        return color

    def _weight(self, name: str, weight: str) -> int:
        if name in self.secondary:
            raise self.file.error(f"the secondary item {name!r} cannot have a weight")
        if not is_count(weight) or not 1 <= int(weight) <= MAX_BOUND:
            allowed = f"a whole number from 1 to {MAX_BOUND:,}"
            raise self.file.error(f"the weight of item {name!r} must be {allowed}, not {weight!r}")
        return int(weight)


def _before_comment(words: list[str]) -> list[str]:
    return words[: words.index("//")] if "//" in words else words


def write_dlx(problem: Problem, target: Path | TextIO) -> dict[Any, str]:
    """Write a problem in Knuth's form, to a path or an open text file.

    Labels become positions. Items and colors that are strings keep their names, if the format
    allows them. The others get new names, which are short enough for Knuth's programs.

    Returns:
        The new name of each item that was renamed.

    Raises:
        InputError: If the format cannot hold the problem: it has no primary item, an empty option,
            or a cost that no decimal number equals. Nothing is written then.
    """
    if not problem.primary:
        raise InputError("the format cannot hold a problem that has no primary item")
    names = _names(problem.primary + problem.secondary, map("i{}".format, count()), LONGEST_NAME)
    text = "\n".join([_item_line(problem, names), *_option_lines(problem, names), ""])
    if isinstance(target, str | PathLike):
        with replacing(target) as file:
            file.write(text.encode())
    else:
        target.write(text)
    return {item: name for item, name in names.items() if name != item}


def _item_line(problem: Problem, names: dict[Hashable, str]) -> str:
    # No solution covers an item more often than all the options together do.
    most = dict.fromkeys(problem.bounds, max(len(problem.options), 1))
    for weights in problem.weights.values():
        for item in weights.keys() & most.keys():
            most[item] = min(most[item] + weights[item] - 1, MAX_BOUND)
    prefixes = {}
    for item, (low, high) in problem.bounds.items():
        high = max(low, most[item]) if high is None else high
        prefixes[item] = f"{high}|" if low == high else f"{low}:{high}|"
    words = [prefixes.get(item, "") + names[item] for item in problem.primary]
    if problem.secondary:
        words += ["|", *(names[item] for item in problem.secondary)]
    return " ".join(words)


def _option_lines(problem: Problem, names: dict[Hashable, str]) -> Iterator[str]:
    colors, costs, weights = _color_names(problem), problem.costs, problem.weights
    taken = set(names.values())
    for label, option in problem.options.items():
        if not option:
            raise InputError(f"the format cannot hold option {label!r}, which is empty")
        words = {item: names[item] for item in option}
        for item, color in option.items() if isinstance(option, Mapping) else ():
            words[item] += "" if color is None else ":" + colors[item][color]
        for item, weight in weights.get(label, {}).items():
            # Where an item is named "a=2", the weight 2 on the item "a" is written "a=02".
            spellings = (f"{names[item]}={'0' * zeros}{weight}" for zeros in count())
            words[item] = next(word for word in spellings if word not in taken)
        cost = [f"|{_decimal(costs[label], label)}"] if costs else []
        yield " ".join([*words.values(), *cost])


def _color_names(problem: Problem) -> dict[Hashable, dict[Hashable, str]]:
    """Name the colors of each item apart, so that single characters go as far as they can."""
    colors: dict[Hashable, list[Hashable]] = {}
    for option in problem.options.values():
        for item, color in option.items() if isinstance(option, Mapping) else ():
            if color is not None:
                colors.setdefault(item, []).append(color)
    characters = string.ascii_letters + string.digits + string.punctuation
    return {
        item: _names(used, chain(characters, map("c{}".format, count())), LONGEST_COLOR)
        for item, used in colors.items()
    }


def _names(things: Iterable[Hashable], spares: Iterator[str], longest: int) -> dict[Hashable, str]:
    """Give each thing a different name: its own if that can be written, one like it, or a spare."""

    def writable(name: object) -> bool:
        return isinstance(name, str) and name.isprintable() and bool(_WRITABLE.fullmatch(name))

    distinct = dict.fromkeys(things)
    names = {thing: str(thing) for thing in distinct if writable(thing)}
    taken = set(names.values())
    for thing in distinct:
        if thing not in names:
            name = ".".join(map(str, thing)) if isinstance(thing, tuple) else str(thing)
            if not writable(name) or len(name.encode()) > longest or name in taken:
                name = next(spare for spare in spares if writable(spare) and spare not in taken)
            names[thing] = name
            taken.add(name)
    return names


def _decimal(cost: int | float | Fraction, label: Hashable) -> str:
    """Spell a cost exactly. A float that is not whole gets the shortest text that gives it back."""
    if cost == int(cost):
        return str(int(cost))
    if not isinstance(cost, Fraction):
        return repr(cost)
    places = next((k for k in range(MOST_PLACES + 1) if 10**k % cost.denominator == 0), None)
    if places is None:
        raise InputError(f"the format cannot hold the cost {cost} of option {label!r}")
    whole, rest = divmod(int(abs(cost) * 10**places), 10**places)
    return f"{'-' * (cost < 0)}{whole}.{rest:0{places}}"
