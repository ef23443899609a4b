"""Everything that goes to standard error: messages, progress and timings. And the exit status."""

import enum
import sys
import time
from _thread import allocate_lock  # The course commands start sooner without `threading`.
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from dlx_sudoku.cli.flags import in_flags

if TYPE_CHECKING:
    from dlx_sudoku.cli.terminal import Bar, Phase


class Status(enum.IntEnum):
    """Exit statuses. The highest that applies is returned."""

    DONE = 0
    NO_SOLUTION = 1
    BAD_INPUT = 2
    OUT_OF_TIME = 3
    CRASHED = 70
    INTERRUPTED = 130


class Display:
    """Reports on one run. As a context manager, it erases the progress bar at the end.

    Attributes:
        status: The exit status so far.
        quiet: Whether to leave out the progress bar and the timings.
    """

    def __init__(self) -> None:
        self.status: int = Status.DONE
        self.quiet = False
        self._phases: dict[str, Phase] = {}
        self._adding = allocate_lock()
        self._started = time.perf_counter()
        self._bar: Bar | None = None
        self._notes: list[str] = []

    def __enter__(self) -> "Display":
        return self

    def __exit__(self, *_: object) -> None:
        self.make_room()

    @property
    def has_bar(self) -> bool:
        """Whether progress is shown."""
        return self._bar is not None

    def begin(self, noun: str) -> None:
        """Show a progress bar that counts these things, if there is a terminal to show it on."""
        if not self.quiet and sys.stderr.isatty():
            from dlx_sudoku.cli.terminal import Bar

            self._bar = Bar(noun)

    def advance(self, done: int, fraction: float | None, text: str = "") -> None:
        """Move the bar. A text takes the place of the count. The rate is that of `done`."""
        if self._bar:
            self._bar.update(done, fraction, text)

    def make_room(self) -> None:
        """Erase the bar for a moment, so that something else can be written."""
        if self._bar:
            with suppress(OSError):  # The terminal has hung up.
                self._bar.hide()

    def say(self, message: str) -> None:
        """Write a line, without letting a file's control characters reach the terminal."""
        self.make_room()
        if not message.isprintable():
            message = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
        with suppress(OSError):  # Standard error is closed, but the exit status remains.
            sys.stderr.write(message + "\n")

    def complain(self, message: str, status: int, where: str = "dlx-sudoku") -> None:
        """Report a fault, and remember it for the exit status."""
        self.say(f"{where}: {in_flags(message)}")
        self.raise_status(status)

    def raise_status(self, status: int) -> None:
        """Make this the exit status, unless a higher one has been reached."""
        self.status = max(self.status, status)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        """Add the time that the block takes to a phase. Any thread may call it."""
        start = time.perf_counter()
        try:
            yield
        finally:
            self.record(name, time.perf_counter() - start)

    def record(self, name: str, seconds: float = 0, count: int | None = None) -> None:
        """Add time to a phase. Phases are shown in the order in which they were first named."""
        with self._adding:
            before = self._phases[name][1] if name in self._phases else 0
            self._phases[name] = name, before + seconds, count

    def note(self, note: str) -> None:
        """Keep a remark, such as "seed 7", to show after the timings."""
        self._notes.append(note)

    def finish(self, summary: str, *notes: str) -> None:
        """Show the timings and the notes: a table on a terminal, and else one line."""
        seconds, notes = time.perf_counter() - self._started, (*self._notes, *notes)
        if self._bar:
            self._bar.finish(summary, list(self._phases.values()), seconds, notes)
        elif not self.quiet:
            parts = (
                f"{name}{'' if count is None else f' {count:,} in'} {spent:.3f} s"
                for name, spent, count in self._phases.values()
            )
            self.say("; ".join([f"{summary} in {seconds:.3f} s ({', '.join(parts)})", *notes]))
