"""Checkpoints, executors and Dask."""

import json
import os
import random
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest
from conftest import TARGETS, Running
from distributed import Client, LocalCluster
from models import brute_force, dominoes, endless, queens, random_problem

from dlx_sudoku import InputError, Problem, SearchTimeout, write_dlx
from dlx_sudoku.search import checkpoint

DOMINOES_8X10 = 1_031_151_241  # far too many to visit in a moment, and a moment with the memo


def test_a_count_goes_on_with_any_engine_and_threads(use, tmp_path):
    problem, path, partials = dominoes(8, 10), tmp_path / "count.json", []
    for k, name in enumerate(["python", *TARGETS] * 2):
        use(name)
        with pytest.raises(SearchTimeout) as caught:
            problem.count(checkpoint=path, memo=False, timeout=0.05, workers=1 + k % 3)
        partials.append(caught.value.partial)
        assert int(json.loads(path.read_text())["solutions"]) == partials[-1]
    assert partials == sorted(set(partials))
    assert problem.count(checkpoint=path) == DOMINOES_8X10
    assert json.loads(path.read_text())["pending"] == []
    assert problem.count(checkpoint=path, timeout=0, memo=False) == DOMINOES_8X10


@pytest.mark.parametrize("seed", range(40))
def test_stopping_after_every_few_solutions_loses_nothing(engine, tmp_path, seed):
    problem = random_problem(random.Random(seed), most_options=9)
    total = len(brute_force(problem))
    for limit in range(1, min(total, 12), 2):
        assert problem.count(limit, checkpoint=tmp_path / "c") == limit
    assert problem.count(checkpoint=tmp_path / "c") == total


def test_a_version_1_file_opens(tmp_path):
    path = tmp_path / "count.json"
    path.write_text((Path(__file__).parents[1] / "data" / "checkpoint-1.json").read_text())
    assert queens(8).count(checkpoint=path) == 92


def test_a_count_with_thousands_of_digits_is_saved(tmp_path):
    problem = Problem([k] for k in range(4400) for _ in range(10))
    for _ in range(2):
        assert problem.count(checkpoint=tmp_path / "c") == 10**4400


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "{}", "damaged"),
        (lambda text: text.replace('"solutions":"', '"solutions":"1'), "damaged"),
        (lambda text: text.replace("dlx-sudoku checkpoint", "other"), "not a checkpoint"),
        (lambda text: text.replace('"version":2', '"version":3'), "version 3"),
    ],
)
def test_a_damaged_file_is_refused_and_kept(tmp_path, damage, message):
    path = tmp_path / "count.json"
    queens(8).count(5, checkpoint=path)
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        queens(8).count(checkpoint=path)
    assert path.read_text() == text


def test_a_file_is_tied_to_its_problem(tmp_path):
    path = tmp_path / "count.json"
    queens(8).count(5, checkpoint=path)
    for other in (queens(7), queens(8).given(exclude=[3]), queens(8, bounds={("r", 0): (0, 1)})):
        with pytest.raises(InputError, match="another problem"):
            other.count(checkpoint=path)
    with pytest.raises(InputError, match=r"directory|Permission denied"):
        queens(8).count(checkpoint=tmp_path)


def test_a_signal_saves_first_and_then_reaches_its_handler(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SAVE_SECONDS", 1000)
    path, saved = tmp_path / "count.json", []

    def handler(*_):
        saved.append(int(json.loads(path.read_text())["solutions"]))

    def signal_once(progress):
        if not saved:
            signal.raise_signal(signal.SIGTERM)

    before = signal.signal(signal.SIGTERM, handler)
    try:
        assert dominoes(8, 8).count(checkpoint=path, memo=False, progress=signal_once) == 12_988_816
        assert signal.getsignal(signal.SIGTERM) is handler
    finally:
        signal.signal(signal.SIGTERM, before)
    assert saved[0] > 0


def test_the_command_survives_any_signal(cli):
    write_dlx(dominoes(10, 10), "board.dlx")
    args, path, totals = (
        ["cover", "board.dlx", "--count", "--checkpoint", "c.json"],
        Path("c.json"),
        [0],
    )
    for number, status, wait in [
        (signal.SIGINT, 130, 0.2),
        ("kill", None, 2.6),
        (signal.SIGTERM, 143, 0.2),
    ]:
        stamp = path.exists() and path.stat().st_ino
        with Running(*args, "--no-memo") as process:
            while not path.exists() or path.stat().st_ino == stamp:
                assert process.poll() is None
                time.sleep(0.01)
            time.sleep(wait)
            if number == "kill":
                process.kill()
            else:
                process.send_signal(number)
                assert process.wait() == status
        totals.append(int(json.loads(path.read_text())["solutions"]))
    assert totals == sorted(set(totals))
    assert "run again" in cli(*args, "--no-memo", "--timeout", "0.1", status=3).stderr
    assert cli(*args).stdout == "258584046368\n"


@pytest.mark.no_cover
def test_executors_match_brute_force(engine):
    with ThreadPoolExecutor(2) as pool:
        for seed in range(25):
            problem = random_problem(random.Random(seed))
            assert problem.count(executor=pool) == len(brute_force(problem))


def test_processes_with_a_checkpoint_and_a_timeout(tmp_path):
    problem, path, seen = dominoes(8, 10), tmp_path / "count.json", []
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert queens(11).count(executor=pool) == 2680
        for seconds in (1, 2, 4):  # Where processes start slowly, one second brings no result.
            with pytest.raises(SearchTimeout) as caught:
                problem.count(
                    executor=pool,
                    memo=False,
                    checkpoint=path,
                    timeout=seconds,
                    progress=seen.append,
                )
            if caught.value.partial:
                break
        assert 0 < caught.value.partial < DOMINOES_8X10
        assert 0 < seen[-1].fraction < 1
        assert problem.count(executor=pool, checkpoint=path) == DOMINOES_8X10


def test_tasks_are_cancelled_when_the_count_stops():
    futures = []

    class Recording(ThreadPoolExecutor):
        def submit(self, *args):
            futures.append(super().submit(*args))
            return futures[-1]

    with Recording(1) as pool, pytest.raises(SearchTimeout):
        endless().count(executor=pool, timeout=0.1, workers=2)
    assert sum(future.cancelled() for future in futures) >= 3


@pytest.mark.no_cover
def test_dask_loses_nothing_with_a_killed_worker(cli):
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(progress):
            if victims and 0 < progress.fraction < 1:
                psutil.Process(victims.pop()).kill()

        assert dominoes(8, 9).count(executor=client, memo=False, progress=kill_one) == 108_435_745
        assert not victims
        write_dlx(queens(10), "queens.dlx")
        done = cli("cover", "queens.dlx", "--count", "--cluster", cluster.scheduler_address)
        assert done.stdout == "724\n"


def test_without_dask_the_error_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = cli("cover", "--count", "--cluster", "127.0.0.1:1", stdin="a\na\n", status=2)
    assert ".[cluster]" in done.stderr
