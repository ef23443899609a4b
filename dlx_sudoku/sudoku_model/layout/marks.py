"""Pencil marks: the digits that each cell may still take.

*Marks*, as `bytes`, have one byte for each cell and digit, at `cell * size + digit - 1`. It is 1 if
the digit is allowed there, and a filled cell allows only its own digit. Empty bytes mean that a
puzzle has no marks. As text, each of those bytes is a character: the digit's symbol, or a blank.
"""

from collections.abc import Iterable, Iterator
from itertools import compress, cycle, starmap
from typing import Any

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of, cell_name, peers_of
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT

Candidates = tuple[tuple[frozenset[int], ...], ...]


def marks_from(layout: Layout, allowed: Iterable[Iterable[int]]) -> bytes:
    """The marks that allow these digits in each cell."""
    digits = range(1, layout.size + 1)
    return bytes(digit in cell for cell in map(set, allowed) for digit in digits)


def allowed_digits(layout: Layout, marks: bytes) -> Iterator[frozenset[int]]:
    """The digits that marks allow in each cell."""
    n = layout.size
    for start in range(0, len(marks), n):
        yield frozenset(compress(range(1, n + 1), marks[start : start + n]))


def implied_marks(layout: Layout, cells: bytes) -> bytes:
    """The marks that clues leave: a blank cell allows every digit that none of its peers has."""
    digits = set(range(1, layout.size + 1))
    pairs = zip(cells, peers_of(layout), strict=True)
    return marks_from(
        layout, ({digit} if digit else digits - {cells[p] for p in peers} for digit, peers in pairs)
    )


def cells_of(layout: Layout, marks: bytes) -> bytes:
    """The cells of one or more puzzles, where a cell with just one mark counts as filled."""
    return bytes(min(digits) if len(digits) == 1 else 0 for digits in allowed_digits(layout, marks))


def after_step(layout: Layout, cells: bytes, marks: bytes, step: Any) -> tuple[bytes, bytes]:
    """The cells and marks after a `Step`, which rules out some digits and perhaps places one."""
    n, new_cells, new_marks = layout.size, bytearray(cells), bytearray(marks)

    def locate(row: int, column: int, digit: int) -> tuple[int, int]:
        if not (0 <= row < n and 0 <= column < n and 1 <= digit <= n):
            raise InputError(f"the step is for another sudoku: {row, column, digit} is not in this")
        return row * n + column, digit

    for cell, digit in starmap(locate, step.eliminations):
        if cells[cell] == digit:
            name, symbol = cell_name(layout, cell), layout.symbols[digit - 1]
            raise InputError(f"the step is for another sudoku: here {name} is {symbol}")
        new_marks[cell * n + digit - 1] = 0
    if step.placement is not None:
        cell, digit = locate(*step.placement)
        if not marks[cell * n + digit - 1]:
            name, symbol = cell_name(layout, cell), layout.symbols[digit - 1]
            raise InputError(f"the step is for another sudoku: here {name} cannot be {symbol}")
        new_cells[cell] = digit
        new_marks[cell * n : cell * n + n] = marks_from(layout, [[digit]])
        for peer in peers_of(layout)[cell]:
            if not cells[peer]:
                new_marks[peer * n + digit - 1] = 0
    return bytes(new_cells), bytes(new_marks)


def show_marks(layout: Layout, marks: bytes) -> str:
    """The marks of one or more puzzles as text."""
    return "".join(s if mark else "." for mark, s in zip(marks, cycle(layout.symbols)))


def parse_marks(layout: Layout, text: str) -> bytes:
    """The marks that size³ characters stand for."""
    n, alphabet = layout.size, alphabet_of(layout)
    if len(text) != n**3:
        raise InputError(f"{len(text)} pencil marks, not {n**3}")
    digits = alphabet.parse(text)
    for place, digit in enumerate(digits):
        if digit not in (0, place % n + 1):
            what = "neither a blank nor a symbol" if digit == NO_DIGIT else "out of place"
            raise InputError(
                f"{text[place]!r} in the pencil marks of {cell_name(layout, place // n)} is "
                f"{what}: character {place + 1} must be {layout.symbols[place % n]!r} or a blank"
            )
    return bytes(map(bool, digits))


def read_candidates(layout: Layout, cells: bytes, candidates: Any) -> bytes:
    """The marks for a caller's `candidates`: text, or rows with some digits for each cell."""
    n, allowed = layout.size, []
    if isinstance(candidates, str):
        given = list(allowed_digits(layout, parse_marks(layout, "".join(candidates.split()))))
    else:
        try:
            given = joined_rows([list(row) for row in candidates], n)
        except (TypeError, InputError):
            wanted = f"{n} rows of {n} sets of digits, or {n**3} characters"
            raise InputError(f"candidates must be {wanted}") from None
    for cell, (clue, value) in enumerate(zip(cells, given, strict=True)):
        name = cell_name(layout, cell)
        digits = _read_digits(layout, value, f"the candidates of {name}")
        if clue and digits and clue not in digits:
            raise InputError(f"{name} is {layout.symbols[clue - 1]}, which its candidates rule out")
        allowed.append({clue} if clue else digits)
    return marks_from(layout, allowed)


def joined_rows(rows: list[list[Any]], size: int) -> list[Any]:
    """The values in a caller's rows, which must make a square of this size."""
    if len(rows) != size:
        raise InputError(f"{len(rows)} rows, not {size}")
    for number, row in enumerate(rows, start=1):
        if len(row) != size:
            raise InputError(f"row {number} has {len(row)} cells, not {size}")
    return [value for row in rows for value in row]


def _read_digits(layout: Layout, value: Any, name: str) -> set[int]:
    """One cell's candidates: digits, a string of symbols, or None for all."""
    digits = every = set(range(1, layout.size + 1))
    if isinstance(value, str):
        digits = set(alphabet_of(layout).parse(value)) - {0}
    elif isinstance(value, Iterable):
        digits = {whole_number(digit, f"each of {name}") for digit in value}
    elif value is not None:
        raise InputError(f"{name} must be a set of digits, not {value!r}")
    if not digits <= every:
        raise InputError(f"{name} must be digits from 1 to {layout.size}, not {value!r}")
    return digits
