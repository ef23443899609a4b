"""The rules that only name sets of cells in which no digit repeats, and cages."""

from collections.abc import Iterator
from itertools import product

from dlx_sudoku.errors import InputError, flag, whole_number
from dlx_sudoku.sudoku_model.layout import FLAGS, Layout, groups_of, rules_of
from dlx_sudoku.sudoku_model.layout.cages import Places
from dlx_sudoku.sudoku_model.layout.places import Cells, moved_pairs, read_cells
from dlx_sudoku.sudoku_model.layout.rule import Rule, Sketch
from dlx_sudoku.sudoku_model.layout.units import default_box


class Distinct(Rule):
    """A rule that only keeps digits from repeating: by default, in its `cells`."""

    survives_renaming = True

    def distinct(self, layout: Layout) -> Iterator[Cells]:
        yield self.cells

    def where(self) -> str:
        return ""


class Cage(Distinct):
    """No digit repeats in these cells. With a `total`, they also add up to it.

    A layout keeps the cages that have totals in its `cages`, and those may not overlap.
    """

    kind = "cage"

    def __init__(self, cells: Cells, *, total: int | None = None) -> None:
        total = None if total is None else whole_number(total, "the total of a cage")
        self._set(cells=tuple(sorted(read_cells(cells, "a cage"))), total=total)

    def in_words(self, layout: Layout) -> str:
        return "a cage's digits differ" + ", and add up to its total" * (self.total is not None)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.cage(self.cells, "" if self.total is None else str(self.total))


class Group(Distinct):
    """One of the `groups` of a layout. Several may touch or overlap, and so are `lettered`."""

    kind, help = "group", "no digit repeats in a group"
    title = "group {number} ({first} to {last})"
    lettered: bool

    def __init__(self, cells: Places, lettered: bool) -> None:
        self._set(cells=cells, lettered=lettered)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.shade(self.cells, object(), lettered=self.lettered)


class Diagonal(Distinct):
    """One long diagonal holds every digit: from the top left or, if `rising`, the bottom left."""

    kind, title = "diagonal", "the diagonal from {first}"
    rising: bool

    def __init__(self, *, rising: bool = False) -> None:
        self._set(rising=flag(rising, "rising"))

    def distinct(self, layout: Layout) -> Iterator[Cells]:
        yield [(k, layout.size - 1 - k if self.rising else k) for k in range(layout.size)]

    def in_words(self, layout: Layout) -> str:
        has_both = Diagonal(rising=not self.rising) in rules_of(layout)
        return FLAGS["diagonal"] if has_both else "the shaded diagonal holds every digit too"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.shade(cells := tuple(next(self.distinct(layout))), self.kind)
        if any(isinstance(rule, Windoku | Group) for rule in rules_of(layout)):
            sketch.line(cells, "#8c8c8c", 0.04)  # In black ink, two shades look alike.


class Windoku(Distinct):
    """The windows are blocks of the shape of a box, with one line before each, as many as fit."""

    kind, help, title = "window", FLAGS["windoku"], "window {number} (at {first})"

    def distinct(self, layout: Layout) -> Iterator[Cells]:
        n, box = layout.size, layout.box or default_box(layout.size)
        if box is None:
            raise InputError(f"a {n}x{n} grid has no windows, since it cannot be cut into boxes")
        height, width = box
        tops, lefts = (range(1, n - side + 1, side + 1) for side in box)
        for top, left in product(tops, lefts):
            yield product(range(top, top + height), range(left, left + width))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        for cells in self.distinct(layout):
            sketch.shade(cells, self.kind)


class Disjoint(Distinct):
    """The first cells of all boxes or regions differ, so do their second cells, and so on."""

    kind, help, title = "disjoint", FLAGS["disjoint"], "the disjoint group of {first}"

    def distinct(self, layout: Layout) -> Iterator[Cells]:
        n = layout.size
        by_region = sorted(range(n * n), key=groups_of(layout).__getitem__)
        return ([divmod(cell, n) for cell in by_region[k::n]] for k in range(n))


class ChessMove(Distinct):
    """Cells that are one of the downward `moves` apart differ. Pairs within a box are left out."""

    title = "the {kind}'s move {first}-{last}"
    moves: Places

    def __init__(self, piece: str, moves: Places) -> None:
        self._set(kind=piece, help=FLAGS[f"anti_{piece}"], moves=moves)

    def distinct(self, layout: Layout) -> Iterator[Cells]:
        n, regions = layout.size, groups_of(layout)
        for (row, column), (r, c) in moved_pairs(n, self.moves):
            if regions[row * n + column] != regions[r * n + c]:
                yield (row, column), (r, c)
