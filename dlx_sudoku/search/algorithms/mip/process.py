"""HiGHS in a process of its own, which runs only when it is told to.

HiGHS cannot pause, may go for seconds without a callback, and cannot share a process with OR-Tools.
A process can be paused, resumed and killed at any moment. We start `guard.py`, which starts
`child.py`, which runs HiGHS.
"""

import json
import mmap
import os
import pickle
import sys
import tempfile
import weakref
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from typing import IO

import psutil

from dlx_sudoku.search.matrix import Matrix, Subproblem

Message = list[int] | float
"""A solution's options, or a lower bound on the cost of all solutions that have not been sent."""


class HighsProcess:
    """A run of HiGHS on one subproblem. It raises OSError or RuntimeError if it cannot start.

    Attributes:
        child: The process that runs HiGHS, once that has started and has been paused.
        ended: Whether the child has ended, and all its messages have been returned.
    """

    def __init__(self, matrix: Matrix, root: Subproblem, costs: list[int]) -> None:
        self.child: Future[psutil.Process] = Future()
        self._messages: SimpleQueue[Message | None] = SimpleQueue()
        self._option_count, self.ended = matrix.option_count, False
        resources = ExitStack()
        self.close = weakref.finalize(self, _release, resources, os.getpid())
        with tempfile.TemporaryFile() as file:
            file.write(b"\xff" * self._option_count)  # No solution is known yet.
            pickle.dump((sys.path, matrix.arguments(), *map(list, root), costs), file)
            file.flush()
            self._shared = resources.enter_context(mmap.mmap(file.fileno(), 0))
            python, folder = [sys.executable, "-P", "-S"], Path(__file__).parent
            child = [*python, str(folder / "child.py"), str(self._option_count)]
            guard = Popen(
                [*python, str(folder / "guard.py"), *child],
                stdin=PIPE,
                stdout=PIPE,
                stderr=file,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        resources.callback(_end, guard)
        # Only a thread can wait for a pipe on every system. It must not keep `self` alive.
        Thread(target=_read, args=(guard.stdout, self.child, self._messages), daemon=True).start()

    def give(self, solution: Sequence[int]) -> None:
        """Tell HiGHS of a solution."""
        chosen = bytearray(self._option_count)
        for option in solution:
            chosen[option] = 1
        self._shared[: len(chosen)] = chosen

    def run(self, seconds: float) -> list[Message]:
        """Let the child run until it has a message or the time is up, and return its messages."""
        messages = []
        try:
            child = self.child.result(seconds)
            with suppress(psutil.Error):  # The child may have ended, with messages still unread.
                child.resume()
            with suppress(Empty):
                messages.append(self._messages.get(timeout=seconds))
            with suppress(psutil.Error):
                child.suspend()
        except TimeoutError:  # The child is still starting.
            return []
        except (ValueError, psutil.Error):  # The child failed to start.
            messages.append(None)
        messages += [self._messages.get() for _ in range(self._messages.qsize())]
        self.ended = None in messages
        return [message for message in messages if message is not None]


def _read(
    output: IO[bytes], child: Future[psutil.Process], messages: SimpleQueue[Message | None]
) -> None:
    """Pause the child when it has said who it is. Then pass on its messages, and at last None."""
    with output:
        try:
            process = psutil.Process(json.loads(output.readline())["pid"])
            process.suspend()
        except (ValueError, psutil.Error) as error:
            return child.set_exception(error)
        child.set_result(process)
        with suppress(ValueError):  # A child that is killed may leave half a line.
            for line in output:
                messages.put(json.loads(line))
    messages.put(None)


def _end(guard: "Popen[bytes]") -> None:
    assert guard.stdin is not None
    with suppress(OSError), guard.stdin:
        guard.stdin.write(b".")  # Closing is not enough if a fork of this process holds the pipe.
    try:
        guard.wait(10)
    except TimeoutExpired:  # `sys.executable` was some program other than Python.
        guard.kill()
        guard.wait()


def _release(resources: ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # A fork of this process must leave the child alone.
        resources.close()
