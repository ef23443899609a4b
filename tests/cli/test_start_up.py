"""Imports are a third of the time of a million grids, so the bulk commands must import little."""

import re
from importlib.util import find_spec

import pytest
from models import PUZZLE

SLOW = {
    "attrs", "concurrent", "dataclasses", "decimal", "fractions", "highspy", "igraph", "inspect",
    "logging", "numpy", "reportlab", "rich", "statistics", "dlx_sudoku.dlx", "dlx_sudoku.drawing",
    "dlx_sudoku.sudoku_tools.grading", "dlx_sudoku.sudoku_tools.generating.puzzles",
    "dlx_sudoku.rules", "dlx_sudoku.tiling",
    "dlx_sudoku.search.algorithms.learning", "dlx_sudoku.search.algorithms.proofs",
    "dlx_sudoku.search.algorithms.sweep", "dlx_sudoku.search.checkpoint",
}  # fmt: skip
READERS = {
    "csv",
    "json",
    "dlx_sudoku.sudoku_model.notations",
    "dlx_sudoku.sudoku_tools.files.reading",
}


@pytest.mark.parametrize(
    ("args", "unwanted"), [("-c 1", SLOW | READERS), (f"solve {PUZZLE}", SLOW)]
)
def test_the_bulk_commands_import_nothing_slow(cli, args, unwanted):
    environment = {"PYTHONPROFILEIMPORTTIME": "1", "DLX_SUDOKU_ENGINE": ""}
    report = cli(*args.split(), env=environment).stderr.partition("| site\n")[2]
    imported = set(re.findall(r"\| +([\w.]+)$", report, re.MULTILINE))
    assert "dlx_sudoku.sudoku_model.layout" in imported
    assert imported & unwanted == set()
    assert [name for name in unwanted if not find_spec(name)] == []
