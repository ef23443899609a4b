"""A tiling as the user states it: checked, and translated into numbers and back."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, counted, flag, in_words
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.search.arguments import read_bounds
from dlx_sudoku.search.questions.conflicts import Conflict, find_conflict
from dlx_sudoku.tiling.arrangements import Arrangement, Placement
from dlx_sudoku.tiling.boards import Board, Spot, in_time
from dlx_sudoku.tiling.grids import Shape, grid_named
from dlx_sudoku.tiling.placed import booklet_marks, names_a_piece, read_placed, shows_pieces
from dlx_sudoku.tiling.sets import read_pieces, usual_grid
from dlx_sudoku.tiling.shapes import is_picture, read_marks, read_shape
from dlx_sudoku.tiling.symmetry import Case, cases, mirror_twins
from dlx_sudoku.tiling.tasks import NO_TILING, Piece, Task, wrong_area

MAX_ENTRIES = 30_000_000  # The limit on the board's cells times the cells of all orientations.


class Statement:
    """The arguments of `Tiling`, and all that is derived from them when a search first needs it.

    Attributes:
        board: The board, with the cells on which pieces already lie.
        drawn: The board's picture if pieces already lie on it, and otherwise its cells.
        placed: The pieces that already lie on the board.
        gaps: Whether cells may stay empty.
        gap_count: How many cells must stay empty, if the user gave a number.
    """

    def __init__(
        self, board: Any, pieces: Any, copies: Any, flips: Any, gaps: Any, grid: Any, wrap: Any
    ) -> None:
        grid = grid_named(usual_grid(pieces) if grid is None else grid)
        marks = read_marks(board, "the board", grid) if is_picture(board) else {}
        booklet = booklet_marks(board, grid) if marks and shows_pieces(board, marks) else {}
        cells = tuple(sorted(booklet)) or read_shape(board, "the board", grid)
        grid = grid_named(grid.name, len(cells[0]))
        self.pieces = read_pieces(pieces, grid)
        self.names = list(self.pieces)
        given = self._by_piece(copies, 1, "there are copies of")
        self.copies = {name: read_bounds(given[name], f"piece {name!r}") for name in self.names}
        given = self._by_piece(flips, None, "flips are set for")
        self.flips = {
            name: grid.dimensions == 2 if value is None else flag(value, "flips")
            for name, value in given.items()
        }

        # In a picture of dots and one piece's letter, the letters are the board's cells. But if
        # those are too few for the pieces, the letters are a placed piece and the dots are free.
        least = sum(piece.size * piece.low for piece in self._left_over(()))
        if not booklet and names_a_piece(marks, self.pieces) and len(cells) < least:
            with_dots = booklet_marks(board, grid)
            if least <= len(with_dots):
                booklet, cells = with_dots, tuple(sorted(with_dots))

        self.board = Board(grid.padded(cells), grid, wrap)
        self.drawn = board if booklet else cells
        self.gaps, self.gap_count = _read_gaps(gaps, len(cells))
        most = {name: high for name, (_, high) in self.copies.items()}
        self.placed = read_placed(booklet, self.board, self._fitting, most) if booklet else ()
        self._task: Task | None = None

    @cached_property
    def wrong_area(self) -> str | None:
        """The reason why the pieces cannot have the right area for the board, if there is one."""
        area = len(self.board.cells) - sum(len(cells) for _, cells in self.placed)
        pieces, prefix = self._left_over(self.placed), ""
        if self.gap_count:
            pieces.append(Piece(1, self.gap_count, self.gap_count))
            prefix = f"with {counted(self.gap_count, 'gap')}, "
        reason = wrong_area(area, pieces, gaps=self.gaps and not self.gap_count)
        prefix += "apart from those that are placed, " * bool(self.placed)
        return reason and prefix + reason

    def check_size(self) -> None:
        """Refuse a tiling that has too many placements to search."""
        self._check_entries(shape for shapes in self._fitting.values() for shape in shapes)

    def task(self, deadline: Deadline, *, fill: bool = True) -> Task:
        """Return the task to search. With `fill`, gaps become pieces where that helps."""
        if self._task is None:
            self._task = NO_TILING if self.wrong_area else self._numbered(self.placed, deadline)
        return self._task.filled(self.gap_count) if fill else self._task

    @property
    def is_loose(self) -> bool:
        """Whether any number of cells may stay empty, and there can be as many gaps as pieces.

        Then it is quicker to count the ways to place the pieces than the ways to cover the cells.
        """
        area, pieces = len(self.board.cells), self._left_over(())
        spare = area - sum(piece.size * piece.low for piece in pieces)
        return self.gaps and not self.gap_count and spare >= sum(p.most(area) for p in pieces)

    @cached_property
    def problem(self) -> Problem[Placement]:
        """The problem that `Tiling.problem` describes."""
        task = self._numbered((), Deadline(None))
        labels = (self._placement(spot, task) for spot in task.spots)
        problem = task.named_problem(labels, self.piece_items(task), Deadline(None), self.gap_count)
        return problem.given(include=self.placed) if self.placed else problem

    def piece_items(self, task: Task) -> Sequence[Hashable]:
        """Return the item that counts each of the task's pieces, as people see it named."""
        return [*(("piece", name) for name in self.names), "gaps"][: len(task.pieces)]

    def cases(self, task: Task, up_to: str | None, deadline: Deadline) -> list[Case]:
        """Return the cases of a task that together hold each class of its tilings once."""
        twins = mirror_twins(self.board.grid, list(self._fitting.values()), task.pieces)
        placed = [(self.names.index(name), cells) for name, cells in self.placed]
        return cases(self.board, task, placed, None if up_to == "rotation" else twins, deadline)

    def why_not(self, job: Job) -> str | Conflict | None:
        """Return None if there is a tiling, and otherwise what is wrong with the area or items."""
        if self.wrong_area:
            return self.wrong_area
        task = self.task(job.deadline)
        problem = task.named_problem(range(len(task.spots)), self.piece_items(task), job.deadline)
        naming = problem._naming
        return find_conflict(job.child(naming.matrix, share=1), naming, lambda: naming)

    def decoder(self, task: Task) -> Callable[[Iterable[int]], Arrangement]:
        """Return a function that turns a solution of the task's matrix into an Arrangement."""
        cells, grid, wrap = self.board.cells, self.board.grid.name, self.board.wrap

        @cache
        def placement(option: int) -> Placement | None:
            is_gap = task.spots[option][0] == len(self.names)
            return None if is_gap else self._placement(task.spots[option], task)

        def decode(options: Iterable[int]) -> Arrangement:
            chosen = filter(None, map(placement, options))
            return Arrangement(cells, (*self.placed, *chosen), grid=grid, wrap=wrap)

        return decode

    def _by_piece(self, given: Any, default: Any, phrase: str) -> dict[Hashable, Any]:
        """Return an argument's value for each piece. It is one value, or a mapping by name."""
        if not isinstance(given, Mapping):
            return dict.fromkeys(self.names, given)
        if unknown := [name for name in given if name not in self.pieces]:
            names = in_words(map(repr, self.names), 20)
            raise InputError(f"{phrase} {unknown[0]!r}, which is no piece; the pieces are {names}")
        return {name: given.get(name, default) for name in self.names}

    def _placement(self, spot: Spot, task: Task) -> Placement:
        return Placement(self.names[spot[0]], [task.cells[cell] for cell in spot[1]])

    @cached_property
    def _fitting(self) -> dict[Hashable, tuple[Shape, ...]]:
        """The orientations of each piece, but none for a piece that is larger than the board."""
        small = {
            n: shape for n, shape in self.pieces.items() if len(shape) <= len(self.board.cells)
        }
        self._check_entries(small.values())  # This comes first, since turning a huge piece is slow.
        turned = self.board.grid.orientations
        return {n: turned(small[n], flips=self.flips[n]) if n in small else () for n in self.names}

    def _check_entries(self, shapes: Iterable[Shape]) -> None:
        if sum(map(len, shapes)) * len(self.board.cells) > MAX_ENTRIES:
            raise InputError(f"the placements could have more than {MAX_ENTRIES:,} cells in all")

    def _left_over(self, placed: Sequence[Placement]) -> list[Piece]:
        """Return the pieces, less the copies that are placed."""
        used = Counter(name for name, _ in placed)
        return [
            Piece(len(self.pieces[name]), max(low - used[name], 0), high and high - used[name])
            for name, (low, high) in self.copies.items()
        ]

    def _numbered(self, placed: Sequence[Placement], deadline: Deadline) -> Task:
        """Return the task of covering the cells that these placements leave free."""
        self.check_size()
        covered = {cell for _, cells in placed for cell in cells}
        cells = self.board.in_search_order(
            c for c in in_time(self.board.cells, deadline) if c not in covered
        )
        spots = self.board.spots(cells, list(self._fitting.values()), deadline)
        return Task(cells, spots, self._left_over(placed), self.gaps)


def _read_gaps(gaps: Any, area: int) -> tuple[bool, int | None]:
    """Return whether cells may stay empty, and how many must if `gaps` is a number."""
    gaps = gaps.tolist() if hasattr(gaps, "tolist") else gaps  # NumPy has its own True and False.
    if gaps is None or isinstance(gaps, bool):
        return bool(gaps), None
    if not isinstance(gaps, int) or not 0 <= gaps <= area:
        raise InputError(f"gaps must be True or False, or from 0 to {area:,} cells, not {gaps!r}")
    return gaps > 0, gaps or None
