"""A value of every public class. tests/data/pickles-3 and files-3 hold what version 0.2 stored."""

from itertools import combinations

from dlx_sudoku import (
    Difficulty,
    Layout,
    Problem,
    Progress,
    Sudoku,
    Tiling,
    hint,
    rules,
)

RULES = [
    rules.Thermo([(0, 0), (0, 1)]),
    rules.Arrow((1, 0), [(2, 0), (2, 1)]),
    rules.Whisper([(0, 3), (1, 3)]),
    rules.Renban([(3, 2), (3, 3)]),
    rules.Palindrome([(0, 1), (1, 2), (2, 0)]),
    rules.Between([(0, 0), (0, 1), (0, 2)]),
    rules.RegionSum([(3, 0), (2, 1), (2, 2), (3, 2)]),
    rules.Difference([(0, 0), (0, 1)]),
    rules.Ratio([(2, 0), (3, 0)]),
    rules.Sum([(0, 1), (0, 2)], 5),
    rules.Greater((1, 1), (1, 0)),
    rules.Negative(sums=[7]),
    rules.Same([(0, 0)], [(1, 2)]),
    rules.Odd((0, 0)),
    rules.Even((0, 1)),
    rules.Quadruple([(0, 0), (0, 1), (1, 0), (1, 1)], [1, 2]),
    rules.Sandwich(5, row=0),
    rules.Cage([(0, 0), (1, 2)]),
    rules.Diagonal(rising=True),
    rules.Custom([(0, 0), (1, 1)], step=lambda s, d: s + d, accept=(5).__eq__, size=4, label="5"),
]
PROBLEM = Problem(
    {"A": {"p": None, "s": "red"}, "B": ["q"], "C": ["p", "q"], "D": {"q": None, "s": "red"}},
    secondary=["s"],
    bounds={"q": (1, 2)},
    costs={"A": 1, "B": 2, "C": 5},
    weights={"C": {"q": 2}},
)
CLASSIC = Sudoku("1..4..1..3..4..3")
VARIANTS = [
    *(Sudoku("1" + "." * 15, layout=Layout(size=4, rules=[rule])) for rule in RULES),
    Sudoku("." * 16, layout=Layout(size=4, anti_knight=True, groups=[[(0, 0), (1, 2)]])),
    Sudoku("." * 16, layout=Layout(size=4, cages=[(3, [(0, 0), (0, 1)])])),
    Sudoku("0002401000000300", layout=Layout(size=4, regions="1112312233423444")),
]
TILING = Tiling("2x3", ["##"], copies=3)
TRIPLES = Problem({t: list(combinations(t, 2)) for t in combinations(range(13), 3)})


def values():
    """The values that compare equal to their copies, by the name of their file."""
    arrangement = min(TILING.solutions(), key=str)
    return {
        "problem": PROBLEM,
        "narrowed": PROBLEM.given(include=["A"], exclude=["B"]),
        "conflict": Problem([[1, 2], [2, 3], [1, 3]]).explain(),
        "progress": Progress(0.5, 3, 7, 1.5, ("A",), 4, 2),
        "rules": RULES,
        "layout": Layout(diagonal=True, nonconsecutive=True, rules=RULES[:2]),
        "sudokus": [CLASSIC, CLASSIC.possible(), *VARIANTS],
        "difficulty": list(Difficulty),
        "step": hint(CLASSIC),
        "arrangement": arrangement,
        "placement": arrangement.placements[0],
        "tiling_problem": TILING.problem(),
    }
