"""The checkpoint of a count up to symmetry, which is a sum of several counts.

The file lists the counts that are finished, in order. The one that is running has an ordinary
checkpoint beside it, named with its number, which is removed once that count is in the list.
"""

import json
import os
from contextlib import suppress

from dlx_sudoku.errors import InputError
from dlx_sudoku.files import Path, replacing
from dlx_sudoku.search.running.state_files import digest

# The version must rise whenever the counts of a given sum, or their order, change.
FORMAT, VERSION = "dlx-sudoku checkpoint up to symmetry", 1
LONGEST_FILE = 2**26


class Ledger:
    """The finished counts of one sum, which `subject` identifies. Without a path, none are kept."""

    def __init__(self, path: Path | None, subject: object) -> None:
        self._path = None if path is None else os.fspath(path)
        self._counts: list[int] = []
        self._asked = 0
        if self._path is not None:
            self._subject = digest(subject)
            if os.path.exists(self._path):
                self._load(self._path)
            self._save(self._path)  # Find out now if the file cannot be written.

    @property
    def running(self) -> str | None:
        """The checkpoint for the count that was last asked for."""
        return self._path and f"{self._path}.{self._subject[:8]}-{self._asked}"

    def recall(self) -> int | None:
        """Go on to the next count, and return its result if an earlier run finished it."""
        self._asked += 1
        return self._counts[self._asked - 1] if self._asked <= len(self._counts) else None

    def record(self, count: int) -> None:
        """Save the result of the count that was last asked for."""
        self._counts.append(count)
        if self._path and self.running:
            self._save(self._path)
            with suppress(FileNotFoundError):
                os.unlink(self.running)

    def _state(self) -> dict[str, object]:
        counts = list(map(hex, self._counts))  # Python refuses to write a long decimal.
        state = {"format": FORMAT, "version": VERSION, "problem": self._subject, "counts": counts}
        return {**state, "checksum": digest(state)}

    def _save(self, path: str) -> None:
        with replacing(path, durable=True) as file:
            file.write(json.dumps(self._state()).encode() + b"\n")

    def _load(self, path: str) -> None:
        try:
            with open(path, encoding="utf-8-sig") as file:
                state = json.loads(file.read(LONGEST_FILE))
            if (state["format"], state["problem"]) != (FORMAT, self._subject):
                reason = "it belongs to another problem"
            else:
                self._counts = [int(count, 16) for count in state["counts"]]
                if state == self._state():
                    return
                reason = "it is damaged, or from another version"
        except OSError as error:
            reason = str(error.strerror)
        except (ValueError, KeyError, TypeError, RecursionError):
            reason = "it is damaged, or not a checkpoint"
        raise InputError(f"{path}: cannot go on from this file: {reason}")
