"""What the readers find in a sudoku file, and how a puzzle is joined with what stands beside it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import Any, NamedTuple

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import Layout
from dlx_sudoku.sudoku_model.layout.keywords import own_layout
from dlx_sudoku.sudoku_model.notations.record import Pairs, Record
from dlx_sudoku.sudoku_model.solvers.unread import TEXT

NO_SOLUTION, INVALID = "no solution", "invalid"
MOST_NAMES = 10  # A puzzle is checked alike for any number of unread lines, so few are kept.

# A caption, such as a number or a date, is a damaged row inside a block and a title outside.
Kind = Enum("Kind", "PUZZLE RULES UNREAD ROW CAPTION TITLE EMPTY BORDER")


class Entry(NamedTuple):
    """What a line, field or value holds. A damaged puzzle or row has a `why` and no cells."""

    kind: Kind
    cells: bytes = b""
    text: str = ""  # This is how the file spells the cells.
    why: str = ""
    word: str = INVALID  # The output has this word in place of a damaged puzzle.
    marks: bytes = b""
    layout: Layout | None = None  # Only a record that brings rules of its own has one.
    rules: dict[str, Any] = {}  # noqa: RUF012  These are keywords of Layout, and never changed.
    unread: Pairs = ()  # These parts of the record were not read, and so may be rules.
    solution: bytes = b""  # The record stores this solution beside the puzzle.
    lines: Sequence[int] = (0,)  # The core reads many puzzles as one entry, with a line for each.

    @property
    def is_finished(self) -> bool:
        """Whether this is a grid without blanks, and so perhaps the solution of another."""
        return bool(self.cells) and 0 not in self.cells

    def part(self, start: int, stop: int) -> "Entry":
        """Return some of the puzzles that the core has read as one entry."""
        area, lines = len(self.cells) // len(self.lines), self.lines[start:stop]
        return self._replace(cells=self.cells[start * area : stop * area], lines=lines)


def damaged(why: str, **more: Any) -> Entry:
    """Return the entry for a record that holds no puzzle. Give the `text` of damaged cells."""
    return Entry(Kind.PUZZLE, why=why, **more)


def rule(**keywords: Any) -> Entry:
    """Return the entry for keywords of `Layout`, if there are any."""
    return Entry(Kind.RULES if keywords else Kind.UNREAD, rules=keywords)


def unread(value: Any, name: str = "") -> Entry:
    """Return the entry for a value that was not read."""
    return Entry(Kind.UNREAD, unread=((name or TEXT, value),))


TITLE = Entry(Kind.TITLE)
SEVERAL = damaged("two puzzles on one line; a header can say which to read")
UNCLEAR = "the puzzles and the rules (regions or cages) in this file do not come in pairs"


def from_record(record: Record, base: Layout) -> Entry:
    """Return the entry for a puzzle with these rules on top of the file's."""
    try:
        return Entry(Kind.PUZZLE, layout=own_layout(base, record.rules), **record._asdict())
    except InputError as error:
        return damaged(f"in the puzzle's rules, {error}")


def merged(parts: list[Entry]) -> Entry:
    """Return one entry for all that stands beside a puzzle."""
    pairs = [pair for part in parts for pair in part.rules.items()]
    keywords = dict(pairs)
    if any(keywords[name] != value and name != "size" for name, value in pairs):
        return damaged("the record gives one kind of rule twice")
    marks, solution = max(part.marks for part in parts), max(part.solution for part in parts)
    others = tuple(pair for part in parts for pair in part.unread)
    return rule(**keywords)._replace(marks=marks, unread=others, solution=solution)


def with_rules(puzzle: Entry, parts: list[Entry], base: Layout) -> Entry:
    """Return a puzzle with what stands beside it. A puzzle in a notation stands for its rules."""
    if puzzle.why or not parts:
        return puzzle
    if any(any(part.cells) and part.cells != puzzle.cells for part in parts):
        return SEVERAL._replace(lines=puzzle.lines)
    found, layout = merged([puzzle._replace(rules={}), *parts]), puzzle.layout or base
    if found.rules:
        ruled = from_record(Record("", {**found.rules, "size": layout.size}, b""), layout)
        found = ruled if ruled.why else found._replace(layout=ruled.layout)
        for name in found.rules.keys() & {"cages", "groups", "rules"}:
            if getattr(layout, name) not in ((), getattr(ruled.layout, name)):
                found = damaged(f"the {name} differ from those in the record's layout")
    if found.why:
        return found._replace(lines=puzzle.lines)
    puzzle = puzzle._replace(marks=found.marks, unread=found.unread, solution=found.solution)
    return puzzle._replace(layout=found.layout or puzzle.layout)


def unsolved(entry: Entry, base: Layout) -> Entry:
    """Return the empty grid for an unnamed solution with cages or the like, which are the clues."""
    layout = entry.layout or base
    has_clues = layout.cages != base.cages or layout.rules != base.rules
    if entry.is_finished and has_clues and not entry.rules:
        return entry._replace(cells=bytes(layout.area), solution=entry.cells)
    return entry


def alone(entry: Entry, base: Layout, needs_rules: bool = False) -> Entry:
    """Return the record for an entry that has no neighbor. Cages with a size are a puzzle."""
    if entry.kind is not Kind.RULES:
        lacks_rules = needs_rules and entry.cells and not entry.layout
        return damaged(UNCLEAR, lines=entry.lines) if lacks_rules else entry
    found = damaged("there are rules, but no puzzle; cages need a grid or a 'size' beside them")
    if entry.rules.keys() >= {"cages", "size"}:
        cells = bytes(entry.rules["size"] ** 2)
        found = from_record(Record("", entry.rules, cells, unread=entry.unread), base)
    return found._replace(lines=entry.lines)


def with_unread(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Give what is unread on a line of its own to the puzzle above it, and to all those below."""
    held: list[Entry] = []  # The last entry waits, since what follows may belong to it.
    above: Pairs = ()
    for entry in entries:
        if entry.kind is not Kind.UNREAD:
            yield from held
            held = [entry._replace(unread=entry.unread + above) if above else entry]
            continue
        above = tuple(dict(above + entry.unread).items())[-MOST_NAMES:]
        if held:
            last = len((puzzles := held.pop()).lines) - 1
            yield from [puzzles.part(0, last)] if last else []
            yield puzzles.part(last, last + 1)._replace(unread=puzzles.unread + entry.unread)
    yield from held


def paired(entries: Iterable[Entry], base: Layout) -> Iterator[Entry]:
    """Join the rules that have lines of their own to the puzzles, all above or all below them."""
    held: list[Entry] = []
    puzzles, leader = 0, None  # Once rules have come, each pair begins with an entry of this kind.
    for entry in entries:
        if not leader and entry.kind is not Kind.RULES:
            yield from held
            held, puzzles = [entry], puzzles + len(entry.lines) * (not entry.layout)
            continue
        if not leader and puzzles > 1:  # The earlier puzzles have been passed on without rules.
            yield held.pop()
            entry = damaged(UNCLEAR, lines=entry.lines)
        leader = leader or (Kind.PUZZLE if puzzles else Kind.RULES)
        for second in (entry.part(k, k + 1) for k in range(len(entry.lines))):
            first, held = (held or [second])[0], [*held, second]
            if first.kind is leader is not second.kind and not (first.layout or second.layout):
                rules, puzzle = held if leader is Kind.RULES else reversed(held)
                held = []
                yield with_rules(puzzle, [rules], base)
            elif held[1:]:
                yield alone(held.pop(0), base, needs_rules=True)
    yield from (alone(entry, base, needs_rules=bool(leader)) for entry in held)
