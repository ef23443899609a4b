"""Captioned pictures, arranged on pages. Lengths here are in millimeters."""

import re
from collections.abc import Iterator, Sequence

from dlx_sudoku.drawing.figures import Figure, Inset, paragraph, svg_document
from dlx_sudoku.drawing.pictures import Picture
from dlx_sudoku.errors import InputError, check_choice

Entry = tuple[Picture | None, str]  # A picture, if there is one, and its caption.
Size = tuple[float, float]  # A width and a height.

PAPERS = {"a4": "210x297mm", "a5": "148x210mm", "letter": "8.5x11in"}
UNITS = {"mm": 1, "cm": 10, "in": 25.4}
SHORTEST_SIDE, LONGEST_SIDE = 70, 1200
GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4)}  # The columns and rows of a page.
SPACING = 7  # The least space between two pictures.
LARGEST_SCALE = 0.5  # This keeps a tile to 18 mm, so that a small grid does not fill a page.
# By default a page takes as many pictures as leave each tile this much room.
WRITING_TILE, READING_TILE = 5.8, 4.6
WRITING_GRID = 70  # A grid to write in also gets this much room, unless its tiles are few.

_NUMBER = r" *(\d{1,4}(?:\.\d+)?|\.\d+) *"


def paper_size(paper: str) -> Size:
    """Read the name of a paper, or a size such as "6x9in"."""
    text = str(paper).lower()
    match = re.fullmatch(f"{_NUMBER}[x\u00d7]{_NUMBER}(mm|cm|in)", PAPERS.get(text, text))
    if not match:
        names = ", ".join(PAPERS)
        raise InputError(f"paper must be {names}, or a size such as 6x9in, not {paper!r}")
    width, height = (round(float(side) * UNITS[match[3]], 3) for side in match.group(1, 2))
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise InputError(f"paper is {SHORTEST_SIDE} to {LONGEST_SIDE} mm on a side, not {paper}")
    return width, height


def millimeters(length: str, name: str) -> float:
    """Read a length such as "5mm" or "0.25in", or raise an error that calls it `name`."""
    if not (match := re.fullmatch(f"{_NUMBER}(mm|cm|in)|0", str(length).lower())):
        raise InputError(f"{name} must be a length such as 5mm or 0.25in, not {length!r}")
    return float(match[1]) * UNITS[match[2]] if match[1] else 0


def margins(size: Size) -> Size:
    """Return the margin at each side, and that at the top and bottom, which holds heads."""
    return min(max(0.09 * size[0], 10), 18), min(max(0.08 * size[1], 15), 20)


def pages(
    entries: Sequence[Entry], per_page: int | None, size: Size, *, are_answers: bool = False
) -> Iterator[Figure]:
    """Yield the pages. Without `per_page`, the wider the pictures, the fewer go on a page.

    Answers are only read, so they are drawn smaller, and without their legends.
    """
    (side, top), start = margins(size), 0

    def slot(count: int) -> Size:
        columns, rows = GRIDS[count]
        across, down = size[0] - 2 * side + SPACING, size[1] - 2 * top + SPACING
        return across / columns - SPACING, down / rows - SPACING

    def fits(count: int) -> bool:
        tiles = max(
            (p.width // p.stride for p, _ in entries[start : start + count] if p), default=0
        )
        to_write = max(WRITING_TILE * tiles, min(2 * WRITING_TILE * tiles, WRITING_GRID))
        return min(slot(count)) >= (READING_TILE * tiles if are_answers else to_write)

    while start < len(entries):
        count = per_page or next(filter(fits, (12, 6, 2) if are_answers else (6, 2)), 1)
        (width, height), columns, marks = slot(count), GRIDS[count][0], []
        for k, (picture, caption) in enumerate(entries[start : start + count]):
            legend = picture.legend if picture and not are_answers else ""
            figure = _captioned(picture, caption, legend, width, height)
            x = side + k % columns * (width + SPACING) + (width - figure.width) / 2
            y = top + k // columns * (height + SPACING) + (height - figure.height) / 3
            marks.append(Inset(figure, x, y, 1))
        yield Figure(*size, marks)
        start += count


def check_per_page(per_page: int | None) -> None:
    """Raise an error unless a page can hold this many pictures."""
    check_choice(per_page, "per_page", [None, *GRIDS])


def sheet(entries: Sequence[Entry], *, per_page: int | None = None, paper: str = "a4") -> str:
    """Return an SVG document with the pages one under another.

    SVG has no pages of its own. A style rule gives a browser the paper's size and no margins, so
    that it cuts the document between the pages. Other programs print one tall page.
    """
    check_per_page(per_page)
    width, height = size = paper_size(paper)
    marks = [Inset(page, 0, k * height, 1) for k, page in enumerate(pages(entries, per_page, size))]
    style = f"<style>@page {{ size: {width:g}mm {height:g}mm; margin: 0 }}</style>\n"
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
