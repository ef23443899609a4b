"""Gives the rules that were found beside puzzles to those puzzles."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import Layout, split_cells
from dlx_sudoku.sudoku_model.layout.keywords import keywords_of, own_layout
from dlx_sudoku.sudoku_model.notations.record import Record, Unread
from dlx_sudoku.sudoku_tools.files.entry import SEVERAL, Entry, Found, Kind, damaged

MOST_NAMES = 10  # A puzzle is checked alike for any number of unread lines, so few are kept.
UNCLEAR = damaged("the puzzles and the rules (regions or cages) in this file do not come in pairs")


def from_record(record: Record, base: Layout) -> Entry:
    """Return the entry for a puzzle in one of the notations."""
    try:
        return Entry(Kind.PUZZLE, layout=own_layout(base, record.rules), **record._asdict())
    except InputError as error:
        return damaged(f"in the puzzle's rules, {error}")


def merged(rules: list[Entry]) -> Entry:
    """Return one entry for all that stands beside a puzzle."""
    pairs = [pair for entry in rules for pair in (entry.rules or {}).items()]
    keywords = dict(pairs)
    if any(keywords[name] != value and name != "size" for name, value in pairs):
        return damaged("the record gives one kind of rule twice")
    return Entry(
        Kind.RULES,
        rules=keywords,
        marks=next((entry.marks for entry in rules if entry.marks), b""),
        unread=tuple(pair for entry in rules for pair in entry.unread),
        solution=next((entry.solution for entry in rules if entry.solution), b""),
    )


def with_rules(puzzle: Entry, rules: list[Entry], base: Layout) -> Entry:
    """Return a puzzle that also has these rules. A puzzle in a notation may stand for its rules."""
    if puzzle.why or not rules:
        return puzzle
    if any(any(entry.cells) and entry.cells != puzzle.cells for entry in rules):
        return SEVERAL
    if (found := merged([puzzle._replace(rules=None), *rules])).why:
        return found
    puzzle = puzzle._replace(marks=found.marks, unread=found.unread, solution=found.solution)
    if not found.rules:
        return puzzle
    layout = puzzle.layout or base
    try:
        ruled = own_layout(layout, {**found.rules, "size": layout.size})
        for name in found.rules.keys() & keywords_of(layout).keys() & {"cages", "groups", "rules"}:
            if getattr(ruled, name) != getattr(layout, name):
                raise InputError(f"the {name} differ from those in the record's layout")
    except InputError as error:
        return damaged(f"in the rules beside the puzzle, {error}")
    return puzzle._replace(layout=ruled)


def unsolved(entry: Entry, base: Layout) -> Entry:
    """Return the empty grid for an unnamed solution with cages or the like, which are the clues."""
    layout = entry.layout or base
    has_clues = layout.cages != base.cages or layout.rules != base.rules
    if entry.is_finished and has_clues and not entry.rules:
        return entry._replace(cells=bytes(layout.area), solution=entry.cells)
    return entry


def alone(entry: Entry, base: Layout) -> Entry:
    """Return the record for an entry that has no neighbor. Cages that cover a grid are a puzzle."""
    if entry.kind is not Kind.RULES or not entry.rules:
        return entry
    if not entry.rules.keys() >= {"cages", "size"}:
        return damaged("there are rules, but no puzzle; cages need a grid or a 'size' beside them")
    return from_record(
        Record("", entry.rules, bytes(entry.rules["size"] ** 2), unread=entry.unread), base
    )


def paired(records: Iterable[Found], base: Layout) -> Iterator[Found]:
    """Join the rules that have lines of their own to the puzzles.

    What is unread in such a line goes with the puzzle above it, and with all those below.
    """
    held: list[Found] = []  # The last record waits, since what follows may belong to it.
    unread: Unread = ()
    puzzles, leader = 0, None  # Once rules have come, each pair begins with an entry of this kind.
    for lines, entry in records:
        if entry.kind is Kind.RULES and not entry.rules:
            new = tuple(pair for pair in entry.unread if pair[0] not in dict(unread))
            if new and len(unread) < MOST_NAMES:
                unread, singles = unread + new, list(one_by_one(held, base))
                held = [(k, last._replace(unread=last.unread + new)) for k, last in singles[-1:]]
                yield from singles[:-1]
            continue
        entry = entry._replace(unread=entry.unread + unread) if unread else entry
        if not leader and entry.kind is Kind.RULES:
            leader = Kind.PUZZLE if puzzles else Kind.RULES
            if puzzles > 1:  # The earlier puzzles have been passed on without rules.
                yield from chain(held, [(lines, UNCLEAR)])
                held = []
                continue
        if not leader:
            yield from held
            held, puzzles = [(lines, entry)], puzzles + len(lines) * (not entry.layout)
        for record in one_by_one([(lines, entry)], base) if leader else ():
            held.append(record)
            first, second = held[0][1], held[-1][1]
            if first.kind is leader is not second.kind and not (first.layout or second.layout):
                (_, rules), (lines, puzzle) = held if leader is Kind.RULES else reversed(held)
                held = []
                yield lines, with_rules(puzzle, [rules], base)
            elif held[1:]:
                yield _unpaired(*held.pop(0), base)
    yield from (_unpaired(*record, base) if leader else record for record in held)


def _unpaired(lines: Sequence[int], entry: Entry, base: Layout) -> Found:
    return lines, UNCLEAR if entry.cells and not entry.layout else alone(entry, base)


def one_by_one(records: Iterable[Found], base: Layout) -> Iterator[Found]:
    """Yield a record for each puzzle, where the core has read many as one."""
    for lines, entry in records:
        grids = split_cells(entry.cells, base) if lines[1:] else [entry.cells]
        yield from (([k], entry._replace(cells=grid)) for k, grid in zip(lines, grids, strict=True))
