"""What users give to a tiling, by mistake too, and what they stored."""

import io
import itertools
import json
import pickle
import pickletools
import re
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from dlx_sudoku import InputError, Placement, Tiling
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.tiling.colorings import coloring
from dlx_sudoku.tiling.files import read_shapes

ANY = (0, None)
RELEASED = Path(__file__).parents[1] / "data" / "pickles-1"


def test_letters_are_not_taken_for_single_cells():
    with pytest.raises(InputError, match="pentominoes:"):
        Tiling("3x5", ["L", "P", "U"], copies=ANY)
    assert Tiling("3x5", "pentominoes:LPU", copies=ANY).count() == 4
    with pytest.raises(InputError, match="single cell"):
        Tiling("4x4", {"square": "o", "tee": "T"})
    assert Tiling("1x3", ["X", "XX"]).count() == 2
    with pytest.raises(InputError, match="pentominoes:"):
        Tiling("3x5", "LPU")


def test_matrices():
    def cells(shape):
        return Tiling("2x2x2", [shape]).pieces[0]

    mask = [[True, True], [True, False]]
    for given in (mask, np.array(mask), list(np.array(mask)), pd.DataFrame(mask)):
        assert cells(given) == cells("##/#.")
    assert cells(np.ones((2, 2, 2), bool)) == cells("2x2x2")
    assert Tiling(np.ones((2, 3), bool), [mask], copies=2).count() == 2
    assert cells(np.argwhere(mask)) == cells("##/#.")
    assert cells([(1, 0), (1, 1)]) == ((1, 0, 0), (1, 1, 0))


@pytest.mark.parametrize(
    "rows",
    [[[1, 0], [1, 1]], [[1, 1], [1, 0]], [[0, 1], [1, 1]], [[1, 1], [1, 1]], [[1, 1]], [[1], [1]],
     [[1, 1, 1]], [[1, 1, 1, 1]], [[1, 1, 0], [0, 1, 1]], [[0, 1, 0], [1, 1, 1]], [[0, 1], [1, 0]],
     [[1, 0], [1, 1], [0, 1]], [[0, 0, 0], [0, 1, 0], [1, 1, 1]], [[0, 0], [1, 1]]],
)  # fmt: skip
def test_zeros_and_ones_that_may_be_a_mask_are_refused(rows):
    for given in (rows, tuple(map(tuple, rows)), np.array(rows), np.array(rows, float)):
        for board, piece in [("4x4", given), ("3x3x3", given), (given, "#")]:
            with pytest.raises(InputError, match="may be cells or a mask"):
                Tiling(board, [piece])


def test_our_own_cells_are_never_taken_for_a_mask(cli):
    tiling = pickle.loads(pickle.dumps(Tiling(".#/#.", [".#/#."])))
    assert tiling.count() == 1
    Path("board").write_text(".#\n#.\n")
    Path("piece").write_text("A:\n.#\n#.\n")
    assert cli("tile", "board", "piece", "--count").stdout == "1\n"
    for board, name in ("3x3x3", "soma"), ("3x3x3", "pentacubes"), ("6x6", "hexiamonds"):
        tiling = Tiling(board, name)
        assert Tiling(tiling.board, tiling.pieces, grid=tiling.grid).pieces == tiling.pieces


@pytest.mark.parametrize(
    ("name", "value"),
    [("gaps", {"I": False}), ("flips", {"I": "no"}), *product(["flips", "gaps"], ["no", [False]])],
)
def test_a_collection_is_no_flag(name, value):
    with pytest.raises(InputError, match=f"{name} must be True or False"):
        Tiling("2x2", "dominoes", **{name: value})


def test_flips_for_one_piece():
    pieces = {"S": ".##/##.", "J": "###/..#"}
    tiling = Tiling("3x4", pieces, flips={"S": False}, gaps=True)
    assert [len(tiling.orientations[name]) for name in "SJ"] == [2, 8]
    both, none = (Tiling("3x4", pieces, flips=flips, gaps=True).count() for flips in (True, False))
    assert none < tiling.count() == pickle.loads(pickle.dumps(tiling)).count() == both // 2
    assert tiling.count(up_to="reflection") == tiling.count(up_to="rotation")
    with pytest.raises(InputError, match="flips are set for 'Z', which is no piece"):
        Tiling("3x4", pieces, flips={"Z": False})


def test_a_number_of_gaps_means_that_many():
    def dominoes(gaps):
        return Tiling("3x3", "dominoes", copies=ANY, gaps=gaps)

    assert [dominoes(gaps).count() for gaps in (0, 1, np.int8(1), True, np.True_)] == [
        0, 18, 18, 131, 131,
    ]  # fmt: skip
    assert pickle.loads(pickle.dumps(dominoes(1))).count() == 18
    assert dominoes(2).explain().startswith("with 2 gaps, no allowed number")
    for gaps in (-1, 10, 1.5, (1, 2)):
        pytest.raises(InputError, dominoes, gaps)
    pytest.raises(InputError, Tiling, "3x3x3", "soma", wrap=[1, 1, 0])


@pytest.mark.parametrize(
    ("board", "copies"), [("3x3", ANY), ("3x3", 1), ("3x3", (1, 2)), ("II#/###/###", (0, 3))]
)
def test_each_number_of_gaps_gives_its_share_of_the_tilings(board, copies):
    def tiling(gaps):
        return Tiling(board, {"I": "##", "L": "##/#."}, copies=copies, gaps=gaps)

    everything, classes = list(tiling(True).solutions()), 0
    for gaps in range(10):
        exact, problem = tiling(gaps), tiling(gaps).problem()
        wanted = {frozenset(one.placements) for one in everything if str(one).count(".") == gaps}
        assert {frozenset(one.placements) for one in exact.solutions()} == wanted
        assert set(map(frozenset, problem.solutions())) == wanted
        assert (exact.count(), exact.explain() is None) == (len(wanted), bool(wanted))
        classes += exact.count(up_to="symmetry")
    assert classes == len(list(tiling(True).solutions(up_to="symmetry")))
    assert classes == tiling(True).count(up_to="reflection")


def test_standard_sets_combine(cli):
    tiling = Tiling("8x10", ["pentominoes", "tetrominoes"])
    assert len(tiling.pieces) == 17
    assert [len(tiling.pieces[n]) for n in ("F", "O", "pentominoes:I", "tetrominoes:I")] == [
        5,
        4,
        5,
        4,
    ]
    assert tiling.pieces == Tiling("8x10", "pentominoes + tetrominoes").pieces
    assert len(tiling.first().placements) == 17
    assert Tiling("hexagon:3", ("hexiamonds:AB", "heptiamonds:C")).grid == "triangle"
    assert cli("tile", "3x3", "pentominoes:V+tetrominoes:O", "--count").stdout == "4\n"
    for pieces, text in [(["soma", "soma:A"], "twice"), (["dominoes", "hexiamonds"], "grid")]:
        with pytest.raises(InputError, match=text):
            Tiling("4x4x4", pieces)


def test_one_tiling_fills_its_picture(cli):
    words = "tile", "3x20", "pentominoes", "--format", "svg"
    alone, sheet = (ElementTree.fromstring(cli(*words, *all).stdout) for all in ([], ["--all"]))
    (width, height), (across, down) = (
        map(float, svg.get("viewBox").split()[2:]) for svg in (alone, sheet)
    )
    assert width > 4 * height
    assert across < down


def test_pieces_drawn_side_by_side():
    with pytest.raises(InputError, match=":1: this picture has 2 separate parts"):
        read_shapes(io.StringIO("##  ##\n#   #\n"))
    assert len(read_shapes(io.StringIO("A:\n##  ##\n#   #\n"))[0]["A"]) == 6


def test_huge_pieces(monkeypatch):
    with pytest.raises(InputError, match="more than 1,000,000"):
        Tiling("2x2", [zip(itertools.count(), itertools.repeat(0))])
    assert Tiling("1x2", ["300x300", "##"], copies=(0, 1)).count() == 1
    monkeypatch.delattr("dlx_sudoku.tiling.grids.Grid.orientations")
    pytest.raises(InputError, Tiling("100x100", ["100x100"]).solutions)


def test_letters_name_only_their_own_pieces():
    tiling = Tiling("6x6", {"L": "##/#.", "I": "###", "dot": "#"}, copies={"L": ANY, "dot": 3})
    for arrangement in tiling.solutions(50):
        rows = str(arrangement).split("\n")
        owner = {cell: p for p in arrangement.placements for cell in p.cells}
        for (r, c), placement in owner.items():
            assert not rows[r][c].isalpha() or rows[r][c].upper() == placement.piece
            for near in {(r + 1, c), (r, c + 1)} & owner.keys():
                assert (rows[r][c] == rows[near[0]][near[1]]) == (owner[near] == placement)
    assert str(Tiling("1x6", "dominoes", copies=3).first()) == "IIiiII"
    assert str(Tiling("1x6", {"1": "##"}, copies=3).first()) == "11AA11"


def test_a_placement_is_its_cells_in_any_order():
    problem = Tiling("2x2", "dominoes", copies=2).problem()
    upright = Placement("I", [[1, 0], [0, 0]])
    assert problem.given(include=[upright]).count() == 1
    assert upright._replace(cells={(1, 1), (0, 1)}) in problem.options
    assert repr(upright) == "Placement(piece='I', cells=((0, 0), (1, 0)))"
    pytest.raises(InputError, Placement, "I", [1, 2])


def test_released_pickles_load_and_new_ones_hold_public_values():
    tiling, searched, arrangement = (
        pickle.loads((RELEASED / f"{name}.pickle").read_bytes())
        for name in ("tiling", "searched_tiling", "arrangement")
    )
    assert (list(tiling.pieces), tiling.grid, tiling.count()) == (["L", "D"], "square", 7)
    assert arrangement in set(searched.solutions())
    assert str(pickle.loads(pickle.dumps(arrangement))) == str(arrangement)
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(searched))]
    assert [w for w in words if isinstance(w, str) and "_" in w] == ["dlx_sudoku"]
    for flips, count in [(False, 0), (True, 1)]:
        old = Tiling(".##/##.", ["##./.##"], flips=flips)
        state = {f"_{name}": getattr(old, name) for name in ("board", "pieces", "copies", "gaps")}
        tiling = Tiling.__new__(Tiling)
        tiling.__setstate__(state | {"_shapes": dict(old.orientations)})
        assert tiling.count() == count


def test_each_seed_gives_its_own_tiling(cli):
    tiling = Tiling("6x6", "dominoes", copies=18)
    found = [tiling.first(seed=seed) for seed in (1, 2, 3, 1)]
    assert (len(set(found)), found[0]) == (3, found[3])
    assert cli("tile", "6x6", "dominoes", "--copies", 18, "--seed", 2).stdout == f"{found[1]}\n"


def test_the_command_draws_a_proof_by_counting(cli):
    words = ["tile", "10x10", "tetrominoes:T", "--copies", "any", "--explain"]
    *_, legend, picture = cli(*words, status=1).stdout.split("\n", 3)
    numbers = [list(map(int, row.split())) for row in picture.splitlines()]
    modulus, total = map(int, re.findall(r"-?\d+", legend)[-2:])
    assert total == sum(map(sum, numbers))
    assert total % modulus
    for _, cells in Tiling("10x10", "tetrominoes:T").problem().options:
        assert sum(numbers[r][c] for r, c in cells) % modulus == 0
    record = json.loads(cli(*words, "--format", "jsonl", status=1).stdout)
    assert (record["solvable"], record["modulus"]) == (False, modulus)
    assert cli(*words, "--format", "svg", status=1).stdout.count("<svg") == 1


def test_the_legend_of_an_inequality():
    tiling = Tiling("3x3", ["2x2"], copies=2, gaps=True)
    task = tiling._task(Deadline(None))
    picture = coloring(tiling._board, task, {(1, 1): -1, ("piece", 0): 1}, None)
    assert picture.colored().plain.split() == ["0"] * 4 + ["-1"] + ["0"] * 4
    assert picture.legend.endswith(
        "Add 1 for piece 0. Then none is above 0, but a tiling is worth at least 1."
    )
    assert Tiling("triangle:4", ["##"], copies=8, grid="triangle").explain()


def test_the_command_on_other_grids(cli):
    def tile(words, **more):
        return cli("tile", *words.split(), **more)

    ring = "2x4 dominoes --copies any --wrap 1"
    assert tile(f"{ring} --all --up-to reflection --format jsonl").stdout.count("\n") == 4
    assert tile(f"{ring} --count --limit 7 --no-memo --checkpoint saved").stdout == "7\n"
    assert json.loads(Path("saved").read_text())
    Path("board").write_text("// a booklet's puzzle\nA A .\n . . .\n")
    Path("pieces").write_text("A: any\n# #\n")
    assert tile("board pieces --grid hex --count").stdout == "1\n"
    assert tile("II../.... dominoes --copies 4 --count").stdout == "2\n"
    assert "after PIECES" in tile("--wrap 4x4 dominoes", status=2).stderr
