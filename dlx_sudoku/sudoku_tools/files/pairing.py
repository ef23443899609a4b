"""Gives the rules that were found beside puzzles to those puzzles."""

from collections.abc import Iterable, Iterator
from itertools import chain

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import Layout, split_cells
from dlx_sudoku.sudoku_model.layout.keywords import keywords_of, own_layout
from dlx_sudoku.sudoku_model.notations.record import Record
from dlx_sudoku.sudoku_tools.files.entry import Entry, Found, Kind, damaged
from dlx_sudoku.sudoku_tools.files.one_line import SEVERAL
from dlx_sudoku.sudoku_tools.files.rule_shapes import rule

UNCLEAR = damaged(
    "the puzzles and the rules (regions or cages) in this file do not come in pairs; "
    "give each puzzle its own, or give --regions for all"
)


def from_record(record: Record, base: Layout) -> Entry:
    """Return the entry for a puzzle in one of the notations."""
    entry = Entry(Kind.PUZZLE, record.cells, record.text, marks=record.marks, rules=record.keywords)
    try:
        return entry._replace(layout=own_layout(base, record.keywords), warning=record.warning)
    except InputError as error:
        return damaged(f"in the puzzle's rules, {error}")


def merged(rules: list[Entry]) -> Entry | None:
    """Return one entry for several rules, or None if they disagree on a keyword."""
    pairs = [pair for entry in rules for pair in (entry.rules or {}).items()]
    if any(dict(pairs)[name] != value and name != "size" for name, value in pairs):
        return None
    warning, claims = "".join(e.warning for e in rules), sum((e.claims for e in rules), ())
    entry = rule(**dict(pairs))._replace(warning=warning, claims=claims)
    return next((fault for fault in rules if fault.why), entry)


def with_rules(puzzle: Entry, rules: list[Entry], base: Layout) -> Entry:
    """Return a puzzle that also has these rules. A puzzle in a notation may stand for its rules."""
    if puzzle.why or not rules:
        return puzzle
    if any(any(entry.cells) and entry.cells != puzzle.cells for entry in rules):
        return SEVERAL
    layout, found = puzzle.layout or base, merged(rules)
    if not found or found.why:
        return damaged(found.why if found else "the record gives one kind of rule twice")
    given = {**(found.rules or {}), "size": layout.size}
    try:
        keywords = {k: v(layout.size) if callable(v) else v for k, v in given.items()}
        for name in keywords.keys() & keywords_of(layout).keys() & {"cages", "groups", "rules"}:
            if getattr(own_layout(layout, keywords), name) != getattr(layout, name):
                raise InputError(f"the {name} differ from those in the record's layout")
        layout = own_layout(layout, keywords)
    except InputError as error:
        return damaged(f"in the rules beside the puzzle, {error}")
    for keyword, claim in found.claims:  # Any variant can also be spelled out as `rules`.
        if not (getattr(layout, keyword) or layout.rules):
            return damaged(f"{claim}, but the record has no such rule; give a flag or a 'layout'")
    marks = puzzle.marks or next((entry.marks for entry in rules if entry.marks), b"")
    return puzzle._replace(layout=layout, marks=marks, warning=puzzle.warning or found.warning)


def unsolved(entry: Entry, base: Layout) -> Entry:
    """Return the empty grid for an unnamed solution with cages or the like, which are the clues."""
    layout = entry.layout or base
    has_clues = layout.cages != base.cages or layout.rules != base.rules
    return entry._replace(cells=bytes(layout.area)) if entry.is_finished and has_clues else entry


def alone(entry: Entry, base: Layout) -> Entry:
    """Return the record for an entry that has no neighbor. Cages alone are a puzzle."""
    if entry.kind is not Kind.RULES or entry.why:
        return entry._replace(kind=Kind.PUZZLE)
    keywords = entry.rules or {}
    if not keywords.keys() & {"cages", "rules"}:
        names = ", ".join({*keywords, *dict(entry.claims)} - {"size"})
        return damaged(f"there are rules ({names}), but no puzzle")
    if "size" not in keywords:
        return damaged("the cages have no grid beside them, and do not cover one; give a 'size'")
    try:
        frame = own_layout(base, {k: keywords[k] for k in keywords.keys() & {"size", "regions"}})
    except InputError as error:
        return damaged(str(error))
    return with_rules(Entry(Kind.PUZZLE, bytes(frame.area)), [entry], frame)


def paired(records: Iterable[Found], base: Layout) -> Iterator[Found]:
    """Join the rules that have lines of their own to the puzzles.

    In a file that has such rules, each puzzle must have them, and on the same side as the first.
    """
    records, puzzles = iter(records), 0
    held: list[Found] = []  # The last record waits, since its rules may follow it.
    for record in records:
        if record[1].kind is Kind.RULES:
            if puzzles != 1 or held[0][1].layout:
                yield from held
                held = []
            if puzzles > 1:
                record = (
                    record[0],
                    UNCLEAR._replace(kind=Kind.RULES, why=record[1].why or UNCLEAR.why),
                )
            yield from _in_pairs(chain(held, [record], records), base, rules_lead=not puzzles)
            return
        yield from held
        held, puzzles = [record], puzzles + len(record[0]) * (not record[1].layout)
    yield from held


def _in_pairs(records: Iterable[Found], base: Layout, *, rules_lead: bool) -> Iterator[Found]:
    held: list[Found] = []
    after_fault = False
    for lines, entry in _one_by_one(records, base):
        is_rule = entry.kind is Kind.RULES
        was_fault, after_fault = after_fault, is_rule and bool(entry.why)
        if was_fault and after_fault:  # A list of unreadable rules is one fault.
            continue
        if held and is_rule != rules_lead and not entry.layout:
            pair = [held.pop(), (lines, entry)]
            (_, rules), (lines, puzzle) = pair if rules_lead else reversed(pair)
            yield lines, with_rules(puzzle, [rules], base)
            continue
        yield from (_unpaired(record, base) for record in held)
        held = [(lines, entry)]
        if is_rule != rules_lead or entry.layout:
            yield _unpaired(held.pop(), base)
    yield from (_unpaired(record, base) for record in held)


def _unpaired(record: Found, base: Layout) -> Found:
    lines, entry = record
    return lines, UNCLEAR if entry.cells and not entry.layout else alone(entry, base)


def _one_by_one(records: Iterable[Found], base: Layout) -> Iterator[Found]:
    for lines, entry in records:
        grids = split_cells(entry.cells, base) if lines[1:] else [entry.cells]
        yield from (([k], entry._replace(cells=grid)) for k, grid in zip(lines, grids, strict=True))
