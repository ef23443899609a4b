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
    """What is left of a problem after some choices.

    An option is *live* if it could be chosen next. An item's `need` and `room` say how many more
    chosen options must and may hold it.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.primary_count = len(matrix.low)
        self.need = matrix.low + [0] * (matrix.item_count - self.primary_count)
        self.room = matrix.high + [1] * (matrix.item_count - self.primary_count)
        self.length = [0] * matrix.item_count
        self.live = [True] * matrix.option_count

        # The first nodes are the items' heads. After them there is one for each entry.
        self.columns = Rings(matrix.item_count + len(matrix.items))
        self.nodes: list[range] = []
        self.item = list(range(matrix.item_count))
        self.color = [0] * matrix.item_count
        self.option = [-1] * matrix.item_count
        for option, row in enumerate(matrix.colored_rows()):
            self.nodes.append(range(len(self.item), len(self.item) + len(row)))
            for item, color in row:
                self.columns.append(item, len(self.item))
                self.length[item] += 1
                self.item.append(item)
                self.color.append(color)
                self.option.append(option)

        self.needy = Rings(self.primary_count + 1)  # headed by the number after the last item
        for item in range(self.primary_count):
            if self.need[item] > 0:
                self.needy.append(self.primary_count, item)

        for option, items in enumerate(matrix.rows()):
            if not self.primary_items(option) or any(self.room[item] == 0 for item in items):
                self.hide(option)

    def primary_items(self, option: int) -> list[int]:
        """The primary items of an option."""
        items = (self.item[node] for node in self.nodes[option])
        return [item for item in items if item < self.primary_count]

    def holders(self, item: int) -> list[int]:
        """The live options that hold an item, in order."""
        return [self.option[node] for node in self.columns.members(item)]

    def live_options(self) -> list[int]:
        """All live options, in order."""
        return [option for option, live in enumerate(self.live) if live]

    def needy_items(self) -> Iterator[int]:
        """The items whose need is not met yet, in order."""
        return self.needy.members(self.primary_count)

    def hide(self, option: int) -> None:
        """Take a live option out of the lists of all its items."""
        self.live[option] = False
        for node in self.nodes[option]:
            self.columns.unlink(node)
            self.length[self.item[node]] -= 1

    def unhide(self, option: int) -> None:
        """Undo `hide`."""
        for node in reversed(self.nodes[option]):
            self.columns.relink(node)
            self.length[self.item[node]] += 1
        self.live[option] = True

    def choose(self, option: int) -> list[int]:
        """Put a hidden option into the solution. Hide those that it rules out, and return them."""
        ruled_out = []
        for node in self.nodes[option]:
            item, color = self.item[node], self.color[node]
            if item < self.primary_count:
                self.need[item] -= 1
                self.room[item] -= 1
                if self.need[item] == 0:
                    self.needy.unlink(item)
                if self.room[item] > 0:
                    continue
            for rival in self.columns.members(item):
                if color == 0 or self.color[rival] != color:
                    self.hide(self.option[rival])
                    ruled_out.append(self.option[rival])
        return ruled_out

    def unchoose(self, option: int, ruled_out: list[int]) -> None:
        """Undo `choose`."""
        for rival in reversed(ruled_out):
            self.unhide(rival)
        for item in reversed(self.primary_items(option)):
            if self.need[item] == 0:
                self.needy.relink(item)
            self.need[item] += 1
            self.room[item] += 1
