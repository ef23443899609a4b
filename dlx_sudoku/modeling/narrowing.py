"""Rules out labels before any rule is encoded.

An automaton's encoding has an option for each transition, and writing those takes longer than most
searches. So first the rules' facts are applied. Then, in the core, each automaton drops the values
that none of its words has, which lets other rules drop more. That alone solves most nonograms.
Without the core, the encodings are only larger.
"""

from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.statement import FIRST_GATE, Statement
from dlx_sudoku.runtime.engine import core, default_target


def live_labels(statement: Statement, rules: list[Rule]) -> bytearray:
    """For each label, 0 if the rules plainly rule it out, and else 1."""
    live = bytearray([1]) * len(statement.labels)
    for literal in {literal for rule in rules if rule.is_hard for literal in rule.facts()}:
        if 0 <= ~literal < FIRST_GATE:
            live[~literal] = 0
        elif 0 <= literal < FIRST_GATE:
            for other in filter(literal.__ne__, statement.owners[literal].values()):
                live[other] = 0
    if not (any(rule.has_automaton for rule in rules) and default_target()):
        return live
    narrower = core.Narrower(list(live))
    narrower.add_groups([[*each.values()] for each in statement.variables.values()], True)
    for rule in rules:
        if rule.is_hard:
            rule.narrow(narrower)
    return bytearray(narrower.narrow())
