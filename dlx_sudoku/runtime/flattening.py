"""Turns a generator of lists into one fast iterator of their values, which threads may share."""

import threading
from collections.abc import Iterator
from itertools import chain, repeat
from operator import length_hint
from typing import TypeVar

Value = TypeVar("Value")


def flattened(batches: Iterator[list[Value]]) -> Iterator[Value]:
    """Yield the values of each list. If threads share the iterator, each value goes to just one.

    `chain` passes on a value several times faster than a generator does, but it is not safe on
    its own. When two threads ask it for the next list at once, it frees the running generator, or
    else keeps only the list that arrives last. So one thread at a time gets to ask, and all of
    them get the same iterator until it is used up.
    """
    current: Iterator[Value] = iter(())

    def unfinished(lock: "threading.RLock") -> Iterator[Value]:
        nonlocal current
        with lock:
            if not length_hint(current):
                current = iter(next(batches))
            return current

    # With a plain lock, a progress callback that calls `next` would hang.
    return chain.from_iterable(map(unfinished, repeat(threading.RLock())))
