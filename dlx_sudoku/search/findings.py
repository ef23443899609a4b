"""Where the algorithms of a portfolio post what they find, and read what the others have found."""

import threading
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from dlx_sudoku.runtime.job import Deadline, Job

# To list no solution twice, the findings must remember them. They do that up to these limits, and
# then only backtracking, which needs no such memory, goes on.
MOST_LISTED = 1000  # Backtracking that has listed this many solutions needs no help.
MOST_REMEMBERED_LABELS = 2**21


class Findings:
    """What is known about one question. Each kind of question has a subclass. Threads share it.

    Attributes:
        complete: Whether there is nothing more to find.
        found: How many different solutions are known to exist.
        has_room: Whether it takes further offers.
        limit: It may have to know of this many solutions before it has anything to give.
        proof_quanta: The work that it took to find a proof by counting, or 0 if there is none.
        saved: The states of algorithms from a checkpoint, by their names.
    """

    complete, has_room = False, True
    found = proof_quanta = 0
    limit: float = 1
    saved: Mapping[str, Any] = MappingProxyType({})

    @property
    def is_enough(self) -> bool:
        """Whether the question needs no more work for now."""
        return self.complete

    @property
    def wants_few(self) -> bool:
        """Whether a lucky find may answer the question, where a count must cover everything."""
        return self.limit <= MOST_LISTED

    @property
    def log_gap(self) -> float:
        """The logarithm of the gap between the best cost and its bound, if there are costs."""
        return 0

    def offer(self, options: Sequence[int]) -> bool:
        """Take a solution, as its sorted options, which may be known already.

        Return False if there was no room for it. The caller must then not call `finish`.
        """
        raise NotImplementedError

    def finish(self) -> None:
        """Record that every solution has been offered."""
        self.complete = True

    def report(self, job: Job, fraction: float, nodes: int) -> None:
        """Tell the caller of the progress."""
        job.report(fraction, self.found, nodes)

    def check(self, deadline: Deadline) -> None:
        """If the time is up, raise a SearchTimeout that says what is known."""
        deadline.check()


class Listing(Findings):
    """Solutions as tuples of labels, each once. No two solutions may have the same labels.

    Attributes:
        fresh: The solutions that have not been taken yet.
        wanted: How many fresh solutions are enough for now.
    """

    _labels_held = 0  # in the solutions that it remembers
    _remembers_all = True

    def __init__(self, labels: tuple[Any, ...], wanted: int = 1) -> None:
        self.labels, self.wanted = labels, wanted
        self.fresh: list[tuple[Any, ...]] = []
        self._listed: list[tuple[Any, ...]] = []  # A set would slow down a short listing.
        self._offered: set[tuple[Any, ...]] = set()
        self._lock = threading.Lock()

    @property
    def is_enough(self) -> bool:
        """Whether the listing is complete, or `fresh` has enough solutions or too many labels."""
        fresh = self.fresh
        if not fresh or self.complete:
            return self.complete
        return len(fresh) >= self.wanted or len(fresh) * len(fresh[0]) > MOST_REMEMBERED_LABELS

    def take(self) -> list[tuple[Any, ...]]:
        """Remove the fresh solutions, and return them."""
        fresh, self.fresh = self.fresh, []
        return fresh

    def extend(self, solutions: list[tuple[Any, ...]]) -> None:
        """Take solutions from backtracking, which lists each solution once."""
        with self._lock:
            if self._offered:
                solutions = [solution for solution in solutions if solution not in self._offered]
            if self._remembers_all:
                self._listed += solutions
                self._labels_held += sum(map(len, solutions))
                if len(self._listed) > MOST_LISTED or self._labels_held > MOST_REMEMBERED_LABELS:
                    self._remembers_all = self.has_room = False
                    self._listed = []
            self.fresh += solutions
            self.found += len(solutions)

    def offer(self, options: Sequence[int]) -> bool:
        """Take a solution from any other algorithm, unless it is known."""
        solution = tuple(map(self.labels.__getitem__, options))
        with self._lock:
            if not self._remembers_all:
                return False
            if solution not in self._offered and solution not in self._listed:
                self._offered.add(solution)
                self._labels_held += len(solution) + 1
                self.has_room = self._labels_held <= MOST_REMEMBERED_LABELS
                self.fresh.append(solution)
                self.found += 1
        return True
