"""Cuts a problem into parts that can be swept, for every question about all solutions.

It takes one subproblem at a time, and simplifies it. If several components are left, each gets a
portfolio of its own. A single component is swept, and is halved if a layer outgrows the memory.
Only one sweep exists at a time, so all of this fits in the job's one budget of memory.
"""

import base64
import hashlib
import math
from collections.abc import Generator
from typing import Any

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithm import SavedState, Work
from dlx_sudoku.search.algorithms.sweep.layers import Layer
from dlx_sudoku.search.algorithms.sweep.passes import MEMORY_SHARE, Sweep, Sweeping, TooLarge
from dlx_sudoku.search.algorithms.sweep.plan import Plan
from dlx_sudoku.search.components import Component, factor
from dlx_sudoku.search.matrix import Subproblem, WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.tally import Count, Standing, Tally, portfolio_for

HOPELESS_SECONDS = 1e20  # A sweep with a longer forecast cannot end, so it is not worth saving.

_Answering = Generator[None, None, Any]


class DivideAndSweep(Sweeping):
    """Answers a question by the problem's structure.

    Attributes:
        answer: The answer for the subproblems that it has finished.
    """

    findings: Tally[Any]

    def __init__(self, job: Job, findings: Tally[Any]) -> None:
        super().__init__(job, findings)
        self.answer, self._units = findings.question.of_solutions([]), findings.units[::-1]
        self._max_bytes = int(job.memory * MEMORY_SHARE) // findings.question.passes
        self._position, self._has_halved, self._has_finished_one = 0, False, False
        # The work is on the last unit, by a sweep or by a portfolio for one of its components.
        self._components: list[Component] = []
        self._answers: list[Any] = []  # for its finished components
        self._inner: tuple[Portfolio, Tally[Any]] | None = None
        self._saved_work: SavedState = {}
        if saved := findings.saved.get("sweep"):
            self.answer, units = _read_standing(saved)
            self._units, self._saved_work = units[::-1], saved.get("work", {})
            findings.saved["sweep"] = {}  # The saved layer is large, so only this class keeps it.

    def rest(self) -> list[WorkUnit]:
        """The subproblems that are left."""
        return self._units[::-1]

    @property
    def applies(self) -> bool:
        return self.job.memory > 0

    @property
    def is_general(self) -> bool:
        return not self.findings.wants_few

    @property
    def least_turn(self) -> float:
        return 0 if self.sweep or self._inner else self.python_pass

    @property
    def fraction(self) -> float:
        begun = self.sweep.passes_done / self.findings.question.passes if self.sweep else 0
        if self._inner:
            begun = (self._position + self._inner[0].fraction) / len(self._components)
        return 1 - self.distance + (begun and begun * self._units[-1].share)

    @property
    def distance(self) -> float:
        return sum(unit.share for unit in self._units)

    def steps_left(self) -> float:
        if self._inner:  # No work on the whole can beat that on its components, so this leads.
            return self._inner[0].steps
        if not self.sweep or self._has_halved:
            return math.inf
        return self.sweep.steps_left() * self.findings.question.passes * len(self._units)

    def split_for_next_task(self) -> bool:
        """Make `rest` easier than the units that it was given, if it can. This ends its work."""
        if self.sweep and not self._has_finished_one:
            self._halve(self.sweep)
        return self._has_halved or self._has_finished_one

    def work(self) -> Work:
        question, tally = self.findings.question, self.findings
        while self._units:
            self.steps += self.python_pass
            try:
                answer = yield from self._answer_for(Subproblem(*self._units[-1][:2]))
            except (TooLarge, MemoryError) as error:
                if self.sweep is None:
                    raise
                if isinstance(error, MemoryError):  # The system has less to give than was allowed.
                    self._max_bytes //= 4
                self._halve(self.sweep)
            else:
                self.answer = question.either(self.answer, answer)
                self._units.pop()
                self._has_finished_one = True
            self.sweep, self._inner, self._saved_work = None, None, {}
            tally.post(self)
            if self._units:
                yield
        tally.settle(self.answer)

    def _answer_for(self, subproblem: Subproblem) -> _Answering:
        question, numbers = self.findings.question, self.findings.options
        factors = factor(self.job.matrix, subproblem, self.job.deadline.check)
        if factors is None:
            return question.of_solutions([])
        self._components, self._answers = factors.components, []
        self._position, saved = self._resume_product()
        counts: dict[str, int] = {}  # Many components are often copies of one another.
        for matrix, options in self._components[self._position :]:
            job, options = self.job.child(matrix), [numbers[option] for option in options]
            if len(self._components) == 1:
                self.sweep = self._resumed_sweep(Plan(job, question.amounts(options)))
                answer = yield from question.by_sweeping(self.sweep, options)
            elif not isinstance(question, Count):
                answer = yield from self._by_portfolio(job, options, saved)
            elif (answer := counts.get(key := repr(matrix.arguments()))) is None:
                answer = counts[key] = yield from self._by_portfolio(job, options, saved)
            if not question.total(answer):
                return answer
            self._answers.append(answer)
            self._position, saved = self._position + 1, {}
        forced = question.of_solutions([[numbers[option] for option in factors.forced]])
        return question.together([forced, *self._answers])

    def _by_portfolio(self, job: Job, options: list[int], saved: SavedState) -> _Answering:
        portfolio, tally = portfolio_for(self.findings.question, job, options)
        if saved:
            tally.resume(*_read_standing(saved), saved)
        self._inner, nodes = (portfolio, tally), self.nodes
        for _ in portfolio.run_within(self):
            self.nodes = nodes + portfolio.nodes
            yield
        return tally.standing.answer

    def _halve(self, sweep: Sweep) -> None:
        (include, exclude, share), options = self._units.pop(), self._components[0].options
        for half in sweep.plan.halves():
            more, fewer = ([options[option] for option in side] for side in half)
            self._units.append(WorkUnit([*include, *more], [*exclude, *fewer], share / 2))
        self._has_halved = True

    # Checkpoints, which only a count has. Saved work is used only if its plan is the same.

    def saved_state(self) -> SavedState:
        work, sweep = self._saved_work, self.sweep
        if self._inner:
            portfolio, tally = self._inner
            counter = _written_standing(tally.standing) | portfolio.saved_state()
            work = {"position": self._position, "product": hex(math.prod(self._answers))}
            work |= {"digest": self._digest(), "counter": counter}
        elif sweep and sweep.steps_left() * self.job.step_seconds < HOPELESS_SECONDS:
            work = {"rounds": sweep.plan.rounds, "digest": self._digest(sweep.plan)}
            work |= {"position": sweep.layer.position, "digits": sweep.layer.digits}
            work["states"] = sweep.layer.data
        return _written_standing(self) | ({"work": work} if work else {})

    def _resume_product(self) -> tuple[int, SavedState]:
        """The position of the component to go on with, and the saved state of its count."""
        if len(self._components) == 1:
            return 0, {}
        work, self._saved_work = self._saved_work, {}
        if not work or work["digest"] != self._digest():
            return 0, {}
        self._answers.append(int(work["product"], 16))
        return work["position"], work["counter"]

    def _resumed_sweep(self, plan: Plan) -> Sweep:
        """A sweep that starts from the saved layer, if there is one for this plan."""
        work, self._saved_work = self._saved_work, {}
        plan.repeat(work.get("rounds", 0))
        sweep = Sweep(self, plan, self._max_bytes)
        if work and work["digest"] == self._digest(plan):
            digits, data = work["digits"], base64.b64decode(work["states"])
            sweep.start(Layer(work["position"], plan.words, digits, 64 * digits, data))
        return sweep

    def _digest(self, plan: Plan | None = None) -> str:
        """A digest of the plan of the one component, or else of all the components."""
        if plan:
            value: object = [self._components[0].options, plan.layout()]
        else:
            value = [(options, matrix.arguments()) for matrix, options in self._components]
        return hashlib.sha256(repr(value).encode()).hexdigest()


def _written_standing(standing: Standing) -> SavedState:
    pending = [[list(include), list(exclude), share] for include, exclude, share in standing.rest()]
    return {"solutions": hex(standing.answer), "pending": pending}


def _read_standing(saved: SavedState) -> tuple[int, list[WorkUnit]]:
    return int(saved["solutions"], 16), list(map(WorkUnit._make, saved["pending"]))
