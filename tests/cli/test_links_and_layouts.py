"""Links as arguments and as output, and rules that survive being written."""

import io
import json
from pathlib import Path

import pytest
from models import JIGSAW

from dlx_sudoku import Layout, Sudoku, read_sudokus
from dlx_sudoku.rules import Thermo


def test_a_link_goes_in_and_comes_out(cli):
    thermo = Thermo([(0, 0), (0, 1), (0, 2), (0, 3)])
    sudoku = Sudoku("....3..2.1.3..2.", layout=Layout(size=4, rules=[thermo]))
    assert cli("solve", sudoku.link()).stdout == "1234341221434321\n"
    assert Sudoku(cli("solve", "--format", "fpuzzles", sudoku.link()).stdout) == sudoku
    assert "own rules" in cli("grade", "--format", "line", sudoku.link(), status=2).stderr


VARIANTS = [
    "--anti-knight", "--diagonal", "--disjoint", "--box 3x2", "--symbols ABCDEF",
    "--regions " + JIGSAW.replace(" ", ""),
]  # fmt: skip


def layouts(text):
    return {sudoku.layout for sudoku in read_sudokus(io.StringIO(text))}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("form", [[], ["--format", "csv"]])
def test_what_is_written_carries_its_rules(cli, variant, form):
    flags = "--size", 6, *variant.split()
    wanted = layouts(cli("puzzles", 1, *flags, "--format", "jsonl").stdout)
    assert wanted != {Layout(size=6)}
    lines = cli("puzzles", 2, *flags, "--format", "line").stdout
    for command in ["puzzles", 2], ["generate", 2], ["grade"], ["solve", "--candidates"]:
        made = cli(*command, *flags, *form, stdin=lines).stdout
        assert layouts(made) == wanted
        assert cli("solve", "--count", stdin=made).stdout == "1\n1\n"


def test_a_file_that_switches_to_jsonl_has_nothing_else_in_it(cli):
    cli("puzzles", 40, "--size", 4, "--diagonal", "--difficulty", "any", "-o", "puzzles")
    assert all(
        "difficulty" in json.loads(line) for line in Path("puzzles").read_text().splitlines()
    )
    cli("generate", 1, "--diagonal", "-o", "grids")
    assert json.loads(Path("grids").read_text())["layout"] == {"size": 9, "diagonal": True}


def test_a_format_that_is_asked_for_by_name_says_which_flags_reading_needs(cli):
    made = cli("puzzles", "2", "--size", "4", "--diagonal", "--format", "line")
    assert made.stderr.count("read it back with --diagonal") == 1
    assert cli("solve", "--count", "--diagonal", stdin=made.stdout).stdout == "1\n1\n"
