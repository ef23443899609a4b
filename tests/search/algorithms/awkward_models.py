"""Small integer programs that are hard for floats, and a check of HiGHS alone against brute force.

The tests use a sample. This tries 100,000, with weights up to 10,000, and prints each false claim:

    python tests/search/algorithms/awkward_models.py 100000 10000
"""

import math
import random
import sys
from contextlib import suppress

import numpy as np

from dlx_sudoku.search.algorithms.mip import safe_bound
from dlx_sudoku.search.algorithms.mip.child import Model, Solver
from dlx_sudoku.search.best_solutions import COARSE_BITS


def awkward_numbers(rng, count, largest):
    """Numbers up to `largest`, whose sums differ little in proportion to their size."""
    centers = rng.choice(
        [
            [largest],
            [largest, largest * 99 // 100, largest // 4],
            [largest, largest // 2, largest // 3],
            [largest, rng.randint(1, largest), rng.randint(1, largest)],
            [largest, 3],
            [rng.randint(1, largest) for _ in range(count)],
        ]
    )
    return [max(rng.choice(centers) - rng.randint(0, 3), 1) for _ in range(count)]


def two_equations(rng, largest_weight, largest_cost):
    """The kind of model on which the presolve of HiGHS 1.16 errs most often."""
    size = rng.randint(6, 10)
    centers = largest_weight, largest_weight * 99 // 100, largest_weight // 4
    weights = [max(rng.choice(centers) - rng.randint(0, 3), 1) for _ in range(2 * size)]
    weights = np.reshape(weights, (2, size))
    totals = (weights @ [rng.random() < 0.35 for _ in range(size)]).tolist()
    return weights, [(total, total) for total in totals], awkward_numbers(rng, size, largest_cost)


def awkward_model(rng, largest_weight, largest_cost):
    """The weight of each option on each item, each item's bounds, and each option's cost.

    The bounds are those that a random choice of options just meets, or just misses.
    """
    if rng.random() < 0.25:
        return two_equations(rng, largest_weight, largest_cost)
    size = rng.randint(5, 12)
    planted = np.array([rng.random() < 0.4 for _ in range(size)])
    weights = [awkward_numbers(rng, size, largest_weight) for _ in range(rng.choice([1, 2, 2, 3]))]
    weights += [
        [rng.randint(0, 1) for _ in range(size)] for _ in range(rng.choice([0, 0, 0, 1, 3]))
    ]
    weights = np.array(weights)
    weights[1:] *= [rng.random() < 0.97 for _ in range(size)]
    bounds = []
    for total in (weights @ planted).tolist():
        total = max(total + rng.choice([0] * 8 + [-1, 1]), 0)
        bounds.append(
            rng.choice([(total, total)] * 5 + [(total, total + 1), (0, total), (total, 10**9)])
        )
    costs = awkward_numbers(rng, size, largest_cost)
    signs = rng.choice([[1], [1], [-1], [1, -1], [0]])
    return weights, bounds, [cost * rng.choice(signs) for cost in costs]


def all_solutions(weights, bounds, costs):
    """The cost of each solution, by trying every choice of options."""
    choices = np.arange(2 ** len(costs))[:, None] >> np.arange(len(costs)) & 1
    totals, (low, high) = choices @ weights.T, np.array(bounds).T
    solutions = choices[((low <= totals) & (totals <= high)).all(axis=1)]
    return {tuple(np.flatnonzero(chosen).tolist()): int(chosen @ costs) for chosen in solutions}


class Enough(Exception):
    """Ends a run of HiGHS."""


class ShortSolver(Solver):
    """It stops after three runs, since listing every solution would take long."""

    runs = 0

    def _solve(self):
        self.runs += 1
        if self.runs > 3:
            raise Enough
        return super()._solve()


def messages_about(weights, bounds, costs, known=None):
    """What HiGHS says about a model, if it is told of the `known` solution."""
    options, items = np.nonzero(weights.T)
    starts = np.searchsorted(options, range(len(costs) + 1)).tolist()
    entries = weights[items, options].tolist()
    matrix = len(bounds), starts, items.tolist(), [], *zip(*bounds, strict=True), entries
    shared = bytes(255 if known is None else option in known for option in range(len(costs)))
    messages = []
    with suppress(Enough):
        ShortSolver(Model(matrix, [], []), costs, shared, messages.append).run()
    return messages


def false_claims(seed, largest_weight):
    """Each bound that we would believe, with the cost of an unsent solution that is below it."""
    rng = random.Random(seed)
    weight = rng.choice([largest_weight, round(largest_weight ** rng.random())])
    cost = rng.choice([100, 2**COARSE_BITS - 1, round(2 ** rng.uniform(12, COARSE_BITS))])
    weights, bounds, costs = awkward_model(rng, weight, cost)
    unsent = all_solutions(weights, bounds, costs)
    known = rng.choice(list(unsent)) if unsent and rng.random() < 0.3 else None
    for message in messages_about(weights, bounds, costs, known):
        least = min(unsent.values(), default=math.inf)
        if isinstance(message, list):
            unsent.pop(tuple(message), None)
        elif safe_bound(message, max(map(abs, costs))) > least:
            yield message, least


if __name__ == "__main__":
    models, largest_weight = map(int, sys.argv[1:])
    wrong = 0
    for seed in range(models):
        if claims := list(false_claims(seed, largest_weight)):
            wrong += 1
            print(f"seed {seed}: {claims}", flush=True)
    print(f"{wrong} of {models} models had a false claim")
