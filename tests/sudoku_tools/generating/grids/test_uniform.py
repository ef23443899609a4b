"""Uniform grids, and fair ones."""

import statistics
from itertools import combinations, product

import pytest
import scipy.stats
from models import is_finished

from dlx_sudoku import InputError, Layout, count_many, generate_grids, generate_puzzles, solve_many
from dlx_sudoku.sudoku_tools.generating.grids.uniform import KINDS, _tables


def rectangles(grid):
    """How many sets of four cells in two boxes have two digits that could be swapped."""
    pairs = [(a, b) for a, b in combinations(range(9), 2) if a // 3 == b // 3]
    return sum(
        len(set(zip(lines[a], lines[b], strict=True)) & set(zip(lines[b], lines[a], strict=True)))
        for lines in (grid.rows, list(zip(*grid.rows, strict=True)))
        for a, b in pairs
    ) // 2  # fmt: skip


def pure_bands(grids):
    """For each band, the number of grids in which its first two boxes have the same row sets."""

    def row_sets(grid, band, box):
        starts = range(27 * band + 3 * box, 27 * band + 27, 9)
        return {frozenset(grid.cells[start : start + 3]) for start in starts}

    return [sum(row_sets(g, band, 0) == row_sets(g, band, 1) for g in grids) for band in range(3)]


def test_the_kinds_add_up_to_the_published_count():
    fillings = _tables().fillings
    assert sum(pairs for _, _, pairs, _, _ in KINDS) == 280**2
    twelves = sum(pairs * fillings[b][c] * total for b, c, pairs, total, _ in KINDS)
    assert twelves * 12**3 * 280 * 6**3 == 6_670_903_752_021_072_936_960


@pytest.mark.no_cover
@pytest.mark.parametrize("kind", KINDS[1::21])
def test_a_kind_has_its_stated_weights(kind):
    b, c, _, total, most = kind
    weight = _tables().weight
    weights = [weight(b, c, *ways) for ways in product(range(56), repeat=3)]
    assert (sum(weights), max(weights)) == (total, most)


@pytest.mark.no_cover
def test_uniform_grids_have_the_statistics_of_all_grids():
    grids = list(generate_grids(2500, seed=1, uniform=True))
    assert set(count_many(grids)) == {1}
    assert statistics.fmean(map(rectangles, grids)) == pytest.approx(11.58, abs=0.25)
    assert sum(pure_bands(grids)) / 7500 == pytest.approx(1 / 28, abs=0.007)
    for cell in 0, 40, 80:
        counts = [sum(grid.cells[cell] == digit for grid in grids) for digit in range(1, 10)]
        assert scipy.stats.chisquare(counts).pvalue > 1e-4


def test_uniform_goes_with_a_first_digit_and_puzzles(cli):
    grids = list(generate_grids(20, seed=2, uniform=True, first_digit=7))
    assert all(is_finished(grid) and grid.cells[0] == 7 for grid in grids)
    made = cli("generate", 20, "--seed", 2, "--uniform", "--first-digit", 7).stdout
    assert made.split() == list(map(str, grids))
    assert set(count_many(cli("puzzles", 5, "--uniform").stdout.split())) == {1}


def test_what_cannot_be_uniform():
    pytest.raises(InputError, generate_grids, 1, uniform=True, copies=2).match("independent")
    pytest.raises(InputError, generate_grids, 1, uniform=True, layout=Layout(size=6)).match("9x9")
    pytest.raises(InputError, generate_puzzles, 1, uniform=True, jigsaw=True).match("jigsaws")


@pytest.mark.no_cover
def test_the_bands_of_solutions_are_alike():
    grids = list(solve_many(generate_puzzles(8000, seed=1, clues=70)))
    assert scipy.stats.chisquare(pure_bands(grids)).pvalue > 1e-3
