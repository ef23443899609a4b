"""Locked candidates, subsets and fish, which are all one rule.

If k primary items have no option in common, and all their options lie in k other items, then
those options will cover all k others. So the others' remaining options are out.

With k = 1 that is locked candidates. Otherwise it is a naked subset if the items are cells, a
hidden subset if they are digits of one unit, and a fish if they are one digit in parallel lines.

A *direct* technique does not write that down. It goes straight on to a hidden single that the
lock leaves in a unit of the same kind, which a player can do without pencil marks.

`Move.items` holds the k items, then the k others, and last the item of a direct move's single.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations

from dlx_sudoku.sudoku_tools.grading.board import Family, Scope
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words


def lock(position: Position, scope: int, k: int) -> Move | None:
    """Find a lock of k items of a `Scope`."""
    return next(all_locks(position, scope, k), None)


def direct_lock(position: Position, scope: int, k: int) -> Move | None:
    """Find such a lock that leaves a hidden single."""
    board = position.board
    for _, ruled_out, items, *_ in all_locks(position, scope, k):
        for item in (item for option in ruled_out for item in board.rows[option]):
            if item < board.primary_count and board.kinds[item] == board.kinds[items[0]]:
                left = [option for option in position.options[item] if option not in ruled_out]
                if len(left) == 1:
                    return Move(left[0], items=[*items, item])
    return None


def common_peer(position: Position, *_: int) -> Move | None:
    """Find a candidate that is a peer of every place for a digit, but through different items.

    On a plain board, locked candidates find all of these first.
    """
    for item, options in () if position.board.is_plain else _places(position, Scope.PLACES):
        if ruled_out := position.common_peers(options):
            return Move(None, ruled_out, [item])
    return None


def _places(position: Position, scope: int) -> Iterator[tuple[int, list[int]]]:
    """The items of a scope that a candidate must cover, with their options."""
    for item in position.board.scopes[scope]:
        if (options := position.options[item]) and position.board.is_candidate(options[-1]):
            yield item, options


def all_locks(position: Position, scope: int, k: int) -> Iterator[Move]:
    """Yield each lock of k items of a `Scope` that rules something out."""
    for items, within in _confined(position, scope, k):
        kept = (option for item in items for option in position.options[item])
        if ruled_out := position.candidates_in(within, kept):
            yield Move(None, ruled_out, [*items, *sorted(within)])


def _confined(position: Position, scope: int, k: int) -> Iterator[tuple[list[int], Iterable[int]]]:
    """Yield each choice of k items whose options all lie in k others, with those others."""
    rows = position.board.rows
    if k == 1:
        for item, options in _places(position, scope):
            for other in rows[options[0]]:
                if other != item and all(other in rows[option] for option in options):
                    yield [item], [other]
        return
    for family in position.board.families[scope]:
        yield from groups(position, family, k, k)


def groups(
    position: Position, family: Family, count: int, most: int, extra: Sequence[int] = ()
) -> Iterator[tuple[list[int], set[int]]]:
    """Yield each `count` items whose options, with the `extra` ones, hold at most `most` others."""
    rows, among = position.board.rows, set(family.others)
    small = [item for item in family.items if 0 < len(position.options[item]) <= most]
    for chosen in combinations(small, count):
        options = chain(extra, *(position.options[item] for item in chosen))
        if len(within := among.intersection(chain(*(rows[option] for option in options)))) <= most:
            yield list(chosen), within


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Say where the lock's options lie, and for a direct move, which single that leaves."""
    k, area = len(move.items) // 2, position.board.area
    items, within, single = move.items[:k], move.items[k : 2 * k], move.items[2 * k :]
    if items[0] < area:
        why = f"{words.cells(items)}, which share {words.units(within)}, can only hold "
        why += words.digits(within)
    else:
        where = words.cells(within) if within[0] < area else f"in {words.units(within)}"
        why = f"the only places for {words.digits(items)} in {words.units(items)} are {where}"
    options = [option for item in items for option in position.options[item]]
    if move.placed is not None:
        why += f", which leaves one place for {words.digits(single)} in {words.units(single)}"
        options.append(move.placed)
    return why, options


def explain_common_peer(position: Position, move: Move, words: Words) -> Argument:
    """List the places for the digit."""
    options = position.options[move.items[0]]
    return f"{words.cases(move.items[0], options)}, and each of them rules that out", options
