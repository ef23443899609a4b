"""Decides whether the parts of a record that were not read can hold a rule.

A published puzzle has exactly one solution. If the rules that were read already leave just one, and
it is the one that the record stores, then no further rule could change the answer.
"""

import re
from collections.abc import Iterable
from typing import Any

from dlx_sudoku.errors import InputError, SearchTimeout, in_words
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.sudoku_model.layout.cages import listed
from dlx_sudoku.sudoku_model.solvers.cells import count_cells, solve_cells
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix

MOST_SECONDS = 10  # A puzzle that takes longer to solve does not pass.
TEXT = "text"  # This is the name of whatever stands beside a grid with no key or heading.
UNSOLVABLE = "has no solution"
_PLAIN_WORDS = re.compile(r"([a-z]{1,14}\b ?)+", re.IGNORECASE)


def first_failure(
    matrix: SudokuMatrix, deadline: Deadline, cells: bytes, stored: bytes, marks: bytes = b""
) -> tuple[int, str] | None:
    """Return the position of the first of these puzzles that does not pass, and the reason.

    `stored` has the stored solution of each puzzle, or an empty grid. It may be left empty.
    """
    job = Job(min(MOST_SECONDS, deadline.left))
    try:
        counts = count_cells(matrix, cells, 2, job, marks)
        solved = solve_cells(matrix, cells, job, marks)[1] if any(stored) else stored
    except SearchTimeout:
        deadline.check()
        return 0, f"is not solved within {MOST_SECONDS} s"
    area = matrix.layout.area
    for k, count in enumerate(counts):
        if count != 1:
            return k, "has several solutions" if count else UNSOLVABLE
        grid = stored[k * area : k * area + area]
        if not solved.startswith(grid, k * area) and any(grid):
            return k, "has another solution than the stored one"
    return None


def refuse_unread(
    matrix: SudokuMatrix, record: Any, ignore: Iterable[str], deadline: Deadline | None = None
) -> None:
    """Raise InputError unless a `Record` or `Entry` passes, or all that is unread is ignored."""
    ignored = ignored_names(ignore)
    values = {name: value for name, value in record.unread if name.lower() not in ignored}
    puzzles = record.cells, record.solution, record.marks
    if not (failure := values and first_failure(matrix, deadline or Deadline(None), *puzzles)):
        return
    # Lists of faulty puzzles say in plain words beside each one what its fault is.
    is_comment = [*values] == [TEXT] and _PLAIN_WORDS.fullmatch(str(values[TEXT]))
    if not (is_comment and failure[1] == UNSOLVABLE and len(record.cells) == matrix.layout.area):
        shown = [f"{k!r} ({v[:40]!r})" if type(v) is str else repr(k) for k, v in values.items()]
        raise InputError(
            f"{in_words(shown)} may hold a rule that was not read: the puzzle {failure[1]} by the "
            f"rules that were; if it holds none, give ignore={[*values][:12]}"
        )


def ignored_names(ignore: Iterable[str]) -> frozenset[str]:
    """Return the names in the argument `ignore`, in lower case. A string is one name."""
    names: list[Any] = [ignore] if isinstance(ignore, str) else listed(ignore, "ignore", "names")
    return frozenset(str(name).lower() for name in names)
