"""A checkpoint stays exact when tasks on an executor are dropped, or fail."""

import json
from concurrent.futures import Executor, Future

import pytest
from models import dominoes, queens

from dlx_sudoku import DlxError


class Idle(Executor):
    def submit(self, *_):
        return Future()


def test_an_answer_from_learning_leaves_no_task_pending(tmp_path):
    path = tmp_path / "count.json"
    assert queens(6).count(9, executor=Idle(), checkpoint=path, memo=False, timeout=100) == 4
    assert json.loads(path.read_text())["pending"] == []
    assert queens(6).count(checkpoint=path) == 4


class FailingOnce(Executor):
    def __init__(self, failing):
        self.left = failing

    def submit(self, work, *args):
        future, self.left = Future(), self.left - 1
        future.set_result(work(*args)) if self.left else future.set_exception(DlxError("lost"))
        return future


@pytest.mark.parametrize("failing", range(1, 7))
def test_a_failed_task_costs_no_other_its_solutions(tmp_path, failing):
    board, path = dominoes(6, 6), tmp_path / "count.json"
    with pytest.raises(DlxError):
        board.count(executor=FailingOnce(failing), workers=2, checkpoint=path, memo=False)
    assert board.count(checkpoint=path, memo=False) == 6728
