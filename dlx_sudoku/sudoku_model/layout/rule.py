"""What every rule has in common."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from dlx_sudoku.sudoku_model.frozen import Value
from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_model.layout.automata import Automaton, Fits, Step, chained, tabulate
from dlx_sudoku.sudoku_model.layout.cages import Place, Places, check_in_grid
from dlx_sudoku.sudoku_model.layout.places import Cells, path
from dlx_sudoku.sudoku_model.layout.units import place_name

if TYPE_CHECKING:
    from dlx_sudoku.drawing.sketches import Sketch as Sketch
else:  # Only annotations need the class, and its module is slow to import.
    Sketch = Any

Automata = Iterable[Automaton]


class Rule(Value):
    """A rule beyond rows, columns and boxes. It is a frozen value; pass it to `Layout(rules=)`.

    Each argument of a rule is an attribute of the same name. The methods are the library's own:
    through them a rule says what it demands and how it is shown, so nothing else tests its kind.
    """

    kind: ClassVar[str]  # The word for it in sentences and in the names of its items.
    help: ClassVar[str]  # What all rules of its kind demand, as a clause.
    title = "the {kind} at {first}"  # The pattern of a name for its cells from `first` to `last`.
    reversible = False  # Whether its automata accept the same digits when those are read backward.
    clash = ""  # The pattern of a sentence that says why two cells break a `chain`.
    survives_renaming = False  # Whether a grid still obeys it when the digits are renamed.
    cells: Places = ()
    total: int | None = None

    def __init_subclass__(cls) -> None:
        cls.__module__ = "dlx_sudoku.rules"  # A pickle then names the rule by its public path.

    # What it demands

    def distinct(self, layout: Layout) -> Iterable[Cells]:
        """Its sets of cells in which no digit repeats. If it has a `total`, each is a cage."""
        return ()

    def automata(self, layout: Layout) -> Automata:
        """The automata that must all accept a grid."""
        return ()

    def automaton(
        self, layout: Layout, cells: Places, start: Any, step: Step, accept: Any = None
    ) -> Automaton:
        """The automaton that reads these cells. `tabulate` explains the other arguments."""
        layers = tabulate(len(cells), layout.size, start, step, accept)
        return Automaton(self.numbered(layout, cells), layers, self.name(cells), self.reversible)

    def chain(self, layout: Layout, cells: Places, fits: Fits) -> Automaton:
        """The automaton that demands of each of these cells that it fits the next."""
        numbers, layers = self.numbered(layout, cells), chained(len(cells), layout.size, fits)
        return Automaton(numbers, layers, self.name(cells), self.reversible, fits, self.clash)

    def numbered(self, layout: Layout, cells: Places) -> tuple[int, ...]:
        """The numbers of some of its cells, which must be in the grid."""
        check_in_grid(cells, layout.size, self.name(cells))
        return tuple(row * layout.size + column for row, column in cells)

    # How it is shown

    def name(self, cells: Places, number: int = 0) -> str:
        """What a sentence calls the part of the rule that is on these cells.

        `number` is that part's place among the constraints of its kind.
        """
        first, last = place_name(*cells[0]), place_name(*cells[-1])
        return self.title.format(kind=self.kind, number=number + 1, first=first, last=last)

    def in_words(self, layout: Layout) -> str:
        """What it demands, as a clause. Rules that look alike in a picture have the same one."""
        return self.help

    def where(self) -> str:
        """Its cells and values in a few characters, for a terminal, which cannot draw it."""
        return path(self.cells)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        """Add it to a picture."""


def data_of(rule: Rule) -> dict[str, Any]:
    """A rule as plain data, which JSON can hold and `Layout(rules=)` takes in its place."""
    return {"rule": type(rule).__name__.lower(), **rule._arguments}


def touch(one: Place, other: Place) -> bool:
    """Whether two cells share a side."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1
