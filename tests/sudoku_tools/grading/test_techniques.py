"""Each technique: it is needed, it is sound, and the core finds what Python finds."""

import re

import pytest
from models import JIGSAW, SOLUTION
from positions import BEYOND_CHAINS, BY_CHAINS_WITH_LOCKS, BY_INNIES, BY_SUMS, NEEDS

from dlx_sudoku import (
    Layout,
    SearchTimeout,
    Sudoku,
    generate_puzzles,
    grade,
    hint,
    rate,
    rules,
    steps,
)
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.sudoku_tools.grading.board import board_of
from dlx_sudoku.sudoku_tools.grading.position import Position
from dlx_sudoku.sudoku_tools.grading.repertoire import Repertoire
from dlx_sudoku.sudoku_tools.grading.techniques import TECHNIQUES
from dlx_sudoku.sudoku_tools.grading.wording import Words

VARIANTS = [
    Layout(size=6),
    Layout(regions=JIGSAW),
    Layout(size=6, diagonal=True),
    Layout(size=6, anti_king=True),
    Layout(size=6, groups=[[(0, 0), (2, 3), (4, 4), (5, 1)]]),
]


def first_at(rating, puzzle):
    """The first step of at least that rating, and the sudoku that it starts from."""
    step = next(step for step in steps(puzzle) if step.rating >= rating)
    return step._before, step


def assert_sound(step, solution):
    assert bool(step.placement) != bool(step.eliminations)
    for r, c, digit in step.eliminations or [step.placement]:
        assert (solution[r][c] == digit) == bool(step.placement), step
        assert f"r{r + 1}c{c + 1}" in str(step)


@pytest.mark.parametrize(("rating", "technique", "puzzle"), NEEDS)
def test_a_puzzle_needs_it(rating, technique, puzzle):
    before, step = first_at(rating, puzzle)
    assert (step.rating, step.technique) == (rating, technique)
    assert_sound(step, puzzle.solve().rows)
    assert step.pattern and all(digit in before.candidates[r][c] for r, c, digit in step.pattern)
    in_python = hint(before, engine="python")
    assert (in_python, in_python.rating, in_python.pattern) == (step, rating, step.pattern)


def test_every_technique_has_such_a_puzzle():
    for row in TECHNIQUES[:-1]:  # The last has a test of its own.
        ratings = [round(10 * rating) for rating, name, _ in NEEDS if name == row.name]
        assert row.tenths in ratings or (row.tenths >= 65 and ratings), row


@pytest.mark.parametrize("technique", ["naked quad", "jellyfish", "hidden quad"])
def test_the_largest_locks_keep_a_puzzle_expert(technique):
    assert [str(grade(puzzle)) for _, name, puzzle in NEEDS if name == technique] == ["expert"]


@pytest.mark.parametrize("layout", [*VARIANTS, None])
def test_each_technique_alone_in_both_engines(layout):
    """Out of its turn a technique meets far more patterns, and all of them must be sound."""
    found, puzzles = set(), [BY_SUMS, BY_INNIES]
    if layout:
        puzzles = generate_puzzles(3, seed=1, layout=layout, difficulty="extreme")
    for place, puzzle in enumerate(puzzles):
        board, solution = board_of(puzzle.layout), puzzle.solve().cells
        position = Position(board, puzzle.cells, b"", Deadline(None))
        basics = Repertoire((row.tenths, row) for row in TECHNIQUES if row.tenths <= 24)
        while choice := basics.easiest(position, is_compiled=True):
            position.play(choice.move)
        if 0 not in position.cells:
            continue
        for row in TECHNIQUES:
            if row.only_if_stuck and (place or not puzzle.layout.regions):
                continue  # Python takes long over it.
            alone = Repertoire([(0, row)])
            ours, theirs = (alone.easiest(position, compiled) for compiled in (True, False))
            assert bool(ours) == bool(theirs), (puzzle, row)
            if ours:
                assert ours.move == tuple(list(x) if x == () else x for x in theirs.move)
                true = set(board.model.clues(solution))
                assert true.isdisjoint(ours.move.ruled_out) and ours.move.placed in {None, *true}
                found.add(row.name)
    assert {"forcing chain", "dynamic forcing chains"} <= found


@pytest.mark.parametrize(
    ("layout", "n"),
    [
        *((layout, 15) for layout in VARIANTS),
        (Layout(), 60),
        (Layout(diagonal=True), 2),
        (Layout(windoku=True), 2),
        (Layout(size=12), 2),
    ],
)
@pytest.mark.no_cover
def test_no_step_is_ever_wrong(layout, n):
    for puzzle in generate_puzzles(n, seed=4, layout=layout):
        solution, taken = puzzle.solve().rows, list(steps(puzzle))
        for step in taken:
            assert_sound(step, solution)
        assert sum(bool(step.placement) for step in taken) == layout.area - puzzle.clues
        assert rate(puzzle) == max(step.rating for step in taken)


def test_thousands_of_puzzles_end_at_their_solutions():
    """A wrong step would rule out a digit of the solution, and the grid could not be filled."""
    core = Repertoire((row.tenths, row) for row in TECHNIQUES)._compiled
    for puzzle in generate_puzzles(2000, seed=5, workers=1):
        *_, cells, _ = core.play(board_of(Layout()).compiled, puzzle.cells, b"", 99, 60, 60)
        assert cells == puzzle.solve().cells


def test_uniqueness_minds_the_variants_rules():
    [puzzle, *_] = (puzzle for _, name, puzzle in NEEDS if name == "unique rectangle")
    before, step = first_at(4.5, puzzle)
    corner = step.pattern[0][:2]
    digit = puzzle.solve().rows[corner[0]][corner[1]]
    # A group with one corner and a clue of a third digit rules nothing out, but breaks the swap.
    clue = next(
        (r, c)
        for r, row in enumerate(before.rows)
        for c, value in enumerate(row)
        if value and value != digit and value not in before.candidates[corner[0]][corner[1]]
    )
    layout = Layout(groups=[[corner, clue]])
    assert hint(Sudoku(before.rows, layout=layout, candidates=before.candidates)) != step


@pytest.mark.parametrize("engine", ["native", "python"])
def test_a_grave_needs_every_rule_to_be_a_unit(engine):
    [puzzle, *_] = (puzzle for _, name, puzzle in NEEDS if name == "bivalue universal grave")
    before, _ = first_at(5.6, puzzle)
    layout = Layout(groups=[[(0, 1), (0, 3)]])
    sudoku = Sudoku(before.rows, layout=layout, candidates=before.candidates)
    assert hint(sudoku, engine=engine).rating > 6.1


CLAIM = re.compile(r"(?:if|then) r(.)c(.) is (not )?(\d)(?: \(the only (\w+) left(?: in (\w+))?)?")


def test_a_player_can_replay_forcing_chains():
    """Each digit that a sentence pencils in is a single, given those before it in that case."""
    cells = [(r, c) for r in range(9) for c in range(9)]
    units = {
        "row": lambda r, c: r,
        "column": lambda r, c: c,
        "box": lambda r, c: r // 3 * 3 + c // 3,
    }
    singles = 0
    for puzzle in (puzzle for rating, _, puzzle in NEEDS if rating > 7.5):
        for step in (step for step in steps(puzzle) if step.rating >= 7.5):
            marks = step._before.candidates
            for case in re.findall(r"if r[^;]*", str(step)):
                left = {(r, c, digit) for r, c in cells for digit in marks[r][c]}
                for row, column, denied, digit, why, unit in CLAIM.findall(case):
                    r, c, d = int(row) - 1, int(column) - 1, int(digit)
                    rivals = {
                        kind: {(*x, d) for x in cells if of(*x) == of(r, c)} - {(r, c, d)}
                        for kind, of in units.items()
                    } | {"": {(r, c, other) for other in range(1, 10) if other != d}}
                    if why:
                        assert not rivals[unit] & left, step
                        singles += 1
                    left -= {(r, c, d)} if denied else set().union(*rivals.values())
    assert singles > 100


def test_chains_go_through_the_sums_that_are_left():
    board = board_of(BY_INNIES.layout)
    position, said = Position(board, BY_INNIES.cells, b"", Deadline(None)), []
    basics = Repertoire((row.tenths, row) for row in TECHNIQUES if row.tenths <= 24)
    chains = Repertoire((0, row) for row in TECHNIQUES if row.name == "dynamic forcing chains")
    while choice := basics.easiest(position, is_compiled=True) or chains.easiest(
        position, is_compiled=True
    ):
        said.append(choice.technique.explain(position, choice.move, Words(board))[0])
        position.play(choice.move)
    assert bytes(position.cells) == BY_INNIES.solve().cells
    for clause in [
        "r3c3 is 3 (the only place left in column 3), but that puts 3 twice in the cage at r2c2",
        "then r4c4 is 3 (the only place left in the cage at r3c4, which needs it)",
        "if r6c3 is 5, then the cage at r6c2 is 1+5 (the only sum left without 2,",
        "the cage at r6c2 can only be 1+5 or 2+4, and",
        "the cage at r6c2 can only be 1+5, and",
    ]:
        assert any(clause in why for why in said), clause


def test_chains_use_locks_only_where_all_else_fails():
    step = next(step for step in steps(BY_CHAINS_WITH_LOCKS) if step.technique.endswith("plus"))
    assert step.rating == 9.7 and step == hint(step._before, engine="python")
    assert "r4c3 is not 3 (the only places for 3 in column 1 are in box 3), then" in str(step)
    # Sudoku Explainer rates this 9.5 too, for a dynamic chain before the first of those with locks.
    cells = "7.8...3.....2.1...5.........4.....263...8.......1...9..9.6....4....7.5..........."
    assert rate(Sudoku(cells)) == 9.5


@pytest.mark.parametrize("engine", ["native", "python"])
def test_a_loop_may_have_more_than_ten_cells(engine):
    # All 18 places of two digits in a grid can be swapped, and for these two no fewer can.
    sets = [{5, 8} if digit in "58" else {int(digit)} for digit in SOLUTION]
    sets[0].add(1)
    marks = bytes(digit in allowed for allowed in sets for digit in range(1, 10))
    position = Position(board_of(Layout()), bytes(81), marks, Deadline(None))
    loops = Repertoire((row.tenths, row) for row in TECHNIQUES if row.name == "unique loop")
    cost, _, move = loops.easiest(position, is_compiled=engine != "python")
    assert (cost, len(move.options), list(move.ruled_out)) == (50, 36, [4, 7])


LINE = [(1, 1), (1, 2), (2, 3), (3, 3)]


@pytest.mark.parametrize(
    "rule",
    [
        rules.Arrow(LINE[0], LINE[1:]),
        rules.Between(LINE),
        rules.Palindrome(LINE),
        rules.Renban(LINE),
        rules.Sandwich(7, row=2),
        rules.Sum(LINE, 9),
        rules.Negative(ratios=[3]),
    ],
)
def test_a_variant_rule_in_both_engines(rule):
    grid = Sudoku("." * 36, layout=Layout(size=6, rules=[rule])).solve(seed=1)
    puzzle = grid.minimized(seed=1)
    taken = list(steps(puzzle))
    for step in taken:
        assert_sound(step, grid.rows)
    assert sum(bool(step.placement) for step in taken) == 36 - puzzle.clues
    assert rate(puzzle) == max(step.rating for step in taken)
    by_rule = [step for step in taken if step.technique == "variant rule"]
    assert by_rule and all(hint(step._before, engine="python") == step for step in by_rule)


@pytest.mark.parametrize(
    "more", [{"killer": True}, {"layout": Layout(size=6, nonconsecutive=True)}]
)
def test_skipping_unchanged_cages_and_rules_changes_no_rating(more):
    """`rate` keeps one position and skips what has not changed, where each step starts afresh."""
    for puzzle in generate_puzzles(6, seed=1, **more):
        assert rate(puzzle) == max(step.rating for step in steps(puzzle))


def test_a_rule_is_read_together_with_its_units():
    # Four different digits from 2 to 5 make 14, so the 1 and the 6 are at the ends of the row.
    step = hint(Sudoku("." * 36, layout=Layout(size=6, rules=[rules.Sandwich(14, row=0)])))
    assert str(step).endswith("satisfy the sandwich from r1c1 to r1c6 allows that (variant rule)")
    assert set(step.pattern) == {
        (0, column, digit)
        for column in range(6)
        for digit in range(1, 7)
        if (column in (0, 5)) == (digit in (1, 6))
    }


@pytest.mark.parametrize("engine", ["native", "python"])
@pytest.mark.parametrize("technique", ["unique rectangle", "bivalue universal grave"])
def test_uniqueness_keeps_away_from_cells_that_a_rule_reads(technique, engine):
    rating, _, puzzle = next(need for need in NEEDS if need[1] == technique)
    before, step = first_at(rating, puzzle)
    anything = rules.Custom([step.pattern[0][:2]], start=0, step=lambda state, digit: 0)
    sudoku = Sudoku(before.rows, layout=Layout(rules=[anything]), candidates=before.candidates)
    assert hint(sudoku, engine=engine).technique != technique


def test_the_core_stops_within_a_step_when_time_is_up():
    board, chains = board_of(Layout(size=25)), Repertoire([(0, TECHNIQUES[-1])])
    board.compiled  # noqa: B018
    position = Position(board, bytes(625), b"", Deadline(None))
    position.deadline = Deadline(0.02)
    pytest.raises(SearchTimeout, chains.easiest, position, "native")


def test_the_last_resort():
    taken = list(steps(BEYOND_CHAINS))
    step = next(step for step in taken if step.technique == "trial and error")
    assert step.rating == rate(BEYOND_CHAINS) == 10.0
    assert_sound(step, BEYOND_CHAINS.solve().rows)
    assert sum(bool(step.placement) for step in taken) == 81 - BEYOND_CHAINS.clues


# By their puzzles' places in NEEDS.
SENTENCES = {
    3: "r5c9 is 5: the only places for 5 in box 4 are in row 4, which leaves one place for 5 in "
    "box 6 (direct pointing)",
    9: "1 is not in r1c1 or r1c3, 2 is not in r1c3 or r1c4 or r1c6: r1c2 and r1c8, which share "
    "row 1, can only hold 1 and 2 (naked pair)",
    10: "1 is not in r2c7 or r6c7 or r9c1: the only places for 1 in row 3 and row 5 are in "
    "column 1 and column 7 (X-wing)",
    16: "6 is not in r8c6: r7c6 is 6 or 8 or 9; if it is 8, then r3c6 is 6; if it is 9, then r7c5"
    " is 6; so r7c6 is 6 or r3c6 is 6 or r7c5 is 6 (XYZ-wing)",
    19: "1 is not in r6c2, 3 is not in r6c2: if r1c1, r1c2, r8c1 and r8c2 held only 4 and 6, the "
    "two could be swapped; the puzzle has one solution, so r1c2 is 1 or 7, or r8c2 is 3 or 7;"
    " with r4c2 and r7c2, that uses up 1, 3 and 7 in column 2 (unique rectangle)",
    20: "6 is not in r7c2 or r9c2: if r7c2, r7c4, r9c2 and r9c4 held only 4 and 6, the two could "
    "be swapped; the puzzle has one solution, so r7c2 is 1 or 2 or 8, or r9c2 is 8; the other"
    " of the two cells is then 4, which has no other place in column 2 (unique rectangle)",
    29: "3 is not in r2c2, 8 is not in r2c2: if each blank had two candidates and each digit two "
    "places in a unit, any solution would have a twin; the puzzle has one solution, so r2c2 "
    "is 2 (bivalue universal grave)",
    37: "9 is not in r4c8: if r1c8 is not 9, then r3c7 is 9 (the only place left in box 3), so "
    "r3c5 is not 9, so r4c5 is 9 (the only place left in column 5); either way, r1c8 is 9 or "
    "r4c5 is 9 (X-chain)",
    40: "r3c1 is 7: if r3c1 is not 7, then r3c5 is 7 (the only place left in row 3), then r7c1 is"
    " 7 (the only place left in column 1), then r7c6 is 7 (the only place left in box 8), but"
    " that puts 7 twice in row 7 (Nishio)",
    43: "6 is not in r1c5: r2c6 is 1 or 4 or 6; if r2c6 is 1, then r5c6 is 5 (the only digit "
    "left), then r1c5 is 5 (the only place left in column 5), then r1c5 is not 6; if r2c6 is "
    "4, then r1c6 is 6 (the only digit left), then r1c5 is not 6; if r2c6 is 6, then r1c5 is "
    "not 6 (multiple forcing chains)",
    47: "5 is not in r2c4 or r2c5 or r3c5 or r3c6 or r4c6: the cage at r2c4 can only be "
    "1+2+3+4+6, and no way of filling it in allows that (cage sums)",
    48: "3 is not in r1c5, 5 is not in r1c5, 6 is not in r3c5: the digits of column 4 add up to "
    "21, and the cages that cover them add up to 29, which leaves 8 for r1c5, r3c5 and r6c5 "
    "(innies and outies)",
    49: "3 is not in r4c2: 3 must go somewhere in the region at r4c3, so r4c3 is 3 or r5c2 is 3 or "
    "r6c2 is 3, and each of them rules that out (common peer)",
    50: "r1c1 is not 2 or 3, r1c2 is not 1 or 3, r1c3 is not 1 or 4, r1c4 is not 1: no way to "
    "satisfy the thermometer at r1c1 allows that (variant rule)",
}


@pytest.mark.parametrize(("line", "sentence"), SENTENCES.items())
def test_sentences(line, sentence):
    rating, _, puzzle = NEEDS[line]
    assert str(first_at(rating, puzzle)[1]) == sentence
