"""Pictures for a terminal. This module imports rich, so it is imported only to draw."""

import math
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.segment import Segment
from rich.text import Text

from dlx_sudoku.drawing.figures import INK
from dlx_sudoku.drawing.pictures import Picture, Tile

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


def colored(picture: Picture) -> Fitted:
    """Draw the tiles as blocks of color."""
    tiles, stride = picture.tiles, picture.stride
    width = max(cell_len(tile.text) for tile in tiles.values())

    def draw(gap: int) -> list[Text]:
        lines = [Text() for _ in range(picture.extent[0])]
        least = width + (gap or width > 1)  # Texts of several characters must not touch.
        step = math.ceil(least / stride)
        for (r, c), tile in sorted(tiles.items()):
            lines[r].pad_right(c * step - lines[r].cell_len)
            style = f"{INK} on {tile.fill}" if tile.fill else "dim"
            lines[r].append(tile.text.rjust(width) + " " * (step * stride - width), style)
        return lines

    return Fitted(draw)


def boxed(picture: Picture) -> Fitted:
    """Draw square tiles with lines between their groups.

    Here y and x count edges as well as tiles, so the tile (r, c) is at (2r + 1, 2c + 1).
    """
    tiles = {(2 * r + 1, 2 * c + 1): tile for (r, c), tile in picture.tiles.items()}
    ys, xs = (list(range(2 * length + 1)) for length in picture.extent)
    texts = {place: _writing(tile) for place, tile in tiles.items()}
    widths = {x: max(texts[y, x].cell_len for y in ys[1::2]) for x in xs[1::2]}
    longest_total = max(len(tile.total) for tile in tiles.values())
    has_notes = any(tile.notes for tile in tiles.values())

    def edge(y: int, x: int) -> int:
        """A border is solid, and a cage's is dashed. A border that a cage crosses is dotted."""
        a, b = (tiles.get((y + side * (x % 2), x + side * (y % 2))) for side in (-1, 1))
        if a is None or b is None:
            return OPEN if a is b else SOLID
        if a.group != b.group:
            return DOTTED if a.cage is not None and a.cage == b.cage else SOLID
        return DASHED if a.cage != b.cage else OPEN

    # If all borders run right across the grid, as those of boxes do, the other lines of edges are
    # left out. A jigsaw or a killer keeps every line, so that its tiles are evenly spaced.
    floors = {y: {edge(y, x) for x in xs[1::2]} for y in ys[::2]}
    walls = {x: {edge(y, x) for y in ys[1::2]} for x in xs[::2]}
    if all(edges in ({OPEN}, {SOLID}) for edges in [*floors.values(), *walls.values()]):
        ys = [y for y in ys if floors.get(y) != {OPEN}]
        xs = [x for x in xs if walls.get(x) != {OPEN}]

    def part(y: int, x: int, gap: int) -> Text:
        if y % 2 and x in walls:
            return Text.styled(DOWN[edge(y, x)], "dim")
        if x in walls:
            around = {8: (y - 1, x), 4: (y + 1, x), 2: (y, x - 1), 1: (y, x + 1)}
            return Text.styled(JUNCTIONS[sum(bit for bit in around if edge(*around[bit]))], "dim")
        # A total stands on the edge above its tile, where it may take the room of the gaps too.
        before, after = gap or (has_notes and x - 1 not in xs), gap * (x + 1 in xs)
        room = before + max(widths[x], longest_total - 2 * gap)
        if y % 2:
            return Text.assemble(" " * (room - texts[y, x].cell_len), texts[y, x], " " * after)
        total = tiles[y + 1, x].total if (y + 1, x) in tiles else ""
        line = ACROSS[edge(y, x)] * (room + after - len(total))
        return Text.assemble((total, "yellow"), (line, "dim"))

    return Fitted(lambda gap: [Text().join(part(y, x, gap) for x in xs) for y in ys], picture.key)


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


def _width(lines: list[Text]) -> int:
    return max(line.cell_len for line in lines)
