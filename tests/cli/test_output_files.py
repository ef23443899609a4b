"""The command loses no file, and says what it wrote."""

import errno
import os
import resource
import shlex
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest
from conftest import COMMAND
from models import PUZZLE, SOLUTION

from dlx_sudoku import Problem, write_dlx
from dlx_sudoku.cli import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("cover --count -o in < in", "a\na\n"),
        ("check -o in < in", PUZZLE),
        ("tile - '##' -o in < in", "##\n"),
        ("solve in >> in", PUZZLE),
    ],
)
def test_an_input_that_the_shell_opened_is_spared(line, text):
    Path("in").write_text(text)
    done = subprocess.run(f"{shlex.join(COMMAND)} {line}", shell=True, capture_output=True)
    assert (done.returncode, Path("in").read_text()) == (2, text)
    assert b"this command reads" in done.stderr


def test_a_read_only_file_is_not_replaced(capsys):
    Path("out").write_text("precious")
    Path("out").chmod(0o444)
    assert main(["generate", "1", "-o", "out"]) == 2
    assert "out: Permission denied" in capsys.readouterr().err
    pytest.raises(PermissionError, write_dlx, Problem([["a"]]), "out")
    assert (os.listdir(), Path("out").read_text()) == (["out"], "precious")


@pytest.mark.parametrize(
    ("stop", "before"),
    [(signal.SIGHUP, "SIG_DFL"), (signal.SIGUSR1, "SIG_DFL"), (signal.SIGHUP, "SIG_IGN")],
)
def test_a_signal_leaves_no_draft_and_nohup_is_respected(stop, before):
    command = [*COMMAND, "solve", "--count", "." * 81, "-o", "out"]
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

    monkeypatch.setattr(os, "posix_fallocate", refuse)
    assert main(["generate", "2", "-o", "out"]) == status
    assert [os.path.getsize(name) for name in os.listdir()] == ([] if status else [164])


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        ("puzzles 2 -o x.svg", "--format svg"),
        ("puzzles 2 -o x.CSV", "--format csv"),
        ("generate 2 -o x.jsonl", "--format jsonl"),
        ("-c 2 -o x.csv", "--format csv"),
        ("generate 2 -o x.csv --format csv", ""),
        ("generate 2 -o x.csv --format line", ""),
        ("generate 2 -o x.txt", ""),
    ],
)
def test_a_name_does_not_choose_the_format(capsys, args, advice):
    assert main([*args.split(), "-q"]) == 0
    assert capsys.readouterr().err.rpartition("; add ")[2].strip() == advice


def test_the_course_forms_say_what_they_wrote(capsys):
    for args in (["-c", "1"], ["-s", "sudoku.txt"]):
        assert main(args) == 0
        assert "wrote sudoku.txt" in capsys.readouterr().err


def test_a_crash_is_not_taken_for_no_solution(monkeypatch, capsys):
    monkeypatch.setattr("dlx_sudoku.cli.commands.solve.run", lambda *_: 1 / 0)
    assert main(["solve", PUZZLE]) == 70
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_many_threads_under_a_memory_cap(cli):
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (2**30, 2**30))
    done = cli("solve", "-j", 64, stdin=f"{PUZZLE}\n" * 100_000, preexec_fn=cap)
    assert done.stdout == f"{SOLUTION}\n" * 100_000
