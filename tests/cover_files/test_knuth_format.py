"""read_dlx and write_dlx."""

import decimal
import io
import random
from fractions import Fraction

import pytest
from models import brute_force, random_problem

from dlx_sudoku import InputError, Problem, read_dlx, write_dlx

TEXT = "| a comment\n2|a 1:3|b c | x y\na b x:red |17 |3\n  | another\na y\n\nc x:red\n"
EXPECTED = Problem(
    [{"a": None, "b": None, "x": "red"}, ["a", "y"], {"c": None, "x": "red"}],
    primary=["a", "b", "c"],
    secondary=["x", "y"],
    bounds={"a": 2, "b": (1, 3)},
    costs=[20, 0, 0],
)


def round_trip(problem):
    text = io.StringIO()
    renamed = write_dlx(problem, text)
    return read_dlx(io.StringIO(text.getvalue())), renamed


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.rstrip(),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" ", " \t"),
        "\ufeff" + TEXT,
        TEXT.replace("| x", "|x"),
        "//items a b c x y\n" + TEXT + "//a b\n",
        "// hello\na:2 b:1;3 c | x y // items\na b x:red $20\na y // why\nc x:red",
    ],
)
def test_dialects(tmp_path, text):
    (tmp_path / "p.dlx").write_bytes(text.encode())
    assert read_dlx(tmp_path / "p.dlx") == read_dlx(io.StringIO(text, newline="")) == EXPECTED


def test_a_declared_dollar_item_is_no_cost():
    problem = read_dlx(io.StringIO("$17 a\n$17 a $2 |0.5 |-1e1\n"))
    assert problem.options == {0: ("$17", "a")}
    assert problem.costs == {0: Fraction(-15, 2)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("| only this\n", "empty"),
        ("a b\n\na z\n", ":3: 'z' is not in the line of items"),
        ("a b\na a\n", ":2: the option holds item 'a' twice"),
        ("a a\n", ":1: item 'a' is listed twice"),
        ("a | b | c\n", ":1: .*more than one"),
        ("a | 2|x\n", ":1: .*'x' is secondary"),
        ("3:2|a\n", ":1: the upper bound of item 'a'"),
        ("9" * 5000 + "|a\n", ":1: the bounds of item 'a' must be at most"),
        ("a:b\n", ":1: 'a:b' is not an item"),
        ("a\na:red\n", ":2: the primary item 'a' cannot have a color"),
        ("a | x\na x:\n", ":2: item 'x' has a ':' but no color"),
        ("a\na |1e200\n", ":2: a cost must be within"),
        ("a\na |1e99999999\n", ":2: a cost must be within"),
        ("a\na |1e-99999999\n", ":2: a cost must be within"),
        ("a\na $1e" + "9" * 30, ":2: a cost must be within"),
        ("a |b |c\n", ":1: .*more than one"),
        ("a\na=0\n", ":2: the weight of item 'a' must be a whole number"),
        ("a\na=1.5\n", ":2: the weight of item 'a' must be a whole number"),
        ("a | x\na x=2\n", ":2: the secondary item 'x' cannot have a weight"),
        ("a\na a=2\n", ":2: the option holds item 'a' twice"),
        ("a\nb=2\n", ":2: 'b=2' is not in the line of items"),
        ("a\nb:2\n", ":2: 'b' is not in the line of items"),
        ("a\0b", "UTF-16 or a binary"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(InputError, match=message):
        read_dlx(io.StringIO(text))


def test_names_that_are_not_utf_8_stay_apart(tmp_path):
    (tmp_path / "p.dlx").write_bytes(b"caf\xe9 caf\xe8\ncaf\xe9\ncaf\xe8\n")
    assert read_dlx(tmp_path / "p.dlx").first() == (0, 1)


@pytest.mark.parametrize("seed", range(40))
def test_what_is_written_has_the_same_solutions(seed):
    problem = random_problem(random.Random(seed), most_options=8)
    copy, renamed = round_trip(problem)
    assert (sorted(copy.solutions()), copy.costs, renamed) == (
        brute_force(problem),
        problem.costs,
        {},
    )


def test_names_are_kept_or_renamed_one_to_one(tmp_path):
    items = [
        "01",
        "1",
        1,
        "a b",
        "x:y",
        "|",
        "//c",
        "$5",
        "",
        (1, 2),
        "1.2",
        "i0",
        "\ud800",
        "a_long_name",
    ]
    problem = Problem([[item] for item in items] + [["01"]] * 2, bounds={"01": (2, 3)})
    copy, renamed = round_trip(problem)
    assert set(items) - set(renamed) == {"01", "1", "1.2", "i0", "a_long_name"}
    assert copy.primary == tuple(renamed.get(item, item) for item in items)
    assert copy.bounds == {"01": (2, 3)}
    write_dlx(EXPECTED, tmp_path / "p.dlx")
    assert (tmp_path / "p.dlx").read_text().startswith("2|a 1:3|b c | x y\na b x:red |20\n")


def test_colors_that_look_alike_stay_apart():
    problem = Problem([{"a": None, "x": 1}, {"b": None, "x": "1"}], secondary=["x"])
    assert round_trip(problem)[0].count() == 0


@pytest.mark.filterwarnings("ignore:option")
def test_what_the_format_cannot_hold_is_refused(tmp_path):
    for problem in (Problem([]), Problem([["a"], []]), Problem([["a"]], costs=[Fraction(1, 3)])):
        with pytest.raises(InputError, match="cannot hold"):
            write_dlx(problem, tmp_path / "p.dlx")
    assert list(tmp_path.iterdir()) == []
    assert round_trip(Problem([["a"]], costs=[Fraction(1, 8)]))[0].costs == {0: 0.125}


def written(problem):
    write_dlx(problem, text := io.StringIO())
    return text.getvalue()


@pytest.mark.parametrize("items", ["b //a", "//a b"])
def test_an_item_that_starts_like_a_comment_is_an_item(items):
    assert read_dlx(io.StringIO(f"{items}\n//a\nb\n// b\n//a b\n")).count() == 2


@pytest.mark.parametrize(
    ("text", "items", "count"),
    [
        ("a //\na\na //\n", ("a", "//"), 1),
        ("// a\na\n//\n// a\n", ("//", "a"), 2),
        ("a // b\na // |3\nb\na\n", ("a", "//", "b"), 1),
        ("a | //\na //:x\na\n", ("a", "//"), 2),
        ("a // items\n//\na\na //\n", ("a",), 2),
        ("a //\na\n", ("a",), 1),
    ],
)
def test_two_slashes_are_an_item_if_the_options_use_them_so(text, items, count):
    problem = read_dlx(io.StringIO(text))
    assert (problem.primary + problem.secondary, problem.count()) == (items, count)


def test_weights():
    problem = read_dlx(io.StringIO("5|a a=2\na=3 a=2\na=02 |4\na=1\n"))
    assert problem.options == {0: ("a", "a=2"), 1: ("a",), 2: ("a",)}
    assert list(problem.solutions()) == [(0, 1)]
    assert written(problem) == "5|a a=2\na=3 a=2 |0\na=02 |4\na |0\n"


def test_an_unlimited_bound_leaves_room_for_the_weights():
    problem = Problem([["a"], ["a"]], bounds={"a": (1, None)}, weights={0: {"a": 7}})
    assert round_trip(problem)[0].count() == 3


def test_costs_are_written_exactly_and_whole_where_they_are():
    costs = [2.0, 1e22, decimal.Decimal("3.00"), Fraction(-(10**40) - 1, 2**50), 0.1]
    with decimal.localcontext(prec=3):
        problem = Problem([["a"]] * 5, costs=costs)
        assert written(problem).startswith(f"a\na |2\na |{10**22}\na |3\n")
        assert list(round_trip(problem)[0].costs.values()) == [*costs[:4], Fraction("0.1")]


def test_invented_names_suit_knuths_programs():
    options = [{("é" * 4, 0): None, x: (x, k)} for x in range(3) for k in range(80)]
    problem = Problem(options, secondary=range(3))
    words = [word.partition(":") for word in written(problem).split()]
    assert max(len(name.encode()) for name, _, _ in words) <= 8
    assert max(len(color) for _, _, color in words) == 1
    assert len(set(words)) == 5 + 240
