"""Counts tilings up to the symmetries of the board.

Dividing by the number of symmetries is wrong when some tilings are symmetric themselves. By
Burnside's lemma, the number of classes is the average, over the symmetries, of the tilings that
each leaves unchanged. Such a tiling is made of whole *orbits* of placements, so counting them is
again an exact-cover problem.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from dlx_sudoku.dlx import Problem
from dlx_sudoku.search.model import Bounds
from dlx_sudoku.search.running.job import Deadline
from dlx_sudoku.tiling.arrangements import Placement
from dlx_sudoku.tiling.shapes import Cell, Shape, Turn, lowest_corner, shifted, turns


class Task(NamedTuple):
    """A tiling, reduced to what counting needs."""

    cells: list[Cell]  # in the order that breaks ties
    placements: list[Placement]
    copies: Mapping[Hashable, Bounds]
    gaps: bool


def covering(task: Task, options: Mapping[Any, list[Hashable]]) -> Problem:
    """The problem of choosing among options that hold cells and `("piece", name)` items."""
    pieces = {("piece", name): bounds for name, bounds in task.copies.items()}
    if task.gaps:
        return Problem(options, primary=pieces, secondary=task.cells, bounds=pieces)
    return Problem(options, primary=[*task.cells, *pieces], bounds=pieces)


def count_classes(
    task: Task,
    shapes: Mapping[Hashable, tuple[Shape, ...]],
    mirrors: bool,
    deadline: Deadline,
    settings: dict[str, Any],
) -> int:
    """The number of tilings, where those that a rotation (or reflection) relates count as one."""
    twins = _mirror_twins(shapes, task.copies) if mirrors else {}

    def fixed(task: Task, mirrored: bool) -> list[int]:
        return [
            _count_fixed(task, moves, twins if mirrored else {}, deadline, settings)
            for turn, moves in _symmetries(task.cells)
            if turn.mirrors == mirrored
        ]

    by_rotations = fixed(task, False)
    rotation_classes = sum(by_rotations) // len(by_rotations)
    if not mirrors:
        return rotation_classes
    # Without flips, the mirror image of a tiling may need other pieces. Only tilings whose image
    # is a tiling too can merge.
    shared = {
        name: _overlap(bounds, task.copies.get(twins[name], (0, 0)))
        for name, bounds in task.copies.items()
    }
    if any(high is not None and low > high for low, high in shared.values()):
        return rotation_classes
    if shared != task.copies:
        task = task._replace(copies=shared)
        by_rotations = fixed(task, False)
    by_all = by_rotations + fixed(task, True)
    return rotation_classes - sum(by_rotations) // len(by_rotations) + sum(by_all) // len(by_all)


def _symmetries(cells: list[Cell]) -> Iterator[tuple[Turn, dict[Cell, Cell]]]:
    """The turns that map the board to itself, and where each takes every cell."""
    for turn in turns(len(cells[0]), mirrors=True):
        images = shifted(turn(cells), lowest_corner(cells))
        if set(images) == set(cells):
            yield turn, dict(zip(cells, images, strict=True))


_NO_TWIN = object()


def _mirror_twins(
    shapes: Mapping[Hashable, tuple[Shape, ...]], copies: Mapping[Hashable, Bounds]
) -> dict[Hashable, Hashable]:
    """The piece that each becomes in a mirror: itself, unless it cannot be flipped."""
    alike: dict[tuple[Shape, ...], list[Hashable]] = {}
    for name in sorted(shapes, key=lambda name: repr(copies[name])):
        alike.setdefault(shapes[name], []).append(name)
    twins = dict.fromkeys(shapes, _NO_TWIN)
    for orientations, names in alike.items():
        mirror = next(turn for turn in turns(len(orientations[0][0]), mirrors=True) if turn.mirrors)
        mirrored = tuple(sorted(tuple(sorted(mirror(shape))) for shape in orientations))
        twins.update(zip(names, alike.get(mirrored, []), strict=False))
    return twins


def _overlap(one: Bounds, other: Bounds) -> Bounds:
    highs = [high for high in (one[1], other[1]) if high is not None]
    return max(one[0], other[0]), min(highs, default=None)


def _count_fixed(
    task: Task,
    moves: dict[Cell, Cell],
    twins: Mapping[Hashable, Hashable],
    deadline: Deadline,
    settings: dict[str, Any],
) -> int:
    """The number of tilings that one symmetry leaves unchanged."""
    options: dict[int, list[Hashable]] = {}
    uses: list[Counter[Hashable]] = []
    for orbit in _orbits(task.placements, moves, twins):
        cells = [cell for placement in orbit for cell in placement.cells]
        pieces = Counter(placement.piece for placement in orbit)
        if len(set(cells)) == len(cells) and _allows(task, pieces, at_least=False):
            options[len(uses)] = [*cells, *(("piece", name) for name in pieces)]
            uses.append(pieces)
    # An item counts options, but an orbit may use a piece several times. For such pieces, ask for
    # at least one orbit if any is needed, and check the numbers in each solution.
    uneven = {name for pieces in uses for name, n in pieces.items() if n > 1}
    loose = {name: (min(task.copies[name][0], 1), task.copies[name][1]) for name in uneven}
    problem = covering(task._replace(copies={**task.copies, **loose}), options)
    if all(task.copies[name] in ((0, None), (1, None)) for name in uneven) or _area_decides(task):
        return problem.count(timeout=deadline.left, **settings)
    found = problem.solutions(timeout=deadline.left, **settings)
    return sum(
        _allows(task, sum((uses[k] for k in solution), Counter()), at_least=True)
        for solution in found
    )


def _area_decides(task: Task) -> bool:
    """With one piece and no gaps, every cover uses it equally often, which the caller checked."""
    return len(task.copies) == 1 and not task.gaps


def _allows(task: Task, pieces: Counter[Hashable], *, at_least: bool) -> bool:
    return all(
        (pieces[name] >= low or not at_least) and (high is None or pieces[name] <= high)
        for name, (low, high) in task.copies.items()
    )


def _orbits(
    placements: list[Placement], moves: dict[Cell, Cell], twins: Mapping[Hashable, Hashable]
) -> Iterator[list[Placement]]:
    unseen = set(placements)
    for start in placements:
        orbit, placement = [], start
        while placement in unseen:
            unseen.remove(placement)
            orbit.append(placement)
            cells = tuple(sorted(moves[cell] for cell in placement.cells))
            placement = Placement(twins.get(placement.piece, placement.piece), cells)
        if orbit and placement == start:
            yield orbit
