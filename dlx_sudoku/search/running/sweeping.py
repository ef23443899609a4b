"""The counter that works by structure: it sweeps, multiplies independent parts, and branches.

It takes one subproblem at a time. One that falls into independent parts has each of them counted
by a counter of its own. Any other is swept, and is cut in two if a layer outgrows the memory.
"""

import base64
import hashlib
import math
import time
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from dlx_sudoku.errors import SearchTimeout
from dlx_sudoku.search.algorithms.sweep.passes import Sweep, TooLarge, total_count
from dlx_sudoku.search.algorithms.sweep.plan import Plan
from dlx_sudoku.search.components import Component, factor
from dlx_sudoku.search.matrix import Subproblem, WorkUnit
from dlx_sudoku.search.running.counters import Counter
from dlx_sudoku.search.running.job import Job, job_for

SavedState = dict[str, Any]
"""What a checkpoint keeps beside the total and the pending parts, in values that JSON can hold."""

# These model seconds, and decide only which counter gets time. Measure them with a profile of
# `python -m benchmarks --only structure`.
PLANNING_SECONDS, ENTRY_SECONDS, OPTION_OR_ITEM_SECONDS = 4e-4, 5e-7, 2e-6
STEP_SECONDS, TRY_SECONDS = 4e-5, 5e-9
PYTHON_SLOWDOWN = 30
HOPELESS_SECONDS = 1e20  # A sweep with so long a forecast cannot end, even if the guess is poor.


class PieceCounter(Counter, Protocol):
    """What counts an independent part. It is a `Race`, which cannot be imported here."""

    def forecast(self) -> float:
        """A guess at the seconds that it still needs."""

    def notes(self) -> SavedState:
        """Its state, but for the total and the pending parts."""

    def restore(self, notes: SavedState) -> None:
        """Go on from such a state."""


def planning_seconds(job: Job) -> float:
    """About how long it takes to simplify the job's matrix and to plan a sweep."""
    seconds = PLANNING_SECONDS + ENTRY_SECONDS * len(job.matrix.items)
    seconds += OPTION_OR_ITEM_SECONDS * (job.matrix.option_count + job.matrix.item_count)
    return seconds if job.target else seconds * PYTHON_SLOWDOWN


class SweepCounter:
    """A Counter that works by structure.

    Attributes:
        seconds: The time that it has worked.
        finished_share: The share of the subproblems that it has finished.
        has_branched: Whether any sweep has run out of memory.
    """

    def __init__(
        self, job: Job, max_bytes: int, new_counter: Callable[[Job, int], PieceCounter]
    ) -> None:
        self._job, self._max_bytes, self._new_counter = job, max_bytes, new_counter
        self._waiting: list[WorkUnit] = []  # The last is the one in hand.
        self._work: _Sweeping | _Multiplying | None = None
        self.total = self._nodes = 0
        self.seconds = self.finished_share = 0.0
        self.has_branched = False

    def assign(self, parts: Iterable[WorkUnit]) -> None:
        """Take up these parts."""
        self._waiting, self._work = list(parts)[::-1], None

    def rest(self) -> list[WorkUnit]:
        """All that is left to count."""
        return self._waiting[::-1]

    @property
    def done(self) -> bool:
        """Whether nothing is left."""
        return not self._waiting

    @property
    def fraction(self) -> float:
        """A guess at the share that is done."""
        begun = self._waiting[-1].share * self._work.fraction if self._work else 0
        return 1 - sum(part.share for part in self._waiting) + begun

    @property
    def nodes(self) -> int:
        """How many moves have been tried, and options chosen."""
        return self._nodes + (self._work.nodes if self._work else 0)

    @property
    def pause(self) -> float:
        """How long the next call will take, however little time it is given."""
        return 0 if self._work else planning_seconds(self._job)

    def forecast(self) -> float:
        """A guess at the seconds that it still needs. It is infinite while nothing is known."""
        if self.finished_share:
            left = sum(part.share for part in self._waiting)
            return self.seconds * left / self.finished_share
        if self._work is None or self.has_branched:
            return math.inf
        return self._work.forecast() * len(self._waiting)

    def advance(self, seconds: float, limit: float) -> None:
        """Count for about so long, or until the part in hand is begun or finished."""
        began = time.monotonic()
        try:
            if self._work is None:
                self._begin(self._job.deadline.check)
            else:
                self._work.advance(seconds)
        except SearchTimeout:  # The caller checks the clock too, and knows what has been found.
            pass
        except (TooLarge, MemoryError) as error:
            if isinstance(error, MemoryError):  # The system has less to give than was allowed.
                self._max_bytes //= 4
            if not self.branch():
                raise
        if self._work and self._work.count is not None:
            self._finish(self._work.count)
        self.seconds += time.monotonic() - began

    def branch(self) -> bool:
        """Cut the part in hand in two, if it is being swept. Return whether it was."""
        if isinstance(self._work, _Sweeping):
            (include, exclude, share), piece = self._waiting.pop(), self._work.piece
            for half in self._work.sweep.plan.halves():
                more, fewer = ([piece.options[option] for option in side] for side in half)
                self._waiting.append(WorkUnit([*include, *more], [*exclude, *fewer], share / 2))
            self._nodes, self._work, self.has_branched = self.nodes, None, True
            return True
        return False

    def notes(self, with_work: bool) -> SavedState:
        """Its state. The work on the part in hand is large, so a hopeless sweep keeps none."""
        notes = _tally_notes(self)
        hopeless = isinstance(self._work, _Sweeping) and self._work.forecast() > HOPELESS_SECONDS
        if self._work and with_work and not hopeless:
            notes["work"] = self._work.notes()
        return notes

    def restore(self, notes: SavedState) -> None:
        """Go on from such a state. Work that was planned in another way is done again."""
        _restore_tally(self, notes)
        if "work" in notes:
            began = time.monotonic()
            self._begin(lambda: None)
            if self._work:
                self._work.restore(notes["work"])
            self.seconds += time.monotonic() - began

    def _begin(self, check: Callable[[], None]) -> None:
        include, exclude, _ = self._waiting[-1]
        factors = factor(self._job.matrix, Subproblem(include, exclude), check)
        if factors is None or not factors.pieces:
            self._finish(int(factors is not None))
        elif len(factors.pieces) == 1:
            self._work = _Sweeping(self._job, self._max_bytes, factors.pieces[0], check)
        else:
            self._work = _Multiplying(self._job, self._max_bytes, factors.pieces, self._new_counter)

    def _finish(self, count: int) -> None:
        self.total += count
        self.finished_share += self._waiting.pop().share
        self._nodes, self._work = self.nodes, None


class _Sweeping:
    """The sweep of a subproblem that is all one piece."""

    def __init__(
        self, job: Job, max_bytes: int, piece: Component, check: Callable[[], None]
    ) -> None:
        self.piece = piece
        self.count: int | None = None
        plan = Plan(piece.matrix, job.target, check=check)
        self.sweep = Sweep(plan, job.target, job.workers, max_bytes)
        self._batches = self.sweep.run()
        self._sizes = [1]  # of the layers that this run has made
        self._slowdown = 1 if job.target else PYTHON_SLOWDOWN

    @property
    def fraction(self) -> float:
        return self.sweep.position / len(self.sweep.plan)

    @property
    def nodes(self) -> int:
        return self.sweep.work

    def advance(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        for is_new in self._batches:
            if is_new:
                del self._sizes[self.sweep.position :]  # The sweep may have started over.
                self._sizes.append(len(self.sweep.layer))
            if time.monotonic() >= end:
                return
        if self.sweep.position == len(self.sweep.plan):  # Otherwise a timeout has ended the pass.
            self.count = total_count(self.sweep.layer)

    def forecast(self) -> float:
        """The widths give one guess, and the latest growth, which will slow down, another."""
        plan, sizes = self.sweep.plan, self._sizes
        log_states, left = plan.log_states, len(plan) - self.sweep.position
        if (span := len(sizes) // 4) > 0:
            growth = max(math.log2((sizes[-1] + 1) / (sizes[-1 - span] + 1)) / span, 0)
            log_states = min(log_states, math.log2(sizes[-1] * left + 1) + growth * left / 3)
        tries = 2 ** min(log_states, 500) * (4 + plan.matrix.option_count / len(plan))
        return left * STEP_SECONDS + tries * TRY_SECONDS * self._slowdown

    def _digest(self) -> str:
        return _digest([self.piece.options, self.sweep.plan.layout()])

    def notes(self) -> SavedState:
        layer = self.sweep.layer
        states = base64.b64encode(layer.dump()).decode()
        plan = {"rounds": self.sweep.plan.rounds, "digest": self._digest()}
        return plan | {"position": self.sweep.position, "digits": layer.digits, "states": states}

    def restore(self, notes: SavedState) -> None:
        self.sweep.plan.repeat(notes.get("rounds", 0))
        self.sweep.layer = self.sweep.lone_state()
        if notes["digest"] != self._digest():
            return
        self.sweep.position = notes["position"]
        self.sweep.layer = self.sweep.loaded(notes["digits"], base64.b64decode(notes["states"]))
        self._sizes = [len(self.sweep.layer)]


class _Multiplying:
    """The counts of a subproblem's independent parts, one after another."""

    def __init__(
        self,
        job: Job,
        max_bytes: int,
        pieces: list[Component],
        new_counter: Callable[[Job, int], PieceCounter],
    ) -> None:
        self._job, self._max_bytes = job, max_bytes
        self._pieces, self._new_counter = pieces, new_counter
        self._product, self._nodes = 1, 0
        self.count: int | None = None
        self._begin(0)

    @property
    def fraction(self) -> float:
        return (self._position + self._counter.fraction) / len(self._pieces)

    @property
    def nodes(self) -> int:
        return self._nodes + self._counter.nodes

    def advance(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while True:
            self._counter.advance(max(end - time.monotonic(), 0), math.inf)
            if self._counter.done:
                self._product *= self._counter.total
                if self._product == 0 or self._position + 1 == len(self._pieces):
                    self.count = self._product
                    return
                self._nodes = self.nodes
                self._begin(self._position + 1)
            if time.monotonic() >= end:
                return

    def forecast(self) -> float:
        """The piece in hand stands for all, since a search of the whole would do it many times."""
        return self._counter.forecast()

    def _digest(self) -> str:
        return _digest([(piece.options, piece.matrix.arguments()) for piece in self._pieces])

    def notes(self) -> SavedState:
        counter = _tally_notes(self._counter) | self._counter.notes()
        done = {"position": self._position, "product": hex(self._product)}
        return done | {"digest": self._digest(), "counter": counter}

    def restore(self, notes: SavedState) -> None:
        if notes["digest"] != self._digest():
            return
        self._product = int(notes["product"], 16)
        self._begin(notes["position"])
        _restore_tally(self._counter, notes["counter"])
        self._counter.restore(notes["counter"])

    def _begin(self, position: int) -> None:
        self._position = position
        job = job_for(self._job, self._pieces[position].matrix)
        self._counter = self._new_counter(job, self._max_bytes)
        self._counter.assign([WorkUnit((), ())])


def _tally_notes(counter: Counter) -> SavedState:
    pending = [[list(include), list(exclude), share] for include, exclude, share in counter.rest()]
    return {"solutions": hex(counter.total), "pending": pending}


def _restore_tally(counter: Counter, notes: SavedState) -> None:
    counter.total = int(notes["solutions"], 16)
    counter.assign(map(WorkUnit._make, notes["pending"]))


def _digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
