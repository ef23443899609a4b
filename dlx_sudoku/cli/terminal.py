"""The progress bar and the table of timings. Only a terminal makes the commands import this."""

import time
from collections.abc import Sequence
from decimal import Decimal

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

Phase = tuple[str, float, int | None]
"""A row of the timings: a name, the seconds, and how many things it made, if it counts them."""

QUIET_SECONDS = 0.2  # After other output, the bar stays hidden for this long.
INSTANT_SECONDS = 3.0  # One answer that comes sooner than this needs no table of timings.


class Bar:
    """A line with the fraction done, the count, the rate and the time left."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._progress = Progress(
            BarColumn(24),
            TaskProgressColumn(),
            TextColumn("{task.description}", "bold", markup=False),
            TextColumn("{task.fields[rate]}", "green"),
            TimeRemainingColumn(),
            TextColumn("{task.fields[left]}", "progress.remaining"),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._progress.add_task("", total=None, rate="", left="")
        self._done, self._hidden_until = 0, 0.0
        self._first: tuple[float, int] | None = None  # A resumed count starts part way.
        self._progress.start()

    def update(self, done: int, fraction: float | None, text: str) -> None:
        """Take new figures. They are drawn a few times a second."""
        now = time.monotonic()
        since, before = self._first = self._first or (now, done)
        self._done = done
        self._progress.update(
            self._task,
            total=None if fraction is None else 1,
            completed=fraction,
            description=text or f"{_short(done)} {self._noun}",
            rate=_rate(done - before, now - since),
            left="" if fraction is None else "left",
        )
        if now >= self._hidden_until:
            self._progress.start()

    def hide(self) -> None:
        """Erase the bar, until nothing else has been written for a moment."""
        self._hidden_until = time.monotonic() + QUIET_SECONDS
        self._progress.live.stop()

    def finish(
        self, summary: str, phases: Sequence[Phase], seconds: float, notes: Sequence[str]
    ) -> None:
        """Leave the full bar, the timings and the notes on the screen."""
        self.hide()
        if self._done <= 1 and seconds < INSTANT_SECONDS:
            self._console.print("; ".join([f"{summary} in {seconds:.3f} s", *notes]), style="dim")
            return
        self._progress.columns = self._progress.columns[:-2]  # No time is left.
        rate = _rate(self._done, seconds)
        self._progress.update(self._task, total=1, completed=1, description=summary, rate=rate)
        self._console.print(self._progress, _timings(phases, seconds), *notes, sep="\n")


def _timings(phases: Sequence[Phase], seconds: float) -> Table:
    has_counts = any(count is not None for _, _, count in phases)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for heading in ["phase", *["count"] * has_counts, "seconds"]:
        table.add_column(heading, justify="left" if heading == "phase" else "right")
    for name, spent, count in phases:
        table.add_row(name, *["" if count is None else f"{count:,}"] * has_counts, f"{spent:.3f}")
    table.add_row("total", *[""] * has_counts, f"{seconds:.3f}", style="bold")
    return table


def _rate(things: int, seconds: float) -> str:
    """The things per second. It uses integers, since a count can be too large for a float."""
    rate = things * 1000 // max(round(seconds * 1000), 1)
    return f"{_short(rate)}/s" if rate > 0 else ""


def _short(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"{Decimal(number):.3e}"
