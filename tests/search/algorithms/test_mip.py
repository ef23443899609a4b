"""HiGHS's process: it works only in its turns, ends with us, and is not needed."""

import json
import math
import os
import random
import signal
import subprocess
import sys
import time
from itertools import product
from pathlib import Path

import pytest
from models import forced, queens, random_problem

from dlx_sudoku import Problem
from dlx_sudoku.search.algorithms.mip import MOST_WEIGHT, start_highs
from dlx_sudoku.search.algorithms.mip.child import Model, Solver


def state_of(pid):
    """The letter that Linux shows for a process, where Z or X means that it has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "X"


def comes_to(pid, states):
    end = time.monotonic() + 10
    while state_of(pid) not in states and time.monotonic() < end:
        time.sleep(0.005)
    return state_of(pid) in states


def job_of(problem):
    return problem._job(None, 1, None, "auto")


def test_the_child_is_stopped_between_turns_and_gone_after_the_last():
    highs = start_highs(job_of(queens(8)), [0] * 64)
    highs.run(0.001)
    assert comes_to(highs._child.pid, "T")
    highs.close()
    assert state_of(highs._child.pid) == "X"


@pytest.mark.no_cover
def test_a_stopped_child_ends_when_its_parent_is_killed():
    program = """
from dlx_sudoku import Problem
from dlx_sudoku.search.algorithms.mip import start_highs
highs = start_highs(Problem([["a"]])._job(None, 1, None, "auto"), [0])
highs.run(0)
print(highs._child.pid, flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as parent:
        child = int(parent.stdout.readline())
        assert comes_to(child, "T")
        os.kill(parent.pid, signal.SIGKILL)
        assert comes_to(child, "ZX")


@pytest.mark.parametrize("executable", ["", "/no/such/python", "/bin/false"])
def test_the_others_go_on_without_it(monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    problem = queens(6, costs=range(36))
    assert len(forced(problem, "mip", "finding", "learning").cheapest(4)) == 4


def test_the_program_writes_every_solution_and_only_true_bounds(capsys, tmp_path):
    for seed in range(40):
        rng = random.Random(seed)
        problem = random_problem(rng, most_options=6, weighted=seed % 2)
        costs = [rng.randint(-9, 9) for _ in problem.options]
        include, exclude = [0] * (seed % 5 == 0), [1] * (seed % 7 == 0)
        left = set(problem.given(include=include, exclude=exclude).solutions())
        every, known = left.copy(), max(left, default=())
        (tmp_path / "known").write_bytes(bytes(option in known for option in problem.options))
        with open(tmp_path / "known") as file:
            model = Model(problem._naming.matrix.arguments(), include, exclude)
            Solver(model, costs, file.fileno()).run()
        for message in map(json.loads, capsys.readouterr().out.splitlines()):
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


def test_it_is_not_trusted_with_large_weights():
    assert start_highs(job_of(packing([MOST_WEIGHT + 1], 1, 10**6)), [0]) is None


def test_it_serves_first_where_there_are_weights():
    assert forced(packing([6] * 4, 3, 11), "mip").first() is None
    problem = packing([6, 5, 6, 5], 2, 11)
    problem.verify(forced(problem, "mip").first(workers=2))
