"""A count that survives being stopped. docs/long-searches.md describes the file.

The file holds the finished total and the pending subproblems, taken together while the count stands
still, and it is replaced in one step. So whenever a run is killed, the file on disk is exact.
"""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from dlx_sudoku.errors import DlxError, InputError
from dlx_sudoku.files import Path, replacing
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.running.counters import finish_count
from dlx_sudoku.search.running.job import Job
from dlx_sudoku.search.running.open_paths import Prefix
from dlx_sudoku.search.running.racing import Race
from dlx_sudoku.search.running.signals import HeldSignals

FORMAT, VERSION = "dlx-sudoku checkpoint", 2
SAVE_SECONDS = 2.0
SAVING_SHARE = 0.1  # Saving takes at most this share of the time, however slow the disk is.


class Checkpoint:
    """The checkpoint file of one job."""

    def __init__(self, path: Path, job: Job) -> None:
        self._path = os.fspath(path)
        self._job = job
        self._problem = _problem_digest(job)
        self._next_save = 0.0

    def count(self, counter: Race, limit: float) -> int:
        """Count up to the limit, going on from the file if it exists, and keep it up to date."""
        if os.path.exists(self._path):
            self._load(counter)
        else:
            counter.assign([WorkUnit(*self._job.root)])
        with HeldSignals() as signals:

            def after_round() -> None:
                if signals.waiting or time.monotonic() >= self._next_save:
                    self._save(counter)
                    signals.deliver()

            self._save(counter)  # If the file cannot be written, that shows at once.
            try:
                total = finish_count(self._job, counter, limit, after_round)
            except DlxError:  # a timeout, or a lost cluster
                self._save(counter)
                raise
            if total < limit and not counter.done:  # A learning search or a proof has answered.
                counter.total = total
                counter.assign([])
            self._save(counter)
        return total

    def _load(self, counter: Race) -> None:
        try:
            with open(self._path, encoding="utf-8-sig") as file:
                start = file.read(1)  # so that a large file of another kind is not read
                state = json.loads(start + file.read() if start == "{" else "")
            if state["format"] != FORMAT:
                raise ValueError
            if state["version"] not in (1, VERSION):
                raise InputError(f"it has version {state['version']}; upgrade dlx-sudoku")
            if state.pop("checksum") != digest(state):
                raise ValueError
            if state["problem"] != self._problem:
                raise InputError("it belongs to another problem")
            counter.total = int(Decimal(state["solutions"]))
            counter.assign(_read_parts(state, self._job.matrix.option_count))
            counter.restore(state)
            return
        except InputError as error:
            reason = str(error)
        except OSError as error:
            reason = str(error.strerror)
        except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
            reason = "it is damaged, or not a checkpoint"
        raise InputError(f"{self._path}: cannot go on from this file: {reason}")

    def _save(self, counter: Race) -> None:
        began = time.monotonic()
        state = {
            "format": FORMAT,
            "version": VERSION,
            "problem": self._problem,
            "solutions": str(Decimal(counter.total)),  # str() of an int stops at 4,300 digits
            **_write_parts(counter.rest()),
            **counter.notes(),
        }
        with replacing(self._path, durable=True) as file:
            file.write(json.dumps({**state, "checksum": digest(state)}).encode() + b"\n")
        now = time.monotonic()
        self._next_save = now + max(SAVE_SECONDS, (now - began) / SAVING_SHARE)


def _write_parts(parts: list[WorkUnit]) -> dict[str, Any]:
    """The keys `lists` and `pending`. A list that several parts share is written once."""
    lists: dict[int, tuple[int, Sequence[int]]] = {}  # by identity: its number, and the list

    def refer(options: Sequence[int]) -> list[Any]:
        view = options if isinstance(options, Prefix) else Prefix(options, len(options))
        number, _ = lists.setdefault(id(view.shared), (len(lists), view.shared))
        return [number, view.length, list(view.more)]

    pending = [
        {"include": refer(include), "exclude": refer(exclude), "share": share}
        for include, exclude, share in parts
    ]
    return {"lists": [list(shared) for _, shared in lists.values()], "pending": pending}


def _read_parts(state: dict[str, Any], option_count: int) -> list[WorkUnit]:
    """The pending parts of a file of either version. A fault in them raises a built-in error."""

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
        WorkUnit(options_of(part["include"]), options_of(part["exclude"]), float(part["share"]))
        for part in state["pending"]
    ]


def _problem_digest(job: Job) -> str:
    matrix, (include, exclude) = job.matrix, job.root
    rows = [sorted(row) for row in matrix.colored_rows()]
    problem = [matrix.item_count, matrix.low, matrix.high, rows, sorted(include), sorted(exclude)]
    if any(weight > 1 for weight in matrix.weights):  # Other problems keep their version 1 digest.
        problem.append([sorted(row) for row in matrix.weighted_rows()])
    return digest(problem)


def digest(value: Any) -> str:
    """The SHA-256 of a value as compact JSON with sorted keys."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
