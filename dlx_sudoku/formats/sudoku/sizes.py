"""Works out a file's size and alphabet: the layout under which most of its first lines are read."""

from contextlib import suppress
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.formats.sudoku.kinds import Kind, Line
from dlx_sudoku.formats.sudoku.lines import LineReader
from dlx_sudoku.layout import (
    HEXADECIMAL,
    LARGEST,
    LETTERS,
    SMALLEST,
    Layout,
    check_zeros,
    likely_symbols,
)

SAMPLE_LINES = 80


def guess_layout(lines: list[str], known: dict[str, Any]) -> Layout:
    """The likeliest layout that has the `known` arguments of Layout."""
    sample = [line for line in lines if line.strip() and not line.startswith("#")][:SAMPLE_LINES]
    layout = _likeliest(sample, known)
    if "symbols" not in known and layout.size <= 9:
        check_zeros(layout.size, [line.text for line in _good_lines(layout, sample)])
    return layout


def _likeliest(sample: list[str], known: dict[str, Any]) -> Layout:
    best = default = Layout(**known)
    most = _cells(_good_lines(default, sample))
    if default.size <= 9 and 2 * most > sum(len(line) for line in sample) // 4:
        return default  # the usual case, which need not try all the others
    for layout in _alternatives(default, known):
        if (cells := _cells(_good_lines(layout, sample))) > most:
            best, most = layout, cells
    rows = _good_lines(best, sample)
    if best.size == 16 != default.size and _are_small_puzzles(rows, len(sample)):
        return Layout(**known, size=4)
    if best.size == 4 != default.size and _could_be_rows(rows):
        raise InputError("these are 4x4 puzzles or the rows of a 16x16; say which with --size")
    if "symbols" in known or best.size <= 9:
        return best
    symbols = likely_symbols(best.size, "".join(row.text for row in rows))
    likely = Layout(**{**known, "size": best.size, "symbols": symbols})
    return likely if _cells(_good_lines(likely, sample)) >= most else best


def _alternatives(default: Layout, known: dict[str, Any]) -> list[Layout]:
    fixed = known.keys() - {"diagonal"}
    layouts = []
    for size in [default.size] if fixed else range(SMALLEST, LARGEST + 1):
        for symbols in [None, HEXADECIMAL, LETTERS[:size]] if size > 9 else [None]:
            with suppress(InputError):  # no such layout
                layouts.append(Layout(**{"size": size, "symbols": symbols, **known}))
    return layouts


def _good_lines(layout: Layout, sample: list[str]) -> list[Line]:
    return [line for line in map(LineReader(layout).read, sample) if line.cells]


def _cells(lines: list[Line]) -> int:
    return sum(len(line.cells) for line in lines)


def _are_small_puzzles(rows: list[Line], lines: int) -> bool:
    """Whether what read best as rows of 16 is rather a list of 4x4 puzzles, a few damaged."""
    small = [row for row in rows if row.kind is Kind.ROW and max(row.cells) <= 4]
    return 4 * len(small) >= 3 * lines and not _could_be_rows(rows)


def _could_be_rows(lines: list[Line]) -> bool:
    """Whether lines of 16 cells come in sixteens and repeat no digit."""
    filled = [line.cells.replace(b"\0", b"") for line in lines if len(line.cells) == 16]
    return bool(filled) and len(filled) % 16 == 0 and all(len(set(f)) == len(f) for f in filled)
