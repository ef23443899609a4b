"""The real command."""

import csv
import io
import json
import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import COMMAND, TARGETS, Running, capped
from models import CLASH, JIGSAW, MANY, PUZZLE, SOLUTION, dominoes, endless, is_finished, queens

from dlx_sudoku import Sudoku, generate_grids, read_sudokus, write_dlx

MIXED = f"{PUZZLE}\n{CLASH}\n{PUZZLE[1:]}\n{PUZZLE}\n"
PRICED = "| two ways\na b | x\na x:1 |2\nb x:1 |3\na b |4.5\n"


def course(grid):
    return "".join(" ".join(grid[k : k + 9].replace(".", "0")) + "\n" for k in range(0, 81, 9))


def test_the_course_forms(cli):
    done = cli("-c", 3000)
    text = Path("sudoku.txt").read_text()
    grids = list(read_sudokus("sudoku.txt"))
    assert (done.stdout, len(text), len(set(grids))) == ("", 163 * 3000 - 1, 3000)
    assert text == "\n".join(course(str(grid)) for grid in grids)
    assert all(is_finished(grid) and grid.cells[0] == 7 for grid in grids)
    assert "partial grids 1,000 in" in done.stderr
    assert cli("check", "sudoku.txt").stdout == "3,000 sudokus checked: no fault\n"
    cli("--first-digit", 4, "-c1")
    assert Path("sudoku.txt").read_text()[0] == "4"
    Path("in.txt").write_text(course(PUZZLE) + "\n" + course(PUZZLE))
    cli("-s", "in.txt")
    assert Path("sudoku.txt").read_text() == course(SOLUTION) + "\n" + course(SOLUTION)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("-c abc", "whole number"), ("-c 0", "whole number"), ("-c -5", "whole number"),
        ("-c", "needs a number"), ("-s", "needs a file"), ("-c 1 -s f", "only one"),
        ("-s missing.txt", "missing.txt: No such file"),
        ("-s .", "directory" if os.name == "posix" else "denied"),
        (f"-s {os.devnull}", "empty"), ("-c 1 --first-digit 0", "one of 123456789"),
        ("-c 1 --copies 10369", "10,368"), ("-c 289 --size 4", "only 288"),
        ("-c 9999 --format svg", "at most 1,200"), ("-c 1 --box three", "like 2x3"),
        ("-c 1 --timeout soon", "seconds"), ("-c 1 -o no/folder", "no/folder: No such file"),
        ("", "name a command"), ("solve --limit 2", "needs --count"), ("solve --size 7", "regions"),
        ("solve --count --format svg", "cannot show"), ("grade --steps --format csv", "sentences"),
        ("cover --checkpoint f", "needs --count"), ("cover --count --all", "not allowed"),
        ("puzzles 1 --size 4 --clues 3:3", "none of the last"),
        ("check sudoku.txt -o ./sudoku.txt", "would replace"), ("-c 1 -o no/", "not the name"),
        ("cover sudoku.txt -o sudoku.txt", "would replace"), ("-c 1 --output=", "not the name"),
        ("cover sudoku.txt --count --checkpoint f -o f", "would replace"),
        ("tile 4x4 tetrominoes:TTTT", "how many copies"),
        ("tile 2x2 blobs", "no file"), ("tile 2x2 soma --count --format svg", "cannot show"),
    ],
)  # fmt: skip
def test_bad_usage_costs_nothing(cli, args, message):
    Path("sudoku.txt").write_text("precious")
    assert message in cli(*args.split(), status=2).stderr
    assert (os.listdir(), Path("sudoku.txt").read_text()) == (["sudoku.txt"], "precious")


def test_help_and_version(cli):
    assert "course forms" in cli("--help").stdout.lower()
    assert "--per-seed" in cli("generate", "--help").stdout
    for name in ["python", *TARGETS]:
        assert f"engine: {name}" in cli("--version", env={"DLX_SUDOKU_ENGINE": name}).stdout


@pytest.mark.parametrize("blank", "-x")
def test_a_puzzle_is_no_flag_and_no_file_name(cli, blank):
    puzzle = (blank * 2 + PUZZLE[2:-5]).replace(".", blank) + blank * 5
    assert cli("solve", puzzle, "-q").stdout == f"{Sudoku(puzzle).solve()}\n"
    assert cli("solve", "1234341223.1.xxx").stdout == "1234341223414123\n"


@pytest.mark.posix
def test_standard_streams_as_the_shell_leaves_them(cli):
    def shell(line):
        done = subprocess.run(f"{shlex.join(COMMAND)} {line}", shell=True, capture_output=True)
        return done.returncode, len(done.stdout), b"Traceback" in done.stderr

    Path("log").write_text("old\n")
    assert shell("generate 1 -o /dev/stdout >> log") == (0, 0, False)
    assert re.fullmatch(r"old\n\d{81}\n", Path("log").read_text())
    assert shell("generate 1 >&-") == (2, 0, False)
    assert shell("generate 1 2>&-") == (0, 82, False)
    assert shell("solve missing --format svg") == (2, 0, False)


def test_a_reported_seed_repeats_the_run(cli):
    first, second = cli("generate", 5), cli("generate", 5)
    (seed,) = re.findall(r"seed (\d+)\n", first.stderr)
    assert first.stderr.count("\n") == 1
    assert second.stdout != first.stdout == cli("generate", 5, "--seed", seed, "-q").stdout
    assert first.stdout.split() == list(map(str, generate_grids(5, seed=int(seed))))


def test_solve_gives_a_record_for_every_puzzle(cli):
    done = cli("solve", stdin=MIXED, status=2)
    assert done.stdout.splitlines() == [SOLUTION, "no solution", "invalid", SOLUTION]
    assert "<stdin>:2: no solution: r1c1 and r1c2" in done.stderr
    assert "<stdin>:3: 80 cells, not 81" in done.stderr
    assert cli("solve", stdin=done.stdout, status=2).stdout == done.stdout
    assert cli("solve", "--count", stdin=MIXED, status=2).stdout == "1\n0\ninvalid\n1\n"
    assert cli("solve", MANY, "--count", "--limit", 300, PUZZLE).stdout == "300\n1\n"
    assert cli("solve", "-q", CLASH, status=1).stdout == "no solution\n"
    assert cli("solve", "missing", PUZZLE, status=2).stdout == SOLUTION + "\n"


@pytest.mark.parametrize("form", ["grid", "csv", "jsonl"])
def test_records_are_read_back_in_every_format(cli, form):
    text = cli("solve", "--format", form, stdin=MIXED, status=2).stdout
    read = [sudoku and str(sudoku) for sudoku in read_sudokus(io.StringIO(text), errors="none")]
    assert read == (
        [SOLUTION, None, None, SOLUTION] if form == "grid" else [PUZZLE, CLASH, None, PUZZLE]
    )


def test_many_puzzles_stay_in_order(cli):
    cli("puzzles", 12_000, "--format", "csv", "-o", "p.csv")
    rows = list(csv.DictReader(Path("p.csv").read_text().splitlines()))
    assert list(rows[0]) == ["puzzle", "solution", "clues"]
    assert cli("solve", "p.csv", "-j", 3).stdout.split() == [row["solution"] for row in rows]


def test_check_names_each_offender(cli):
    swapped = SOLUTION[1] + SOLUTION[0] + SOLUTION[2:]
    done = cli(
        "check", stdin="\n".join([SOLUTION, PUZZLE, swapped, SOLUTION, MANY, CLASH]), status=1
    )
    assert done.stdout == "6 sudokus checked: 4 faults\n"
    for fault in [
        ":3: not a valid grid: r1c1",
        ":4: the same grid as <stdin>:1",
        ":5: more than",
        ":6: no solution",
    ]:
        assert fault in done.stderr
    assert ":3: 80 cells" in cli("check", stdin=MIXED, status=2).stderr


def test_puzzles_and_grades(cli):
    layout = "--regions", JIGSAW, "--symbols", "ABCDEF"
    made = cli("puzzles", 4, "--difficulty", "any", "--format", "jsonl", *layout).stdout
    expected = [f"{r['puzzle']} {r['difficulty']}" for r in map(json.loads, made.splitlines())]
    assert cli("grade", *layout, "--format", "line", stdin=made).stdout.splitlines() == expected
    done = cli("grade", stdin=MIXED + MANY, status=2)
    assert done.stdout.splitlines() == [
        f"{PUZZLE} easy",
        "no solution",
        "invalid",
        f"{PUZZLE} easy",
        "invalid",
    ]
    assert cli("grade", "--steps", PUZZLE).stdout.count(": the only place for") == 51


def test_svg_sheets(cli):
    def texts(svg):
        return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]

    sheet = texts(
        cli("puzzles", 7, "--format", "svg", "--clues", 30, "--difficulty", "easy").stdout
    )
    assert (len(sheet), sheet[0]) == (7 * 31, "1. easy, 30 clues")
    assert "2. no solution" in texts(cli("solve", "--format", "svg", stdin=MIXED, status=2).stdout)
    assert len(texts(cli("tile", "3x3x3", "soma", "--format", "svg").stdout)) == 28
    assert "".join(texts(Sudoku(PUZZLE)._repr_svg_())) == PUZZLE.replace(".", "")


@pytest.mark.parametrize(
    ("args", "output"),
    [
        ("", "a x:1 |2\nb x:1 |3\n"),
        ("--all", "a x:1 |2\nb x:1 |3\n\na b |4.5\n"),
        ("--all --limit 1 --format jsonl", '{"options": [0, 1]}\n'),
        ("--count --memo-mb 1", "2\n"),
        ("--count --no-memo --format jsonl", '{"solutions": 2}\n'),
        ("--cheapest 1", "a b |4.5\n"),
        (
            "--cheapest 9 --format jsonl",
            '{"options": [2], "cost": 4.5}\n{"options": [0, 1], "cost": 5}\n',
        ),
        ("--cheapest 99999999999", "a b |4.5\n\na x:1 |2\nb x:1 |3\n"),
        ("--possible --format jsonl", '{"options": [0, 1, 2]}\n'),
        ("--explain", "the problem has a solution\n"),
    ],
)
def test_cover(cli, args, output):
    assert cli("cover", *args.split(), stdin=PRICED).stdout == output


def test_cover_asks_the_other_questions(cli):
    assert cli("cover", "--estimate", stdin=PRICED).stdout.startswith("solutions: 2 +/- 0\nnodes: ")
    assert (
        len(
            set(cli("cover", "--sample", 40, "--format", "jsonl", stdin=PRICED).stdout.splitlines())
        )
        == 2
    )
    assert cli("cover", "--explain", stdin="a b\na\n", status=1).stdout == "no option covers 'b'\n"
    assert cli("cover", stdin="a b\na\n", status=1).stdout == ""
    assert cli("cover", "--count", stdin="a b\na\n").stdout == "0\n"
    assert "warning: option 1" in cli("cover", stdin="a | x\na\nx\n").stderr
    assert "\x1b" not in cli("cover", "\x1b[2J", status=2).stderr


def test_tile(cli):
    assert sorted(cli("tile", "3x20", "pentominoes").stdout.replace("\n", "")) == sorted(
        "FILNPTUVWXYZ" * 5
    )
    assert cli("tile", "8x8", "##", "--copies", "any", "--count").stdout == "12988816\n"
    assert cli("tile", "3x20", "pentominoes", "--count", "--up-to", "rotation").stdout == "4\n"
    assert "cover 60 cells" in cli("tile", "8x8", "pentominoes", status=1).stderr
    assert "do not fit" in cli("tile", ".##/##.", "##./.##", "--no-flips", status=1).stderr
    Path("board").write_text("###\n")
    Path("pieces").write_text("D:\n##\n")
    assert cli("tile", "board", "pieces", "--gaps", "--all").stdout == "DD.\n\n.DD\n"
    record = json.loads(cli("tile", "board", "pieces", "--gaps", "--format", "jsonl").stdout)
    assert record == {"placements": [{"piece": "D", "cells": [[0, 0], [0, 1]]}]}


@pytest.mark.parametrize(
    "args",
    ["cover endless --count", "cover endless --cheapest 1",
     "generate 1000000000 --copies 1 --format csv",
     "puzzles 100000000", "solve --count " + "." * 81, "tile 3x4x5 pentominoes --count"],
)  # fmt: skip
@pytest.mark.parametrize("stop", ["timeout", signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_the_old_file(cli, args, stop):
    write_dlx(endless(), "endless")
    Path("out").write_text("precious")
    args = [*args.split(), "-o", "out"]
    if stop == "timeout":
        assert "out of time" in cli(*args, "--timeout", 0.1, status=3).stderr
    else:
        with Running(*args) as process:
            while len(os.listdir()) < 3:
                assert process.poll() is None
                time.sleep(0.01)
            time.sleep(0.1)
            process.send_signal(stop)
            try:
                assert b"Traceback" not in process.communicate(timeout=60)[1]
            finally:
                process.kill()
        assert process.returncode == 128 + stop
    assert (sorted(os.listdir()), Path("out").read_text()) == (["endless", "out"], "precious")


@pytest.mark.parametrize("form", ["grid", "csv"])
@pytest.mark.posix
def test_a_full_disk_leaves_the_old_file(cli, form):
    Path("sudoku.txt").write_text("precious")
    done = cli("-c", 20_000, "--format", form, status=2, preexec_fn=capped("RLIMIT_FSIZE", 500_000))
    assert "sudoku.txt: File too large" in done.stderr
    assert (os.listdir(), Path("sudoku.txt").read_text()) == (["sudoku.txt"], "precious")


@pytest.mark.parametrize("command", ["solve", "cover", "tile 6x10"])
@pytest.mark.linux
def test_endless_input_is_refused_within_a_memory_cap(cli, command):
    cap = capped("RLIMIT_AS", 2**30)
    assert "binary" in cli(*command.split(), "/dev/zero", status=2, preexec_fn=cap).stderr
    with subprocess.Popen(["sh", "-c", "tr '\\0' 1 < /dev/zero"], stdout=subprocess.PIPE) as ones:
        done = subprocess.run(
            [*COMMAND, *command.split(), "-"],
            stdin=ones.stdout,
            capture_output=True,
            preexec_fn=cap,
        )
        ones.stdout.close()
    assert (done.returncode, b"longer than" in done.stderr) == (2, True)


@pytest.mark.posix
def test_devices_pipes_and_links(cli):
    cli("generate", 3, "-o", "/dev/null")
    os.mkfifo("pipe")
    with subprocess.Popen(["wc", "-l", "pipe"], stdout=subprocess.PIPE) as reader:
        cli("generate", 3, "-o", "pipe")
        assert reader.stdout.read().split()[0] == b"3"
    Path("real").touch(0o600)
    os.symlink("real", "link")
    cli("generate", 1, "-o", "link")
    assert (
        Path("link").is_symlink(),
        os.stat("real").st_size,
        os.stat("real").st_mode & 0o777,
    ) == (True, 82, 0o600)


@pytest.mark.parametrize("args", ["generate 1000000000", "cover board --all"])
def test_a_closed_pipe_ends_quietly(cli, args):
    write_dlx(dominoes(12, 12), "board")
    with subprocess.Popen(
        [*COMMAND, *args.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def on_terminal(*args, colored=True):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (40, 100))
    env, screen = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1"}, b""
    with subprocess.Popen([*COMMAND, *args], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):  # how Linux reports that the other end has closed
            while chunk := os.read(ours, 65536):
                screen += chunk
    os.close(ours)
    assert (b"\x1b[" in screen) == colored
    return re.sub(r"\x1b\[[0-9;?]*\w", "", screen.decode())


@pytest.mark.posix
def test_a_terminal_gets_boxes_a_bar_and_timings(cli):
    screen = on_terminal("solve", PUZZLE, CLASH)
    for part in ["│ 5 3 4 │ 6 7 8 │ 9 1 2 │", "├───────┼", "no solution", "100%", "phase", "total"]:
        assert part in screen
    assert re.search(r"partial grids +2 ", on_terminal("generate", "2", "--diagonal"))
    assert "X X X" in on_terminal("tile", "3x20", "pentominoes")
    write_dlx(queens(18), "queens")
    assert re.search(
        r"[\d,]+ solutions [\d,]+/s .* left",
        on_terminal("cover", "queens", "--count", "--timeout", "1"),
    )


def test_without_the_core_the_python_engine_serves(cli):
    expected = cli("generate", 30, "--seed", 1, "--copies", 4, "--format", "grid").stdout
    Path("sitecustomize.py").write_text("import sys; sys.modules['_dlx_sudoku'] = None")
    bare = {"PYTHONPATH": os.getcwd(), "DLX_SUDOKU_ENGINE": ""}
    done = cli("generate", 30, "--seed", 1, "--copies", 4, "--format", "grid", env=bare)
    assert done.stdout == expected
    assert done.stderr.count("compiled core is not installed") == 1
    assert cli("solve", stdin=MIXED, status=2, env=bare).stdout.count(SOLUTION) == 2


def test_the_python_engine_does_not_import_the_core(cli):
    forced = {"PYTHONPROFILEIMPORTTIME": "1", "DLX_SUDOKU_ENGINE": "python"}
    small = "1..4..1..3..4..3"
    for args in ["-c 1", "puzzles 1 --size 4", f"grade {small}", "cover --count", "tile 1x2 ##"]:
        report = cli(*args.split(), stdin=PRICED, env=forced).stderr
        assert "dlx_sudoku.runtime.engine" in report
        assert " _dlx_sudoku\n" not in report
    assert " _dlx_sudoku\n" in cli("-c", 1, env=forced | {"DLX_SUDOKU_ENGINE": ""}).stderr


@pytest.mark.posix
def test_one_quick_answer_gets_no_table():
    screen = on_terminal("solve", PUZZLE)
    (seconds,) = re.findall(r"(?:1 puzzle in|total) +([\d.]+)", screen)
    assert ("phase" in screen) == (float(seconds) >= 3)


@pytest.mark.posix
def test_a_terminal_gets_no_pdf():
    assert "name a file with -o" in on_terminal("puzzles", "1", "--format", "pdf", colored=False)
