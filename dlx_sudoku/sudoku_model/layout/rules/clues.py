"""The rules that give a fact about some cells: a sum, a parity, their digits, or a copy."""

import operator
from collections.abc import Iterable
from typing import ClassVar

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_model.layout.cages import Place, Places, listed
from dlx_sudoku.sudoku_model.layout.places import Cells, path, read_cells, read_line
from dlx_sudoku.sudoku_model.layout.rule import Automata, Rule, Sketch, touch

GRAY, ORANGE = "#cfcfcf", "#fbd29b"
NUMERALS = {5: "V", 10: "X"}


class Sum(Rule):
    """The digits in the cells, which may repeat, add up to `total`.

    On two neighbors it is drawn on their border, as X for 10 and V for 5. On a whole diagonal it is
    a little killer, with its clue outside the first cell.
    """

    kind, title, reversible = "sum", "the sum from {first} to {last}", True
    total: int

    def __init__(self, cells: Cells, total: int) -> None:
        self._set(cells=read_cells(cells, "a sum"), total=whole_number(total, "a sum's total", 1))

    def automata(self, layout: Layout) -> Automata:
        yield self.automaton(layout, self.cells, 0, lambda _, s, d: s + d, self.total.__eq__)

    def in_words(self, layout: Layout) -> str:
        if self._clue_place(layout.size):
            return "a number with an arrow is the sum of that diagonal, where digits may repeat"
        if not self._is_on_border():
            return "the digits on a line marked = add up to its number, and may repeat"
        if self.total in NUMERALS:
            return f"digits joined by {NUMERALS[self.total]} add up to {self.total}"
        return "a number on a border is the sum of the digits that it joins"

    def where(self) -> str:
        return f"{path(self.cells, '+')} = {self.total}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        if outside := self._clue_place(layout.size):
            sketch.outside(outside, str(self.total), toward=self.cells[0])
        elif self._is_on_border():
            sketch.badge(self.cells, [NUMERALS.get(self.total, str(self.total))], ringed=False)
        else:
            sketch.line(self.cells, ORANGE, 0.14)
            sketch.tag(self.cells[0], f"={self.total}")

    def _is_on_border(self) -> bool:
        return len(self.cells) == 2 and touch(*self.cells)

    def _clue_place(self, size: int) -> Place | None:
        """If the cells are a whole diagonal, the place just outside the grid where it begins."""
        (row, column), lines = self.cells[0], range(size)
        for down, across in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            ray = [(row + k * down, column + k * across) for k in range(-size, size)]
            if self.cells == tuple((r, c) for r, c in ray if r in lines and c in lines):
                return row - down, column - across
        return None


class Sandwich(Rule):
    """In a `row` or a `column`, the digits between the lowest and the highest add up to `total`."""

    kind, title, reversible = "sandwich", "the sandwich from {first} to {last}", True
    total: int
    row: int | None
    column: int | None

    def __init__(self, total: int, *, row: int | None = None, column: int | None = None) -> None:
        if (row is None) == (column is None):
            raise InputError("a sandwich needs either a row or a column")
        k = whole_number(column if row is None else row, "a row or column")
        row, column = (None, k) if row is None else (k, None)
        self._set(total=whole_number(total, "a sandwich's total"), row=row, column=column)

    def automata(self, layout: Layout) -> Automata:
        n = layout.size

        def step(_: int, state: tuple[int, int], digit: int) -> tuple[int, int] | None:
            ends_seen, inside = state
            if digit in (1, n):
                ends_seen += 1
            elif ends_seen == 1:
                inside += digit
            return (ends_seen, inside) if ends_seen <= 2 and inside <= self.total else None

        cells = tuple(map(self._place, range(n)))
        yield self.automaton(layout, cells, (0, 0), step, (2, self.total).__eq__)

    def in_words(self, layout: Layout) -> str:
        return f"a number beside a row or column adds up the digits between its 1 and {layout.size}"

    def where(self) -> str:
        line = f"row {self.row + 1}" if self.row is not None else f"column {(self.column or 0) + 1}"
        return f"{self.total} in {line}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.outside(self._place(-1), str(self.total))

    def _place(self, k: int) -> Place:
        return (k if self.row is None else self.row), (k if self.column is None else self.column)


class Quadruple(Rule):
    """The cells hold these `digits`. One that is listed twice must be there at least twice."""

    kind, help = "quadruple", "the digits in a circle on a corner are in the cells around it"
    reversible = True
    digits: tuple[int, ...]

    def __init__(self, cells: Cells, digits: Iterable[int]) -> None:
        given = listed(digits, "the digits of a quadruple", "a list of whole numbers")
        numbers = sorted(whole_number(digit, "a digit of a quadruple", 1) for digit in given)
        self._set(cells=tuple(sorted(read_cells(cells, "a quadruple"))), digits=tuple(numbers))
        if not 1 <= len(numbers) <= len(self.cells):
            raise InputError(f"a quadruple needs 1 to {len(self.cells)} digits, not {len(numbers)}")

    def automata(self, layout: Layout) -> Automata:
        def step(_: int, wanted: tuple[int, ...], digit: int) -> tuple[int, ...]:
            k = wanted.index(digit) if digit in wanted else len(wanted)
            return wanted[:k] + wanted[k + 1 :]

        yield self.automaton(layout, self.cells, self.digits, step, operator.not_)

    def where(self) -> str:
        return f"{' '.join(map(str, self.digits))} in {path(self.cells)}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        words = [str(digit) for digit in self.digits]
        rows = [words] if len(words) <= 2 else [words[:2], words[2:]]
        sketch.badge(self.cells, [" ".join(row) for row in rows], ringed=True)


class Same(Rule):
    """A clone: each of the `cells` has the digit of the cell at the same position in `copy`."""

    kind = "clone"
    help = "shaded shapes with the same letter hold the same digits in the same places"
    title, clash = "the clone pair {first}-{last}", "{first} and {second} differ, but are clones"
    reversible = survives_renaming = True
    copy: Places

    def __init__(self, cells: Place | Cells, copy: Place | Cells) -> None:
        self._set(cells=read_line(cells, "a clone"), copy=read_line(copy, "a clone's copy"))
        if len(self.cells) != len(self.copy):
            raise InputError(f"a clone has {len(self.cells)} cells, but its copy {len(self.copy)}")

    def automata(self, layout: Layout) -> Automata:
        pairs = zip(self.cells, self.copy, strict=True)
        return (self.chain(layout, pair, operator.eq) for pair in pairs)

    def where(self) -> str:
        return f"{path(self.cells)} = {path(self.copy)}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        # Unless the copy is the same shape moved as a whole, each pair needs a letter of its own.
        pairs = list(zip(self.cells, self.copy, strict=True))
        is_moved = len({(r - row, c - column) for (row, column), (r, c) in pairs}) == 1
        for cells in [self.cells + self.copy] if is_moved else pairs:
            sketch.shade(cells, self, lettered=True)


class Parity(Rule):
    """Each of the cells, or the one cell, has a digit with this `remainder` when halved."""

    remainder: ClassVar[int]

    def __init__(self, cells: Place | Cells) -> None:
        self._set(cells=tuple(sorted(read_cells(cells, type(self).__name__))))

    def automata(self, layout: Layout) -> Automata:
        for cell in self.cells:
            yield self.automaton(layout, (cell,), 0, lambda _, __, d: d % 2, self.remainder.__eq__)

    def where(self) -> str:
        return path(self.cells, "; ")

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        shape, radius = (sketch.disc, 0.37) if self.remainder else (sketch.square, 0.34)
        for cell in self.cells:
            shape(cell, radius, GRAY)


class Odd(Parity):
    """The cell, or each of several, has an odd digit."""

    kind, help, remainder = "gray circle", "a gray circle holds an odd digit", 1


class Even(Parity):
    """The cell, or each of several, has an even digit."""

    kind, help, remainder = "gray square", "a gray square holds an even digit", 0
