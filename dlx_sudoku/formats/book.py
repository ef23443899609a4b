"""A book of puzzles as a PDF file, drawn by ReportLab from the same figures as SVG."""

import io
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from dlx_sudoku.drawing.figures import Area, Figure, Inset, Label, Lines
from dlx_sudoku.drawing.pages import TOP_MARGIN, Entry, pages, widest
from dlx_sudoku.errors import DlxError, InputError, in_words

# ReportLab ships these two fonts. Printers ask for embedded fonts, which Helvetica would not be.
REGULAR, BOLD = "Vera", "VeraBd"
POINTS_PER_MILLIMETER = 72 / 25.4
ROUND_CAP, BUTT_CAP = 1, 0


def check_book(symbols: str = "") -> None:
    """Raise an error unless ReportLab is installed and the book's font has these characters."""
    if lacking := sorted(set(symbols) - _characters()):
        raise InputError(
            f"the font of a PDF has no {in_words(map(repr, lacking), 4)}; "
            "use digits and Latin letters, or SVG, which takes any symbols"
        )


def book(
    puzzles: Sequence[Entry],
    solutions: Sequence[Entry],
    *,
    per_page: int | None = None,
    paper: str = "a4",
) -> bytes:
    """Return a PDF file with numbered pages: first the puzzles, then their solutions, smaller.

    Args:
        puzzles: Each picture with its caption.
        solutions: The same for the back of the book. There may be none.
        per_page: How many puzzles go on a page. By default it depends on their size.
        paper: "a4" or "letter".
    """
    check_book()
    from reportlab.pdfgen.canvas import Canvas  # type: ignore[import-untyped]

    file = io.BytesIO()
    # `invariant` leaves out the date, so that the same seed gives the same file.
    canvas = Canvas(file, initialFontName=REGULAR, invariant=True)
    canvas.setTitle("Sudoku")
    canvas.setCreator("dlx-sudoku")
    canvas.setAuthor("")
    canvas.setSubject("")
    for page in _numbered_pages(puzzles, solutions, per_page, paper):
        canvas.setPageSize([side * POINTS_PER_MILLIMETER for side in (page.width, page.height)])
        canvas.scale(POINTS_PER_MILLIMETER, POINTS_PER_MILLIMETER)
        canvas.translate(0, page.height)  # In PDF y runs up, so `_draw` negates every y.
        _draw(canvas, page)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _numbered_pages(
    puzzles: Sequence[Entry], solutions: Sequence[Entry], per_page: int | None, paper: str
) -> Iterator[Figure]:
    """Yield the pages of both parts, each with the part's name on top and its number below."""
    size = widest(solutions)
    at_the_back = 12 if size <= 9 else 6 if size <= 16 else 2
    parts = [
        ("Puzzles" if solutions else "", pages(puzzles, per_page, paper)),
        ("Solutions", pages(solutions, at_the_back, paper, legends=False)),
    ]
    headed = ((head, page) for head, part in parts for page in part)
    for number, (head, page) in enumerate(headed, start=1):
        top = Label(page.width / 2, TOP_MARGIN - 7, head, 4.2, bold=True)
        bottom = Label(page.width / 2, page.height - TOP_MARGIN + 8, str(number), 3.2)
        yield page._replace(marks=[top, *page.marks, bottom])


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
                canvas.setFillColor(color)
                canvas.drawPath(path, stroke=False, fill=True)
            case Lines(ends, width, color, dash):
                canvas.setStrokeColor(color)
                canvas.setLineWidth(width)
                canvas.setLineCap(BUTT_CAP if dash else ROUND_CAP)
                canvas.setDash([dash] if dash else [])
                canvas.lines([(x0, -y0, x1, -y1) for (x0, y0), (x1, y1) in ends])
            case Label(x, _, text, size, color, anchor, bold):
                check_book(text)
                canvas.setFillColor(color)
                canvas.setFont(BOLD if bold else REGULAR, size)
                write[anchor](x, -mark.baseline, text)
            case Inset(inner, x, y, scale):
                canvas.saveState()
                canvas.transform(scale, 0, 0, scale, x, -y)
                _draw(canvas, inner)
                canvas.restoreState()


@cache
def _characters() -> frozenset[str]:
    """Register the fonts with ReportLab, and return the characters that they can show."""
    try:
        from reportlab.pdfbase import pdfmetrics, ttfonts  # type: ignore[import-untyped]
    except ImportError:
        raise DlxError('a PDF needs ReportLab: in the checkout, pip install ".[pdf]"') from None
    for name in (REGULAR, BOLD):
        pdfmetrics.registerFont(ttfonts.TTFont(name, f"{name}.ttf"))
    return frozenset(map(chr, pdfmetrics.getFont(REGULAR).face.charToGlyph))
