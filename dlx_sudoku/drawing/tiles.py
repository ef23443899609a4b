"""The tiles that a picture is made of."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

Place = tuple[int, int]  # A row and a column of the picture as text, both from 0.

SIDE = 36  # The side of a square tile, in the units of a figure.


class Note(NamedTuple):
    """A pencil mark. `color` highlights it, and `struck` crosses it out."""

    text: str
    color: str | None = None
    struck: bool = False


class Tile(NamedTuple):
    """One cell of a picture.

    Attributes:
        text: What stands in the middle of the tile.
        group: A border runs between tiles of different groups.
        fill: The color of the background.
        given: False for text that a solver has filled in, which gets another color.
        cage: A dashed line runs around the square tiles of one cage.
        total: Small text for the top left corner.
        tag: Small text for the bottom right corner.
        notes: Pencil marks. Each has a fixed spot, so a missing one is a Note without text.
        tint: A background for a terminal only, in place of a shape that it cannot draw.
    """

    text: str
    group: Hashable
    fill: str | None = None
    given: bool = True
    cage: int | None = None
    total: str = ""
    tag: str = ""
    notes: Sequence[Note] = ()
    tint: str | None = None
