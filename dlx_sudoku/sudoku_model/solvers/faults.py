"""Says why a sudoku has no solution, if that can be seen without a search."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from dlx_sudoku.errors import in_words
from dlx_sudoku.modeling.value_sets import value_sets
from dlx_sudoku.sudoku_model.layout import (
    Layout,
    automata_of,
    cell_name,
    constraint_name,
    constraints_of,
)
from dlx_sudoku.sudoku_model.layout.marks import allowed_digits

if TYPE_CHECKING:
    from dlx_sudoku.sudoku_model.layout.automata import Automaton


def why_unsolvable(layout: Layout, cells: bytes, marks: bytes = b"") -> str:
    """Say why a puzzle that is known to have no solution has none."""
    otherwise = "no grid can meet the rules of this layout"
    if marks or any(cells):
        source = " from its pencil marks" if marks else ""
        otherwise = f"no clue is repeated, but the grid cannot be completed{source}"
    return next(_plain_faults(layout, cells, marks), otherwise)


def _plain_faults(layout: Layout, cells: bytes, marks: bytes) -> Iterator[str]:
    n = layout.size
    for kind, number, members, total in constraints_of(layout):
        seen: dict[int, int] = {}
        for cell in members:
            if cells[cell] and (other := seen.setdefault(cells[cell], cell)) != cell:
                both = f"{cell_name(layout, other)} and {cell_name(layout, cell)}"
                name = constraint_name(layout, kind, number)
                yield f"{both} are both {layout.symbols[cells[cell] - 1]}, in {name}"
        fillings = value_sets(tuple(range(1, n + 1)), len(members), total or 0)
        if total and not any(seen.keys() <= {*digits} for digits in fillings):
            name = constraint_name(layout, kind, number)
            yield f"with its clues, {name} cannot add up to {total}"
    for automaton in automata_of(layout):
        clues = {cell: cells[cell] for cell in automaton.cells if cells[cell]}
        if not _admits(layout, automaton, clues):
            yield _why_rejected(layout, automaton, clues)
    for cell, digits in enumerate(allowed_digits(layout, marks)):
        if not digits:
            yield f"{cell_name(layout, cell)} has no candidate left"
    caged = sum(len(places) for _, places in layout.cages)
    totals, whole = sum(total for total, _ in layout.cages), n * sum(range(n + 1))
    if caged == layout.area and totals != whole:
        yield f"the totals of the cages add up to {totals}, but the digits of a grid to {whole}"


def _admits(layout: Layout, automaton: "Automaton", clues: dict[int, int]) -> bool:
    """Whether an automaton accepts some run that has these digits in these cells."""
    masks = [1 << clues[cell] - 1 if cell in clues else -1 for cell in range(layout.area)]
    return all(automaton.supported(masks))


def _why_rejected(layout: Layout, automaton: "Automaton", clues: dict[int, int]) -> str:
    """Name some of the clues that are enough to break a rule."""
    if not _admits(layout, automaton, {}):
        return f"no digits can fill {automaton.name}"
    for first, second in pairwise(automaton.cells):
        is_known = first in clues and second in clues
        if automaton.fits and is_known and not automaton.fits(clues[first], clues[second]):
            names = {"first": cell_name(layout, first), "second": cell_name(layout, second)}
            return automaton.clash.format(**names, name=automaton.name)
    for cell in list(clues):
        rest = {other: digit for other, digit in clues.items() if other != cell}
        clues = clues if _admits(layout, automaton, rest) else rest
    named = (f"{cell_name(layout, c)}={layout.symbols[d - 1]}" for c, d in clues.items())
    return f"{automaton.name} cannot hold {in_words(named, 25)}"
