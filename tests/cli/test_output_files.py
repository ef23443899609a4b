"""The command loses no file, and says what it wrote."""

import errno
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from conftest import COMMAND, capped
from models import CLASH, PUZZLE, SOLUTION

from dlx_sudoku import Problem, write_dlx
from dlx_sudoku.cli import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


INPUTS = {
    "solve": PUZZLE, "solve --count": PUZZLE, "canonical": PUZZLE, "grade": PUZZLE, "check": PUZZLE,
    "book": PUZZLE, "cover": "a\na\n", "tile 1x2": "##\n",
}  # fmt: skip


@pytest.mark.parametrize("command", INPUTS)
@pytest.mark.parametrize("output", ["in", "folder/../in", "symbolic", "hard"])
def test_no_command_replaces_its_input(cli, command, output):
    Path("in").write_text(INPUTS[command])
    os.mkdir("folder")
    if output == "symbolic":
        if os.name != "posix":
            pytest.skip("Windows lets only some users make symbolic links.")
        os.symlink("in", "symbolic")
    os.link("in", "hard")
    assert "this command reads" in cli(*command.split(), "in", "-o", output, status=2).stderr
    assert Path("in").read_text() == INPUTS[command]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("solve -o sudoku.txt < sudoku.txt", PUZZLE),
        ("-s - < sudoku.txt", PUZZLE),
        ("-s sudoku.txt", PUZZLE),
        ("tile - dominoes -o sudoku.txt < sudoku.txt", "##\n"),
        ("cover sudoku.txt >> sudoku.txt", "a\na\n"),
    ],
)
def test_an_input_is_spared_from_the_shell_and_the_default_name(line, text):
    Path("sudoku.txt").write_text(text)
    done = subprocess.run(
        f'"{sys.executable}" -m dlx_sudoku {line}', shell=True, capture_output=True
    )
    assert (done.returncode, Path("sudoku.txt").read_text()) == (2, text)
    assert b"this command reads" in done.stderr


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("cover", 1), ("cover --all", 1), ("cover --cheapest 1", 1), ("cover --sample 1", 1),
        ("cover --possible", 1), ("cover --count-by size", 0), ("tile 3x3 dominoes", 1),
        ("tile 3x3 dominoes --all --format svg", 1), (f"solve {CLASH}", 1),
        (f"grade {CLASH} --format pdf", 1), (f"canonical {PUZZLE[1:]}", 2), ("solve missing", 2),
    ],
)  # fmt: skip
def test_a_run_without_a_result_leaves_the_old_file(cli, args, status):
    Path("out").write_text("precious")
    done = cli(*args.split(), "-o", "out", stdin="a b\na\n", status=status)
    assert "out is left as it was" in done.stderr
    assert (os.listdir(), Path("out").read_text()) == (["out"], "precious")


def test_a_run_with_some_result_replaces_the_old_file(cli):
    cli("solve", CLASH, "-o", "out", status=1)
    assert Path("out").read_text() == "no solution\n"
    cli("solve", PUZZLE, CLASH, "-o", "out", status=1)
    assert Path("out").read_text() == f"{SOLUTION}\nno solution\n"
    cli("solve", "--count", CLASH, "-o", "out")
    assert Path("out").read_text() == "0\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("args", ["generate 9", "generate 9999", f"solve {PUZZLE}", "tile 1x2 ##"])
def test_a_failed_write_names_the_file(cli, args):
    assert "/dev/full: No space left" in cli(*args.split(), "-o", "/dev/full", status=2).stderr


def test_a_read_only_file_is_not_replaced(capsys):
    Path("out").write_text("precious")
    Path("out").chmod(0o444)
    assert main(["generate", "1", "-o", "out"]) == 2
    assert "out: Permission denied" in capsys.readouterr().err
    pytest.raises(PermissionError, write_dlx, Problem([["a"]]), "out")
    assert (os.listdir(), Path("out").read_text()) == (["out"], "precious")


@pytest.mark.parametrize(
    ("stop", "before"),
    [("SIGHUP", "SIG_DFL"), ("SIGUSR1", "SIG_DFL"), ("SIGHUP", "SIG_IGN")],
)
@pytest.mark.posix
def test_a_signal_leaves_no_draft_and_nohup_is_respected(stop, before):
    command = [*COMMAND, "solve", "--count", "." * 81, "-o", "out"]
    stop = getattr(signal, stop)
    inherit = partial(signal.signal, stop, getattr(signal, before))
    with subprocess.Popen(command, preexec_fn=inherit) as process:
        while not os.listdir() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        if before == "SIG_IGN":
            process.send_signal(stop := signal.SIGTERM)
    assert (process.returncode, os.listdir()) == (128 + stop, [])


@pytest.mark.parametrize(("code", "status"), [(errno.EOPNOTSUPP, 0), (errno.ENOSPC, 2)])
def test_only_a_full_disk_makes_reserving_fatal(monkeypatch, code, status):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "posix_fallocate", refuse, raising=False)
    assert main(["generate", "2", "-o", "out"]) == status
    assert [os.path.getsize(name) for name in os.listdir()] == ([] if status else [164])


@pytest.mark.parametrize(
    ("args", "start"),
    [
        ("generate 2 -o x.pdf", b"%PDF"),
        ("puzzles 2 --paper a5 -o x.svg", b"<svg"),
        ("tile 1x2 ## -o x.svg", b"<svg"),
        ("puzzles 2 -o x.CSV", b"puzzle,"),
        ("generate 2 -o x.ndjson", b'{"grid"'),
        ("-c 2 -o x.csv", b"grid\n"),
        ("-c 2 -o x.txt", b"7 "),
        ("generate 2 --first-digit 7 --format grid -o x.csv", b"7 "),
    ],
)
def test_a_name_chooses_the_format_unless_a_flag_does(cli, args, start):
    cli(*args.split())
    assert Path(args.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    "args",
    ["generate 2 -o x.png", "puzzles 2 -o x.json", "generate 2 -o x.csv.gz", "cover -o x.pdf",
     "tile 1x2 ## -o x.pdf", "book -o x.svg", "check -o x.csv", "solve --count -o x.svg"],
)  # fmt: skip
def test_a_name_of_a_format_that_cannot_be_written_is_refused(cli, args):
    assert args.rpartition(".")[2] in cli(*args.split(), stdin=PUZZLE, status=2).stderr
    assert os.listdir() == []


def test_the_course_forms_say_what_they_wrote(cli):
    for args in (["-c", "1"], ["-s", PUZZLE]):
        assert "wrote sudoku.txt" in cli(*args).stderr


def test_a_crash_is_not_taken_for_no_solution(monkeypatch, capsys):
    monkeypatch.setattr("dlx_sudoku.cli.commands.solve.run", lambda *_: 1 / 0)
    assert main(["solve", PUZZLE]) == 70
    assert "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.linux
def test_many_threads_under_a_memory_cap(cli):
    cap = capped("RLIMIT_AS", 2**30)
    done = cli("solve", "-j", 64, stdin=f"{PUZZLE}\n" * 100_000, preexec_fn=cap)
    assert done.stdout == f"{SOLUTION}\n" * 100_000
