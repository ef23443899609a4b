"""Squares with text, fills and borders, as SVG or for a terminal. It knows no model."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rich.text import Text

SIDE, MARGIN = 36, 4  # of a square and around a picture, in SVG units
INK, FILLED_IN, RULING = "#111111", "#1f5fbf", "#999999"
PAGE_WIDTH, PAGE_HEIGHT = 210, 297  # A4, in millimeters
PAGE_MARGIN, PAGE_COLUMNS, PAGE_ROWS, CAPTION = 15, 2, 3, 9

# By the borders that meet at a corner: up 8, down 4, left 2, right 1.
_JUNCTIONS = " ╶╴─╷┌┐┬╵└┘┴│├┤┼"


class Square(NamedTuple):
    """One square. A border runs between squares of different groups."""

    text: str
    group: Hashable
    fill: str | None = None
    given: bool = True


class Picture:
    """Squares at (row, column), both from 0. With `ruled`, thin lines part all of them."""

    def __init__(self, squares: Mapping[tuple[int, int], Square], *, ruled: bool = False) -> None:
        self._squares, self._ruled = squares, ruled
        self.height = 1 + max((row for row, _ in squares), default=0)
        self.width = 1 + max((column for _, column in squares), default=0)

    def _parted(self, one: tuple[int, int], other: tuple[int, int]) -> bool:
        a, b = self._squares.get(one), self._squares.get(other)
        return a is not b if a is None or b is None else a.group != b.group

    def _above(self, row: int, column: int) -> bool:
        return self._parted((row - 1, column), (row, column))

    def _left_of(self, row: int, column: int) -> bool:
        return self._parted((row, column - 1), (row, column))

    def boxed(self) -> "Text":
        """For a terminal, with lines for the borders."""
        from rich.cells import cell_len
        from rich.text import Text

        rows, columns = range(self.height + 1), range(self.width + 1)
        walls = [any(self._left_of(r, c) for r in rows) for c in columns]
        width = max(1, *(cell_len(square.text) for square in self._squares.values()))
        lines = []
        for r in rows:
            if any(self._above(r, c) for c in columns):
                lines.append(Text("".join(self._floor(r, walls, width)), style="dim"))
            if r == self.height:
                break
            lines.append(line := Text())
            for c in columns:
                if walls[c]:
                    line.append(" " * (c > 0) + ("│" if self._left_of(r, c) else " "), "dim")
                if square := self._squares.get((r, c)):
                    text = square.text or "."
                    style = "dim" if not square.text else "bold" if square.given else "cyan"
                    line.append(" " * (1 + width - cell_len(text)))
                    line.append(text, style + " underline" * bool(square.fill))
        return Text("\n", no_wrap=True).join(lines)

    def _floor(self, r: int, walls: list[bool], width: int) -> Iterator[str]:
        for c, wall in enumerate(walls):
            left, right = self._above(r, c - 1), self._above(r, c)
            if wall:
                meeting = 8 * self._left_of(r - 1, c) + 4 * self._left_of(r, c) + 2 * left + right
                yield ("─" if left else " ") * (c > 0) + _JUNCTIONS[meeting]
            if c < self.width:
                yield ("─" if right else " ") * (width + 1)

    def colored(self) -> "Text":
        """For a terminal, as blocks of color."""
        from rich.cells import cell_len
        from rich.text import Text

        width = max((cell_len(square.text) for square in self._squares.values()), default=1) + 1
        lines = [Text() for _ in range(self.height)]
        for r, line in enumerate(lines):
            for c in range(self.width):
                square = self._squares.get((r, c), Square("", None))
                style = f"{INK} on {square.fill}" if square.fill else "dim"
                line.append(square.text + " " * (width - cell_len(square.text)), style)
        return Text("\n", no_wrap=True).join(lines)

    def svg(self) -> str:
        """A whole SVG document."""
        width, height = self._extent()
        return _document(width, height, "", self.placed(0, 0, width, height))

    def placed(self, x: float, y: float, width: float, height: float) -> str:
        """An SVG element that fits the picture into a rectangle."""
        view = "{0} {0} {1} {2}".format(-MARGIN, *self._extent())
        place = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
        body = "\n".join(self._elements())
        return f'<svg {place} viewBox="{view}" preserveAspectRatio="xMidYMin">\n{body}\n</svg>'

    def _extent(self) -> tuple[int, int]:
        return self.width * SIDE + 2 * MARGIN, self.height * SIDE + 2 * MARGIN

    def _elements(self) -> Iterator[str]:
        for (r, c), square in self._squares.items():
            fill = square.fill or "white"
            stroke = f'stroke="{RULING if self._ruled else fill}" stroke-width="0.7"'
            box = f'x="{c * SIDE}" y="{r * SIDE}" width="{SIDE}" height="{SIDE}"'
            yield f'<rect {box} fill="{fill}" {stroke}/>'
        size = 23 if self._ruled else 14
        for (r, c), square in self._squares.items():
            if square.text:
                where = f'x="{(c + 0.5) * SIDE:g}" y="{(r + 0.5) * SIDE + 0.36 * size:g}"'
                style = f'font-size="{size}" fill="{INK if square.given else FILLED_IN}"'
                yield f"<text {where} {style}>{_text(square.text)}</text>"
        corners = [(r, c) for r in range(self.height + 1) for c in range(self.width + 1)]
        path = [f"M{c * SIDE} {r * SIDE}h{SIDE}" for r, c in corners if self._above(r, c)]
        path += [f"M{c * SIDE} {r * SIDE}v{SIDE}" for r, c in corners if self._left_of(r, c)]
        pen = f'stroke="{INK}" stroke-width="2.4" stroke-linecap="square"'
        yield f'<path d="{"".join(path)}" {pen}/>'


def sheet(entries: Sequence[tuple[Picture | None, str]]) -> str:
    """An SVG document of captioned pictures, six to an A4 page, one page under another."""
    elements = []
    wide = any(picture and picture.width > 12 for picture, _ in entries)
    columns, rows = (1, 2) if wide else (PAGE_COLUMNS, PAGE_ROWS)
    per_page = columns * rows
    width = (PAGE_WIDTH - 2 * PAGE_MARGIN) / columns
    height = (PAGE_HEIGHT - 2 * PAGE_MARGIN) / rows
    for k, (picture, caption) in enumerate(entries):
        page, place = divmod(k, per_page)
        x = PAGE_MARGIN + place % columns * width
        y = PAGE_MARGIN + place // columns * height + page * PAGE_HEIGHT
        where = f'x="{x + width / 2:g}" y="{y + CAPTION / 2:g}"'
        elements.append(f'<text {where} font-size="3.6" fill="{INK}">{_text(caption)}</text>')
        if picture:
            elements.append(picture.placed(x + 3, y + CAPTION - 3, width - 6, height - CAPTION))
    pages = max(1, -(-len(entries) // per_page))
    return _document(PAGE_WIDTH, pages * PAGE_HEIGHT, "mm", "\n".join(elements))


def _document(width: int, height: int, unit: str, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}{unit}" height="{height}{unit}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        f'text-anchor="middle">\n<rect width="100%" height="100%" fill="white"/>\n{body}\n</svg>\n'
    )


def _text(text: str) -> str:
    """Text that stays text. XML cannot hold control characters even when they are escaped."""
    return escape("".join(c if c.isprintable() else "\ufffd" for c in text))
