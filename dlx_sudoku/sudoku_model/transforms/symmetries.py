"""Which ways of moving cells keep a layout's rules, judged by its constraints and automata.

A *move* lists, for each cell, the cell that it takes its digit from.
"""

import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Any

from dlx_sudoku.sudoku_model.layout import Layout, automata_of, can_rename, constraints_of

Move = tuple[int, ...]


def keeps_rules(layout: Layout, move: Move) -> bool:
    """Whether a move takes every constraint and every automaton to one of the same kind.

    It may miss that a move keeps a rule whose cells it reorders, which only wastes the move.
    """
    parts = _parts(layout)
    return all((kind, type(cells)(move[c] for c in cells)) in parts for kind, cells in parts)


@lru_cache(maxsize=8)
def _parts(layout: Layout) -> set[tuple[Any, Any]]:
    """The total and the set of cells of each constraint; the layers and cells of each automaton."""
    parts: set[Any] = {(c.total, frozenset(c.cells)) for c in constraints_of(layout)}
    parts |= {(a.layers, a.cells) for a in automata_of(layout)}
    return parts | {(a.layers, a.cells[::-1]) for a in automata_of(layout) if a.reversible}


def reordering(rows: Sequence[int], columns: Sequence[int]) -> Move:
    """The move that puts the rows and the columns in these orders."""
    starts = [row * len(columns) for row in rows]
    return tuple([start + column for start in starts for column in columns])


def transposition(size: int) -> Move:
    """The move that turns rows into columns."""
    return tuple(column * size + row for row in range(size) for column in range(size))


def lines_are_free(layout: Layout) -> bool:
    """Whether the rules are just rows, columns and boxes.

    Then the rows of a band can be put in any order, and so can the bands; and likewise the columns
    and their stacks.
    """
    return layout.box is not None and len(_parts(layout)) == 3 * layout.size


def shuffle(layout: Layout, cells: bytes, marks: bytes, rng: random.Random) -> tuple[bytes, bytes]:
    """The cells and marks of a random equivalent sudoku of the same layout."""
    n, move = layout.size, rng.choice(_turns(layout))
    if layout.box and lines_are_free(layout):
        rows, columns = (_line_order(n, thickness, rng) for thickness in layout.box)
        move = itemgetter(*reordering(rows, columns))(move)
    sources = list(range(1, n + 1))  # For each new digit, the digit that it replaces.
    if can_rename(layout):
        rng.shuffle(sources)
    renamed = cells.translate(bytes.maketrans(bytes(sources), bytes(sorted(sources))))
    moved_marks = marks and bytes(marks[cell * n + digit - 1] for cell in move for digit in sources)
    return bytes(itemgetter(*move)(renamed)), moved_marks


def _line_order(size: int, thickness: int, rng: random.Random) -> list[int]:
    """A random order of the rows that keeps each band together; or likewise of the columns."""
    rng.shuffle(lines := list(range(size)))
    bands = [line // thickness for line in lines]
    return sorted(lines, key=lambda line: bands.index(line // thickness))


@lru_cache(maxsize=8)
def _turns(layout: Layout) -> list[Move]:
    """Those of the eight rotations and reflections of a square that keep the rules."""
    lines, transposed = range(layout.size), transposition(layout.size)
    flips = [reordering(*orders) for orders in product([lines, lines[::-1]], repeat=2)]
    turns = flips + [tuple(transposed[cell] for cell in flip) for flip in flips]
    return [move for move in turns if keeps_rules(layout, move)]
