"""Exact-cover instances with known answers, built with the library's own API."""

from collections.abc import Callable, Iterator
from itertools import combinations, islice, product

from dlx_sudoku import Problem, Sudoku, Tiling


def draws(state: int) -> Iterator[int]:
    """Knuth's MMIX generator, so that the instances do not depend on Python's."""
    while True:
        state = (6364136223846793005 * state + 1442695040888963407) % 2**64
        yield state >> 33


def one_piece(board: str, piece: str) -> Problem:
    """Any number of copies, so the piece needs no item."""
    problem = Tiling(board, [piece], copies=(0, None)).problem()
    return Problem([label.cells for label in problem.options], primary=problem.primary[:-1])


def box_with_fixed_cross() -> Problem:
    whole = Tiling("3x4x5", "pentominoes").problem()
    cross = "X", ((0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 2), (0, 2, 1))
    return whole.given(exclude=[p for p in whole.options if p.piece == "X" and p != cross])


def queens(n: int, costs: list[int] | None = None) -> Problem:
    board = list(product(range(n), repeat=2))
    options = [[("r", r), ("c", c), ("a", r + c), ("b", r - c)] for r, c in board]
    middle_first = sorted(range(n), key=lambda k: abs(k - (n - 1) / 2))
    lines = [(kind, k) for k in middle_first for kind in "rc"]
    diagonals = [item for option in options for item in option[2:]]
    return Problem(options, primary=lines, secondary=diagonals, costs=costs)


def langford(n: int) -> Problem:
    numbers, slots = range(1, n + 1), range(2 * n)
    options = [[-k, slot, slot + k + 1] for k in numbers for slot in slots[: -k - 1]]
    return Problem(options, primary=[*(-k for k in numbers), *slots])


def blocks(n: int, *sizes: int) -> Problem:
    return Problem(block for size in sizes for block in combinations(range(n), size))


def latin_options(n: int, reduced: bool) -> list[list[str]]:
    triples = product(range(n), repeat=3)
    return [
        [f"p{r}.{c}", f"r{r}.{v}", f"c{c}.{v}"]
        for r, c, v in triples
        if not (reduced and 0 in (r, c) and v != r + c)
    ]


def latin_items(n: int) -> list[str]:
    return [f"{kind}{a}.{b}" for kind, a, b in product("prc", range(n), range(n))]


def transversals(n: int) -> Problem:
    options = [[("r", r), ("c", c), ("v", (r + c) % n)] for r in range(n) for c in range(n)]
    return Problem(options, primary=product("rcv", range(n)))


def triple_systems() -> Problem:
    """On 13 points, with three triples through point 0 fixed."""
    fixed = [(0, 1, 2), (0, 3, 4), (0, 5, 6)]
    triples = [t for t in combinations(range(13), 3) if t in fixed or t[0] > 0 or t[1] > 6]
    return Problem([combinations(t, 2) for t in triples], primary=combinations(range(13), 2))


def word_squares() -> Problem:
    """4x4 squares of eight different words, from 400 made-up ones."""
    letters, words = ("abcdefghijkl"[draw % 12] for draw in draws(1)), set()
    while len(words) < 400:
        words.add("".join(islice(letters, 4)))
    options = [
        {(way, k): None}
        | {(k, j) if way == "A" else (j, k): letter for j, letter in enumerate(word)}
        | {word: None}
        for word, k, way in product(sorted(words), range(4), "AD")
    ]
    return Problem(options, secondary=[*product(range(4), repeat=2), *sorted(words)])


def macmahon_squares(rows: int = 4, columns: int = 6) -> Problem:
    """The 24 three-colored squares, with an "a" border and "bbbb" in the top left quarter."""
    cells, options, inner = list(product(range(rows), range(columns))), [], []
    for (r, c), colors in product(cells, map("".join, product("abc", repeat=4))):
        tile = min(colors[k:] + colors[:k] for k in range(4))
        edges = [("h", r, c), ("v", r, c + 1), ("h", r + 1, c), ("v", r, c)]
        outer = [r == 0, c == columns - 1, r == rows - 1, c == 0]
        sides = list(zip(edges, colors, outer, strict=True))
        in_quarter = r < rows / 2 and c < columns / 2
        if all(color == "a" for _, color, out in sides if out) and (tile != "bbbb" or in_quarter):
            shared = {edge: color for edge, color, out in sides if not out}
            options.append({(r, c): None, tile: None} | shared)
            inner += shared
    tiles = sorted({list(option)[1] for option in options})
    return Problem(options, primary=cells + tiles, secondary=inner)


def dominating_queens(n: int, k: int) -> Problem:
    board = list(product(range(n), repeat=2))
    options = [
        ["Q", *((y, x) for y, x in board if y == r or x == c or y + x == r + c or y - x == r - c)]
        for r, c in board
    ]
    return Problem(options, primary=["Q", *board], bounds={"Q": k} | dict.fromkeys(board, (1, k)))


def lopsided(n: int) -> Problem:
    """Queens, below twelve forks that each have a one-step solution as their other branch."""
    board = queens(n)
    steps = [[k] for k in range(12)]
    shortcuts = [[*range(k, 12), *board.primary] for k in range(12)]
    options = [*steps, *shortcuts, *board.options.values()]
    return Problem(options, primary=[*range(12), *board.primary], secondary=board.secondary)


def priced_queens() -> Problem:
    return queens(26, [draw % 1000 for draw in islice(draws(2), 26 * 26)])


SIXTEEN_CLUES = ".........4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6..."

COUNTING: dict[str, tuple[Callable[[], Problem], int]] = {
    "pent6x10": (lambda: Tiling("6x10", "pentominoes").problem(), 9_356),
    "pent3x4x5": (box_with_fixed_cross, 923),
    "ypent10x19": (lambda: one_piece("19x10", "####/.#.."), 13_516),
    "domino8x8": (lambda: one_piece("8x8", "##"), 12_988_816),
    "queens14": (lambda: queens(14), 365_596),
    "langford13": (lambda: langford(13), 0),
    "bell13": (lambda: blocks(13, *range(1, 14)), 27_644_437),
    "matchk18": (lambda: blocks(18, 2), 34_459_425),
    "latin7": (lambda: Problem(latin_options(7, True), primary=latin_items(7)), 16_942_080),
    "transv13": (lambda: transversals(13), 1_030_367),
    "sts13": (triple_systems, 1_728_000),
    "sudoku16": (lambda: Sudoku(SIXTEEN_CLUES).problem(), 507_806),
    "wordsq4": (word_squares, 3_434),
    "macmahon4x6": (macmahon_squares, 26_656),
    "queendom8": (lambda: dominating_queens(8, 5), 4_860),
    "tetro6x8": (lambda: Tiling("6x8", "tetrominoes", copies=(2, 3)).problem(), 420_976),
}
