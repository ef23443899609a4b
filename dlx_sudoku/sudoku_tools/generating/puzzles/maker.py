"""One run of the puzzle generator: grids go in, are dug on all threads, and come out in order."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, cycle, islice
from typing import NamedTuple

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.pipeline import in_order
from dlx_sudoku.runtime.seeds import seeded
from dlx_sudoku.sudoku import matrix_of
from dlx_sudoku.sudoku_model.layout import is_classic, split_cells
from dlx_sudoku.sudoku_model.solvers.digging import Dig, dig_puzzles
from dlx_sudoku.sudoku_model.transforms.symmetries import shuffle
from dlx_sudoku.sudoku_tools.generating.grids import MAX_GRIDS, GridMaker
from dlx_sudoku.sudoku_tools.generating.grids.filling import classic_grids
from dlx_sudoku.sudoku_tools.generating.grids.uniform import uniform_grids
from dlx_sudoku.sudoku_tools.generating.puzzles.easing import eased, with_clues
from dlx_sudoku.sudoku_tools.generating.puzzles.jigsaws import add_regions
from dlx_sudoku.sudoku_tools.generating.puzzles.killers import add_cages
from dlx_sudoku.sudoku_tools.generating.puzzles.request import (
    FIRST_CHAIN_RATING,
    LARGEST_MINIMAL,
    Miss,
    Puzzle,
    Request,
)

# On a large grid, proving a clue needless may take this many branches, over the cube of the size.
WORK_BUDGET = 2_000_000
EASY_PATIENCE = 500  # If a proof takes more branches, an easy puzzle would need the clue back.


class _Task(NamedTuple):
    """Some grids to dig. For the classic layout the thread makes them itself, from the seed."""

    seed: int
    size: int
    grids: list[bytes] | None


class PuzzleMaker:
    """Makes puzzles that fit a request.

    Attributes:
        tries: How many puzzles have been dug and checked against the request.
    """

    def __init__(self, request: Request, job: Job) -> None:
        self._request, self._layout, self._job = request, request.layout, job
        self._own_layouts = request.killer or request.jigsaw
        self._in_lanes = is_classic(self._layout) and not self._own_layouts
        self.tries = 0

    def make(self, n: int, seed: int | None) -> Iterator[list[Puzzle]]:
        """Check at once that there are n grids, and return the puzzles, a few at a time."""
        # With the request mixed in, one seed gives unrelated puzzles under different settings.
        n, rng = whole_number(n, "the number of puzzles"), seeded(seed, self._request.key)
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

    def _tasks(self, grids: Iterator[bytes] | None, rng: random.Random) -> Iterator[_Task]:
        """Tasks for the threads. The first are small, since few puzzles may be wanted."""
        size, largest = 1, 256 if self._in_lanes else max(1, 1000 // self._layout.size**3)
        while (batch := None if grids is None else list(islice(grids, size))) != []:
            yield _Task(rng.getrandbits(128), size, batch)
            size = min(2 * size, largest)

    def _accepted(self, n: int, tasks: Iterator[_Task]) -> Iterator[list[Puzzle]]:
        # The classic layout has far too many grids to repeat one, so its runs take constant memory.
        used: set[bytes] = set()
        misses: list[Miss] = []
        results = in_order(self._try_all, tasks, self._job.workers, self._job.deadline)
        with closing(results):
            while n and len(misses) < self._most_misses():
                if (tried := next(results, None)) is None:
                    break
                accepted = []
                for result in tried:
                    self.tries += 1
                    if isinstance(result, Miss) or result.solution in used:
                        misses.append(result if isinstance(result, Miss) else Miss.NO_NEW_GRID)
                        continue
                    accepted.append(result)
                    if not self._in_lanes:
                        used.add(result.solution)
                    n, misses = n - 1, []
                    if not n:
                        break
                yield accepted
        if n:
            [(usual, _)] = Counter(misses or [Miss.NO_NEW_GRID]).most_common(1)
            request, advice = self._request, usual.value
            if usual in (Miss.TOO_EASY, Miss.TOO_HARD):
                if request.level and (request.rating or request.technique):
                    advice = "the two may not go together, so leave out the level"
                elif request.technique:
                    advice = "this layout seldom or never needs it, so try another one"
            raise InputError(
                f"none of the last {len(misses):,} tries gave another {request}; {advice}"
            )

    def _most_misses(self) -> int:
        """How many misses in a row end the run. They take some seconds, but no clock decides."""
        request = self._request
        if self._in_lanes and self._job.target:
            if request.rating and request.rating[1] >= FIRST_CHAIN_RATING:
                return 20_000  # It takes ten times as long to rate a puzzle with chains.
            return 100_000 if request.is_graded else 250_000
        size = self._layout.size
        most = min(40_000 if size >= 6 else 10_000, 2 * 10**9 // size**6)
        is_slow = self._own_layouts or (request.is_graded and not request.stays_minimal)
        return max(6, most // 20 if is_slow else most)

    # The methods below run on the threads.

    def _dig_for(self, task: _Task) -> Dig:
        n, request, target = self._layout.size, self._request, self._job.target
        rng, grids = random.Random(task.seed), task.grids
        if grids is None and request.uniform:
            grids = list(islice(uniform_grids(rng, target), task.size))
        elif grids is None:
            grids = list(classic_grids(rng, task.size, target))
        patience = 0 if n <= LARGEST_MINIMAL else WORK_BUDGET // n**3
        if request.is_capped and not request.stays_minimal:
            patience = min(patience or EASY_PATIENCE, EASY_PATIENCE)
        floors = [rng.randint(*request.clues) if request.clues else 0 for _ in grids]
        draws = rng.randbytes(2 * n * n * len(grids))
        return Dig(b"".join(grids), draws, floors, request.partners, patience)

    def _try_all(self, task: _Task) -> list[Puzzle | Miss]:
        """For each grid, a puzzle that fits the request, or why it gave none."""
        self._job.deadline.check()
        dig = self._dig_for(task)
        layout, request, parts = self._layout, self._request, range(len(dig.floors))
        if self._own_layouts:
            puzzles = [self._dig_own_layout(dig.part(k)) for k in parts]
        else:
            dug = dig_puzzles(matrix_of(layout), dig, self._job)
            pairs = zip(dug, split_cells(dig.cells, layout), strict=True)
            puzzles = [Puzzle(layout, cells, grid) for cells, grid in pairs]
        if request.stays_minimal:
            return [request.miss(puzzle, self._job) or puzzle for puzzle in puzzles]
        return [
            eased(puzzle, request, random.Random(dig.part(k).draws), self._job)
            for k, puzzle in enumerate(puzzles)
        ]

    def _dig_own_layout(self, dig: Dig) -> Puzzle:
        """Give one grid regions or cages of its own, and dig it."""
        layout, grid, job, needs_no_clue = self._layout, dig.cells, self._job, False
        rng = random.Random(dig.draws)

        if self._request.jigsaw:
            layout, grid = add_regions(layout, grid, rng, job)
        if self._request.killer:
            is_hard = self._request.is_above_hard
            layout, needs_no_clue = add_cages(layout, grid, dig.partners, is_hard, rng, job)
        if needs_no_clue:
            puzzle = Puzzle(layout, bytes(layout.area), grid)
            for cell in rng.sample(range(layout.area), layout.area):
                if puzzle.clues < dig.floors[0]:
                    puzzle = with_clues(puzzle, [cell], dig.partners)
            return puzzle
        [cells] = dig_puzzles(matrix_of(layout), dig._replace(cells=grid), job)
        return Puzzle(layout, cells, grid)
