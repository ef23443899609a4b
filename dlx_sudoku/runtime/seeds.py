"""Random numbers that a seed reproduces."""

import operator
import random

from dlx_sudoku.errors import InputError


def seeded(seed: int | None, purpose: str = "") -> random.Random:
    """A generator for one purpose. Without a seed, it differs on every call."""
    if seed is None:
        return random.Random()
    try:
        return random.Random(f"{purpose} {operator.index(seed):x}")  # Random(-1) equals Random(1).
    except TypeError:
        raise InputError(f"seed must be a whole number, not {seed!r}") from None
