"""A proof by counting, drawn on the board as a number in each cell."""

from collections.abc import Mapping
from typing import Any

from dlx_sudoku.drawing import Picture, Tile
from dlx_sudoku.errors import in_words
from dlx_sudoku.tiling.arrangements import PALETTE, board_picture
from dlx_sudoku.tiling.boards import Board
from dlx_sudoku.tiling.tasks import GAP, Task


def coloring(board: Board, task: Task, values: Mapping[Any, int], modulus: int | None) -> Picture:
    """Return the picture of a `Conflict`'s proof. Its legend says how to check the proof."""
    numbers = [values.get(cell, 0) for cell in task.cells]
    own = [values.get(piece.item, 0) for piece in task.pieces]

    # A tiling is worth the least when it has few items of positive value, and many of negative.
    least = sum(min(number, 0) if task.gaps else number for number in numbers)
    least += sum(v * (p.bounds[v < 0] or 0) for v, p in zip(own, task.pieces, strict=True))
    worths = [own[piece] + sum(numbers[cell] for cell in cells) for piece, cells in task.spots]
    if modulus:
        claim = f"every placement is worth a multiple of {modulus}, but a tiling is worth {least}"
    else:
        gain = sum(worth for worth in worths if worth > 0)
        claim = f"the placements above 0 are worth {gain} in all" if gain else "none is above 0"
        claim += f", but a tiling is worth at least {least}"
    names = ["a gap" if piece.name is GAP else f"piece {piece.name!r}" for piece in task.pieces]
    extras = [f"{value} for {name}" for value, name in zip(own, names, strict=True) if value]
    legend = "A placement is worth the sum of the numbers under it"
    legend += ", and a gap is a placement of one cell" * ("a gap" in names)
    legend += f". Add {in_words(extras, len(extras))}" * bool(extras)

    kinds = sorted(set(numbers) - {0}, reverse=True)
    colors = {number: PALETTE[k % len(PALETTE)] for k, number in enumerate(kinds)}
    tiles = dict.fromkeys(board.cells, Tile(".", None))  # Placed pieces keep the dot.
    for cell, number in zip(task.cells, numbers, strict=True):
        tiles[cell] = Tile(str(number), number, colors.get(number))
    return board_picture(board, tiles, f"{legend}. Then {claim}.")
