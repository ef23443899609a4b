"""What a record holds that is not read: harmless if the puzzle has one solution, else an error."""

import gzip
import io
import json

import pytest
from test_reading import PUZZLES, SOLUTIONS, block, read, records
from test_structured_files import sudokus

from dlx_sudoku import InputError, Layout, SearchTimeout, Sudoku, read_cover, read_sudokus
from dlx_sudoku.cli.inputs import is_puzzle
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku_model.solvers import unread
from dlx_sudoku.sudoku_tools.files.reading import read_batches

A, B = PUZZLES[:2]
OPEN, CLASHING = "1".ljust(81, "."), "11".ljust(81, ".")
SENTENCE = "Row 1 rises from left to right."
CAGES = [[17, [[0, 1], [0, 2]]]]


def csv_of(*records):
    rows = [records[0], *(record.values() for record in records)]
    quoted = ([f'"{v}"' if "," in str(v) else str(v) for v in row] for row in rows)
    return "".join(",".join(row) + "\n" for row in quoted)


def jsonl_of(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def json_of(*records):
    return json.dumps({"puzzles": records}, indent=1)


@pytest.mark.parametrize("write", [csv_of, jsonl_of, json_of])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("rules", SENTENCE),
        ("rules", SENTENCE * 9),
        ("antiqueen", True),
        ("pattern_type", "diagonal"),
        ("product", "Daily"),
        ("variant", "center dot"),
        ("constraints", ["diagonal", "argyle"]),
        ("sandwich", [0, 2, 5, 0]),
        ("sandwich", {"top": 5}),
        ("thermos", [[[0, 0], [0, 1]]]),
        ("cages", [[3, ["A1", "A2"]]]),
        ("map", "".join(digit * 3 for digit in "123456789") * 2 + "12" * 13 + "3"),
        ("regions", "#REF!"),
        ("url", "https://sudokupad.app/abc123"),
    ],
)
def test_a_named_value(write, name, value):
    text = write(*({"puzzle": puzzle, name: value} for puzzle in (A, B, OPEN, A, CLASHING, B)))
    assert read(text, errors="none") == [A, B, None, A, None, B]
    assert sudokus(text, errors="none")[0] == Sudoku(A)
    pytest.raises(InputError, read, text).match(rf"'{name}'.*several .*ignore=\['{name}'\]$")
    assert read(text, ignore=[name.upper()]) == [A, B, OPEN, A, CLASHING, B]
    assert records(text, scanning=True) == records(text, scanning=False)


@pytest.mark.parametrize("write", [csv_of, jsonl_of, json_of])
def test_the_stored_solution_must_agree(write):
    pairs = [(A, A), (B, B), (A, B), (B, B)]
    text = write(*({"start": p, "note": "Hello", "answer": SOLUTIONS[q]} for p, q in pairs))
    assert read(text, errors="none") == [A, B, None, B]
    pytest.raises(InputError, read, text).match("'note' .*another solution than the stored one")


@pytest.mark.parametrize("write", [csv_of, jsonl_of, json_of])
def test_numbers_dates_and_remarks_are_harmless(write):
    names = "id", "puzzle_id", "title", "Author", "source", "level", "difficulty", "canonical"
    values = 7, -2.5, "2026-03-14", "14 March 2026", "2026-03-14T09:26:53Z", "", None, False
    record = {"puzzle": OPEN, "solution": "no solution", "variant": "classic"}
    record |= dict.fromkeys(names, SENTENCE) | dict(zip("abcdefgh", values, strict=True))
    assert sudokus(write(record, record)) == [Sudoku(OPEN)] * 2


def test_an_ignored_name_is_not_read_as_a_rule():
    assert sudokus(csv_of({"puzzle": A, "diagonal": True}), ignore="diagonal") == [Sudoku(A)]
    pytest.raises(InputError, read, A, ignore=7).match("ignore must be")


def test_cages_under_another_name_are_only_a_guess():
    assert sudokus(jsonl_of({"puzzle": OPEN, "cages": CAGES}))[0].layout == Layout(cages=CAGES)
    product = [{"value": 17, "op": "*", "cells": CAGES[0][1]}]
    for record, name in [({"arrows": CAGES}, "'arrows'"), ({"cages": product}, "'op'")]:
        pytest.raises(InputError, read, jsonl_of({"puzzle": OPEN, **record})).match(name)


def test_a_record_with_no_puzzle_or_with_two_grids():
    small = {"start": "." * 16, "solution": "1234341221434321"}
    for record in ({"puzzle": "to do"}, {"url": "https://example.com/2"}, small):
        for write in (jsonl_of, json_of):
            assert read(write({"puzzle": A}, record, {"puzzle": B}), errors="none") == [A, None, B]
    pytest.raises(InputError, read, jsonl_of({"start": OPEN, "odd": "01" * 40 + "0"})).match(
        "'odd'"
    )


def test_what_stands_around_many_puzzles_goes_with_each():
    for text in (
        json.dumps({"rules": SENTENCE, "puzzles": [A, OPEN]}),
        json.dumps([SENTENCE, A, OPEN]),
        jsonl_of({"rules": SENTENCE}, {"puzzle": A}, {"puzzle": OPEN}),
        f"<a><antiqueen/><p>{A}</p><p>{OPEN}</p></a>",
    ):
        assert read(text, errors="none") == [A, None], text


@pytest.mark.parametrize(
    "form",
    [
        "{} anti-knight",
        "{} diagonal",
        "{}," + SENTENCE,
        "{} [[0, 0], [0, 1]]",
        "{} https://sudokumaker.app/?puzzle=N4Ig",
        SENTENCE + "\n{}",
        "{}\n" + SENTENCE,
        "{}\nthermo r1c1-r1c2",
        "{}\n10=A1+A2",
        "Anti-knight\n{}",
        "# no two knights\n{}",
        "// Variant: argyle\n{}",
        "# no two knights, see https://example.com\n{}",
        "{} # anti-knight",
        "{}\n" + "".join(f"{letter * 4}{letter.upper() * 5}\n" for letter in "abcdefghi"),
    ],
)
def test_words_with_no_name(form):
    text = f"{A}\n" * 3 + form.format(OPEN)
    assert read(text, errors="none") == [A, A, A, None]
    assert read(text, ignore="text")[3] == OPEN
    assert read(form.format(A)) == [A]
    assert records(text, scanning=True) == records(text, scanning=False)


def test_lines_of_their_own():
    text = f"{OPEN}\n{A}\nVariant: anti-knight\n{A}\n{OPEN}\n{B}\n"
    assert read(text, errors="none") == [OPEN, A, A, None, B]
    assert read(text, ignore="variant") == [OPEN, A, A, OPEN, B]
    assert records(text, scanning=True) == records(text, scanning=False)
    titles = f"Grid 01\nAuthor: Ann Lee\n# from https://example.com/list\n#\n{block(OPEN)}"
    assert read(f"{titles}7: {OPEN} easy 2.5 2026-03-14 # 3") == [OPEN] * 2
    assert read(f"{CLASHING} row duplicate") == [CLASHING]


def test_a_comment_beside_a_row():
    for puzzle, expected in [(A, A), (OPEN, None)]:
        for between in ("", " "):
            text = block(puzzle, between).replace("\n", " # rises\n", 1)
            assert read(text, errors="none") == [expected]


def test_a_header_is_checked_until_100_puzzles_in_a_row_pass():
    for passes, last in [(99, None), (100, OPEN)]:
        text = f"# My list\n{OPEN}\n" + f"{A}\n" * passes + f"{OPEN}\n"
        assert read(text, errors="none") == [None, *[A] * passes, last]
        assert records(text, scanning=True) == records(text, scanning=False)
    assert read(f"{text}Anti-knight\n{OPEN}", errors="none")[-1] is None
    assert read(text.replace("# My", "Variant:"), errors="none")[-1] is None


def test_the_check_has_a_time_limit(monkeypatch):
    text = jsonl_of({"puzzle": "." * 625, "rules": SENTENCE})
    with pytest.raises(SearchTimeout):
        list(read_batches(io.StringIO(text), {}, deadline=Deadline(0)))
    monkeypatch.setattr(unread, "MOST_SECONDS", 0)
    pytest.raises(InputError, read, text).match("'rules' .* not solved within")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("https://sudokumaker.app/?puzzle=N4IgZg9gTgtghgFwGoFMoGcCWEB2IBcIAjAHQ", "SudokuMaker"),
        ("Monday: https://swaroopg92.github.io/penpa-edit/#m=solve&p=7VZrb5s8FP6eX1H5", "Penpa"),
        (
            "https://sudokupad.app/sclN4IgZg9gTgtghgFwGoFMoGcCWEB2IBcIAjAH".replace("Zg9", "x"),
            "scl",
        ),
        (".Shape~9x9.NoBoxes.Jigsaw~" + A.replace(".", "0"), "Interactive Sudoku Solver"),
        (".Shape~4x4.~R1C1_1", "Interactive Sudoku Solver"),
        ("Next https://sudokupad.app/abc123", "give the long one"),
        ("https://example.com/p/20260314", "this link"),
        ("Tuesday tinyurl.com/abc", "this link"),
        ("#2 [Play](https://example.com/2) easy", "this link"),
    ],
)
def test_a_puzzle_in_another_format_keeps_its_place(line, name):
    for text in (
        f"{A}\n{line}\n{B}",
        f"{block(A)}\n{line}\n\n{block(B)}",
        json.dumps([A, line, B]),
    ):
        assert read(text, errors="none") == [A, None, B]
        pytest.raises(InputError, read, text).match(name)
    assert read(f"https://example.com/list\n{A}\nSource: https://example.com/2\n{B}") == [A, B]


def test_files_in_other_formats(tmp_path):
    mps = b"* tiny\nNAME  TINY\nROWS\n N  COST\n E  R1\nCOLUMNS\n X  R1  1.0\nENDATA\n"
    for name, content in {"gzip": gzip.compress(A.encode()), "MPS": mps}.items():
        (tmp_path / "f").write_bytes(content)
        pytest.raises(InputError, list, read_sudokus(tmp_path / "f")).match(name)
        pytest.raises(InputError, read_cover, tmp_path / "f").match(name)


def test_a_samurai():
    def rows(blank, gap):
        corners = (0, 0), (0, 12), (6, 6), (12, 0), (12, 12)
        cells = {(r + k // 9, c + k % 9): A[k] for r, c in corners for k in range(81)}
        return [
            [cells[r, c].replace(".", blank) if (r, c) in cells else gap for c in range(21)]
            for r in range(21)
        ]

    forms = [("0", ".", ""), ("0", ".", " "), (".", " ", ""), (".", "", " "), ("", "", ",")]
    texts = ["\n".join(map(between.join, rows(blank, gap))) for blank, gap, between in forms]
    numbers = [list(map(int, row)) for row in rows("0", "-1")]
    texts.append(texts[0].translate(str.maketrans("123456789", "0" * 9)))  # It has no clue.
    for text in [*texts, texts[0].replace("\n", ""), json.dumps({"board": numbers})]:
        pytest.raises(InputError, read, f"Today\n{text}").match("samurai")
    assert sudokus(texts[0], layout=Layout(size=21))[0].layout.size == 21


def test_the_commands(cli, tmp_path):
    text = jsonl_of({"puzzle": "." * 16, "rules": SENTENCE, "my note": "Hi"})
    for command in (
        ["solve"],
        ["check"],
        ["grade"],
        ["canonical"],
        ["book", "-o", tmp_path / "b.pdf"],
    ):
        message = cli(*command, stdin=text, status=2).stderr
        assert 'give --ignore rules --ignore="my note"' in message
    assert (
        cli("solve", "--count", "--ignore", "rules", "--ignore=my note", stdin=text).stdout
        == "288\n"
    )
    assert (
        "give --size)" in cli("solve", stdin="1..4..1..3..4..3\n1..4..1..3..4..", status=2).stderr
    )


@pytest.mark.parametrize("text", ["." * 16, A, A.replace(".", "*"), ".Shape~4x4", '{"a": "b/c"}'])
def test_a_puzzle_as_an_argument_is_no_path(text, monkeypatch):
    monkeypatch.setattr("os.path.lexists", lambda name: not name.strip("."))  # as on Windows
    assert is_puzzle(text)
    assert not any(map(is_puzzle, ["C:\\" + "folder\\" * 9 + "puzzles", "2026-03-14-puzzles.txt"]))


@pytest.mark.parametrize("stub", ["1", "123", "12.\n\n"])
def test_a_last_puzzle_that_is_cut_to_a_few_digits_is_an_error(stub):
    pytest.raises(InputError, read, f"{A}\n{stub}").match("only part of a puzzle")
