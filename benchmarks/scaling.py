"""Estimates of the gain on 16 cores, from a machine with fewer.

Each job runs with 16 workers. The estimate is the processor time of all threads, divided by the
serial part plus the longest worker's. It leaves out waiting and contention.
"""

import itertools
import threading
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks import instances, structure, sudoku
from benchmarks.measuring import Row
from dlx_sudoku.cli import main
from dlx_sudoku.runtime import job as jobs
from dlx_sudoku.runtime import machine, pipeline, threads

WORKERS = 16


def estimate(name: str, job: Callable[[], object]) -> Row:
    """A search starts new threads in each round, so they are taken to be the same 15 in turn.

    The sweep's threads are in the core. They get equal shares, one of which the main thread does.
    """
    busy, order = Counter[int](), itertools.count()

    def timed(work: Callable[..., None], others: int) -> Callable[..., None]:
        def run(*arguments: object) -> None:
            is_main = threading.current_thread() is threading.main_thread()
            worker, start = -1 if is_main else next(order) % others, time.thread_time()
            work(*arguments)
            busy[worker] += time.thread_time() - start

        return run

    # Rounds go by the clock, so they are stretched to hold the work that 16 cores would do in one.
    stretch = max(WORKERS / machine.available_cores(), 1)
    with (
        patch.object(jobs, "ROUND_SECONDS", jobs.ROUND_SECONDS * stretch),
        patch.object(threads.SearchThreads, "_run", timed(threads.SearchThreads._run, WORKERS - 1)),
        patch.object(pipeline._Pool, "_serve", timed(pipeline._Pool._serve, WORKERS)),
    ):
        start, main_start = time.process_time(), time.thread_time()
        job()
        total, serial = time.process_time() - start, time.thread_time() - main_start - busy[-1]
    return Row("scaling", name, "all threads", total, {"": serial + max(busy.values(), default=0)})


def scaling(args: Namespace, folder: Path) -> Iterator[Row]:
    def command(*words: object) -> Callable[[], object]:
        return partial(main, [*map(str, words), f"-j{WORKERS}", "-q", "-o", str(folder / "out")])

    count = partial(instances.queens(17).count, memo=False, workers=WORKERS)
    yield estimate("`count(memo=False)`, queens17", count)
    board = structure.any_copies("24x24", ["##"])
    yield estimate("sweep, domino24", partial(board.count, workers=WORKERS, memo_bytes=2**32))
    yield estimate("`puzzles 200000`", command("puzzles", 200_000))
    for name in ("kaggle", "top1465", "hardest_1106") if args.lists else ():
        puzzles, n = sudoku.shuffled(args.lists / f"{name}.txt"), 2 * sudoku.LISTS[name][0]
        path = sudoku.written(folder / "list.txt", puzzles, n)
        yield estimate(f"`solve`, {name}", command("solve", path))
