"""A Dask cluster that grows, or fails. Its scheduler and workers are threads of this process."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from models import dominoes, endless, queens

from dlx_sudoku import DlxError, SearchTimeout
from dlx_sudoku.runtime import executors
from dlx_sudoku.search import forks
from dlx_sudoku.search.algorithms.backtracking import remote


@pytest.fixture
def client():
    local = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local)
    with cluster, Client(cluster, timeout=2) as ours:
        yield ours


def test_the_matrix_is_stored_once_and_later_workers_get_tasks(client, monkeypatch):
    monkeypatch.setattr(executors, "CENSUS_SECONDS", 0.2)
    pool = executors.pool_of(client, queens(30)._naming.matrix, 1)
    assert pool.workers() == 1
    client.cluster.scale(3)
    client.wait_for_workers(3)
    pool._next_census = 0
    assert pool.workers() == 3

    executors.task_runner.cache_clear()
    tasks = [pool.submit(getattr, "option_count") for _ in range(6)]
    assert [pool.result(task) for task in tasks] == [900] * 6
    assert sum(key.startswith("bytes") for key in client.cluster.scheduler.tasks) == 1
    assert queens(8).count(executor=client) == 92


def test_no_bytecode_is_sent(client, monkeypatch):
    pool, sent = executors.pool_of(client, queens(4)._naming.matrix, 1), []
    monkeypatch.setattr(pool, "_start", lambda *call: sent.append(call))
    pool.submit(getattr, "option_count")
    (call,) = sent
    modules = {part.__module__ for part in call if callable(part)}
    assert modules == {"_functools", "_operator", "pkgutil"}


def test_a_worker_without_the_package_is_an_error(client, monkeypatch):
    monkeypatch.setitem(sys.modules, executors.__name__, None)
    with pytest.raises(DlxError, match="lacks this version of dlx-sudoku"):
        queens(20).count(executor=client, memo=False, timeout=30)


def test_a_lost_scheduler_is_an_error_and_the_count_is_saved(client, tmp_path):
    path, totals = tmp_path / "count.json", []

    def stop_the_scheduler(progress):
        totals.append(progress.solutions)
        if progress.solutions and client.cluster.scheduler.status.name == "running":
            client.sync(client.cluster.scheduler.close)

    with pytest.raises(DlxError, match="Dask"):
        dominoes(10, 10).count(
            executor=client, memo=False, checkpoint=path, progress=stop_the_scheduler, timeout=30
        )
    assert int(json.loads(path.read_text())["solutions"]) >= totals[-1] > 0
    client.cluster.shutdown_scheduler = False  # Dask would try for 30 s to reach it again.


def test_splitting_heeds_the_timeout(monkeypatch):
    monkeypatch.setattr(forks, "Fork", None)  # No time is left for even one.
    with ThreadPoolExecutor(1) as pool, pytest.raises(SearchTimeout):
        endless().count(executor=pool, timeout=0, workers=8)


def test_a_split_without_time_for_probes_still_partitions():
    parts = forks.split_evenly(queens(8)._job(None, 1, None, "auto"), 6, probing_seconds=0)
    assert len(parts) == 6
    assert sum(queens(8).given(include=p.include, exclude=p.exclude).count() for p in parts) == 92


def test_a_task_does_not_send_back_the_parts_that_it_did_not_begin():
    parts = [remote.WorkUnit([0], []), remote.WorkUnit([1], [])]
    outcome = remote.count_awhile(endless()._naming.matrix, parts, 0, "python", 0)
    assert outcome.untouched == [1]
    assert {next(iter(part.include)) for part in outcome.rest} == {0}
