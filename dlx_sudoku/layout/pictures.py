"""The picture of a sudoku: its digits, shaded groups, cages and pencil marks."""

from collections.abc import Iterable
from string import ascii_lowercase

from dlx_sudoku.drawing import Note, Picture, Tile
from dlx_sudoku.layout import Layout, constraints_of, groups_of
from dlx_sudoku.layout.variants import VARIANTS

Candidate = tuple[int, int, int]  # A row, a column and a digit.

# The shades are light enough to write on, and differ in gray too.
SHADES = "#e4e4e4", "#c9dcf2", "#fbeec1", "#cfe8c9", "#f6d5d5", "#ddd2ee"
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
        layout: The rules, which the picture shows as borders, shades, cages and a legend.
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

    tiles = _blank_tiles(layout)
    for cell, digit in enumerate(cells):
        if digit:
            text = layout.symbols[digit - 1]
            tiles[cell] = tiles[cell]._replace(text=text, given=bool(clues[cell]))
        elif marks:
            tiles[cell] = tiles[cell]._replace(notes=[note(cell, d) for d in range(1, n + 1)])
    rules = "; ".join(variant.help for variant in VARIANTS if getattr(layout, variant.argument))
    return Picture(
        {divmod(cell, n): tile for cell, tile in enumerate(tiles)},
        ruled=True,
        legend=rules and f"{rules.capitalize()}.",
    )


def _blank_tiles(layout: Layout) -> list[Tile]:
    """Return the tiles of the empty grid.

    Each shaded variant has its own shade. Groups that the user lists may touch or overlap, so if
    there are several, each has its own shade and a letter in the corner of its cells.
    """
    tiles = [Tile("", group) for group in groups_of(layout)]
    shaded = {variant.kind: variant for variant in VARIANTS if variant.shaded}
    shades: dict[tuple[str, str], set[int]] = {}
    for kind, number, cells, total in constraints_of(layout):
        if total is not None:
            for cell in cells:
                label = str(total) if cell == min(cells) else ""
                tiles[cell] = tiles[cell]._replace(cage=number, total=label)
        elif variant := shaded.get(kind):
            alone = variant.is_flag or len(getattr(layout, variant.argument)) == 1
            shades.setdefault((kind, "" if alone else _letter(number)), set()).update(cells)
    for k, ((_, letter), members) in enumerate(shades.items()):
        for cell in members:
            fill = _overlaid(tiles[cell].fill, SHADES[k % len(SHADES)])
            tiles[cell] = tiles[cell]._replace(fill=fill, tag=tiles[cell].tag + letter)
    return tiles


def _letter(number: int) -> str:
    """Return a, b, ..., z, a', b' and so on."""
    primes, letter = divmod(number, len(ascii_lowercase))
    return ascii_lowercase[letter] + "'" * primes


def _overlaid(under: str | None, over: str) -> str:
    """Return the color of one shade on another, which is darker than both but never dark."""
    pairs = zip(bytes.fromhex((under or "#ffffff")[1:]), bytes.fromhex(over[1:]), strict=True)
    return "#" + bytes(max(a * b // 255, 160) for a, b in pairs).hex()
