"""The portfolio, which gives several algorithms turns at one question. Nothing else gives turns.

No algorithm is good at every problem, and only trying tells which is. So they share the time, by
the weights in `shares.py`, and post what they find in one `Findings` until that has the answer.

1. The first algorithm has a head start, in which most problems end. Each of the others is set up
   on its first turn, so an easy problem pays for none of them.
2. The next turn goes to the algorithm that has been charged least, relative to its weight. A turn
   is a quarter as long as all of that algorithm's work so far.
3. If any algorithm has a forecast, the one with the shortest is the *favorite*. The others then
   keep only a part of their weight, which is larger the longer the favorite still needs.

Work is measured in *steps* of a few nanoseconds. A *repeatable* portfolio charges the steps that
the algorithms count, and ignores forecasts, so its turns are the same on every run and engine. Any
other portfolio charges the time that a turn took, and runs algorithms side by side on its threads.
"""

import math
import time
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, Self

from dlx_sudoku.errors import SearchTimeout
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import SHORTEST_TURN, Algorithm, Budget, SavedState, Work
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.shares import Share

TURN_GROWTH = 1 / 4
TRIAL_SHARE = 0.04  # the least factor on an algorithm's weight while another is the favorite
MOST_ADVANCE = 8  # Work that cannot pause is at most this many times an algorithm's share so far.
SAVED_SHARE = 1 / 4  # An algorithm that has done less of the work is left out of a checkpoint.


class _Account:
    """An algorithm, and the steps that it has worked and has been charged for."""

    worked = charged = 0.0

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm

    @property
    def turn(self) -> float:
        """The length of its next turn. A negative charge is what is left of the head start."""
        return max(SHORTEST_TURN, self.worked * TURN_GROWTH, -self.charged)


class Portfolio:
    """The algorithms that work on one question. Close it, or use it in a `with` statement.

    Args:
        job: The subproblem, with the clock, engine, threads and memory to use on it.
        shares: The algorithms, as a table of `shares.py`.
        findings: Their shared results, which also tell when the question is answered.
        repeatable: Whether the turns must be the same on every run.

    Attributes:
        steps: The work in all finished turns.
        patience: A repeatable portfolio gives up after this many steps without a new solution.
        horizon: The seconds after which the caller will stop it. Longer forecasts are cut to this.
    """

    steps = 0.0
    patience = horizon = math.inf
    _is_closed = False
    _stuck = False  # Every algorithm is done or has no promise.
    _idle_steps = 0.0
    _found_before = 0  # the solutions that were known when the latest turn ended
    _turn: tuple[_Account, float, float] | None = None  # an account, its first and last step

    def __init__(
        self, job: Job, shares: Sequence[Share], findings: Findings, *, repeatable: bool = False
    ) -> None:
        if job.algorithms is not None:
            shares = [share.at_once() for share in shares if share.name in job.algorithms]
        self.job, self.findings, self._shares, self._repeatable = job, findings, shares, repeatable
        self._accounts: dict[Share, _Account] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Make the algorithms give back their memory, tasks and processes."""
        if not self._is_closed:
            self._is_closed = True
            for account in self._accounts.values():
                account.algorithm.close()

    @property
    def gave_up(self) -> bool:
        """Whether its patience has run out, or no algorithm can go on."""
        return not self.findings.complete and (self._stuck or self._idle_steps >= self.patience)

    @property
    def is_over(self) -> bool:
        """Whether the findings are enough for now, or it has given up."""
        return self.findings.is_enough or self._stuck or self._idle_steps >= self.patience

    @property
    def favorite(self) -> Algorithm | None:
        """The algorithm with the shortest forecast, or else the first one."""
        algorithms = [account.algorithm for account in self._accounts.values()]
        return min(algorithms, key=_forecast, default=None)

    @property
    def fraction(self) -> float:
        """A guess at the share of the work that is done."""
        return favorite.fraction if (favorite := self.favorite) else 0

    @property
    def nodes(self) -> int:
        """How many times any algorithm has chosen or tried an option."""
        return sum(account.algorithm.nodes for account in self._accounts.values())

    def forecast(self) -> float:
        """A guess at the seconds that it still needs."""
        return _forecast(favorite) if (favorite := self.favorite) else math.inf

    def saved_state(self) -> SavedState:
        """What a checkpoint should keep of the algorithms, by their names."""
        state = dict(self.findings.saved)
        for share, account in self._accounts.items():
            if share.name in state or account.worked >= SAVED_SHARE * self.steps:
                state[share.name] = account.algorithm.saved_state()
        return {name: saved for name, saved in state.items() if saved}

    # Four ways to drive it

    def run(self) -> None:
        """Work until it is over or the job's time is up, with reports of progress, and close."""
        with self:
            while not self.is_over:
                self.do_round()
            self.findings.report(self.job, 1, self.nodes)

    def do_round(self) -> None:
        """Work for one round. Unless it is over then, report, and raise if the time is up."""
        self.advance(self.job.round_seconds)
        if not self.is_over:
            self.findings.report(self.job, self.fraction, self.nodes)
            self.findings.check(self.job.deadline)

    def run_within(self, outer: Algorithm) -> Work:
        """Work until it is over, and close, as a part of another algorithm's `work`."""
        with self:
            while not self.is_over:
                before = self.steps
                self._take_turn(outer.budget.end, outer.budget.threads)
                if self._repeatable:
                    outer.steps += self.steps - before
                yield

    def advance(self, seconds: float) -> None:
        """Give turns until it is over, or for about this long. The caller must check the clock."""
        end = time.monotonic() + seconds
        while not self.is_over:
            try:
                self._take_turn(end, self.job.workers)
            except SearchTimeout:  # A long set-up raised it, without the partial result.
                return
            if time.monotonic() >= end:
                return

    # Turns

    def _take_turn(self, end: float, threads: int) -> None:
        if not self._repeatable:
            if accounts := self._choose(threads):
                self._work_side_by_side(accounts, end, threads)
            return
        if self._turn is None:
            if not (accounts := self._choose(1)):
                return
            steps = accounts[0].algorithm.steps
            length = min(accounts[0].turn, self.patience - self._idle_steps)
            self._turn = accounts[0], steps, steps + length
        # The clock may interrupt a turn, but only steps end it.
        account, first_step, last_step = self._turn
        algorithm = account.algorithm
        algorithm.advance(Budget(self.findings, last_step, end, threads))
        if algorithm.steps >= last_step or algorithm.done or not algorithm.promise:
            self._turn, steps = None, algorithm.steps - first_step
            self._charge(account, steps)
            self._idle_steps = (
                0 if self.findings.found > self._found_before else self._idle_steps + steps
            )
            self._found_before = self.findings.found

    def _work_side_by_side(self, accounts: list[_Account], end: float, threads: int) -> None:
        from dlx_sudoku.runtime.threads import run_together

        step_seconds = self.job.step_seconds
        end = min(end, time.monotonic() + accounts[0].turn * step_seconds)
        spare = threads - len(accounts)  # Only the last algorithm can use several threads.
        budgets = [
            Budget(self.findings, math.inf, end, 1 if a.algorithm.single_threaded else 1 + spare)
            for a in accounts
        ]

        def work(account: _Account, budget: Budget) -> None:
            began = time.monotonic()
            account.algorithm.advance(budget)
            self._charge(
                account, (time.monotonic() - began) / step_seconds, budget.threads / threads
            )

        def stop() -> None:
            for budget in budgets:
                budget.end = 0

        # The last algorithm may be slow to pause, so it runs here, where Ctrl-C can interrupt it.
        works = [partial(work, *pair) for pair in zip(accounts, budgets, strict=True)]
        run_together(works[::-1], stop)

    def _charge(self, account: _Account, steps: float, share_of_threads: float = 1) -> None:
        account.worked += steps
        self.steps += steps * share_of_threads
        if not account.algorithm.is_productive:
            account.charged += steps * share_of_threads
        account.algorithm.is_productive = False

    def _choose(self, threads: int) -> list[_Account]:
        """The algorithms whose turn it is: one for each thread, until one can use all the rest."""
        if not self._accounts and self._shares:
            first = self._set_up(self._shares[0])
            first.charged = -first.algorithm.head_start if self.job.algorithms is None else 0
            if first.algorithm.promise:
                return [first]
        chosen: list[_Account] = []
        for share in self._queue():
            if share not in self._accounts:
                self._set_up(share)
                return self._choose(threads)  # Its place in the queue is known only now.
            chosen.append(self._accounts[share])
            if len(chosen) == threads or not chosen[-1].algorithm.single_threaded:
                break
        self._stuck = not chosen
        return chosen

    def _queue(self) -> list[Share]:
        """The algorithms that can work, the least charged first."""
        favorite, trial = None, 1.0
        if not self._repeatable and (favorite := self.favorite):
            seconds_left = min(_forecast(favorite), self.horizon)
            steps_left = seconds_left / self.job.step_seconds
            # Early forecasts are often far too long, so the cube root damps them.
            trial = TRIAL_SHARE * math.cbrt(1 + steps_left / (self.steps + 1))
        # If even the shortest forecast is very long, work that cannot pause may begin early.
        advance = min(trial, MOST_ADVANCE) if 1 < trial < math.inf else 1
        trial = min(trial, 1)
        places: dict[Share, float] = {}
        for share in self._shares:
            if (account := self._accounts.get(share)) is None:
                places[share] = share.wait
            elif not (algorithm := account.algorithm).done and (promise := algorithm.promise):
                weight = share.weight * promise
                weight *= 1 if algorithm is favorite or share.steady else trial
                charge = account.charged + algorithm.least_turn / advance
                places[share] = share.wait + charge / weight
        return sorted(places, key=places.__getitem__)

    def _set_up(self, share: Share) -> _Account:
        make = share.algorithm
        algorithm = (_load(make) if isinstance(make, str) else make)(self.job, self.findings)
        account = self._accounts[share] = _Account(algorithm)
        return account


def _forecast(algorithm: Algorithm) -> float:
    return math.inf if algorithm.done else algorithm.forecast()


@cache
def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"dlx_sudoku.search.algorithms.{module}"), name)
