"""The forms of rules that are read beside a grid. test_unread.py has all that is not."""

import io
import json
from pathlib import Path

import pytest
from models import JIGSAW
from test_reading import PUZZLES, SOLUTIONS, block, boxed, read, records, rows
from test_structured_files import ARROWS, CAGES, nested, sudokus

from dlx_sudoku import InputError, Layout, Sudoku, read_cover, read_sudokus
from dlx_sudoku.rules import Custom, Negative, Sandwich, Thermo
from dlx_sudoku.sudoku_tools.files import writing

A, B = PUZZLES[:2]
E, SOLVED = "." * 16, "4321214334121234"
K = [[7, [[0, 0], [0, 1]]], [5, [[1, 3], [2, 3]]], [4, [[2, 0], [3, 0]]], [5, [[2, 1], [2, 2]]]]
KILLER = Sudoku(E, layout=Layout(size=4, cages=K))
COVER = [
    [int(SOLVED[k]) + int(SOLVED[k + 1]), [divmod(k, 4), divmod(k + 1, 4)]] for k in range(0, 16, 2)
]
P, R = "0002401000000300", "1112312233423444"
JIGSAW_4 = Sudoku(P, layout=Layout(regions=R))
LETTERS, FROM_ZERO = (R.translate(str.maketrans("1234", to)) for to in ("abcd", "0123"))


def spelled(cell, cages=K):
    return [[total, [cell(*place) for place in places]] for total, places in cages]


def lines(text, between=""):
    return "".join(between.join(row) + "\n" for row in rows(text, int(len(text) ** 0.5)))


@pytest.mark.parametrize(
    "record",
    [
        *(
            {"puzzle": E, "cages": spelled(cell)}
            for cell in [
                lambda r, c: [r, c],
                lambda r, c: [r + 1, c + 1],
                lambda r, c: f"R{r + 1}C{c + 1}",
                lambda r, c: f"r{r}c{c}",
                lambda r, c: f"{r + 1}-{c + 1}",
                lambda r, c: f"{r},{c}",
                lambda r, c: {"row": r, "col": c},
            ]
        ),
        {"puzzle": E, "cages": [{"sum": total, "cells": cells} for total, cells in K]},
        {
            "givens": E,
            "zones": [{"id": 3, "at": cells, "target": str(total)} for total, cells in K],
        },
        {"board": rows([0] * 16, 4), "sums": [[cells, float(total)] for total, cells in K]},
        {"puzzle": E, "cages": [[total, *cells] for total, cells in K], "type": "killer"},
        {"puzzle": E, "extra": {"cages": K}, "killer": True, "cage_count": 4},
        {"puzzles": [E], "cages": K},
        {"size": 4, "cages": K},
        {"size": 4, "cages": K, "url": "https://example.com/1"},
        {"puzzle": E, "hints": K},
        {"puzzle": E, "areas": [{"cage_id": 0, "sum": t, "length": 2, "cells": c} for t, c in K]},
        {"size": 4.0, "cages": K, "solution": SOLVED},
        {"answer": SOLVED, "cages": K},
        {"layout": {"size": 4, "cages": K}},
        {"layout": {"cages": K}, "solution": SOLVED},
        [E, K],
        [[K, E, SOLVED]],
    ],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_cages_in_json(record, indent):
    assert sudokus(json.dumps(record, indent=indent)) == [KILLER]


def test_cages_elsewhere():
    assert str(KILLER.solve()) == SOLVED
    as_python = [(total, list(map(tuple, cells))) for total, cells in K]
    for text in [
        f'puzzle,cages\n{E},"{K}"',
        f"cages;id;givens\n{as_python};7;{E}",
        f'size,cages\n4,"{K}"',
        f'My killers,\n\nPuzzle,Layout\n{E},"{{""size"": 4, ""cages"": {K}}}"',
        f"{E},{K}",
        f"{E} {SOLVED} {K}",
        f"{E}\n{K}",
        f"{K}\n\n{lines(E)}",
    ]:
        assert sudokus(text) == [KILLER], text
        assert records(text, scanning=True) == records(text, scanning=False)


def test_cages_that_cover_a_grid_are_a_puzzle():
    expected = Sudoku(E, layout=Layout(size=4, cages=COVER))
    numbers = [spelled(lambda r, c, k=k: 4 * r + c + k, COVER) for k in (0, 1)]
    for value in (COVER, {"cages": COVER}, *numbers):
        assert sudokus(json.dumps(value)) == sudokus(json.dumps(value, indent=1)) == [expected]
        assert (
            sudokus(f"{json.dumps(value)}\n" * 2)
            == sudokus(json.dumps([value] * 2))
            == [expected] * 2
        )
    record = {
        "cages": [[3, [[0, 0], [0, 1]]], [7, [[1, 0], [1, 1]]]],
        "solution": "1234341221434321",
    }
    assert sudokus(json.dumps(record))[0].count() == 48


def test_a_killer_string_beside_its_clues():
    expected = [Sudoku(A, layout=Layout(cages=CAGES))]
    for text in (
        f"{A} {ARROWS}",
        f'puzzle,cages\n{A},"{ARROWS}"',
        json.dumps({"puzzle": A, "k": ARROWS}),
        json.dumps({"givens": A, "cages": ARROWS}),
    ):
        assert sudokus(text) == expected


@pytest.mark.parametrize("regions", [R, LETTERS, FROM_ZERO])
@pytest.mark.no_cover
def test_regions(regions):
    solution = "1432421331242341"
    assert str(JIGSAW_4.solve()) == solution
    as_lists = [[divmod(k, 4) for k in range(16) if regions[k] == name] for name in set(regions)]
    as_numbers = [[4 * r + c for r, c in cells] for cells in as_lists]
    for text in [
        *(
            json.dumps({"puzzle": P, name: value}) + "\n"
            for name in ("regions", "shape", "grid")
            for value in (
                regions,
                list(regions),
                rows(regions, 4),
                rows(list(regions), 4),
                as_lists,
            )
        ),
        json.dumps([regions, P]) + "\n",
        json.dumps({"puzzle": P, "boxes": as_numbers}),
        json.dumps({"puzzle": P, "constraints": [{"id": "a", "cells": c} for c in as_lists]}),
        f"<a><puzzle>{P}</puzzle><map>{regions}</map></a>",
        f"puzzle,regions\n{P},{regions}\n",
        f"map;solution;start\n{regions};{solution};{P}\n",
        f"1,{P},{' '.join(rows(regions, 4))}\n",
        *(gap.join(pair) + "\n" for gap in " ,\t:\n" for pair in [(P, regions), (regions, P)]),
        f"{' '.join(P)} {regions}\n",
        *(f"{lines(P, ' ')}{gap}{lines(regions, ' ')}\n" for gap in ("", "\n", "Regions:\n")),
        *(f"{lines(regions)}{gap}{lines(P)}\n" for gap in ("", "\n", "----+----\n")),
    ]:
        assert sudokus(text) == [JIGSAW_4], text
        if "<" not in text and regions == R:
            assert sudokus(text * 2) == [JIGSAW_4] * 2, text
            assert records(text * 2, scanning=True) == records(text * 2, scanning=False)


def test_regions_of_other_sizes_and_far_down_a_file():
    five = "AAABBAABBBCCCCCDDDEEDDEEE"
    for regions in (five, "".join(JIGSAW.split())):
        sudoku = Sudoku("12".ljust(len(regions), "."), layout=Layout(regions=regions))
        for text in (f"{sudoku} {regions}", lines(regions) + "\n" + lines(str(sudoku))):
            assert sudokus(text) == [sudoku]
    assert read(f"{'1'.ljust(25, '.')} {five}\n{'2'.ljust(25, '.')}", errors="none")[1] is None
    for plain, ruled in [
        (P, f"{P} {R}"),
        (f"{P},", f"{P},{R}"),
        (f'{{"puzzle": "{P}", "x": 1}}', f'{{"puzzle": "{P}", "x": "{R}"}}'),
    ]:
        assert sudokus(f"{plain}\n" * 500 + ruled, layout=Layout(size=4))[-1] == JIGSAW_4
    assert sudokus(f"{P} 1122112233443344") == [Sudoku(P)]


def test_flags_beside_a_puzzle():
    for text in [
        json.dumps({"puzzle": E, "layout": {"diagonal": True}}),
        json.dumps({"puzzle": E, "isDiagonal": 1, "windoku": False}),
        json.dumps({"puzzle": E, "variant": "Diagonal Sudoku"}),
        json.dumps({"puzzle": E, "constraints": ["diagonal"]}),
        json.dumps({"diagonal": True, "puzzles": [E]}),
        f'<a><puzzle diagonal="true">{E}</puzzle></a>',
        f"givens,diagonal\n{E},TRUE",
        f'puzzle,layout\n{E},"{{""diagonal"": true}}"',
        f"<a><puzzle>{E}</puzzle><diagonal/></a>",
    ]:
        assert [sudoku.count() for sudoku in sudokus(text)] == [48], text
    sides = {"puzzle": "." * 36, "boxWidth": 2, "box_rows": 3}
    assert sudokus(json.dumps(sides))[0].layout == Layout(box=(3, 2))
    record = {"puzzle": "." * 36, "box": [3, 2], "groups": [[[0, 0], [5, 5]]], "anti-knight": True}
    expected = Layout(box=(3, 2), groups=record["groups"], anti_knight=True)
    assert sudokus(json.dumps(record))[0].layout == expected


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"layout": {"antiknight": True}}, "'antiknight'; the nearest is 'anti_knight'"),
        ({"layout": {"size": 4, "thermos": []}}, "no keyword 'thermos'"),
        ({"cages": [[3, [[1, 1], [1, 2]]]]}, "from 0 or from 1"),
        ({"cages": [*K, [9, [[0, 3], [0, 2]]]]}, "out of reach"),
        ({"cages": K, "sums": K[:1]}, "twice"),
        ({"cages": K, "layout": {"cages": K[:1]}}, "differ"),
    ],
)
def test_a_rule_that_cannot_be_read_is_an_error(record, message):
    text = json.dumps({"puzzle": E, **record})
    pytest.raises(InputError, read, text).match(message)
    assert read(f'{text}\n{{"puzzle": "{E}"}}', errors="none") == [None, E]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"cages": K}), "a grid or a 'size'"),
        (f"{P}\n{P}\n{R}", "in pairs"),
        (f"{R}\n{P}\n{P}", "in pairs"),
        (f"{P}\n{R}\n{P}", "in pairs"),
        (f'{{"puzzle": "{P}", "thermos": [[0, 1]],}}', "not valid JSON"),
    ],
)
def test_a_rule_in_text_that_cannot_be_placed_is_an_error(text, message):
    pytest.raises(InputError, read, text).match(message)
    assert records(text, scanning=True) == records(text, scanning=False)


def test_ids_and_times_are_no_puzzles():
    grid = "1234341221434321"
    assert read(f"{'1' * 81}\n{''.join(k * 9 for k in '123456789')}\n{A}")[2] == A
    for name in ("puzzle_id", "ref"):
        assert read(json.dumps({name: "4x4_hard_1234567", "solution": grid})) == [grid]
    assert read(f"puzzle_id,solution\n4x4_2024_1234567,{grid}") == [grid]
    assert read(json.dumps({"puzzle_id": "1000000000000001", "solution": grid})) == [grid]
    assert read(f"puzzle_id,solution\n1000000000000001,{grid}") == [grid]
    for stamp in [
        "2026-03-14T09:26:53.123456789Z",
        "2026-03-14 09:26:53,123456789+01:00",
        "20260314T092653.123456789Z",
        "14.03.2026 09:26:53",
        "v1.2.3 1710408413.123456789",
        "123e4567-e89b-12d3-a456-426614174000",
    ]:
        for text, puzzle in [(A, A), (block(A), A), (P, str(Sudoku(P)))]:
            assert read(f"{stamp}\n{text}\nSaved {stamp}\n{text}") == [puzzle] * 2


@pytest.mark.parametrize("word", ["N/A", "NA", "None", "<NA>", "#N/A", "to do", "-", "7"])
def test_a_table_of_one_column_keeps_its_rows(word):
    assert read(f"puzzle\n{A}\n{word}\n{B}", errors="none") == [A, None, B]
    assert read(f'"Puzzle"\n{word}\n{B}', errors="none") == [None, B]
    assert read(f"Puzzles\nEasy\n{A}\nN/A\nHard\n{B}", errors="none") == [A, None, B]
    assert read(f"Puzzle\n{boxed(A, '|', '---' + chr(10))}") == [A]


def test_numbers_as_programs_write_them():
    with_nan = [[float(cell) for cell in row] for row in nested(A, "nan")]
    assert read(json.dumps({"board": with_nan})) == read(json.dumps(with_nan)) == [A]
    assert read("\n".join(" ".join(map(str, row)) for row in with_nan)) == [A]
    assert read(json.dumps({"puzzle": A, "layout": {"size": 9.0}})) == [A]


@pytest.mark.parametrize("group", ["#23", "23#", "-23", "23-", "2-3", "*23#", "@23", "23 #"])
def test_signs_beside_pencil_marks(group):
    text = "1 2 {0} 4\n{0} 4 1 2\n| 2 3 | {0} 12 |\n4 12 2 {0} # a note"
    assert read(text.format(group)) == read(text.format("23"))


@pytest.mark.parametrize(
    ("version", "cell"),
    [(1, "{}|1,2,|{}|"), (1, "{}|-|{}|"), (2, "{}|0|{}|"), (2, "{}|37||{}|"), (4, "{}|0|511|{}|")],
)
def test_a_saved_game_of_opensudoku(version, cell):
    played = [digit if k % 2 else A[k].replace(".", "0") for k, digit in enumerate(SOLUTIONS[A])]
    cells = "".join(cell.format(digit, int(A[k] == ".")) for k, digit in enumerate(played))
    game = f"version: {version}\n{cells}"
    escaped = game.replace("\n", "&#10;")
    for text in (
        game,
        f'<a><game data="{game}"/></a>',
        f'<a><game time="7" data="{escaped}"/></a>',
    ):
        assert read(text) == [A]
    assert read(f"{game}\n{game[:-12]}\n{game}", errors="none") == [A, None, A]


def test_a_game_id_of_solo_is_an_error():
    for text in ["3x3k:zzzc," + "ab_c_aa_b_" * 10, "3x3:" + "a1b2_3c" * 9, "9j:zzzc," + "a_" * 50]:
        pytest.raises(InputError, read, text).match("Solo")
    assert read(f"3x3:{A.replace('.', '0')}\n9x9:{B.replace('.', 'x')}") == [A, B]


def test_every_rule_travels_in_jsonl_and_csv():
    custom = Custom([(0, 0), (1, 1)], step=lambda total, d: total + d, accept=(5).__eq__, label="é")
    rules = [Thermo([(0, 0), (0, 1)]), Sandwich(0, row=0), Negative(sums=[5]), custom]
    layout = Layout(size=4, disjoint=True, nonconsecutive=True, rules=rules)
    table = writing.Table(layout, {"puzzle": bytes(16)}, ("puzzle",))
    for text in (writing.as_jsonl(table), writing.csv_header(table) + writing.as_csv(table)):
        assert sudokus(text.decode()) == [Sudoku(E, layout=layout)]
    assert not writing.holds("line", table)
    assert not writing.holds("grid", table)


def test_the_flags_that_a_format_needs():
    table = writing.Table(Layout(box=(3, 2), symbols="ABCDEF", diagonal=True), {}, ("puzzle",))
    assert writing.flags_to_read(table) == "--box 3x2 --symbols ABCDEF --diagonal"


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("data/files-2/*")), ids=lambda p: p.name
)
def test_the_files_of_the_last_release_are_read_whole(path):
    if path.suffix == ".dlx":
        problem = read_cover(path)
        assert (problem.bounds, problem.costs) == ({"q": (1, 2)}, {0: 1, 1: 2, 2: 5})
        assert problem.options == {0: {"p": None, "s": "red"}, 1: ("q",), 2: ("p", "q")}
        return
    written = [json.loads(line) for line in path.with_suffix(".jsonl").read_text().splitlines()]
    expected = [Sudoku(r["puzzle"], layout=Layout(**r.get("layout", {}))) for r in written]
    assert list(read_sudokus(path)) == list(read_sudokus(io.StringIO(path.read_text()))) == expected
    assert [str(sudoku.solve()) for sudoku in expected] == [r["solution"] for r in written]
