"""The interface between an algorithm and the portfolio. See docs/internals.md to add one."""

import math
import time
from collections.abc import Generator
from typing import Any

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.findings import Findings

QUANTUM = 100_000  # the steps to do between two pauses: under a millisecond's worth
ENTRY_STEPS = 100  # what a pass in Python takes for each entry, option and item of a matrix
ANALYSIS_PASSES = 4  # what it takes to find the structure of a matrix, in such passes
IMPORT_STEPS = 16_000_000  # what it takes to import a large library, such as igraph or HiGHS

SavedState = dict[str, Any]
"""What a checkpoint keeps of an algorithm, in values that JSON can hold, or bytes."""

Work = Generator[None, None, None]


class Budget:
    """What an algorithm may use in one call of `advance`.

    Attributes:
        steps: The algorithm stops when its own `steps` reach this, which may be infinite.
        end: It also stops at this time of `time.perf_counter`.
        threads: How many threads it may use.
    """

    __slots__ = ("_findings", "end", "steps", "threads")

    def __init__(self, findings: Findings, steps: float, end: float, threads: int) -> None:
        self._findings, self.steps, self.end, self.threads = findings, steps, end, threads

    @property
    def seconds(self) -> float:
        """The time that is left."""
        return max(self.end - time.perf_counter(), 0)

    @property
    def is_over(self) -> bool:
        """Whether the time is up, or the question needs no more work for now."""
        return time.perf_counter() >= self.end or self._findings.is_enough


class Algorithm:
    """One way to answer a question. It shares only the `findings` with the other algorithms.

    It imports none of them. For a smaller problem that arises on the way, it may run a portfolio of
    its own, with a table of `shares.py`.

    A subclass writes `work`, or else `advance`. Its constructor should be quick.

    Attributes:
        budget: The budget of the current call of `advance`.
        done: Whether it has nothing more to give. The question may still be open then.
        steps: The work that it has counted. In a repeatable portfolio, the values at which it
            pauses must not depend on the clock or the engine.
        is_productive: The algorithm sets this if the current turn has found a wanted solution.
            The portfolio does not charge it for such a turn. A mere improvement in cost must not
            set it, since a large problem has so many that no other algorithm would get a turn.
        single_threaded: Whether it uses one core and rarely holds the GIL, so that other
            algorithms can run beside it.
    """

    budget: Budget
    done = is_productive = single_threaded = False
    steps = 0.0
    _work: Work | None = None

    def __init__(self, job: Job, findings: Any) -> None:
        self.job, self.findings = job, findings

    def work(self) -> Work:
        """Do all the work, and yield about every millisecond, where it may be paused."""
        raise NotImplementedError

    def advance(self, budget: Budget) -> None:
        """Work until the budget is spent. However small that is, make some progress."""
        self.budget, self._work = budget, self._work or self.work()
        for _ in self._work:
            if self.steps >= budget.steps or budget.is_over or not self.applies:
                return
        self.done = True

    def close(self) -> None:
        """Release resources. Closing `work` runs its `finally` blocks and ends its `with`s."""
        if self._work:
            self._work.close()

    @property
    def applies(self) -> bool:
        """Whether it can be of any use now. If not, it gets no turn."""
        return True

    @property
    def is_general(self) -> bool:
        """Whether it is among the best on many kinds of problem, which earns it more time."""
        return False

    @property
    def suits(self) -> bool:
        """Whether this problem is of the kind that it is made for, which earns it the most time."""
        return False

    @property
    def least_turn(self) -> float:
        """The steps of its set-up, or of other work that cannot pause. It waits to be owed them."""
        return 0

    @property
    def python_pass(self) -> int:
        """The steps of one pass in Python over the job's matrix: the unit of a set-up's cost."""
        matrix = self.job.matrix
        return ENTRY_STEPS * (len(matrix.items) + matrix.option_count + matrix.item_count)

    @property
    def fraction(self) -> float:
        """A guess at the share of its work that is done."""
        return 0

    @property
    def nodes(self) -> int:
        """How many times it has chosen or tried an option."""
        return 0

    @property
    def distance(self) -> float:
        """How far the end is, in any unit. The portfolio forecasts from the pace at which it falls.

        An algorithm whose `fraction` rises steadily returns what is left of that.
        """
        return float(self.findings.log_gap)

    def steps_left(self) -> float:
        """Its own forecast of the steps that it needs to answer the question, or else infinity.

        In a repeatable portfolio, this and `distance` must not depend on the clock or the engine.
        """
        return math.inf

    def split_for_next_task(self) -> bool:
        """If it can, end its work by making what is left of a count easier."""
        return False

    def saved_state(self) -> SavedState:
        """Its state for a checkpoint. The next run finds it in `findings.saved`, by name."""
        return {}
