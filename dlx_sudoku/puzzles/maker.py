"""One run of the puzzle generator: grids go in, are dug on all threads, and come out in order."""

import bisect
import random
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, cycle, islice

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.grids import MAX_GRIDS, UNRELATED, GridMaker
from dlx_sudoku.grids.filling import classic_grids
from dlx_sudoku.layout import Layout, is_classic, split_cells
from dlx_sudoku.puzzles.jigsaws import add_regions
from dlx_sudoku.puzzles.killers import add_cages
from dlx_sudoku.puzzles.request import Puzzle, Request
from dlx_sudoku.search.engine import target_for
from dlx_sudoku.search.running.job import Deadline, thread_count
from dlx_sudoku.search.running.pipeline import in_order
from dlx_sudoku.search.seeds import seeded
from dlx_sudoku.solving.cover_solver import CoverSolver
from dlx_sudoku.solving.digging import Dig, cell_order, dig_puzzles
from dlx_sudoku.sudoku import matrix_of

LARGEST_LISTED = 5  # Layouts up to this size have so few grids that each may need several tries.
LARGEST_MINIMAL = 10  # Past this size, a clue also stays if it takes too long to prove it needless.
WORK_BUDGET = 2_000_000  # Divided by the cube of the size, it is the patience for one such clue.
FIRST_CHAIN_RATING = 6.5  # From here up, it takes ten times as long to rate a puzzle.


class PuzzleMaker:
    """Makes puzzles that fit a request.

    Attributes:
        tries: How many puzzles have been dug and looked at.
    """

    def __init__(self, request: Request, deadline: Deadline) -> None:
        self._request, self._layout, self._deadline = request, request.layout, deadline
        self._target = target_for()
        self._own_layouts = request.killer or request.jigsaw
        self._in_lanes = is_classic(self._layout) and not self._own_layouts
        self.tries = 0

    def make(self, n: int, seed: int | None, workers: int | None) -> Iterator[list[Puzzle]]:
        """Check at once that there are n grids, and return the puzzles, a few at a time."""
        grids = self._grids(whole_number(n, "the number of puzzles"), seed)
        return self._accepted(n, self._digs(grids, seeded(seed, "digging")), thread_count(workers))

    def _grids(self, n: int, seed: int | None) -> Iterator[bytes]:
        """Grids that each have a partial grid of their own, for as long as the layout has those."""
        layout = self._layout
        maker = GridMaker(layout, seed, None, self._deadline)
        maker.require_capacity(min(n, 1) if self._request.jigsaw else n)
        # A short run does not need the faster source, and so its seed gives what it always has.
        if is_classic(layout) and n > UNRELATED:
            stream = classic_grids(seeded(seed, "filling"))
        else:
            stream = maker.stream(1, 1, MAX_GRIDS, maker.transforms.count)
        grids = chain.from_iterable(split_cells(cells, layout) for cells in stream)
        return cycle(grids) if self._may_repeat() else grids

    def _may_repeat(self) -> bool:
        """Whether two tries can have the same solution, so that solutions must be remembered."""
        layout = self._layout
        return layout.size <= LARGEST_LISTED or bool(layout.cages) or self._request.jigsaw

    def _digs(self, grids: Iterator[bytes], rng: random.Random) -> Iterator[Dig]:
        """Tasks for the threads. The first are small, since few puzzles may be wanted."""
        n, clues = self._layout.size, self._request.clues
        patience = 0 if n <= LARGEST_MINIMAL else WORK_BUDGET // n**3
        size, largest = 1, 256 if self._in_lanes else max(1, 1000 // n**3)
        while batch := list(islice(grids, size)):
            floors = [rng.randint(*clues) if clues else 0 for _ in batch]
            draws = rng.randbytes(2 * n * n * len(batch))
            yield Dig(b"".join(batch), draws, floors, self._request.partners, patience)
            size = min(2 * size, largest)

    def _accepted(self, n: int, digs: Iterator[Dig], workers: int) -> Iterator[list[Puzzle]]:
        used: set[bytes] = set()
        misses, remember = 0, self._may_repeat()
        with closing(in_order(self._try_all, digs, workers, self._deadline)) as results:
            while n and misses < self._most_misses() and (tried := next(results, None)):
                accepted = []
                for puzzle in tried:
                    self.tries += 1
                    misses += 1
                    if puzzle and puzzle.solution not in used:
                        accepted.append(puzzle)
                        if remember:
                            used.add(puzzle.solution)
                        n, misses = n - 1, 0
                        if not n:
                            break
                yield accepted
        if n:
            raise InputError(
                f"none of the last {misses:,} tries gave another {self._request}; "
                "with this layout and symmetry there may be none"
            )

    def _most_misses(self) -> int:
        """Misses in a row before giving up. That is some seconds' worth, but not by the clock."""
        if self._in_lanes and self._target:
            rating = self._request.rating
            if rating and rating[1] >= FIRST_CHAIN_RATING:
                return 20_000
            return 100_000 if self._request.is_graded else 250_000
        most = min(10_000, 2 * 10**9 // self._layout.size**6)
        return max(6, most // 20 if self._own_layouts else most)

    # The methods below run on the threads.

    def _try_all(self, dig: Dig) -> list[Puzzle | None]:
        """For each grid, a puzzle that fits the request, or None."""
        self._deadline.check()
        layout, request, parts = self._layout, self._request, range(len(dig.floors))
        if self._own_layouts:
            puzzles = [self._dig_own_layout(dig.part(k)) for k in parts]
        else:
            dug = dig_puzzles(matrix_of(layout), dig, self._target, self._deadline)
            pairs = zip(dug, split_cells(dig.cells, layout), strict=True)
            puzzles = [Puzzle(layout, cells, grid) for cells, grid in pairs]
        if request.is_graded and (layout.size > LARGEST_MINIMAL or request.killer or layout.cages):
            puzzles = [self._eased(puzzles[k], dig.part(k).draws) for k in parts]
        return [puzzle if request.fits(puzzle, self._deadline) else None for puzzle in puzzles]

    def _dig_own_layout(self, dig: Dig) -> Puzzle:
        """Give one grid regions or cages of its own, and dig it."""
        layout, grid, rng, needs_no_clue = self._layout, dig.cells, random.Random(dig.draws), False

        def solver_for(layout: Layout) -> CoverSolver:
            return CoverSolver(matrix_of(layout), self._target, self._deadline)

        if self._request.jigsaw:
            layout, grid = add_regions(layout, grid, rng, solver_for)
        if self._request.killer:
            layout, needs_no_clue = add_cages(layout, grid, dig.partners, rng, solver_for)
        if needs_no_clue:
            blank = Puzzle(layout, bytes(layout.area), grid)
            order = cell_order(dig.draws)[::-1]
            return self._least_restored(blank, order, lambda p: p.clues >= dig.floors[0])
        dug = dig_puzzles(matrix_of(layout), dig._replace(cells=grid), self._target, self._deadline)
        return Puzzle(layout, dug[0], grid)

    def _eased(self, puzzle: Puzzle, draws: bytes) -> Puzzle:
        """Put clues back until a puzzle is not too hard, as large grids and killers mostly are."""
        order = cell_order(draws)[::-1]
        return self._least_restored(
            puzzle, order, lambda eased: self._request.compare(eased, self._deadline) <= 0
        )

    def _least_restored(
        self, puzzle: Puzzle, order: list[int], is_enough: Callable[[Puzzle], bool]
    ) -> Puzzle:
        """The puzzle with the clues of as few cells of `order`, and their partners, as suffice."""

        def restored(count: int) -> Puzzle:
            cells, partners = bytearray(puzzle.cells), self._request.partners
            for cell in chain(order[:count], map(partners.__getitem__, order[:count])):
                cells[cell] = puzzle.solution[cell]
            return puzzle._replace(cells=bytes(cells))

        counts = range(len(order))
        return restored(bisect.bisect_left(counts, True, key=lambda k: is_enough(restored(k))))
