"""The rule for turns, on algorithms that do nothing but take time."""

import math
import signal
import threading
import time
from types import SimpleNamespace

import pytest

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search import portfolio as portfolios
from dlx_sudoku.search.algorithm import SHORTEST_TURN, Algorithm
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import Share


def counting_steps(log, needs=math.inf):
    class Stepper(Algorithm):
        def work(self):
            log.append(self)
            while self.steps < needs:
                self.steps += 1000
                yield
            self.findings.finish()

    return Stepper


def run(*shares, patience=math.inf, **settings):
    portfolio = Portfolio(Job(workers=1), shares, Findings(), **settings)
    portfolio.patience = patience
    portfolio.run()
    return portfolio


def test_an_easy_problem_sets_up_only_the_first_algorithm():
    log = []
    run(Share(counting_steps(log, 5000), 1), Share(counting_steps(log), 1), repeatable=True)
    assert len(log) == 1


def test_the_work_follows_the_weights_and_the_waits():
    log, long = [], 100 * SHORTEST_TURN
    shares = [Share(counting_steps(log, long), 1), Share(counting_steps(log), 1 / 4)]
    late, never = (Share(counting_steps(log), 1, wait=wait) for wait in (long / 2, 2 * long))
    run(*shares, late, never, repeatable=True)
    assert [algorithm.steps / long for algorithm in log] == pytest.approx(
        [1, 1 / 4, 1 / 2], rel=0.4
    )


def test_patience_is_exact():
    log = []
    portfolio = run(Share(counting_steps(log), 1), patience=555_000, repeatable=True)
    assert (portfolio.gave_up, log[0].steps) == (True, 555_000)


@pytest.mark.parametrize("needs", [(10, 1e9), (1e9, 10), (10, 30), (30, 10)])
def test_the_slower_of_two_algorithms_gets_little_time(monkeypatch, needs):
    # The clock is a model, so that no load on the machine can change the result.
    clock = [0.0]
    monkeypatch.setattr(portfolios, "time", SimpleNamespace(monotonic=lambda: clock[0]))

    def needing(seconds):
        class Timed(Algorithm):
            left = seconds

            def forecast(self):
                return self.left

            def advance(self, budget):
                spent = max(budget.end - clock[0], 1e-4)
                self.left, clock[0] = self.left - spent, clock[0] + spent
                if self.left <= 0:
                    self.findings.finish()

        return Share(Timed, 1)

    run(*map(needing, needs))
    assert 10 <= clock[0] < 10.7


def test_with_several_workers_algorithms_run_side_by_side_and_are_closed():
    meeting, threads, closed = threading.Barrier(2, timeout=60), [], []

    class Idle(Algorithm):
        def advance(self, budget):
            threads.append(budget.threads)

    class Meeting(Algorithm):
        single_threaded = True

        def work(self):
            try:
                meeting.wait()
                self.findings.finish()
                yield
            finally:
                closed.append(self)

    shares = [Share(Idle, 1e-9), Share(Meeting, 1), Share(Meeting, 1)]
    Portfolio(Job(workers=5), shares, Findings()).run()
    assert (len(closed), threads[0], threads[-1]) == (2, 5, 3)


def test_a_childs_progress_is_a_share_of_its_parents():
    reports = []
    job = Job(progress=reports.append)
    job.child(share=0.25).report(1, 3, 10)
    job.child().report(0.9, 99, 99)
    job.child(share=0.5, solutions=lambda found: 3 + found).report(0.5, 4, 5)
    assert [(r.fraction, r.solutions, r.nodes) for r in reports] == [(0.25, 3, 10), (0.5, 7, 15)]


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

    shares = [Share(Slow, 1), Share(Slow, 1)]
    with pytest.raises(KeyboardInterrupt):
        Portfolio(Job(timeout=10, workers=2), shares, Findings()).run()
    assert events == ["paused", "closed", "closed"]
