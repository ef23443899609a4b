"""The clock and the progress of a call that returns a lazy iterator."""

import math
from collections.abc import Iterable, Iterator

from dlx_sudoku.runtime.flattening import Value, flattened
from dlx_sudoku.runtime.job import ROUND_SECONDS, Job


def lazily(job: Job, batches: Iterable[list[Value]], total: float = math.inf) -> Iterator[Value]:
    """Yield the values of each batch, and report how many of the `total` have been yielded.

    The job's clock starts when the first value is asked for, and runs only while a batch is made.
    """

    def timed() -> Iterator[list[Value]]:
        job.begin()
        done, next_report = 0, ROUND_SECONDS
        for batch in batches:
            done += len(batch)
            if job.deadline.seconds >= next_report:
                next_report = job.deadline.seconds + ROUND_SECONDS
                job.report(done / max(total, done, 1), done)
            with job.deadline.paused():
                yield batch
        job.report(1, done)

    return flattened(timed())
