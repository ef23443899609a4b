"""Books of any puzzles."""

import base64
import importlib
import os
import re
import zlib
from pathlib import Path

import pytest
from models import CLASH, MANY, PUZZLE, SOLUTION
from reportlab.pdfbase.pdfmetrics import stringWidth

from dlx_sudoku import InputError, Layout, Sudoku, generate_puzzles, write_book
from dlx_sudoku.sudoku_tools.books import pdf as book
from dlx_sudoku.sudoku_tools.grading import deducing

SMALL = "1..4..1..3..4..3"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    streams = re.findall(rb"stream\r?\n([^\n]*?~>)", Path("book.pdf").read_bytes())
    return [zlib.decompress(base64.a85decode(stream[:-2])).decode() for stream in streams]


def texts():
    """The strings on each page. ReportLab gives the ASCII characters their own codes."""
    return [[t.replace("\\", "") for t in re.findall(r"\((.*?)\) Tj", c)] for c in contents()]


def captions():
    return [text for page in texts() for text in page if re.match(r"\d+\. ", text)]


@pytest.fixture(scope="module")
def mixed():
    return [
        *generate_puzzles(1, seed=1, difficulty="hard"),
        *generate_puzzles(1, seed=1, layout=Layout(size=6, diagonal=True), difficulty="medium"),
        PUZZLE,
        Sudoku("A..D..A..C..D..C", layout=Layout(symbols="ABCD")),
    ]


def test_a_book_has_all_its_parts(mixed):
    write_book(mixed, "book.pdf", title="<b>A & B</b>", author="Me", first_number=11, paper="6x9in")
    cover, rules, *body = texts()
    assert " ".join(cover) == "<b>A & B</b> 4 puzzles, from easy to hard Me"
    assert re.search(r"written A, B, C and D.* Puzzle 13 Both diagonals", " ".join(rules))
    assert [page[0] for page in body] == ["Easy", "Medium", "Hard", "Solutions"]
    assert [page[-1] for page in [rules, *body]] == list("23456")
    assert captions() == ["11. easy", "12. easy", "13. medium", "14. hard"]
    assert SOLUTION in "".join(body[-1])
    assert set(re.findall(rb"/MediaBox \[(.*?)\]", Path("book.pdf").read_bytes())) == {
        b" 0 0 432 648 "
    }
    assert not re.search(r" (rg|RG)\b", "".join(contents()))  # No color is set, only grays.


def test_the_order_can_be_kept_and_the_gutter_faces_the_binding(mixed):
    write_book(mixed, "book.pdf", sort=False, gutter="1in", per_page=2)
    assert captions() == ["1. hard", "2. medium", "3. easy", "4. easy"]
    assert [page[0] for page in texts()[2:]] == ["Puzzles", "Puzzles", "Solutions"]
    shifts = [float(re.search(r"2\.834646 (\S+) \S+ cm", page)[1]) for page in contents()]
    assert list(map(round, shifts)) == [72, 0, 72, 0, 72]


def test_a_long_title_and_many_rules_stay_on_a_small_page():
    puzzles = [
        Sudoku(SMALL.translate(str.maketrans("1", letter)), layout=Layout(symbols=f"{letter}234"))
        for letter in "ABCDEFGH"
    ]
    write_book(puzzles, "book.pdf", title="W" * 60, paper="80x90mm", gutter="0")
    size = float(re.findall(r"([\d.]+) Tf", contents()[0])[0])
    assert size * stringWidth("W" * 60, book.BOLD, 1) < 80
    assert [page[0] for page in texts()].count("Rules") > 1


def test_improper_puzzles_are_refused_by_number(cli):
    puzzles = [PUZZLE, MANY, CLASH, SOLUTION, PUZZLE[1:]]
    faults = "2 has more than one", "3 has no solution: r1c1", "4 is a finished", "5 cannot be read"
    error = pytest.raises(InputError, write_book, puzzles, "book.pdf").value
    messages = "".join(
        cli("book", "-o", "book.pdf", stdin="\n".join(some), status=2).stderr
        for some in (puzzles, puzzles[:-1])
    )
    for fault in faults:
        assert f"puzzle {fault}" in str(error)
        assert f"puzzle {fault}" in messages
    assert os.listdir() == []


def test_trial_and_error_is_taken_only_on_request_and_is_labeled(cli, monkeypatch):
    monkeypatch.setattr(deducing, "LAST_RESORT", deducing.LAST_RESORT._replace(tenths=42))
    (puzzle,) = map(str, generate_puzzles(1, seed=1, technique="XY-wing"))
    assert "needs trial and error" in cli("book", puzzle, "-o", "book.pdf", status=2).stderr
    cli("book", puzzle, "-o", "book.pdf", "--trial-and-error")
    assert captions() == ["1. extreme (trial and error)"]
    assert "1. extreme (trial and error)" in cli("grade", puzzle, "--format", "svg").stdout


@pytest.mark.no_cover
def test_puzzles_made_for_a_pdf_need_no_trial_and_error(cli):
    cli("puzzles", 4, "--anti-knight", "--seed", 1, "--format", "pdf", "-o", "book.pdf")
    assert len(captions()) == 4
    assert not any("trial" in caption for caption in captions())


def test_the_command_writes_the_same_book(cli):
    write_book([PUZZLE, SMALL], "same.pdf", title="Café", first_number=5, paper="a5", gutter="1cm")
    flags = "--title Cafe\u0301 --first-number 5 --paper 148x210mm --gutter 10mm -o book.pdf"
    cli("book", PUZZLE, SMALL, *flags.split())
    assert Path("book.pdf").read_bytes() == Path("same.pdf").read_bytes()


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"title": "Ďábel"}, "has no 'Ď'"), ({"author": "a\x1b"}, "has no"),
        ({"paper": "6x9"}, "such as 6x9in"), ({"paper": "6x9mm"}, "70 to 1200 mm"),
        ({"gutter": 5}, "such as 5mm"), ({"gutter": "9in"}, "a quarter"),
        ({"puzzles": []}, "at least one"), ({"puzzles": [SMALL] * 5001}, "at most 5,000"),
        ({"puzzles": PUZZLE}, "iterable"), ({"title": 5}, "a text"), ({"per_page": 3}, "per_page"),
    ],
)  # fmt: skip
def test_bad_arguments(more, message):
    with pytest.raises(InputError, match=message):
        write_book(**{"puzzles": [SMALL], "path": "book.pdf"} | more)


def test_a_font_in_the_current_folder_is_not_used():
    Path("Vera.ttf").write_text("not a font")
    importlib.reload(book)
    write_book([SMALL], "book.pdf")
    assert captions() == ["1. easy"]
