"""Counts and lists the classes of tilings, case by case. `symmetry.py` explains both words.

Dividing a count by the number of symmetries is wrong when some tilings are symmetric themselves.
By Burnside's lemma, the number of classes is the average, over the symmetries, of the number of
tilings that each leaves unchanged. Such a tiling is made of whole orbits of spots, so counting
them is again an exact-cover problem.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any

from dlx_sudoku.search.running.job import Deadline
from dlx_sudoku.tiling.arrangements import Arrangement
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


def list_classes(
    cases: Sequence[Case],
    limit: int | None,
    stages: Stages,
    decoder: Callable[[Task], Callable[[Iterable[int]], Arrangement]],
) -> Iterator[Arrangement]:
    """Yield one tiling of each class, or of the first `limit` classes."""
    listed, whole = 0, sum(case.share for case in cases)

    def so_far(_: object) -> int:
        return listed

    with stages.timed(so_far):
        for task, group, share in cases:
            if listed == limit:
                break
            stages.begin(share / whole, so_far)
            is_new, decode = _sieve(task, group), decoder(task)
            for solution in task.problem().solutions(**stages.now()):
                stages.deadline.check()
                if len(group) == 1 or is_new(solution):
                    listed += 1
                    with stages.deadline.paused():
                        yield decode(solution)
                    if listed == limit:
                        break
    stages.finish(listed)


def _sieve(task: Task, group: Group) -> Callable[[tuple[int, ...]], bool]:
    """Return a test that passes one tiling of each class, if it is shown every tiling once.

    Passing only the least tiling of each class takes no memory, but the first of those may be long
    in coming. So the first classes pass at once, and are remembered.
    """
    labels = {spot: label for label, spot in enumerate(task.spots)}
    passed: set[tuple[int, ...]] = set()
    room = REMEMBERED_SPOTS

    @cache
    def images(label: int) -> list[int]:
        return [labels[symmetry(task.spots[label])] for symmetry in group]

    def is_new(solution: tuple[int, ...]) -> bool:
        nonlocal room
        turned = zip(*map(images, solution), strict=True)
        least = tuple(min(map(sorted, turned), default=()))
        if least in passed:
            return False
        if room > 0:
            room -= len(least)
            passed.add(least)
            return True
        return least == solution

    return is_new
