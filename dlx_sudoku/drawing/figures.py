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
DIGIT_WIDTH, AVERAGE_LETTER = 0.64, 0.56  # Widths, likewise as shares of the font size.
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


class Inset(NamedTuple):
    """A whole figure within another, scaled, with its top left corner at (x, y)."""

    figure: "Figure"
    x: float
    y: float
    scale: float


Mark = Area | Lines | Label | Inset


class Figure(NamedTuple):
    """Marks in a rectangle whose top left corner is (0, 0). Later marks lie on earlier ones."""

    width: float
    height: float
    marks: Sequence[Mark]


def rectangle(x: float, y: float, width: float, height: float) -> list[Point]:
    """Return the corners of a rectangle."""
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def paragraph(text: str, size: float, width: float) -> Figure:
    """Return a text, broken into lines of about this width."""
    lines = textwrap.wrap(text.strip(), max(1, int(width / (size * AVERAGE_LETTER))))
    labels = [
        Label(0, (k + 0.5) * size * LEADING, line, size, anchor="start")
        for k, line in enumerate(lines)
    ]
    return Figure(width, len(lines) * size * LEADING, labels)


def svg_document(figure: Figure, unit: str = "", preamble: str = "") -> str:
    """Return a figure as an SVG document, measured in the given unit, such as "mm"."""
    width, height = _number(figure.width), _number(figure.height)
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
                # The thin outline hides the seams that a viewer leaves between polygons.
                pen = f'stroke="{color}" stroke-width="0.4"'
                yield f'<polygon points="{" ".join(map(_point, corners))}" fill="{color}" {pen}/>'
            case Lines(ends, width, color, dash):
                path = "".join(f"M{_point(start)}L{_point(end)}" for start, end in ends)
                style = f'stroke-dasharray="{dash:g}"' if dash else 'stroke-linecap="round"'
                yield f'<path d="{path}" stroke="{color}" stroke-width="{width:g}" {style}/>'
            case Label(x, _, text, size, color, anchor, bold):
                style = f'font-size="{_number(size)}" fill="{color}"'
                style += f' text-anchor="{anchor}"' * (anchor != "middle")
                style += ' font-weight="bold"' * bold
                where = f'x="{_number(x)}" y="{_number(mark.baseline)}"'
                yield f"<text {where} {style}>{_text(text)}</text>"
            case Inset(inner, x, y, scale):
                yield f'<g transform="translate({_point((x, y))}) scale({scale:g})">'
                yield from _elements(inner)
                yield "</g>"


def _number(value: float) -> str:
    return f"{round(value, 2):.12g}"


def _point(point: Point) -> str:
    return ",".join(map(_number, point))


def _text(text: str) -> str:
    """Escape text. XML cannot hold control characters even when escaped, so they are replaced."""
    return escape("".join(c if c.isprintable() else "\ufffd" for c in text))
