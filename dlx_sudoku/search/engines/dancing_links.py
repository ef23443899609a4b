"""Algorithm X on dancing links: the engine in Python.

It is the specification of the compiled core, the oracle that the core is tested against, and what
runs where there is no core. `interface.Search` documents its methods.

At each node, take the needy item with the fewest options to spare, and try each of its options in
turn. An option that has been tried stays hidden in the later branches, so no solution is found
twice, even where an item takes several options. A node with no needy item is a solution; if
options are still live there, each of them extends it.

The levels are a list rather than recursive calls, so that depth is no limit and the search can
pause and say what it has left to do.
"""

import math
import time
from collections.abc import Iterator, Sequence

import attrs

from dlx_sudoku.search.engines.interface import NO_LIMIT, Label, PartTuple
from dlx_sudoku.search.engines.links import Links
from dlx_sudoku.search.matrix import Matrix


@attrs.define
class Level:
    """A node of the search tree whose branches are being tried."""

    options: list[int]
    end: int  # the branches from here on were given away
    share: float  # of the subproblem, for each branch
    is_choice: bool  # as opposed to a forced move
    tried: int = 0
    ruled_out: list[int] | None = None  # by the latest option, while it is chosen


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
        self._fruitless = 0
        self.gave_up = False
        self.nodes = 0

    @property
    def done(self) -> bool:
        return not self._at_root and not self._levels

    @property
    def remaining(self) -> float:
        return self._at_root + sum(lv.share * (lv.end - lv.tried) for lv in self._levels)

    def start(self, include: Sequence[int], exclude: Sequence[int]) -> None:
        links = self._links
        while self._levels:
            self._leave_level()
        for option, ruled_out in reversed(self._given):
            if ruled_out is not None:
                links.unchoose(option, ruled_out)
            links.unhide(option)
        self._include, self._exclude, self._given = list(include), list(exclude), []
        self._at_root = self.gave_up = False
        self._fruitless = 0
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
        return sum(1 for _ in self._search(seconds, enough, math.inf, 0))

    def enumerate(
        self, labels: tuple[Label, ...], seconds: float, enough: int, ceiling: float, patience: int
    ) -> list[tuple[Label, ...]]:
        return [
            tuple(labels[option] for option in sorted(self._chosen()))
            for _ in self._search(seconds, enough, ceiling, patience)
        ]

    def _search(self, seconds: float, enough: int, ceiling: float, patience: int) -> Iterator[None]:
        """Yield while standing at each solution."""
        deadline = time.monotonic() + seconds
        while not self.done and enough > 0:
            share = self._move(patience or NO_LIMIT)
            if share is not None and self._is_affordable(ceiling) and self._visit(share):
                self._fruitless = 0
                enough -= 1
                yield
            if time.monotonic() > deadline:
                return

    def _move(self, patience: int) -> float | None:
        """Go down to the next node and return its share, or else go up one level."""
        if self._at_root:
            self._at_root = False
            return 1.0
        level = self._levels[-1]
        if level.tried == level.end or self.gave_up:
            self._leave_level()
            return None
        self._fruitless += level.is_choice
        if self._fruitless > patience:
            self.gave_up = True
            return None
        self._leave_branch(level)
        option = level.options[level.tried]
        level.tried += 1
        self._links.hide(option)
        level.ruled_out = self._links.choose(option)
        self.nodes += 1
        return level.share

    def _visit(self, share: float) -> bool:
        """Add a level for the node's branches, if any. Return whether the node is a solution."""
        item = self._best_item()
        options = self._candidates(item)
        if options:
            is_choice = item is None or len(options) > 1
            self._levels.append(Level(options, len(options), share / len(options), is_choice))
        return item is None

    def _best_item(self) -> int | None:
        links, best, fewest = self._links, None, math.inf
        for item in links.needy_items():
            spare = links.length[item] - links.need[item]
            if spare < fewest:
                best, fewest = item, spare
                if spare <= 0:
                    break
        return best

    def _candidates(self, item: int | None) -> list[int]:
        if item is None:
            return self._links.live_options()
        holders = self._links.holders(item)
        # Too few options would follow the last ones to meet the item's need.
        return holders[: max(0, len(holders) - self._links.need[item] + 1)]

    def _leave_branch(self, level: Level) -> None:
        if level.ruled_out is not None:
            self._links.unchoose(level.options[level.tried - 1], level.ruled_out)
            level.ruled_out = None

    def _leave_level(self) -> None:
        level = self._levels.pop()
        self._leave_branch(level)
        for option in reversed(level.options[: level.tried]):
            self._links.unhide(option)

    def _chosen(self) -> list[int]:
        return self._include + [lv.options[lv.tried - 1] for lv in self._levels if lv.tried]

    def _is_affordable(self, ceiling: float) -> bool:
        """Whether a lower bound on the cost of the solutions below is within the ceiling.

        Spread each live option's cost evenly over its primary items. Each need then costs at least
        the item's cheapest share; and at best, every option with a negative cost is taken too.
        """
        if self._costs is None or ceiling == math.inf:
            return True
        links, costs = self._links, self._costs
        terms = [costs[option] for option in self._chosen()]
        terms += [min(costs[option], 0) for option in links.live_options()]
        for item in links.needy_items():
            shares = (max(costs[o], 0) / len(links.primary_items(o)) for o in links.holders(item))
            terms.append(links.need[item] * min(shares, default=0))
        rounding = 1e-12 * sum(map(abs, terms))
        return math.fsum(terms) - rounding <= ceiling

    def branch(self) -> tuple[list[int], bool, bool, int]:
        options: list[int] = []
        item: int | None = None
        alive, self._at_root = self._at_root, False
        while alive:
            item = self._best_item()
            options = self._candidates(item)
            if item is None or len(options) != 1:
                break
            self._levels.append(Level(options, 1, 0.0, is_choice=False))
            self._move(NO_LIMIT)
        exclusive = item is not None and self._links.room[item] == 1
        return options, exclusive, alive and item is None, len(self._chosen())

    def share(self) -> list[PartTuple]:
        for depth, level in enumerate(self._levels):
            if level.tried < level.end:
                middle = (level.tried + level.end) // 2
                parts = self._describe(depth, middle)
                level.end = middle
                return parts
        return []

    def rest(self) -> list[PartTuple]:
        if self._at_root:
            return [(self._include, self._exclude, 1.0)]
        levels = enumerate(self._levels)
        return [part for depth, level in levels for part in self._describe(depth, level.tried)]

    def _describe(self, depth: int, first: int) -> list[PartTuple]:
        """A subproblem for each untried branch of a level, from `first` on."""
        level = self._levels[depth]
        if first == level.end:
            return []
        above = self._levels[:depth]
        include = self._include + [lv.options[lv.tried - 1] for lv in above]
        exclude = self._exclude + [option for lv in above for option in lv.options[: lv.tried - 1]]
        return [
            ([*include, level.options[k]], exclude + level.options[:k], level.share)
            for k in range(first, level.end)
        ]
