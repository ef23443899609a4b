"""The few kinds of mark that every drawing is made of, and their form in SVG.

As in SVG, x runs to the right and y runs down. `books/pdf.py` draws the same marks in PDF.
"""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from typing import Literal, NamedTuple

Point = tuple[float, float]

INK, WHITE = "#000000", "#ffffff"
CAP_HEIGHT = 0.72  # The height of a capital letter or a digit, as a share of the font size.
LETTER_WIDTH = 0.56  # The average width of a letter, likewise as a share of the font size.
LEADING = 1.4  # The distance between lines of text, likewise.


class Area(NamedTuple):
    """A filled polygon."""

    corners: Sequence[Point]
    color: str


class Lines(NamedTuple):
    """Straight lines, each from one point to another. If `dash` is a length, they are dashed."""

    ends: Sequence[tuple[Point, Point]]
    width: float
    color: str = INK
    dash: float = 0


class Label(NamedTuple):
    """One line of text. Its start, middle or end is at `x`, and its middle is at `y`."""

    x: float
    y: float
    text: str
    size: float
    color: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False

    @property
    def baseline(self) -> float:
        """The y at which the letters stand."""
        return self.y + self.size * CAP_HEIGHT / 2


class Figure(NamedTuple):
    """Marks in a rectangle whose top left corner is (0, 0). Later marks lie on earlier ones.

    As a mark of another figure, it is scaled, and then has that corner at (x, y).
    """

    width: float
    height: float
    marks: Sequence["Mark"]
    x: float = 0
    y: float = 0
    scale: float = 1

    def at(self, x: float, y: float, scale: float = 1) -> "Figure":
        """Return the figure as a mark at this point."""
        return self._replace(x=x, y=y, scale=scale)


Mark = Area | Lines | Label | Figure


def rectangle(x: float, y: float, width: float, height: float) -> list[Point]:
    """Return the corners of a rectangle."""
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def paragraph(text: str, size: float, width: float) -> Figure:
    """Return a text, broken into lines of about this width."""
    lines, step = textwrap.wrap(text.strip(), int(width / size / LETTER_WIDTH) or 1), size * LEADING
    marks = [Label(0, (k + 0.5) * step, line, size, anchor="start") for k, line in enumerate(lines)]
    return Figure(width, len(lines) * step, marks)


def svg_document(figure: Figure, unit: str = "", preamble: str = "") -> str:
    """Return a figure as an SVG document, measured in the given unit, such as "mm"."""
    width, height = f"{figure.width:.9g}", f"{figure.height:.9g}"
    body = "\n".join(_elements(figure))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}{unit}" height="{height}{unit}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        f'text-anchor="middle">\n{preamble}<rect width="100%" height="100%" fill="white"/>\n'
        f"{body}\n</svg>\n"
    )


def _elements(figure: Figure) -> Iterator[str]:
    for mark in figure.marks:
        match mark:
            case Area(corners, color):
                points = " ".join(f"{x:g},{y:g}" for x, y in corners)
                # The thin outline hides the seams that a viewer leaves between polygons.
                pen = f'stroke="{color}" stroke-width="0.4"'
                yield f'<polygon points="{points}" fill="{color}" {pen}/>'
            case Lines(ends, width, color, dash):
                path = "".join(f"M{x0:g},{y0:g}L{x1:g},{y1:g}" for (x0, y0), (x1, y1) in ends)
                style = f'stroke-dasharray="{dash:g}"' if dash else 'stroke-linecap="round"'
                yield f'<path d="{path}" stroke="{color}" stroke-width="{width:g}" {style}/>'
            case Label(x, _, text, size, color, anchor, bold):
                style = f'font-size="{size:g}" fill="{color}"' + ' font-weight="bold"' * bold
                style += f' text-anchor="{anchor}"' * (anchor != "middle")
                # XML cannot hold control characters even when they are escaped.
                text = escape("".join(c if c.isprintable() else "\ufffd" for c in text))
                yield f'<text x="{x:g}" y="{mark.baseline:g}" {style}>{text}</text>'
            case Figure(x=x, y=y, scale=scale):
                yield f'<g transform="translate({x:.9g},{y:.9g}) scale({scale:g})">'
                yield from _elements(mark)
                yield "</g>"
