"""Books and sheets, as the commands ask for them."""

import re
import sys
from pathlib import Path

import pytest
from models import CLASH, PUZZLE

from dlx_sudoku.cli import album
from dlx_sudoku.sudoku_tools.books import pdf as book

SMALL = "puzzles", 5, "--size", 4, "--difficulty", "any"


@pytest.fixture
def captions(monkeypatch):
    """Gets the captions of the next book: those of its puzzles, and those of its solutions."""
    seen = []

    def spy(*parts, **pages):
        seen.extend([caption for _, caption in part] for part in parts)
        return book.book(*parts, **pages)

    monkeypatch.setattr(album, "book", spy)
    return seen


@pytest.mark.parametrize(
    ("flags", "pages", "width"), [("--per-page 1", 6, 595), ("--per-page 4 --paper Letter", 3, 612)]
)
def test_a_book(cli, captions, flags, pages, width):
    cli(*SMALL, "--format", "pdf", "-o", "book.pdf", *flags.split())
    boxes = re.findall(rb"/MediaBox \[ 0 0 ([\d.]+)", Path("book.pdf").read_bytes())
    assert [round(float(box)) for box in boxes] == [width] * pages
    assert re.fullmatch(r"5\. easy, \d clues", captions[0][-1])
    assert captions[1] == ["1", "2", "3", "4", "5"]


def test_solve_makes_a_book_of_given_puzzles(cli, captions):
    cli("solve", PUZZLE, CLASH, PUZZLE, "--format", "pdf", "-o", "book.pdf", status=1)
    assert captions == [["1", "2. no solution", "3"], ["1", "3"]]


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
    book._characters.cache_clear()
    assert "[pdf]" in cli(*SMALL, "--format", "pdf", "-o", "book.pdf", status=2).stderr
    assert not list(Path().iterdir())


def test_a_killer_without_clues_is_captioned_by_its_level(cli, captions):
    cli(*SMALL, "--killer", "--seed", 1, "--format", "pdf", "-o", "book.pdf")
    assert any(re.fullmatch(r"\d\. [a-z]+", caption) for caption in captions[0])
