"""Timing, checking, and the rows of the report."""

import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

COMMAND = [sys.executable, "-m", "dlx_sudoku"]
TARGETS = "avx512", "avx2", "baseline"
NO_PEER = "none"  # No peer answered within the time that the row gives as theirs.


class Row(NamedTuple):
    """One comparison. `ours` holds seconds for each target that was run, the default first."""

    section: str
    name: str
    peer: str
    theirs: float
    ours: dict[str, float]


def plain_time(section: str, name: str, seconds: float) -> Row:
    """A row for work that has no peer."""
    return Row(section, name, "", math.nan, {"": seconds})


def expect(value: object, wanted: object, what: str) -> None:
    if value != wanted:
        raise SystemExit(f"wrong result for {what}: {value}, not {wanted}")


def seconds_of(work: Callable[[], Any], wanted: object = None, at_least: float = 1.0) -> float:
    """The median time of as many runs as fit in `at_least` seconds, each of them checked."""
    times: list[float] = []
    while sum(times) < at_least:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if wanted is not None:
            expect(result, wanted, getattr(work, "__qualname__", "a run"))
    return statistics.median(times)


def in_turn(*works: Callable[[], Any], rounds: int = 5) -> list[float]:
    """The median time of each, taken in turn so that a drifting machine treats all alike."""
    times = [[seconds_of(work, at_least=1e-9) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def run(
    command: Sequence[str | Path], stdin: Path | None = None, target: str = "", **settings: Any
) -> str:
    """Run a program, and return all that it printed."""
    # A peer that was built with OpenMP would otherwise use every core.
    env = os.environ | {"DLX_SUDOKU_ENGINE": target, "OMP_NUM_THREADS": "1"}
    with open(stdin or os.devnull) as source:
        done = subprocess.run(command, stdin=source, capture_output=True, env=env, **settings)
    return (done.stdout + done.stderr).decode()


def usable_targets() -> list[str]:
    return [
        name for name in TARGETS if f"engine: {name}" in run([*COMMAND, "--version"], target=name)
    ]
