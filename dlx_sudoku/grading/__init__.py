"""Difficulty and hints. `deductions.py` has the logic; here the kinds of items give it names."""

import enum
from collections.abc import Iterator, Sequence
from functools import lru_cache, total_ordering
from typing import NamedTuple

import attrs

from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.grading.deductions import BitMatrix, Lock, Position, members
from dlx_sudoku.layout import Layout, cell_name, unit_name
from dlx_sudoku.layout.solving import why_unsolvable
from dlx_sudoku.sudoku import Sudoku, rules_of

SUBSETS = {2: "pair", 3: "triple", 4: "quad"}
FISH = {2: "X-wing", 3: "swordfish", 4: "jellyfish"}


@total_ordering
class Difficulty(enum.Enum):
    """The hardest technique that a puzzle needs. Levels are ordered, and `str` gives the name.

    - `EASY`: hidden singles.
    - `MEDIUM`: naked singles.
    - `HARD`: locked candidates.
    - `EXPERT`: subsets and fish, of up to four.
    - `EXTREME`: more than those.
    """

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"
    EXTREME = "extreme"

    def __str__(self) -> str:
        return self.value

    def __lt__(self, other: "Difficulty") -> bool:
        if not isinstance(other, Difficulty):
            return NotImplemented
        return _RANKS[self] < _RANKS[other]

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"the levels are {in_words(cls)}, not {value!r}")


_RANKS = {level: rank for rank, level in enumerate(Difficulty)}


@attrs.frozen
class Step:
    """One deduction. Its `str` is a sentence, which counts rows and columns from 1.

    Attributes:
        difficulty: The level of its technique.
        technique: A name such as "hidden single" or "X-wing".
        placement: The `(row, column, digit)` that it fills in, with rows and columns from 0; or
            None if it only rules out.
        eliminations: The `(row, column, digit)` that it rules out.
    """

    difficulty: Difficulty
    technique: str
    placement: tuple[int, int, int] | None
    eliminations: tuple[tuple[int, int, int], ...]
    _sentence: str = attrs.field(repr=False)

    def __str__(self) -> str:
        return self._sentence


def grade(sudoku: Sudoku) -> Difficulty:
    """Return the hardest technique that a person needs who always tries the easiest first.

    Raises:
        InputError: If the puzzle does not have exactly one solution.
    """
    if _solvable_count(sudoku) > 1:
        raise InputError("the puzzle has more than one solution, so it has no grade")
    return difficulty_of(sudoku.layout, sudoku.cells)


def hint(sudoku: Sudoku) -> Step | None:
    """Return the easiest next step, or None if the grid is full or no technique here applies.

    Raises:
        InputError: If the puzzle has no solution.
    """
    _solvable_count(sudoku)
    return next(steps_of(sudoku.layout, sudoku.cells), None)


def _solvable_count(sudoku: Sudoku) -> int:
    if not isinstance(sudoku, Sudoku):
        raise InputError(f"expected a Sudoku, not {type(sudoku).__name__}")
    if count := sudoku.count(2):
        return count
    raise InputError(f"the puzzle has no solution: {why_unsolvable(sudoku.layout, sudoku.cells)}")


def difficulty_of(
    layout: Layout, cells: bytes, most: Difficulty = Difficulty.EXTREME
) -> Difficulty:
    """The grade of a proper puzzle. Anything harder than `most` is quickly called extreme."""
    solver = _solver_for(layout)
    position = solver.start(cells)
    levels = {move.level for move in solver.moves(position, most)}
    return Difficulty.EXTREME if position.live else max(levels, default=Difficulty.EASY)


def steps_of(layout: Layout, cells: bytes) -> Iterator[Step]:
    """The steps that solve a puzzle, as far as they go."""
    solver = _solver_for(layout)
    return map(solver.describe, solver.moves(solver.start(cells), Difficulty.EXTREME))


class _Move(NamedTuple):
    level: Difficulty
    item: int = 0  # for a single: the item, and its one option
    option: int = 0
    lock: Lock | None = None


class _HumanSolver:
    """Applies the deductions to one layout, the easiest first."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._rules = layout, rules_of(layout)
        self._matrix = BitMatrix(self._rules.matrix)
        number = {name: item for item, name in enumerate(self._rules.items)}
        digits, lines = range(1, layout.size + 1), range(layout.size)
        self._cells = range(layout.area)
        self._places = sorted(  # people look in the boxes first
            range(layout.area, len(number)),
            key=lambda item: self._rules.items[item][0] not in ("box", "region"),
        )
        pairs: list[tuple[Sequence[int], Sequence[int]]] = [
            (cells, [number[*unit, digit] for digit in digits])
            for unit, cells in layout.units.items()
        ]
        pairs += [
            ([number["row", k, digit] for k in lines], [number["column", k, digit] for k in lines])
            for digit in digits
        ]
        self._families = [family for a, b in pairs for family in ((a, b), (b, a))]

    def start(self, cells: bytes) -> Position:
        position = Position(self._matrix)
        for option in self._rules.clues(cells):
            position.choose(option)
        return position

    def moves(self, position: Position, most: Difficulty) -> Iterator[_Move]:
        """Make moves, none harder than `most`, until there is none."""
        while position.live:
            before = position.live
            for item, option in position.singles(self._places):
                yield _Move(Difficulty.EASY, item, option)
                position.choose(option)
            if position.live != before:
                continue
            move = self._harder_move(position, most)
            if move is None:
                return
            yield move
            if move.lock:
                position.rule_out(move.lock.ruled_out)
            else:
                position.choose(move.option)

    def _harder_move(self, position: Position, most: Difficulty) -> _Move | None:
        if most >= Difficulty.MEDIUM and (single := next(position.singles(self._cells), None)):
            return _Move(Difficulty.MEDIUM, *single)
        if most >= Difficulty.HARD and (lock := position.lock_of_one(self._places)):
            return _Move(Difficulty.HARD, lock=lock)
        for k in SUBSETS if most >= Difficulty.EXPERT else ():
            for items, others in self._families:
                if lock := position.lock(k, items, others):
                    return _Move(Difficulty.EXPERT, lock=lock)
        return None

    def describe(self, move: _Move) -> Step:
        if move.lock is None:
            cell, symbol = self._cell(move.option), self._symbol(move.option)
            technique, why = "naked single", "the only digit left for that cell"
            if move.item not in self._cells:
                technique = "hidden single"
                why = f"the only place for {symbol} in {self._units([move.item])}"
            return Step(
                move.level, technique, self._label(move.option), (), f"{cell} is {symbol}: {why}"
            )
        technique, why = self._name(move.lock)
        options = list(members(move.lock.ruled_out))
        cells: dict[str, list[str]] = {}
        for option in options:
            cells.setdefault(self._symbol(option), []).append(self._cell(option))
        what = ", ".join(
            f"{symbol} is not in {' or '.join(cells[symbol])}" for symbol in sorted(cells)
        )
        labels = tuple(map(self._label, options))
        return Step(move.level, technique, None, labels, f"{what}: {why} ({technique})")

    def _name(self, lock: Lock) -> tuple[str, str]:
        k, items, within = len(lock.items), lock.items, lock.within
        if items[0] in self._cells:
            why = f"{self._names(items)} can only hold {self._digits(within)}"
            return f"naked {SUBSETS[k]}", f"in {self._units(within)}, {why}"
        start = f"in {self._units(items)}, {self._digits(items)} can only be in"
        if within[0] in self._cells:
            return f"hidden {SUBSETS[k]}", f"{start} {self._names(within)}"
        return FISH.get(k, "locked candidates"), f"{start} {self._units(within)}"

    def _label(self, option: int) -> tuple[int, int, int]:
        return *divmod(option // self._rules.size, self._rules.size), self._rules.digits[option]

    def _cell(self, option: int) -> str:
        return cell_name(self._layout, option // self._rules.size)

    def _symbol(self, option: int) -> str:
        return self._layout.symbols[option % self._rules.size]

    def _names(self, cells: Sequence[int]) -> str:
        return in_words(cell_name(self._layout, cell) for cell in cells)

    def _units(self, items: Sequence[int]) -> str:
        return in_words(dict.fromkeys(unit_name(self._rules.items[item][:2]) for item in items))

    def _digits(self, items: Sequence[int]) -> str:
        symbols = (self._layout.symbols[self._rules.items[item][2] - 1] for item in items)
        return in_words(dict.fromkeys(symbols))


_solver_for = lru_cache(maxsize=4)(_HumanSolver)
