"""The symmetries of a tiling, and how they cut it into smaller cases.

Tilings that a symmetry maps to one another form a *class*. A *case* is a task with a group of
symmetries, and the classes of all the cases together are those of the tiling, each once.

If a piece is used once, every class has a tiling in which that piece lies on one chosen spot of
its *orbit*, which is the set of the spot's images. So the other spots are dropped. What remains of
the group is the symmetries that leave the chosen spot in place, and usually there are none.
"""

import math
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from functools import cache, partial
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

Placed = Set[tuple[int, Shape]]  # The pieces that already lie on the board, by their numbers.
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
        (cells, spots, pieces, gaps), area = self.task, len(self.task.cells)
        group = [(g[:area], [piece - area for piece in g[area:]]) for g in self.group]
        return (cells, spots, [(piece.size, *piece.bounds) for piece in pieces], bool(gaps)), group

    def on_options(self, deadline: Deadline) -> burnside.Case:
        """Return the case as a matrix with a group that acts on its options."""
        (task, group, share), area = self, len(self.task.cells)
        options = cache(lambda: {spot: k for k, spot in enumerate(task.spots)})

        def image(symmetry: Permutation, option: int) -> int:
            return options()[_image(symmetry, area, task.spots[option])]

        def narrowed(symmetry: Permutation) -> burnside.Case:
            """In a tiling with this symmetry, a single piece that is its own image stays put."""
            single = [p.high == 1 and symmetry[k] == k for k, p in enumerate(task.pieces, area)]

            def is_kept(spot: Spot) -> bool:
                return symmetry[spot[1][0]] in spot[1] and _image(symmetry, area, spot) == spot

            spots = [spot for spot in task.spots if not single[spot[0]] or is_kept(spot)]
            return Case(task._replace(spots=spots), ()).on_options(deadline)

        matrix, some = partial(task.matrix, deadline), group[:: max(1, len(group) // CONJUGATORS)]
        return burnside.Case(matrix, group, some, image, share, narrowed=narrowed)


def mirror_twins(grid: Grid, shapes: Sequence[tuple[Shape, ...]], pieces: Sequence[Piece]) -> Twins:
    """Return the piece that each becomes in a mirror, given the orientations of each."""
    alike: dict[tuple[Shape, ...], list[int]] = {}
    for k in sorted(range(len(shapes)), key=lambda k: repr((pieces[k].size, *pieces[k].bounds))):
        alike.setdefault(shapes[k], []).append(k)
    twins: dict[int, int] = {}
    for orientations, numbers in alike.items():
        images = (grid.normalized([grid.mirror(*cell) for cell in shape]) for shape in orientations)
        twins.update(zip(numbers, alike.get(tuple(sorted(images)), []), strict=False))
    return [twins.get(k) for k in range(len(shapes))]


def cases(
    board: Board, task: Task, placed: Placed, twins: Twins | None, deadline: Deadline
) -> list[Case]:
    """Cut a task into cases, by the symmetries that keep the board and what is placed on it.

    Reflections are among the symmetries if `twins` is given.
    """
    numbers, same = {cell: k for k, cell in enumerate(task.cells)}, range(len(task.pieces))
    is_box = (area := len(numbers)) == math.prod(board.spans)  # Then every move is a symmetry.

    def symmetries(pieces: Sequence[int], *, mirrored: bool) -> set[Permutation]:
        moves, found = list(board.moves(mirrored=mirrored)), set[Permutation]()
        for turn, offset in moves:
            deadline.check()
            if len(moves if is_box else found) * len(board.cells) > MAX_IMAGES:
                raise InputError(f"the board's symmetries times its cells are over {MAX_IMAGES:,}")
            images = ((k, board.moved(map(turn.__getitem__, cells), offset)) for k, cells in placed)
            if all((pieces[k], tuple(sorted(cells))) in placed for k, cells in images):
                with suppress(KeyError):  # It takes a cell off the board.
                    moved = board.moved(map(turn.__getitem__, task.cells), offset)
                    found.add((*map(numbers.__getitem__, moved), *(area + k for k in pieces)))
        return found

    rotations = tuple(sorted(symmetries(same, mirrored=False)))
    found = [Case(task, rotations)]
    if twins is not None:
        twins = [*twins, *same[len(twins) :]]  # The piece that fills gaps is its own twin.
        swap = [k if twin is None else twin for k, twin in enumerate(twins)]
        if reflections := symmetries(swap, mirrored=True):
            every = tuple(sorted({*rotations, *reflections}))
            found = list(_by_mirror_image(task, twins, rotations, every))
    found = [smaller for case in found for smaller in _with_fixed_pieces(case, deadline)]
    whole = sum(case.share for case in found)
    return [case._replace(share=case.share / whole) for case in found]


def _image(symmetry: Permutation, area: int, spot: Spot) -> Spot:
    return symmetry[area + spot[0]] - area, tuple(sorted([symmetry[cell] for cell in spot[1]]))


def _by_mirror_image(task: Task, twins: Twins, rotations: Group, every: Group) -> Iterator[Case]:
    """Separate the tilings whose mirror image is a tiling too from those that need other pieces.

    An image is a tiling if each piece is used as often as its twin may be. The other tilings are
    told apart by the first piece that is used too seldom or too often, and only rotate.
    """
    pieces, area = list(task.pieces), len(task.cells)

    def case(group: Group) -> Iterator[Case]:
        is_possible = all(piece.low <= piece.most(area) for piece in pieces)
        if is_possible and not wrong_area(area, pieces, gaps=bool(task.gaps)):
            spots = [spot for spot in task.spots if pieces[spot[0]].high]
            yield Case(task._replace(spots=spots, pieces=pieces.copy()), group)

    for k, (own, twin) in enumerate(zip(task.pieces, twins, strict=True)):
        _, low, high, _ = Piece(0, 0, 0) if twin is None else task.pieces[twin]
        pieces[k] = own._replace(high=min(own.high, low - 1))
        yield from case(rotations)
        if high < own.high:
            pieces[k] = own._replace(low=max(own.low, int(high) + 1))
            yield from case(rotations)
        pieces[k] = own._replace(low=max(own.low, low), high=min(own.high, high))
    yield from case(every)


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
