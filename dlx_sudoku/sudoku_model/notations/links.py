"""Writes a puzzle as a link to f-puzzles.com. `fpuzzles.py` has the meaning of the keys."""

import json
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any

from lzstring import LZString  # type: ignore[import-untyped]

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import Layout, groups_of, peers_of, rules_in_words
from dlx_sudoku.sudoku_model.layout.marks import allowed_digits
from dlx_sudoku.sudoku_model.layout.rule import data_of, touch
from dlx_sudoku.sudoku_model.notations import fpuzzles
from dlx_sudoku.sudoku_model.notations.fpuzzles import LINES, NUMERALS, Data, Place, diagonal_from

ADDRESS = "https://www.f-puzzles.com/?load="
# These lines are extensions. A program that lacks them shows a plain line of this color, and the
# setters' extension script knows the plain line by this name and drops it.
PLAIN_LINES = {
    "renban": ("Renban", "#C060C0"),
    "whispers": ("German Whispers", "#67F067"),
    "regionsumline": ("Region Sum Line", "#2ECBFF"),
}

Entries = Iterator[tuple[str, Any]]
"""Keys of f-puzzles, each with True or with one entry for its list."""


def link_of(
    layout: Layout, clues: bytes, marks: bytes = b"", solution: bytes = b"", *, filled: bool = False
) -> str:
    """Return a puzzle's link. With `filled`, the solution is entered as a player would enter it.

    Raises:
        InputError: If the format cannot hold one of the rules.
    """
    n = layout.size
    cells: list[Data] = [{"value": clue, "given": True} if clue else {} for clue in clues]
    for cell, digit in zip(cells, solution if filled else b"", strict=False):
        cell.setdefault("value", digit)
    for cell, own, usual in zip(cells, groups_of(layout), fpuzzles.usual_regions(n), strict=True):
        cell.update({"region": own} if own != usual else {})
    for cell, digits in zip(cells, allowed_digits(layout, marks), strict=False):
        if not digits:
            raise InputError("an f-puzzles link cannot hold a cell that has no candidate")
        if "given" not in cell and len(digits) < n:
            cell["givenPencilMarks"] = sorted(digits)
    puzzle: Data = {"size": n, "grid": [cells[k : k + n] for k in range(0, n * n, n)]}
    if words := "; ".join(rules_in_words(layout)):
        puzzle["ruleset"] = f"{fpuzzles.NORMAL_RULES}; {words}."
    for key, entry in _entries(layout):
        puzzle[key] = entry is True or [*puzzle.get(key, ()), entry]
    if solution:
        puzzle["solution"] = list(solution)
    return ADDRESS + str(LZString.compressToBase64(json.dumps(puzzle, separators=(",", ":"))))


def _entries(layout: Layout) -> Entries:
    yield from ((key, True) for key, flag in fpuzzles.FLAGS.items() if getattr(layout, flag))
    yield from ((key, True) for key in fpuzzles.DIAGONALS if layout.diagonal)
    for (kind, _), cells in layout.units.items():
        if kind == "window":
            yield "extraregion", {"cells": _names(divmod(cell, layout.size) for cell in cells)}
    for group in layout.groups:
        yield "extraregion" if len(group) == layout.size else "killercage", {"cells": _names(group)}
    for total, cage in layout.cages:
        yield "killercage", {"cells": _names(cage), "value": str(total)}
    rules = list(map(data_of, layout.rules))
    for rule in rules:
        yield from _rule_entries(rule, rules, layout)


def _rule_entries(rule: Data, rules: list[Data], layout: Layout) -> Entries:
    kind, cells = rule["rule"], _names(rule.get("cells", ()))
    if key := next((key for key in LINES if LINES[key] == kind), ""):
        value = {"value": str(rule["difference"])} if "difference" in rule else {}
        yield key, {"lines": [cells], **value}
        if key in PLAIN_LINES:
            name, color = PLAIN_LINES[key]
            style = {"outlineC": color, "width": 0.3, "fromConstraint": name}
            yield "line", {"lines": [cells], **style}
    elif kind == "arrow":
        first, circle = rule["cells"][0], rule["circle"]
        start = min(circle, key=lambda cell: abs(cell[0] - first[0]) + abs(cell[1] - first[1]))
        yield kind, {"lines": [_names([start]) + cells], "cells": _names(circle)}
    elif kind in ("difference", "ratio"):
        is_usual = rule["value"] == fpuzzles.USUAL_DOTS[kind]
        yield kind, {"cells": cells} | ({} if is_usual else {"value": str(rule["value"])})
    elif kind in ("odd", "even"):
        yield from ((kind, {"cell": cell}) for cell in cells)
    elif kind == "greater":
        pairs = product(rule["low"], rule["high"])
        yield from (("thermometer", {"lines": [_names(pair)]}) for pair in pairs)
    elif kind == "same":
        yield "clone", {"cells": cells, "cloneCells": _names(rule["copy"])}
    elif kind == "quadruple":
        yield kind, {"cells": cells, "values": rule["digits"]}
    elif kind == "sandwich":
        (outside,) = _names([(rule.get("row", -1), rule.get("column", -1))])
        yield "sandwichsum", {"cell": outside, "value": str(rule["total"])}
    elif kind == "diagonal":
        yield "diagonal+" if rule.get("rising") else "diagonal-", True
    elif kind == "cage":
        if not any(r["rule"] == "sum" and _is_caged(r, [rule]) for r in rules):
            yield "killercage", {"cells": cells}
    elif kind == "sum":
        yield from _sum(rule, rules, layout)
    elif kind == "negative":
        yield from _negative(rule, rules)
    else:
        raise _refusal(f"a {kind} rule")


def _sum(rule: Data, rules: list[Data], layout: Layout) -> Entries:
    """A sum is an X or a V, a little killer, or a cage if its digits must differ anyway."""
    n, cells, total = layout.size, rule["cells"], rule["total"]
    entry = {"cells": _names(cells), "value": str(total)}
    is_caged, is_on_border = _is_caged(rule, rules), len(cells) == 2 and touch(*cells)
    if is_on_border and total in NUMERALS.values():
        yield "xv", entry | {"value": "V" if total == NUMERALS["V"] else "X"}
        return
    for (row, column), (direction, (down, across)) in product(cells, fpuzzles.DIRECTIONS.items()):
        outside = row - down, column - across
        is_outside = not all(0 <= k < n for k in outside)
        if is_outside and not is_caged and {*diagonal_from(outside, direction, n)} == {*cells}:
            yield "littlekillersum", entry | {"cell": _names([outside])[0], "direction": direction}
            return
    pairs = combinations((row * n + column for row, column in cells), 2)
    lifts_negative = is_on_border and any("sums" in other for other in rules)
    if lifts_negative or not all(a in peers_of(layout)[b] for a, b in pairs):
        names = ", ".join(entry["cells"])
        raise _refusal(f"the sum of {names}, which is no X, V, cage or diagonal")
    yield "killercage", entry


def _is_caged(rule: Data, rules: list[Data]) -> bool:
    return any(other["rule"] == "cage" and {*other["cells"]} == {*rule["cells"]} for other in rules)


def _negative(rule: Data, rules: list[Data]) -> Entries:
    ratios = {other["value"] for other in rules if other["rule"] == "ratio"} or {2}
    forms = {
        "differences": ({1}, ("nonconsecutive", True)),
        "ratios": (ratios, ("negative", "ratio")),
        "sums": ({*NUMERALS.values()}, ("negative", "xv")),
    }
    for name in filter(rule.get, forms):
        values, entry = forms[name]
        if {*rule[name]} != values:
            raise _refusal(f"the negative rule for the {name} {list(rule[name])}")
        yield entry


def _names(places: Iterable[Place]) -> list[str]:
    return [f"R{row + 1}C{column + 1}" for row, column in places]


def _refusal(what: str) -> InputError:
    return InputError(f"an f-puzzles link cannot hold {what}; jsonl and csv hold every rule")
