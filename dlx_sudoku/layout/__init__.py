"""The rules of a sudoku, as data.

- A *cell* is numbered from 0, row by row.
- A *digit* is a number from 1 to the size. A *symbol* is the character that shows it.
- A *unit* is a set of cells that holds every digit once: a row, a column, a box, and so on.
- *Cells* in the plural, as `bytes`, are the digits of one or more grids, with 0 for a blank.

A variant is only another list of units.
"""

import math
import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any

from dlx_sudoku.errors import InputError, whole_number

SMALLEST, LARGEST = 4, 25
SYMBOLS = "123456789ABCDEFGHIJKLMNOP"
HEXADECIMAL = "0123456789ABCDEF"
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXY"
BLANKS = ".0*_-Xx\u00b7"  # but for those that are symbols
NO_DIGIT = 0xFF
ARGUMENTS = "size", "box", "symbols", "regions", "diagonal"

Unit = tuple[str, int]
_values = operator.attrgetter(*ARGUMENTS)


# Frozen by hand, since importing attrs would add a sixth to the time of a million grids.
class Layout:
    """The units and symbols of a sudoku. `Layout()` is the classic 9x9.

    >>> Layout(size=6).box
    (2, 3)
    >>> Layout(size=4).units["box", 1]
    (2, 3, 6, 7)

    Args:
        size: The cells in a row, from 4 to 25. It follows from any of the next three.
        box: The (height, width) of a box. By default as square as possible, and wider than high.
        symbols: The letters or digits that stand for 1, 2 and so on. By default 1-9, then A-P.
        regions: For a jigsaw, in place of boxes: one character or other name for each cell, row
            by row, saying which region it is in. White space in a string is ignored.
        diagonal: Whether the two long diagonals are units too.
    """

    size: int
    box: tuple[int, int] | None
    symbols: str
    regions: tuple[int, ...] | None
    diagonal: bool

    def __init__(
        self,
        *,
        size: int | None = None,
        box: tuple[int, int] | None = None,
        symbols: str | None = None,
        regions: Iterable[Hashable] | None = None,
        diagonal: bool = False,
    ) -> None:
        if box is not None and regions is not None:
            raise InputError("a layout has boxes or regions, not both")
        if box is not None:
            if not isinstance(box, tuple | list) or len(box) != 2:
                raise InputError(f"box must be (height, width), not {box!r}")
            box = (
                whole_number(box[0], "a box's height", 2),
                whole_number(box[1], "a box's width", 2),
            )
        numbered = None if regions is None else _number_regions(regions)
        if size is None:
            size = (
                box[0] * box[1]
                if box
                else math.isqrt(len(numbered or ())) or len(symbols or "") or 9
            )
        size = whole_number(size, "size")
        if not SMALLEST <= size <= LARGEST:
            raise InputError(f"size must be from {SMALLEST} to {LARGEST}, not {size}")
        if numbered is None:
            box = _check_box(size, box)
        else:
            _check_regions(size, numbered)
        symbols = SYMBOLS[:size] if symbols is None else _check_symbols(size, symbols)
        vars(self).update(
            size=size, box=box, symbols=symbols, regions=numbered, diagonal=bool(diagonal)
        )

    def __setattr__(self, name: str, value: Any = None) -> None:
        raise AttributeError("a Layout cannot be changed")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and _values(self) == _values(other)

    def __hash__(self) -> int:
        return hash(_values(self))

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{k}={v!r}' for k, v in arguments_of(self).items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Layout, **arguments_of(self)), ()

    @property
    def area(self) -> int:
        """The number of cells."""
        return self.size * self.size

    @cached_property
    def units(self) -> Mapping[Unit, tuple[int, ...]]:
        """The cells of each unit, numbered row by row from 0.

        A unit is named `(kind, number)`, where the number is from 0 and the kind is "row",
        "column", "box", "region" or "diagonal".
        """
        n = self.size
        units = {("row", k): tuple(range(k * n, k * n + n)) for k in range(n)}
        units |= {("column", k): tuple(range(k, n * n, n)) for k in range(n)}
        kind, groups = "box" if self.box else "region", self._groups
        units |= {(kind, k): tuple(c for c in range(n * n) if groups[c] == k) for k in range(n)}
        if self.diagonal:
            units["diagonal", 0] = tuple(range(0, n * n, n + 1))
            units["diagonal", 1] = tuple(range(n - 1, n * n - 1, n - 1))
        return MappingProxyType(units)

    @cached_property
    def _groups(self) -> tuple[int, ...]:
        if self.box is None:
            return self.regions or ()
        (height, width), n = self.box, self.size
        return tuple(r // height * height + c // width for r in range(n) for c in range(n))

    @cached_property
    def _alphabet(self) -> "Alphabet":
        return Alphabet(self.symbols)


class Alphabet:
    """Turns symbols into cells and back.

    Attributes:
        digits: The digit of each symbol, in either case where that is clear, and 0 for each blank.
        table: The same for `bytes.translate`, with NO_DIGIT for all other ASCII characters.
    """

    def __init__(self, symbols: str) -> None:
        self.symbols = symbols
        exact = {symbol: digit for digit, symbol in enumerate(symbols, start=1)}
        other_case = {s.swapcase(): digit for s, digit in exact.items() if len(s.swapcase()) == 1}
        self.digits = dict.fromkeys(BLANKS, 0) | other_case | exact
        self.table = bytes(self.digits.get(chr(k), NO_DIGIT) for k in range(128)).ljust(
            256, b"\xff"
        )
        self._shown = dict(enumerate("." + symbols))

    def parse(self, text: str) -> bytes:
        """The cells that these symbols stand for, with NO_DIGIT for any other character."""
        if text.isascii():
            return text.encode().translate(self.table)
        return bytes(self.digits.get(character, NO_DIGIT) for character in text)

    def show(self, cells: bytes) -> str:
        """The symbols of these cells, with "." for a blank."""
        return cells.decode("ascii").translate(self._shown)

    def fault_in(self, text: str, wanted: int) -> str:
        """Say why a text is not `wanted` cells."""
        for place, character in enumerate(text, start=1):
            if character not in self.digits:
                return f"{character!r} at cell {place} is neither a blank nor one of {self.symbols}"
        return f"{len(text)} cells, not {wanted}"


def arguments_of(layout: Layout) -> dict[str, Any]:
    """The keywords that make an equal layout."""
    return dict(zip(ARGUMENTS, _values(layout), strict=True))


def split_cells(cells: bytes, layout: Layout) -> Iterator[bytes]:
    """The cells of each grid in turn."""
    area = layout.area
    return (cells[start : start + area] for start in range(0, len(cells), area))


def alphabet_of(layout: Layout) -> Alphabet:
    """The layout's symbols, ready for use."""
    return layout._alphabet


def groups_of(layout: Layout) -> tuple[int, ...]:
    """The box or region of each cell."""
    return layout._groups


def is_classic(layout: Layout) -> bool:
    """Whether the units are those of the 9x9 sudoku, whatever the symbols."""
    return layout.box == (3, 3) and not layout.diagonal


def uses_digits(layout: Layout) -> bool:
    """Whether each symbol is the decimal digit that it stands for."""
    return layout.size <= 9 and layout.symbols == SYMBOLS[: layout.size]


def check_layout(layout: Layout | None) -> Layout:
    """The layout that a caller passed, or the classic one."""
    if layout is not None and not isinstance(layout, Layout):
        raise InputError(f"layout must be a Layout, not {layout!r}")
    return layout or CLASSIC


def likely_symbols(size: int, text: str) -> str:
    """Which of the usual alphabets the cells in a text are written in."""
    seen = set(text.upper())
    if size > 9 and seen.isdisjoint("123456789") and not seen <= {*SYMBOLS[:size], *BLANKS}:
        return LETTERS[:size]
    # 0 is a value if something else marks the blanks, or it is no commoner than a value can be.
    zero_is_value = not seen.isdisjoint(".*_-X") or text.count("0") * size <= len(text)
    if size == len(HEXADECIMAL) and "0" in seen and "G" not in seen and zero_is_value:
        return HEXADECIMAL
    return SYMBOLS[:size]


def check_zeros(size: int, texts: list[str]) -> None:
    """Refuse cells that seem to count from 0: other blanks beside 0, and never the top digit."""
    mixed = any("0" in text and "." in text for text in texts)
    if mixed and not any(SYMBOLS[size - 1] in text for text in texts):
        raise InputError(
            f"there are both '.' and 0, and no {size}; say whether the symbols (--symbols) are "
            f"{HEXADECIMAL[:size]} or {SYMBOLS[:size]}"
        )


def cell_name(layout: Layout, cell: int) -> str:
    """The name that solvers use, such as "r4c7", which counts from 1."""
    return f"r{cell // layout.size + 1}c{cell % layout.size + 1}"


def unit_name(unit: Unit) -> str:
    """A name such as "box 6", which counts from 1."""
    return f"{unit[0]} {unit[1] + 1}"


def default_box(size: int) -> tuple[int, int] | None:
    """The squarest box for a size, or None if the size is prime."""
    height = max(k for k in range(1, math.isqrt(size) + 1) if size % k == 0)
    return (height, size // height) if height > 1 else None


def _check_box(size: int, box: tuple[int, int] | None) -> tuple[int, int]:
    box = box or default_box(size)
    if box is None:
        raise InputError(f"a {size}x{size} grid cannot be cut into boxes; give it regions")
    if box[0] * box[1] != size:
        raise InputError(f"{box[0]}x{box[1]} boxes do not fit size {size}")
    return box


def _number_regions(regions: Iterable[Hashable]) -> tuple[int, ...]:
    numbers: dict[Hashable, int] = {}
    try:
        names = "".join(regions.split()) if isinstance(regions, str) else regions
        return tuple(numbers.setdefault(name, len(numbers)) for name in names)
    except TypeError:
        raise InputError(
            "regions must be a string, or a flat list with a name for each cell"
        ) from None


def _check_regions(size: int, regions: tuple[int, ...]) -> None:
    if len(regions) != size * size:
        raise InputError(f"regions has {len(regions)} cells, but size {size} needs {size * size}")
    for region in range(max(regions) + 1):
        if (cells := regions.count(region)) != size:
            row, column = divmod(regions.index(region), size)
            raise InputError(f"the region at r{row + 1}c{column + 1} has {cells} cells, not {size}")


def _check_symbols(size: int, symbols: str) -> str:
    if (
        not isinstance(symbols, str)
        or not symbols.isalnum()
        or not len(set(symbols)) == len(symbols) == size
    ):
        raise InputError(f"symbols must be {size} different letters or digits, not {symbols!r}")
    return symbols


CLASSIC = Layout()
