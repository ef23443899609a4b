"""What is left of a problem after some choices, in a form that is quick to copy and to compare."""

from collections.abc import Iterable, Sequence
from itertools import compress, count

from dlx_sudoku.search.algorithms.symmetry.columns import Column
from dlx_sudoku.search.algorithms.symmetry.graph import ProblemGraph, Subgraph
from dlx_sudoku.search.matrix import Subproblem

_BITS = bytes.maketrans(b"01", b"\0\1")


def bit_set(numbers: Sequence[int]) -> int:
    """Return the integer that has these bits set."""
    octets = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        octets[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(octets, "little")


def members(bits: int) -> list[int]:
    """Return the positions of the bits that are set."""
    return list(compress(count(), f"{bits:b}"[::-1].encode().translate(_BITS)))


class Tables:
    """The columns of a ProblemGraph, with each set of options as the bits of an integer.

    Attributes:
        groups: For each item, `(weight, color, options)` for each way in which it is held.
        holders: The options that hold each item.
        rows: For each option, its `(item, weight, agreeing)`. The last is 0 if it gives the item no
            color, and otherwise the options that give it the same.
    """

    def __init__(self, graph: ProblemGraph) -> None:
        self.graph = graph
        self.groups: dict[int, list[tuple[int, int, int]]] = {item: [] for item in graph.columns}
        self.rows: list[list[tuple[int, int, int]]] = [[] for _ in range(graph.matrix.option_count)]
        for item, column in graph.columns.items():
            for (weight, color), options in column.holders.items():
                self.groups[item].append((weight, color, bits := bit_set(options)))
                entry = item, weight, bits if color else 0
                for option in options:
                    self.rows[option].append(entry)
        self.holders = {i: sum(group[2] for group in groups) for i, groups in self.groups.items()}
        usable = too_heavy = 0
        for item, column in self.graph.columns.items():
            if column.is_primary:  # An option with no primary item is never chosen.
                usable |= self.holders[item]
            too_heavy |= sum(bits for weight, _, bits in self.groups[item] if weight > column.high)
        bounds = {item: (column.low, column.high) for item, column in self.graph.columns.items()}
        self._usable, self._bounds = usable & ~too_heavy, bounds

    def residual(self, subproblem: Subproblem) -> "Residual | None":
        """Return what is left of a subproblem, or None if it plainly has no solution."""
        return Residual(self, self._usable, self._bounds).child(*subproblem)

    def weight(self, option: int, item: int) -> int:
        """Return how often an option covers one of its items."""
        return next(weight for held, weight, _ in self.rows[option] if held == item)


class Residual:
    """A subproblem after its forced moves.

    Attributes:
        live: The options that may still be chosen, as bits.
        bounds: How much more each item must and may be covered. An item is left out once every
            set of live options would satisfy it.
        chosen: The options that were included or forced.
    """

    __slots__ = ("bounds", "chosen", "live", "tables")

    def __init__(self, tables: Tables, live: int, bounds: dict[int, tuple[int, int]]) -> None:
        self.tables, self.live, self.bounds = tables, live, bounds
        self.chosen: tuple[int, ...] = ()

    def child(self, include: Sequence[int] = (), exclude: Sequence[int] = ()) -> "Residual | None":
        """Return what is left after these choices, or None if it plainly has no solution."""
        child = Residual(self.tables, self.live & ~bit_set(exclude), self.bounds.copy())
        child.chosen = self.chosen
        while all(map(child._choose, include)):
            if (forced := child._tighten()) is None:
                break
            if not (include := members(forced)):
                return child
        return None

    def holders(self, item: int) -> list[int]:
        """Return the live options that hold an item."""
        return members(self.live & self.tables.holders[item])

    def column(self, item: int) -> Column:
        """Return an item's column with the bounds that are left. It holds dead options too."""
        need, room = self.bounds[item]
        return self.tables.graph.columns[item]._replace(low=need, high=room)

    def branching_item(self, items: Iterable[int]) -> int | None:
        """Return the one of these items that the fewest live options hold, if there is any."""
        live, holders = self.live, self.tables.holders

        def choices(item: int) -> tuple[int, int]:
            return (live & holders[item]).bit_count(), self.bounds[item][0]

        return min(items, key=choices, default=None)

    def subgraph(self) -> Subgraph:
        """Return the graph of what is left. Its first vertices are the live options."""
        graph, live = self.tables.graph, self.live
        kinds = dict.fromkeys(members(live), graph.kind("option"))
        first_item, kind = graph.matrix.option_count, graph.kind
        for item, bounds in self.bounds.items():
            kinds[first_item + item] = kind(bounds)
            if links := graph.links[item]:
                for weight, color, options in self.tables.groups[item]:
                    if options & live and (link := links.get((weight, color))):
                        kinds[link] = graph.kinds[link]
        return graph.subgraph(kinds)

    def _choose(self, option: int) -> bool:
        if not self.live >> option & 1:
            return False
        self.live ^= 1 << option
        self.chosen += (option,)
        for item, weight, agreeing in self.tables.rows[option]:
            if item not in self.bounds:
                continue
            if agreeing:
                self.live &= ~self.tables.holders[item] | agreeing
                continue
            need, room = self.bounds[item]
            self.bounds[item] = max(need - weight, 0), (room := room - weight)
            for heavier, _, options in self.tables.groups[item]:
                if heavier > room:
                    self.live &= ~options
        return True

    def _tighten(self) -> int | None:
        """Update the bounds. Return the forced options as bits, or None if an item has failed."""
        live, groups, forced, bounds = self.live, self.tables.groups, 0, {}
        for item, (need, room) in self.bounds.items():
            supply = 0
            for weight, color, options in groups[item]:
                held = (live & options).bit_count()
                supply += min(held, 1) if color else weight * held  # A color is shared.
            if supply < need:
                return None
            if supply == need:
                forced |= live & self.tables.holders[item]
            if need or supply > room:
                bounds[item] = need, min(room, supply)
        self.bounds = bounds
        return forced
