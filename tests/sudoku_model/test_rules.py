"""Each rule, against a plain predicate on finished grids that knows nothing of automata."""

import json
import pickle
import random
from collections import Counter
from functools import cache
from itertools import pairwise, permutations, product
from xml.etree import ElementTree

import pytest

from dlx_sudoku import InputError, Layout, Sudoku, generate_grids, generate_puzzles
from dlx_sudoku import rules as R
from dlx_sudoku.sudoku_model.layout import automata_of, can_rename, is_classic
from dlx_sudoku.sudoku_model.layout.rule import data_of

KINDS = sorted(set(R.__all__) - {"Rule"})
SIX = ["123456", "654321", "..2...", "......", "......", "......"]


def box_of(n, row, column):
    return row // 2, column // (n // 2)


@cache
def finished(n):
    """The clues, and all their grids as {cell: digit}: 288 for 4x4, and some hundreds for 6x6."""
    clues, grids = "." * 16 if n == 4 else "".join(SIX), [{}]
    for (r, c), clue in zip(product(range(n), repeat=2), clues, strict=True):
        seen = [p for p in grids[0] if p[0] == r or p[1] == c or box_of(n, *p) == box_of(n, r, c)]
        digits = set(range(1, n + 1)) if clue == "." else {int(clue)}
        grids = [g | {(r, c): d} for g in grids for d in digits - {g[p] for p in seen}]
    return clues, grids


def obeys(g, rule, others=()):
    n = max(g.values())
    ds = [g[cell] for cell in rule.cells]
    match rule:
        case R.Thermo():
            return ds == sorted(set(ds))
        case R.Arrow():
            return sum(ds) == int("".join(str(g[cell]) for cell in rule.circle))
        case R.Whisper():
            return all(abs(a - b) >= (rule.difference or n / 2) for a, b in pairwise(ds))
        case R.Renban():
            return sorted(ds) == list(range(min(ds), min(ds) + len(ds)))
        case R.Palindrome():
            return ds == ds[::-1]
        case R.Between():
            return all(ds[0] < d < ds[-1] or ds[0] > d > ds[-1] for d in ds[1:-1])
        case R.RegionSum():
            sums = [ds[0]]
            for a, b in pairwise(rule.cells):
                sums += [0] * (box_of(n, *a) != box_of(n, *b))
                sums[-1] += g[b]
            return len(set(sums)) == 1
        case R.Difference():
            return rule.value in (ds[0] - ds[1], ds[1] - ds[0])
        case R.Ratio():
            return rule.value in (ds[0] / ds[1], ds[1] / ds[0])
        case R.Sum():
            return sum(ds) == rule.total
        case R.Greater():
            return min(map(g.get, rule.high)) > max(map(g.get, rule.low))
        case R.Same():
            return ds == [g[cell] for cell in rule.copy]
        case R.Odd():
            return set(ds) <= {1, 3, 5}
        case R.Even():
            return set(ds) <= {2, 4, 6}
        case R.Quadruple():
            return Counter(rule.digits) <= Counter(ds)
        case R.Sandwich():
            line = [g[(k, rule.column) if rule.row is None else (rule.row, k)] for k in range(n)]
            start, end = sorted([line.index(1), line.index(n)])
            return sum(line[start + 1 : end]) == rule.total
        case R.Cage():
            return len(set(ds)) == len(ds) and rule.total in (None, sum(ds))
        case R.Diagonal():
            return len({g[k, n - 1 - k if rule.rising else k] for k in range(n)}) == n
        case R.Custom():
            return (ds[0] * ds[1] + sum(ds[2:])) % 3 == 1
    dots = [set(r.cells) for r in others if isinstance(r, R.Difference | R.Ratio)]
    sums = [set(r.cells) for r in others if isinstance(r, R.Sum)]
    return not any(
        ({a, b} not in dots and (g[a] - g[b] in rule.differences or g[a] / g[b] in rule.ratios))
        or ({a, b} not in sums and g[a] + g[b] in rule.sums)
        for a, b in side_by_side(n)
    )


@cache
def side_by_side(n):
    pairs = permutations(product(range(n), repeat=2), 2)
    return [(a, b) for a, b in pairs if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]


def custom(cells):
    def step(state, digit):
        read, value = state
        return read + 1, value * digit if read == 1 else value + digit

    return R.Custom(cells, start=(0, 0), step=step, accept=lambda state: state[1] % 3 == 1)


def random_rule(kind, n, rng):
    """A rule that lies mostly in the rows that have few clues."""
    places = list(product(range(n - 4 - rng.randrange(n - 3), n), range(n)))
    cells, pair = rng.sample(places, rng.randint(2, 5)), rng.choice(side_by_side(n))
    total, few = rng.randint(len(cells) + 2, len(cells) * (n - 1) + 1), rng.randint(1, 3)
    make = {
        "Arrow": lambda: R.Arrow(*rng.choice([(cells[0], cells[1:3]), (pair, cells + cells[:2])])),
        "Whisper": lambda: R.Whisper(cells + cells[: few // 3], difference=rng.choice([None, 2])),
        "Difference": lambda: R.Difference(pair, value=few),
        "Ratio": lambda: R.Ratio(pair, value=few + 1),
        "Sum": lambda: rng.choice([R.Sum(cells, total), R.Sum(pair, 5)]),
        "Greater": lambda: R.Greater(cells[:few][: len(cells) - 1], cells[-1]),
        "Same": lambda: R.Same(cells[: len(cells) // 2], cells[::-1][: len(cells) // 2]),
        "Quadruple": lambda: R.Quadruple(cells, rng.choices(range(1, n + 1), k=min(few, 2))),
        "Sandwich": lambda: R.Sandwich(
            rng.choice([0, 2, 5]), **{rng.choice(["row", "column"]): n - few}
        ),
        "Cage": lambda: R.Cage(cells[:4]),
        "Diagonal": lambda: R.Diagonal(rising=few == 1),
        "Negative": lambda: R.Negative(
            **{rng.choice(["differences", "ratios", "sums"]): [n - few + 1]}
        ),
        "Custom": lambda: custom(cells),
    }
    return make[kind]() if kind in make else getattr(R, kind)(cells[:n])


def check(n, rules, engine="auto"):
    """Compare the solutions with brute force, and return their number."""
    clues, grids = finished(n)
    good = {bytes(g.values()) for g in grids if all(obeys(g, rule, rules) for rule in rules)}
    sudoku = Sudoku(clues, layout=Layout(size=n, rules=rules))
    assert sorted(s.cells for s in sudoku.solutions(engine=engine, workers=1)) == sorted(good), (
        rules
    )
    assert sudoku.count(engine=engine) == len(good)
    return len(good)


@pytest.mark.parametrize("n", [4, 6])
@pytest.mark.parametrize("kind", KINDS)
def test_a_rule_has_the_grids_that_obey_it(kind, n):
    rng, counts = random.Random(kind), []
    while len(counts) < 3 or not any(0 < count < len(finished(n)[1]) for count in counts):
        counts.append(check(n, [random_rule(kind, n, rng)]))
        assert len(counts) < 30


def test_rules_combine_and_survive_shuffling():
    rng, solvable = random.Random(1), 0
    for seed in range(25):
        rules = [random_rule(kind, 4, rng) for kind in rng.sample(KINDS, 2)]
        if check(4, rules, "auto" if seed % 5 else "python"):
            solvable += 1
            grid = Sudoku("." * 16, layout=Layout(size=4, rules=rules)).solve().shuffled(seed=seed)
            cells = dict(zip(product(range(4), repeat=2), grid.cells, strict=True))
            assert all(obeys(cells, rule, rules) for rule in rules)
    assert solvable > 5


def test_marks_lift_a_negative_rule():
    for grid in finished(4)[1][::40]:
        pairs = [(a, b) for a, b in side_by_side(4) if a < b]
        dots = [R.Difference(p) for p in pairs if abs(grid[p[0]] - grid[p[1]]) == 1]
        sums = [R.Sum(p, 5) for p in pairs if grid[p[0]] + grid[p[1]] == 5]
        assert check(4, [*dots, R.Negative(differences=[1])])
        assert check(4, [*sums, R.Negative(sums=[5, 10])])


def test_disjoint_groups():
    def is_disjoint(g):
        return len({(r % 2, c % 2, digit) for (r, c), digit in g.items()}) == 16

    count = Sudoku("." * 16, layout=Layout(size=4, disjoint=True)).count()
    assert count == sum(map(is_disjoint, finished(4)[1])) == 168


def test_a_region_sum_line_may_be_a_loop():
    loop = [(0, 1), (0, 2), (1, 2), (1, 1), (0, 1)]
    count = sum(g[0, 1] + g[1, 1] == g[0, 2] + g[1, 2] for g in finished(4)[1])
    assert Sudoku("." * 16, layout=Layout(size=4, rules=[R.RegionSum(loop)])).count() == count


def test_the_miracle_sudoku_has_72_grids():
    layout = Layout(anti_king=True, anti_knight=True, nonconsecutive=True)
    assert Sudoku("." * 81, layout=layout).count() == 72


def test_only_the_transforms_that_keep_the_rules_are_used():
    both = [R.Whisper([(0, 0), (1, 1), (2, 2), (3, 3)], difference=1)]
    grid = Sudoku("." * 16, layout=Layout(size=4, rules=both)).solve()
    assert len({grid.shuffled(seed=seed) for seed in range(40)}) == 4
    assert can_rename(Layout(rules=[R.Same((0, 0), (4, 4)), R.Cage([(0, 0), (5, 5)])]))
    assert not is_classic(Layout(rules=[R.Odd((0, 0))]))
    pytest.raises(InputError, grid.canonical)
    for rules in [R.Thermo([(0, 1), (0, 2), (1, 2)])], [R.Palindrome([(0, 2), (1, 1), (2, 0)])]:
        layout = Layout(size=4, rules=rules)
        everything = set(Sudoku("." * 16, layout=layout).solutions())
        assert set(generate_grids(len(everything), seed=1, layout=layout)) == everything
        (puzzle,) = generate_puzzles(1, seed=1, layout=layout)
        assert puzzle.count() == puzzle.solve().minimized(seed=2).shuffled(seed=3).count() == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_rule_is_a_value_that_travels_and_is_drawn(kind):
    rule, twin, *others = (random_rule(kind, 6, random.Random(k)) for k in [1, *range(1, 9)])
    assert rule == twin
    assert any(other != rule for other in others)
    assert hash(rule) == hash(twin)
    assert eval(repr(rule), vars(R)) == rule
    pytest.raises(AttributeError, setattr, rule, "cells", ())
    sudoku = Sudoku("." * 36, layout=Layout(size=6, rules=[rule]))
    assert pickle.loads(pickle.dumps(sudoku)) == sudoku
    assert Layout(size=6, rules=[json.loads(json.dumps(data_of(rule)))]) == sudoku.layout
    drawn, plain = (ElementTree.fromstring(s._repr_svg_()) for s in (sudoku, Sudoku("." * 36)))
    assert len([*drawn.iter()]) > len([*plain.iter()]) or kind in ("Negative", "Cage")
    assert drawn.findall(".//{*}text")  # The grid is empty, but the picture has a legend.


def test_a_cage_with_a_total_is_one_of_the_cages():
    cells = [(0, 0), (0, 1)]
    assert Layout(rules=[R.Cage(cells, total=3)]) == Layout(cages=[(3, cells)])


def test_automata_are_minimal_and_know_their_digits():
    (thermo,) = automata_of(Layout(size=4, rules=[R.Thermo([(0, 0), (0, 1), (0, 2)])]))
    assert list(map(len, thermo.layers)) == [2, 3, 3]
    assert thermo.supported([0b1111, 0b1111, 0b1111]) == [0b0011, 0b0110, 0b1100]
    assert thermo.supported([0b1110, 0b1111, 0b1111]) == [0b0010, 0b0100, 0b1000]
    assert thermo.supported([0b1100, 0b1111, 0b1111]) == [0, 0, 0]


ROW = [(0, 0), (0, 1), (0, 2)]


@pytest.mark.parametrize(
    ("rule", "clues", "sentence"),
    [
        (R.Thermo(ROW), "53", "r1c2 is not above r1c1 on the thermometer at r1c1"),
        (R.Thermo(ROW), "5.6", "the thermometer at r1c1 cannot hold r1c1=5 and r1c3=6"),
        (R.Arrow(ROW[0], ROW[1:]), "59", "the arrow at r1c1 cannot hold r1c2=9"),
        (R.Whisper(ROW), ".13", "r1c2 and r1c3 are too close on the whisper line at r1c1"),
        (R.Renban([(0, 0), (4, 4)]), "5" + "." * 39 + "5", "both 5, in the renban line at r1c1"),
        (R.Sum(ROW, 28), "", "no digits can fill the sum from r1c1 to r1c3"),
        (
            R.Sandwich(2, row=0),
            "139",
            "the sandwich from r1c1 to r1c9 cannot hold r1c1=1 and r1c2=3",
        ),
        (R.Negative(differences=[1]), "12", "r1c1 and r1c2 break the rule that cells that share"),
        (R.Diagonal(rising=True), "." * 8 + "1" + "." * 63 + "1", "in the diagonal from r1c9"),
    ],
)
def test_explanations(rule, clues, sentence):
    assert sentence in Sudoku(clues.ljust(81, "."), layout=Layout(rules=[rule])).explain()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: R.Thermo([(0, 0)]), "at least 2 cells, not 1"),
        (lambda: R.Thermo([(0, 0), (0, 0)]), r"the cell \(0, 0\) twice"),
        (lambda: R.Thermo(set(ROW)), "not a set"),
        (lambda: R.Thermo("r1c1"), "a list of"),
        (lambda: R.Thermo([(k // 9, k % 9) for k in range(10)]), "no digit may repeat"),
        (lambda: R.Palindrome([(0, 0), (9, 9), (2, 2)]), "run from 0 to 8"),
        (lambda: R.Odd((-1, 0)), "at least 0"),
        (lambda: R.Difference(ROW), "2 cells, not 3"),
        (lambda: R.Greater(ROW, (0, 0)), "both high and low"),
        (lambda: R.Same(ROW, (4, 4)), "3 cells, but its copy 1"),
        (lambda: R.Quadruple(ROW, []), "1 to 3 digits"),
        (lambda: R.Sandwich(3), "either a row or a column"),
        (lambda: R.Sandwich(3, row=9), "run from 0 to 8"),
        (lambda: R.Negative(), "needs some"),
        (lambda: R.Custom(ROW), "needs the function step"),
        (lambda: R.Custom(ROW, step=max, label=1), "label must be"),
        (lambda: R.Custom(ROW, step=max, size=6), "give it size=9"),
        (lambda: R.Custom(ROW, step=lambda state, digit: [digit]), "hashable"),
        (lambda: R.Custom(ROW, table=[[(0, 1)]]), "table must have"),
        (lambda: "thermo", r"rules\[0\] must be a rule"),
        (lambda: {"rule": "snake"}, "there is no rule 'snake'"),
        (lambda: {"rule": "thermo", "cels": ROW}, r"rules\[0\].*'cels'"),
    ],
)
def test_bad_rules(make, message):
    with pytest.raises(InputError, match=message):
        Layout(rules=[make()])


def test_rules_that_are_too_large_are_refused(monkeypatch):
    monkeypatch.setattr("dlx_sudoku.sudoku_model.layout.rules.MOST_TRANSITIONS_IN_ALL", 1000)
    pytest.raises(InputError, Layout, nonconsecutive=True).match("over 1,000 transitions")
    pytest.raises(InputError, Layout, rules=[R.Odd((0, 0))] * 10_001).match("10,000 rules")
    with pytest.raises(InputError, match="at most 200,000 transitions"):
        R.Custom(ROW * 3, step=lambda number, digit: 10 * number + digit)


def test_a_sudoku_reads_its_own_link():
    layout = Layout(size=4, cages=[(3, [(3, 0), (3, 1)])], rules=[R.Thermo(ROW)])
    sudoku = Sudoku("1" + "." * 15, layout=layout)
    assert Sudoku(sudoku.link()) == sudoku
