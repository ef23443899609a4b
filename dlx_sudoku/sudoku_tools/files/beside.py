"""Finds the rules in plain text: among the words of a line, or as a block of their own."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import SMALLEST, Layout, alphabet_of
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT
from dlx_sudoku.sudoku_model.notations import find_record
from dlx_sudoku.sudoku_tools.files.entry import Entry, Kind, damaged
from dlx_sudoku.sudoku_tools.files.json_trees import tree_in
from dlx_sudoku.sudoku_tools.files.pairing import from_record, merged, unsolved, with_rules
from dlx_sudoku.sudoku_tools.files.rows import tokens_of
from dlx_sudoku.sudoku_tools.files.rule_shapes import (
    has_patches,
    regions_in,
    rule_by_name,
    rule_by_shape,
    unread,
)

_MAY_HOLD_RULE = re.compile(r"[:=\[(/]|\d[cC]\d|\S{16}")  # This only saves time.
_WORD = re.compile(rf"(?<![^\W_])[^\W_]{{{SMALLEST**2},}}")
_PAIR = r"""[\[(] *\d\d? *, *\d\d? *[\])]|(?<=[\[( ])["']\d\d?-\d\d?["']|\br\d\d?c\d\d?"""
_CELL_LIST = re.compile(rf"""(?:{_PAIR})(?:[-+,>"' ]*(?:{_PAIR}|r\d\d?c\d\d?))+""", re.IGNORECASE)
_BRACKETS = re.compile(r"[\[({].*[\])}]")
_SETTING = re.compile(
    r"""["'] ([\w\ -]+) ["']+ \s*:\s* ["']* ([\[{] | [^,"'}]*)    # "cages": [
      | ^\s* ([\w-]+) \s*[:=]\s* (true|yes) \s*$                 # diagonal = true
      | ^\s* (variant) \s*[:=] (.*)""",
    re.IGNORECASE | re.VERBOSE,
)


def read_with_rules(text: str, read: Callable[[str], Entry | None], base: Layout) -> Entry | None:
    """Return what a line holds, with any rules in it. `read` reads a text that has none."""
    rules, rest = cut_rules(text, base)
    entry = read(rest)
    if entry and entry.kind is Kind.PUZZLE and entry.cells and len(rest) > 1.5 * base.area:
        others = rest.replace(entry.text, " ", 1) if entry.text in rest else ""
        for part in (*_WORD.findall(others), others):
            if found := rule_by_shape(part, base.size) or rule_by_name("", part, base.size):
                rules.append(found)
                break
    if not rules:
        return entry
    whole = [found for found in rules if found.kind is Kind.PUZZLE]
    if whole and (whole[0].why or not entry or 0 not in entry.cells):
        return with_rules(whole[0], rules[1:], base)
    if entry and entry.kind is Kind.PUZZLE:
        return unsolved(with_rules(entry, rules, base), base)
    if entry and entry.kind is Kind.ROW and entry.cells:
        return Entry(Kind.ROW, why="there is a rule beside the cells")
    return merged(rules) or damaged("the line gives one kind of rule twice")


def cut_rules(text: str, base: Layout) -> tuple[list[Entry], str]:
    """Return the rules in a line, and the rest of it. A puzzle in a notation comes first."""
    rules: list[Entry] = []
    if not _MAY_HOLD_RULE.search(text):
        return rules, text
    try:
        if record := find_record(text):
            rules.append(from_record(record, base))
            text = text.replace(record.text, " ")
    except InputError as error:
        return [damaged(str(error))], ""
    for word in _WORD.findall(text):
        if regions := regions_in(list(word)):
            rules.append(regions._replace(text=word))
            text = text.replace(word, " ", 1)
    if lists := _CELL_LIST.findall(text):
        listed = _BRACKETS.search(text)
        if listed and (found := rule_by_shape(tree_in(listed[0].replace('""', '"')), base.size)):
            rules.append(found)
            text = text.replace(listed[0], " ")
        elif len(re.findall(r"[^\W\d]{3,} ", text)) <= len(lists) + 1:  # More make a sentence.
            rules.append(unread(repr(lists[0][:40])))
    for setting in _SETTING.finditer(text) if ":" in text or "=" in text else ():
        name, value = (part for part in setting.groups() if part is not None)
        if (name, value) == ("layout", "{"):
            rules.append(Entry(Kind.RULES, why="the record has a layout, but is not read as JSON"))
        elif found := rule_by_name(name, [value] if value in ("[", "{") else value, base.size):
            rules.append(found)
    return rules, text


def block_of_rules(lines: Iterable[str], size: int, layout: Layout) -> tuple[Entry, int] | None:
    """Recognize regions, or another map, in the first of these lines. Return also their number."""
    symbols: list[str] = []
    for count, line in enumerate(lines, start=1):
        if len(row := row_symbols(line, size)) != size and (row or not symbols):
            return None
        symbols += row
        if len(symbols) == size * size:
            if regions := regions_in(symbols):
                return regions, count
            # A map that is written in digits is left to be read as a grid, which has no solution.
            has_strays = alphabet_of(layout).parse("".join(symbols)).count(NO_DIGIT) > size
            if has_strays and has_patches(symbols, size):
                return unread("a block of letters"), count
            break
    return None


@lru_cache(maxsize=128)
def row_symbols(line: str, size: int) -> tuple[str, ...]:
    """Return the cells of a line that may be a row of this size, or nothing for a border."""
    tokens = [token for token in tokens_of(line[: 40 * size]) if token.strip("-*")]
    are_cells = len(tokens) == size and max(map(len, tokens)) <= 2
    return tuple(tokens if are_cells else "".join(tokens))
