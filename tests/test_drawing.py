"""Pictures in SVG, in a terminal and in a book."""

import io
import re
from xml.etree import ElementTree

import pytest
from rich.console import Console
from rich.panel import Panel

from dlx_sudoku import InputError, Layout, Sudoku, Tiling
from dlx_sudoku.drawing.figures import Area, Label, Lines
from dlx_sudoku.drawing.pages import Album
from dlx_sudoku.rules import Ratio, Sandwich, Sum, Thermo
from dlx_sudoku.sudoku_model.layout.marks import implied_marks
from dlx_sudoku.sudoku_model.layout.pictures import PATTERN, PLACED, REMOVED, picture_of

SMALL = Sudoku("1..4..1..3..4..3")
CAGES = [(6, [(0, 0), (1, 0), (1, 1)]), (5, [(0, 1), (0, 2)])]


def blank(**rules):
    layout = Layout(**rules)
    return picture_of(layout, bytes(layout.area), bytes(layout.area))


def marks(picture, kind):
    return [mark for mark in picture.figure().marks[0].marks if isinstance(mark, kind)]


def printed(renderable, width):
    console = Console(file=io.StringIO(), width=width)
    console.print(renderable, crop=False)
    return console.file.getvalue()


def test_cages_are_dashed_and_show_their_totals():
    picture = blank(size=4, cages=CAGES)
    (dashed,) = [lines.ends for lines in marks(picture, Lines) if lines.dash]
    corners = [(3, 3), (33, 3), (33, 39), (69, 39), (69, 69), (3, 69)]
    expected = set(map(frozenset, zip(corners, corners[1:] + corners[:1], strict=True)))
    assert expected < set(map(frozenset, dashed))
    assert len(dashed) == 6 + 4
    assert [(label.text, label.x // 36) for label in marks(picture, Label)] == [("6", 0), ("5", 1)]
    assert picture.boxed().plain.split("\n")[:5] == [
        "┌6──┬5──┬───┬───┐",
        "│ . ╎ . : . ╎ . │",
        "│   └╌╌╌┼╌╌╌┘   │",
        "│ .   . │ .   . │",
        "├───────┼───────┤",
    ]


def sheet(pictures, **pages):
    album = Album("svg", **pages)
    for picture in pictures:
        album.add(picture)
    return album.svg()


def test_shaded_groups_can_be_told_apart():
    fills = [area.color for area in marks(blank(diagonal=True, windoku=True), Area)]
    assert sorted(map(fills.count, set(fills))) == [5, 12, 24]
    picture = blank(groups=[[(0, 0), (1, 1)], [(1, 1), (4, 4)]], anti_knight=True)
    assert [label.text for label in marks(picture, Label)] == ["a", "ab", "b"]
    assert "knight" in picture.svg()
    assert "knight" in sheet([picture])


def test_pencil_marks_and_highlights():
    pencil = implied_marks(SMALL.layout, SMALL.cells)
    step = {"pattern": [(1, 0, 2), (1, 0, 3)], "placed": [(0, 1, 2)], "removed": [(1, 0, 2)]}
    picture = picture_of(SMALL.layout, SMALL.cells, SMALL.cells, pencil, **step)
    assert [area.color for area in marks(picture, Area)] == [PLACED, REMOVED, PATTERN]
    assert len(marks(picture, Label)) == sum(pencil)
    assert picture.boxed().plain.split("\n")[2].split() == ["│", "23", "24", "│", "1", "2", "│"]
    assert "a &lt; b" in picture.svg("a < b")


@pytest.mark.parametrize("width", [40, 24, 13, 7])
def test_a_narrow_terminal_loses_and_wraps_nothing(width):
    for thing in (Sudoku("123456789" + "." * 72), Tiling("1x20", ["####"], copies=5).first()):
        text = printed(thing, width)
        assert max(map(len, text.split("\n"))) <= width
        assert sorted("".join(text.split()).replace("─", "")) == sorted(
            "".join(printed(thing, 80).split()).replace("─", "")
        )
    assert "│123│456│789│" in printed(Sudoku("123456789" + "." * 72), 13)
    assert len(printed(Panel.fit(SMALL), 80).split("\n")[0]) == 13 + 4


def test_a_sheet_tells_a_browser_its_pages():
    svg = ElementTree.fromstring(sheet([blank()] * 5, per_page=4, paper="letter"))
    assert (svg.get("width"), svg.get("height")) == ("215.9mm", "558.8mm")
    assert "size: 215.9mm 279.4mm; margin: 0" in svg.find("{*}style").text
    pytest.raises(InputError, sheet, [], per_page=5)
    pytest.raises(InputError, sheet, [], paper="a3")


def test_a_killer_and_a_jigsaw_have_even_columns_in_a_terminal():
    cages = [(17, [(0, 0), (0, 1)]), (3, [(4, 4), (5, 4)])]
    for picture in blank(cages=cages), blank(regions="AAAABBBBCCDDCCDD"):
        for row in picture.boxed().plain.split("\n")[1::2]:
            assert [k for k, c in enumerate(row) if c == "."] == list(range(2, len(row), 4))


def test_rules_are_drawn_where_they_are():
    clues = [Sandwich(15, row=2), Sum([(0, 6), (1, 7), (2, 8)], 12), Sum([(4, 4), (4, 5)], 10)]
    picture = blank(rules=[*clues, Thermo([(0, 0), (1, 1)]), Ratio([(7, 0), (8, 0)], value=3)])
    spots = {
        t.text: (round(t.y / 36 - 0.5, 1), round(t.x / 36 - 0.5, 1)) for t in marks(picture, Label)
    }
    assert spots == {"15": (2, -1), "12": (-0.9, 5.1), "X": (4, 4.5), "3": (7.5, 0)}
    assert [((18, 18), (54, 54))] in [lines.ends for lines in marks(picture, Lines)]
    assert picture.figure().width == blank().figure().width + 36
    assert "from its bulb: r1c1-r2c2." in printed(picture.boxed(), 80)
    assert "15 in row 3" in picture.boxed().plain


def test_two_clues_for_one_place_outside_the_grid_stand_apart():
    rules = [Sandwich(12, row=5), Sum([(6, 0), (7, 1), (8, 2)], 20)]
    svg = Sudoku("." * 81, layout=Layout(rules=rules))._repr_svg_()
    (x, y), (other_x, other_y) = (
        map(float, re.search(rf'x="([-\d.]+)" y="([-\d.]+)"[^>]*>{total}<', svg).groups())
        for total in (12, 20)
    )
    assert min(abs(x - other_x), abs(y - other_y)) > 20
