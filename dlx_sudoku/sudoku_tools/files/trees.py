"""The walk that finds the grids and their rules in the trees of parsed JSON or XML."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import LARGEST, Layout
from dlx_sudoku.sudoku_model.layout.keywords import own_layout, tells_size
from dlx_sudoku.sudoku_tools.files.blocks import puzzles_among
from dlx_sudoku.sudoku_tools.files.entry import HEADINGS, Entry, Kind, damaged
from dlx_sudoku.sudoku_tools.files.json_trees import plain
from dlx_sudoku.sudoku_tools.files.pairing import (
    alone,
    from_record,
    merged,
    paired,
    unsolved,
    with_rules,
)
from dlx_sudoku.sudoku_tools.files.rule_shapes import (
    is_clues_or_blanks,
    listed_regions,
    names_rule,
    rule,
    rule_by_name,
    rule_by_shape,
    variants_in,
    words_in,
)
from dlx_sudoku.sudoku_tools.files.text import Lines

BLANK = "\u00b7"  # This stands for null. A period beside a 0 would suggest that 0 is a symbol.

Pairs = tuple[tuple[str, Any], ...]

_LABEL = re.compile(
    r"(.* )?(id|uuid|hash|seed|name|title|author|date|times?|url|link|source"
    r"|comments?|remarks?|description|ratings?|techniques?|bbox)"
)
_SIZE = re.compile(r"(\w+ )?size|n|dimensions?")
_PLAY = re.compile(
    r"(.* )?(steps?|hints?|moves?|history|notes|(pencil)?marks|candidates|blanks|empty|order)( .*)?"
)


@lru_cache(maxsize=1024)
def role_of(name: str) -> str:
    """Say what a key or a column holds: "puzzle", "solution", "label", "play" or "other"."""
    if name.lower() in HEADINGS or name.lower().startswith("solution"):
        return "puzzle" if name.lower() in HEADINGS else "solution"
    words = words_in(name)
    return "label" if _LABEL.fullmatch(words) else "play" if _PLAY.fullmatch(words) else "other"


def lines_in(tree: Any) -> Iterator[str]:
    """Yield the strings and the lists of cells in a tree as lines of text."""
    if isinstance(tree, str):
        yield from tree.splitlines()
    elif are_cells(tree):
        yield " ".join(str(BLANK if cell is None else cell).strip() or BLANK for cell in tree)
    elif isinstance(tree, list):
        if not (found := rule_by_shape(tree, LARGEST)) or "regions" in (found.rules or ()):
            yield from (line for child in tree for line in lines_in(child))
    elif isinstance(tree, tuple) and not tells_size(_layout_in(tree)) and not _is_fpuzzle(tree):
        kept = (value for name, value in tree if role_of(name) != "play" or isinstance(value, str))
        yield from (line for value in kept for line in lines_in(value))


def records_in(trees: list[Any], lines: Lines) -> list[Entry]:
    """Return the records in the values of a file. Only a bare rule may still find a puzzle."""
    entries = walk(trees if trees[1:] else trees[0], lines)
    is_bare = len(entries) == 1 and not isinstance(trees[0], tuple)
    return entries if is_bare else [alone(entry, lines.layout) for entry in entries]


def walk(tree: Any, lines: Lines, is_due: bool = False) -> list[Entry]:
    """Return the puzzles in a tree, even damaged ones, or else the rules that have no puzzle there.

    Where a puzzle `is_due`, a null is a fault.
    """
    n = lines.layout.size
    if isinstance(tree, tuple):
        return _in_object(tree, lines)
    if found := rule_by_shape(tree, n):
        return [found]
    if isinstance(tree, str) and "\n" not in tree and (entry := lines.whole_puzzle(tree)):
        return [entry]
    if tree is None or tree == "":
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
        entries += held or (walk(child, lines, True) if is_due else [])
    grids = [entry for entry in entries if entry.kind is Kind.PUZZLE]
    if len(grids) == 2 and (solution := _solution_among(*grids)):
        entries.remove(solution)
    return [entry for _, entry in paired((([0], entry) for entry in entries), base)]


def _in_object(tree: Pairs, lines: Lines) -> list[Entry]:
    """Return the object's puzzles, each with the rules that the other values give."""
    base = lines.layout
    if _is_fpuzzle(tree):
        from dlx_sudoku.sudoku_model.notations.fpuzzles import read_puzzle

        try:
            return [from_record(read_puzzle(plain(tree)), base)]
        except InputError as error:
            return [damaged(str(error))]
    if keywords := _layout_in(tree):
        return _in_own_layout(tuple(p for p in tree if p[0].lower() != "layout"), keywords, base)
    for name, value in tree:  # Rules may have been put with the solution.
        if role_of(name) == "solution" and isinstance(value, tuple):
            tree += tuple(pair for pair in value if names_rule(pair[0]))
    values = [(name, value, role) for name, value in tree if (role := role_of(name)) != "solution"]
    found = [walk(value, lines, role == "puzzle") for _, value, role in values]
    named = [(name, entries) for (name, *_), entries in zip(values, found, strict=True)]
    puzzles = _chosen([pair for pair in named if role_of(pair[0]) != "label"])
    if not puzzles:  # A label holds the puzzle only if not even a solution is there.
        solutions = (value for name, value in tree if role_of(name) == "solution")
        labels = (e for name, entries in named if role_of(name) == "label" for e in entries)
        puzzles = [entry for value in solutions for entry in walk(value, lines)]
        puzzles = puzzles or [e for e in labels if e.kind is Kind.PUZZLE and e.cells]
    rules: list[Entry] = []
    for (name, value, role), entries in zip(values, found, strict=True):
        if not {*map(id, entries)} & {*map(id, puzzles)}:
            under = _rules_under(name, value, entries, base.size)
            rules += (entry for entry in under if not _is_remark(entry, value, role, puzzles))
    if not (puzzles or rules) and (regions := listed_regions([value for _, value in tree])):
        return [regions]
    if puzzles:
        ruled = [with_rules(entry, rules, base) if entry.cells else entry for entry in puzzles]
        return ruled if _names_puzzle(tree) else [unsolved(entry, base) for entry in ruled]
    sizes = (str(value) for name, value in tree if rules and _SIZE.fullmatch(words_in(name)))
    matches = (re.fullmatch(r"(\d{1,8})(x\1)?", size) for size in sizes)
    sized = [rule(size=int(match[1])) for match in matches if match][:1]
    if one := rules and merged(rules + sized):
        return [one]
    return [merged([entry, *sized]) or entry for entry in rules]


def _chosen(found: list[tuple[str, list[Entry]]]) -> list[Entry]:
    """A name such as "puzzle" says where to look. A finished grid counts if nothing else does."""
    found = [(name, [e for e in entries if e.kind is Kind.PUZZLE]) for name, entries in found]
    names = {name.lower() for name, _ in found}
    under = [
        [entry for name, entries in found if name.lower() == heading for entry in entries]
        for heading in HEADINGS
        if heading in names
    ]
    with_blanks = [entries for entries in under if any(0 in entry.cells for entry in entries)]
    named: list[Entry] = next(filter(None, with_blanks or under), [])
    if not all(entry.is_finished for entry in named):
        return named
    every = [(name, entry) for name, entries in found for entry in entries]
    if any(0 in entry.cells and not entry.rules for _, entry in every):
        # A killer string under a name such as "cages" gives the rules of the other grid.
        every = [(name, entry) for name, entry in every if not (entry.rules and names_rule(name))]
    others = [entry for name, entry in every if role_of(name) != "puzzle"]
    puzzles = [entry for entry in others if 0 in entry.cells or (entry.why and not named)]
    return puzzles or named or others


def _is_remark(entry: Entry, value: Any, role: str, puzzles: list[Entry]) -> bool:
    """Whether a value that looks like a rule is only about the puzzle, or about playing it."""
    if role == "play":  # A move may have cells and a value too, but then as an object.
        is_cages = "cages" in (entry.rules or ()) and all(isinstance(v, list) for v in value)
        return bool(entry.why) or not is_cages
    is_listing = any(is_clues_or_blanks(value, puzzle.cells) for puzzle in puzzles if entry.why)
    return bool(entry.why) and (role == "label" or is_listing)


def _rules_under(name: str, value: Any, entries: list[Entry], size: int) -> list[Entry]:
    """Return the rules in a value that is not the object's puzzle. `entries` are what it holds."""
    rules = [entry for entry in entries if entry.rules or entry.kind is Kind.RULES]
    named = rule_by_name(name, value, size)
    if named and not named.why:
        return [named, *rules] if named.claims else [named]
    # A little killer has the shape of a cage, for one, so a name may still contradict a shape.
    has_cages = any("cages" in (entry.rules or ()) for entry in rules)
    if named and (not rules or (has_cages and "rules" in variants_in(words_in(name)))):
        return [named]
    return [e._replace(why=e.why and f"under {name!r}, {e.why}") if name else e for e in rules]


def _in_own_layout(tree: Pairs, keywords: dict[str, Any], base: Layout) -> list[Entry]:
    try:
        layout = own_layout(base, keywords)
    except InputError as error:
        return [damaged(f"in the record's layout, {error}")]
    entries = [alone(entry, layout) for entry in _in_object(tree, Lines(layout))]
    if not entries and (layout.cages or layout.rules):
        entries = [Entry(Kind.PUZZLE, bytes(layout.area))]
    entries = [entry._replace(layout=entry.layout or layout) for entry in entries]
    entries = entries if _names_puzzle(tree) else [unsolved(entry, base) for entry in entries]
    return entries or [damaged("the puzzle is missing")]


def _names_puzzle(tree: Pairs) -> bool:
    return any(role_of(name) == "puzzle" for name, _ in tree)


def _layout_in(tree: Pairs) -> dict[str, Any]:
    """Return the keywords under "layout". Other programs put a grid's extent there."""
    layout = next((v for name, v in tree if name.lower() == "layout" and isinstance(v, tuple)), ())
    extents = "rows", "columns", "cols", "width", "height"
    return {k: plain(v) for k, v in layout if not (k in extents and isinstance(v, int))}


def _is_fpuzzle(tree: Pairs) -> bool:
    """Whether an object has a size and a grid whose cells are objects, as in f-puzzles."""
    match dict(tree):
        case {"size": _, "grid": list([list([tuple(), *_]), *_])}:
            return not any(role_of(name) == "puzzle" for name, _ in tree if name != "grid")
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


def _solution_among(*pair: Entry) -> Entry | None:
    """A list of two grids is one record if one grid solves the other."""
    puzzle, grid = sorted(pair, key=lambda entry: entry.is_finished)
    agree = all(a in (0, b) for a, b in zip(puzzle.cells, grid.cells, strict=False))
    return grid if 0 in puzzle.cells and grid.is_finished and agree else None
