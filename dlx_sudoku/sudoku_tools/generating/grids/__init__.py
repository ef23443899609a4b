"""Finished grids: a seeded partial grid, a few of its solutions, and transforms of those.

No two are equal, and none is remembered. Each is `t(s)`, for a transform `t` and a solution `s` of
a partial grid `p`. From `t(s)` one can read off `t(p)`, hence its orbit; each orbit is drawn once,
which gives `p`; only one transform takes `p` to `t(p)`, which gives `t`, and then `s`. And no
`(p, s, t)` is used twice. `partial.py` has the orbits; see also `transforms/transforms.py`.
"""

import math
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Unpack

from dlx_sudoku.errors import InputError, counted, flag, whole_number
from dlx_sudoku.runtime.job import Job, Settings
from dlx_sudoku.runtime.lazy import lazily
from dlx_sudoku.runtime.seeds import seeded
from dlx_sudoku.sudoku import Sudoku, from_cells, matrix_of
from dlx_sudoku.sudoku_model.layout import Layout, can_rename, check_layout, is_classic, split_cells
from dlx_sudoku.sudoku_model.solvers.cover_solver import CoverSolver
from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable
from dlx_sudoku.sudoku_model.transforms.transforms import Transforms, permutation
from dlx_sudoku.sudoku_tools.generating.grids import partial

MAX_GRIDS = 10**18
UNRELATED = 1000  # By default, up to this many grids each come from a partial grid of their own.
# Solving a partial grid costs as much as 700 copies. So a run of more than BULK grids uses fewer
# partial grids, and makes up to BULK_QUOTA grids from each.
BULK, BULK_QUOTA, FEWEST_PARTIAL_GRIDS = 250_000, 4000, 250
MOST_DEFAULT_COPIES = 16_384
LARGEST_COUNTED = 9  # Larger layouts that allow renaming have millions of grids, if they have any.
MOST_COUNTED = 100_000  # Past this many solutions, a layout is taken to have as many as are wanted.
FIRST_PATIENCE, MOST_PATIENCE = 2000, 300_000  # the branches after which a search gives up
FEW_CELLS = 3  # A search with at most this many scattered cells gets the most patience.
NONE_FOUND = "no grid that meets the rules of this layout was found; there may be none"


def generate_grids(
    n: int,
    *,
    seed: int | None = None,
    layout: Layout | None = None,
    first_digit: int | None = None,
    per_seed: int | None = None,
    copies: int | None = None,
    uniform: bool = False,
    **settings: Unpack[Settings],
) -> Iterator[Sudoku]:
    """Yield n finished grids, all different, lazily and in constant memory.

    By default, up to 1,000 grids each come from a partial grid of their own. More are made from
    250 to 1,000 partial grids, with as many copies of each as that takes.

    It takes `timeout`, `progress` and `engine` as `Problem` does, and runs on one thread whatever
    `workers` says.

    Args:
        n: How many. An InputError says so if the layout does not have that many.
        seed: Makes the run repeatable.
        layout: The rules and symbols; classic by default.
        first_digit: The digit, from 1, of the top-left cell of every grid.
        per_seed: The most solutions to take from each partial grid.
        copies: How many grids to make from each solution, by symmetry transforms.
        uniform: Draw each classic 9x9 grid with exactly the same chance, independently. Two are
            then equal only by chance, which is less than one in 10¹⁰ for a million grids.
    """
    layout, job = check_layout(layout), Job(**settings)
    batches = GridMaker(layout, seed, first_digit, job).batches(n, per_seed, copies, uniform)
    grids = ([from_cells(grid, layout) for grid in split_cells(cells, layout)] for cells in batches)
    return lazily(job, grids, n)


def check_uniform(uniform: bool, layout: Layout) -> bool:
    """Return the argument `uniform`, which only the classic layout allows."""
    if flag(uniform, "uniform") and not is_classic(layout):
        raise InputError("only the grids of the classic 9x9 sudoku can be drawn uniformly")
    return bool(uniform)


class GridMaker:
    """One run of the generator.

    Attributes:
        counts: How many "partial grids", "solutions" and "copies" it has used.
        seconds: The time that each of those three steps has taken.
        transforms: The transforms of the layout.
    """

    def __init__(self, layout: Layout, seed: int | None, first_digit: int | None, job: Job) -> None:
        if first_digit is not None and whole_number(first_digit, "first digit", 1) > layout.size:
            raise InputError(f"the first digit must be at most {layout.size}, not {first_digit}")
        self._layout, self._first_digit, self._job = layout, first_digit, job
        self._seed = seeded(seed, f"grids {layout!r} {first_digit}").getrandbits(128)
        self.transforms = Transforms(layout, bool(job.target))
        self._renames = can_rename(layout)
        self._solver = CoverSolver(matrix_of(layout), job)
        if self._renames:
            self._partials = partial.seeded_units(layout, self.transforms, first_digit)
        else:
            rng = seeded(seed, "cells")
            self._partials = partial.scattered_cells(layout.size, first_digit, rng, self._probe)
        # A small layout has few partial grids and needs them all, so there no search gives up.
        self._patience = FIRST_PATIENCE if layout.size >= LARGEST_COUNTED and self._renames else 0
        self.counts = dict.fromkeys(["partial grids", "solutions", "copies"], 0)
        self.seconds: dict[str, float] = defaultdict(float)
        self._lap_start = time.perf_counter()

    def batches(
        self, n: int, per_seed: int | None, copies: int | None, uniform: bool
    ) -> Iterator[bytes]:
        """Check a request at once, and return the cells of its grids, a few at a time."""
        n, transforms = whole_number(n, "the number of grids"), self.transforms.count
        if check_uniform(uniform, self._layout):
            if (per_seed, copies) != (None, None):
                raise InputError("uniform grids are independent, with no copies or limit per seed")
            from dlx_sudoku.sudoku_tools.generating.grids.uniform import uniform_grids

            self.counts = {"uniform grids": 0}
            grids = uniform_grids(random.Random(self._seed), self._first_digit)
            return self._first(n, grids, "uniform grids")
        most_solutions = n if per_seed is None else whole_number(per_seed, "the solution limit", 1)
        most_copies = transforms if copies is None else whole_number(copies, "copies", 1)
        if most_copies > transforms:
            raise InputError(f"copies can be at most {transforms:,}, the number of transforms")
        self.require_capacity(n)
        if n > (most := self._partials.total * most_solutions * most_copies):
            raise InputError(f"with these limits there are at most {counted(most, 'grid')}")
        quota = max(1, -(-n // UNRELATED))  # Each partial grid must give this many grids.
        if n > BULK:
            quota = max(quota, min(n // FEWEST_PARTIAL_GRIDS, BULK_QUOTA))
        copies = copies or min(-(-quota // (per_seed or 1)), transforms, MOST_DEFAULT_COPIES)
        per_seed = per_seed or -(-quota // copies)
        stream = self.stream(per_seed, copies, most_solutions, most_copies)
        return self._first(n, stream, "copies")

    def require_capacity(self, n: int) -> None:
        """Raise InputError if the layout does not have n grids."""
        if n > MAX_GRIDS:
            raise InputError(f"at most {MAX_GRIDS:,} grids can be asked for")
        if (capacity := self._capacity(n)) < n:
            which = " with that first digit" * (self._first_digit is not None)
            message = f"this layout has only {counted(capacity, 'grid')}{which}, not {n:,}"
            if capacity == 0 and not which:
                message += f": {why_unsolvable(self._layout, bytes(self._layout.area))}"
            raise InputError(message)

    def stream(
        self, per_seed: int, copies: int, most_solutions: int, most_copies: int
    ) -> Iterator[bytes]:
        """Yield the cells of grids, a batch at a time.

        Each partial grid gives `per_seed` solutions, and each solution `copies` grids. If the
        partial grids run out, a second pass gives the grids that the first one left, up to the
        two higher limits.
        """
        for _, grid in self._solutions(per_seed):
            yield from self.transforms.copies(grid, 0, copies)
        if (per_seed, copies) != (most_solutions, most_copies):
            for k, grid in self._solutions(most_solutions):
                yield from self.transforms.copies(grid, copies if k < per_seed else 0, most_copies)

    def _first(self, n: int, stream: Iterator[bytes], phase: str) -> Iterator[bytes]:
        """The first n grids of a stream, which count toward this phase."""
        area = self._layout.area
        while self.counts[phase] < n:
            self._job.deadline.check()
            self._lap_start = time.perf_counter()
            cells = next(stream, b"")[: (n - self.counts[phase]) * area]
            if not cells:
                made = counted(self.counts[phase], "grid")
                raise InputError(f"with these limits the layout gives only {made}, not {n:,}")
            self._lap(phase, len(cells) // area)
            yield cells

    def _solutions(self, limit: int) -> Iterator[tuple[int, bytes]]:
        """The solutions of each partial grid, numbered, each under a random transform."""
        rng, n, transforms = random.Random(self._seed), self._layout.size, self.transforms
        digits, orders, partials = bytes(range(1, n + 1)), math.factorial(n), self._partials
        for number in partial.shuffled_numbers(partials.total, rng):
            # The search tries small digits first. Renaming them at random takes that bias out.
            turn, order = divmod(rng.randrange(orders * transforms.count), orders)
            renamed = bytes(permutation(list(digits), order if self._renames else 0))
            forth, back = bytes.maketrans(digits, renamed), bytes.maketrans(renamed, digits)
            clues = self._clues(partials.cells, partials.digits(number).translate(forth))
            self._lap("partial grids", 1)
            # Search times have a heavy tail, so a long search gives way to the next partial grid.
            for k, grid in enumerate(self._solver.grids(clues, (), limit, self._patience)):
                self._lap("solutions", 1)
                yield k, transforms.apply(grid.translate(back), (turn + k) % transforms.count)
            self._lap("solutions", 0)
            if not self.counts["solutions"]:  # Until one is solved, each search may take longer.
                if self._renames and not (transforms.seed_boxes or self._solver.gave_up):
                    # All other partial grids are this one with its digits renamed.
                    raise InputError(why_unsolvable(self._layout, bytes(n * n)))
                self._patience += self._patience // 2
                if self._patience > MOST_PATIENCE:
                    raise InputError(NONE_FOUND)

    def _clues(self, cells: list[int], digits: Iterable[int]) -> list[int]:
        """The options that put these digits in these cells."""
        n = self._layout.size
        return [cell * n + digit - 1 for cell, digit in zip(cells, digits, strict=True)]

    def _probe(self, cells: list[int], digits: bytes) -> bool | None:
        """Whether some grid has these digits in these cells, or None if a search gives up."""
        # Some rules make every search long. Their grids still need a few random cells to differ.
        patience = MOST_PATIENCE if len(cells) <= FEW_CELLS else FIRST_PATIENCE
        found = any(self._solver.grids(self._clues(cells, digits), patience=patience))
        return None if self._solver.gave_up else found

    def _capacity(self, limit: int) -> int:
        """How many grids the layout has, or `limit` if it has at least that many."""
        layout, solver = self._layout, self._solver
        if limit == 0 or (layout.size > LARGEST_COUNTED and self._renames):
            return limit
        if self._renames:
            # Count the grids with one seed unit filled. Renaming their digits gives all the others.
            renamings = math.factorial(layout.size - (self._first_digit is not None))
            unit = self._partials.cells[: layout.size]
            clues = self._clues(unit, range(1, layout.size + 1))
        else:
            renamings, clues = 1, self._clues([0], [self._first_digit]) if self._first_digit else []
        enough = min(-(-limit // renamings), MOST_COUNTED)
        found = sum(1 for _ in solver.grids(clues, (), enough, MOST_PATIENCE))
        if solver.gave_up and not found:
            raise InputError(NONE_FOUND)
        return limit if found == enough or solver.gave_up else found * renamings

    def _lap(self, phase: str, count: int) -> None:
        """Charge the time since the last lap to a step, which has made `count` more things."""
        start, self._lap_start = self._lap_start, time.perf_counter()
        self.counts[phase] += count
        self.seconds[phase] += self._lap_start - start
