"""The rules of a sudoku, as data.

- A *cell* is numbered from 0, row by row.
- A *digit* is a number from 1 to the size. A *symbol* is the character that shows it.
- A *constraint* is a set of cells in which no digit repeats. A *cage* also has a total.
- A *unit* is a constraint that holds every digit: a row, a column, a box, and so on.
- The *peers* of a cell are the other cells of its constraints.
- *Cells* in the plural, as `bytes`, are the digits of one or more grids, with 0 for a blank.

`units.py` has the constraints of every sudoku. Each further *rule* (`rule.py`, `rules/`) adds
constraints, *automata* (`automata.py`) or both, and the rest of the library sees only those two.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from dlx_sudoku.errors import InputError, flag, whole_number
from dlx_sudoku.sudoku_model.frozen import Value
from dlx_sudoku.sudoku_model.layout import units
from dlx_sudoku.sudoku_model.layout.cages import Cage, Places, listed, read_cages, read_groups
from dlx_sudoku.sudoku_model.layout.symbols import SYMBOLS, Alphabet
from dlx_sudoku.sudoku_model.layout.units import Constraint, Unit

if TYPE_CHECKING:  # These modules are imported only for a layout with rules, to save start-up time.
    from dlx_sudoku.sudoku_model.layout.automata import Automaton
    from dlx_sudoku.sudoku_model.layout.rule import Rule

SMALLEST, LARGEST = 4, 25
# The arguments that turn a rule on, each with that rule. The command line makes flags of them.
FLAGS = {
    "diagonal": "both diagonals hold every digit too",
    "windoku": "the shaded windows hold every digit too",
    "anti_knight": "cells that are a knight's move apart differ",
    "anti_king": "cells that touch at a corner differ",
    "disjoint": "cells in the same place of their boxes differ",
    "nonconsecutive": "cells that share a side are not consecutive",
}
ARGUMENTS = "size", "box", "symbols", "regions", *FLAGS, "groups", "cages", "rules"


class Layout(Value):
    """The rules and symbols of a sudoku. `Layout()` is the classic 9x9. All arguments combine.

    >>> Layout(size=6).box
    (2, 3)
    >>> Layout(size=4).units["box", 1]
    (2, 3, 6, 7)

    Args:
        size: The number of cells in a row, from 4 to 25. By default it follows from `box`,
            `regions` or `symbols`, and without those it is 9.
        box: The (height, width) of a box. By default as square as possible, and wider than high.
        symbols: The letters or digits that stand for 1, 2 and so on. By default 1-9, then A-P.
        regions: For a jigsaw, in place of boxes: one character or other name for each cell, row
            by row, saying which region it is in. White space in a string is ignored.
        diagonal: Whether the two long diagonals are units too.
        windoku: Whether the windows are units too. They have the shape of a box, start at the
            second row and column, and lie one line apart; a 9x9 grid has four.
        anti_knight: Whether cells that are a knight's move apart must differ.
        anti_king: Whether cells that touch at a corner must differ.
        disjoint: Whether cells that are in the same place of their boxes must differ.
        nonconsecutive: Whether cells that share a side must not be consecutive, unless a dot among
            the `rules` joins them.
        groups: Further sets of cells in which no digit repeats. A cell is `(row, column)`, from 0.
        cages: For a killer, `(total, cells)` pairs. The digits in a cage differ and add up to its
            total. Cages may not overlap, and need not cover the grid.
        rules: Thermometers, arrows, dots and the rest, from `dlx_sudoku.rules`.
    """

    __module__ = "dlx_sudoku"
    size: int
    box: tuple[int, int] | None
    symbols: str
    regions: tuple[int, ...] | None
    diagonal = windoku = anti_knight = anti_king = disjoint = nonconsecutive = False
    groups: tuple[Places, ...] = ()
    cages: tuple[Cage, ...] = ()
    rules: tuple["Rule", ...] = ()
    _all_rules: tuple["Rule", ...] = ()
    _constraints: tuple[Constraint, ...]
    _names: dict[Unit, str]  # what sentences call the constraints of the rules
    _automata: tuple["Automaton", ...] = ()

    def __init__(
        self,
        *,
        size: int | None = None,
        box: tuple[int, int] | None = None,
        symbols: str | None = None,
        regions: Iterable[Hashable] | None = None,
        diagonal: bool = False,
        windoku: bool = False,
        anti_knight: bool = False,
        anti_king: bool = False,
        disjoint: bool = False,
        nonconsecutive: bool = False,
        groups: Iterable[Iterable[tuple[int, int]]] | None = None,
        cages: Iterable[tuple[int, Iterable[tuple[int, int]]]] | None = None,
        rules: Iterable["Rule"] | None = None,
    ) -> None:
        given = locals()
        self._set(**_basics(size, box, symbols, regions))
        self._set(**{name: True for name in FLAGS if flag(given[name], name)})
        if groups is not None:
            self._set(groups=read_groups(groups, self.size))
        if rules is not None:
            from dlx_sudoku.sudoku_model.layout.rules import read_rules

            more, rules = read_rules(rules)
            cages = [*listed(() if cages is None else cages, "cages", "a list"), *more]
        self._set(cages=() if cages is None else read_cages(cages, self.size), rules=rules or ())
        basic = units.basic_units(self.size, "box" if self.box else "region", groups_of(self))
        vars(self).update(_constraints=basic, _names={})
        if self._arguments.keys() & {*FLAGS, "groups", "cages", "rules"}:
            from dlx_sudoku.sudoku_model.layout import rules as kinds

            vars(self).update(_all_rules=kinds.all_rules(self))
            names = dict(kinds.named_constraints(self))
            self._names.update({(c.kind, c.number): name for c, name in names.items()})
            vars(self).update(_constraints=(*basic, *names), _automata=(*kinds.all_automata(self),))

    @property
    def area(self) -> int:
        """The number of cells."""
        return self.size * self.size

    @cached_property
    def units(self) -> Mapping[Unit, tuple[int, ...]]:
        """The cells of each set that holds every digit once, numbered row by row from 0.

        A unit is named `(kind, number)`, where the number is from 0 and the kind is "row",
        "column", "box", "region", "diagonal", "window", "group", or that of another rule.
        """
        full = (c for c in self._constraints if len(c.cells) == self.size and c.total is None)
        return MappingProxyType({(c.kind, c.number): c.cells for c in full})


def _basics(size: Any, box: Any, symbols: Any, regions: Any) -> dict[str, Any]:
    """The first four arguments of a Layout, checked and with their defaults filled in."""
    if box is not None and regions is not None:
        raise InputError("a layout has boxes or regions, not both")
    if box is not None:
        if not isinstance(box, tuple | list) or len(box) != 2:
            raise InputError(f"box must be (height, width), not {box!r}")
        box = whole_number(box[0], "a box's height", 2), whole_number(box[1], "a box's width", 2)
    if isinstance(regions, str) and regions.lower() == "random":
        raise InputError("only puzzles can get random regions (jigsaw=True, or `puzzles`)")
    regions = None if regions is None else units.read_regions(regions)
    if size is None:
        symbol_count = len(symbols) if isinstance(symbols, str) else 0
        size = box[0] * box[1] if box else math.isqrt(len(regions or ())) or symbol_count or 9
    size = whole_number(size, "size")
    if not SMALLEST <= size <= LARGEST:
        raise InputError(f"size must be from {SMALLEST} to {LARGEST}, not {size}")
    if regions is not None:
        units.check_regions(size, regions)
    elif not (box := box or units.default_box(size)):
        raise InputError(f"a {size}x{size} grid cannot be cut into boxes; give it regions")
    elif box[0] * box[1] != size:
        raise InputError(f"{box[0]}x{box[1]} boxes do not fit size {size}")
    symbols = SYMBOLS[:size] if symbols is None else symbols
    is_word = isinstance(symbols, str) and symbols.isalnum()
    if not (is_word and len(set(symbols)) == len(symbols) == size):
        raise InputError(f"symbols must be {size} different letters or digits, not {symbols!r}")
    return {"size": size, "box": box, "symbols": symbols, "regions": regions}


def arguments_of(layout: Layout) -> dict[str, Any]:
    """The keywords that make an equal layout."""
    return dict(layout._arguments)


def replaced(layout: Layout, **changes: Any) -> Layout:
    """A layout like this one, but for these arguments."""
    return Layout(**arguments_of(layout) | changes)


def constraints_of(layout: Layout) -> tuple[Constraint, ...]:
    """The constraints: rows, columns, boxes or regions, and then those of each rule."""
    return layout._constraints


def automata_of(layout: Layout) -> tuple["Automaton", ...]:
    """The automata of all the rules."""
    return layout._automata


def rules_of(layout: Layout) -> tuple["Rule", ...]:
    """All the rules beyond rows, columns and boxes, with those of flags, groups and cages."""
    return layout._all_rules


def rules_in_words(layout: Layout) -> list[str]:
    """A clause for each kind of rule beyond rows, columns and boxes."""
    return list(dict.fromkeys(rule.in_words(layout) for rule in rules_of(layout)))


@lru_cache(maxsize=8)
def peers_of(layout: Layout) -> tuple[frozenset[int], ...]:
    """For each cell, the cells that may not have its digit."""
    peers: list[set[int]] = [set() for _ in range(layout.area)]
    for constraint in layout._constraints:
        for cell in constraint.cells:
            peers[cell].update(constraint.cells)
    return tuple(frozenset(cells - {cell}) for cell, cells in enumerate(peers))


def groups_of(layout: Layout) -> tuple[int, ...]:
    """The box or region of each cell."""
    return units.box_numbers(*layout.box) if layout.box else layout.regions or ()


def alphabet_of(layout: Layout) -> Alphabet:
    """The layout's symbols, ready for use."""
    return _alphabet(layout.symbols)


_alphabet = lru_cache(maxsize=32)(Alphabet)


def split_cells(cells: bytes, layout: Layout) -> Iterator[bytes]:
    """The cells of each grid in turn."""
    area = layout.area
    return (cells[start : start + area] for start in range(0, len(cells), area))


def is_classic(layout: Layout) -> bool:
    """Whether the rules are exactly those of the 9x9 sudoku, whatever the symbols."""
    return layout._constraints == CLASSIC._constraints and not layout._automata


def can_rename(layout: Layout) -> bool:
    """Whether renaming the digits of a grid gives another grid of the layout."""
    return all(rule.survives_renaming and rule.total is None for rule in rules_of(layout))


def uses_digits(layout: Layout) -> bool:
    """Whether each symbol is the decimal digit that it stands for."""
    return layout.size <= 9 and layout.symbols == SYMBOLS[: layout.size]


def check_layout(layout: Layout | None) -> Layout:
    """The layout that a caller passed, or the classic one."""
    if layout is not None and not isinstance(layout, Layout):
        raise InputError(f"layout must be a Layout, not {layout!r}")
    return layout or CLASSIC


def cell_name(layout: Layout, cell: int) -> str:
    """The name that solvers use, such as "r4c7", which counts from 1."""
    return units.place_name(*divmod(cell, layout.size))


def constraint_name(layout: Layout, kind: str, number: int) -> str:
    """A name such as "box 6", from 1. A constraint with no visible number is named by a cell."""
    if kind == "region":
        return f"the region at {cell_name(layout, layout.units[kind, number][0])}"
    return layout._names.get((kind, number), f"{kind} {number + 1}")


CLASSIC = Layout()
