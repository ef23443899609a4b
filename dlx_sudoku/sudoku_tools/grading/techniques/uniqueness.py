"""Unique rectangles, unique loops and bivalue universal graves.

A *deadly pattern* is a set of live options that can fill its cells in two ways which cover exactly
the same items. A solution with one way would give a second solution with the other. So in a puzzle
with one solution, some other candidate of those cells is true. Such a candidate is a *guardian*,
and its cell a *roof*. Since the test is on items, it is sound for every variant: a swap that would
upset a diagonal or a cage covers different items. Automata have no items, so a pattern may not have
a cell that one of them reads.

Players number the four ways to use the guardians:

1. There is one roof, so it holds a guardian.
2. The guardians have one digit, so their common peers are out.
3. The roofs act as one cell that holds the guardians' digits, and it is part of a naked subset.
4. One of two roofs must take a certain digit of the pattern, so the other holds a guardian.

`Move.options` holds the pattern. `Move.items` holds, for type 3, an item of the subset's unit and
the subset's other cells; and for type 4, the item that only the roofs can cover.
"""

from collections.abc import Iterator, Sequence

from dlx_sudoku.errors import in_words
from dlx_sudoku.sudoku_tools.grading.board import Family, Scope
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.techniques.locks import groups
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words

LARGEST_SUBSET = 7
MOST_GRAVE_SURCHARGE = 5
LONG_LOOP = 10  # All loops of at least this many cells rate alike.


def unique_loop(position: Position, _: int, length: int) -> Move | None:
    """Find `length` cells in which two digits could be swapped; for LONG_LOOP, or more."""
    moves = (
        move
        for pair in position.options[: position.board.area]
        if len(pair) == 2
        for pattern in _loops(position, pair[:1], pair[1:], length)
        for move in _escapes(position, pattern, is_grave=False)
    )
    return min(moves, key=lambda move: move.surcharge, default=None)


def _loops(
    position: Position, one: list[int], other: list[int], length: int
) -> Iterator[list[int]]:
    """Extend two ways of filling the same cells, until they cover the same items."""
    size, rows = position.board.size, position.board.rows
    if one[-1] // size in position.board.read_cells:
        return
    covered = {item for option in other for item in rows[option]}
    lacking = [item for option in one for item in rows[option] if item not in covered]
    if not lacking and len(one) >= length:
        yield sorted(one + other)
    if not lacking or len(one) == length < LONG_LOOP:
        return
    both_digits = one[0] % size + other[0] % size
    for option in filter(position.board.is_candidate, position.options[lacking[0]]):
        swapped = option // size * size + both_digits - option % size
        if position.live[swapped] and covered.isdisjoint(rows[option]):
            guardians = _guardians(position, [*one, *other, option, swapped])
            # With more roofs and more digits than this, none of the four types applies.
            if len(_cells(position, guardians)) <= 2 or len({g % size for g in guardians}) == 1:
                yield from _loops(position, [*one, swapped], [*other, option], length)


def grave(position: Position, *_: int) -> Move | None:
    """Find guardians without which every item would have two options.

    The options that a solution left over would then be a second solution. They could cover a
    secondary item twice, miss a cage's total or break another rule, so layouts that have those are
    passed over.
    """
    board = position.board
    if board.cages or board.automata or board.primary_count < len(board.kinds):
        return None
    guardians = set()
    for options in position.options[board.area :]:
        crowded = [option for option in options if len(position.options[option // board.size]) > 2]
        if len(options) > 2 and len(crowded) == 1:
            guardians.update(crowded)
    if any(options and len(set(options) - guardians) != 2 for options in position.options):
        return None
    moves = _escapes(position, position.candidates_in(range(board.area), guardians), is_grave=True)
    return min(moves, key=lambda move: move.surcharge, default=None)


def _cells(position: Position, options: Sequence[int]) -> list[int]:
    return sorted({option // position.board.size for option in options})


def _guardians(position: Position, pattern: Sequence[int]) -> list[int]:
    return position.candidates_in(_cells(position, pattern), pattern)


def _escapes(position: Position, pattern: list[int], is_grave: bool) -> Iterator[Move]:
    """Yield the moves that follow from a deadly pattern. A grave's rate 0.1 more after type 1."""
    board, guardians = position.board, _guardians(position, pattern)
    roofs = _cells(position, guardians)
    if len(roofs) == 1:
        yield Move(None, position.candidates_in(roofs, guardians), (), pattern)
        return
    if len({guardian % board.size for guardian in guardians}) > 1:
        yield from _subsets(position, pattern, is_grave)
    elif ruled_out := position.common_peers(guardians):
        yield Move(None, ruled_out, (), pattern, int(is_grave))
    for option in position.candidates_in(roofs[:1], guardians):
        for item in board.rows[option]:
            pair = position.options[item]
            if item < board.primary_count and _cells(position, pair) == roofs and len(pair) == 2:
                ruled_out = position.candidates_in(roofs, guardians + pair)
                if ruled_out and pair[1] in pattern:
                    yield Move(None, ruled_out, [item], pattern, int(is_grave))


def _subsets(position: Position, pattern: list[int], is_grave: bool) -> Iterator[Move]:
    """Yield the moves of type 3."""
    guardians = _guardians(position, pattern)
    roofs = _cells(position, guardians)
    for cells, digits in position.board.families[Scope.CELLS]:
        if not set(roofs) <= set(cells):
            continue
        others = [cell for cell in cells if position.options[cell] and cell not in roofs]
        for k in range(2, LARGEST_SUBSET + 1):
            # Beside a loop, a player may instead see the hidden subset in the unit's other cells.
            surcharge = min(k, MOST_GRAVE_SURCHARGE) if is_grave else min(k - 1, len(others) - k)
            for chosen, within in groups(position, Family(others, digits), k - 1, k, guardians):
                kept = position.candidates_in(roofs + chosen)
                if ruled_out := position.candidates_in(within, kept):
                    yield Move(None, ruled_out, [digits[0], *chosen], pattern, surcharge)


def explain_loop(position: Position, move: Move, words: Words) -> Argument:
    """Name the cells and the two digits that could be swapped."""
    digits = in_words(map(words.symbol, move.options[:2]))
    danger = f"if {words.cells(_cells(position, move.options))} held only {digits}"
    return _explain(position, move, words, f"{danger}, the two could be swapped")


def explain_grave(position: Position, move: Move, words: Words) -> Argument:
    """Describe the grave."""
    danger = "if each blank had two candidates and each digit two places in a unit"
    return _explain(position, move, words, f"{danger}, any solution would have a twin")


def _explain(position: Position, move: Move, words: Words, danger: str) -> Argument:
    guardians = _guardians(position, move.options)
    why = f"{danger}; the puzzle has one solution, so {words.either(guardians)}"
    unit, partners = move.items[:1], move.items[1:]
    subset = position.candidates_in(partners)
    if partners:
        digits = in_words(sorted(set(map(words.symbol, guardians + subset))))
        why += f"; with {words.cells(partners)}, that uses up {digits} in {words.units(unit)}"
    elif unit:
        why += f"; the other of the two cells is then {words.digits(unit)}, "
        why += f"which has no other place in {words.units(unit)}"
    return why, [*move.options, *guardians, *subset]
