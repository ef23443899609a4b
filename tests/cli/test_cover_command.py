"""`dlx-sudoku cover` on other formats, at its limits, and with the questions about counts."""

import json
import random
import re
from pathlib import Path

import pytest
from models import queens

from dlx_sudoku import Tiling, read_dlx, write_dlx
from dlx_sudoku.cli import main
from dlx_sudoku.cli.display import Display

ORLIB = "2 3\n4 1 1\n5 1 2\n7 2 1 2\n"


def records(done):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return [json.loads(line, parse_constant=refuse) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("name", "text"),
    [("matrix", "1,0,1\n0,1,0\n1,1,1\n"), ("ec", "2 3\na b\na\nb\na b\n"), ("orlib", ORLIB)],
)
def test_other_formats(cli, name, text):
    assert cli("cover", "--count", stdin=text).stdout == "2\n"
    assert cli("cover", "--count", "--input-format", name, stdin=text).stdout == "2\n"
    assert "<stdin>:" in cli("cover", "--input-format", "dlx", stdin=text, status=2).stderr


def test_an_estimate_beyond_floats_is_valid_json(cli):
    items = [f"i{k}" for k in range(240)]
    text = "\n".join([" ".join(items), *items * 20])
    (record,) = records(cli("cover", "--estimate", "--format", "jsonl", stdin=text))
    assert record["solutions"] is None


def test_the_timeout_covers_reading(cli):
    damaged_at_the_end = "a b\n" + "a b\n" * 400_000 + "c\n"
    done = cli("cover", "--count", "--timeout", 0.001, stdin=damaged_at_the_end, status=3)
    assert "out of time after 0.001 s" in done.stderr


def test_a_timeout_is_reported_as_it_was_given(cli):
    text = "20|a\n" + "a\n" * 60
    done = cli("cover", "--count", "--no-memo", "--timeout", 0.2, stdin=text, status=3)
    assert "out of time after 0.2 s, with " in done.stderr


PRICED = "a b\na |2\nb |2.5\na b |4.5\na b |-1\n"


@pytest.mark.parametrize(
    ("args", "output"),
    [
        ("--count-by size", "1 2\n2 1\n"),
        ("--count-by cost", "-1 1\n4.5 2\n"),
        (
            "--count-by cost --format jsonl",
            '{"cost": -1, "solutions": 1}\n{"cost": 4.5, "solutions": 2}\n',
        ),
        ("--marginals", "1 a |2\n1 b |2.5\n1 a b |4.5\n1 a b |-1\n"),
    ],
)
def test_counts_in_detail(cli, args, output):
    assert cli("cover", *args.split(), stdin=PRICED).stdout == output


def test_marginals_name_every_option(cli):
    done = cli("cover", "--marginals", "--format", "jsonl", stdin="a b c\na b\nc\nc\nb c\n")
    assert records(done) == [{"option": k, "solutions": n} for k, n in enumerate([2, 1, 1, 0])]


def test_counting_by_cost_needs_costs(cli):
    assert "needs costs" in cli("cover", "--count-by", "cost", stdin="a\na\n", status=2).stderr


def test_a_seed_chooses_the_first_solution(cli):
    write_dlx(queens(8), "queens")
    found = [cli("cover", "queens", "--seed", seed).stdout for seed in (0, 0, 1, 2, 3, 4)]
    assert found[0] == found[1]
    assert len(set(found)) > 2
    assert "--seed has no effect" in cli("cover", "queens", "--all", "--seed", 1, status=2).stderr


def test_a_proof_by_counting_can_be_checked(cli):
    board = "/".join([f".{'#' * 13}", *["#" * 14] * 12, f"{'#' * 13}."])
    write_dlx(Tiling(board, "dominoes", copies=(0, None)).problem(), "cut")
    (record,) = records(cli("cover", "cut", "--explain", "--format", "jsonl", status=1))
    values, modulus = record["values"], record["modulus"]

    def value(items):
        total = sum(values.get(item, 0) for item in items)
        return total % modulus if modulus else total

    problem = read_dlx("cut")
    assert {value(option) for option in problem.options.values()} == {0}
    assert value(problem.primary) != 0


@pytest.fixture
def unprovable(cli):
    costs = [1000 + random.Random(k).randrange(1000) for k in range(1600)]
    write_dlx(queens(40, costs=costs), "queens")
    return ["cover", "queens", "--cheapest", 1, "--format", "jsonl", "-o", "best"]


def check_standing(done):
    """The file has the best solution so far, and the message tells how good that is."""
    best = json.loads(Path("best").read_text())
    read_dlx("queens").verify(best["options"])
    cost, bound, gap = re.search(r"cost (\d+)[,;] bound (\d+), gap (.*?)%", done.stderr).groups()
    assert int(bound) < int(cost) == best["cost"]
    assert float(gap) == pytest.approx(100 * (int(cost) / int(bound) - 1), rel=0.01)
    return float(gap)


def test_a_gap_is_enough(cli, unprovable):
    assert check_standing(cli(*unprovable, "--gap", "10%")) <= 10
    assert "--gap needs --cheapest" in cli("cover", "queens", "--gap", 0.1, status=2).stderr
    assert "0.01 or 1%" in cli(*unprovable, "--gap", "small", status=2).stderr


def test_a_timeout_keeps_the_best_so_far(cli, unprovable):
    check_standing(cli(*unprovable, "--timeout", 0.5, status=3))


@pytest.mark.parametrize(("stop", "status"), [(KeyboardInterrupt(), 130), (SystemExit(143), 143)])
def test_a_signal_keeps_the_best_so_far(cli, unprovable, monkeypatch, stop, status):
    def interrupt(display, done, fraction, text):
        if text.startswith("cost"):
            raise stop

    monkeypatch.setattr(Display, "advance", interrupt)
    monkeypatch.setattr("conftest.main", lambda args: main(args) % 128)  # Else pytest would stop.
    check_standing(cli(*unprovable, status=status % 128))


def test_symmetric_solutions_count_as_one(cli):
    write_dlx(queens(5), "queens")
    assert cli("cover", "queens", "--count", "--up-to", "symmetry").stdout == "2\n"
    listed = cli("cover", "queens", "--all", "--up-to", "symmetry", "--format", "jsonl")
    assert len(records(listed)) == 2
    assert "--up-to needs" in cli("cover", "queens", "--up-to", "symmetry", status=2).stderr
