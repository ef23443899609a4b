"""Depth-first search in a fixed order of the items, for problems with large pieces.

Backtracking chooses the best item at each node, and pays for that by hiding every option that a
move rules out. A large piece rules out thousands. This search hides nothing: it always fills the
first open item, as one fills a box row by row. It visits more nodes, but each takes nanoseconds,
and it needs no memory beside the problem. Only the core has it, in `depth_first.h`.
"""

import threading
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from itertools import chain, filterfalse
from operator import countOf
from typing import Any, cast

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.runtime.interface import OpenPath, Search
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.open_paths import units_of
from dlx_sudoku.runtime.threads import SearchThreads, Step
from dlx_sudoku.search.algorithm import QUANTUM, Algorithm, Work
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.matrix import Matrix, WorkUnit
from dlx_sudoku.search.tally import Count, Tally

# A *cell* is a primary item that is covered at most once. Where options have fewer cells than this
# on average, backtracking or learning is the quicker.
LARGE_PIECE = 10
MOST_OPEN = 1 / 2  # An item is *local* if it is open for at most this share of the order.
NODE_STEPS = 5


def row_by_row(matrix: Matrix, check: Callable[[], None]) -> dict[int, int]:
    """Return the items in an order that fills a board row by row, each with how long it is open.

    Placing an item *passes* its options, which *opens* their other items. The next item is an open
    one with the fewest options left: at first a corner, and then always a cell next to a wall. Of
    those, the one that shares most options with the latest item continues the row, and the one
    that opened first begins the next row. The first row can go two ways, so both are tried.
    """
    rows, holders, count = matrix.rows(), matrix.holders(), matrix.item_count
    starts = sorted(range(count), key=lambda item: (item >= len(matrix.low), len(holders[item])))

    def grow(reverse: bool) -> dict[int, int]:
        left, passed, spans = list(map(len, holders)), set[int](), dict[int, int]()
        opened: dict[int, int] = {}  # when each item opened
        ready: dict[int, int] = {}  # the options left of each candidate, in the order of opening
        for item in filterfalse(spans.__contains__, starts):
            while True:
                check()
                spans[item] = len(spans) - opened.get(item, len(spans))
                ready.pop(item, None)
                passed |= (options := set(holders[item]) - passed)
                shared = Counter(chain(*map(rows.__getitem__, options)))
                near = sorted(shared.keys() - spans.keys(), reverse=reverse)
                for other in sorted(near, key=shared.__getitem__, reverse=True):
                    opened.setdefault(other, len(spans))
                    left[other] -= shared[other]
                    # A secondary item is never branched on, so it comes after all its options.
                    if other < len(matrix.low) or not left[other]:
                        ready[other] = left[other]
                if not ready:
                    break
                fewest = min(ready.values())
                item = max((i for i in ready if ready[i] == fewest), key=shared.__getitem__)
        return spans

    return min(grow(False), grow(True), key=lambda spans: sum(spans.values()))


class _Search:
    """The core's search, with the methods of a `Search` that threads and checkpoints use."""

    def __init__(self, moves: "core.Moves") -> None:
        self._moves, self._core = moves, core.DepthFirst(moves)

    def __getattr__(self, name: str) -> Any:
        """`advance`, `done` and `nodes` are the core's own."""
        return getattr(self._core, name)

    def start(self, include: Sequence[int], exclude: Sequence[int], /) -> None:
        self._include, self._exclude = list(include), list(exclude)
        self._core.start(self._include, self._exclude)

    @property
    def remaining(self) -> float:
        return sum(share for _, _, share in self._core.open_levels())

    def solution(self) -> list[int]:
        """The solution at which `advance` has just stopped."""
        return sorted(self._include + self._core.path(True))

    def rest(self) -> OpenPath:
        """What is left at a level excludes all the earlier moves that are not chosen above it."""
        include, options = self._include + self._core.path(False), self._moves.options
        chosen, exclude, stops, passed = set(include), self._exclude.copy(), [], 0
        for depth, move, share in self._core.open_levels():
            exclude += filterfalse(chosen.__contains__, options[passed:move])
            included, passed = len(self._include) + depth, move
            stops.append((included, len(exclude), include[included : included + 1], share))
        return include, exclude, stops

    def share(self) -> list[WorkUnit]:
        """Give away what is left at the shallowest level."""
        if len(units := units_of(self.rest())) < 2:
            return []
        self._core.give_up(len(units[-1].include) - len(self._include))
        return units[-1:]


class _DepthFirst(Algorithm):
    """The base of listing and counting. A subclass says what one thread does in a `step`."""

    is_general = True
    suits = False  # until the problem has proved narrow enough
    step: Step
    _moves: "core.Moves"

    def __init__(self, job: Job, findings: Findings) -> None:
        super().__init__(job, findings)
        self._threads = SearchThreads(lambda: cast(Search, _Search(self._moves)), job.workers)
        self.rest = self._threads.rest
        matrix = job.matrix
        room = matrix.high + [0] * (matrix.item_count - len(matrix.high))
        cells = countOf(map(room.__getitem__, matrix.items), 1)
        self._has_large_pieces = cells >= LARGE_PIECE * matrix.option_count

    @property
    def applies(self) -> bool:
        return bool(self.job.target) and self._has_large_pieces

    @property
    def least_turn(self) -> float:
        return 0 if self._work else self.python_pass

    @property
    def fraction(self) -> float:
        return self._threads.fraction if self.nodes else 0

    @property
    def nodes(self) -> int:
        return self._threads.nodes

    @property
    def distance(self) -> float:
        return 1 - self.fraction

    def search(self, units: list[WorkUnit]) -> Generator[None, None, bool]:
        """Search these units, unless the problem is too wide. Return whether they are finished."""
        self.steps, threads = self.python_pass, self._threads
        spans = row_by_row(self.job.matrix, self.job.deadline.check)
        if sum(spans.values()) > MOST_OPEN * len(spans) ** 2:
            return False
        # Items that are not local, such as the supply of a piece, go into the state's last word.
        order = sorted(spans, key=lambda item: spans[item] > MOST_OPEN * len(spans))
        self._moves = core.Moves(compiled(self.job.matrix), order)
        threads.assign(units)
        self.suits = True
        while not threads.done:
            threads.work(self.step, self.budget.seconds, self.budget.threads)
            self.steps = self.python_pass + NODE_STEPS * threads.nodes
            yield
        return True


class Listing(_DepthFirst):
    """Offers every solution, for as long as the findings can remember them."""

    @property
    def applies(self) -> bool:
        return self.findings.has_room and super().applies

    def work(self) -> Work:
        # Findings that have refused a solution have no room, so this gets no further turn.
        if (yield from self.search([WorkUnit(*self.job.root)])):
            self.findings.finish()

    def step(self, search: Any, seconds: float) -> bool:
        """With one thread, each quantum ends the round, so that the turns repeat."""
        if search.advance(QUANTUM // NODE_STEPS, 1):
            self.is_productive = self.findings.offer(search.solution())
        return self.budget.threads == 1 or self.budget.is_over


class Counting(_DepthFirst):
    """Counts the solutions. It is a `Standing`, so a checkpoint can keep its progress."""

    findings: Tally[int]

    @property
    def applies(self) -> bool:
        return isinstance(self.findings.question, Count) and super().applies

    def work(self) -> Work:
        tally, self._adding = self.findings, threading.Lock()
        self.answer = tally.start.answer
        for _ in self.search(tally.start.rest()):
            tally.post(self)
            if self._threads.done:
                tally.settle(self.answer)
            yield

    def step(self, search: Any, seconds: float) -> bool:
        """Count for a quantum, and return whether the round is over."""
        found = search.advance(QUANTUM // NODE_STEPS, QUANTUM)
        with self._adding:
            self.answer += found
        return self.budget.is_over or self.answer >= self.findings.limit
