"""Turns a generator of lists into one fast iterator of their values, which threads may share."""

import threading
from collections.abc import Iterator
from itertools import chain
from operator import length_hint
from typing import Generic, TypeVar

Value = TypeVar("Value")


def flattened(batches: Iterator[list[Value]]) -> Iterator[Value]:
    """Yield the values of each list. If threads share the iterator, each value goes to just one."""
    return chain.from_iterable(_SharedBatches(batches))


class _SharedBatches(Generic[Value]):
    """Hands out iterators over the lists, to one thread at a time.

    `chain` passes on a value several times faster than a generator does, but it is not safe on
    its own. When two threads ask it for the next list at once, it frees the running generator, or
    else keeps only the list that arrives last. So one thread at a time gets in here, and all
    of them get the same iterator until it is used up.
    """

    def __init__(self, batches: Iterator[list[Value]]) -> None:
        self._batches = batches
        self._current: Iterator[Value] = iter(())
        # With a plain lock, a progress callback that calls `next` would hang.
        self._lock = threading.RLock()

    def __iter__(self) -> "_SharedBatches[Value]":
        return self

    def __next__(self) -> Iterator[Value]:
        with self._lock:
            if not length_hint(self._current):
                self._current = iter(next(self._batches))
            return self._current
