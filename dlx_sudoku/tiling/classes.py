"""Counts and lists the classes of tilings, case by case. `symmetry.py` explains both words.

Dividing a count by the number of symmetries is wrong when some tilings are symmetric themselves.
By Burnside's lemma, the number of classes is the average, over the symmetries, of the number of
tilings that each leaves unchanged. Such a tiling is made of whole orbits of spots, so counting
them is again an exact-cover problem.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from dlx_sudoku.search.running.job import Deadline
from dlx_sudoku.tiling.boards import Spot
from dlx_sudoku.tiling.ledger import Ledger
from dlx_sudoku.tiling.stages import Stages
from dlx_sudoku.tiling.symmetry import Case, Group, Symmetry
from dlx_sudoku.tiling.tasks import Task

SYMMETRIC_SHARE = 0.1  # A guess at the part of a case's work that its symmetric tilings take.
CONJUGATES = 48  # The number of symmetries that are tried as other views of the board.
REMEMBERED_SPOTS = 1_000_000  # A listing remembers its first classes, up to this size in all.


def count_classes(
    cases: Sequence[Case], limit: float, ledger: Ledger, stages: Stages, settings: dict[str, Any]
) -> int:
    """Return the number of classes, or `limit` if there are more. `settings` go to each count."""
    total, whole = Fraction(0), sum(case.share for case in cases)
    for task, group, share in cases:
        kinds = _kinds(group, stages.deadline)
        for symmetry, alike in kinds.items():
            if total >= limit:
                break
            is_identity, worth = symmetry == group[0], Fraction(alike, len(group))
            part = SYMMETRIC_SHARE / len(kinds) + (1 - SYMMETRIC_SHARE) * is_identity
            stages.begin(part * share / whole, partial(_total, total, worth))
            if (count := ledger.recall()) is None:
                stages.deadline.check()
                problem = task.problem(None if is_identity else _orbits(task, symmetry))
                enough = None if limit == math.inf else math.ceil((int(limit) - total) / worth)
                count = problem.count(enough, checkpoint=ledger.running, **settings, **stages.now())
                if count != enough:
                    ledger.record(count)
            total += worth * count
    stages.finish(answer := int(total if total < limit else limit))
    return answer


def _total(before: Fraction, worth: Fraction, count: int) -> int:
    return int(before + worth * count)


def _kinds(group: Group, deadline: Deadline) -> dict[Symmetry, int]:
    """Return one symmetry of each kind, with the number of its kind. The identity comes first.

    A symmetry that is another one seen from a turned board (its conjugate) leaves as many tilings
    unchanged. Missing such a pair only costs time, so a large group tries only some of the views.
    """
    views = group[:: max(1, len(group) // CONJUGATES)]
    kinds, left = {}, set(group)
    for symmetry in group:
        if symmetry in left:
            left.remove(symmetry)
            alike = [symmetry]
            for known in alike:
                deadline.check()
                alike += (new := left & {_seen_from(view, known) for view in views})
                left -= new
            kinds[symmetry] = len(alike)
    return kinds


def _seen_from(view: Symmetry, symmetry: Symmetry) -> Symmetry:
    cells = [0] * len(view.cells)
    for cell, image in zip(view.cells, symmetry.cells, strict=True):
        cells[cell] = view.cells[image]
    return Symmetry(tuple(cells), symmetry.pieces)


def _orbits(task: Task, symmetry: Symmetry) -> Iterator[list[Spot]]:
    """Yield the orbits, under one repeated symmetry, whose spots do not overlap."""
    unseen = set(task.spots)
    for spot in task.spots:
        orbit = []
        while spot in unseen:
            unseen.remove(spot)
            orbit.append(spot)
            spot = symmetry(spot)
        cells = [cell for _, covered in orbit for cell in covered]
        if orbit and len(set(cells)) == len(cells):
            yield orbit


def list_classes(cases: Sequence[Case], limit: int | None, stages: Stages) -> Iterator[list[Spot]]:
    """Yield one tiling of each class, or of the first `limit` classes."""
    listed, whole = 0, sum(case.share for case in cases)
    for task, group, share in cases:
        if listed == limit:
            break
        stages.begin(share / whole, lambda _: listed)  # noqa: B023  (It reads the latest value.)
        is_new = _sieve(group)
        for solution in task.problem().solutions(**stages.now()):
            stages.deadline.check()
            if is_new(spots := [task.spots[k] for k in solution]):
                listed += 1
                yield spots
                if listed == limit:
                    break
    stages.finish(listed)


def _sieve(group: Group) -> Callable[[list[Spot]], bool]:
    """Return a test that passes one tiling of each class, if it is shown every tiling once.

    Passing only the least tiling of each class takes no memory, but the first of those may be long
    in coming. So the first classes pass at once, and are remembered.
    """
    passed: set[tuple[Spot, ...]] = set()
    room = REMEMBERED_SPOTS
    images: list[dict[Spot, Spot]] = [{} for _ in group]

    def image(k: int, spots: list[Spot]) -> tuple[Spot, ...]:
        known = images[k]
        return tuple(sorted([known.get(s) or known.setdefault(s, group[k](s)) for s in spots]))

    def is_new(spots: list[Spot]) -> bool:
        nonlocal room
        if len(group) == 1:
            return True
        if (least := min(image(k, spots) for k in range(len(group)))) in passed:
            return False
        if room > 0:
            room -= len(least)
            passed.add(least)
            return True
        return least == image(0, spots)

    return is_new
