"""The rule for turns, on algorithms that do nothing but take time."""

import ast
import math
import os
import signal
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search import algorithms
from dlx_sudoku.search import portfolio as portfolios
from dlx_sudoku.search.algorithm import Algorithm
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.portfolio import SHORTEST_TURN, Portfolio

LONG = 2000 * SHORTEST_TURN


class Race(Findings):
    """The findings of stand-ins, with a model clock, so that no load can change a result."""

    log_gap, clock = 1.0, 0.0


def stand_in(needs=math.inf, **traits):
    """An algorithm that answers after this many steps. Its traits may be functions of itself."""

    class StandIn(Algorithm):
        def advance(self, budget):
            race, pace = self.findings, self.job.step_seconds
            steps = min(budget.steps - self.steps, (budget.end - race.clock) / pace, needs)
            self.steps, race.clock = self.steps + steps, race.clock + steps * pace
            race.log_gap = max(race.log_gap - steps * getattr(self, "closes", 0), 0)
            self.is_productive = getattr(self, "lists", False)
            race.work[StandIn] = self.steps
            if self.steps >= needs:
                race.finish()

    for name, trait in traits.items():
        is_method = name == "steps_left" or not callable(trait)
        setattr(StandIn, name, trait if is_method else property(trait))
    return StandIn


def honest(needs, **traits):
    return stand_in(needs, steps_left=lambda self: needs - self.steps, **traits)


@pytest.fixture(params=[True, False], ids=["by steps", "by the clock"])
def repeatable(request):
    return request.param


@pytest.fixture
def race(monkeypatch):
    """Call it to run a table to its end. It returns the work of each algorithm."""

    def run(*table, repeatable=False, limit=1, patience=math.inf):
        findings = Race()
        findings.work, findings.limit = dict.fromkeys(table, 0), limit
        monkeypatch.setattr(
            portfolios, "time", SimpleNamespace(perf_counter=lambda: findings.clock)
        )
        portfolio = Portfolio(Job(workers=1), table, findings, repeatable=repeatable)
        portfolio.patience = patience
        portfolio.run()
        assert portfolio.gave_up != findings.complete
        return list(findings.work.values())

    return run


def test_an_easy_problem_makes_only_the_first_algorithm(race, repeatable):
    def too_soon(job, findings):
        raise AssertionError

    assert race(stand_in(5000), too_soon, repeatable=repeatable) == [5000, 0]


def test_the_time_follows_the_weights(race, repeatable):
    table = stand_in(LONG, suits=True), stand_in(is_general=True), stand_in()
    work = race(*table, stand_in(applies=False), repeatable=repeatable)
    assert work == pytest.approx([LONG, LONG / 4, LONG / 16, 0], rel=0.3)


def test_an_algorithm_joins_once_it_is_owed_its_set_up(race, repeatable):
    late, never = (stand_in(least_turn=LONG * factor) for factor in (0.5, 2))
    work = race(stand_in(LONG), late, never, repeatable=repeatable)
    assert work == pytest.approx([LONG, LONG / 2, 0], rel=0.5)


def test_an_algorithm_that_stops_applying_gets_no_more(race, repeatable):
    brief = stand_in(applies=lambda self: self.steps < LONG / 10)
    assert race(stand_in(LONG), brief, repeatable=repeatable)[1] < LONG / 7
    assert LONG / 10 <= race(brief, repeatable=repeatable)[0] < LONG / 7


def test_one_that_keeps_listing_solutions_runs_alone(race, repeatable):
    assert race(stand_in(LONG, lists=True), stand_in(suits=True), repeatable=repeatable)[1] == 0


@pytest.mark.parametrize("other", [3 * LONG, 1e9 * LONG])
@pytest.mark.parametrize(("limit", "most"), [(math.inf, 1.15), (2, 1.6)])
def test_the_shortest_forecast_leads(race, repeatable, other, limit, most):
    for table in [honest(LONG), honest(other)], [honest(other, is_general=True), honest(LONG)]:
        assert sum(race(*table, repeatable=repeatable, limit=limit)) < most * 1.25 * LONG


def test_steady_progress_makes_a_forecast(race, repeatable):
    steady = stand_in(LONG, distance=lambda self: 1 - self.steps / LONG)
    work = race(stand_in(is_general=True), steady, repeatable=repeatable, limit=math.inf)
    assert work[0] < LONG / 5


def test_a_hopeless_forecast_gives_no_lead(race, repeatable):
    work = race(honest(1e9 * LONG), stand_in(LONG), repeatable=repeatable, limit=math.inf)
    assert work[0] < 1.3 * LONG


@pytest.mark.parametrize(
    ("limit", "suits", "left"),
    [(math.inf, False, 1 / 12), (math.inf, True, 1 / 3), (1, False, 1 / 3)],
)
def test_a_false_forecast_cannot_starve_the_others(race, repeatable, limit, suits, left):
    liar = stand_in(steps_left=lambda self: 0, suits=suits)
    work = race(liar, stand_in(LONG, suits=suits), repeatable=repeatable, limit=limit)
    assert LONG / sum(work) == pytest.approx(left / 2, rel=0.3)


def test_the_one_that_closes_the_gap_leads_as_far_as_its_pace_warrants(race):
    def others_part(pace):
        work = race(stand_in(LONG, closes=pace), stand_in(closes=pace / 10))
        return work[1] / sum(work)

    assert others_part(0.8 / LONG) == pytest.approx(1 / 5, rel=0.25)
    assert others_part(0.001 / LONG) == pytest.approx(1 / 2, rel=0.25)


def test_a_lead_ends_when_its_gains_are_long_past(race):
    early = stand_in(closes=lambda self: (self.steps < LONG / 10) * 5 / LONG)
    assert race(early, stand_in(LONG))[0] < 1.3 * LONG


def test_patience_is_exact(race):
    assert race(stand_in(), patience=555_000, repeatable=True) == [555_000]


def test_no_algorithm_imports_another():
    folder, helpers = Path(algorithms.__file__).parent, {"checking", "pricing"}
    for path in folder.rglob("*.py"):
        own = Path(path.relative_to(folder).parts[0]).stem
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(algorithms.__name__):
                assert node.module.split(".")[3] in {own, *helpers}, path


def test_with_several_workers_algorithms_run_side_by_side_and_are_closed():
    meeting, threads, closed = threading.Barrier(2, timeout=60), [], []

    class Idle(Algorithm):
        def advance(self, budget):
            threads.append(budget.threads)

    class Meeting(Algorithm):
        single_threaded = suits = True

        def work(self):
            try:
                meeting.wait()
                self.findings.finish()
                yield
            finally:
                closed.append(self)

    shares = [Idle, Meeting, Meeting]
    Portfolio(Job(workers=5), shares, Findings()).run()
    assert (len(closed), threads[0], threads[-1]) == (2, 5, 3)


def test_a_childs_progress_is_a_share_of_its_parents():
    reports = []
    job = Job(progress=reports.append)
    job.child(share=0.25).report(1, 3, 10)
    job.child().report(0.9, 99, 99)
    job.child(share=0.5, solutions=lambda found: 3 + found).report(0.5, 4, 5)
    assert [(r.fraction, r.solutions, r.nodes) for r in reports] == [(0.25, 3, 10), (0.5, 7, 15)]


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal to a thread.")
def test_ctrl_c_waits_for_an_algorithm_that_is_slow_to_pause():
    events = []

    class Slow(Algorithm):
        single_threaded = True

        def work(self):
            try:
                while threading.current_thread() is threading.main_thread():
                    yield
                time.sleep(0.1)  # The main thread now waits for this one.
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                time.sleep(0.1)
                events.append("paused")
                yield
            finally:
                events.append("closed")

    shares = [Slow, Slow]
    with pytest.raises(KeyboardInterrupt):
        Portfolio(Job(timeout=10, workers=2), shares, Findings()).run()
    assert events == ["paused", "closed", "closed"]
