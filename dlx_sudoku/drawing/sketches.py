"""The shapes with which a puzzle's rules are drawn on a grid of square tiles.

Callers give places, and lengths as shares of a tile's side. Inside, a point of the figure is the
complex number x + yj.
"""

import cmath
import operator
from collections.abc import Hashable, Iterable, Sequence
from functools import partialmethod
from itertools import pairwise
from string import ascii_lowercase

from dlx_sudoku.drawing.figures import INK, WHITE, Area, Label, Lines, Mark
from dlx_sudoku.drawing.pictures import RULING, SIDE, Place, Tile

# The shades are light enough to write on, and differ in gray too.
SHADES = "#e4e4e4", "#c9dcf2", "#fbeec1", "#cfe8c9", "#f6d5d5", "#ddd2ee"
THIN = 0.035 * SIDE
CIRCLE = [cmath.rect(1, k * cmath.tau / 36) for k in range(36)]
SQUARE = [1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]


class Sketch:
    """Collects what rules draw.

    Attributes:
        tiles: The tiles, with the shades, cages and tags that were added.
        under: The marks that lie under the grid's lines and digits.
        over: The marks that lie on top of them.
        beyond: The places outside the grid that hold a clue.
    """

    def __init__(self, tiles: dict[Place, Tile]) -> None:
        self.tiles = tiles
        self.over: list[Mark] = []
        self.beyond: list[Place] = []
        self._strokes: list[Lines] = []
        self._fills: list[tuple[Place, Mark]] = []
        self._ringed: set[Place] = set()
        self._rings: list[Mark] = []
        self._shaded: dict[Hashable, tuple[str, set[Place]]] = {}
        self._letters = 0

    @property
    def under(self) -> list[Mark]:
        """The marks from the bottom up: wide lines, thin lines, rings, and shapes within rings."""
        outer, inner = ([m for p, m in self._fills if (p in self._ringed) == k] for k in (0, 1))
        return [*outer, *sorted(self._strokes, key=lambda s: -s.width), *self._rings, *inner]

    # Marks on whole tiles

    def shade(self, places: Iterable[Place], key: Hashable, *, lettered: bool = False) -> None:
        """Shade tiles in the shade of this key, and perhaps tag them with a new letter."""
        unused = SHADES[len(self._shaded) % len(SHADES)]
        shade, members = self._shaded.setdefault(key, (unused, set()))
        primes, letter = divmod(self._letters, len(ascii_lowercase))
        self._letters += lettered
        for place in set(places):
            self.tag(place, (ascii_lowercase[letter] + "'" * primes) * lettered)
            if place not in members:
                members.add(place)
                self._change(place, fill=_overlaid(self.tiles[place].fill, shade))

    def cage(self, places: Sequence[Place], total: str) -> None:
        """Draw a dashed line around tiles. If one is in a cage already, shade them instead."""
        if any(self.tiles[place].cage for place in places):
            return self.shade(places, object(), lettered=True)
        for place in places:
            self._change(place, cage=min(places), total=total if place == min(places) else "")

    def tag(self, place: Place, text: str) -> None:
        """Add small text to a corner of a tile."""
        self._change(place, tag=self.tiles[place].tag + text)

    # Marks under the digits

    def line(self, places: Sequence[Place], color: str, width: float) -> None:
        """Draw a line through the centers of tiles."""
        points = [*map(_point, places)] * (1 if len(places) > 1 else 2)
        self._strokes.append(_lines(points, width * SIDE, color))
        self._tint(places, color)

    def arrow(self, places: Sequence[Place], color: str) -> None:
        """Draw a thin line through the centers of tiles, with a head in the last."""
        *points, end = map(_point, places)
        tip = end + 0.2 * (ahead := _ahead(*places[-2:]))
        self._strokes += [_lines([*points, tip], 2, color), _head(tip, 0.17 * ahead, 2, color)]
        self._tint(places, color)

    def ring(self, places: Sequence[Place], radius: float, color: str) -> None:
        """Draw an empty circle on a tile, or a pill along several."""
        self._ringed.update(places)
        for paint, reach in [(color, radius * SIDE + 1), (WHITE, radius * SIDE - 1)]:
            self._rings += [_shape(_point(place), reach, paint) for place in places]
            if len(places) > 1:
                self._rings.append(_lines([*map(_point, places)], 2 * reach, paint))

    def disc(self, place: Place, radius: float, color: str, form: list[complex] = CIRCLE) -> None:
        """Draw a filled circle, or another form, on a tile."""
        self._fills.append((place, _shape(_point(place), radius * SIDE, color, form)))
        self._tint([place], color)

    square = partialmethod(disc, form=SQUARE)

    # Marks on the borders, and outside the grid

    def dot(self, places: Sequence[Place], text: str, *, black: bool) -> None:
        """Draw a small circle between two tiles."""
        middle, radius = self._between(places), (0.16 if text else 0.12) * SIDE
        self.over.append(_shape(middle, radius, INK))
        self.over.append(_shape(middle, radius - 1.2, INK if black else WHITE))
        self._write(middle, text, 8, WHITE if black else INK)

    def badge(self, places: Sequence[Place], rows: Sequence[str], *, ringed: bool) -> None:
        """Write rows of text on a white circle between some tiles."""
        middle, radius = self._between(places), (0.3 if ringed else 0.16) * SIDE
        if ringed:
            self.over.append(_shape(middle, radius + 1.2, INK))
        self.over.append(_shape(middle, radius, WHITE))
        size = min(8.5 if ringed else 12, 3.2 * radius / max(map(len, rows)))
        for k, row in enumerate(rows):
            self._write(middle + (k - (len(rows) - 1) / 2) * size * 1j, row, size, INK)

    def sign(self, high: Place, low: Place) -> None:
        """Draw an inequality sign between two tiles, with its point toward `low`."""
        middle, ahead = self._between([high, low]), _ahead(high, low)
        self.over.append(_shape(middle, 0.16 * SIDE, WHITE))
        self.over.append(_head(middle + 0.08 * ahead, 0.16 * ahead, 1.6, INK))

    def outside(self, place: Place, text: str, toward: Place | None = None) -> None:
        """Write a clue outside the grid, perhaps with a small arrow that points to a tile."""
        inner = toward or (max(place[0], 0), max(place[1], 0))
        ahead, (down, across) = _point(inner) - _point(place), map(operator.sub, inner, place)
        while place in self.beyond:  # A second clue for the same place stands further out.
            place = place[0] - down, place[1] - across
        self.beyond.append(place)
        point = _point(place)
        if toward:
            tail, tip = point + 0.3 * ahead, point + 0.44 * ahead
            self.over += [_lines([tail, tip], THIN, INK), _head(tip, 0.07 * ahead, THIN, INK)]
            point += 0.08 * ahead
        self._write(point, text, 13 if toward else 17, INK)

    def _between(self, places: Sequence[Place]) -> complex:
        """The middle of some tiles. Thin lines lead to them, unless it is clear which they are."""
        middle = sum(map(_point, places)) / len(places)
        rows, columns = map(set, zip(*places, strict=True))
        is_near = max(rows) - min(rows) <= 1 and max(columns) - min(columns) <= 1
        if not is_near or len(places) < len(rows) * len(columns):
            self._strokes += [_lines([middle, _point(p)], THIN, RULING) for p in places]
        return middle

    def _write(self, point: complex, text: str, size: float, color: str) -> None:
        self.over += [Label(point.real, point.imag, text, size, color)] * bool(text)

    def _tint(self, places: Iterable[Place], color: str) -> None:
        for place in places:
            self._change(place, tint=_overlaid(None, color))

    def _change(self, place: Place, **fields: object) -> None:
        self.tiles[place] = self.tiles[place]._replace(**fields)  # type: ignore[arg-type]


def _point(place: Place) -> complex:
    return complex(place[1] + 0.5, place[0] + 0.5) * SIDE


def _ahead(start: Place, end: Place) -> complex:
    """The direction from one tile to another, as long as a tile's side."""
    return cmath.rect(SIDE, cmath.phase(_point(end) - _point(start)))


def _lines(points: Sequence[complex], width: float, color: str) -> Lines:
    return Lines(list(pairwise((point.real, point.imag) for point in points)), width, color)


def _head(tip: complex, ahead: complex, width: float, color: str) -> Lines:
    """Two strokes that meet at `tip`, from a distance of `ahead` behind it."""
    return _lines([tip - ahead * (1 + 0.75j), tip, tip - ahead * (1 - 0.75j)], width, color)


def _shape(center: complex, radius: float, color: str, form: list[complex] = CIRCLE) -> Area:
    corners = (center + radius * corner for corner in form)
    return Area([(corner.real, corner.imag) for corner in corners], color)


def _overlaid(under: str | None, over: str) -> str:
    """Return the color of one shade on another, which is darker than both but never dark."""
    pairs = zip(bytes.fromhex((under or "#ffffff")[1:]), bytes.fromhex(over[1:]), strict=True)
    return "#" + bytes(max(a * b // 255, 160) for a, b in pairs).hex()
