"""Puzzles with exactly one solution: dig finished grids, and keep those that fit the request."""

import bisect
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, cycle, islice
from typing import TYPE_CHECKING, NamedTuple

from dlx_sudoku.errors import InputError, in_words, whole_number
from dlx_sudoku.grading import Difficulty, difficulty_of
from dlx_sudoku.grids import MAX_GRIDS, UNRELATED, GridMaker
from dlx_sudoku.layout import Layout, check_layout, is_classic, split_cells
from dlx_sudoku.puzzles.digging import LARGEST_MINIMAL, Dig, cell_order, dig_puzzles
from dlx_sudoku.search.engines.core import target_for
from dlx_sudoku.search.running.job import Deadline, thread_count
from dlx_sudoku.search.running.pipeline import in_order
from dlx_sudoku.search.seeds import seeded

if TYPE_CHECKING:  # the command needs no Sudoku objects, and starts sooner without them
    from dlx_sudoku.sudoku import Sudoku

# The partner of the cell at (row, column), where `last` is the size less one.
SYMMETRIES: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "none": lambda row, column, last: (row, column),
    "rotational": lambda row, column, last: (last - row, last - column),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}
MOST_COPIES = 16  # of one grid: with these, making grids takes little time beside digging them
LARGEST_LISTED = 5  # layouts up to this size have so few grids that each may need several tries
FEWEST_CLASSIC_CLUES = 17  # proved by McGuire, Tugemann and Civario (2012)


def generate_puzzles(
    n: int,
    *,
    seed: int | None = None,
    layout: Layout | None = None,
    difficulty: Difficulty | str | None = None,
    symmetry: str | None = None,
    clues: int | tuple[int, int] | None = None,
    timeout: float | None = None,
    workers: int | None = None,
) -> Iterator["Sudoku"]:
    """Yield n puzzles, lazily. Each has exactly one solution, which no other has.

    Up to 10x10 they are minimal, unless `clues` or `symmetry` is given. An InputError says so if
    many tries in a row do not meet the request.

    Args:
        n: How many.
        seed: Makes the run repeatable, on any number of workers.
        layout: Classic by default.
        difficulty: A `Difficulty` or its name. By default, or with "any", as they come.
        symmetry: Of the pattern of clues: "rotational", "mirror" or "diagonal".
        clues: Their number, or `(low, high)`.
        timeout: As for `Problem`.
        workers: As for `Problem`.
    """
    from dlx_sudoku.sudoku import from_cells

    rules, deadline = check_layout(layout), Deadline(timeout)
    made = PuzzleMaker(rules, difficulty, symmetry, clues, deadline).make(n, seed, workers)

    def puzzles() -> Iterator["Sudoku"]:
        deadline.restart()
        for batch in made:
            with deadline.paused():
                yield from (from_cells(puzzle.cells, rules) for puzzle in batch)

    return puzzles()


class Puzzle(NamedTuple):
    """A puzzle and its solution."""

    cells: bytes
    solution: bytes


class PuzzleMaker:
    """A checked request for puzzles.

    Attributes:
        level: The difficulty that is wanted, if any.
        tries: How many puzzles have been dug and looked at.
    """

    def __init__(
        self,
        layout: Layout,
        difficulty: Difficulty | str | None,
        symmetry: str | None,
        clues: int | tuple[int, int] | None,
        deadline: Deadline,
    ) -> None:
        self._layout, self._deadline, n = layout, deadline, layout.size
        self.level = None if difficulty in (None, "any") else Difficulty(difficulty)
        if (partner := SYMMETRIES.get(symmetry or "none")) is None:
            raise InputError(f"the symmetries are {in_words(SYMMETRIES)}, not {symmetry!r}")
        images = (partner(*divmod(cell, n), n - 1) for cell in range(layout.area))
        self._partners = [row * n + column for row, column in images]
        self._clues = None if clues is None else _check_clues(layout, clues)
        self.tries = 0

    def make(self, n: int, seed: int | None, workers: int | None) -> Iterator[list[Puzzle]]:
        """Check at once that there are n grids, and return the puzzles, a few at a time."""
        grids = GridMaker(self._layout, seed, None, self._deadline)
        grids.require_capacity(whole_number(n, "the number of puzzles"))
        return self._accepted(n, self._digs(grids, n, seed), thread_count(workers))

    def _digs(self, maker: GridMaker, n: int, seed: int | None) -> Iterator[Dig]:
        layout, rng, transforms = self._layout, seeded(seed, "digging"), maker.transforms.count
        copies = min(-(-n // UNRELATED), MOST_COPIES, transforms)
        stream = maker.stream(1, copies, MAX_GRIDS, transforms)
        grids = chain.from_iterable(split_cells(cells, layout) for cells in stream)
        if layout.size <= LARGEST_LISTED:
            grids = cycle(grids)  # type: ignore[assignment]
        size, largest = 1, 256 if is_classic(layout) else max(1, 1000 // layout.size**3)
        while batch := list(islice(grids, size)):
            floors = [rng.randint(*self._clues) if self._clues else 0 for _ in batch]
            yield Dig(b"".join(batch), rng.randbytes(2 * layout.area * len(batch)), floors)
            size = min(2 * size, largest)

    def _accepted(self, n: int, digs: Iterator[Dig], workers: int) -> Iterator[list[Puzzle]]:
        layout, target, used, failures = self._layout, target_for(), set(), 0

        def work(dig: Dig) -> tuple[Dig, list[bytes]]:
            self._deadline.check()
            return dig, dig_puzzles(layout, dig, self._partners, target, self._deadline)

        with closing(in_order(work, digs, workers, self._deadline)) as results:
            while n and failures < self._most_failures() and (result := next(results, None)):
                accepted = []
                for puzzle in self._candidates(*result):
                    self.tries += 1
                    failures += 1
                    if puzzle.solution not in used and self._fits(puzzle.cells):
                        accepted.append(puzzle)
                        if layout.size <= LARGEST_LISTED:
                            used.add(puzzle.solution)
                        n, failures = n - 1, 0
                        if not n:
                            break
                yield accepted
        if n:
            raise InputError(f"none of the last {failures:,} tries gave {self._request()}")

    def _candidates(self, dig: Dig, puzzles: list[bytes]) -> Iterator[Puzzle]:
        area = self._layout.area
        for k, puzzle in enumerate(map(Puzzle, puzzles, split_cells(dig.grids, self._layout))):
            if self.level and self._layout.size > LARGEST_MINIMAL:
                order = cell_order(dig.draws[2 * k * area : 2 * (k + 1) * area])
                yield self._eased(puzzle, order[::-1], self.level)
            else:
                yield puzzle

    def _eased(self, puzzle: Puzzle, order: list[int], level: Difficulty) -> Puzzle:
        """Put clues back until it is no harder than the level. Large grids dig out far too hard."""

        def restored(count: int) -> bytes:
            cells = bytearray(puzzle.cells)
            for cell in chain(order[:count], map(self._partners.__getitem__, order[:count])):
                cells[cell] = puzzle.solution[cell]
            return bytes(cells)

        def is_within(count: int) -> bool:
            self._deadline.check()
            return difficulty_of(self._layout, restored(count), level) <= level

        count = bisect.bisect_left(range(len(order)), True, key=is_within)
        return Puzzle(restored(count), puzzle.solution)

    def _fits(self, cells: bytes) -> bool:
        if self._clues and len(cells) - cells.count(0) > self._clues[1]:
            return False
        if self.level is None:
            return True
        self._deadline.check()
        return difficulty_of(self._layout, cells, self.level) == self.level

    def _most_failures(self) -> int:
        """Tries in a row before giving up: about ten seconds' worth, but not by the clock."""
        if is_classic(self._layout) and target_for() and self.level is None:
            return 250_000
        return max(6, min(10_000, 2 * 10**9 // self._layout.size**6))

    def _request(self) -> str:
        wanted = f"another {self.level} puzzle" if self.level else "another puzzle"
        if self._clues:
            wanted += f" with {' to '.join(map(str, dict.fromkeys(self._clues)))} clues"
        return f"{wanted}; with this layout and symmetry there may be none"


def _check_clues(layout: Layout, clues: int | tuple[int, int]) -> tuple[int, int]:
    low, high = clues if isinstance(clues, tuple | list) and len(clues) == 2 else (clues, clues)
    low = whole_number(low, "the fewest clues")
    high = whole_number(high, "the most clues", low)
    # Two digits that are in no clue could be swapped.
    fewest = FEWEST_CLASSIC_CLUES if is_classic(layout) else layout.size - 1
    if high < fewest or low > layout.area:
        raise InputError(f"a puzzle of this layout has from {fewest} to {layout.area} clues")
    return low, min(high, layout.area)
