"""Numbered pages as a PDF file in black ink, drawn by ReportLab from the same figures as SVG.

ReportLab is an extra, so this module is imported only when a PDF is wanted.
"""

import io
import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

from dlx_sudoku.drawing.figures import LEADING, Area, Figure, Label, Lines, Mark
from dlx_sudoku.drawing.pages import Page, Size, margins
from dlx_sudoku.errors import DlxError, InputError, in_words

try:
    import reportlab  # type: ignore[import-untyped]
    from reportlab.lib.utils import simpleSplit  # type: ignore[import-untyped]
    from reportlab.pdfbase import pdfmetrics, ttfonts  # type: ignore[import-untyped]
    from reportlab.pdfgen.canvas import Canvas  # type: ignore[import-untyped]
except ImportError:
    raise DlxError('a PDF needs ReportLab: in the checkout, pip install ".[pdf]"') from None

# ReportLab ships these two fonts. Printers ask for embedded fonts, which Helvetica would not be.
REGULAR, BOLD = "dlx-sudoku-Vera", "dlx-sudoku-VeraBd"
POINTS_PER_MILLIMETER = 72 / 25.4
TEXT_SIZE = 3.7  # The size of the rules' text, in millimeters like all lengths here.
ROUND_CAP, BUTT_CAP = 1, 0
LUMA = 0.299, 0.587, 0.114  # How much red, green and blue each add to a color's lightness.

for _font, _file in (REGULAR, "Vera.ttf"), (BOLD, "VeraBd.ttf"):
    # Given only a file's name, ReportLab would look in the current folder first.
    _path = os.path.join(reportlab.__path__[0], "fonts", _file)
    pdfmetrics.registerFont(ttfonts.TTFont(_font, _path))
# Glyph 0 is the empty box that stands for a missing one.
GLYPHS = [pdfmetrics.getFont(font).face.charToGlyph for font in (REGULAR, BOLD)]


def check_font(text: str) -> None:
    """Raise an error unless the book's fonts have these characters."""
    if lacking := sorted({c for c in text for glyphs in GLYPHS if not glyphs.get(ord(c))}):
        raise InputError(
            f"the font of a PDF has no {in_words(map(repr, lacking), 4)}; "
            "use digits and Western European letters. Only SVG pictures take any symbols"
        )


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
    file = io.BytesIO()
    # `invariant` leaves out the date, so that the same seed gives the same file.
    canvas = Canvas(file, initialFontName=REGULAR, invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor(author)
    canvas.setCreator("dlx-sudoku")
    canvas.setSubject("")
    for k, (heading, page) in enumerate(chain([("", cover)] if cover else [], body)):
        sides = page.width + gutter, page.height
        canvas.setPageSize([side * POINTS_PER_MILLIMETER for side in sides])
        canvas.scale(POINTS_PER_MILLIMETER, POINTS_PER_MILLIMETER)
        # The first page is a right-hand one. In PDF y runs up, so `_draw` negates every y.
        canvas.translate(0 if k % 2 else gutter, page.height)
        if page is not cover:
            _, margin = margins((page.width, page.height))
            top = Label(page.width / 2, 0.7 * margin, heading, 5, bold=True)
            bottom = Label(page.width / 2, page.height - 0.65 * margin, str(k + 1), 3.2)
            page = page._replace(marks=[top, *page.marks, bottom])
        _draw(canvas, page)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def title_page(title: str, contents: str, author: str, page: Size) -> Figure:
    """Return a page with three texts, each of which shrinks until it fits."""
    (width, height), marks = page, list[Mark]()
    measure, y = width - 4 * margins(page)[0], height / 4
    for text, scale, font in (title, 1, BOLD), (contents, 1 / 3, REGULAR), (author, 1 / 2, REGULAR):
        limits = [measure / pdfmetrics.stringWidth(word, font, 1) for word in text.split()]
        size = min([scale * min(page) / 11, *limits])
        while len(lines := simpleSplit(text, font, size, measure)) * size > height / 6:
            size *= 0.9
        for line in lines:
            marks.append(Label(width / 2, y + size / 2, line, size, bold=font == BOLD))
            y += 1.25 * size
        if font == BOLD:
            marks.append(Lines([((0.4 * width, y + 5), (0.6 * width, y + 5))], 0.5))
        y += 12
    return Figure(width, height, marks)


def rule_pages(paragraphs: Iterable[tuple[str, str]], page: Size) -> Iterator[Page]:
    """Yield pages of paragraphs, each under a bold heading."""
    (width, height), (side, top), step = page, margins(page), TEXT_SIZE * LEADING
    measure, marks, y = min(width - 2 * side, 40 * TEXT_SIZE), list[Mark](), top
    left = (width - measure) / 2
    for heading, text in paragraphs:
        bold = simpleSplit(heading, BOLD, TEXT_SIZE, measure)
        lines = ["", *bold, *simpleSplit(text, REGULAR, TEXT_SIZE, measure)]
        for k, line in enumerate(lines):
            # A paragraph begins a new page, unless its first four lines fit on this one.
            if y + step * (1 if k else min(len(lines), 5)) > height - top:
                yield "Rules", Figure(width, height, marks)
                marks, y = [], top
            y += step
            marks.append(Label(left, y, line, TEXT_SIZE, anchor="start", bold=k <= len(bold)))
    yield "Rules", Figure(width, height, marks)


def _draw(canvas: Any, figure: Figure) -> None:
    write = {"start": canvas.drawString, "end": canvas.drawRightString}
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
                write.get(anchor, canvas.drawCentredString)(x, -mark.baseline, text)
            case Figure(x=x, y=y, scale=scale):
                canvas.saveState()
                canvas.transform(scale, 0, 0, scale, x, -y)
                _draw(canvas, mark)
                canvas.restoreState()


@cache
def _gray(color: str) -> float:
    """The lightness of a color. A press prints a gray with black ink alone."""
    parts = zip(LUMA, bytes.fromhex(color[1:]), strict=True)
    return round(sum(share * part for share, part in parts) / 255, 3)
