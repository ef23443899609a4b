"""Counting solutions: which counter does the work, and where it starts from."""

import math
from contextlib import ExitStack
from typing import Any

from dlx_sudoku.errors import flag, whole_number
from dlx_sudoku.files import Path
from dlx_sudoku.search.engine import new_memo, new_search
from dlx_sudoku.search.interface import NO_LIMIT
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.running.counters import MEMO_BYTES, finish_count
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.racing import Race

# Setting up counters takes longer than counting a problem of so few options, so a bare search is
# given so many seconds first.
TINY, TINY_SECONDS = 24, 1e-4


def count_solutions(
    job: Job,
    limit: int | None = None,
    *,
    memo: bool = True,
    memo_bytes: int = MEMO_BYTES,
    checkpoint: Path | None = None,
    executor: Any = None,
) -> int:
    """Count a job's solutions. The arguments are those of `Problem.count`, and are checked here."""
    most = math.inf if limit is None else whole_number(limit, "limit")
    memo_bytes = whole_number(memo_bytes, "memo_bytes") if flag(memo, "memo") else 0
    if checkpoint is None and executor is None and job.matrix.option_count <= TINY:
        search = new_search(job.matrix, job.target, new_memo(job.matrix, job.target, memo_bytes))
        search.start(*job.root)
        total = search.count(min(job.round_seconds, TINY_SECONDS), int(min(most, NO_LIMIT)))
        if search.done or total >= most:
            job.report(1, total := int(min(total, most)), search.nodes)
            return total
    with ExitStack() as stack:
        if executor is None:
            counter = Race(job, memo_bytes)
        else:
            from dlx_sudoku.search.running.remote import RemoteCounter

            remote = stack.enter_context(RemoteCounter(job, executor, memo_bytes))
            counter = Race(job, memo_bytes, remote)
        if checkpoint is not None:
            from dlx_sudoku.search.running.checkpoint import Checkpoint

            return Checkpoint(checkpoint, job).count(counter, most)
        counter.assign([WorkUnit(*job.root)])
        return finish_count(job, counter, most)
