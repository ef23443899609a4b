"""A picture: tiles with text, fills, borders, cages and pencil marks."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from dlx_sudoku.drawing.figures import (
    DIGIT_WIDTH,
    INK,
    WHITE,
    Area,
    Figure,
    Inset,
    Label,
    Lines,
    Mark,
    Point,
    paragraph,
    rectangle,
    svg_document,
)
from dlx_sudoku.drawing.tiles import SIDE, Note, Place, Tile

if TYPE_CHECKING:
    from dlx_sudoku.drawing.sketches import Sketch
    from dlx_sudoku.drawing.terminal import Fitted

Outline = Callable[[int, int], Sequence[Point]]  # The corners of the tile at a row and a column.

# Lengths are in the units of a figure, which are pixels when a picture is an SVG document.
MARGIN = 4  # The space around a picture.
CAGE_INSET = 3  # The distance from a cage's dashed line to the edge of its tiles.
TOTAL_SIZE = 10  # The font size of a cage's total.
CAPTION_SIZE = 12
FILLED_IN, RULING = "#1f5fbf", "#8c8c8c"


def square(row: int, column: int) -> list[Point]:
    """Return the corners of the square tile at this place. Its side is 1."""
    return rectangle(column, row, 1, 1)


class Picture:
    """Tiles that can be drawn on paper or in a terminal.

    Args:
        tiles: The tile at each place.
        outline: Gives the corners of the tile at a place. Tiles that touch share two corners.
        ruled: Whether this is a grid to write in, with large text and thin lines between tiles.
        stride: How many columns of places a tile takes. Staggered rows, as of hexagons, need 2.
        legend: A sentence to print under the picture on a page, such as a variant's rules.
        sketch: Lines, dots and clues to draw with the tiles on paper.
        key: Sentences that a terminal prints under the tiles, in place of the sketch.
    """

    def __init__(
        self,
        tiles: Mapping[Place, Tile],
        *,
        outline: Outline = square,
        ruled: bool = False,
        stride: int = 1,
        legend: str = "",
        sketch: "Sketch | None" = None,
        key: Sequence[str] = (),
    ) -> None:
        self.tiles, self.stride, self.legend = tiles, stride, legend
        self._outline, self._ruled, self._sketch, self._key = outline, ruled, sketch, key
        self.height = 1 + max((row for row, _ in tiles), default=0)
        self.width = 1 + max((column for _, column in tiles), default=0)

    def boxed(self) -> "Fitted":
        """Draw square tiles for a terminal, with lines for the borders."""
        from dlx_sudoku.drawing.terminal import boxed

        return boxed(self.tiles, self._key)

    def colored(self) -> "Fitted":
        """Draw the tiles for a terminal, as blocks of color."""
        from dlx_sudoku.drawing.terminal import colored

        return colored(self.tiles, self.stride)

    def svg(self, caption: str = "") -> str:
        """Draw the picture as an SVG document, with the caption and the legend under it."""
        figure = self.figure()
        text = paragraph(f"{caption} {self.legend}", CAPTION_SIZE, figure.width - 2 * MARGIN)
        marks = [*figure.marks, Inset(text, MARGIN, figure.height, 1)]
        return svg_document(Figure(figure.width, figure.height + text.height, marks))

    def figure(self) -> Figure:
        """Draw the picture for paper."""
        shapes = {place: _scaled(self._outline(*place)) for place in self.tiles}
        marks: list[Mark] = [
            Area(shapes[place], tile.fill) for place, tile in self.tiles.items() if tile.fill
        ]
        rulings, borders = self._edges(shapes)
        marks += self._sketch.under if self._sketch else []
        marks += [
            Lines(rulings if self._ruled else [], 0.7, RULING),
            Lines(list(self._cage_lines()), 0.8, dash=2.5),
        ]
        for place, tile in self.tiles.items():
            x, y = (fmean(values) for values in zip(*shapes[place], strict=True))
            marks += self._writing(tile, x, y)
        marks.append(Lines(borders, 2.6))
        if self._sketch:
            marks += self._sketch.over
            shapes |= {place: _scaled(square(*place)) for place in self._sketch.beyond}
        xs, ys = zip(*(corner for shape in shapes.values() for corner in shape), strict=True)
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        inner = Inset(Figure(width, height, marks), MARGIN - min(xs), MARGIN - min(ys), 1)
        return Figure(width + 2 * MARGIN, height + 2 * MARGIN, [inner])

    def _edges(self, shapes: Mapping[Place, list[Point]]) -> list[list[tuple[Point, Point]]]:
        """Sort the tiles' edges into those within a group and those that border one."""
        groups: dict[tuple[Point, Point], list[Hashable]] = {}
        for place, corners in shapes.items():
            for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
                groups.setdefault((min(a, b), max(a, b)), []).append(self.tiles[place].group)
        inner = {edge: other == [one] for edge, (one, *other) in groups.items()}
        return [[edge for edge in inner if inner[edge] == wanted] for wanted in (True, False)]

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
            width = len(tile.total) * TOTAL_SIZE * DIGIT_WIDTH + 2
            yield Area(rectangle(x - corner, y - corner, width, TOTAL_SIZE), tile.fill or WHITE)
            top = y - corner + TOTAL_SIZE / 2
            yield Label(x - corner + 0.7, top, tile.total, TOTAL_SIZE, anchor="start")
        if tile.tag:
            yield Label(x + corner - 2.5, y + corner - 5.5, tile.tag, 7, anchor="end")
        # The writing in a cage is smaller and lower, to keep clear of the line and the total.
        scale, y = (1, y) if tile.cage is None else (0.76, y + 2.5)
        if tile.text:
            size = 23 * scale if self._ruled else min(14, 32 / len(tile.text))
            yield Label(x, y, tile.text, size, INK if tile.given else FILLED_IN)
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
