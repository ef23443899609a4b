"""Solving and counting sudokus by the million."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple, TypeVar

from dlx_sudoku.errors import InputError, check_choice, whole_number
from dlx_sudoku.layout import NO_DIGIT, Layout, alphabet_of, check_layout, split_cells
from dlx_sudoku.layout.solving import count_cells, solve_cells
from dlx_sudoku.search.engines.core import target_for
from dlx_sudoku.search.engines.interface import NO_LIMIT
from dlx_sudoku.search.running.flattening import flattened
from dlx_sudoku.search.running.job import Deadline, thread_count
from dlx_sudoku.search.running.pipeline import Pace, in_order
from dlx_sudoku.sudoku import Sudoku, from_cells, rules_of

Puzzle = TypeVar("Puzzle", str, Sudoku)


class _Batch(NamedTuple):
    """Consecutive puzzles of one layout and type. Without a layout, they are malformed."""

    layout: Layout | None
    cells: bytes
    size: int
    as_text: bool


def solve_many(
    puzzles: Iterable[Puzzle],
    *,
    layout: Layout | None = None,
    errors: str = "raise",
    timeout: float | None = None,
    workers: int | None = None,
    engine: str = "auto",
) -> Iterator[Puzzle | None]:
    """Yield a solution of each puzzle, in order, or None where there is none.

    It is lazy, takes constant memory, and uses all cores unless `workers` says otherwise.

    Args:
        puzzles: Strings, which give strings, or Sudokus, which give Sudokus.
        layout: That of the strings. By default, the usual one for the first of them.
        errors: "raise" to raise an InputError with the position (from 0) of a malformed puzzle,
            or "none" to yield None for it.
        timeout: As for `Problem`.
        workers: As for `Problem`.
        engine: As for `Problem`.
    """
    target, deadline = target_for(engine), Deadline(timeout)

    def solve(layout: Layout, batch: _Batch) -> list[Any]:
        found, cells = solve_cells(rules_of(layout), batch.cells, target, deadline)
        if batch.as_text:
            text, area = alphabet_of(layout).show(cells), layout.area
            return [text[k * area : k * area + area] if n else None for k, n in enumerate(found)]
        grids = zip(found, split_cells(cells, layout), strict=True)
        return [from_cells(grid, layout) if n else None for n, grid in grids]

    return _answers(solve, puzzles, layout, errors, workers, deadline)


def count_many(
    puzzles: Iterable[str | Sudoku],
    *,
    limit: int | None = 2,
    layout: Layout | None = None,
    errors: str = "raise",
    timeout: float | None = None,
    workers: int | None = None,
    engine: str = "auto",
) -> Iterator[int | None]:
    """Yield the number of solutions of each puzzle, up to `limit`; 1 means a proper puzzle.

    The other arguments are those of `solve_many`.
    """
    target, deadline = target_for(engine), Deadline(timeout)
    most = NO_LIMIT if limit is None else whole_number(limit, "limit")

    def count(layout: Layout, batch: _Batch) -> list[Any]:
        return count_cells(rules_of(layout), batch.cells, most, target, deadline)

    return _answers(count, puzzles, layout, errors, workers, deadline)


def solve_array(
    array: Any,
    *,
    layout: Layout | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    engine: str = "auto",
) -> Any:
    """Solve a NumPy array of shape (n, 81) or (n, 9, 9), with 0 for a blank.

    Returns:
        An array of the same shape and type, with zeros for a puzzle that has no solution.
    """
    import numpy as np

    rules, puzzles = check_layout(layout), np.asarray(array)
    n, target, deadline = rules.size, target_for(engine), Deadline(timeout)
    if puzzles.shape[1:] not in ((n * n,), (n, n)):
        raise InputError(f"the shape must be (n, {n * n}) or (n, {n}, {n}), not {puzzles.shape}")
    if puzzles.dtype.kind not in "iuf":
        raise InputError(f"the array must hold numbers, not {puzzles.dtype}")
    solutions, pace = np.empty(puzzles.shape, puzzles.dtype), Pace()

    def solve(span: slice) -> None:
        part = puzzles[span]
        with np.errstate(invalid="ignore"):
            cells = part.astype(np.uint8)
        if (wrong := (cells != part) | (cells > n)).any():
            where = tuple(np.argwhere(wrong)[0])
            raise InputError(f"puzzle {span.start + where[0]} holds {part[where]}, not 0 to {n}")
        with pace.timing(len(part)):
            _, solved = solve_cells(rules_of(rules), cells.tobytes(), target, deadline)
        solutions[span] = np.frombuffer(solved, np.uint8).reshape(part.shape)

    for _ in in_order(solve, pace.spans(len(puzzles)), thread_count(workers), deadline):
        deadline.check()
    return solutions


def _answers(
    answer: Callable[[Layout, _Batch], list[Any]],
    puzzles: Iterable[str | Sudoku],
    layout: Layout | None,
    errors: str,
    workers: int | None,
    deadline: Deadline,
) -> Iterator[Any]:
    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        raise InputError("expected an iterable of puzzles; for just one, use Sudoku(puzzle)")
    check_choice(errors, "errors", ("raise", "none"))
    threads, pace = thread_count(workers), Pace()
    batches = _batches(
        iter(puzzles), None if layout is None else check_layout(layout), errors, pace
    )

    def work(batch: _Batch) -> list[Any]:
        deadline.check()
        if batch.layout is None:
            return [None] * batch.size
        with pace.timing(batch.size):
            return answer(batch.layout, batch)

    def results() -> Iterator[list[Any]]:
        deadline.restart()
        for answers in in_order(work, batches, threads, deadline):
            with deadline.paused():
                yield answers

    return flattened(results())


def _batches(
    puzzles: Iterator[Any], layout: Layout | None, errors: str, pace: Pace
) -> Iterator[_Batch]:
    position = 0
    for chunk in _chunks(puzzles, pace):
        if layout and (cells := _all_lines(chunk, layout)):
            yield _Batch(layout, cells, len(chunk), True)
        else:
            read: list[tuple[Layout | None, bool, bytes]] = []
            for k, puzzle in enumerate(chunk):
                try:
                    sudoku = puzzle if isinstance(puzzle, Sudoku) else _parse(puzzle, layout)
                except InputError as error:
                    if errors == "raise":
                        yield from _grouped(read)
                        raise InputError(f"puzzle {position + k}: {error}") from None
                    read.append((None, False, b""))
                else:
                    if sudoku is not puzzle:  # Only a string sets the layout of later strings.
                        layout = layout or sudoku.layout
                    read.append((sudoku.layout, sudoku is not puzzle, sudoku.cells))
            yield from _grouped(read)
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


def _parse(puzzle: Any, layout: Layout | None) -> Sudoku:
    if not isinstance(puzzle, str):
        raise InputError(f"expected a string or a Sudoku, not {type(puzzle).__name__}")
    return Sudoku(puzzle, layout=layout)


def _grouped(read: list[tuple[Layout | None, bool, bytes]]) -> Iterator[_Batch]:
    for (layout, as_text), group in groupby(read, key=lambda entry: entry[:2]):
        cells = [entry[2] for entry in group]
        yield _Batch(layout, b"".join(cells), len(cells), as_text)
