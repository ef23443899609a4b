"""`python -m dlx_sudoku` is the `dlx-sudoku` command."""

from dlx_sudoku.cli import command

command()
