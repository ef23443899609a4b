"""JSON, XML and CSV; pencil marks and killers; and the layouts that records carry."""

import csv
import io
import json

import pytest
from models import JIGSAW
from test_reading import PUZZLES, SOLUTIONS, SUDOKUS, block, boxed, read, records, rows

from dlx_sudoku import InputError, Layout, Sudoku, generate_grids, read_sudokus
from dlx_sudoku.sudoku_tools.files import cursor, writing
from dlx_sudoku.sudoku_tools.files.reading import read_batches

A, B, C = PUZZLES[:3]
GRIDS = [SOLUTIONS[puzzle] for puzzle in (A, B, C)]
MARKS = "".join(
    str(digit) if digit in cell else "."
    for row in SUDOKUS[0].candidates
    for cell in row
    for digit in range(1, 10)
)


def sudokus(text, **more):
    return list(read_sudokus(io.StringIO(text), **more))


def numbers(puzzle, blank=0):
    return [blank if cell == "." else int(cell) for cell in puzzle]


def nested(puzzle, blank=0):
    return rows(numbers(puzzle, blank))


DOCUMENTS = {
    "a board": ({"board": nested(A)}, [A]),
    "bare rows": (nested(A), [A]),
    "nulls": ({"board": nested(A, None), "solution": nested(GRIDS[0])}, [A]),
    "flat": ([numbers(A), numbers(B, None)], [A, B]),
    "flat, with nulls": (numbers(A, None), [A]),
    "strings as cells": ({"board": rows([c.strip(".") for c in A])}, [A]),
    "strings as rows": ({"puzzles": [rows(A), rows(B)]}, [A, B]),
    "a block in a string": ({"title": "two\nlines", "text": boxed(A, "|", "---\n")}, [A]),
    "nine puzzles": ([*PUZZLES, A], [*PUZZLES, A]),
    "finished grids": (GRIDS, GRIDS),
    "finished rows": (list(map(nested, GRIDS)), GRIDS),
    "pairs": ([[A, GRIDS[0]], [GRIDS[1], B]], [A, B]),
    "no pair": ([A, GRIDS[1]], [A, GRIDS[1]]),
    "by level": ({"easy": [A, B], "hard": C, "times": list(range(50, 99))}, [A, B, C]),
    "deep": ({"new": {"grids": [{"value": nested(A), "answer": nested(GRIDS[0])}]}}, [A]),
    "an id as the puzzle": ({"puzzle": 7, "givens": A, "layout": {"rows": 9}}, [A]),
    "grid is the solution": ({"grid": GRIDS[0], "start": A}, [A]),
    "an empty name": ({"question": "", "board": A}, [A]),
    "progress": ({"state": B, "Puzzle": A}, [A]),
    "finished, by name": ({"other": GRIDS[1], "puzzle": GRIDS[0]}, GRIDS[:1]),
    "only solutions": ([{"id": 1, "solution": GRIDS[0]}], GRIDS[:1]),
    "holes": ([A, None, B[:80], C[:12], C], [A, None, None, None, C]),
    "bad rows": ([nested(A)[:8], [*nested(B)[:8], [1] * 8], nested(C)], [None, None, C]),
    "bad cells": ([nested(A, -1), nested(B, 10), numbers(B)[1:], nested(C)], [None] * 3 + [C]),
    "a small one": ({"board": rows(numbers("1..4..1..3..4..3"), 4)}, ["1..4..1..3..4..3"]),
}


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize("indent", [None, 2])
def test_json(name, indent):
    value, expected = DOCUMENTS[name]
    text = json.dumps(value, indent=indent)
    assert read(text, errors="none") == read(text, errors="none", format="json") == expected
    assert read(f"Puzzles\n{text}\n{text}", errors="none") == expected * 2


def tagged(tag, values):
    return "".join(f"<{tag}>{value}</{tag}>" for value in values)


@pytest.mark.parametrize(
    "text",
    [
        f'<a><game data="{A}"/><game data="{B}"/></a>',
        f'<?xml version="1.0" encoding="UTF-8"?>\n<a xmlns="x"><n>Me</n>\n<p>{A}</p><q>{B}</q></a>',
        f"<a><s><state>{C}</state><puzzle id='1'>{A}</puzzle></s><s x='{GRIDS[1]}'>{B}</s></a>",
        f"<a>\n{A}<!-- {C} -->\n{B}\n</a>",
        tagged("a", [tagged("g", [tagged("row", rows(p)) for p in (A, B)])]),
        tagged("a", [tagged("g", [tagged("c", p).replace(".", "") for p in (A, B)])]),
    ],
    ids=range(6),
)
def test_xml(text):
    assert read(text) == read(text, format="xml") == [A, B]


def test_larger_grids_in_json():
    grids = list(generate_grids(2, seed=1, layout=Layout(size=16)))
    for value in ([g.rows for g in grids], [list(g.cells) for g in grids], list(map(str, grids))):
        assert sudokus(json.dumps({"grids": value})) == grids


def test_a_fault_in_a_document_has_its_line():
    with pytest.raises(InputError, match=":3: 80 cells, not 81, in record 2"):
        read(json.dumps([A, B[1:], C], indent=1))


def test_a_damaged_json_line_costs_one_puzzle():
    lines = [json.dumps({"puzzle": puzzle}) for puzzle in (A, B, C)]
    assert read(f"{lines[0]}\n{lines[1][:-1]},}}\n{lines[2][:-1]},", errors="none") == [
        A,
        None,
        None,
    ]
    for text in (f'{{"puzzle": "{"." * 16}",}}', f'{{"puzzle": "{"." * 16}"}}\n{{"puzzle": 1,}}'):
        pytest.raises(InputError, read, text).match(r"not valid JSON: [^()]*\(char \d+\)$")
    assert read("\n".join([lines[0][:-9], '{"count": 2}', *lines[1:]]), errors="none") == [
        None,
        B,
        C,
    ]


def test_documents_that_cannot_be_read(monkeypatch):
    for text, format, message in [
        (json.dumps([A, B], indent=1)[:-20], None, "not valid JSON: .*line 3"),
        (f'<a>\n<game data="{A}"/>\n<game da', None, "not valid XML: .*line 3"),
        (f'<a><game data="{A}"><game data="{B}"></a>', None, "two puzzles.*not valid XML"),
        (A, "json", "not valid JSON"),
        (A, "xml", "not valid XML"),
        (A, "yaml", "format must be"),
        (json.dumps([A, B]), "text", "two puzzles on one line"),
        ('{"a": 1}', None, "no 9x9 puzzle"),
        ('{"a":' * 100_000 + "1" + "}" * 100_000, None, "nested too deeply"),
        ("<a>" * 100_000 + "</a>" * 100_000, None, "nested too deeply"),
    ]:
        pytest.raises(InputError, read, text, format=format).match(message)
    monkeypatch.setattr(cursor, "LARGEST_DOCUMENT", 2_000_000)
    pytest.raises(InputError, read, json.dumps([A] * 30_000, indent=0)).match("at most 2,000,000")


def test_what_only_looks_like_a_document_is_text():
    assert read(f'[\n"{A}",\n"{B}",\n]') == read(f"<p>{A}<br>\n<p>{B}<br>") == [A, B]
    assert read(f"<easy>\n{A}") == [A]


def test_tables():
    for text, expected in [
        (f"id,solution\n1,{GRIDS[0]}\n2,{GRIDS[1]}", GRIDS[:2]),
        (f"Solution,\nPuzzle is not possible.,\n{GRIDS[1]},", [None, GRIDS[1]]),
        (f"n,start\n1,{A}\n2,oops\nSaved today,", [A, None]),
        (f'puzzle,layout\n{A},"{{""size"": 9"\n{B},classic', [A, B]),
        (f"Puzzle,Solution,\n{A},Puzzle has no solution.,\n2 puzzles solved in 0.1 seconds.", [A]),
        (f'note,puzzle\n"a, b",{A}\n"two\nlines, ""quoted""",{B}', [A, B]),
        (f'puzzle,note\n{A},"never closed\n{B},"again\n{C},', [A, B, C]),
        (f'id,puzzle\n1,"{block(A)}"\n2,"{nested(B)}"\n3,{C}', [A, B, C]),
        (f"state,puzzle\n{B},{A}\n{B},\n{A},{C}", [A, None, C]),
        (f"id,start,solution\n1,,{GRIDS[0]}\n2,{B},{GRIDS[1]}", [None, B]),
        (f"puzzle,x\n{A},1\n#{B},2\nx,y,puzzle\n3,{B},{C}\n{B}", [A, C, B]),
        (f"{A},{B}\n{A} {GRIDS[0]}", [None, A]),
        (f"{A} {GRIDS[0]}\nNULL {GRIDS[1]}", [A, None]),
    ]:  # fmt: skip
        assert read(text, errors="none") == read(text, errors="none", format="csv") == expected
        assert records(text, scanning=True) == records(text, scanning=False)


def test_a_long_quoted_field():
    limit = csv.field_size_limit()
    assert read(f'note,puzzle\n"{" " * 200_000}",{A}\n{A},{B}') == [A, B]
    assert csv.field_size_limit() == limit


def test_large_files_are_read_in_pieces_and_keep_their_line_numbers():
    for record in ('{{"puzzle": "{}", "n": 1}}\n', '"x","{}",y\n'):
        batches = list(read_batches(io.StringIO("".join(map(record.format, PUZZLES)) * 3000), {}))
        assert [line for batch in batches for line in batch.lines] == list(range(1, 24_001))
        assert b"".join(b.cells for b in batches) == b"".join(s.cells for s in SUDOKUS) * 3000
        assert len(batches) > 1


def test_plain_text():
    small = "1..4..1..3..4..3"
    padded = "\n".join(" ".join(f"{n:02}" for n in row) for row in rows(numbers(small), 4))
    for title in [
        "2026-03-14 09:26:53.123456",
        "Run 20260314092653123456",
        "d41d8cd98f00b204e9800998ecf8427e",
    ]:
        assert read(f"{title}\n{A}\n{title}\n{block(B)}{title}") == [A, B]
        assert read(f"{title}\n{small}\n{title}\n{small}") == [small] * 2
    assert read(padded) == [small]
    assert read(" ".join(rows(GRIDS[0]))) == GRIDS[:1]
    assert read(":0000:x:" + A.replace("3", "+3") + ":314 916::") == [A]
    assert read(block(A).replace("3", "+3")) == [A]
    assert read(f"{A}\n1. Round: 1 - Mark given (Row: 1 - Column: 2 - Value: 7)\n{B}") == [A, B]
    strange = B.replace(".", "?", 30).replace(".", "o")
    assert read(f"{A}\n{strange}\n{' '.join(GRIDS)}\n{C}", errors="none") == [A, None, None, C]
    (fault,) = read_batches(io.StringIO("Puzzle is not possible."), {})
    assert fault.word == "no solution"


def test_a_border_of_dashes_is_no_row_below_a_damaged_one():
    ruled = block(A, "", "-") + "-" * 9 + "\n"
    assert read("q" + ruled[1:], errors="none") == [None]
    assert read("12345\n" + ruled * 3) == [A] * 3


def test_pencil_marks():
    marked = Sudoku(MARKS)
    groups = [group.replace(".", "") for group in rows(MARKS, 27) for group in rows(group, 9)[:3]]
    sdx = "\n".join(" ".join(row).replace(" 3 ", " u3 ") for row in rows(groups))
    lines = [("| {:6} *{:6} {:6} " * 3 + "|\n").format(*row) for row in rows(groups)]
    post = ".---.---.\n" + ":---+---:\n".join(map("".join, rows(lines, 3))) + "'---'---'\n"
    for text in (MARKS, MARKS.replace(".", "0") + " 7.2", sdx, post, json.dumps({"puzzle": MARKS})):
        assert sudokus(text) == [marked]
    assert sudokus(f"{A}\n{MARKS}\n{MARKS}\n{B}") == [SUDOKUS[0], marked, marked, SUDOKUS[1]]
    assert sudokus("1234" * 15 + "1...")[0].layout.size == 4
    for text, message in [
        ("2" + MARKS[1:], "out of place"),
        (MARKS[:81] + "?" + MARKS[82:], "pencil marks of r2c1"),
        (sdx.replace(" ", " q", 1), ":1: "),
        ("\n".join([sdx.split("\n")[0], *rows(A)[1:]]), "groups of digits, but others have blanks"),
    ]:
        pytest.raises(InputError, read, text).match(message)


CAGES = [
    (10, [(0, 0), (0, 1), (1, 0)]),
    (37, [(0, 3), (0, 4), (0, 5), (1, 3), (1, 4), (2, 3), (2, 5)]),
    (4, [(8, 8)]),
]
ARROWS = "A<0.v,000" + "^00>b0000" + "000'0`000" + "0<0000000" + "0" * 44 + "4"


def test_killers():
    codes = {cell: 256 * total + k for k, (total, cells) in enumerate(CAGES) for cell in cells}
    jsudoku = "3x3::k:" + "".join(f"{codes.get(divmod(k, 9), 9)}:" for k in range(81))
    killer = Sudoku("." * 81, layout=Layout(cages=CAGES))
    for text in (
        ARROWS,
        f"No. 1: {ARROWS} hard",
        jsudoku,
        json.dumps([ARROWS]),
        f'id,puzzle\n1,"{ARROWS}"',
    ):
        assert sudokus(text) == [killer]
    assert sudokus(f"{A}\n{jsudoku}\n{B}") == [SUDOKUS[0], killer, SUDOKUS[1]]
    both = Layout(cages=CAGES, diagonal=True)
    assert sudokus(jsudoku.replace("::", ":d:"))[0].layout == both
    assert sudokus(ARROWS, layout=Layout(diagonal=True))[0].layout == both
    for text, message in [
        ("^" + ARROWS[1:], "r1c1 leads off the grid"),
        (ARROWS[:9] + "<" + ARROWS[10:], "r2c1 leads off the grid"),
        (">" + ARROWS[1:], "from r1c1 go around in a circle"),
        ("j" + ARROWS[1:], "in this killer, .*45"),
        ("3<" * 40, "80 cells, not 81"),
        ("3<3<3<3<3" * 8 + "3<3<3<3<?", "r9c9 leads to '\\?'"),
        (jsudoku[:-9], "followed by 81 numbers"),
        (A.replace(".", "0")[:40] + "<" + A.replace(".", "0")[41:], "'<' at cell 41"),
    ]:
        pytest.raises(InputError, read, text).match(message)


@pytest.mark.parametrize(
    "layout",
    [
        Layout(diagonal=True),
        Layout(size=6, box=(3, 2)),
        Layout(symbols="012345678"),
        Layout(size=16, symbols="0123456789ABCDEF", diagonal=True),
        Layout(regions=JIGSAW),
        Layout(regions="".join(letter * 5 for letter in "abcde")),
        Layout(windoku=True, anti_king=True),
        Layout(size=4, groups=[[(0, 0), (3, 3)]]),
        Layout(cages=CAGES),
    ],
)
def test_a_layout_travels_with_its_records(layout):
    cells = bytes([2, 0, 3]).ljust(layout.area, b"\0")
    table = writing.Table(layout, {"puzzle": cells * 2, "count": [2, 2]}, ("puzzle",), b"", True)
    found = sudokus(f'{{"puzzle": "{A}"}}\n' + writing.as_jsonl(table).decode())
    assert found[0] == SUDOKUS[0]
    assert [(sudoku.cells, sudoku.layout) for sudoku in found[1:]] == [(cells, layout)] * 2
    text = (writing.csv_header(table) + writing.as_csv(table)).decode()
    assert text.startswith("puzzle,count,layout\n")
    assert sudokus(text) == found[1:]
    assert not writing.holds("line", table)
    assert writing.holds("csv", table)


def test_a_layout_that_text_implies_is_not_written():
    for layout in (Layout(), Layout(size=6), Layout(size=16)):
        (grid,) = generate_grids(1, seed=1, layout=layout)
        table = writing.Table(layout, {"grid": grid.cells}, ("grid",))
        assert json.loads(writing.as_jsonl(table)) == {"grid": str(grid)}


def test_a_bad_layout_is_a_fault():
    for layout, message in [({"size": 9, "knight": 1}, "no keyword"), ({"cages": 5}, "cages")]:
        pytest.raises(InputError, read, json.dumps({"puzzle": A, "layout": layout})).match(message)
    record = json.dumps({"puzzle": "." * 16, "layout": {"diagonal": True}})
    pytest.raises(InputError, read, record, format="text").match("layout.* was not read")


@pytest.mark.parametrize("form", writing.TEXT_FORMATS)
def test_marks_are_written_and_read_back(form):
    (batch,) = read_batches(io.StringIO(f"{MARKS}\n{'123456789' * 81}\n{MARKS}"), {})
    batch = batch.part(slice(1, 3))
    table = writing.Table(batch.layout, {"puzzle": batch.cells}, ("puzzle",), batch.marks)
    assert read(writing.TEXT_FORMATS[form](table).decode()) == ["123456789" * 81, MARKS]
