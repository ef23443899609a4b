"""Works out a file's size and alphabet: the layout under which most of its first lines are read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.formats.sudoku.entry import Entry
from dlx_sudoku.formats.sudoku.text import Lines
from dlx_sudoku.layout import LARGEST, SMALLEST, Layout
from dlx_sudoku.layout.symbols import HEXADECIMAL, LETTERS, check_zeros, likely_symbols

SAMPLE_LINES = 80
SAMPLE_WIDTH = 2 * LARGEST**3  # The start of a longer line is enough.


def guess_layout(lines: Iterable[str], known: dict[str, Any]) -> Layout:
    """Return the likeliest layout that has the `known` arguments of Layout."""
    kept = (line[:SAMPLE_WIDTH] for line in lines if line.strip() and not line.startswith("#"))
    sample, layout = list(islice(kept, SAMPLE_LINES)), Layout(**known)

    @cache
    def read(layout: Layout) -> list[Entry]:
        return [entry for entry in map(Lines(layout).read, sample) if entry.cells]

    def weight(layout: Layout) -> int:
        # A run of marks counts for more than its length, since a 4x4's would also pass for an 8x8.
        return sum(
            len(e.text) + 1 if e.text and any(e.marks) else len(e.cells) for e in read(layout)
        )

    if layout.size > 9 or 8 * weight(layout) <= sum(map(len, sample)):
        usual, layout = layout, max([layout, *_candidates(layout, known)], key=weight)
        if layout.size in (4, 16) and layout.size != usual.size:
            is_small = _are_small_puzzles(read(layout), layout.size, len(sample))
            layout = Layout(**known, size=4) if is_small else layout
    if "symbols" in known:
        return layout
    texts = [entry.text for entry in read(layout) if not entry.layout]
    if layout.size <= 9:
        check_zeros(layout.size, texts)
        return layout
    symbols = likely_symbols(layout.size, "".join(texts).replace(",", ""))
    return max(Layout(**{**known, "size": layout.size, "symbols": symbols}), layout, key=weight)


def _are_small_puzzles(entries: list[Entry], size: int, lines: int) -> bool:
    """Whether lines of 16 cells are 4x4 puzzles, a few perhaps damaged, and not rows of a 16x16."""
    filled = [entry.cells.replace(b"\0", b"") for entry in entries if len(entry.cells) == 16]
    if filled and len(filled) % 16 == 0 and all(len(set(cells)) == len(cells) for cells in filled):
        if size == 4:
            raise InputError("these are 4x4 puzzles or the rows of a 16x16; say which with --size")
        return False
    return 4 * sum(max(cells, default=0) <= 4 for cells in filled) >= 3 * lines


def _candidates(default: Layout, known: dict[str, Any]) -> Iterator[Layout]:
    is_fixed = not known.keys().isdisjoint({"size", "box", "symbols", "regions"})
    for size in [default.size] if is_fixed else range(SMALLEST, LARGEST + 1):
        for symbols in [None, HEXADECIMAL, LETTERS[:size]] if size > 9 else [None]:
            with suppress(InputError):  # There is no such layout.
                yield Layout(**{"size": size, "symbols": symbols, **known})
