"""Tilings: what `up_to` saves, and what `gaps=True` costs. One thread, set-up included."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import Row, expect, in_turn
from dlx_sudoku import Tiling

BALLS = {"l": "##/#.", "i": "####", "j": "###/#..", "o": "2x2"}
BALLS |= Tiling("1x1", "pentominoes:LNPUVWXY").pieces

# Each row has a name, the board, the pieces, the grid, and the counts of tilings and of classes.
SYMMETRIC = [
    ("pentominoes in 3x4x5", "3x4x5", "pentominoes", "square", 31_520, 3_940),
    ("pentominoes on 6x10", "6x10", "pentominoes", "square", 9_356, 2_339),
    ("hexiamonds on 6x6", "6x6", "hexiamonds", "triangle", 624, 156),
    ("twelve pieces in a pyramid of balls", "pyramid:5", BALLS, "ball", 2_448, 306),
]


def _count(wanted: int, board: str, pieces: Any, up_to: Any = None, **rules: Any) -> None:
    expect(Tiling(board, pieces, **rules).count(up_to=up_to, workers=1), wanted, board)


def tilings(args: Namespace, folder: Path) -> Iterator[Row]:
    for name, board, pieces, grid, total, classes in SYMMETRIC:
        plain, reduced = in_turn(
            partial(_count, total, board, pieces, grid=grid),
            partial(_count, classes, board, pieces, "reflection", grid=grid),
            rounds=3,
        )
        yield Row("tilings", f"{name}, up to reflection", "the plain count", plain, {"": reduced})
    filled, with_gaps = in_turn(
        partial(_count, 243_648, "9x9", {"P": "##/##/#.", "gap": "#"}, copies={"P": 16}),
        partial(_count, 243_648, "9x9", "pentominoes:P", copies=16, gaps=True),
    )
    name = "16 P pentominoes on 9x9, with gaps"
    yield Row("tilings", name, "a one-cell filler piece", filled, {"": with_gaps})
