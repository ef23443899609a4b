"""The findings of a question about all solutions, whose answer can be put together from parts."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from dlx_sudoku.runtime.interface import NO_LIMIT, Search
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.search.algorithm import SavedState
from dlx_sudoku.search.findings import MOST_LISTED, MOST_REMEMBERED_LABELS, Findings
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import COUNTING, Share

if TYPE_CHECKING:
    from dlx_sudoku.search.algorithms.sweep.passes import Sweep

Answer = TypeVar("Answer")
Options = Sequence[int]


class Question(ABC, Generic[Answer]):
    """How each algorithm answers a question about all solutions, and how answers combine.

    Where a method takes `options`, the work is on a component of the problem, and they are the
    numbers of its options in the whole problem. Answers use those numbers.

    Attributes:
        shares: The algorithms that work on it.
        repeatable: Whether turns must repeat, since each algorithm gives another valid answer.
        passes: How many times a sweep goes through its layers. Each pass takes its own memory.
    """

    shares: Sequence[Share] = COUNTING
    repeatable = False
    passes = 1

    @abstractmethod
    def of_solutions(self, solutions: Sequence[Options]) -> Answer:
        """The answer if these are all the solutions."""

    @abstractmethod
    def total(self, answer: Answer) -> int:
        """The number of solutions that an answer covers."""

    @abstractmethod
    def either(self, first: Answer, second: Answer) -> Answer:
        """The answer for two subproblems that share no solution. It may change the first."""

    @abstractmethod
    def together(self, answers: list[Answer]) -> Answer:
        """The answer for independent components, each of which has a solution."""

    @abstractmethod
    def by_sweeping(self, sweep: "Sweep", options: Options) -> Generator[None, None, Answer]:
        """Answer the question by a sweep, and yield after each batch."""

    def by_searching(self, search: Search, seconds: float, most: float, options: Options) -> Answer:
        """Advance a search for a while, and return the answer for the solutions that it meets."""
        raise NotImplementedError

    def amounts(self, options: Options) -> Sequence[int]:
        """What each option adds to a total that the sweep must keep, if there is one."""
        return ()

    def partial(self, answer: Answer) -> Any:
        """What a timeout should say, given the answer for some of the solutions."""
        return None


class Count(Question[int]):
    """How many solutions there are."""

    def of_solutions(self, solutions: Sequence[Options]) -> int:
        return len(solutions)

    def total(self, answer: int) -> int:
        return answer

    partial = total

    def either(self, first: int, second: int) -> int:
        return first + second

    def together(self, answers: list[int]) -> int:
        return math.prod(answers)

    def by_sweeping(self, sweep: "Sweep", options: Options) -> Generator[None, None, int]:
        return sum((yield from sweep.counts_by_total()).values())

    def by_searching(self, search: Search, seconds: float, most: float, options: Options) -> int:
        return search.count(seconds, int(min(most, NO_LIMIT)))


class Standing(Protocol):
    """An algorithm's progress. Between turns, the whole answer is `answer` plus that of `rest`."""

    @property
    def answer(self) -> Any:
        """The answer for the solutions that have been counted."""

    @property
    def fraction(self) -> float:
        """A guess at the share of the work that is done."""

    def rest(self) -> list[WorkUnit]:
        """The subproblems that are left."""


class Snapshot(NamedTuple):
    """A standing that does not change."""

    answer: Any
    units: list[WorkUnit]
    fraction: float = 0

    def rest(self) -> list[WorkUnit]:
        """The subproblems that are left."""
        return self.units


class Tally(Findings, Generic[Answer]):
    """The findings of a `Question`. Each algorithm works toward the whole answer by itself.

    Args:
        question: What is asked.
        units: The subproblems that it is asked of.
        options: The number, in the whole problem, of each option of the job's matrix.
        limit: Knowing of this many solutions is enough.

    Attributes:
        start: Where backtracking begins. It differs from `units` when it comes from a checkpoint.
    """

    saved: SavedState

    def __init__(
        self,
        question: Question[Answer],
        units: list[WorkUnit],
        options: Options,
        limit: float = math.inf,
    ) -> None:
        self.question, self.units, self.options, self.limit = question, units, options, limit
        self._offered: set[tuple[int, ...]] = set()
        self._final: Snapshot | None = None
        self._lock = threading.Lock()
        self.resume(question.of_solutions([]), units, {})

    def resume(self, answer: Answer, rest: list[WorkUnit], saved: SavedState) -> None:
        """Go on from an earlier run. The dicts in `saved` are the states of its algorithms."""
        self._leader: Standing = Snapshot(answer, rest)
        self.start = self._leader
        self.saved = {name: state for name, state in saved.items() if isinstance(state, dict)}
        self.raise_bound(self.question.total(answer))
        if not rest:
            self.settle(answer)

    @property
    def standing(self) -> Standing:
        """The final answer, or else the standing of the algorithm that is furthest ahead."""
        return self._final or self._leader

    @property
    def is_enough(self) -> bool:
        """Whether the answer is known, or the limit is reached."""
        return self.complete or self.found >= self.limit

    def post(self, standing: Standing, *, must_lead: bool = False) -> None:
        """Take note of an algorithm's standing, which it keeps up to date from now on."""
        total, leading = (self.question.total(one.answer) for one in (standing, self._leader))
        # A checkpoint keeps only the leader, so a lucky find must not displace hours of work.
        if must_lead or (total > leading and standing.fraction >= self._leader.fraction):
            self._leader = standing
        self.raise_bound(total)

    def raise_bound(self, total: int) -> None:
        """Take note that there are at least this many solutions."""
        with self._lock:
            self.found = max(self.found, total)
        if total > MOST_LISTED:
            self.has_room = False

    def settle(self, answer: Answer) -> None:
        """Take the answer to the whole question."""
        self._final, self.complete = Snapshot(answer, []), True
        self.raise_bound(self.question.total(answer))

    def offer(self, options: Sequence[int]) -> bool:
        """Take one solution."""
        self._offered.add(tuple(map(self.options.__getitem__, options)))
        self.raise_bound(len(self._offered))
        if len(self._offered) * len(options) > MOST_REMEMBERED_LABELS:
            self.has_room = False
        return True

    def finish(self) -> None:
        """Take note that the offered solutions are all that there are."""
        self.settle(self.question.of_solutions(sorted(self._offered)))

    def report(self, job: Job, fraction: float, nodes: int) -> None:
        """Tell the caller of the progress. Until the end, that is what a checkpoint would keep."""
        total = self.found if self.is_enough else self.question.total(self.standing.answer)
        job.report(fraction, int(min(total, self.limit)), nodes)

    def check(self, deadline: Deadline) -> None:
        """If the time is up, raise a SearchTimeout that says what is known."""
        if not deadline.left:
            deadline.check(self.question.partial(self.standing.answer))


def portfolio_for(
    question: Question[Answer], job: Job, options: Options | None = None
) -> tuple[Portfolio, Tally[Answer]]:
    """The portfolio that answers a question for a job, and its findings."""
    options = range(job.matrix.option_count) if options is None else options
    tally = Tally(question, [WorkUnit(*job.root)], options)
    return Portfolio(job, question.shares, tally, repeatable=question.repeatable), tally
