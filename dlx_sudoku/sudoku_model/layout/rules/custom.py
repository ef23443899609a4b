"""The user's own rule, as an automaton."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.sudoku_model.layout.automata import Automaton, Layers, tabulate
from dlx_sudoku.sudoku_model.layout.rule import Cells, Frame, Rule, read_line
from dlx_sudoku.sudoku_model.layout.symbols import SYMBOLS

if TYPE_CHECKING:
    from dlx_sudoku.drawing.sketches import Sketch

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
        places = read_line(cells, "a custom rule", 1, repeats=True)
        size = min(whole_number(size, "size", 1), len(SYMBOLS))
        if not isinstance(label, str | None):
            raise InputError(f"label must be a string, not {label!r:.60}")
        if table is not None and step is None and accept is None:
            layers = _read_table(table, len(places), size)
        elif table is None and callable(step) and (accept is None or callable(accept)):
            is_good = accept or (lambda _: True)
            layers = tabulate(
                len(places), size, _state(start), lambda _, s, d: _state(step(s, d)), is_good
            )
        else:
            raise InputError("a custom rule needs the function step and perhaps accept, or a table")
        self._set(cells=places, size=size, label=label, table=layers)

    def automata(self, frame: Frame) -> Iterator[Automaton]:
        if (n := frame.size) > self.size:
            name = self.name(self.cells)
            raise InputError(f"{name} knows the digits up to {self.size} only; give it size={n}")
        yield self.automaton(frame, self.cells, _read_table(self.table, len(self.cells), n))

    def in_words(self, frame: Frame) -> str:
        return f"on a custom line ({self._letter(frame)}), {self.label or 'a further rule holds'}"

    def draw(self, sketch: "Sketch", frame: Frame) -> None:
        sketch.line(self.cells, COLOR, 0.22)
        sketch.tag(self.cells[0], self._letter(frame))

    def _letter(self, frame: Frame) -> str:
        """C, or C1, C2 and so on if the layout's custom rules have several labels."""
        labels = list(dict.fromkeys(r.label for r in frame.rules if isinstance(r, Custom)))
        return "C" if len(labels) == 1 else f"C{labels.index(self.label) + 1}"


def _state(state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"a state must be hashable, as a tuple is, and not {state!r:.60}"
        ) from None
    return state


def _read_table(table: Any, length: int, size: int) -> Layers:
    """The minimal layers that accept the runs of digits up to `size` that a table accepts."""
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
    return tabulate(length, size, 0, lambda k, state, digit: moves[k].get((state, digit)))
