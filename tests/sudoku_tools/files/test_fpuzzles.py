"""f-puzzles: its JSON and its links, in and out."""

import json
from itertools import permutations, product
from urllib.parse import quote

import pytest
from lzstring import LZString
from test_reading import PUZZLES, read
from test_structured_files import ARROWS, CAGES, sudokus

from dlx_sudoku import InputError, Layout, Sudoku
from dlx_sudoku.rules import Cage, Custom, Greater, Negative, Ratio, Sum
from dlx_sudoku.sudoku import marks_of
from dlx_sudoku.sudoku_model.notations.links import link_of
from dlx_sudoku.sudoku_tools.files import writing

ROWS = list(permutations(range(1, 5)))
BANDS = [a + b for a, b in product(ROWS, ROWS) if len({*a[:2], *b[:2]}) == 4]
GRIDS = [
    grid
    for grid in map(sum, product(BANDS, BANDS), [()] * len(BANDS) ** 2)
    if all(len({*grid[k::4]}) == 4 for k in range(4))
]
BORDERS = [(k, k + 1) for k in range(16) if k % 4 < 3] + [(k, k + 4) for k in range(12)]


def names(*cells):
    return [f"R{cell // 4 + 1}C{cell % 4 + 1}" for cell in cells]


def line(*cells, **more):
    return [{"lines": [names(*cells)], **more}]


def marked(*cells, **more):
    return [{"cells": names(*cells), **more}]


def each(*cells):
    return [{"cell": name} for name in names(*cells)]


def puzzle(cells=None, **keys):
    grid = [[(cells or {}).get(4 * r + c, {}) for c in range(4)] for r in range(4)]
    return {"size": 4, "title": "A test", "grid": grid, **keys}


def link(value):
    return "https://www.f-puzzles.com/?load=" + LZString.compressToBase64(json.dumps(value))


def written(sudoku):
    return link_of(sudoku.layout, sudoku.cells, marks_of(sudoku))


def solutions(sudoku):
    return sorted(tuple(grid.cells) for grid in sudoku.solutions())


def differ(grid, *cells):
    return len({grid[cell] for cell in cells}) == len(cells)


def joined(pairs, grid=GRIDS[7]):
    return [(a, b) for a, b in BORDERS if {grid[a], grid[b]} in pairs]


DOUBLES, STEPS = [{1, 2}, {2, 4}], [{1, 2}, {2, 3}, {3, 4}]
# Each puzzle, and what it demands of a grid whose cells are numbered from 0.
MEANINGS = [
    (puzzle(**{"diagonal-": True}), lambda g: differ(g, 0, 5, 10, 15)),
    (puzzle(**{"diagonal+": True, "diagonal-": False}), lambda g: differ(g, 3, 6, 9, 12)),
    (
        puzzle(**{"diagonal+": True, "diagonal-": True}),
        lambda g: differ(g, 3, 6, 9, 12) and differ(g, 0, 5, 10, 15),
    ),
    (
        puzzle(disjointgroups=True),
        lambda g: all(differ(g, k, k + 2, k + 8, k + 10) for k in (0, 1, 4, 5)),
    ),
    (
        puzzle(thermometer=[{"lines": [names(0, 1, 2), names(0, 4)]}]),
        lambda g: g[4] > g[0] < g[1] < g[2],
    ),
    (puzzle(palindrome=line(1, 5, 6)), lambda g: g[1] == g[6]),
    (puzzle(betweenline=line(0, 1, 2)), lambda g: g[0] < g[1] < g[2] or g[0] > g[1] > g[2]),
    (
        puzzle(renban=line(1, 2, 6, 1)),
        lambda g: sorted((g[1], g[2], g[6])) in ([1, 2, 3], [2, 3, 4]),
    ),
    (puzzle(whispers=line(1, 2, 6)), lambda g: abs(g[1] - g[2]) >= 2 <= abs(g[2] - g[6])),
    (puzzle(whispers=line(1, 2, value="3")), lambda g: abs(g[1] - g[2]) == 3),
    (puzzle(regionsumline=line(0, 1, 2)), lambda g: g[0] + g[1] == g[2]),
    (puzzle(arrow=line(0, 1, 6, cells=names(0))), lambda g: g[0] == g[1] + g[6]),
    (
        puzzle(arrow=line(1, 2, 7, 11, 10, cells=names(0, 1))),
        lambda g: 10 * g[0] + g[1] == g[2] + g[7] + g[11] + g[10],
    ),
    (puzzle(killercage=marked(1, 5, 6)), lambda g: differ(g, 1, 5, 6)),
    (
        puzzle(killercage=marked(0, 1, value="5") + marked(1, 5, 6, value=7)),
        lambda g: g[0] + g[1] == 5 and differ(g, 1, 5, 6) and g[1] + g[5] + g[6] == 7,
    ),
    (puzzle(extraregion=marked(5, 6, 9, 10)), lambda g: differ(g, 5, 6, 9, 10)),
    (
        puzzle(littlekillersum=[{"cell": "R0C4", "direction": "DL", "value": "6"}]),
        lambda g: g[2] + g[5] + g[8] == 6,
    ),
    (
        puzzle(
            sandwichsum=[
                {"cell": "R0C2", "value": "0"},
                {"cell": "R3C0", "value": "5"},
                {"cell": "R1C0"},
            ]
        ),
        lambda g: abs(g[1::4].index(1) - g[1::4].index(4)) == 1 and {g[8], g[11]} == {1, 4},
    ),
    (puzzle(odd=each(0), even=each(6, 15)), lambda g: (g[0] % 2, g[6] % 2, g[15] % 2) == (1, 0, 0)),
    (
        puzzle(maximum=each(5, 6)),
        lambda g: g[5] > max(g[1], g[4], g[9]) and g[6] > max(g[2], g[7], g[10]),
    ),
    (puzzle(minimum=each(0)), lambda g: g[0] < min(g[1], g[4])),
    (puzzle(clone=marked(0, 1, cloneCells=names(6, 7))), lambda g: g[0:2] == g[6:8]),
    (
        puzzle(quadruple=marked(1, 2, 5, 6, values=[3, 3])),
        lambda g: (g[1], g[2], g[5], g[6]).count(3) == 2,
    ),
    (
        puzzle(difference=marked(0, 1, value="2"), ratio=marked(2, 6) + marked(12, 13, value="3")),
        lambda g: abs(g[0] - g[1]) == 2 and g[2] / g[6] in (2, 0.5) and {g[12], g[13]} == {1, 3},
    ),
    (puzzle(xv=marked(0, 4, value="V")), lambda g: g[0] + g[4] == 5),
    (puzzle(negative=["xv"]), lambda g: not joined([{1, 4}, {2, 3}], g)),
    (
        puzzle(negative=["ratio"], ratio=[marked(*pair)[0] for pair in joined(DOUBLES)]),
        lambda g: joined(DOUBLES, g) == joined(DOUBLES),
    ),
    (
        puzzle(nonconsecutive=True, difference=[marked(*pair)[0] for pair in joined(STEPS)]),
        lambda g: joined(STEPS, g) == joined(STEPS),
    ),
    (puzzle({0: {"value": 2, "given": True}, 1: {"value": 3}}), lambda g: g[0] == 2),
    (
        puzzle(
            {0: {"givenPencilMarks": [1, 3]}, 1: {"centerPencilMarks": [2], "highlight": "#FF0000"}}
        ),
        lambda g: g[0] in (1, 3),
    ),
]


@pytest.mark.parametrize(("value", "test"), MEANINGS, ids=range(len(MEANINGS)))
def test_each_key_has_its_meaning_and_keeps_it_in_a_link(value, test):
    (sudoku,) = sudokus(json.dumps(value))
    assert 0 < len(expected := list(filter(test, GRIDS))) < 288
    assert solutions(sudoku) == expected
    assert sudokus(link(value)) == [sudoku]
    assert solutions(*sudokus(written(sudoku))) == expected


def test_flags_regions_and_other_sizes():
    for layout in [
        Layout(anti_king=True, anti_knight=True, nonconsecutive=True, cages=CAGES),
        Layout(box=(3, 2)),
        Layout(regions="AAABBAABBBCCCCCDDDEEDDEEE"),
        Layout(
            size=16, diagonal=True, rules=[Sum([(9, 9), (9, 10)], 10), Cage([(0, 0), (15, 15)])]
        ),
    ]:
        sudoku = Sudoku("21".ljust(layout.area, "."), layout=layout)
        assert sudokus(written(sudoku)) == [sudoku]
    latin = puzzle({k: {"region": None} for k in range(16)})
    assert sudokus(link(latin))[0].count() == 576


@pytest.mark.parametrize(
    "layout",
    [
        Layout(size=4, windoku=True, groups=[[(0, 0), (3, 3)]]),
        Layout(size=4, rules=[Greater((0, 0), [(0, 1), (2, 2)]), Greater((1, 1), (1, 2))]),
        Layout(size=4, rules=[Sum([(0, 0), (0, 1)], 4), Sum([(2, 0), (0, 2), (1, 1)], 7)]),
    ],
)
def test_a_rule_with_no_key_of_its_own_is_written_as_others(layout):
    sudoku = Sudoku("." * 16, layout=layout)
    assert solutions(*sudokus(written(sudoku))) == solutions(sudoku) != []


@pytest.mark.parametrize(
    "rules",
    [
        [Custom([(0, 0)], step=lambda _, digit: digit)],
        [Sum([(0, 0), (2, 3)], 4)],
        [Sum([(0, 0), (0, 1)], 4), Negative(sums=[5, 10])],
        [Negative(differences=[2])],
        [Negative(ratios=[2]), Ratio([(0, 0), (0, 1)], value=3)],
    ],
)
def test_a_rule_that_a_link_cannot_hold_is_an_error(rules):
    with pytest.raises(InputError, match="cannot hold"):
        link_of(Layout(size=4, rules=rules), bytes(16))


def test_the_forms_of_a_link():
    value = puzzle(thermometer=line(0, 1, 2), author="Rise? ~~~ é ÿÿ >>> 数独")
    expected, payload = sudokus(json.dumps(value, indent=2)), link(value).partition("=")[2]
    assert {"+", "/"} <= {*payload}
    for text in [
        link(value),
        f"Puzzle 7: <{link(value)}>, easy",
        f"f-puzzles.com/?load={payload.replace('+', ' ')}",
        f"https://sudokupad.app/fpuzzles{quote(payload, safe='')}?setting-nogrid=1",
        f"https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{payload}",
        f"fpuzzles{payload}",
        payload,
        f"id,link\n1,{link(value)}",
        json.dumps({"url": link(value)}),
        json.dumps([value]),
    ]:
        assert sudokus(text) == expected, text
    mixed = f"{PUZZLES[0]}\n{link(value)}\n{link(value)[:-30]}\n{PUZZLES[1]}"
    assert read(mixed, errors="none") == [PUZZLES[0], "." * 16, None, PUZZLES[1]]
    assert Sudoku(link(value)) == expected[0]
    assert Sudoku(ARROWS, layout=Layout(diagonal=True)).layout == Layout(cages=CAGES, diagonal=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (link(puzzle({0: {"region": None}})), "in no region"),
        (link(puzzle({0: {"region": 1}})), "cells, not 4"),
        (link(puzzle({0: {"value": 5, "given": True}})), "from 1 to 4"),
        (link(puzzle(thermometer=line(0, 16))), "'thermometer', R5C1 is outside"),
        (link(puzzle(odd=[{"cell": "A1"}])), "'odd', 'A1' is not a cell"),
        (link(puzzle(arrow=[{"cells": 3}])), "'arrow', an entry"),
        (link(puzzle(killercage=marked(0, 1, value="5") * 2, negative=["xv"])), "'killercage'"),
        (link(puzzle(size=9)), "'size' rows"),
        (link([]), "holds no puzzle"),
        (link(puzzle())[:-9], "cut off"),
        ("f-puzzles.com/?load=////", "damaged"),
        (link(puzzle()) + "A" * 40_000, "at most 32,000"),
        (f"{link(puzzle())} {link(puzzle())}", "two"),
        ("https://f-puzzles.com/?id=abc123", "give the long one"),
        ("https://sudokupad.app/abc123", "give the long one"),
    ],
    ids=range(15),
)
def test_what_cannot_be_read(text, message):
    pytest.raises(InputError, read, text).match(message)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("ruleset", {"ruleset": "Row 1 rises from left to right."}),
        ("ruleset", {"ruleset": "Normal sudoku rules apply; row 1 rises."}),
        ("ruleset", {"ruleset": "Normal sudoku rules apply; cells that touch at a corner differ."}),
        ("metadata", {"metadata": {"title": "Up", "rules": "Row 1 rises."}}),
        ("cage", {"cage": marked(0, value="rules: Row 1 rises.")}),
        ("killercage", {"killercage": marked(0, 1, value="DR3")}),
        ("line", {"line": line(0, 1)}),
        ("circle", {"circle": marked(3)}),
        ("entropicline", {"entropicline": line(0, 1, 2)}),
        ("antiqueen", {"antiqueen": True}),
        ("negative", {"negative": ["quadruple"]}),
        ("slow", {"thermometer": line(0, 1, slow=True)}),
        ("unique", {"killercage": marked(0, 1, value="3", unique=False)}),
    ],
)
def test_what_is_unread_needs_one_solution(name, keys):
    for text in (link(puzzle(**keys)), json.dumps(puzzle(**keys))):
        pytest.raises(InputError, read, text).match(rf"^<text>:1: '{name}'.*ignore=\['{name}'\]")
        assert read(text, ignore=[name]) == ["." * 16]
    pytest.raises(InputError, Sudoku, link(puzzle(**keys))).match(f"^'{name}'")
    assert Sudoku(link(puzzle(**keys)), ignore=[name]).clues == 0
    clues = {k: {"value": digit, "given": True} for k, digit in enumerate(GRIDS[0][:15])}
    assert Sudoku(link(puzzle(clues, **keys, solution=GRIDS[0]))).clues == 15
    for stored in ({"solution": GRIDS[1]}, {"text": marked(0, value=f"solution: {GRIDS[1]}")}):
        pytest.raises(InputError, read, link(puzzle(clues, **keys, **stored))).match("stored")


def test_what_a_cell_holds_may_be_unread():
    for cell, name in [
        ({"doubler": True}, "doubler"),
        ({"c": "#A8A8A8"}, "c"),
        ({"value": 1}, "value"),
    ]:
        pytest.raises(InputError, read, link(puzzle({0: cell}))).match(f"'{name}'.* was not read")


def test_what_holds_no_rule():
    drawn = {"renban": line(0, 1), "line": line(0, 1), "cage": marked(0, value="msgcorrect: Yes!")}
    words = {"ruleset": "Normal sudoku rules apply.", "metadata": {"author": "Me", "rules": ""}}
    value = puzzle(**drawn, **words, foglight=names(0), xsum=[], solution=[1] * 16, version=2)
    assert read(link(value)) == ["." * 16]


@pytest.mark.parametrize("total", [1, 2, 8, 99])
def test_a_sum_that_cannot_be_met_reads_back(total):
    sudoku = Sudoku("." * 16, layout=Layout(size=4, rules=[Sum([(0, 0), (0, 1)], total)]))
    assert Sudoku(sudoku.link()).count() == sudoku.count() == 0


def test_links_as_a_format():
    sudoku = Sudoku(PUZZLES[0])
    columns = {"puzzle": sudoku.cells * 2, "solution": sudoku.solve().cells * 2}
    for shown, entered in [("puzzle", sudoku.clues), ("solution", 81)]:
        text = writing.as_links(writing.Table(Layout(), columns, (shown,))).decode()
        assert sudokus(text) == [sudoku] * 2
        value = json.loads(LZString.decompressFromBase64(text.split()[1].partition("=")[2]))
        assert bytes(value["solution"]) == sudoku.solve().cells
        assert sum("value" in cell for row in value["grid"] for cell in row) == entered
    words = writing.Table(Layout(), {"puzzle": [None], "solution": ["invalid"]}, ("solution",))
    assert writing.as_links(words) == b"invalid\n"
