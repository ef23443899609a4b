"""The progress bar and the table of timings. Only a terminal makes this import rich."""

import time
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal

from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

QUIET_SECONDS = 0.2  # after other output, before the bar comes back


class Bar:
    """A line with the share done, the count, the rate and the time left."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._done, self._fraction = 0, float("nan")
        self._started, self._hidden_until = time.monotonic(), 0.0
        self._first: tuple[float, int, float] | None = None  # a resumed count starts part way
        self._live: Live | None = None
        self._show()

    def update(self, done: int, fraction: float | None) -> None:
        """Take new figures. They are drawn a few times a second."""
        self._done, self._fraction = done, float("nan") if fraction is None else fraction
        now = time.monotonic()
        self._first = self._first or (now, done, self._fraction)
        if self._live is None and now >= self._hidden_until:
            self._show()

    def hide(self) -> None:
        """Erase the bar, until nothing else has been written for a moment."""
        self._hidden_until = time.monotonic() + QUIET_SECONDS
        if self._live:
            self._live.stop()
            self._live = None

    def finish(
        self,
        summary: str,
        phases: Sequence[tuple[str, float, int | None]],
        seconds: float,
        notes: Sequence[str],
    ) -> None:
        """Leave the full bar and the timings on the screen."""
        self.hide()
        self._fraction = 1.0
        self._console.print(self._line(summary, None, "done"))
        has_counts = any(count is not None for _, _, count in phases)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
        for heading in ["phase", *["count"] * has_counts, "seconds"]:
            table.add_column(heading, justify="left" if heading == "phase" else "right")
        for name, spent, count in phases:
            table.add_row(
                name, *["" if count is None else f"{count:,}"] * has_counts, f"{spent:.3f}"
            )
        table.add_row("total", *[""] * has_counts, f"{seconds:.3f}", style="bold")
        self._console.print(table)
        for note in notes:
            self._console.print(note)

    def _show(self) -> None:
        self._live = Live(
            console=self._console,
            get_renderable=self._running,
            refresh_per_second=10,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start(refresh=True)

    def _running(self) -> Table:
        since, done, fraction = self._first or (self._started, 0, 0.0)
        seconds, left = time.monotonic() - since, ""
        if self._fraction > fraction and seconds > 0.2:
            rest = seconds * (1 - self._fraction) / (self._fraction - fraction)
            left = f"{timedelta(seconds=round(rest))} left" if rest < 3e9 else "centuries left"
        rate = Decimal(self._done - done) / Decimal(seconds) if seconds > 0.05 else None
        return self._line(f"{_short(self._done)} {self._noun}", rate, left)

    def _line(self, count: str, rate: Decimal | None, left: str) -> Table:
        known = self._fraction == self._fraction
        seconds = max(time.monotonic() - self._started, 1e-6)
        rate = Decimal(self._done) / Decimal(seconds) if rate is None else rate
        line = Table.grid(padding=(0, 1))
        line.add_row(
            ProgressBar(
                total=1 if known else None, completed=self._fraction if known else 0, width=24
            ),
            Text(f"{self._fraction:4.0%}" if known else "", "magenta"),
            Text(count, "bold"),
            Text(f"{_short(round(rate))}/s" if rate >= 1 else "", "green"),
            Text(left, "cyan"),
        )
        return line


def _short(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"{Decimal(number):.3e}"
