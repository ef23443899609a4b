"""Solving and counting sudokus by the million."""

import math
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import groupby, islice, starmap
from typing import Any, Literal, NamedTuple, TypeVar, Unpack

from dlx_sudoku.errors import InputError, check_choice, whole_number
from dlx_sudoku.runtime.interface import NO_LIMIT
from dlx_sudoku.runtime.job import Job, Settings
from dlx_sudoku.runtime.lazy import lazily
from dlx_sudoku.runtime.pipeline import Pace, in_order
from dlx_sudoku.sudoku import Sudoku, from_cells, marks_of, matrix_of
from dlx_sudoku.sudoku_model.layout import CLASSIC, Layout, alphabet_of, check_layout, split_cells
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT
from dlx_sudoku.sudoku_model.solvers.cells import count_cells, solve_cells

Puzzle = TypeVar("Puzzle", str, Sudoku)
Errors = Literal["raise", "none"]


class _Batch(NamedTuple):
    """Consecutive puzzles that are alike in layout, in type, and in having pencil marks or not.

    A batch with a `fault` stands for one malformed puzzle.
    """

    layout: Layout
    cells: bytes
    as_text: bool = True
    marks: bytes = b""
    fault: str = ""


def solve_many(
    puzzles: Iterable[Puzzle],
    *,
    layout: Layout | None = None,
    errors: Errors = "raise",
    **settings: Unpack[Settings],
) -> Iterator[Puzzle | None]:
    """Yield a solution of each puzzle, in order, or None where there is none.

    It is lazy, takes constant memory, and uses all cores unless `workers` says otherwise. Threads
    may share the iterator, and each result then goes to one of them.

    Args:
        puzzles: Strings, which give strings, or Sudokus, which give Sudokus. Pencil marks are
            honored in both.
        layout: The layout of every string; a Sudoku always keeps its own. By default, it is the
            usual layout for the first string.
        errors: "raise" to raise an InputError with the position (from 0) of a malformed puzzle,
            or "none" to yield None for it.
        **settings: As for `Problem`. The `timeout` is for all puzzles together, without the time
            that the caller spends between two results. A `Progress` counts the puzzles done.
    """
    job = Job(**settings)

    def solve(batch: _Batch) -> list[Any]:
        layout = batch.layout
        found, cells = solve_cells(matrix_of(layout), batch.cells, job, batch.marks)
        if batch.as_text:
            text, area = alphabet_of(layout).show(cells), layout.area
            return [text[k * area : k * area + area] if n else None for k, n in enumerate(found)]
        grids = zip(found, split_cells(cells, layout), strict=True)
        return [from_cells(grid, layout) if n else None for n, grid in grids]

    return _answers(solve, puzzles, layout, errors, job)


def count_many(
    puzzles: Iterable[str | Sudoku],
    *,
    limit: int | None = 2,
    layout: Layout | None = None,
    errors: Errors = "raise",
    **settings: Unpack[Settings],
) -> Iterator[int | None]:
    """Yield the number of solutions of each puzzle, up to `limit`; 1 means a proper puzzle.

    The other arguments are those of `solve_many`.
    """
    job = Job(**settings)
    most = NO_LIMIT if limit is None else whole_number(limit, "limit")

    def count(batch: _Batch) -> list[Any]:
        return count_cells(matrix_of(batch.layout), batch.cells, most, job, batch.marks)

    return _answers(count, puzzles, layout, errors, job)


def solve_array(array: Any, *, layout: Layout | None = None, **settings: Unpack[Settings]) -> Any:
    """Solve a NumPy array of shape (n, 81) or (n, 9, 9), with 0 for a blank.

    The puzzles are classic unless `layout` says otherwise. The other arguments are those of
    `solve_many`.

    Returns:
        An array of the same shape and type, with zeros for a puzzle that has no solution.
    """
    import numpy as np

    layout, puzzles = check_layout(layout), np.asarray(array)
    matrix = matrix_of(layout)
    n, job = layout.size, Job(**settings)
    if puzzles.shape[1:] not in ((n * n,), (n, n)):
        raise InputError(f"the shape must be (n, {n * n}) or (n, {n}, {n}), not {puzzles.shape}")
    if puzzles.dtype.kind not in "iuf":
        raise InputError(f"the array must hold numbers, not {puzzles.dtype}")
    solutions, pace = np.empty(puzzles.shape, puzzles.dtype), Pace()

    def solve(span: slice) -> int:
        part = puzzles[span]
        with np.errstate(invalid="ignore"):
            cells = part.astype(np.uint8)
        if (wrong := (cells != part) | (cells > n)).any():
            where = tuple(np.argwhere(wrong)[0])
            raise InputError(f"puzzle {span.start + where[0]} holds {part[where]}, not 0 to {n}")
        with pace.timing(len(part)):
            _, solved = solve_cells(matrix, cells.tobytes(), job)
        solutions[span] = np.frombuffer(solved, np.uint8).reshape(part.shape)
        return int(span.start) + len(part)

    for done in in_order(solve, pace.spans(len(puzzles)), job.workers, job.deadline):
        job.deadline.check()
        job.report(done / len(puzzles), done)
    return solutions


def _answers(
    answer: Callable[[_Batch], list[Any]],
    puzzles: Iterable[str | Sudoku],
    layout: Layout | None,
    errors: Errors,
    job: Job,
) -> Iterator[Any]:
    """Check the arguments at once, and return a lazy iterator of each batch's answers in turn."""
    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        raise InputError("expected an iterable of puzzles; for just one, use Sudoku(puzzle)")
    check_choice(errors, "errors", ("raise", "none"))
    pace = Pace()
    batches = _batches(iter(puzzles), None if layout is None else check_layout(layout), pace)

    def work(batch: _Batch) -> list[Any]:
        job.deadline.check()
        if batch.fault and errors == "raise":
            raise InputError(batch.fault)
        if batch.fault:
            return [None]
        with pace.timing(len(batch.cells) // batch.layout.area):
            return answer(batch)

    total = len(puzzles) if isinstance(puzzles, Sized) else math.inf
    return lazily(job, in_order(work, batches, job.workers, job.deadline), total)


def _batches(puzzles: Iterator[Any], layout: Layout | None, pace: Pace) -> Iterator[_Batch]:
    """Read the puzzles into batches. Without a layout, the first string's serves all strings."""
    position, guessed = 0, layout is None
    # A guessed layout of 16 symbols may take the 0 of a later, hexadecimal puzzle for a blank.
    zero_is_unclear = False

    def read(k: int, puzzle: Any) -> _Batch:
        nonlocal layout, zero_is_unclear
        if isinstance(puzzle, Sudoku):
            return _Batch(puzzle.layout, puzzle.cells, False, marks_of(puzzle))
        try:
            if not isinstance(puzzle, str):
                raise InputError(f"expected a string or a Sudoku, not {type(puzzle).__name__}")
            if zero_is_unclear and "0" in Sudoku(puzzle).layout.symbols:
                raise InputError("0 is a digit here, but not in the first string; give the layout")
            sudoku = Sudoku(puzzle, layout=layout)
        except InputError as error:
            return _Batch(CLASSIC, b"", fault=f"puzzle {k}: {error}")
        layout = sudoku.layout
        zero_is_unclear = guessed and layout.size == 16 and "0" not in layout.symbols
        return _Batch(layout, sudoku.cells, True, marks_of(sudoku))

    for chunk in _chunks(puzzles, pace):
        if layout and not zero_is_unclear and (cells := _all_lines(chunk, layout)):
            yield _Batch(layout, cells)
        else:
            singles = starmap(read, enumerate(chunk, position))
            for _, run in groupby(singles, lambda b: (b.layout, b.as_text, bool(b.marks), b.fault)):
                layouts, grids, as_text, marks, faults = zip(*run, strict=True)
                yield _Batch(layouts[0], b"".join(grids), as_text[0], b"".join(marks), faults[0])
        position += len(chunk)


def _chunks(puzzles: Iterator[Any], pace: Pace) -> Iterator[list[Any]]:
    """The puzzles, a task's worth at a time. An error comes after all the puzzles before it."""
    while True:
        chunk: list[Any] = []
        try:
            chunk.extend(islice(puzzles, pace.size))
        except Exception:
            yield chunk
            raise
        if not chunk:
            return
        yield chunk


def _all_lines(chunk: list[Any], layout: Layout) -> bytes | None:
    """The cells, if every puzzle is a well-formed line: the usual case, which this makes fast."""
    if set(map(type, chunk)) != {str}:
        return None
    lines = list(map(str.strip, chunk))
    cells = alphabet_of(layout).parse("".join(lines))
    return cells if set(map(len, lines)) == {layout.area} and NO_DIGIT not in cells else None
