"""The walk that finds the grids and their rules in the trees of parsed JSON, XML or CSV."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import LARGEST, SMALLEST
from dlx_sudoku.sudoku_model.layout.keywords import own_layout, tells_size
from dlx_sudoku.sudoku_model.notations.remarks import REMARK_NAMES, is_remark
from dlx_sudoku.sudoku_model.solvers.unread import TEXT
from dlx_sudoku.sudoku_tools.files.beside import is_solution, words_beside
from dlx_sudoku.sudoku_tools.files.blocks import puzzles_among
from dlx_sudoku.sudoku_tools.files.entry import HEADINGS, Entry, Kind, damaged, unread
from dlx_sudoku.sudoku_tools.files.fields import names_rule, rule_by_name, rule_by_shape
from dlx_sudoku.sudoku_tools.files.json_trees import plain
from dlx_sudoku.sudoku_tools.files.pairing import (
    alone,
    from_record,
    merged,
    paired,
    unsolved,
    with_rules,
)
from dlx_sudoku.sudoku_tools.files.text import Lines

BLANK = "\u00b7"  # This stands for null. A period beside a 0 would suggest that 0 is a symbol.
SOLUTIONS = "solution", "solutions"
UNREADABLE = (6,)  # This is the rank of a value such as a link that cannot be read.

Pairs = tuple[tuple[str, Any], ...]


def lines_in(tree: Any) -> Iterator[str]:
    """Yield the strings and the lists of cells in a tree as lines of text."""
    if isinstance(tree, str):
        yield from tree.splitlines()
    elif are_cells(tree):
        yield " ".join(str(BLANK if cell is None else cell).strip() or BLANK for cell in tree)
    elif isinstance(tree, list) and not rule_by_shape(tree, LARGEST):
        yield from (line for child in tree for line in lines_in(child))
    elif isinstance(tree, tuple) and not tells_size(_layout_in(tree)) and not _is_fpuzzle(tree):
        yield from (line for name, value in tree if name != "steps" for line in lines_in(value))


def records_in(trees: list[Any], lines: Lines) -> list[Entry]:
    """Return the records in the values of a file. Only a bare rule may still find a puzzle."""
    entries = walk(trees if trees[1:] else trees[0], lines)
    is_bare = len(entries) == 1 and not isinstance(trees[0], tuple)
    return entries if is_bare else [alone(entry, lines.layout) for entry in entries]


def walk(tree: Any, lines: Lines, is_due: bool = False) -> list[Entry]:
    """Return the puzzles in a tree, even damaged ones, or else the rules that have no puzzle there.

    Where a puzzle `is_due`, a null or an empty element is a fault.
    """
    n = lines.layout.size
    if isinstance(tree, tuple):
        return _in_object(tree, lines)
    if found := rule_by_shape(tree, n):
        return [found]
    if isinstance(tree, str) and "\n" not in tree and (entry := lines.whole_puzzle(tree)):
        return [entry]
    if tree is None or tree is True or tree == "":
        return [damaged("the puzzle is missing")] if is_due else []
    if isinstance(tree, list) and not _is_one_grid(tree, n):
        return _in_list(tree, lines)
    text = list(lines_in(tree))  # The readers of text read cells and rows, and name their faults.
    if len("".join(text).replace(" ", "")) <= (n if is_due else n * n // 2):
        return []
    return puzzles_among(map(Lines(lines.layout, text[:99]).read, text), lines.layout)


def _in_list(tree: list[Any], lines: Lines) -> list[Entry]:
    found, base = [walk(child, lines) for child in tree], lines.layout
    if all(entry.kind is Kind.RULES for entries in found for entry in entries):
        return [entry for entries in found for entry in entries]
    is_due = 2 * sum(map(bool, found)) >= len(found)  # In a list of puzzles, each item is one.
    entries: list[Entry] = []
    for held, child in zip(found, tree, strict=True):
        if isinstance(child, tuple):
            held = [alone(entry, base) for entry in held]
        entries += held or (is_due and walk(child, lines, True)) or _beside("", child, [], lines)
    grids = [entry for entry in entries if entry.kind is Kind.PUZZLE]
    if len(grids) == 2:  # They are one record if one solves the other.
        puzzle, grid = sorted(grids, key=lambda entry: entry.is_finished)
        agree = all(a in (0, b) for a, b in zip(puzzle.cells, grid.cells, strict=False))
        if 0 in puzzle.cells and grid.is_finished and agree:
            solved = puzzle._replace(solution=grid.cells)
            entries = [solved if e is puzzle else e for e in entries if e is not grid]
    return [entry for _, entry in paired((([0], entry) for entry in entries), base)]


def _in_object(tree: Pairs, lines: Lines) -> list[Entry]:
    """Return the object's puzzles, each with what the other values hold."""
    if _is_fpuzzle(tree):
        from dlx_sudoku.sudoku_model.notations.fpuzzles import read_puzzle

        try:
            return [from_record(read_puzzle(plain(tree)), lines.layout)]
        except InputError as error:
            return [damaged(str(error))]
    tree, base = tuple(pair for pair in tree if pair[0].lower() not in lines.ignored), lines.layout
    if keywords := _layout_in(tree):
        rest = tuple(pair for pair in tree if pair[0].lower() not in ("layout", "size"))
        return _in_own_layout(rest, keywords, lines)
    fields = [(name, value) for name, value in tree if not REMARK_NAMES.fullmatch(name)]
    found = [walk(value, lines, name.lower() in HEADINGS) for name, value in fields]
    ranks = [_rank(*field, entries, lines) for field, entries in zip(fields, found, strict=True)]
    has_cages = any(name.lower() == "cages" for name, _ in fields)  # They may be the whole puzzle.
    best = min((r for r in ranks if r and not (has_cages and r == UNREADABLE)), default=None)
    puzzles: list[Entry] = []
    rules: list[Entry] = []
    for (name, value), entries, rank in zip(fields, found, ranks, strict=True):
        if rank == best:
            puzzles += entries  # Of two lone grids, one may be a map that belongs to the other.
            rules += [unread(name, value)] * (ranks.count(best) > 1 and len(entries) == 1)
        else:
            rules += _beside(name, value, entries, lines)
    if not puzzles:  # A remark, such as a link under "source", may then hold the puzzle.
        remarks = (value for name, value in tree if REMARK_NAMES.fullmatch(name))
        puzzles = [entry for value in remarks for entry in walk(value, lines) if entry.cells]
    if puzzles:
        ruled = [with_rules(entry, rules, base) for entry in puzzles]
        return ruled if _names_puzzle(tree) else [unsolved(entry, base) for entry in ruled]
    if any(isinstance(v, str) and name.lower() in (*HEADINGS, *SOLUTIONS) for name, v in tree):
        return [damaged(f"the record holds no {base.size}x{base.size} puzzle")]
    return [merged(rules)] if rules else []


def _rank(name: str, value: Any, entries: list[Entry], lines: Lines) -> tuple[int, ...]:
    """Rank a value as the object's puzzle, from the likeliest up. One with no grid has no rank."""
    if not (grids := [entry for entry in entries if entry.kind is Kind.PUZZLE]):
        return ()
    has_blanks = any(0 in grid.cells or lines.runs.has_blanks(grid) for grid in grids)
    is_finished = all(grid.is_finished for grid in grids)
    if name.lower() in HEADINGS:
        return 4 if is_finished else 0 if has_blanks else 1, HEADINGS.index(name.lower())
    if name.lower() in SOLUTIONS or is_finished:
        return 5, name.lower() not in SOLUTIONS
    if not any(grid.cells or grid.text for grid in grids):
        return UNREADABLE
    is_notation = isinstance(value, str) and bool(grids[0].rules)  # It may be only the cages.
    return (2 if has_blanks and not is_notation else 3,)


def _beside(name: str, value: Any, entries: list[Entry], lines: Lines) -> list[Entry]:
    """Return what a value adds to the puzzle beside it. `entries` are what the walk found in it."""
    if named := rule_by_name(name, value, lines.layout.size):
        return [named]
    if len(entries) == 1 and is_solution(entries[0].cells, lines.layout) and not entries[0].layout:
        return [entries[0]._replace(kind=Kind.RULES, cells=b"", solution=entries[0].cells)]
    if rules := [entry for entry in entries if {"size", "cages"} & {*(entry.rules or ())}]:
        # Little killers and arrows can have the shape of cages, so only the name makes that sure.
        is_guess = isinstance(value, list) and name.lower() not in ("", "cages")
        return rules + [unread(name, value)] * (is_guess and "cages" in (rules[0].rules or ()))
    if isinstance(value, str) and not name:
        return words_beside(value, lines.layout)
    is_word = isinstance(value, str) and name.lower() in SOLUTIONS  # such as "no solution"
    return [] if is_word or is_remark(name, value) else [unread(name or TEXT, value)]


def roles_of(names: Sequence[str], lines: Lines) -> list[str]:
    """Return each name after the letter for its `Role` in plain_records.h, if one is a puzzle's."""
    lower = [name.lower() for name in names]
    puzzle = next((lower.index(name) for name in (*HEADINGS, *SOLUTIONS) if name in lower), -1)
    roles = [
        "r" if name.lower() in lines.ignored or REMARK_NAMES.fullmatch(name) else
        "p" if k == puzzle else "n" if names_rule(name) else "o"
        for k, name in enumerate(names)
    ]  # fmt: skip
    return list(map(str.__add__, roles, names)) if "p" in roles else []


def _in_own_layout(tree: Pairs, keywords: dict[str, Any], lines: Lines) -> list[Entry]:
    try:
        layout = own_layout(lines.layout, keywords)
    except InputError as error:
        return [damaged(f"in the record's layout, {error}")]
    entries = _in_object(tree, Lines(layout, ignored=lines.ignored))
    if all(entry.kind is Kind.RULES for entry in entries):  # Cages need no clues.
        empty = with_rules(Entry(Kind.PUZZLE, bytes(layout.area), layout=layout), entries, layout)
        has_clues = not empty.layout or empty.layout.cages or empty.layout.rules
        return [empty if has_clues else damaged("the puzzle is missing")]
    entries = [e._replace(layout=e.layout or layout) for e in entries]
    return entries if _names_puzzle(tree) else [unsolved(e, lines.layout) for e in entries]


def _names_puzzle(tree: Pairs) -> bool:
    return any(name.lower() in HEADINGS for name, _ in tree)


def _layout_in(tree: Pairs) -> dict[str, Any]:
    """Return the keywords under "layout", or else the "size" that stands beside "cages"."""
    named = {name.lower(): value for name, value in tree}
    if not isinstance(layout := named.get("layout"), tuple):
        size = str(named.get("size")) if "cages" in named else ""
        return {"size": int(size)} if size in map(str, range(SMALLEST, LARGEST + 1)) else {}
    extents = "rows", "columns", "cols", "width", "height"  # Other programs put these there.
    return {k: plain(v) for k, v in layout if not (k in extents and isinstance(v, int))}


def _is_fpuzzle(tree: Pairs) -> bool:
    """Whether an object has a size and a grid whose cells are objects, as in f-puzzles."""
    match dict(tree):
        case {"size": _, "grid": list([list([tuple(), *_]), *_])}:
            return not _names_puzzle(tuple(pair for pair in tree if pair[0] != "grid"))
    return False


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
