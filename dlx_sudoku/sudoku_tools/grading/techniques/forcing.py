"""Forcing chains: assume something, and follow the singles that it leads to.

A *fact* says that an option is true or that it is false. A fact is proved if its opposite leads to
a contradiction, or if every one of some cases that exhaust the possibilities leads to it. The
*nodes* of a proof are the facts that each of its lines of reasoning needs, and the proof with the
fewest nodes is the easiest.

`Move.options` holds the facts that were assumed: one for a contradiction, or else one for each
case. `Move.items` holds the `Forcing` kind, and then the item whose options are the cases, if any.
"""

import enum
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache

from dlx_sudoku.sudoku_tools.grading.board import Scope
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.techniques import locks
from dlx_sudoku.sudoku_tools.grading.techniques.chains import surcharge
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words


class Forcing(enum.IntEnum):
    """How far the reasoning goes."""

    NISHIO = 0  # a contradiction on one digit
    MULTIPLE = 1  # cases, each of them a plain chain of the strong links that the position has
    DYNAMIC = 2  # a contradiction or cases, in which facts may combine to make a single
    PLUS = 3  # the same, and where singles run out, locked candidates, pairs and X-wings


MOST_PLUS_SURCHARGE = 9  # The longest proofs must still rate below trial and error.
SIMPLE_LOCKS = (Scope.PLACES, 1), (Scope.PLACES, 2), (Scope.CELLS, 2), (Scope.LINES, 2)


def fact_of(option: int, true: bool) -> int:
    """The number of a fact. `divmod(fact, 2)` takes it apart, and `fact ^ 1` is its opposite."""
    return 2 * option + true


class Trace:
    """What follows from one assumption, breadth first.

    Attributes:
        causes: For each fact in the order found, the item that gave it and the facts that it needs.
        locks: The lock that gave a fact, for those that no single gave.
        clash: The fact that contradicted an earlier one and so ended the trace, if any.
    """

    def __init__(self, position: Position, assumption: int, kind: int) -> None:
        position.deadline.check()
        self._position, self._kind = position, kind
        self._gone: set[int] = set()
        self.causes: dict[int, tuple[int, Sequence[int]]] = {assumption: (-1, ())}
        self.locks: dict[int, Move] = {}
        self.clash: int | None = None
        false, true = pending = deque[int](), deque[int]()
        pending[assumption % 2].append(assumption)
        while True:
            if true or false:
                found = self._consequences((true or false).popleft())
            elif kind == Forcing.PLUS and (locked := self._locked_out()):
                found = iter(locked)
            else:
                return
            for fact, item, needs in found:
                if fact not in self.causes:
                    self.causes[fact] = item, needs
                    pending[fact % 2].append(fact)
                    if fact ^ 1 in self.causes:
                        self.clash = fact
                        return

    def _consequences(self, fact: int) -> Iterator[tuple[int, int, Sequence[int]]]:
        board, (option, true) = self._position.board, divmod(fact, 2)
        if self._kind == Forcing.NISHIO and option in board.sums:
            return
        if not true:
            self._gone.add(option)
        for item in board.rows[option][self._kind == Forcing.NISHIO :]:  # The first is its cell.
            options = self._position.options[item]
            if true:
                yield from ((fact_of(o, False), item, [fact]) for o in options if o != option)
                continue
            left = [other for other in options if other not in self._gone]
            is_usable = len(options) == 2 or self._kind != Forcing.MULTIPLE
            if item < board.primary_count and is_usable and len(left) == 1:
                needs = [fact_of(other, False) for other in options if other not in left]
                yield fact_of(left[0], True), item, needs

    def _locked_out(self) -> list[tuple[int, int, Sequence[int]]]:
        """The facts from all locks of the simplest kind that the assumption has brought about."""
        position, found = self._position, list[tuple[int, int, Sequence[int]]]()
        rest = position.without(self._gone)
        for scope, k in SIMPLE_LOCKS:
            for lock in locks.all_locks(rest, scope, k):
                # The lock holds because its items have lost all their options outside it.
                inside = {option for item in lock.items[k:] for option in position.options[item]}
                lost = (o for item in lock.items[:k] for o in position.options[item])
                needs = [fact_of(option, False) for option in lost if option not in inside]
                for option in lock.ruled_out if needs else ():
                    self.locks.setdefault(fact_of(option, False), lock)
                    found.append((fact_of(option, False), -1, needs))
            if found:
                break
        return found

    def proof(self, *facts: int) -> list[int]:
        """These facts and all that they depend on, in the order found."""
        needed = set(facts)
        for fact in reversed(self.causes):
            if fact in needed:
                needed.update(self.causes[fact][1])
        return [fact for fact in self.causes if fact in needed]


def forcing_chains(position: Position, kind: int, _: int) -> Move | None:
    """Find the proof of a `Forcing` kind that has the fewest nodes."""
    best = min(_proofs(position, kind), key=lambda proof: proof[0], default=None)
    if best is None:
        return None
    nodes, fact, items, assumed = best
    placed, ruled_out = (fact // 2, []) if fact % 2 else (None, [fact // 2])
    most = MOST_PLUS_SURCHARGE if kind == Forcing.PLUS else nodes
    return Move(placed, ruled_out, [kind, *items], assumed, min(surcharge(nodes), most))


def _proofs(position: Position, kind: int) -> Iterator[tuple[int, int, list[int], list[int]]]:
    """Yield each proof's nodes, the fact that it proves, its item if any, and its assumptions."""
    board = position.board
    trace_of = cache(lambda assumption: Trace(position, assumption, kind))
    candidates = [] if kind == Forcing.MULTIPLE else position.candidates_in(range(board.area))
    both_ways = [[fact_of(option, True), fact_of(option, False)] for option in candidates]
    for assumption in (fact for pair in both_ways for fact in pair):
        if (clash := (trace := trace_of(assumption)).clash) is not None:
            nodes = len(trace.proof(clash)) + len(trace.proof(clash ^ 1))
            yield nodes, assumption ^ 1, [], [assumption]
    if kind == Forcing.NISHIO:
        return
    splits = [
        ([item], [fact_of(option, True) for option in options])
        for item, options in enumerate(position.options[: board.primary_count])
        if len(options) >= 2
    ]
    for items, cases in splits + [([], pair) for pair in both_ways]:
        position.deadline.check()
        traces = [trace_of(case) for case in cases]
        for fact in traces[0].causes:
            if board.is_candidate(fact // 2) and all(fact in trace.causes for trace in traces):
                yield sum(len(trace.proof(fact)) for trace in traces), fact, items, cases


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Tell each line of reasoning as the digits that a player would pencil in, in order."""
    goal = fact_of(move.ruled_out[0], False) if move.placed is None else fact_of(move.placed, True)
    (kind, *items), facts = move.items, []
    clauses = [words.cases(item, position.options[item]) for item in items]
    for assumption in move.options:
        trace, ending = Trace(position, assumption, kind), []
        if len(move.options) == 1 and trace.clash is not None:
            false, true = sorted([trace.clash, trace.clash ^ 1])
            proof, ending = trace.proof(false, true), ["a contradiction"]
            if false != assumption and false not in trace.locks:
                item, [rival] = trace.causes[false]
                ending = [f"but that {words.clash(true // 2, rival // 2, item)}"]
        else:
            proof = trace.proof(goal)
        said = [
            f"then {_with_reason(position, trace, fact, words)}"
            for fact in proof[1:]
            if fact % 2 or fact in trace.locks or (fact == goal and not ending)
        ]
        if said:
            clauses.append(", ".join([f"if {_say(words, assumption)}", *said, *ending]))
        facts += proof
    return "; ".join(clauses), [fact // 2 for fact in facts]


def _with_reason(position: Position, trace: Trace, fact: int, words: Words) -> str:
    if fact in trace.locks:
        return f"{_say(words, fact)} ({locks.explain(position, trace.locks[fact], words)[0]})"
    return words.forced(fact // 2, trace.causes[fact][0]) if fact % 2 else _say(words, fact)


def _say(words: Words, fact: int) -> str:
    return words.fact(fact // 2, bool(fact % 2))
