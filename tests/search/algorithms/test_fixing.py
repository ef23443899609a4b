"""Choices without loss of generality never lose the last solution."""

import random
from itertools import combinations, product

from dlx_sudoku import Problem
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.portfolio import Portfolio


def test_colorings_agree_with_backtracking():
    answers = set()
    for seed in range(30):
        edges = random.Random(seed).sample(list(combinations(range(9), 2)), 15)
        options = [[v, *((e, c) for e in edges if v in e)] for v, c in product(range(9), range(3))]
        problem = Problem(options, secondary=list(product(edges, range(3))))
        problem = problem.given(include=[4] * (seed % 3 == 0))
        job, listing = problem._job(timeout=60, workers=1), Listing(problem._naming.labels)
        Portfolio(job, ["symmetry.fixing.OrbitalFixing"], listing).run()
        if listing.fresh:
            problem.verify(listing.fresh[0])
        if listing.fresh or listing.complete:
            assert listing.complete == (problem.count() == 0), seed
            answers.add(listing.complete)
    assert answers == {True, False}
