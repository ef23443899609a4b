"""A sudoku, and the exact-cover problem that it is.

To fill a grid is to choose options "digit d in row r, column c" so that every cell has one digit,
and every unit (a row, a column or a box) has each digit once. For the classic layout that is
81 + 27 * 9 = 324 items, and 729 options of four items each. `constraint_model_of` builds
that model. `layout/__init__.py` defines the terms.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, product, repeat
from typing import TYPE_CHECKING, Any, Protocol, Unpack

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.modeling.draft import Draft
from dlx_sudoku.modeling.value_sets import add_value_sets
from dlx_sudoku.runtime.engine import Engine, target_for
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.job import Job, Settings, on_one_thread
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.sudoku_model.frozen import Frozen
from dlx_sudoku.sudoku_model.layout import (
    CLASSIC,
    Layout,
    alphabet_of,
    automata_of,
    check_layout,
    constraints_of,
)
from dlx_sudoku.sudoku_model.layout.cells import read_numbers, read_text
from dlx_sudoku.sudoku_model.layout.marks import (
    Candidates,
    after_step,
    allowed_digits,
    implied_marks,
    read_candidates,
    show_marks,
)
from dlx_sudoku.sudoku_model.solvers.cells import GAVE_UP, in_lanes
from dlx_sudoku.sudoku_model.solvers.lemmas import with_lemmas
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix

# The bulk commands import this module. So that they start sooner, a module that they do not need is
# imported inside the method that uses it.
if TYPE_CHECKING:
    from dlx_sudoku.dlx import Problem
    from dlx_sudoku.drawing import Picture


def constraint_model_of(layout: Layout) -> Draft:
    """The exact-cover model of a layout's empty grid, but for the automata of its rules."""
    n = layout.size
    places, digits = list(product(range(n), repeat=2)), range(1, n + 1)

    # Every cell needs one digit. The option (row, column, digit) gives it one.
    draft = Draft(zip(repeat("rule"), count()))
    options = draft.options
    draft.primary += [("cell", row, column) for row, column in places]
    for (row, column), digit in product(places, digits):
        options[row, column, digit] = [("cell", row, column)]

    # A constraint has an item for each digit, such as ("box", 0, 5), so that no digit repeats.
    for kind, number, cells, total in constraints_of(layout):
        items = {digit: (kind, number, digit) for digit in digits}
        for row, column in (places[cell] for cell in cells):
            for digit, item in items.items():
                options[row, column, digit].append(item)

        if total is not None:
            add_value_sets(draft, (kind, number), items, len(cells), total)  # It is a cage.
        elif len(cells) == n:
            draft.primary += items.values()  # A unit must hold every digit.
        else:
            draft.secondary += items.values()  # Fewer cells may go without any one digit.

    return draft


def model_of(layout: Layout) -> Draft:
    """The whole model, in which the options of any automata come last."""
    model = constraint_model_of(layout)
    if automata_of(layout):
        from dlx_sudoku.sudoku_model.solvers.compiler import add_automata

        add_automata(layout, model)
    return model


@lru_cache(maxsize=8)
def matrix_of(layout: Layout) -> SudokuMatrix:
    """A layout's model in the form that the solvers take, with numbers in place of names."""
    return SudokuMatrix(layout, model_of)


def constraint_matrix_of(layout: Layout) -> SudokuMatrix:
    """Like `matrix_of`, but without automata. Each option is a digit in a cell or a cage's set."""
    return SudokuMatrix(layout, constraint_model_of) if automata_of(layout) else matrix_of(layout)


class _Step(Protocol):
    """The part of a grader's `Step` that changes a sudoku."""

    @property
    def placement(self) -> tuple[int, int, int] | None: ...
    @property
    def eliminations(self) -> tuple[tuple[int, int, int], ...]: ...


class Sudoku(Frozen):
    """A grid, finished or not. It is immutable, and draws itself in rich and in a notebook.

    Its `str` is one line of symbols, with "." for a blank. If it holds pencil marks, the line is
    those instead, as size³ characters. `numpy.array` turns it, or a list of them, into digits.
    Its searches take `timeout`, `workers`, `progress` and `engine` as those of `Problem` do.

    >>> print(Sudoku("1..4..1..3..4..3").solve())
    1234341223414123

    Args:
        cells: A string of symbols and blanks (`. 0 * _ - X`), in which white space is ignored; or
            integers, in rows or flat, with 0 or None for a blank. A string of size³ characters is
            read as pencil marks, and a cell with just one mark is then filled. A killer string or
            an f-puzzles link brings its own rules.
        layout: The rules and symbols. By default, the usual ones for that many cells.
        candidates: Pencil marks, which every search honors: rows with a set of digits for each
            cell, or None where a cell may take any; or a string of size³ characters.
        ignore: The keys of a link that hold no rule, as for `read_sudokus`.

    Attributes:
        cells: The digit of each cell, row by row, with 0 for a blank.
        layout: Its rules and symbols.
    """

    __module__ = "dlx_sudoku"
    __slots__ = ("__weakref__", "_marks", "cells", "layout")
    __match_args__ = ("cells", "layout")

    cells: bytes
    layout: Layout
    _marks: bytes

    def __init__(
        self,
        cells: str | Iterable[int | None] | Iterable[Iterable[int | None]],
        *,
        layout: Layout | None = None,
        candidates: str | Iterable[Iterable[Iterable[int] | None]] | None = None,
        ignore: Iterable[str] = (),
    ) -> None:
        layout = None if layout is None else check_layout(layout)
        read = read_text if isinstance(cells, str) else read_numbers
        try:
            digits, layout, marks = read(cells, layout)
        except InputError:
            from dlx_sudoku.sudoku_model.layout.keywords import own_layout
            from dlx_sudoku.sudoku_model.notations import find_record
            from dlx_sudoku.sudoku_model.solvers.unread import refuse_unread

            if not (record := isinstance(cells, str) and find_record(cells)):
                raise
            layout = own_layout(check_layout(layout), record.rules)
            digits, marks = record.cells, record.marks
            refuse_unread(matrix_of(layout), record, ignore)
        if candidates is not None:
            if marks:
                raise InputError("the cells are pencil marks already, so candidates must be None")
            marks = read_candidates(layout, digits, candidates)
        _fill(self, digits, layout, marks)

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The digits as rows, with 0 for a blank."""
        n = self.layout.size
        return tuple(tuple(self.cells[start : start + n]) for start in range(0, n * n, n))

    @property
    def clues(self) -> int:
        """How many cells are filled."""
        return len(self.cells) - self.cells.count(0)

    @property
    def candidates(self) -> Candidates:
        """The pencil marks, as rows of sets of digits. A filled cell has only its own digit.

        If the sudoku holds no marks, a blank cell has every digit that no clue clashes with.
        """
        n = self.layout.size
        sets = tuple(allowed_digits(self.layout, self._all_marks()))
        return tuple(sets[start : start + n] for start in range(0, n * n, n))

    # Searches

    def solve(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> "Sudoku | None":
        """Return a solution, or None if there is none.

        If there are several, every run with one worker returns the same one, though the Python
        engine may return another than the compiled core. A `seed` asks for a random one, which
        differs from seed to seed; not all are equally likely.
        """
        job = Job(**on_one_thread(settings))
        if seed is None:
            [found], grid = in_lanes(matrix_of(self.layout), self.cells, self._marks, 1, True, job)
            if found != GAVE_UP:
                job.report(1, found)
                return from_cells(grid, self.layout) if found else None

        from dlx_sudoku.search.questions.listing import first_solution

        digits = first_solution(job, _pose(self, job).digits, seed)
        return from_cells(bytes(digits[: self.layout.area]), self.layout) if digits else None

    def count(self, limit: int | None = None, **settings: Unpack[Settings]) -> int:
        """Return the number of solutions, or `limit` if there are more.

        On timeout, `partial` is the count so far.
        """
        most = NO_LIMIT if limit is None else whole_number(limit, "limit")
        return count_up_to(most, self, Job(**settings))

    def solutions(
        self, limit: int | None = None, **settings: Unpack[Settings]
    ) -> Iterator["Sudoku"]:
        """Yield the solutions, or the first `limit` of them."""
        from dlx_sudoku.runtime.flattening import flattened
        from dlx_sudoku.search.questions.listing import solution_batches

        job, layout = Job(**on_one_thread(settings)), self.layout
        most = math.inf if limit is None else whole_number(limit, "limit")
        found = flattened(solution_batches(job, _pose(self, job).digits, most))
        return (from_cells(bytes(digits[: layout.area]), layout) for digits in found)

    def possible(self, **settings: Unpack[Settings]) -> "Sudoku | None":
        """Return it with its true candidates as pencil marks, or None if it has no solution.

        A true candidate is a digit that some solution has in that cell. No cell is filled.

        >>> first_row, second_row, *_ = Sudoku("12..3...........").possible().candidates
        >>> second_row[1:3]
        (frozenset({4}), frozenset({1, 2}))
        """
        from dlx_sudoku.search.questions.marginals import find_possible

        job = Job(**on_one_thread(settings))
        labels = tuple(_pose(self, job).labels)
        if not (possible := find_possible(job, labels)):
            return None
        marks = bytes(label in possible for label in labels[: self.layout.size**3])
        return from_cells(self.cells, self.layout, marks)

    def explain(self, **settings: Unpack[Settings]) -> str | None:
        """Return None if there is a solution, and otherwise a sentence that names any clash."""
        from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable

        solvable = self.solve(**settings)
        return None if solvable else why_unsolvable(self.layout, self.cells, self._marks)

    # Related sudokus

    def apply(self, step: _Step) -> "Sudoku":
        """Return the sudoku after a `Step`, such as `hint` gives.

        A placement fills its cell. Eliminations are kept as pencil marks.
        """
        if not (hasattr(step, "placement") and hasattr(step, "eliminations")):
            raise InputError(f"expected a Step, not {step!r}")
        cells, marks = after_step(self.layout, self.cells, self._all_marks(), step)
        return from_cells(cells, self.layout, marks if self._marks or step.eliminations else b"")

    def canonical(self, *, engine: Engine = "auto") -> str:
        """Return the least string that any equivalent sudoku has ("minlex"), with 0 for a blank.

        Two sudokus have the same canonical form just if one can be `shuffled` into the other.

        Raises:
            InputError: For a variant, a size above 10, or a sudoku with pencil marks.
        """
        from dlx_sudoku.sudoku_model.transforms.canonical import canonical_texts

        return canonical_texts(self.layout, self.cells, self._marks, target_for(engine))[0]

    def shuffled(self, *, seed: int | None = None) -> "Sudoku":
        """Return a random equivalent sudoku, with the same layout.

        Its digits are renamed, unless a rule depends on their values. With plain boxes, its bands,
        stacks, rows and columns are reordered too. It is also turned or flipped in a way that keeps
        the rules.
        """
        from dlx_sudoku.runtime.seeds import seeded
        from dlx_sudoku.sudoku_model.transforms.symmetries import shuffle

        cells, marks = shuffle(self.layout, self.cells, self._marks, seeded(seed, "shuffling"))
        return from_cells(cells, self.layout, marks)

    def minimized(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> "Sudoku":
        """Drop clues in a random order, and return a puzzle that needs every clue it has left.

        Raises:
            InputError: If this sudoku does not have exactly one solution.
        """
        from dlx_sudoku.runtime.seeds import seeded
        from dlx_sudoku.sudoku_model.solvers.digging import dig_puzzles
        from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable

        layout, marks = self.layout, self._marks
        job = Job(**on_one_thread(settings))
        if (count := count_up_to(2, self, job)) != 1:
            many = "it has more than one solution"
            why = many if count else why_unsolvable(layout, self.cells, marks)
            raise InputError(f"only a puzzle with one solution can be minimized: {why}")
        draws = seeded(seed, "digging").randbytes(2 * layout.area)
        (cells,) = dig_puzzles(matrix_of(layout), self.cells, draws, [0], job, marks=marks)
        lost = [old != new for old, new in zip(self.cells, cells, strict=True)]
        marks = bytes(mark or lost[k // layout.size] for k, mark in enumerate(marks))
        return from_cells(cells, layout, marks)

    # The exact-cover problem

    def problem(self) -> "Problem":
        """Return this sudoku as an exact-cover problem.

        A label is `(row, column, digit)`, with rows and columns from 0 and digits from 1. A cell
        has only the options that its clue or its pencil marks allow. The items are
        `("cell", row, column)`, and `(kind, number, digit)` for each constraint, such as
        `("box", 0, 5)`; see `Layout.units`. A cage also has the item `("cage", number)`, and the
        option `("cage", number, digits)` for each set of digits that adds up to its total. Other
        rules add items and options of their own, which `decode` ignores.
        """
        return matrix_of(self.layout).problem(self.cells, self._marks)

    def decode(self, solution: Iterable[Any]) -> "Sudoku":
        """Return this sudoku with a solution of its problem filled in.

        Labels that place no digit here are ignored, so the problem may have been extended.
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

    # Comparing and pickling

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sudoku):
            return NotImplemented
        return (self.cells, self.layout) == (other.cells, other.layout) and (
            self._marks == other._marks or self._all_marks() == other._all_marks()
        )

    def __hash__(self) -> int:
        return hash((self.cells, self.layout))

    def __getstate__(self) -> dict[str, Any]:
        marks = {"candidates": str(self)} if self._marks else {}
        return {"cells": self.cells, "layout": self.layout, **marks}

    def __setstate__(self, state: dict[str, Any]) -> None:
        cells, layout, text = state["cells"], state["layout"], state.get("candidates")
        _fill(self, cells, layout, read_candidates(layout, cells, text) if text else b"")

    # Text, arrays and pictures

    def __str__(self) -> str:
        if self._marks:
            return show_marks(self.layout, self._marks)
        return alphabet_of(self.layout).show(self.cells)

    def __repr__(self) -> str:
        layout = "" if self.layout == CLASSIC else f", layout={self.layout!r}"
        marks = f", candidates={str(self)!r}" if self._marks else ""
        return f"Sudoku({alphabet_of(self.layout).show(self.cells)!r}{layout}{marks})"

    def link(self) -> str:
        """Return the puzzle as an f-puzzles link, which SudokuPad opens too.

        Raises:
            InputError: If that format cannot hold one of the rules, such as a `Custom` one.
        """
        from dlx_sudoku.sudoku_model.notations.links import link_of

        return link_of(self.layout, self.cells, self._marks)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        rows = np.frombuffer(self.cells, np.uint8).reshape(self.layout.size, -1)
        return rows.astype(dtype or np.uint8, copy=copy is not False)

    def __rich__(self) -> Any:
        return self._picture().boxed()

    def _repr_svg_(self) -> str:
        return self._picture().svg()

    def _picture(self) -> "Picture":
        from dlx_sudoku.sudoku_model.layout.pictures import picture_of

        return picture_of(self.layout, self.cells, self.cells, self._marks)

    def _all_marks(self) -> bytes:
        return self._marks or implied_marks(self.layout, self.cells)


def count_up_to(limit: int, sudoku: Sudoku, job: Job) -> int:
    """Return the number of a sudoku's solutions, or `limit` if there are more."""
    [count], _ = in_lanes(matrix_of(sudoku.layout), sudoku.cells, sudoku._marks, limit, False, job)
    if count != GAVE_UP:
        job.report(1, count)
        return count

    from dlx_sudoku.search.questions.counting import count_solutions

    _pose(sudoku, job)
    return count_solutions(job, None if limit == NO_LIMIT else limit)


def _pose(sudoku: Sudoku, job: Job) -> SudokuMatrix:
    """Make a sudoku the job's subproblem, in the matrix that is quickest to search."""
    matrix = with_lemmas(matrix_of(sudoku.layout))
    job.matrix = matrix.matrix
    job.root = Subproblem(matrix.clues(sudoku.cells), matrix.ruled_out(sudoku._marks))
    return matrix


def from_cells(cells: bytes, layout: Layout, marks: bytes = b"") -> Sudoku:
    """A Sudoku from cells and marks that are known to fit the layout."""
    return _fill(object.__new__(Sudoku), cells, layout, marks)


def marks_of(sudoku: Sudoku) -> bytes:
    """The pencil marks that a sudoku holds, in the form of `layout/marks.py`."""
    return sudoku._marks


def _fill(sudoku: Sudoku, cells: bytes, layout: Layout, marks: bytes) -> Sudoku:
    _set_cells(sudoku, cells)
    _set_layout(sudoku, layout)
    _set_marks(sudoku, marks if marks and 0 in cells else b"")  # A finished grid needs none.
    return sudoku


# The slots' own setters get past `__setattr__`, and take half the time of `object.__setattr__`.
_set_cells, _set_layout, _set_marks = (
    vars(Sudoku)[name].__set__ for name in ("cells", "layout", "_marks")
)
