"""Why a problem has no solution.

An item's *demand* is its lower bound. Dropping demands, while every upper bound and color stays,
can only add solutions. So drop them, in ever smaller groups, for as long as there is still no
solution. What is left is irreducible: without any one of its demands, the others can be met.

Fewer demands also mean less pruning, so some trials are very slow. Those are put off, and tried
again with more time once the quick ones have made the problem smaller.
"""

import math
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress

import attrs

from dlx_sudoku.errors import SearchTimeout, counted, in_words
from dlx_sudoku.search.matrix import Part, Subproblem
from dlx_sudoku.search.model import Model
from dlx_sudoku.search.running.counters import LocalCounter
from dlx_sudoku.search.running.job import Job

FIRST_SECONDS = 0.02


@attrs.frozen
class Conflict:
    """Primary items whose demands cannot be met together. Its `str` is a sentence.

    Attributes:
        items: The items. Empty if the options included by `given` clash among themselves.
        minimal: Whether the others can be met when any one of these is let go. False only if the
            time ran out first.
    """

    items: tuple[Hashable, ...]
    minimal: bool
    _sentence: str = attrs.field(repr=False)

    def __str__(self) -> str:
        return self._sentence


def find_conflict(job: Job, model: Model) -> Conflict | None:
    """An irreducible conflict, or None if there is a solution."""
    matrix, (include, exclude) = job.matrix, job.root
    excluded = set(exclude)
    holders = [[o for o in options if o not in excluded] for options in matrix.holders()]
    demands = [item for item, low in enumerate(matrix.low) if low]
    nodes = 0

    def can_meet(items: list[int], seconds: float = math.inf) -> bool | None:
        """None if that is still unknown after so many seconds."""
        nonlocal nodes
        low = [0] * len(matrix.low)
        useless = set(range(matrix.option_count)).difference(include)
        for item in items:
            low[item] = matrix.low[item]
            useless.difference_update(holders[item])
        job.matrix = matrix.with_low(low)
        counter = LocalCounter(job)
        counter.assign([Part(include, [*exclude, *useless], 1.0)])
        end = job.deadline.seconds + seconds
        while not (counter.done or counter.total) and job.deadline.seconds < end:
            job.deadline.check()
            counter.advance(min(job.round_seconds, seconds), 1)
        nodes += counter.nodes
        return True if counter.total else False if counter.done else None

    if include and not can_meet([]):
        return Conflict((), True, _clash_among(model, job.root))
    for item in demands:
        if len(holders[item]) < matrix.low[item]:
            return Conflict((model.items[item],), True, _too_few(model, item, len(holders[item])))
    if can_meet(demands):
        job.report(1, 1, nodes)
        return None

    needed: list[int] = []  # without any one of these, the others can be met
    doubtful, seconds = demands, FIRST_SECONDS
    with suppress(SearchTimeout):
        while doubtful:
            size = len(doubtful) + 1
            while size > 1:
                size, start = size // 2, 0
                while start < len(doubtful):
                    fewer = doubtful[:start] + doubtful[start + size :]
                    answer = can_meet(needed + fewer, seconds)
                    if answer and size == 1:
                        needed.append(doubtful[start])
                    if answer is False or (answer and size == 1):
                        doubtful = fewer
                    else:
                        start += size
                    job.report(1 - len(doubtful) / len(demands), 0, nodes)
            seconds *= 4
    job.report(1, 0, nodes)
    demands, minimal = sorted(needed + doubtful), not doubtful
    sentence = _competition(model, demands, holders, bool(include))
    if not minimal:
        sentence += " (time ran out, so fewer items may be enough to show it)"
    return Conflict(tuple(model.items[item] for item in demands), minimal, sentence)


def _too_few(model: Model, item: int, options: int) -> str:
    name, low = model.items[item], model.matrix.low[item]
    if options == 0:
        return f"no option covers {name!r}"
    return f"{name!r} must be covered {low} times, but is in only {counted(options, 'option')}"


def _clash_among(model: Model, given: Subproblem) -> str:
    for option in set(given.include).intersection(given.exclude):
        return f"option {model.labels[option]!r} is both included and excluded"
    names = in_words(repr(model.labels[option]) for option in given.include)
    contested = _contested(model, set(given.include))
    reason = f"they clash over {in_words(map(repr, contested))}" if contested else ""
    return f"no solution can include {names}: {reason or 'an option needs a primary item'}"


def _competition(model: Model, demands: list[int], holders: list[list[int]], given: bool) -> str:
    names = [model.items[item] for item in demands]
    lows = [model.matrix.low[item] for item in demands]
    listed = in_words(
        repr(name) + f" ({low} times)" * (low > 1) for name, low in zip(names, lows, strict=True)
    )
    extent = {1: "", 2: " both"}.get(len(names), " all")
    sentence = f"{listed} cannot{extent} be covered" + " with the options given" * given
    contested = _contested(model, {option for item in demands for option in holders[item]})
    if others := [name for name in contested if name not in set(names)]:
        whose = "its" if len(names) == 1 else "their"
        sentence += f": {whose} options compete for {in_words(map(repr, others))}"
    return sentence


def _contested(model: Model, options: set[int]) -> list[Hashable]:
    """The items that these options could not all share."""
    matrix, rows = model.matrix, model.matrix.colored_rows()
    # Uses in one color count once.
    uses = {(item, color or -1 - option) for option in options for item, color in rows[option]}
    claims = Counter(item for item, _ in uses)
    room = matrix.high + [1] * (matrix.item_count - len(matrix.high))
    return [model.items[item] for item in sorted(claims) if claims[item] > room[item]]
