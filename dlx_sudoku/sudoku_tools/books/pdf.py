"""Numbered pages as a PDF file in black ink, drawn by ReportLab from the same figures as SVG."""

import io
import os
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Any

from dlx_sudoku.drawing.figures import Area, Figure, Inset, Label, Lines
from dlx_sudoku.drawing.pages import Page, margins
from dlx_sudoku.errors import DlxError, InputError, in_words

# ReportLab ships these two fonts. Printers ask for embedded fonts, which Helvetica would not be.
REGULAR, BOLD = "dlx-sudoku-Vera", "dlx-sudoku-VeraBd"
POINTS_PER_MILLIMETER = 72 / 25.4
ROUND_CAP, BUTT_CAP = 1, 0
LUMA = 0.299, 0.587, 0.114  # How much red, green and blue each add to a color's lightness.


def check_font(text: str = "") -> None:
    """Raise an error unless ReportLab is installed and the book's fonts have these characters."""
    if lacking := sorted(set(text) - _characters()):
        raise InputError(
            f"the font of a PDF has no {in_words(map(repr, lacking), 4)}; "
            "use digits and Western European letters. Only SVG pictures take any symbols"
        )


def text_width(text: str, font: str) -> float:
    """Return the width of a text in a font whose size is 1."""
    check_font(text)
    from reportlab.pdfbase.pdfmetrics import stringWidth  # type: ignore[import-untyped]

    return float(stringWidth(text, font, 1))


def pdf(
    body: Iterable[Page],
    cover: Figure | None = None,
    gutter: float = 0,
    title: str = "Sudoku",
    author: str = "",
) -> bytes:
    """Return a PDF file. Each page is widened by the gutter, on the side where it is bound.

    The title page, `cover`, counts as page 1, but shows no number.
    """
    check_font()
    from reportlab.pdfgen.canvas import Canvas  # type: ignore[import-untyped]

    file = io.BytesIO()
    # `invariant` leaves out the date, so that the same seed gives the same file.
    canvas = Canvas(file, initialFontName=REGULAR, invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor(author)
    canvas.setCreator("dlx-sudoku")
    canvas.setSubject("")
    front = [cover] if cover else []
    numbered = (_headed(*page, number) for number, page in enumerate(body, len(front) + 1))
    for k, page in enumerate(chain(front, numbered)):
        sides = page.width + gutter, page.height
        canvas.setPageSize([side * POINTS_PER_MILLIMETER for side in sides])
        canvas.scale(POINTS_PER_MILLIMETER, POINTS_PER_MILLIMETER)
        # The first page is a right-hand one. In PDF y runs up, so `_draw` negates every y.
        canvas.translate(0 if k % 2 else gutter, page.height)
        _draw(canvas, page)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _headed(heading: str, page: Figure, number: int) -> Figure:
    _, margin = margins((page.width, page.height))
    top = Label(page.width / 2, 0.7 * margin, heading, 5, bold=True)
    bottom = Label(page.width / 2, page.height - 0.65 * margin, str(number), 3.2)
    return page._replace(marks=[top, *page.marks, bottom])


def _draw(canvas: Any, figure: Figure) -> None:
    write = {
        "start": canvas.drawString,
        "middle": canvas.drawCentredString,
        "end": canvas.drawRightString,
    }
    for mark in figure.marks:
        match mark:
            case Area(corners, color):
                path = canvas.beginPath()
                for k, (x, y) in enumerate(corners):
                    (path.lineTo if k else path.moveTo)(x, -y)
                canvas.setFillGray(_gray(color))
                canvas.drawPath(path, stroke=False, fill=True)
            case Lines(ends, width, color, dash):
                canvas.setStrokeGray(_gray(color))
                canvas.setLineWidth(width)
                canvas.setLineCap(BUTT_CAP if dash else ROUND_CAP)
                canvas.setDash([dash] if dash else [])
                canvas.lines([(x0, -y0, x1, -y1) for (x0, y0), (x1, y1) in ends])
            case Label(x, _, text, size, color, anchor, bold):
                check_font(text)
                canvas.setFillGray(_gray(color))
                canvas.setFont(BOLD if bold else REGULAR, size)
                write[anchor](x, -mark.baseline, text)
            case Inset(inner, x, y, scale):
                canvas.saveState()
                canvas.transform(scale, 0, 0, scale, x, -y)
                _draw(canvas, inner)
                canvas.restoreState()


@cache
def _gray(color: str) -> float:
    """The lightness of a color. A press prints a gray with black ink alone."""
    parts = zip(LUMA, bytes.fromhex(color[1:]), strict=True)
    return round(sum(share * part for share, part in parts) / 255, 3)


@cache
def _characters() -> frozenset[str]:
    """Register the fonts with ReportLab, and return the characters that both can show."""
    try:
        import reportlab  # type: ignore[import-untyped]
        from reportlab.pdfbase import pdfmetrics, ttfonts  # type: ignore[import-untyped]
    except ImportError:
        raise DlxError('a PDF needs ReportLab: in the checkout, pip install ".[pdf]"') from None
    shown = []
    for name, file in (REGULAR, "Vera.ttf"), (BOLD, "VeraBd.ttf"):
        # Given only a file's name, ReportLab would look in the current folder first.
        font = ttfonts.TTFont(name, os.path.join(reportlab.__path__[0], "fonts", file))
        pdfmetrics.registerFont(font)
        # Glyph 0 is the empty box that stands for a missing one.
        shown.append({chr(code) for code, glyph in font.face.charToGlyph.items() if glyph})
    return frozenset(set.intersection(*shown))
