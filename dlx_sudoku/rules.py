"""The rules that `Layout(rules=[...])` takes. A cell is `(row, column)`, counted from 0.

>>> from dlx_sudoku import Layout, Sudoku
>>> rules = [Thermo([(0, 0), (0, 1), (0, 2), (0, 3)]), Arrow((1, 0), [(2, 0), (2, 1)])]
>>> print(Sudoku("." * 16, layout=Layout(size=4, rules=[*rules, Odd((1, 2))])).solve())
1234341221434321
"""

from dlx_sudoku.sudoku_model.layout.rule import Rule
from dlx_sudoku.sudoku_model.layout.rules.clues import Even, Odd, Quadruple, Same, Sandwich, Sum
from dlx_sudoku.sudoku_model.layout.rules.custom import Custom
from dlx_sudoku.sudoku_model.layout.rules.distinct import Cage, Diagonal
from dlx_sudoku.sudoku_model.layout.rules.lines import (
    Arrow,
    Between,
    Palindrome,
    RegionSum,
    Renban,
    Thermo,
    Whisper,
)
from dlx_sudoku.sudoku_model.layout.rules.pairs import Difference, Greater, Negative, Ratio

__all__ = [
    "Arrow", "Between", "Cage", "Custom", "Diagonal", "Difference", "Even", "Greater", "Negative",
    "Odd", "Palindrome", "Quadruple", "Ratio", "RegionSum", "Renban", "Rule", "Same", "Sandwich",
    "Sum", "Thermo", "Whisper",
]  # fmt: skip
