"""Memory, threads and signals: what a search takes from the machine, and what it leaves alone."""

import asyncio
import math
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from conftest import capped
from models import dominoes, queens

from dlx_sudoku import InputError, Problem, SearchTimeout
from dlx_sudoku.runtime import machine
from dlx_sudoku.runtime.job import thread_count
from dlx_sudoku.runtime.signals import STOPPING, HeldSignals
from dlx_sudoku.search import checkpoint


def run_capped(mebibytes, code):
    """What a program prints, under a cap on its address space if the system has such caps."""
    cap = capped("RLIMIT_AS", mebibytes << 20) if sys.platform == "linux" else None
    program = f"from dlx_sudoku import *\n{code}"
    return subprocess.check_output([sys.executable, "-c", program], text=True, preexec_fn=cap)


def test_a_large_bound_takes_little_memory():
    code = "print(sum(Problem([['a']] * 30_000, bounds={'a': 15_000}).first()))"
    assert int(run_capped(300, code)) == sum(range(15_000))


def test_long_solutions_are_listed_in_little_memory():
    problem = "Problem([[k] for k in range(50_000) for _ in (0, 1)])"
    assert run_capped(300, f"print(sum(1 for _ in {problem}.solutions(800)))") == "800\n"


def test_python_exits_while_a_daemon_thread_searches():
    code = """
import threading, time
searching, board = threading.Event(), Tiling('12x12', 'dominoes', copies=72).problem()
keywords = {'memo': False, 'workers': 2, 'progress': lambda _: searching.set()}
threading.Thread(target=board.count, kwargs=keywords, daemon=True).start()
searching.wait()
class Slow:
    def __del__(self, sleep=time.sleep): sleep(0.1)  # The thread wants the GIL back meanwhile.
import json; json.slow = Slow()
"""
    assert run_capped(4096, code) == ""


@pytest.mark.posix
def test_an_event_loop_hears_of_a_held_signal_once(tmp_path):
    heard = []

    async def main():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, heard.append, 1)
        queens(4).count(checkpoint=tmp_path / "c", progress=lambda _: signal.raise_signal(15))
        await asyncio.sleep(0.01)

    asyncio.run(main())
    assert heard == [1]


def test_tying_a_checkpoint_to_a_large_problem_heeds_the_timeout(tmp_path):
    with pytest.raises(SearchTimeout):
        Problem([k] for k in range(10_000)).count(checkpoint=tmp_path / "c", timeout=0)
    assert list(tmp_path.iterdir()) == []


def test_subinterpreters_give_way_to_threads():
    class InterpreterPoolExecutor:
        submit = None

    assert queens(8).count(executor=InterpreterPoolExecutor()) == 92


def test_many_threads_under_a_cap_on_memory():
    code = "print(len(list(Tiling('3x20', 'pentominoes').problem().solutions(workers=64))))"
    assert run_capped(1024, code) == "8\n"


@pytest.mark.posix
def test_the_thread_count_heeds_caps_and_quotas(monkeypatch):
    monkeypatch.setattr(machine, "cpu_quota", lambda: 0.5)
    assert (thread_count(None), thread_count(64)) == (1, 64)
    monkeypatch.setattr("resource.getrlimit", lambda _: (2**30, 2**30))
    assert thread_count(64) == 4


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/a/b", {"a/cpu.max": "200 100", "a/b/cpu.max": "max 100", "c/cpu.max": "1 100"}, 2),
        ("0::/a/b", {"a/cpu.max": "400 100", "a/b/cpu.max": "300 100"}, 3),
        (
            "3:pids:/x\n2:cpu,cpuacct:/x",
            {"cpu/cpu.cfs_quota_us": "50", "cpu/cpu.cfs_period_us": "10"},
            5,
        ),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "10"}, math.inf),
        ("", {}, math.inf),
    ],
)
def test_the_quota_of_a_control_group(tmp_path, groups, files, quota):
    for name, text in {**files, "groups": groups}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert machine.cpu_quota(str(tmp_path / "groups"), str(tmp_path)) == quota


def test_work_is_taken_over_when_threads_stop_starting(monkeypatch):
    start, permits = threading.Thread.start, iter(range(12))

    def start_if_permitted(thread):
        if next(permits, None) is None:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_if_permitted)
    found = list(queens(12).solutions(workers=4))
    assert len(found) == len(set(found)) == 14_200
    assert next(permits, None) is None


@pytest.mark.parametrize("bound", [(300, 300), (0, 300)])
@pytest.mark.no_cover
def test_a_checkpoint_is_linear_in_the_depth(engine, tmp_path, bound):
    problem, path = Problem([["a"]] * 600, bounds={"a": bound}), tmp_path / "count.json"
    for limit in (1, 400):
        assert problem.count(limit, checkpoint=path, memo=False, workers=1) == limit
        assert path.stat().st_size < 40_000


@pytest.mark.parametrize("bound", [(20, 20), (0, 20)])
@pytest.mark.no_cover
def test_a_deep_count_goes_on_exactly(tmp_path, bound):
    problem, path = Problem([["a"]] * 70, bounds={"a": bound}), tmp_path / "count.json"
    for limit in (1, 400, 9000):
        assert problem.count(limit, checkpoint=path, memo=False, engine="python") == limit
    total = sum(math.comb(70, k) for k in range(bound[0], bound[1] + 1))
    assert problem.count(checkpoint=path) == total


def test_a_version_2_file_opens(tmp_path):
    path = tmp_path / "count.json"
    path.write_text((Path(__file__).parents[1] / "data" / "checkpoint-2.json").read_text())
    assert queens(8).count(checkpoint=path) == 92


@pytest.mark.parametrize(
    "include", [[9, 0, []], [-1, 0, []], [0, 99, []], [0, 0, [64]], [0, 0.0, []]]
)
def test_a_unit_that_points_nowhere_is_refused(tmp_path, monkeypatch, include):
    pending = [{"include": include, "exclude": [0, 0, []], "share": 1}]
    monkeypatch.setattr(checkpoint, "_write_units", lambda _: {"lists": [[]], "pending": pending})
    queens(8).count(1, checkpoint=tmp_path / "c")
    with pytest.raises(InputError, match="damaged"):
        queens(8).count(checkpoint=tmp_path / "c")


def test_weights_belong_to_a_checkpoints_problem(tmp_path):
    def weighted(weights):
        return Problem([["a"]] * 4, bounds={"a": 3}, weights=weights)

    assert weighted({}).count(checkpoint=tmp_path / "plain") == 4
    assert weighted({0: {"a": 1}}).count(checkpoint=tmp_path / "plain") == 4
    assert weighted({0: {"a": 3}}).count(checkpoint=tmp_path / "heavy") == 2
    for name in ("plain", "heavy"):
        with pytest.raises(InputError, match="another problem"):
            weighted({0: {"a": 2}}).count(checkpoint=tmp_path / name)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.posix
def test_a_forked_child_has_the_programs_own_handlers(tmp_path):
    own, statuses = list(map(signal.getsignal, STOPPING)), []

    def fork(_):
        assert isinstance(signal.getsignal(signal.SIGTERM), HeldSignals)
        if not (child := os.fork()):
            os._exit(list(map(signal.getsignal, STOPPING)) != own)
        statuses.append(os.waitpid(child, 0)[1])

    dominoes(2, 2).count(checkpoint=tmp_path / "c", progress=fork)
    assert set(statuses) == {0}


def test_an_ignored_signal_stays_ignored():
    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        with HeldSignals():
            assert signal.getsignal(signal.SIGTERM) is signal.SIG_IGN
    finally:
        signal.signal(signal.SIGTERM, before)
