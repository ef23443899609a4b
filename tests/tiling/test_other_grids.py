"""Triangles, hexagons, balls, boards that wrap, and the standard sets."""

import math
import pickle
import random
from itertools import combinations
from xml.etree import ElementTree

import pytest

from dlx_sudoku import InputError, Placement, Tiling
from dlx_sudoku.search.questions import burnside
from dlx_sudoku.tiling import symmetry

ANY = (0, None)
BOXED_PUZZLE = {"l": "##/#.", "i": "####", "j": "###/#..", "o": "2x2"}
BOXED_PUZZLE |= Tiling("1x1", "pentominoes:LNPUVWXY").pieces


@pytest.mark.parametrize(
    ("board", "pieces", "more", "up_to", "total"),
    [
        ("6x6", "hexiamonds", {}, "reflection", 156),
        ("4x9", "hexiamonds", {}, "rotation", 74),
        ("4x7", "tetrahexes", {}, "rotation", 9),
        ("8x8", "dominoes", {"copies": ANY, "wrap": True}, None, 311_853_312),
        ("5x11", BOXED_PUZZLE, {}, "reflection", 371_020 // 4),  # None of them is symmetric.
        ("pyramid:5", BOXED_PUZZLE, {"grid": "ball"}, None, 2448),
        ("hexagon:3", ["##"], {"grid": "triangle", "copies": ANY}, None, 980),
        ("diamond:5", "dominoes", {"copies": ANY}, None, 2**15),
        ("9x9", "pentominoes:P", {"copies": 16, "gaps": True}, None, 243_648),
    ],
)
@pytest.mark.no_cover
def test_published_counts_on_every_grid(board, pieces, more, up_to, total):
    assert Tiling(board, pieces, **more).count(up_to=up_to) == total


def test_the_grown_sets():
    flat = {"hexominoes": 35, "heptominoes": 108, "hexiamonds": 12, "heptiamonds": 24}
    flat |= {"tetrahexes": 7, "pentahexes": 22}
    assert {name: len(Tiling("1x1", name).pieces) for name in flat} == flat
    assert [len(Tiling("1x1x1", name).pieces) for name in ("tetracubes", "pentacubes")] == [8, 29]
    assert sum(map(len, Tiling("1x1", "hexiamonds").orientations.values())) == 94
    assert list(Tiling("1x1", "hexominoes:1, 35").pieces) == ["1", "35"]


def center(grid, cell):
    """Where a cell is in space. This shares nothing with the table of turns."""
    r, c, z = (*cell, 0)[:3]
    return {
        "square": (r, c, z),
        "hex": (r * 3**0.5 / 2, c + r / 2, 0),
        "triangle": ((r + (1 if c % 2 else 2) / 3) * 3**0.5 / 2, (c - r) / 2, 0),
        "ball": (r + z / 2, c + z / 2, z / 2**0.5),
    }[grid]


def isometries(tiling):
    """Every map of the cells that keeps all distances, the short way around a board that wraps."""
    cells = tiling.board
    laps = [(0,) * len(cells[0])]
    for axis in tiling.wrap:
        span = 1 + max(cell[axis] for cell in cells)
        laps = [(*lap[:axis], k * span, *lap[axis + 1 :]) for lap in laps for k in (-1, 0, 1)]

    def distance(a, b):
        others = (tuple(map(sum, zip(b, lap, strict=True))) for lap in laps)
        here = center(tiling.grid, a)
        return round(min(math.dist(here, center(tiling.grid, c)) for c in others), 6)

    far = {(a, b): distance(a, b) for a in cells for b in cells}
    maps = [{}]
    for cell in cells:
        maps = [
            known | {cell: image}
            for known in maps
            for image in cells
            if all(far[cell, a] == far[image, b] for a, b in known.items())
        ]
    return maps


BOARDS = [
    ("3x3", "square", False), ("3x3", "square", True), ("3x3", "square", [1]),
    ("hexagon:1", "triangle", False), ("triangle:3", "triangle", False), ("2x2", "triangle", False),
    ("1x5", "triangle", [1]), ("hexagon:2", "hex", False), ("triangle:4", "hex", False),
    ("2x5", "hex", [1]), ("pyramid:2", "ball", False), ("tetrahedron:3", "ball", False),
]  # fmt: skip


@pytest.mark.parametrize(("board", "grid", "wrap"), BOARDS)
@pytest.mark.no_cover
def test_classes_match_those_of_the_distances(board, grid, wrap, monkeypatch):
    rng = random.Random(board + grid)
    monkeypatch.setattr(symmetry, "SMALL_SHARE", 0)
    monkeypatch.setattr(burnside, "REMEMBERED_OPTIONS", 12)
    maps = isometries(Tiling(board, [], grid=grid, wrap=wrap))
    for copies in [{0: 1, 1: ANY, 2: (0, 1)}, {0: (0, 2), 1: 1, 2: 1}, {0: 0, 1: 2, 2: (0, 1)}]:
        gaps = copies[1] != ANY and (grid == "ball" or rng.random() < 0.6)
        tiling = Tiling(board, ["#", "##", "###"], copies=copies, gaps=gaps, grid=grid, wrap=wrap)

        def least(arrangement):
            shapes = [cells for _, cells in arrangement.placements]
            return min(sorted(sorted(map(m.get, cells)) for cells in shapes) for m in maps)

        expected = {str(least(arrangement)) for arrangement in tiling.solutions()}
        listed = [str(least(arrangement)) for arrangement in tiling.solutions(up_to="reflection")]
        assert sorted(listed) == sorted(expected)
        assert tiling.count(up_to="reflection") == len(expected)
        assert tiling.count() == tiling.problem().count()


@pytest.mark.parametrize(
    ("board", "grid", "cells", "symmetries"),
    [
        ("triangle:4", "square", 10, 2), ("diamond:2", "square", 12, 8),
        ("hexagon:2", "triangle", 24, 12), ("Triangle 4", "triangle", 16, 6),
        ("hexagon:3", "hex", 19, 12), ("triangle:5", "hex", 15, 6),
        ("pyramid:3", "ball", 14, 8), ("tetrahedron:4", "ball", 20, 24),
    ],
)  # fmt: skip
def test_named_boards(board, grid, cells, symmetries):
    tiling = Tiling(board, ["##"], grid=grid, gaps=True)
    assert (len(tiling.board), len(isometries(tiling))) == (cells, symmetries)
    centers = [center(grid, cell) for cell in tiling.board]
    distances = [round(math.dist(*pair), 6) for pair in combinations(centers, 2)]
    assert tiling.count() == distances.count(min(distances))


def test_wrapping():
    def count(board, piece, wrap):
        return Tiling(board, [piece], gaps=True, wrap=wrap).count()

    assert [count("3x4", "##", wrap) for wrap in (False, [0], (1,), True)] == [17, 21, 20, 24]
    assert count("1x3", "###", True) == 1  # A placement is its cells, however it reaches them.
    assert count("2x3", "####", True) == 0  # A piece cannot lie on itself.
    assert count("3x3", "##../.###", True) > 0  # It may be longer than the board, though.
    assert Tiling("3x3", ["#"], gaps=True, wrap=True).count(up_to="rotation") == 1
    tiling = pickle.loads(pickle.dumps(Tiling("3x3", ["##"], gaps=True, grid="hex", wrap=[0])))
    assert (tiling.grid, tiling.wrap, tiling.count()) == ("hex", (0,), 21)


def test_pictures_on_slanted_grids():
    def board(picture, grid):
        return Tiling(picture, [], grid=grid).board

    assert board("# # #/ # # #", "hex") == board("###/###", "hex") == board("2x3", "hex")
    assert board("# . #", "hex") == ((0, 0), (0, 2))
    assert board("^v^/v^v", "triangle") == board("###/###", "triangle")
    assert board("###/###", "triangle") == board("hexagon:1", "triangle")
    assert (
        board(" v^v/ ^v^", "triangle")[0][1] % 2 == board("\\###/ ###", "triangle")[0][1] % 2 == 1
    )
    assert Tiling("v^v/^v^", ["###/###"], grid="triangle").count() == 0


@pytest.mark.parametrize(
    ("board", "pieces", "more"),
    [
        ("6x6", "hexiamonds", {}),
        ("v^v^v/^v^v^", {"A": "###", "B": "##"}, {"grid": "triangle", "gaps": True}),
        ("hexagon:2", {"A": "###", "B": "##"}, {"grid": "triangle", "gaps": True, "copies": 3}),
        ("hexagon:3", "tetrahexes:ABCD", {"gaps": True}),
        ("5x6", "trominoes", {"copies": 5, "wrap": True}),
    ],
)
def test_a_printed_tiling_reads_back_and_is_drawn(board, pieces, more):
    tiling = Tiling(board, pieces, **more)
    for arrangement in tiling.solutions(20):
        again = Tiling(str(arrangement), pieces, **more)
        assert again.count() == 1
        assert str(again.first()).count(".") == str(arrangement).count(".")
    svg = ElementTree.fromstring(arrangement._repr_svg_())
    sides = {len(shape.get("points").split()) for shape in svg.iterfind(".//{*}polygon")}
    assert sides == {{"square": 4, "triangle": 3, "hex": 6}[tiling.grid]}
    assert "".join(arrangement.__rich__().plain.split()) == "".join(
        str(arrangement).replace("\\", "").split()
    )


def test_balls_are_drawn_round_and_layer_by_layer():
    arrangement = Tiling("pyramid:2", {"A": "##/#.", "B": "##"}, grid="ball").first()
    assert [len(row.split()) for row in str(arrangement).split("\n")] == [2, 1]
    balls = ElementTree.fromstring(arrangement._repr_svg_()).findall(".//{*}polygon")
    assert [len(ball.get("points").split()) for ball in balls] == [32] * 5


def test_pieces_that_are_already_placed():
    whole = Tiling("3x20", "pentominoes")
    x = Placement("X", [(0, 2), (1, 1), (1, 2), (1, 3), (2, 2)])
    expected = {frozenset(s) for s in whole.problem().given(include=[x]).solutions()}
    rows = ["..X".ljust(20, "."), ".XXX".ljust(20, "."), "..X".ljust(20, ".")]
    picture = "\n".join(rows)
    for drawn in (picture, picture.replace(".", "#"), picture.replace(".", "#").replace("X", "a")):
        tiling = pickle.loads(pickle.dumps(Tiling(drawn, "pentominoes")))
        assert {frozenset(a.placements) for a in tiling.solutions()} == expected
        assert set(map(frozenset, tiling.problem().solutions())) == expected
    assert (len(expected), tiling.count(up_to="rotation"), tiling.count(up_to="reflection")) == (
        4, 4, 2,
    )  # fmt: skip
    assert Tiling(".X./XXX/.X.", "pentominoes:X").count() == 1  # This one is a plain board.
    assert Tiling("II##/####", "dominoes", copies=ANY).count(up_to="reflection") == 2
    assert Tiling("AA#|##|#/###|##/###", ["##"], copies=ANY, grid="ball").first() is not None
    assert "apart from those" in Tiling("II#/###", "dominoes", copies=2).explain()


@pytest.mark.parametrize(
    ("board", "pieces", "more", "message"),
    [
        ("4x4", "dominoes", {"grid": "round"}, "grid must be"),
        ("4x4", "hexiamonds", {"grid": "square"}, "belong to the grid 'triangle'"),
        ("pyramid:3", "soma", {"grid": "ball"}, "belong to the grid 'square'"),
        ("pyramid:3", "dominoes", {}, "needs the grid 'ball'"),
        ("hexagon", "hexiamonds", {}, "length of its side"),
        ("hexagon:99999", "hexiamonds", {}, "more than 1,000,000"),
        ("2x2x2", ["##"], {"grid": "hex"}, "no layers"),
        ("2x2", ["#|#"], {"grid": "hex"}, "no layers"),
        ("^^v", ["##"], {"grid": "triangle"}, "must alternate"),
        ("# #/ # #/ # #", ["##"], {"grid": "hex"}, "one space off"),
        ("4x4", "dominoes", {"wrap": "no"}, "wrap must be"),
        ("4x4", "dominoes", {"wrap": 1}, r"such as \[1\]"),
        ("4x4", "dominoes", {"wrap": [2]}, "0 to 1, not 2"),
        ("4x4", "dominoes", {"wrap": [False, True]}, "a list of axes"),
        ("##./.##", "dominoes", {"wrap": [1]}, "do not meet"),
        ("LL#/###", "trominoes", {}, "do not form piece 'L'"),
        ("a##/###", "trominoes", {}, "'a' in row 1 form none"),
        ("aa#/bb#", "dominoes", {}, "one copy too many of 'I'"),
    ],
)
def test_bad_grids_and_boards(board, pieces, more, message):
    with pytest.raises(InputError, match=message):
        Tiling(board, pieces, **more)
