"""Alternating chains.

Two options have a *strong link* if they are the last two of a primary item: if one is false, the
other is true. Peers have a *weak link*: if one is true, the other is false. Along a chain of
strong and weak links in turn, with a strong link at each end, one end or the other is true. So the
common peers of the ends are out. A chain whose ends are peers in different cells is a *cycle*.

`Move.options` holds the two ends, and `Move.items` the kind of chain.
"""

import bisect
import enum
from collections.abc import Iterator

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


Link = tuple[int, int, int]
"""A strong link: the option that is false, the option that is then true, and their item."""
Links = dict[int, list[Link]]  # by the option that is false


def surcharge(nodes: int) -> int:
    """The tenths of a point that a proof of this many nodes adds to its technique's rating."""
    return bisect.bisect_left(LENGTHS, nodes - 2)


def chain(position: Position, kind: int, _: int) -> Move | None:
    """Find the shortest chain of a kind that rules something out. A cycle wins a tie."""
    size, strong, best = position.board.size, _strong_links(position, kind), None
    for start in strong:
        position.deadline.check()
        victims = set(position.common_peers([start]))
        for links in _chains_from(start, position, strong, kind):
            if best and len(links) > best[0]:
                break
            if (end := links[-1][1]) != start and not victims.isdisjoint(position.peers(end)):
                is_open = start // size == end // size or end not in position.peers(start)
                if not is_open or kind in (Chain.X_CHAIN, Chain.MIXED):
                    found = len(links), is_open, start, end
                    best = min(best or found, found)
    if best is None:
        return None
    count, is_open, *ends = best
    # The candidate that an open chain rules out is a node at either end.
    return Move(None, position.common_peers(ends), [kind], ends, surcharge(2 * (count + is_open)))


def _strong_links(position: Position, kind: int) -> Links:
    board, links = position.board, Links()
    for item, pair in enumerate(position.options[: board.primary_count]):
        if len(pair) != 2:
            continue
        is_of_kind = board.is_candidate(pair[1]) and (item < board.area) == (kind == Chain.Y_CYCLE)
        if is_of_kind or kind == Chain.MIXED:
            for false, true in pair, pair[::-1]:
                links.setdefault(false, []).append((false, true, item))
    return links


def _chains_from(start: int, position: Position, strong: Links, kind: int) -> Iterator[list[Link]]:
    """Yield the chains from an option, breadth first. Only mixed ones link weakly in a cell."""
    chains, seen, size = [[link] for link in strong[start]], {start}, position.board.size
    for links in chains:
        yield links
        for peer in position.peers(end := links[-1][1]):
            is_allowed = kind == Chain.MIXED or peer // size != end // size
            if is_allowed and peer in strong and peer not in seen:
                seen.add(peer)
                chains += ([*links, link] for link in strong[peer])


def explain(position: Position, move: Move, words: Words) -> Argument:
    """Walk along a shortest chain between the ends, link by link."""
    (start, end), [kind] = move.options, move.items
    chains = _chains_from(start, position, _strong_links(position, kind), kind)
    clauses, options = [], []
    for false, true, item in next(links for links in chains if links[-1][1] == end):
        clauses += [words.fact(false, False), words.forced(true, item)]
        options += [false, true]
    walk = f"if {clauses[0]}, then {', so '.join(clauses[1:])}"
    return f"{walk}; either way, {words.either(move.options)}", options
