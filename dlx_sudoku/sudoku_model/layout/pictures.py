"""The picture of a sudoku: its digits, rules and pencil marks."""

from collections.abc import Iterable

from dlx_sudoku.drawing import Note, Picture, Tile
from dlx_sudoku.drawing.sketches import Sketch
from dlx_sudoku.sudoku_model.layout import Layout, groups_of, rules_in_words, rules_of

Candidate = tuple[int, int, int]  # A row, a column and a digit.

PATTERN, PLACED, REMOVED = "#8fc2ff", "#86e08a", "#ff9c94"


def picture_of(
    layout: Layout,
    cells: bytes,
    clues: bytes,
    marks: bytes = b"",
    *,
    pattern: Iterable[Candidate] = (),
    placed: Iterable[Candidate] = (),
    removed: Iterable[Candidate] = (),
) -> Picture:
    """Return the picture of a grid, in which the digits that are not clues have another color.

    Args:
        layout: The rules, which the picture shows as borders, shades, cages, lines and a legend.
        cells: The digit of each cell.
        clues: The digit that each cell had in the puzzle.
        marks: The pencil marks, as `layout/marks.py` describes them. Empty cells show theirs.
        pattern: The pencil marks that make the argument of a step, which are shown on blue.
        placed: Those that the step proves right, which are shown on green.
        removed: Those that it rules out, which are shown on red and struck out.
    """
    n = layout.size
    colors = dict.fromkeys(pattern, PATTERN) | dict.fromkeys(placed, PLACED)
    colors |= dict.fromkeys(removed, REMOVED)

    def note(cell: int, digit: int) -> Note:
        if not marks[cell * n + digit - 1]:
            return Note("")
        color = colors.get((*divmod(cell, n), digit))
        return Note(layout.symbols[digit - 1], color, struck=color == REMOVED)

    def tile(cell: int, group: int) -> Tile:
        if cells[cell]:
            return Tile(layout.symbols[cells[cell] - 1], group, given=bool(clues[cell]))
        return Tile("", group, notes=[note(cell, d) for d in range(1, n + 1)] if marks else ())

    sketch = Sketch({divmod(cell, n): tile(cell, g) for cell, g in enumerate(groups_of(layout))})
    places: dict[str, list[str]] = {}
    for rule in rules_of(layout):
        rule.draw(sketch, layout)
        if where := rule.where():
            places.setdefault(rule.in_words(layout), []).append(where)
    legend = _sentence("; ".join(rules_in_words(layout)))
    key = [_sentence(f"{words}: {'; '.join(listed)}") for words, listed in places.items()]
    return Picture(sketch.tiles, ruled=True, legend=legend, sketch=sketch, key=key)


def _sentence(clause: str) -> str:
    return clause and f"{clause[0].upper()}{clause[1:]}."
