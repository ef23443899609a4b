"""Holds back the signals that stop a program, so that it can save its work first."""

import os
import signal
import sys
import threading
from typing import Any

_NAMES = "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"  # The last is Ctrl-Break, on Windows.
STOPPING = [number for number in signal.Signals if number.name in _NAMES]


class HeldSignals:
    """A context in which those signals wait until `deliver` is called, or the context ends.

    Only the main thread may set handlers, so in any other thread it holds nothing.

    Attributes:
        waiting: The signals that have arrived and have not been delivered.
    """

    def __init__(self) -> None:
        self.waiting: list[int] = []
        self._handlers: dict[int, Any] = {}  # the program's own

    def __enter__(self) -> "HeldSignals":
        if threading.current_thread() is threading.main_thread():
            for number in STOPPING:
                if signal.getsignal(number) not in (None, signal.SIG_IGN):
                    self._handlers[number] = signal.signal(number, self)
        return self

    def __call__(self, number: int, _frame: object) -> None:
        """Note a signal: the object is its own handler."""
        self.waiting.append(number)

    def deliver(self) -> None:
        """Pass the waiting signals to the program's own handlers, which may choose to go on."""
        while self.waiting:
            number = self.waiting.pop()
            signal.signal(number, self._handlers[number])
            self._pass_on(number)
            signal.signal(number, self)

    def release(self) -> None:
        """Put the program's own handlers back."""
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def __exit__(self, *_: object) -> None:
        self.release()
        for number in self.waiting:
            self._pass_on(number)

    def _pass_on(self, number: int) -> None:
        # Raising it again would tell an event loop, which has heard of it already, a second time.
        if callable(handler := self._handlers[number]):
            handler(number, sys._getframe())
        else:
            signal.raise_signal(number)


def _release_in_child() -> None:
    # Nothing would deliver the signals of a forked worker, so it could not be stopped.
    for number in STOPPING:
        while isinstance(holder := signal.getsignal(number), HeldSignals):
            holder.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_release_in_child)
