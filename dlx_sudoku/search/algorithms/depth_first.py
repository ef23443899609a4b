"""Depth-first search in a fixed order of the items, for problems with large pieces.

Backtracking chooses the best item at each node, and pays for that by hiding every option that a
move rules out. A large piece rules out thousands. This search hides nothing: it always fills the
first open item, as one fills a box row by row. It visits more nodes, but each takes nanoseconds,
and it needs no memory beside the problem. Only the core has it, in `depth_first.h`.
"""

import heapq
import math
import threading
from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse
from typing import Any, cast

from dlx_sudoku.runtime.engine import compiled, core
from dlx_sudoku.runtime.interface import OpenPath, Search, WorkUnitTuple
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.threads import SearchThreads
from dlx_sudoku.search.algorithm import QUANTUM, Algorithm, Forecaster, Work
from dlx_sudoku.search.findings import Findings
from dlx_sudoku.search.matrix import Matrix, WorkUnit
from dlx_sudoku.search.tally import Count, Tally

LARGE_PIECE = 7  # Below this many entries an option, on average, backtracking is the quicker.
MOST_OPEN = 1 / 2  # An item is *local* if it is open for at most this share of the order.
NODE_STEPS = 5


def row_by_row(matrix: Matrix, sign: int) -> dict[int, int]:
    """Return the items in an order that fills a board row by row, each with how long it is open.

    Placing an item *passes* its options, which *opens* their other items. The next item is an open
    one with the fewest options left: at first a corner, and then always a cell next to a wall. Of
    those, the one that shares most options with the latest item continues the row, and the one
    that opened first begins the next row. `sign` is 1 or -1, to break ties one way or the other.
    """
    rows, holders, primary_count = matrix.rows(), matrix.holders(), len(matrix.low)
    left, passed = list(map(len, holders)), set[int]()
    opened: dict[int, tuple[int, int]] = {}  # when, and how closely tied to the item placed then
    spans: dict[int, int] = {}
    near: list[tuple[Any, ...]] = []
    queue: list[tuple[Any, ...]] = sorted(
        (math.inf, item >= primary_count, left[item], item) for item in range(len(left))
    )
    while queue:
        if queue[0][-1] in spans:
            heapq.heappop(queue)
            continue
        item, now = min([queue[0], *near])[-1], len(spans)
        spans[item] = now - opened.get(item, (now,))[0]
        options = set(holders[item]) - passed
        passed |= options
        near = []
        for other, shared in Counter(chain(*map(rows.__getitem__, options))).items():
            left[other] -= shared
            # A secondary item is never branched on, so it is placed only after all its options.
            if other not in spans and (other < primary_count or not left[other]):
                rank = opened.setdefault(other, (now, -shared)), sign * other, other
                heapq.heappush(queue, (left[other], 0, *rank))
                near.append((left[other], -shared, *rank))
    return spans


class _Search:
    """The core's search, with the methods of a `Search` that threads and checkpoints use."""

    def __init__(self, moves: "core.Moves") -> None:
        self._moves, self._core = moves, core.DepthFirst(moves)
        self.advance = self._core.advance

    def start(self, include: Sequence[int], exclude: Sequence[int], /) -> None:
        self._include, self._exclude = list(include), list(exclude)
        self._core.start(self._include, self._exclude)

    @property
    def done(self) -> bool:
        return self._core.done

    @property
    def nodes(self) -> int:
        return self._core.nodes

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

    def share(self) -> list[WorkUnitTuple]:
        """Give away what is left at the shallowest level."""
        include, exclude, stops = self.rest()
        if len(stops) < 2:
            return []
        included, excluded, passed, share = stops[0]
        self._core.give_up(included - len(self._include))
        return [(include[:included], exclude[:excluded] + passed, share)]


class _DepthFirst(Algorithm):
    """The base of listing and counting."""

    _threads: SearchThreads | None = None

    def __init__(self, job: Job, findings: Findings) -> None:
        super().__init__(job, findings)
        self._forecaster = Forecaster()

    @property
    def applies(self) -> bool:
        matrix = self.job.matrix
        return bool(self.job.target) and len(matrix.items) >= LARGE_PIECE * matrix.option_count

    @property
    def suits(self) -> bool:
        return True

    @property
    def least_turn(self) -> float:
        return 0 if self._work else self.python_pass

    @property
    def fraction(self) -> float:
        return self._threads.fraction if self._threads else 0

    @property
    def nodes(self) -> int:
        return self._threads.nodes if self._threads else 0

    def steps_left(self) -> float:
        return self._forecaster.forecast()

    def search(self, units: list[WorkUnit]) -> Work:
        """Yield after each round of a search of these units, or end at once if it is too wide."""
        matrix = self.job.matrix
        self.steps = set_up = self.python_pass
        spans = min((row_by_row(matrix, sign) for sign in (1, -1)), key=lambda s: sum(s.values()))
        if sum(spans.values()) > MOST_OPEN * len(spans) ** 2:
            return
        # Items that are not local, such as the supply of a piece, go into the state's last word.
        order = sorted(spans, key=lambda item: spans[item] > MOST_OPEN * len(spans))
        moves = core.Moves(compiled(matrix), order)
        threads = SearchThreads(lambda: cast(Search, _Search(moves)), self.job.workers)
        threads.assign(units)
        self._threads = threads
        while not threads.done:
            threads.work(self.step, self.budget.seconds, self.budget.threads)
            steps, self.steps = self.steps, set_up + NODE_STEPS * threads.nodes
            self._forecaster.note(self.steps - steps, threads.fraction)
            yield

    def step(self, search: Any, seconds: float) -> bool:
        """Do a quantum of one thread's search. Return whether that ends the round."""
        raise NotImplementedError


class Listing(_DepthFirst):
    """Offers every solution, for as long as the findings can remember them."""

    findings: Findings
    _is_refused = False

    @property
    def applies(self) -> bool:
        return self.findings.has_room and super().applies

    def work(self) -> Work:
        yield from self.search([WorkUnit(*self.job.root)])
        if self._threads and not self._is_refused:
            self.findings.finish()

    def step(self, search: Any, seconds: float) -> bool:
        if search.advance(QUANTUM // NODE_STEPS, 1):
            self._is_refused |= not self.findings.offer(search.solution())
            self.is_productive = True
        return self.budget.threads == 1 or self.budget.is_over


class Counting(_DepthFirst):
    """Counts the solutions. It is a `Standing`, so a checkpoint can keep its progress."""

    findings: Tally[int]
    answer = 0

    @property
    def applies(self) -> bool:
        return isinstance(self.findings.question, Count) and super().applies

    def rest(self) -> list[WorkUnit]:
        """The subproblems that are left."""
        return self._threads.rest() if self._threads else []

    def work(self) -> Work:
        tally, self._adding = self.findings, threading.Lock()
        self.answer = tally.start.answer
        for _ in self.search(tally.start.rest()):
            tally.post(self)
            yield
        if self._threads:
            tally.settle(self.answer)

    def step(self, search: Any, seconds: float) -> bool:
        found = search.advance(QUANTUM // NODE_STEPS, QUANTUM)
        with self._adding:
            self.answer += found
        return self.budget.is_over or self.answer >= self.findings.limit
