"""The rules that compare two cells, most often neighbors: dots, signs, and their absence."""

import operator
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import ClassVar

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.sudoku_model.layout import FLAGS, Layout, rules_of
from dlx_sudoku.sudoku_model.layout.automata import Fits
from dlx_sudoku.sudoku_model.layout.cages import Place, Places, listed
from dlx_sudoku.sudoku_model.layout.places import Cells, moved_pairs, path, read_cells
from dlx_sudoku.sudoku_model.layout.rule import Automata, Rule, Sketch
from dlx_sudoku.sudoku_model.layout.rules.clues import Sum


class Dot(Rule):
    """A Kropki dot. Its `value` is written in it, unless that is the `usual` one."""

    kind, title, reversible = "dot", "the dot between {first} and {last}", True
    color: ClassVar[str]
    usual: ClassVar[int]
    value: int

    def __init__(self, cells: Cells, *, value: int | None = None) -> None:
        pair = tuple(sorted(read_cells(cells, "a dot")))
        if len(pair) != 2:
            raise InputError(f"a dot must have 2 cells, not {len(pair)}")
        value = whole_number(self.usual if value is None else value, "the value of a dot", 1)
        self._set(cells=pair, value=value)

    def fits(self, a: int, b: int) -> bool:
        raise NotImplementedError

    def in_words(self, layout: Layout) -> str:
        relation = type(self).__name__.lower()
        numbered = f"a number in a {self.color} dot is the {relation} of the digits that it joins"
        return self.help if self.value == self.usual else numbered

    def automata(self, layout: Layout) -> Automata:
        yield self.chain(layout, self.cells, self.fits)

    def where(self) -> str:
        return path(self.cells) + f" ({self.value})" * (self.value != self.usual)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        text = "" if self.value == self.usual else str(self.value)
        sketch.dot(self.cells, text, black=self.color == "black")


class Difference(Dot):
    """A white dot: the digits in the two cells differ by exactly `value`, by default 1."""

    color, usual, help = "white", 1, "a white dot joins consecutive digits"
    clash = "{first} and {second} do not have the difference of their white dot"

    def fits(self, a: int, b: int) -> bool:
        return abs(a - b) == self.value


class Ratio(Dot):
    """A black dot: one of the digits in the two cells is `value` times the other, by default 2."""

    color, usual, help = "black", 2, "a black dot joins a digit and its double"
    clash = "{first} and {second} do not have the ratio of their black dot"

    def fits(self, a: int, b: int) -> bool:
        return max(a, b) == self.value * min(a, b)


class Greater(Rule):
    """Each digit in `high` is above each in `low`. Either may be one cell or several.

    A maximum cell is `Greater(cell, neighbors)`, and a minimum cell `Greater(neighbors, cell)`.
    """

    kind, help = "sign", "a sign between two cells points at the lower digit"
    title = "the sign between {first} and {last}"
    clash = "{first} is not above {second}, as the sign between them demands"
    high: Places
    low: Places

    def __init__(self, high: Place | Cells, low: Place | Cells) -> None:
        self._set(high=read_cells(high, "high"), low=read_cells(low, "low"))
        if both := set(self.high) & set(self.low):
            raise InputError(f"the cell {min(both)} cannot be both high and low")

    def automata(self, layout: Layout) -> Automata:
        return (self.chain(layout, pair, operator.gt) for pair in product(self.high, self.low))

    def where(self) -> str:
        return f"{path(self.high, ',')} > {path(self.low, ',')}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        for high, low in product(self.high, self.low):
            sketch.sign(high, low)


class Negative(Rule):
    """The negative constraint: neighbors with no mark between them must not satisfy one.

    Args:
        differences: What neighbors may not differ by, unless a `Difference` or `Ratio` joins them.
        ratios: Likewise for ratios. Full Kropki is `differences=[1], ratios=[2]`.
        sums: What they may not add up to, unless a `Sum` of the two joins them. XV is `[5, 10]`.
    """

    kind, title, reversible = "border", "the border between {first} and {last}", True
    differences: tuple[int, ...]
    ratios: tuple[int, ...]
    sums: tuple[int, ...]

    def __init__(
        self,
        *,
        differences: Iterable[int] = (),
        ratios: Iterable[int] = (),
        sums: Iterable[int] = (),
    ) -> None:
        for name, given in {"differences": differences, "ratios": ratios, "sums": sums}.items():
            values = listed(given, name, "a list of whole numbers")
            numbers = {whole_number(value, f"each of {name}", 1) for value in values}
            self._set(**{name: tuple(sorted(numbers))})
        if not (self.differences or self.ratios or self.sums):
            raise InputError("Negative needs some differences, ratios or sums")

    def automata(self, layout: Layout) -> Automata:
        @cache
        def test(lacks_dot: bool, lacks_sum: bool) -> Fits:
            def fits(a: int, b: int) -> bool:
                dot = abs(a - b) in self.differences or max(a, b) / min(a, b) in self.ratios
                return not ((lacks_dot and dot) or (lacks_sum and a + b in self.sums))

            return fits

        dots, sums = (_joined(layout, kind) for kind in (Dot, Sum))
        clash = "{first} and {second} break the rule that " + self.in_words(layout)
        for pair in moved_pairs(layout.size, [(0, 1), (1, 0)]):
            lacks_dot = bool(self.differences or self.ratios) and pair not in dots
            lacks_sum = bool(self.sums) and pair not in sums
            if lacks_dot or lacks_sum:
                yield self.chain(layout, pair, test(lacks_dot, lacks_sum))._replace(clash=clash)

    def where(self) -> str:
        return "everywhere"

    def in_words(self, layout: Layout) -> str:
        if self == Negative(differences=[1]) and not _joined(layout, Dot):
            return FLAGS["nonconsecutive"]
        kinds = [
            ("dot", "differ by", self.differences),
            ("dot", "have the ratio", self.ratios),
            ("X, V or number", "add up to", self.sums),
        ]
        return "; ".join(
            f"neighbors with no {mark} between them do not {verb} {' or '.join(map(str, values))}"
            for mark, verb, values in kinds
            if values
        )


def _joined(layout: Layout, kind: type[Rule]) -> set[Places]:
    """The cells of each rule of this kind, sorted."""
    return {tuple(sorted(rule.cells)) for rule in rules_of(layout) if isinstance(rule, kind)}
