"""Works out a file's size and alphabet: the layout under which most of its first lines are read."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import LARGEST, SMALLEST, Layout, replaced
from dlx_sudoku.sudoku_model.layout.symbols import HEXADECIMAL, LETTERS, check_zeros, likely_symbols
from dlx_sudoku.sudoku_model.layout.units import box_numbers, default_box
from dlx_sudoku.sudoku_model.notations import find_record
from dlx_sudoku.sudoku_model.notations.samurai import refuse_samurai
from dlx_sudoku.sudoku_tools.files.entry import Entry, Kind
from dlx_sudoku.sudoku_tools.files.grids import find_run
from dlx_sudoku.sudoku_tools.files.text import COMMENT, Lines

SAMPLE_LINES, SAMPLE_WIDTH = 80, 2 * LARGEST**3  # This much of the text is enough to decide.
_cached_layout = lru_cache(maxsize=64)(Layout)  # Each file would build the same candidates.


def guess_layout(lines: Iterable[str], known: dict[str, Any]) -> Layout:
    """Return the likeliest layout that has the `known` arguments of Layout."""
    kept = (line[:SAMPLE_WIDTH] for line in lines if line.strip() and line[:2] != "# ")
    head, layout = list(islice(kept, 2 * SAMPLE_LINES)), Layout(**known)
    if layout.size != 21:
        refuse_samurai(head)
    sample = list(islice(filter(_needs_size, head), SAMPLE_LINES))

    @cache
    def read(layout: Layout) -> list[Entry]:
        lines, entries = Lines(layout), []
        for line in sample:  # If a line is damaged, its last field may still show the size.
            entry = lines.read(line)
            entry = (entry.why and find_run(re.split("[,;\t]", line)[-1], layout)) or entry
            entries += [entry] if entry.cells else []
        puzzles = [entry for entry in entries if entry.kind is Kind.PUZZLE]
        return entries if 2 * (len(entries) - len(puzzles)) >= layout.size else puzzles

    def weight(layout: Layout) -> int:
        # A run of marks counts for more than its length, since a 4x4's would also pass for an 8x8.
        return sum(len(e.cells) + len(e.text) * any(e.marks) for e in read(layout))

    if layout.size > 9 or 8 * weight(layout) <= sum(map(len, sample)):
        usual, layout = layout, max([layout, *_candidates(layout, known)], key=weight)
        if layout.size in (4, 16) and layout.size != usual.size:
            is_small = _are_small_puzzles(read(layout), layout.size, len(sample))
            layout = Layout(**known, size=4) if is_small else layout
    if "symbols" in known:
        return layout
    texts = [entry.text for entry in read(layout)]
    if layout.size <= 9:
        check_zeros(layout.size, texts)
    symbols = likely_symbols(layout.size, "".join(texts).replace(",", ""))
    return max(replaced(layout, symbols=symbols), layout, key=weight)


def _needs_size(line: str) -> bool:
    """Whether a line is no comment, and brings no size of its own in a notation or a CSV layout."""
    with suppress(InputError):
        return not (COMMENT.match(line) or '{""size"": ' in line or find_record(line))
    return False


def _are_small_puzzles(entries: list[Entry], size: int, lines: int) -> bool:
    """Whether lines of 16 cells are 4x4 puzzles, a few perhaps damaged, and not rows of a 16x16."""
    filled = [entry.cells.replace(b"\0", b"") for entry in entries if len(entry.cells) == 16]
    are_rows = filled and len(filled) % 16 == 0 and all(len({*row}) == len(row) for row in filled)
    if are_rows and size == 4:
        raise InputError("these are 4x4 puzzles or rows of a 16x16; give Layout(size=...)")
    return not are_rows and 4 * sum(max(cells, default=0) <= 4 for cells in filled) >= 3 * lines


def _candidates(default: Layout, known: dict[str, Any]) -> Iterator[Layout]:
    is_fixed = not known.keys().isdisjoint({"size", "box", "symbols", "regions"})
    for size in [default.size] if is_fixed else range(SMALLEST, LARGEST + 1):
        # A prime size has no boxes. Its rows stand in for the regions that each record must bring.
        guessed = {"size": size, "regions": None if default_box(size) else box_numbers(1, size)}
        for symbols in [None, HEXADECIMAL, LETTERS[:size]] if size > 9 else [None]:
            with suppress(InputError):  # There is no such layout.
                yield _cached_layout(**{**guessed, "symbols": symbols, **known})
