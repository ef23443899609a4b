"""Rules out labels before any rule is encoded.

An automaton's encoding has an option for each transition, and writing those takes longer than most
searches. So first the plain facts are applied, and then each automaton drops the values that none
of its words has, which lets others drop more. That alone solves most nonograms.
"""

from collections import deque
from collections.abc import Sequence as Rules

from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.sequences import Masks, Sequence, masks_of
from dlx_sudoku.modeling.statement import Statement, Variable

MOST_VISITS = 30  # for each automaton on average. The search finds whatever is left to find.


def live_nodes(statement: Statement, rules: Rules[Rule]) -> bytearray:
    """For each node, 0 if it is a label that the rules plainly rule out, and else 1."""
    live = bytearray([1]) * len(statement.labels)
    automata = [rule for rule in rules if isinstance(rule, Sequence)]
    allowed: list[Masks] = [masks_of(rule.variables) for rule in automata]
    readers: dict[int, list[tuple[int, int]]] = {}  # by a variable's id: automata and positions
    for k, rule in enumerate(automata):
        for position, variable in enumerate(rule.variables):
            readers.setdefault(id(variable), []).append((k, position))
    waiting, is_waiting = deque(range(len(automata))), [True] * len(automata)

    def rule_out(variable: Variable, value: object) -> None:
        live[variable[value]] = 0
        for k, position in readers.get(id(variable), ()):
            allowed[k][value] &= ~(1 << position)
            if not is_waiting[k]:
                is_waiting[k] = True
                waiting.append(k)

    for literal in (literal for rule in rules for literal in rule.facts()):
        node = max(literal, ~literal)
        if values := statement.variable_of(node):
            for value, other in values.items():
                if (other == node) == (literal < 0):
                    rule_out(values, value)
        elif literal < 0 and node not in statement.gates:
            live[node] = 0

    for _ in range(MOST_VISITS * len(automata)):
        if not waiting:
            break
        rule = automata[k := waiting.popleft()]
        for value, used in rule.supported(allowed[k]).items():
            while unused := allowed[k][value] & ~used:
                rule_out(rule.variables[unused.bit_length() - 1], value)
        is_waiting[k] = False
    return live
