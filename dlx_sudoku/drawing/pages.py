"""Captioned pictures, arranged on pages. Lengths here are in millimeters."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from dlx_sudoku.drawing.figures import Figure, paragraph, svg_document
from dlx_sudoku.drawing.pictures import Picture
from dlx_sudoku.errors import InputError, check_choice

Entry = tuple[Picture | None, str]  # A picture, if there is one, and its caption.
Size = tuple[float, float]  # A width and a height.
Page = tuple[str, Figure]  # The heading of a page, and its content.

MOST_PICTURES = {"svg": 1200, "pdf": 5000}  # They are all held in memory until the end.
PAPERS = {"a4": "210x297mm", "a5": "148x210mm", "letter": "8.5x11in"}
UNITS = {"mm": 1, "cm": 10, "in": 25.4}
SHORTEST_SIDE, LONGEST_SIDE = 70, 1200
GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4)}  # The columns and rows of a page.
SPACING = 7  # The least space between two pictures.
LARGEST_SCALE = 0.5  # This keeps a tile to 18 mm, so that a small grid does not fill a page.
# By default, a page takes as many pictures as it can with tiles of at least these sizes.
PUZZLE_TILE, ANSWER_TILE = 5.8, 4.6
PUZZLE_WIDTH = 70  # A puzzle is also this wide, unless its tiles would be over twice PUZZLE_TILE.

_NUMBER = r" *(\d{1,4}(?:\.\d+)?|\.\d+) *"


class Album:
    """Numbers pictures as they come, and lays them out on pages, with any solutions at the back.

    Args:
        format: "svg" or "pdf".
        paper: The name or the size of the paper.
        per_page: The pictures on a page. By default, as many as leave room to write.
        gutter: The width that the binding takes from each page.
        first_number: The number of the first picture.

    Attributes:
        size: The size of a page, without the gutter.
    """

    def __init__(
        self,
        format: str,
        paper: str = "a4",
        per_page: int | None = None,
        gutter: float = 0,
        first_number: int = 1,
    ) -> None:
        check_choice(per_page, "per_page", [None, *GRIDS])
        width, height = _paper_size(paper)
        if gutter > width / 4:
            raise InputError(f"a gutter of {gutter:g} mm is over a quarter of the paper's width")
        self.size = width - gutter, height
        self._format, self._per_page, self._first_number = format, per_page, first_number
        self._pictures: list[tuple[str, Entry]] = []  # Each has the heading of its page.
        self._solutions: list[Entry] = []

    def __len__(self) -> int:
        return len(self._pictures)

    def check_room(self, pictures: int) -> None:
        """Raise an error if the album cannot hold this many pictures."""
        if pictures > (most := MOST_PICTURES[self._format]):
            raise InputError(f"one {self._format.upper()} file holds at most {most:,} pictures")

    def add(
        self,
        picture: Picture | None,
        caption: str = "",
        solution: Picture | None = None,
        heading: str = "",
    ) -> None:
        """Add a picture, or just a caption. A new page begins wherever the heading changes."""
        self.check_room(len(self) + 1)
        number = self._first_number + len(self)
        self._pictures.append((heading, (picture, f"{number}. {caption}".rstrip(". "))))
        if solution:
            self._solutions.append((solution._replace(legend=""), str(number)))

    def pages(self) -> Iterator[Page]:
        """Yield the pages of the pictures, and then those of the solutions."""
        for heading, run in groupby(self._pictures, lambda pair: pair[0]):
            for page in _laid_out([entry for _, entry in run], self._per_page, self.size):
                yield heading or ("Puzzles" if self._solutions else ""), page
        for page in _laid_out(self._solutions, None, self.size, are_answers=True):
            yield "Solutions", page

    def svg(self) -> str:
        """Return an SVG document with the pages one under another.

        SVG has no pages of its own. A style rule gives a browser the paper's size and no margins,
        so that it cuts the document between the pages. Other programs print one tall page.
        """
        width, height = self.size
        marks = [page.at(0, k * height) for k, (_, page) in enumerate(self.pages())]
        style = f"<style>@page {{ size: {width:g}mm {height:g}mm; margin: 0 }}</style>\n"
        return svg_document(Figure(width, height * len(marks), marks), "mm", style)


def _paper_size(paper: str) -> Size:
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
    """Return the margin at each side, and that at the top and bottom, which holds a heading."""
    return min(max(0.09 * size[0], 10), 18), min(max(0.08 * size[1], 15), 20)


def _laid_out(
    entries: Sequence[Entry], per_page: int | None, size: Size, *, are_answers: bool = False
) -> Iterator[Figure]:
    """Yield the pages. Without `per_page`, the wider the pictures, the fewer go on a page.

    Answers are only read, so they are drawn smaller.
    """
    (side, top), start = margins(size), 0

    def slot(count: int) -> Size:
        columns, rows = GRIDS[count]
        across, down = size[0] - 2 * side + SPACING, size[1] - 2 * top + SPACING
        return across / columns - SPACING, down / rows - SPACING

    def fits(count: int) -> bool:
        pictures = [picture for picture, _ in entries[start : start + count] if picture]
        tiles = max((picture.extent[1] // picture.stride for picture in pictures), default=0)
        to_write = max(PUZZLE_TILE * tiles, min(2 * PUZZLE_TILE * tiles, PUZZLE_WIDTH))
        return min(slot(count)) >= (ANSWER_TILE * tiles if are_answers else to_write)

    while start < len(entries):
        count = per_page or next(filter(fits, (12, 6, 2) if are_answers else (6, 2)), 1)
        (width, height), columns, marks = slot(count), GRIDS[count][0], []
        for k, (picture, caption) in enumerate(entries[start : start + count]):
            figure = _captioned(picture, caption, width, height)
            x = side + k % columns * (width + SPACING) + (width - figure.width) / 2
            y = top + k // columns * (height + SPACING) + (height - figure.height) / 3
            marks.append(figure.at(x, y))
        yield Figure(*size, marks)
        start += count


def _captioned(picture: Picture | None, caption: str, width: float, height: float) -> Figure:
    """Fit a picture into a rectangle, with its caption above it and its legend below."""
    size = min(2.2 + min(width, height) / 60, 4.6)
    drawn = picture.figure() if picture else Figure(width / LARGEST_SCALE, 1, [])
    # The picture will shrink to make room for the text, so the text is wrapped a little narrower.
    measure = max(min(width, 0.88 * height, drawn.width * LARGEST_SCALE), min(width, 50))
    above = paragraph(caption, size, measure)
    below = paragraph(picture.legend if picture else "", 0.72 * size, measure)
    room = max(height - above.height - below.height, height / 3)
    scale = min(width / drawn.width, room / drawn.height, LARGEST_SCALE)
    indent, end = 3 * scale, above.height + drawn.height * scale
    marks = [above.at(indent, 0), drawn.at(0, above.height, scale), below.at(indent, end)]
    return Figure(max(drawn.width * scale, measure), end + below.height, marks)
