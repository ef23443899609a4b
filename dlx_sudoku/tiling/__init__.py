"""Boards and pieces as an exact-cover problem, with an option for each way to place each piece.

`grids.py` has the geometry, and `shapes.py`, `sets.py` and `placed.py` read what users give.
`boards.py` finds where pieces fit, and `tasks.py` makes the problems. `symmetry.py` and
`classes.py` answer `up_to`.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal, get_args

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, check_choice, counted, flag, whole_number
from dlx_sudoku.files import Path
from dlx_sudoku.search.arguments import Bounds, read_bounds
from dlx_sudoku.search.engines.core import Engine
from dlx_sudoku.search.questions.conflicts import Conflict
from dlx_sudoku.search.running.counters import MEMO_BYTES
from dlx_sudoku.search.running.job import Deadline, ProgressCallback
from dlx_sudoku.tiling.arrangements import Arrangement, Placement
from dlx_sudoku.tiling.boards import Board, Spot
from dlx_sudoku.tiling.classes import count_classes, list_classes
from dlx_sudoku.tiling.grids import GridName, Shape, grid_named
from dlx_sudoku.tiling.ledger import Ledger
from dlx_sudoku.tiling.placed import cells_of, names_a_piece, read_placed, shows_pieces
from dlx_sudoku.tiling.sets import read_pieces, standard_set
from dlx_sudoku.tiling.shapes import is_picture, read_marks, read_shape
from dlx_sudoku.tiling.stages import Stages
from dlx_sudoku.tiling.symmetry import Case, cases, mirror_twins
from dlx_sudoku.tiling.tasks import NO_TILING, Piece, Task, wrong_area

MAX_ENTRIES = 30_000_000  # The limit on the board's cells times the cells of all orientations.

Drawing = str | Iterable[Iterable[Any]]
UpTo = Literal["rotation", "reflection"]


class Tiling:
    """A board and the pieces to put on it, in two or three dimensions.

    Its searches take `timeout`, `workers`, `progress` and `engine`, as those of `Problem` do.

    >>> Tiling("3x20", "pentominoes").count(up_to="reflection")
    2

    Args:
        board: A size such as "6x10" or "3x4x5"; a name and a side, such as "hexagon:3"; a picture;
            a matrix of True and False; or cells, each `(row, column)` or `(row, column, layer)`.
            In a picture, "." or a space is a hole, and any one other character is a cell. Rows
            end with a newline or "/", and layers stand side by side, with "|" between them. If
            every second column is all spaces, those only separate the cells: "# #" is a domino,
            and "#.#" is not. The letters of pieces in a picture are pieces that already lie there.
        pieces: A mapping from name to shape, or a list of shapes, each given as a board is. It may
            also be the name of a standard set, such as "pentominoes", "hexiamonds" or "soma", or
            of some pieces of a set, as in "pentominoes:FIL".
        copies: How often each piece is used: `n`, or `(low, high)` where a `high` of None is
            unlimited. It may also be a mapping from name to that, in which a missing piece is used
            once. Copies of a piece are not told apart.
        flips: Whether mirror images are allowed. By default they are in 2-D but not in 3-D.
        gaps: Whether cells may stay empty.
        grid: "square" (cubes in 3-D), "triangle", "hex" or "ball". By default it is the grid of
            the standard set, or else "square".
        wrap: True joins each side of the board to the opposite one, as on a torus. A list joins
            only the ends of those axes: [1] makes each row a ring.
    """

    def __init__(
        self,
        board: Drawing,
        pieces: str | Mapping[Any, Drawing] | Iterable[Drawing],
        *,
        copies: int | Bounds | Mapping[Any, int | Bounds] = 1,
        flips: bool | None = None,
        gaps: bool = False,
        grid: GridName | None = None,
        wrap: bool | Iterable[int] = False,
    ) -> None:
        kind = grid_named(usual_grid(pieces) if grid is None else grid)
        marks = read_marks(str(board), "the board", kind) if is_picture(board) else {}
        mixed = shows_pieces(marks)
        cells = cells_of(marks) if mixed else read_shape(board, "the board", kind)
        kind = grid_named(kind.name, len(cells[0]))
        self._pieces = read_pieces(pieces, kind)
        given = copies if isinstance(copies, Mapping) else dict.fromkeys(self._pieces, copies)
        if unknown := [name for name in given if name not in self._pieces]:
            raise InputError(f"there are copies of {unknown[0]!r}, which is no piece")
        self._copies = {n: read_bounds(given.get(n, 1), f"piece {n!r}") for n in self._pieces}
        self._flips = kind.dimensions == 2 if flips is None else flag(flips, "flips")
        self._gaps = flag(gaps, "gaps")
        # A picture in one letter is the board itself, unless that is too small for the pieces.
        least = sum(len(self._pieces[name]) * low for name, (low, _) in self._copies.items())
        if not mixed and names_a_piece(marks, self._pieces) and len(cells) < least:
            mixed = least <= len(cells_of(marks))
            cells = cells_of(marks) if mixed else cells
        if len(cells[0]) < kind.dimensions:
            cells = tuple((*cell, 0) for cell in cells)
        self._board = Board(cells, kind, wrap)
        self._drawn = board if mixed else cells
        self._placed: tuple[Placement, ...] = ()
        if mixed:
            most = {name: high for name, (_, high) in self._copies.items()}
            self._placed = read_placed(marks, self._board, self._fitting, most)
        self._task: Task | None = None

    # What the tiling is

    @property
    def board(self) -> Shape:
        """The cells of the board, with those on which pieces already lie."""
        return self._board.cells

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
    def grid(self) -> GridName:
        """The name of the grid."""
        return self._board.grid.name

    @property
    def wrap(self) -> tuple[int, ...]:
        """The axes along which the board wraps."""
        return self._board.wrap

    @property
    def orientations(self) -> Mapping[Any, tuple[Shape, ...]]:
        """The different ways in which each piece can lie."""
        return MappingProxyType(self._orientations)

    def problem(self) -> Problem[Placement]:
        """Return the exact-cover problem, with every symmetric solution in it.

        A label is a `Placement`. The items are the cells, which are secondary if gaps are allowed,
        and `("piece", name)`. Pieces that already lie on the board are given as included.
        """
        return self._problem

    def decode(self, solution: Iterable[Hashable]) -> Arrangement:
        """Return a solution of the problem as an Arrangement, ignoring labels of other kinds."""
        if solution is None:
            raise InputError("there is no solution to decode")
        placements = tuple([label for label in solution if isinstance(label, Placement)])
        return Arrangement(self.board, placements, grid=self.grid, wrap=self.wrap)

    # Searches

    def first(
        self,
        *,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: Engine = "auto",
    ) -> Arrangement | None:
        """Return a tiling, or None if there is none."""
        stages = Stages(timeout, workers, progress, engine)
        with stages.timed():
            task = self._prepared(stages.deadline)
            found = self._searched.first(**stages.now())
        return None if found is None else self._arranged(task.spots[k] for k in found)

    def solutions(
        self,
        limit: int | None = None,
        *,
        up_to: UpTo | None = None,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: Engine = "auto",
    ) -> Iterator[Arrangement]:
        """Yield the tilings, or the first `limit` of them.

        With `up_to`, yield one tiling of each class that `count` counts.
        """
        check_choice(up_to, "up_to", (None, *get_args(UpTo)))
        most = None if limit is None else whole_number(limit, "limit")
        stages = Stages(timeout, workers, progress, engine)
        if not self._wrong_area:
            self._check_size()
        return self._listing(most, up_to, stages)

    def count(
        self,
        limit: int | None = None,
        *,
        up_to: UpTo | None = None,
        memo: bool = True,
        memo_bytes: int = MEMO_BYTES,
        checkpoint: Path | None = None,
        executor: Any = None,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: Engine = "auto",
    ) -> int:
        """Return the number of tilings, or `limit` if there are more.

        With `up_to="rotation"`, tilings that differ by a rotation of the board count as one. With
        `up_to="reflection"`, so do those that differ by a reflection. In 2-D, turning the board
        over is a reflection. Where the board wraps, tilings that differ by a shift count as one
        too. The other arguments are those of `Problem.count`, but on a timeout with `up_to`,
        `partial` is None.
        """
        check_choice(up_to, "up_to", (None, *get_args(UpTo)))
        most = math.inf if limit is None else whole_number(limit, "limit")
        stages = Stages(timeout, workers, progress, engine)
        settings = {"memo": flag(memo, "memo"), "memo_bytes": memo_bytes, "executor": executor}
        with stages.timed(lambda so_far: None if up_to else so_far or 0):
            self._prepared(stages.deadline)
            if up_to is None or self._wrong_area:
                return self._searched.count(
                    limit, checkpoint=checkpoint, **settings, **stages.now()
                )
            found = self._cases(up_to, stages.deadline)
            ledger = Ledger(checkpoint, [case[:2] for case in found])
            return count_classes(found, most, ledger, stages, settings)

    def explain(
        self,
        *,
        timeout: float | None = None,
        workers: int | None = None,
        progress: ProgressCallback | None = None,
        engine: Engine = "auto",
    ) -> str | None:
        """Return None if there is a tiling, and otherwise a sentence that says why not."""
        reason = why_not(self, Stages(timeout, workers, progress, engine))
        return None if reason is None else str(reason)

    def __repr__(self) -> str:
        return f"<Tiling: {counted(len(self.board), 'cell')}, {counted(len(self.pieces), 'piece')}>"

    def __getstate__(self) -> dict[str, Any]:
        """Return the arguments that make an equal tiling."""
        shapes = {"board": self._drawn, "pieces": self._pieces, "copies": self._copies}
        rules = {"flips": self._flips, "gaps": self._gaps, "grid": self.grid, "wrap": self.wrap}
        return shapes | rules

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_board" in state:  # Release 0.1 pickled attributes, and orientations but not `flips`.
            old, grid = state, grid_named("square", len(state["_board"][0]))
            state = {name: old[f"_{name}"] for name in ("board", "pieces", "copies", "gaps")}
            flipped = {n: grid.orientations(s, flips=True) for n, s in state["pieces"].items()}
            state["flips"] = flipped == old["_shapes"]
        Tiling.__init__(self, **state)

    # From shapes to numbers, and back

    @cached_property
    def _orientations(self) -> dict[Hashable, tuple[Shape, ...]]:
        grid, flips = self._board.grid, self._flips
        return {
            name: self._fitting[name] or grid.orientations(shape, flips=flips)
            for name, shape in self._pieces.items()
        }

    @cached_property
    def _fitting(self) -> dict[Hashable, tuple[Shape, ...]]:
        """The orientations of each piece, but none for a piece that is larger than the board."""
        area, grid = len(self.board), self._board.grid
        fitting = {name: shape for name, shape in self._pieces.items() if len(shape) <= area}
        _check_entries(area * sum(map(len, fitting.values())))  # Turning a huge piece takes long.
        turned = {name: grid.orientations(s, flips=self._flips) for name, s in fitting.items()}
        return dict.fromkeys(self._pieces, ()) | turned

    def _check_size(self) -> None:
        cells = sum(len(shape) for shapes in self._fitting.values() for shape in shapes)
        _check_entries(cells * len(self.board))

    def _left_over(self, placed: Sequence[Placement]) -> list[Piece]:
        """Return the pieces, less the copies that are placed."""
        used = Counter(name for name, _ in placed)
        return [
            Piece(len(self._pieces[n]), max(low - used[n], 0), high and high - used[n])
            for n, (low, high) in self._copies.items()
        ]

    @cached_property
    def _wrong_area(self) -> str | None:
        area = len(self.board) - sum(len(cells) for _, cells in self._placed)
        reason = wrong_area(area, self._left_over(self._placed), gaps=self._gaps)
        return reason and "apart from the placed pieces, " * bool(self._placed) + reason

    def _numbered(self, placed: Sequence[Placement], deadline: Deadline) -> Task:
        """Return the task of covering the cells that these placements leave free."""
        self._check_size()
        covered = {cell for _, cells in placed for cell in cells}
        cells = self._board.in_search_order(cell for cell in self.board if cell not in covered)
        spots = self._board.spots(cells, list(self._fitting.values()), deadline)
        return Task(cells, spots, self._left_over(placed), self._gaps)

    def _prepared(self, deadline: Deadline) -> Task:
        """Return the task that the searches share, and make it if this is the first of them."""
        if self._task is None:
            wrong = self._wrong_area
            self._task = NO_TILING if wrong else self._numbered(self._placed, deadline).filled()
        return self._task

    @cached_property
    def _searched(self) -> Problem[int]:
        return self._prepared(Deadline(None)).problem()

    @cached_property
    def _problem(self) -> Problem[Placement]:
        task, names = self._numbered((), Deadline(None)), list(self._pieces)
        labels = (Placement(names[k], [task.cells[c] for c in cells]) for k, cells in task.spots)
        problem = task.named_problem(labels, [("piece", name) for name in names], Deadline(None))
        return problem.given(include=self._placed) if self._placed else problem

    def _cases(self, up_to: UpTo, deadline: Deadline) -> list[Case]:
        task, numbers = self._prepared(deadline), {name: k for k, name in enumerate(self._pieces)}
        twins = mirror_twins(self._board.grid, list(self._fitting.values()), task.pieces)
        placed = [(numbers[name], cells) for name, cells in self._placed]
        return cases(self._board, task, placed, twins if up_to == "reflection" else None, deadline)

    def _listing(
        self, limit: int | None, up_to: UpTo | None, stages: Stages
    ) -> Iterator[Arrangement]:
        stages.deadline.restart()
        listed = 0
        with stages.timed(lambda _: listed):
            spots = self._prepared(stages.deadline).spots
            found: Iterator[Iterable[Spot]]
            if up_to is None or self._wrong_area:
                solutions = self._searched.solutions(limit, **stages.now())
                found = (map(spots.__getitem__, solution) for solution in solutions)
            else:
                found = list_classes(self._cases(up_to, stages.deadline), limit, stages)
            for tiling in found:
                with stages.deadline.paused():
                    listed += 1
                    yield self._arranged(tiling)

    @cached_property
    def _placements(self) -> dict[Spot, Placement]:
        """The placement of each spot that has been in a solution."""
        return {}

    def _arranged(self, spots: Iterable[Spot]) -> Arrangement:
        """Return the placed pieces and those on the spots, without the piece that fills gaps."""
        known, names, placements = self._placements, self._names, list(self._placed)
        for spot in spots:
            if spot[0] < len(names):
                if (placement := known.get(spot)) is None:
                    cells = self._prepared(Deadline(None)).cells
                    placement = known[spot] = Placement(names[spot[0]], [cells[c] for c in spot[1]])
                placements.append(placement)
        return Arrangement(self.board, tuple(placements), grid=self.grid, wrap=self.wrap)

    @cached_property
    def _names(self) -> list[Hashable]:
        return list(self._pieces)


def usual_grid(pieces: Any) -> GridName:
    """Return the grid to use for these pieces if none is named."""
    named = standard_set(pieces)
    return named.grid.name if named else "square"


def area_mismatch(tiling: Tiling) -> str | None:
    """Say why the pieces cannot have the right area for the board, if that is so."""
    return tiling._wrong_area


def why_not(tiling: Tiling, stages: Stages) -> str | Conflict | None:
    """Return None if there is a tiling, or else a sentence on the area, or else the conflict."""
    if reason := area_mismatch(tiling):
        return reason
    with stages.timed():
        task = tiling._prepared(stages.deadline)
        pieces = [*(("piece", name) for name in tiling.pieces), "gaps"][: len(task.pieces)]
        problem = task.named_problem(range(len(task.spots)), pieces, stages.deadline)
        return problem.explain(**stages.now())


def _check_entries(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise InputError(f"the placements could have more than {MAX_ENTRIES:,} cells in all")
