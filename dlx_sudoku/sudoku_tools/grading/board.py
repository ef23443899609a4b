"""A layout's matrix, indexed by the places where a person looks for a deduction.

- A *candidate* is an option that puts a digit in a cell. Candidate `cell * size + digit - 1` holds
  item `cell`, and one item for that digit in each unit, cage or other constraint of the cell.
- A *sum* is any other option. It is a set of digits that a killer's cage may hold.
- Two options are *peers* if they share an item, so that no solution has both.

The rules that are automata, such as thermometers, have no options or items here.
"""

import enum
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.sudoku import constraint_matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, automata_of, constraints_of, peers_of
from dlx_sudoku.sudoku_tools.grading.leftovers import leftovers_of

MOST_REFINED_RUNS = 9**9  # An automaton with more runs of digits would take too long to refine.


class Scope(enum.IntEnum):
    """The primary items that a technique examines."""

    CELLS = 0
    BOXES = 1  # a digit in a box or a jigsaw's region
    LINES = 2  # a digit in any other unit
    LINES_AND_CAGES = 3
    PLACES = 4  # a digit in any unit or cage


class Family(NamedTuple):
    """Items that share no option. The nth option of each of them also holds `others[n]`."""

    items: Sequence[int]
    others: Sequence[int]


class Cage(NamedTuple):
    """A cage's cells, and the item that all its sums hold."""

    cells: Sequence[int]
    item: int


class Board:
    """The tables that every position of one layout shares.

    Attributes:
        model: The matrix, with the names of its options and items.
        rows: The items of each option.
        holders: The options of each item.
        kinds: The kind of each item, such as "cell" or "row".
        scopes: The items of each `Scope`.
        families: For some scopes, where their subsets lie. CELLS: each set of cells in which no
            digit repeats, against the digits. PLACES: each unit's digits, against its cells.
            LINES: each digit's rows against its columns, and the reverse.
        is_plain: Whether the only constraints are rows, columns and boxes.
        cages: A killer's cages.
        leftovers: The further totals that the cages imply.
        automata: The automata of the layout's rules.
        read_cells: The cells that any of them reads.
        sums: The digits of each sum, with bit 0 for the digit 1.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout, self.model = layout, constraint_matrix_of(layout)
        self.size, self.area, self.candidate_count = layout.size, layout.area, layout.size**3
        self.rows, self.primary_count = self.model.matrix.rows(), len(self.model.matrix.low)
        self.holders, self.leftovers = self.model.matrix.holders(), leftovers_of(layout)
        # No player would consider one digit in two peers, so the automata reject that.
        self.automata = [
            automaton.without_repeats(layout.size, peers_of(layout))
            if layout.size ** len(automaton.cells) <= MOST_REFINED_RUNS
            else automaton
            for automaton in automata_of(layout)
        ]
        self.read_cells = {cell for automaton in self.automata for cell in automaton.cells}
        names: Sequence[tuple[Any, ...]] = self.model.items
        self.kinds: list[str] = [name[0] for name in names]
        number = {name: item for item, name in enumerate(names)}
        digits = range(1, layout.size + 1)

        boxes, lines, cages = list[int](), list[int](), list[int]()
        self.families: list[list[Family]] = [[] for _ in Scope]
        self.cages: list[Cage] = []
        # Players examine the boxes first.
        for rule in sorted(constraints_of(layout), key=lambda rule: not _is_box(rule.kind)):
            cells, places = sorted(rule.cells), [number[rule.kind, rule.number, d] for d in digits]
            if len(cells) > 2:
                self.families[Scope.CELLS].append(Family(cells, places))
            if (rule.kind, rule.number) in layout.units:
                self.families[Scope.PLACES].append(Family(places, cells))
                (boxes if _is_box(rule.kind) else lines).extend(places)
            elif rule.total is not None:
                self.cages.append(Cage(cells, number[rule.kind, rule.number]))
                cages.extend(places)
        self.scopes = [range(self.area), boxes, lines, lines + cages, boxes + lines + cages]
        self.is_plain = bool(layout.box) and len(names) == 4 * self.area
        for digit in digits:
            rows = [number["row", k, digit] for k in range(self.size)]
            columns = [number["column", k, digit] for k in range(self.size)]
            self.families[Scope.LINES] += [Family(rows, columns), Family(columns, rows)]

        labels: Sequence[tuple[Any, ...]] = self.model.labels
        self.sums = {
            option: sum(1 << digit - 1 for digit in labels[option][2])
            for option in range(self.candidate_count, len(self.rows))
        }

    def is_candidate(self, option: int) -> bool:
        """Whether an option puts a digit in a cell."""
        return option < self.candidate_count

    @cached_property
    def compiled(self) -> Any:
        """The core's copy of these tables."""
        numbers = {kind: number for number, kind in enumerate(set(self.kinds))}
        return core.Board(
            compiled(self.model.matrix),
            self.size,
            self.is_plain,
            [numbers[kind] for kind in self.kinds],
            self.scopes,
            self.families,
            self.cages,
            [leftover[:2] for leftover in self.leftovers],
            list(self.sums.values()),
            [(automaton.cells, automaton.layers) for automaton in self.automata],
            [int(cell in self.read_cells) for cell in range(self.area)],
        )


def _is_box(kind: str) -> bool:
    return kind in ("box", "region")


board_of = lru_cache(maxsize=4)(Board)
