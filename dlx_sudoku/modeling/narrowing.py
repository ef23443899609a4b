"""Rules out labels before any rule is encoded.

An automaton's encoding has an option for each transition, and writing those takes longer than most
searches. So first the rules' facts are applied, and then each automaton drops the values that none
of its words has, which lets others drop more. That alone solves most nonograms.
"""

from collections import OrderedDict, defaultdict

from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.sequences import Sequence, masks_of
from dlx_sudoku.modeling.statement import FIRST_GATE, Statement

MOST_VISITS = 30  # for each automaton on average. The search finds whatever is left to find.


def live_labels(statement: Statement, rules: list[Rule]) -> bytearray:
    """For each label, 0 if the rules plainly rule it out, and else 1."""
    live, owners = bytearray([1]) * len(statement.labels), statement.owners
    allowed = {rule: masks_of(rule.variables) for rule in rules if isinstance(rule, Sequence)}
    readers = defaultdict(list)  # By a variable's id, the automata that read it, and where.
    for rule in allowed:
        for position, variable in enumerate(rule.variables):
            readers[id(variable)].append((rule, 1 << position))
    waiting = OrderedDict.fromkeys(allowed)

    def rule_out(node: int) -> None:
        live[node] = 0
        for reader, bit in readers.get(id(owners[node]), ()):
            allowed[reader][statement.labels[node][1]] &= ~bit
            waiting[reader] = None

    for literal in {literal for rule in rules if rule.is_hard for literal in rule.facts()}:
        if 0 <= ~literal < FIRST_GATE:
            rule_out(~literal)
        elif 0 <= literal < FIRST_GATE:
            for other in filter(literal.__ne__, owners[literal].values()):
                rule_out(other)

    for _ in range(MOST_VISITS * len(allowed)):
        if not waiting:
            break
        masks = allowed[rule := next(iter(waiting))]
        if sum(map(int.bit_count, masks.values())) > len(rule.variables):  # It has a choice left.
            for value, used in rule.supported(masks).items():
                while unused := masks[value] & ~used:
                    rule_out(rule.variables[unused.bit_length() - 1][value])
        del waiting[rule]
    return live
