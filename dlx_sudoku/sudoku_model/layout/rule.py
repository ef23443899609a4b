"""What every rule has in common, and the checks on the cells that callers give to rules."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.sudoku_model.frozen import Value
from dlx_sudoku.sudoku_model.layout.automata import Automaton, Fits, Layers, chained
from dlx_sudoku.sudoku_model.layout.cages import Place, Places, check_in_grid, listed, read_places
from dlx_sudoku.sudoku_model.layout.units import place_name

if TYPE_CHECKING:
    from dlx_sudoku.drawing.sketches import Sketch

Cells = Iterable[Place]


class Frame(NamedTuple):
    """What a rule may know of its layout. `regions` has the box or region of each cell."""

    size: int
    box: tuple[int, int] | None
    regions: tuple[int, ...]
    rules: tuple["Rule", ...]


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

    def distinct(self, frame: Frame) -> Iterable[tuple[Cells, int | None]]:
        """Its sets of cells in which no digit repeats, each with its total if it is a cage."""
        return ()

    def automata(self, frame: Frame) -> Iterable[Automaton]:
        """The automata that must all accept a grid."""
        return ()

    def automaton(self, frame: Frame, cells: Cells, layers: Layers) -> Automaton:
        """An automaton that reads these cells, and is named after this rule."""
        places = tuple(cells)
        return Automaton(numbered(frame, places, self), layers, self.name(places), self.reversible)

    def chain(self, frame: Frame, cells: Places, fits: Fits) -> Automaton:
        """The automaton that demands of each of these cells that it fits the next."""
        automaton = self.automaton(frame, cells, chained(len(cells), frame.size, fits))
        return automaton._replace(fits=fits, clash=self.clash)

    # How it is shown

    def name(self, cells: Places, number: int = 0) -> str:
        """What a sentence calls the part of the rule that is on these cells.

        `number` is that part's place among the constraints of its kind.
        """
        first, last = place_name(*cells[0]), place_name(*cells[-1])
        return self.title.format(kind=self.kind, number=number + 1, first=first, last=last)

    def in_words(self, frame: Frame) -> str:
        """What it demands, as a clause. Rules that look alike in a picture have the same one."""
        return self.help

    def where(self) -> str:
        """Its cells and values in a few characters, for a terminal, which cannot draw it."""
        return path(self.cells)

    def draw(self, sketch: "Sketch", frame: Frame) -> None:
        """Add it to a picture."""


def data_of(rule: Rule) -> dict[str, Any]:
    """A rule as plain data, which JSON can hold and `Layout(rules=)` takes in its place."""
    return {"rule": type(rule).__name__.lower(), **rule._arguments}


def read_cells(value: Any, name: str, least: int = 1, *, repeats: bool = False) -> Places:
    """A caller's cells in their order. A single cell may stand for a list of one."""
    entries = listed(value, name, "a list of (row, column) cells")
    if len(entries) == 2 and not any(isinstance(entry, Iterable) for entry in entries):
        entries = [value]
    places = read_places(entries, name, repeats=repeats)
    if len(places) < least:
        raise InputError(f"{name} must have at least {counted(least, 'cell')}, not {len(places)}")
    return places


def read_line(value: Any, name: str, least: int = 2, *, repeats: bool = False) -> Places:
    """Like `read_cells`, for cells whose order matters."""
    if isinstance(value, set | frozenset):
        raise InputError(f"the order of the cells of {name} matters, so give a list and not a set")
    return read_cells(value, name, least, repeats=repeats)


def numbered(frame: Frame, places: Places, rule: Rule) -> tuple[int, ...]:
    """The numbers of some cells of a rule, which must be in the grid."""
    check_in_grid(places, frame.size, rule.name(places))
    return tuple(row * frame.size + column for row, column in places)


def path(places: Places) -> str:
    """The names of some cells, as in "r1c1-r1c2"."""
    return "-".join(place_name(*place) for place in places)


def moved_pairs(size: int, moves: Iterable[Place]) -> Iterator[Places]:
    """The pairs of cells that are one of these moves apart, from the top left."""
    lines = range(size)
    for row, column, (down, across) in product(lines, lines, moves):
        if row + down in lines and column + across in lines:
            yield (row, column), (row + down, column + across)


def touch(one: Place, other: Place) -> bool:
    """Whether two cells share a side."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1
