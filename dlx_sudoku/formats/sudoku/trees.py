"""The walk that finds the grids in parsed JSON or XML.

In a *tree*, a list is a list, and an object or an element is a tuple of (name, tree) pairs.
"""

import re
from collections.abc import Iterator
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.formats.sudoku.blocks import puzzles_among
from dlx_sudoku.formats.sudoku.entry import HEADINGS, Entry, damaged
from dlx_sudoku.formats.sudoku.layouts import layout_in, own_layout
from dlx_sudoku.formats.sudoku.text import Lines
from dlx_sudoku.layout import LARGEST

BLANK = "\u00b7"  # This stands for null. A period beside a 0 would suggest that 0 is a symbol.


def lines_in(tree: Any) -> Iterator[str]:
    """Yield the strings and the lists of cells in a tree as lines of text."""
    if isinstance(tree, str):
        yield from tree.splitlines()
    elif are_cells(tree):
        yield " ".join(str(BLANK if cell is None else cell).strip() or BLANK for cell in tree)
    elif isinstance(tree, list | tuple) and not layout_in(tree):
        for child in tree:
            yield from lines_in(child[1] if isinstance(tree, tuple) else child)


def walk(tree: Any, lines: Lines, is_due: bool = False) -> list[Entry]:
    """Return the puzzles in a tree, even damaged ones. Where one `is_due`, a null is a fault."""
    n = lines.layout.size
    if isinstance(tree, tuple):
        return _in_object(tree, lines)
    if isinstance(tree, str) and "\n" not in tree and (entry := lines.whole_puzzle(tree)):
        return [entry]
    if tree is None or tree == "":
        return [damaged("the puzzle is missing")] if is_due else []
    if isinstance(tree, list) and not _is_one_grid(tree, n):
        found = [walk(child, lines) for child in tree]
        # In a list of puzzles, each item should be one.
        if 2 * sum(map(bool, found)) >= len(found):
            found = [e or walk(child, lines, True) for e, child in zip(found, tree, strict=True)]
        entries = [entry for entries in found for entry in entries]
        return _without_solution(*entries) if len(entries) == 2 else entries
    text = list(lines_in(tree))  # The rules for text read cells and rows, and name their faults.
    if len("".join(text).replace(" ", "")) <= (n if is_due else n * n // 2):
        return []
    return puzzles_among(map(Lines(lines.layout, text[:99]).read, text), lines.layout)


def _in_object(tree: tuple[tuple[str, Any], ...], lines: Lines) -> list[Entry]:
    """A name such as "puzzle" says where to look. A finished grid counts if nothing else does."""
    if keywords := layout_in(tree):
        try:
            layout = own_layout(lines.layout, keywords)
        except InputError as error:
            return [damaged(f"in the record's layout, {error}")]
        entries = _in_object(tuple(pair for pair in tree if pair[0] != "layout"), Lines(layout))
        return [e._replace(layout=e.layout or layout) for e in entries or walk(None, lines, True)]
    pairs = [(name.lower(), value) for name, value in tree]
    headings = filter(dict(pairs).__contains__, HEADINGS)
    under = [[e for k, v in pairs if k == name for e in walk(v, lines, True)] for name in headings]
    with_blanks = [entries for entries in under if any(0 in entry.cells for entry in entries)]
    named: list[Entry] = next(filter(None, with_blanks or under), [])
    if not all(entry.is_finished for entry in named):
        return named
    solutions = [value for name, value in pairs if name.startswith("solution")]
    rest = (v for name, v in pairs if name not in HEADINGS and not name.startswith("solution"))
    others = [entry for value in rest for entry in walk(value, lines)]
    puzzles = [entry for entry in others if 0 in entry.cells or (entry.why and not named)]
    return puzzles or named or others or [e for value in solutions for e in walk(value, lines)]


def are_cells(tree: Any) -> bool:
    """Whether a tree is a flat list of short strings, nulls, and numbers that are mostly small."""
    if not isinstance(tree, list) or {list, tuple} & set(map(type, tree)):
        return False
    large = sum(isinstance(item, int | float) and item > LARGEST for item in tree)
    return 2 * large < len(tree) and all(len(item) <= 2 for item in tree if isinstance(item, str))


def _is_one_grid(tree: list[Any], size: int) -> bool:
    """Whether a list holds cells, or mostly rows: lists or strings of about one row's length."""
    rows = (r for r in tree if are_cells(r) or isinstance(r, str))
    lengths = (len(re.findall(r"[^\s,;|]", r) if isinstance(r, str) else r) for r in rows)
    return are_cells(tree) or 2 * sum(size <= length < 2 * size for length in lengths) > len(tree)


def _without_solution(*pair: Entry) -> list[Entry]:
    """A list of two grids is one record if one grid solves the other."""
    puzzle, grid = sorted(pair, key=lambda entry: entry.is_finished)
    agree = all(a in (0, b) for a, b in zip(puzzle.cells, grid.cells, strict=False))
    return [puzzle] if 0 in puzzle.cells and grid.is_finished and agree else list(pair)
