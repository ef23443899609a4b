"""One run of the puzzle generator: grids go in, are dug on all threads, and come out in order."""

import random
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, cycle, islice

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.pipeline import in_order
from dlx_sudoku.runtime.seeds import seeded
from dlx_sudoku.sudoku import matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, is_classic, split_cells
from dlx_sudoku.sudoku_model.solvers.digging import dig_puzzles
from dlx_sudoku.sudoku_model.transforms.symmetries import shuffle
from dlx_sudoku.sudoku_tools.generating.grids import MAX_GRIDS, GridMaker
from dlx_sudoku.sudoku_tools.generating.grids.filling import classic_grids
from dlx_sudoku.sudoku_tools.generating.grids.uniform import uniform_grids
from dlx_sudoku.sudoku_tools.generating.puzzles.easing import eased
from dlx_sudoku.sudoku_tools.generating.puzzles.jigsaws import add_regions
from dlx_sudoku.sudoku_tools.generating.puzzles.killers import add_cages
from dlx_sudoku.sudoku_tools.generating.puzzles.request import Miss, Puzzle, Request

Task = tuple[Iterable[bytes], random.Random]  # Some grids, and the generator that digs them.


class PuzzleMaker:
    """Makes puzzles that fit a request.

    Attributes:
        tries: How many puzzles have been dug and checked against the request.
    """

    def __init__(self, request: Request, job: Job) -> None:
        self._request, self._layout, self._job = request, request.layout, job
        self._in_lanes = is_classic(self._layout) and not request.own_layouts
        self.tries = 0

    def make(self, n: int, seed: int | None) -> Iterator[list[Puzzle]]:
        """Check at once that there are n grids, and return the puzzles, a few at a time."""
        # With the request mixed in, one seed gives unrelated puzzles under different settings.
        n, rng = whole_number(n, "the number of puzzles"), seeded(seed, repr(vars(self._request)))
        if n > MAX_GRIDS:
            raise InputError(f"at most {MAX_GRIDS:,} puzzles can be asked for")
        grids = None
        if not is_classic(self._layout):
            maker = GridMaker(self._layout, rng.getrandbits(128), None, self._job)
            maker.require_capacity(min(n, 1) if self._request.jigsaw else n)
            grids = self._grids(maker, rng)
        return self._accepted(n, self._tasks(grids, rng))

    def _grids(self, maker: GridMaker, rng: random.Random) -> Iterator[bytes]:
        """Each grid of the layout under a random transform, and then each as it is, repeatedly.

        Only a small layout gets past the first pass. The transforms of that pass may miss some
        grids, which the later passes reach.
        """

        def one_pass() -> Iterator[bytes]:
            stream = maker.stream(1, 1, MAX_GRIDS, maker.transforms.count)
            return chain.from_iterable(split_cells(cells, self._layout) for cells in stream)

        yield from (shuffle(self._layout, grid, b"", rng)[0] for grid in one_pass())
        yield from cycle(one_pass())

    def _tasks(self, grids: Iterator[bytes] | None, rng: random.Random) -> Iterator[Task]:
        """Tasks for the threads. The first are small, since few puzzles may be wanted."""
        size, largest = 1, 256 if self._in_lanes else max(1, 1000 // self._layout.size**3)
        while True:
            own = random.Random(rng.getrandbits(128))
            if grids:
                yield list(islice(grids, size)), own
            elif self._request.uniform:  # Classic grids come lazily, on the task's thread.
                yield islice(uniform_grids(own), size), own
            else:
                yield classic_grids(own, size, self._job), own
            size = min(2 * size, largest)

    def _accepted(self, n: int, tasks: Iterator[Task]) -> Iterator[list[Puzzle]]:
        # The classic layout has far too many grids to repeat one, so its runs take constant memory.
        used: set[bytes] = set()
        misses: list[Miss] = []
        tried = in_order(self._try_all, tasks, self._job.workers, self._job.deadline)
        with closing(tried):
            while n:
                if len(misses) >= self._most_misses():
                    raise self._request.failure(misses)
                accepted: list[Puzzle] = []
                for result in next(tried):
                    self.tries += n > 0
                    if isinstance(result, Miss) or result.solution in used:
                        misses.append(result if isinstance(result, Miss) else Miss.NO_NEW_GRID)
                    elif n:
                        accepted.append(result)
                        n, misses = n - 1, []
                        if not self._in_lanes:
                            used.add(result.solution)
                yield accepted

    def _most_misses(self) -> int:
        """How many misses in a row end the run. They take some seconds, but no clock decides."""
        request = self._request
        if self._in_lanes and self._job.target:
            # It takes ten times as long to rate a puzzle with chains.
            return 20_000 if request.allows_chains else 100_000 if request.is_graded else 250_000
        size = self._layout.size
        most = min(40_000 if size >= 6 else 10_000, 2 * 10**9 // size**6)
        is_slow = request.own_layouts or (request.is_graded and not request.stays_minimal)
        return max(6, most // 20 if is_slow else most)

    # The methods below run on the threads.

    def _try_all(self, task: Task) -> list[Puzzle | Miss]:
        """For each grid, a puzzle that fits the request, or why it gave none."""
        self._job.deadline.check()
        grids, rng = list(task[0]), task[1]
        if self._request.own_layouts:
            puzzles = [self._with_own_layout(grid, rng) for grid in grids]
        else:
            puzzles = self._dug(self._layout, grids, rng)
        return [eased(puzzle, self._request, rng, self._job) for puzzle in puzzles]

    def _dug(self, layout: Layout, grids: list[bytes], rng: random.Random) -> list[Puzzle]:
        request, cells = self._request, b"".join(grids)
        draws, floors = rng.randbytes(2 * len(cells)), [request.floor(rng) for _ in grids]
        dug = dig_puzzles(
            matrix_of(layout), cells, draws, floors, self._job, request.partners, request.patience
        )
        return [Puzzle(layout, rest, grid) for rest, grid in zip(dug, grids, strict=True)]

    def _with_own_layout(self, grid: bytes, rng: random.Random) -> Puzzle:
        """Give one grid regions or cages of its own, and dig it."""
        layout, request, needs_no_clue = self._layout, self._request, False
        if request.jigsaw:
            layout, grid = add_regions(layout, grid, rng, self._job)
        if request.killer:
            layout, needs_no_clue = add_cages(layout, grid, request, rng, self._job)
        if not needs_no_clue:
            return self._dug(layout, [grid], rng)[0]
        puzzle, floor = Puzzle(layout, bytes(layout.area), grid), request.floor(rng)
        while puzzle.clues < floor:
            puzzle = puzzle.with_clues([rng.randrange(layout.area)], request.partners)
        return puzzle
