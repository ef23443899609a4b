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
from itertools import islice

import attrs

from dlx_sudoku.runtime.interface import NO_LIMIT, Label, OpenPath, WorkUnitTuple
from dlx_sudoku.search.algorithms.backtracking import branching
from dlx_sudoku.search.algorithms.backtracking.links import Links
from dlx_sudoku.search.matrix import Matrix

# A level lists only this many branches at a time. Full lists would take quadratic memory, where one
# item takes many options.
LISTED_AHEAD = 64


@attrs.define
class Level:
    """A node of the search tree whose branches are being tried.

    Attributes:
        item: The item that it branches on, or None if the node is a solution.
        width: How many branches it has, at most.
        share: Each branch's share of the subproblem.
        uncounted: Whether the node is a solution that `count` has yet to count. It does so last,
            so that what is left of the level is always one subproblem.
        options: The options of the branches that have been listed so far.
        unlisted: Whether more branches follow those.
        passed: How many of the options have been tried or given away.
        hidden: How many of the options are hidden. The last of those is the one being tried.
        ruled_out: The options that the one being tried has ruled out, while it is chosen.
    """

    item: int | None
    width: int
    share: float
    uncounted: bool
    options: list[int] = attrs.Factory(list)
    unlisted: bool = True
    passed: int = 0
    hidden: int = 0
    ruled_out: list[int] | None = None

    @property
    def is_choice(self) -> bool:
        """Whether it is a real choice, as opposed to a forced move."""
        return self.item is None or self.width > 1

    @property
    def has_branch(self) -> bool:
        """Whether any branch is left to try."""
        return self.unlisted or self.passed < len(self.options)

    @property
    def share_left(self) -> float:
        """The share of the branches that are left to try."""
        return self.share * (self.width - self.passed) * self.has_branch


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
            elif not (level := self._levels[-1]).has_branch:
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
        level = Level(item, width, share / width, uncounted=item is None and not listing)
        self._levels.append(level)
        self._list_more(level)
        return item is None and listing

    def _list_more(self, level: Level) -> None:
        ahead = list(islice(branching.candidates(self._links, level.item), LISTED_AHEAD + 1))
        level.options += ahead[:LISTED_AHEAD]
        level.unlisted = len(ahead) > LISTED_AHEAD

    def _take_branch(self, level: Level) -> None:
        self._leave_branch(level)
        for given_away in level.options[level.hidden : level.passed]:
            self._links.hide(given_away)
        if level.passed == len(level.options):
            self._list_more(level)
        option = level.options[level.passed]
        level.hidden = level.passed = level.passed + 1
        self._links.hide(option)  # It stays hidden in the later branches.
        level.ruled_out = self._links.choose(option)
        self.nodes += 1
        self.branches += level.is_choice

    def _leave_branch(self, level: Level) -> None:
        if level.ruled_out is not None:
            self._links.unchoose(level.options[level.hidden - 1], level.ruled_out)
            level.ruled_out = None

    def _leave_level(self) -> None:
        level = self._levels.pop()
        self._leave_branch(level)
        for option in reversed(level.options[: level.hidden]):
            self._links.unhide(option)

    def _chosen(self) -> list[int]:
        return self._include + [lv.options[lv.hidden - 1] for lv in self._levels if lv.hidden]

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
        for level, include, exclude in self._path():
            if untried := len(level.options) - level.passed:
                first, tried = level.passed, max(level.hidden - 1, 0)
                level.passed += (untried + 1) // 2
                return [
                    ([*include, level.options[k]], exclude + level.options[tried:k], level.share)
                    for k in range(first, level.passed)
                ]
        return []

    def rest(self) -> OpenPath:
        include, exclude = self._include, self._exclude
        parts = [(len(include), len(exclude), list[int](), 1.0)] * self._at_root
        for level, include, exclude in self._path():
            if level.has_branch or level.uncounted:
                passed = level.options[max(level.hidden - 1, 0) : level.passed]
                parts.append((len(include), len(exclude), passed, level.share_left))
        return include, exclude, parts

    def _path(self) -> Iterator[tuple[Level, list[int], list[int]]]:
        """Yield each level, with the options that are included above it and excluded so far.

        The same two lists are yielded each time, and they grow along the way.
        """
        include, exclude = self._include.copy(), self._exclude.copy()
        for level in self._levels:
            tried = level.options[: level.hidden]
            exclude += tried[:-1]
            yield level, include, exclude
            include += tried[-1:]
