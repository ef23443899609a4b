"""The links that dance (Knuth, The Art of Computer Programming, 7.2.2.1).

Each item heads a circular, doubly linked list with a node for every live option that holds it.
The items that are still needed are in such a list too. A node leaves its list when its neighbors
are pointed at each other::

    before[after[x]] = before[x];  after[before[x]] = after[x]

It keeps its own links, so it can step back in, as long as nodes return in the opposite order::

    before[after[x]] = x;  after[before[x]] = x

That makes backtracking cheap. Here every change has its opposite: `hide` and `unhide`, `choose`
and `unchoose`.
"""

from collections.abc import Iterator
from itertools import compress, pairwise

from dlx_sudoku.search.algorithms.checking import has_weight_within
from dlx_sudoku.search.matrix import Matrix


class Rings:
    """Circular, doubly linked lists of the numbers below `size`, each alone at first."""

    def __init__(self, size: int) -> None:
        self.before = list(range(size))
        self.after = list(range(size))

    def append(self, head: int, node: int) -> None:
        """Put a new node last in the list that `head` heads."""
        self.before[node], self.after[node] = self.before[head], head
        self.relink(node)

    def unlink(self, node: int) -> None:
        """Take a node out of its list."""
        self.before[self.after[node]] = self.before[node]
        self.after[self.before[node]] = self.after[node]

    def relink(self, node: int) -> None:
        """Undo the latest `unlink` that still stands."""
        self.before[self.after[node]] = node
        self.after[self.before[node]] = node

    def members(self, head: int) -> Iterator[int]:
        """Yield the nodes after `head`. The one just yielded may be unlinked meanwhile."""
        node = self.after[head]
        while node != head:
            yield node
            node = self.after[node]


class Links:
    """The residual problem: what is left of a problem after some choices.

    An option is *live* if it could be chosen next. An option covers each of its items as many times
    as its weight there, which is 1 unless the problem says otherwise.

    Attributes:
        need: How many more times each item must be covered. An item is *needy* while that is
            positive.
        room: How many more times each item may be covered. Uses of one color take it below 0.
        length: How many live options hold each item.
        supply: The sum of their weights.
        lightest: The least weight that any option, live or not, has on each item.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.primary_count = len(matrix.low)
        self.need = matrix.low + [0] * (matrix.item_count - self.primary_count)
        self.room = matrix.high + [1] * (matrix.item_count - self.primary_count)
        self.length = [0] * matrix.item_count
        self.supply = [0] * matrix.item_count
        self.live = [True] * matrix.option_count

        # The first nodes are the items' heads. After them there is one node for each entry.
        heads, entries = matrix.item_count, len(matrix.items)
        self.columns = Rings(heads + entries)
        self.nodes = [range(heads + start, heads + end) for start, end in pairwise(matrix.starts)]
        self.item = [*range(heads), *matrix.items]
        self.color = [0] * heads + (matrix.colors or [0] * entries)
        self.weight = [0] * heads + list(matrix.weights or [1] * entries)
        self.option = [-1] * heads + [k for k, nodes in enumerate(self.nodes) for _ in nodes]
        weights: list[set[int]] = [set() for _ in range(heads)]
        for node in range(heads, heads + entries):
            item = self.item[node]
            self.columns.append(item, node)
            self.length[item] += 1
            self.supply[item] += self.weight[node]
            weights[item].add(self.weight[node])
        self.lightest = [min(held, default=1) for held in weights]
        self._weights = list(map(sorted, weights))

        self.needy = Rings(self.primary_count + 1)  # headed by the number after the last item
        for item in range(self.primary_count):
            if self.need[item] > 0:
                self.needy.append(self.primary_count, item)

        for option, nodes in enumerate(self.nodes):
            if not self.primary_nodes(option) or not all(map(self._fits, nodes)):
                self.hide(option)

    def _fits(self, node: int) -> bool:
        return self.weight[node] <= self.room[self.item[node]]

    def primary_nodes(self, option: int) -> list[int]:
        """The nodes of an option's primary items."""
        return [node for node in self.nodes[option] if self.item[node] < self.primary_count]

    def holders(self, item: int) -> Iterator[tuple[int, int]]:
        """The live options that hold an item, in order, each with its weight there."""
        return ((self.option[node], self.weight[node]) for node in self.columns.members(item))

    def live_options(self) -> Iterator[int]:
        """All live options, in order."""
        return compress(range(len(self.live)), self.live)

    def needy_items(self) -> Iterator[int]:
        """The items whose need is not met yet, in order."""
        return self.needy.members(self.primary_count)

    def hide(self, option: int) -> None:
        """Take a live option out of the lists of all its items."""
        self.live[option] = False
        for node in self.nodes[option]:
            self.columns.unlink(node)
            self.length[self.item[node]] -= 1
            self.supply[self.item[node]] -= self.weight[node]

    def unhide(self, option: int) -> None:
        """Undo `hide`."""
        for node in reversed(self.nodes[option]):
            self.columns.relink(node)
            self.length[self.item[node]] += 1
            self.supply[self.item[node]] += self.weight[node]
        self.live[option] = True

    def choose(self, option: int) -> list[int]:
        """Put a hidden option into the solution. Hide those that it rules out, and return them."""
        ruled_out = []
        for node in self.nodes[option]:
            for clashing in self._cover(node):
                self.hide(self.option[clashing])
                ruled_out.append(self.option[clashing])
        return ruled_out

    def _cover(self, node: int) -> list[int]:
        """Cover a node's item, and return the item's other nodes that can no longer be chosen."""
        item, color, weight = self.item[node], self.color[node], self.weight[node]
        if 0 < self.need[item] <= weight:
            self.needy.unlink(item)
        self.need[item] -= weight
        self.room[item] -= weight
        if not has_weight_within(self._weights[item], self.room[item], weight):
            return []  # As with a color's second use, all that clash are hidden already.
        others = self.columns.members(item)
        if color:
            return [other for other in others if self.color[other] != color]
        return [other for other in others if not self._fits(other)]

    def unchoose(self, option: int, ruled_out: list[int]) -> None:
        """Undo `choose`."""
        for clashing in reversed(ruled_out):
            self.unhide(clashing)
        for node in reversed(self.nodes[option]):
            item, weight = self.item[node], self.weight[node]
            self.need[item] += weight
            self.room[item] += weight
            if 0 < self.need[item] <= weight:
                self.needy.relink(item)
