"""What must be the same on every system, and in every code page."""

import io
import os
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND
from models import PUZZLE, SOLUTION, queens
from rich.console import Console

from dlx_sudoku import Sudoku, write_dlx

GREEK = "αβγδ"


@pytest.mark.parametrize("form", ["line", "grid", "csv", "jsonl", "svg"])
def test_a_file_and_a_pipe_get_utf_8_with_plain_newlines(cli, form):
    args = ["generate", "2", "--size", "4", "--symbols", GREEK, "--seed", "1", "--format", form]
    cli(*args, "-o", "out")
    piped = subprocess.check_output(
        [*COMMAND, *args], env=os.environ | {"PYTHONIOENCODING": "cp437"}
    )
    assert piped == Path("out").read_bytes()
    assert b"\r" not in piped
    assert GREEK[0].encode() in piped or GREEK[0].encode("unicode_escape") in piped


def test_the_library_writes_plain_newlines(tmp_path):
    write_dlx(queens(4), tmp_path / "out")
    queens(4).count(checkpoint=tmp_path / "state")
    assert [b"\r" in path.read_bytes() for path in tmp_path.iterdir()] == [False, False]


def test_messages_and_input_do_not_depend_on_the_code_page(cli):
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    done = cli("cover", stdin=f"{GREEK}\n{GREEK}\n", env=ascii_only)
    assert done.stdout == f"{GREEK}\n"
    assert "No such file" in cli("solve", f"{GREEK}.txt", env=ascii_only, status=2).stderr
    assert "<stdin>:2: " in cli("solve", stdin=f"{PUZZLE}\n123\n", env={}, status=2).stderr


def test_a_drawing_falls_back_to_ascii_in_a_legacy_code_page():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    Console(file=stream).print(Sudoku(SOLUTION))
    stream.seek(0)
    assert stream.read().splitlines()[:2] == [
        "+-------+-------+-------+",
        "| 5 3 4 | 6 7 8 | 9 1 2 |",
    ]
