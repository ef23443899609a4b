"""The rules that setters draw as lines through the centers of cells."""

import math
import operator
from itertools import groupby
from typing import ClassVar

from dlx_sudoku.errors import whole_number
from dlx_sudoku.sudoku_model.layout import Layout, groups_of
from dlx_sudoku.sudoku_model.layout.cages import Place, Places
from dlx_sudoku.sudoku_model.layout.places import Cells, path, read_line
from dlx_sudoku.sudoku_model.layout.rule import Automata, Rule, Sketch

LIGHT_GRAY, DARK_GRAY = "#cfcfcf", "#8c8c8c"


class Line(Rule):
    """A colored line. Its letter tells it from other kinds where there is no color.

    If `may_repeat` is false, its digits all differ, so it cannot pass through a cell twice.
    """

    color: ClassVar[str]
    letter: str
    may_repeat = True

    def __init__(self, cells: Cells) -> None:
        self._set(cells=read_line(cells, f"a {self.kind}", 2, repeats=self.may_repeat))

    def distinct(self, layout: Layout) -> list[Cells]:
        return [] if self.may_repeat else [self.cells]

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.line(self.cells, self.color, 0.22)
        sketch.tag(self.cells[0], self.letter)


class Thermo(Line):
    """The digits rise along the cells, from the bulb, which is the first."""

    kind, help = "thermometer", "digits rise along a thermometer from its bulb"
    clash, may_repeat = "{second} is not above {first} on {name}", False

    def automata(self, layout: Layout) -> Automata:
        yield self.chain(layout, self.cells, operator.lt)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.line(self.cells, LIGHT_GRAY, 0.28)
        sketch.disc(self.cells[0], 0.37, LIGHT_GRAY)


class Arrow(Rule):
    """The digits in `cells`, which may repeat, add up to the digit in `circle`.

    If `circle` is several cells (a pill), they are read as one number, in the given order.
    """

    kind, help = "arrow", "the digits on an arrow add up to the number in its circle"
    circle: Places

    def __init__(self, circle: Place | Cells, cells: Place | Cells) -> None:
        circle = read_line(circle, "the circle of an arrow")
        self._set(circle=circle, cells=read_line(cells, "an arrow", repeats=True))

    def automata(self, layout: Layout) -> Automata:
        def step(position: int, left: int, digit: int) -> int | None:
            if position < len(self.circle):
                number = int(f"{left}{digit}")
                return number if number <= len(self.cells) * layout.size else None
            return left - digit if left >= digit else None

        yield self.automaton(layout, self.circle + self.cells, 0, step, operator.not_)

    def where(self) -> str:
        return f"{path(self.circle)} = {path(self.cells, '+')}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        root = min(self.circle, key=lambda place: math.dist(place, self.cells[0]))
        sketch.arrow([root, *self.cells], DARK_GRAY)
        sketch.ring(self.circle, 0.41, DARK_GRAY)


class Whisper(Line):
    """Neighbors on the line differ by at least `difference`.

    By default that is half of the size, rounded up, which makes a German whisper.
    """

    kind, color, reversible = "whisper line", "#8fe39a", True
    clash = "{first} and {second} are too close on {name}"
    difference: int | None

    def __init__(self, cells: Cells, *, difference: int | None = None) -> None:
        super().__init__(cells)
        least = None if difference is None else whole_number(difference, "difference", 1)
        self._set(difference=least)
        vars(self)["letter"] = f"W{least or ''}"

    def automata(self, layout: Layout) -> Automata:
        least = self.difference or (layout.size + 1) // 2
        yield self.chain(layout, self.cells, lambda a, b: abs(a - b) >= least)

    def in_words(self, layout: Layout) -> str:
        least = self.difference or (layout.size + 1) // 2
        return f"neighbors on a whisper line ({self.letter}) differ by at least {least}"


class Renban(Line):
    """The cells hold consecutive digits, in any order and without repeats."""

    kind, color, letter, reversible, may_repeat = "renban line", "#efb3f5", "R", True, False
    help = "a renban line (R) holds consecutive digits, in any order"

    def automata(self, layout: Layout) -> Automata:
        def step(_: int, span: tuple[int, int], digit: int) -> tuple[int, int] | None:
            low, high = min(span[0], digit), max(span[1], digit)
            return (low, high) if high - low < len(self.cells) else None

        yield self.automaton(layout, self.cells, (layout.size, 1), step)


class Palindrome(Line):
    """The digits read the same from either end."""

    kind, color, letter, reversible = "palindrome", LIGHT_GRAY, "P", True
    survives_renaming = True
    help = "a palindrome (P) reads the same from either end"
    title = "the palindrome through {first} and {last}"
    clash = "{first} and {second} differ, on a palindrome"

    def automata(self, layout: Layout) -> Automata:
        self.numbered(layout, self.cells)  # No automaton checks that a middle cell is in the grid.
        for k in range(len(self.cells) // 2):
            yield self.chain(layout, (self.cells[k], self.cells[-1 - k]), operator.eq)


class Between(Line):
    """The digits on the line lie strictly between those in its first and last cells."""

    kind = "between line"
    help = "the digits on a line that joins two circles lie between those in the circles"

    def automata(self, layout: Layout) -> Automata:
        def step(position: int, ends: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
            if position < 2:
                return tuple(sorted((*ends, digit)))
            return ends if ends[0] < digit < ends[1] else None

        first, *inner, last = self.cells
        yield self.automaton(layout, (first, last, *inner), (), step)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.line(self.cells, DARK_GRAY, 0.06)
        sketch.ring(self.cells[:1], 0.41, DARK_GRAY)
        sketch.ring(self.cells[-1:], 0.41, DARK_GRAY)


class RegionSum(Line):
    """The borders of the boxes or regions cut the line into parts that have the same sum."""

    kind, color, letter = "region sum line", "#9ccdf7", "S"
    help = "thick borders cut a region sum line (S) into parts that have the same sum"

    def automata(self, layout: Layout) -> Automata:
        regions = (groups_of(layout)[cell] for cell in self.numbered(layout, self.cells))
        region_of = dict(zip(self.cells, regions, strict=True))
        parts = [tuple(part) for _, part in groupby(self.cells, region_of.get)]
        if self.cells[0] == self.cells[-1] and len(parts) > 1:  # A loop ends in its first part.
            parts[0] += parts.pop()[:-1]
        shortest, *others = sorted(parts, key=len)

        def step(position: int, lead: int, digit: int) -> int:
            return lead + digit if position < len(shortest) else lead - digit

        for part in others:
            automaton = self.automaton(layout, shortest + part, 0, step, operator.not_)
            yield automaton._replace(name=self.name(self.cells))
