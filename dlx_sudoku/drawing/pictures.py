"""A picture: tiles with text, fills, borders, cages and pencil marks."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from dlx_sudoku.drawing import figures
from dlx_sudoku.drawing.figures import Area, Figure, Label, Lines, Mark, Point, rectangle

if TYPE_CHECKING:
    from dlx_sudoku.drawing.sketches import Sketch
    from dlx_sudoku.drawing.terminal import Fitted

Place = tuple[int, int]  # A row and a column of the picture as text, both from 0.
Outline = Callable[[int, int], Sequence[Point]]  # The corners of the tile at a row and a column.

# Lengths are in the units of a figure, which are pixels when a picture is an SVG document.
SIDE = 36  # The side of a square tile.
MARGIN = 4  # The space around a picture.
CAGE_INSET = 3  # The distance from a cage's dashed line to the edge of its tiles.
TOTAL_SIZE, TOTAL_DIGIT = 10, 6.4  # The font size of a cage's total, and the width of a digit.
CAPTION_SIZE = 12
FILLED_IN, RULING = "#1f5fbf", "#8c8c8c"


class Note(NamedTuple):
    """A pencil mark. `color` highlights it, and `struck` crosses it out."""

    text: str
    color: str | None = None
    struck: bool = False


class Tile(NamedTuple):
    """One cell of a picture.

    Attributes:
        text: What stands in the middle of the tile.
        group: A border runs between tiles of different groups.
        fill: The color of the background.
        given: False for text that a solver has filled in, which gets another color.
        cage: A dashed line runs around the square tiles of one cage.
        total: Small text for the top left corner.
        tag: Small text for the bottom right corner.
        notes: Pencil marks. Each has a fixed spot, so a missing one is a Note without text.
        tint: A background for a terminal only, in place of a shape that it cannot draw.
    """

    text: str
    group: Hashable
    fill: str | None = None
    given: bool = True
    cage: Hashable = None
    total: str = ""
    tag: str = ""
    notes: Sequence[Note] = ()
    tint: str | None = None


def square(row: int, column: int) -> list[Point]:
    """Return the corners of the square tile at this place. Its side is 1."""
    return rectangle(column, row, 1, 1)


class Picture(NamedTuple):
    """Tiles that can be drawn on paper or in a terminal.

    Attributes:
        tiles: The tile at each place.
        outline: Gives the corners of the tile at a place. Tiles that touch share two corners.
        ruled: Whether this is a grid to write in, with large text and thin lines between tiles.
        stride: How many columns of places a tile takes. Staggered rows, as of hexagons, need 2.
        legend: A sentence to print under the picture on a page, such as a variant's rules.
        sketch: Lines, dots and clues to draw with the tiles on paper.
        key: Sentences that a terminal prints under the tiles, in place of the sketch.
    """

    tiles: Mapping[Place, Tile]
    outline: Outline = square
    ruled: bool = False
    stride: int = 1
    legend: str = ""
    sketch: "Sketch | None" = None
    key: Sequence[str] = ()

    @property
    def extent(self) -> Place:
        """The numbers of rows and of columns."""
        return 1 + max(row for row, _ in self.tiles), 1 + max(column for _, column in self.tiles)

    def boxed(self) -> "Fitted":
        """Draw square tiles for a terminal, with lines for the borders."""
        from dlx_sudoku.drawing.terminal import boxed

        return boxed(self)

    def colored(self) -> "Fitted":
        """Draw the tiles for a terminal, as blocks of color."""
        from dlx_sudoku.drawing.terminal import colored

        return colored(self)

    def svg(self, caption: str = "") -> str:
        """Draw the picture as an SVG document, with the caption and the legend under it."""
        width, height, *_ = figure = self.figure()
        text = figures.paragraph(f"{caption} {self.legend}", CAPTION_SIZE, width - 2 * MARGIN)
        marks = [figure, text.at(MARGIN, height)]
        return figures.svg_document(Figure(width, height + text.height, marks))

    def figure(self) -> Figure:
        """Draw the picture for paper."""
        fills, writing, sketch = list[Mark](), list[Mark](), self.sketch
        sides: dict[tuple[Point, Point], list[Hashable]] = {}  # The groups that meet at each edge.
        for place, tile in self.tiles.items():
            corners = _scaled(self.outline(*place))
            fills += [Area(corners, tile.fill)] if tile.fill else []
            writing += self._writing(tile, *map(fmean, zip(*corners, strict=True)))
            for a, b in pairwise([*corners, corners[0]]):
                sides.setdefault((min(a, b), max(a, b)), []).append(tile.group)
        rulings = [edge for edge, (one, *other) in sides.items() if other == [one] and self.ruled]
        borders = [edge for edge, (one, *other) in sides.items() if other != [one]]
        thin = Lines(rulings, 0.7, RULING), Lines(list(self._cage_lines()), 0.8, dash=2.5)
        under, over, beyond = (sketch.under, sketch.over, sketch.beyond) if sketch else ((), (), ())
        marks = [*fills, *under, *thin, *writing, Lines(borders, 2.6), *over]
        xs, ys = zip(*chain(*borders, *(_scaled(square(*place)) for place in beyond)), strict=True)
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        inner = Figure(width, height, marks).at(MARGIN - min(xs), MARGIN - min(ys))
        return Figure(width + 2 * MARGIN, height + 2 * MARGIN, [inner])

    def _cage_lines(self) -> Iterator[tuple[Point, Point]]:
        """Yield the lines that run just inside each cage, a straight stretch at a time."""
        # Here a tile is the complex number x + yj, so that multiplying by 1j is a quarter turn.
        cages = {complex(c, r): t.cage for (r, c), t in self.tiles.items() if t.cage is not None}

        def end_of_stretch(tile: complex, out: complex, along: complex) -> tuple[complex, Point]:
            cage = cages[tile]
            while cages.get(tile + along) == cage != cages.get(tile + along + out):
                tile += along
            # At an inner corner of the cage, the line reaches into the next tile.
            reach = CAGE_INSET if cages.get(tile + along) == cage else -CAGE_INSET
            middle = (tile + 0.5 + 0.5j) * SIDE
            end = middle + out * (SIDE / 2 - CAGE_INSET) + along * (SIDE / 2 + reach)
            return tile, (end.real, end.imag)

        for tile, cage in cages.items():
            for out in (1, 1j, -1, -1j):
                if cages.get(tile + out) != cage:
                    first, start = end_of_stretch(tile, out, out * 1j)
                    if first == tile:
                        yield start, end_of_stretch(tile, out, out * -1j)[1]

    def _writing(self, tile: Tile, x: float, y: float) -> Iterator[Mark]:
        """Yield all that is written in a tile whose center is (x, y)."""
        corner = SIDE / 2 - 1.5
        if tile.total:
            left, top, width = x - corner, y - corner, len(tile.total) * TOTAL_DIGIT + 2
            yield Area(rectangle(left, top, width, TOTAL_SIZE), tile.fill or figures.WHITE)
            yield Label(left + 0.7, top + TOTAL_SIZE / 2, tile.total, TOTAL_SIZE, anchor="start")
        if tile.tag:
            yield Label(x + corner - 2.5, y + corner - 5.5, tile.tag, 7, anchor="end")
        # The writing in a cage is smaller and lower, to keep clear of the line and the total.
        scale, y = (1, y) if tile.cage is None else (0.76, y + 2.5)
        if tile.text:
            size = 23 * scale if self.ruled else min(14, 32 / len(tile.text))
            yield Label(x, y, tile.text, size, figures.INK if tile.given else FILLED_IN)
        if tile.notes:
            yield from _pencil_marks(tile.notes, x, y, SIDE * 0.9 * scale)


def _pencil_marks(notes: Sequence[Note], x: float, y: float, side: float) -> Iterator[Mark]:
    """Lay the notes out in rows, in a square with this center and side."""
    across = math.ceil(math.sqrt(len(notes)))
    step, rows = side / across, math.ceil(len(notes) / across)
    for k, note in enumerate(notes):
        left, top = x - side / 2 + k % across * step, y + (k // across - rows / 2) * step
        if note.color:
            yield Area(rectangle(left, top, step, step), note.color)
        if note.text:
            yield Label(left + step / 2, top + step / 2, note.text, step * 0.88)
        if note.struck:
            yield Lines([((left, top + step), (left + step, top))], step / 14)


def _scaled(points: Sequence[Point]) -> list[Point]:
    """Scale points to a figure's units. Rounding makes the corners that tiles share equal."""
    return [(round(x * SIDE, 3), round(y * SIDE, 3)) for x, y in points]
