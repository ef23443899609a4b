"""Boards and pieces."""

import io
import pickle
import random
from itertools import permutations, product
from xml.etree import ElementTree

import pytest

from dlx_sudoku import InputError, SearchTimeout, Tiling
from dlx_sudoku.tiling.files import read_board, read_shapes

ANY = (0, None)


def test_small_cases(engine):
    assert Tiling("1x3", ["##"]).count() == 0
    assert Tiling("1x3", ["##"], gaps=True).count() == 2
    assert Tiling(".##/##.", ["##./.##"]).count() == 1
    assert Tiling(".##/##.", ["##./.##"], flips=False).first() is None
    assert Tiling([(5, 5), (5, 6)], {"D": "##"}).first().placements == (("D", ((5, 5), (5, 6))),)
    assert Tiling("2x2x2", "dominoes", copies=4).count() == 9
    assert Tiling("1x2", ["#|#"]).count() == 1


def test_orientations():
    four, five = (Tiling("1x1", name).orientations for name in ("tetrominoes", "Pentominoes"))
    assert [len(shapes) for shapes in (four["T"], four["S"], five["F"], five["X"])] == [4, 4, 8, 1]
    assert sum(map(len, five.values())) == 63


@pytest.mark.parametrize(
    ("tiling", "up_to", "total"),
    [
        (Tiling("5x8", "tetrominoes", copies=2), None, 3106),
        (Tiling("6x10", "pentominoes"), None, 9356),
        (Tiling("6x10", "pentominoes"), "reflection", 2339),
        (Tiling("3x3x3", "soma"), None, 11_520),
        (Tiling("3x3x3", "soma"), "rotation", 480),
        (Tiling("3x3x3", "soma"), "reflection", 240),
        (
            Tiling("/".join(["#" * 8] * 3 + ["###..###"] * 2 + ["#" * 8] * 3), "pentominoes"),
            "reflection",
            65,
        ),
        (Tiling("6x6", "dominoes", copies=ANY), "reflection", 930),
        (Tiling("8x8", "dominoes", copies=ANY, gaps=True), None, 179_788_343_101_980_135),
    ],
)
def test_published_counts(tiling, up_to, total):
    assert tiling.count(up_to=up_to) == total


def classes(tiling, mirrors):
    """By listing the tilings, and taking the least image of each. Pieces are known by shape."""
    dimensions = len(tiling.board[0])

    def images(arrangement):
        for axes, signs in product(
            permutations(range(dimensions)), product((1, -1), repeat=dimensions)
        ):
            odd = signs.count(-1) + sum(a > b for k, a in enumerate(axes) for b in axes[k:])
            turn = {c: [s * c[a] for a, s in zip(axes, signs, strict=True)] for c in tiling.board}
            low = [min(values) for values in zip(*turn.values(), strict=True)]
            turn = {c: tuple(v - m for v, m in zip(to, low, strict=True)) for c, to in turn.items()}
            if set(turn.values()) == set(tiling.board) and (mirrors or odd % 2 == 0):
                yield tuple(
                    sorted(tuple(sorted(map(turn.get, p.cells))) for p in arrangement.placements)
                )

    return len({min(images(arrangement)) for arrangement in tiling.solutions()})


@pytest.mark.parametrize("seed", range(120))
@pytest.mark.no_cover
def test_counts_up_to_symmetry_match_a_listing(seed):
    rng = random.Random(seed)
    board = rng.choice(
        ["3x3", "2x4", "3x4", "###/#.#/###", ".##./####/.##.", "2x2x2", "##./###/.##"]
    )
    flips = rng.random() < 0.5
    shapes = ["#", "##", "##/#.", "###", "##/##", ".##/##."]
    if not flips and board != "2x2x2":
        shapes += ["##./.##", "###/#..", "###/..#"]
    pieces = dict(enumerate(rng.sample(shapes, rng.randint(1, 3))))
    copies = {name: rng.choice([1, 2, (0, 1), (0, 2), (1, 3), (2, None), ANY]) for name in pieces}
    tiling = Tiling(
        board,
        pieces,
        copies=copies,
        flips=flips,
        gaps=rng.random() < 0.5 and "#" not in pieces.values(),
    )
    assert tiling.count() == tiling.problem().count()
    assert tiling.count(up_to="rotation") == classes(tiling, False)
    assert tiling.count(up_to="reflection") == classes(tiling, True)


def test_the_wrong_area_is_found_without_a_search():
    assert Tiling("999x999", "dominoes", copies=ANY).count() == 0
    assert "exactly 998,001" in Tiling("999x999", "dominoes", copies=ANY).explain()
    assert (
        Tiling("8x8", "pentominoes").explain() == "the pieces cover 60 cells, but the board has 64"
    )
    assert "at least 60" in Tiling("5x5", "pentominoes", gaps=True).explain()
    assert Tiling("1x4", "tetrominoes:O").explain().startswith("no option covers")
    assert Tiling("2x2", "tetrominoes:o").explain() is None


def test_a_timeout_gives_no_misleading_count():
    with pytest.raises(SearchTimeout) as caught:
        Tiling("3x4x5", "pentominoes").count(up_to="rotation", timeout=0.05)
    assert caught.value.partial is None


@pytest.mark.parametrize(
    "picture",
    [
        "##./###",
        "\n  ##\n  ###\n",
        "x X .\r\nx x x",
        "1,1,0\n1,1,1",
        "#;#;\n#;#;#",
        "#\t#\t\n#\t#\t#",
        "oo-/ooo",
    ],
)
def test_pictures(picture):
    expected = ((0, 0), (0, 1), (1, 0), (1, 1), (1, 2))
    assert Tiling(picture, []).board == read_board(io.StringIO(f"// mine\n{picture}")) == expected


@pytest.mark.parametrize(
    ("board", "pieces", "more", "message"),
    [
        ("0x5", "soma", {}, "board has no cells"),
        ("6 by 10", "soma", {}, "no size"),
        ("9999x9999", "soma", {}, "more than 1,000,000"),
        ("##\n\n##", "soma", {}, "empty line"),
        ([(0, 0), (0, 0, 1)], "soma", {}, "two coordinates"),
        (7, "soma", {}, "must be a size"),
        ("3x9", "soma", {}, "piece 'A' is not flat"),
        ("2x2", "nonominoes", {}, "standard sets are"),
        ("2x2", "pentominoes:Q", {}, "there is no 'Q'"),
        ("2x2", 5, {}, "pieces must be"),
        ("2x2", {"A": "..."}, {}, "piece 'A' has no cells"),
        ("2x2", "dominoes", {"copies": {"Z": 1}}, "'Z', which is no piece"),
        ("2x2", "dominoes", {"copies": (2, 1)}, "piece 'I'"),
        ("500x500", "pentominoes", {"copies": ANY}, "placements could have more"),
    ],
)
def test_bad_tilings(board, pieces, more, message):
    with pytest.raises(InputError, match=message):
        Tiling(board, pieces, **more).count()


def test_piece_files():
    shapes, copies = read_shapes(
        io.StringIO("// set\nL: 1-2\n\n#.\n##\nbar: any\n###\n\n\n#\nI:2:\n##")
    )
    assert list(shapes) == ["L", "bar", "3", "I"]
    assert list(map(len, shapes.values())) == [3, 3, 1, 2]
    assert copies == {"L": (1, 2), "bar": ANY, "I": (2, None)}
    for text, message in [
        ("", "empty"),
        ("A:\n#\nA:\n#", ":3: .*two pieces"),
        ("A: few\n#", ":1: copies"),
        ("A:\n", "no cells"),
    ]:
        with pytest.raises(InputError, match=message):
            read_shapes(io.StringIO(text))


def test_arrangements_draw_themselves():
    tiling = Tiling("##./###", {"[b]<": "##", "&": "##"}, gaps=True)
    arrangement = tiling.first()
    assert str(arrangement) == "AA\nBB."
    assert arrangement == tiling.decode([*tiling.problem().first(), "other"])
    assert arrangement == pickle.loads(pickle.dumps(tiling)).first()
    assert arrangement.__rich__().plain.split() == [*"AABB."]
    svg = ElementTree.fromstring(arrangement._repr_svg_())
    assert sorted(text.text for text in svg.iterfind(".//{*}text")) == [*".AABB"]
    assert str(Tiling("1x2x2", {"D": "##", "E": "##"}).first()) in (
        "DE DE",
        "ED ED",
        "DD EE",
        "EE DD",
    )
    assert repr(tiling) == "<Tiling: 5 cells, 2 pieces>"
    pytest.raises(InputError, tiling.count, up_to="scale")
    pytest.raises(InputError, tiling.decode, None)


def test_a_wrong_area_does_not_hide_a_wrong_argument():
    tiling = Tiling("8x8", "pentominoes:F,I,L", copies={"I": (1, 2)})
    assert (tiling.copies["I"], tiling.gaps, tiling.first()) == ((1, 2), False, None)
    pytest.raises(InputError, tiling.count, up_to="rotation", workers=0)
    pytest.raises(InputError, tiling.solutions, -1)


def test_spaces_part_cells_and_dots_are_holes():
    assert Tiling("# #", ["#.#"]).board == ((0, 0), (0, 1))
    assert Tiling("# #", ["#.#"]).pieces[0] == ((0, 0), (0, 2))
