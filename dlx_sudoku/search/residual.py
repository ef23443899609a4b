"""What is left of a problem after some choices, and after the moves that those choices force."""

from collections import Counter
from collections.abc import Callable, Iterable
from copy import copy
from itertools import chain

from dlx_sudoku.search.matrix import Matrix

OPTIONS_PER_CHECK = 4096


class Residual:
    """A problem after some choices. Nothing is undone: `child` makes further choices on a copy.

    Its memory and its time are linear in the size of the matrix. On a large matrix that is still
    a while, so it calls `check` now and then, which may raise.

    Attributes:
        rows: The items of each option.
        weights: For each item that has weights above 1, those weights by option.
        colors: For each item that has colors, those colors by option.
        live: The options that may still be chosen.
        chosen: The options that were included or forced.
        need: How much more each item must be covered. It is negative once that is exceeded.
        room: How much more each item may be covered.
        supply: How much each item would be covered by all of its live options.
    """

    def __init__(self, matrix: Matrix, check: Callable[[], None]) -> None:
        self.matrix, self.check, self.rows = matrix, check, matrix.rows()
        self.all_holders: list[list[int]] = [[] for _ in range(matrix.item_count)]
        self.weights: dict[int, dict[int, int]] = {}
        self.colors: dict[int, dict[int, int]] = {}
        for option, row in enumerate(self.rows):
            if option % OPTIONS_PER_CHECK == 0:
                check()
            for item in row:
                self.all_holders[item].append(option)
            for entry, item in enumerate(row, matrix.starts[option]) if matrix.weights else ():
                if matrix.weights[entry] > 1:
                    self.weights.setdefault(item, {})[option] = matrix.weights[entry]
            for entry, item in enumerate(row, matrix.starts[option]) if matrix.colors else ():
                if matrix.colors[entry]:
                    self.colors.setdefault(item, {})[option] = matrix.colors[entry]
        self._heaviest = {item: max(weights.values()) for item, weights in self.weights.items()}
        # An option with no primary item is never chosen.
        self.live = set[int]().union(*self.all_holders[: len(matrix.low)])
        self.chosen: list[int] = []
        self.need, self.room = matrix.all_bounds()
        for item in range(len(matrix.low)):
            self.live.difference_update(self._too_heavy(item))
        self.supply = list(map(len, self.all_holders))
        for item, weights in self.weights.items():
            self.supply[item] += sum(weights.values()) - len(weights)
        for item, amount in self._coverage(set(range(len(self.rows))) - self.live).items():
            self.supply[item] -= amount
        self._unchecked = range(len(matrix.low))  # the items that may force a move or fail

    def child(self, include: Iterable[int] = (), exclude: Iterable[int] = ()) -> "Residual | None":
        """Return what is left after these choices, or None if it plainly has no solution."""
        child = copy(self)
        child.live, child.chosen, child._unchecked = self.live.copy(), self.chosen[:], range(0)
        child.need, child.room, child.supply = self.need[:], self.room[:], self.supply[:]
        return child if child._settle(include, exclude, self._unchecked) else None

    def holders(self, item: int) -> list[int]:
        """Return the live options that hold an item, in order."""
        return list(filter(self.live.__contains__, self.all_holders[item]))

    def weight(self, option: int, item: int) -> int:
        """Return how often an option covers one of its items."""
        return self.weights[item].get(option, 1) if item in self.weights else 1

    def bounds(self, items: Iterable[int]) -> dict[int, tuple[int, int]]:
        """Return how much more each of these items must and can be covered.

        An item is left out if every set of live options would satisfy it.
        """
        need, room, supply = self.need, self.room, self.supply
        return {
            item: (max(need[item], 0), min(room[item], supply[item]))
            for item in items
            if need[item] > 0
            or (supply[item] > room[item] and (item not in self.colors or self._can_clash(item)))
        }

    def branching_item(self, items: Iterable[int]) -> int | None:
        """Return the one of these items that the fewest live options hold, if there is any."""

        def choices(item: int) -> tuple[int, int]:
            count = len(self.holders(item)) if item in self.weights else self.supply[item]
            return count, self.need[item]

        return min(items, key=choices, default=None)

    def _settle(self, include: Iterable[int], exclude: Iterable[int], items: range) -> bool:
        """Make the given moves, and then the forced ones. Return False if an item fails."""
        need, supply, unchecked = self.need, self.supply, list(items)
        removed = self._remove(exclude)
        while True:
            self.check()
            for option in include:
                if option not in self.live:
                    return False
                removed += self._choose(option)
            for item, amount in self._coverage(removed).items():
                supply[item] -= amount
                unchecked.append(item)
            tight = [item for item in unchecked if supply[item] <= need[item] > 0]
            if not tight or any(supply[item] < need[item] for item in tight):
                return not tight
            include, removed, unchecked = set[int]().union(*map(self.holders, tight)), [], []

    def _choose(self, option: int) -> list[int]:
        """Choose a live option, and return it with the options that it rules out."""
        self.chosen.append(option)
        removed = self._remove([option])
        for item in self.rows[option]:
            colors = self.colors.get(item)
            if not colors or option not in colors:
                self.need[item] -= (weight := self.weight(option, item))
                self.room[item] -= weight
                removed += self._remove(self._too_heavy(item))
            elif self.room[item] == 1:
                removed += self._remove(
                    other for other in self.holders(item) if colors.get(other) != colors[option]
                )
                self.room[item] += len(colors)  # Every holder that is left may share the item.
        return removed

    def _remove(self, options: Iterable[int]) -> list[int]:
        """Remove these options, and return those of them that were live."""
        self.live -= (removed := self.live.intersection(options))
        return list(removed)

    def _too_heavy(self, item: int) -> list[int]:
        """Return the holders of an item that would cover it more often than it has room for."""
        if (room := self.room[item]) == 0:
            return self.all_holders[item]
        if room >= self._heaviest.get(item, 1):
            return []
        return [option for option, weight in self.weights[item].items() if weight > room]

    def _coverage(self, options: set[int] | list[int]) -> Counter[int]:
        """Return how often these options together cover each item."""
        amounts = Counter(chain.from_iterable(map(self.rows.__getitem__, options)))
        for option in options if self.weights else ():
            for item in filter(self.weights.__contains__, self.rows[option]):
                amounts[item] += self.weight(option, item) - 1
        return amounts

    def _can_clash(self, item: int) -> bool:
        """Whether the several live holders of an item do not all give it the same color."""
        colors = set(map(self.colors[item].get, self.holders(item)))
        return len(colors) > 1 or None in colors
