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


@pytest.fixture
def client():
    local = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local)
    with cluster, Client(cluster, timeout=2) as ours:
        yield ours


def test_workers_that_join_later_get_tasks(client):
    class Shared(Exception):
        pass

    def grow_and_watch(_):
        if len(client.cluster.workers) == 1:
            client.cluster.scale(2)
        if sum(w.state.executed_count > 1 for w in client.cluster.workers.values()) == 2:
            raise Shared

    with pytest.raises(Shared):
        endless().count(executor=client, memo=False, workers=1, progress=grow_and_watch, timeout=60)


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


def test_splitting_heeds_the_timeout():
    with ThreadPoolExecutor(1) as pool, pytest.raises(SearchTimeout):
        endless().count(executor=pool, timeout=0, workers=8)


def test_a_split_without_time_for_probes_still_partitions():
    parts = forks.split_evenly(queens(8)._job(workers=1), 6, probing_seconds=0)
    assert len(parts) == 6
    assert sum(queens(8).given(include=p.include, exclude=p.exclude).count() for p in parts) == 92
