"""The walk that finds the grids and their rules in the trees of parsed JSON, XML or CSV."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import LARGEST, SMALLEST, Layout
from dlx_sudoku.sudoku_model.layout.keywords import tells_size
from dlx_sudoku.sudoku_model.notations.record import REMARK_NAMES, Pairs, Record, is_remark
from dlx_sudoku.sudoku_tools.files import entry as join
from dlx_sudoku.sudoku_tools.files import fields
from dlx_sudoku.sudoku_tools.files.blocks import Blocks
from dlx_sudoku.sudoku_tools.files.entry import TITLE, Entry, Kind, damaged, unread
from dlx_sudoku.sudoku_tools.files.fields import HEADINGS, SOLUTIONS
from dlx_sudoku.sudoku_tools.files.grids import has_blanks
from dlx_sudoku.sudoku_tools.files.parsers import are_cells, plain
from dlx_sudoku.sudoku_tools.files.text import Lines, whole_puzzle

BLANK = "\u00b7"  # This stands for null. A period beside a 0 would suggest that 0 is a symbol.
UNREADABLE = (6,)  # This is the rank of a value such as a link that cannot be read.


def lines_in(tree: Any) -> Iterator[str]:
    """Yield the strings and the lists of cells in a tree as lines of text."""
    if isinstance(tree, str):
        yield from tree.splitlines()
    elif are_cells(tree):
        yield " ".join(str(BLANK if cell is None else cell).strip() or BLANK for cell in tree)
    elif isinstance(tree, list) and not fields.rule_by_shape(tree, LARGEST):
        yield from (line for child in tree for line in lines_in(child))
    elif isinstance(tree, tuple) and not tells_size(_layout_in(tree)) and not _is_fpuzzle(tree):
        yield from (line for name, value in tree if name != "steps" for line in lines_in(value))


class Walk(NamedTuple):
    """Finds the puzzles of a layout. The caller has declared the `ignored` names harmless."""

    layout: Layout
    ignored: Collection[str]

    def records(self, trees: list[Any]) -> list[Entry]:
        """Return the records in the values of a file. Only a bare rule may still find a puzzle."""
        entries = self._in(trees if trees[1:] else trees[0])
        is_bare = len(entries) == 1 and not isinstance(trees[0], tuple)
        return entries if is_bare else [join.alone(entry, self.layout) for entry in entries]

    def roles(self, names: list[str]) -> list[str]:
        """Return each name after its `Role` in plain_records.h, if one is a puzzle's."""
        lower = [name.lower() for name in names]
        puzzle = next((lower.index(name) for name in (*HEADINGS, *SOLUTIONS) if name in lower), -1)
        roles = [
            "r" if name.lower() in self.ignored or REMARK_NAMES.fullmatch(name) else
            "p" if k == puzzle else "n" if fields.key_of(name) in fields.RULE_NAMES else "o"
            for k, name in enumerate(names)
        ]  # fmt: skip
        return list(map(str.__add__, roles, names)) if "p" in roles else []

    def _in(self, tree: Any, is_due: bool = False) -> list[Entry]:
        """Return the puzzles in a tree, even damaged ones, or else the rules that have no puzzle.

        Where a puzzle `is_due`, a null or an empty element is a fault.
        """
        layout, n = self.layout, self.layout.size
        if isinstance(tree, tuple):
            return self._in_object(tree)
        is_line = isinstance(tree, str) and "\n" not in tree
        if found := fields.rule_by_shape(tree, n) or (is_line and whole_puzzle(tree, layout)):
            return [found]
        if tree is None or tree is True or tree == "":
            return [damaged("the puzzle is missing")] if is_due else []
        if isinstance(tree, list) and not _is_one_grid(tree, n):
            return self._in_list(tree)
        text = list(lines_in(tree))  # The reader of text reads rows, and names their faults.
        if len("".join(text).replace(" ", "")) <= (n if is_due else n * n // 2):
            return []
        lines, blocks = Lines(layout, text[:99]), Blocks(layout)
        entries = [lines.read(line)._replace(lines=[k]) for k, line in enumerate(text, start=1)]
        return list(join.with_unread(e for entry in [*entries, TITLE] for e in blocks.add(entry)))

    def _in_list(self, tree: list[Any]) -> list[Entry]:
        found = [self._in(child) for child in tree]
        if not any(entry.kind is Kind.PUZZLE for entries in found for entry in entries):
            return [entry for entries in found for entry in entries]
        is_due = 2 * sum(map(bool, found)) >= len(found)  # In a list of puzzles, each item is one.
        entries: list[Entry] = []
        for held, child in zip(found, tree, strict=True):
            held = [join.alone(e, self.layout) for e in held] if isinstance(child, tuple) else held
            entries += held or (is_due and self._in(child, True)) or self._beside("", child, [])
        grids = [entry for entry in entries if entry.kind is Kind.PUZZLE]
        if len(grids) == 2:  # They are one record if one solves the other.
            puzzle, grid = sorted(grids, key=lambda entry: entry.is_finished)
            agree = all(a in (0, b) for a, b in zip(puzzle.cells, grid.cells, strict=False))
            if 0 in puzzle.cells and grid.is_finished and agree:
                solved = puzzle._replace(solution=grid.cells)
                entries = [solved if e is puzzle else e for e in entries if e is not grid]
        return list(join.paired(join.with_unread(entries), self.layout))

    def _in_object(self, tree: Pairs) -> list[Entry]:
        """Return the object's puzzles, in its own layout if it has one."""
        if _is_fpuzzle(tree):
            from dlx_sudoku.sudoku_model.notations.fpuzzles import read_puzzle

            try:
                return [join.from_record(read_puzzle(plain(tree)), self.layout)]
            except InputError as error:
                return [damaged(str(error))]
        tree, base = tuple(p for p in tree if p[0].lower() not in self.ignored), self.layout
        if keywords := _layout_in(tree):
            empty = join.from_record(Record("", keywords, b""), base)
            if not (layout := empty.layout):
                return [empty]
            rest = tuple(pair for pair in tree if pair[0].lower() not in ("layout", "size"))
            entries = Walk(layout, self.ignored)._in_values(rest)
            if not any(entry.kind is Kind.PUZZLE for entry in entries):  # Cages need no clues.
                empty = join.with_rules(empty._replace(cells=bytes(layout.area)), entries, layout)
                has_clues = not empty.layout or empty.layout.cages or empty.layout.rules
                return [empty if has_clues else damaged("the puzzle is missing")]
            entries = [entry._replace(layout=entry.layout or layout) for entry in entries]
        else:
            entries = self._in_values(tree)
        is_named = any(name.lower() in HEADINGS for name, _ in tree)
        return entries if is_named else [join.unsolved(entry, base) for entry in entries]

    def _in_values(self, tree: Pairs) -> list[Entry]:
        """Return the likeliest values of an object as its puzzles, with what the others hold."""
        pairs = [(name, value) for name, value in tree if not REMARK_NAMES.fullmatch(name)]
        found = [(name, value, self._in(value, name.lower() in HEADINGS)) for name, value in pairs]
        ranks = [self._rank(name.lower(), value, entries) for name, value, entries in found]
        has_cages = any(name.lower() == "cages" for name, _ in pairs)  # They may be the puzzle.
        best = min((r for r in ranks if r and not (has_cages and r == UNREADABLE)), default=None)
        puzzles: list[Entry] = []
        rules: list[Entry] = []
        for (name, value, entries), rank in zip(found, ranks, strict=True):
            if rank == best:
                puzzles += entries  # Of two lone grids, one may be a map that belongs to the other.
                rules += [unread(value, name)] * (ranks.count(best) > 1 and len(entries) == 1)
            else:
                rules += self._beside(name, value, entries)
        # Where there is nothing else, a remark such as a link under "source" may hold the puzzle.
        remarks = (value for name, value in tree if REMARK_NAMES.fullmatch(name))
        if puzzles := puzzles or [e for value in remarks for e in self._in(value) if e.cells]:
            return [join.with_rules(entry, rules, self.layout) for entry in puzzles]
        if any(isinstance(v, str) and name.lower() in (*HEADINGS, *SOLUTIONS) for name, v in tree):
            return [damaged(f"the record holds no {self.layout.size}x{self.layout.size} puzzle")]
        return [join.merged(rules)] if rules else []

    def _rank(self, name: str, value: Any, entries: list[Entry]) -> tuple[int, ...]:
        """Rank a value as the object's puzzle, the likeliest lowest. One with no grid has none."""
        if not (grids := [entry for entry in entries if entry.kind is Kind.PUZZLE]):
            return ()
        is_open = any(0 in grid.cells or has_blanks(grid, self.layout) for grid in grids)
        is_finished = all(grid.is_finished for grid in grids)
        if name in HEADINGS:
            return 4 if is_finished else 0 if is_open else 1, HEADINGS.index(name)
        if name in SOLUTIONS or is_finished:
            return 5, name not in SOLUTIONS
        is_notation = isinstance(value, str) and bool(grids[0].rules)  # It may be only the cages.
        has_cells = any(grid.cells or grid.text for grid in grids)
        return (2 if is_open and not is_notation else 3,) if has_cells else UNREADABLE

    def _beside(self, name: str, value: Any, entries: list[Entry]) -> list[Entry]:
        """Return what a value adds to the puzzle beside it. `entries` were found in the value."""
        if named := fields.rule_by_name(name, value, self.layout.size):
            return [named]
        grid = entries[0].cells if len(entries) == 1 and not entries[0].layout else b""
        if fields.is_solution(grid, self.layout):
            return [Entry(Kind.UNREAD, solution=grid, unread=entries[0].unread)]
        if rules := [entry for entry in entries if entry.rules.keys() & {"size", "cages"}]:
            # Little killers and arrows can have the shape of cages, so only the name is sure.
            is_guess = isinstance(value, list) and name.lower() not in ("", "cages")
            return rules + [unread(value, name)] * (is_guess and "cages" in rules[0].rules)
        if isinstance(value, str) and not name:
            return fields.words_beside(value, self.layout)
        is_word = isinstance(value, str) and name.lower() in SOLUTIONS  # It may be "no solution".
        return [] if is_word or is_remark(name, value) else [unread(value, name)]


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
        case {"size": _, "grid": list([list([tuple(), *_]), *_]), **others}:
            return not any(name.lower() in HEADINGS for name in others)
    return False


def _is_one_grid(tree: list[Any], size: int) -> bool:
    """Whether a list holds cells, or mostly rows: lists or strings of about one row's length."""
    rows = (r for r in tree if are_cells(r) or isinstance(r, str))
    lengths = (len(re.findall(r"[^\s,;|]", r) if isinstance(r, str) else r) for r in rows)
    return are_cells(tree) or 2 * sum(size <= length < 2 * size for length in lengths) > len(tree)
