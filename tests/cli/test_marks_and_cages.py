"""Pencil marks, and the cages or regions of a puzzle's own, go through the commands whole."""

import io
import json

import pytest
from models import PUZZLE, SOLUTION

from dlx_sudoku import Sudoku, read_sudokus

NO_FOUR = [[None, None, {1, 2}, *[None] * 6]] + [[None] * 9] * 8
MARKED = [Sudoku(PUZZLE, candidates=[[None] * 9] * 9), Sudoku(PUZZLE, candidates=NO_FOUR)]


def killer(cells, total):
    """A record whose cage is the top-left cell."""
    return json.dumps({"puzzle": cells, "layout": {"size": 4, "cages": [[total, [[0, 0]]]]}}) + "\n"


def read(text):
    return list(read_sudokus(io.StringIO(text), errors="none"))


def test_solve_honors_marks(cli):
    text = "".join(f"{sudoku}\n" for sudoku in [*MARKED, PUZZLE, *MARKED])
    assert cli("solve", "--count", stdin=text).stdout.split() == ["1", "0", "1", "1", "0"]
    lines = cli("solve", stdin=text, status=1).stdout.splitlines()
    assert lines == [SOLUTION, "no solution", SOLUTION, SOLUTION, "no solution"]
    for form in ("csv", "jsonl"):
        assert read(cli("solve", "--format", form, stdin=text, status=1).stdout) == read(text)


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_each_record_keeps_its_layout(cli, form):
    plain = json.dumps({"puzzle": "." * 16}) + "\n"
    text = plain + killer("." * 16, 2) + killer("1" + "." * 15, 3) + plain + killer("." * 16, 4)
    assert cli("solve", "--count", stdin=text).stdout.split() == ["288", "72", "0", "288", "72"]
    assert read(cli("solve", "--format", form, stdin=text, status=1).stdout) == read(text)


def test_a_layout_survives_a_pipe(cli):
    made = cli("puzzles", 5, "--diagonal", "--format", "jsonl").stdout
    assert cli("solve", "--count", stdin=made).stdout == "1\n" * 5


def test_a_format_that_would_drop_cages_gives_way_or_is_refused(cli):
    text = killer("1..4..1..3..4..3", 1) * 40
    done = cli("grade", stdin=text)
    assert (read(done.stdout), done.stderr.count("as jsonl")) == (read(text), 1)
    assert "cannot hold" in cli("grade", "--format", "line", stdin=text, status=2).stderr
    plain = json.dumps({"puzzle": "1..4..1..3..4..3"}) + "\n"
    assert "use --format jsonl" in cli("grade", stdin=plain + text, status=2).stderr


def test_the_input_format_can_be_forced(cli):
    assert cli("solve", "--input-format", "text", stdin=PUZZLE).stdout == f"{SOLUTION}\n"
    assert "<stdin>" in cli("solve", "--input-format", "xml", stdin=PUZZLE, status=2).stderr
