"""Which ways of moving cells keep a layout's rules, judged by its list of constraints.

A *move* lists, for each cell, the cell that it takes its digit from.
"""

from collections.abc import Sequence
from functools import lru_cache

from dlx_sudoku.layout import Layout, constraints_of

Move = tuple[int, ...]


def keeps_rules(layout: Layout, move: Move) -> bool:
    """Whether a move takes every constraint to one with the same total."""
    constraints = _constraint_set(layout)
    return all(
        (total, frozenset(map(move.__getitem__, cells))) in constraints
        for total, cells in constraints
    )


def reordering(rows: Sequence[int], columns: Sequence[int]) -> Move:
    """The move that puts the rows and the columns in these orders."""
    return tuple(row * len(columns) + column for row in rows for column in columns)


def transposition(size: int) -> Move:
    """The move that turns rows into columns."""
    return tuple(column * size + row for row in range(size) for column in range(size))


def lines_are_free(layout: Layout) -> bool:
    """Whether the constraints are just rows, columns and boxes.

    Then the rows of a band can be put in any order, and so can the bands; and likewise the columns
    and their stacks.
    """
    return layout.box is not None and len(_constraint_set(layout)) == 3 * layout.size


@lru_cache(maxsize=8)
def _constraint_set(layout: Layout) -> frozenset[tuple[int | None, frozenset[int]]]:
    return frozenset((c.total, frozenset(c.cells)) for c in constraints_of(layout))
