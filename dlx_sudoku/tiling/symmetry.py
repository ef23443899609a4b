"""The symmetries of a tiling, and how they cut it into smaller cases.

Tilings that a symmetry maps to one another form a *class*. A *case* is a task with a group of
symmetries, and the classes of all the cases together are those of the tiling, each once.

If a piece is used once, every class has a tiling in which that piece lies on one chosen spot of
its *orbit*, which is the set of the spot's images. So the other spots are dropped. What remains of
the group is the symmetries that leave the chosen spot in place, and usually there are none.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation
from dlx_sudoku.search.questions import burnside
from dlx_sudoku.search.questions.burnside import MAX_IMAGES
from dlx_sudoku.tiling.boards import Board, Spot
from dlx_sudoku.tiling.grids import Grid, Shape
from dlx_sudoku.tiling.tasks import Piece, Task, wrong_area

CONJUGATORS = 48  # About this many elements serve to find the conjugacy classes of a group.
# Checkpoints depend on this number and on the next.
SMALL_SHARE = 0.15  # A case with a smaller fraction of the work is not worth cutting up.

Twins = Sequence[int | None]  # The piece that each becomes in a mirror, if there is one.
# A symmetry permutes the cells and then the pieces, since a mirror may swap two pieces.
Group = tuple[Permutation, ...]  # It is sorted, so the identity comes first.


class Case(NamedTuple):
    """A task whose tilings the group maps to one another, and a guess at its share of the work."""

    task: Task
    group: Group
    share: float = 1.0

    def stated(self) -> object:
        """Return the case in the form whose digest ties a checkpoint to it."""
        area = len(self.task.cells)
        return self.task, [(g[:area], [piece - area for piece in g[area:]]) for g in self.group]


def mirror_twins(grid: Grid, shapes: Sequence[tuple[Shape, ...]], pieces: Sequence[Piece]) -> Twins:
    """Return the piece that each becomes in a mirror, given the orientations of each."""
    alike: dict[tuple[Shape, ...], list[int]] = {}
    for k in sorted(range(len(shapes)), key=lambda k: repr(pieces[k])):
        alike.setdefault(shapes[k], []).append(k)
    twins: dict[int, int] = {}
    for orientations, numbers in alike.items():
        images = (grid.normalized([grid.mirror(*cell) for cell in shape]) for shape in orientations)
        twins.update(zip(numbers, alike.get(tuple(sorted(images)), []), strict=False))
    return [twins.get(k) for k in range(len(shapes))]


def cases(
    board: Board,
    task: Task,
    placed: Sequence[tuple[int, Shape]],
    twins: Twins | None,
    deadline: Deadline,
) -> list[Case]:
    """Cut a task into cases, by the symmetries that keep the board and what is placed on it.

    Reflections are among the symmetries if `twins` is given.
    """
    same = range(len(task.pieces))
    rotations = _symmetries(board, task, placed, same, False, deadline)
    found = [Case(task, rotations)]
    if twins is not None:
        twins = [*twins, *same[len(twins) :]]  # The piece that fills gaps is its own twin.
        swap = [k if twin is None else twin for k, twin in enumerate(twins)]
        if reflections := _symmetries(board, task, placed, swap, True, deadline):
            every = tuple(sorted({*rotations, *reflections}))
            found = list(_by_mirror_image(task, twins, rotations, every))
    return [smaller for case in found for smaller in _with_fixed_pieces(case, deadline)]


def on_options(found: Sequence[Case], deadline: Deadline) -> Iterator[burnside.Case]:
    """Yield each case as a matrix with a group."""
    whole = sum(case.share for case in found)
    for task, group, share in found:
        conjugators = group[:: max(1, len(group) // CONJUGATORS)]
        matrix, narrowed = partial(task.matrix, deadline), partial(_narrowed, task, deadline)
        yield burnside.Case(
            matrix, group, conjugators, _action(task), share / whole, narrowed=narrowed
        )


def _narrowed(task: Task, deadline: Deadline, element: Permutation) -> burnside.Case:
    """Return the task without the spots that no tiling with this symmetry can have.

    If a piece is used at most once and is its own image, the symmetry must keep its spot in place.
    """
    area = len(task.cells)
    single = [p.high == 1 and element[area + k] == area + k for k, p in enumerate(task.pieces)]

    def is_kept(spot: Spot) -> bool:
        return element[spot[1][0]] in spot[1] and _image(element, area, spot) == spot

    task = task._replace(spots=[s for s in task.spots if not single[s[0]] or is_kept(s)])
    return burnside.Case(partial(task.matrix, deadline), [], [], _action(task))


def _image(symmetry: Permutation, area: int, spot: Spot) -> Spot:
    return symmetry[area + spot[0]] - area, tuple(sorted([symmetry[cell] for cell in spot[1]]))


def _action(task: Task) -> Callable[[Permutation, int], int]:
    """Return a function that gives the option to which a symmetry maps an option."""
    area, options = len(task.cells), cache(lambda: {spot: k for k, spot in enumerate(task.spots)})
    return lambda symmetry, option: options()[_image(symmetry, area, task.spots[option])]


def _symmetries(
    board: Board,
    task: Task,
    placed: Sequence[tuple[int, Shape]],
    pieces: Sequence[int],
    mirrored: bool,
    deadline: Deadline,
) -> Group:
    """Return the rotations, or the reflections, as they act on the task's cells and pieces."""
    moves, wanted = [], set(placed)
    for turn, offset in product(board.turns(deadline, mirrored=mirrored), board.shifts(deadline)):
        deadline.check()
        images = ((k, board.moved(map(turn.__getitem__, cells), offset)) for k, cells in placed)
        if all((pieces[k], tuple(sorted(cells))) in wanted for k, cells in images):
            moves.append((turn, offset))
        if len(moves) * len(board.cells) > MAX_IMAGES:
            raise InputError(f"the board's symmetries times its cells are over {MAX_IMAGES:,}")
    numbers, found = {cell: k for k, cell in enumerate(task.cells)}, set()
    for turn, offset in moves:
        deadline.check()
        moved = board.moved(map(turn.__getitem__, task.cells), offset)
        found.add((*map(numbers.__getitem__, moved), *(len(numbers) + k for k in pieces)))
    return tuple(sorted(found))


def _by_mirror_image(task: Task, twins: Twins, rotations: Group, every: Group) -> Iterator[Case]:
    """Separate the tilings whose mirror image is a tiling too from those that need other pieces.

    An image is a tiling if each piece is used as often as its twin may be. The other tilings are
    told apart by the first piece that is used too seldom or too often, and only rotate.
    """
    pieces = list(task.pieces)

    def case(k: int, low: int, high: float, group: Group) -> Iterator[Case]:
        bounded = pieces.copy()
        bounded[k] = Piece(pieces[k].size, low, None if high == math.inf else int(high))
        if low <= high and not wrong_area(len(task.cells), bounded, gaps=task.gaps):
            spots = [spot for spot in task.spots if bounded[spot[0]].high != 0]
            yield Case(Task(task.cells, spots, bounded, task.gaps), group)

    def bounds(k: int | None) -> tuple[int, float]:
        _, low, high = Piece(0, 0, 0) if k is None else task.pieces[k]
        return low, math.inf if high is None else high

    for k, twin in enumerate(twins):
        (low, high), (twin_low, twin_high) = bounds(k), bounds(twin)
        yield from case(k, low, min(high, twin_low - 1), rotations)
        if twin_high < high:
            yield from case(k, max(low, int(twin_high) + 1), high, rotations)
        low, high = max(low, twin_low), min(high, twin_high)
        if low > high:
            return
        pieces[k] = Piece(pieces[k].size, low, None if high == math.inf else int(high))
        if k == len(twins) - 1:
            yield from case(k, low, high, every)
    if not twins:
        yield Case(task, every)


def _with_fixed_pieces(case: Case, deadline: Deadline) -> Iterator[Case]:
    """Keep one spot from each orbit of a piece that is used once, and so on with further pieces.

    Spots that the same symmetries leave in place share a case. The piece with the fewest spots
    goes first, since the search is likeliest to branch on it early.
    """
    (task, group, share), area = case, len(case.task.cells)
    own: dict[int, list[Spot]] = {
        k: []
        for k, piece in enumerate(task.pieces)
        if piece.low == piece.high == 1 and all(g[area + k] == area + k for g in group)
    }
    for spot in task.spots if len(group) > 1 and share >= SMALL_SHARE else ():
        own.get(spot[0], []).append(spot)
    for piece, spots in sorted(own.items(), key=lambda entry: len(entry[1])):
        chosen: dict[Group, set[Spot]] = {}
        seen: set[Spot] = set()
        for spot in spots:
            if spot not in seen:
                deadline.check()
                seen.update(images := [_image(symmetry, area, spot) for symmetry in group])
                keeping = (s for s, image in zip(group, images, strict=True) if image == spot)
                chosen.setdefault(tuple(keeping), set()).add(spot)
        if chosen.keys() - {group}:  # Otherwise no symmetry moves this piece.
            total = sum(map(len, chosen.values()))
            for smaller, kept in sorted(chosen.items(), key=lambda entry: len(entry[0])):
                left = [spot for spot in task.spots if spot[0] != piece or spot in kept]
                part = Case(task._replace(spots=left), smaller, share * len(kept) / total)
                yield from _with_fixed_pieces(part, deadline)
            return
    yield case
