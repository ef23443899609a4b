"""Algorithm X on dancing links: the engine in Python.

It is the specification of the compiled core, the oracle that the core is tested against, and what
runs where there is no core. `interface.Search` documents its methods.

At each node, the rule in `branching` picks a needy item, and each of its options is tried in turn.
A node with no needy item is a solution; if options are still live there, each of them extends it.

The levels are a list rather than recursive calls, so that depth is no limit and the search can
pause and say what it has left to do.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from dlx_sudoku.runtime.interface import NO_LIMIT, Label, OpenPath, WorkUnitTuple
from dlx_sudoku.search.algorithms.backtracking import branching
from dlx_sudoku.search.algorithms.backtracking.links import Links
from dlx_sudoku.search.matrix import Matrix


@attrs.define
class Level:
    """A node of the search tree whose branches are being tried.

    Attributes:
        item: The item that it branches on, or None if the node is a solution.
        width: How many branches it has, at most.
        share: Each branch's share of the subproblem.
        uncounted: Whether the node is a solution that `count` has yet to count. It does so last,
            so that what is left of the level is always one subproblem.
        upcoming: The option of the next branch, if one is left.
        tried: The options of the branches so far, which stay hidden. The last is the present one.
        ruled_out: The options that the present one has ruled out, while it is chosen.
    """

    item: int | None
    width: int
    share: float
    uncounted: bool
    upcoming: int | None
    tried: list[int] = attrs.Factory(list)
    ruled_out: list[int] | None = None

    @property
    def is_choice(self) -> bool:
        """Whether it is a real choice, as opposed to a forced move."""
        return self.item is None or self.width > 1

    @property
    def share_left(self) -> float:
        """The share of the branches that are left to try."""
        return 0 if self.upcoming is None else self.share * (self.width - len(self.tried))


class DancingLinks:
    """A search in Python."""

    def __init__(self, matrix: Matrix, costs: list[float] | None = None) -> None:
        self._links = Links(matrix)
        self._costs = costs
        self._include: list[int] = []
        self._exclude: list[int] = []
        self._given: list[tuple[int, list[int] | None]] = []  # None: hidden but not chosen
        self._levels: list[Level] = []
        self._at_root = False
        self.paused = False
        self.nodes = self.branches = 0
        self.pause_at = NO_LIMIT

    @property
    def done(self) -> bool:
        return not self._at_root and not self._levels

    @property
    def remaining(self) -> float:
        return self._at_root + sum(level.share_left for level in self._levels)

    def start(self, include: Sequence[int], exclude: Sequence[int]) -> None:
        links = self._links
        while self._levels:
            self._leave_level()
        for option, ruled_out in reversed(self._given):
            if ruled_out is not None:
                links.unchoose(option, ruled_out)
            links.unhide(option)
        self._include, self._exclude, self._given = list(include), list(exclude), []
        self._at_root = self.paused = False
        self.branches = 0
        self.pause_at = NO_LIMIT
        for option in exclude:
            if links.live[option]:
                links.hide(option)
                self._given.append((option, None))
        for option in include:
            if not links.live[option]:
                return
            links.hide(option)
            self._given.append((option, links.choose(option)))
        self._at_root = True

    def count(self, seconds: float, enough: int) -> int:
        return sum(1 for _ in self._search(seconds, enough, math.inf, listing=False))

    def tally(self, seconds: float) -> tuple[int, dict[int, int]]:
        total, held = 0, Counter[int]()
        for _ in self._search(seconds, NO_LIMIT, math.inf, listing=True):
            total += 1
            held.update(self._chosen())
        return total, held

    def enumerate(
        self, labels: tuple[Label, ...], seconds: float, enough: int, ceiling: float
    ) -> list[tuple[Label, ...]]:
        return [
            tuple(labels[option] for option in sorted(self._chosen()))
            for _ in self._search(seconds, enough, ceiling, listing=True)
        ]

    def _search(self, seconds: float, enough: int, ceiling: float, listing: bool) -> Iterator[None]:
        """Yield once for each solution. When listing, the search stands at that solution."""
        deadline = time.perf_counter() + seconds
        self.paused = False
        while not self.done and enough > 0:
            if self._at_root:
                self._at_root = False
                found = self._is_affordable(ceiling) and self._visit(1.0, listing)
            elif (level := self._levels[-1]).upcoming is None:
                self._leave_level()
                found = level.uncounted
            elif listing and level.is_choice and self.branches >= self.pause_at:
                self.paused = True
                return
            else:
                self._take_branch(level)
                found = self._is_affordable(ceiling) and self._visit(level.share, listing)
            if found:
                enough -= 1
                yield
            if time.perf_counter() > deadline:
                return

    def _visit(self, share: float, listing: bool) -> bool:
        """Add a level for the node's branches, if any. Return whether to report a solution now."""
        links = self._links
        item = branching.best_item(links)
        width = sum(links.live) if item is None else branching.spare(links, item) + 1
        if width <= 0:
            return item is None
        uncounted = item is None and not listing
        self._levels.append(Level(item, width, share / width, uncounted, self._first_option(item)))
        return item is None and listing

    def _first_option(self, item: int | None) -> int | None:
        return next(branching.candidates(self._links, item), None)

    def _take_branch(self, level: Level) -> None:
        assert level.upcoming is not None
        self._leave_branch(level)
        level.tried.append(option := level.upcoming)
        self._links.hide(option)
        level.upcoming = self._first_option(level.item)
        level.ruled_out = self._links.choose(option)
        self.nodes += 1
        self.branches += level.is_choice

    def _leave_branch(self, level: Level) -> None:
        if level.ruled_out is not None:
            self._links.unchoose(level.tried[-1], level.ruled_out)
            level.ruled_out = None

    def _leave_level(self) -> None:
        level = self._levels.pop()
        self._leave_branch(level)
        for option in reversed(level.tried):
            self._links.unhide(option)

    def _chosen(self) -> list[int]:
        return self._include + [level.tried[-1] for level in self._levels if level.tried]

    def _is_affordable(self, ceiling: float) -> bool:
        return ceiling == math.inf or self._bound() <= ceiling

    def lower_bound(self) -> float:
        alive, self._at_root = self._at_root, False
        return self._bound() if alive else math.inf

    def prices(self) -> list[float]:
        return [0] * len(self._links.need)

    def too_costly(self, ceiling: float) -> list[int]:
        return []

    def _bound(self) -> float:
        """A lower bound on the cost of the solutions at and below the present node.

        The core has a stronger bound. A bound changes the time of a search, never its answer.

        Spread each live option's cost evenly over the times that it covers a primary item. Each
        unit of an item's need then costs at least the cheapest rate among its options. At best,
        every option with a negative cost is taken too.
        """
        if self._costs is None:
            return -math.inf
        links, costs = self._links, self._costs

        def rate(option: int) -> float:
            covers = sum(links.weight[node] for node in links.primary_nodes(option))
            return max(costs[option], 0) / covers

        terms = [costs[option] for option in self._chosen()]
        terms += [min(costs[option], 0) for option in links.live_options()]
        for item in links.needy_items():
            rates = (rate(option) for option, _ in links.holders(item))
            terms.append(links.need[item] * min(rates, default=0))
        rounding = 1e-12 * sum(map(abs, terms))
        return math.fsum(terms) - rounding

    def branch(self) -> tuple[list[int], bool, bool, int]:
        links = self._links
        alive, self._at_root = self._at_root, False
        if not alive:
            return [], False, False, len(self._chosen())
        while (item := branching.best_item(links)) is not None and not branching.spare(links, item):
            self._visit(0.0, listing=True)
            self._take_branch(self._levels[-1])
        exclusive = item is not None and links.room[item] == 1
        return list(branching.candidates(links, item)), exclusive, item is None, len(self._chosen())

    def share(self) -> list[WorkUnitTuple]:
        return []  # Threads cannot speed up a search in Python.

    def rest(self) -> OpenPath:
        include, exclude = self._include.copy(), self._exclude.copy()
        parts = [(len(include), len(exclude), list[int](), 1.0)] * self._at_root
        for level in self._levels:
            exclude += level.tried[:-1]
            if level.upcoming is not None or level.uncounted:
                parts.append((len(include), len(exclude), level.tried[-1:], level.share_left))
            include += level.tried[-1:]
        return include, exclude, parts
