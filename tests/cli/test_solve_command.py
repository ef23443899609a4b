"""What `solve` says of puzzles with several solutions."""

import re

from models import CLASH, MANY, PUZZLE

from dlx_sudoku import Sudoku
from dlx_sudoku.cli.commands import solve

OPEN = "12..3..........."


def test_other_solutions_are_mentioned_for_one_puzzle_and_for_pictures(cli, monkeypatch):
    monkeypatch.setattr(solve, "SECOND_SOLUTION_SECONDS", 100)
    assert "<argument>:1: this is one of several" in cli("solve", MANY).stderr
    assert "several" not in cli("solve", PUZZLE).stderr
    done = cli("solve", "--format", "svg", stdin=f"{PUZZLE}\n{MANY}\n{CLASH}\n", status=1)
    assert re.findall(r":(\d): this is one of several", done.stderr) == ["2"]


def test_many_counts_stay_in_order_and_a_long_one_says_how_far_it_came(cli):
    assert cli("solve", "--count", stdin=f"{OPEN}\n{'.' * 16}\n" * 20).stdout == "12\n288\n" * 20
    done = cli("solve", "--count", "--timeout", 0.3, "." * 81, status=3)
    assert re.search(
        r"out of time after 0.3 s at <argument>:1, with [\d,]+ solutions? so", done.stderr
    )


def test_candidates_are_the_digits_of_some_solution(cli):
    marked, clash = cli("solve", "--candidates", OPEN, CLASH, status=1).stdout.splitlines()
    grids = [grid.cells for grid in Sudoku(OPEN).solutions()]
    digits = [set(cell) for cell in zip(*grids, strict=True)]
    assert [cell for row in Sudoku(marked).candidates for cell in row] == digits
    assert clash == "no solution"
    picture = cli("solve", "--candidates", OPEN, "--format", "svg").stdout
    assert picture.count("<text") == 1 + sum(map(len, digits))
