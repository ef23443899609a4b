"""Imports are a third of the time of a million grids, so the bulk commands must import little."""

import re

import pytest
from models import PUZZLE

SLOW = {
    "attrs", "concurrent", "dataclasses", "decimal", "fractions", "highspy", "igraph", "inspect",
    "logging", "numpy", "reportlab", "rich", "statistics", "dlx_sudoku.dlx", "dlx_sudoku.drawing",
    "dlx_sudoku.grading", "dlx_sudoku.puzzles", "dlx_sudoku.rules", "dlx_sudoku.tiling",
    "dlx_sudoku.search.algorithms.learning", "dlx_sudoku.search.algorithms.proofs",
    "dlx_sudoku.search.algorithms.sweep", "dlx_sudoku.search.running.checkpoint",
}  # fmt: skip
READERS = {"csv", "json", "dlx_sudoku.notation", "dlx_sudoku.formats.sudoku.reading"}


@pytest.mark.parametrize(
    ("args", "unwanted"), [("-c 1", SLOW | READERS), (f"solve {PUZZLE}", SLOW)]
)
def test_the_bulk_commands_import_nothing_slow(cli, args, unwanted):
    environment = {"PYTHONPROFILEIMPORTTIME": "1", "DLX_SUDOKU_ENGINE": ""}
    report = cli(*args.split(), env=environment).stderr.partition("| site\n")[2]
    imported = set(re.findall(r"\| +([\w.]+)$", report, re.MULTILINE))
    assert "dlx_sudoku.layout" in imported
    assert imported & unwanted == set()
