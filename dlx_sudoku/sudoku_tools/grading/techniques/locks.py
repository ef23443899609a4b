"""Locked candidates, subsets and fish, which are all one rule.

If k primary items have no option in common, and all their options lie in k other items, then
those options will cover all k others. So the others' remaining options are out.

A *direct* technique does not write that down. It goes straight on to a hidden single that the
lock leaves in a unit of the same kind, which a player can do without pencil marks.

`Move.items` holds the k items, then the k others, and last the item of a direct move's single.
"""

from collections.abc import Iterable, Iterator, Sequence

from dlx_sudoku.sudoku_tools.grading.board import Family, Scope
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words


def locked_candidates(position: Position, scope: int) -> Move | None:
    """Find a digit whose places in a unit of a `Scope` all lie in one other unit."""
    return next(_locks_of_one(position, scope), None)


def naked_subset(position: Position, k: int) -> Move | None:
    """Find k cells of a unit that hold only k digits."""
    return next(_locks(position, position.board.naked, k), None)


def hidden_subset(position: Position, k: int) -> Move | None:
    """Find k digits that have only k places in a unit."""
    return next(_locks(position, position.board.hidden, k), None)


def fish(position: Position, k: int) -> Move | None:
    """Find k rows in which a digit lies in only k columns, or the other way around."""
    return next(_locks(position, position.board.fish, k), None)


def direct_locked_candidates(position: Position, scope: int) -> Move | None:
    """Find locked candidates that leave a hidden single."""
    return _direct(position, _locks_of_one(position, scope))


def direct_hidden_subset(position: Position, k: int) -> Move | None:
    """Find a hidden subset that leaves a hidden single."""
    return _direct(position, _locks(position, position.board.hidden, k))


def simple_locks(position: Position) -> Iterator[Iterator[Move]]:
    """Yield all the locked candidates, then all hidden pairs, naked pairs and X-wings."""
    board = position.board
    yield _locks_of_one(position, Scope.PLACES)
    for families in board.hidden, board.naked, board.fish:
        yield _locks(position, families, 2)


def common_peer(position: Position, scope: int) -> Move | None:
    """Find a candidate that is a peer of every place for a digit, but through different items.

    In a classic sudoku, locked candidates find all of these first.
    """
    for item, options in _places(position, scope):
        if ruled_out := position.common_peers(options):
            return Move(None, ruled_out, [item])
    return None


def _places(position: Position, scope: int) -> Iterator[tuple[int, list[int]]]:
    """The items of a scope that a candidate must cover, with their options."""
    for item in position.board.scopes[scope]:
        if (options := position.options[item]) and position.board.is_candidate(options[-1]):
            yield item, options


def _locks_of_one(position: Position, scope: int) -> Iterator[Move]:
    rows = position.board.rows
    for item, options in _places(position, scope):
        for other in rows[options[0]]:
            if other != item and all(other in rows[option] for option in options):
                yield from _lock(position, [item], [other])


def _locks(position: Position, families: Iterable[Family], k: int) -> Iterator[Move]:
    for items, others in families:
        reaches = [
            (item, reach(position, position.options[item], others))
            for item in items
            if 0 < len(position.options[item]) <= k
        ]
        for chosen, within in groups(reaches, k, k, frozenset()):
            yield from _lock(position, chosen, sorted(within))


def _lock(position: Position, items: Sequence[int], within: Sequence[int]) -> Iterator[Move]:
    """Yield the lock's move, unless it rules nothing out."""
    kept = {option for item in items for option in position.options[item]}
    if ruled_out := position.candidates_in(within, kept):
        yield Move(None, ruled_out, [*items, *within])


def reach(position: Position, options: Iterable[int], others: Iterable[int]) -> frozenset[int]:
    """Those of `others` that any of these options holds."""
    held = frozenset(item for option in options for item in position.board.rows[option])
    return held.intersection(others)


def groups(
    reaches: Sequence[tuple[int, frozenset[int]]], count: int, most: int, within: frozenset[int]
) -> Iterator[tuple[list[int], frozenset[int]]]:
    """Yield each choice of `count` items that widens `within` to at most `most` others."""
    if count == 0:
        yield [], within
        return
    for place, (item, reached) in enumerate(reaches):
        if len(wider := within | reached) <= most:
            for rest, widest in groups(reaches[place + 1 :], count - 1, most, wider):
                yield [item, *rest], widest


def _direct(position: Position, locks: Iterable[Move]) -> Move | None:
    board = position.board
    for lock in locks:
        for item in (item for option in lock.ruled_out for item in board.rows[option]):
            if item < board.primary_count and board.kinds[item] == board.kinds[lock.items[0]]:
                left = [option for option in position.options[item] if option not in lock.ruled_out]
                if len(left) == 1:
                    return Move(left[0], items=[*lock.items, item])
    return None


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
    return Argument(why, options)


def explain_common_peer(position: Position, move: Move, words: Words) -> Argument:
    """List the places for the digit."""
    options = position.options[move.items[0]]
    return Argument(
        f"{words.cases(move.items[0], options)}, and each of them rules that out", options
    )
