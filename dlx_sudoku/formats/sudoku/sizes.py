"""Works out a file's size and alphabet: the layout under which most of its first lines are read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.formats.sudoku.kinds import Entry, Kind
from dlx_sudoku.formats.sudoku.text import Lines
from dlx_sudoku.layout import LARGEST, SMALLEST, Layout
from dlx_sudoku.layout.symbols import HEXADECIMAL, LETTERS, check_zeros, likely_symbols

SAMPLE_LINES = 80
SAMPLE_WIDTH = 2 * LARGEST**3  # The start of a longer line is enough.


def guess_layout(lines: Iterable[str], known: dict[str, Any]) -> Layout:
    """Return the likeliest layout that has the `known` arguments of Layout."""
    kept = (line[:SAMPLE_WIDTH] for line in lines if line.strip() and not line.startswith("#"))
    sample = list(islice(kept, SAMPLE_LINES))
    layout = Layout(**known)
    good = _good_lines(layout, sample)
    if layout.size > 9 or 8 * _weight(good) <= sum(map(len, sample)):
        layout, good = _likeliest(layout, sample, known)
    if "symbols" not in known and layout.size <= 9:
        check_zeros(layout.size, [entry.text for entry in good if not entry.layout])
    return layout


def _likeliest(
    default: Layout, sample: list[str], known: dict[str, Any]
) -> tuple[Layout, list[Entry]]:
    readings = {layout: _good_lines(layout, sample) for layout in _candidates(default, known)}
    best = max(readings, key=lambda layout: _weight(readings[layout]))
    if best.size in (4, 16) and best.size != default.size:
        # A line of 16 cells is a 4x4 puzzle or a row of a 16x16.
        lines = [entry.cells for entry in readings[best] if len(entry.cells) == 16]
        filled = [cells.replace(b"\0", b"") for cells in lines]
        could_be_rows = len(lines) % 16 == 0 < len(lines) and all(
            len({*f}) == len(f) for f in filled
        )
        if best.size == 4 and could_be_rows:
            raise InputError("these are 4x4 puzzles or the rows of a 16x16; say which with --size")
        if not could_be_rows and 4 * sum(max(cells) <= 4 for cells in lines) >= 3 * len(sample):
            best = Layout(**known, size=4)
    if "symbols" not in known and best.size > 9:
        symbols = likely_symbols(best.size, "".join(e.text.lstrip(",") for e in readings[best]))
        likely = Layout(**{**known, "size": best.size, "symbols": symbols})
        best = likely if _weight(readings[likely]) >= _weight(readings[best]) else best
    return best, readings[best]


def _candidates(default: Layout, known: dict[str, Any]) -> Iterator[Layout]:
    yield default
    is_fixed = not known.keys().isdisjoint({"size", "box", "symbols", "regions"})
    for size in [default.size] if is_fixed else range(SMALLEST, LARGEST + 1):
        for symbols in [None, HEXADECIMAL, LETTERS[:size]] if size > 9 else [None]:
            with suppress(InputError):  # There is no such layout.
                yield Layout(**{"size": size, "symbols": symbols, **known})


def _good_lines(layout: Layout, sample: list[str]) -> list[Entry]:
    return [entry for entry in map(Lines(layout).read, sample) if entry.cells]


def _weight(entries: list[Entry]) -> int:
    """Count the cells. A run of marks counts for more, since a 4x4's would also pass for an 8x8."""
    return sum(
        len(entry.marks) + 1 if entry.kind is Kind.PUZZLE and any(entry.marks) else len(entry.cells)
        for entry in entries
    )
