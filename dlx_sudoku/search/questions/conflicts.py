"""Why a problem has no solution.

An item's *demand* is its lower bound. Dropping demands, while every upper bound and color stays,
can only add solutions. So drop them, in ever smaller groups, for as long as there is still no
solution. What is left is irreducible: without any one of its demands, the others can be met.

Fewer demands also mean less pruning, so some trials are very slow. Those are put off, and tried
again with more time once the quick ones have made the problem smaller. Where a proof by counting
already says why, the trials get only a moment in all.
"""

import math
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from itertools import filterfalse
from typing import Any

import attrs

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Matrix, Subproblem
from dlx_sudoku.search.naming import Naming
from dlx_sudoku.search.questions import reasons
from dlx_sudoku.search.questions.listing import finder
from dlx_sudoku.search.questions.proving import plainest_proof

FIRST_SECONDS = 0.02  # for each trial, in the first pass
SECONDS_BESIDE_PROOF = 0.5  # for all trials together
MOST_NAMED = 12  # A minimal conflict of at most this many items is clearer than a proof.
TIME_RAN_OUT = " (time ran out, so fewer may be enough to show it)"


@attrs.frozen(getstate_setstate=False)
class Conflict:
    """Items' demands, or a `Model`'s rules, that cannot all be met. Its `str` is a sentence.

    Attributes:
        items: The items. There are none if rules are named, or if the options included by `given`
            clash with each other.
        minimal: Whether the others can be met when any one of these is dropped. It is false if the
            time ran out first, or if there is a proof and narrowing it down would take long.
        values: A proof by counting, or None if none was found. It maps items to integers, and
            leaves out those of 0. An option is worth its items' values, each times its weight.
        modulus: If it is set, every option is worth a multiple of it, but the items' demands are
            not. Otherwise, the least worth that the items' bounds allow is more than all the
            options of positive worth have together.
        rules: The names of the rules, if the problem came from a `Model`. There are none if it has
            no solution even without its rules.
    """

    __module__ = "dlx_sudoku"
    items: tuple[Hashable, ...]
    minimal: bool
    _sentence: str = attrs.field(repr=False)
    values: Mapping[Any, int] | None = attrs.field(default=None, repr=False, hash=False)
    modulus: int | None = attrs.field(default=None, repr=False)
    rules: tuple[Hashable, ...] = attrs.field(default=(), repr=False)

    def __str__(self) -> str:
        return self._sentence

    def __reduce__(self) -> tuple[Any, ...]:
        return Conflict, attrs.astuple(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Take the state in a pickle of version 0.1, which had no proofs."""
        Conflict.__init__(self, state["items"], state["minimal"], state["_sentence"])


def find_conflict(job: Job, naming: Naming, restated: Callable[[], Naming]) -> Conflict | None:
    """Return a conflict, or None if there is a solution. A proof is about the `restated` one."""
    matrix, (include, exclude) = job.matrix, job.root
    trials, is_excluded = Trials(job), set(exclude).__contains__
    holders = [list(filterfalse(is_excluded, options)) for options in matrix.holders()]

    def can_meet(items: list[int], seconds: float = math.inf) -> bool | None:
        relaxed, useless = copy(matrix), set(range(matrix.option_count)).difference(include)
        relaxed.low = [0] * len(matrix.low)
        for item in items:
            relaxed.low[item] = matrix.low[item]
            useless.difference_update(holders[item])
        return trials.can_solve(relaxed, Subproblem(include, [*exclude, *useless]), seconds)

    if include and not can_meet([]):
        return Conflict((), True, reasons.clash_among(naming, job.root))
    for item in (demands := [item for item, low in enumerate(matrix.low) if low]):
        name, options = naming.items[item], holders[item]
        if (supply := naming.total_weight(name, options)) < matrix.low[item]:
            sentence = reasons.too_few(naming, item, len(options), supply)
            return Conflict((name,), True, sentence, {name: 1})
    if can_meet(demands):
        job.report(1, 1, trials.nodes)
        return None

    proof = plainest_proof(job, (stated := restated()).matrix, trials.proof_quanta)
    seconds = SECONDS_BESIDE_PROOF if proof or trials.proof_quanta else math.inf
    demands, minimal = trials.narrowed(demands, can_meet, seconds)
    job.report(1, 0, trials.nodes)
    if proof and (len(demands) > MOST_NAMED or not minimal):
        sentence = reasons.counting_argument(stated, proof)
    else:
        sentence = reasons.competition(naming, demands, holders, bool(include))
    if not minimal and not (proof and job.deadline.left):
        sentence += TIME_RAN_OUT
    items = tuple(naming.items[item] for item in demands)
    if proof is None:
        return Conflict(items, minimal, sentence)
    values = {item: value for item, value in zip(stated.items, proof.values, strict=True) if value}
    return Conflict(items, minimal, sentence, values, proof.modulus)


class Trials:
    """Searches of a problem with only some of its demands or rules.

    Attributes:
        nodes: The nodes of all trials so far.
        proof_quanta: The work of the latest trial's proof by counting, or 0 if it had none.
    """

    def __init__(self, job: Job) -> None:
        self._job = job
        self.nodes = self.proof_quanta = 0

    def can_solve(self, matrix: Matrix, root: Subproblem, seconds: float = math.inf) -> bool | None:
        """Whether a subproblem has a solution, or None if these seconds do not tell."""
        job, trial = self._job, self._job.child(matrix, root)
        listing, end = Listing(tuple(range(matrix.option_count))), job.deadline.seconds + seconds
        with finder(trial, listing) as portfolio:
            while not portfolio.is_over and job.deadline.seconds < end:
                if seconds == math.inf:  # A trial of limited length ends in time by itself.
                    job.deadline.check()
                portfolio.advance(min(job.round_seconds, seconds))
                if not portfolio.is_over:
                    job.report(0, 0, self.nodes + portfolio.nodes)
            self.nodes += portfolio.nodes
        self.proof_quanta = listing.proof_quanta
        return bool(listing.found) or (False if listing.complete else None)

    def narrowed(
        self,
        demands: list[int],
        can_meet: Callable[[list[int], float], bool | None],
        seconds: float,
    ) -> tuple[list[int], bool]:
        """Drop demands for at most this long. Return those left, and whether they are minimal."""
        job = self._job
        needed: list[int] = []  # Without any one of these, the others can be met.
        doubtful, each = demands, FIRST_SECONDS
        end = job.deadline.seconds + min(seconds, job.deadline.left)
        while doubtful and job.deadline.seconds < end:
            size = len(doubtful) + 1
            while size > 1:
                size, start = size // 2, 0
                while start < len(doubtful) and (left := end - job.deadline.seconds) > 0:
                    fewer = doubtful[:start] + doubtful[start + size :]
                    answer = can_meet(needed + fewer, min(each, left))
                    if answer and size == 1:
                        needed.append(doubtful[start])
                    if answer is False or (answer and size == 1):
                        doubtful = fewer
                    else:
                        start += size
                    job.report(1 - len(doubtful) / len(demands), 0, self.nodes)
            each *= 4
        return sorted(needed + doubtful), not doubtful
