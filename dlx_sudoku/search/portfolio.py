"""The portfolio, which gives several algorithms turns at one question. Nothing else gives turns.

No algorithm is good at every problem, and only trying tells which is. So they share the time, and
post what they find in one `Findings` until that has the answer.

1. The first algorithm works alone for about as long as the core takes to set up another. Most
   problems end there, and pay nothing for the others.
2. Then each algorithm that applies has a *weight*: 1, or 4 if it is general, or 16 if the problem
   suits it. The next turn goes to the one that has been charged least for its weight, counting the
   set-up that lies before it. A turn is a quarter as long as all of that algorithm's work so far.
3. The *leader* is the algorithm with the shortest forecast of when it will end. Most forecasts come
   from the pace at which an algorithm has lately done its work, or closed the gap in cost.
   The nearer the leader's end, the more it takes of the time of all others. It leaves them at least
   a third of their time, or a twelfth if they must count all solutions and the problem does not
   suit them.

Work is measured in *steps* of a few nanoseconds. A *repeatable* portfolio charges the steps that
the algorithms count, so its turns are the same on every run. Any other portfolio charges the time
that a turn took, and runs algorithms side by side on its threads.
"""

import math
import time
from collections import deque
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, Self

from dlx_sudoku.errors import SearchTimeout
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import QUANTUM, Algorithm, Budget, SavedState, Work
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.shares import Share, name_of

SHORTEST_TURN = 2 * QUANTUM
TURN_GROWTH = 1 / 4
WEIGHT_RATIO = 4
CORE_SPEEDUP = 16  # The core takes in a matrix this many times as fast as Python passes over it.
# The least part of its weight that a leader leaves to another algorithm. It is larger for one that
# may end the search at any moment, whatever the forecasts say.
LEFT_IF_LUCKY, LEFT_IN_A_COUNT = 1 / 3, 1 / 12
SAVED_SHARE = 1 / 4  # An algorithm that has done less of the work is left out of a checkpoint.


class _Account:
    """An algorithm, and the steps that it has worked and has been charged for."""

    worked = charged = 0.0

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm
        # After each recent turn: the portfolio's steps, and this algorithm's work and gain so far.
        # The *gain* is how much its turns have lowered its `distance`.
        self._marks = deque([(0.0, 0.0, 0.0)])

    @property
    def weight(self) -> float:
        return WEIGHT_RATIO ** (2 if self.algorithm.suits else self.algorithm.is_general)

    def note_turn(self, now: float, gain: float) -> None:
        """Record a turn, and forget those from before the latter half of the search."""
        self._marks.append((now, self.worked, self._marks[-1][2] + gain))
        while self._marks[1][0] < now / 2:
            self._marks.popleft()

    def steps_left(self) -> float:
        """The algorithm's own forecast, or the one from its recent pace if that is shorter."""
        if (algorithm := self.algorithm).done:
            return math.inf
        (_, worked_before, gain_before), (_, worked, gain) = self._marks[0], self._marks[-1]
        pace = (gain - gain_before) / (worked - worked_before + 1)
        by_pace = max(algorithm.distance, 0) / pace if pace > 0 else math.inf
        return min(algorithm.steps_left(), by_pace)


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
    _stuck = False  # Every algorithm is done or does not apply.
    _head_start = 0.0
    _idle_steps = 0.0
    _found_before = 0  # the solutions that were known when the latest turn ended
    # The repeatable turn under way: its account, its first and last step, and its distance.
    _turn: tuple[_Account, float, float, float] | None = None

    def __init__(
        self, job: Job, shares: Sequence[Share], findings: Findings, *, repeatable: bool = False
    ) -> None:
        if job.algorithms is not None:
            shares = [share for share in shares if {share, name_of(share)} & set(job.algorithms)]
        self.job, self.findings, self._shares, self._repeatable = job, findings, shares, repeatable
        self._accounts: list[_Account] = []  # in the order of the table

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Make the algorithms give back their memory, tasks and processes."""
        if not self._is_closed:
            self._is_closed = True
            for account in self._accounts:
                account.algorithm.close()

    @property
    def gave_up(self) -> bool:
        """Whether its patience has run out, or no algorithm can go on."""
        return not self.findings.complete and (self._stuck or self._idle_steps >= self.patience)

    @property
    def is_over(self) -> bool:
        """Whether the findings are enough for now, or it has given up."""
        return self.findings.is_enough or self.gave_up

    @property
    def favorite(self) -> Algorithm | None:
        """The algorithm with the shortest forecast, or else the first one."""
        account = min(self._accounts, key=_Account.steps_left, default=None)
        return account.algorithm if account else None

    @property
    def fraction(self) -> float:
        """A guess at the share of the work that is done."""
        return favorite.fraction if (favorite := self.favorite) else 0

    @property
    def nodes(self) -> int:
        """How many times any algorithm has chosen or tried an option."""
        return sum(account.algorithm.nodes for account in self._accounts)

    def saved_state(self) -> SavedState:
        """What a checkpoint should keep of the algorithms, by their names."""
        state = dict(self.findings.saved)
        for share, account in zip(self._shares, self._accounts, strict=False):
            if (name := name_of(share)) in state or account.worked >= SAVED_SHARE * self.steps:
                state[name] = account.algorithm.saved_state()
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
        end = time.perf_counter() + seconds
        while not self.is_over:
            try:
                self._take_turn(end, self.job.workers)
            except SearchTimeout:  # A long set-up raised it, without the partial result.
                return
            if time.perf_counter() >= end:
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
            length = min(self._turn_length(accounts[0]), self.patience - self._idle_steps)
            self._turn = accounts[0], steps, steps + length, accounts[0].algorithm.distance
        # The clock may interrupt a turn, but only steps end it.
        account, first_step, last_step, distance = self._turn
        algorithm = account.algorithm
        algorithm.advance(Budget(self.findings, last_step, end, threads))
        if algorithm.steps >= last_step or algorithm.done or not algorithm.applies:
            self._turn, steps = None, algorithm.steps - first_step
            self._charge(account, steps, distance)
            self._idle_steps = (
                0 if self.findings.found > self._found_before else self._idle_steps + steps
            )
            self._found_before = self.findings.found

    def _turn_length(self, account: _Account) -> float:
        return max(SHORTEST_TURN, account.worked * TURN_GROWTH, self._head_start - account.charged)

    def _work_side_by_side(self, accounts: list[_Account], end: float, threads: int) -> None:
        step_seconds = self.job.step_seconds
        end = min(end, time.perf_counter() + self._turn_length(accounts[0]) * step_seconds)
        spare = threads - len(accounts)  # Only the last algorithm can use several threads.
        budgets = [
            Budget(self.findings, math.inf, end, 1 if a.algorithm.single_threaded else 1 + spare)
            for a in accounts
        ]

        def work(account: _Account, budget: Budget) -> None:
            began, distance = time.perf_counter(), account.algorithm.distance
            account.algorithm.advance(budget)
            steps = (time.perf_counter() - began) / step_seconds
            self._charge(account, steps, distance, budget.threads / threads)

        def stop() -> None:
            for budget in budgets:
                budget.end = 0

        if len(accounts) == 1:
            return work(accounts[0], budgets[0])
        from dlx_sudoku.runtime.threads import run_together

        # The last algorithm may be slow to pause, so it runs here, where Ctrl-C can interrupt it.
        works = [partial(work, *pair) for pair in zip(accounts, budgets, strict=True)]
        run_together(works[::-1], stop)

    def _charge(self, account: _Account, steps: float, distance: float, threads: float = 1) -> None:
        """Book a turn, which began at this distance and had this share of the threads."""
        account.worked += steps
        self.steps += steps * threads
        account.note_turn(self.steps, distance - account.algorithm.distance)
        if not account.algorithm.is_productive:
            account.charged += steps * threads
        account.algorithm.is_productive = False

    def _choose(self, threads: int) -> list[_Account]:
        """The algorithms whose turn it is: one for each thread, until one can use all the rest."""
        if not self._accounts and self._shares:
            first = self._open_account().algorithm
            if self.job.algorithms is None:
                self._head_start = SHORTEST_TURN + first.python_pass / CORE_SPEEDUP
        if self._head_start:
            if (account := self._accounts[0]).charged < self._head_start and _can_work(account):
                return [account]
            self._head_start = 0
        while len(self._accounts) < len(self._shares):
            self._open_account()
        chosen: list[_Account] = []
        for account in self._queue():
            chosen.append(account)
            if len(chosen) == threads or not account.algorithm.single_threaded:
                break
        self._stuck = not chosen
        return chosen

    def _open_account(self) -> _Account:
        make = self._shares[len(self._accounts)]
        algorithm = (_load(make) if isinstance(make, str) else make)(self.job, self.findings)
        self._accounts.append(_Account(algorithm))
        return self._accounts[-1]

    def _queue(self) -> list[_Account]:
        """The algorithms that can work. The one that has had least for its weight comes first."""
        weights = {account: account.weight for account in self._accounts if _can_work(account)}
        if len(weights) > 1:
            steps_left = {account: account.steps_left() for account in weights}
            leader = min(weights, key=steps_left.__getitem__)
            soonest = min(steps_left[leader], self.horizon / self.job.step_seconds)
            # Early forecasts are often far too long, so the cube root damps them.
            doubt = math.cbrt(1 + soonest / (self.steps + 1))
            for account in [account for account in weights if account is not leader]:
                may_be_lucky = self.findings.wants_few or account.algorithm.suits
                left = doubt * (LEFT_IF_LUCKY if may_be_lucky else LEFT_IN_A_COUNT)
                weights[leader] += weights[account] * max(1 - left, 0)
                weights[account] *= min(left, 1)
        return sorted(weights, key=lambda a: (a.charged + a.algorithm.least_turn) / weights[a])


def _can_work(account: _Account) -> bool:
    return not account.algorithm.done and account.algorithm.applies


@cache
def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"dlx_sudoku.search.algorithms.{module}"), name)
