"""Reads the cells that a caller gives to `Sudoku`, and works out their layout if none is given."""

import math
import operator
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import CLASSIC, LARGEST, Layout, alphabet_of, cell_name
from dlx_sudoku.sudoku_model.layout.marks import cells_of, joined_rows, parse_marks
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT, SYMBOLS, check_zeros, likely_symbols
from dlx_sudoku.sudoku_model.layout.units import default_box

BOXED_SIZES = [size for size in range(1, LARGEST + 1) if default_box(size)]
# The size of the usual layout whose marks, or whose cells, are this long. A length of 64 fits both
# the marks of a 4x4 and the cells of an 8x8.
SIZE_BY_LENGTH = {size**power: size for power in (3, 2) for size in BOXED_SIZES}


def read_text(text: Any, layout: Layout | None) -> tuple[bytes, Layout, bytes]:
    """The cells, layout and marks in a string of size² cells or size³ marks."""
    text = "".join(text.split())
    layout = layout or _layout_of_text(text)
    if len(text) == layout.size**3:
        marks = parse_marks(layout, text)
        return cells_of(layout, marks), layout, marks
    cells = alphabet_of(layout).parse(text)
    if len(cells) != layout.area or NO_DIGIT in cells:
        raise InputError(alphabet_of(layout).fault_in(text, layout.area))
    return cells, layout, b""


def read_numbers(given: Any, layout: Layout | None) -> tuple[bytes, Layout, bytes]:
    """The cells and layout in rows of integers, or in one flat run of them."""
    try:
        values = list(given)
        if values and isinstance(values[0], Iterable):
            rows = [list(row) for row in values]
            layout = layout or (_usual_layout(len(rows)) if len(rows[0]) == len(rows) else CLASSIC)
            values = joined_rows(rows, layout.size)
        numbers = [0 if value is None else operator.index(value) for value in values]
    except TypeError:
        raise InputError(
            "a sudoku is made from a string, from rows of integers, or from a flat list of them"
        ) from None
    if layout is None:
        size = math.isqrt(len(numbers))
        layout = _usual_layout(size) if size * size == len(numbers) > 0 else CLASSIC
    if len(numbers) != layout.area:
        raise InputError(f"{len(numbers)} cells, not {layout.area}")
    for cell, number in enumerate(numbers):
        if not 0 <= number <= layout.size:
            name = cell_name(layout, cell)
            raise InputError(f"{name} is {number}, but must be from 0 to {layout.size}")
    return bytes(numbers), layout, b""


def _layout_of_text(text: str) -> Layout:
    size = 4 if len(text) == 4**3 and _is_marked_four(text) else SIZE_BY_LENGTH.get(len(text), 9)
    if "0" in text and len(text) == size * size <= CLASSIC.area:
        check_zeros(size, [text])
    return CLASSIC if size == 9 else _usual_layout(size, likely_symbols(size, text))


def _is_marked_four(text: str) -> bool:
    """Whether a text is the marks of a 4x4 grid, although it is as long as the cells of an 8x8.

    Read as an 8x8, such marks would put each of the digits 1 to 4 in only two columns. So more than
    eight marks would repeat a digit in a column, and cannot be the clues of an 8x8.
    """
    try:
        return sum(parse_marks(_usual_layout(4), text)) > 8
    except InputError:
        return False


@lru_cache(maxsize=32)
def _usual_layout(size: int, symbols: str = "") -> Layout:
    return Layout(size=size, symbols=symbols or SYMBOLS[:size])
