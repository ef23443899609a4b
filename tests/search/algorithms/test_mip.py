"""HiGHS: it works only in its turns, ends with us, is not needed, and is not believed blindly."""

import math
import random
import subprocess
import sys
import time
from contextlib import closing
from itertools import product

import numpy as np
import psutil
import pytest
from awkward_models import false_claims, messages_about
from models import forced, queens, random_problem

from dlx_sudoku import Problem
from dlx_sudoku.search.algorithms import mip
from dlx_sudoku.search.algorithms.mip import TRUSTED_WEIGHT, start_highs
from dlx_sudoku.search.algorithms.mip.child import Model, Solver
from dlx_sudoku.search.best_solutions import BestSolutions


def job_of(problem):
    return problem._job(workers=1)


def ends(process):
    for _ in range(2000):
        try:
            if process.status() == psutil.STATUS_ZOMBIE or not process.is_running():
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.005)
    return False


def test_the_child_works_only_in_its_turns_and_is_gone_after_the_last():
    with closing(start_highs(job_of(queens(8)), [0] * 64)) as highs:
        while not highs.run(0.01):
            assert not highs.ended
        child = highs.child.result()
        time.sleep(0.05)
        before = child.cpu_times()
        time.sleep(0.1)  # Listing the other 91 solutions would keep it busy.
        assert child.cpu_times() == before
    assert ends(child)


@pytest.mark.no_cover
def test_a_paused_child_ends_when_the_search_is_killed():
    program = """
import os
from dlx_sudoku import Problem
from dlx_sudoku.search.algorithms.mip import start_highs
highs = start_highs(Problem([["a"]])._job(workers=1), [0])
print(os.getpid(), highs.child.result().pid, flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as launched:
        search, child = (psutil.Process(int(pid)) for pid in launched.stdout.readline().split())
        family = search.children(recursive=True)
        assert child in family
        search.kill()
        assert all(map(ends, family))


@pytest.mark.parametrize(
    "executable", ["", "/no/such/python", sys.executable], ids=["none", "missing", "broken"]
)
def test_the_others_go_on_without_it(monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    monkeypatch.setenv("PYTHONHOME", "/no/such/folder")  # A real Python then fails at once.
    problem = queens(6, costs=range(36))
    assert len(forced(problem, "mip", "finding", "learning").cheapest(4)) == 4


def test_the_program_writes_every_solution_and_only_true_bounds():
    for seed in range(40):
        rng = random.Random(seed)
        problem = random_problem(rng, most_options=6, weighted=seed % 2)
        costs = [rng.randint(-9, 9) for _ in problem.options]
        include, exclude = [0] * (seed % 5 == 0), [1] * (seed % 7 == 0)
        left = set(problem.given(include=include, exclude=exclude).solutions())
        every, known = left.copy(), max(left, default=())
        shared, messages = bytes(option in known for option in problem.options), []
        model = Model(problem._naming.matrix.arguments(), include, exclude)
        Solver(model, costs, shared, messages.append).run()
        for message in messages:
            if isinstance(message, list):
                assert tuple(message) in every, seed
                left.discard(tuple(message))
            else:
                assert all(sum(costs[o] for o in s) > message - 0.01 for s in left), seed
        assert (left, message) == (set(), math.inf), seed


def packing(sizes, bins, room):
    pairs = list(product(range(len(sizes)), range(bins)))
    weights = {k: {~place: sizes[thing]} for k, (thing, place) in enumerate(pairs)}
    bounds = {~place: (0, room) for place in range(bins)}
    return Problem([[thing, ~place] for thing, place in pairs], bounds=bounds, weights=weights)


def test_no_claim_is_false_on_awkward_models():
    for seed in range(400):
        assert not list(false_claims(seed, 10_000)), seed


@pytest.mark.parametrize(
    ("weights", "bounds", "solution"),
    [
        (
            [
                [99997, 24999, 98998, 98997, 99998, 24997, 99997],
                [24998, 99000, 24998, 100000, 98999, 98999, 24999],
            ],
            [(198996, 198996), (123997, 123997)],
            [2, 4],
        ),
        ([[11, 27, 18, 30, 19, 17], [5, 30, 7, 29, 7, 27]], [(66, 66), (63, 64)], [3, 4, 5]),
    ],
)
def test_it_solves_what_its_presolve_calls_infeasible(weights, bounds, solution):
    for known in (None, solution):
        assert solution in messages_about(np.array(weights), bounds, [1] * len(weights[0]), known)


class Liar:
    """Stands for a HiGHS that sends these messages, one in each turn."""

    ended = False

    def __init__(self, *messages):
        self.messages = list(messages)

    def run(self, seconds):
        self.ended = len(self.messages) == 1
        return [self.messages.pop(0)]

    def give(self, solution):
        pass

    def close(self):
        pass


def one_of(costs, weight=1):
    """Choose one option."""
    weights = {option: {"b": weight + option} for option in range(len(costs))}
    options = [["a", "b"]] * len(costs)
    return Problem(options, bounds={"b": (0, 2 * weight + 2)}, weights=weights, costs=costs)


@pytest.mark.parametrize("lie", [math.inf, 1000])
def test_a_claim_that_the_start_contradicts_is_not_believed(monkeypatch, lie):
    monkeypatch.setattr(mip, "start_highs", lambda *_: Liar(lie))
    reports = []
    forced(one_of([7, 3, 2]), "mip").cheapest(start=[0], progress=reports.append)
    assert reports[-1].bound <= 2


def test_a_solution_voids_earlier_claims_and_later_ones():
    best = BestSolutions(job_of(one_of([1, 2, 3, 9])).matrix, range(4), [1, 2, 3, 9], 1, 0)
    best.raise_bound(1)
    best.offer([3])
    best.claim_bound(5, among=())
    assert (best.reported_bound(), best.complete) == (5, False)
    best.offer([2])
    assert (best.reported_bound(), best.complete) == (1, False)
    best.claim_bound(3, among=())
    assert (best.reported_bound(), best.complete) == (1, False)


def test_with_large_weights_it_offers_solutions_and_proves_nothing(monkeypatch):
    problem = packing([TRUSTED_WEIGHT + 1, 2], 1, 10**6)
    problem.verify(forced(problem, "mip").first(workers=2))
    reports = []
    monkeypatch.setattr(mip, "start_highs", lambda *_: Liar([1], math.inf))
    problem = forced(one_of([1, 5, 7], TRUSTED_WEIGHT + 1), "mip")
    assert problem.cheapest(progress=reports.append) == [(1,)]
    assert reports[-1].bound <= 1


def test_it_serves_first_where_there_are_weights():
    assert forced(packing([6] * 4, 3, 11), "mip").first() is None
    problem = packing([6, 5, 6, 5], 2, 11)
    problem.verify(forced(problem, "mip").first(workers=2))
