"""Counts up to symmetry: limits, checkpoints, executors, progress and time."""

import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from dlx_sudoku import InputError, SearchTimeout, Tiling
from dlx_sudoku.tiling import symmetry

ANY = (0, None)
MIXED = Tiling("4x4", ["##", "##/#.", "#"], copies={0: ANY, 1: 1, 2: 3})


def test_fixed_copies_are_counted_and_not_listed():
    tiling = Tiling("4x4", "dominoes", copies=4, gaps=True)
    listed = len(list(tiling.solutions(up_to="reflection")))
    assert tiling.count(up_to="reflection") == listed
    large = Tiling("6x6", "dominoes", copies=9, gaps=True)
    assert large.count() / 8 < large.count(up_to="reflection") < large.count() / 7.99


def test_a_piece_that_is_used_once_makes_the_search_smaller():
    nodes = []
    for up_to in (None, "reflection"):
        reports = []
        Tiling("3x3x3", "soma").count(up_to=up_to, memo=False, workers=1, progress=reports.append)
        nodes.append(reports[-1].nodes)
    assert 0 < nodes[1] < nodes[0] / 8


@pytest.mark.parametrize("seed", range(12))
def test_a_mirror_image_may_need_other_pieces(seed):
    rng = random.Random(seed)
    bounds = [ANY, (0, 1), (1, 2), 1, (2, None)]
    copies = {"S": rng.choice(bounds), "Z": rng.choice(bounds), "J": (0, seed % 2), "o": ANY}
    pieces = {"S": ".##/##.", "Z": "##./.##", "J": "###/..#", "o": "#"}
    tiling = Tiling("3x4", pieces, copies=copies, flips=False)

    def least(arrangement):
        placed = arrangement.placements
        return min(
            tuple(
                sorted(tuple(sorted((abs(r - a), abs(c - b)) for r, c in p.cells)) for p in placed)
            )
            for a in (0, 2)
            for b in (0, 3)
        )

    expected = sorted(set(map(least, tiling.solutions())))
    assert sorted(map(least, tiling.solutions(up_to="reflection"))) == expected
    assert tiling.count(up_to="reflection") == len(expected)


@pytest.mark.parametrize("up_to", [None, "reflection"])
@pytest.mark.parametrize("tiling", [MIXED, Tiling("4x4", "dominoes", copies=8)])
def test_limits_and_executors(tiling, up_to):
    total = tiling.count(up_to=up_to)
    for limit in (0, 1, total - 1, total, total + 1):
        assert tiling.count(limit, up_to=up_to) == min(limit, total)
    assert [len(list(tiling.solutions(limit, up_to=up_to))) for limit in (0, 3)] == [0, 3]
    assert tiling.count(up_to=up_to, memo=False) == total
    with ThreadPoolExecutor(2) as executor:
        assert tiling.count(up_to=up_to, executor=executor, workers=2, memo_bytes=10**6) == total
    pytest.raises(InputError, tiling.count, up_to=up_to, memo="no")


def test_a_limit_ends_a_count_that_would_not_end():
    tiling = Tiling("30x30", "dominoes", copies=ANY)
    assert tiling.count(5, up_to="reflection") == 5
    assert len(set(tiling.solutions(5, up_to="reflection"))) == 5


def test_a_count_up_to_symmetry_goes_on_from_its_checkpoint(tmp_path):
    path, total = tmp_path / "count.json", MIXED.count(up_to="reflection")

    def interrupt(progress):
        if progress.fraction > 0.9:
            raise KeyboardInterrupt

    assert MIXED.count(3, up_to="reflection", checkpoint=path) == 3
    pytest.raises(
        KeyboardInterrupt, MIXED.count, up_to="reflection", checkpoint=path, progress=interrupt
    )
    assert MIXED.count(up_to="reflection", checkpoint=path) == total
    assert list(tmp_path.iterdir()) == [path]
    reports = []
    assert MIXED.count(up_to="reflection", checkpoint=path, progress=reports.append) == total
    assert reports[-1].nodes == 0
    pytest.raises(InputError, MIXED.count, checkpoint=path)
    with pytest.raises(InputError, match="another problem"):
        MIXED.count(up_to="rotation", checkpoint=path)
    state = json.loads(path.read_text())
    for text in (json.dumps(state | {"counts": ["0x1"]}), "notes"):
        path.write_text(text)
        with pytest.raises(InputError, match="damaged"):
            MIXED.count(up_to="reflection", checkpoint=path)
        assert path.read_text() == text
    pytest.raises(InputError, MIXED.count, up_to="rotation", checkpoint=tmp_path)
    assert MIXED.count(checkpoint=tmp_path / "plain.json") == MIXED.count()


@pytest.mark.parametrize(
    "name", ["checkpoint-up-to-1.json", "checkpoint-up-to-1-finished-terms.json"]
)
def test_a_released_checkpoint_goes_on(tmp_path, name):
    """One was stopped in the count of all tilings, and the other after that and one more count."""
    for path in (Path(__file__).parent.parent / "data").glob(f"{name}*"):
        shutil.copy(path, tmp_path)
    tiling, reports = Tiling("8x8", ["##"], copies=32), []
    with pytest.raises(SearchTimeout):
        tiling.count(up_to="reflection", checkpoint=tmp_path / name, timeout=0)
    settings = {"memo": False, "progress": reports.append, "workers": 1}
    assert tiling.count(up_to="reflection", checkpoint=tmp_path / name, **settings) == 1_629_189
    assert reports[0].solutions >= (12_988_816 if "finished" in name else 2_289_470) // 8
    assert json.loads((tmp_path / name).read_text())["counts"][:2] == [hex(12_988_816), "0x0"]
    assert list(tmp_path.iterdir()) == [tmp_path / name]


@pytest.mark.parametrize("tiling", [MIXED, Tiling("4x4", "dominoes", copies=8)])
def test_progress_never_starts_over(tiling):
    counting, listing = [], []
    total = tiling.count(up_to="reflection", progress=counting.append)
    list(tiling.solutions(up_to="reflection", progress=listing.append))
    for reports in (counting, listing):
        for field in ("fraction", "solutions", "nodes", "seconds"):
            values = [getattr(report, field) for report in reports]
            assert values == sorted(values)
        assert (reports[-1].fraction, reports[-1].solutions) == (1, total)
    assert counting[0].fraction < 1


def test_the_timeout_covers_the_set_up():
    tiling = Tiling("100x100", "pentominoes", copies=ANY)
    searches = [tiling.count, tiling.first, tiling.explain, lambda **k: next(tiling.solutions(**k))]
    for search, partial in zip(searches, [0, None, None, 0], strict=True):
        with pytest.raises(SearchTimeout, match=r"after 0\.01 s") as caught:
            search(timeout=0.01)
        assert caught.value.partial == partial


def test_too_many_symmetries_are_refused(monkeypatch):
    monkeypatch.setattr(symmetry, "MAX_IMAGES", 100)
    with pytest.raises(InputError, match="symmetries"):
        Tiling("4x4", "dominoes", copies=8, wrap=True).count(up_to="rotation")


def test_a_large_torus_is_refused_before_its_symmetries_are_listed():
    with pytest.raises(InputError, match="symmetries"):
        Tiling("60x60", "dominoes", copies=1800, wrap=True).count(up_to="reflection", timeout=20)


def test_gaps_leave_the_public_problem_as_it_was():
    tiling = Tiling("3x3", "dominoes", copies=4, gaps=True)
    assert tiling.problem().primary == (("piece", "I"),)
    assert set(tiling.problem().secondary) == set(tiling.board)
    assert set(tiling.solutions()) == set(map(tiling.decode, tiling.problem().solutions()))


@pytest.mark.parametrize("search", ["first", "solutions", "count", "explain"])
def test_every_search_takes_the_usual_keywords(engine, search):
    reports, name = [], "python" if engine == "python" else "native"
    keywords = {"timeout": 100, "workers": 2, "progress": reports.append, "engine": name}
    answer = getattr(Tiling("2x3", "dominoes", copies=3), search)(**keywords)
    assert search != "solutions" or len(list(answer)) == 3
    assert reports
