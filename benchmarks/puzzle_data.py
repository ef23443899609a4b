"""Reads nine kinds of logic puzzle into plain data, from which both solvers' models are built.

A puzzle is a text in the form of the collection puzzlekit-dataset, here as rows of words. Its first
row has the numbers of rows and columns, and "-" is an empty cell.
"""

import json
import math
from collections.abc import Callable, Iterator
from itertools import groupby, product, takewhile
from pathlib import Path

Words = list[list[str]]
Cell = tuple[int, int]


def grid_of(rows: Words) -> dict[Cell, str]:
    return {(r, c): word for r, row in enumerate(rows) for c, word in enumerate(row)}


def lines_of(words: Words) -> tuple[list[list[Cell]], list[list[Cell]]]:
    """The rows and the columns."""
    rows, columns = range(int(words[0][0])), range(int(words[0][1]))
    return [[(r, c) for c in columns] for r in rows], [[(r, c) for r in rows] for c in columns]


def regions_of(rows: Words) -> list[list[Cell]]:
    regions: dict[str, list[Cell]] = {}
    for cell, word in grid_of(rows).items():
        regions.setdefault(word, []).append(cell)
    return list(regions.values())


def akari_parts(words: Words) -> tuple[dict[Cell, list[Cell]], list[list[Cell]], list[tuple]]:
    """The cells that light each cell; the runs between walls; and the clues with their cells."""
    grid, (rows, columns) = grid_of(words[1:]), lines_of(words)
    runs = [
        list(run)
        for line in rows + columns
        for is_open, run in groupby(line, lambda cell: grid[cell] == "-")
        if is_open
    ]
    lights = {cell: [cell] for cell, word in grid.items() if word == "-"}
    for run in runs:
        for cell in run:
            lights[cell] += [other for other in run if other != cell]
    clues = [
        (int(word), [p for p in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] if p in lights])
        for (r, c), word in grid.items()
        if word.isdigit()
    ]
    return lights, runs, clues


def kakuro_runs(words: Words) -> Iterator[tuple[int, list[Cell]]]:
    grid = grid_of(words[1:])
    for (r, c), word in grid.items():
        for total, (down, across) in zip(word.split(","), [(1, 0), (0, 1)], strict=False):
            if "," in word and total:
                ahead = ((r + k * down, c + k * across) for k in range(1, 10))
                yield int(total), list(takewhile(lambda cell: grid.get(cell) == "0", ahead))


def kenken_cages(words: Words) -> Iterator[tuple[list[Cell], int, list[tuple[int, ...]] | None]]:
    """Each cage's cells and number, and its rows of digits unless it is a plain sum."""
    n = int(words[0][0])
    clues = grid_of(words[1 : n + 1])
    results: dict[str, Callable[[tuple[int, ...]], float]] = {
        "+": sum,
        "*": math.prod,
        "-": lambda digits: 2 * max(digits) - sum(digits),
        "/": lambda digits: max(digits) ** 2 / math.prod(digits),
    }
    for cells in regions_of(words[n + 1 :]):
        for clue in (clues[cell] for cell in cells if clues[cell][0].isdigit()):
            number, sign = int(clue.rstrip("+-*/x.")), clue.lstrip("0123456789").replace("x", "*")
            rows = None
            if sign != "+" and len(cells) > 1:
                tests = [results[sign]] if sign in results else list(results.values())
                every = product(range(1, n + 1), repeat=len(cells))
                rows = [digits for digits in every if any(f(digits) == number for f in tests)]
            yield cells, number, rows


def nonogram_lines(words: Words) -> Iterator[tuple[list[Cell], list[int]]]:
    """Each line with its shortest filling, in which every 0 may be repeated."""
    rows, columns = lines_of(words)
    for line, clue in zip(columns + rows, words[1:], strict=True):
        yield line, [0, *(bit for size in map(int, clue) if size for bit in [1] * size + [0])]


def samurai_units() -> list[list[Cell]]:
    units = {}
    for (top, left), k in product([(0, 0), (0, 12), (6, 6), (12, 0), (12, 12)], range(9)):
        box = product(*(range(at, at + 3) for at in (top + k // 3 * 3, left + k % 3 * 3)))
        row, column = (
            [(top + k, left + j) for j in range(9)],
            [(top + j, left + k) for j in range(9)],
        )
        units.update(dict.fromkeys(map(tuple, [box, row, column])))
    return list(map(list, units))


def shikaku_rectangles(words: Words) -> dict[Cell, list[tuple[Cell, ...]]]:
    """For each clue, the rectangles of its area that hold no other clue."""
    height, width = map(int, words[0])
    clues = {cell: int(word) for cell, word in grid_of(words[1:]).items() if word != "-"}
    found: dict[Cell, list[tuple[Cell, ...]]] = {cell: [] for cell in clues}
    for (r, c), area in clues.items():
        for h, w in ((h, area // h) for h in range(1, area + 1) if area % h == 0):
            tops = range(max(r - h + 1, 0), min(r, height - h) + 1)
            for top, left in product(tops, range(max(c - w + 1, 0), min(c, width - w) + 1)):
                cells = tuple(product(range(top, top + h), range(left, left + w)))
                if len(clues.keys() & cells) == 1:
                    found[r, c].append(cells)
    return found


def skyscraper_parts(words: Words) -> tuple[range, list[list[Cell]], list[tuple[list[Cell], int]]]:
    """The heights, where 0 is an empty lot; the units; and each clue with its line of sight."""
    n, tallest, (rows, columns) = int(words[0][0]), int(words[0][2]), lines_of(words)
    diagonals = [[(k, k) for k in range(n)], [(k, n - 1 - k) for k in range(n)]]
    sides = [columns, [line[::-1] for line in columns], rows, [line[::-1] for line in rows]]
    views = [
        (line, int(clue))
        for lines, clues in zip(sides, words[1:5], strict=True)
        for line, clue in zip(lines, clues, strict=True)
        if clue != "-"
    ]
    return (
        range(int(tallest == n), tallest + 1),
        rows + columns + diagonals * ("D" in words[0]),
        views,
    )


def star_blocks(words: Words) -> list[list[Cell]]:
    corners = product(range(int(words[0][0]) - 1), range(int(words[0][1]) - 1))
    return [[(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)] for r, c in corners]


def givens_of(rows: Words) -> dict[Cell, int]:
    return {cell: int(word) for cell, word in grid_of(rows).items() if word != "-"}


def all_lines(words: Words) -> list[list[Cell]]:
    return [line for lines in lines_of(words) for line in lines]


def cells_of(words: Words) -> list[Cell]:
    return [cell for row in lines_of(words)[0] for cell in row]


READERS: dict[str, Callable[[Words], tuple]] = {
    "akari": akari_parts,
    "binairo": lambda w: (cells_of(w), givens_of(w[1:]), all_lines(w)),
    "kakuro": lambda w: (
        [cell for cell, word in grid_of(w[1:]).items() if word == "0"],
        list(kakuro_runs(w)),
    ),
    "kenken": lambda w: (cells_of(w), all_lines(w), list(kenken_cages(w))),
    "nonogram": lambda w: (cells_of(w), list(nonogram_lines(w))),
    "samuraisudoku": lambda w: (
        sorted(set().union(*samurai_units())),
        givens_of(w[1:]),
        samurai_units(),
    ),
    "shikaku": lambda w: (cells_of(w), shikaku_rectangles(w)),
    "skyscraper": lambda w: (cells_of(w), givens_of(w[5:]), *skyscraper_parts(w)),
    "starbattle": lambda w: (
        cells_of(w),
        int(w[0][2]),
        all_lines(w) + regions_of(w[1:]),
        star_blocks(w),
    ),
}


def read_puzzles(folder: Path, kind: str) -> list[tuple]:
    """The data of each puzzle of a kind, as the arguments of that kind's models."""
    records = json.loads((folder / f"{kind}.json").read_text("utf-8"))
    texts = (record["problem"].strip().splitlines() for record in records)
    return [READERS[kind]([line.split() for line in lines]) for lines in texts]
