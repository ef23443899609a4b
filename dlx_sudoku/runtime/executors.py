"""Where the tasks of a remote count run: on an `Executor`, or on a Dask cluster."""

import operator
import pickle
import pkgutil
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import lru_cache, reduce
from typing import Any

from dlx_sudoku.errors import DlxError, InputError
from dlx_sudoku.search.matrix import Matrix

REPLY_SECONDS = 1.0  # This is the longest wait for the scheduler to count its threads.


class Pool:
    """Runs functions of one matrix on a `concurrent.futures.Executor`, or through a Dask client.

    A task holds only bytes, and functions of the standard library. A Dask worker that lacks this
    package would die on reading one of its functions, and the count would wait forever. An import
    that fails inside a task is reported instead.
    """

    def __init__(self, executor: Any, matrix: Matrix, workers: int) -> None:
        if not hasattr(executor, "submit"):
            raise InputError(f"executor must be an Executor or a Dask client, not {executor!r}")
        self._executor, self._matrix, self._workers = executor, pickle.dumps(matrix), workers
        self._client = executor if hasattr(executor, "get_executor") else None
        if self._client:
            with self._reporting(), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                # The scheduler keeps a task's arguments, so the matrix outlives any worker. It
                # would not if it were scattered.
                self._matrix = executor.submit(bytes, self._matrix, pure=False)
                self._executor = executor.get_executor(pure=False)

    def workers(self) -> int:
        """How many tasks can run at once. A cluster may gain workers at any time."""
        if self._client:
            with self._reporting(), suppress(TimeoutError):
                threads = self._client.nthreads(callback_timeout=REPLY_SECONDS)
                return max(self._workers, int(sum(threads.values())))
        return self._workers

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Start `function(matrix, *arguments)`."""
        # The worker evaluates `resolve_name(name)(matrix)(call)`.
        inputs = [f"{__name__}:task_runner", self._matrix, pickle.dumps((function, arguments))]
        start: Callable[..., Future[Any]] = self._executor.submit
        with self._reporting():
            return start(reduce, operator.call, inputs, pkgutil.resolve_name)

    def result(self, future: Future[Any]) -> Any:
        """What a finished task returned."""
        with self._reporting():
            return pickle.loads(future.result())

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Turn any failure of a cluster into a DlxError."""
        lost = "the connection to the Dask scheduler was lost"
        if self._client and self._client.status != "running":
            raise DlxError(lost)
        try:
            yield
        except ImportError as error:
            raise DlxError(f"a worker lacks this version of dlx-sudoku ({error})") from error
        except Exception as error:  # Dask's errors have no common class.
            if not self._client:
                raise
            cause = "a task failed on the cluster" if self._client.status == "running" else lost
            raise DlxError(f"{cause} ({type(error).__name__}: {error})") from error


@lru_cache(maxsize=1)
def task_runner(pickled_matrix: bytes) -> Callable[[bytes], bytes]:
    """What runs the tasks in one process, which unpickles and compiles the matrix only once."""
    matrix = pickle.loads(pickled_matrix)

    def run(call: bytes) -> bytes:
        function, arguments = pickle.loads(call)
        return pickle.dumps(function(matrix, *arguments))

    return run
