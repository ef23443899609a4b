"""Puts clues back into a puzzle that is too hard, as minimal variants and large grids mostly are.

Clues go back in a random order until the puzzle is no longer too hard. Then those that were not
needed for that come out again, which leaves it as hard as the request allows. The solution stays
unique throughout, so this takes only grading, which costs far less than digging another puzzle.
"""

import bisect
import random
from collections.abc import Iterable

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_tools.generating.puzzles.request import Miss, Puzzle, Request

ORDERS = 12  # If one order of the clues makes the puzzle too easy, another may not.


def eased(puzzle: Puzzle, request: Request, rng: random.Random, job: Job) -> Puzzle | Miss:
    """The puzzle, with more clues if it is too hard; or why that does not fit the request."""
    miss, partners = request.miss(puzzle, job), request.partners
    if miss is not Miss.TOO_HARD or request.stays_minimal:
        return miss or puzzle

    def suffices(cells: Iterable[int]) -> bool:
        return request.compare(puzzle.with_clues(cells, partners), job) is not Miss.TOO_HARD

    blanks = [c for c, digit in enumerate(puzzle.cells) if not digit and partners[c] >= c]
    for _ in range(ORDERS):
        rng.shuffle(blanks)
        count = bisect.bisect_left(range(len(blanks)), True, key=lambda k: suffices(blanks[:k]))
        needed = blanks[:count]
        for cell in needed[:-1]:
            if suffices(others := [other for other in needed if other != cell]):
                needed = others
        easier = puzzle.with_clues(needed, partners)
        if not (miss := request.miss(easier, job)):
            break
    return miss or easier
