"""Arguments that could be misread: Series, masks, misspelled items, extreme costs and weights."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from dlx_sudoku import InputError, Problem

XY = {"x": ["a"], "y": ["a"]}


@pytest.mark.parametrize(
    ("options", "costs", "expected"),
    [
        (XY, pd.Series({"y": 1, "x": 9}), {"x": 9, "y": 1}),
        (XY, pd.Series({"y": 1}, dtype="Int64"), {"x": 0, "y": 1}),
        (XY, pd.Series([9, 1]), {"x": 9, "y": 1}),
        ({1: ["a"], 0: ["a"]}, pd.Series([9, 1]), {0: 9, 1: 1}),
        ([["a"], ["a"]], pd.Series([9, 1], index=[4, 7]), {0: 9, 1: 1}),
        (pd.Series([["a"], ["a"]], index=[1, 0]), pd.Series([9, 1], index=[1, 0]), {0: 9, 1: 1}),
        (XY, [Decimal("0e99999999"), Decimal("0.5")], {"x": 0, "y": 0.5}),
    ],
)
def test_costs_go_to_the_right_options(options, costs, expected):
    assert Problem(options, costs=costs).costs == expected


def test_a_shuffled_index_on_unlabeled_options_is_refused():
    table = pd.DataFrame({"items": [["a"], ["a"], ["b"]], "cost": [9, 1, 5]}).sort_values("cost")
    options, costs = list(table["items"]), table["cost"]
    for call in [
        lambda: Problem(options, costs=costs),
        lambda: Problem.from_matrix([[1], [1], [1]], costs=costs),
        lambda: Problem(options, weights=costs.map(lambda _: {})),
        lambda: Problem(options).count_by(costs),
    ]:
        with pytest.raises(InputError, match=r"to_dict\(\).*reset_index"):
            call()
    assert Problem(options, costs=costs.to_dict()).costs == {0: 9, 1: 1, 2: 5}
    assert Problem(options, costs=costs.reset_index(drop=True)).costs == {0: 1, 1: 5, 2: 9}


def test_two_columns_are_aligned_by_their_index():
    table = pd.DataFrame({"items": [["a"], ["a"], ["b"]], "cost": [9, 1, 5]})
    options = table.sort_values("cost")["items"]
    assert Problem(options, costs=table["cost"]).costs == {0: 1, 1: 5, 2: 9}
    with pytest.raises(InputError, match="different indexes"):
        Problem(options[:2], costs=table["cost"][:2])


@pytest.mark.parametrize("large", [10**17, Fraction(10**20, 3)])
def test_a_total_is_rounded_only_once(large):
    problem = Problem([[1], [2], [3]], costs=[large + 2, -large, 0.5])
    assert problem.cost([0, 1, 2]) == 2.5


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"costs": pd.Series({"x": 1, "y": pd.NA})}, "cost of option 'y'"),
        ({"costs": pd.Series({"x": 1, "z": 2})}, "cost for 'z'"),
        ({"costs": pd.Series([1, 2], index=["x", "x"])}, "'x' is in costs twice"),
        ({"costs": {1, 2}}, "no order"),
        ({"costs": [Decimal("1e99999999"), 0]}, "within 1e99"),
        ({"costs": [Decimal("1e-99999999"), 0]}, "not below"),
        ({"costs": [10**9999, 0]}, "within 1e99"),
        ({"weights": {"z": {"a": 2}}}, "label 'z'"),
        ({"weights": {"x": {"b": 2}}}, "'x' has a weight on 'b', which it does not hold"),
        ({"weights": {"x": 2}}, "weights of option 'x' must be a mapping"),
        *(({"weights": {"x": {"a": w}}}, "item 'a' in option 'x'") for w in (0, 1.5, True, 10**10)),
        ({"weights": {"x": {"a": 10**9}}, "bounds": {"a": (1, None)}}, "no upper bound"),
    ],
)
def test_bad_amounts(more, message):
    pytest.raises(InputError, Problem, XY, **more).match(message)


def test_weights_are_part_of_the_problem():
    problem = Problem(XY, bounds=pd.Series({"a": 3}), weights={"x": {"a": 2}, "y": {"a": 1}})
    assert problem.weights == {"x": {"a": 2}}
    assert problem == pickle.loads(pickle.dumps(problem)) != Problem(XY, bounds={"a": 3})
    assert problem.given(exclude=["x"]).weights == {}
    problem.verify(["x", "y"])
    pytest.raises(InputError, problem.verify, ["x"]).match("add up to 2 and it needs 3")
    with pytest.raises(InputError, match="option 0 has a weight on 's', which is secondary"):
        Problem([["a", "s"]], secondary=["s"], weights={0: {"s": 2}})


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_a_mask_marks_columns(kind):
    problem = Problem.from_matrix([[1, 0, 1], [0, 1, 1]], secondary=kind([False, False, True]))
    assert problem.secondary == (2,)
    pytest.raises(InputError, problem.given, include=kind([True, False])).match("not a mask")
    for mask in ([False, True], [0, 0, 1]):
        pytest.raises(InputError, Problem.from_matrix, [[1, 1, 1]], secondary=kind(mask))


def test_a_missing_entry_of_a_table_is_named():
    table = pd.DataFrame({"a": [1, 0], "b": [pd.NA, 1]})
    pytest.raises(InputError, Problem.from_matrix, table).match("row 0, column 1 is <NA>")


def test_a_misspelled_secondary_item_is_pointed_out():
    with pytest.warns(UserWarning, match="item 'X' is in no option") as caught:
        Problem([["a", "x"], ["b", "x"]], secondary=["X"])
    assert caught[0].filename == __file__
