"""Boards and pieces as an exact-cover problem: an option for each way to place each piece."""

import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, SearchTimeout, check_choice, counted, in_words
from dlx_sudoku.search.model import Bounds, read_bounds
from dlx_sudoku.search.running.job import Deadline, ProgressCallback
from dlx_sudoku.tiling.arrangements import Arrangement, Placement
from dlx_sudoku.tiling.shapes import (
    STANDARD_SETS,
    Cell,
    Shape,
    orientations,
    read_shape,
    shifted,
    standard_set,
)
from dlx_sudoku.tiling.symmetry import Task, count_classes, covering

MAX_ENTRIES = 30_000_000  # cells of the board, times cells of all orientations of all pieces

Drawing = str | Iterable[Cell]


class Tiling:
    """A board and the pieces to put on it, in two or three dimensions.

    Searches take the keywords that those of `Problem` take.

    >>> Tiling("3x20", "pentominoes").count(up_to="reflection")
    2

    Args:
        board: A size such as "6x10" or "3x4x5", a picture, or cells `(row, column[, layer])`. In a
            picture, "." or a space is a hole and any one other character is a cell; rows end with
            a newline or "/"; and layers stand side by side, with "|" between. If every second
            column is all spaces, those only part the cells: "# #" is a domino, and "#.#" is not.
        pieces: A mapping from name to shape, or a list of shapes, each given as a board is. Or a
            standard set: "dominoes", "trominoes", "tetrominoes", "pentominoes" or "soma"; or some
            of one, as in "pentominoes:FIL".
        copies: How often each piece is used: `n`, or `(low, high)` where a `high` of None is
            unlimited; or a mapping from name to that, in which a missing piece is used once.
            Copies of a piece are not told apart.
        flips: Whether mirror images are allowed. By default they are in 2-D but not in 3-D.
        gaps: Whether cells may stay empty.
    """

    def __init__(
        self,
        board: Drawing,
        pieces: str | Mapping[Any, Drawing] | Iterable[Drawing],
        *,
        copies: int | Bounds | Mapping[Any, int | Bounds] = 1,
        flips: bool | None = None,
        gaps: bool = False,
    ) -> None:
        self._board = read_shape(board, "the board")
        dimensions = len(self._board[0])
        self._pieces = {
            name: _in_dimensions(read_shape(shape, f"piece {name!r}"), dimensions, name)
            for name, shape in _named(pieces).items()
        }
        given = copies if isinstance(copies, Mapping) else dict.fromkeys(self._pieces, copies)
        if unknown := [name for name in given if name not in self._pieces]:
            raise InputError(f"there are copies of {unknown[0]!r}, which is no piece")
        self._copies = {n: read_bounds(given.get(n, 1), f"piece {n!r}") for n in self._pieces}
        flips = dimensions == 2 if flips is None else flips
        self._shapes = {name: orientations(s, flips=flips) for name, s in self._pieces.items()}
        self._gaps = bool(gaps)

    @property
    def board(self) -> Shape:
        """The cells of the board."""
        return self._board

    @property
    def pieces(self) -> Mapping[Any, Shape]:
        """The cells of each piece."""
        return MappingProxyType(self._pieces)

    @property
    def copies(self) -> Mapping[Any, Bounds]:
        """How often each piece is used, as `(low, high)`."""
        return MappingProxyType(self._copies)

    @property
    def gaps(self) -> bool:
        """Whether cells may stay empty."""
        return self._gaps

    @property
    def orientations(self) -> Mapping[Any, tuple[Shape, ...]]:
        """The different ways in which each piece can lie."""
        return MappingProxyType(self._shapes)

    def problem(self) -> Problem:
        """Return the exact-cover problem, with every symmetric solution in it.

        A label is a `Placement`. The items are the cells, which are secondary if gaps are allowed,
        and `("piece", name)`.
        """
        return self._problem

    def decode(self, solution: Iterable[Hashable]) -> Arrangement:
        """Return a solution of the problem as an Arrangement, ignoring labels of other kinds."""
        if solution is None:
            raise InputError("there is no solution to decode")
        return Arrangement(self._board, tuple(p for p in solution if isinstance(p, Placement)))

    def first(
        self,
        *,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
    ) -> Arrangement | None:
        """Return a tiling, or None if there is none."""
        found = self._searched.first(
            timeout=timeout, workers=workers, progress=progress, engine=engine
        )
        return None if found is None else self.decode(found)

    def solutions(
        self,
        limit: int | None = None,
        *,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
    ) -> Iterator[Arrangement]:
        """Yield the tilings, or the first `limit` of them."""
        found = self._searched.solutions(
            limit, timeout=timeout, workers=workers, progress=progress, engine=engine
        )
        return map(self.decode, found)

    def count(
        self,
        *,
        up_to: str | None = None,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
    ) -> int:
        """Return the number of tilings.

        With `up_to="rotation"`, tilings that differ by a rotation of the board count as one. With
        `up_to="reflection"`, so do those that differ by a reflection. In 2-D, turning the board
        over is a reflection.
        """
        check_choice(up_to, "up_to", (None, "rotation", "reflection"))
        settings: dict[str, Any] = {"workers": workers, "progress": progress, "engine": engine}
        if up_to is None or area_mismatch(self):
            return self._searched.count(timeout=timeout, **settings)
        deadline = Deadline(timeout)
        try:
            return count_classes(
                self._task, self._shapes, up_to == "reflection", deadline, settings
            )
        except SearchTimeout:  # whose count, of one symmetry's tilings, would mislead
            raise SearchTimeout(f"out of time after {timeout:g} s") from None

    def explain(
        self,
        *,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: str = "auto",
    ) -> str | None:
        """Return None if there is a tiling, and otherwise a sentence that says why not."""
        reason = area_mismatch(self) or self._problem.explain(
            timeout=timeout, workers=workers, progress=progress, engine=engine
        )
        return str(reason) if reason else None

    def __repr__(self) -> str:
        return (
            f"<Tiling: {counted(len(self._board), 'cell')}, {counted(len(self._pieces), 'piece')}>"
        )

    @cached_property
    def _task(self) -> Task:
        per_cell = sum(len(shape) for shapes in self._shapes.values() for shape in shapes)
        if per_cell * len(self._board) > MAX_ENTRIES:
            raise InputError(f"the placements could have more than {MAX_ENTRIES:,} cells in all")
        # Along the longest axis first: the open edge stays short, which helps search and memo.
        extents = [max(values) - min(values) for values in zip(*self._board, strict=True)]
        axes = sorted(range(len(extents)), key=lambda axis: -extents[axis])
        cells = sorted(self._board, key=operator.itemgetter(*axes))
        own: dict[Cell, Any] = {cell: cell for cell in cells}
        placements = []
        for name, shapes in self._shapes.items():
            for shape in shapes:
                steps = shifted(shape, map(operator.neg, shape[0]))
                for cell in cells:
                    covered: tuple[Any, ...] = tuple(map(own.get, shifted(steps, cell)))
                    if None not in covered:
                        placements.append(Placement(name, covered))
        rank = {cell: k for k, cell in enumerate(cells)}
        placements.sort(key=lambda placement: min(map(rank.__getitem__, placement.cells)))
        return Task(cells, placements, self._copies, self._gaps)

    @cached_property
    def _problem(self) -> Problem:
        task = self._task
        return covering(task, {p: [("piece", p.piece), *p.cells] for p in task.placements})

    @cached_property
    def _searched(self) -> Problem:
        """The problem; or where the areas cannot add up, one that plainly has no solution."""
        return Problem([], primary=["area"]) if area_mismatch(self) else self._problem


def area_mismatch(tiling: Tiling) -> str | None:
    """Why the pieces' area cannot be right for the board, if so."""
    area = len(tiling.board)
    ranges = [(len(tiling.pieces[name]), *bounds) for name, bounds in tiling.copies.items()]
    least = sum(size * low for size, low, _ in ranges)
    if least > area:
        return f"the pieces cover at least {least:,} cells, but the board has {area:,}"
    sums, mask = 1 << least, (2 << area) - 1  # a bit for each area that the pieces can cover
    for size, low, high in ranges:
        spare, step = min(area, area if high is None else high - low), 1
        while spare:  # in doubling steps, which reach every number of copies
            step = min(step, spare)
            sums = (sums | sums << min(step * size, area + 1)) & mask
            spare, step = spare - step, 2 * step
    if tiling.gaps or sums >> area:
        return None
    if sums == 1 << least:
        return f"the pieces cover {least:,} cells, but the board has {area:,}"
    return f"no allowed number of the pieces covers exactly {area:,} cells"


def _named(pieces: Any) -> Mapping[Any, Drawing]:
    if isinstance(pieces, str):
        if (pictures := standard_set(pieces)) is None:
            known = in_words(STANDARD_SETS)
            raise InputError(
                f"the standard sets are {known}, not {pieces!r}; put a shape in a list"
            )
        return pictures
    if not isinstance(pieces, Iterable):
        raise InputError(f"pieces must be a name, a mapping or a list, not {pieces!r}")
    return pieces if isinstance(pieces, Mapping) else dict(enumerate(pieces))


def _in_dimensions(shape: Shape, dimensions: int, name: Hashable) -> Shape:
    if len(shape[0]) <= dimensions:
        return tuple((*cell, 0)[:dimensions] for cell in shape)
    for axis in (2, 1, 0):
        if len({cell[axis] for cell in shape}) == 1:
            return tuple(cell[:axis] + cell[axis + 1 :] for cell in shape)
    raise InputError(f"piece {name!r} is not flat, but the board is")
