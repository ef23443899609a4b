"""read_cover: matrices, ec and OR-Library files, and the choice among the formats."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from dlx_sudoku import InputError, Problem, SearchTimeout
from dlx_sudoku.cover_files import read_cover, read_cover_with_lines
from dlx_sudoku.runtime.job import Deadline

ROWS = [[1, 0, 1], [0, 1, 0], [1, 1, 1]]
FRAME = pd.DataFrame(ROWS, columns=["a", "b b", "c"])


def read(text, **more):
    """Read a text in which " / " stands for a line end."""
    return read_cover(io.StringIO(text.replace(" / ", "\n"), newline=""), **more)


def saved_by_numpy():
    np.savetxt(file := io.StringIO(), ROWS, header="a comment")
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        *("1,0,1 / 0,1,0 / 1,1,1".replace(",", gap) for gap in [",", ", ", ";", " ", "\t", ""]),
        "\ufeff1,0,1\r\n\r\n0,1,0\r\n,,\r\n1,1,1\r\n",
        "1,0,1, / 0,1,0, / 1,1,1,",
        '"1","0","1" / "0","1","0" / "1","1","1"',
        "My matrix,, / ,, / 1,0,1 / 0,1,0 / 1,1,1",
        "TRUE,FALSE,TRUE / FALSE,TRUE,FALSE / TRUE,TRUE,TRUE",
        str(np.array(ROWS, float)),
        json.dumps(ROWS).replace("],", "],\n"),
        saved_by_numpy(),
        repr(np.array(ROWS, np.uint8)),
        repr(np.array(ROWS, bool)),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=1),
        "x 1 0 1 / y 0 1 0 / z 1 1 1",
        "1,0,1,x / 0,1,0,y / 1,1,1,z",
        *(f"{size} / 1 0 1 / 0 1 0 / 1 1 1" for size in ("3", "3 0", "3 3")),
    ],
)
def test_a_matrix(text):
    assert read(text) == read(text, format="matrix") == Problem.from_matrix(ROWS)


@pytest.mark.parametrize(
    ("text", "items"),
    [
        (FRAME.to_csv(index=False), ("a", "b b", "c")),
        (FRAME.to_csv(sep=";"), ("a", "b b", "c")),
        (FRAME.to_csv(sep="\t"), ("a", "b b", "c")),
        (FRAME.set_axis([7, 5, 9]).to_csv(sep="\t"), ("a", "b b", "c")),
        (FRAME.assign(name=list("xyz")).to_csv(index=False), ("a", "b b", "c")),
        (FRAME.assign(name=list("xyz")).to_csv(), ("a", "b b", "c")),
        (FRAME.assign(name=list("xyz")).to_csv(sep="\t"), ("a", "b b", "c")),
        (pd.DataFrame(ROWS).to_csv(sep="\t"), ("0", "1", "2")),
        (str(pd.DataFrame(ROWS)), ("0", "1", "2")),
        ("a b c / 1 0 1 x / 0 1 0 y / 1 1 1 z", ("a", "b", "c")),
        (FRAME.set_axis(list("xyz")).to_csv(index_label="option"), ("a", "b b", "c")),
        (pd.DataFrame(ROWS).to_csv(index=False), ("0", "1", "2")),
        (pd.DataFrame(ROWS).to_csv(), ("0", "1", "2")),
        ("1 2 3 / 1 0 1 / 0 1 0 / 1 1 1", ("1", "2", "3")),
        ("a b c / 101 / 010 / 111", ("a", "b", "c")),
        ("a b c / x 1 0 1 / y 0 1 0 / z 1 1 1", ("a", "b", "c")),
    ],
)
def test_a_matrix_under_a_header(text, items):
    assert read(text) == Problem([items[::2], items[1:2], items], primary=items)


@pytest.mark.parametrize("show", [str, repr])
@pytest.mark.parametrize("dtype", [int, float, bool, np.uint8])
def test_rows_that_numpy_wraps(show, dtype):
    rows = (np.arange(3 * 47).reshape(3, 47) % 5 < 2).astype(dtype)
    assert read(show(rows)) == Problem.from_matrix(rows.astype(int))


def test_set_covering():
    text = "3 3 / 2 3 4 / 2 1 3 / 2 1 2 / 2 2 3"
    bounds = dict.fromkeys([1, 2, 3], (1, None))
    expected = Problem([[1, 2], [2, 3], [1, 3]], bounds=bounds, costs=[2, 3, 4])
    assert read(text) == read(text.replace(" / ", " "), format="orlib-cover") == expected
    assert read("3 3 / 2 3 / 4 / 2 / 1 3 / 2 / 1 2 / 2 / 2 3") == expected
    assert expected.cheapest() == [(0, 1)]
    assert not read("2 2 / 1 1 1 / 1 1 2").bounds  # Only its line ends say that it partitions.


def test_ec():
    problem, texts = read_cover_with_lines(io.StringIO("2 3\na b\na\n\nb\n a  b\n"))
    assert problem == Problem([["a"], ["b"], ["a", "b"]])
    assert texts == ["a", "b", "a  b"]
    assert read("2 2 / 1 2 / 1 / 2").count() == 1


@pytest.mark.parametrize(
    "text",
    [
        "2 3 / 4 1 1 / 5 1 2 / 7 2 1 2",
        " 2 / 3 4 / 1 1 5 1 / 2 7 2 / 1 / 2",
        "2 3 4 1 1 5 1 2 7 2 1 2",
    ],
)
def test_orlib(text):
    problem, texts = read_cover_with_lines(io.StringIO(text.replace(" / ", "\n")))
    assert problem == Problem([[1], [2], [1, 2]], costs=[4, 5, 7])
    assert (problem.cheapest(), texts) == ([(2,)], ["4 1 1", "5 1 2", "7 2 1 2"])


def test_a_row_that_no_column_covers_leaves_no_solution():
    assert read("3 1 / 2.5 2 1 2").count() == read("1,0 / 1,0", format="matrix").count() == 0


def test_a_matrix_that_is_valid_in_knuths_format_too():
    for row in ("1,1", "1;1", "11", "1, 1", "[1,1]", "TRUE,TRUE", "1.0,1.0"):
        assert read(f"{row} / {row}").count() == 2
    for text in ("1 0 / 0 1", "1 / 1"):
        pytest.raises(InputError, read, text).match("fits the formats dlx and matrix; give format=")
    assert read("1 0 / 0 1", format="dlx").primary == read("1 0 / 0 / 1").primary == ("1", "0")
    assert read("1 0 / 0 1", format="matrix").primary == (0, 1)
    assert read("00 01 10 / 00 01 / 10").count() == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("a b / a z", ":2: 'z' is not in the line of items$"),
        ("1 2 3 / 1 2 / 4", ":3: '4' is not in the line of items$"),
        ("00 01 10 / 00 01 / 11", ":3: '11' is not in the line of items$"),
        ("1,0,1 / 0,2,0", ":2: entry 2 is '2', not 0 or 1 .read as matrix"),
        ("1,0,x / 0,1,0", ":1: entry 3 is 'x'"),
        ("1,0,1 / 0,,1", ":2: entry 2 is ''"),
        ("a,b,c / NaN,0,1 / 0,1,0", ":2: entry 1 is 'NaN'"),
        ("1,0,1 / #N/A,1,0 / 0,1,0", ":2: entry 1 is '#N/A'"),
        ("102 / 010", ":1: entry 3 is '2'"),
        ("a,b,c / 1,0", ":2: the row has 2 entries, but the matrix has 3 columns"),
        ("1 0 1 / 0 1 / 1 1 1", ":2: the row has 2 entries"),
        ("a,a,c / 1,0,1", ":1: the header has the name 'a' twice"),
        ("1,0 / 1," + "1" * 200_000, ":2: field larger"),
        ("2 3 / a b / a / b", "has 2 options, but its first line says 3 .read as ec"),
        ("2 2 / a b / a / c", ":4: 'c' is not in the line of items .read as ec"),
        ("2 2 / a b / a a / b", ":3: the line holds item 'a' twice"),
        ("2 3 / 4 1 1 / 5 1 2", "ends before column 3 of 3 .read as orlib"),
        ("2 2 / 4 1 1 / 5 2 2", "ends within column 2 of 2"),
        ("2 2 / 4 1 1 / 5 1 0", ":3: column 2 has row 0, but the rows are 1 to 2"),
        ("2 2 / 4 1 1 / 5 1 3", ":3: column 2 has row 3"),
        ("2 2 / 4 1 1 / 5 2 2 2", ":3: column 2 has row 2 twice"),
        ("2 2 / 4 1 1 / 5 3 2 2", ":3: column 2 claims 3 rows of 2"),
        ("2 1 / 4 1 1 / 5 1 2", ":3: the file goes on after column 1"),
        ("2 2 / 4 1 1 / x 1 2", ":3: a cost must be a number, not 'x'"),
        ("2 2 / 4 1 1 / 5 1 x", ":3: a row must be a whole number, not 'x'"),
        ("2 2 / 4 1 1 / 1e99999999 1 2", ":3: a cost must be within 1e99"),
        ("3 3 / 2 3 4 / 2 1 3 / 2 1 2 / 2 2 4", ":5: row 3 has column 4, .*read as orlib-cover"),
        ("3 3 / 2 3 4 / 2 1 3 / 2 1 2", "ends before row 3 of 3 .read as orlib-cover"),
        ("3 3 / 1 1 1 / 3 2 1 3 / 1 2 / 1 3", "fits the formats orlib and orlib-cover"),
        ("3 1 / 1 1 1", "3 columns of which 1 secondary"),
        ("2 1 / 1 1 / 1 0", "2 columns of which 1 secondary"),
        ("4 2 / 1 1 1 0 / 0 0 1 1", "4 columns of which 2 secondary"),
        ("name,a,b / red team,1,0 / blue team,0,x", ":3: entry 2 is 'x'"),
        ("a;b;name / 1;0;red team / x;0;blue team", ":3: entry 1 is 'x'"),
        ("a,b / 1,0,1 / 0,1,0", ":2: the row has 3 entries"),
        ("[[1 0 1] / [0 1", "the row has 2 entries"),
        ("2 3 / 0 1 / 0 1 / 1 0 / 0 1", "fits the formats ec and matrix; give format="),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_gets_the_error_of_the_format_that_reads_furthest(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_format_that_is_asked_for():
    for format, message in [
        ("ec", ":1: the first line must be the number of items"),
        ("matrix", "no row of 0s and 1s"),
        ("mps", "format must be"),
    ]:
        pytest.raises(InputError, read, "a b c", format=format).match(message)
    pytest.raises(InputError, read, "3 1 / a b", format="ec").match(":2: .* 2 items, but .* says 3")
    pytest.raises(InputError, read, "9999999999 1", format="orlib").match("rows must be at most")


def test_reading_stops_at_the_deadline():
    class Later(Deadline):
        checks = 0

        def check(self):
            self.checks += 1
            if self.checks > 2:
                raise SearchTimeout("late")

    with pytest.raises(SearchTimeout):
        read_cover_with_lines(io.StringIO("a\n" * 5000), None, Later(None))


@pytest.mark.parametrize(
    "text", ["\t0\t1\n0\t1\t0\n1\t0\t1", "id,a,b\n1,1,0\n2,0,1", "a,b,ID\n1,0,7\n0,1,8"]
)
def test_rows_that_are_named_by_numbers(text):
    problem = read_cover(io.StringIO(text))
    assert list(problem.options.values()) == [(item,) for item in problem.primary]
    assert len(problem.primary) == 2
