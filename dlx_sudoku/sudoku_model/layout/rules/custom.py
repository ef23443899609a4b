"""The user's own rule, as an automaton."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.sudoku_model.layout import Layout, rules_of
from dlx_sudoku.sudoku_model.layout.automata import Layers, Step, tabulate
from dlx_sudoku.sudoku_model.layout.places import Cells, read_line
from dlx_sudoku.sudoku_model.layout.rule import Automata, Rule, Sketch
from dlx_sudoku.sudoku_model.layout.symbols import SYMBOLS

COLOR = "#f7b9a8"


class Custom(Rule):
    """An automaton reads the digits in the cells, in order, and must accept them.

    The functions are called at once and not kept, so the rule pickles and is written to files.

    >>> from dlx_sudoku import Layout, Sudoku
    >>> cells = [(0, 0), (0, 1), (1, 2)]
    >>> product = Custom(cells, start=1, step=lambda p, digit: p * digit, accept=lambda p: p == 2)
    >>> Sudoku("." * 16, layout=Layout(size=4, rules=[product])).count()
    24

    Args:
        cells: The cells to read.
        start: The first state. A state is any hashable value.
        step: `step(state, digit)` returns the next state, or None if the digit may not come next.
        accept: `accept(state)` says whether the last state is a good one. By default all are.
        size: The largest digit that `step` is tried with. A larger grid cannot have the rule.
        label: What the rule demands, for the legend of a picture.
        table: In place of the functions, the table that they gave before: for each cell, the
            transitions `(state, digit, next state)`, from the state 0.
    """

    kind = "custom line"
    size: int
    label: str | None
    table: Layers

    def __init__(
        self,
        cells: Cells,
        *,
        start: Hashable = 0,
        step: Callable[[Any, int], Hashable] | None = None,
        accept: Callable[[Any], object] | None = None,
        size: int = 9,
        label: str | None = None,
        table: Iterable[Iterable[tuple[int, int, int]]] | None = None,
    ) -> None:
        places = read_line(cells, "a custom rule", repeats=True)
        size = min(whole_number(size, "size", 1), len(SYMBOLS))
        if not isinstance(label, str | None):
            raise InputError(f"label must be a string, not {label!r:.60}")
        if table is not None and step is None and accept is None:
            layers = tabulate(len(places), size, 0, _step_of(table, len(places)))
        elif table is None and callable(step) and (accept is None or callable(accept)):
            first = _state(start)
            layers = tabulate(len(places), size, first, lambda _, s, d: _state(step(s, d)), accept)
        else:
            raise InputError("a custom rule needs the function step and perhaps accept, or a table")
        self._set(cells=places, size=size, label=label, table=layers)

    def automata(self, layout: Layout) -> Automata:
        if (n := layout.size) > self.size:
            name = self.name(self.cells)
            raise InputError(f"{name} knows the digits up to {self.size} only; give it size={n}")
        yield self.automaton(layout, self.cells, 0, _step_of(self.table, len(self.cells)))

    def in_words(self, layout: Layout) -> str:
        return f"on a custom line ({self._letter(layout)}), {self.label or 'a further rule holds'}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.line(self.cells, COLOR, 0.22)
        sketch.tag(self.cells[0], self._letter(layout))

    def _letter(self, layout: Layout) -> str:
        """C, or C1, C2 and so on if the layout's custom rules have several labels."""
        labels = list(dict.fromkeys(r.label for r in rules_of(layout) if isinstance(r, Custom)))
        return "C" if len(labels) == 1 else f"C{labels.index(self.label) + 1}"


def _state(state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise InputError(f"a state must be hashable, like a tuple, not {state!r:.60}") from None
    return state


def _step_of(table: Any, length: int) -> Step:
    """The function that looks up the next state in a caller's table."""
    try:
        layers = [[(s, d, whole_number(t, "a state")) for s, d, t in layer] for layer in table]
        moves = [{(state, digit): after for state, digit, after in layer} for layer in layers]
    except (TypeError, ValueError):
        moves, layers = [], []
    if len(moves) != length or list(map(len, moves)) != list(map(len, layers)):
        raise InputError(
            "table must have a list of (state, digit, next state) for each cell, "
            "with one next state at most for a state and a digit"
        )
    return lambda position, state, digit: moves[position].get((state, digit))
