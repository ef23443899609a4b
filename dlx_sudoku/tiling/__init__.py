"""Boards and pieces as an exact-cover problem, with an option for each way to place each piece.

`grids.py` has the geometry. `statement.py` checks what the user gives, with the readers in
`shapes.py`, `sets.py` and `placed.py`. `boards.py` finds where pieces fit, and `tasks.py` makes the
problems. `symmetry.py` supplies the groups for `up_to`.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, Literal, Unpack, get_args

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, check_choice, counted, partial_on_timeout, whole_number
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import MEMO_BYTES, Job, Settings, on_one_thread
from dlx_sudoku.search.arguments import Bounds
from dlx_sudoku.search.questions import burnside
from dlx_sudoku.search.questions.counting import count_solutions
from dlx_sudoku.search.questions.listing import first_solution, solution_batches
from dlx_sudoku.tiling.arrangements import Arrangement, Placement
from dlx_sudoku.tiling.grids import GridName, Shape, grid_named
from dlx_sudoku.tiling.statement import Statement
from dlx_sudoku.tiling.symmetry import on_options

Drawing = str | Iterable[Iterable[Any]]
UpTo = Literal["rotation", "reflection", "symmetry"]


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
        self._statement = Statement(board, pieces, copies, flips, gaps, grid, wrap)

    # What the tiling is

    @property
    def board(self) -> Shape:
        """The cells of the board, with those on which pieces already lie."""
        return self._statement.board.cells

    @property
    def pieces(self) -> Mapping[Any, Shape]:
        """The cells of each piece."""
        return MappingProxyType(self._statement.pieces)

    @property
    def copies(self) -> Mapping[Any, Bounds]:
        """How often each piece is used, as `(low, high)`."""
        return MappingProxyType(self._statement.copies)

    @property
    def gaps(self) -> bool | int:
        """The number of cells that stay empty; or True for any number, and False for none."""
        return self._statement.gap_count or self._statement.gaps

    @property
    def grid(self) -> GridName:
        """The name of the grid."""
        return self._statement.board.grid.name

    @property
    def wrap(self) -> tuple[int, ...]:
        """The axes along which the board wraps."""
        return self._statement.board.wrap

    @property
    def orientations(self) -> Mapping[Any, tuple[Shape, ...]]:
        """The different ways in which each piece can lie."""
        turned, flips = self._statement.board.grid.orientations, self._statement.flips
        return MappingProxyType({n: turned(s, flips=flips[n]) for n, s in self.pieces.items()})

    def problem(self) -> Problem[Placement]:
        """Return the exact-cover problem, with every symmetric solution in it.

        A label is a `Placement`. The items are the cells, which are secondary if gaps are allowed,
        and `("piece", name)`. With a number of gaps, the item "covered cells" adds up the sizes of
        the placements. Pieces that already lie on the board are given as included.
        """
        return self._statement.problem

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
        task = self._statement.task(job.deadline)
        job.matrix = task.matrix(job.deadline)
        found = first_solution(job, tuple(range(len(task.spots))), seed)
        return None if found is None else self._statement.decoder(task)(found)

    def solutions(
        self, limit: int | None = None, *, up_to: UpTo | None = None, **settings: Unpack[Settings]
    ) -> Iterator[Arrangement]:
        """Yield the tilings, or the first `limit` of them.

        With `up_to`, yield one tiling of each class that `count` counts.
        """
        check_choice(up_to, "up_to", (None, *get_args(UpTo)))
        most = math.inf if limit is None else whole_number(limit, "limit")
        statement = self._statement
        job = Job(**on_one_thread(settings))

        def classes(stage: Job) -> Iterator[Arrangement]:
            job.begin()
            cases = statement.cases(statement.task(job.deadline), up_to, job.deadline)
            for case, part in zip(cases, on_options(cases, job.deadline), strict=True):
                yield from map(statement.decoder(case.task), burnside.sift(stage, part))

        def tilings() -> Iterator[Arrangement]:
            job.begin()
            with partial_on_timeout(lambda listed: listed or 0):
                task = statement.task(job.deadline)
                stage = job.child(task.matrix(job.deadline), share=1)
                decode = statement.decoder(task)
                for batch in solution_batches(stage, tuple(range(len(task.spots))), most):
                    yield from map(decode, batch)

        if statement.wrong_area:
            return tilings()
        statement.check_size()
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
        statement, job = self._statement, Job(**settings)
        counting: dict[str, Any] = {"memo": memo, "memo_bytes": memo_bytes, "executor": executor}
        with partial_on_timeout(lambda so_far: None if up_to else so_far or 0):
            # A stored checkpoint is tied to its matrix, which is always the one with gaps filled.
            task = statement.task(job.deadline, fill=bool(checkpoint) or not statement.is_loose)
            if up_to is None or statement.wrong_area:
                job.matrix = task.matrix(job.deadline)
                return count_solutions(job, limit, checkpoint=checkpoint, **counting)
            cases = statement.cases(task, up_to, job.deadline)
            terms = burnside.Terms(job, checkpoint, checkpoint and [c.stated() for c in cases])
            parts = on_options(cases, job.deadline)
            return burnside.count_by_burnside(job, parts, most, terms, counting)

    def explain(self, **settings: Unpack[Settings]) -> str | None:
        """Return None if there is a tiling, and otherwise a sentence that says why not."""
        reason = self._statement.why_not(Job(**settings))
        return None if reason is None else str(reason)

    def __repr__(self) -> str:
        return f"<Tiling: {counted(len(self.board), 'cell')}, {counted(len(self.pieces), 'piece')}>"

    def __getstate__(self) -> dict[str, Any]:
        """Return the arguments that make an equal tiling."""
        own = self._statement
        state = {"board": own.drawn, "pieces": own.pieces, "copies": own.copies, "flips": own.flips}
        return state | {"gaps": self.gaps, "grid": self.grid, "wrap": self.wrap}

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


def statement_of(tiling: Tiling) -> Statement:
    """Return the tiling's inner form, for the command line."""
    return tiling._statement
