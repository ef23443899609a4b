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
    """Runs functions of one matrix on a `concurrent.futures.Executor`."""

    def __init__(self, executor: Any, matrix: Matrix, workers: int) -> None:
        self._start: Callable[..., Future[Any]] = executor.submit
        self._matrix: Any = matrix
        self._workers = workers

    def workers(self) -> int:
        """How many tasks can run at once."""
        return self._workers

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Start `function(matrix, *arguments)`."""
        return self._start(function, self._matrix, *arguments)

    def result(self, future: Future[Any]) -> Any:
        """What a finished task returned."""
        return future.result()


class Cluster(Pool):
    """Runs them through a Dask client, and reports any failure of the cluster as a DlxError.

    Dask sees only bytes, and functions of the standard library. A worker that lacks this package
    would die on reading one of its functions, and the count would wait forever. An import that
    fails inside a task is reported instead.
    """

    def __init__(self, client: Any, matrix: Matrix, workers: int) -> None:
        self._client = client
        with self._reporting(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # The scheduler keeps a task's arguments, so the matrix outlives any worker. It would
            # not if it were scattered.
            stored = client.submit(bytes, pickle.dumps(matrix), pure=False)
            super().__init__(client.get_executor(pure=False), stored, workers)

    def workers(self) -> int:
        """The threads of the cluster, to which workers may be added at any time."""
        with self._reporting(), suppress(TimeoutError):
            threads = self._client.nthreads(callback_timeout=REPLY_SECONDS)
            return max(self._workers, sum(threads.values()))
        return self._workers

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Start `function(matrix, *arguments)`."""
        # The worker evaluates `resolve_name(name)(matrix)(call)`.
        inputs = [f"{__name__}:task_runner", self._matrix, pickle.dumps((function, arguments))]
        with self._reporting():
            return self._start(reduce, operator.call, inputs, pkgutil.resolve_name)

    def result(self, future: Future[Any]) -> Any:
        """What a finished task returned."""
        with self._reporting():
            return pickle.loads(future.result())

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        lost = "the connection to the Dask scheduler was lost"
        if self._client.status != "running":
            raise DlxError(lost)
        try:
            yield
        except ImportError as error:
            raise DlxError(f"a Dask worker lacks this version of dlx-sudoku ({error})") from error
        except Exception as error:  # Dask's errors have no common class.
            cause = (
                "a task failed on the Dask cluster" if self._client.status == "running" else lost
            )
            raise DlxError(f"{cause} ({type(error).__name__}: {error})") from error


def pool_of(executor: Any, matrix: Matrix, workers: int) -> Pool:
    """The pool for what a caller passed as `executor`."""
    if hasattr(executor, "get_executor"):
        return Cluster(executor, matrix, workers)
    if not hasattr(executor, "submit"):
        raise InputError(f"executor must be an Executor or a Dask client, not {executor!r}")
    return Pool(executor, matrix, workers)


@lru_cache(maxsize=1)
def task_runner(pickled_matrix: bytes) -> Callable[[bytes], bytes]:
    """What runs the tasks on a Dask worker, which unpickles and compiles the matrix only once."""
    matrix = pickle.loads(pickled_matrix)

    def run(call: bytes) -> bytes:
        function, arguments = pickle.loads(call)
        return pickle.dumps(function(matrix, *arguments))

    return run
