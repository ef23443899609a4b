"""Links as arguments and as output, and what a command says when a format loses a rule."""

from dlx_sudoku import Layout, Sudoku
from dlx_sudoku.rules import Thermo


def test_a_link_goes_in_and_comes_out(cli):
    thermo = Thermo([(0, 0), (0, 1), (0, 2), (0, 3)])
    sudoku = Sudoku("....3..2.1.3..2.", layout=Layout(size=4, rules=[thermo]))
    assert cli("solve", sudoku.link()).stdout == "1234341221434321\n"
    assert Sudoku(cli("solve", "--format", "fpuzzles", sudoku.link()).stdout) == sudoku
    assert "own rules" in cli("grade", "--format", "line", sudoku.link(), status=2).stderr


def test_csv_says_which_flags_reading_needs(cli):
    made = cli("puzzles", "2", "--size", "4", "--diagonal", "--format", "csv")
    assert made.stdout.startswith("puzzle,solution,clues\n")
    assert made.stderr.count("read it back with --diagonal") == 1
    assert cli("solve", "--count", "--diagonal", stdin=made.stdout).stdout == "1\n1\n"
