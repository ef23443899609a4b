"""Files that keep the state of a long count: one JSON object, with a checksum.

A state can be as large as the memory allows, so it is written and hashed in short pieces. Beside
JSON's own values it may hold iterators, which are written as lists, and bytes, as base 64.
"""

import base64
import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.files import Path, replacing

PIECE_LENGTH = 3 * 2**18  # in bytes or characters. Base 64 needs a multiple of 3.
PIECE_VALUES = 4096
SHORT_LIST = 8  # Only a list of at most this length may hold bytes or iterators.


class StateFile:
    """The file of one count.

    Args:
        kind: The value of the key `format`.
        versions: The versions that can be read. The last is the one that is written.
        subject: The digest of what is being counted.
    """

    def __init__(self, path: Path, kind: str, versions: Collection[int], subject: str) -> None:
        self.path, self._kind, self._versions, self._subject = (
            os.fspath(path),
            kind,
            versions,
            subject,
        )

    def write(self, state: dict[str, Any]) -> None:
        """Replace the file in one step, so that it is whole whenever the program is killed."""
        head = {"format": self._kind, "version": max(self._versions), "problem": self._subject}
        state = head | state
        with replacing(self.path, durable=True) as file:
            file.writelines(_pieces(state | {"checksum": digest(state)}, compact=False))
            file.write(b"\n")

    @contextmanager
    def reading(self, check: Callable[[], None] = lambda: None) -> Iterator[dict[str, Any] | None]:
        """Yield the state, or None if there is no file. On a large file, `check` is called often.

        If the block raises a built-in error over the state, the file is reported as damaged.
        """
        try:
            yield self._read(check) if os.path.exists(self.path) else None
            return
        except InputError as error:
            reason = str(error)
        except OSError as error:
            reason = str(error.strerror)
        except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
            reason = "it is damaged, or not a checkpoint"
        raise InputError(f"{self.path}: cannot go on from this file: {reason}")

    def _read(self, check: Callable[[], None]) -> dict[str, Any]:
        with open(self.path, encoding="utf-8-sig") as file:
            if file.read(1) != "{":  # A large file of another kind need not be read.
                raise ValueError
            file.seek(0)
            state: dict[str, Any] = json.load(file)
        if not str(state["format"]).startswith("dlx-sudoku checkpoint"):
            raise ValueError
        if state["format"] == self._kind and state["version"] not in self._versions:
            raise InputError(f"it has version {state['version']}; upgrade dlx-sudoku")
        if state.pop("checksum") != digest(state, check):
            raise ValueError
        if (state["format"], state["problem"]) != (self._kind, self._subject):
            raise InputError("it belongs to another problem")
        return state


def digest(value: Any, check: Callable[[], None] = lambda: None) -> str:
    """The SHA-256 of a value as compact JSON with sorted keys. A long one calls `check` often."""
    hashed, length = hashlib.sha256(), 0
    for piece in _pieces(value, compact=True):
        hashed.update(piece)
        if (length := length + len(piece)) > PIECE_LENGTH:
            check()
    return hashed.hexdigest()


def _pieces(value: Any, compact: bool) -> Iterator[bytes]:
    comma, colon = (",", ":") if compact else (", ", ": ")

    def text(plain: Any) -> bytes:
        return json.dumps(plain, sort_keys=compact, separators=(comma, colon)).encode()

    def joined(opening: bytes, parts: Iterator[Iterator[bytes]], closing: bytes) -> Iterator[bytes]:
        yield opening
        for k, part in enumerate(parts):
            yield comma.encode() if k else b""
            yield from part
        yield closing

    def pieces(value: Any) -> Iterator[bytes]:
        if isinstance(value, bytes | str):
            yield b'"'
            for start in range(0, len(value), PIECE_LENGTH):
                piece = value[start : start + PIECE_LENGTH]
                yield base64.b64encode(piece) if isinstance(piece, bytes) else text(piece)[1:-1]
            yield b'"'
        elif isinstance(value, dict):
            keys = sorted(value) if compact else value
            pairs = (chain([text(str(key)), colon.encode()], pieces(value[key])) for key in keys)
            yield from joined(b"{", pairs, b"}")
        elif isinstance(value, list) and len(value) <= SHORT_LIST:
            yield from joined(b"[", map(pieces, value), b"]")
        elif isinstance(value, list | Iterator):
            values = iter(value)
            batches = iter(lambda: list(islice(values, PIECE_VALUES)), [])
            yield from joined(b"[", (iter([text(batch)[1:-1]]) for batch in batches), b"]")
        else:
            yield text(value)

    return pieces(value)
