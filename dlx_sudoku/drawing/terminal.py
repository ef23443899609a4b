"""Pictures for a terminal. This module imports rich, so it is imported only to draw."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.segment import Segment
from rich.text import Text

from dlx_sudoku.drawing.figures import INK
from dlx_sudoku.drawing.tiles import Place, Tile

# The kinds of edge between two tiles, and the characters that draw each across and down.
OPEN, SOLID, DASHED, DOTTED = range(4)
ACROSS, DOWN = " ─╌·", " │╎:"
# A corner is indexed by the edges that meet there: up 8, down 4, left 2, right 1.
JUNCTIONS = " ╶╴─╷┌┐┬╵└┘┴│├┤┼"
IN_ASCII = str.maketrans(ACROSS + DOWN + JUNCTIONS, " -~. |!:" + " ---|+++|+++|+++")


class Fitted:
    """Lines of text that rich prints without wrapping them, however narrow the terminal is.

    `draw(gap)` returns the lines, with `gap` spaces between tiles. If they are too wide with a
    gap of 1, they are drawn without one. If that is too wide as well, they are cut into strips,
    which are printed one under another. The sentences of `key` follow, and those do wrap.
    """

    def __init__(self, draw: Callable[[int], list[Text]], key: Sequence[str] = ()) -> None:
        self._draw, self._key = draw, key

    @property
    def plain(self) -> str:
        """The text at full width, without styles."""
        return "\n".join([*(line.plain.rstrip() for line in self._draw(1)), *self._key])

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(_width(self._draw(0)), _width(self._draw(1)))

    def __rich_console__(
        self, console: Console, options: ConsoleOptions
    ) -> Iterator[Segment | Text]:
        lines, room = self._draw(1), options.max_width
        if _width(lines) > room:
            lines = self._draw(0)
        if options.ascii_only:  # The output is in a legacy code page.
            for line in lines:
                line.plain = line.plain.translate(IN_ASCII)
        cuts = range(room, _width(lines) + room, room)
        rows = [list(Segment.divide(line.render(console), cuts)) for line in lines]
        for strip in range(len(cuts)):
            if strip:
                yield Segment.line()
            for row in rows:
                yield from row[strip] if strip < len(row) else ()
                yield Segment.line()
        yield from map(Text, self._key)


def colored(tiles: Mapping[Place, Tile], stride: int) -> Fitted:
    """Draw the tiles as blocks of color."""
    width = max(cell_len(tile.text) for tile in tiles.values())

    def draw(gap: int) -> list[Text]:
        lines = [Text() for _ in range(_extent(tiles)[0])]
        least = width + (gap or width > 1)  # Texts of several characters must not touch.
        step = math.ceil(least / stride)
        for (r, c), tile in sorted(tiles.items()):
            lines[r].pad_right(c * step - lines[r].cell_len)
            style = f"{INK} on {tile.fill}" if tile.fill else "dim"
            lines[r].append(tile.text.rjust(width) + " " * (step * stride - width), style)
        return lines

    return Fitted(draw)


def boxed(tiles: Mapping[Place, Tile], key: Sequence[str]) -> Fitted:
    """Draw square tiles with lines between their groups."""
    return Fitted(_Boxes(tiles).draw, key)


class _Boxes:
    """A boxed grid.

    If all borders run right across it, as those of boxes do, the other lines of edges are left
    out. A jigsaw or a killer keeps every line, so that its tiles are evenly spaced.
    """

    def __init__(self, tiles: Mapping[Place, Tile]) -> None:
        self._tiles = tiles
        self._rows, self._columns = (range(length + 1) for length in _extent(tiles))
        self._texts = {place: _writing(tile) for place, tile in tiles.items()}
        self._has_notes = any(tile.notes for tile in tiles.values())
        walls = [{self._left_of(r, c) for r in self._rows[:-1]} for c in self._columns]
        floors = [{self._above(r, c) for c in self._columns[:-1]} for r in self._rows]
        is_plain = all(edges in ({OPEN}, {SOLID}) for edges in walls + floors)
        self._walls = [not is_plain or SOLID in edges for edges in walls]
        self._floors = [not is_plain or SOLID in edges for edges in floors]

    def draw(self, gap: int) -> list[Text]:
        # A total stands on the edge above its tile, where it may take the room of the gaps too.
        least = max(len(tile.total) - 2 * gap for tile in self._tiles.values())
        self._widths = [least] * self._columns[-1]
        for (_, c), text in self._texts.items():
            self._widths[c] = max(self._widths[c], text.cell_len)
        lines = []
        for r in self._rows:
            if self._floors[r]:
                lines.append(self._floor(r, gap))
            if r < self._rows[-1]:
                lines.append(self._row(r, gap))
        return lines

    def _edge(self, one: Place, other: Place) -> int:
        """A border is solid, and a cage's is dashed. A border that a cage crosses is dotted."""
        a, b = self._tiles.get(one), self._tiles.get(other)
        if a is None or b is None:
            return OPEN if a is b else SOLID
        if a.group != b.group:
            return DOTTED if a.cage is not None and a.cage == b.cage else SOLID
        return DASHED if a.cage != b.cage else OPEN

    def _above(self, row: int, column: int) -> int:
        return self._edge((row - 1, column), (row, column))

    def _left_of(self, row: int, column: int) -> int:
        return self._edge((row, column - 1), (row, column))

    def _padding(self, column: int, gap: int) -> tuple[int, int]:
        """The spaces before and after the text in a column."""
        before = gap or (self._has_notes and not self._walls[column])
        return before, gap * self._walls[column + 1]

    def _row(self, r: int, gap: int) -> Text:
        line = Text()
        for c in self._columns:
            line.append(DOWN[self._left_of(r, c)] * self._walls[c], "dim")
            if c < self._columns[-1]:
                text, (before, after) = self._texts.get((r, c), Text()), self._padding(c, gap)
                line.append(" " * (before + self._widths[c] - text.cell_len))
                line.append(text).append(" " * after)
        return line

    def _floor(self, r: int, gap: int) -> Text:
        """The edges above a row, with the totals of the cages that begin in it."""
        line = Text()
        for c in self._columns:
            edges = self._left_of(r - 1, c), self._left_of(r, c), self._above(r, c - 1)
            right = self._above(r, c)
            meeting = sum(bit for bit, edge in zip((8, 4, 2), edges, strict=True) if edge)
            line.append(JUNCTIONS[meeting + bool(right)] * self._walls[c], "dim")
            if c < self._columns[-1]:
                total = self._tiles[r, c].total if (r, c) in self._tiles else ""
                length = self._widths[c] + sum(self._padding(c, gap)) - len(total)
                line.append(total, "yellow").append(ACROSS[right] * length, "dim")
        return line


def _writing(tile: Tile) -> Text:
    """Return a tile's text or pencil marks. Shading is underlined, to show without color too."""
    fill = tile.tint or tile.fill
    shading = f" underline {INK} on {fill}" if fill else ""
    if tile.text:
        return Text().append(tile.text, ("bold" if tile.given else "cyan") + shading)
    text = Text()
    for note in tile.notes:
        style = f"{INK} on {note.color}" if note.color else "dim" + shading
        text.append(note.text, style + " strike" * note.struck)
    return text or text.append(".", "dim" + shading)


def _extent(tiles: Mapping[Place, Tile]) -> tuple[int, int]:
    """The numbers of rows and columns."""
    return 1 + max(row for row, _ in tiles), 1 + max(column for _, column in tiles)


def _width(lines: list[Text]) -> int:
    return max(line.cell_len for line in lines)
