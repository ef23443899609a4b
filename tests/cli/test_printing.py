"""Books and sheets, as the commands ask for them."""

import base64
import re
import sys
import zlib
from pathlib import Path

import pytest
from models import CLASH, PUZZLE, SOLUTION

from dlx_sudoku.sudoku_tools.books import pdf as book

SMALL = "puzzles", 5, "--size", 4, "--difficulty", "any"


def page_texts():
    """The strings on each page. ReportLab gives the ASCII characters their own codes."""
    streams = re.findall(rb"stream\r?\n([^\n]*?~>)", Path("book.pdf").read_bytes())
    contents = [zlib.decompress(base64.a85decode(stream[:-2])).decode() for stream in streams]
    return [re.findall(r"\((.*?)\) Tj", content) for content in contents]


def captions():
    return [text for page in page_texts() for text in page if re.match(r"\d+\. ", text)]


@pytest.mark.parametrize(
    ("flags", "pages", "width"), [("--per-page 1", 6, 595), ("--per-page 4 --paper Letter", 3, 612)]
)
def test_a_book(cli, flags, pages, width):
    cli(*SMALL, "--format", "pdf", "-o", "book.pdf", *flags.split())
    boxes = re.findall(rb"/MediaBox \[ 0 0 ([\d.]+)", Path("book.pdf").read_bytes())
    assert [round(float(box)) for box in boxes] == [width] * pages
    assert re.fullmatch(r"5\. easy, \d clues", captions()[-1])
    assert [page[0] for page in page_texts()] == ["Puzzles"] * (pages - 1) + ["Solutions"]
    assert [page[-1] for page in page_texts()] == [str(k + 1) for k in range(pages)]
    assert b"Helvetica" not in Path("book.pdf").read_bytes()  # Every font is embedded.


def test_solve_makes_a_book_of_given_puzzles(cli):
    cli("solve", PUZZLE, CLASH, PUZZLE, "--format", "pdf", "-o", "book.pdf", status=1)
    assert captions() == ["2. no solution"]
    assert "".join(page_texts()[-1]) == f"Solutions1{SOLUTION}3{SOLUTION}2"


def test_a_sheet_takes_the_paper_too(cli):
    assert 'width="215.9mm"' in cli(*SMALL, "--format", "svg", "--paper", "letter").stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("puzzles 1 --per-page 2", "need --format pdf"),
        ("puzzles 1 --format pdf --per-page 3", "invalid choice"),
        ("puzzles 9999999 --format pdf", "at most 5,000"),
        ("puzzles 1 --format pdf --symbols 一二三四", "the font"),
        ("solve --count --format pdf", "cannot show"),
    ],
)
def test_a_book_is_refused_before_the_work(cli, args, message):
    assert message in cli(*args.split(), status=2).stderr


def test_without_reportlab_the_error_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "reportlab.pdfbase", None)
    monkeypatch.delitem(sys.modules, book.__name__)
    assert "[pdf]" in cli(*SMALL, "--format", "pdf", "-o", "book.pdf", status=2).stderr
    assert not list(Path().iterdir())


def test_a_killer_without_clues_is_captioned_by_its_level(cli):
    cli(*SMALL, "--killer", "--seed", 1, "--format", "pdf", "-o", "book.pdf")
    assert any(re.fullmatch(r"\d\. [a-z]+", caption) for caption in captions())
