"""HiGHS in a child process, which runs only when it is told to.

HiGHS cannot pause, may go for seconds without a callback, and cannot share a process with OR-Tools.
A child process can be stopped, continued and killed at any moment.
"""

import fcntl
import json
import os
import pickle
import select
import signal
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from dlx_sudoku.search.matrix import Matrix, Subproblem


class HighsProcess:
    """A run of `child.py` on one subproblem. It raises OSError if the child cannot be started.

    Attributes:
        ended: Whether the child has ended, and all its output has been read.
    """

    def __init__(self, matrix: Matrix, root: Subproblem, costs: list[int]) -> None:
        self._option_count, self._unread, self.ended = matrix.option_count, b"", False
        resources = ExitStack()
        self.close = weakref.finalize(self, _release, resources, os.getpid())
        self._incumbent = resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        watched, held = os.pipe()
        resources.callback(os.close, held)
        with open(watched, "rb"), tempfile.TemporaryFile() as problem:
            pickle.dump((sys.path, matrix.arguments(), *map(list, root), costs), problem)
            problem.seek(0)
            program, file = Path(__file__).with_name("child.py"), self._incumbent.fileno()
            self._child = child = subprocess.Popen(
                [sys.executable, "-P", "-S", program, str(file)],
                stdin=problem,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=(watched, file),
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
            resources.enter_context(child)
            resources.callback(child.kill)
            # However this process ends, its end of the pipe closes, and the kernel then sends the
            # child this signal. That works even while the child is stopped.
            fcntl.fcntl(watched, fcntl.F_SETOWN, child.pid)
            fcntl.fcntl(watched, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)

    def give(self, solution: Sequence[int]) -> None:
        """Tell HiGHS of a solution."""
        chosen = bytearray(self._option_count)
        for option in solution:
            chosen[option] = 1
        os.pwrite(self._incumbent.fileno(), chosen, 0)

    def run(self, seconds: float) -> list[list[int] | float]:
        """Let the child run until it writes or the time is up. Return its solutions and bounds."""
        output = self._child.stdout
        assert output is not None
        waiting = select.poll()
        waiting.register(output, select.POLLIN)
        self._child.send_signal(signal.SIGCONT)
        try:
            if waiting.poll(1000 * seconds):
                text = os.read(output.fileno(), 2**20)
                self._unread, self.ended = self._unread + text, not text
        finally:
            self._child.send_signal(signal.SIGSTOP)
        *lines, self._unread = self._unread.split(b"\n")
        return list(map(json.loads, lines))


def _release(resources: ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # A fork of this process must leave the child alone.
        resources.close()
