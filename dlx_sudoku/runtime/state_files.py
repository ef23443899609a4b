"""Files that keep the state of a long count: one JSON object, with a checksum.

Beside JSON's own values, a state may hold bytes, which are written as base 64.
"""

import base64
import hashlib
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.files import Path, replacing

PIECE_LENGTH = 3 * 2**18  # Base 64 needs a multiple of 3.
PLACEHOLDER = "<bytes>"


class StateFile:
    """The file of one count.

    Args:
        kind: The value of the key `format`.
        versions: The versions that can be read. The last is the one that is written.
        subject: The digest of what is being counted.
    """

    def __init__(self, path: Path, kind: str, versions: Collection[int], subject: str) -> None:
        self.path = os.fspath(path)
        self._kind, self._versions, self._subject = kind, versions, subject

    def write(self, state: dict[str, Any]) -> None:
        """Replace the file in one step, so that it is whole whenever the program is killed."""
        head = {"format": self._kind, "version": max(self._versions), "problem": self._subject}
        state = head | state
        with replacing(self.path, durable=True) as file:
            file.writelines(_pieces(state | {"checksum": digest(state)}))
            file.write(b"\n")

    @contextmanager
    def reading(self) -> Iterator[dict[str, Any] | None]:
        """Yield the state, or None if there is no file.

        If the block raises a built-in error over the state, the file is reported as damaged.
        """
        try:
            yield self._read() if os.path.exists(self.path) else None
            return
        except InputError as error:
            reason = str(error)
        except OSError as error:
            reason = str(error.strerror)
        except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
            reason = "it is damaged, or not a checkpoint"
        raise InputError(f"{self.path}: cannot go on from this file: {reason}")

    def _read(self) -> dict[str, Any]:
        with open(self.path, encoding="utf-8-sig") as file:
            if file.read(1) != "{":  # A large file of another kind need not be read.
                raise ValueError
            file.seek(0)
            state: dict[str, Any] = json.load(file)
        if not str(state["format"]).startswith("dlx-sudoku checkpoint"):
            raise ValueError
        if state["format"] == self._kind and state["version"] not in self._versions:
            raise InputError(f"it has version {state['version']}; upgrade dlx-sudoku")
        if state.pop("checksum") != digest(state):
            raise ValueError
        if (state["format"], state["problem"]) != (self._kind, self._subject):
            raise InputError("it belongs to another problem")
        return state


def digest(value: Any) -> str:
    """The SHA-256 of a value as compact JSON with sorted keys."""
    hashed = hashlib.sha256()
    for piece in _pieces(value):
        hashed.update(piece)
    return hashed.hexdigest()


def _pieces(value: Any) -> Iterator[bytes]:
    """Yield that JSON. Bytes can fill a third of the memory, so they are encoded in pieces."""
    blocks: list[bytes] = []

    def set_aside(block: bytes) -> str:
        blocks.append(block)
        return PLACEHOLDER

    text = json.dumps(value, sort_keys=True, separators=(",", ":"), default=set_aside)
    for part, block in zip(text.split(PLACEHOLDER), [*blocks, b""], strict=True):
        yield part.encode()
        for start in range(0, len(block), PIECE_LENGTH):
            yield base64.b64encode(block[start : start + PIECE_LENGTH])
