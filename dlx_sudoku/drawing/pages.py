"""Captioned pictures, arranged on pages. Lengths here are in millimeters."""

from collections.abc import Iterator, Sequence

from dlx_sudoku.drawing.figures import Figure, Inset, paragraph, svg_document
from dlx_sudoku.drawing.pictures import Picture
from dlx_sudoku.errors import check_choice

Entry = tuple[Picture | None, str]  # A picture, if there is one, and its caption.

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4)}  # The columns and rows of a page.
SIDE_MARGIN, TOP_MARGIN = 18, 20  # The top and bottom margins hold a book's heads and numbers.
GUTTER = 7  # The least space between two pictures.
LARGEST_SCALE = 0.5  # This keeps a tile to 18 mm, so that a small grid does not fill a page.


def widest(entries: Sequence[Entry]) -> int:
    """Return the number of tiles across the widest picture."""
    return max((picture.width // picture.stride for picture, _ in entries if picture), default=0)


def pages(
    entries: Sequence[Entry], per_page: int | None, paper: str, *, legends: bool = True
) -> Iterator[Figure]:
    """Yield the pages. Without `per_page`, the wider the pictures, the fewer go on a page."""
    check_choice(paper, "paper", list(PAPERS))
    check_choice(per_page, "per_page", [None, *GRIDS])
    per_page = per_page or (6 if widest(entries) <= 12 else 2 if widest(entries) <= 20 else 1)
    (width, height), (columns, rows) = PAPERS[paper], GRIDS[per_page]
    across = (width - 2 * SIDE_MARGIN + GUTTER) / columns
    down = (height - 2 * TOP_MARGIN + GUTTER) / rows
    for start in range(0, len(entries), per_page):
        marks = []
        for k, (picture, caption) in enumerate(entries[start : start + per_page]):
            legend = picture.legend if picture and legends else ""
            figure = _captioned(picture, caption, legend, across - GUTTER, down - GUTTER)
            x = SIDE_MARGIN + k % columns * across + (across - GUTTER - figure.width) / 2
            y = TOP_MARGIN + k // columns * down + (down - GUTTER - figure.height) / 3
            marks.append(Inset(figure, x, y, 1))
        yield Figure(width, height, marks)


def sheet(entries: Sequence[Entry], *, per_page: int | None = None, paper: str = "a4") -> str:
    """Return an SVG document with the pages one under another.

    SVG has no pages of its own. A style rule gives a browser the paper's size and no margins, so
    that it cuts the document between the pages. Other programs print one tall page.
    """
    figures = list(pages(entries, per_page, paper))
    width, height = PAPERS[paper]
    marks = [Inset(page, 0, k * height, 1) for k, page in enumerate(figures)]
    style = f"<style>@page {{ size: {width}mm {height}mm; margin: 0 }}</style>\n"
    return svg_document(Figure(width, height * max(1, len(marks)), marks), "mm", style)


def _captioned(
    picture: Picture | None, caption: str, legend: str, width: float, height: float
) -> Figure:
    """Fit a picture into a rectangle, with its caption above it and its legend below."""
    size = min(2.2 + min(width, height) / 60, 4.6)
    drawn = picture.figure() if picture else Figure(width / LARGEST_SCALE, 1, [])
    # The text takes its room from the picture, so it is wrapped to a somewhat narrower picture.
    measure = max(min(width, 0.88 * height, drawn.width * LARGEST_SCALE), min(width, 50))
    above = paragraph(caption, size, measure)
    below = paragraph(legend, 0.72 * size, measure)
    room = max(height - above.height - below.height, height / 3)
    scale = min(width / drawn.width, room / drawn.height, LARGEST_SCALE)
    indent, end = 3 * scale, above.height + drawn.height * scale
    marks = [Inset(above, indent, 0, 1), Inset(drawn, 0, above.height, scale)]
    marks.append(Inset(below, indent, end, 1))
    return Figure(max(drawn.width * scale, measure), end + below.height, marks)
