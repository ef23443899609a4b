"""The kinds of rule. A new one is a class in this package and a name in `KINDS`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import Any

from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.sudoku_model.layout import Layout, rules_of
from dlx_sudoku.sudoku_model.layout.cages import listed
from dlx_sudoku.sudoku_model.layout.rule import Automata, Rule
from dlx_sudoku.sudoku_model.layout.rules import clues, custom, distinct, lines, pairs
from dlx_sudoku.sudoku_model.layout.units import Constraint

MOST_RULES = 10_000
MOST_TRANSITIONS_IN_ALL = 3_000_000  # One sandwich of a 25x25 grid has about 50,000.

KINDS: dict[str, type[Rule]] = {
    kind.__name__.lower(): kind
    for kind in (
        *(lines.Thermo, lines.Arrow, lines.Whisper, lines.Renban, lines.Palindrome, lines.Between),
        *(lines.RegionSum, pairs.Difference, pairs.Ratio, pairs.Greater, pairs.Negative),
        *(clues.Sum, clues.Same, clues.Odd, clues.Even, clues.Quadruple, clues.Sandwich),
        *(distinct.Cage, distinct.Diagonal, custom.Custom),
    )
}
# The rules that each flag of a Layout stands for.
FLAG_RULES: dict[str, list[Rule]] = {
    "diagonal": [distinct.Diagonal(), distinct.Diagonal(rising=True)],
    "windoku": [distinct.Windoku()],
    "anti_knight": [distinct.ChessMove("knight", ((1, -2), (1, 2), (2, -1), (2, 1)))],
    "anti_king": [distinct.ChessMove("king", ((1, -1), (1, 1)))],
    "disjoint": [distinct.Disjoint()],
    "nonconsecutive": [pairs.Negative(differences=[1])],
}


def read_rules(given: Any) -> tuple[list[Any], tuple[Rule, ...]]:
    """A caller's rules: the cages with totals, in the form of `Layout(cages=)`, and the rest."""
    entries = listed(given, "rules", "a list of rules")
    if len(entries) > MOST_RULES:
        raise InputError(f"a layout can have at most {MOST_RULES:,} rules, not {len(entries):,}")
    rules = [_read_rule(entry, f"rules[{k}]") for k, entry in enumerate(entries)]
    cages = {r: None for r in rules if isinstance(r, distinct.Cage) and r.total is not None}
    return [(c.total, c.cells) for c in cages], tuple(rule for rule in rules if rule not in cages)


def all_rules(layout: Layout) -> tuple[Rule, ...]:
    """The rules that the checked arguments of a Layout ask for."""
    rules = [rule for flag, rules in FLAG_RULES.items() if getattr(layout, flag) for rule in rules]
    rules += [distinct.Group(cells, len(layout.groups) > 1) for cells in layout.groups]
    rules += [distinct.Cage(cells, total=total) for total, cells in layout.cages]
    return *rules, *layout.rules


def named_constraints(layout: Layout) -> Iterator[tuple[Constraint, str]]:
    """Yield each constraint of the rules, and what a sentence calls it."""
    numbers: dict[str, Iterator[int]] = defaultdict(count)
    for rule in rules_of(layout):
        for places in map(tuple, rule.distinct(layout)):
            cells, number = tuple(sorted(rule.numbered(layout, places))), next(numbers[rule.kind])
            if len(cells) > layout.size:
                most = f"can have {layout.size} at most: no digit may repeat"
                raise InputError(f"{rule.name(places)} has {len(cells)} cells, but {most}")
            yield Constraint(rule.kind, number, cells, rule.total), rule.name(places, number)


def all_automata(layout: Layout) -> Automata:
    """Yield the automata of the rules."""
    room = most = MOST_TRANSITIONS_IN_ALL
    for automaton in chain.from_iterable(rule.automata(layout) for rule in rules_of(layout)):
        if (room := room - sum(map(len, automaton.layers))) < 0:
            raise InputError(f"the rules are too large: they have over {most:,} transitions")
        yield automaton


def _read_rule(entry: Any, name: str) -> Rule:
    if isinstance(entry, Rule):
        return entry
    if not isinstance(entry, Mapping) or not isinstance(entry.get("rule"), str):
        raise InputError(f"{name} must be a rule from dlx_sudoku.rules, not {entry!r:.60}")
    arguments = dict(entry)
    word = arguments.pop("rule")
    if word.lower() not in KINDS:
        raise InputError(f"{name}: there is no rule {word!r}; there are {in_words(KINDS, 30)}")
    try:
        return KINDS[word.lower()](**arguments)
    except (TypeError, InputError) as error:  # A TypeError names a missing or unknown argument.
        raise InputError(f"{name}: " + re.sub(r"\w+\.__init__\(\)", word, str(error))) from None
