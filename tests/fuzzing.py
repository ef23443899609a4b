"""A fuzzer for the compiled core's searches and its sudoku functions.

Most runs pass only valid arguments. Then no call may raise, and small searches must agree with the
Python engine. The other runs put wild numbers among the arguments, for which a call may also raise
a ValueError or a TypeError. No run may crash.

The tests run a few hundred seeds. `python tests/fuzzing.py SECONDS` runs on from a random seed,
and .ci/sanitized does that under the sanitizers.
"""

import math
import random
import sys
import time
from collections import Counter
from itertools import accumulate, chain, islice

import _dlx_sudoku as core

from dlx_sudoku.search.algorithms.backtracking.dancing_links import DancingLinks
from dlx_sudoku.search.algorithms.proofs import find_proof
from dlx_sudoku.search.matrix import Matrix


class Draws(random.Random):
    """Random arguments, which are all valid unless `strayed` is set."""

    def __init__(self, seed):
        super().__init__(seed)
        self.wildness = self.choice([0, 0, 0, 0.002, 0.1])
        self.strayed = False

    def strays(self):
        wild = self.random() < self.wildness
        self.strayed |= wild
        return wild

    def number(self, low, end):
        return (
            self.choice([-1, end, 255, 256, 10**6]) if self.strays() else self.randrange(low, end)
        )

    def data(self, size, end, low=0):
        return bytes(self.number(low, end) % 256 for _ in range(size + self.strays()))

    def attempt(self, call):
        """Make a call whose arguments are drawn within it. None stands for a rightful refusal."""
        self.strayed = False
        try:
            return call()
        except (ValueError, TypeError):
            if not self.strayed:
                raise
            return None


def fuzz_sudoku_functions(rng):
    target, grids, area = rng.choice(core.targets()), rng.choice([0, 1, 3, 20]), rng.randint(1, 8)
    data, number, seconds = rng.data, rng.number, rng.choice([0, 1, math.nan])

    def puzzles():
        return bytes(cell * (rng.random() < 0.2) for cell in data(81 * grids, 10))

    def places(count, end):
        return bytes(byte for place in data(count, end) for byte in (place, 0))

    for call in [
        lambda: target.solve_sudokus(puzzles(), number(1, 5), rng.random() < 0.5, seconds),
        lambda: target.dig_sudokus(
            data(81 * grids, 10, 1), data(162 * grids, 256), data(81, 81), data(grids, 90)
        ),
        lambda: target.search_marks(data(729 * grids, 2), number(1, 5), number(0, 50)),
        lambda: core.grids_to_text(
            data(3 * area, 256), number(area, area + 1), data(area, 256), 46
        ),
        lambda: core.copy_grid(data(16, 5, 1), number(4, 5), places(16, 16), places(6, 1)),
        lambda: core.number_rows(
            tuple(tuple(data(3, 99)) for _ in range(40)), {0: number(0, 1)}, rng.random() < 0.9
        ),
    ]:
        rng.attempt(call)


def random_matrix(rng):
    items, options = rng.choice([1, 4, 12, 70, 280]), rng.choice([1, 5, 12, 30, 70, 200, 700])
    primary, longest = rng.randint(items // 2, items), min(items, 3 + items // 9)
    rows = [rng.sample(range(items), rng.randint(0, longest)) for _ in range(options)]
    entries = [rng.number(item, item + 1) for row in rows for item in row]
    palette = {}
    colors = [
        palette.setdefault((item, rng.randrange(2)), len(palette) + 1)
        if item >= primary and rng.random() < 0.6
        else 0
        for item in entries
    ]
    plain, heaviest = rng.random() < 0.4, rng.choice([1, 1, 3, 10**9])
    low = [1 if plain else rng.choice([0, 1, 1, rng.number(0, 4)]) for _ in range(primary)]
    high = [k if plain else min(k + rng.choice([0, 0, 1, 4, 99, 10**9]), 10**9) for k in low]
    weights = [rng.choice([1, rng.number(1, heaviest + 1)]) if k < primary else 1 for k in entries]
    starts = list(accumulate(map(len, rows), initial=0))
    matrix = Matrix(items, starts, entries, colors, low, high, weights)
    matrix.compiled = core.Matrix(*matrix.arguments())
    return matrix


def fuzz_search(rng):
    """Any order of calls on one search."""
    if not (matrix := rng.attempt(lambda: random_matrix(rng))):
        return
    labels, job = tuple(range(matrix.option_count)), rng.choice(["count", "tally", "list", "price"])
    unit = rng.choice([1, -1, -1e90, 1e-300])
    search = core.Search(
        matrix.compiled,
        rng.choice(core.targets()),
        [rng.randrange(-2, 9) * unit for _ in labels] if job == "price" else None,
        **{name: rng.choice([None, False, True]) for name in ("dense", "kernel")},
    )

    def some_options():
        return [rng.number(0, len(labels)) for _ in range(rng.randrange(3))]

    def advance():
        search.pause_at = rng.choice([0, 5, 10**9])
        if job == "tally" and not rng.strays():
            return search.tally(0)
        if (job == "count") != rng.strays():
            return search.count(0, rng.number(0, 50))
        ceiling = rng.choice([math.inf, 3 * unit, math.nan])
        return search.enumerate(labels, 0, rng.number(0, 50), ceiling)

    calls = {
        lambda: search.start(some_options(), some_options()): 3,
        advance: 8,
        lambda: (job == "price" or rng.strays()) and search.lower_bound(): 1,
        search.branch: 1,
        search.share: 1,
        search.rest: 1,
        lambda: (search.done, search.remaining, search.nodes, search.branches, search.paused): 1,
    }
    for call in rng.choices(list(calls), calls.values(), k=25):
        rng.attempt(call)
        if rng.strayed:  # After a call of the wrong kind, the right kind is refused too.
            search.start([], [])
    if len(labels) <= 12 and not rng.wildness:
        check_against_python(matrix, search, job, (some_options(), some_options()))


def check_against_python(matrix, search, job, subproblem):
    """Whatever the search did before, a new subproblem gets the right answer."""
    labels, oracle = tuple(range(matrix.option_count)), DancingLinks(matrix)
    oracle.start(*subproblem)
    search.start(*subproblem)
    expected = oracle.enumerate(labels, 100, 10**6, math.inf)
    if job == "count":
        assert search.count(100, 10**6) == len(expected)
    elif job == "tally":
        assert search.tally(100) == (len(expected), Counter(chain(*expected)))
    else:
        found = search.enumerate(labels, 100, 10**6, math.inf)
        assert found == expected if job == "list" else sorted(found) == sorted(expected)
    assert search.done


def fuzz_learning(rng):
    """The learning search lists what backtracking does, and no proof denies a solution."""
    if not (matrix := rng.attempt(lambda: random_matrix(rng))):
        return
    labels, target = tuple(range(matrix.option_count)), core.targets()[-1]
    subproblem = [rng.sample(labels, rng.choice([0, 0, 1])) for _ in "ab"]
    learner, found = core.Learner(matrix.compiled, *subproblem, *rng.choices([1, 5, 500], k=2)), []
    while not learner.done and len(found) < 40 and learner.steps < 10**6:
        if (solution := learner.advance(learner.steps + rng.choice([1, 999, 10**5]))) is not None:
            found.append(tuple(solution))
    assert len(set(found)) == len(found)
    search = core.Search(matrix.compiled, target, None)
    for solution in found[:3]:
        search.start(solution, sorted(set(labels).difference(solution)))
        assert search.count(100, 9) == 1
    search.start(*subproblem)
    listed = search.enumerate(labels, 0.01, 41, math.inf)
    if learner.done:
        assert set(listed) == set(found) if search.done else set(listed) <= set(found)
    proof = any(islice(find_proof(matrix, target), 6))
    assert not (proof and (found or listed))


def fuzz(seed):
    rng = Draws(seed)
    fuzz_sudoku_functions(rng)
    fuzz_search(rng)
    fuzz_learning(rng)


if __name__ == "__main__":
    end, first = time.monotonic() + float(sys.argv[-1]), random.getrandbits(48)
    seed = first
    while time.monotonic() < end:
        print(f"\rseed {seed}", end="", file=sys.stderr)  # so that a crash can be repeated
        fuzz(seed)
        seed += 1
    print(f"\n{seed - first:,} seeds passed")
