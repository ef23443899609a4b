"""A count that survives being stopped. docs/long-searches.md describes the file.

The file holds the finished total and the pending subproblems, both read while the count is paused,
and it is replaced atomically. So whenever a run is killed, the file on disk is exact.
"""

import time
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from dlx_sudoku.errors import DlxError
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.open_paths import Prefix
from dlx_sudoku.runtime.signals import HeldSignals
from dlx_sudoku.runtime.state_files import StateFile, digest
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.tally import Tally

FORMAT, VERSIONS = "dlx-sudoku checkpoint", (1, 2)
SAVE_SECONDS = 2.0
SAVING_FRACTION = 0.1  # Saving takes at most this fraction of the time, however slow the disk is.


def count_with_checkpoint(path: Path, portfolio: Portfolio, tally: Tally[int]) -> None:
    """Run a count's portfolio, going on from the file if it exists, and keep that up to date."""
    job = portfolio.job
    file = StateFile(path, FORMAT, VERSIONS, digest(statement(job)))
    with file.reading() as state:
        if state:
            units = _read_units(state, job.matrix.option_count)
            tally.resume(int(Decimal(state["solutions"])), units, state)

    def save() -> float:
        """Return the time at which to save again."""
        began, standing = time.monotonic(), tally.standing
        total = str(Decimal(standing.answer))  # `str` of an int stops at 4,300 digits.
        algorithms = {} if tally.complete else portfolio.saved_state()
        file.write({"solutions": total, **_write_units(standing.rest()), **algorithms})
        now = time.monotonic()
        return now + max(SAVE_SECONDS, (now - began) / SAVING_FRACTION)

    with portfolio, HeldSignals() as signals:
        # Saving a new file at once shows whether it can be written.
        next_save, state = time.monotonic() + SAVE_SECONDS if state else save(), None
        try:
            while not portfolio.is_over:
                portfolio.do_round()
                if signals.waiting or time.monotonic() >= next_save:
                    next_save = save()
                    signals.deliver()
        except DlxError:  # The time is up, or the cluster is lost.
            save()
            raise
        save()
        tally.report(job, 1, portfolio.nodes)


def _write_units(units: list[WorkUnit]) -> dict[str, Any]:
    """The keys `lists` and `pending`. A list that several units share is written once."""
    lists: dict[int, tuple[int, Sequence[int]]] = {}  # Each list has a number, by its id.

    def refer(options: Sequence[int]) -> list[Any]:
        view = options if isinstance(options, Prefix) else Prefix(options, len(options))
        number, _ = lists.setdefault(id(view.shared), (len(lists), view.shared))
        return [number, view.length, list(view.more)]

    pending = [
        {"include": refer(include), "exclude": refer(exclude), "share": share}
        for include, exclude, share in units
    ]
    return {"lists": [list(shared) for _, shared in lists.values()], "pending": pending}


def _read_units(state: dict[str, Any], option_count: int) -> list[WorkUnit]:
    """The pending units of a file of either version. A fault in them raises a built-in error."""

    def checked(options: list[int]) -> list[int]:
        if not all(type(option) is int and 0 <= option < option_count for option in options):
            raise ValueError
        return options

    lists = list(map(checked, state.get("lists", [])))

    def options_of(written: list[Any]) -> Sequence[int]:
        if state["version"] == 1:
            return checked(written)
        number, length, more = written
        if number < 0 or type(length) is not int or not 0 <= length <= len(lists[number]):
            raise ValueError
        return Prefix(lists[number], length, checked(more))

    return [
        WorkUnit(options_of(unit["include"]), options_of(unit["exclude"]), float(unit["share"]))
        for unit in state["pending"]
    ]


def statement(job: Job) -> list[Any]:
    """The problem, in the form whose digest ties a file to it."""
    matrix, (include, exclude) = job.matrix, job.root

    def rows(values: Sequence[int]) -> Iterator[list[tuple[int, int]]]:
        for k, (start, end) in enumerate(pairwise(matrix.starts), 1):
            if k % 4096 == 0:
                job.deadline.check(0)
            own = values[start:end] or [0] * (end - start)
            yield sorted(zip(matrix.items[start:end], own, strict=True))

    items = [matrix.item_count, matrix.low, matrix.high]
    problem = [*items, [*rows(matrix.colors)], sorted(include), sorted(exclude)]
    if max(matrix.weights, default=1) > 1:  # Other problems keep their version 1 digest.
        problem.append([*rows(matrix.weights)])
    return problem
