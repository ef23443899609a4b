"""Alternating chains.

Two options have a *strong link* if they are the last two of a primary item: if one is false, the
other is true. Peers have a *weak link*: if one is true, the other is false. Along a chain of
strong and weak links in turn, with a strong link at each end, one end or the other is true. So the
common peers of the ends are out. A chain whose ends are peers in different cells is a *cycle*.

A *joint* is an option that has a strong link. The search lengthens all chains together, one strong
link at a time, so the first useful chain that it meets is a shortest one.

`Move.options` holds the chain, and `Move.items` the item of each strong link.
"""

import bisect
import enum

from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words

# A chain's length is its nodes less two. It rates 0.1 more for each of these that it exceeds.
LENGTHS = 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384


class Chain(enum.IntEnum):
    """The links that a chain may use."""

    X_CYCLE = 0  # a cycle on one digit
    Y_CYCLE = 1  # a cycle with its strong links inside cells, and its weak links between cells
    X_CHAIN = 2  # a chain on one digit
    MIXED = 3  # any links


Links = dict[int, list[tuple[int, int]]]
"""For each option, its strong links as (the other option, their item)."""

Ends = dict[int, set[int]]
"""For each joint, the joints that a chain of some length makes true if that one is false."""


def surcharge(nodes: int) -> int:
    """The tenths of a point that a proof of this many nodes adds to its technique's rating."""
    return bisect.bisect_left(LENGTHS, nodes - 2)


def chain(position: Position, kind: int) -> Move | None:
    """Find the shortest chain of a kind that rules something out."""
    size, strong = position.board.size, _strong_links(position, kind)
    peers = {joint: position.peers(joint) for joint in strong}
    weak = {joint: [peer for peer in peers[joint] if peer in strong] for joint in strong}
    closing = {a: [b for b in weak[a] if b // size != a // size] for a in strong}
    if kind != Chain.MIXED:
        weak = closing  # Only a mixed chain has weak links within a cell.
    victims = {joint: set(filter(position.board.is_candidate, peers[joint])) for joint in strong}
    # The nth level holds the ends of the chains that have at most n strong links.
    levels: list[Ends] = [{joint: set() for joint in strong}]
    while True:
        position.deadline.check()
        # A joint that is true makes its weak links false, and they go on from there.
        onward = {a: {a}.union(*(levels[-1][b] for b in weak[a])) for a in strong}
        ends = {a: set().union(*(onward[b] for b, _ in strong[a])) for a in strong}
        if ends == levels[-1]:
            return None
        for is_cycle in (True,) if kind in (Chain.X_CYCLE, Chain.Y_CYCLE) else (True, False):
            for start in sorted(strong):
                for end in sorted(ends[start] - levels[-1][start] - {start}):
                    ruled_out = sorted(victims[start] & victims[end])
                    if ruled_out and (end in closing[start] or not is_cycle):
                        options, items = _path(start, end, levels, strong, weak)
                        # The candidate that an open chain rules out is a node at either end.
                        nodes = len(options) if is_cycle else len(options) + 2
                        return Move(None, ruled_out, items, options, surcharge(nodes))
        levels.append(ends)


def _strong_links(position: Position, kind: int) -> Links:
    board, links = position.board, Links()
    for item, pair in enumerate(position.options[: board.primary_count]):
        if len(pair) != 2:
            continue
        is_of_kind = board.is_candidate(pair[1]) and (item < board.area) == (kind == Chain.Y_CYCLE)
        if is_of_kind or kind == Chain.MIXED:
            links.setdefault(pair[0], []).append((pair[1], item))
            links.setdefault(pair[1], []).append((pair[0], item))
    return links


def _path(
    start: int, end: int, levels: list[Ends], strong: Links, weak: dict[int, list[int]]
) -> tuple[list[int], list[int]]:
    """The options and the strong links' items of a chain with a strong link for each level."""
    options, items = [start], []
    for rest in reversed(levels[1:]):
        true, item, false = next(
            (true, item, false)
            for true, item in strong[options[-1]]
            for false in weak[true]
            if end in rest[false]
        )
        options += [true, false]
        items.append(item)
    return [*options, end], [*items, next(i for true, i in strong[options[-1]] if true == end)]


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Walk along the chain, link by link."""
    links = [
        (words.fact(false, False), words.forced(true, item))
        for false, true, item in zip(move.options[::2], move.options[1::2], move.items, strict=True)
    ]
    first, *rest = (clause for link in links for clause in link)
    ends = words.either([move.options[0], move.options[-1]])
    return Argument(f"if {first}, then {', so '.join(rest)}; either way, {ends}", move.options)
