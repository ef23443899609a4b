"""The lanes' search of one classic sudoku with pencil marks."""

import random

from conftest import TARGETS
from models import SOLUTION

from dlx_sudoku import Sudoku, count_many
from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku import marks_of
from dlx_sudoku.sudoku_model.solvers import cells, pencil_marks


def marked(seed, share, keeps_solution=True):
    """A grid without clues, in which each cell allows about this share of the digits."""
    rng = random.Random(seed)
    sets = [
        {d for d in range(1, 10) if rng.random() < share}
        | {int(right) if keeps_solution else rng.randint(1, 9)}
        for right in SOLUTION
    ]
    return Sudoku("." * 81, candidates=[sets[k : k + 9] for k in range(0, 81, 9)])


def fits(grid, puzzle):
    allowed = [digits for row in puzzle.candidates for digits in row]
    return grid.count() == 1 and all(map(frozenset.__contains__, allowed, grid.cells))


def test_counts_and_solutions_are_alike_everywhere(use, monkeypatch):
    monkeypatch.setattr(pencil_marks, "PASSES_PER_ROUND", 3)
    monkeypatch.setattr(pencil_marks, "BRANCHES_PER_ROUND", 2)
    monkeypatch.setattr(cells, "MOST_SOLUTIONS", 20)
    puzzles = [marked(seed, 0.3 + seed / 100, seed % 3) for seed in range(20)]
    counts = [puzzle.problem().count() for puzzle in puzzles]
    assert {0, 1} < set(counts) and max(counts) > 20
    assert list(count_many(puzzles[:5], limit=None, engine="python")) == counts[:5]
    solutions = set()
    for name in TARGETS:
        use(name)
        assert list(count_many(puzzles, limit=None)) == counts
        assert list(count_many(puzzles, limit=3)) == [min(count, 3) for count in counts]
        solutions.add(tuple(puzzle.solve() for puzzle in puzzles))
    [grids] = solutions
    assert [int(bool(grid)) for grid in grids] == [min(count, 1) for count in counts]
    assert all(fits(grid, puzzle) for grid, puzzle in zip(grids, puzzles, strict=True) if grid)


def test_a_contradiction_that_the_lanes_alone_are_slow_to_find():
    # The last box has two places for 1, 2 and 3, but the lanes guess at the diagonal first.
    allowed = dict.fromkeys([60, 61, 62, 69, 70, 71, 78], range(4, 10))
    allowed |= dict.fromkeys(range(0, 60, 10), range(1, 6))
    sets = [allowed.get(cell) for cell in range(81)]
    puzzle = Sudoku("." * 81, candidates=[sets[k : k + 9] for k in range(0, 81, 9)])
    _, _, subproblems = core.targets()[-1].search_marks(marks_of(puzzle), 1, 50_000)
    assert subproblems and puzzle.solve(timeout=60) is None
