"""Boards and pieces as an exact-cover problem, with an option for each way to place each piece.

`grids.py` has the geometry. `shapes.py`, `sets.py` and `placed.py` read what the user gives.
`boards.py` finds where pieces fit, and `tasks.py` makes the problems. `symmetry.py` supplies the
groups for `up_to`.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from types import MappingProxyType
from typing import Any, Literal, Unpack, get_args

import attrs

from dlx_sudoku.dlx import Problem
from dlx_sudoku.drawing import Picture
from dlx_sudoku.errors import InputError, check_choice, counted, partial_on_timeout, whole_number
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import MEMO_BYTES, Deadline, Job, Settings, on_one_thread
from dlx_sudoku.search.arguments import Bounds
from dlx_sudoku.search.questions import burnside
from dlx_sudoku.search.questions.conflicts import Conflict, find_conflict
from dlx_sudoku.search.questions.counting import count_solutions
from dlx_sudoku.search.questions.listing import first_solution, solution_batches
from dlx_sudoku.tiling.arrangements import Arrangement, Placement
from dlx_sudoku.tiling.boards import Board, in_time
from dlx_sudoku.tiling.colorings import coloring
from dlx_sudoku.tiling.grids import GridName, Shape, grid_named
from dlx_sudoku.tiling.placed import read_board, read_placed
from dlx_sudoku.tiling.sets import read_pieces, read_rules, usual_grid
from dlx_sudoku.tiling.symmetry import Case, cases, mirror_twins
from dlx_sudoku.tiling.tasks import NO_TILING, Piece, Task, wrong_area

Drawing = str | Iterable[Iterable[Any]]
UpTo = Literal["rotation", "reflection", "symmetry"]

MAX_ENTRIES = 30_000_000  # The limit on the board's cells times the cells of all orientations.


@attrs.define(init=False, eq=False, repr=False, slots=False, on_setattr=attrs.setters.frozen)
class Tiling:
    """A board and the pieces to put on it, in two or three dimensions.

    Its searches take `timeout`, `workers`, `progress` and `engine`, as those of `Problem` do.
    The arguments other than `flips` become read-only attributes: a shape as its cells, the copies
    of each piece as `(low, high)`, and `wrap` as the axes.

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
            of some pieces of a set, as in "pentominoes:FIL". A list may hold such names too. Where
            two sets have the same name for a piece, it is named in full, as "pentominoes:I".
        copies: How often each piece is used: `n`, or `(low, high)` where a `high` of None is
            unlimited. It may also be a mapping from name to that, in which a missing piece is used
            once. Copies of a piece are not told apart.
        flips: Whether mirror images are allowed. By default they are in 2-D but not in 3-D. It
            may also be a mapping from name to that, in which a missing piece has the default.
        gaps: The number of cells that stay empty, or True for any number.
        grid: "square" (cubes in 3-D), "triangle", "hex" or "ball". By default it is the grid of
            the standard set, or else "square".
        wrap: True joins each side of the board to the opposite one, as on a torus. A list joins
            only the ends of those axes: [1] makes each row a ring.
    """

    __module__ = "dlx_sudoku"
    board: Shape
    pieces: Mapping[Any, Shape]
    copies: Mapping[Any, Bounds]
    gaps: bool | int
    grid: GridName
    wrap: tuple[int, ...]

    def __init__(
        self,
        board: Drawing,
        pieces: str | Mapping[Any, Drawing] | Iterable[Drawing],
        *,
        copies: int | Bounds | Mapping[Any, int | Bounds] = 1,
        flips: bool | Mapping[Any, bool] | None = None,
        gaps: bool | int = False,
        grid: GridName | None = None,
        wrap: bool | Iterable[int] = False,
    ) -> None:
        lattice = grid_named(usual_grid(pieces) if grid is None else grid)
        cells, marks = read_board(board, lattice)
        lattice = grid_named(lattice.name, len(cells[0]))
        shapes = read_pieces(pieces, lattice)
        bounds, self._flips = read_rules(list(shapes), copies, flips, lattice)
        needs = {name: len(shapes[name]) * low for name, (low, _) in bounds.items()}
        if not marks and len(cells) < sum(needs.values()):
            cells, marks = read_board(board, lattice, needs)
        self._board, self._drawn = Board(cells, lattice.name, wrap), board if marks else cells
        self.__attrs_init__(
            board=self._board.cells,
            pieces=MappingProxyType(shapes),
            copies=MappingProxyType(bounds),
            gaps=_read_gaps(gaps, len(cells)),
            grid=lattice.name,
            wrap=self._board.wrap,
        )
        self._placed = read_placed(marks, self._board, self._fitting, bounds) if marks else ()
        self._known_task: Task | None = None

    @property
    def orientations(self) -> Mapping[Any, tuple[Shape, ...]]:
        """The different ways in which each piece can lie."""
        return MappingProxyType({name: self._turned(name) for name in self.pieces})

    def problem(self) -> Problem[Placement]:
        """Return the exact-cover problem, with every symmetric solution in it.

        A label is a `Placement`. The items are the cells, which are secondary if gaps are allowed,
        and `("piece", name)`. With a number of gaps, the item "covered cells" adds up the sizes of
        the placements. Pieces that already lie on the board are given as included.
        """
        return self._problem

    def decode(self, solution: Iterable[Hashable]) -> Arrangement:
        """Return a solution of the problem as an Arrangement, ignoring labels of other kinds."""
        if solution is None:
            raise InputError("there is no solution to decode")
        placements = tuple(label for label in solution if isinstance(label, Placement))
        return Arrangement(self.board, placements, grid=self.grid, wrap=self.wrap)

    # Searches

    def first(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> Arrangement | None:
        """Return a tiling, or None if there is none. Another `seed` leads to another tiling."""
        job = Job(**on_one_thread(settings))
        task = self._task(job.deadline)
        job.matrix = task.matrix(job.deadline)
        found = first_solution(job, tuple(range(len(task.spots))), seed)
        return None if found is None else self._decoder(task)(found)

    def solutions(
        self, limit: int | None = None, *, up_to: UpTo | None = None, **settings: Unpack[Settings]
    ) -> Iterator[Arrangement]:
        """Yield the tilings, or the first `limit` of them.

        With `up_to`, yield one tiling of each class that `count` counts.
        """
        check_choice(up_to, "up_to", (None, *get_args(UpTo)))
        most = math.inf if limit is None else whole_number(limit, "limit")
        job = Job(**on_one_thread(settings))

        def classes(stage: Job) -> Iterator[Arrangement]:
            job.begin()
            for case in self._cases(self._task(job.deadline), up_to, job.deadline):
                found = burnside.sift(stage, case.on_options(job.deadline))
                yield from map(self._decoder(case.task), found)

        def tilings() -> Iterator[Arrangement]:
            job.begin()
            with partial_on_timeout(lambda listed: listed or 0):
                task = self._task(job.deadline)
                stage, decode = job.child(task.matrix(job.deadline), share=1), self._decoder(task)
                for batch in solution_batches(stage, tuple(range(len(task.spots))), most):
                    yield from map(decode, batch)

        if self._wrong_area:
            return tilings()
        _ = self._fitting  # A tiling that is too large is refused now, not at the first `next`.
        return burnside.reported(job, classes, most) if up_to else tilings()

    def count(
        self,
        limit: int | None = None,
        *,
        up_to: UpTo | None = None,
        memo: bool = True,
        memo_bytes: int = MEMO_BYTES,
        checkpoint: Path | None = None,
        executor: Any = None,
        **settings: Unpack[Settings],
    ) -> int:
        """Return the number of tilings, or `limit` if there are more.

        With `up_to="rotation"`, tilings that differ by a rotation of the board count as one. With
        `up_to="reflection"`, so do those that differ by a reflection. In 2-D, turning the board
        over is a reflection. Where the board wraps, tilings that differ by a shift count as one
        too. "symmetry" stands for all of these, so it is the same as "reflection". The other
        arguments are those of `Problem.count`, but on a timeout with `up_to`, `partial` is None.
        """
        check_choice(up_to, "up_to", (None, *get_args(UpTo)))
        most = math.inf if limit is None else whole_number(limit, "limit")
        job = Job(**settings)
        counting: dict[str, Any] = {"memo": memo, "memo_bytes": memo_bytes, "executor": executor}
        with partial_on_timeout(lambda so_far: None if up_to else so_far or 0):
            # A stored checkpoint is tied to its matrix, which is always the one with gaps filled.
            task = self._task(job.deadline, for_count=not checkpoint)
            if up_to is None or self._wrong_area:
                job.matrix = task.matrix(job.deadline)
                return count_solutions(job, limit, checkpoint=checkpoint, **counting)
            found = self._cases(task, up_to, job.deadline)
            terms = burnside.Terms(job, checkpoint, checkpoint and [c.stated() for c in found])
            parts = (case.on_options(job.deadline) for case in found)
            return burnside.count_by_burnside(job, parts, most, terms, counting)

    def explain(self, **settings: Unpack[Settings]) -> str | None:
        """Return None if there is a tiling, and otherwise a sentence that says why not."""
        reason, _ = why_not(self, Job(**settings))
        return None if reason is None else str(reason)

    def __repr__(self) -> str:
        return f"<Tiling: {counted(len(self.board), 'cell')}, {counted(len(self.pieces), 'piece')}>"

    def __getstate__(self) -> dict[str, Any]:
        """Return the arguments that make an equal tiling."""
        state = attrs.asdict(self, recurse=False) | {"board": self._drawn, "flips": self._flips}
        return state | {"pieces": dict(self.pieces), "copies": dict(self.copies)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_board" in state:  # Release 0.1 pickled attributes, and orientations but not `flips`.
            old, grid = state, grid_named("square", len(state["_board"][0]))
            state = {name: old[f"_{name}"] for name in ("board", "pieces", "copies", "gaps")}
            flipped = {n: grid.orientations(s, flips=True) for n, s in state["pieces"].items()}
            state["flips"] = flipped == old["_shapes"]
        # In a list, cells whose coordinates are all 0 or 1 cannot be taken for a mask.
        if not isinstance(state["board"], str):
            state["board"] = list(state["board"])
        state["pieces"] = {name: list(cells) for name, cells in state["pieces"].items()}
        Tiling.__init__(self, **state)

    # What searches need is derived when one first asks for it.

    def _turned(self, name: Hashable) -> tuple[Shape, ...]:
        return self._board.grid.orientations(self.pieces[name], flips=self._flips[name])

    @cached_property
    def _fitting(self) -> dict[Hashable, tuple[Shape, ...]]:
        """The orientations of each piece, but none for a piece that is larger than the board."""
        area = len(self.board)
        sizes = {name: len(shape) for name, shape in self.pieces.items() if len(shape) <= area}
        if sum(sizes.values()) * area <= MAX_ENTRIES:  # Turning a huge piece would be slow.
            turned = {name: self._turned(name) if name in sizes else () for name in self.pieces}
            if sum(size * len(turned[name]) for name, size in sizes.items()) * area <= MAX_ENTRIES:
                return turned
        raise InputError(f"the placements could have more than {MAX_ENTRIES:,} cells in all")

    @cached_property
    def _wrong_area(self) -> str | None:
        """The reason why the pieces cannot have the right area for the board, if there is one."""
        area = len(self.board) - sum(len(cells) for _, cells in self._placed)
        pieces, prefix = self._left_over(self._placed), ""
        if self.gaps and self.gaps is not True:
            pieces.append(Piece(1, self.gaps, self.gaps))
            prefix = f"with {counted(self.gaps, 'gap')}, "
        prefix += "apart from those that are placed, " * bool(self._placed)
        reason = wrong_area(area, pieces, gaps=self.gaps is True)
        return reason and prefix + reason

    @cached_property
    def _problem(self) -> Problem[Placement]:
        task = self._numbered((), Deadline(None))
        problem = task.named_problem(map(task.placement, task.spots), Deadline(None))
        return problem.given(include=self._placed) if self._placed else problem

    def _task(self, deadline: Deadline, *, for_count: bool = False) -> Task:
        """Return the task to search, in which gaps are pieces where that helps."""
        if self._wrong_area:
            return NO_TILING
        self._known_task = self._known_task or self._numbered(self._placed, deadline)
        return self._known_task.filled(for_count=for_count)

    def _numbered(self, placed: Sequence[Placement], deadline: Deadline) -> Task:
        """Return the task of covering the cells that these placements leave free."""
        shapes, covered = list(self._fitting.values()), {c for _, cells in placed for c in cells}
        free = (cell for cell in in_time(self.board, deadline) if cell not in covered)
        cells = self._board.in_search_order(free)
        spots = self._board.spots(cells, shapes, deadline)
        return Task(cells, spots, self._left_over(placed), self.gaps)

    def _left_over(self, placed: Sequence[Placement]) -> list[Piece]:
        """Return the pieces, less the copies that are placed."""
        used = Counter(name for name, _ in placed)
        return [
            Piece(len(self.pieces[name]), max(low - used[name], 0), most - used[name], name)
            for name, (low, high) in self.copies.items()
            for most in [math.inf if high is None else high]
        ]

    def _cases(self, task: Task, up_to: str | None, deadline: Deadline) -> list[Case]:
        """Return the cases of a task that together hold each class of its tilings once."""
        twins = mirror_twins(self._board.grid, list(self._fitting.values()), task.pieces)
        placed = {(list(self.pieces).index(name), cells) for name, cells in self._placed}
        return cases(self._board, task, placed, None if up_to == "rotation" else twins, deadline)

    def _decoder(self, task: Task) -> Callable[[Iterable[int]], Arrangement]:
        """Return a function that turns a solution of the task's matrix into an Arrangement."""

        @cache
        def placement(option: int) -> Placement | None:
            is_gap = task.spots[option][0] == len(self.pieces)
            return None if is_gap else task.placement(task.spots[option])

        def decode(options: Iterable[int]) -> Arrangement:
            chosen = filter(None, map(placement, options))
            return Arrangement(self.board, (*self._placed, *chosen), grid=self.grid, wrap=self.wrap)

        return decode


def wrong_area_of(tiling: Tiling) -> str | None:
    """Return the reason why there is no tiling, if the areas alone give one."""
    return tiling._wrong_area


def why_not(tiling: Tiling, job: Job) -> tuple[str | Conflict | None, Picture | None]:
    """Return the reason why there is no tiling, and its picture if it is a proof by counting."""
    if tiling._wrong_area:
        return tiling._wrong_area, None
    task = tiling._task(job.deadline)
    naming = task.named_problem(range(len(task.spots)), job.deadline)._naming
    conflict = find_conflict(job.child(naming.matrix, share=1), naming, lambda: naming)
    if conflict and conflict.values:
        return conflict, coloring(tiling._board, task, conflict.values, conflict.modulus)
    return conflict, None


def _read_gaps(gaps: Any, area: int) -> bool | int:
    gaps = gaps.tolist() if hasattr(gaps, "tolist") else gaps  # NumPy has its own True and False.
    if not isinstance(gaps, int | None) or not 0 <= (gaps or 0) <= area:
        raise InputError(f"gaps must be True or False, or from 0 to {area:,} cells, not {gaps!r}")
    return gaps or False
