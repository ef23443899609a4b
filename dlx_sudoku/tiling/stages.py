"""One call that runs several searches, with one clock and one measure of progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import SearchTimeout
from dlx_sudoku.search.engine import Engine
from dlx_sudoku.search.running.job import Deadline, ProgressCallback
from dlx_sudoku.search.running.progress import Progress


class Stages:
    """Shares a call's `timeout` and `progress` among its set-up and its searches."""

    def __init__(
        self,
        timeout: float | None,
        workers: int | None,
        progress: ProgressCallback | None,
        engine: Engine,
    ) -> None:
        # An empty problem checks these arguments, before any long set-up and without searching.
        Problem([]).solutions(timeout=timeout, workers=workers, progress=progress, engine=engine)
        self.deadline = Deadline(timeout)
        self._timeout, self._progress = timeout, progress
        self._settings = {"workers": workers, "engine": engine}
        self._start, self._share = 0.0, 1.0  # The part of the work that the current stage is.
        self._solutions: Callable[[int], int] = int
        self._begun = False
        self._earlier_nodes = self._nodes = 0

    def begin(self, share: float, solutions: Callable[[int], int]) -> None:
        """Begin a stage that is this share of the work.

        `solutions` turns the number that the stage has found into the number to report.
        """
        self._start += self._share * self._begun
        self._share, self._solutions, self._begun = share, solutions, True
        self._earlier_nodes = self._nodes

    def now(self) -> dict[str, Any]:
        """Return the keywords for a search that starts now."""
        timeout = None if self._timeout is None else self.deadline.left
        return {**self._settings, "timeout": timeout, "progress": self._progress and self._report}

    def finish(self, solutions: int) -> None:
        """Report that the last stage has ended."""
        if self._progress:
            self._progress(Progress(1.0, solutions, self._nodes, self.deadline.seconds))

    @contextmanager
    def timed(self, partial: Callable[[Any], Any] = lambda _: None) -> Iterator[None]:
        """Make a timeout name the whole call's time. `partial` converts the search's own."""
        try:
            yield
        except SearchTimeout as error:
            if self._timeout is None:  # It came from the caller's own callback.
                raise
            message = f"out of time after {self._timeout:g} s"
            raise SearchTimeout(message, partial(error.partial)) from None

    def _report(self, progress: Progress) -> None:
        assert self._progress is not None
        self._nodes = self._earlier_nodes + progress.nodes
        fraction = min(self._start + self._share * progress.fraction, 1.0)
        solutions = self._solutions(progress.solutions)
        self._progress(Progress(fraction, solutions, self._nodes, self.deadline.seconds))
