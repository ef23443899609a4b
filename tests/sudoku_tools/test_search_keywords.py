"""Every sudoku search takes `timeout`, `workers`, `progress` and `engine`."""

from collections.abc import Iterator
from functools import partial

import pytest

import dlx_sudoku as dlx
from dlx_sudoku import InputError, Layout, SearchTimeout, Sudoku
from dlx_sudoku.runtime import engine

SIX = Layout(size=6, diagonal=True)
PUZZLE = Sudoku("1..4..1..3..4..3")
SEARCHES = {
    **{name: getattr(PUZZLE, name) for name in ("solve", "solutions", "count", "possible")},
    "explain": Sudoku("11" + "." * 14).explain,
    "minimized": partial(PUZZLE.minimized, seed=1),
    **{name: partial(getattr(dlx, name), PUZZLE) for name in ("grade", "rate", "hint", "steps")},
    "solve_many": partial(dlx.solve_many, [PUZZLE]),
    "count_many": partial(dlx.count_many, [PUZZLE]),
    "solve_array": lambda **more: dlx.solve_array([PUZZLE], layout=PUZZLE.layout, **more).tolist(),
    "generate_grids": partial(dlx.generate_grids, 3, seed=1, copies=2),
    "generate_puzzles": partial(dlx.generate_puzzles, 1, seed=1, clues=70),
    "graded variants": partial(dlx.generate_puzzles, 1, seed=1, layout=SIX, difficulty="easy"),
}


def result_of(search, **keywords):
    result = search(**keywords)
    return list(result) if isinstance(result, Iterator) else result


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_the_keywords_change_no_result(search, monkeypatch):
    expected, reports = result_of(search), []
    assert result_of(search, timeout=60, workers=2, progress=reports.append) == expected
    assert reports[-1].fraction == 1
    for wrong in {"workers": 0}, {"engine": "steam"}, {"progress": 1}, {"timeout": -1}:
        pytest.raises(InputError, result_of, search, **wrong)

    monkeypatch.setattr(engine.core, "__dict__", {})
    monkeypatch.setattr(type(engine.core), "__getattr__", lambda _, name: pytest.fail(name))
    assert result_of(search, engine="python") == expected


@pytest.mark.parametrize("name", ["solve_many", "generate_grids", "generate_puzzles", "steps"])
def test_a_lazy_search_times_out(name):
    pytest.raises(SearchTimeout, result_of, SEARCHES[name], timeout=0)
