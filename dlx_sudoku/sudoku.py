"""A sudoku, and the exact-cover problem that it is.

To fill a grid is to choose options "digit d in row r, column c" so that every cell has one digit,
and every unit has each digit once. For the classic layout that is 81 + 27 * 9 = 324 items.
`layout.py` has the glossary and the units, and `solving.Rules` builds the matrix from them.
"""

import math
import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import attrs

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.layout import (
    CLASSIC,
    LARGEST,
    NO_DIGIT,
    SMALLEST,
    SYMBOLS,
    Layout,
    alphabet_of,
    check_layout,
    check_zeros,
    default_box,
    groups_of,
    likely_symbols,
)
from dlx_sudoku.layout.solving import count_cells, rules_of, solve_cells, why_unsolvable
from dlx_sudoku.search.engines.core import target_for
from dlx_sudoku.search.engines.interface import NO_LIMIT
from dlx_sudoku.search.running.job import Deadline, ProgressCallback

if TYPE_CHECKING:
    from dlx_sudoku.dlx import Problem
    from dlx_sudoku.drawing import Picture


@attrs.frozen(init=False, repr=False)
class Sudoku:
    """A grid, finished or not. Its `str` is one line of symbols, with "." for a blank.

    It draws itself in rich and in a notebook. The keywords of its searches are those of `Problem`.

    >>> print(Sudoku("1..4..1..3..4..3").solve())
    1234341223414123

    Args:
        cells: A string of symbols and blanks (`. 0 * _ - X`), in which white space is ignored; or
            rows of integers, with 0 or None for a blank.
        layout: By default, the usual one for that many cells.

    Attributes:
        cells: The digit of each cell, row by row, with 0 for a blank.
    """

    cells: bytes
    layout: Layout

    def __init__(
        self, cells: str | Iterable[Iterable[int | None]], *, layout: Layout | None = None
    ) -> None:
        layout = None if layout is None else check_layout(layout)
        read = _from_text(cells, layout) if isinstance(cells, str) else _from_rows(cells, layout)
        self.__attrs_init__(*read)

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The digits as rows, with 0 for a blank."""
        n = self.layout.size
        return tuple(tuple(self.cells[start : start + n]) for start in range(0, n * n, n))

    @property
    def clues(self) -> int:
        """How many cells are filled."""
        return len(self.cells) - self.cells.count(0)

    def solve(self, *, timeout: float | None = None, engine: str = "auto") -> "Sudoku | None":
        """Return a solution, or None if there is none.

        Of several, it is the same one on every run and processor, but the engines may differ.
        """
        found, cells = solve_cells(self.layout, self.cells, target_for(engine), Deadline(timeout))
        return from_cells(cells, self.layout) if found[0] else None

    def count(
        self,
        limit: int | None = None,
        *,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
    ) -> int:
        """Return the number of solutions, or `limit` if there are more."""
        if limit is not None and timeout is None and workers is None and progress is None:
            most = min(whole_number(limit, "limit"), NO_LIMIT)
            return count_cells(self.layout, self.cells, most, target_for(engine), Deadline(None))[0]
        return self.problem().count(
            limit, timeout=timeout, workers=workers, progress=progress, engine=engine
        )

    def solutions(
        self,
        limit: int | None = None,
        *,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
    ) -> Iterator["Sudoku"]:
        """Yield the solutions, or the first `limit` of them."""
        found = self.problem().solutions(
            limit, timeout=timeout, workers=workers, progress=progress, engine=engine
        )
        return (from_cells(bytes(label[2] for label in labels), self.layout) for labels in found)

    def explain(self, *, timeout: float | None = None, engine: str = "auto") -> str | None:
        """Return None if there is a solution, and otherwise a sentence that names any clash."""
        solvable = self.solve(timeout=timeout, engine=engine)
        return None if solvable else why_unsolvable(self.layout, self.cells)

    def problem(self) -> "Problem":
        """Return this sudoku as an exact-cover problem.

        A label is `(row, column, digit)`, with rows and columns from 0 and digits from 1. A cell
        with a clue has only that option. The items are `("cell", row, column)`, and for each unit
        `(kind, number, digit)`, such as `("box", 0, 5)`; see `Layout.units`.
        """
        from dlx_sudoku.dlx import Problem

        rules, options = rules_of(self.layout), {}
        for option, row in enumerate(rules.matrix.rows()):
            cell, digit = option // rules.size, rules.digits[option]
            if self.cells[cell] in (0, digit):
                options[*divmod(cell, rules.size), digit] = [rules.items[item] for item in row]
        return Problem(options, primary=rules.items)

    def decode(self, solution: Iterable[Any]) -> "Sudoku":
        """Return this sudoku with a solution of its problem filled in.

        Labels that are not its own are ignored, so the problem may have been extended.
        """
        if solution is None:
            raise InputError("there is no solution to decode")
        n, cells = self.layout.size, bytearray(self.cells)
        for label in solution:
            match label:
                case (row, column, digit) if row in range(n) and column in range(n):
                    cell = int(row) * n + int(column)
                    if digit in range(1, n + 1) and self.cells[cell] in (0, digit):
                        cells[cell] = int(digit)
        return from_cells(bytes(cells), self.layout)

    def __str__(self) -> str:
        return alphabet_of(self.layout).show(self.cells)

    def __repr__(self) -> str:
        layout = "" if self.layout == CLASSIC else f", layout={self.layout!r}"
        return f"Sudoku({str(self)!r}{layout})"

    def __rich__(self) -> Any:
        return picture_of(self.layout, self.cells, self.cells).boxed()

    def _repr_svg_(self) -> str:
        return picture_of(self.layout, self.cells, self.cells).svg()


def from_cells(cells: bytes, layout: Layout) -> Sudoku:
    """A Sudoku from cells that are known to fit the layout."""
    sudoku = object.__new__(Sudoku)
    object.__setattr__(sudoku, "cells", cells)
    object.__setattr__(sudoku, "layout", layout)
    return sudoku


def picture_of(layout: Layout, cells: bytes, clues: bytes) -> "Picture":
    """A grid, in which the cells that are not among the clues are set apart."""
    from dlx_sudoku.drawing import Picture, Square

    shaded = {c for unit, members in layout.units.items() if unit[0] == "diagonal" for c in members}
    return Picture(
        {
            divmod(cell, layout.size): Square(
                text=layout.symbols[digit - 1] if digit else "",
                group=groups_of(layout)[cell],
                fill="#e4e4e4" if cell in shaded else None,
                given=bool(clues[cell]),
            )
            for cell, digit in enumerate(cells)
        },
        ruled=True,
    )


@lru_cache(maxsize=32)
def _usual_layout(size: int, symbols: str) -> Layout:
    return Layout(size=size, symbols=symbols)


def _from_text(text: str, layout: Layout | None) -> tuple[bytes, Layout]:
    text = "".join(text.split())
    if layout is None:
        size = math.isqrt(len(text))
        fits = size != 9 and size * size == len(text) and SMALLEST <= size <= LARGEST
        layout = (
            _usual_layout(size, likely_symbols(size, text))
            if fits and default_box(size)
            else CLASSIC
        )
        if "0" in text and len(text) == layout.area <= CLASSIC.area:
            check_zeros(layout.size, [text])
    cells = alphabet_of(layout).parse(text)
    if len(cells) != layout.area or NO_DIGIT in cells:
        raise InputError(alphabet_of(layout).fault_in(text, layout.area))
    return cells, layout


def _from_rows(given: Any, layout: Layout | None) -> tuple[bytes, Layout]:
    try:
        rows = [[0 if value is None else operator.index(value) for value in row] for row in given]
    except TypeError:
        raise InputError("a sudoku is made from a string, or from rows of integers") from None
    width = len(rows[0]) if rows else 0
    layout = layout or (_usual_layout(width, SYMBOLS[:width]) if width == len(rows) else CLASSIC)
    n = layout.size
    if len(rows) != n:
        raise InputError(f"{len(rows)} rows, not {n}")
    for r, row in enumerate(rows, start=1):
        if len(row) != n:
            raise InputError(f"row {r} has {len(row)} cells, not {n}")
        for c, value in enumerate(row, start=1):
            if not 0 <= value <= n:
                raise InputError(f"r{r}c{c} is {value}, but must be from 0 to {n}")
    return bytes(value for row in rows for value in row), layout
