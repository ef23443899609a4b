"""Canonical forms, random equivalents and minimal puzzles."""

import json
import random
from itertools import permutations, product

import pytest
from models import CLASH, MANY, PUZZLE, SOLUTION

from dlx_sudoku import InputError, Layout, Sudoku, count_many, generate_grids, generate_puzzles


def thinned(grid, share, rng):
    return Sudoku([digit * (rng.random() < share) for digit in grid.cells], layout=grid.layout)


def least_by_brute_force(sudoku):
    def orders(thickness):
        groups = [range(k, k + thickness) for k in range(0, sudoku.layout.size, thickness)]
        return [sum(o, ()) for gs in permutations(groups) for o in product(*map(permutations, gs))]

    def renamed(digits):
        names = {0: 0}
        return "".join(str(names.setdefault(digit, len(names))) for digit in digits)

    height, width = sudoku.layout.box
    grids = [sudoku.rows] + [list(zip(*sudoku.rows, strict=True))] * (height == width)
    views = product(grids, orders(height), orders(width))
    return min(renamed(grid[r][c] for r in rows for c in columns) for grid, rows, columns in views)


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2)])
@pytest.mark.no_cover
def test_the_canonical_form_is_the_least_equivalent(box):
    rng = random.Random(1)
    for grid, share in zip(
        generate_grids(3, seed=1, layout=Layout(box=box)), (0.2, 0.5, 1), strict=True
    ):
        sudoku = thinned(grid, share, rng)
        assert sudoku.canonical() == least_by_brute_force(sudoku)


def test_published_facts():
    least = "123456789456789123789123456214365897365897214897214365531642978642978531978531642"
    assert Sudoku(least).shuffled(seed=1).canonical() == least
    assert len({grid.canonical() for grid in Sudoku("." * 16).solutions()}) == 2


def test_the_core_finds_the_same_form_as_python():
    rng, grid = random.Random(2), next(generate_grids(1, seed=2))
    for sudoku in grid, thinned(grid, 0.3, rng), Sudoku(CLASH):
        assert sudoku.canonical(engine="native") == sudoku.canonical(engine="python")


def test_equivalents_share_their_canonical_form():
    rng, forms = random.Random(3), set()
    for k, grid in enumerate(generate_grids(200, seed=3)):
        sudoku = thinned(grid, (0.15, 0.3, 0.6, 0.97, 1)[k % 5], rng)
        form, shuffled = sudoku.canonical(), sudoku.shuffled(seed=k)
        assert form == shuffled.canonical() == Sudoku(form).canonical()
        assert form <= str(shuffled).replace(".", "0")
        forms.add(form)
    assert len(forms) == 200
    assert Sudoku("." * 81).canonical() == "0" * 81
    assert Sudoku("...3" + "." * 12, layout=Layout(symbols="0123")).canonical() == "." * 15 + "0"


def test_what_has_no_canonical_form():
    for sudoku in Sudoku("." * 81, layout=Layout(diagonal=True)), Sudoku("." * 144):
        pytest.raises(InputError, sudoku.canonical).match("plain boxes, up to 10x10")
    pytest.raises(InputError, Sudoku("123456789" * 81).canonical).match("pencil marks")


def test_shuffling_reaches_every_equivalent():
    grid = Sudoku("1234341221434321")
    equivalents = {g for g in Sudoku("." * 16).solutions() if g.canonical() == grid.canonical()}
    assert {grid.shuffled(seed=k) for k in range(800)} == equivalents
    assert (
        Sudoku(PUZZLE).shuffled(seed=1)
        == Sudoku(PUZZLE).shuffled(seed=1)
        != Sudoku(PUZZLE).shuffled()
    )
    pair = Sudoku("1..2" + "." * 77)  # Only transposition can put these in one column.
    assert {max(map(sum, pair.shuffled(seed=k).rows)) > 9 for k in range(60)} == {True, False}
    assert {sum(map(any, pair.shuffled(seed=k).rows)) for k in range(20)} == {1, 2}


def test_marks_are_shuffled_with_their_cells():
    sudoku = Sudoku(PUZZLE)
    assert Sudoku(PUZZLE, candidates=sudoku.candidates).shuffled(seed=4) == sudoku.shuffled(seed=4)


def is_minimal(puzzle):
    cells = puzzle.cells
    fewer = [cells[:k] + b"\0" + cells[k + 1 :] for k, digit in enumerate(cells) if digit]
    return set(count_many(Sudoku(c, layout=puzzle.layout) for c in fewer)) == {2}


def test_minimized(target):
    for text in PUZZLE, SOLUTION:
        puzzle = Sudoku(text).minimized(seed=1)
        assert str(puzzle.solve()) == SOLUTION
        assert all(new in (".", old) for new, old in zip(str(puzzle), text, strict=True))
        assert puzzle.count() == 1
        assert is_minimal(puzzle)
        assert puzzle.minimized() == puzzle != Sudoku(text).minimized(seed=2)


def test_minimized_is_the_same_in_python_and_honors_marks():
    assert Sudoku(PUZZLE).minimized(seed=1, engine="python") == Sudoku(PUZZLE).minimized(seed=1)
    solution = Sudoku(SOLUTION).rows
    puzzle = Sudoku(PUZZLE, candidates=[[{digit} for digit in row] for row in solution]).minimized(
        seed=1
    )
    assert (puzzle.count(), puzzle.clues < 10) == (1, True)
    assert puzzle.candidates[0][:3] == (set(range(1, 10)), set(range(1, 10)), {4})
    pytest.raises(InputError, Sudoku(MANY).minimized).match("more than one solution")
    pytest.raises(InputError, Sudoku(CLASH).minimized).match("both 1")


def test_the_core_fills_the_same_grids_as_python():
    made = (generate_puzzles(8, seed=1, clues=81, engine=name) for name in ("native", "python"))
    assert list(next(made)) == list(next(made))


def test_no_solution_is_a_transform_of_another():
    puzzles = list(generate_puzzles(1500, seed=1))
    assert set(count_many(puzzles)) == {1}
    assert len({puzzle.solve().canonical() for puzzle in puzzles}) == 1500


def test_the_canonical_command(cli):
    twin, form = Sudoku(PUZZLE).shuffled(seed=1), Sudoku(PUZZLE).canonical()
    done = cli("canonical", stdin=f"{PUZZLE}\n{PUZZLE[1:]}\n{twin}\n", status=2)
    assert done.stdout.split() == [form, "invalid", form]
    record = json.loads(cli("canonical", PUZZLE, "--format", "jsonl").stdout)
    assert record == {"puzzle": PUZZLE, "canonical": form}


def test_check_minimal(cli):
    minimal = str(Sudoku(PUZZLE).minimized(seed=1))
    blank = minimal.index(".")
    spare = minimal[:blank] + SOLUTION[blank] + minimal[blank + 1 :]
    done = cli("check", "--minimal", stdin="\n".join([minimal, MANY, spare, minimal]), status=1)
    assert "4 sudokus checked: 2 faults" in done.stdout
    row, column = map(int, done.stderr.split(":3: not minimal: the clue at r")[1][:3:2])
    cell = 9 * row + column - 10
    assert spare[cell] != "."
    assert Sudoku(spare[:cell] + "." + spare[cell + 1 :]).count() == 1
