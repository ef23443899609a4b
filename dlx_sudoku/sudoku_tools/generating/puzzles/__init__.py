"""Puzzles with exactly one solution: dig finished grids, and keep those that fit the request."""

from collections.abc import Iterator
from typing import Unpack

from dlx_sudoku.runtime.job import Job, Settings
from dlx_sudoku.runtime.lazy import lazily
from dlx_sudoku.sudoku import Sudoku
from dlx_sudoku.sudoku_model.layout import Layout, check_layout
from dlx_sudoku.sudoku_tools.generating.puzzles.maker import PuzzleMaker
from dlx_sudoku.sudoku_tools.generating.puzzles.request import Request, Symmetry
from dlx_sudoku.sudoku_tools.grading import Difficulty


def generate_puzzles(
    n: int,
    *,
    seed: int | None = None,
    layout: Layout | None = None,
    difficulty: Difficulty | str | None = None,
    rating: float | tuple[float, float] | None = None,
    technique: str | None = None,
    symmetry: Symmetry | None = None,
    clues: int | tuple[int, int] | None = None,
    killer: bool = False,
    jigsaw: bool = False,
    uniform: bool = False,
    **settings: Unpack[Settings],
) -> Iterator[Sudoku]:
    """Yield n puzzles, lazily. Each has exactly one solution, and no two have the same.

    Up to 10x10 they are minimal, unless `clues` or `symmetry` is given. But a variant gets as few
    clues back as it takes to meet `difficulty`, `rating` or `technique`.

    It takes `timeout`, `workers`, `progress` and `engine` as `Problem` does.

    Args:
        n: How many.
        seed: Makes the run repeatable, on any number of workers. With any other argument changed,
            but for `n`, the same seed gives unrelated puzzles.
        layout: The rules and symbols; classic by default.
        difficulty: A `Difficulty` or its name. By default, or with "any", puzzles of every level.
        rating: The lowest and highest rating to accept, on the scale of `rate`; or one rating.
        technique: The technique of the hardest step, such as "X-wing".
        symmetry: That the pattern of clues and cages is "rotational", "mirror" or "diagonal".
        clues: The number of clues, or `(low, high)`.
        killer: Give each puzzle cages of its own. Up to 10x10 it then has no clues, unless
            `clues` or its level calls for some. At every level, it needs its cages.
        jigsaw: Give each puzzle random regions of its own, in place of those of the layout.
        uniform: Draw the solutions as `generate_grids(uniform=True)` does.

    Raises:
        InputError: If the layout has too few grids, or many tries in a row miss the request.
    """
    layout, job = check_layout(layout), Job(**settings)
    request = Request(
        layout, difficulty, rating, technique, symmetry, clues, killer, jigsaw, uniform
    )
    made = PuzzleMaker(request, job).make(n, seed)
    return lazily(job, ([puzzle.sudoku for puzzle in batch] for batch in made), n)
