"""What releases stored opens, whole. tests/data/pickles-1 is tested with its subjects."""

import json
import pickle
import pickletools
import shutil
from pathlib import Path

import pytest
import stored_values

import dlx_sudoku
from dlx_sudoku import (
    DlxError,
    InputError,
    Layout,
    Problem,
    Progress,
    SearchTimeout,
    Sudoku,
    Tiling,
    grade,
    hint,
    read_cover,
    read_sudokus,
)

DATA = Path(__file__).parent / "data"


def load(name, release=2):
    return pickle.loads((DATA / f"pickles-{release}/{name}.pickle").read_bytes())


def test_problems_and_their_answers():
    problem = Problem(
        {"A": {1: None, "s": "red"}, "B": [2], "C": [1, 2], "D": {2: None, "s": "red"}},
        secondary=["s"],
        bounds={2: (1, 2)},
        costs={"A": 1, "B": 2, "C": 5},
        weights={"C": {2: 2}},
    )
    assert load("problem") == problem
    assert load("narrowed") == problem.given(include=["A"], exclude=["B"])
    assert load("conflict") == Problem([[1, 2], [2, 3], [1, 3]]).explain()
    assert load("estimate").solutions == problem.estimate(seed=1).solutions
    assert (
        load("progress") == Progress(0.5, 3, 7, 1.5) == pickle.loads(pickle.dumps(load("progress")))
    )
    assert (load("timeout").partial, load("timeout").bound) == (12, None)
    assert str(load("input_error")) == "bad"


def test_sudokus():
    sudoku = load("sudoku")
    assert (load("step").placement, load("difficulty")) == (hint(sudoku).placement, grade(sudoku))
    assert load("layout") == Layout(diagonal=True, anti_king=True, anti_knight=True)
    assert load("marked").candidates[0][0] == {1, 2}
    assert str(load("killer").solve()) == "4321214334121234"
    jigsaw = Sudoku("0002401000000300", layout=Layout(size=4, regions="1112312233423444"))
    assert (load("jigsaw"), str(load("jigsaw").solve())) == (jigsaw, "1432421331242341")


def test_tilings():
    tilings = set(Tiling("3x4", ["##"], copies=6).solutions())
    assert set(load("tiling").solutions()) == tilings
    assert load("arrangement") in tilings
    assert load("placement") in load("arrangement").placements
    hexagons = Tiling("3x3", ["##"], gaps=True, grid="hex", wrap=[0])
    assert load("hex_tiling").count() == hexagons.count()


def test_pickles_name_only_public_modules():
    kinds = [getattr(dlx_sudoku, name) for name in dlx_sudoku.__all__]
    values = [*stored_values.values().values(), *(k for k in kinds if isinstance(k, type))]
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(values))]
    modules = {word for word in words if str(word).startswith("dlx_sudoku")}
    assert modules == {"dlx_sudoku", "dlx_sudoku.rules"}


def test_every_public_class():
    for name, value in stored_values.values().items():
        assert load(name, 3) == value == pickle.loads(pickle.dumps(value)), name
    assert set(load("tiling", 3).solutions()) == set(stored_values.TILING.solutions())
    assert load("estimate", 3).solutions == stored_values.PROBLEM.estimate(seed=1).solutions
    symmetries = load("symmetries", 3)
    assert (symmetries.order, symmetries.generators) == (2, ({"A": "B", "B": "A"},))
    errors = load("errors", 3)
    assert list(map(type, errors)) == [DlxError, InputError, SearchTimeout]
    assert (str(errors[2]), errors[2].partial, errors[2].bound) == ("late", 12, 3)


@pytest.mark.parametrize("kind", ["line", "grid", "csv", "jsonl"])
def test_files_of_classic_puzzles(kind):
    records = map(json.loads, (DATA / "files-3/classic.jsonl").read_text().splitlines())
    expected = [Sudoku(record["puzzle"]) for record in records]
    assert list(read_sudokus(DATA / f"files-3/classic.{kind}")) == expected


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_files_with_rules(kind):
    assert list(read_sudokus(DATA / f"files-3/rules.{kind}")) == stored_values.VARIANTS


def test_links():
    variants = stored_values.VARIANTS
    linked = variants[:11] + variants[12:19] + variants[20:]  # No link holds the other two.
    for read, written in zip(read_sudokus(DATA / "files-3/links.txt"), linked, strict=True):
        assert set(map(str, read.solutions())) == set(map(str, written.solutions()))


def test_a_cover_file():
    problem = read_cover(DATA / "files-3/problem.dlx")
    assert list(problem.options.values()) == list(stored_values.PROBLEM.options.values())
    assert (problem.bounds, problem.weights) == ({"q": (1, 2)}, {2: {"q": 2}})
    assert list(problem.costs.values()) == [1, 2, 5, 0]


def test_a_checkpoint_of_a_count_by_orbits(tmp_path):
    path = shutil.copy(DATA / "checkpoint-2-symmetry.json", tmp_path)
    assert "symmetry" in json.loads(Path(path).read_text())
    assert stored_values.TRIPLES.count(checkpoint=path) == 1_197_504_000
