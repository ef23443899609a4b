"""Sudoku files as people save them."""

import io
import json
import re
from unittest import mock

import numpy as np
import pytest
from models import JIGSAW

from dlx_sudoku import InputError, Layout, Sudoku, generate_grids, generate_puzzles, read_sudokus
from dlx_sudoku.sudoku_model.layout import split_cells
from dlx_sudoku.sudoku_model.layout.pictures import picture_of
from dlx_sudoku.sudoku_tools.files import writing
from dlx_sudoku.sudoku_tools.files.cursor import Cursor
from dlx_sudoku.sudoku_tools.files.reading import Batch, read_batches

PUZZLES = [
    "3..........1....52.6971..........563.9..........37.2.9...5..83...49.67....6.3..4.",
    "........5.75...9..42.5..13..3..9..84.....2....1.4.8.2...1...2..9..18............3",
    "..69.84.........8..4..2.1596....4......6.9....7....61..975..2..2.8...7...5....9..",
    "...18........4...97.1........98..26..6.4...83.37...9..3......2.....34...2.6.5.8..",
    ".42..5..8.....6...7...9...3.....9....6.4.17........86....5..2.6.59....7.3...2....",
    "193..........3..2..6......8..9..3........16.4...482..3..1.....65..8....2.86514...",
    ".......8..6.82....75..3...1..63..1.8.1....9.3.2.....7.1.2..4..9....5.3....56.....",
    ".....5...7......8..51...94...8.6.5.3.3.....7...284.........7.9..4..26...6...5...4",
]
SUDOKUS = list(map(Sudoku, PUZZLES))
SOLUTIONS = {str(sudoku): str(sudoku.solve()) for sudoku in SUDOKUS}


def rows(puzzle, n=9):
    return [puzzle[k : k + n] for k in range(0, n * n, n)]


def block(puzzle, between="", blank="."):
    return "".join(between.join(c.replace(".", blank) for c in row) + "\n" for row in rows(puzzle))


def boxed(puzzle, wall, floor, blank=".", frame=""):
    lines = [wall.join(rows(row.replace(".", blank), 3)) + "\n" for row in rows(puzzle)]
    return frame + floor.join("".join(lines[k : k + 3]) for k in (0, 3, 6)) + frame


def labeled(text, labels, between):
    return "".join(map(between.join, zip(labels, text.splitlines(keepends=True), strict=True)))


FORMS = {
    **{f"blank {b}": ("", lambda k, p, b=b: p.replace(".", b) + "\n") for b in ".0*_-Xx"},
    "comment after": ("# a list\n", lambda k, p: f"{p} puzzle {k}, by a friend\n"),
    "number after": ("Hardest110626\n8\n", lambda k, p: f"{p}\t{k}\n"),
    "number before": ("", lambda k, p: f"{k}: {p}\n"),
    "numbered lines": ("2024-01-15\n", lambda k, p: f"{k}.\n{p}\n\n"),
    "colons": ("", lambda k, p: f"{p}:1:{SOLUTIONS[p]}\n"),
    "groups of nine": ("", lambda k, p: " ".join(rows(p)) + "\n"),
    "81 fields": ("", lambda k, p: ",".join(p.replace(".", "0")) + "\n"),
    "kaggle": ("quizzes,solutions\n", lambda k, p: f"{p.replace('.', '0')},{SOLUTIONS[p]}\n"),
    "pandas": (",puzzle,solution\n", lambda k, p: f"{k * 37},{p},{SOLUTIONS[p]}\n"),
    "solution first": ("Solution;Puzzle\n", lambda k, p: f"{SOLUTIONS[p]};{p}\n;\n"),
    "solution first, no header": ("", lambda k, p: f"{SOLUTIONS[p]}\t{p}\n"),
    "solution first, spaces": ("", lambda k, p: f"{SOLUTIONS[p]} {p}\n"),
    "quoted": ('"by","puzzle"\n', lambda k, p: f'"me, myself","{p}"\n'),
    "puzzle is a number": ("Puzzle,Givens\n", lambda k, p: f"{k},{p}\n"),
    "json": ("", lambda k, p: f'{{"id": {k}, "puzzle": "{p}", "solution": "{SOLUTIONS[p]}"}}\n'),
    "course": ("", lambda k, p: block(p, " ", "0") + "\n"),
    "no gaps": ("", lambda k, p: block(p)),
    "euler": ("", lambda k, p: f"Grid 0{k}\n" + block(p, "", "0")),
    "numbered blocks": ("", lambda k, p: f"{k + 98}\n" + block(p)),
    "ruled off": ("", lambda k, p: block(p) + "---------\n"),
    "dashes": ("", lambda k, p: block(p, " ", "-") + "\n"),
    "double spaced": ("", lambda k, p: block(p).replace("\n", "\n\n")),
    "bands": ("", lambda k, p: boxed(p, " ", "\n") + "\n\n"),
    "ss": ("", lambda k, p: boxed(p, "|", "-----------\n") + "\n"),
    "ss with plus": ("", lambda k, p: boxed(p, "!", "---+---+---\n", "X", "*-----------*\n")),
    "qqwing": ("", lambda k, p: boxed(p, " | ", "-------|-------|-------\n") + "\n"),
    "framed": ("", lambda k, p: boxed(p, "|", "+---+---+---+\n", ".", "+---+---+---+\n")),
    "unicode": ("", lambda k, p: boxed(p, " │ ", "────┼────\n", "·", "╔═══╗\n")),
    "drawn by us": (
        "",
        lambda k, p: picture_of(Layout(), *[SUDOKUS[k % 8].cells] * 2).boxed().plain + "\n",
    ),
    "commas": ("Sudoku, easy\n", lambda k, p: block(p, ",", "0") + ",,,,,,,,\n"),
    "empty fields": ("", lambda k, p: block(p, ";", "") + "\n"),
    "empty tabs": ("", lambda k, p: block(p, "\t", "") + "\n"),
    "pandas grid": (
        "",
        lambda k, p: "0,1,2,3,4,5,6,7,8\n" + re.sub(r"(\d)", r"\1.0", block(p, ",", "0")) + "\n",
    ),
    "python": (
        "",
        lambda k, p: f"[{block(p, ', ', '0').replace(chr(10), '],' + chr(10) + '[')}]\n",
    ),
    "hash number": ("id,puzzle\n", lambda k, p: f"#{k or 'N/A'},{p}\n"),
    "grid is the solution": ("grid,start\n", lambda k, p: f"{SOLUTIONS[p]},{p}\n"),
    "dates": ("", lambda k, p: f"2024-01-1{k}\n{p}\n1{k}.01.2024\n"),
    "captions": ("", lambda k, p: f"No. 1234{k}\n{p}\n(c) 2024\n"),
    "joined files": ("", lambda k, p: f"\ufeff{block(p)}\n"),
    "empty fields, ruled": (
        "Mine,,,,,,,,\n,,,,,,,,\n",
        lambda k, p: block(p, ",", "") + ",,,,,,,,\n",
    ),
    "dashes, ruled": ("", lambda k, p: block(p, "", "-") + "---------\n"),
    "dashes, in bands": ("", lambda k, p: boxed(p, "", "---------\n", "-") + "\n"),
    "pandas index": (
        "",
        lambda k, p: ",0,1,2,3,4,5,6,7,8\n" + labeled(block(p, ",", ""), "012345678", ","),
    ),
    "pandas, 81 columns": (",".join(map(str, range(81))) + "\n", lambda k, p: ",".join(p) + "\n"),
    "pandas, 82 columns": (
        ",".join(["", *map(str, range(81))]) + "\n",
        lambda k, p: ",".join([str(k), *p]) + "\n",
    ),
    "lettered rows": (
        "",
        lambda k, p: (
            "  1 2 3 4 5 6 7 8 9\n  ---+---\n" + labeled(block(p, " "), "ABCDEFGHJ", " | ")
        ),
    ),
    "numpy floats": (
        "",
        lambda k, p: labeled(block(p, ". ", "0").replace("\n", ".]\n"), " " * 9, "["),
    ),
    "savetxt": ("", lambda k, p: re.sub(r"(\d)", r"\1.000e+00", block(p, " ", "0")) + "\n"),
    "assigned": (
        "",
        lambda k, p: (
            f"board{k} = np.array([" + labeled(block(p, ",", "0"), "[" * 9, "") + "], dtype=int8)\n"
        ),
    ),
    "c array": ("", lambda k, p: "int b[9][9] = {" + labeled(block(p, ",", "0"), "{" * 9, "")),
    "labeled solutions": ("", lambda k, p: f"Easy: {p}\nSolution: {SOLUTIONS[p]}\n"),
    "indented json": (
        "[\n",
        lambda k, p: json.dumps({"solution": SOLUTIONS[p], "puzzle": p}, indent=2) + ",\n",
    ),
    "two decimals": ("", lambda k, p: re.sub(r"(\d)", r"\1.00", block(p, " ", "0")) + "\n"),
    "named columns": (",".join(f"c{k}" for k in range(81)) + "\n", lambda k, p: ",".join(p) + "\n"),
    "ruled captions": ("", lambda k, p: f"--- {k} ---\n{p}\nPage {k} {'-' * 20}\n"),
    "spreadsheet labels": (
        "",
        lambda k, p: ",A,B,C,D,E,F,G,H,I\n" + labeled(block(p, ",", ""), "123456789", ","),
    ),
    "sheet titles": ("", lambda k, p: f"Puzzle {k},,,,,,,,\n{block(p, ',', '')},,,,,,,,\n"),
    "sdk": (
        "#A me\n",
        lambda k, p: f"[Puzzle]\n{block(p)}[State]\n{block(SOLUTIONS[p])}[PencilMarks]\n,29,,\n",
    ),
}


def text_in(form, puzzles=PUZZLES):
    header, record = FORMS[form]
    return header + "".join(record(k, puzzle) for k, puzzle in enumerate(puzzles))


def read(text, **more):
    return [
        sudoku and str(sudoku) for sudoku in read_sudokus(io.StringIO(text, newline=""), **more)
    ]


def records(text, scanning):
    """Each record's line, and its cells or its fault; with or without the scan for plain forms."""
    found = []
    with mock.patch.object(Cursor, "take", Cursor.take if scanning else lambda *_: ()):
        for item in read_batches(io.StringIO(text), {}):
            if isinstance(item, Batch):
                found += zip(item.lines, split_cells(item.cells, item.layout), strict=True)
            else:
                found.append((item.line, item.why))
    return found


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.no_cover
def test_forms(form):
    text = text_in(form)
    for variant in (
        text,
        text.rstrip("\n"),
        text.replace("\n", "\r\n"),
        "\ufeffMy puzzles\n\n" + text,
    ):
        assert read(variant) == PUZZLES
    assert records(text, scanning=True) == records(text, scanning=False)


@pytest.mark.parametrize("form", ["blank .", "pandas", "course", "euler", "ss"])
@pytest.mark.no_cover
def test_a_large_file_keeps_its_line_numbers(form):
    text, lines = text_in(form, PUZZLES * 1000), FORMS[form][1](0, PUZZLES[0]).count("\n")
    batches = list(read_batches(io.StringIO(text), {}))
    assert b"".join(batch.cells for batch in batches) == b"".join(s.cells for s in SUDOKUS) * 1000
    numbers = [line for batch in batches for line in batch.lines]
    assert numbers == list(range(numbers[0], numbers[0] + 8000 * lines, lines))


@pytest.mark.parametrize("blank", ["-", "_", "*", ""])
def test_an_empty_first_row_is_a_row(blank):
    puzzle = "." * 9 + PUZZLES[0][9:]
    assert read(block(puzzle, ",", blank)) == [puzzle]


@pytest.mark.parametrize("place", [0, 3, 7])
@pytest.mark.parametrize(
    "form",
    ["{}", "{} 2.5", "{} made by hand for the Sunday paper", "7,{},{solution}", "{solution};{}"],
)
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda p: p[1:], "80 cells, not 81"),
        (lambda p: p + ".", "82 cells, not 81"),
        (lambda p: p[:40] + "q" + p[41:], "'q' at cell 41"),
        (lambda p: p[:40] + "?" + p[41:], r"'\?' at cell 41"),
        (lambda p: p.replace(".", "?"), r"'\?' at cell"),
        (lambda p: p.replace(".", "o"), "'o' at cell"),
        (lambda p: p[:30], "cells, not 81"),
        (lambda p: "4.3E+78", "spreadsheet"),
        (lambda p: "4" + p[3:].replace(".", "0"), "leading zeros"),
    ],
)
def test_a_damaged_line(place, form, damage, cause):
    lines = [
        form.format(damage(puzzle) if k == place else puzzle, solution=SOLUTIONS[puzzle])
        for k, puzzle in enumerate(PUZZLES)
    ]
    text = "\n".join(lines)
    assert read(text, errors="none") == [None if k == place else p for k, p in enumerate(PUZZLES)]
    with pytest.raises(InputError, match=f"<text>:{place + 1}: .*{cause}"):
        read(text)


@pytest.mark.parametrize("form", ["course", "euler", "bands", "ss", "ruled off", "drawn by us"])
@pytest.mark.parametrize("row", [0, 4, 8])
@pytest.mark.parametrize(
    "damage",
    [lambda line: "", lambda line: line * 2, lambda line: re.sub(r"[\d.]", "", line, count=1),
     lambda line: re.sub(r"[\d.]", "q", line, count=1)],
)  # fmt: skip
def test_a_damaged_block_shifts_no_other(form, row, damage):
    blocks = [FORMS[form][1](k, puzzle) for k, puzzle in enumerate(PUZZLES[:4])]
    lines = blocks[1].splitlines(keepends=True)
    place = [k for k, line in enumerate(lines) if len(re.findall(r"[\d.]", line)) == 9][row]
    lines[place] = damage(lines[place])
    text = "".join([blocks[0], *lines, *blocks[2:]])
    assert read(text, errors="none") == [PUZZLES[0], None, *PUZZLES[2:4]]
    line = int(re.match(r"<text>:(\d+):", str(pytest.raises(InputError, read, text).value))[1])
    assert 0 < line - blocks[0].count("\n") <= len(lines)


@pytest.mark.parametrize("word", ["Infinity", "#N/A", "NULL"])
@pytest.mark.parametrize("cell", [0, 36, 40, 80])
def test_a_word_in_a_cell_costs_one_puzzle(word, cell):
    cells = [*PUZZLES[1][:cell], word, *PUZZLES[1][cell + 1 :]]
    damaged = "".join(",".join(row) + "\n" for row in rows(cells))
    text = "\n".join([block(PUZZLES[0], ","), damaged, block(PUZZLES[2], ",")])
    assert read(text, errors="none") == [PUZZLES[0], None, PUZZLES[2]]


def test_other_damage():
    good, solution = PUZZLES[0], SOLUTIONS[PUZZLES[0]]
    for text, expected in [
        (f"{good}\n{good[:5]}", [good, None]),
        (f"{good}\nno solution\ninvalid\n{good}", [good, None, None, good]),
        (f"puzzle,solution\n,{solution}\n,invalid\n{good},no solution", [None, None, good]),
        (f"{good}\n{good} {PUZZLES[1]}", [good, None]),
        (f"{good}\n{good[:80]} 7", [good, None]),
        (block(good) * 2 + good[:9], [None, None]),
        (f"53..7\n{good}", [None, good]),
        (f"{good}\n{good} {PUZZLES[1][3:]}\n{good}]{PUZZLES[1][3:]}", [good, None, None]),
        (f"{good},{solution}\n{good},{solution}{PUZZLES[1]},{solution}", [good, None]),
        (f"{good}\n#{good[1:]}\n#N/A{good[4:]}", [good, None, None]),
        (f"[Puzzle]\n{block(good)}[State]\n[Puzz\n{block(good)}[State]\n", [good, good]),
        (f"#1 {good}\n#2 {good[:40]}?{good[41:]}\n#3 {good[:30]}", [good, None, None]),
        (f'puzzle\n{good}\n""\n{good}', [good, None, good]),
        (f"mission,solution\n,{solution}\n{good},{solution}", [None, good]),
        (f"#1 {good}\n#2 4.3E+78\n#3 is next", [good, None]),
        (f"grid,start\n{solution}7,{good}\n{solution},{good}", [good, good]),
        (f"id,board\n1,\n2,{good}", [None, good]),
        (f'{{"puzzle":null,"solution":"{solution}"}}\n{{"puzzle":"{good[:12]}"}}', [None, None]),
        ("0,1,2,3,4,5,6,7,8\n" + block(good, ",", "0")[:-18], [None]),
        (block(good[:40] + "?" + good[41:], ",", "") + "\n" + block(good), [None, good]),
        (
            labeled(block(good[:36] + good[36:45].replace(".", "o") + good[45:]), "ABCDEFGHI", " "),
            [None],
        ),
        (f"530070000600\n{good}", [None, good]),
        (f"{block(good)}\n{block(good, ' ', '?')}\n{block(good, '', 'o')}", [good, None, None]),
        (f"puzzle,solution\nNULL,NULL\n{good},\nto do,later\n#N/A,#N/A", [None, good, None, None]),
        (f"{good}\n#{good}\n# 2 {good}\n#REF!", [good, None]),
        (",0,1,2,3,4,5,6,7,8\n" + labeled(block(good, ","), "012345678", ",")[:-3], [None]),
    ]:
        assert read(text, errors="none") == expected, text


@pytest.mark.parametrize("header", ["", "id,givens,level\n"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("missing", ["", "NULL", "#N/A", "#DIV/0!"])
def test_a_row_with_no_puzzle_under_no_known_header(header, delimiter, missing):
    first, last = PUZZLES[:2]
    text = f"{header}1,{first},easy\n,,\nHard ones,,\n2,{missing},hard\n{header}3,{last},hard\n"
    assert read(text.replace(",", delimiter), errors="none") == [first, None, last]


@pytest.mark.parametrize("missing", ["#N/A", "#VALUE!", "VALUE!", "#NAME?"])
def test_a_spreadsheet_error_in_the_first_row_of_a_table(missing):
    text = f"id,puzzle,level\n1,{missing},easy\n2,{PUZZLES[0]},hard\n"
    assert read(text, errors="none") == [None, PUZZLES[0]]


def test_what_is_unclear_names_the_remedy():
    from_zero = PUZZLES[0].translate(str.maketrans("123456789", "012345678"))
    for text, remedy in [
        (from_zero, r"Layout\(symbols="),
        (block(from_zero), r"Layout\(symbols="),
        (block(PUZZLES[0]) * 2 + PUZZLES[0][:9], "lines 1 to 19 .* empty lines"),
        ("1..4..1..3..4..3\n1..4..1..3..4..\n", "read as 4x4.*Layout.size="),
    ]:
        with pytest.raises(InputError, match=remedy):
            read(text)
    assert read(from_zero, layout=Layout(symbols="012345678")) == [from_zero]
    pytest.raises(InputError, Sudoku, from_zero).match("symbols")
    pytest.raises(InputError, list, read_sudokus(PUZZLES)).match("path or an open text file")


@pytest.mark.parametrize("size", [4, 6, 9])
@pytest.mark.parametrize("damage", ["typo", "short", "one row", "two rows"])
@pytest.mark.parametrize("border", ["----+----", ""])
def test_a_damaged_box_borrows_no_band(size, damage, border):
    layout = Layout(size=size)
    puzzles, height = [str(p) for p in generate_puzzles(4, seed=1, layout=layout)], layout.box[0]
    blocks = []
    for puzzle in puzzles:
        blocks.append([" ".join(row) for row in rows(puzzle, size)])
        for place in range(size - height, 0, -height):
            blocks[-1].insert(place, border)
    first = blocks[0]
    blocks[0] = {
        "typo": ["?" + first[0][1:], *first[1:]],
        "short": [first[0][2:], *first[1:]],
        "one row": first[:-1],
        "two rows": first[1:-1],
    }[damage]
    text = "\n\n".join(map("\n".join, blocks))
    assert read(text, errors="none") == [None, *puzzles[1:]]


@pytest.mark.parametrize("size", [4, 6, 9, 16])
@pytest.mark.parametrize("style", ["%d", "%.2f", "%.18e"])
def test_what_numpy_saves(size, style):
    (grid,) = generate_grids(1, seed=1, layout=Layout(size=size))
    np.savetxt(file := io.StringIO(), grid.rows, fmt=style)
    assert read(file.getvalue()) == [str(grid)]


def test_a_header_is_no_row_though_the_last_is_empty():
    for puzzle, n in [(PUZZLES[0][:72] + "." * 9, 9), ("1..4.....3..4..3", 4)]:
        lines = [map(str, range(n)), *rows([cell.strip(".") for cell in puzzle], n)]
        assert read("".join(",".join(line) + "\n" for line in lines)) == [puzzle]


def test_ten_ruled_puzzles_are_not_eleven():
    puzzles = (PUZZLES * 2)[:10]
    assert read(",,,,,,,,\n".join(block(p, ",", "") for p in puzzles)) == puzzles


@pytest.mark.parametrize(
    "layout",
    [
        *(Layout(size=n) for n in (4, 6, 8, 9, 12, 16, 25)),
        Layout(symbols="0123456789ABCDEF"),
        Layout(symbols="ABCDEFGHIJKLMNOP"),
    ],
)
@pytest.mark.parametrize("form", writing.TEXT_FORMATS)
@pytest.mark.parametrize("holes", [0, 3])
def test_what_we_write_is_read_back_without_a_flag(layout, form, holes, monkeypatch):
    grids = [grid.cells for grid in generate_grids(3, seed=1, layout=layout)]
    cells = bytes(0 if holes and k % holes == 0 else d for k, d in enumerate(b"".join(grids)))
    columns = {"puzzle": cells, "solution": b"".join(grids), "difficulty": ["easy"] * 3}
    table = writing.Table(layout, columns, ("puzzle", "difficulty"))
    text = writing.csv_header(table) * (form == "csv") + writing.TEXT_FORMATS[form](table)
    sudokus = list(read_sudokus(io.StringIO(text.decode().lower())))
    assert {sudoku.layout for sudoku in sudokus} == {layout}
    assert b"".join(sudoku.cells for sudoku in sudokus) == cells
    monkeypatch.setattr(writing, "default_target", lambda: None)
    assert text.endswith(writing.TEXT_FORMATS[form](table))


def test_sizes_and_layouts():
    (large,) = generate_grids(1, seed=1, layout=Layout(size=16))
    assert read("\n".join(" ".join(map(str, row)) for row in large.rows)) == [str(large)]
    assert read("\n".join(rows(str(large), 16))) == [str(large)]
    groups = "12.0 .... .... ....\n" + ".... .... .... ....\n" * 15
    assert read(groups, layout=Layout(symbols="0123456789ABCDEF")) == ["12.0" + "." * 252]
    assert read("42.|5.0|13.\n" + "...|...|...\n" * 7 + "..9|...|...")[0][:9] == "42.5..13."
    small = [str(grid) for grid in generate_grids(32, seed=1, layout=Layout(size=4))]
    assert read("\n".join(small)) == small
    assert read("\n".join([*small[:9], "7" + "." * 15]), errors="none") == [*small[:9], None]
    unclear = ("12" + "." * 14 + "\n") * 16
    with pytest.raises(InputError, match=r"Layout\(size="):
        read(unclear)
    assert len(read(unclear, layout=Layout(size=4))) == 16
    (jigsaw,) = generate_puzzles(1, seed=1, layout=Layout(regions=JIGSAW))
    assert read(jigsaw.__rich__().plain, layout=jigsaw.layout) == [str(jigsaw)]


def test_files_that_cannot_be_read(tmp_path):
    contents = {
        "UTF-16": PUZZLES[0].encode("utf-16"),
        "empty": b"\n \n",
        "no 9x9 puzzle": b"hello\n",
        "longer than": b"." * 3_000_000,
        "binary": bytes(range(256)),
    }
    for message, content in contents.items():
        (tmp_path / "f").write_bytes(content)
        with pytest.raises(InputError, match=f"f: .*{message}"):
            list(read_sudokus(tmp_path / "f"))
    with open(tmp_path / "f", "rb") as binary, open(tmp_path / "f", encoding="ascii") as narrow:
        for source, message in [
            (tmp_path, "directory|denied"),
            (tmp_path / "g", "No such"),
            (binary, "text mode"),
            (narrow, "decode"),
        ]:
            with pytest.raises(InputError, match=message):
                list(read_sudokus(source))
    pytest.raises(InputError, read, PUZZLES[0], errors="skip")
