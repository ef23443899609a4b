"""The kinds of rule. A new one is a class in this package and a name in `KINDS`."""

from collections.abc import Mapping
from typing import Any

from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.sudoku_model.layout.automata import Automaton
from dlx_sudoku.sudoku_model.layout.cages import listed
from dlx_sudoku.sudoku_model.layout.rule import Frame, Rule
from dlx_sudoku.sudoku_model.layout.rules import clues, custom, distinct, lines, pairs

MOST_RULES = 10_000
MOST_TRANSITIONS_IN_ALL = 3_000_000  # One sandwich of a 25x25 grid has about 50,000.

KINDS: dict[str, Any] = {
    kind.__name__.lower(): kind
    for kind in (
        *(lines.Thermo, lines.Arrow, lines.Whisper, lines.Renban, lines.Palindrome, lines.Between),
        *(lines.RegionSum, pairs.Difference, pairs.Ratio, pairs.Greater, pairs.Negative),
        *(clues.Sum, clues.Same, clues.Odd, clues.Even, clues.Quadruple, clues.Sandwich),
        *(distinct.Cage, distinct.Diagonal, custom.Custom),
    )
}


def read_rules(rules: Any) -> list[Rule]:
    """The rules that a caller listed, each as itself or as its plain data."""
    entries = listed(rules, "rules", "a list of rules")
    if len(entries) > MOST_RULES:
        raise InputError(f"a layout can have at most {MOST_RULES:,} rules, not {len(entries):,}")
    return [_read_rule(entry, f"rules[{k}]") for k, entry in enumerate(entries)]


def rules_from(arguments: Mapping[str, Any]) -> tuple[Rule, ...]:
    """All the rules that the checked arguments of a Layout ask for."""
    flags: dict[str, list[Rule]] = {
        "diagonal": [distinct.Diagonal(), distinct.Diagonal(rising=True)],
        "windoku": [distinct.Windoku()],
        "anti_knight": [distinct.AntiKnight()],
        "anti_king": [distinct.AntiKing()],
        "disjoint": [distinct.Disjoint()],
        "nonconsecutive": [pairs.Negative(differences=[1])],
    }
    groups, cages = arguments.get("groups", ()), arguments.get("cages", ())
    return (
        *(rule for flag, rules in flags.items() if flag in arguments for rule in rules),
        *(distinct.Group(cells, len(groups) > 1) for cells in groups),
        *(distinct.Cage(cells, total=total) for total, cells in cages),
        *arguments.get("rules", ()),
    )


def split_cages(rules: list[Rule]) -> tuple[list[Any], tuple[Rule, ...]]:
    """The cages with totals among these rules, in the form of `Layout(cages=)`, and the rest."""
    cages = {r: None for r in rules if isinstance(r, distinct.Cage) and r.total is not None}
    return [(c.total, c.cells) for c in cages], tuple(rule for rule in rules if rule not in cages)


def automata_from(frame: Frame) -> tuple[Automaton, ...]:
    """The automata of all the rules."""
    automata, room = [], MOST_TRANSITIONS_IN_ALL
    for automaton in (automaton for rule in frame.rules for automaton in rule.automata(frame)):
        if (room := room - sum(map(len, automaton.layers))) < 0:
            raise InputError(
                f"the rules are too large: they have over {MOST_TRANSITIONS_IN_ALL:,} transitions"
            )
        automata.append(automaton)
    return tuple(automata)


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
        rule: Rule = KINDS[word.lower()](**arguments)
    except (TypeError, InputError) as error:  # A TypeError names a missing or unknown argument.
        raise InputError(f"{name}: {str(error).replace('.__init__()', '')}") from None
    return rule
